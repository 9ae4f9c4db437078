//! Dead code elimination: removes assignments that nothing reads, unless they can fail.
//!
//! ```text
//! a = x *. x
//! b = a +. 1.0            →
//! c = xs[3]                     c = xs[3]
//! return x                      return x
//! ```
//!
//! Nothing reads `b`, and once that is gone nothing reads `a`. One backward sweep of
//! [liveness](mir::liveness) finds both. Nothing reads `c` either, but its index may be out of range.
//! See Aho, Lam, Sethi and Ullman, *Compilers: Principles, Techniques, and Tools* (2006), chapter 9.

use mir::liveness::{Liveness, Precision, Tracked};
use mir::{Function, StmtKind, Usage};

use crate::Context;
use crate::analysis::MAX_TRACKED;
use crate::analysis::effects::can_fail;

pub(crate) fn run(_: &mut Context<'_>, function: &mut Function) {
    let mut usage = Usage::new(function);
    // A local with one write is dead exactly when nothing reads it, so only the others need liveness.
    let reassigned = function
        .local_ids()
        .filter(|&local| usage.is_reassigned(local));
    let tracked = Tracked::new(function, reassigned, MAX_TRACKED);

    Liveness::new(function, &tracked, Precision::Conservative).retain(function, |stmt, live| {
        let is_dead = match &stmt.kind {
            StmtKind::Assign(dest, rvalue) => {
                let is_unread = usage.reads[dest.index()] == 0 || tracked.is_dead(*dest, live);
                is_unread && !can_fail(rvalue)
            }
            StmtKind::If {
                then, otherwise, ..
            } => then.is_empty() && otherwise.is_empty(),
            StmtKind::Block { body, .. } => body.is_empty(),
            _ => false,
        };
        if is_dead {
            stmt.kind
                .walk_reads(|local| usage.reads[local.index()] -= 1);
        }
        !is_dead
    });
}
