//! Checking every body of an addition to the program, in three steps:
//!
//! 1. the inferred functions that depend on no undecided variable, callees first;
//! 2. each script, with the functions that are tied to its variables;
//! 3. all that is left, which is behind a written signature.
//!
//! The units of one wave of step 1, and all those of step 3, are independent.

use hir::{BodyId, FunctionId, ModuleId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Db;
use crate::cache::{Cache, Done};
use crate::infer::{Checker, Outcome};
use crate::plan::Plan;

/// With fewer units than this, starting threads costs more than it saves.
const PARALLEL_UNITS: usize = 256;

/// Checks the bodies of `modules`, which are in the order that their scripts run.
pub(crate) fn check_bodies(db: Db<'_>, modules: &[ModuleId], cache: Option<&Cache>) -> Vec<Done> {
    let plan = Plan::new(db, modules);
    let mut done = Vec::new();

    let mut free: Vec<_> = plan.groups.iter().filter(|group| !group.tied).collect();
    free.sort_by_key(|group| group.depth);
    for wave in free.chunk_by(|a, b| a.depth == b.depth) {
        done.extend(each(wave, |group| {
            let members = group.functions.iter().copied().map(BodyId::Function);
            run(db, cache, members.collect(), || {
                let mut checker = Checker::new(db, None);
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
    let mut scripts = modules.iter().copied();
    while let Some(first) = scripts.next() {
        let functions = tied(first).iter().copied().map(BodyId::Function);
        let members = [BodyId::Script(first)].into_iter().chain(functions);
        done.push(run(db, cache, members.collect(), || {
            let mut checker = Checker::new(db, Some(&plan));
            let mut next = Some(first);
            while let Some(module) = next {
                checker.check_script(module, tied(module), &signed_bodies(db, module));
                next = checker.awaits_a_script().then(|| scripts.next()).flatten();
            }
            checker.finish()
        }));
    }

    let mut rest: Vec<_> = (modules.iter().flat_map(|&it| signed_bodies(db, it))).collect();
    rest.retain(|&body| db.body_cell(body).get().is_none());
    done.extend(each(&rest, |&body| {
        run(db, cache, vec![body], || check_signed(db, body))
    }));
    done
}

pub(crate) fn check_signed(db: Db<'_>, body: BodyId) -> Outcome {
    let mut checker = Checker::new(db, None);
    checker.check_signed(body);
    checker.finish()
}

pub(crate) fn signed_bodies(db: Db<'_>, module: ModuleId) -> Vec<BodyId> {
    let mut bodies = db.hir.bodies(module);
    bodies.retain(|&body| match body {
        BodyId::Script(_) => false,
        BodyId::Function(function) => !db.is_inferred(function),
        BodyId::Test(_) => true,
    });
    bodies
}

fn run(
    db: Db<'_>,
    cache: Option<&Cache>,
    members: Vec<BodyId>,
    check: impl FnOnce() -> Outcome,
) -> Done {
    let reused = cache.and_then(|cache| cache.reuse(db, &members));
    let done = reused.unwrap_or_else(|| Done::new(members, check()));
    done.outcome.publish(db);
    done
}

fn each<T: Sync>(units: &[T], check: impl Fn(&T) -> Done + Send + Sync) -> Vec<Done> {
    if units.len() < PARALLEL_UNITS {
        units.iter().map(check).collect()
    } else {
        let check = cancellation::carry(check);
        units.par_iter().with_min_len(32).map(check).collect()
    }
}
