//! Compile-time evaluation: runs a call whose arguments are constants, if it only computes and soon
//! returns.
//!
//! ```text
//! a = call triangle(4)              a = 10
//! b = call triangle(a)        →     b = 55
//! c = call triangle(n)              c = call triangle(n)
//! ```
//!
//! A small interpreter runs the callee. It gives up, and leaves the call as it is, at anything that
//! would fail, allocate or have an effect, and when its *fuel* runs out, since no analysis can tell
//! whether a call will end. This is the simplest case of partial evaluation: see Jones, Gomard and
//! Sestoft, *Partial Evaluation and Automatic Program Generation* (1993).

use mir::{
    Callee, FuncId, Function, GlobalId, Label, Operand, Program, Rvalue, Stmt, StmtKind, walk,
};

use crate::analysis::fold;
use crate::propagate::{self, Extra};
use crate::{Context, StoredConstants, stored_constants};

/// One result is often the argument of the next call, so the calls are replaced in the course of a
/// propagation. That takes time, and so it is done only if some call is known to have a result.
pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let stored = stored_constants(ctx.program, function);
    let mut can_evaluate = false;
    walk(&function.body, |stmt| {
        can_evaluate = can_evaluate || results(ctx, &stored, &stmt.kind).is_some();
    });
    if can_evaluate {
        propagate::run_with(ctx, function, Some(Extra::EvaluateCalls));
    }
}

/// The results of a call, or `None` if the statement has to be left until the program runs.
pub(crate) fn results(
    ctx: &Context<'_>,
    stored: &StoredConstants,
    kind: &StmtKind,
) -> Option<Vec<Operand>> {
    match kind {
        StmtKind::Call {
            callee: Callee::Direct(id),
            args,
            ..
        } if args.iter().all(|arg| arg.as_local().is_none()) => {
            let mut evaluator = Evaluator {
                program: ctx.program,
                globals: &|global| ctx.constant(stored, global),
                fuel: ctx.settings().evaluation_fuel,
            };
            evaluator.call(*id, args)
        }
        _ => None,
    }
}

struct Evaluator<'a> {
    program: &'a Program,
    globals: &'a dyn Fn(GlobalId) -> Option<Operand>,
    /// The number of statements that may still run.
    fuel: usize,
}

/// Where control goes after a statement.
enum Flow {
    Next,
    Break(Label),
    Continue(Label),
    Return(Vec<Operand>),
}

impl Evaluator<'_> {
    fn call(&mut self, id: FuncId, args: &[Operand]) -> Option<Vec<Operand>> {
        let function = &self.program[id];
        // Making a large frame is work too.
        self.fuel = self.fuel.checked_sub(function.locals.len() / 4)?;
        let mut frame = args.to_vec();
        frame.resize(function.locals.len(), Operand::Null);
        match self.block(&mut frame, &function.body)? {
            Flow::Return(results) => Some(results),
            _ => None,
        }
    }

    fn block(&mut self, frame: &mut [Operand], block: &[Stmt]) -> Option<Flow> {
        self.fuel = self.fuel.checked_sub(1)?;
        mir::recurse(|| {
            for stmt in block {
                self.fuel = self.fuel.checked_sub(1)?;
                match self.stmt(frame, &stmt.kind)? {
                    Flow::Next => {}
                    jump => return Some(jump),
                }
            }
            Some(Flow::Next)
        })
    }

    fn stmt(&mut self, frame: &mut [Operand], kind: &StmtKind) -> Option<Flow> {
        let read = |operand: &Operand| operand.as_local().map_or(*operand, |at| frame[at.index()]);
        Some(match kind {
            StmtKind::Assign(dest, Rvalue::Global(global)) => {
                frame[dest.index()] = (self.globals)(*global)?;
                Flow::Next
            }
            StmtKind::Assign(dest, rvalue) => {
                let mut rvalue = rvalue.clone();
                rvalue.walk_operands_mut(|operand| *operand = read(operand));
                frame[dest.index()] = fold::constant(self.program, &rvalue)?;
                Flow::Next
            }
            StmtKind::Call {
                dests,
                callee: Callee::Direct(id),
                args,
            } => {
                let args: Vec<_> = args.iter().map(read).collect();
                for (dest, result) in dests.iter().zip(self.call(*id, &args)?) {
                    frame[dest.index()] = result;
                }
                Flow::Next
            }
            StmtKind::If {
                cond,
                then,
                otherwise,
            } => {
                let cond = mir::Cond::new(cond.op, read(&cond.lhs), read(&cond.rhs));
                let holds = fold::compare(cond)?;
                self.block(frame, if holds { then } else { otherwise })?
            }
            StmtKind::Switch {
                value,
                arms,
                default,
            } => {
                let Operand::Int(value) = read(value) else {
                    return None;
                };
                let arm = arms.iter().find(|arm| arm.values.contains(&value));
                self.block(frame, arm.map_or(default, |arm| &arm.body))?
            }
            StmtKind::Block { label, body } => match self.block(frame, body)? {
                Flow::Break(target) if target == *label => Flow::Next,
                flow => flow,
            },
            StmtKind::Loop { label, body } => loop {
                match self.block(frame, body)? {
                    Flow::Next => {}
                    Flow::Continue(target) if target == *label => {}
                    Flow::Break(target) if target == *label => break Flow::Next,
                    flow => break flow,
                }
            },
            StmtKind::Break(label) => Flow::Break(*label),
            StmtKind::Continue(label) => Flow::Continue(*label),
            StmtKind::Return(values) => Flow::Return(values.iter().map(read).collect()),
            StmtKind::SetField { .. }
            | StmtKind::SetItem { .. }
            | StmtKind::SetGlobal(..)
            | StmtKind::Push { .. }
            | StmtKind::Truncate { .. }
            | StmtKind::Barrier { .. }
            | StmtKind::Debug(_)
            | StmtKind::Call { .. }
            | StmtKind::Fail(_) => return None,
        })
    }
}
