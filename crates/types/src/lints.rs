//! Warnings about code that is well typed, but most likely does not do what it seems to.
//!
//! Some are *interprocedural*: `p((1.0, 2.0))` is a mistake only if `p` formats its argument with `.2`.
//! No body may depend on the code behind another's signature, so there are two steps. [`body`] notes
//! what one body shows, and that includes lints that are only suspected. When all bodies are checked,
//! [`Jury::confirm`] looks for the evidence in *summaries* of the functions that are called, and drops
//! the lints that have none. Each function is summarised once, however many calls it has.

mod effects;
mod precision;
mod recursion;
mod unit_results;

use hir::{BodyId, Database, ExprIdx, FunctionId, FunctionKind};
use rustc_hash::FxHashMap;

use crate::error::{Place, Report, TypeError};
use crate::{BodyTypes, Db, FnRef, Generic, Ty};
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

/// One kind of search through a function, with what it has found in each so far.
struct Searches {
    search: fn(Db<'_>, FunctionId) -> Option<Site>,
    found: FxHashMap<FunctionId, Option<Site>>,
}

impl Searches {
    fn get(&mut self, db: Db<'_>, function: FunctionId) -> Option<Site> {
        let entry = self.found.entry(function);
        *entry.or_insert_with(|| (self.search)(db, function))
    }
}

impl<'a> Jury<'a> {
    pub(crate) fn new(db: Db<'a>) -> Self {
        let searches = |search| Searches {
            search,
            found: FxHashMap::default(),
        };
        Self {
            db,
            effects: effects::Summaries::default(),
            precisions: precision::Summaries::default(),
            in_place_endings: searches(unit_results::in_place_ending),
            dropped_endings: searches(unit_results::dropped_ending),
            shown_params: searches(recursion::shown_param),
        }
    }

    /// The lint of a report with its evidence, or `None` if there is none.
    pub(crate) fn confirm(&mut self, report: &Report, lint: &Lint) -> Option<Lint> {
        let db = self.db;
        let mut lint = lint.clone();
        match &mut lint {
            Lint::WrappedInPlaceResult {
                function,
                last_call,
            } => *last_call = Some(self.in_place_endings.get(db, *function)?),
            Lint::UsedMethodResult { method, last_call } => {
                *last_call = Some(self.dropped_endings.get(db, target(db, method)?.function)?);
            }
            Lint::DroppedLastCall => {
                let (BodyId::Function(method), Place::Expr(call)) = (report.body, report.place)
                else {
                    return None;
                };
                let body = Checked::of(db, method)?;
                if !unit_results::lacks_arrow(db, method) || !self.effects.is_pure(body, call) {
                    return None;
                }
            }
            Lint::GenericPrecision { callee, found } => {
                *found = Some(self.precisions.misfit(db, callee)?);
            }
            Lint::ShownByHelper { helper, hole, .. } => {
                *hole = Some(self.shown_params.get(db, target(db, helper)?.function)?);
            }
            Lint::InPlaceResult { .. }
            | Lint::EndlessRecursion { .. }
            | Lint::IdlePrecision { .. } => {}
        }
        Some(lint)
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

    /// The function that an expression calls by name, as a method or not.
    fn callee(self, call: ExprIdx) -> Option<&'a FnRef> {
        self.types.callee(self.code, call)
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
    if callee
        .args
        .iter()
        .any(|it| it.has_params() || it.has_error())
    {
        return None;
    }
    match db.resolve(callee)? {
        crate::Dispatch::Function(target) => Some(target),
        crate::Dispatch::Builtin(_) | crate::Dispatch::Dynamic => None,
    }
}
