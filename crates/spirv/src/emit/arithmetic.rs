//! Operators. Where SPIR-V's instruction differs from Eldiro's or is undefined, several are used.

use std::f64::consts::LOG10_2;

use mir::{BinaryOp, CompareOp, Cond, Rvalue, Scalar, UnaryOp};
use rspirv::spirv::{GlslStd450Op as Maths, Op, Word};

use super::Emitter;
use crate::piece::{Piece, Type};

impl Emitter<'_> {
    /// `None` for what needs a heap or a global.
    pub(super) fn rvalue(&mut self, rvalue: &Rvalue) -> Option<Word> {
        Some(match *rvalue {
            Rvalue::Use(value) => self.read(value),
            Rvalue::Unary(op, value) => {
                let value = self.read(value);
                self.piece.unary(op, value)
            }
            Rvalue::Binary(op, lhs, rhs) => {
                let [lhs, rhs] = [self.read(lhs), self.read(rhs)];
                self.piece.binary(op, lhs, rhs)
            }
            Rvalue::Compare(cond) => {
                let operands = [self.cond(cond), self.piece.int(1), self.piece.int(0)];
                self.piece.value(Op::Select, Type::Int, &operands)
            }
            _ => return None,
        })
    }

    pub(super) fn cond(&mut self, cond: Cond) -> Word {
        let (on_ints, on_floats) = match cond.op {
            CompareOp::Eq => (Op::IEqual, Op::FOrdEqual),
            CompareOp::Ne => (Op::INotEqual, Op::FUnordNotEqual),
            CompareOp::Lt => (Op::SLessThan, Op::FOrdLessThan),
            CompareOp::Le => (Op::SLessThanEqual, Op::FOrdLessThanEqual),
            CompareOp::Gt => (Op::SGreaterThan, Op::FOrdGreaterThan),
            CompareOp::Ge => (Op::SGreaterThanEqual, Op::FOrdGreaterThanEqual),
        };
        let is_float = self.function.scalar_of(cond.lhs) == Scalar::Float;
        let operands = [self.read(cond.lhs), self.read(cond.rhs)];
        let op = if is_float { on_floats } else { on_ints };
        self.piece.value(op, Type::Bool, &operands)
    }
}

impl Piece {
    fn unary(&mut self, op: UnaryOp, x: Word) -> Word {
        match op {
            UnaryOp::Neg => self.value(Op::SNegate, Type::Int, &[x]),
            UnaryOp::BitNot => self.value(Op::Not, Type::Int, &[x]),
            UnaryOp::CountOnes => self.count_ones(x),
            UnaryOp::LeadingZeros => self.leading_zeros(x),
            UnaryOp::TrailingZeros => self.trailing_zeros(x),
            // A driver that unrolls a loop would otherwise see its counter as a constant zero.
            UnaryOp::IntToFloat => {
                let (float, zero) = (
                    self.value(Op::ConvertSToF, Type::Float, &[x]),
                    self.hidden_zero(),
                );
                self.binary(BinaryOp::FloatAdd, float, zero)
            }
            UnaryOp::FloatToInt => self.saturate(x),
            UnaryOp::FloatNeg => self.value(Op::FNegate, Type::Float, &[x]),
            UnaryOp::FloatAbs => self.maths(Maths::FAbs, &[x]),
            UnaryOp::Sqrt => self.maths(Maths::Sqrt, &[x]),
            UnaryOp::Floor => self.maths(Maths::Floor, &[x]),
            UnaryOp::Ceil => self.maths(Maths::Ceil, &[x]),
            UnaryOp::Trunc => self.trunc(x),
            UnaryOp::Round => self.round(x),
            UnaryOp::Sin => self.maths(Maths::Sin, &[x]),
            UnaryOp::Cos => self.maths(Maths::Cos, &[x]),
            UnaryOp::Tan => self.maths(Maths::Tan, &[x]),
            UnaryOp::Asin => self.maths(Maths::Asin, &[x]),
            UnaryOp::Acos => self.maths(Maths::Acos, &[x]),
            UnaryOp::Atan => self.maths(Maths::Atan, &[x]),
            UnaryOp::Sinh => self.maths(Maths::Sinh, &[x]),
            UnaryOp::Cosh => self.maths(Maths::Cosh, &[x]),
            UnaryOp::Tanh => self.maths(Maths::Tanh, &[x]),
            UnaryOp::Cbrt => self.cube_root(x),
            UnaryOp::Exp => self.maths(Maths::Exp, &[x]),
            UnaryOp::Ln => self.maths(Maths::Log, &[x]),
            UnaryOp::Log2 => self.maths(Maths::Log2, &[x]),
            UnaryOp::Log10 => {
                let factors = [self.maths(Maths::Log2, &[x]), self.float(LOG10_2)];
                self.value(Op::FMul, Type::Float, &factors)
            }
        }
    }

    /// Divisors and shift counts have been made safe in the MIR.
    fn binary(&mut self, op: BinaryOp, x: Word, y: Word) -> Word {
        let (op, ty) = match op {
            BinaryOp::Add | BinaryOp::WrappingAdd => (Op::IAdd, Type::Int),
            BinaryOp::Sub | BinaryOp::WrappingSub => (Op::ISub, Type::Int),
            BinaryOp::Mul | BinaryOp::WrappingMul => (Op::IMul, Type::Int),
            BinaryOp::Div => (Op::SDiv, Type::Int),
            BinaryOp::Shl => (Op::ShiftLeftLogical, Type::Int),
            BinaryOp::Shr => (Op::ShiftRightArithmetic, Type::Int),
            BinaryOp::ShrUnsigned => (Op::ShiftRightLogical, Type::Int),
            BinaryOp::RotateLeft => return self.rotate_left(x, y),
            // The arithmetic of a shader wraps around, and so never fails.
            BinaryOp::AddOverflows | BinaryOp::SubOverflows | BinaryOp::MulOverflows => {
                return self.int(0);
            }
            BinaryOp::BitAnd => (Op::BitwiseAnd, Type::Int),
            BinaryOp::BitOr => (Op::BitwiseOr, Type::Int),
            BinaryOp::BitXor => (Op::BitwiseXor, Type::Int),
            BinaryOp::FloatAdd => (Op::FAdd, Type::Float),
            BinaryOp::FloatSub => (Op::FSub, Type::Float),
            BinaryOp::FloatMul => (Op::FMul, Type::Float),
            BinaryOp::FloatDiv => (Op::FDiv, Type::Float),
            BinaryOp::FloatRem => (Op::FRem, Type::Float),
            BinaryOp::Pow => return self.power(x, y),
            BinaryOp::Atan2 => return self.maths(Maths::Atan2, &[x, y]),
            BinaryOp::Hypot => return self.hypot(x, y),
            // Vulkan leaves `OpSRem` undefined for negative numbers.
            BinaryOp::Rem => {
                let quotient = self.binary(BinaryOp::Div, x, y);
                let whole = self.binary(BinaryOp::Mul, quotient, y);
                return self.binary(BinaryOp::Sub, x, whole);
            }
        };
        self.value(op, ty, &[x, y])
    }

    /// Vulkan counts the bits of 32-bit numbers only.
    fn count_ones(&mut self, x: Word) -> Word {
        let half_width = self.int(32);
        let upper = self.binary(BinaryOp::Shr, x, half_width);
        let counts = [x, upper].map(|half| {
            let half = self.value(Op::UConvert, Type::U32, &[half]);
            let count = self.value(Op::BitCount, Type::U32, &[half]);
            self.value(Op::SConvert, Type::Int, &[count])
        });
        // Mesa 22 compares a widened number with a constant wrongly, so the sum comes last.
        self.value(Op::IAdd, Type::Int, &counts)
    }

    /// Sets every bit below the highest one, and counts those that are left.
    fn leading_zeros(&mut self, x: Word) -> Word {
        let smeared = [1, 2, 4, 8, 16, 32].into_iter().fold(x, |bits, count| {
            let count = self.int(count);
            let shifted = self.binary(BinaryOp::Shr, bits, count);
            self.binary(BinaryOp::BitOr, bits, shifted)
        });
        let zeros = self.unary(UnaryOp::BitNot, smeared);
        self.count_ones(zeros)
    }

    /// The bits below the lowest one are those that subtracting 1 sets.
    fn trailing_zeros(&mut self, x: Word) -> Word {
        let one = self.int(1);
        let (less, clear) = (
            self.binary(BinaryOp::Sub, x, one),
            self.unary(UnaryOp::BitNot, x),
        );
        let zeros = self.binary(BinaryOp::BitAnd, less, clear);
        self.count_ones(zeros)
    }

    fn rotate_left(&mut self, x: Word, count: Word) -> Word {
        let (mask, back) = (self.int(63), self.unary(UnaryOp::Neg, count));
        let [high, low] =
            [(BinaryOp::Shl, count), (BinaryOp::ShrUnsigned, back)].map(|(op, count)| {
                let count = self.binary(BinaryOp::BitAnd, count, mask);
                self.binary(op, x, count)
            });
        self.binary(BinaryOp::BitOr, high, low)
    }

    /// The standard `Pow` is undefined for a negative base.
    fn cube_root(&mut self, x: Word) -> Word {
        let operands = [self.maths(Maths::FAbs, &[x]), self.float(1.0 / 3.0)];
        let (root, sign) = (
            self.maths(Maths::Pow, &operands),
            self.maths(Maths::FSign, &[x]),
        );
        self.binary(BinaryOp::FloatMul, root, sign)
    }

    /// It squares the ratio of the sides, as the square of a side may overflow.
    fn hypot(&mut self, x: Word, y: Word) -> Word {
        let sides = [x, y].map(|side| self.maths(Maths::FAbs, &[side]));
        let [long, short] = [Maths::FMax, Maths::FMin].map(|pick| self.maths(pick, &sides));
        let (ratio, one) = (
            self.binary(BinaryOp::FloatDiv, short, long),
            self.float(1.0),
        );
        let square = self.binary(BinaryOp::FloatMul, ratio, ratio);
        let sum = self.binary(BinaryOp::FloatAdd, square, one);
        let factor = self.maths(Maths::Sqrt, &[sum]);
        let length = self.binary(BinaryOp::FloatMul, long, factor);
        let is_flat = self.test(short, Op::FOrdEqual, 0.0);
        self.choose(is_flat, long, length)
    }

    fn saturate(&mut self, x: Word) -> Word {
        let converted = self.value(Op::ConvertFToS, Type::Int, &[x]);
        let limit = -(i64::MIN as f64);
        let cases = [
            (self.test(x, Op::FOrdGreaterThanEqual, limit), i64::MAX),
            (self.test(x, Op::FOrdLessThan, -limit), i64::MIN),
            (self.value(Op::IsNan, Type::Bool, &[x]), 0),
        ];
        cases
            .into_iter()
            .fold(converted, |otherwise, (cond, value)| {
                let value = self.int(value);
                self.value(Op::Select, Type::Int, &[cond, value, otherwise])
            })
    }

    /// Mesa 22's `Trunc` can lose the sign of a zero, and leave a large double as it is.
    fn trunc(&mut self, x: Word) -> Word {
        let [up, down] = [Maths::Ceil, Maths::Floor].map(|rounding| self.maths(rounding, &[x]));
        let is_negative = self.test(x, Op::FOrdLessThan, 0.0);
        self.choose(is_negative, up, down)
    }

    /// The standard `Round` may send a half either way.
    fn round(&mut self, x: Word) -> Word {
        let whole = self.trunc(x);
        let fraction = self.binary(BinaryOp::FloatSub, x, whole);
        let cases = [
            (Op::FOrdGreaterThanEqual, 1.0),
            (Op::FOrdLessThanEqual, -1.0),
        ];
        cases.into_iter().fold(whole, |otherwise, (op, sign)| {
            let (cond, step) = (self.test(fraction, op, sign / 2.0), self.float(sign));
            let further = self.binary(BinaryOp::FloatAdd, whole, step);
            self.choose(cond, further, otherwise)
        })
    }

    /// The standard `Pow` is undefined for a negative base, and for zero to the power zero.
    fn power(&mut self, base: Word, exponent: Word) -> Word {
        let magnitude = self.maths(Maths::FAbs, &[base]);
        let positive = self.maths(Maths::Pow, &[magnitude, exponent]);
        let negative = self.unary(UnaryOp::FloatNeg, positive);

        let [half, one, nan] = [0.5, 1.0, f64::NAN].map(|value| self.float(value));
        let halved = self.binary(BinaryOp::FloatMul, exponent, half);
        let parity = self.maths(Maths::Fract, &[halved]);
        let is_odd = self.test(parity, Op::FOrdEqual, 0.5);
        let is_even = self.test(parity, Op::FOrdEqual, 0.0);
        let of_negative = self.choose(is_odd, negative, nan);
        let of_negative = self.choose(is_even, positive, of_negative);

        let is_negative = self.test(base, Op::FOrdLessThan, 0.0);
        let result = self.choose(is_negative, of_negative, positive);
        let is_zeroth = self.test(exponent, Op::FOrdEqual, 0.0);
        self.choose(is_zeroth, one, result)
    }

    fn test(&mut self, x: Word, op: Op, constant: f64) -> Word {
        let constant = self.float(constant);
        self.value(op, Type::Bool, &[x, constant])
    }

    fn choose(&mut self, cond: Word, then: Word, otherwise: Word) -> Word {
        self.value(Op::Select, Type::Float, &[cond, then, otherwise])
    }
}
