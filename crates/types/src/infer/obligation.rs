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
//! An obligation is retried only when a variable that it is blocked on changes, so the work stays
//! linear however many are pending. [`settle`](super::settle) ends those that are left over.

use std::cmp::Reverse;
use std::mem;

use hir::{ExprIdx, TraitId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::call::Operands;
use super::exit::Exit;
use super::index::Access;
use super::operator::Operation;
use super::settle::Extent;
use super::steps::Step;
use super::{Checker, Expectation, Level};
use crate::error::{Cause, ObligationCause, Place, Report, TypeError};
use crate::trait_ref::Goal;
use crate::{TraitRef, Ty};

#[derive(Default)]
pub(super) struct Obligations {
    /// In order of creation. An obligation is taken out when it is retried.
    pub(super) all: Vec<Option<Obligation>>,
    /// For each variable, the indexes in `all` of the obligations that wait for it.
    blocked: FxHashMap<u32, SmallVec<[usize; 2]>>,
    /// Whether `solve` is running. A retry may call it again, and that call must do nothing.
    solving: bool,
}

#[derive(Clone)]
pub(super) struct Obligation {
    /// Its place in [`Obligations::all`].
    pub(super) index: usize,
    /// The body that `expr` is in, as an index into the checker's `bodies`.
    pub(super) body: usize,
    pub(super) expr: ExprIdx,
    /// The type that the question is about.
    pub(super) subject: Ty,
    /// The variables that it waits for, of which there is at least one.
    pub(super) blockers: SmallVec<[u32; 2]>,
    pub(super) question: Question,
}

#[derive(Clone)]
pub(super) enum Question {
    /// The subject must implement a trait. `whole` is the goal that led to this one, for the error:
    /// `List<?0>: Eq` leads to `?0: Eq`.
    Bound {
        of_trait: TraitRef,
        whole: Goal,
        origin: ObligationCause,
    },
    /// The expression's type, `result`, follows from the subject.
    Projection { projection: Projection, result: Ty },
    /// The subject is the left operand of an operator that has several meanings.
    Operation(Operation),
    /// The subject is an argument of this trait, so no default may decide it.
    TraitArgument(TraitId),
}

/// An operation whose type follows from the type of one operand, which is called its subject.
#[derive(Debug, Clone)]
pub(super) enum Projection {
    /// `subject.name` or `subject.0`
    Field,
    /// `subject.name(…)`
    Method,
    /// `subject[…]`
    Index(Access),
    /// The `item` of `for item in subject`.
    Item,
    /// `subject?`, with where it goes if it fails.
    Try(Exit),
    /// The `Err` that `?` finds in a value of this type is yielded by a generator of such items.
    YieldedError(Ty),
    /// `subject as Int` or `subject as Float`
    Cast(Ty),
    /// `!`, `&`, `^` or `|`, with the type to assume if nothing chooses between `Int` and `Bool`.
    Bits(Ty),
    /// The coercion of the subject to this `dyn`.
    ToDyn(Ty),
}

impl Question {
    /// The types besides the subject that can answer it.
    pub(super) fn other_types(&self) -> &[Ty] {
        match self {
            Self::Bound { of_trait, .. } => &of_trait.args,
            Self::Operation(operation) => std::slice::from_ref(&operation.right),
            Self::Projection { .. } | Self::TraitArgument(_) => &[],
        }
    }

    /// The type that its answer decides.
    pub(super) fn result(&self) -> Option<&Ty> {
        match self {
            Self::Projection { result, .. } | Self::Operation(Operation { result, .. }) => {
                Some(result)
            }
            Self::Bound { .. } | Self::TraitArgument(_) => None,
        }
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
            self.defer(expr, &subject, Question::Projection { projection, result });
        }
    }

    /// Records an obligation, blocked on the unknowns that could answer it.
    pub(super) fn defer(&mut self, expr: ExprIdx, subject: &Ty, question: Question) {
        let subject = self.resolve(subject, Place::Expr(expr));
        let blockers: SmallVec<[u32; 2]> = match question.other_types() {
            [] => subject.vars().take(1).collect(),
            others => {
                let others = self.resolve(&Ty::tuple(others.iter().cloned()), Place::Expr(expr));
                let mut seen = FxHashSet::default();
                let all = subject.vars().chain(others.vars());
                all.filter(|&var| seen.insert(var)).collect()
            }
        };
        // Only an error can leave a question open with nothing unknown in it.
        let Some(&first) = blockers.first() else {
            if let Some(result) = question.result() {
                self.table.poison(result);
            }
            return;
        };
        self.note(Step::Defer(expr, &subject, &question, first));
        let obligations = &mut self.obligations;
        for &var in &blockers {
            let blocked = obligations.blocked.entry(var).or_default();
            blocked.push(obligations.all.len());
        }
        obligations.all.push(Some(Obligation {
            index: obligations.all.len(),
            body: self.current,
            expr,
            subject,
            blockers,
            question,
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
                let earlier = self.outcome.reports.len();
                self.retry(index);
                failures.extend(self.outcome.reports.drain(earlier..).map(|it| (index, it)));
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
        let (mut blamed, lang) = (FxHashSet::default(), self.db.lang());
        failures.retain(|(_, report)| match &report.error {
            TypeError::LacksTrait { part, .. } | TypeError::CircularImpl { part, .. } => {
                let inputs = lang
                    .inputs(&part.of_trait)
                    .iter()
                    .filter(|it| **it != part.ty);
                blamed.insert((part.ty.clone(), Vec::from_iter(inputs.cloned())))
            }
            _ => true,
        });
        self.outcome
            .reports
            .extend(failures.into_iter().map(|(_, report)| report));
    }

    /// Asks the question at this index again, unless that has been done.
    pub(super) fn retry(&mut self, index: usize) {
        let Some(obligation) = self.obligations.all[index].take() else {
            return;
        };
        let Obligation { expr, subject, .. } = obligation;
        self.current = obligation.body;
        self.note(Step::Resume(expr, &subject, &obligation.question));
        match obligation.question {
            Question::Projection { projection, result } => {
                self.retry_projection(expr, &subject, projection, result)
            }
            Question::Bound {
                of_trait,
                whole,
                origin,
            } => self.require_part(expr, &Goal::new(&subject, of_trait), &whole, origin),
            Question::Operation(operation) => self.decide_operation(expr, &subject, operation),
            Question::TraitArgument(_) => {}
        }
    }

    /// Visits the pending obligations of `extent`, those added meanwhile included, with the lowest
    /// level among the variables that each waits for.
    pub(super) fn each_pending(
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
            let levels = obligation
                .blockers
                .iter()
                .filter_map(|&it| self.table.level(it));
            if let Some(level) = levels.min() {
                self.current = obligation.body;
                visit(self, obligation, level);
                self.solve();
            }
        }
        self.current = current;
    }
}
