//! The order of the passes over one function.

use mir::{FuncId, Function};

use crate::analysis::effects;
use crate::inline::{Inliner, Template};
use crate::propagate::{self, Checks, StoredConstants};
use crate::{
    Context, Summary, Target, coalesce, compact, dead_code, divisibility, hoist, lookups, peel,
    records, thread, tidy,
};

pub(crate) fn optimize(ctx: Context<'_>, id: FuncId, function: &mut Function) -> Summary {
    clean(ctx, function);
    let mut inliner = Inliner::new(ctx, function);
    restructure(ctx, &mut inliner, function);
    if inliner.inline_into_itself(id, function) {
        clean(ctx, function);
        restructure(ctx, &mut inliner, function);
    }

    // Callers get the code with its overflow checks, which tell them that a counter cannot wrap.
    let template = Template::for_callers(ctx, id, function);
    finish(ctx, function);
    let writes = effects::function_writes(ctx, id, function);
    Summary { writes, template }
}

pub(crate) fn stored_constants(ctx: Context<'_>, function: &mut Function) -> StoredConstants {
    propagate::run(ctx, function, Checks::Keep)
}

/// Each of these passes makes work for the others: inlining `map` shows which closure it calls,
/// inlining that frees its environment, and replacing that frees the variables it captured.
fn restructure(ctx: Context<'_>, inliner: &mut Inliner<'_>, function: &mut Function) {
    let rounds = match ctx.target() {
        Target::Cpu => 8,
        Target::Shader => 64,
    };
    for _ in 0..rounds {
        let replaced = records::run(ctx, function);
        let threaded = thread::run(function);
        let inlined = inliner.run(function);
        if !(replaced || threaded || inlined) {
            break;
        }
        clean(ctx, function);
    }
}

fn clean(ctx: Context<'_>, function: &mut Function) {
    cancellation::check();
    propagate::run(ctx, function, Checks::Keep);
    dead_code::run(function);
    tidy::run(function);
    compact::run(function);
}

fn finish(ctx: Context<'_>, function: &mut Function) {
    if ctx.target() == Target::Cpu {
        lookups::run(ctx, function);
        peel::run(ctx, function);
    }
    propagate::run(ctx, function, Checks::Remove);
    divisibility::run(function);
    dead_code::run(function);
    tidy::run(function);
    hoist::run(ctx, function);
    if coalesce::run(function) {
        tidy::run(function);
    }
    compact::run(function);
}
