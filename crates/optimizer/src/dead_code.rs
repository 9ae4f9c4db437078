//! Removes assignments that nothing reads, unless they can fail.

use mir::{Function, Local, Operand, StmtKind};

use crate::analysis::effects::can_fail;
use crate::analysis::liveness::{self, Tracked};
use crate::analysis::usage::Usage;

pub(crate) fn run(function: &mut Function) {
    let mut usage = Usage::new(function);
    // Counting reads is enough for the others, and going backwards frees a whole chain at once.
    let locals = (0..function.locals.len() as u32).map(Local);
    let reassigned = locals.filter(|&local| usage.is_reassigned(local));
    let tracked = Tracked::new(function, reassigned);

    liveness::retain(function, &tracked, |stmt, live| {
        let is_dead = match &stmt.kind {
            StmtKind::Assign(dest, rvalue) => {
                let is_overwritten = (tracked.number(*dest)).is_some_and(|n| !live.contains(n));
                (usage.reads[dest.index()] == 0 || is_overwritten) && !can_fail(rvalue)
            }
            StmtKind::If {
                then, otherwise, ..
            } => then.is_empty() && otherwise.is_empty(),
            StmtKind::Block { body, .. } => body.is_empty(),
            _ => false,
        };
        if is_dead {
            stmt.kind.walk_operands(|operand| {
                if let Operand::Local(local) = operand {
                    usage.reads[local.index()] -= 1;
                }
            });
        }
        !is_dead
    });
}
