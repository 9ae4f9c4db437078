//! Strength reduction for tests of divisibility: a mask is much cheaper than a division.
//!
//! ```text
//! r = rem x, 8                  r = x & 7
//! if r == 0 { … }         →     if r == 0 { … }
//! ```
//!
//! For a negative `x` the two values differ, but they are zero for the same `x`. So the pass first
//! finds the locals that are used for more than a comparison with zero, and leaves those alone. See
//! Warren, *Hacker's Delight* (2002), chapter 10, on division by powers of two.

use mir::{BinaryOp, CompareOp, Cond, Function, Operand, Rvalue, StmtKind, walk, walk_mut};

use crate::Context;

pub(crate) fn run(_: &mut Context<'_>, function: &mut Function) {
    let mut needs_value = vec![false; function.locals.len()];
    walk(&function.body, |stmt| match &stmt.kind {
        StmtKind::If { cond, .. } | StmtKind::Assign(_, Rvalue::Compare(cond))
            if is_zero_test(cond) => {}
        other => other.walk_reads(|local| needs_value[local.index()] = true),
    });

    walk_mut(&mut function.body, |stmt| {
        if let StmtKind::Assign(dest, rvalue) = &mut stmt.kind
            && let Rvalue::Binary(BinaryOp::Rem, lhs, Operand::Int(divisor @ 1..)) = *rvalue
            && divisor.count_ones() == 1
            && !needs_value[dest.index()]
        {
            *rvalue = Rvalue::Binary(BinaryOp::BitAnd, lhs, Operand::Int(divisor - 1));
        }
    });
}

fn is_zero_test(cond: &Cond) -> bool {
    matches!(cond.op, CompareOp::Eq | CompareOp::Ne) && cond.rhs == Operand::Int(0)
}
