//! The typing rules of `place = value` and `place += value`.

use hir::{BinaryOp, Expr, ExprIdx};

use super::Checker;
use super::index::Access;
use crate::Ty;
use crate::error::{Cause, Place};

impl Checker<'_> {
    pub(super) fn assignment(
        &mut self,
        expr: ExprIdx,
        place: ExprIdx,
        op: Option<BinaryOp>,
        value: ExprIdx,
    ) -> Ty {
        let Some(op) = op else {
            let target = self.place(place, Access::Write);
            self.check(value, &target, Cause::Assigned(place));
            return Ty::UNIT;
        };
        let target = self.place(place, Access::Update);
        let result = self.binary(expr, op, (place, target.clone()), value);
        if result != target && result != Ty::Error {
            self.demand(Place::Expr(expr), &result, &target, Cause::Assigned(place));
        }
        Ty::UNIT
    }

    /// The type of what is assigned to.
    fn place(&mut self, place: ExprIdx, access: Access) -> Ty {
        let ty = match &self.code()[place] {
            Expr::Tuple(parts) => {
                cancellation::recurse(|| Ty::tuple(parts.iter().map(|&it| self.place(it, access))))
            }
            &Expr::Index { base, index } => self.index_expr(place, base, index, access),
            _ => return self.infer(place),
        };
        self.set_type(place, ty)
    }
}
