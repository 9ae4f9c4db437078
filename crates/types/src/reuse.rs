//! The [memos](hir::memo) of inference: one for each unit.
//!
//! A unit reads the HIR, and asks the questions of [`Read`] about what has been worked out from it.
//! The answers hold no source positions, so they stay equal when code only moves. A new `impl` of
//! `Display` for `Point` leaves the answer to `Int: Display` as it was, and so it concerns only the
//! units that show a `Point`.

use std::sync::Arc;

use hir::memo::Memo;
use hir::{BodyId, FunctionId, GlobalId, ImplId, ModuleId, Owner, TraitId, VariantId};
use smol_str::SmolStr;

use crate::impls::Key;
use crate::infer::{Outcome, Unsettled};
use crate::solve::Environment;
use crate::trait_ref::Goal;
use crate::{Db, Ty};

/// A question that inference has asked, named after the function of [`Db`] that answers it.
///
/// Some answers change as a check goes on, so the finished earlier version cannot give them again.
/// Those are kept with the question.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Read {
    Hir(hir::memo::Read),
    Signature(FunctionId),
    Fields(VariantId),
    ImplSelf(ImplId),
    ImplTrait(ImplId),
    Global(GlobalId),
    PossibleEntries(Ty, Key),
    Solve(Goal, Environment),
    Extends(TraitId, TraitId),
    InheritedArguments(TraitId),
    MethodsWithin(Box<[TraitId]>, SmolStr),
    MethodNamed(Owner, SmolStr),
    DynError(TraitId),
    UsersOf(ModuleId, Unsettled),
    AwaitsInference(FunctionId, bool),
    IsUndecided(GlobalId, bool),
}

impl From<hir::memo::Read> for Read {
    fn from(read: hir::memo::Read) -> Self {
        Self::Hir(read)
    }
}

/// Bodies that have been inferred together.
pub(crate) struct Unit {
    /// The bodies that it was started with. A script's unit may take in more.
    pub(crate) members: Vec<BodyId>,
    pub(crate) memo: Arc<Memo<Outcome, Read>>,
    pub(crate) is_reused: bool,
}

impl Unit {
    /// Infers the types of `members`, unless their memo in the earlier version still holds.
    pub(crate) fn new(
        db: Db<'_>,
        earlier: Option<Db<'_>>,
        members: Vec<BodyId>,
        infer: impl FnOnce() -> Outcome,
    ) -> Self {
        let mut is_reused = true;
        let infer = || {
            is_reused = false;
            infer()
        };
        let memo = match earlier {
            None => Memo::unrecorded(infer),
            Some(old) => {
                let unit = old.types().units.get(&members[0]);
                let memo = unit.filter(|it| it.members == members).map(|it| &it.memo);
                Memo::reuse_or_run(memo, |read| is_unchanged(old, db, read), infer)
            }
        };
        memo.value.publish(db);
        Self {
            members,
            memo,
            is_reused,
        }
    }
}

fn is_unchanged(old: Db<'_>, new: Db<'_>, read: &Read) -> bool {
    match *read {
        Read::Hir(ref read) => new.hir.is_unchanged(read),
        Read::Signature(id) => !new.awaits_inference(id) && old.signature(id) == new.signature(id),
        Read::Fields(id) => old.fields(id) == new.fields(id),
        Read::ImplSelf(id) => old.impl_self(id) == new.impl_self(id),
        Read::ImplTrait(id) => old.impl_trait(id) == new.impl_trait(id),
        Read::Global(id) => old.global(id) == new.global(id),
        Read::PossibleEntries(ref ty, ref key) => {
            old.possible_entries(ty, key) == new.possible_entries(ty, key)
        }
        Read::Solve(ref goal, ref environment) => {
            let generics = environment.generics();
            old.solve(goal, &generics) == new.solve(goal, &generics)
        }
        Read::Extends(id, other) => old.extends(id, other) == new.extends(id, other),
        Read::InheritedArguments(id) => old.inherited_arguments(id) == new.inherited_arguments(id),
        Read::MethodsWithin(ref traits, ref name) => {
            old.methods_within(traits, name) == new.methods_within(traits, name)
        }
        Read::MethodNamed(owner, ref name) => {
            old.method_named(owner, name) == new.method_named(owner, name)
        }
        Read::DynError(id) => old.dyn_error(id).is_none() && new.dyn_error(id).is_none(),
        Read::UsersOf(module, ref unsettled) => {
            old.users_of(module, unsettled) == new.users_of(module, unsettled)
        }
        Read::AwaitsInference(id, answer) => new.awaits_inference(id) == answer,
        Read::IsUndecided(id, answer) => new.is_undecided(id) == answer,
    }
}
