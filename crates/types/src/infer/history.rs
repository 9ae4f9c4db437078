//! The record of how each unknown type was decided, from which [`origin`](crate::origin) explains it.
//!
//! Unification forgets its reasons: once `?0` is `Int`, nothing says why. So where an explanation
//! may be wanted, the checker keeps each equation that taught it something.
//!
//! ```text
//! let ys = []      `[]` has type List<?0>
//! ys.push(1)       equation 0, `ys` fits the `self` of `push`:     ?0 is merged with ?1
//!                  equation 1, `1` fits the parameter of `push`:   ?1 is solved by the found side
//! ```
//!
//! A program without mistakes is checked without a history, unless a REPL or an editor holds it.

use std::sync::Arc;

use hir::{BodyId, Database, Definition, Expr, ExprIdx, FunctionId, Pat, PatIdx};
use rustc_hash::FxHashMap;

use super::Checker;
use super::steps::Step;
use super::table::{Finding, Side, UnifyError};
use crate::Ty;
use crate::error::{Cause, Place};

/// What one unit's inference went through. Its variables mean nothing outside it.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct History {
    /// Those that solved or merged a variable, or failed.
    pub(crate) equations: Vec<Equation>,
    /// For each variable, those that it was made equal to, and by which equation.
    pub(crate) merges: FxHashMap<u32, Vec<(u32, usize)>>,
    pub(crate) solutions: FxHashMap<u32, Solution>,
    /// The type that each expression, pattern and function first had, if that held variables.
    pub(crate) open_types: FxHashMap<(BodyId, Place), Ty>,
    /// For each element of a literal, its position in the literal's type, and what was expected of that.
    pub(crate) elements: FxHashMap<(BodyId, ExprIdx), (usize, Arc<Equation>)>,
    /// For each variable of the program, the whole pattern that binds it.
    pub(crate) binders: FxHashMap<Definition, (PatIdx, Source)>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Equation {
    pub(crate) body: BodyId,
    /// What has the type `found`.
    pub(crate) place: Place,
    pub(crate) found: Ty,
    pub(crate) expected: Ty,
    pub(crate) cause: Cause,
    pub(crate) holds: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Solution {
    /// It took the type that lies at `path` in one side of an equation.
    Unified {
        equation: usize,
        side: Side,
        path: Vec<usize>,
    },
    /// It took the default of the operation at this place.
    Default(BodyId, Place),
    /// It became a type parameter of this function.
    Generalised(FunctionId),
}

/// Where the value that a pattern takes apart gets its type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Value(ExprIdx),
    /// The items of this `for`.
    Items(ExprIdx),
    Annotation(Place),
    /// A parameter with no annotation has only its uses.
    Uses,
}

impl Checker<'_> {
    /// Makes `found`, the type of what is at `place`, equal to `expected`.
    #[inline]
    pub(super) fn unify(
        &mut self,
        place: Place,
        found: &Ty,
        expected: &Ty,
        cause: Cause,
    ) -> Result<(), UnifyError> {
        match self.history {
            None => self.table.unify(found, expected),
            Some(_) => self.unify_and_record(place, found, expected, cause),
        }
    }

    #[cold]
    fn unify_and_record(
        &mut self,
        place: Place,
        found: &Ty,
        expected: &Ty,
        cause: Cause,
    ) -> Result<(), UnifyError> {
        self.note(Step::Unify(place, found, expected, cause));
        let (result, findings) = self.table.unify_with_findings(found, expected);
        match result {
            Ok(()) => findings.iter().for_each(|it| self.note(Step::Solve(it))),
            Err(error) => self.note(Step::Fail(error)),
        }

        let body = self.state().id;
        if let Some(history) = &mut self.history
            && (result.is_err() || !findings.is_empty())
        {
            let equation = Equation {
                body,
                place,
                found: found.clone(),
                expected: expected.clone(),
                cause,
                holds: result.is_ok(),
            };
            history.add(equation, findings);
        }
        result
    }

    /// Solves a variable that nothing has decided, for the sake of the operation at `place`.
    pub(super) fn default_to(&mut self, var: u32, ty: Ty, place: Place) {
        self.note(Step::Default(var, &ty, place));
        self.keep_solution(var, Solution::Default(self.state().id, place));
        self.table.assign(var, ty);
    }

    pub(super) fn keep_solution(&mut self, var: u32, solution: Solution) {
        if let Some(history) = &mut self.history {
            history.solutions.insert(var, solution);
        }
    }

    pub(super) fn keep_open_type(&mut self, body: BodyId, place: Place, ty: &Ty) {
        if let Some(history) = self.history.as_mut().filter(|_| ty.has_vars()) {
            history.open_types.insert((body, place), ty.clone());
        }
    }

    /// A literal hands the parts of its expectation to its elements, which lose sight of the whole.
    #[cold]
    pub(super) fn keep_expectation(&mut self, literal: ExprIdx, expected: &Ty, cause: Cause) {
        let elements = match &self.code()[literal] {
            Expr::Tuple(items) => Vec::from_iter(items.iter().copied().zip(0..)),
            Expr::List(items) => Vec::from_iter(items.iter().map(|&item| (item, 0))),
            Expr::Map(entries) => {
                Vec::from_iter(entries.iter().flat_map(|&(k, v)| [(k, 0), (v, 1)]))
            }
            _ => return,
        };
        let body = self.state().id;
        let whole = Arc::new(Equation {
            body,
            place: Place::Expr(literal),
            found: expected.clone(),
            expected: expected.clone(),
            cause,
            holds: true,
        });
        if let Some(history) = &mut self.history {
            let entries = elements
                .into_iter()
                .map(|(it, at)| ((body, it), (at, Arc::clone(&whole))));
            history.elements.extend(entries);
        }
    }

    /// Records where the variables of a pattern come from.
    #[inline]
    pub(super) fn keep_source(&mut self, whole: PatIdx, source: Source) {
        if let Some(history) = &mut self.history {
            let state = &self.bodies[self.current];
            history.add_binders(state.id, &state.body.db, whole, source);
        }
    }

    /// Ends the history, just before the tables lose their variables.
    pub(super) fn take_history(&mut self) -> Option<History> {
        let mut history = self.history.take()?;
        for state in &self.bodies {
            let (code, types) = (&state.body.db, &state.types);
            let exprs = (code.exprs.iter()).map(|(it, _)| (Place::Expr(it), types.expr(it)));
            let pats = (code.pats.iter()).map(|(it, _)| (Place::Pat(it), types.pat(it)));
            let open = exprs.chain(pats).filter(|(_, ty)| ty.has_vars());
            (history.open_types).extend(open.map(|(place, ty)| ((state.id, place), ty.clone())));
        }
        Some(*history)
    }
}

impl History {
    fn add_binders(&mut self, body: BodyId, code: &Database, whole: PatIdx, source: Source) {
        let mut pending = vec![whole];
        while let Some(pat) = pending.pop() {
            code[pat].walk_children(|part| pending.push(part));
            if let Pat::Bind(variable) = code[pat] {
                (self.binders).insert(variable.definition(body), (whole, source));
            }
        }
    }

    fn add(&mut self, added: Equation, findings: Vec<Finding>) {
        let equation = self.equations.len();
        self.equations.push(added);
        for finding in findings {
            match finding {
                Finding::Merged { met: [a, b], .. } => {
                    self.merges.entry(a).or_default().push((b, equation));
                    self.merges.entry(b).or_default().push((a, equation));
                }
                Finding::Solved {
                    met, side, path, ..
                } => {
                    let solution = Solution::Unified {
                        equation,
                        side,
                        path,
                    };
                    self.solutions.insert(met, solution);
                }
            }
        }
    }
}
