//! Expressions that compute a value from their parts.

use hir::{BinaryOp, Expr, ExprIdx, FieldInit, Literal, UnaryOp, VariantId};
use mir::Operand;
use smallvec::smallvec;
use types::{Resolution, Ty};

use super::BodyBuilder;
use crate::Words;
use crate::code::Structured;
use crate::instance::Instance;

impl BodyBuilder<'_, '_, '_> {
    /// Writes the code of an expression, and returns its value.
    pub(crate) fn expr(&mut self, expr: ExprIdx) -> Words {
        if self.is_dead() {
            return self.out.zeros(&self.source.type_of(expr));
        }
        self.at(expr, |this| {
            let ty = this.source.own_type(expr);
            let scope = this.out.code.scope;
            let value = this.evaluate(expr, &ty);
            this.out.code.scope = scope;
            this.out.note_type(&value, &ty);
            match this.source.types.coercion(expr) {
                _ if this.is_dead() => this.out.zeros(&this.source.type_of(expr)),
                Some(_) => this.out.make_dyn(&ty, &this.source.type_of(expr), &value),
                None => value,
            }
        })
    }

    /// Writes the code of an expression whose value is dropped.
    pub(crate) fn effect(&mut self, expr: ExprIdx) {
        self.expr(expr);
    }

    /// The value of a branch or body where a `ty` is wanted. For `()` any value is dropped, and a
    /// branch of another type than the wanted one is one that never finishes.
    pub(crate) fn value_as(&mut self, expr: ExprIdx, ty: &Ty) -> Words {
        let value = self.expr(expr);
        if ty.is_unit() {
            Words::new()
        } else if self.source.type_of(expr) == *ty {
            value
        } else {
            self.out.unreachable();
            self.out.zeros(ty)
        }
    }

    pub(crate) fn literal(&mut self, literal: &Literal) -> Operand {
        match literal {
            Literal::Int(value) => Operand::Int(*value),
            Literal::Float(value) => Operand::float(*value),
            Literal::Bool(value) => Operand::Int(i64::from(*value)),
            Literal::Char(value) => Operand::Int(*value as i64),
            Literal::String(text) => self.out.ctx.string(text),
        }
    }

    fn evaluate(&mut self, expr: ExprIdx, ty: &Ty) -> Words {
        let node = &self.source.body.db[expr];
        match node {
            Expr::Literal(literal) => smallvec![self.literal(literal)],
            Expr::VariableRef { .. } | Expr::Associated { .. } => self.name(expr, ty),
            Expr::Binary {
                op: BinaryOp::And | BinaryOp::Or,
                ..
            } => self.lazy_operator(expr),
            &Expr::Binary { op, lhs, rhs } => {
                let left = self.expr(lhs);
                self.operation(expr, op, (lhs, left), rhs)
            }
            &Expr::Unary { op, expr } => match (op, self.expr(expr)) {
                (UnaryOp::Neg, value) => self.out.negate(ty, &value),
                (UnaryOp::Not, value) => self.out.not(ty, value[0]),
            },
            &Expr::Cast { expr, .. } => {
                let value = self.expr(expr);
                self.out.cast(&self.source.type_of(expr), ty, value)
            }
            &Expr::Range {
                start,
                end,
                inclusive,
            } => {
                let ends = start.into_iter().chain(end).flat_map(|end| self.expr(end));
                ends.chain([Operand::Int(inclusive.into())]).collect()
            }
            Expr::Tuple(items) => {
                let items = self.exprs(items);
                self.out.construct(ty, 0, &items)
            }
            Expr::List(items) => self.list(ty, items),
            Expr::Map(entries) => self.map(ty, entries),
            Expr::Struct {
                variant,
                fields,
                base,
            } => self.record(ty, *variant, fields, *base),
            Expr::Field { .. } | Expr::Index { .. } => self.read_part(expr),
            &Expr::TupleField { base, index } => {
                let tuple = self.expr(base);
                self.out
                    .field(&self.source.type_of(base), &tuple, 0, index as usize)
            }
            &Expr::Assign { place, op, value } => self.assignment(expr, place, op, value),
            Expr::Call { callee, args } => self.call(expr, *callee, args, ty),
            Expr::MethodCall { .. } => self.call_by_name(expr),
            Expr::Format(parts) => smallvec![self.format(parts)],
            Expr::Closure(closure) => self.closure(closure, ty),
            Expr::Block { stmts, tail } => self.block(expr, stmts, *tail, ty),
            &Expr::If {
                cond,
                then,
                otherwise,
            } => self.conditional(cond, then, otherwise, ty),
            Expr::Match { scrutinee, arms } => self.match_expr(*scrutinee, arms, ty),
            &Expr::Try(operand) => self.try_expr(expr, operand),
            &Expr::Return(value) => self.return_expr(value),
            &Expr::Loop { body } => self.loop_expr(expr, body, ty),
            &Expr::For {
                pat,
                iterable,
                body,
            } => self.for_expr(expr, pat, iterable, body),
            &Expr::Break { target, value } => self.break_expr(target, value),
            &Expr::Continue { target } => self.continue_expr(target),
            &Expr::Named { value, .. } => self.expr(value),
            &Expr::Yield(value) => {
                let value = self.expr(value);
                self.yield_words(value);
                Words::new()
            }
            // These two are parts of an assignment and of a condition, which take them apart.
            Expr::Discard | Expr::Let { .. } | Expr::Missing | Expr::Invalid(_) => {
                self.out.unreachable();
                Words::new()
            }
        }
    }

    pub(super) fn exprs(&mut self, exprs: &[ExprIdx]) -> Vec<Words> {
        exprs.iter().map(|&expr| self.expr(expr)).collect()
    }

    /// The value of a name or a path: a variable, a variant, a function or a constant.
    fn name(&mut self, expr: ExprIdx, ty: &Ty) -> Words {
        let node = &self.source.body.db[expr];
        if let Some(variable) = node.as_variable() {
            return self.read(variable);
        }
        let instance = match (node.as_variant(), ty.as_fn(), self.named_function(expr)) {
            (Some(variant), None, _) => return self.out.construct(ty, variant.index as usize, &[]),
            (Some(variant), Some((_, result)), _) => Instance::Constructor(variant, result.clone()),
            (None, Some((params, _)), Some(function)) => {
                Instance::FunctionValue(function, params.len())
            }
            (None, _, _) => return self.constant(expr),
        };
        let function = self.out.request(instance);
        self.out.note_target(ty, 0, function);
        // Such a function value captures nothing, so it has no environment.
        smallvec![Operand::Function(function), Operand::Null]
    }

    /// Fields are evaluated as they are written, then the base or the defaults, and all are stored as
    /// they are declared.
    fn record(
        &mut self,
        ty: &Ty,
        variant: VariantId,
        fields: &[FieldInit],
        base: Option<ExprIdx>,
    ) -> Words {
        let declared = &self.out.ctx.db.hir[variant].fields;
        let mut given = vec![None; declared.len()];
        for field in fields {
            given[field.index as usize] = Some(self.expr(field.value));
        }
        let base = base.map(|base| self.expr(base));
        let values = given
            .into_iter()
            .enumerate()
            .map(|(index, given)| match (given, &base) {
                (Some(value), _) => value,
                (None, Some(base)) => self.out.field(ty, base, 0, index),
                (None, None) => self.out.default_value(declared[index].default, ty.args()),
            });
        let values = Vec::from_iter(values);
        self.out.construct(ty, variant.index as usize, &values)
    }

    /// Applies the operator of `expr`, a `Binary` or an `Assign`, whose left operand has this value.
    pub(super) fn operation(
        &mut self,
        expr: ExprIdx,
        op: BinaryOp,
        (lhs, left): (ExprIdx, Words),
        rhs: ExprIdx,
    ) -> Words {
        let (ty, mut right) = (self.source.type_of(lhs), self.expr(rhs));
        if let Some(Resolution::Operator(method)) = self.source.types.resolution(expr) {
            return self.call_checked(method, &[left, right]);
        }
        if ty == Ty::String && self.source.type_of(rhs) == Ty::Char {
            right = smallvec![self.out.text(&Ty::Char, &right)];
        }
        self.out.operate(op, &ty, &left, &right)
    }
}
