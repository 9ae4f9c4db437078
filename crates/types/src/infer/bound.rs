//! Requiring that a type has a trait.
//!
//! The [solver](crate::solve) answers what it can. For each goal that it leaves undecided, the checker
//! looks at the candidates, and waits only if there are several:
//!
//! ```text
//! impl Parser<Int> for Hex    impl Parser<Int> for Plain    impl Parser<Float> for Plain
//!
//! hex.parse(text)      Hex: Parser<?0>      one candidate, so ?0 = Int
//! plain.parse(text)    Plain: Parser<?1>    two, so the obligation waits for ?1
//! ```

use cancellation::recurse;
use hir::{Definition, ExprIdx};

use super::Checker;
use super::obligation::Question;
use super::steps::Step;
use crate::error::{Cause, ObligationCause, Place};
use crate::solve::{Candidate, Unmet};
use crate::trait_ref::Goal;
use crate::{BuiltinTrait, Generic, TraitRef, Ty};

/// How many parts the only candidates may give to an argument of a trait.
const MAX_IMPROVED_SIZE: u32 = 500;

impl Checker<'_> {
    pub(super) fn require_builtin(
        &mut self,
        expr: ExprIdx,
        ty: &Ty,
        builtin: BuiltinTrait,
        origin: ObligationCause,
    ) {
        // Numbers have nearly every built-in trait, and are common enough to deserve a shortcut.
        let lang = self.db.lang();
        if *ty == Ty::Int || *ty == Ty::Float && builtin != BuiltinTrait::Hash {
            let goal = Goal::new(ty, lang.trait_id(builtin).into());
            return self.note(Step::Require(expr, &goal, Some(true)));
        }
        self.require(expr, ty, lang.plain(builtin, ty), origin);
    }

    /// Requires the type arguments of `def` to meet the bounds of its generics.
    pub(super) fn require_bounds(
        &mut self,
        expr: ExprIdx,
        def: Definition,
        generics: &[Generic],
        args: &[Ty],
    ) {
        for (generic, arg) in generics.iter().zip(args) {
            for bound in &generic.bounds {
                self.require(
                    expr,
                    arg,
                    bound.substitute(args),
                    ObligationCause::Bound(def),
                );
            }
        }
    }

    pub(super) fn require_key(&mut self, expr: ExprIdx, key: &Ty) {
        self.require_builtin(expr, key, BuiltinTrait::Hash, ObligationCause::Key);
    }

    /// Requires `ty` to implement a trait, now or when enough is known.
    pub(super) fn require(
        &mut self,
        expr: ExprIdx,
        ty: &Ty,
        of_trait: TraitRef,
        origin: ObligationCause,
    ) {
        let whole = Goal::new(ty, of_trait);
        self.require_part(expr, &whole, &whole, origin);
        let TraitRef { id, args } = &whole.of_trait;
        if self.db.lang().is_arithmetic(*id) {
            return;
        }
        for arg in args.iter() {
            if let Ty::Var(_) = self.table.shallow(arg) {
                self.defer(expr, arg, Question::TraitArgument(*id));
            }
        }
    }

    pub(super) fn require_part(
        &mut self,
        expr: ExprIdx,
        part: &Goal,
        whole: &Goal,
        origin: ObligationCause,
    ) {
        // Every type can be displayed.
        if self.db.lang().builtin(part.of_trait.id) == Some(BuiltinTrait::Display) {
            return;
        }
        let part = self.resolve_goal(part, Place::Expr(expr));
        let solved = self.db.solve(&part, &self.generics);
        let answer = solved
            .as_ref()
            .map_or(Some(false), |open| open.is_empty().then_some(true));
        self.note(Step::Require(expr, &part, answer));
        match solved {
            Ok(undecided) => {
                for part in undecided {
                    if self.assume_only_candidate(expr, &part) {
                        if self.has_grown_endlessly(expr, &part, whole) {
                            return self.unmet(expr, whole, Unmet::Endless, origin);
                        }
                        recurse(|| self.require_part(expr, &part, whole, origin));
                        continue;
                    }
                    let question = Question::Bound {
                        of_trait: part.of_trait,
                        whole: whole.clone(),
                        origin,
                    };
                    self.defer(expr, &part.ty, question);
                }
            }
            Err(unmet) => self.unmet(expr, whole, unmet, origin),
        }
    }

    /// If just one candidate could prove a partly known goal, unifies the two. Returns whether that
    /// has taught anything.
    fn assume_only_candidate(&mut self, expr: ExprIdx, goal: &Goal) -> bool {
        let (db, place) = (self.db, Place::Focus(expr));
        let builtin = db.lang().builtin(goal.of_trait.id);
        if builtin.is_some_and(|it| it.is_structural()) {
            return false;
        }
        // An earlier goal of the same search may have decided a part of this one.
        let before = self.resolve_goal(goal, place);
        if before != *goal {
            return true;
        }
        // Candidates that fit the same known types are a bound and the `impl` behind it.
        let inputs = db.lang().inputs(&goal.of_trait);
        let is_chosen = !goal.ty.has_vars() && !inputs.iter().any(Ty::has_vars);
        let (declared, cause) = match &db.candidates_for(goal, &self.generics)[..] {
            [_, _, ..] if !is_chosen => return false,
            [] => return false,
            [Candidate::Given(given), ..] => {
                (given.with_self(&goal.ty), Cause::OnlyBound(given.id))
            }
            &[Candidate::Impl(id), ..] => {
                let count = db.hir[id].generics.len();
                let args = self.fresh_args(count, "the `impl` that serves", place);
                let declared = db.impl_types(id).map(|it| it.substitute(&args));
                (declared.collect(), Cause::OnlyImpl(id))
            }
        };
        let mut pairs = goal.types().zip(&*declared);
        if !pairs
            .all(|(ty, declared)| ty == declared || self.unify(place, ty, declared, cause).is_ok())
        {
            return false;
        }
        let after = self.resolve_goal(goal, place);
        !db.is_undecided_itself(&after, &self.generics)
    }

    /// The only candidate for `Int: P<?0>` may be `impl<T, A: P<T>> P<List<T>> for A`, which asks the
    /// same of a new unknown. Each round adds to the goal that started it.
    fn has_grown_endlessly(&mut self, expr: ExprIdx, part: &Goal, whole: &Goal) -> bool {
        !part.of_trait.args.is_empty()
            && (self
                .resolve_goal(whole, Place::Expr(expr))
                .of_trait
                .args
                .iter())
            .any(|it| it.size() > MAX_IMPROVED_SIZE)
    }

    /// Where nothing has chosen between a bound or a `dyn`'s trait and blanket `impl`s, takes the former.
    pub(super) fn default_to_given(&mut self, expr: ExprIdx, ty: &Ty, of_trait: &TraitRef) {
        let place = Place::Focus(expr);
        if of_trait.args.is_empty() || !matches!(self.table.shallow(ty), Ty::Param(_) | Ty::Dyn(..))
        {
            return;
        }
        let goal = self.resolve_goal(&Goal::new(ty, of_trait.clone()), place);
        if let [Candidate::Given(given), Candidate::Impl(_), ..] =
            &self.db.candidates_for(&goal, &self.generics)[..]
        {
            let [found, given] = [&goal.of_trait, given].map(|it| Ty::Tuple(it.args.clone()));
            _ = self.unify(place, &found, &given, Cause::OnlyBound(of_trait.id));
        }
    }

    fn unmet(&mut self, expr: ExprIdx, whole: &Goal, unmet: Unmet, origin: ObligationCause) {
        let place = match origin {
            ObligationCause::Operator | ObligationCause::Bound(_) => Place::Focus(expr),
            ObligationCause::Key | ObligationCause::Dyn | ObligationCause::Index => {
                Place::Expr(expr)
            }
        };
        let whole = self.resolve_goal(whole, place);
        if whole.of_trait.args.iter().any(Ty::has_error) && matches!(unmet, Unmet::Circular { .. })
        {
            // The error type fits every `impl`, so it leads the solver in circles.
            return;
        }
        // What the `impl` would have decided is unknown through this mistake alone.
        for arg in whole.of_trait.args.iter().filter(|it| **it != whole.ty) {
            self.table.poison(arg);
        }
        self.report(place, unmet.into_error(whole, origin));
    }

    pub(super) fn resolve_goal(&mut self, goal: &Goal, place: Place) -> Goal {
        match goal.types().any(Ty::has_vars) {
            true => goal.map(|ty| self.resolve(ty, place)),
            false => goal.clone(),
        }
    }
}
