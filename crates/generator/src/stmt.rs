//! Statements and blocks.

use crate::ty::{Ty, commas};
use crate::{Generator, Variable};

impl Generator {
    pub(crate) fn stmt(&mut self, depth: u32) -> String {
        if depth > 0 && !self.is_kernel && self.chance(3) {
            return self.chain_stmts();
        }
        let inner = depth.saturating_sub(1);
        let made = match self.below(25) {
            0 | 5 | 14 | 18 | 19 | 24 if self.body.element.is_some() => self.yield_stmt(inner),
            20 => Some(self.tuple_assignment(depth.min(2))),
            21 if depth > 0 && !self.is_kernel && self.chance(50) => Some(self.let_fn(inner)),
            22 | 23 if !self.body.loops.is_empty() => self.jump(inner),
            0..=4 => self.assignment(depth.min(2)),
            5..=7 => self.mutation(depth.min(2)),
            8 => self.jump(inner),
            9..=11 | 16 | 17 if depth > 0 && self.has_room_for_loop() => {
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
        let stmt = format!("{keyword} {name}: {} = {value}", self.spell(&ty));
        self.variables.push(Variable {
            name,
            ty,
            is_mutable,
            params: Vec::new(),
        });
        stmt
    }

    pub(crate) fn value_block(&mut self, ty: &Ty, depth: u32) -> String {
        self.scoped(|this| format!("{{\n{}\n}}", this.value_stmts(ty, depth)))
    }

    /// Statements, of which the last is a value of this type.
    pub(crate) fn value_stmts(&mut self, ty: &Ty, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        let stmts = self.several(0, depth as usize * 2, |this| this.stmt(inner) + "\n");
        stmts.concat() + &self.expr(ty, depth.min(2))
    }

    /// The statements of a block that has no value.
    pub(crate) fn stmts(&mut self, depth: u32) -> String {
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
            format!(
                "if {} {{\n{}\n}}",
                this.condition(depth + 1),
                this.stmts(depth)
            )
        });
        if self.chance(50) {
            then
        } else {
            format!("{then} else {{\n{}\n}}", self.stmts(depth))
        }
    }

    /// The condition of an `if`. It declares the variables that it binds.
    pub(crate) fn condition(&mut self, depth: u32) -> String {
        match self.chance(35) {
            true => self.let_chain(depth.saturating_sub(1)),
            false => self.expr(&Ty::Bool, depth),
        }
    }

    pub(crate) fn jump(&mut self, depth: u32) -> Option<String> {
        let jump = if self.may_fail() {
            let (function, test) = self.one_of(&[
                ("panic", ""),
                ("assert", "false, "),
                ("assert_eq", "1, 2, "),
            ]);
            format!("{function}({test}{})", self.expr(&Ty::String, depth))
        } else if !self.body.loops.is_empty() && self.chance(80) {
            self.loop_jump(depth)?
        } else if self.body.element.is_some() {
            "return".into()
        } else {
            format!("return {}", self.expr(&self.body.result.clone()?, depth))
        };
        Some(format!("if {} {{\n{jump}\n}}", self.expr(&Ty::Bool, 1)))
    }

    fn assignment(&mut self, depth: u32) -> Option<String> {
        let (place, ty) = self.place()?;
        Some(self.assign_to(&place, &ty, depth))
    }

    /// `(a, b.f, _) = …`
    fn tuple_assignment(&mut self, depth: u32) -> String {
        let parts = self.several(2, 3, |this| match this.place() {
            Some(place) if this.chance(85) => place,
            _ => ("_".into(), this.ty(0)),
        });
        let (places, tys): (Vec<_>, _) = parts.into_iter().unzip();
        format!(
            "({}) = {}",
            commas(places),
            self.expr(&Ty::Tuple(tys), depth)
        )
    }

    /// Something that can be assigned to, and its type.
    fn place(&mut self) -> Option<(String, Ty)> {
        match self.below(10) {
            0..=2 if !self.is_kernel => {
                let object =
                    self.find_variable(|it| matches!(it.ty, Ty::Struct(_) | Ty::Cell(_)))?;
                let (field, ty) = self.one_of(&self.fields(&object.ty));
                Some((format!("{}.{field}", object.name), ty))
            }
            3 if !self.instances.is_empty() => self.indexed_place(),
            _ => self
                .find_variable(|it| it.is_mutable)
                .map(|it| (it.name, it.ty)),
        }
    }

    fn assign_to(&mut self, place: &str, ty: &Ty, depth: u32) -> String {
        if self.chance(50)
            && let Some(rest) = self.own_compound_assignment(ty, depth)
        {
            return format!("{place} {rest}");
        }
        let op = match ty {
            Ty::Int if self.may_fail() => self.one_of(&["+=", "-=", "*=", "/=", "%=", "<<="]),
            Ty::Int => self.one_of(&["=", "=", "^=", "|=", "&="]),
            Ty::Float => self.one_of(&["=", "+=", "-=", "*="]),
            Ty::String if self.chance(50) => {
                let added = self.one_of(&[Ty::String, Ty::Char]);
                return format!("{place} += {}", self.construct(&added, 0));
            }
            _ => "=",
        };
        format!("{place} {op} {}", self.expr(ty, depth))
    }

    /// Changes a list, a map, a set or some bytes.
    fn mutation(&mut self, depth: u32) -> Option<String> {
        let variable = self.find_variable(|it| {
            matches!(it.ty, Ty::List(_) | Ty::Map(..) | Ty::Set(_) | Ty::Bytes)
        })?;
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
            _ => self.bytes_mutation(name, depth),
        })
    }
}
