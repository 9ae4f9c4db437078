//! Messages about the types of a host, where the remedy is often in Rust and not in the script.

use diagnostics::Diagnostic;
use hir::{Definition, Variable};

use super::LostChange;
use super::wording::Writer;
use crate::trait_ref::Goal;
use crate::{BuiltinTrait, Ty};

impl Writer<'_> {
    pub(super) fn lost_change(&self, ty: &Ty, reason: LostChange, is_error: bool) -> Diagnostic {
        let subject = match self.short_text(self.place) {
            Some(text) => format!("`{text}`"),
            None => "this".to_owned(),
        };
        let is_value = self.db.copier(ty).is_some();
        let (label, help) = match reason {
            LostChange::NotMutable(variable) => return self.immutable_value(ty, variable),
            LostChange::NoSetter => (
                "the host gives a copy of it, and has no setter to take that back",
                "the host can add one with `register_setter`",
            ),
            LostChange::NoIndexSetter => (
                "indexing gives a copy, and there is no `SetIndex` to take that back",
                "write an `impl SetIndex`, or have the host call `register_operator(\"[]=\", …)`",
            ),
            LostChange::InTuple => (
                "it is a part of a tuple, which never changes",
                "build a new tuple",
            ),
            LostChange::Temporary => (
                "it is a copy that is stored nowhere",
                "put it in a `mut` variable, and change that",
            ),
        };
        let message = format!("a change to {subject} would be lost");
        let diagnostic = match is_error {
            true => self.error(321, message),
            false => self.warning(303, message),
        };
        let diagnostic = diagnostic.with_label(label).with_help(help);
        match self.db.is_host_opaque(ty) && !is_value {
            true => diagnostic.with_note(format!(
                "if {} is a handle to something shared, its methods and setters should take `&`, not `&mut`",
                self.a(ty)
            )),
            false => diagnostic,
        }
    }

    fn immutable_value(&self, ty: &Ty, variable: Variable) -> Diagnostic {
        let def = match variable {
            Variable::Local(local) => Definition::Local(self.body, local),
            Variable::Global(global) => Definition::Global(global),
        };
        let name = self.db.hir.name(def);
        let help = match def.module().is_some_and(|it| self.db.is_host(it)) {
            true => format!("change a copy: `let mut copy = {}`", self.text(self.place)),
            false => {
                format!("declare it as `mut {name}`, which lets this copy change and no other")
            }
        };
        let diagnostic = self
            .error(321, format!("cannot change `{name}`, which is not `mut`"))
            .with_label(format!("{} is a value, as a number is", self.a(ty)))
            .with_help(help);
        self.also(diagnostic, self.def(def), "bound here".to_owned())
    }

    /// How a trait of the language can be given to an opaque type of the host's.
    pub(super) fn host_trait_help(&self, goal: &Goal) -> Option<String> {
        let (lang, id) = (self.db.lang(), goal.of_trait.id);
        let mut operands = goal.types().take(2);
        if !operands.any(|it| self.db.is_host_opaque(it)) {
            return None;
        }
        let ty = self.ty(&goal.ty).replace('`', "");
        let operator = |symbol: &str| format!("register_operator(\"{symbol}\", …)");
        let call = match lang.builtin(id) {
            Some(BuiltinTrait::Eq) => format!("register_eq::<{ty}>()"),
            Some(BuiltinTrait::Hash) => format!("register_hash::<{ty}>()"),
            Some(BuiltinTrait::Ord) => format!("register_ord::<{ty}>()"),
            Some(BuiltinTrait::Add) => operator("+"),
            Some(BuiltinTrait::Sub | BuiltinTrait::Neg) => operator("-"),
            Some(BuiltinTrait::Mul) => operator("*"),
            Some(BuiltinTrait::Div) => operator("/"),
            Some(BuiltinTrait::Rem) => operator("%"),
            None if id == lang.index => operator("[]"),
            None if id == lang.set_index => operator("[]="),
            Some(BuiltinTrait::Display | BuiltinTrait::Data) | None => return None,
        };
        Some(match lang.builtin(id) {
            Some(builtin) if builtin.is_only_structural() => {
                format!(
                    "only the host can give it `{}`, with `{call}`",
                    builtin.name()
                )
            }
            _ => format!(
                "write `impl {} for {ty}`, or have the host call `{call}`",
                self.trait_of(goal)
            ),
        })
    }

    /// Says so if the two types differ in that the program has given its own the name of the host's.
    pub(super) fn explain_hidden_host_type(
        &self,
        diagnostic: Diagnostic,
        expected: &Ty,
        found: &Ty,
    ) -> Diagnostic {
        let mut pending = vec![(expected, found)];
        while let Some((a, b)) = pending.pop() {
            if let (&Ty::Adt(a, _), &Ty::Adt(b, _)) = (a, b)
                && let name = &self.db.hir[a].name
                && *name == self.db.hir[b].name
                && self.db.is_host(a.module) != self.db.is_host(b.module)
                && let own = if self.db.is_host(a.module) { b } else { a }
                && !self.db.is_library(own.module)
            {
                let label = format!("this hides the host's `{name}`");
                return self
                    .also(diagnostic, self.def(Definition::Adt(own)), label)
                    .with_help(format!(
                        "the host declares `{name}` already: remove this one, or rename it"
                    ));
            }
            pending.extend(a.args().iter().zip(b.args()));
        }
        diagnostic
    }
}
