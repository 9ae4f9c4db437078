//! Questions that have to wait for a type, and what happens to those that are never answered.
//!
//! Each obligation sleeps on one variable and is retried only when that changes, so the work stays
//! linear however many are pending.

use std::cmp::Reverse;
use std::mem;

use hir::{Expr, ExprIdx, TraitId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::call::Operands;
use super::{Checker, Expectation, Level};
use crate::error::{Cause, ObligationCause, Place, Report, TypeError};
use crate::impls::Fit;
use crate::solve::{self, Unmet};
use crate::{BuiltinTrait, Ty};

#[derive(Default)]
pub(super) struct Obligations {
    /// In order of creation; `None` once dealt with.
    all: Vec<Option<Obligation>>,
    blocked: FxHashMap<u32, SmallVec<[usize; 2]>>,
    solving: bool,
}

#[derive(Clone)]
struct Obligation {
    body: usize,
    expr: ExprIdx,
    subject: Ty,
    /// The variable that it sleeps on: the subject, or one inside it.
    blocker: u32,
    goal: Goal,
}

#[derive(Clone)]
enum Goal {
    /// The subject, which is part of the type of `whole`, must have a trait.
    Bound {
        of_trait: TraitId,
        whole: solve::Goal,
        origin: ObligationCause,
    },
    /// The expression's type, `result`, follows from the subject.
    Projection { projection: Projection, result: Ty },
}

/// What an expression needs the type of its operand for.
#[derive(Debug, Clone)]
pub(super) enum Projection {
    Field,
    Method,
    Index,
    Item,
    /// With the result of the enclosing function, if there is one.
    Try(Option<(Ty, Cause)>),
    Cast(Ty),
    /// `!`, `&`, `^` or `|`, with the type to assume if nothing chooses between `Int` and `Bool`.
    Bits(Ty),
    ToDyn(TraitId),
}

/// The obligations that a step of settling may touch.
#[derive(Debug, Clone, Copy)]
pub(super) struct Extent {
    pub(super) first_obligation: usize,
    pub(super) first_body: usize,
    /// Variables below this level may still be decided by something outside.
    pub(super) level: Level,
}

impl Obligations {
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }
}

impl Checker<'_> {
    /// The type of `expr`, which follows from `subject`: now if that is known, or else later.
    pub(super) fn project(&mut self, expr: ExprIdx, subject: &Ty, projection: Projection) -> Ty {
        self.project_with(expr, subject, projection, &[], &Expectation::None)
    }

    /// Like [`project`](Self::project), for an expression with further operands, which it checks.
    pub(super) fn project_with(
        &mut self,
        expr: ExprIdx,
        subject: &Ty,
        projection: Projection,
        operands: &[ExprIdx],
        expectation: &Expectation,
    ) -> Ty {
        let subject = self.known(subject);
        if !matches!(subject, Ty::Var(_))
            && let Some(ty) = self.try_project(
                expr,
                &subject,
                &projection,
                Operands::Unchecked(expectation),
            )
        {
            return ty;
        }
        for &operand in operands {
            self.infer(operand);
        }
        let result = self.fresh();
        self.retry_projection(expr, &subject, projection, result.clone());
        result
    }

    fn retry_projection(
        &mut self,
        expr: ExprIdx,
        subject: &Ty,
        projection: Projection,
        result: Ty,
    ) {
        let subject = self.table.shallow(subject);
        if !matches!(subject, Ty::Var(_))
            && let Some(ty) = self.try_project(expr, &subject, &projection, Operands::Checked)
        {
            self.demand(Place::Expr(expr), &ty, &result, Cause::Usage);
        } else {
            self.defer(expr, &subject, Goal::Projection { projection, result });
        }
    }

    pub(super) fn require_builtin(
        &mut self,
        expr: ExprIdx,
        ty: &Ty,
        builtin: BuiltinTrait,
        origin: ObligationCause,
    ) {
        if *ty != Ty::Int {
            self.require(expr, ty, self.db.lang().trait_id(builtin), origin);
        }
    }

    pub(super) fn require_key(&mut self, expr: ExprIdx, key: &Ty) {
        self.require_builtin(expr, key, BuiltinTrait::Hash, ObligationCause::Key);
    }

    pub(super) fn require(
        &mut self,
        expr: ExprIdx,
        ty: &Ty,
        of_trait: TraitId,
        origin: ObligationCause,
    ) {
        let whole = solve::Goal {
            ty: ty.clone(),
            of_trait,
        };
        self.require_part(expr, ty, &whole, of_trait, origin);
    }

    fn require_part(
        &mut self,
        expr: ExprIdx,
        part: &Ty,
        whole: &solve::Goal,
        of_trait: TraitId,
        origin: ObligationCause,
    ) {
        if self.db.lang().builtin(of_trait) == Some(BuiltinTrait::Display) {
            return;
        }
        let part = self.resolve(part, Place::Expr(expr));
        match self.db.solve(&part, of_trait, &self.generics) {
            Ok(undecided) => {
                for solve::Goal { ty: part, of_trait } in undecided {
                    if self.assume_only_impl(&part, of_trait) {
                        self.require_part(expr, &part, whole, of_trait, origin);
                        continue;
                    }
                    let goal = Goal::Bound {
                        of_trait,
                        whole: whole.clone(),
                        origin,
                    };
                    self.defer(expr, &part, goal);
                }
            }
            Err(unmet) => self.unmet(expr, whole, unmet, origin),
        }
    }

    /// When just one `impl` could be for a partly known type, the type must be that of the `impl`.
    fn assume_only_impl(&mut self, ty: &Ty, of_trait: TraitId) -> bool {
        let db = self.db;
        if db
            .lang()
            .builtin(of_trait)
            .is_some_and(|it| it.is_structural())
        {
            return false;
        }
        let mut impls = db.trait_impls(ty, of_trait);
        impls.retain(|id| db.fit(*id, ty) != Fit::No);
        let [id] = impls[..] else { return false };
        let args = self.fresh_args(db.hir[id].generics.len());
        let declared = db.impl_self(id).substitute(&args);
        self.table.unify(ty, &declared).is_ok()
            && (self.table.resolve(ty)).is_some_and(|ty| db.fit(id, &ty) != Fit::Maybe)
    }

    fn unmet(&mut self, expr: ExprIdx, whole: &solve::Goal, unmet: Unmet, origin: ObligationCause) {
        let place = match origin {
            ObligationCause::Operator | ObligationCause::Bound(_) => Place::Focus(expr),
            ObligationCause::Key | ObligationCause::Dyn => Place::Expr(expr),
        };
        let whole = solve::Goal {
            ty: self.resolve(&whole.ty, place),
            ..*whole
        };
        self.report(place, unmet.into_error(whole, origin));
    }

    fn defer(&mut self, expr: ExprIdx, subject: &Ty, goal: Goal) {
        let subject = self.resolve(subject, Place::Expr(expr));
        // Only an error can leave a goal undecided with nothing unknown in it.
        let Some(blocker) = subject.vars().next() else {
            if let Goal::Projection { result, .. } = &goal {
                self.table.poison(result);
            }
            return;
        };
        let obligations = &mut self.obligations;
        let blocked = obligations.blocked.entry(blocker).or_default();
        blocked.push(obligations.all.len());
        obligations.all.push(Some(Obligation {
            body: self.current,
            expr,
            subject,
            blocker,
            goal,
        }));
    }

    /// Retries every obligation whose variable has been decided.
    pub(super) fn solve(&mut self) {
        if self.obligations.solving || self.obligations.blocked.is_empty() {
            if !self.obligations.solving {
                self.table.changed.clear();
            }
            return;
        }
        self.obligations.solving = true;
        let current = self.current;
        let mut failures = Vec::new();
        while let Some(var) = self.table.changed.pop() {
            let Some(mut woken) = self.obligations.blocked.remove(&var) else {
                continue;
            };
            if let Ty::Var(root) = self.table.shallow(&Ty::Var(var)) {
                let blocked = self.obligations.blocked.entry(root).or_default();
                if blocked.len() < woken.len() {
                    mem::swap(blocked, &mut woken);
                }
                blocked.extend(woken);
                continue;
            }
            woken.sort_unstable();
            for index in woken {
                if let Some(obligation) = self.obligations.all[index].take() {
                    let earlier = self.outcome.reports.len();
                    self.retry(obligation);
                    failures.extend(self.outcome.reports.drain(earlier..).map(|it| (index, it)));
                }
            }
        }
        self.report_failures(failures);
        self.current = current;
        self.obligations.solving = false;
    }

    /// Reports what waking obligations found, each with its position. In `let s = Set::new()` and
    /// `s.insert(1.5)` both lines need a `Float` to be `Hash`: the later, which chose it, is blamed.
    fn report_failures(&mut self, mut failures: Vec<(usize, Report)>) {
        failures.sort_by_key(|(index, _)| Reverse(*index));
        let mut blamed = FxHashSet::default();
        failures.retain(|(_, report)| match &report.error {
            TypeError::LacksTrait { part, .. } | TypeError::CircularImpl { ty: part, .. } => {
                blamed.insert(part.clone())
            }
            _ => true,
        });
        self.outcome
            .reports
            .extend(failures.into_iter().map(|(_, report)| report));
    }

    fn retry(&mut self, obligation: Obligation) {
        let Obligation { expr, subject, .. } = obligation;
        self.current = obligation.body;
        match obligation.goal {
            Goal::Projection { projection, result } => {
                self.retry_projection(expr, &subject, projection, result)
            }
            Goal::Bound {
                of_trait,
                whole,
                origin,
            } => self.require_part(expr, &subject, &whole, of_trait, origin),
        }
    }

    /// Visits the pending obligations of `extent`, those added meanwhile included, with the level of
    /// the variable that each waits for.
    fn each_pending(
        &mut self,
        extent: Extent,
        mut visit: impl FnMut(&mut Self, Obligation, Level),
    ) {
        let current = self.current;
        let mut index = extent.first_obligation;
        self.solve();
        while let Some(entry) = self.obligations.all.get(index) {
            index += 1;
            let Some(obligation) = entry.clone().filter(|it| it.body >= extent.first_body) else {
                continue;
            };
            if let Some(level) = self.table.level(obligation.blocker) {
                self.current = obligation.body;
                visit(self, obligation, level);
                self.solve();
            }
        }
        self.current = current;
    }

    /// Leaves only bounds on plain variables, and what waits for something outside `extent`.
    pub(super) fn settle(&mut self, extent: Extent) {
        if extent.level == Level::Local {
            self.keep_dependents_monomorphic(extent);
        }
        self.each_pending(extent, |this, obligation, level| {
            let fallback = match obligation.goal {
                Goal::Projection { projection, .. } if level >= extent.level => match projection {
                    Projection::Bits(fallback) => fallback,
                    Projection::ToDyn(object) => Ty::Dyn(object),
                    _ => return,
                },
                _ => return,
            };
            this.table.assign(obligation.blocker, fallback);
        });
        self.each_pending(extent, |this, obligation, level| {
            let is_plain_bound = matches!(
                (&obligation.goal, &obligation.subject),
                (Goal::Bound { .. }, Ty::Var(_))
            );
            if level >= extent.level && !is_plain_bound {
                this.report_ambiguity(&obligation);
            }
        });
    }

    /// Keeps from being generalised whatever will follow from a type that the script has yet to
    /// decide: in `fn size() { items.len() }` the result is one type, not any type.
    fn keep_dependents_monomorphic(&mut self, extent: Extent) {
        let mut pinned = 0;
        loop {
            let mut count = 0;
            self.each_pending(extent, |this, obligation, level| {
                if level != Level::Script {
                    return;
                }
                count += 1;
                this.table.keep_monomorphic(&obligation.subject);
                let Goal::Projection { projection, result } = &obligation.goal else {
                    return;
                };
                this.table.keep_monomorphic(result);
                match projection {
                    Projection::Try(Some((exit, _))) => this.table.keep_monomorphic(exit),
                    Projection::Method | Projection::Index => this.code()[obligation.expr]
                        .walk_children(|operand| {
                            this.table.keep_monomorphic(&this.type_of(operand))
                        }),
                    _ => {}
                }
            });
            if mem::replace(&mut pinned, count) == count {
                return;
            }
        }
    }

    /// The traits that each unknown of `extent` must have, by its root.
    pub(super) fn bounds(&mut self, extent: Extent) -> FxHashMap<u32, SmallVec<[TraitId; 2]>> {
        let mut bounds = FxHashMap::<u32, SmallVec<[TraitId; 2]>>::default();
        self.each_pending(extent, |this, obligation, _| {
            if let Goal::Bound { of_trait, .. } = obligation.goal
                && let Ty::Var(root) = this.table.shallow(&obligation.subject)
            {
                let bounds = bounds.entry(root).or_default();
                if !bounds.contains(&of_trait) {
                    bounds.push(of_trait);
                }
            }
        });
        bounds
    }

    /// Decides the unknowns that have nothing but bounds: they are `Int` if that will do.
    pub(super) fn default_bounded(&mut self, extent: Extent) {
        for assign in [false, true] {
            self.each_pending(extent, |this, obligation, _| match obligation.goal {
                Goal::Bound { of_trait, .. } if !this.db.implements(&Ty::Int, of_trait) => {
                    this.report_ambiguity(&obligation);
                }
                _ if assign => this.table.assign(obligation.blocker, Ty::Int),
                _ => {}
            });
        }
    }

    fn report_ambiguity(&mut self, obligation: &Obligation) {
        let expr = obligation.expr;
        if !self.state().broken {
            let (operand, bound) = match (&obligation.goal, &self.code()[expr]) {
                (Goal::Bound { of_trait, .. }, _) => (expr, Some(*of_trait)),
                (
                    _,
                    Expr::Field { base: operand, .. }
                    | Expr::TupleField { base: operand, .. }
                    | Expr::Index { base: operand, .. }
                    | Expr::Cast { expr: operand, .. }
                    | Expr::Try(operand)
                    | Expr::MethodCall {
                        receiver: operand, ..
                    }
                    | Expr::For {
                        iterable: operand, ..
                    },
                ) => (*operand, None),
                _ => (expr, None),
            };
            let error = TypeError::Unknown { user: expr, bound };
            self.report(Place::Expr(operand), error);
            // Another unknown type is another mistake.
            self.state_mut().broken = false;
        }
        self.table.poison(&obligation.subject);
    }
}
