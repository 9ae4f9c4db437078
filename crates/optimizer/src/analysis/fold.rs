//! Constant folding and algebraic simplification.
//!
//! ```text
//! 6 * 7       →   42              x + 0       →   x
//! 1 / 0       stays, to fail      x /. 4.0    →   x *. 0.25
//! ```
//!
//! A rule must hold for every input. So `x +. 0.0` stays, because it turns `-0.0` into `0.0`.

use std::cmp::Ordering;

use mir::{BinaryOp, CompareOp, Cond, Constant, FuncId, Layout, Operand, Program, Rvalue, UnaryOp};

/// The constant that the operation gives. One that would fail gives none, and fails when it runs.
pub(crate) fn constant(program: &Program, rvalue: &Rvalue) -> Option<Operand> {
    let text = |operand| match operand {
        Operand::Constant(id) => match &program[id] {
            Constant::String(text) => Some(text.as_bytes()),
            Constant::Empty(..) => None,
        },
        _ => None,
    };
    match *rvalue {
        Rvalue::Use(Operand::Local(_)) => None,
        Rvalue::Use(value) => Some(value),
        Rvalue::Unary(op, value) => unary(op, value),
        Rvalue::Binary(
            BinaryOp::Add | BinaryOp::WrappingAdd,
            Operand::Function(first),
            Operand::Int(offset),
        ) => {
            let id = FuncId(first.0.checked_add(offset.try_into().ok()?)?);
            (id.index() < program.functions.len()).then_some(Operand::Function(id))
        }
        Rvalue::Binary(op, lhs, rhs) => binary(op, lhs, rhs),
        Rvalue::Compare(cond) => compare(cond).map(|holds| Operand::Int(holds.into())),
        Rvalue::StringLen(string) => Some(Operand::Int(text(string)?.len() as i64)),
        Rvalue::StringByte(string, Operand::Int(at)) => {
            let byte = text(string)?.get(usize::try_from(at).ok()?)?;
            Some(Operand::Int((*byte).into()))
        }
        Rvalue::Tag(Operand::Constant(id)) => match program[id] {
            Constant::Empty(layout, _) => tag(&program[layout]),
            Constant::String(_) => None,
        },
        _ => None,
    }
}

pub(crate) fn tag(layout: &Layout) -> Option<Operand> {
    match layout {
        Layout::Record { tag, .. } => Some(Operand::Int((*tag).into())),
        _ => None,
    }
}

pub(crate) fn compare(cond: Cond) -> Option<bool> {
    let order = match (cond.lhs, cond.rhs) {
        (Operand::Int(lhs), Operand::Int(rhs)) => Some(lhs.cmp(&rhs)),
        (Operand::Float(lhs), Operand::Float(rhs)) => {
            f64::from_bits(lhs).partial_cmp(&f64::from_bits(rhs))
        }
        (Operand::Null, Operand::Null) => Some(Ordering::Equal),
        (Operand::Constant(lhs), Operand::Constant(rhs)) if lhs == rhs => Some(Ordering::Equal),
        (Operand::Null, Operand::Constant(_)) | (Operand::Constant(_), Operand::Null) => None,
        _ => return None,
    };
    Some(match cond.op {
        CompareOp::Eq => order.is_some_and(Ordering::is_eq),
        CompareOp::Ne => !order.is_some_and(Ordering::is_eq),
        CompareOp::Lt => order.is_some_and(Ordering::is_lt),
        CompareOp::Le => order.is_some_and(Ordering::is_le),
        CompareOp::Gt => order.is_some_and(Ordering::is_gt),
        CompareOp::Ge => order.is_some_and(Ordering::is_ge),
    })
}

/// The function whose index a constant is. In the rest of a running call that is a plain number.
pub(crate) fn function(program: &Program, index: Operand) -> Option<FuncId> {
    match index {
        Operand::Function(id) => Some(id),
        Operand::Int(number) => {
            let id = FuncId(number.try_into().ok()?);
            let function = program.functions.get(id.index())?;
            (function.is_address_taken && function.generator.is_none()).then_some(id)
        }
        _ => None,
    }
}

/// A cheaper or more regular way to write an operation, with any constant on the right.
pub(crate) fn simplify(op: BinaryOp, lhs: Operand, rhs: Operand) -> Rvalue {
    use BinaryOp::*;
    use Operand::{Float, Int};

    match (op, lhs, rhs) {
        (
            Add | Mul | WrappingAdd | WrappingMul | BitAnd | BitOr | BitXor,
            Int(_),
            Operand::Local(_),
        ) => simplify(op, rhs, lhs),
        (Add | Sub | WrappingAdd | WrappingSub | BitOr | BitXor | Shl | Shr, _, Int(0))
        | (Mul | WrappingMul | Div, _, Int(1))
        | (BitAnd, _, Int(-1)) => Rvalue::Use(lhs),
        (Mul | WrappingMul | BitAnd, _, Int(0)) | (Rem, _, Int(1 | -1)) => Rvalue::Use(Int(0)),
        (Sub | WrappingSub | BitXor, ..) if lhs == rhs => Rvalue::Use(Int(0)),
        (BitAnd | BitOr, ..) if lhs == rhs => Rvalue::Use(lhs),
        (FloatMul, ..) if rhs == Operand::float(1.0) => Rvalue::Use(lhs),
        (FloatMul, ..) if lhs == Operand::float(1.0) => Rvalue::Use(rhs),
        (FloatDiv, _, Float(bits)) => match exact_reciprocal(f64::from_bits(bits)) {
            Some(reciprocal) => simplify(FloatMul, lhs, Operand::float(reciprocal)),
            None => Rvalue::Binary(op, lhs, rhs),
        },
        _ => Rvalue::Binary(op, lhs, rhs),
    }
}

/// Only a power of two has one, so only then does multiplying round as dividing does.
fn exact_reciprocal(divisor: f64) -> Option<f64> {
    let is_power_of_two = divisor.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
    let reciprocal = 1.0 / divisor;
    (is_power_of_two && divisor.is_normal() && reciprocal.is_normal()).then_some(reciprocal)
}

fn unary(op: UnaryOp, operand: Operand) -> Option<Operand> {
    let int = |apply: fn(i64) -> Option<Operand>| match operand {
        Operand::Int(value) => apply(value),
        _ => None,
    };
    let float = |apply: fn(f64) -> f64| Some(Operand::float(apply(as_float(operand)?)));
    match op {
        UnaryOp::Neg => int(|value| value.checked_neg().map(Operand::Int)),
        UnaryOp::BitNot => int(|value| Some(Operand::Int(!value))),
        UnaryOp::CountOnes => int(|value| Some(Operand::Int(value.count_ones().into()))),
        UnaryOp::LeadingZeros => int(|value| Some(Operand::Int(value.leading_zeros().into()))),
        UnaryOp::TrailingZeros => int(|value| Some(Operand::Int(value.trailing_zeros().into()))),
        UnaryOp::IntToFloat => int(|value| Some(Operand::float(value as f64))),
        UnaryOp::FloatToInt => Some(Operand::Int(as_float(operand)? as i64)),
        UnaryOp::FloatNeg => float(|value| -value),
        UnaryOp::FloatAbs => float(f64::abs),
        UnaryOp::Sqrt => float(f64::sqrt),
        UnaryOp::Floor => float(f64::floor),
        UnaryOp::Ceil => float(f64::ceil),
        UnaryOp::Trunc => float(f64::trunc),
        UnaryOp::Round => float(f64::round),
        UnaryOp::Sin => float(f64::sin),
        UnaryOp::Cos => float(f64::cos),
        UnaryOp::Tan => float(f64::tan),
        UnaryOp::Exp => float(f64::exp),
        UnaryOp::Ln => float(f64::ln),
        UnaryOp::Log2 => float(f64::log2),
        UnaryOp::Log10 => float(f64::log10),
        UnaryOp::Asin => float(f64::asin),
        UnaryOp::Acos => float(f64::acos),
        UnaryOp::Atan => float(f64::atan),
        UnaryOp::Sinh => float(f64::sinh),
        UnaryOp::Cosh => float(f64::cosh),
        UnaryOp::Tanh => float(f64::tanh),
        UnaryOp::Cbrt => float(f64::cbrt),
    }
}

fn binary(op: BinaryOp, lhs: Operand, rhs: Operand) -> Option<Operand> {
    let int = |apply: fn(i64, i64) -> Option<i64>| match (lhs, rhs) {
        (Operand::Int(lhs), Operand::Int(rhs)) => apply(lhs, rhs).map(Operand::Int),
        _ => None,
    };
    let float =
        |apply: fn(f64, f64) -> f64| Some(Operand::float(apply(as_float(lhs)?, as_float(rhs)?)));
    match op {
        BinaryOp::Add => int(i64::checked_add),
        BinaryOp::Sub => int(i64::checked_sub),
        BinaryOp::Mul => int(i64::checked_mul),
        BinaryOp::Div => int(i64::checked_div),
        BinaryOp::Rem => int(|a, b| (b != 0).then(|| a.wrapping_rem(b))),
        BinaryOp::Shl => int(|a, b| a.checked_shl(b.try_into().ok()?)),
        BinaryOp::Shr => int(|a, b| a.checked_shr(b.try_into().ok()?)),
        BinaryOp::ShrUnsigned => {
            int(|a, b| Some((a as u64).checked_shr(b.try_into().ok()?)? as i64))
        }
        BinaryOp::RotateLeft => int(|a, b| Some(a.rotate_left(b as u32))),
        BinaryOp::WrappingAdd => int(|a, b| Some(a.wrapping_add(b))),
        BinaryOp::WrappingSub => int(|a, b| Some(a.wrapping_sub(b))),
        BinaryOp::WrappingMul => int(|a, b| Some(a.wrapping_mul(b))),
        BinaryOp::AddOverflows => int(|a, b| Some(a.checked_add(b).is_none().into())),
        BinaryOp::SubOverflows => int(|a, b| Some(a.checked_sub(b).is_none().into())),
        BinaryOp::MulOverflows => int(|a, b| Some(a.checked_mul(b).is_none().into())),
        BinaryOp::BitAnd => int(|a, b| Some(a & b)),
        BinaryOp::BitOr => int(|a, b| Some(a | b)),
        BinaryOp::BitXor => int(|a, b| Some(a ^ b)),
        BinaryOp::FloatAdd => float(|a, b| a + b),
        BinaryOp::FloatSub => float(|a, b| a - b),
        BinaryOp::FloatMul => float(|a, b| a * b),
        BinaryOp::FloatDiv => float(|a, b| a / b),
        BinaryOp::FloatRem => float(|a, b| a % b),
        BinaryOp::Pow => float(f64::powf),
        BinaryOp::Atan2 => float(f64::atan2),
        BinaryOp::Hypot => float(f64::hypot),
    }
}

fn as_float(operand: Operand) -> Option<f64> {
    match operand {
        Operand::Float(bits) => Some(f64::from_bits(bits)),
        _ => None,
    }
}
