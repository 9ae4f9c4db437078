//! A guess at the work of running a block once, by which counting code tells what is hot.

use mir::{Stmt, StmtKind};

/// About how many instructions run. Each branch is taken to be as likely as another, and a loop
/// inside is left out, as it counts for itself.
pub(super) fn of(block: &[Stmt]) -> u32 {
    let cost = |stmt: &Stmt| {
        let (mut sum, mut branches) = (0, 0);
        if !matches!(stmt.kind, StmtKind::Loop { .. }) {
            (stmt.kind).walk_blocks(|inner| (sum, branches) = (sum + of(inner), branches + 1));
        }
        1 + sum / branches.max(1)
    };
    block.iter().map(cost).sum()
}
