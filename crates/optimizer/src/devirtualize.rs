//! Devirtualisation: turns an indirect call that has few possible targets into a choice of direct calls.
//!
//! ```text
//!                              switch f {
//!                                  4: a = call Circle::area(shape)
//! a = call *f(shape)     →         _: a = call Square::area(shape)
//!                              }
//! ```
//!
//! The test costs about what the indirect call did. The gain is that the inliner can then remove the
//! calls, after which the loop around them keeps its variables in registers. So a target that is too
//! large to inline gets no arm, and is left to an indirect call in the default.
//!
//! The targets are the [`CallGroup`](mir::CallGroup) of the call's site, which only a whole program has.
//! The pass runs after the function has been copied for its callers, as they may know the one target.
//!
//! See Zendra and others, *Efficient Dynamic Dispatch without Virtual Function Tables* (1997).

use std::fmt;

use mir::{Callee, FuncId, Function, Operand, Stmt, StmtKind, SwitchArm};
use observation::counted;

use crate::Context;
use crate::edit::size_within;
use crate::inline::{self, Frequency, Template};

/// With more targets than this, the code that is added costs more to compile than it saves.
pub(crate) const MAX_TARGETS: usize = 8;

/// Why a call stays indirect.
enum Refusal {
    NotInLoop,
    LeftToCallers,
    TooManyTargets(usize),
    /// Only so many of so many targets could be inlined.
    FewSmallTargets(usize, usize),
}

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    if function.sites.iter().all(|site| site.call_group.is_none()) {
        return;
    }
    let may_be_inlined = size_within(&function.body, ctx.settings().max_inlined_size).is_some();
    let mut budget = ctx.inline_budget;
    let mut body = std::mem::take(&mut function.body);
    for (call, frequency) in inline::calls_in(&mut body) {
        let (
            Some(group),
            &StmtKind::Call {
                callee: Callee::Indirect(Operand::Local(index)),
                ..
            },
        ) = (function.sites[call.site.index()].call_group, &call.kind)
        else {
            continue;
        };
        let targets = &ctx.program[group].targets;
        let choice = if frequency != Frequency::InLoop {
            Err(Refusal::NotInLoop)
        } else if may_be_inlined && index.index() < function.param_count {
            Err(Refusal::LeftToCallers)
        } else {
            choose(ctx, targets, &mut budget)
        };
        if let Some(watcher) = &ctx.watcher {
            watcher.explain(function, call.site, |_| match &choice {
                Ok(chosen) => {
                    let targets = counted(targets.len(), "possible target");
                    format!("a direct call for {} of {targets}", chosen.len())
                }
                Err(why) => format!("left indirect, as {why}"),
            });
        }
        if let Ok(chosen) = choice {
            call.kind = switch(call, index.into(), &chosen, targets.len());
            ctx.has_progressed = true;
        }
    }
    function.body = body;
}

/// The targets that are to be called directly. Their copies are paid for from the budget.
fn choose(
    ctx: &Context<'_>,
    targets: &[FuncId],
    budget: &mut usize,
) -> Result<Vec<FuncId>, Refusal> {
    if targets.len() > MAX_TARGETS {
        return Err(Refusal::TooManyTargets(targets.len()));
    }
    let (mut chosen, mut left) = (Vec::new(), *budget);
    for &target in targets {
        if let Ok(template) = Template::of(ctx, target)
            && template.size <= inline::MEDIUM.min(left)
        {
            left -= template.size;
            chosen.push(target);
        }
    }
    // The others pay for the tests and gain nothing.
    if chosen.is_empty() || 2 * chosen.len() < targets.len() {
        return Err(Refusal::FewSmallTargets(chosen.len(), targets.len()));
    }
    *budget = left;
    Ok(chosen)
}

fn switch(call: &Stmt, index: Operand, chosen: &[FuncId], target_count: usize) -> StmtKind {
    let arm = |&target: &FuncId| {
        let mut direct = call.clone();
        if let StmtKind::Call { callee, .. } = &mut direct.kind {
            *callee = Callee::Direct(target);
        }
        SwitchArm {
            values: vec![target.0.into()],
            body: vec![direct],
        }
    };
    let mut arms = Vec::from_iter(chosen.iter().map(arm));
    // If every target has an arm, the last needs no test.
    let last = arms.pop_if(|_| chosen.len() == target_count);
    StmtKind::Switch {
        value: index,
        arms,
        default: last.map_or_else(|| vec![call.clone()], |arm| arm.body),
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NotInLoop => f.write_str("it is not in a loop"),
            Self::LeftToCallers => f.write_str("a caller that inlines this may know the function"),
            Self::TooManyTargets(count) => {
                write!(
                    f,
                    "it has {count} possible targets, over the limit of {MAX_TARGETS}"
                )
            }
            Self::FewSmallTargets(_, 0) => f.write_str("the program makes nothing for it to call"),
            Self::FewSmallTargets(small, all) => {
                let targets = counted(all, "possible target");
                write!(f, "{small} of its {targets} can be inlined")
            }
        }
    }
}
