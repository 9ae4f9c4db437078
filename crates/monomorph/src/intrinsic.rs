//! The library functions that are declared without a body because they are MIR statements.
//!
//! An intrinsic is expanded where it is called, so `x.sqrt()` is one `Sqrt` operation and no call.
//! Some depend on a type and not on a value: `_is_plain` becomes a constant for each kind of list.

use mir::{BinaryOp, CompareOp, Intrinsic, Item, Operand, Rvalue, Scalar, StmtKind, UnaryOp};
use smallvec::smallvec;
use types::{BuiltinTrait, FnRef, Ty};

use crate::Words;
use crate::code::{Emitter, Structured};
use crate::repr::Field;
use crate::value_structs::Obstacle;

impl Emitter<'_, '_> {
    /// Writes the statements of an intrinsic in place of its call.
    pub(crate) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        function: &FnRef,
        args: &[Operand],
        result: &Ty,
    ) -> Words {
        use Intrinsic::*;
        // The type of the first argument, which for a method is `self`.
        let ty = &self.ctx.db.signature(function.function).params()[0].substitute(&function.args);
        let unary = |op| Rvalue::Unary(op, args[0]);
        let binary = |op| Rvalue::Binary(op, args[0], args[1]);
        let halves = || args.split_at(args.len() / 2);
        let rvalue = match intrinsic {
            IntWrappingAdd => binary(BinaryOp::WrappingAdd),
            IntWrappingSub => binary(BinaryOp::WrappingSub),
            IntWrappingMul => binary(BinaryOp::WrappingMul),
            IntCountOnes => unary(UnaryOp::CountOnes),
            IntLeadingZeros => unary(UnaryOp::LeadingZeros),
            IntTrailingZeros => unary(UnaryOp::TrailingZeros),
            IntShiftRightUnsigned => binary(BinaryOp::ShrUnsigned),
            IntRotateLeft => binary(BinaryOp::RotateLeft),
            FloatAbs => unary(UnaryOp::FloatAbs),
            FloatSqrt => unary(UnaryOp::Sqrt),
            FloatFloor => unary(UnaryOp::Floor),
            FloatCeil => unary(UnaryOp::Ceil),
            FloatRound => unary(UnaryOp::Round),
            FloatTrunc => unary(UnaryOp::Trunc),
            FloatSin => unary(UnaryOp::Sin),
            FloatCos => unary(UnaryOp::Cos),
            FloatTan => unary(UnaryOp::Tan),
            FloatExp => unary(UnaryOp::Exp),
            FloatLn => unary(UnaryOp::Ln),
            FloatLog2 => unary(UnaryOp::Log2),
            FloatLog10 => unary(UnaryOp::Log10),
            FloatAsin => unary(UnaryOp::Asin),
            FloatAcos => unary(UnaryOp::Acos),
            FloatAtan => unary(UnaryOp::Atan),
            FloatSinh => unary(UnaryOp::Sinh),
            FloatCosh => unary(UnaryOp::Cosh),
            FloatTanh => unary(UnaryOp::Tanh),
            FloatCbrt => unary(UnaryOp::Cbrt),
            FloatPow => binary(BinaryOp::Pow),
            FloatAtan2 => binary(BinaryOp::Atan2),
            FloatHypot => binary(BinaryOp::Hypot),
            StringLen => Rvalue::StringLen(args[0]),
            StringByte => Rvalue::StringByte(args[0], args[1]),
            ListLen | MapEntryCount => Rvalue::Len(args[0]),
            MapLen => Rvalue::KeyCount(args[0]),
            MapVersion => Rvalue::KeyVersion(args[0]),

            CharFrom | RangeStart => return smallvec![args[0]],
            RangeEnd => return smallvec![args[1]],
            RangeIsInclusive => return smallvec![args[2]],
            Same => return smallvec![self.same(ty, halves().0, halves().1)],
            ComputedDefault => return self.computed_default(function, args[1]),
            Less => return smallvec![self.less(ty, halves().0, halves().1)],
            ListIsPlain => return smallvec![Operand::Int(self.is_plain(&ty.args()[0]).into())],
            ListIsOfStrings => return smallvec![Operand::Int((ty.args()[0] == Ty::String).into())],
            MapIsLive => {
                let item = self.item(ty, args[0], args[1]);
                let mark = self.assign(Scalar::Int, Rvalue::Item(item));
                return smallvec![self.test(CompareOp::Ne, mark, Operand::Int(0))];
            }
            ListGet | MapKey | MapValue => {
                let item = self.part_of_element(intrinsic, ty, args);
                return self.read_item(item, result);
            }
            ListSet | MapSetValue => {
                let item = self.part_of_element(intrinsic, ty, args);
                self.write_item(item, &args[2..]);
                return Words::new();
            }
            BytesSetChecked => {
                let item = Item {
                    is_checked: true,
                    ..self.item(ty, args[0], args[1])
                };
                self.write_item(item, &args[2..]);
                return Words::new();
            }
            ListPush => {
                self.push(ty, args[0], &args[1..]);
                return Words::new();
            }
            ListShrink => {
                let (list, len) = (args[0], args[1]);
                self.emit(StmtKind::Truncate { list, len });
                return Words::new();
            }
            Show => {
                let (value, pieces) = args.split_at(args.len() - 1);
                self.show(ty, value, pieces[0]);
                return Words::new();
            }
            Panic => {
                self.emit(StmtKind::Fail(args[0]));
                return self.zeros(result);
            }
        };
        let scalar = self.ctx.scalars(result)[0];
        smallvec![self.assign(scalar, rvalue)]
    }

    /// A list's element, or the key or the value in a map's entry, which starts with one other word.
    fn part_of_element(&mut self, intrinsic: Intrinsic, ty: &Ty, args: &[Operand]) -> Item {
        let slot = match intrinsic {
            Intrinsic::ListGet | Intrinsic::ListSet => 0,
            Intrinsic::MapKey => 1,
            _ => 1 + self.ctx.scalars(&ty.args()[0]).len() as u32,
        };
        Item {
            slot,
            ..self.item(ty, args[0], args[1])
        }
    }

    fn same(&mut self, ty: &Ty, lhs: &[Operand], rhs: &[Operand]) -> Operand {
        self.object_to_value(ty, Obstacle::AskedSame);
        if self.ctx.is_shared(ty) || self.ctx.is_candidate(ty) {
            self.ctx.note_identity(ty);
            return self.test(CompareOp::Eq, lhs[0], rhs[0]);
        }
        let ty = self.ctx.db.display(ty, &[]);
        self.fail(&format!(
            "`same` compares structs, lists, maps and sets, but not `{ty}`"
        ));
        Operand::Int(0)
    }

    /// Whether the runtime can order the type by its words alone.
    fn is_plain(&mut self, ty: &Ty) -> bool {
        let is_builtin = match ty {
            Ty::Int | Ty::Float | Ty::Char | Ty::Bool | Ty::String => true,
            _ if matches!(ty, Ty::Tuple(_)) || self.ctx.is_flat_struct(ty) => {
                let fields = &self.ctx.compound(ty).variants[0].fields;
                self.ctx.scalars(ty).len() >= fields.len().max(1)
                    && fields.iter().all(|Field { ty, .. }| {
                        !matches!(ty, Ty::Tuple(_) | Ty::Adt(..)) && self.is_plain(ty)
                    })
            }
            _ => false,
        };
        is_builtin && self.ctx.db.own_method(ty, BuiltinTrait::Ord).is_none()
    }
}
