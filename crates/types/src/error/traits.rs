//! Messages about traits and `impl`s.

use diagnostics::{Code, Diagnostic};
use hir::{Definition, FieldId, FunctionId, GenericOwner, ImplId, ModuleKind, TraitId};

use super::wording::{Writer, listed_among};
use super::{BadImpl, NotDyn, ObligationCause, Place};
use crate::{BuiltinTrait, Ty};

impl Writer<'_> {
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
        // Behind a blanket `impl` the whole lacks both traits, and the inner one is the one to write.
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
        let mut diagnostic = self.start(Code::Error(401), message).with_label(label);
        if let ObligationCause::Bound(def) = origin {
            diagnostic = self.also(diagnostic, self.def(def), format!("this asks for `{name}`"));
        }
        if whole != part {
            let why = format!("it holds {}, which {}", self.a(part), lack_of(of_trait));
            diagnostic = match field {
                Some(id) => {
                    let written = Place::ItemType(id.variant.adt.module, hir[id].ty);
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
            .start(
                Code::Error(401),
                format!("{ty} does not implement `{name}`"),
            )
            .with_label("it is needed here")
            .with_help("an `impl` cannot prove its own bound: change the bound, or name the types");
        let why = format!("this gives `{name}` only to a type that has `{name}` already");
        self.also(diagnostic, self.span(Place::Impl(blanket)), why)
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
            .start(
                Code::Error(403),
                format!("`{name}` cannot be used with `dyn`"),
            )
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
                let mut diagnostic = self.start(Code::Error(404), message);
                if let Place::Impl(id) = self.place {
                    diagnostic.primary.span =
                        self.def(Definition::TypeParam(GenericOwner::Impl(id), index));
                }
                return diagnostic.with_help("declare it on the methods that use it");
            }
        };
        self.start(Code::Error(404), message).with_help(help)
    }

    pub(super) fn duplicate_impl(&self, ty: &Ty, of_trait: TraitId, other: ImplId) -> Diagnostic {
        let name = self.db.trait_name(of_trait);
        let message = format!("{} would implement `{name}` twice", self.ty(ty));
        let diagnostic = self.start(Code::Error(405), message);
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
        let headers = first.iter().map(|&it| self.db.display_header(it));
        headers.fold(
            self.start(Code::Error(407), message),
            |diagnostic, header| diagnostic.with_help(format!("add `{header} {{ … }}`")),
        )
    }

    pub(super) fn not_in_trait(&self, of_trait: TraitId, meant: Option<&str>) -> Diagnostic {
        let (name, of_trait) = (self.text(self.place), self.db.trait_name(of_trait));
        let diagnostic = self.start(
            Code::Error(408),
            format!("`{name}` is not a method of `{of_trait}`"),
        );
        match meant {
            Some(meant) => diagnostic.with_fix(
                format!("did you mean `{meant}`?"),
                self.span(self.place),
                meant,
            ),
            None => diagnostic.with_help("move it to an `impl` that names no trait"),
        }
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
            .start(Code::Error(409), message)
            .with_label(format!("this is `{}`", db.display_header(method)))
            .with_help(format!("write `{}`", db.display_header(declaration)));
        self.also(
            diagnostic,
            self.def(Definition::Function(declaration)),
            "declared here".to_owned(),
        )
    }
}
