//! Generators, and chains of an iterator's adaptors.
//!
//! A chain that starts at a collection and ends in a consumer is what an optimiser fuses into one
//! loop. One that starts at a variable, or is stored in one, escapes. Each sequence is finite, and
//! an adaptor that makes one longer is followed by a `take`.

use std::slice;

use crate::Generator;
use crate::ty::Ty;

impl Generator {
    /// The statements of a generator, among which at least one is a `yield`.
    pub(crate) fn generator_stmts(&mut self, element: &Ty, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        let mut stmts = self.several(0, depth as usize, |this| this.stmt(inner));
        if depth > 0 {
            stmts.push(self.loop_stmt(inner));
        }
        stmts.push(format!("yield {}", self.expr(element, inner)));
        stmts.extend(self.several(0, depth as usize, |this| this.stmt(inner)));
        stmts.join("\n")
    }

    /// In a generator, a `yield`.
    pub(crate) fn yield_stmt(&mut self, depth: u32) -> Option<String> {
        let element = self.body.element.clone()?;
        Some(format!("yield {}", self.expr(&element, depth)))
    }

    /// A new iterator, with no adaptor.
    pub(crate) fn iter_source(&mut self, item: &Ty, depth: u32) -> String {
        match (self.below(12), item) {
            (0..=2, _) => format!("{}()", self.closure(&[], &item.iter(), depth)),
            (3, _) => format!(
                "links({})",
                self.expr(&Ty::Chain(Box::new(item.clone())), depth)
            ),
            (4, _) => format!(
                "endless({}).take({})",
                self.expr(item, depth),
                self.below(4)
            ),
            (5, _) => {
                let next = self.closure(&[], &item.option(), depth);
                format!("Iter::from_fn({next}).take({})", self.below(4))
            }
            (6 | 7, Ty::Int) => format!("(-1..{}).iter()", self.below(7)),
            (8, Ty::Int) => format!("{}.iter()", self.expr(&Ty::Bytes, depth)),
            (6..=8, Ty::Char) => format!("{}.iter().take(6)", self.expr(&Ty::String, depth)),
            _ => format!("{}.iter()", self.expr(&item.list(), depth)),
        }
    }

    /// A source with a few adaptors after it.
    pub(crate) fn iter_chain(&mut self, item: &Ty, depth: u32) -> String {
        let length = self.below(4);
        self.adapted(item, depth, length)
    }

    fn adapted(&mut self, item: &Ty, depth: u32, length: usize) -> String {
        let Some(length) = length.checked_sub(1) else {
            return match self.find_variable(|it| it.ty == item.iter()) {
                Some(variable) if self.chance(50) => variable.name,
                _ => (self.call(&item.iter(), depth))
                    .unwrap_or_else(|| self.iter_source(item, depth)),
            };
        };
        let (from, adaptor) = self.adaptor(item, depth);
        format!("{}.{adaptor}", self.adapted(&from, depth, length))
    }

    /// An adaptor that gives such items, and the type of those that it takes.
    fn adaptor(&mut self, item: &Ty, depth: u32) -> (Ty, String) {
        let (from, count) = (self.familiar_ty(), self.below(4));
        match (self.below(14), item) {
            (0..=2, Ty::List(inner)) => {
                let method = self.one_of(&["chunks", "windows"]);
                ((**inner).clone(), format!("{method}({})", count + 1))
            }
            (0..=4, Ty::Tuple(parts)) if parts.len() == 2 => match parts[0] {
                Ty::Int if self.chance(60) => (parts[1].clone(), "enumerate()".into()),
                _ => (
                    parts[0].clone(),
                    format!("zip({})", self.expr(&parts[1].iter(), depth)),
                ),
            },
            (5, _) => (
                item.clone(),
                format!("chain({}).take(6)", self.expr(&item.iter(), depth)),
            ),
            (6, _) => {
                let method = self.one_of(&["take", "skip", "step_by"]);
                (item.clone(), format!("{method}({})", count + 1))
            }
            (7..=9, _) => {
                let method = self.one_of(&["filter", "filter", "take_while", "skip_while"]);
                (item.clone(), self.applying(method, item, &Ty::Bool, depth))
            }
            (10, _) => (
                from.clone(),
                self.applying("filter_map", &from, &item.option(), depth),
            ),
            (11, _) => (
                from.clone(),
                self.applying("flat_map", &from, &item.iter(), depth) + ".take(6)",
            ),
            _ => (from.clone(), self.applying("map", &from, item, depth)),
        }
    }

    /// `method(closure)`
    fn applying(&mut self, method: &str, from: &Ty, to: &Ty, depth: u32) -> String {
        format!(
            "{method}({})",
            self.closure(slice::from_ref(from), to, depth.min(1))
        )
    }

    /// A chain that is consumed to give this type.
    pub(crate) fn consumed_iter(&mut self, ty: &Ty, depth: u32) -> String {
        let (item, consumer) = self.consumer(ty, depth);
        format!("{}.{consumer}", self.iter_chain(&item, depth))
    }

    /// A consumer that gives this type, and the type of the items that it takes.
    fn consumer(&mut self, ty: &Ty, depth: u32) -> (Ty, String) {
        let any = self.familiar_ty();
        let pair = |key: &Ty, value: &Ty| Ty::Tuple(vec![key.clone(), value.clone()]);
        let consumer = match (self.below(8), ty) {
            (1.., Ty::List(item)) => return ((**item).clone(), "to_list()".into()),
            (1.., Ty::Set(key)) => return ((**key).clone(), "to_set()".into()),
            (1.., Ty::Map(key, value)) => return (pair(key, value), "to_map()".into()),
            (1 | 2, Ty::Option(value)) if **value == Ty::Int => {
                self.applying("position", &any, &Ty::Bool, depth)
            }
            (1.., Ty::Option(item)) => return ((**item).clone(), self.picker(item, depth)),
            (1..=3, Ty::Int) => return (Ty::Int, "map(|it| it % 1000).sum()".into()),
            (4, Ty::Int) => return (Ty::Int, "take(5).map(|it| it % 100).product()".into()),
            (5, Ty::Int) => "count()".into(),
            (6, Ty::Int) => self.applying("count", &any, &Ty::Bool, depth),
            (1.., Ty::Float) => return (Ty::Float, self.one_of(&["sum()", "product()"]).into()),
            (1.., Ty::String) => return (Ty::Int, "map(|it| it.to_string()).join(\"-\")".into()),
            (1.., Ty::Bool) => {
                let method = self.one_of(&["any", "all"]);
                self.applying(method, &any, &Ty::Bool, depth)
            }
            (1.., Ty::Result(value)) => match &**value {
                Ty::List(item) => self.applying("try_map", &any, &Ty::Result(item.clone()), depth),
                _ => return ((**value).clone(), "next().ok_or(\"empty\")".into()),
            },
            _ => {
                let step = self.closure(&[ty.clone(), any.clone()], ty, depth.min(1));
                format!("take(5).fold({}, {step})", self.expr(ty, 0))
            }
        };
        (any, consumer)
    }

    /// A consumer that gives one of the items, if there is one.
    fn picker(&mut self, item: &Ty, depth: u32) -> String {
        match self.below(8) {
            0 => self.applying("find", item, &Ty::Bool, depth),
            1 if self.is_ord(item) => self.one_of(&["min()", "max()"]).into(),
            2 => {
                let method = self.one_of(&["min_by_key", "max_by_key"]);
                self.applying(method, item, &Ty::Int, depth)
            }
            3 => {
                let step = self.closure(&[item.clone(), item.clone()], item, depth.min(1));
                format!("take(5).reduce({step})")
            }
            _ => self
                .one_of(&["next()", "next()", "peek()", "last()"])
                .into(),
        }
    }
}
