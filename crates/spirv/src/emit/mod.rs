//! Turns one function of the MIR, which has passed every check, into a piece of SPIR-V.

mod arithmetic;
mod control;
mod entry;
mod locals;

use mir::{Callee, FuncId, Function, Local, Operand, Program, Stmt, StmtKind};
use rspirv::spirv::{Op, Word};

use self::control::{Construct, Edge};
use self::locals::Place;
use crate::piece::{Piece, Shared, Type, ids};

pub(crate) use self::entry::main;

/// Marks the functions that may stop the invocation, themselves or in a call. Callees come first in `functions`.
pub(crate) fn functions_that_can_stop(program: &Program, functions: &[FuncId]) -> Vec<bool> {
    let mut can_stop = vec![false; program.functions.len()];
    for &id in functions {
        mir::walk(&program[id].body, |stmt| {
            can_stop[id.index()] |= match stmt.kind {
                StmtKind::Fail(_) => true,
                StmtKind::Call {
                    callee: Callee::Direct(callee),
                    ..
                } => can_stop[callee.index()],
                _ => false,
            };
        });
    }
    can_stop
}

pub(crate) fn function(program: &Program, can_stop: &[bool], id: FuncId) -> Piece {
    let function = &program[id];
    let params: Vec<_> = (function.params().iter())
        .map(|param| Type::of(param.scalar))
        .collect();
    let result = Type::of_results(&function.results);
    let (mut piece, args) = Piece::new(Shared::Function(id), &function.name, &params, result);
    let mut emitter = Emitter {
        program,
        can_stop,
        function,
        places: locals::places(&mut piece, function),
        piece,
        constructs: Vec::new(),
        pending_jump: None,
    };
    for (param, arg) in (0..).map(Local).zip(args) {
        emitter.write(param, arg);
    }
    emitter.block(&function.body);
    emitter.piece.finish()
}

struct Emitter<'a> {
    program: &'a Program,
    can_stop: &'a [bool],
    function: &'a Function,
    piece: Piece,
    places: Vec<Place>,
    /// The blocks and loops around the current statement, outermost first.
    constructs: Vec<Construct>,
    /// The variable that carries a jump out of several constructs, once one is needed.
    pending_jump: Option<Word>,
}

impl Emitter<'_> {
    fn block(&mut self, block: &[Stmt]) {
        mir::recurse(|| block.iter().for_each(|stmt| self.stmt(&stmt.kind)));
    }

    fn stmt(&mut self, kind: &StmtKind) {
        match kind {
            StmtKind::Assign(dest, rvalue) => {
                let value = self.rvalue(rvalue).expect("the heap has been checked for");
                self.write(*dest, value);
            }
            StmtKind::Call {
                dests,
                callee: Callee::Direct(callee),
                args,
            } => self.call(dests, *callee, args),
            StmtKind::If {
                cond,
                then,
                otherwise,
            } => self.branch(*cond, then, otherwise),
            StmtKind::Switch {
                value,
                arms,
                default,
            } => self.switch(*value, arms, default),
            StmtKind::Block { label, body } => self.construct(*label, body, Edge::Break),
            StmtKind::Loop { label, body } => self.construct(*label, body, Edge::Continue),
            StmtKind::Break(label) => self.jump(*label, Edge::Break),
            StmtKind::Continue(label) => self.jump(*label, Edge::Continue),
            StmtKind::Return(values) => self.return_values(values),
            StmtKind::Fail(_) => {
                let [flag, yes] =
                    [Shared::HasStopped, Shared::Bool(true)].map(|it| self.piece.shared(it));
                self.piece.store(flag, yes);
                return_zeros(&mut self.piece, self.function);
            }
            // These need a reference or a global, so the checks have rejected them.
            StmtKind::SetField { .. }
            | StmtKind::SetItem { .. }
            | StmtKind::SetGlobal(..)
            | StmtKind::Push { .. }
            | StmtKind::Truncate { .. }
            | StmtKind::Barrier { .. }
            | StmtKind::Debug(_)
            | StmtKind::Call { .. } => {}
        }
    }

    fn call(&mut self, dests: &[Local], callee: FuncId, args: &[Operand]) {
        let mut operands = vec![self.piece.shared(Shared::Function(callee))];
        operands.extend(args.iter().map(|arg| self.read(*arg)));
        let results = &self.program[callee].results;
        let result = self
            .piece
            .value(Op::FunctionCall, Type::of_results(results), &operands);

        if self.can_stop[callee.index()] {
            let flag = self.piece.shared(Shared::HasStopped);
            let has_stopped = self.piece.value(Op::Load, Type::Bool, &[flag]);
            self.piece
                .when(has_stopped, |piece| return_zeros(piece, self.function));
        }
        if let [dest] = dests {
            return self.write(*dest, result);
        }
        for ((dest, &scalar), at) in dests.iter().zip(results).zip(0_u32..) {
            let operands = [ids(&[result]), vec![at.into()]].concat();
            let part = self
                .piece
                .value_of(Op::CompositeExtract, Type::of(scalar), operands);
            self.write(*dest, part);
        }
    }

    fn return_values(&mut self, values: &[Operand]) {
        let values: Vec<_> = values.iter().map(|value| self.read(*value)).collect();
        let result = match values[..] {
            [] => return self.piece.end_block(Op::Return, Vec::new()),
            [only] => only,
            _ => {
                let tuple = Type::of_results(&self.function.results);
                self.piece.value(Op::CompositeConstruct, tuple, &values)
            }
        };
        self.piece.end_block(Op::ReturnValue, ids(&[result]));
    }
}

fn return_zeros(piece: &mut Piece, function: &Function) {
    match Type::of_results(&function.results) {
        Type::Void => piece.end_block(Op::Return, Vec::new()),
        result => {
            let zeros = piece.shared(Shared::Zero(result));
            piece.end_block(Op::ReturnValue, ids(&[zeros]));
        }
    }
}
