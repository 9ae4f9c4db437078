//! Rewrites one assignment or store, and notes what it leaves known.

use mir::{BinaryOp, CompareOp, Cond, Item, Local, Operand, Rvalue, Scalar, StmtKind, UnaryOp};

use super::explain::Evidence;
use super::relations::is_falsehood_test;
use super::values::Value;
use super::{Extra, Propagation};
use crate::analysis::effects::{self, can_fail};
use crate::analysis::fold;
use crate::edit::negate;
use mir::interval::Interval;

impl Propagation<'_> {
    pub(super) fn assign(&mut self, dest: Local, rvalue: &mut Rvalue) {
        let scalar = self.function.scalar_of(dest.into());
        let mut expr = rvalue.clone();
        expr.walk_operands_mut(|operand| *operand = self.known.read(*operand));
        let mut expr = self.simplify(expr, scalar);

        let value = match &expr {
            Rvalue::Use(value) => *value,
            Rvalue::NewRecord(..) | Rvalue::NewList(..) => {
                self.known
                    .new_symbol(scalar, Some(expr.clone()), Interval::NOT_NULL)
            }
            _ => self.known.number(&expr, scalar),
        };
        // If it was computed before, any check of it has passed.
        if let Some(earlier) = self.known.write(value) {
            self.evidence = (!matches!(expr, Rvalue::Use(_))).then_some(Evidence::Repeated);
            *rvalue = Rvalue::Use(self.known.as_constant(value).unwrap_or(earlier));
            return self.known.set(dest, value);
        }

        let interval = Interval::of_rvalue(&expr, |operand| self.known.interval(operand));
        self.known.narrow(value, interval);
        self.check(&mut expr);
        match self.known.as_constant(value) {
            Some(constant) if !can_fail(&expr) => expr = Rvalue::Use(constant),
            _ => expr.walk_operands_mut(|operand| {
                let holder = self.known.write(*operand);
                *operand = holder.expect("a simpler expression uses only values that are held");
            }),
        }
        *rvalue = expr;
        self.known.set(dest, value);
    }

    /// After a store, a load from the same place is known to give the value that was stored.
    pub(super) fn store(&mut self, kind: &mut StmtKind) {
        let mut load = match *kind {
            StmtKind::SetField {
                object,
                slot,
                value,
            } => {
                let is_mutable = true;
                let field = Rvalue::Field {
                    object,
                    slot,
                    is_mutable,
                };
                Some((field, value))
            }
            StmtKind::SetItem { item, value } => Some((Rvalue::Item(item), value)),
            StmtKind::SetGlobal(global, value) => {
                if self.ctx.program[global].is_set_once && value.as_local().is_none() {
                    self.stored.insert(global, value);
                }
                Some((Rvalue::Global(global), value))
            }
            _ => None,
        };
        self.known
            .clobber(effects::writes(self.ctx, self.function, kind));
        if let Some((load, value)) = &mut load {
            load.walk_operands_mut(|operand| *operand = self.known.read(*operand));
            let value = self.known.read(*value);
            self.known.remember(load, value);
            self.check(load);
            if let StmtKind::SetItem { item, .. } = kind {
                item.is_checked = can_fail(load);
            }
        }
    }

    /// An expression with the same result, whose operands are all constants or held in locals.
    fn simplify(&mut self, expr: Rvalue, scalar: Scalar) -> Rvalue {
        let program = self.ctx.program;
        let value = fold::constant(program, &expr).or_else(|| match expr {
            Rvalue::Global(global) => self.ctx.constant(&self.stored, global),
            Rvalue::Field { .. } => (self.known.initial_slot(&expr, scalar))
                .filter(|&value| self.known.write(value).is_some()),
            Rvalue::Tag(object) => match *self.known.origin(object)? {
                Rvalue::NewRecord(layout, _) => fold::tag(&program[layout]),
                _ => None,
            },
            _ => None,
        });
        match expr {
            _ if let Some(value) = value => Rvalue::Use(value),
            Rvalue::Binary(op, lhs, rhs) => self.simplify_binary(op, lhs, rhs),
            Rvalue::Compare(cond) => self.simplify_comparison(cond),
            other => other,
        }
    }

    fn simplify_binary(&mut self, op: BinaryOp, lhs: Value, rhs: Value) -> Rvalue {
        let left = self.known.interval(lhs);
        match (op, rhs) {
            (BinaryOp::BitXor, Operand::Int(1)) if left.is_within(Interval::BOOL) => {
                self.simplify_comparison(Cond::new(CompareOp::Eq, lhs, Operand::Int(0)))
            }
            (BinaryOp::Rem, _) if left.min >= 0 && self.known.is_less(lhs, rhs) => Rvalue::Use(lhs),
            (BinaryOp::Div | BinaryOp::Rem, Operand::Int(divisor @ 2..))
                if left.min >= 0 && divisor.count_ones() == 1 =>
            {
                match op {
                    BinaryOp::Div => {
                        Rvalue::Binary(BinaryOp::Shr, lhs, Operand::Int(divisor.ilog2().into()))
                    }
                    _ => Rvalue::Binary(BinaryOp::BitAnd, lhs, Operand::Int(divisor - 1)),
                }
            }
            _ => fold::simplify(op, lhs, rhs),
        }
    }

    fn simplify_comparison(&mut self, mut cond: Cond) -> Rvalue {
        if cond.lhs.as_local().is_none() {
            cond = cond.mirrored();
        }
        if let Some(holds) = self.known.decide(cond) {
            return Rvalue::Use(Operand::Int(holds.into()));
        }
        let is_bool = self.known.interval(cond.lhs).is_within(Interval::BOOL);
        if is_bool && is_falsehood_test(cond) == Some(false) {
            return Rvalue::Use(cond.lhs);
        }
        let is_held = |value| self.known.write(value).is_some();
        let opposite = (self.known.comparison_behind(cond))
            .filter(|(inner, is_inverted)| *is_inverted && is_held(inner.lhs) && is_held(inner.rhs))
            .and_then(|(inner, _)| negate(inner, self.known.scalar(inner.lhs)));
        Rvalue::Compare(opposite.unwrap_or(cond))
    }

    /// Removes a check that cannot fail, and learns from one that stays.
    fn check(&mut self, expr: &mut Rvalue) {
        match *expr {
            Rvalue::Item(ref mut item) => self.check_index(item),
            Rvalue::Field { object, .. } | Rvalue::Tag(object) | Rvalue::Len(object) => {
                self.known.narrow(object, Interval::NOT_NULL);
            }
            Rvalue::Unary(UnaryOp::Neg, value) => {
                self.check_overflow(expr, BinaryOp::WrappingSub, Operand::Int(0), value);
            }
            Rvalue::Binary(BinaryOp::Add, lhs, rhs) => {
                self.check_overflow(expr, BinaryOp::WrappingAdd, lhs, rhs);
            }
            Rvalue::Binary(BinaryOp::Sub, lhs, rhs) => {
                self.check_overflow(expr, BinaryOp::WrappingSub, lhs, rhs);
            }
            Rvalue::Binary(BinaryOp::Mul, lhs, rhs) => {
                self.check_overflow(expr, BinaryOp::WrappingMul, lhs, rhs);
            }
            _ => {}
        }
    }

    fn check_overflow(&mut self, expr: &mut Rvalue, unchecked: BinaryOp, lhs: Value, rhs: Value) {
        let [left, right] = [lhs, rhs].map(|value| self.known.interval(value));
        self.evidence = Some(Evidence::Operands(left, right));
        if self.extra == Some(Extra::RemoveChecks)
            && Interval::never_overflows(unchecked, left, right)
        {
            *expr = Rvalue::Binary(unchecked, lhs, rhs);
        }
    }

    fn check_index(&mut self, item: &mut Item) {
        if !item.is_checked {
            return;
        }
        let len = self.known.number(&Rvalue::Len(item.list), Scalar::Int);
        let index = self.known.interval(item.index);
        self.evidence = Some(Evidence::Index(index));
        if index.min >= 0 && self.known.is_less(item.index, len) {
            item.is_checked = false;
        } else {
            self.known.narrow(item.index, Interval::new(0, i64::MAX));
            self.known
                .assume(Cond::new(CompareOp::Lt, item.index, len), true);
        }
    }
}
