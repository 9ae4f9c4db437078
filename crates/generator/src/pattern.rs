//! Patterns, and the `match`es and conditions that test them.

use crate::Generator;
use crate::ty::{Ty, commas};

impl Generator {
    /// A `match` whose last arm takes whatever the others miss.
    pub(crate) fn match_on_something(
        &mut self,
        depth: u32,
        mut arm: impl FnMut(&mut Self) -> String,
    ) -> String {
        let ty = self.familiar_ty();
        let subject = self.expr(&ty, depth);
        let arms = self.several(1, 4, |this| {
            this.scoped(|this| {
                let pattern = this.pattern(&ty);
                let guard = match this.chance(20) {
                    true => format!(" if {}", this.expr(&Ty::Bool, depth.min(1))),
                    false => String::new(),
                };
                format!("{pattern}{guard} => {},\n", arm(this))
            })
        });
        format!(
            "match {subject} {{\n{}_ => {},\n}}",
            arms.concat(),
            arm(self)
        )
    }

    /// The condition of an `if` or a `while` that has a `let`. It declares its variables.
    pub(crate) fn let_chain(&mut self, depth: u32) -> String {
        if self.chance(25) {
            return self.guarded_let(depth);
        }
        let mut links = self.several(0, 2, |this| match this.chance(50) {
            true => this.let_condition(depth),
            false => this.expr(&Ty::Bool, depth),
        });
        links.push(self.let_condition(depth));
        links.join(" && ")
    }

    /// `let Some(…) = … && test`, whose pattern shows that the `&&` is not part of the value.
    fn guarded_let(&mut self, depth: u32) -> String {
        let ty = self.familiar_ty();
        let subject = self.expr(&ty.option(), depth);
        let part = self.part(&ty);
        format!(
            "let Some({part}) = {subject} && {}",
            self.expr(&Ty::Bool, depth)
        )
    }

    pub(crate) fn let_condition(&mut self, depth: u32) -> String {
        let ty = self.familiar_ty();
        let subject = self.expr(&ty, depth);
        format!("let {} = {subject}", self.pattern(&ty))
    }

    /// A pattern that looks into a value of this type where it can. It declares its variables.
    pub(crate) fn pattern(&mut self, ty: &Ty) -> String {
        match ty {
            Ty::Int if self.chance(25) => {
                let (a, b) = (self.int(), self.int());
                format!("{}..={}", a.min(b), a.max(b))
            }
            Ty::Int if self.chance(10) => format!("{:#b}", self.int()),
            Ty::Int => self
                .several(1, 3, |this| this.int().to_string())
                .join(" | "),
            Ty::Char if self.chance(30) => "'a'..='z'".into(),
            Ty::Bool | Ty::Char | Ty::String => self.construct(ty, 0),
            Ty::Tuple(parts) => format!("({})", self.parts(parts)),
            Ty::List(item) => {
                let mut parts = self.several(0, 2, |this| this.part(item));
                if self.chance(50) {
                    parts.push(format!("..{}", self.declare(ty)));
                }
                format!("[{}]", commas(parts))
            }
            Ty::Option(_) if self.chance(25) => "None".into(),
            Ty::Option(value) => format!("Some({})", self.part(value)),
            Ty::Result(_) if self.chance(25) => format!("Err({})", self.part(&Ty::String)),
            Ty::Result(value) => format!("Ok({})", self.part(value)),
            Ty::Cell(value) => format!("Cell {{ value: {} }}", self.part(value)),
            Ty::Chain(item) => format!("Chain::Link({}, {})", self.part(item), self.part(ty)),
            Ty::Struct(_) => {
                let (field, field_ty) = self.one_of(&self.fields(ty));
                format!(
                    "{} {{ {field}: {}, .. }}",
                    self.spell(ty),
                    self.part(&field_ty)
                )
            }
            Ty::Enum(index) => {
                let variant = self.below(self.enums[*index].len());
                let ty = self.spell(ty);
                match self.enums[*index][variant].clone().as_slice() {
                    [] => format!("{ty}::V{variant}"),
                    fields => format!("{ty}::V{variant}({})", self.parts(fields)),
                }
            }
            Ty::Float
            | Ty::Set(_)
            | Ty::Map(..)
            | Ty::Fn(..)
            | Ty::Dyn
            | Ty::Bytes
            | Ty::Iter(_) => self.declare(ty),
        }
    }

    fn part(&mut self, ty: &Ty) -> String {
        match self.below(10) {
            0..=2 => self.pattern(ty),
            3 => "_".into(),
            _ => self.declare(ty),
        }
    }

    fn parts(&mut self, tys: &[Ty]) -> String {
        commas(tys.iter().map(|ty| self.part(ty)))
    }
}
