//! `impl`s of traits that have parameters, and the expressions that use them.
//!
//! One type may have such a trait several times, so each use gives the checker the types by which
//! to pick. An `impl` uses only those before it, so every call ends.

use crate::Generator;
use crate::ty::{Ty, commas};

/// An `impl` for `owner` of a trait whose first argument is `argument`.
#[derive(Clone)]
pub(crate) struct Instance {
    kind: Kind,
    owner: Ty,
    argument: Ty,
    /// What a use of it gives.
    result: Ty,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// `Pipe` and its supertrait `Source`, which every program declares.
    Pipe,
    /// An operator's trait and its symbol.
    Operator(&'static str, &'static str),
    /// `Index` and `SetIndex`.
    Index,
    From,
}

const OPERATORS: [Kind; 5] = [
    Kind::Operator("Add", "+"),
    Kind::Operator("Sub", "-"),
    Kind::Operator("Mul", "*"),
    Kind::Operator("Div", "/"),
    Kind::Operator("Rem", "%"),
];

impl Generator {
    /// The `impl`s of a new instance and a use of it, unless it would overlap an earlier one.
    pub(crate) fn instance_item(&mut self) -> Option<String> {
        let instance = self.plan_instance();
        let Instance {
            kind,
            owner,
            argument,
            result,
        } = &instance;
        let overlaps =
            |it: &Instance| (&it.kind, &it.owner, &it.argument) == (kind, owner, argument);
        if self.instances.iter().any(overlaps) {
            return None;
        }
        let block = |this: &mut Self, head: &str, name: &str, params: &[Ty], result: &Ty| {
            let method = this.own_method(owner, name, params, result);
            format!("impl {head} for {owner} {{\n{method}\n}}\n")
        };
        let given = [argument.clone()];
        let blocks = match kind {
            Kind::Pipe => {
                block(
                    self,
                    &format!("Source<{argument}>"),
                    "draw",
                    &[Ty::Int],
                    result,
                ) + &block(self, &format!("Pipe<{argument}>"), "feed", &given, &Ty::Int)
            }
            Kind::Operator(name, _) => {
                let is_plain = argument == owner && self.chance(70);
                let head = if is_plain {
                    name.to_string()
                } else {
                    format!("{name}<{argument}>")
                };
                block(self, &head, &name.to_lowercase(), &given, result)
            }
            Kind::Index => {
                let args = format!("<{argument}, {result}>");
                block(self, &format!("Index{args}"), "index", &given, result)
                    + &format!(
                        "impl SetIndex{args} for {owner} {{\n\
                         fn set_index(self, key: {argument}, value: {result}) {{ print((key, value)) }}\n}}\n"
                    )
            }
            Kind::From => {
                let params = self.params(&given);
                let body = self.function_body(&params, owner, 1, |_| String::new());
                format!(
                    "impl From<{argument}> for {owner} {{\nfn from({}) -> Self {body}\n}}\n",
                    commas(params)
                )
            }
        };
        let used = self.use_of(&instance, 1);
        let shown = self.show(&used, result);
        self.instances.push(instance);
        Some(blocks + &shown)
    }

    fn plan_instance(&mut self) -> Instance {
        // With few owners and few operators, more of the instances have rivals.
        let own = match self.instances.first().cloned() {
            Some(first)
                if matches!(first.owner, Ty::Struct(_) | Ty::Enum(_)) && self.chance(50) =>
            {
                first.owner
            }
            _ => self.own_ty(),
        };
        let (other, any) = (self.ty(1), self.ty(0));
        let operator = match self.chance(50) {
            true => OPERATORS[2],
            false => self.one_of(&OPERATORS),
        };
        let (kind, owner, argument, result) = match self.below(12) {
            0..=2 => (Kind::Pipe, own, other.clone(), other),
            3 => (operator, own.clone(), own.clone(), own),
            4 => (operator, own.clone(), other, own),
            5 if other != own => (operator, own, other, any),
            6 if other != own => (operator, other.clone(), own, self.one_of(&[other, any])),
            7 | 8 => (Kind::Index, own, other, any),
            9 if other != own => (Kind::From, own.clone(), other, own),
            // The error of every `Result` is a `String`, so `?` converts by this one.
            _ => (Kind::From, Ty::String, own, Ty::String),
        };
        Instance {
            kind,
            owner,
            argument,
            result,
        }
    }

    /// A use of some instance that gives this type.
    pub(crate) fn instance_use(&mut self, ty: &Ty, depth: u32) -> Option<String> {
        let piped = |it: &Instance| it.kind == Kind::Pipe;
        let instance = self.find_instance(|it| {
            it.result == *ty
                || piped(it) && [Ty::Int, it.result.list(), it.result.iter()].contains(ty)
        })?;
        if instance.result == *ty {
            return Some(self.use_of(&instance, depth));
        }
        let item = &instance.argument;
        let pipe = self.expr(&instance.owner, depth);
        let object = format!("({pipe} as dyn Pipe<{item}>)");
        Some(match (ty, self.below(3)) {
            (Ty::Int, 0) => format!("{pipe}.feed({})", self.expr(item, depth)),
            (Ty::Int, 1) => format!("{object}.feed(item: {})", self.expr(item, depth)),
            (Ty::Int, _) => format!("recycled({pipe}, {})", self.expr(item, depth)),
            (Ty::List(_), _) => self.annotated(ty, &format!("(Cell {{ value: {pipe} }}).draw(2)")),
            (_, 0) => format!("{object}.stream()"),
            _ => self.annotated(ty, &format!("{pipe}.stream(count: 3)")),
        })
    }

    /// An expression that gives the instance's result.
    fn use_of(&mut self, instance: &Instance, depth: u32) -> String {
        let Instance {
            kind,
            owner,
            argument,
            result,
        } = instance;
        if *kind == Kind::From {
            return format!("{owner}::from({})", self.expr(argument, depth));
        }
        let receiver = self.expr(owner, depth);
        match (kind, self.below(4)) {
            (Kind::Operator(_, symbol), _) => {
                format!("({receiver} {symbol} {})", self.expr(argument, depth))
            }
            (Kind::Index, _) => format!("{receiver}[{}]", self.expr(argument, depth)),
            (_, 0) => format!("({receiver} as dyn Source<{argument}>).draw()"),
            (_, 1) => format!("({receiver} as dyn Pipe<{argument}>).draw(n: 2)"),
            (_, 2) => self.annotated(result, &format!("drawn({receiver})")),
            _ => self.annotated(result, &format!("{receiver}.draw()")),
        }
    }

    /// An element of a type with its own `SetIndex`, and the element's type.
    pub(crate) fn indexed_place(&mut self) -> Option<(String, Ty)> {
        let Instance {
            owner,
            argument,
            result,
            ..
        } = self.find_instance(|it| it.kind == Kind::Index)?;
        Some((
            format!("{}[{}]", self.expr(&owner, 0), self.expr(&argument, 0)),
            result,
        ))
    }

    /// An operator of the program's own with its right side, such as `*= 2.0`, for a place of this type.
    pub(crate) fn own_compound_assignment(&mut self, ty: &Ty, depth: u32) -> Option<String> {
        let instance = self.find_instance(|it| it.owner == *ty && it.result == *ty)?;
        let Kind::Operator(_, symbol) = instance.kind else {
            return None;
        };
        Some(format!(
            "{symbol}= {}",
            self.expr(&instance.argument, depth)
        ))
    }

    /// A `Result` with a value of this type, whose error `?` has to convert.
    pub(crate) fn convertible_result(&mut self, ty: &Ty, depth: u32) -> Option<String> {
        let error = self
            .find_instance(|it| it.kind == Kind::From && it.owner == Ty::String)?
            .argument;
        let (test, value) = (self.expr(&Ty::Bool, 0), self.expr(ty, depth));
        Some(format!(
            "pick({test}, Ok({value}), Err({}))",
            self.expr(&error, 0)
        ))
    }

    fn find_instance(&mut self, fits: impl Fn(&Instance) -> bool) -> Option<Instance> {
        let found: Vec<_> = self
            .instances
            .iter()
            .filter(|it| fits(it))
            .cloned()
            .collect();
        self.one_of_later(&found)
    }
}
