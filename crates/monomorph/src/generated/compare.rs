//! `cmp`, in lexicographic order: variants go by the order of their declaration, and two values of
//! one variant by the first field in which they differ.

use mir::{BinaryOp, CompareOp, Cond, Function, Operand, Rvalue, Scalar, StmtKind, UnaryOp};
use smallvec::smallvec;
use types::{BuiltinTrait, Ty};

use crate::code::{Emitter, Structured};
use crate::error::Error;
use crate::instance::{Instance, instance_name};

/// The variants of `Ordering`, which is one `Int`.
const LESS: Operand = Operand::Int(0);
pub(crate) const EQUAL: Operand = Operand::Int(1);
const GREATER: Operand = Operand::Int(2);

impl Emitter<'_, '_> {
    /// The `Ordering` of two values.
    pub(crate) fn compare(&mut self, ty: &Ty, lhs: &[Operand], rhs: &[Operand]) -> Operand {
        let args = [lhs.into(), rhs.into()];
        if let Some(own) = self.ctx.db.own_method(ty, BuiltinTrait::Ord) {
            return self.call(&own, &args)[0];
        }
        if !self.ctx.db.has_structural_order(ty) {
            let ty = self.ctx.db.display(ty, &[]);
            self.report(Error::NotOrdered { ty });
            return EQUAL;
        }
        let args = args.concat();
        match ty {
            Ty::Int | Ty::Bool | Ty::Char => self.compare_words(lhs[0], rhs[0], |_| EQUAL),
            Ty::Float => self.compare_words(lhs[0], rhs[0], |out| {
                // The two are equal or one is NaN, which comes last.
                let [lhs, rhs] = [lhs[0], rhs[0]].map(|it| out.test(CompareOp::Ne, it, it));
                out.compare(&Ty::Bool, &[lhs], &[rhs])
            }),
            Ty::String | Ty::Bytes => {
                let sign = self.call_library(ty, "_compare", &args)[0];
                self.binary(BinaryOp::WrappingAdd, sign, EQUAL)
            }
            Ty::List(_) => self.call_library(ty, "_cmp", &args)[0],
            _ => self.call_instance(Instance::Compare(ty.clone()), &args, &Ty::Int)[0],
        }
    }

    /// `lhs.cmp(rhs) == Less`
    pub(crate) fn less(&mut self, ty: &Ty, lhs: &[Operand], rhs: &[Operand]) -> Operand {
        if matches!(ty, Ty::Int | Ty::Bool | Ty::Char) {
            return self.test(CompareOp::Lt, lhs[0], rhs[0]);
        }
        let in_full = |out: &mut Self| {
            let ordering = out.compare(ty, lhs, rhs);
            out.test(CompareOp::Eq, ordering, LESS)
        };
        let Some(first) = self.leading_number(ty) else {
            return in_full(self);
        };
        // The first fields mostly differ, so this branch is easy to predict. Which is less is not, and
        // the caller may need no branch for that.
        let [lhs, rhs] = [lhs, rhs].map(|value| self.field(ty, value, 0, 0)[0]);
        let differ = match first {
            // Unlike `!=`, this does not hold of NaN.
            Ty::Float => {
                let gap = self.binary(BinaryOp::FloatSub, lhs, rhs);
                let gap = self.assign(Scalar::Float, Rvalue::Unary(UnaryOp::FloatAbs, gap));
                Cond::new(CompareOp::Gt, gap, Operand::float(0.0))
            }
            _ => Cond::new(CompareOp::Ne, lhs, rhs),
        };
        let result = self.locals(&Ty::Bool);
        let by_first = |out: &mut Self| {
            let is_less = out.test(CompareOp::Lt, lhs, rhs);
            out.set(&result, &[is_less]);
        };
        self.if_else(differ, by_first, |out| {
            let is_less = in_full(out);
            out.set(&result, &[is_less]);
        });
        result[0].into()
    }

    /// The first field of a tuple or a struct, if that is a number which decides its order.
    fn leading_number(&mut self, ty: &Ty) -> Option<Ty> {
        if !matches!(ty, Ty::Tuple(_)) && !self.ctx.is_struct(ty) {
            return None;
        }
        let first = self.ctx.compound(ty).variants[0].fields.first()?.ty.clone();
        let is_generated = |ty| self.ctx.db.own_method(ty, BuiltinTrait::Ord).is_none();
        (matches!(first, Ty::Int | Ty::Float) && is_generated(ty) && is_generated(&first))
            .then(|| first.clone())
    }

    pub(crate) fn compare_function(mut self, ty: &Ty) -> Function {
        let (lhs, rhs) = (self.param(ty), self.param(ty));
        let compound = self.ctx.compound(ty);
        if compound.variants.len() > 1 {
            let (lhs, rhs) = (self.tag(ty, &lhs), self.tag(ty, &rhs));
            self.return_if_unequal(&Ty::Int, &[lhs], &[rhs]);
        }
        self.each_variant(ty, &lhs, |out, variant| {
            for (at, field) in compound.variants[variant].fields.iter().enumerate() {
                let lhs = out.field(ty, &lhs, variant, at);
                let rhs = out.field(ty, &rhs, variant, at);
                out.return_if_unequal(&field.ty, &lhs, &rhs);
            }
        });
        let name = instance_name(self.ctx.db, "cmp", std::slice::from_ref(ty));
        self.finish(name, &Ty::Int, smallvec![EQUAL])
    }

    fn return_if_unequal(&mut self, ty: &Ty, lhs: &[Operand], rhs: &[Operand]) {
        let ordering = self.compare(ty, lhs, rhs);
        self.when(Cond::new(CompareOp::Ne, ordering, EQUAL), |out| {
            out.emit(StmtKind::Return(vec![ordering]));
        });
    }

    /// Orders two numbers. `neither` gives the result if neither is less than the other.
    fn compare_words(
        &mut self,
        lhs: Operand,
        rhs: Operand,
        neither: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let result = self.locals(&Ty::Int);
        self.labelled(|out, done| {
            for (op, ordering) in [(CompareOp::Lt, LESS), (CompareOp::Gt, GREATER)] {
                out.when(Cond::new(op, lhs, rhs), |out| {
                    out.set(&result, &[ordering]);
                    out.emit(StmtKind::Break(done));
                });
            }
            let ordering = neither(out);
            out.set(&result, &[ordering]);
        });
        result[0].into()
    }
}
