//! Runs the phases of [`crate::passes`] over one function. Compilers call this the pass manager.
//!
//! ```text
//! SIMPLIFY
//! RESTRUCTURE, then SIMPLIFY      again and again, until RESTRUCTURE makes no progress
//! UNROLL                          and if it makes progress, the two lines above once more
//!                                 here the function is copied for its callers to inline
//! FINISH
//! ```

use mir::Function;

use crate::analysis::effects;
use crate::inline::{self, Template};
use crate::passes::{FINISH, Pass, RESTRUCTURE, SIMPLIFY, UNROLL};
use crate::{Context, Summary};

pub(crate) fn optimize(ctx: &mut Context<'_>, function: &mut Function) -> Summary {
    run_phase(ctx, SIMPLIFY, function);
    ctx.inline_budget = inline::budget(ctx, function);
    restructure(ctx, function);
    if run_phase(ctx, UNROLL, function) {
        run_phase(ctx, SIMPLIFY, function);
        restructure(ctx, function);
    }
    let template = Template::for_callers(ctx, function);
    run_phase(ctx, FINISH, function);
    let writes = effects::function_writes(ctx, ctx.id, function);
    Summary { writes, template }
}

fn restructure(ctx: &mut Context<'_>, function: &mut Function) {
    for _ in 0..ctx.settings().max_iterations {
        if !run_phase(ctx, RESTRUCTURE, function) {
            break;
        }
        run_phase(ctx, SIMPLIFY, function);
    }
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
