//! The ways in which a type might have a trait, while parts of the goal are unknown.
//!
//! ```text
//! impl Parser<Int> for Plain      impl Parser<Float> for Plain      impl Parser<Int> for Hex
//!
//! Plain: Parser<?0>    has two candidates, so inference waits for ?0
//! Hex: Parser<?0>      has one, so ?0 can only be Int
//! ```
//!
//! To learn a type from the only candidate is called *improvement* (Jones, "Simplifying and Improving
//! Qualified Types", 1995). Inference does that; this file only lists them.

use hir::{ImplId, TraitId};
use smallvec::SmallVec;

use super::rules::Rule;
use crate::impls::Key;
use crate::impls::fit::{self, Fit, equality};
use crate::trait_ref::Goal;
use crate::{Db, Generic, TraitRef, Ty};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Candidate {
    /// The type has this trait by a bound, as a `dyn`, or because it is built in.
    Given(TraitRef),
    Impl(ImplId),
}

pub(crate) type Candidates = SmallVec<[Candidate; 2]>;

impl Db<'_> {
    /// All that may prove a goal, whose variables must be resolved. The error type stands for any.
    pub(crate) fn candidates_for(self, goal: &Goal, generics: &[Generic]) -> Candidates {
        let Goal { ty, of_trait } = goal;
        let given = self.given(ty, of_trait.id, generics).into_iter();
        let given = given.filter(|it| fit::all(&it.args, &of_trait.args, equality) != Fit::No);
        let impls = self.trait_impls(ty, of_trait.id).into_iter();
        let impls = impls.filter(|&id| self.fit(id, ty, &of_trait.args).0 != Fit::No);
        let all = given
            .map(Candidate::Given)
            .chain(impls.map(Candidate::Impl));
        let mut all: Candidates = all.collect();
        if all.len() > 1 && !of_trait.args.is_empty() {
            all.retain(|it| !self.has_unmet_bound(it, goal, generics));
        }
        all
    }

    /// Every form of a trait that a type may have.
    pub(crate) fn all_candidates(self, ty: &Ty, id: TraitId, generics: &[Generic]) -> Candidates {
        let any = self.hir[id].generics.iter().map(|_| Ty::Error);
        self.candidates_for(&Goal::new(ty, TraitRef::new(id, any)), generics)
    }

    /// The candidates for an operator on these operands whose two sides are not written alike.
    pub(crate) fn mixed_candidates(
        self,
        id: TraitId,
        [left, right]: [&Ty; 2],
        generics: &[Generic],
    ) -> Candidates {
        let impls = self.possible_entries(left, &Key::Mixed(id)).into_iter();
        let right = std::slice::from_ref(right);
        let impls = impls.filter(|it| self.fit(it.id, left, right).0 != Fit::No);
        let mut found: Candidates = impls.map(|it| Candidate::Impl(it.id)).collect();

        // An operand that is unknown may turn out to be any type parameter.
        let params = match *left {
            Ty::Param(index) => index..index + 1,
            Ty::Var(_) => 0..generics.len() as u32,
            _ => 0..0,
        };
        for param in params.map(Ty::Param) {
            let given = self.given(&param, id, generics).into_iter();
            let mixed = given
                .filter(|it| it.args[0] != param && equality(&it.args[0], &right[0]) != Fit::No);
            found.extend(mixed.map(Candidate::Given));
        }
        found
    }

    /// The forms of a trait that a type has with no `impl`.
    pub(crate) fn given(
        self,
        ty: &Ty,
        id: TraitId,
        generics: &[Generic],
    ) -> SmallVec<[TraitRef; 1]> {
        let (mut forms, object) = (SmallVec::new(), ty.as_dyn());
        let bounds = match *ty {
            Ty::Param(index) => generics
                .get(index as usize)
                .map_or(&[][..], |it| &it.bounds),
            _ => object.as_slice(),
        };
        for form in bounds.iter().flat_map(|it| self.forms_within(ty, it, id)) {
            if !forms.contains(&form) {
                forms.push(form);
            }
        }
        if let Some(builtin) = self.lang().builtin(id).filter(|it| it.is_arithmetic())
            && let Rule::Holds = self.builtin_rule(ty, builtin)
        {
            forms.push(self.lang().plain(builtin, ty));
        }
        forms
    }

    fn has_unmet_bound(self, candidate: &Candidate, goal: &Goal, generics: &[Generic]) -> bool {
        let &Candidate::Impl(id) = candidate else {
            return false;
        };
        let (_, args) = self.fit(id, &goal.ty, &goal.of_trait.args);
        let mut bounds = self.impl_bounds(id, &args);
        bounds.any(|Goal { ty, of_trait }| {
            // The solver would follow the first `impl` that an argument which is still open fits.
            if of_trait.args.iter().any(Ty::has_error) && !matches!(ty, Ty::Var(_) | Ty::Error) {
                return self.given(&ty, of_trait.id, generics).is_empty()
                    && self.trait_impls(&ty, of_trait.id).is_empty();
            }
            self.solve(&Goal { ty, of_trait }, generics).is_err()
        })
    }
}
