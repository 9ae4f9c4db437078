//! The typing rules of `yield` and `?`, which hand a value to the caller from the middle of a body.
//!
//! `value?` passes a failure on as the function's result, or as a generator's last item. If the two
//! types of error can be made equal, they are, which is how `?` tells an inferred function what it
//! returns. Only otherwise is the error converted:
//!
//! ```text
//! fn f() -> Result<Int, Error> { g()? }
//!
//! g gives Result<Int, ?0>        ?0 = Error
//! g gives Result<Int, String>    needs Error: From<String>
//! ```

use std::mem;

use hir::ExprIdx;

use super::control::Frame;
use super::obligation::Projection;
use super::{Checker, Expectation};
use crate::error::{Cause, ObligationCause, Place, TypeError};
use crate::trait_ref::Goal;
use crate::{Conversion, FnRef, Resolution, TraitRef, Ty};

/// Where `return`, `yield` and `?` go.
#[derive(Debug, Clone)]
pub(super) struct Exit {
    /// The result, or the items of a generator.
    pub(super) ty: Ty,
    pub(super) cause: Cause,
    pub(super) kind: ExitKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ExitKind {
    /// `?` ends the program or the test, whatever the error's type.
    Program,
    Function,
    Generator,
}

impl Exit {
    pub(super) fn program() -> Self {
        Self::new(ExitKind::Program, Ty::UNIT, Cause::None)
    }

    pub(super) fn new(kind: ExitKind, ty: Ty, cause: Cause) -> Self {
        Self { ty, cause, kind }
    }
}

impl Checker<'_> {
    /// Checks the whole body of a function or a closure against its result.
    pub(super) fn callable_body(
        &mut self,
        body: ExprIdx,
        is_generator: bool,
        result: Ty,
        cause: Cause,
    ) {
        if !is_generator {
            return self.returning(body, Exit::new(ExitKind::Function, result, cause));
        }
        let place = match cause {
            Cause::Result(written) => written,
            _ => Place::Expr(body),
        };
        let item = self.fresh("the items of", Place::Expr(body));
        let iter = self.db.lang().iter_of(item.clone());
        // The body's own value is dropped, so an explanation of the type must not go on at it.
        let unified_at = if place == Place::Expr(body) {
            Place::Focus(body)
        } else {
            place
        };
        if self.unify(unified_at, &iter, &result, cause).is_err() {
            let result = self.resolve(&result, place);
            self.table.poison(&item);
            self.report(place, TypeError::GeneratorResult { result, body });
        }
        let cause = match (cause, self.known(&item)) {
            (_, Ty::Var(_)) => Cause::Yielded(None),
            (Cause::Result(written), _) => Cause::Declared(written),
            (cause, _) => cause.for_part(self.code()),
        };
        let exit = Exit::new(ExitKind::Generator, item, cause);
        let outer = mem::replace(&mut self.frame, Frame::new(exit));
        self.expr(body, &Expectation::Dropped);
        self.frame = outer;
    }

    pub(super) fn yield_expr(&mut self, value: ExprIdx) -> Ty {
        let Exit { ty, cause, kind } = self.frame.exit.clone();
        if kind != ExitKind::Generator {
            return self.recover(&[value]);
        }
        let decides = matches!(self.known(&ty), Ty::Var(_));
        self.check(value, &ty, cause);
        if decides {
            self.frame.exit.cause = Cause::Yielded(Some(value));
        }
        Ty::UNIT
    }

    /// `operand?` gives the payload of a `Some` or an `Ok`.
    pub(super) fn try_expr(&mut self, expr: ExprIdx, operand: Ty, exit: &Exit) -> Ty {
        let lang = self.db.lang();
        let value = match &operand {
            Ty::Adt(adt, args) if *adt == lang.option || *adt == lang.result => args[0].clone(),
            _ => return self.fail(Place::Focus(expr), TypeError::NotTryable { found: operand }),
        };
        match exit.kind {
            ExitKind::Program => {}
            ExitKind::Function => self.pass_on(expr, operand, &exit.ty, exit.cause),
            // A `yield` further down may be what says that the items are `Result`s.
            ExitKind::Generator => {
                _ = self.project(expr, &exit.ty, Projection::YieldedError(operand))
            }
        }
        value
    }

    pub(super) fn yield_error(&mut self, expr: ExprIdx, operand: Ty, item: Ty) -> Ty {
        if self.db.lang().error_of(&item).is_none() {
            return self.fail(Place::Focus(expr), TypeError::TryInGenerator { item });
        }
        self.pass_on(expr, operand, &item, Cause::Yielded(None));
        Ty::UNIT
    }

    /// Makes the `None` or the `Err` of `operand` fit `result`.
    fn pass_on(&mut self, expr: ExprIdx, operand: Ty, result: &Ty, cause: Cause) {
        let (lang, place) = (self.db.lang(), Place::Focus(expr));
        let payload = self.fresh("the success that is not passed on by", place);
        let passed_on = match lang.error_of(&operand) {
            Some(error) => lang.result_of(payload, error.clone()),
            None => lang.option_of(payload),
        };
        if self.unify(place, &passed_on, result, cause).is_ok() {
            return;
        }
        let [operand, result] = [&operand, result].map(|ty| self.resolve(ty, Place::Expr(expr)));
        let errors = lang.error_of(&operand).zip(lang.error_of(&result));
        match errors.and_then(|(from, to)| self.conversion(expr, from, to)) {
            Some(conversion) => self.resolve_to(expr, Resolution::Conversion(conversion)),
            None => self.report(
                place,
                TypeError::TryMismatch {
                    operand,
                    result,
                    cause,
                },
            ),
        }
    }

    fn conversion(&mut self, expr: ExprIdx, from: &Ty, to: &Ty) -> Option<Conversion> {
        let db = self.db;
        let may_hold =
            |goal: &Goal| !matches!(goal.ty, Ty::Var(_)) && db.solve(goal, &self.generics).is_ok();
        let by_from = Goal::new(to, TraitRef::new(db.lang().from, [from.clone()]));
        let (goal, conversion, origin) = if may_hold(&by_from) {
            let function = db.hir[by_from.of_trait.id].methods[0];
            let args = by_from.of_trait.with_self(to);
            (
                by_from,
                Conversion::From(FnRef { function, args }),
                ObligationCause::Operator,
            )
        } else {
            let into_dyn = Some(Goal::new(from, to.as_dyn()?)).filter(may_hold)?;
            (into_dyn, Conversion::Dyn, ObligationCause::Dyn)
        };
        self.require(expr, &goal.ty, goal.of_trait, origin);
        Some(conversion)
    }
}
