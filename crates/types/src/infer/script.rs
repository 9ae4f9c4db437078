//! Top-level statements and variables.
//!
//! A variable with no annotation has one type, which the functions that use it help to decide:
//!
//! ```text
//! let log = []                      List<?0>
//! fn note(x, y) { log.push(x); y }  fn<A>(?0, A) -> A
//! note("start", 1)                  ?0 = String
//! ```
//!
//! So those functions are checked inside the script's unit, each when the script first mentions it.
//! Such a function is generic in whatever no variable holds, here `y`. The variable's own unknowns
//! are never generalised, or one could put a string in the list and take a number out. ML has the
//! value restriction for the same reason, and OCaml calls an unknown such as `?0` weak.

use std::collections::BTreeSet;

use hir::{BodyId, ExprIdx, FunctionId, GlobalId, ModuleId, ModuleKind, PatIdx};
use rustc_hash::FxHashMap;

use super::control::Frame;
use super::exit::{Exit, ExitKind};
use super::finish::generic_name;
use super::settle::{Extent, PendingBounds};
use super::steps::Step;
use super::{Checker, Expectation, Level};
use crate::error::{Cause, Place};
use crate::reuse::Read;
use crate::schedule::signed_bodies;
use crate::{Db, Generic, OpenType, Ty};

/// The variables and functions whose types are still open once a script's statements are checked.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Unsettled {
    globals: BTreeSet<GlobalId>,
    functions: BTreeSet<FunctionId>,
}

impl Db<'_> {
    /// The bodies with written signatures that have to join the script's unit.
    pub(crate) fn users_of(self, module: ModuleId, unsettled: &Unsettled) -> Vec<BodyId> {
        let _read = hir::memo::read(|| Read::UsersOf(module, unsettled.clone()));
        let is_open = |id| unsettled.globals.contains(id);
        let mut bodies = signed_bodies(self, module);
        bodies.retain(|&body| {
            let code = self.hir.body(body);
            let mut functions = code.functions.iter();
            code.globals.iter().any(is_open) || functions.any(|it| unsettled.functions.contains(it))
        });
        bodies
    }
}

impl Checker<'_> {
    /// Checks a module's script, then `tied`, its inferred functions that depend on top-level
    /// variables, then the other bodies that still can teach the unit something.
    pub(crate) fn check_script(&mut self, module: ModuleId, tied: &[FunctionId]) {
        let hir = self.db.hir;
        self.current = self.add_body(BodyId::Script(module), &[], Level::Script);
        let root = self.state().body.root;
        if hir.kind(module) == ModuleKind::Input {
            // An input that only defines items needs no variable for its value.
            let is_empty = self.state().body.is_empty();
            let wanted = self
                .db
                .types()
                .input_type
                .clone()
                .or(is_empty.then_some(Ty::UNIT));
            let value = wanted.unwrap_or_else(|| self.fresh("the value of", Place::Expr(root)));
            let exit = Exit::new(ExitKind::Program, value.clone(), Cause::Returned(None));
            self.returning(root, exit);
            self.globals.extend(hir[module].items.it.zip(Some(value)));
        } else {
            self.frame = Frame::new(Exit::program());
            self.expr(root, &Expectation::Dropped);
        }
        for &function in tied {
            self.check_on_demand(function);
        }
        let unsettled = self.unsettled();
        for body in self.db.users_of(module, &unsettled) {
            self.check_signed(body);
        }
        self.awaited_scripts.remove(&module);
    }

    /// Whether a function of this unit uses a variable whose script is still to be checked, as can
    /// happen when modules import each other.
    pub(crate) fn awaits_a_script(&self) -> bool {
        !self.awaited_scripts.is_empty()
    }

    fn unsettled(&mut self) -> Unsettled {
        self.solve();
        let table = &mut self.table;
        let mut is_open = |ty: &Ty| table.resolve(ty).is_some_and(|ty| ty.has_vars());
        let globals = self.globals.iter().filter(|(_, ty)| is_open(ty));
        let globals = globals.map(|(id, _)| *id).collect();
        let functions = self.functions.iter().filter(|(_, it)| is_open(&it.ty));
        let functions = functions.map(|(id, _)| *id).collect();
        Unsettled { globals, functions }
    }

    /// The type of a top-level variable at a place that mentions it.
    pub(super) fn global(&mut self, expr: ExprIdx, global: GlobalId) -> Ty {
        if let Some(ty) = self.globals.get(&global) {
            return ty.clone();
        }
        if !self.db.is_undecided(global) {
            return self.db.global(global);
        }
        // Outside a script's unit, only a `pub let` in a cycle of imports can be undecided, and that
        // has been reported.
        if self.plan.is_none() {
            return self.recover(&[]);
        }
        self.awaited_scripts.insert(global.module);
        let ty = self.table.fresh(Level::Script);
        let vars = std::slice::from_ref(&ty);
        self.note(Step::Fresh(
            vars,
            "the top-level variable",
            Place::Expr(expr),
        ));
        self.globals.insert(global, ty.clone());
        ty
    }

    /// Gives a variable the type of its `let`, which must agree with any use that was checked before.
    pub(super) fn define_global(&mut self, pat: PatIdx, global: GlobalId, ty: &Ty) {
        if let Some(used_as) = self.globals.get(&global).cloned() {
            self.demand(Place::Pat(pat), ty, &used_as, Cause::Usage);
        } else if self.db.is_undecided(global) {
            self.globals.insert(global, ty.clone());
        }
    }

    /// Records the top-level variables whose types still have unknowns, before those get defaults.
    pub(super) fn note_open_types(&mut self, everything: Extent) {
        let resolved =
            (self.globals.iter()).filter_map(|(&id, ty)| Some((id, self.table.resolve(ty)?)));
        let open: Vec<_> = resolved.filter(|(_, ty)| ty.has_vars()).collect();
        if open.is_empty() {
            return;
        }
        let bounds = self.bounds(everything);
        for (global, ty) in open {
            let mut bodies = self.bodies.iter_mut();
            if let Some(script) = bodies.find(|it| it.id == BodyId::Script(global.module)) {
                script.types.open.insert(global, open_type(&ty, &bounds));
            }
        }
    }
}

/// Turns each unknown of `ty` into a generic. One that occurs only once needs no name.
fn open_type(ty: &Ty, bounds: &PendingBounds) -> OpenType {
    let mut counts = FxHashMap::<u32, usize>::default();
    for var in ty.vars() {
        *counts.entry(var).or_default() += 1;
    }
    let (mut params, mut generics) = (FxHashMap::default(), Vec::<Generic>::new());
    let mut names = (0..).map(generic_name);
    for var in ty.vars() {
        if let Some(count) = counts.remove(&var) {
            params.insert(var, generics.len() as u32);
            let name = if count > 1 { names.next() } else { None };
            generics.push(Generic {
                name: name.unwrap_or_default(),
                bounds: bounds.get(&var).cloned().unwrap_or_default(),
            });
        }
    }
    // The argument of a bound may be an unknown that the type does not hold.
    let mut param = |var| params.get(&var).map_or(Ty::Error, |&at| Ty::Param(at));
    for bound in generics.iter_mut().flat_map(|it| &mut it.bounds) {
        *bound = bound.map_args(|arg| arg.map_vars(&mut param));
    }
    OpenType {
        ty: ty.map_vars(&mut param),
        generics,
    }
}
