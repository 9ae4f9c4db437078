//! What each operator does to each type.
//!
//! The MIR has no overloading, so this is where it is resolved. `a + b` becomes `+` for an `Int`, `+.`
//! for a `Float`, a native call for a `String`, and a call of its `add` for a type with an `impl Add`.

use hir::BinaryOp as Op;
use mir::{BinaryOp, CompareOp, Cond, Native, Operand, Rvalue, Scalar, UnaryOp};
use smallvec::smallvec;
use types::{BuiltinTrait, Ty};

use crate::Words;
use crate::code::{Emitter, Structured, is_equal};
use crate::generated::EQUAL;

impl Emitter<'_, '_> {
    /// Applies an operator to operands of type `ty` that have both been evaluated.
    pub(crate) fn operate(&mut self, op: Op, ty: &Ty, lhs: &[Operand], rhs: &[Operand]) -> Words {
        let mut bits = |op| smallvec![self.binary(op, lhs[0], rhs[0])];
        match op {
            Op::Shl => bits(BinaryOp::Shl),
            Op::Shr => bits(BinaryOp::Shr),
            Op::BitAnd | Op::And => bits(BinaryOp::BitAnd),
            Op::BitOr | Op::Or => bits(BinaryOp::BitOr),
            Op::BitXor => bits(BinaryOp::BitXor),
            Op::Add => self.arithmetic(BuiltinTrait::Add, ty, lhs, rhs),
            Op::Sub => self.arithmetic(BuiltinTrait::Sub, ty, lhs, rhs),
            Op::Mul => self.arithmetic(BuiltinTrait::Mul, ty, lhs, rhs),
            Op::Div => self.arithmetic(BuiltinTrait::Div, ty, lhs, rhs),
            Op::Rem => self.arithmetic(BuiltinTrait::Rem, ty, lhs, rhs),
            Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge => {
                let op = compare_op(op).expect("these operators compare");
                let cond = self.comparison(op, ty, lhs, rhs);
                smallvec![self.assign(Scalar::Int, Rvalue::Compare(cond))]
            }
        }
    }

    pub(crate) fn comparison(
        &mut self,
        op: CompareOp,
        ty: &Ty,
        lhs: &[Operand],
        rhs: &[Operand],
    ) -> Cond {
        match op {
            _ if matches!(ty, Ty::Int | Ty::Float | Ty::Bool | Ty::Char) => {
                Cond::new(op, lhs[0], rhs[0])
            }
            CompareOp::Eq => Cond::is_true(self.equal(ty, lhs, rhs)),
            CompareOp::Ne => is_equal(self.equal(ty, lhs, rhs), 0),
            _ => Cond::new(op, self.compare(ty, lhs, rhs), EQUAL),
        }
    }

    pub(crate) fn arithmetic(
        &mut self,
        op: BuiltinTrait,
        ty: &Ty,
        lhs: &[Operand],
        rhs: &[Operand],
    ) -> Words {
        let (on_ints, on_floats) = match op {
            BuiltinTrait::Sub => (BinaryOp::Sub, BinaryOp::FloatSub),
            BuiltinTrait::Mul => (BinaryOp::Mul, BinaryOp::FloatMul),
            BuiltinTrait::Div => (BinaryOp::Div, BinaryOp::FloatDiv),
            BuiltinTrait::Rem => (BinaryOp::Rem, BinaryOp::FloatRem),
            _ => (BinaryOp::Add, BinaryOp::FloatAdd),
        };
        match (ty, op) {
            (Ty::Int, _) => smallvec![self.binary(on_ints, lhs[0], rhs[0])],
            (Ty::Float, _) => smallvec![self.binary(on_floats, lhs[0], rhs[0])],
            (Ty::String, BuiltinTrait::Add) => smallvec![self.concat(&[lhs[0], rhs[0]])],
            (Ty::List(_) | Ty::Bytes, BuiltinTrait::Add) => {
                self.call_library(ty, "_concat", &[lhs[0], rhs[0]])
            }
            _ => self.call_own_operator(op, ty, &[lhs.into(), rhs.into()]),
        }
    }

    pub(crate) fn negate(&mut self, ty: &Ty, value: &[Operand]) -> Words {
        match ty {
            Ty::Int => self.unary(Scalar::Int, UnaryOp::Neg, value[0]),
            Ty::Float => self.unary(Scalar::Float, UnaryOp::FloatNeg, value[0]),
            _ => self.call_own_operator(BuiltinTrait::Neg, ty, &[value.into()]),
        }
    }

    pub(crate) fn not(&mut self, ty: &Ty, value: Operand) -> Words {
        match ty {
            Ty::Bool => smallvec![self.test(CompareOp::Eq, value, Operand::Int(0))],
            _ => self.unary(Scalar::Int, UnaryOp::BitNot, value),
        }
    }

    /// `as`. A value that becomes a `dyn` has been converted already.
    pub(crate) fn cast(&mut self, from: &Ty, to: &Ty, value: Words) -> Words {
        match (from, to) {
            (Ty::Int, Ty::Float) => self.unary(Scalar::Float, UnaryOp::IntToFloat, value[0]),
            (Ty::Float, Ty::Int) => self.unary(Scalar::Int, UnaryOp::FloatToInt, value[0]),
            _ => value,
        }
    }

    pub(crate) fn concat(&mut self, strings: &[Operand]) -> Operand {
        match *strings {
            [] => self.ctx.string(""),
            [string] => string,
            _ => self.call_native(Native::Concat, strings, &Ty::String)[0],
        }
    }

    fn unary(&mut self, result: Scalar, op: UnaryOp, value: Operand) -> Words {
        smallvec![self.assign(result, Rvalue::Unary(op, value))]
    }

    fn call_own_operator(&mut self, op: BuiltinTrait, ty: &Ty, args: &[Words]) -> Words {
        let method = self.ctx.db.own_method(ty, op);
        self.call(&method.expect("a checked operator has an `impl`"), args)
    }
}

pub(crate) fn compare_op(op: Op) -> Option<CompareOp> {
    Some(match op {
        Op::Eq => CompareOp::Eq,
        Op::Ne => CompareOp::Ne,
        Op::Lt => CompareOp::Lt,
        Op::Le => CompareOp::Le,
        Op::Gt => CompareOp::Gt,
        Op::Ge => CompareOp::Ge,
        _ => return None,
    })
}
