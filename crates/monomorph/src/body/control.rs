//! Blocks, conditions and early returns.
//!
//! A condition is translated to *jumping code* (Aho, Lam, Sethi and Ullman, "Compilers: Principles,
//! Techniques, and Tools", 2006): `&&`, `||` and `!` only choose where to go, and compute no `Bool`.
//!
//! ```text
//! if a < 1 && b < 2 {        block '0 {
//!     10                         block '1 {
//! } else {                           if a%0 < 1 {} else { break '1 }
//!     20                             if b%1 < 2 {} else { break '1 }
//! }                                  %2 = 10
//!                                    break '0
//!                                }
//!                                %2 = 20
//!                            }
//! ```

use hir::{BinaryOp, Expr, ExprIdx, Stmt, UnaryOp};
use mir::{CompareOp, Cond, Label, Local, Operand, StmtKind};
use types::{Conversion, Resolution, Ty};

use super::BodyBuilder;
use crate::Words;
use crate::code::{Structured, words};
use crate::operator::compare_op;
use crate::value::variant;

impl BodyBuilder<'_, '_, '_> {
    pub(super) fn block(
        &mut self,
        block: ExprIdx,
        stmts: &[Stmt],
        tail: Option<ExprIdx>,
        ty: &Ty,
    ) -> Words {
        self.point_at_opening_brace(block);
        stmts.iter().for_each(|stmt| self.stmt(block, stmt));
        let value = tail.map(|tail| {
            self.point_before_tail(block, tail);
            self.value_as(tail, ty)
        });
        if value.is_none() && !ty.is_unit() {
            self.out.unreachable();
        }
        self.point_at_closing_brace(block);
        value.unwrap_or_default()
    }

    pub(super) fn conditional(
        &mut self,
        cond: ExprIdx,
        then: ExprIdx,
        otherwise: Option<ExprIdx>,
        ty: &Ty,
    ) -> Words {
        let result = self.out.locals(ty);
        let then = |this: &mut Self| this.branch(then, ty, &result);
        let otherwise = |this: &mut Self| match otherwise {
            Some(otherwise) => {
                this.point_before_body(otherwise);
                this.branch(otherwise, ty, &result);
            }
            None if ty.is_unit() => {}
            None => this.out.unreachable(),
        };
        if self.is_lazy(cond) {
            let scope = self.out.code.scope;
            self.labelled(|this, done| {
                this.labelled(|this, is_false| {
                    this.break_if_false(cond, is_false);
                    then(this);
                    this.emit(StmtKind::Break(done));
                    this.out.code.scope = scope;
                });
                otherwise(this);
            });
        } else {
            let cond = self.cond(cond);
            self.if_else(cond, then, otherwise);
        }
        words(&result)
    }

    /// Leaves the value of one branch in the locals that all branches share.
    pub(crate) fn branch(&mut self, expr: ExprIdx, ty: &Ty, result: &[Local]) {
        let value = self.value_as(expr, ty);
        self.at_end(expr, |this| this.out.set_value(ty, result, &value));
    }

    /// The value of `&&` or `||`.
    pub(super) fn lazy_operator(&mut self, expr: ExprIdx) -> Words {
        let result = self.copy(&[Operand::Int(0)]);
        self.labelled(|this, is_false| {
            this.break_if_false(expr, is_false);
            this.set(&result, &[Operand::Int(1)]);
        });
        words(&result)
    }

    pub(crate) fn break_if_false(&mut self, cond: ExprIdx, label: Label) {
        self.break_when(cond, false, label);
    }

    /// Leaves a block if the value of a `Bool` is `wanted`.
    fn break_when(&mut self, expr: ExprIdx, wanted: bool, label: Label) {
        self.at(expr, |this| match this.source.body.db[expr] {
            Expr::Unary {
                op: UnaryOp::Not,
                expr,
            } => this.break_when(expr, !wanted, label),
            Expr::Binary {
                op: op @ (BinaryOp::And | BinaryOp::Or),
                lhs,
                rhs,
            } => {
                // This value of the left side decides the whole, so the right side is skipped.
                let decisive = op == BinaryOp::Or;
                this.labelled(|this, skip| {
                    let if_decided = if decisive == wanted { label } else { skip };
                    this.break_when(lhs, decisive, if_decided);
                    this.break_when(rhs, wanted, label);
                });
            }
            // It stands only under the `&&`s of an `if`, which leave when it is false.
            Expr::Let { pat, value } => {
                let value = this.expr(value);
                this.bind_or_break(pat, value, label);
            }
            _ => match this.cond(expr) {
                cond if wanted => this.break_if(cond, label),
                cond => this.break_unless(cond, label),
            },
        });
    }

    pub(super) fn return_expr(&mut self, value: Option<ExprIdx>) -> Words {
        let result = self.result.clone().unwrap_or(Ty::UNIT);
        let value = value.map(|value| self.value_as(value, &result).into_vec());
        self.emit(StmtKind::Return(value.unwrap_or_default()));
        Words::new()
    }

    pub(super) fn try_expr(&mut self, expr: ExprIdx, operand: ExprIdx) -> Words {
        let (ty, value) = (self.source.type_of(operand), self.expr(operand));
        let is_option = matches!(ty, Ty::Adt(adt, _) if adt == self.out.ctx.db.lang().option);
        let success = if is_option {
            variant::SOME
        } else {
            variant::OK
        };
        let tag = self.out.tag(&ty, &value);
        let has_failed = Cond::new(CompareOp::Ne, tag, Operand::Int(success as i64));
        let give_up = |this: &mut Self| {
            let error = (!is_option).then(|| this.out.field(&ty, &value, variant::ERR, 0));
            let error = error.map(|error| this.convert_error(expr, &ty.args()[1], error));
            this.propagate(&ty, error);
        };
        let subject = self.out.ctx.test_subject(&ty);
        self.about(subject, |this| this.when(has_failed, give_up));
        self.out.field(&ty, &value, success, 0)
    }

    /// Turns an error of type `from` into the one that the `?` at `expr` passes on.
    fn convert_error(&mut self, expr: ExprIdx, from: &Ty, error: Words) -> Words {
        match (self.source.types.resolution(expr), self.passed_on()) {
            (Some(Resolution::Conversion(Conversion::From(method))), _) => {
                self.call_checked(method, &[error])
            }
            (Some(Resolution::Conversion(Conversion::Dyn)), Some(result)) => {
                self.out.make_dyn(from, &result.args()[1], &error)
            }
            _ => error,
        }
    }

    /// Passes on the `None`, or the `Err` with this error, that `?` found in a value of type `ty`.
    fn propagate(&mut self, ty: &Ty, error: Option<Words>) {
        let returned = match (self.passed_on(), error) {
            (Some(result), None) => self.out.construct(&result, variant::NONE, &[]),
            (Some(result), Some(error)) => self.out.construct(&result, variant::ERR, &[error]),
            (None, None) => return self.out.fail("`?` found `None`"),
            (None, Some(error)) => {
                let message = self.out.text(&ty.args()[1], &error);
                return self.emit(StmtKind::Fail(message));
            }
        };
        if self.yielded.is_some() {
            self.yield_words(returned);
            return self.emit(StmtKind::Return(Vec::new()));
        }
        self.emit(StmtKind::Return(returned.into_vec()));
    }

    /// The type that `?` hands to the caller, which in a generator is that of its last item.
    fn passed_on(&self) -> Option<Ty> {
        self.yielded.clone().or_else(|| self.result.clone())
    }

    /// Whether a condition is made with `&&`, `||` or `!`, and so is better as jumping code.
    fn is_lazy(&self, cond: ExprIdx) -> bool {
        matches!(
            self.source.body.db[cond],
            Expr::Unary { .. }
                | Expr::Let { .. }
                | Expr::Binary {
                    op: BinaryOp::And | BinaryOp::Or,
                    ..
                }
        )
    }

    fn cond(&mut self, expr: ExprIdx) -> Cond {
        if let Expr::Binary { op, lhs, rhs } = self.source.body.db[expr]
            && let Some(op) = compare_op(op)
        {
            let (ty, lhs, rhs) = (self.source.type_of(lhs), self.expr(lhs), self.expr(rhs));
            return self.at(expr, |this| this.out.comparison(op, &ty, &lhs, &rhs));
        }
        Cond::is_true(self.value_as(expr, &Ty::Bool)[0])
    }
}
