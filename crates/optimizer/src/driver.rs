//! Runs the phases of [`crate::passes`] over one function. Compilers call this the pass manager.
//!
//! ```text
//! PREPARE, then SIMPLIFY
//! RESTRUCTURE, then SIMPLIFY      again and again, until neither it nor LAST_RESORT makes progress
//! EXPOSE_LISTS or REMOVE_LISTS    and while either makes progress, the first two lines once more
//! RECURSION                       and if it makes progress, likewise
//!                                 here the function is copied for its callers to inline
//! SETTLE_CALLS                    and if it makes progress, RESTRUCTURE as above
//! FINISH
//! ```

use mir::Function;

use crate::analysis::effects;
use crate::inline::{self, Template};
use crate::passes::{
    EXPOSE_LISTS, FINISH, LAST_RESORT, PREPARE, Pass, RECURSION, REMOVE_LISTS, RESTRUCTURE,
    SETTLE_CALLS, SIMPLIFY,
};
use crate::{Context, Summary};

/// Each link of a chain of generators takes an iteration, so the count starts again after one has
/// been removed, up to this many in all.
const MAX_ITERATIONS_FOR_GENERATORS: usize = 64;

/// Removing one list can show another, as each window of `windows` is a slice.
const MAX_ROUNDS_FOR_LISTS: usize = 6;

pub(crate) fn optimize(ctx: &mut Context<'_>, function: &mut Function) -> Summary {
    run_phase(ctx, PREPARE, function);
    run_phase(ctx, SIMPLIFY, function);
    inline::set_budget(ctx, function);
    restructure(ctx, function);
    for _ in 0..MAX_ROUNDS_FOR_LISTS {
        if !run_phase(ctx, EXPOSE_LISTS, function) && !run_phase(ctx, REMOVE_LISTS, function) {
            break;
        }
        run_phase(ctx, SIMPLIFY, function);
        restructure(ctx, function);
    }
    if run_phase(ctx, RECURSION, function) {
        run_phase(ctx, SIMPLIFY, function);
        restructure(ctx, function);
    }
    let template = Template::for_callers(ctx, function);
    if run_phase(ctx, SETTLE_CALLS, function) {
        restructure(ctx, function);
    }
    run_phase(ctx, FINISH, function);
    let writes = effects::function_writes(ctx, ctx.id, function);
    Summary { writes, template }
}

fn restructure(ctx: &mut Context<'_>, function: &mut Function) {
    let max_iterations = ctx.settings().max_iterations;
    let mut iterations_left = max_iterations;
    for _ in 0..max_iterations.max(MAX_ITERATIONS_FOR_GENERATORS) {
        if iterations_left == 0
            || !(run_phase(ctx, RESTRUCTURE, function) || last_resort(ctx, function))
        {
            break;
        }
        run_phase(ctx, SIMPLIFY, function);
        iterations_left = match std::mem::take(&mut ctx.has_removed_generator) {
            true => max_iterations,
            false => iterations_left - 1,
        };
    }
}

/// This is for generators. A state machine's state turns constant only once a dead store to it has
/// gone, which takes one more simplification.
fn last_resort(ctx: &mut Context<'_>, function: &mut Function) -> bool {
    if !ctx.starts_generator {
        return false;
    }
    run_phase(ctx, SIMPLIFY, function);
    run_phase(ctx, LAST_RESORT, function)
}

/// The one place where passes are run. Returns whether any of them reported progress.
pub(crate) fn run_phase(ctx: &mut Context<'_>, phase: &[Pass], function: &mut Function) -> bool {
    let skipped = &ctx.settings().skipped_passes;
    for pass in phase {
        cancellation::check();
        if !skipped.iter().any(|skipped| skipped.name == pass.name) {
            if let Some(watcher) = &mut ctx.watcher {
                watcher.pass = pass.name;
            }
            (pass.run)(ctx, function);
            if let Some(watcher) = &mut ctx.watcher {
                watcher.pass_has_run(function);
            }
        }
    }
    std::mem::take(&mut ctx.has_progressed)
}
