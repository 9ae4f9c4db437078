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
use super::{Checker, Level, Want};
use crate::error::{Cause, Demand, Place, Report, TypeError};
use crate::impls::Fit;
use crate::solve::{self, Unmet};
use crate::{BuiltinTrait, Ty};

#[derive(Default)]
pub(super) struct Obligations {
    /// In order of creation; `None` once dealt with.
    all: Vec<Option<Obligation>>,
    sleepers: FxHashMap<u32, SmallVec<[usize; 2]>>,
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
        demand: Demand,
    },
    /// The expression's type, `result`, follows from the subject.
    Need { need: Need, result: Ty },
}

/// What an expression needs the type of its operand for.
#[derive(Debug, Clone)]
pub(super) enum Need {
    Field,
    Method,
    Index,
    Walk,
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
    pub(super) fn need(&mut self, expr: ExprIdx, subject: &Ty, need: Need) -> Ty {
        self.need_with(expr, subject, need, &[], &Want::Any)
    }

    /// Like [`need`](Self::need), for an expression with further operands, which it checks.
    pub(super) fn need_with(
        &mut self,
        expr: ExprIdx,
        subject: &Ty,
        need: Need,
        operands: &[ExprIdx],
        want: &Want,
    ) -> Ty {
        let subject = self.known(subject);
        if !matches!(subject, Ty::Var(_))
            && let Some(ty) = self.project(expr, &subject, &need, Operands::Unchecked(want))
        {
            return ty;
        }
        for &operand in operands {
            self.infer(operand);
        }
        let result = self.fresh();
        self.retry_need(expr, &subject, need, result.clone());
        result
    }

    fn retry_need(&mut self, expr: ExprIdx, subject: &Ty, need: Need, result: Ty) {
        let subject = self.table.shallow(subject);
        if !matches!(subject, Ty::Var(_))
            && let Some(ty) = self.project(expr, &subject, &need, Operands::Checked)
        {
            self.demand(Place::Expr(expr), &ty, &result, Cause::Usage);
        } else {
            self.sleep(expr, &subject, Goal::Need { need, result });
        }
    }

    pub(super) fn require_builtin(
        &mut self,
        expr: ExprIdx,
        ty: &Ty,
        builtin: BuiltinTrait,
        demand: Demand,
    ) {
        if *ty != Ty::Int {
            self.require(expr, ty, self.db.lang().trait_id(builtin), demand);
        }
    }

    pub(super) fn require_key(&mut self, expr: ExprIdx, key: &Ty) {
        self.require_builtin(expr, key, BuiltinTrait::Hash, Demand::Key);
    }

    pub(super) fn require(&mut self, expr: ExprIdx, ty: &Ty, of_trait: TraitId, demand: Demand) {
        let whole = solve::Goal {
            ty: ty.clone(),
            of_trait,
        };
        self.require_part(expr, ty, &whole, of_trait, demand);
    }

    fn require_part(
        &mut self,
        expr: ExprIdx,
        part: &Ty,
        whole: &solve::Goal,
        of_trait: TraitId,
        demand: Demand,
    ) {
        if self.db.lang().builtin(of_trait) == Some(BuiltinTrait::Display) {
            return;
        }
        let part = self.resolve(part, Place::Expr(expr));
        match self.db.solve(&part, of_trait, &self.generics) {
            Ok(undecided) => {
                for solve::Goal { ty: part, of_trait } in undecided {
                    if self.assume_only_impl(&part, of_trait) {
                        self.require_part(expr, &part, whole, of_trait, demand);
                        continue;
                    }
                    let goal = Goal::Bound {
                        of_trait,
                        whole: whole.clone(),
                        demand,
                    };
                    self.sleep(expr, &part, goal);
                }
            }
            Err(unmet) => self.unmet(expr, whole, unmet, demand),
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

    fn unmet(&mut self, expr: ExprIdx, whole: &solve::Goal, unmet: Unmet, demand: Demand) {
        let place = match demand {
            Demand::Operator | Demand::Bound(_) => Place::Focus(expr),
            Demand::Key | Demand::Dyn => Place::Expr(expr),
        };
        let whole = solve::Goal {
            ty: self.resolve(&whole.ty, place),
            ..*whole
        };
        self.report(place, unmet.into_error(whole, demand));
    }

    fn sleep(&mut self, expr: ExprIdx, subject: &Ty, goal: Goal) {
        let subject = self.resolve(subject, Place::Expr(expr));
        // Only an error can leave a goal undecided with nothing unknown in it.
        let Some(blocker) = subject.vars().next() else {
            if let Goal::Need { result, .. } = &goal {
                self.table.poison(result);
            }
            return;
        };
        let obligations = &mut self.obligations;
        let sleepers = obligations.sleepers.entry(blocker).or_default();
        sleepers.push(obligations.all.len());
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
        if self.obligations.solving || self.obligations.sleepers.is_empty() {
            if !self.obligations.solving {
                self.table.changed.clear();
            }
            return;
        }
        self.obligations.solving = true;
        let current = self.current;
        let mut failures = Vec::new();
        while let Some(var) = self.table.changed.pop() {
            let Some(mut woken) = self.obligations.sleepers.remove(&var) else {
                continue;
            };
            if let Ty::Var(root) = self.table.shallow(&Ty::Var(var)) {
                let sleepers = self.obligations.sleepers.entry(root).or_default();
                if sleepers.len() < woken.len() {
                    mem::swap(sleepers, &mut woken);
                }
                sleepers.extend(woken);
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
            Goal::Need { need, result } => self.retry_need(expr, &subject, need, result),
            Goal::Bound {
                of_trait,
                whole,
                demand,
            } => self.require_part(expr, &subject, &whole, of_trait, demand),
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
            self.pin_dependents(extent);
        }
        self.each_pending(extent, |this, obligation, level| {
            let fallback = match obligation.goal {
                Goal::Need { need, .. } if level >= extent.level => match need {
                    Need::Bits(fallback) => fallback,
                    Need::ToDyn(object) => Ty::Dyn(object),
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
                this.give_up(&obligation);
            }
        });
    }

    /// Keeps from being generalised whatever will follow from a type that the script has yet to
    /// decide: in `fn size() { items.len() }` the result is one type, not any type.
    fn pin_dependents(&mut self, extent: Extent) {
        let mut pinned = 0;
        loop {
            let mut count = 0;
            self.each_pending(extent, |this, obligation, level| {
                if level != Level::Script {
                    return;
                }
                count += 1;
                this.table.pin(&obligation.subject);
                let Goal::Need { need, result } = &obligation.goal else {
                    return;
                };
                this.table.pin(result);
                match need {
                    Need::Try(Some((exit, _))) => this.table.pin(exit),
                    Need::Method | Need::Index => this.code()[obligation.expr]
                        .walk_children(|operand| this.table.pin(&this.type_of(operand))),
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
                    this.give_up(&obligation);
                }
                _ if assign => this.table.assign(obligation.blocker, Ty::Int),
                _ => {}
            });
        }
    }

    fn give_up(&mut self, obligation: &Obligation) {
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
