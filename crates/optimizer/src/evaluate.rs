//! Runs a call whose arguments are constants, if it only computes and soon returns.

use mir::{Callee, FuncId, GlobalId, Label, Operand, Program, Rvalue, Stmt, StmtKind};

use crate::analysis::fold;
use crate::{Context, Target};

/// The results, or `None` if the call has to be left until the program runs.
pub(crate) fn call(
    ctx: Context<'_>,
    globals: &dyn Fn(GlobalId) -> Option<Operand>,
    id: FuncId,
    args: &[Operand],
) -> Option<Vec<Operand>> {
    let fuel = match ctx.target() {
        Target::Cpu => 256,
        Target::Shader => 1 << 18,
    };
    let mut evaluator = Evaluator {
        program: ctx.program,
        globals,
        fuel,
    };
    evaluator.call(id, args)
}

struct Evaluator<'a> {
    program: &'a Program,
    globals: &'a dyn Fn(GlobalId) -> Option<Operand>,
    /// The number of statements that may still run.
    fuel: usize,
}

enum Flow {
    Next,
    Break(Label),
    Continue(Label),
    Return(Vec<Operand>),
}

impl Evaluator<'_> {
    fn call(&mut self, id: FuncId, args: &[Operand]) -> Option<Vec<Operand>> {
        let function = &self.program[id];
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
            | StmtKind::Call { .. }
            | StmtKind::Fail(_) => return None,
        })
    }
}
