//! Puts off the failures and exits of a consumer until its producer has ended.
//!
//! In `xs.map(|x| x * x).sum()` every product comes before every sum. So if the second sum and the
//! third product both overflow, the error is that of the product, even when they are in one loop.
//!
//! ```text
//! loop '0 {                            stop = 0
//!     …                                loop '0 {
//!     y = x * x                            …
//!     sum = sum + y           →            y = x * x
//! }                                        block '1 {
//!                                              if stop != 0 { break '1 }
//!                                              if add_overflows(sum, y) { stop = 1; break '1 }
//!                                              sum = sum +% y
//!                                          }
//!                                      }
//!                                      switch stop { 1 => Int::MAX + 1 }
//! ```
//!
//! The statement that fails at last has the site of the one that would have, and so its line and trace.

use mir::{
    BinaryOp, Block, CompareOp, Function, Label, Local, Operand, Rvalue, Scalar, Site, Stmt,
    StmtKind, SwitchArm, UnaryOp,
};
use rustc_hash::FxHashSet;

use super::plan::Deferral;
use crate::analysis::effects::can_fail;
use crate::edit::{self, Writer};

const ZERO: Operand = Operand::Int(0);
const MIN: Operand = Operand::Int(i64::MIN);
const MAX: Operand = Operand::Int(i64::MAX);

/// What has been put off in one consumer.
pub(super) struct Deferred {
    /// The locals that carry it past the end of the producer. They must start as zero.
    pub(super) locals: Vec<Local>,
    /// The statement that does it, if there is anything.
    pub(super) finish: Option<Stmt>,
    pub(super) has_jump: bool,
}

/// Rewrites one iteration, which a `break` of this label ends.
pub(super) fn run(
    function: &mut Function,
    deferral: Deferral,
    (iteration, site): (Label, Site),
    body: &mut Block,
) -> Deferred {
    let stop = function.new_local(Scalar::Int, Some("stop".into()));
    let mut deferrer = Deferrer {
        deferral,
        iteration,
        inner_labels: FxHashSet::from_iter([iteration]),
        stop,
        locals: vec![stop],
        arms: Vec::new(),
        has_jump: false,
    };
    if deferral != Deferral::None {
        deferrer.block(function, body);
    }
    let finish = (!deferrer.arms.is_empty()).then(|| {
        let mut out = Writer::new(function, site);
        let skip = vec![Stmt::new(StmtKind::Break(iteration), site)];
        out.if_all(&[(stop.into(), CompareOp::Ne, ZERO)], skip);
        body.splice(..0, out.block);
        let switch = StmtKind::Switch {
            value: stop.into(),
            arms: deferrer.arms,
            default: Block::new(),
        };
        Stmt::new(switch, site)
    });
    Deferred {
        locals: deferrer.locals,
        finish,
        has_jump: deferrer.has_jump,
    }
}

struct Deferrer {
    deferral: Deferral,
    iteration: Label,
    inner_labels: FxHashSet<Label>,
    /// It is 0 while the consumer runs, and then the value of an arm.
    stop: Local,
    locals: Vec<Local>,
    arms: Vec<SwitchArm>,
    has_jump: bool,
}

impl Deferrer {
    fn block(&mut self, function: &mut Function, block: &mut Block) {
        let defers_failures = self.deferral == Deferral::JumpsAndFailures;
        for mut stmt in std::mem::take(block) {
            self.inner_labels.extend(stmt.kind.declared_label());
            (stmt.kind).walk_blocks_mut(|inner| self.block(function, inner));
            let mut out = Writer::new(function, stmt.site);
            match stmt.kind {
                StmtKind::Break(label) | StmtKind::Continue(label)
                    if !self.inner_labels.contains(&label) =>
                {
                    self.has_jump = true;
                    out.block = self.postpone(&mut out, stmt.kind);
                }
                StmtKind::Return(_) | StmtKind::Fail(_) if defers_failures => {
                    out.block = self.postpone(&mut out, stmt.kind);
                }
                StmtKind::Assign(dest, rvalue) if defers_failures && can_fail(&rvalue) => {
                    let safe = self.guard(&mut out, dest, rvalue);
                    out.add(StmtKind::Assign(dest, safe));
                }
                _ => out.block.push(stmt),
            }
            block.append(&mut out.block);
        }
    }

    /// Writes the test that stops the consumer if an operation would fail, and returns the operation
    /// to do otherwise.
    fn guard(&mut self, out: &mut Writer<'_>, dest: Local, rvalue: Rvalue) -> Rvalue {
        use BinaryOp::*;
        use CompareOp::{Eq, Ge, Lt, Ne};

        let mut stop = |out: &mut Writer<'_>, failing: Rvalue| {
            let unread = edit::new_local_like(out.function, dest);
            self.postpone(out, StmtKind::Assign(unread, failing))
        };
        match rvalue {
            // An overflow is reported without its operands, so they need not be kept.
            Rvalue::Binary(op @ (Add | Sub | Mul), lhs, rhs) => {
                let (test, wrapping) = match op {
                    Add => (AddOverflows, WrappingAdd),
                    Sub => (SubOverflows, WrappingSub),
                    _ => (MulOverflows, WrappingMul),
                };
                let failing = Rvalue::Binary(op, MAX, if op == Sub { MIN } else { MAX });
                let stop = stop(out, failing);
                let overflows = out.compute(Scalar::Int, Rvalue::Binary(test, lhs, rhs));
                out.if_all(&[(overflows.into(), Ne, ZERO)], stop);
                Rvalue::Binary(wrapping, lhs, rhs)
            }
            Rvalue::Unary(UnaryOp::Neg, value) => {
                let stop = stop(out, Rvalue::Unary(UnaryOp::Neg, MIN));
                out.if_all(&[(value, Eq, MIN)], stop);
                Rvalue::Binary(WrappingSub, ZERO, value)
            }
            Rvalue::Binary(op @ (Div | Rem), lhs, rhs) => {
                let by_zero = stop(out, Rvalue::Binary(op, MAX, ZERO));
                out.if_all(&[(rhs, Eq, ZERO)], by_zero);
                if op == Div {
                    let minus_one = Operand::Int(-1);
                    let overflow = stop(out, Rvalue::Binary(op, MIN, minus_one));
                    out.if_all(&[(rhs, Eq, minus_one), (lhs, Eq, MIN)], overflow);
                }
                rvalue
            }
            Rvalue::Binary(op @ (Shl | Shr | ShrUnsigned), _, count) => {
                let stop = stop(out, Rvalue::Binary(op, MAX, count));
                out.unless_all(&[(count, Ge, ZERO), (count, Lt, Operand::Int(64))], stop);
                rvalue
            }
            Rvalue::Item(mut item) => {
                let stop = stop(out, rvalue);
                let len = out.compute(Scalar::Int, Rvalue::Len(item.list));
                out.unless_all(
                    &[(item.index, Ge, ZERO), (item.index, Lt, len.into())],
                    stop,
                );
                item.is_checked = false;
                Rvalue::Item(item)
            }
            other => other,
        }
    }

    /// Gives a statement an arm, and returns the code that chooses that arm and stops the consumer.
    fn postpone(&mut self, out: &mut Writer<'_>, mut kind: StmtKind) -> Block {
        let mut out = Writer::new(out.function, out.site);
        kind.walk_operands_mut(|operand| {
            if let Operand::Local(local) = *operand {
                let kept = edit::new_local_like(out.function, local);
                out.copy(kept, *operand);
                self.locals.push(kept);
                *operand = kept.into();
            }
        });
        let value = self.arms.len() as i64 + 1;
        self.arms.push(SwitchArm {
            values: vec![value],
            body: vec![Stmt::new(kind, out.site)],
        });
        out.copy(self.stop, Operand::Int(value));
        out.add(StmtKind::Break(self.iteration));
        out.block
    }
}
