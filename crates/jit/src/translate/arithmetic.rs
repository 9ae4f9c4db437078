//! Operators and comparisons. Each that can fail is guarded, because a trap has no handler.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, Value, types};
use mir::{BinaryOp, CompareOp, Cond, Operand, Scalar, UnaryOp};
use runtime::Operation;

use super::{Symbol, Translator};
use crate::machine::{WORD, signature};
use crate::safepoint::Fault;
use crate::serve::math;

/// Rounding adds this and truncates. With a whole half, the float just below 0.5 would round up to 1.
pub(super) const ALMOST_HALF: f64 = 0.5_f64.next_down();

impl Translator<'_, '_> {
    pub(super) fn cond(&mut self, cond: &Cond) -> Value {
        let (lhs, rhs) = (self.operand(cond.lhs), self.operand(cond.rhs));
        self.compare(cond.op, self.function.scalar_of(cond.lhs), lhs, rhs)
    }

    /// Like most operations here, it takes vectors as well as words.
    pub(super) fn compare(
        &mut self,
        op: CompareOp,
        scalar: Scalar,
        lhs: Value,
        rhs: Value,
    ) -> Value {
        let (int, float) = match op {
            CompareOp::Eq => (IntCC::Equal, FloatCC::Equal),
            CompareOp::Ne => (IntCC::NotEqual, FloatCC::NotEqual),
            CompareOp::Lt => (IntCC::SignedLessThan, FloatCC::LessThan),
            CompareOp::Le => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            CompareOp::Gt => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
            CompareOp::Ge => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
        };
        match scalar {
            Scalar::Float => self.b.ins().fcmp(float, lhs, rhs),
            Scalar::Int | Scalar::Ref => self.b.ins().icmp(int, lhs, rhs),
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: Operand) -> Value {
        let x = self.operand(operand);
        self.unary_of_value(op, x)
    }

    pub(super) fn unary_of_value(&mut self, op: UnaryOp, x: Value) -> Value {
        match op {
            UnaryOp::Neg if self.known.cannot_fail => self.b.ins().ineg(x),
            UnaryOp::Neg => self.negate(x, Operation::Neg),
            UnaryOp::BitNot => self.b.ins().bnot(x),
            UnaryOp::CountOnes => self.b.ins().popcnt(x),
            UnaryOp::LeadingZeros => self.b.ins().clz(x),
            UnaryOp::TrailingZeros => self.b.ins().ctz(x),
            UnaryOp::IntToFloat => self.b.ins().fcvt_from_sint(types::F64, x),
            UnaryOp::FloatToInt => self.b.ins().fcvt_to_sint_sat(WORD, x),
            UnaryOp::FloatNeg => self.b.ins().fneg(x),
            UnaryOp::FloatAbs => self.b.ins().fabs(x),
            UnaryOp::Sqrt => self.b.ins().sqrt(x),
            UnaryOp::Floor => self.b.ins().floor(x),
            UnaryOp::Ceil => self.b.ins().ceil(x),
            UnaryOp::Trunc => self.b.ins().trunc(x),
            UnaryOp::Round => {
                let almost_half = self.b.ins().f64const(ALMOST_HALF);
                let nudge = self.b.ins().fcopysign(almost_half, x);
                let nudged = self.b.ins().fadd(x, nudge);
                self.b.ins().trunc(nudged)
            }
            UnaryOp::Sin => self.call_math(math::sin as _, "sin", &[x]),
            UnaryOp::Cos => self.call_math(math::cos as _, "cos", &[x]),
            UnaryOp::Tan => self.call_math(math::tan as _, "tan", &[x]),
            UnaryOp::Exp => self.call_math(math::exp as _, "exp", &[x]),
            UnaryOp::Ln => self.call_math(math::ln as _, "ln", &[x]),
            UnaryOp::Log2 => self.call_math(math::log2 as _, "log2", &[x]),
            UnaryOp::Log10 => self.call_math(math::log10 as _, "log10", &[x]),
            UnaryOp::Asin => self.call_math(math::asin as _, "asin", &[x]),
            UnaryOp::Acos => self.call_math(math::acos as _, "acos", &[x]),
            UnaryOp::Atan => self.call_math(math::atan as _, "atan", &[x]),
            UnaryOp::Sinh => self.call_math(math::sinh as _, "sinh", &[x]),
            UnaryOp::Cosh => self.call_math(math::cosh as _, "cosh", &[x]),
            UnaryOp::Tanh => self.call_math(math::tanh as _, "tanh", &[x]),
            UnaryOp::Cbrt => self.call_math(math::cbrt as _, "cbrt", &[x]),
        }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, lhs: Operand, rhs: Operand) -> Value {
        let (lhs, rhs) = match (op, lhs) {
            (BinaryOp::Add | BinaryOp::Mul, Operand::Int(_)) => (rhs, lhs),
            // On the right, x86-64 reads it from memory in the same instruction. Of two NaNs, the left wins.
            (BinaryOp::FloatAdd | BinaryOp::FloatMul, Operand::Float(bits))
                if !f64::from_bits(bits).is_nan() =>
            {
                (rhs, lhs)
            }
            _ => (lhs, rhs),
        };
        let known = if let Operand::Int(known) = rhs {
            Some(known)
        } else {
            None
        };
        let (x, y) = (self.operand(lhs), self.operand(rhs));
        self.binary_of_values(op, x, y, known)
    }

    /// `known` is the value of `y`, if that is a constant.
    pub(super) fn binary_of_values(
        &mut self,
        op: BinaryOp,
        x: Value,
        y: Value,
        known: Option<i64>,
    ) -> Value {
        match op {
            BinaryOp::Add if self.known.cannot_fail => self.b.ins().iadd(x, y),
            BinaryOp::Sub if self.known.cannot_fail => self.b.ins().isub(x, y),
            BinaryOp::Mul if self.known.cannot_fail => self.b.ins().imul(x, y),
            BinaryOp::Add => self.add_or_subtract(Operation::Add, x, y, known),
            BinaryOp::Sub => self.add_or_subtract(Operation::Sub, x, y, known),
            BinaryOp::Mul => self.multiply(x, y, known),
            BinaryOp::Div => self.divide(false, x, y, known),
            BinaryOp::Rem => self.divide(true, x, y, known),
            BinaryOp::Shl => {
                self.check_shift(y, known);
                self.b.ins().ishl(x, y)
            }
            BinaryOp::Shr => {
                self.check_shift(y, known);
                self.b.ins().sshr(x, y)
            }
            BinaryOp::ShrUnsigned => {
                self.check_shift(y, known);
                self.b.ins().ushr(x, y)
            }
            BinaryOp::RotateLeft => self.b.ins().rotl(x, y),
            BinaryOp::WrappingAdd => self.b.ins().iadd(x, y),
            BinaryOp::WrappingSub => self.b.ins().isub(x, y),
            BinaryOp::WrappingMul => self.b.ins().imul(x, y),
            BinaryOp::AddOverflows => {
                let (_, overflows) = self.b.ins().sadd_overflow(x, y);
                self.b.ins().uextend(WORD, overflows)
            }
            BinaryOp::SubOverflows => {
                let (_, overflows) = self.b.ins().ssub_overflow(x, y);
                self.b.ins().uextend(WORD, overflows)
            }
            BinaryOp::MulOverflows => {
                let (_, overflows) = self.b.ins().smul_overflow(x, y);
                self.b.ins().uextend(WORD, overflows)
            }
            BinaryOp::BitAnd => self.b.ins().band(x, y),
            BinaryOp::BitOr => self.b.ins().bor(x, y),
            BinaryOp::BitXor => self.b.ins().bxor(x, y),
            BinaryOp::FloatAdd => self.b.ins().fadd(x, y),
            BinaryOp::FloatSub => self.b.ins().fsub(x, y),
            BinaryOp::FloatMul => self.b.ins().fmul(x, y),
            BinaryOp::FloatDiv => self.b.ins().fdiv(x, y),
            BinaryOp::FloatRem => self.call_math(math::rem as _, "rem", &[x, y]),
            BinaryOp::Pow => self.call_math(math::pow as _, "pow", &[x, y]),
            BinaryOp::Atan2 => self.call_math(math::atan2 as _, "atan2", &[x, y]),
            BinaryOp::Hypot => self.call_math(math::hypot as _, "hypot", &[x, y]),
        }
    }

    fn negate(&mut self, x: Value, operation: Operation) -> Value {
        let is_least = self.b.ins().icmp_imm_s(IntCC::Equal, x, i64::MIN);
        self.fail_if(is_least, Fault::Overflow(operation), &[]);
        self.b.ins().ineg(x)
    }

    fn add_or_subtract(
        &mut self,
        operation: Operation,
        x: Value,
        y: Value,
        known: Option<i64>,
    ) -> Value {
        let is_add = operation == Operation::Add;
        let (result, overflows) = match known {
            // Cranelift branches on a comparison in one step, and on an overflow flag in three.
            Some(known) => {
                let result = if is_add {
                    self.b.ins().iadd(x, y)
                } else {
                    self.b.ins().isub(x, y)
                };
                let should_rise = is_add == (known >= 0);
                let wrong_way = if should_rise {
                    IntCC::SignedLessThan
                } else {
                    IntCC::SignedGreaterThan
                };
                (result, self.b.ins().icmp(wrong_way, result, x))
            }
            None if is_add => self.b.ins().sadd_overflow(x, y),
            None => self.b.ins().ssub_overflow(x, y),
        };
        self.fail_if(overflows, Fault::Overflow(operation), &[]);
        result
    }

    fn multiply(&mut self, x: Value, y: Value, known: Option<i64>) -> Value {
        let (product, overflows) = match known {
            // One comparison tells whether `x` is in range, and the product may then be a shift.
            Some(factor @ 2..) => {
                let (least, greatest) = (i64::MIN / factor, i64::MAX / factor);
                let above_least = self.b.ins().iadd_imm_s(x, -least);
                let width = greatest.wrapping_sub(least);
                let is_outside =
                    self.b
                        .ins()
                        .icmp_imm_s(IntCC::UnsignedGreaterThan, above_least, width);
                (self.b.ins().imul(x, y), is_outside)
            }
            _ => self.b.ins().smul_overflow(x, y),
        };
        self.fail_if(overflows, Fault::Overflow(Operation::Mul), &[]);
        product
    }

    fn divide(&mut self, wants_remainder: bool, x: Value, y: Value, known: Option<i64>) -> Value {
        let divide = |this: &mut Self| match wants_remainder {
            true => this.b.ins().srem(x, y),
            false => this.b.ins().sdiv(x, y),
        };
        if known.is_some_and(|known| known != 0 && known != -1) {
            return divide(self);
        }
        // One comparison finds both divisors that can trap: 0 and -1.
        let successor = self.b.ins().iadd_imm_u(y, 1);
        let is_special = self
            .b
            .ins()
            .icmp_imm_u(IntCC::UnsignedLessThanOrEqual, successor, 1);
        let (join, result) = self.join();
        self.rarely(is_special, |this| {
            this.fail_if(successor, Fault::DivisionByZero, &[]);
            let result = if wants_remainder {
                this.int(0)
            } else {
                this.negate(x, Operation::Div)
            };
            this.jump(join, &[result]);
        });
        let ordinary = divide(self);
        self.jump(join, &[ordinary]);
        self.begin(join);
        result
    }

    fn check_shift(&mut self, count: Value, known: Option<i64>) {
        if !matches!(known, Some(0..64)) {
            let is_bad = self
                .b
                .ins()
                .icmp_imm_u(IntCC::UnsignedGreaterThan, count, 63);
            self.fail_if(is_bad, Fault::BadShift, &[count]);
        }
    }

    fn call_math(&mut self, function: *const (), name: &'static str, args: &[Value]) -> Value {
        let signature = signature(self.native, args.iter().map(|_| types::F64), [types::F64]);
        let function = self.callee(function as usize, Symbol::Named(name), || signature);
        let call = self.leave_code(None, |b| b.ins().call(function, args));
        self.b.inst_results(call)[0]
    }
}
