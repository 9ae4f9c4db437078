//! Warnings about code that is well typed, but most likely does not do what it seems to.
//!
//! Some need two bodies: `p((1.0, 2.0))` is a mistake only if `p` formats its argument with `.2`. No
//! body may depend on the code behind another's signature, so there are two steps. [`body`] notes
//! what one body shows, suspicions included. When all bodies are checked, a [`Jury`] looks for the
//! evidence in the others, and drops the suspicions that have none.

mod effects;
mod precision;
mod recursion;
mod unit_results;

use hir::{BodyId, Database, ExprIdx, FunctionId, FunctionKind};
use rustc_hash::FxHashMap;

use crate::error::{Place, Report, TypeError};
use crate::{BodyTypes, Db, FnRef, Generic, Resolution, Ty};
pub(crate) use effects::changes_receiver;
pub(crate) use precision::shows_parts;
pub(crate) use unit_results::in_place_name;

#[derive(Debug, Clone)]
pub(crate) enum Lint {
    /// The `()` of a library method that changes its receiver is used.
    InPlaceResult { method: FunctionId },
    /// The same, suspected of a function of the program, which may end in such a call.
    WrappedInPlaceResult {
        function: FunctionId,
        last_call: Option<Site>,
    },
    /// The `()` of a method is used, whose last value may have been meant as its result.
    UsedMethodResult {
        method: FnRef,
        last_call: Option<Site>,
    },
    /// A method with no result ends in a call that gives one, and may do nothing else.
    DroppedLastCall,
    /// The method of a built-in trait reaches itself with the same operands.
    EndlessRecursion { method: FunctionId },
    /// A `to_string` passes `self` to a function that may show it.
    ShownByHelper {
        method: FunctionId,
        helper: FnRef,
        hole: Option<Site>,
    },
    /// A precision on a value that has no decimals, and is no text to cut.
    IdlePrecision { ty: Ty },
    /// A generic function is given a type that it may format with a precision.
    GenericPrecision {
        callee: FnRef,
        found: Option<(Ty, Site)>,
    },
}

/// An expression of any body.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Site {
    pub(crate) body: BodyId,
    pub(crate) expr: ExprIdx,
}

/// A body with its finished types.
#[derive(Clone, Copy)]
struct Checked<'a> {
    db: Db<'a>,
    id: BodyId,
    code: &'a Database,
    types: &'a BodyTypes,
}

/// What one body shows. The library's are taken on trust.
pub(crate) fn body(db: Db<'_>, id: BodyId, generics: &[Generic], types: &BodyTypes) -> Vec<Report> {
    if db.hir.is_privileged(id.module()) {
        return Vec::new();
    }
    let code = &db.hir.body(id).db;
    let body = Checked {
        db,
        id,
        code,
        types,
    };
    let mut found = Vec::new();
    unit_results::find(body, &mut found);
    recursion::find(body, &mut found);
    precision::find(body, &mut found);
    let report = |(expr, lint)| Report {
        body: id,
        place: Place::Expr(expr),
        generics: (0..).zip(generics.iter().cloned()).collect(),
        error: TypeError::Lint(lint),
    };
    found.into_iter().map(report).collect()
}

/// Decides suspicions, and remembers what it has learnt of the functions that it had to read.
pub(crate) struct Jury<'a> {
    db: Db<'a>,
    effects: effects::Summaries,
    precisions: precision::Summaries,
    in_place_endings: Searches,
    dropped_endings: Searches,
    shown_params: Searches,
}

/// What one kind of search has found in each function.
#[derive(Default)]
struct Searches(FxHashMap<FunctionId, Option<Site>>);

impl Searches {
    fn get(
        &mut self,
        db: Db<'_>,
        function: FunctionId,
        search: fn(Db<'_>, FunctionId) -> Option<Site>,
    ) -> Option<Site> {
        *self
            .0
            .entry(function)
            .or_insert_with(|| search(db, function))
    }
}

impl<'a> Jury<'a> {
    pub(crate) fn new(db: Db<'a>) -> Self {
        Self {
            db,
            effects: effects::Summaries::default(),
            precisions: precision::Summaries::default(),
            in_place_endings: Searches::default(),
            dropped_endings: Searches::default(),
            shown_params: Searches::default(),
        }
    }

    /// The lint of a report with its evidence, or `None` if there is none.
    pub(crate) fn confirm(&mut self, report: &Report, lint: &Lint) -> Option<Lint> {
        let db = self.db;
        Some(match lint {
            &Lint::WrappedInPlaceResult { function, .. } => Lint::WrappedInPlaceResult {
                function,
                last_call: Some(self.in_place_endings.get(
                    db,
                    function,
                    unit_results::in_place_ending,
                )?),
            },
            Lint::UsedMethodResult { method, .. } => {
                let function = target(db, method)?.function;
                Lint::UsedMethodResult {
                    method: method.clone(),
                    last_call: Some(self.dropped_endings.get(
                        db,
                        function,
                        unit_results::dropped_ending,
                    )?),
                }
            }
            Lint::DroppedLastCall => {
                let (BodyId::Function(method), Place::Expr(call)) = (report.body, report.place)
                else {
                    return None;
                };
                let body = Checked::of(db, method)?;
                let is_idle =
                    unit_results::lacks_arrow(db, method) && self.effects.is_pure(body, call);
                is_idle.then_some(Lint::DroppedLastCall)?
            }
            Lint::GenericPrecision { callee, .. } => Lint::GenericPrecision {
                callee: callee.clone(),
                found: Some(self.precisions.misfit(db, callee)?),
            },
            Lint::ShownByHelper { method, helper, .. } => {
                let function = target(db, helper)?.function;
                Lint::ShownByHelper {
                    method: *method,
                    helper: helper.clone(),
                    hole: Some(
                        self.shown_params
                            .get(db, function, recursion::shown_param)?,
                    ),
                }
            }
            Lint::InPlaceResult { .. }
            | Lint::EndlessRecursion { .. }
            | Lint::IdlePrecision { .. } => lint.clone(),
        })
    }
}

impl Lint {
    /// The type that the message mentions.
    pub(crate) fn ty(&self) -> Option<&Ty> {
        match self {
            Self::IdlePrecision { ty }
            | Self::GenericPrecision {
                found: Some((ty, _)),
                ..
            } => Some(ty),
            _ => None,
        }
    }
}

impl<'a> Checked<'a> {
    /// The body of one of the program's functions. All bodies must have been checked.
    fn of(db: Db<'a>, function: FunctionId) -> Option<Self> {
        let id = BodyId::Function(function);
        let is_own = !db.hir.is_privileged(function.module);
        (is_own && db.hir[function].kind == FunctionKind::Defined).then(|| Self {
            db,
            id,
            code: &db.hir.body(id).db,
            types: db.body(id),
        })
    }

    /// The function that an expression names, or the method that it calls.
    fn function(self, expr: ExprIdx) -> Option<&'a FnRef> {
        match self.types.resolution(expr)? {
            Resolution::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The function that an expression calls by name, as a method or not.
    fn callee(self, call: ExprIdx) -> Option<&'a FnRef> {
        match self.code[call] {
            hir::Expr::Call { callee, .. }
                if !matches!(self.code[callee], hir::Expr::MethodCall { .. }) =>
            {
                self.function(callee)
            }
            hir::Expr::MethodCall { .. } => self.function(call),
            _ => None,
        }
    }

    fn site(self, expr: ExprIdx) -> Site {
        Site {
            body: self.id,
            expr,
        }
    }
}

/// The function that runs, if the call shows which.
fn target(db: Db<'_>, callee: &FnRef) -> Option<FnRef> {
    if !matches!(db.hir[callee.function].owner, hir::Owner::Trait(_)) {
        return Some(callee.clone());
    }
    let is_concrete = !callee
        .args
        .iter()
        .any(|ty| ty.has_params() || ty.has_error());
    match is_concrete.then(|| db.resolve(callee))?? {
        crate::Dispatch::Function(target) => Some(target),
        crate::Dispatch::Builtin(_) | crate::Dispatch::Dynamic => None,
    }
}
