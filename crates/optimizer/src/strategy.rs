//! Three passes that choose how machine code runs each counted loop. [`mir::loops`] has their analyses.
//!
//! ```text
//! loop '0 { … to[i] = x *. 2.0 … }      →     loop '0 vectorized { … }
//! loop '1 { … to[3 * i] = x … }         →     loop '1 versioned { … }
//! loop '2 { … x = x *. x +. c … }       →     loop '2 in strips { … }
//! ```
//!
//! They run in that order, and each is offered the loops that those before it have refused.

use mir::loops::{Carried, CountedLoop, Kernel, Refusal, STRIP, Strategy, Version};
use mir::{Function, Label, SiteData, StmtKind, walk, walk_mut};
use observation::counted;

use crate::Context;

/// A pass has at most this many statements of one function compiled twice.
const MAX_COPIED: usize = 600;

pub(crate) fn vectorize(ctx: &mut Context<'_>, function: &mut Function) {
    let carried = Carried::new(function);
    let chosen = choose(ctx, function, Strategy::Vectorized, |counted| {
        let kernel = Kernel::new(counted, &carried)?;
        let (step, bits) = (kernel.step(), kernel.lane_bits);
        Ok(move || format!("runs {step} iterations at a time, in lanes of {bits} bits"))
    });
    mark(function, &chosen, Strategy::Vectorized);
}

pub(crate) fn version(ctx: &mut Context<'_>, function: &mut Function) {
    let chosen = choose(ctx, function, Strategy::Versioned, |counted_loop| {
        let version = Version::new(counted_loop)?;
        let (checks, invariants) = (version.proven.len(), version.invariants.len());
        Ok(move || {
            let checks = counted(checks, "check");
            match invariants {
                0 => format!("has a copy without {checks}"),
                _ => format!(
                    "has a copy without {checks} and {}",
                    counted(invariants, "invariant statement")
                ),
            }
        })
    });
    mark(function, &chosen, Strategy::Versioned);
}

pub(crate) fn strip_mine(ctx: &mut Context<'_>, function: &mut Function) {
    let chosen = choose(ctx, function, Strategy::StripMined, |_| {
        Ok(|| format!("polls once in {STRIP} iterations"))
    });
    mark(function, &chosen, Strategy::StripMined);
}

/// The loops that `accept` takes. It gives a way to say what becomes of each.
fn choose<'a, Words: FnOnce() -> String>(
    ctx: &Context<'_>,
    function: &'a Function,
    strategy: Strategy,
    accept: impl Fn(&CountedLoop<'a>) -> Result<Words, Refusal<'a>>,
) -> Vec<Label> {
    let (mut chosen, mut copied) = (Vec::new(), 0);
    let is_last = strategy == Strategy::StripMined;
    walk(&function.body, |stmt| {
        let StmtKind::Loop { label, ref body } = stmt.kind else {
            return;
        };
        if function.sites[stmt.site.index()].strategy != Strategy::AsWritten {
            return;
        }
        let outcome = match CountedLoop::new(function, label, body) {
            // It would be the same reason three times.
            Err(_) if !is_last => return,
            Err(refusal) => Err(refusal),
            Ok(_) if !is_last && copied > MAX_COPIED => Err(Refusal::TooManyCopies),
            Ok(counted) => accept(&counted).inspect(|_| {
                copied += counted.size();
                chosen.push(label);
            }),
        };
        if let Some(watcher) = &ctx.watcher {
            watcher.explain(function, stmt.site, |printer| match outcome {
                Ok(words) => format!("loop {label} {}", words()),
                Err(refusal) => format!("loop {label} is left, as {}", refusal.describe(printer)),
            });
        }
    });
    chosen
}

/// `chosen` is in the order of the text. A site may be shared, so each loop gets a new one.
fn mark(function: &mut Function, chosen: &[Label], strategy: Strategy) {
    if chosen.is_empty() {
        return;
    }
    let mut chosen = chosen.iter().copied().peekable();
    let mut body = std::mem::take(&mut function.body);
    walk_mut(&mut body, |stmt| {
        if chosen
            .next_if(|&it| stmt.kind.declared_label() == Some(it))
            .is_some()
        {
            stmt.site = function.new_site(SiteData {
                strategy,
                ..function.sites[stmt.site.index()].clone()
            });
        }
    });
    function.body = body;
}
