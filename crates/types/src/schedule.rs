//! The order in which the bodies of an addition to the program are checked. There are three steps:
//!
//! 1. the inferred functions that depend on no undecided variable, callees first;
//! 2. each script, with the functions that are tied to its variables;
//! 3. all that is left, which is behind a written signature.
//!
//! ```text
//! fn double(n) { n * 2 }                      step 1, first wave
//! fn four() { double(2) }                     step 1, second wave
//! let log = []                                step 2
//! fn note(n) { log.push(n) }                  step 2, since it decides what `log` holds
//! fn eight() -> Int { double(four()) }        step 3
//! ```
//!
//! Step 1 is the dependency analysis of ML and Haskell: a function must be generalised before its
//! callers are inferred. The units of one wave do not need each other, and nor do those of step 3,
//! so they may be checked in parallel.

use hir::{BodyId, FunctionId, ModuleId, ModuleKind};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Db;
use crate::infer::{Checker, Outcome};
use crate::plan::Plan;
use crate::reuse::Unit;

/// With fewer units than this, starting threads costs more than it saves.
const PARALLEL_UNITS: usize = 256;

/// Checks the bodies of `modules`, which are in the order that their scripts run.
pub(crate) fn check_bodies(
    db: Db<'_>,
    modules: &[ModuleId],
    earlier: Option<Db<'_>>,
    keeps_history: bool,
) -> Vec<Unit> {
    let plan = Plan::new(db, modules);
    let mut done = Vec::new();

    let mut free: Vec<_> = plan.groups.iter().filter(|group| !group.tied).collect();
    free.sort_by_key(|group| group.depth);
    for wave in free.chunk_by(|a, b| a.depth == b.depth) {
        done.extend(each(wave, |group| {
            let members = group.functions.iter().copied().map(BodyId::Function);
            Unit::new(db, earlier, members.collect(), || {
                let mut checker = Checker::new(db, None, keeps_history);
                checker.check_group(&group.functions);
                checker.finish()
            })
        }));
    }

    let mut tied = FxHashMap::<ModuleId, Vec<FunctionId>>::default();
    for &function in (plan.groups.iter().filter(|it| it.tied)).flat_map(|it| &it.functions) {
        tied.entry(function.module).or_default().push(function);
    }
    let tied = |module| tied.get(&module).map_or(&[][..], Vec::as_slice);
    // Inputs that are added together are one unit, as the lines of a file are. They come last, since
    // they may import the files.
    let is_input = |module| db.hir.kind(module) == ModuleKind::Input;
    let mut scripts = modules.to_vec();
    scripts.sort_by_key(|&module| is_input(module));
    let mut scripts = scripts.into_iter();
    while let Some(first) = scripts.next() {
        let functions = tied(first).iter().copied().map(BodyId::Function);
        let members = [BodyId::Script(first)].into_iter().chain(functions);
        done.push(Unit::new(db, earlier, members.collect(), || {
            let mut checker = Checker::new(db, Some(&plan), keeps_history);
            let mut next = Some(first);
            while let Some(module) = next {
                checker.check_script(module, tied(module));
                let goes_on = checker.awaits_a_script() || is_input(module);
                next = if goes_on { scripts.next() } else { None };
            }
            let outcome = checker.finish();
            // A unit that spans a cycle of imports takes its scripts from the list, and depends on
            // which of them the units before it have left.
            if outcome.bodies.iter().any(|(id, _)| id.module() != first) {
                hir::memo::untracked_read();
            }
            outcome
        }));
    }

    let mut rest: Vec<_> = (modules.iter().flat_map(|&it| signed_bodies(db, it))).collect();
    rest.retain(|&body| db.body_cell(body).get().is_none());
    done.extend(each(&rest, |&body| {
        Unit::new(db, earlier, vec![body], || {
            check_signed(db, body, keeps_history)
        })
    }));
    done
}

pub(crate) fn check_signed(db: Db<'_>, body: BodyId, keeps_history: bool) -> Outcome {
    let mut checker = Checker::new(db, None, keeps_history);
    checker.check_signed(body);
    checker.finish()
}

pub(crate) fn signed_bodies(db: Db<'_>, module: ModuleId) -> Vec<BodyId> {
    let mut bodies = db.hir.bodies(module);
    bodies.retain(|&body| is_signed(db, body));
    bodies
}

pub(crate) fn is_signed(db: Db<'_>, body: BodyId) -> bool {
    match body {
        BodyId::Script(_) => false,
        BodyId::Function(function) => !db.is_inferred(function),
        BodyId::Test(_) => true,
    }
}

fn each<T: Sync>(units: &[T], check: impl Fn(&T) -> Unit + Send + Sync) -> Vec<Unit> {
    if units.len() < PARALLEL_UNITS
        || !cancellation::may_use_threads()
        || observation::is_observing()
    {
        units.iter().map(check).collect()
    } else {
        let check = cancellation::carry(check);
        units.par_iter().with_min_len(32).map(check).collect()
    }
}
