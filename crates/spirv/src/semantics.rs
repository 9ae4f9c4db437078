//! Legalisation: spells out what a shader does where the CPU would fail, since a shader cannot.
//!
//! ```text
//! c = a + b       →   c = a +% b
//! c = a << b      →   n = b & 63; c = a << n
//! c = a / b       →   if b == 0 { c = 0 } else if b == -1 { c = 0 -% a } else { c = a / b }
//! ```
//!
//! Afterwards no arithmetic can fail, and a `Fail` with no message means that the invocation stops
//! and its result is 0.

use mir::{
    BinaryOp, Block, Callee, CompareOp, Cond, FuncId, Function, GlobalId, Local, Operand, Program,
    Rvalue, Scalar, Site, Stmt, StmtKind, UnaryOp,
};
use rustc_hash::FxHashMap;

use crate::{Environment, needs, remainder};

pub(crate) const STOP: StmtKind = StmtKind::Fail(Operand::Null);

/// The parts of the library that are arithmetic, although they check their arguments.
const ARITHMETIC: [&str; 4] = [
    "Int::",
    "Float::",
    "Range::_check_step",
    "List::_checked_count",
];

pub(crate) fn rewrite(env: Environment<'_>, program: &mut Program) {
    let constants = needs::optimizer().constant_globals(program.clone());
    let float_remainder = FuncId(program.functions.len() as u32);
    for function in &mut program.functions {
        let is_arithmetic = env.is_in_library(function)
            && ARITHMETIC.iter().any(|it| function.name.starts_with(it));
        let mut body = std::mem::take(&mut function.body);
        let mut rewriter = Rewriter {
            constants: &constants,
            function,
            is_arithmetic,
            float_remainder,
        };
        rewriter.block(&mut body);
        function.body = body;
    }
    program.functions.push(remainder::function());
}

pub(crate) fn stop(site: Site) -> Block {
    vec![Stmt { kind: STOP, site }]
}

struct Rewriter<'a> {
    /// The globals that are constants, with their values.
    constants: &'a FxHashMap<GlobalId, Operand>,
    function: &'a mut Function,
    is_arithmetic: bool,
    float_remainder: FuncId,
}

impl Rewriter<'_> {
    fn block(&mut self, block: &mut Block) {
        let failure = block
            .iter()
            .position(|it| matches!(it.kind, StmtKind::Fail(_)));
        if let Some(failure) = failure.filter(|_| self.is_arithmetic) {
            // What follows the last test only builds the message.
            let is_test = |stmt: &Stmt| matches!(stmt.kind, StmtKind::If { .. });
            let last_test = block[..failure].iter().rposition(is_test);
            let site = block[failure].site;
            block.splice(last_test.map_or(0, |at| at + 1).., stop(site));
        }
        for mut stmt in std::mem::take(block) {
            stmt.kind.walk_blocks_mut(|inner| self.block(inner));
            match stmt.kind {
                StmtKind::Assign(dest, rvalue) => {
                    let kinds = self.assignment(dest, rvalue, stmt.site).into_iter();
                    block.extend(kinds.map(|kind| Stmt { kind, ..stmt }));
                }
                _ => block.push(stmt),
            }
        }
    }

    fn assignment(&mut self, dest: Local, rvalue: Rvalue, site: Site) -> Vec<StmtKind> {
        use BinaryOp::*;

        let assign = |op, lhs, rhs| StmtKind::Assign(dest, Rvalue::Binary(op, lhs, rhs));
        let set = |value| StmtKind::Assign(dest, Rvalue::Use(value));
        let zero = Operand::Int(0);
        vec![match rvalue {
            Rvalue::Global(global) if let Some(&value) = self.constants.get(&global) => set(value),
            Rvalue::Unary(UnaryOp::Neg, value) => assign(WrappingSub, zero, value),
            Rvalue::Binary(Add, lhs, rhs) => assign(WrappingAdd, lhs, rhs),
            Rvalue::Binary(Sub, lhs, rhs) => assign(WrappingSub, lhs, rhs),
            Rvalue::Binary(Mul, lhs, rhs) => assign(WrappingMul, lhs, rhs),
            Rvalue::Binary(op @ (Div | Rem), lhs, rhs) => {
                let if_divisor = |value, then, otherwise| {
                    let cond = Cond::new(CompareOp::Eq, rhs, Operand::Int(value));
                    let block = |kind| vec![Stmt::new(kind, site)];
                    StmtKind::branch(cond, block(then), block(otherwise))
                };
                let by_minus_one = match op {
                    Div => assign(WrappingSub, zero, lhs),
                    _ => set(zero),
                };
                let by_other = if_divisor(-1, by_minus_one, assign(op, lhs, rhs));
                if_divisor(0, set(zero), by_other)
            }
            Rvalue::Binary(op @ (Shl | Shr | ShrUnsigned), lhs, rhs) => {
                let count = self.function.new_local(Scalar::Int, None);
                let mask = StmtKind::Assign(count, Rvalue::Binary(BitAnd, rhs, Operand::Int(63)));
                return vec![mask, assign(op, lhs, count.into())];
            }
            Rvalue::Binary(FloatRem, lhs, rhs) => StmtKind::Call {
                dests: vec![dest],
                callee: Callee::Direct(self.float_remainder),
                args: vec![lhs, rhs],
            },
            other => StmtKind::Assign(dest, other),
        }]
    }
}
