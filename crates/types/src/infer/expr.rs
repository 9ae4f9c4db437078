//! The typing rules of expressions, apart from operators, calls and control flow.
//!
//! [`Checker::infer`] and [`Checker::check`] are the two directions of bidirectional checking. An
//! expression that has parts hands the matching part of its expectation down to each:
//!
//! ```text
//! let shapes: List<dyn Shape> = [circle, square]
//!
//! check([circle, square], List<dyn Shape>)
//!     check(circle, dyn Shape)    infers Circle, which is coerced
//!     check(square, dyn Shape)    infers Square, which is coerced
//! ```
//!
//! With no expectation, the first element would decide the type and the second would be an error.

use cancellation::recurse;
use hir::{
    Closure, Expr, ExprIdx, FieldId, FieldInit, FormatPart, FormatStyle, Literal, Sugar,
    TypeRefIdx, Value, VariantId,
};

use super::history::Source;
use super::index::Access;
use super::obligation::Projection;
use super::{Checker, Expectation};
use crate::body_types::slot;
use crate::error::{Cause, Place, TypeError};
use crate::{MAX_TYPE_SIZE, Ty};

impl Checker<'_> {
    /// Checks an expression and returns the type that its context sees.
    pub(super) fn expr(&mut self, expr: ExprIdx, expectation: &Expectation) -> Ty {
        let ty = self.own_type(expr, expectation);
        self.meet(expr, ty, expectation)
    }

    /// Checks an expression, whose parts may use the expectation, but does not hold it to that.
    #[inline]
    pub(super) fn own_type(&mut self, expr: ExprIdx, expectation: &Expectation) -> Ty {
        if let (Some(_), Expectation::HasType(expected, cause)) = (&self.history, expectation) {
            self.keep_expectation(expr, expected, *cause);
        }
        let ty = recurse(|| self.expr_kind(expr, expectation));
        self.set_type(expr, ty)
    }

    /// Holds an expression of type `ty` to an expectation, and returns the type that its context sees.
    #[inline]
    pub(super) fn meet(&mut self, expr: ExprIdx, ty: Ty, expectation: &Expectation) -> Ty {
        match expectation {
            Expectation::None => ty,
            Expectation::Dropped => {
                if !ty.is_unit() {
                    self.state_mut().dropped.push(expr);
                }
                Ty::UNIT
            }
            Expectation::HasType(expected, cause) => {
                self.coerce(expr, &ty, expected, *cause);
                expected.clone()
            }
        }
    }

    /// Records the type of an expression, and returns it.
    #[inline]
    pub(super) fn set_type(&mut self, expr: ExprIdx, mut ty: Ty) -> Ty {
        if ty.size() > MAX_TYPE_SIZE {
            self.too_large(Place::Expr(expr));
            ty = Ty::Error;
        }
        self.state_mut().types.exprs[slot(expr)] = ty.clone();
        ty
    }

    pub(super) fn infer(&mut self, expr: ExprIdx) -> Ty {
        self.expr(expr, &Expectation::None)
    }

    pub(super) fn check(&mut self, expr: ExprIdx, expected: &Ty, cause: Cause) {
        self.expr(expr, &Expectation::HasType(expected.clone(), cause));
    }

    /// Goes on after an error. The parts are still checked for mistakes of their own, but against
    /// the error type, which accepts anything.
    pub(super) fn recover(&mut self, parts: &[ExprIdx]) -> Ty {
        self.state_mut().broken = true;
        for &part in parts {
            self.check(part, &Ty::Error, Cause::None);
        }
        Ty::Error
    }

    fn expr_kind(&mut self, expr: ExprIdx, expectation: &Expectation) -> Ty {
        let code = self.code();
        match &code[expr] {
            Expr::Missing => self.recover(&[]),
            Expr::Invalid(parts) => self.recover(parts),
            Expr::Literal(literal) => literal_type(literal),
            Expr::VariableRef { def, .. } => match *def {
                Value::Local(local) => self.state().types.locals[slot(local)].clone(),
                Value::Global(global) => self.global(expr, global),
                Value::Function(function) => {
                    let ty = self.function_item(expr, function);
                    self.function_value(expr, ty, expectation)
                }
                Value::Variant(variant) => self.variant_value(expr, variant),
                Value::Unresolved => self.recover(&[]),
            },
            Expr::Associated { ty, name } => {
                let ty = self.associated(expr, *ty, name);
                self.function_value(expr, ty, expectation)
            }
            Expr::Binary { op, lhs, rhs } => {
                let left = self.left_operand(expr, *op, *lhs, expectation);
                self.binary(expr, *op, (*lhs, left), *rhs)
            }
            Expr::Unary { op, expr: operand } => self.unary(expr, *op, *operand),
            Expr::Assign { place, op, value } => self.assignment(expr, *place, *op, *value),
            Expr::Cast { expr: operand, ty } => self.cast(expr, *operand, *ty),
            Expr::Range { start, end, .. } => {
                for &bound in start.iter().chain(end) {
                    self.check(bound, &Ty::Int, Cause::RangeEnd);
                }
                Ty::Range
            }
            Expr::Tuple(items) => self.tuple(items, expectation),
            Expr::List(items) => self.list(expr, items, expectation),
            Expr::Map(entries) => self.map(expr, entries, expectation),
            Expr::Struct {
                variant,
                fields,
                base,
            } => self.struct_literal(expr, *variant, (fields, *base), expectation),
            Expr::Field { base, .. } | Expr::TupleField { base, .. } => {
                let base = self.infer(*base);
                self.project(expr, &base, Projection::Field)
            }
            Expr::Index { base, index } => self.index_expr(expr, *base, *index, Access::Read),
            Expr::Call { callee, args } => self.call(expr, *callee, args, expectation),
            Expr::MethodCall { receiver, args, .. } => {
                let receiver = self.infer(*receiver);
                self.project_with(expr, &receiver, Projection::Method, args, expectation)
            }
            Expr::Try(operand) => {
                let operand = self.infer(*operand);
                self.project(expr, &operand, Projection::Try(self.frame.exit.clone()))
            }
            Expr::Format(parts) => self.format(parts),
            Expr::Closure(closure) => self.closure(expr, closure, expectation),
            // A counted `for` was lowered to a block. If its `()` is the wrong type, the error belongs
            // on the whole `for`, not on the generated loop inside it.
            Expr::Block {
                stmts,
                tail: Some(tail),
            } if code.sugar(expr) == Some(Sugar::CountedFor)
                && matches!(code[*tail], Expr::Loop { .. }) =>
            {
                self.block(expr, stmts, Some(*tail), &Expectation::Dropped)
            }
            Expr::Block { stmts, tail } => self.block(expr, stmts, *tail, expectation),
            Expr::If {
                cond,
                then,
                otherwise,
            } => self.if_expr(expr, *cond, *then, *otherwise, expectation),
            Expr::Match { scrutinee, arms } => self.match_expr(expr, *scrutinee, arms, expectation),
            Expr::Loop { body } => self.loop_expr(expr, *body, expectation),
            Expr::For {
                pat,
                iterable,
                body,
            } => self.for_expr(expr, *pat, *iterable, *body),
            Expr::Break { target, value } => self.break_expr(expr, *target, *value, expectation),
            Expr::Yield(value) => self.yield_expr(*value),
            Expr::Discard => self.fresh("the type of", Place::Expr(expr)),
            Expr::Named { value, .. } => self.expr(*value, expectation),
            Expr::Let { pat, value } => self.let_expr(*pat, *value),
            Expr::Continue { .. } => self.diverge(expr, expectation),
            Expr::Return(value) => self.return_expr(expr, *value, expectation),
        }
    }

    fn cast(&mut self, expr: ExprIdx, operand: ExprIdx, written: TypeRefIdx) -> Ty {
        let target = self.annotation(written);
        match target {
            Ty::Int | Ty::Float => {
                let from = self.infer(operand);
                self.project(expr, &from, Projection::Cast(target.clone()));
            }
            Ty::Dyn(..) | Ty::Error => {
                self.check(operand, &target, Cause::Declared(Place::Type(written)));
            }
            _ => {
                let from = self.infer(operand);
                let from = self.resolve(&from, Place::Expr(operand));
                let to = target.clone();
                self.report(Place::Expr(expr), TypeError::BadCast { from, to });
            }
        }
        target
    }

    /// The `count` type arguments of the expected type, if it is known and `is_right_kind`.
    fn expected_args(
        &mut self,
        expectation: &Expectation,
        count: usize,
        is_right_kind: fn(&Ty) -> bool,
    ) -> Option<(Vec<Ty>, Cause)> {
        let Expectation::HasType(expected, cause) = expectation else {
            return None;
        };
        match self.known(expected) {
            Ty::Error => Some((vec![Ty::Error; count], Cause::None)),
            ty if is_right_kind(&ty) && ty.args().len() == count => {
                Some((ty.args().to_vec(), cause.for_part(self.code())))
            }
            _ => None,
        }
    }

    pub(super) fn expected_list(&mut self, expectation: &Expectation) -> Expectation {
        match self.expected_args(expectation, 1, |ty| matches!(ty, Ty::List(_))) {
            Some((element, cause)) => {
                Expectation::HasType(Ty::List(element.into_iter().collect()), cause)
            }
            None => Expectation::None,
        }
    }

    fn tuple(&mut self, items: &[ExprIdx], expectation: &Expectation) -> Ty {
        match self.expected_args(expectation, items.len(), |ty| matches!(ty, Ty::Tuple(_))) {
            Some((types, cause)) => {
                for (&item, ty) in items.iter().zip(&types) {
                    self.check(item, ty, cause);
                }
                Ty::tuple(types)
            }
            None => Ty::tuple(items.iter().map(|&item| self.infer(item))),
        }
    }

    fn list(&mut self, expr: ExprIdx, items: &[ExprIdx], expectation: &Expectation) -> Ty {
        let (types, mut cause) = self
            .expected_args(expectation, 1, |ty| matches!(ty, Ty::List(_)))
            .unwrap_or_else(|| {
                let element = self.fresh("the elements of", Place::Expr(expr));
                (vec![element], Cause::FirstElement)
            });
        for &item in items {
            self.element(item, &types[0], &mut cause);
        }
        Ty::List(types.into_iter().collect())
    }

    fn map(
        &mut self,
        expr: ExprIdx,
        entries: &[(ExprIdx, ExprIdx)],
        expectation: &Expectation,
    ) -> Ty {
        let (types, cause) = self
            .expected_args(expectation, 2, |ty| matches!(ty, Ty::Map(_)))
            .unwrap_or_else(|| {
                let parts = self.fresh_args(2, "the keys and values of", Place::Expr(expr));
                (parts.to_vec(), Cause::FirstElement)
            });
        let (mut key_cause, mut value_cause) = (cause, cause);
        for &(key, value) in entries {
            self.element(key, &types[0], &mut key_cause);
            self.element(value, &types[1], &mut value_cause);
        }
        let first_key = entries.first().map_or(expr, |&(key, _)| key);
        self.require_key(first_key, &types[0]);
        Ty::Map(types.into_iter().collect())
    }

    /// Checks one of several values that must have one type. The first to decide that type becomes
    /// the cause, so that a later mismatch points at both.
    fn element(&mut self, item: ExprIdx, ty: &Ty, cause: &mut Cause) {
        let decides = matches!(self.known(ty), Ty::Var(_));
        self.check(item, ty, *cause);
        if decides {
            *cause = Cause::Element(item);
        }
    }

    fn struct_literal(
        &mut self,
        expr: ExprIdx,
        variant: VariantId,
        (fields, base): (&[FieldInit], Option<ExprIdx>),
        expectation: &Expectation,
    ) -> Ty {
        let args = self.instantiate_adt(expr, variant.adt);
        let ty = Ty::Adt(variant.adt, args.clone());
        self.apply_expectation(expr, &ty, expectation);
        for &FieldInit { index, value } in fields {
            let expected = self.db.fields(variant)[index as usize].substitute(&args);
            self.check(value, &expected, Cause::Field(FieldId { variant, index }));
        }
        if let Some(base) = base {
            self.check(base, &ty, Cause::Base);
        }
        ty
    }

    fn format(&mut self, parts: &[FormatPart]) -> Ty {
        for part in parts {
            let FormatPart::Value { expr, spec } = part else {
                continue;
            };
            let expectation = match spec.style {
                FormatStyle::Display | FormatStyle::Debug => Expectation::None,
                FormatStyle::LowerExp | FormatStyle::UpperExp => {
                    Expectation::HasType(Ty::Float, Cause::FormatSpec)
                }
                FormatStyle::LowerHex
                | FormatStyle::UpperHex
                | FormatStyle::Octal
                | FormatStyle::Binary => Expectation::HasType(Ty::Int, Cause::FormatSpec),
            };
            self.expr(*expr, &expectation);
            for count in spec.width.into_iter().chain(spec.precision) {
                self.check(count, &Ty::Int, Cause::FormatSpec);
            }
        }
        Ty::String
    }

    fn closure(&mut self, expr: ExprIdx, closure: &Closure, expectation: &Expectation) -> Ty {
        let count = closure.params.len();
        let expected = self.expected_args(expectation, count + 1, |ty| matches!(ty, Ty::Fn(_)));
        let misfit = expected.is_none() && self.closure_misfit(expr, count, expectation);
        let (types, cause) = match expected {
            Some(expected) => expected,
            None if misfit => (vec![Ty::Error; count + 1], Cause::None),
            None => {
                let role = "the parameters and result of";
                (
                    self.fresh_args(count + 1, role, Place::Expr(expr)).to_vec(),
                    Cause::None,
                )
            }
        };
        let written = |this: &mut Self, annotation: Option<TypeRefIdx>, ty: &Ty| {
            annotation.map_or(ty.clone(), |annotation| {
                let written = this.annotation(annotation);
                this.demand(Place::Type(annotation), &written, ty, cause);
                written
            })
        };
        for (&(pat, annotation), ty) in closure.params.iter().zip(&types) {
            let ty = written(self, annotation, ty);
            self.pat(pat, &ty, None);
            let annotation = annotation.map(Place::Type);
            self.keep_source(pat, annotation.map_or(Source::Uses, Source::Annotation));
        }
        let result = written(self, closure.ret, &types[count]);
        let result_cause = match closure.ret {
            Some(ret) => Cause::Result(Place::Type(ret)),
            None if matches!(self.known(&result), Ty::Var(_)) => Cause::Returned(None),
            None => cause,
        };
        let ty = Ty::Fn(types.into_iter().collect());
        if let Some(local) = closure.own_name {
            self.state_mut().types.locals[slot(local)] = ty.clone();
        }
        self.callable_body(closure.body, closure.is_generator, result, result_cause);
        if misfit {
            return Ty::Error;
        }
        ty
    }

    /// Reports a closure that has the wrong number of parameters, or stands where no function fits.
    fn closure_misfit(&mut self, expr: ExprIdx, params: usize, expectation: &Expectation) -> bool {
        let Expectation::HasType(expected, _) = expectation else {
            return false;
        };
        let expected = self.resolve(expected, Place::Expr(expr));
        if matches!(expected, Ty::Var(_) | Ty::Dyn(..) | Ty::Error) {
            return false;
        }
        self.table.poison(&expected);
        let error = TypeError::ClosureMisfit { expected, params };
        self.report(Place::Expr(expr), error);
        true
    }
}

pub(super) fn literal_type(literal: &Literal) -> Ty {
    match literal {
        Literal::Int(_) => Ty::Int,
        Literal::Float(_) => Ty::Float,
        Literal::Bool(_) => Ty::Bool,
        Literal::Char(_) => Ty::Char,
        Literal::String(_) => Ty::String,
    }
}
