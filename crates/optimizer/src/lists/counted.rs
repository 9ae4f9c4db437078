//! Recognises a loop that counts up to a bound, and so is sure to end.
//!
//! ```text
//! loop '0 {
//!     n = len xs
//!     if i >= n { break '0 }      the test
//!     …
//!     next = i + 1                the sum, which may be the step itself
//!     i = next                    the step
//! }
//! ```

use mir::{BinaryOp, CompareOp, Cond, Label, Local, Operand, Rvalue, Stmt, StmtKind, walk};

pub(super) struct Counted {
    pub(super) counter: Local,
    pub(super) bound: Operand,
    /// The indexes of those three statements in the body.
    pub(super) test: usize,
    pub(super) sum: usize,
    pub(super) step: usize,
    /// Whether it adds 1 to a counter that it has found to be below the bound. That cannot overflow.
    pub(super) is_plain: bool,
    /// Whether the bound is the length of a list, which the loop reads and does not add to.
    pub(super) is_over_list: bool,
}

impl Counted {
    pub(super) fn of(label: Label, body: &[Stmt]) -> Option<Self> {
        body.iter().enumerate().find_map(|(test, stmt)| {
            let StmtKind::If { cond, then, .. } = &stmt.kind else {
                return None;
            };
            let leaves = then.last()?.kind.is_jump() && !continues(label, then);
            leaves.then(|| Self::with_test(label, body, test, *cond))?
        })
    }

    fn with_test(label: Label, body: &[Stmt], test: usize, cond: Cond) -> Option<Self> {
        let counter = cond.lhs.as_local()?;
        let (step, rvalue) = only_write(body, counter)?;
        let (sum, rvalue) = match *rvalue {
            Rvalue::Use(Operand::Local(next)) => only_write(body, next)?,
            _ => (step, rvalue),
        };
        let Rvalue::Binary(op, from, Operand::Int(amount)) = *rvalue else {
            return None;
        };
        let rises = match (cond.op, op) {
            (CompareOp::Ge | CompareOp::Eq, BinaryOp::WrappingAdd) => amount == 1,
            (CompareOp::Ge | CompareOp::Gt | CompareOp::Eq, BinaryOp::Add) => amount >= 1,
            _ => false,
        };
        if !rises || from != cond.lhs || sum > step || continues(label, &body[..step.max(test)]) {
            return None;
        }

        let is_over_list = !is_invariant(body, cond.rhs);
        if is_over_list {
            let (at, &Rvalue::Len(list)) = only_write(body, cond.rhs.as_local()?)? else {
                return None;
            };
            let grows =
                |kind: &StmtKind| matches!(*kind, StmtKind::Push { list: to, .. } if to == list);
            if at > test || !is_invariant(body, list) || count(body, grows) > 0 {
                return None;
            }
        }
        Some(Self {
            counter,
            bound: cond.rhs,
            test,
            sum,
            step,
            is_plain: cond.op == CompareOp::Ge && amount == 1 && test < sum,
            is_over_list,
        })
    }
}

/// The index and the value of the one assignment to a local, if every iteration comes by it.
fn only_write(body: &[Stmt], local: Local) -> Option<(usize, &Rvalue)> {
    let found = body.iter().enumerate().find_map(|(at, it)| match &it.kind {
        StmtKind::Assign(dest, rvalue) if *dest == local => Some((at, rvalue)),
        _ => None,
    });
    found.filter(|_| count(body, |kind| kind.dests().contains(&local)) == 1)
}

fn is_invariant(body: &[Stmt], operand: Operand) -> bool {
    (operand.as_local()).is_none_or(|local| count(body, |kind| kind.dests().contains(&local)) == 0)
}

fn continues(label: Label, block: &[Stmt]) -> bool {
    count(block, |kind| *kind == StmtKind::Continue(label)) > 0
}

fn count(block: &[Stmt], test: impl Fn(&StmtKind) -> bool) -> usize {
    let mut count = 0;
    walk(block, |stmt| count += usize::from(test(&stmt.kind)));
    count
}
