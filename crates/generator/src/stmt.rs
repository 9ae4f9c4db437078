//! Statements, blocks and loops.

use crate::ty::Ty;
use crate::{Generator, Variable};

impl Generator {
    pub(crate) fn stmt(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        let made = match self.below(20) {
            0..=4 => self.assignment(depth.min(2)),
            5..=7 => self.mutation(depth.min(2)),
            8 => self.jump(inner),
            9..=11 | 16 | 17 if depth > 0 && self.body.loop_depth < 2 => {
                Some(self.loop_stmt(inner))
            }
            12 | 13 if depth > 0 => Some(self.branch(inner)),
            14 | 15 => {
                let ty = self.familiar_ty();
                let value = self.expr(&ty, depth);
                Some(self.show(&value, &ty))
            }
            _ => None,
        };
        made.unwrap_or_else(|| self.let_stmt(depth.min(2)))
    }

    pub(crate) fn let_stmt(&mut self, depth: u32) -> String {
        let ty = self.ty(2);
        let value = self.expr(&ty, depth);
        let is_mutable = self.chance(60);
        let keyword = if is_mutable { "let mut" } else { "let" };
        let name = self.fresh_name();
        let stmt = format!("{keyword} {name}: {ty} = {value}");
        self.variables.push(Variable {
            name,
            ty,
            is_mutable,
        });
        stmt
    }

    pub(crate) fn value_block(&mut self, ty: &Ty, depth: u32) -> String {
        self.scoped(|this| {
            let inner = depth.saturating_sub(1);
            let stmts = this.several(0, depth as usize * 2, |this| this.stmt(inner) + "\n");
            format!("{{\n{}{}\n}}", stmts.concat(), this.expr(ty, depth.min(2)))
        })
    }

    /// The statements of a block that has no value.
    fn stmts(&mut self, depth: u32) -> String {
        self.scoped(|this| {
            let mut stmts = this.several(1, 3, |this| this.stmt(depth));
            let shown = this
                .find_variable(|it| !matches!(it.ty, Ty::Fn(..)))
                .filter(|_| this.chance(50));
            stmts.extend(shown.map(|variable| this.show(&variable.name, &variable.ty)));
            stmts.join("\n") + ";"
        })
    }

    fn branch(&mut self, depth: u32) -> String {
        if self.chance(25) {
            return self.match_on_something(depth, |this| format!("{{\n{}\n}}", this.stmts(depth)));
        }
        let then = self.scoped(|this| {
            let ty = this.familiar_ty();
            let cond = match this.chance(30) {
                true => {
                    let subject = this.expr(&ty, depth);
                    format!("let {} = {subject}", this.pattern(&ty))
                }
                false => this.expr(&Ty::Bool, depth + 1),
            };
            format!("if {cond} {{\n{}\n}}", this.stmts(depth))
        });
        if self.chance(50) {
            then
        } else {
            format!("{then} else {{\n{}\n}}", self.stmts(depth))
        }
    }

    fn jump(&mut self, depth: u32) -> Option<String> {
        let jump = if self.may_fail() {
            format!("panic({})", self.expr(&Ty::String, depth))
        } else if self.body.loop_depth > 0 && self.chance(70) {
            self.one_of(&["break", "continue"]).into()
        } else {
            format!("return {}", self.expr(&self.body.result.clone()?, depth))
        };
        Some(format!("if {} {{\n{jump}\n}}", self.expr(&Ty::Bool, 1)))
    }

    fn assignment(&mut self, depth: u32) -> Option<String> {
        let (place, ty) = if !self.is_kernel && self.chance(30) {
            let object = self.find_variable(|it| matches!(it.ty, Ty::Struct(_) | Ty::Cell(_)))?;
            let (field, ty) = self.one_of(&self.fields(&object.ty));
            (format!("{}.{field}", object.name), ty)
        } else {
            let variable = self.find_variable(|it| it.is_mutable)?;
            (variable.name, variable.ty)
        };
        Some(self.assign_to(&place, &ty, depth))
    }

    fn assign_to(&mut self, place: &str, ty: &Ty, depth: u32) -> String {
        let op = match ty {
            Ty::Int if self.may_fail() => self.one_of(&["+=", "-=", "*=", "/=", "%=", "<<="]),
            Ty::Int => self.one_of(&["=", "=", "^=", "|=", "&="]),
            Ty::Float => self.one_of(&["=", "+=", "-=", "*="]),
            Ty::String if self.chance(50) => {
                return format!("{place} += {}", self.construct(ty, 0));
            }
            _ => "=",
        };
        format!("{place} {op} {}", self.expr(ty, depth))
    }

    /// Changes a list, a map or a set.
    fn mutation(&mut self, depth: u32) -> Option<String> {
        let variable =
            self.find_variable(|it| matches!(it.ty, Ty::List(_) | Ty::Map(..) | Ty::Set(_)))?;
        let name = &variable.name;
        Some(match &variable.ty {
            Ty::List(item) if self.may_fail() => {
                let place = format!("{name}[{}]", self.expr(&Ty::Int, 1));
                self.assign_to(&place, item, depth)
            }
            Ty::List(item) => match self.below(8) {
                0 => format!(
                    "{name}.{}",
                    self.one_of(&["pop()", "reverse()", "truncate(2)"])
                ),
                1 if self.is_ord(item) => format!("{name}.sort()"),
                2 | 3 => {
                    let index = self.below(3);
                    let assignment = self.assign_to(&format!("{name}[{index}]"), item, depth);
                    format!("if {name}.len() > {index} {{\n{assignment}\n}}")
                }
                // The limit keeps a loop over this list from growing it for ever.
                _ => format!(
                    "if {name}.len() < 12 {{\n{name}.push({})\n}}",
                    self.expr(item, depth)
                ),
            },
            Ty::Map(key, _) | Ty::Set(key) if self.chance(25) => {
                format!("{name}.remove({})", self.expr(key, 1))
            }
            Ty::Map(key, value) => format!(
                "{name}[{}] = {}",
                self.expr(key, 1),
                self.expr(value, depth)
            ),
            Ty::Set(key) => format!("{name}.insert({})", self.expr(key, depth)),
            _ => return None,
        })
    }

    fn loop_stmt(&mut self, depth: u32) -> String {
        self.scoped(|this| {
            // A `break` in the head would not belong to this loop, so none is generated there.
            let loop_depth = std::mem::take(&mut this.body.loop_depth);
            let head = this.loop_head(depth);
            this.body.loop_depth = loop_depth + 1;
            let body = this.stmts(depth);
            this.body.loop_depth = loop_depth;
            format!("{head}\n{body}\n}}")
        })
    }

    /// All that comes before a loop's own statements.
    fn loop_head(&mut self, depth: u32) -> String {
        let iterations = self.below(6);
        let is_collection = |ty: &Ty| matches!(ty, Ty::List(_) | Ty::Map(..) | Ty::Set(_));
        let collection = self
            .find_variable(|it| is_collection(&it.ty))
            .filter(|_| self.chance(45));
        let (source, ty) = match collection.as_ref().map(|it| (&it.name, &it.ty)) {
            // The shape whose bounds checks an optimiser removes, though the body may shrink the list.
            Some((name, Ty::List(item))) if self.chance(50) => {
                let index = self.declare(&Ty::Int);
                let item = self.declare(item);
                return format!("for {index} in 0..{name}.len() {{\nlet {item} = {name}[{index}]");
            }
            Some((name, Ty::List(item))) => (name.clone(), (**item).clone()),
            Some((name, Ty::Map(key, value))) => (
                self.iterated(name),
                Ty::Tuple(vec![(**key).clone(), (**value).clone()]),
            ),
            Some((name, Ty::Set(key))) => (self.iterated(name), (**key).clone()),
            _ => match self.below(8) {
                0 if !self.is_kernel => (self.construct(&Ty::String, 0), Ty::Char),
                1 => (
                    self.one_of(&["(Int::MAX - 2)..=Int::MAX", "Int::MIN..(Int::MIN + 2)"])
                        .into(),
                    Ty::Int,
                ),
                2 => (
                    format!(
                        "(-1..={iterations}).{}",
                        self.one_of(&["rev()", "step_by(2)"])
                    ),
                    Ty::Int,
                ),
                3 | 4 => {
                    let counter = self.declare(&Ty::Int);
                    let head = match self.chance(50) {
                        true => format!("while {counter} < {iterations} {{"),
                        false => format!("loop {{\nif {counter} >= {iterations} {{ break }}"),
                    };
                    return format!("let mut {counter} = 0\n{head}\n{counter} += 1");
                }
                5 => {
                    let (start, end) = (self.expr(&Ty::Int, depth), self.expr(&Ty::Int, depth));
                    (format!("({start} % 3)..({end} % 6)"), Ty::Int)
                }
                _ => (format!("0..{iterations}"), Ty::Int),
            },
        };
        format!("for {} in {source} {{", self.declare(&ty))
    }

    /// A map or a set to loop over. It is an error to change the keys of the original meanwhile.
    fn iterated(&mut self, name: &str) -> String {
        if self.risk > 0 {
            name.into()
        } else {
            format!("{name}.copy()")
        }
    }
}
