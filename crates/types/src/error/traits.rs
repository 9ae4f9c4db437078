//! Messages about traits and `impl`s.

use diagnostics::{Diagnostic, is_misspelling};
use hir::{Definition, FieldId, FunctionId, ImplId, ItemId, ModuleKind, TraitId};

use super::wording::{Writer, listed_among};
use super::{BadImpl, NotDyn, ObligationCause, Place};
use crate::{BuiltinTrait, Ty};

impl Writer<'_> {
    /// `whole` was required to implement `wanted`, and does not, because its `part` lacks
    /// `of_trait`.
    pub(super) fn lacks_trait(
        &self,
        whole: &Ty,
        wanted: TraitId,
        part: &Ty,
        of_trait: TraitId,
        field: Option<FieldId>,
        origin: ObligationCause,
    ) -> Diagnostic {
        let hir = self.db.hir;
        // With a blanket `impl`, such as `impl<T: A> B for T`, the part is the whole itself. It
        // then lacks both traits, and `A` is the one to implement.
        let blamed = if whole == part { of_trait } else { wanted };
        let (ty, name) = (self.ty(whole), self.db.trait_name(blamed));
        let lack_of = |id: TraitId| match self.db.trait_name(id) {
            "Number" if self.db.is_library(id.module) => "is not a number".to_owned(),
            name => format!("does not implement `{name}`"),
        };
        let lacks = lack_of(blamed);
        let message = match origin {
            ObligationCause::Operator => format!("cannot use `{}` on {ty}", self.text(self.place)),
            ObligationCause::Key => format!("{ty} cannot be the key of a map"),
            ObligationCause::Dyn | ObligationCause::Bound(_) => format!("{ty} {lacks}"),
        };
        let label = match origin {
            ObligationCause::Operator | ObligationCause::Key => format!("{ty} {lacks}"),
            ObligationCause::Dyn => "so it cannot be the `dyn` that is expected".to_owned(),
            ObligationCause::Bound(def) => format!("`{}` requires that", hir.name(def)),
        };
        let mut diagnostic = self.error(401, message).with_label(label);
        if let ObligationCause::Bound(def) = origin {
            diagnostic = self.also(diagnostic, self.def(def), format!("this asks for `{name}`"));
        }
        if whole != part {
            let why = format!("it holds {}, which {}", self.a(part), lack_of(of_trait));
            diagnostic = match field {
                Some(id) => {
                    let written = Place::ItemType(hir::ItemId::Adt(id.variant.adt), hir[id].ty);
                    self.also(diagnostic, self.span(written), why)
                }
                None => diagnostic.with_note(why),
            };
        }
        self.suggest_impl(diagnostic, part, of_trait)
    }

    fn suggest_impl(&self, diagnostic: Diagnostic, part: &Ty, of_trait: TraitId) -> Diagnostic {
        let hir = self.db.hir;
        let (ty, name) = (self.ty(part), self.db.trait_name(of_trait));
        let builtin = self.db.lang().builtin(of_trait);
        let is_own_type = matches!(part, Ty::Adt(adt, _) if !self.db.is_library(adt.module));
        let is_hidden = name != hir[of_trait].name;
        let help = match (part, builtin) {
            _ if is_hidden => "for other types, use `fold`".to_owned(),
            (Ty::Param(_), _) => format!("give {ty} the bound `{name}`"),
            (Ty::Float, Some(BuiltinTrait::Hash)) => {
                "floats that look equal often are not: round to an `Int` first".to_owned()
            }
            (Ty::Char, Some(BuiltinTrait::Add | BuiltinTrait::Sub)) => {
                "`c as Int` is a character's number, and `c.to_string()` its text".to_owned()
            }
            (_, Some(builtin)) if !builtin.is_structural() && self.payload(part).is_some() => {
                return self.suggest_unwrap(diagnostic);
            }
            _ if is_own_type || !hir.is_privileged(of_trait.module) => {
                format!("write `impl {name} for {}`", ty.trim_matches('`'))
            }
            _ => return diagnostic,
        };
        diagnostic.with_help(help)
    }

    pub(super) fn circular_impl(&self, ty: &Ty, of_trait: TraitId, blanket: ImplId) -> Diagnostic {
        let (ty, name) = (self.ty(ty), self.db.trait_name(of_trait));
        let diagnostic = self
            .error(401, format!("{ty} does not implement `{name}`"))
            .with_label("it is needed here")
            .with_help("an `impl` cannot prove its own bound: change the bound, or name the types");
        let why = format!("this gives `{name}` only to a type that has `{name}` already");
        self.also(diagnostic, self.span(Place::Impl(blanket)), why)
    }

    pub(super) fn endless(&self, ty: &Ty) -> Diagnostic {
        self.error(402, format!("{} holds ever larger types", self.ty(ty)))
            .with_label("so there is no end to what this would have to handle")
            .with_help("let a recursive type mention itself with its own parameters")
    }

    pub(super) fn trait_cycle(&self) -> Diagnostic {
        let name = self.text(self.place);
        self.error(410, format!("`{name}` is its own supertrait"))
            .with_help("traits that need each other can be merged into one")
    }

    pub(super) fn duplicate_method(&self, earlier: FunctionId) -> Diagnostic {
        let (name, first) = (self.db.full_name(earlier), Definition::Function(earlier));
        self.error(406, format!("`{name}` is defined twice"))
            .with_label("defined again here")
            .with_secondary(self.def(first), "first defined here")
    }

    pub(super) fn not_dyn(&self, object: TraitId, reason: NotDyn) -> Diagnostic {
        let hir = self.db.hir;
        let name = self.db.trait_name(object);
        let (def, fault) = match reason {
            NotDyn::NoSelf(it) => (Definition::Function(it), "does not take `self`"),
            NotDyn::Generic(it) => (Definition::Function(it), "is generic"),
            NotDyn::MentionsSelf(it) => {
                (Definition::Function(it), "mentions `Self` besides `self`")
            }
            NotDyn::Structural(it) => (Definition::Trait(it), "depends on the type of the value"),
        };
        let diagnostic = self
            .error(403, format!("`{name}` cannot be used with `dyn`"))
            .with_label(format!("`{}` {fault}", hir.name(def)))
            .with_help(format!("use a type parameter, `<T: {name}>`, or an enum"));
        self.also(diagnostic, self.def(def), "declared here".to_owned())
    }

    pub(super) fn bad_impl(&self, ty: &Ty, reason: BadImpl) -> Diagnostic {
        let ty = self.ty(ty);
        let (message, help) = match reason {
            BadImpl::Structural(builtin) => (
                format!("`{}` cannot be implemented by hand", builtin.name()),
                "a type has it when all of its fields do: remove this `impl`".to_owned(),
            ),

            BadImpl::ForeignTrait(id) => (
                format!("cannot implement `{}` for {ty}", self.db.trait_name(id)),
                "either the trait or the type must be the program's own: wrap it in a struct"
                    .to_owned(),
            ),
            BadImpl::DynHasIt(id) => (
                format!("{ty} implements `{}` already", self.db.trait_name(id)),
                "remove this `impl`".to_owned(),
            ),
            BadImpl::UnusedGeneric(index) => {
                let name = &self.generics[index as usize].name;
                let message = format!("the type parameter `{name}` does not appear in {ty}");
                let mut diagnostic = self.error(404, message);
                if let Place::Impl(id) = self.place {
                    diagnostic.primary.span =
                        self.def(Definition::TypeParam(ItemId::Impl(id), index));
                }
                return diagnostic.with_help("declare it on the methods that use it");
            }
        };
        self.error(404, message).with_help(help)
    }

    pub(super) fn duplicate_impl(&self, ty: &Ty, of_trait: TraitId, other: ImplId) -> Diagnostic {
        let name = self.db.trait_name(of_trait);
        let message = format!("{} would implement `{name}` twice", self.ty(ty));
        let diagnostic = self.error(405, message);
        let other_span = self.span(Place::Impl(other));
        let diagnostic = self.also(diagnostic, other_span, "the other `impl`".to_owned());
        if self.db.hir[other.module].kind == ModuleKind::Input && other.module != self.body.module()
        {
            return diagnostic.with_help("to start afresh, declare the type or the trait again");
        }
        diagnostic
    }

    pub(super) fn missing_methods(
        &self,
        of_trait: TraitId,
        first: &[FunctionId],
        count: usize,
    ) -> Diagnostic {
        let names: Vec<_> = first.iter().map(|&it| &self.db.hir[it].name).collect();
        let message = format!(
            "this `impl` of `{}` lacks {}",
            self.db.trait_name(of_trait),
            listed_among(&names, Some(count))
        );
        let mut diagnostic = self.error(407, message);
        for &method in first {
            let header = self.db.display_header(method);
            diagnostic = diagnostic.with_help(format!("add `{header} {{ … }}`"));
        }
        diagnostic
    }

    pub(super) fn not_in_trait(&self, of_trait: TraitId, meant: Option<&str>) -> Diagnostic {
        let (name, of_trait) = (self.text(self.place), self.db.trait_name(of_trait));
        let diagnostic = self.error(408, format!("`{name}` is not a method of `{of_trait}`"));
        let Some(meant) = meant else {
            return diagnostic.with_help("move it to an `impl` that names no trait");
        };
        let title = format!("did you mean `{meant}`?");
        diagnostic
            .with_fix(title, self.span(self.place), meant)
            .keep_fix_if(is_misspelling(name, meant))
    }

    pub(super) fn wrong_signature(
        &self,
        method: FunctionId,
        declaration: FunctionId,
    ) -> Diagnostic {
        let db = self.db;
        let message = format!(
            "this does not match the signature of `{}`",
            db.full_name(declaration)
        );
        let diagnostic = self
            .error(409, message)
            .with_label(format!("this is `{}`", db.display_header(method)))
            .with_help(format!("write `{}`", db.display_header(declaration)));
        let declared = self.def(Definition::Function(declaration));
        self.also(diagnostic, declared, "declared here".to_owned())
    }
}
