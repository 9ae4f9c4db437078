//! Type inference: finds a type for every expression, from the few types that are written.
//!
//! The method is Hindley–Milner inference (Milner, "A Theory of Type Polymorphism in Programming",
//! 1978). Each type that is not written starts as an *inference variable*, shown here as `?0`. Each
//! use of a value gives an equation between two types, which *unification* solves at once.
//!
//! ```text
//! fn apply(f, x) { f(x) }
//!
//! declare      f: ?0, x: ?1, and the result is ?2
//! f(x)         what is called is a function, so    ?0 = fn(?3) -> ?4
//!              x is its argument, so               ?1 = ?3
//!              the call is the result, so          ?2 = ?4
//! generalise   nothing has decided ?1 or ?2, so    apply: fn<A, B>(fn(A) -> B, A) -> B
//! ```
//!
//! Only functions are generalised. A variable has one type even if it holds a closure, as
//! Vytiniotis, Peyton Jones and Schrijvers propose in "Let Should Not Be Generalised" (2010).
//!
//! The checker adds two things to that method.
//!
//! - It is *bidirectional* (Pierce and Turner, "Local Type Inference", 2000). The type that the
//!   context expects flows down the tree as an [`Expectation`]. That gives a closure its parameter
//!   types, lets a value be coerced to a `dyn`, and puts an error on the smallest wrong expression.
//! - A question that has no answer yet, such as what `x.len()` means for an unknown `x`, is kept as
//!   an *obligation* and asked again when the type is known.
//!
//! One [`Checker`] works on one *unit*, a set of bodies that must share their inference variables.
//! A unit is a function with a written signature, or a recursive group of functions without, or a
//! script together with the functions that use its unannotated variables.
//!
//! | Module | Job |
//! |---|---|
//! | [`table`] | inference variables and unification |
//! | [`expr`], [`operator`], [`index`], [`call`], [`arguments`], [`control`], [`exit`], [`pat`] | the typing rule of each kind of node |
//! | [`obligation`], [`project`], [`bound`] | questions that wait for a type, and their answers |
//! | [`settle`] | defaults, and the questions that get no answer |
//! | [`group`] | generalisation |
//! | [`script`] | top-level variables |
//! | [`finish`] | the final tables |
//! | [`history`], [`steps`] | the record and the words that explain all this to a user |

mod arguments;
mod assignment;
mod bound;
mod call;
mod control;
mod exit;
mod expr;
mod finish;
mod group;
pub(crate) mod history;
mod index;
mod obligation;
mod operator;
mod pat;
mod project;
mod script;
mod settle;
mod steps;
mod table;

use std::sync::Arc;

use hir::{Body, BodyId, Database, Expr, ExprIdx, FunctionId, GlobalId, PatIdx, TypeRefIdx};
use observation::{Observer, Topic};
use rustc_hash::{FxHashMap, FxHashSet};

use self::control::Frame;
pub(crate) use self::control::{is_variant, lacks_else};
use self::exit::Exit;
use self::group::{Provisional, RecursiveUse};
use self::history::{History, Source};
use self::obligation::{Obligations, Projection};
pub(crate) use self::script::Unsettled;
use self::steps::Step;
pub(crate) use self::table::{Level, Side, Table, UnifyError};
use crate::body_types::slot;
use crate::error::{Cause, Place, Report, TypeError};
use crate::plan::Plan;
use crate::signature::Scope;
use crate::{Args, BodyTypes, Db, Generic, Signature, Ty};

/// All that checking a unit found.
#[derive(Debug, Clone, Default)]
pub(crate) struct Outcome {
    pub(crate) bodies: Vec<(BodyId, Arc<BodyTypes>)>,
    pub(crate) signatures: Vec<(FunctionId, Signature)>,
    pub(crate) globals: Vec<(GlobalId, Ty)>,
    pub(crate) reports: Vec<Report>,
}

pub(crate) struct Checker<'a> {
    db: Db<'a>,
    /// The functions that are checked when first mentioned. Only a script's unit has any.
    plan: Option<&'a Plan>,
    table: Table,
    obligations: Obligations,
    /// The type parameters of all the unit's functions. Until the end, `Ty::Param` indexes these.
    generics: Vec<Generic>,
    functions: FxHashMap<FunctionId, Provisional>,
    recursive_uses: Vec<RecursiveUse>,
    globals: FxHashMap<GlobalId, Ty>,
    /// The modules whose variables have been mentioned, though their script has not been checked.
    awaited_scripts: FxHashSet<hir::ModuleId>,
    bodies: Vec<BodyState<'a>>,
    /// The index in `bodies` of the one being checked.
    current: usize,
    frame: Frame,
    outcome: Outcome,
    reported_too_large: bool,
    history: Option<Box<History>>,
    observer: Observer,
    /// The body that the observer's latest row was about.
    last_observed: Option<BodyId>,
}

/// What is known so far about one body of the unit.
struct BodyState<'a> {
    id: BodyId,
    body: &'a Body,
    scope: Scope,
    /// The level at which the body's new inference variables are created.
    level: Level,
    types: BodyTypes,
    /// What each of the unit's type parameters becomes in the finished tables.
    params: FxHashMap<u32, u32>,
    /// The expressions whose value nothing uses.
    dropped: Vec<ExprIdx>,
    /// Whether it has an error, which may be the reason that some type stays unknown.
    broken: bool,
}

/// What the context expects of an expression. `None` is what the literature calls synthesis or
/// inference mode, and `HasType` is checking mode.
#[derive(Debug, Clone)]
enum Expectation {
    /// The expression may have any type.
    None,
    /// Its value is not used, so the branches of an `if` or a `match` need not agree.
    Dropped,
    /// It must have this type. The cause lets an error point at what asked for it.
    HasType(Ty, Cause),
}

impl<'a> Checker<'a> {
    pub(crate) fn new(db: Db<'a>, plan: Option<&'a Plan>, keeps_history: bool) -> Self {
        Self {
            db,
            plan,
            table: Table::new(),
            obligations: Obligations::default(),
            generics: Vec::new(),
            functions: FxHashMap::default(),
            recursive_uses: Vec::new(),
            globals: FxHashMap::default(),
            awaited_scripts: FxHashSet::default(),
            bodies: Vec::new(),
            current: 0,
            frame: Frame::new(Exit::program()),
            outcome: Outcome::default(),
            reported_too_large: false,
            history: keeps_history.then(Box::default),
            observer: Observer::of(Topic::Infer).only_if(|| keeps_history),
            last_observed: None,
        }
    }

    /// Checks a test, or a function whose signature is written in full.
    pub(crate) fn check_signed(&mut self, id: BodyId) {
        let BodyId::Function(function) = id else {
            self.current = self.add_body(id, &[], Level::Local);
            self.frame = Frame::new(Exit::program());
            self.expr(self.state().body.root, &Expectation::Dropped);
            return;
        };
        let signature = self.db.signature(function);
        let params = self.add_generics(signature.generics.iter().cloned());
        let ty = match params.first() {
            None | Some(0) => signature.ty.clone(),
            Some(first) => signature.ty.map_params(&mut |at| Ty::Param(first + at)),
        };
        self.current = self.add_body(id, &params, Level::Local);
        self.function_body(function, &ty);
    }

    /// Adds type parameters to those of the unit, and returns their indexes.
    fn add_generics(&mut self, generics: impl IntoIterator<Item = Generic>) -> Vec<u32> {
        let first = self.generics.len() as u32;
        let shifted = |it: Generic| match first {
            0 => it,
            _ => it.map_params(|at| Ty::Param(first + at)),
        };
        self.generics.extend(generics.into_iter().map(shifted));
        (first..self.generics.len() as u32).collect()
    }

    /// Adds a body whose type parameters are `params`, and returns its index in `bodies`.
    fn add_body(&mut self, id: BodyId, params: &[u32], level: Level) -> usize {
        let body = self.db.hir.body(id);
        let scope = match id {
            BodyId::Function(function) => self.db.scope(function),
            BodyId::Script(_) | BodyId::Test(_) => Scope::starting_at(0),
        };
        self.bodies.push(BodyState {
            id,
            body,
            scope: scope.shifted(params.first().copied().unwrap_or(0)),
            level,
            types: BodyTypes::unknown(&body.db),
            params: params.iter().copied().zip(0..).collect(),
            dropped: Vec::new(),
            broken: false,
        });
        self.bodies.len() - 1
    }

    /// Checks the current body, which is that of `function`, against its type.
    fn function_body(&mut self, function: FunctionId, ty: &Ty) {
        let Some((params, result)) = ty.as_fn() else {
            return;
        };
        let body = self.state().body;
        let written = |ty| Place::ItemType(hir::ItemId::Function(function), ty);
        let header = &self.db.hir[function];
        for ((&pat, ty), param) in body.params.iter().zip(params).zip(&header.params) {
            self.pat(pat, ty, None);
            self.keep_source(
                pat,
                param
                    .ty
                    .map(written)
                    .map_or(Source::Uses, Source::Annotation),
            );
        }
        let cause = match header.ret {
            Some(ret) => Cause::Result(written(ret)),
            None => Cause::Returned(None),
        };
        self.callable_body(body.root, body.is_generator, result.clone(), cause);
    }

    fn state(&self) -> &BodyState<'a> {
        &self.bodies[self.current]
    }

    fn state_mut(&mut self) -> &mut BodyState<'a> {
        &mut self.bodies[self.current]
    }

    fn code(&self) -> &'a Database {
        &self.state().body.db
    }

    fn type_of(&self, expr: ExprIdx) -> Ty {
        self.state().types.exprs[slot(expr)].clone()
    }

    /// A new variable. `role` tells an observer what it is to `place`, as in "the elements of".
    fn fresh(&mut self, role: &'static str, place: Place) -> Ty {
        let var = self.table.fresh(self.state().level);
        self.note(Step::Fresh(std::slice::from_ref(&var), role, place));
        var
    }

    fn fresh_args(&mut self, count: usize, role: &'static str, place: Place) -> Args {
        let vars = self.type_arguments(count);
        if count > 0 {
            self.note(Step::Fresh(&vars, role, place));
        }
        vars
    }

    /// New variables for an instantiation, which reports them itself.
    fn type_arguments(&mut self, count: usize) -> Args {
        let level = self.state().level;
        (0..count).map(|_| self.table.fresh(level)).collect()
    }

    /// A type written in the current body.
    fn annotation(&mut self, ty: TypeRefIdx) -> Ty {
        let state = &self.bodies[self.current];
        let table = &mut self.table;
        // An alias may repeat one `_`, which then stands for one type.
        let mut holes = FxHashMap::default();
        let mut hole = |at| Ty::clone(holes.entry(at).or_insert_with(|| table.fresh(state.level)));
        let lowered = state.scope.lower(&state.body.db, ty, &mut hole);
        if lowered.has_vars() {
            let holes = Vec::from_iter(lowered.vars().map(Ty::Var));
            self.note(Step::Fresh(&holes, "each `_` of", Place::Type(ty)));
        }
        lowered
    }

    /// `ty` with its outermost constructor revealed, if anything seen so far decides it. Pending
    /// obligations are tried first, because their answers may.
    fn known(&mut self, ty: &Ty) -> Ty {
        if let Ty::Var(_) = ty {
            self.solve();
        }
        self.table.shallow(ty)
    }

    /// `ty` with every solved variable replaced by its solution. If that is too large, the error is
    /// reported at `place`.
    fn resolve(&mut self, ty: &Ty, place: Place) -> Ty {
        self.table.resolve(ty).unwrap_or_else(|| {
            self.too_large(place);
            Ty::Error
        })
    }

    fn too_large(&mut self, place: Place) {
        if !std::mem::replace(&mut self.reported_too_large, true) {
            self.report(place, TypeError::TooLarge);
        }
    }

    /// Lets the value of `expr`, of type `found`, stand where `expected` is expected. The language
    /// has one coercion, from a value to a `dyn` of a trait that it implements. Any other two types
    /// must be equal.
    fn coerce(&mut self, expr: ExprIdx, found: &Ty, expected: &Ty, cause: Cause) {
        if found == expected {
            // An expression that hands its expectation down has the expected type by construction.
            if self.observer.is_on() && !passes_expectation_on(&self.code()[expr]) {
                self.note(Step::Unify(Place::Expr(expr), found, expected, cause));
            }
            return;
        }
        if let object @ Ty::Dyn(..) = self.known(expected) {
            self.project(expr, found, Projection::ToDyn(object));
        } else {
            self.demand(Place::Expr(expr), found, expected, cause);
        }
    }

    /// Unifies the two types, or reports that the thing at `place` has the wrong one. Returns
    /// whether they were unified.
    fn demand(&mut self, place: Place, found: &Ty, expected: &Ty, cause: Cause) -> bool {
        let Err(error) = self.unify(place, found, expected, cause) else {
            return true;
        };
        let (found, expected) = (self.resolve(found, place), self.resolve(expected, place));
        match error {
            UnifyError::TooLarge => self.too_large(place),
            // An error type stands for a mistake that has been reported already.
            _ if found.has_error() || expected.has_error() => {}
            UnifyError::Infinite => self.report(place, TypeError::Infinite { expected, found }),
            UnifyError::Escapes => self.report(place, TypeError::Escapes { expected, found }),
            UnifyError::Different => {
                let error = TypeError::Mismatch {
                    expected,
                    found,
                    cause,
                };
                self.report(place, error);
            }
        }
        false
    }

    fn report(&mut self, place: Place, error: TypeError) {
        self.state_mut().broken |= !error.is_warning();
        let params = error.types().into_iter().flat_map(Ty::params);
        let with_mentions = |at| {
            [at].into_iter()
                .chain(self.generics[at as usize].mentions())
        };
        let generics =
            (params.flat_map(with_mentions)).map(|at| (at, self.generics[at as usize].clone()));
        self.outcome.reports.push(Report {
            body: self.state().id,
            place,
            generics: generics.collect(),
            error,
        });
    }

    fn set_pat(&mut self, pat: PatIdx, ty: Ty) {
        self.state_mut().types.pats[slot(pat)] = ty;
    }
}

fn passes_expectation_on(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Block { .. }
            | Expr::If { .. }
            | Expr::Match { .. }
            | Expr::Loop { .. }
            | Expr::Break { .. }
            | Expr::Continue { .. }
            | Expr::Return(_)
            | Expr::Named { .. }
    )
}

impl Outcome {
    pub(crate) fn has_mismatch(&self) -> bool {
        let mut errors = self.reports.iter().map(|it| &it.error);
        errors.any(|it| matches!(it, TypeError::Mismatch { .. }))
    }

    /// Makes the results known to everything that is checked later.
    pub(crate) fn publish(&self, db: Db<'_>) {
        // Two threads may check one library body at once; they get equal results.
        for (id, types) in &self.bodies {
            _ = db.body_cell(*id).set(Arc::clone(types));
        }
        for (id, signature) in &self.signatures {
            _ = db.signature_cell(*id).set(signature.clone());
        }
        for (id, ty) in &self.globals {
            _ = db.global_cell(*id).set(ty.clone());
        }
    }
}
