//! Expressions that compute a value from their parts.

use hir::{BinaryOp, Expr, ExprIdx, FieldInit, Literal, UnaryOp};
use mir::{Callee, Operand};
use smallvec::smallvec;
use types::{FnRef, Resolution, Ty};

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
            let value = this.evaluate(expr, &ty);
            this.out.note_type(&value, &ty);
            match this.source.types.coercion(expr) {
                _ if this.is_dead() => this.out.zeros(&this.source.type_of(expr)),
                Some(object) if ty != Ty::Dyn(object) => this.out.make_dyn(&ty, object, &value),
                _ => value,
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
                let (ty, lhs, rhs) = (self.source.type_of(lhs), self.expr(lhs), self.expr(rhs));
                self.out.operate(op, &ty, &lhs, &rhs)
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
                variant, fields, ..
            } => self.record(ty, variant.index as usize, fields),
            Expr::Field { .. } | Expr::Index { .. } => self.read_part(expr),
            &Expr::TupleField { base, index } => {
                let tuple = self.expr(base);
                self.out
                    .field(&self.source.type_of(base), &tuple, 0, index as usize)
            }
            &Expr::Assign { place, op, value } => self.assignment(place, op, value),
            Expr::Call { callee, args } => self.call(*callee, args, ty),
            Expr::MethodCall { receiver, args, .. } => {
                let args = self.exprs(&[&[*receiver], &args[..]].concat());
                self.call_resolved(expr, &args)
            }
            Expr::Format(parts) => smallvec![self.format(parts)],
            Expr::Closure(closure) => self.closure(closure, ty),
            Expr::Block { stmts, tail } => self.block(stmts, *tail, ty),
            &Expr::If {
                cond,
                then,
                otherwise,
            } => self.conditional(cond, then, otherwise, ty),
            Expr::Match { scrutinee, arms } => self.match_expr(*scrutinee, arms, ty),
            &Expr::Try(operand) => self.try_expr(operand),
            &Expr::Return(value) => self.return_expr(value),
            &Expr::Loop { body } => self.loop_expr(body, ty),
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
            // These two are parts of an assignment and of a condition, which do not ask for their values.
            Expr::Discard | Expr::Let { .. } | Expr::Missing | Expr::Invalid(_) => {
                self.out.unreachable();
                Words::new()
            }
        }
    }

    fn exprs(&mut self, exprs: &[ExprIdx]) -> Vec<Words> {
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
            (None, _, Some(function)) => Instance::FunctionValue(function),
            (None, _, None) => return self.call_resolved(expr, &[]),
        };
        // Such a function value captures nothing, so it has no environment.
        smallvec![Operand::Function(self.out.request(instance)), Operand::Null]
    }

    /// Fields are evaluated as they are written, and stored as they are declared.
    fn record(&mut self, ty: &Ty, variant: usize, fields: &[FieldInit]) -> Words {
        let mut values = vec![Words::new(); fields.len()];
        for field in fields {
            values[field.index as usize] = self.expr(field.value);
        }
        self.out.construct(ty, variant, &values)
    }

    fn call(&mut self, callee: ExprIdx, args: &[ExprIdx], result: &Ty) -> Words {
        if let Some(variant) = self.source.body.db[callee].as_variant() {
            let fields = self.exprs(args);
            return self.out.construct(result, variant.index as usize, &fields);
        }
        let is_method_call = matches!(self.source.body.db[callee], Expr::MethodCall { .. });
        if let Some(function) = self.named_function(callee).filter(|_| !is_method_call) {
            let args = self.exprs(args);
            return self.out.call(&function, &args);
        }
        let words = self.exprs(&[&[callee], args].concat()).concat();
        self.out
            .call_words(Callee::Indirect(words[0]), &words[1..], result)
    }

    /// The function that a name, a path or a method call stands for.
    pub(super) fn named_function(&self, expr: ExprIdx) -> Option<FnRef> {
        let function = self.source.types.function(expr)?;
        Some(function.substitute(&self.source.generics))
    }

    /// Calls the method, getter or constant that the type checker chose for an expression.
    pub(super) fn call_resolved(&mut self, expr: ExprIdx, args: &[Words]) -> Words {
        let Some(Resolution::Function(it) | Resolution::Constant(it) | Resolution::Getter(it)) =
            self.source.types.resolution(expr)
        else {
            self.out.unreachable();
            return Words::new();
        };
        self.out.call(&it.substitute(&self.source.generics), args)
    }
}
