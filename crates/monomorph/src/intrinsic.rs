//! The library functions that are declared without a body because they are MIR statements.

use mir::{BinaryOp, CompareOp, Item, Operand, Rvalue, Scalar, StmtKind, UnaryOp};
use smallvec::smallvec;
use types::{BuiltinTrait, FnRef, Ty};

use crate::Words;
use crate::code::{Emitter, Structured};

impl Emitter<'_, '_> {
    /// Writes the function of this name in place. `None` means that it is a native function.
    pub(crate) fn intrinsic(
        &mut self,
        name: &str,
        function: &FnRef,
        args: &[Operand],
        result: &Ty,
    ) -> Option<Words> {
        if let Some(rvalue) = rvalue(name, args) {
            let scalar = self.ctx.scalars(result)[0];
            return Some(smallvec![self.assign(scalar, rvalue)]);
        }
        let first_param = self.ctx.db.signature(function.function).params().first()?;
        let ty = &first_param.substitute(&function.args);
        let halves = || args.split_at(args.len() / 2);
        match name {
            "panic" => self.emit(StmtKind::Fail(args[0])),
            "same" => return Some(smallvec![self.same(ty, halves().0, halves().1)]),
            "_less" => return Some(smallvec![self.less(ty, halves().0, halves().1)]),
            "_show" => {
                let (&pieces, value) = args.split_last()?;
                self.show(ty, value, pieces);
            }
            "Range::_start" | "Char::_from" => return Some(smallvec![args[0]]),
            "Range::_end" => return Some(smallvec![args[1]]),
            "Range::_is_inclusive" => return Some(smallvec![args[2]]),
            "List::_is_plain" => {
                return Some(smallvec![Operand::Int(self.is_plain(&ty.args()[0]).into())]);
            }
            "List::push" => self.push(ty, args[0], &args[1..]),
            "List::_shrink" => self.emit(StmtKind::Truncate {
                list: args[0],
                len: args[1],
            }),
            "Map::_is_live" | "Set::_is_live" => {
                let item = self.item(ty, args[0], args[1]);
                let mark = self.assign(Scalar::Int, Rvalue::Item(item));
                return Some(smallvec![self.test(CompareOp::Ne, mark, Operand::Int(0))]);
            }
            "List::_get" | "Map::_key" | "Set::_key" | "Map::_value" => {
                let item = self.part_of_element(name, ty, args);
                return Some(self.read_item(item, result));
            }
            "List::_set" | "Map::_set_value" => {
                let item = self.part_of_element(name, ty, args);
                self.write_item(item, &args[2..]);
            }
            _ => return None,
        }
        Some(self.zeros(result))
    }

    /// A list's element, or the key or the value in a map's entry.
    fn part_of_element(&mut self, name: &str, ty: &Ty, args: &[Operand]) -> Item {
        let slot = match ty {
            Ty::List(_) => 0,
            _ if name.ends_with("_key") => 1,
            _ => 1 + self.ctx.scalars(&ty.args()[0]).len() as u32,
        };
        Item {
            slot,
            ..self.item(ty, args[0], args[1])
        }
    }

    fn same(&mut self, ty: &Ty, lhs: &[Operand], rhs: &[Operand]) -> Operand {
        if self.ctx.is_shared(ty) {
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
            Ty::Tuple(items) => {
                self.ctx.scalars(ty).len() >= items.len().max(1)
                    && items
                        .iter()
                        .all(|item| !matches!(item, Ty::Tuple(_)) && self.is_plain(item))
            }
            _ => false,
        };
        is_builtin && self.ctx.db.own_method(ty, BuiltinTrait::Ord).is_none()
    }
}

/// The intrinsics that are one operation on their arguments.
fn rvalue(name: &str, args: &[Operand]) -> Option<Rvalue> {
    let unary = |op| Rvalue::Unary(op, args[0]);
    let binary = |op| Rvalue::Binary(op, args[0], args[1]);
    Some(match name {
        "Int::wrapping_add" => binary(BinaryOp::WrappingAdd),
        "Int::wrapping_sub" => binary(BinaryOp::WrappingSub),
        "Int::wrapping_mul" => binary(BinaryOp::WrappingMul),
        "Int::count_ones" => unary(UnaryOp::CountOnes),
        "Float::abs" => unary(UnaryOp::FloatAbs),
        "Float::sqrt" => unary(UnaryOp::Sqrt),
        "Float::floor" => unary(UnaryOp::Floor),
        "Float::ceil" => unary(UnaryOp::Ceil),
        "Float::round" => unary(UnaryOp::Round),
        "Float::trunc" => unary(UnaryOp::Trunc),
        "Float::sin" => unary(UnaryOp::Sin),
        "Float::cos" => unary(UnaryOp::Cos),
        "Float::tan" => unary(UnaryOp::Tan),
        "Float::exp" => unary(UnaryOp::Exp),
        "Float::ln" => unary(UnaryOp::Ln),
        "Float::log2" => unary(UnaryOp::Log2),
        "Float::log10" => unary(UnaryOp::Log10),
        "Float::pow" => binary(BinaryOp::Pow),
        "Float::atan2" => binary(BinaryOp::Atan2),
        "String::len" => Rvalue::StringLen(args[0]),
        "String::_byte" => Rvalue::StringByte(args[0], args[1]),
        "List::len" | "Map::_entry_count" | "Set::_entry_count" => Rvalue::Len(args[0]),
        "Map::len" | "Set::len" => Rvalue::KeyCount(args[0]),
        "Map::_version" | "Set::_version" => Rvalue::KeyVersion(args[0]),
        _ => return None,
    })
}
