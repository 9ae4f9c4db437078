//! Instruction selection: picks the instruction for a computation or a comparison.
//!
//! An interpreter pays for each instruction that it dispatches, so fewer and larger ones are quicker:
//!
//! ```text
//! x = 1 + y                       add_imm         x = y + 1
//! t = a *. b; x = t +. c          float_mul_add   x = a * b + c
//! ```
//!
//! The second is a *superinstruction*: see Proebsting, *Optimizing an ANSI C Interpreter with
//! Superoperators* (1995).

use mir::{BinaryOp, CompareOp, Cond, Operand, Rvalue, Scalar, StmtKind, Stride, UnaryOp};
use runtime::abi::Cell;

use super::lower::{Lower, load};
use crate::instr::{Dst, Header, Instr, Label, RecordSlot};

impl Lower<'_> {
    pub(super) fn rvalue(&mut self, dst: Dst, rvalue: &Rvalue) -> Instr {
        match *rvalue {
            Rvalue::Use(operand) => load(dst, operand),
            Rvalue::Unary(op, operand) => self.unary(dst, op, operand),
            Rvalue::Binary(op, lhs, rhs) => {
                let mut short = self.with_immediate(dst, op, lhs, rhs);
                if short.is_none() && commutes(op) {
                    short = self.with_immediate(dst, op, rhs, lhs);
                }
                short.unwrap_or_else(|| self.binary(dst, op, lhs, rhs))
            }
            Rvalue::Compare(cond) => self.compare(dst, cond),
            Rvalue::Field { object, slot, .. } => Instr::Field {
                dst,
                object: self.src(object),
                slot: RecordSlot(slot),
            },
            Rvalue::Tag(object) => Instr::Tag {
                dst,
                object: self.src(object),
            },
            // The test of the index costs too little to be worth a second set of instructions.
            Rvalue::Item(item) => {
                let (list, index) = (self.src(item.list), self.src(item.index));
                match item.stride {
                    Stride::Byte => Instr::Byte { dst, list, index },
                    Stride::Words(1) => Instr::Item { dst, list, index },
                    Stride::Words(words) => Instr::Part {
                        dst,
                        list,
                        index,
                        words,
                        slot: item.slot,
                    },
                }
            }
            Rvalue::Len(object) => Instr::Len {
                dst,
                object: self.src(object),
            },
            Rvalue::StringLen(object) => Instr::StringLen {
                dst,
                object: self.src(object),
            },
            Rvalue::StringByte(object, index) => Instr::StringByte {
                dst,
                object: self.src(object),
                index: self.src(index),
            },
            Rvalue::KeyCount(object) => Instr::KeyCount {
                dst,
                object: self.src(object),
            },
            Rvalue::KeyVersion(object) => Instr::KeyVersion {
                dst,
                object: self.src(object),
            },
            Rvalue::Global(global) => Instr::Global { dst, global },
            Rvalue::NewRecord(layout, ref slots) => {
                let srcs = self.srcs(slots);
                match Cell::of_record(layout, &self.program[layout]) {
                    Some(Cell {
                        header,
                        bytes,
                        class,
                    }) => Instr::NewRecord {
                        dst,
                        header: Header(header),
                        class,
                        bytes: bytes as u16,
                        srcs,
                    },
                    None => Instr::NewLarge { dst, layout, srcs },
                }
            }
            Rvalue::NewList(layout, capacity) => Instr::NewList {
                dst,
                layout,
                capacity,
            },
        }
    }

    fn unary(&mut self, dst: Dst, op: UnaryOp, operand: Operand) -> Instr {
        let a = self.src(operand);
        match op {
            UnaryOp::Neg => Instr::Neg { dst, a },
            UnaryOp::BitNot => Instr::XorImm { dst, a, b: -1 },
            UnaryOp::CountOnes => Instr::CountOnes { dst, a },
            UnaryOp::LeadingZeros => Instr::LeadingZeros { dst, a },
            UnaryOp::TrailingZeros => Instr::TrailingZeros { dst, a },
            UnaryOp::IntToFloat => Instr::ToFloat { dst, a },
            UnaryOp::FloatToInt => Instr::ToInt { dst, a },
            UnaryOp::FloatNeg => Instr::FloatNeg { dst, a },
            UnaryOp::FloatAbs => Instr::FloatAbs { dst, a },
            UnaryOp::Sqrt => Instr::Sqrt { dst, a },
            UnaryOp::Floor => Instr::Floor { dst, a },
            UnaryOp::Ceil => Instr::Ceil { dst, a },
            UnaryOp::Trunc => Instr::Trunc { dst, a },
            UnaryOp::Round => Instr::Round { dst, a },
            UnaryOp::Sin => Instr::Sin { dst, a },
            UnaryOp::Cos => Instr::Cos { dst, a },
            UnaryOp::Tan => Instr::Tan { dst, a },
            UnaryOp::Exp => Instr::Exp { dst, a },
            UnaryOp::Ln => Instr::Ln { dst, a },
            UnaryOp::Log2 => Instr::Log2 { dst, a },
            UnaryOp::Log10 => Instr::Log10 { dst, a },
            UnaryOp::Asin => Instr::Asin { dst, a },
            UnaryOp::Acos => Instr::Acos { dst, a },
            UnaryOp::Atan => Instr::Atan { dst, a },
            UnaryOp::Sinh => Instr::Sinh { dst, a },
            UnaryOp::Cosh => Instr::Cosh { dst, a },
            UnaryOp::Tanh => Instr::Tanh { dst, a },
            UnaryOp::Cbrt => Instr::Cbrt { dst, a },
        }
    }

    fn binary(&mut self, dst: Dst, op: BinaryOp, lhs: Operand, rhs: Operand) -> Instr {
        let (a, b) = (self.src(lhs), self.src(rhs));
        match op {
            BinaryOp::Add => Instr::Add { dst, a, b },
            BinaryOp::Sub => Instr::Sub { dst, a, b },
            BinaryOp::Mul => Instr::Mul { dst, a, b },
            BinaryOp::Div => Instr::Div { dst, a, b },
            BinaryOp::Rem => Instr::Rem { dst, a, b },
            BinaryOp::Shl => Instr::Shl { dst, a, b },
            BinaryOp::Shr => Instr::Shr { dst, a, b },
            BinaryOp::ShrUnsigned => Instr::ShrUnsigned { dst, a, b },
            BinaryOp::RotateLeft => Instr::RotateLeft { dst, a, b },
            BinaryOp::WrappingAdd => Instr::WrapAdd { dst, a, b },
            BinaryOp::WrappingSub => Instr::WrapSub { dst, a, b },
            BinaryOp::WrappingMul => Instr::WrapMul { dst, a, b },
            BinaryOp::AddOverflows => Instr::AddOverflows { dst, a, b },
            BinaryOp::SubOverflows => Instr::SubOverflows { dst, a, b },
            BinaryOp::MulOverflows => Instr::MulOverflows { dst, a, b },
            BinaryOp::BitAnd => Instr::And { dst, a, b },
            BinaryOp::BitOr => Instr::Or { dst, a, b },
            BinaryOp::BitXor => Instr::Xor { dst, a, b },
            BinaryOp::FloatAdd => Instr::FloatAdd { dst, a, b },
            BinaryOp::FloatSub => Instr::FloatSub { dst, a, b },
            BinaryOp::FloatMul => Instr::FloatMul { dst, a, b },
            BinaryOp::FloatDiv => Instr::FloatDiv { dst, a, b },
            BinaryOp::FloatRem => Instr::FloatRem { dst, a, b },
            BinaryOp::Pow => Instr::Pow { dst, a, b },
            BinaryOp::Atan2 => Instr::Atan2 { dst, a, b },
            BinaryOp::Hypot => Instr::Hypot { dst, a, b },
        }
    }

    /// The form that holds its right operand itself, if there is one.
    fn with_immediate(
        &mut self,
        dst: Dst,
        op: BinaryOp,
        lhs: Operand,
        rhs: Operand,
    ) -> Option<Instr> {
        let (Operand::Local(_), Operand::Int(b)) = (lhs, rhs) else {
            return None;
        };
        let a = self.src(lhs);
        let count = u32::try_from(b).ok().filter(|count| *count < 64);
        let divisor = u32::try_from(b).ok().filter(|divisor| *divisor >= 2);
        let inverse = divisor.map(|divisor| (u64::MAX / u64::from(divisor) + 1) as i64);
        Some(match op {
            BinaryOp::Add => Instr::AddImm { dst, a, b },
            BinaryOp::Sub => Instr::SubImm { dst, a, b },
            BinaryOp::Mul => Instr::MulImm { dst, a, b },
            BinaryOp::Div => Instr::DivImm {
                dst,
                a,
                b: divisor?,
                inverse: inverse?,
            },
            BinaryOp::Rem => Instr::RemImm {
                dst,
                a,
                b: divisor?,
                inverse: inverse?,
            },
            BinaryOp::Shl => Instr::ShlImm { dst, a, b: count? },
            BinaryOp::Shr => Instr::ShrImm { dst, a, b: count? },
            BinaryOp::ShrUnsigned => Instr::ShrUnsignedImm { dst, a, b: count? },
            BinaryOp::RotateLeft => Instr::RotateLeftImm {
                dst,
                a,
                b: b as u32 % 64,
            },
            BinaryOp::WrappingAdd => Instr::WrapAddImm { dst, a, b },
            BinaryOp::WrappingSub => Instr::WrapAddImm {
                dst,
                a,
                b: b.wrapping_neg(),
            },
            BinaryOp::WrappingMul => Instr::WrapMulImm { dst, a, b },
            BinaryOp::BitAnd => Instr::AndImm { dst, a, b },
            BinaryOp::BitXor => Instr::XorImm { dst, a, b },
            _ => return None,
        })
    }

    /// Emits one instruction for two statements, if the first only feeds the second.
    pub(super) fn fuse_float_operations(&mut self, first: &StmtKind, second: &StmtKind) -> bool {
        use BinaryOp::{FloatAdd, FloatMul, FloatSub};
        let (
            &StmtKind::Assign(between, Rvalue::Binary(inner, a, b)),
            &StmtKind::Assign(dest, Rvalue::Binary(outer, lhs, rhs)),
        ) = (first, second)
        else {
            return false;
        };
        let is_left = lhs == Operand::Local(between);
        if !(is_left || rhs == Operand::Local(between)) || !self.is_used_once(between) {
            return false;
        }
        let make: fn(_, _, _, _) -> Instr = match (inner, outer) {
            (FloatMul, FloatAdd) => |dst, a, b, c| Instr::FloatMulAdd { dst, a, b, c },
            (FloatMul, FloatSub) if is_left => |dst, a, b, c| Instr::FloatMulSub { dst, a, b, c },
            (FloatMul, FloatSub) => |dst, a, b, c| Instr::FloatMulFrom { dst, a, b, c },
            (FloatMul, FloatMul) => |dst, a, b, c| Instr::FloatMulMul { dst, a, b, c },
            (FloatAdd, FloatAdd) => |dst, a, b, c| Instr::FloatAddAdd { dst, a, b, c },
            (FloatAdd, FloatMul) => |dst, a, b, c| Instr::FloatAddMul { dst, a, b, c },
            (FloatSub, FloatAdd) => |dst, a, b, c| Instr::FloatSubAdd { dst, a, b, c },
            (FloatSub, FloatMul) => |dst, a, b, c| Instr::FloatSubMul { dst, a, b, c },
            _ => return false,
        };
        let c = if is_left { rhs } else { lhs };
        let instr = make(Dst(dest.0), self.src(a), self.src(b), self.src(c));
        self.emit(instr);
        true
    }

    fn compare(&mut self, dst: Dst, cond: Cond) -> Instr {
        let (a, b) = (self.src(cond.lhs), self.src(cond.rhs));
        match (cond.op, self.function.scalar_of(cond.lhs) == Scalar::Float) {
            (CompareOp::Eq, false) => Instr::Eq { dst, a, b },
            (CompareOp::Ne, false) => Instr::Ne { dst, a, b },
            (CompareOp::Lt, false) => Instr::Lt { dst, a, b },
            (CompareOp::Le, false) => Instr::Le { dst, a, b },
            (CompareOp::Gt, false) => Instr::Lt { dst, a: b, b: a },
            (CompareOp::Ge, false) => Instr::Le { dst, a: b, b: a },
            (CompareOp::Eq, true) => Instr::FloatEq { dst, a, b },
            (CompareOp::Ne, true) => Instr::FloatNe { dst, a, b },
            (CompareOp::Lt, true) => Instr::FloatLt { dst, a, b },
            (CompareOp::Le, true) => Instr::FloatLe { dst, a, b },
            (CompareOp::Gt, true) => Instr::FloatLt { dst, a: b, b: a },
            (CompareOp::Ge, true) => Instr::FloatLe { dst, a: b, b: a },
        }
    }

    /// A jump that is taken when the condition holds.
    pub(super) fn jump_if(&mut self, cond: Cond, to: Label) -> Instr {
        let Cond { op, lhs, rhs } = if cond.lhs.as_local().is_none() {
            cond.mirrored()
        } else {
            cond
        };
        let a = self.src(lhs);
        let immediate = match rhs {
            Operand::Int(value) => Some(value),
            Operand::Null => Some(0),
            _ => None,
        };
        match (op, immediate) {
            (CompareOp::Eq, Some(b)) => return Instr::IfEqImm { a, b, to },
            (CompareOp::Ne, Some(b)) => return Instr::IfNeImm { a, b, to },
            (CompareOp::Lt, Some(b)) => return Instr::IfLtImm { a, b, to },
            (CompareOp::Ge, Some(b)) => return Instr::IfGeImm { a, b, to },
            (CompareOp::Le, Some(b)) if b < i64::MAX => return Instr::IfLtImm { a, b: b + 1, to },
            (CompareOp::Gt, Some(b)) if b < i64::MAX => return Instr::IfGeImm { a, b: b + 1, to },
            _ => {}
        }
        let b = self.src(rhs);
        match (op, self.function.scalar_of(lhs) == Scalar::Float) {
            (CompareOp::Eq, false) => Instr::IfEq { a, b, to },
            (CompareOp::Ne, false) => Instr::IfNe { a, b, to },
            (CompareOp::Lt, false) => Instr::IfLt { a, b, to },
            (CompareOp::Le, false) => Instr::IfLe { a, b, to },
            (CompareOp::Gt, false) => Instr::IfLt { a: b, b: a, to },
            (CompareOp::Ge, false) => Instr::IfLe { a: b, b: a, to },
            (CompareOp::Eq, true) => Instr::IfFloatEq { a, b, to },
            (CompareOp::Ne, true) => Instr::IfFloatNe { a, b, to },
            (CompareOp::Lt, true) => Instr::IfFloatLt { a, b, to },
            (CompareOp::Le, true) => Instr::IfFloatLe { a, b, to },
            (CompareOp::Gt, true) => Instr::IfFloatLt { a: b, b: a, to },
            (CompareOp::Ge, true) => Instr::IfFloatLe { a: b, b: a, to },
        }
    }
}

fn commutes(op: BinaryOp) -> bool {
    use BinaryOp::{Add, BitAnd, BitXor, Mul, WrappingAdd, WrappingMul};
    matches!(op, Add | Mul | WrappingAdd | WrappingMul | BitAnd | BitXor)
}
