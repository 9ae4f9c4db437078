//! Messages about the types of a host, where the remedy is often in Rust and not in the script.

use diagnostics::{Diagnostic, FileId};
use hir::{Definition, ModuleId, Variable};

use super::members::find;
use super::wording::Writer;
use super::{LostChange, TypeError};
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
            LostChange::PassedOn => (
                "this passes on a copy that the host has given, and cannot store it back",
                "put the host's value in a `mut` variable, change that, and assign it back",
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
                format!(
                    "declare it as `mut {name}`; that changes only `{name}`, and not what it was copied from"
                )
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

    /// Says so if the cause of an error is that the program has given its own type the name of the host's.
    pub(super) fn explain_hidden_type(
        &self,
        diagnostic: Diagnostic,
        error: &TypeError,
    ) -> Diagnostic {
        let culprit = match error {
            TypeError::Mismatch {
                expected, found, ..
            } => self.confused_type(expected, found),
            TypeError::NoField { base: ty, name }
            | TypeError::NoMethod {
                receiver: ty, name, ..
            }
            | TypeError::NoAssociated { owner: ty, name } => {
                let (db, from) = (self.db, self.body.module());
                let has_member = |host: &Ty| {
                    let members = [
                        db.members_in(host, &[], from),
                        db.associated_in(host, &[], from),
                    ];
                    find(&members.concat(), name).is_some()
                };
                (self.suggests && self.hidden_by(ty).as_ref().is_some_and(has_member)).then_some(ty)
            }
            _ => None,
        };
        let Some(&Ty::Adt(own, _)) = culprit else {
            return diagnostic;
        };
        let name = &self.db.hir[own].name;
        let label = format!("this hides the host's `{name}`");
        self.also(diagnostic, self.def(Definition::Adt(own)), label)
            .with_help(format!(
                "the host declares `{name}` already: remove this one, or rename it"
            ))
    }

    /// A type of the program that stands in one of the two where the other has the host's of that name.
    fn confused_type<'t>(&self, expected: &'t Ty, found: &'t Ty) -> Option<&'t Ty> {
        let mut pending = vec![(expected, found)];
        while let Some((a, b)) = pending.pop() {
            for (own, other) in [(a, b), (b, a)] {
                if self.hidden_by(own).is_some_and(|it| it.same_head(other)) {
                    return Some(own);
                }
            }
            pending.extend(a.args().iter().zip(b.args()));
        }
        None
    }

    /// The host's type that has the name of one of the program's.
    fn hidden_by(&self, ty: &Ty) -> Option<Ty> {
        let hir = self.db.hir;
        let &Ty::Adt(own, _) = ty else {
            return None;
        };
        if hir.is_privileged(own.module) {
            return None;
        }
        // The host's texts are added before any of the program.
        let earlier = (0..own.module.index()).map(|it| ModuleId::of_file(FileId(it as u32)));
        let mut hosts = earlier.filter(|&it| self.db.is_host(it));
        hosts.find_map(|host| match hir.find_type(host, &hir[own].name)? {
            Definition::Adt(adt) if self.db.is_host(adt.module) => Some(Ty::Adt(
                adt,
                hir[adt].generics.iter().map(|_| Ty::Error).collect(),
            )),
            _ => None,
        })
    }
}
