//! Deferred obligations: questions that must wait until a type is known.
//!
//! Unification solves equations, but two kinds of question are not equations. A *bound* asks
//! whether a type implements a trait, as in Wadler and Blott, "How to Make Ad-hoc Polymorphism Less
//! Ad Hoc" (1989). A [`Projection`] asks for the type of a field, a method call or the like.
//! Neither can be answered about an inference variable, so the checker records an *obligation* and
//! goes on. The term and the design are rustc's.
//!
//! ```text
//! let size = |x| x.len()   x: ?0, and the call has type ?1. The obligation is blocked on ?0.
//! size("abc")              ?0 = String, so it is retried: `String::len` gives ?1 = Int.
//! ```
//!
//! Each obligation is blocked on one variable and is retried only when that changes, so the work
//! stays linear however many are pending.
//!
//! Some are still pending when all the code has been seen. They end in one of three ways.
//!
//! - A bound on a variable in a function's signature becomes part of that signature:
//!   `fn double(x) { x + x }` is a `fn<A: Add>(A) -> A`.
//! - *Defaulting* picks a type, as in Haskell. If nothing calls `|x| x + x`, it takes an `Int`.
//! - Anything else is *ambiguous*, and the user is asked for an annotation.

use std::cmp::Reverse;
use std::mem;

use hir::{BodyId, Definition, Expr, ExprIdx, ModuleKind, TraitId, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::call::Operands;
use super::steps::Step;
use super::{Checker, Expectation, Level};
use crate::error::{Cause, ObligationCause, Place, Report, TypeError};
use crate::impls::Fit;
use crate::solve::{self, Unmet};
use crate::{BuiltinTrait, Ty};

#[derive(Default)]
pub(super) struct Obligations {
    /// In order of creation. An obligation is taken out when it is retried.
    all: Vec<Option<Obligation>>,
    /// For each variable, the indexes in `all` of the obligations that wait for it.
    blocked: FxHashMap<u32, SmallVec<[usize; 2]>>,
    /// Whether `solve` is running. A retry may call it again, and that call must do nothing.
    solving: bool,
}

#[derive(Clone)]
struct Obligation {
    /// The body that `expr` is in, as an index into the checker's `bodies`.
    body: usize,
    expr: ExprIdx,
    /// The type that the question is about.
    subject: Ty,
    /// The variable that it waits for, which is the subject or a part of it.
    blocker: u32,
    goal: Goal,
}

#[derive(Clone)]
pub(super) enum Goal {
    /// The subject must implement a trait. `whole` is the goal that led to this one, for the error:
    /// `List<?0>: Eq` leads to `?0: Eq`.
    Bound {
        of_trait: TraitId,
        whole: solve::Goal,
        origin: ObligationCause,
    },
    /// The expression's type, `result`, follows from the subject.
    Projection { projection: Projection, result: Ty },
}

/// An operation whose type follows from the type of one operand, which is called its subject.
#[derive(Debug, Clone)]
pub(super) enum Projection {
    /// `subject.name` or `subject.0`
    Field,
    /// `subject.name(…)`
    Method,
    /// `subject[…]`
    Index,
    /// The `item` of `for item in subject`.
    Item,
    /// `subject?`, with the result type of the enclosing function, if there is one.
    Try(Option<(Ty, Cause)>),
    /// `subject as Int` or `subject as Float`
    Cast(Ty),
    /// `!`, `&`, `^` or `|`, with the type to assume if nothing chooses between `Int` and `Bool`.
    Bits(Ty),
    /// The coercion of the subject to a `dyn` of this trait.
    ToDyn(TraitId),
}

/// A part of the unit that has been checked to its end, so that its pending obligations can be
/// decided: the latest group of functions, or everything.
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
    /// The type of `expr`, which follows from `subject`. If the subject is not known yet, the
    /// result is a new variable, which an obligation will solve.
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
        let result = self.fresh("the type of", Place::Expr(expr));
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
        // `Int` has every built-in trait, and is common enough to deserve a shortcut.
        let of_trait = self.db.lang().trait_id(builtin);
        match ty {
            Ty::Int => self.note(Step::Require(expr, ty, of_trait, Some(true))),
            _ => self.require(expr, ty, of_trait, origin),
        }
    }

    /// Requires a type argument of `def` to implement the bounds of its parameter.
    pub(super) fn require_bounds(
        &mut self,
        expr: ExprIdx,
        def: Definition,
        arg: &Ty,
        bounds: &[TraitId],
    ) {
        for &bound in bounds {
            self.require(expr, arg, bound, ObligationCause::Bound(def));
        }
    }

    pub(super) fn require_key(&mut self, expr: ExprIdx, key: &Ty) {
        self.require_builtin(expr, key, BuiltinTrait::Hash, ObligationCause::Key);
    }

    /// Requires `ty` to implement a trait, now or when enough of it is known.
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
        // Every type can be displayed.
        if self.db.lang().builtin(of_trait) == Some(BuiltinTrait::Display) {
            return;
        }
        let part = self.resolve(part, Place::Expr(expr));
        let solved = self.db.solve(&part, of_trait, &self.generics);
        let answer = solved
            .as_ref()
            .map_or(Some(false), |open| open.is_empty().then_some(true));
        self.note(Step::Require(expr, &part, of_trait, answer));
        match solved {
            Ok(undecided) => {
                for solve::Goal { ty: part, of_trait } in undecided {
                    if self.assume_only_impl(expr, &part, of_trait) {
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

    /// If just one `impl` could be for a partly known type, unifies the type with that of the
    /// `impl`. Returns whether that has decided the question.
    fn assume_only_impl(&mut self, expr: ExprIdx, ty: &Ty, of_trait: TraitId) -> bool {
        let db = self.db;
        let builtin = db.lang().builtin(of_trait);
        if builtin.is_some_and(|it| it.is_structural()) {
            return false;
        }
        let mut impls = db.trait_impls(ty, of_trait);
        impls.retain(|id| db.fit(*id, ty) != Fit::No);
        let [id] = impls[..] else { return false };
        let place = Place::Focus(expr);
        let args = self.fresh_args(db.hir[id].generics.len(), "the `impl` that serves", place);
        let declared = db.impl_self(id).substitute(&args);
        self.unify(place, ty, &declared, Cause::OnlyImpl(id))
            .is_ok()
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

    /// Records an obligation, blocked on the first unknown in `subject`.
    fn defer(&mut self, expr: ExprIdx, subject: &Ty, goal: Goal) {
        let subject = self.resolve(subject, Place::Expr(expr));
        // Only an error can leave a goal undecided with nothing unknown in it.
        let Some(blocker) = subject.vars().next() else {
            if let Goal::Projection { result, .. } = &goal {
                self.table.poison(result);
            }
            return;
        };
        self.note(Step::Defer(expr, &subject, &goal, blocker));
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
        if self.obligations.solving {
            return;
        }
        if self.obligations.blocked.is_empty() {
            return self.table.changed.clear();
        }
        self.obligations.solving = true;
        let current = self.current;
        let mut failures = Vec::new();
        while let Some(var) = self.table.changed.pop() {
            let Some(mut woken) = self.obligations.blocked.remove(&var) else {
                continue;
            };
            // The variable was only merged with another, so its obligations now wait for the new
            // root. Moving the shorter list into the longer keeps a chain of merges cheap.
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

    /// Reports the errors of retried obligations. Each comes with the index of its obligation.
    ///
    /// After `let s = Set::new()` and `s.insert(1.5)`, both lines require `Float` to be `Hash`.
    /// That is one mistake, so only the later line, which chose the type, is blamed.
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
        self.note(Step::Resume(expr, &subject, &obligation.goal));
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

    /// Ends the obligations of `extent` that can no longer be answered: first by the default of
    /// their operation, if it has one, and else with an error. Two kinds remain. A bound on a lone
    /// variable may yet be generalised, and a variable of the script may yet be decided.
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
            this.default_to(obligation.blocker, fallback, Place::Focus(obligation.expr));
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
        let mut previous_count = 0;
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
            // Lowering one variable may bring in the obligations that wait for it, so this is
            // repeated until their number stops growing.
            if mem::replace(&mut previous_count, count) == count {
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

    /// Defaults to `Int` each unknown that has nothing but bounds. A variable may have several, so
    /// all that `Int` fails are reported before any variable is solved.
    pub(super) fn default_bounded(&mut self, extent: Extent) {
        // In `let set = Sorted { items: [] }` a later input may still say what is sorted. Building a
        // value calls no method, so until then it does no harm that the default lacks the trait.
        let (db, bodies) = (self.db, &self.bodies);
        for pending in &mut self.obligations.all {
            pending.take_if(|it| {
                let body = &bodies[it.body];
                matches!(body.id, BodyId::Script(module) if db.hir.kind(module) == ModuleKind::Input)
                    && matches!(it.goal, Goal::Bound { of_trait, .. } if !db.implements(&Ty::Int, of_trait))
                    && matches!(body.body.db[it.expr], Expr::Struct { .. } | Expr::VariableRef { def: Value::Variant(_), .. })
            });
        }
        self.each_pending(extent, |this, obligation, _| {
            if let Goal::Bound { of_trait, .. } = obligation.goal
                && !this.db.implements(&Ty::Int, of_trait)
            {
                this.report_ambiguity(&obligation);
            }
        });
        self.each_pending(extent, |this, obligation, _| {
            this.default_to(obligation.blocker, Ty::Int, Place::Focus(obligation.expr));
        });
    }

    /// Asks for an annotation, unless an earlier error may be the reason that the type is unknown.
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
            // This error explains no other unknown type, so the next is reported too.
            self.state_mut().broken = false;
        }
        self.table.poison(&obligation.subject);
    }
}
