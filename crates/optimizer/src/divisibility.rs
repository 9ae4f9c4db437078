//! Turns `x % 8 == 0` into `x & 7 == 0`. The two differ for a negative `x`, but not in being zero.

use mir::{BinaryOp, CompareOp, Cond, Function, Operand, Rvalue, StmtKind};

use crate::edit::{walk, walk_mut};

pub(crate) fn run(function: &mut Function) {
    let mut needs_value = vec![false; function.locals.len()];
    walk(&function.body, |stmt| match &stmt.kind {
        StmtKind::If { cond, .. } | StmtKind::Assign(_, Rvalue::Compare(cond))
            if is_zero_test(cond) => {}
        other => other.walk_operands(|operand| {
            if let Operand::Local(local) = operand {
                needs_value[local.index()] = true;
            }
        }),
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
