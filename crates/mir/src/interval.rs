//! Interval arithmetic: the least and the greatest value that a word can have.
//!
//! If `a` is in 0..=255 and `b` in 1..=2, then `a * b` is in 0..=510, and so cannot overflow. See
//! Moore, *Interval Analysis* (1966).
//!
//! A reference counts as 0 if it is null and as some positive number if it is not.

use crate::{BinaryOp, Operand, Rvalue, Scalar, Stride, UnaryOp};

/// Never empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interval {
    pub min: i64,
    pub max: i64,
}

impl Interval {
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);
    pub const BOOL: Self = Self::new(0, 1);
    pub const NOT_NULL: Self = Self::new(1, i64::MAX);
    /// No machine has the memory for more elements.
    pub const LENGTH: Self = Self::new(0, 1 << 56);
    pub(crate) const BYTE: Self = Self::new(0, 255);

    pub const fn new(min: i64, max: i64) -> Self {
        Self { min, max }
    }

    pub const fn only(value: i64) -> Self {
        Self::new(value, value)
    }

    pub fn of_scalar(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Ref => Self::new(0, i64::MAX),
            Scalar::Int | Scalar::Float => Self::ANY,
        }
    }

    pub fn of_constant(operand: Operand) -> Self {
        match operand {
            Operand::Int(value) => Self::only(value),
            Operand::Null => Self::only(0),
            Operand::Constant(_) => Self::NOT_NULL,
            Operand::Local(_) | Operand::Float(_) | Operand::Function(_) => Self::ANY,
        }
    }

    /// What the operation can give when it does not fail.
    pub fn of_rvalue(rvalue: &Rvalue, of: impl Fn(Operand) -> Self) -> Self {
        match *rvalue {
            Rvalue::Use(value) => of(value),
            Rvalue::Unary(UnaryOp::Neg, value) => binary(BinaryOp::Sub, Self::only(0), of(value)),
            Rvalue::Unary(
                UnaryOp::CountOnes | UnaryOp::LeadingZeros | UnaryOp::TrailingZeros,
                _,
            ) => Self::new(0, 64),
            Rvalue::Binary(op, lhs, rhs) => binary(op, of(lhs), of(rhs)),
            Rvalue::Compare(_) => Self::BOOL,
            Rvalue::Tag(_) => Self::new(0, u32::MAX.into()),
            Rvalue::Len(_) | Rvalue::StringLen(_) | Rvalue::KeyCount(_) => Self::LENGTH,
            Rvalue::StringByte(..) => Self::BYTE,
            Rvalue::Item(item) if item.stride == Stride::Byte => Self::BYTE,
            Rvalue::NewRecord(..) | Rvalue::NewList(..) => Self::NOT_NULL,
            _ => Self::ANY,
        }
    }

    pub fn single(self) -> Option<i64> {
        (self.min == self.max).then_some(self.min)
    }

    pub fn contains(self, value: i64) -> bool {
        (self.min..=self.max).contains(&value)
    }

    pub fn is_within(self, other: Self) -> bool {
        self.union(other) == other
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        (min <= max).then_some(Self::new(min, max))
    }

    /// Whether an addition, subtraction or multiplication always fits in a word.
    pub fn never_overflows(op: BinaryOp, lhs: Self, rhs: Self) -> bool {
        exact(op, lhs, rhs).is_some_and(|ends| ends.iter().all(|&end| i64::try_from(end).is_ok()))
    }
}

pub(crate) fn binary(op: BinaryOp, lhs: Interval, rhs: Interval) -> Interval {
    use BinaryOp::*;

    let is_natural = lhs.min >= 0 && rhs.min >= 0;
    match op {
        WrappingAdd | WrappingSub | WrappingMul | Shl
            if !Interval::never_overflows(op, lhs, rhs) =>
        {
            Interval::ANY
        }
        Add | Sub | Mul | WrappingAdd | WrappingSub | WrappingMul | Shl => {
            let clamp = |end: i128| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
            exact(op, lhs, rhs).map_or(Interval::ANY, |[min, max]| {
                Interval::new(clamp(min), clamp(max))
            })
        }
        AddOverflows if Interval::never_overflows(Add, lhs, rhs) => Interval::only(0),
        SubOverflows if Interval::never_overflows(Sub, lhs, rhs) => Interval::only(0),
        MulOverflows if Interval::never_overflows(Mul, lhs, rhs) => Interval::only(0),
        AddOverflows | SubOverflows | MulOverflows => Interval::BOOL,
        Div if rhs.min > 0 => Interval::new(
            (lhs.min / rhs.min).min(lhs.min / rhs.max),
            (lhs.max / rhs.min).max(lhs.max / rhs.max),
        ),
        Div if is_natural => Interval::new(0, lhs.max),
        Rem => {
            let divisor = rhs.min.unsigned_abs().max(rhs.max.unsigned_abs());
            let most = divisor.saturating_sub(1) as i64;
            Interval::new(if lhs.min < 0 { -most } else { 0 }, most)
        }
        Shr => match rhs.single() {
            Some(count @ 0..64) => Interval::new(lhs.min >> count, lhs.max >> count),
            _ => lhs.union(Interval::only(0)),
        },
        ShrUnsigned if (1..64).contains(&rhs.min) => Interval::new(0, i64::MAX >> (rhs.min - 1)),
        BitAnd if is_natural => Interval::new(0, lhs.max.min(rhs.max)),
        BitAnd if lhs.min >= 0 => Interval::new(0, lhs.max),
        BitAnd if rhs.min >= 0 => Interval::new(0, rhs.max),
        BitOr | BitXor if is_natural => {
            let unused_bits = (lhs.max | rhs.max).leading_zeros();
            Interval::new(0, i64::MAX >> (unused_bits - 1))
        }
        _ => Interval::ANY,
    }
}

/// The ends of the result, if numbers had no limit.
fn exact(op: BinaryOp, lhs: Interval, rhs: Interval) -> Option<[i128; 2]> {
    let [a, b, c, d] = [lhs.min, lhs.max, rhs.min, rhs.max].map(i128::from);
    let product = |c: i128, d: i128| {
        let (low, high) = ([a * c, a * d], [b * c, b * d]);
        [
            low[0].min(low[1]).min(high[0]).min(high[1]),
            low[0].max(low[1]).max(high[0]).max(high[1]),
        ]
    };
    match op {
        BinaryOp::Add | BinaryOp::WrappingAdd => Some([a + c, b + d]),
        BinaryOp::Sub | BinaryOp::WrappingSub => Some([a - d, b - c]),
        BinaryOp::Mul | BinaryOp::WrappingMul => Some(product(c, d)),
        BinaryOp::Shl if c >= 0 && d < 64 => Some(product(1 << c, 1 << d)),
        _ => None,
    }
}
