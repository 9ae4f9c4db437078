//! An `if` that only picks numbers, as `min` does, becomes conditional moves. A branch on data that
//! the processor cannot predict costs as much as a dozen instructions.

use cranelift_codegen::ir::{InstBuilder, Value};
use mir::{BinaryOp, Cond, Local, Operand, Rvalue, Scalar, Stmt, StmtKind};

use super::Translator;
use crate::plan::Home;

/// Both branches are computed, so together they may have only this many statements.
const MAX_STATEMENTS: usize = 3;

impl Translator<'_, '_> {
    /// Returns whether the `if` could do without a branch.
    pub(super) fn select(&mut self, cond: &Cond, then: &[Stmt], otherwise: &[Stmt]) -> bool {
        if let ([stmt], []) = (then, otherwise)
            && let StmtKind::Assign(dest, Rvalue::Binary(op, lhs, rhs)) = stmt.kind
            && matches!(op, BinaryOp::Add | BinaryOp::Sub)
            && lhs == dest.into()
        {
            self.count_if(cond, stmt, dest, op, rhs);
            return true;
        }
        if then.len() + otherwise.len() > MAX_STATEMENTS {
            return false;
        }
        let (Some(then), Some(otherwise)) = (self.choices(then), self.choices(otherwise)) else {
            return false;
        };
        let holds = self.cond(cond);
        let mut dests: Vec<_> = then.iter().chain(&otherwise).map(|it| it.0).collect();
        dests.sort_unstable();
        dests.dedup();
        let pick = |&dest: &Local| {
            let [yes, no] = [&then, &otherwise].map(|branch| self.outcome(branch, dest));
            self.b.ins().select(holds, yes, no)
        };
        let values: Vec<_> = dests.iter().map(pick).collect();
        for (dest, value) in dests.into_iter().zip(values) {
            self.assign(dest, value);
        }
        true
    }

    /// `if cond { total += step }` adds either the step or zero, which cannot overflow.
    fn count_if(&mut self, cond: &Cond, stmt: &Stmt, total: Local, op: BinaryOp, step: Operand) {
        let (holds, step, zero) = (self.cond(cond), self.operand(step), self.int(0));
        let (old, step) = (self.local(total), self.b.ins().select(holds, step, zero));
        self.site = stmt.site;
        let new = self.binary_of_values(op, old, step, None);
        self.assign(total, new);
    }

    /// The assignments of a branch, if each is cheap, cannot fail, and needs none of the others.
    fn choices<'s>(&self, branch: &'s [Stmt]) -> Option<Vec<(Local, &'s Rvalue)>> {
        use BinaryOp::{BitAnd, BitOr, BitXor, WrappingAdd, WrappingSub};

        let mut choices: Vec<(Local, &Rvalue)> = Vec::new();
        for stmt in branch {
            let StmtKind::Assign(dest, rvalue) = &stmt.kind else {
                return None;
            };
            let is_new = |operand: Operand| choices.iter().all(|it| operand != it.0.into());
            let is_cheap = match *rvalue {
                Rvalue::Use(value) => is_new(value),
                Rvalue::Binary(WrappingAdd | WrappingSub | BitAnd | BitOr | BitXor, lhs, rhs) => {
                    is_new(lhs) && is_new(rhs)
                }
                _ => false,
            };
            let is_variable = self.plan.homes[dest.index()] == Home::Variable
                && self.function.locals[dest.index()].scalar == Scalar::Int;
            (is_cheap && is_variable && is_new((*dest).into())).then_some(())?;
            choices.push((*dest, rvalue));
        }
        Some(choices)
    }

    /// What the local holds after one branch.
    fn outcome(&mut self, branch: &[(Local, &Rvalue)], local: Local) -> Value {
        match branch.iter().find(|(dest, _)| *dest == local) {
            Some((_, rvalue)) => self.rvalue(rvalue, Scalar::Int),
            None => self.local(local),
        }
    }
}
