//! Messages about traits and `impl`s.

use diagnostics::{Diagnostic, is_misspelling};
use hir::{BinaryOp, Definition, FieldId, FunctionId, ImplId, ItemId, ModuleKind, TraitId};

use super::wording::{Writer, listed, listed_among};
use super::{BadImpl, NotDyn, ObligationCause, Place, habits};
use crate::hierarchy::MAX_INHERITED;
use crate::solve::Candidate;
use crate::trait_ref::Goal;
use crate::{BuiltinTrait, TraitRef, Ty};

const MAX_SHOWN_IMPLS: usize = 4;

impl Writer<'_> {
    /// The goal `whole` does not hold, because the goal about its `part` does not.
    pub(super) fn lacks_trait(
        &self,
        whole: &Goal,
        part: &Goal,
        field: Option<FieldId>,
        origin: ObligationCause,
    ) -> Diagnostic {
        let hir = self.db.hir;
        // With a blanket `impl`, such as `impl<T: A> B for T`, the part is the whole itself. It
        // then lacks both traits, and `A` is the one to implement.
        let blamed = if whole.ty == part.ty { part } else { whole };
        let (ty, name) = (self.ty(&whole.ty), self.trait_of(blamed));
        let lack_of = |goal: &Goal| match &*self.trait_of(goal) {
            "Number" if self.db.is_library(goal.of_trait.id.module) => "is not a number".to_owned(),
            name if self.gives_another_result(goal) => {
                format!("has a `{name}` with another result")
            }
            name => format!("does not implement `{name}`"),
        };
        let lacks = lack_of(blamed);
        let message = match origin {
            ObligationCause::Operator => format!("cannot use `{}` on {ty}", self.text(self.place)),
            ObligationCause::Key => format!("{ty} cannot be the key of a map"),
            ObligationCause::Index => {
                format!("cannot index {ty} by {}", self.a(&whole.of_trait.args[0]))
            }
            ObligationCause::Dyn | ObligationCause::Bound(_) => format!("{ty} {lacks}"),
        };
        let label = match origin {
            ObligationCause::Operator | ObligationCause::Key | ObligationCause::Index => {
                format!("{ty} {lacks}")
            }
            ObligationCause::Dyn => "so it cannot be the `dyn` that is expected".to_owned(),
            ObligationCause::Bound(def) => format!("`{}` requires that", hir.name(def)),
        };
        let mut diagnostic = self.error(401, message).with_label(label);
        if let ObligationCause::Bound(def) = origin {
            diagnostic = self.also(diagnostic, self.def(def), format!("this asks for `{name}`"));
        }
        if whole.ty != part.ty {
            let holds = if whole.of_trait.args.iter().all(|it| *it == whole.ty) {
                "it holds"
            } else {
                "that needs"
            };
            let why = format!("{holds} {}, which {}", self.a(&part.ty), lack_of(part));
            diagnostic = match field {
                Some(id) => {
                    let written = Place::ItemType(hir::ItemId::Adt(id.variant.adt), hir[id].ty);
                    self.also(diagnostic, self.span(written), why)
                }
                None => diagnostic.with_note(why),
            };
        }
        if self.gives_another_result(part) {
            let name = self.trait_of(part);
            let note = format!("as a bound, `{name}` asks for a result of the type itself");
            return diagnostic.with_note(note);
        }
        self.suggest_impl(self.with_other_forms(diagnostic, part), part)
    }

    /// Whether the type has the operator of a goal, but not with the goal's result.
    fn gives_another_result(&self, Goal { ty, of_trait }: &Goal) -> bool {
        self.db.lang().is_arithmetic(of_trait.id) && {
            let any_result = TraitRef::new(of_trait.id, [of_trait.args[0].clone(), Ty::Error]);
            self.db
                .solve(&Goal::new(ty, any_result), self.generics)
                .is_ok()
        }
    }

    /// Adds the arguments with which the type does have the trait of a goal.
    fn with_other_forms(&self, diagnostic: Diagnostic, goal: &Goal) -> Diagnostic {
        let others = self
            .db
            .all_candidates(&goal.ty, goal.of_trait.id, self.generics);
        let is_built_in = |it: &Candidate| {
            matches!(it, Candidate::Given(_)) && !matches!(goal.ty, Ty::Param(_) | Ty::Dyn(..))
        };
        if others.iter().all(is_built_in) || goal.of_trait.args.is_empty() {
            return diagnostic;
        }
        let names = Vec::from_iter(others.iter().map(|it| self.form(&goal.ty, it)));
        diagnostic.with_note(format!(
            "{} implements {}",
            self.ty(&goal.ty),
            listed(&names)
        ))
    }

    /// The trait that a candidate gives to `ty`.
    fn form(&self, ty: &Ty, candidate: &Candidate) -> String {
        match *candidate {
            Candidate::Given(ref given) => self.trait_of(&Goal::new(ty, given.clone())),
            Candidate::Impl(id) => self.db.display_impl_trait(id),
        }
    }

    fn suggest_impl(&self, diagnostic: Diagnostic, goal: &Goal) -> Diagnostic {
        let (hir, part, id) = (self.db.hir, &goal.ty, goal.of_trait.id);
        let (ty, name) = (self.ty(part), self.trait_of(goal));
        let is_hidden = self.db.trait_name(id) != hir[id].name;
        let help = match (part, self.db.lang().builtin(id)) {
            _ if is_hidden => "for other types, use `fold`".to_owned(),
            (Ty::Param(_), _) => format!("give {ty} the bound `{name}`"),
            (Ty::Float, Some(BuiltinTrait::Hash)) => {
                "floats that look equal often are not: round to an `Int` first".to_owned()
            }
            (Ty::Char, Some(BuiltinTrait::Add | BuiltinTrait::Sub)) => {
                "`c as Int` is a character's number, and `c.to_string()` its text".to_owned()
            }
            (_, Some(BuiltinTrait::Add | BuiltinTrait::Sub))
                if let Some(advice) = habits::calendar(self.db, part, "+") =>
            {
                advice.to_owned()
            }
            (_, Some(builtin))
                if self.db.lang().item_of(part).is_some() && builtin.is_structural() =>
            {
                "an iterator has no value until it is walked: take its `to_list()`".to_owned()
            }
            (_, Some(BuiltinTrait::Data)) => {
                "copy what is to be read or written into a type that holds only plain values"
                    .to_owned()
            }
            (_, Some(builtin)) if !builtin.is_structural() && self.payload(part).is_some() => {
                return self.suggest_unwrap(diagnostic);
            }
            // `xs.index(value)` is a search in other languages.
            _ if id == self.db.lang().index
                && let Some(advice) = habits::method(part, self.text(self.place)) =>
            {
                advice.to_owned()
            }
            _ if let Some(help) = self.host_trait_help(goal) => help,
            _ if self.db.may_implement(goal) => {
                format!("write `impl {name} for {}`", ty.trim_matches('`'))
            }
            _ => return diagnostic,
        };
        diagnostic.with_help(help)
    }

    /// For an operator whose operands differ, where the program could say what that means.
    pub(super) fn suggest_mixed_impl(
        &self,
        diagnostic: Diagnostic,
        op: BinaryOp,
        left: &Ty,
        right: &Ty,
    ) -> Diagnostic {
        let Some(builtin) = BuiltinTrait::of_operator(op).filter(|it| it.is_arithmetic()) else {
            return diagnostic;
        };
        if let Some(advice) = habits::calendar(self.db, left, op.symbol()) {
            return diagnostic.with_help(advice);
        }
        let id = self.db.lang().trait_id(builtin);
        let goal = Goal::new(left, TraitRef::new(id, [right.clone(), Ty::Error]));
        let is_unknown = |ty: &Ty| self.payload(ty).is_some() || ty.has_vars();
        if is_unknown(left)
            || is_unknown(right)
            || !(self.db.may_implement(&goal) || matches!(left, Ty::Param(_)))
        {
            return diagnostic;
        }
        self.suggest_impl(self.with_other_forms(diagnostic, &goal), &goal)
    }

    pub(super) fn circular_impl(&self, goal: &Goal, blanket: ImplId) -> Diagnostic {
        let (ty, name) = (self.ty(&goal.ty), self.trait_of(goal));
        let diagnostic = self
            .error(401, format!("{ty} does not implement `{name}`"))
            .with_label("it is needed here")
            .with_help("an `impl` cannot prove its own bound: change the bound, or name the types");
        let why = format!("this gives `{name}` only to a type that has `{name}` already");
        self.also(diagnostic, self.span(Place::Impl(blanket)), why)
    }

    pub(super) fn undecided_impl(&self, goal: &Goal, candidates: &[Candidate]) -> Diagnostic {
        let (ty, name) = (self.ty(&goal.ty), self.db.trait_name(goal.of_trait.id));
        let forms = Vec::from_iter(candidates.iter().map(|it| self.form(&goal.ty, it)));
        let mut diagnostic = self
            .error(411, format!("cannot tell which `{name}` of {ty} is meant"))
            .with_label(format!("{ty} implements {}", listed(&forms)));
        for (candidate, form) in candidates.iter().zip(&forms).take(MAX_SHOWN_IMPLS) {
            if let &Candidate::Impl(id) = candidate {
                diagnostic = self.also(
                    diagnostic,
                    self.span(Place::Impl(id)),
                    format!("it could be `{form}`"),
                );
            }
        }
        diagnostic.with_help("write the type of an argument or of the result: `let name: Type = …`")
    }

    pub(super) fn unknown_trait_argument(&self, of_trait: TraitId) -> Diagnostic {
        let name = self.db.trait_name(of_trait);
        self.error(304, "cannot tell which type is meant here")
            .with_label(format!("nothing decides an argument of `{name}`"))
            .with_help("name the value and annotate it: `let name: Type = …`")
    }

    pub(super) fn too_many_supertraits(&self) -> Diagnostic {
        let name = self.text(self.place);
        self.error(410, format!("`{name}` requires too many traits"))
            .with_label(format!(
                "over {MAX_INHERITED} of its supertraits have arguments"
            ))
            .with_help("ask for them in the bounds of the functions that need them")
    }

    pub(super) fn endless(&self, ty: &Ty) -> Diagnostic {
        self.error(402, format!("{} holds ever larger types", self.ty(ty)))
            .with_label("so there is no end to what this would have to handle")
            .with_help("let a recursive type mention itself with its own parameters")
    }

    pub(super) fn endless_impls(&self, ty: &Ty, of_trait: TraitId) -> Diagnostic {
        let name = &self.db.hir[of_trait].name;
        self.error(
            402,
            format!(
                "there is no end to the search for a `{name}` of {}",
                self.ty(ty)
            ),
        )
        .with_label("the bound of each `impl` that fits asks for another")
        .with_help("write the types here, or add an `impl` that needs no other")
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
            NotDyn::PassesSelf(it) => (Definition::Trait(it), "gives `Self` to a supertrait"),
            NotDyn::Structural(it) => (Definition::Trait(it), "depends on the type of the value"),
        };
        let diagnostic = self
            .error(403, format!("`{name}` cannot be used with `dyn`"))
            .with_label(format!("`{}` {fault}", hir.name(def)))
            .with_help(format!("use a type parameter, `<T: {name}>`, or an enum"));
        self.also(diagnostic, self.def(def), "declared here".to_owned())
    }

    pub(super) fn bad_impl(&self, ty: &Ty, reason: BadImpl) -> Diagnostic {
        let (subject, ty) = (ty, self.ty(ty));
        let (message, help) = match reason {
            BadImpl::Structural(builtin) => (
                format!("`{}` cannot be implemented by hand", builtin.name()),
                self.host_trait_help(&Goal::new(subject, self.db.lang().plain(builtin, subject)))
                    .unwrap_or(
                        "a type has it when all of its fields do: remove this `impl`".into(),
                    ),
            ),
            BadImpl::ForeignTrait(id) if !self.db.hir[id].generics.is_empty() => (
                format!("cannot implement `{}` for {ty}", self.db.trait_name(id)),
                "the type or the trait's first argument must be a struct or an enum of the program"
                    .to_owned(),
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
                let is_of_trait =
                    matches!(self.place, Place::Impl(id) if self.db.hir[id].trait_id().is_some());
                return diagnostic.with_help(match is_of_trait {
                    true => "a bound does not decide it: make it a parameter of the type too",
                    false => "declare it on the methods that use it",
                });
            }
        };
        self.error(404, message).with_help(help)
    }

    pub(super) fn duplicate_impl(&self, goal: &Goal, other: ImplId) -> Diagnostic {
        let (ty, name) = (self.ty(&goal.ty), self.trait_of(goal));
        let mut diagnostic = self.error(405, format!("{ty} would implement `{name}` twice"));
        if self.db.is_library(other.module) {
            return diagnostic.with_note(format!("`{}` is built in", self.db.display_impl(other)));
        }
        if self.db.is_host(other.module) && other.module != self.body.module() {
            return diagnostic.with_note(format!("the host has `{}`", self.db.display_impl(other)));
        }
        if self.db.lang().is_indexing(goal.of_trait.id) {
            diagnostic = diagnostic.with_note("a type has one for each type of key");
        }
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
        block: ImplId,
        first: &[FunctionId],
        count: usize,
    ) -> Diagnostic {
        let names: Vec<_> = first.iter().map(|&it| &self.db.hir[it].name).collect();
        let message = format!(
            "this `impl` of `{}` lacks {}",
            self.db.display_impl_trait(block),
            listed_among(&names, Some(count))
        );
        let mut diagnostic = self.error(407, message);
        for &method in first {
            let header = self.db.display_header_in(method, block);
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
        let (db, owner) = (self.db, self.db.hir[method].owner);
        let expected = match owner {
            hir::Owner::Impl(block) => db.display_header_in(declaration, block),
            _ => db.display_header(declaration),
        };
        let message = format!(
            "this does not match the signature of `{}`",
            db.full_name(declaration)
        );
        let diagnostic = self
            .error(409, message)
            .with_label(format!("this is `{}`", db.display_header(method)))
            .with_help(format!("write `{expected}`"));
        let diagnostic = match db.hir[declaration].owner {
            hir::Owner::Trait(id)
                if db.lang().is_arithmetic(id)
                    && db.hir[method].generics.is_empty()
                    && db.signature(method).params().first()
                        != Some(db.signature(method).result()) =>
            {
                diagnostic
                    .with_note("where both operands could have one type, the result has it too")
            }
            _ => diagnostic,
        };
        let declared = self.def(Definition::Function(declaration));
        self.also(diagnostic, declared, "declared here".to_owned())
    }
}
