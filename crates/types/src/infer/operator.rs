//! The typing rules of operators.
//!
//! Most operators take two operands of one type, so the left tells the right what is expected of it.
//! An `impl` such as `Mul<Vec2> for Float` is *mixed*, and where one could apply, neither operand says
//! what the other is. The operation then waits until its operands choose:
//!
//! ```text
//! 2.0 * 3.0            no mixed `impl` fits, so both have one type
//! 2.0 * v              only the mixed one fits, and its method gives the result
//! fn half(x) {
//!     0.5 * x          either could, so this waits for the type of x
//! }                    nothing has decided, so both get one type: x is a Float
//! ```
//!
//! A program with no mixed `impl` never waits.

use hir::{BinaryOp, Expr, ExprIdx, TraitId, UnaryOp};

use super::call::Operands;
use super::obligation::{Projection, Question};
use super::{Checker, Expectation};
use crate::error::{Cause, ObligationCause, Place, TypeError};
use crate::impls::fit::{Fit, equality};
use crate::solve::Candidates;
use crate::trait_ref::Goal;
use crate::{BuiltinTrait, FnRef, Resolution, TraitRef, Ty};

/// A use of an arithmetic trait, apart from its left operand.
#[derive(Clone)]
pub(super) struct Operation {
    pub(super) id: TraitId,
    pub(super) right: Ty,
    pub(super) result: Ty,
    pub(super) form: Form,
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    /// `a * b` or `a *= b`, with the right operand.
    Operator(ExprIdx),
    /// A mention of the trait's method.
    Method(ObligationCause),
}

impl Operation {
    /// The trait that the left operand needs, whatever its result.
    pub(super) fn of_trait(&self) -> TraitRef {
        TraitRef::new(self.id, [self.right.clone(), Ty::Error])
    }
}

impl Checker<'_> {
    pub(super) fn left_operand(
        &mut self,
        expr: ExprIdx,
        op: BinaryOp,
        lhs: ExprIdx,
        whole: &Expectation,
    ) -> Ty {
        let may_be_list = matches!(self.code()[lhs], Expr::List(_) | Expr::Binary { .. });
        let expectation = match op {
            BinaryOp::And | BinaryOp::Or => Expectation::HasType(Ty::Bool, Cause::Operator(expr)),
            // In `[circle] + [square]`, the elements may have to be coerced to a `dyn`.
            BinaryOp::Add if may_be_list => self.expected_list(whole),
            _ => Expectation::None,
        };
        let left = self.own_type(lhs, &expectation);
        match &expectation {
            Expectation::HasType(list, _) if op == BinaryOp::Add && self.must_mix(lhs, list) => {
                left
            }
            _ => self.meet(lhs, left, &expectation),
        }
    }

    /// Whether a sum can have the type `whole` only by a mixed `impl`, as `(1 - 2) + e` can be a list.
    fn must_mix(&mut self, lhs: ExprIdx, whole: &Ty) -> bool {
        let (add, left) = (
            self.db.lang().trait_id(BuiltinTrait::Add),
            self.type_of(lhs),
        );
        let head = self.table.shallow(&left);
        if self.mixed_candidates(add, &head, &Ty::Error).is_empty() {
            return false;
        }
        let left = self.known(&left);
        let [left, whole] = [&left, whole].map(|ty| self.resolve(ty, Place::Expr(lhs)));
        equality(&left, &whole) == Fit::No
    }

    /// Checks the right operand of `expr`, an operation or a compound assignment, and returns the
    /// type of the operation. `left` has been checked.
    pub(super) fn binary(
        &mut self,
        expr: ExprIdx,
        op: BinaryOp,
        left: (ExprIdx, Ty),
        rhs: ExprIdx,
    ) -> Ty {
        let (lhs, left) = left;
        match (op, BuiltinTrait::of_operator(op)) {
            (BinaryOp::And | BinaryOp::Or, _) => {
                // The right operand may be skipped, so the code after `a || return` is reachable.
                let flow = self.frame.flow;
                self.check(rhs, &Ty::Bool, Cause::Operator(expr));
                self.frame.flow = flow;
                Ty::Bool
            }
            (BinaryOp::Shl | BinaryOp::Shr, _) => {
                self.demand(Place::Expr(lhs), &left, &Ty::Int, Cause::Operator(expr));
                self.check(rhs, &Ty::Int, Cause::Operator(expr));
                Ty::Int
            }
            (_, Some(builtin)) if builtin.is_arithmetic() => {
                self.arithmetic(expr, builtin, left, rhs)
            }
            (_, builtin) => self.uniform(expr, builtin, left, rhs, UNCHECKED),
        }
    }

    fn arithmetic(&mut self, expr: ExprIdx, builtin: BuiltinTrait, left: Ty, rhs: ExprIdx) -> Ty {
        let id = self.db.lang().trait_id(builtin);
        let known = self.known(&left);
        // A list that is written out may need the expectation, for elements that become a `dyn`.
        let shape = match self.code()[rhs] {
            Expr::List(_) => Ty::list(Ty::Error),
            _ => Ty::Error,
        };
        let mixed = self.mixed_candidates(id, &known, &shape);
        if mixed.is_empty() {
            // Statements may decide the left operand, and what follows them needs that expectation.
            let has_statements = matches!(
                self.code()[rhs],
                Expr::Block { .. }
                    | Expr::If { .. }
                    | Expr::Match { .. }
                    | Expr::Loop { .. }
                    | Expr::List(_)
            );
            let may_take_char = builtin == BuiltinTrait::Add
                && (known == Ty::String || matches!(known, Ty::Var(_)) && !has_statements);
            if !may_take_char {
                return self.uniform(expr, Some(builtin), left, rhs, UNCHECKED);
            }
            self.infer(rhs);
            return self.uniform(expr, Some(builtin), left, rhs, Operands::Checked);
        }
        if mixed.len() == 1 && !self.may_be_uniform(id, &known, &Ty::Error) {
            let right = self.fresh("the right operand of", Place::Focus(expr));
            let result = self.mixed(expr, id, &left, &right, Form::Operator(rhs));
            self.check(rhs, &right, Cause::Operator(expr));
            return result;
        }
        let right = self.infer(rhs);
        if self.known(&right) == known {
            return self.uniform(expr, Some(builtin), left, rhs, Operands::Checked);
        }
        let result = self.fresh("the result of", Place::Focus(expr));
        let operation = Operation {
            id,
            right,
            result: result.clone(),
            form: Form::Operator(rhs),
        };
        self.decide_operation(expr, &left, operation);
        result
    }

    /// Checks an operation whose operands have one type, and returns its own.
    fn uniform(
        &mut self,
        expr: ExprIdx,
        builtin: Option<BuiltinTrait>,
        left: Ty,
        rhs: ExprIdx,
        operands: Operands<'_>,
    ) -> Ty {
        // `text + c` is the one exception, and no `impl` gives it.
        if builtin == Some(BuiltinTrait::Add)
            && matches!(operands, Operands::Checked)
            && self.known(&self.type_of(rhs)) == Ty::Char
            && self
                .unify(
                    Place::Focus(expr),
                    &left,
                    &Ty::String,
                    Cause::Operator(expr),
                )
                .is_ok()
        {
            return left;
        }
        let reports = self.outcome.reports.len();
        self.operand(rhs, &left, Cause::Operand(expr), operands);
        let disagree = self.outcome.reports[reports..].iter().any(
            |it| matches!(it.error, TypeError::Mismatch { cause: Cause::Operand(at), .. } if at == expr),
        );
        match builtin {
            _ if disagree => {}
            Some(builtin) => self.require_builtin(expr, &left, builtin, ObligationCause::Operator),
            None => _ = self.project(expr, &left, Projection::Bits(Ty::Int)),
        }
        match builtin {
            Some(BuiltinTrait::Eq | BuiltinTrait::Ord) => Ty::Bool,
            // Either operand may be the wrong one, so nothing is known of the result.
            _ if disagree || self.type_of(rhs) == Ty::Error => Ty::Error,
            _ => left,
        }
    }

    /// Requires the `impl` for two operands that may differ, and returns the type of its result.
    fn mixed(&mut self, expr: ExprIdx, id: TraitId, left: &Ty, right: &Ty, form: Form) -> Ty {
        let result = self.fresh("the result of", Place::Focus(expr));
        let of_trait = TraitRef::new(id, [right.clone(), result.clone()]);
        let origin = match form {
            Form::Method(origin) => origin,
            Form::Operator(_) => {
                let (function, args) = (self.db.hir[id].methods[0], of_trait.with_self(left));
                self.resolve_to(expr, Resolution::Operator(FnRef { function, args }));
                ObligationCause::Operator
            }
        };
        self.require(expr, left, of_trait, origin);
        result
    }

    /// What the library means must not depend on the program that uses it, so it sees none.
    fn mixed_candidates(&self, id: TraitId, left: &Ty, right: &Ty) -> Candidates {
        match self.db.is_library(self.state().id.module()) {
            true => Candidates::new(),
            false => self.db.mixed_candidates(id, [left, right], &self.generics),
        }
    }

    /// Whether the operands could have one type, for which the operator is defined.
    fn may_be_uniform(&self, id: TraitId, left: &Ty, right: &Ty) -> bool {
        let has_candidate = || {
            let goal = Goal::new(left, TraitRef::new(id, [left.clone(), Ty::Error]));
            !self.db.candidates_for(&goal, &self.generics).is_empty()
        };
        equality(left, right) != Fit::No && (matches!(left, Ty::Var(_)) || has_candidate())
    }

    /// Gives an operation the meaning that its operands choose, or waits until they do.
    pub(super) fn decide_operation(&mut self, expr: ExprIdx, left: &Ty, operation: Operation) {
        let (id, place) = (operation.id, Place::Expr(expr));
        let [left, right] = [left, &operation.right].map(|ty| self.resolve(ty, place));
        let mixed = self.mixed_candidates(id, &left, &right);
        let has_unknowns = left.has_vars() || right.has_vars();
        let is_chosen = || {
            mixed.len() == 1
                && !matches!(left, Ty::Var(_))
                && !self.may_be_uniform(id, &left, &right)
        };
        let result = if left == Ty::Error || right == Ty::Error {
            self.table.poison(&Ty::tuple([left, right]));
            Ty::Error
        } else if mixed.is_empty() || left == right {
            self.uniform_operation(expr, left, &operation)
        } else if !has_unknowns || is_chosen() {
            self.mixed(expr, id, &left, &right, operation.form)
        } else {
            return self.defer(expr, &left, Question::Operation(operation));
        };
        self.demand(place, &result, &operation.result, Cause::Usage);
    }

    fn uniform_operation(&mut self, expr: ExprIdx, left: Ty, operation: &Operation) -> Ty {
        let builtin = self.db.lang().builtin(operation.id);
        match (operation.form, builtin) {
            (Form::Operator(rhs), _) => self.uniform(expr, builtin, left, rhs, Operands::Checked),
            (Form::Method(origin), Some(builtin))
                if self.demand(Place::Expr(expr), &operation.right, &left, Cause::None) =>
            {
                self.require_builtin(expr, &left, builtin, origin);
                left
            }
            (Form::Method(_), _) => Ty::Error,
        }
    }

    /// Gives both operands one type, as nothing has decided between the meanings of their operator.
    /// Returns whether they can have one.
    pub(super) fn default_operation(
        &mut self,
        expr: ExprIdx,
        left: &Ty,
        operation: &Operation,
    ) -> bool {
        let place = Place::Focus(expr);
        let [left, right] = [left, &operation.right].map(|ty| self.resolve(ty, place));
        self.may_be_uniform(operation.id, &left, &right)
            && self.unify(place, &right, &left, Cause::OneType).is_ok()
    }

    pub(super) fn unary(&mut self, expr: ExprIdx, op: UnaryOp, operand: ExprIdx) -> Ty {
        let ty = self.infer(operand);
        match op {
            UnaryOp::Neg => {
                self.require_builtin(expr, &ty, BuiltinTrait::Neg, ObligationCause::Operator);
                ty
            }
            UnaryOp::Not => match self.project(expr, &ty, Projection::Bits(Ty::Bool)) {
                Ty::Error => Ty::Error,
                _ => ty,
            },
        }
    }
}

const UNCHECKED: Operands<'static> = Operands::Unchecked(&Expectation::None);
