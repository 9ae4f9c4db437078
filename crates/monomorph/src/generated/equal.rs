//! `==` by structure.
//!
//! Flat values are compared here, word by word. Anything that may be deep or cyclic goes to the
//! runtime, which walks objects by their layouts and needs no call stack.

use mir::{CompareOp, Cond, Constant, Label, Native, Operand, Rvalue, Scalar};
use types::{BuiltinTrait, Ty};

use crate::code::{Emitter, Structured};
use crate::error::Error;
use crate::repr::Form;

/// A record with more fields is left to the runtime, to keep code small.
const MAX_INLINE_FIELDS: usize = 8;
/// Likewise a longer string literal.
const MAX_INLINE_BYTES: usize = 3;

impl Emitter<'_, '_> {
    pub(crate) fn equal(&mut self, ty: &Ty, lhs: &[Operand], rhs: &[Operand]) -> Operand {
        let db = self.ctx.db;
        // `T: Ord` allows `==`, yet a type that has none may have written its own `cmp`.
        if !db.implements(ty, BuiltinTrait::Eq) {
            let ty = db.display(ty, &[]);
            self.report(Error::NotComparable { ty });
        }
        if *ty != Ty::String && self.code.scalars_of(lhs).contains(&Scalar::Ref) {
            self.note_compared(ty);
        }
        let result = self.copy(&[Operand::Int(0)]);
        self.labelled(|out, unequal| {
            out.break_if_unequal(ty, lhs, rhs, unequal);
            out.set(&result, &[Operand::Int(1)]);
        });
        result[0].into()
    }

    fn break_if_unequal(&mut self, ty: &Ty, lhs: &[Operand], rhs: &[Operand], unequal: Label) {
        if *ty == Ty::String {
            return self.break_if_strings_differ(lhs[0], rhs[0], unequal);
        }
        if let Some(fields) = self.flat_fields(ty) {
            for (at, field) in fields.iter().enumerate() {
                let (lhs, rhs) = (self.field(ty, lhs, 0, at), self.field(ty, rhs, 0, at));
                cancellation::recurse(|| self.break_if_unequal(field, &lhs, &rhs, unequal));
            }
            return;
        }
        // An enum's tag comes first and its unused words are zero, so it needs no branches.
        for (&lhs, &rhs) in lhs.iter().zip(rhs) {
            let is_deep = self.code.scalar_of(lhs) == Scalar::Ref
                && lhs != Operand::Null
                && rhs != Operand::Null;
            let cond = if is_deep {
                Cond::is_true(self.call_native(Native::Equal, &[lhs, rhs], &Ty::Bool)[0])
            } else {
                Cond::new(CompareOp::Eq, lhs, rhs)
            };
            self.break_unless(cond, unequal);
        }
    }

    /// Most strings that differ do so in length, so most comparisons need no call.
    fn break_if_strings_differ(&mut self, lhs: Operand, rhs: Operand, unequal: Label) {
        let break_if_differs = |out: &mut Self, part: &dyn Fn(Operand) -> Rvalue| {
            let [lhs, rhs] = [lhs, rhs].map(|string| out.assign(Scalar::Int, part(string)));
            out.break_if(Cond::new(CompareOp::Ne, lhs, rhs), unequal);
        };
        break_if_differs(self, &Rvalue::StringLen);
        if let Some(len) = self.short_len(lhs).or(self.short_len(rhs)) {
            for at in (0..len as i64).map(Operand::Int) {
                break_if_differs(self, &|string| Rvalue::StringByte(string, at));
            }
            return;
        }
        self.when(Cond::new(CompareOp::Ne, lhs, rhs), |out| {
            let is_equal = out.call_library(&Ty::String, "_eq", &[lhs, rhs])[0];
            out.break_unless(Cond::is_true(is_equal), unequal);
        });
    }

    /// The length of a string, if it is a literal that is best compared byte by byte.
    fn short_len(&self, string: Operand) -> Option<usize> {
        let Operand::Constant(id) = string else {
            return None;
        };
        match &self.ctx.program[id] {
            Constant::String(text) if text.len() <= MAX_INLINE_BYTES => Some(text.len()),
            _ => None,
        }
    }

    /// The field types of a small tuple, or of a small struct that holds only numbers and strings.
    fn flat_fields(&mut self, ty: &Ty) -> Option<Vec<Ty>> {
        if !matches!(ty, Ty::Tuple(_) | Ty::Adt(..)) {
            return None;
        }
        let compound = self.ctx.compound(ty);
        let [variant] = compound.variants.as_slice() else {
            return None;
        };
        let fields: Vec<Ty> = variant.fields.iter().map(|it| it.ty.clone()).collect();
        let is_flat = |ty: &Ty| *ty == Ty::String || !self.ctx.scalars(ty).contains(&Scalar::Ref);
        let is_inline = matches!(compound.form, Form::Inline { has_tag: false, .. });
        let is_small = fields.len() <= MAX_INLINE_FIELDS;
        (is_small && (is_inline || fields.iter().all(is_flat))).then_some(fields)
    }
}
