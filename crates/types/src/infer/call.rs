//! Functions as values, and calls of functions, constructors and methods.
//!
//! Each mention of a generic function *instantiates* it, with new inference variables in place of
//! its type parameters. A call then goes in an order that lets information flow where it is needed:
//!
//! ```text
//! let ys: List<Float> = xs.map(|x| x * 2.0)      where xs: List<Float>
//!
//! receiver      finds `map`, instantiated as fn(List<Float>, fn(Float) -> ?0) -> List<?0>
//! expectation   List<?0> should be List<Float>, so ?0 = Float
//! arguments     closures last; this one is checked against fn(Float) -> Float
//! ```

use std::borrow::Cow;

use hir::{AdtId, Definition, Expr, ExprIdx, FieldId, FunctionId, Owner, Shape, TypeRefIdx};
use hir::{TypeRef, Value, VariantId};

use super::operator::{Form, Operation};
use super::steps::Step;
use super::{Checker, Expectation};
use crate::error::{Cause, ObligationCause, Place, TypeError};
use crate::members::Lookup;
use crate::{Args, FnRef, Resolution, Ty};

/// Whether the operands of an expression still have to be checked.
#[derive(Debug, Clone, Copy)]
pub(super) enum Operands<'w> {
    /// They do, and this is expected of the whole expression.
    Unchecked(&'w Expectation),
    /// They were checked with no expectation, because the receiver's type was not known then.
    Checked,
}

impl Checker<'_> {
    /// The type of a function's name, with all its parameters.
    pub(super) fn function_item(&mut self, expr: ExprIdx, function: FunctionId) -> Ty {
        let (args, ty) = self.instantiate(expr, function, None);
        self.resolve_to(expr, Resolution::Function(FnRef { function, args }));
        ty
    }

    /// Gives each generic of a function a new variable, and returns those with the function's type.
    /// For a method, `self_ty` is the type that it is called on, and what has that type.
    pub(super) fn instantiate(
        &mut self,
        expr: ExprIdx,
        function: FunctionId,
        self_ty: Option<(&Ty, Place)>,
    ) -> (Args, Ty) {
        let (generics, args, ty) = match self.instantiate_provisional(expr, function) {
            Some((args, ty)) => (Cow::Owned(self.own_generics(function)), args, ty),
            None => {
                let signature = self.db.signature(function);
                let args = self.type_arguments(signature.generics.len());
                let ty = signature.ty.substitute(&args);
                (Cow::Borrowed(&*signature.generics), args, ty)
            }
        };
        self.note(Step::Instantiate(
            expr,
            Definition::Function(function),
            &args,
            &ty,
        ));
        let declared = match self.db.hir[function].owner {
            Owner::Impl(id) => Some(self.db.impl_self(id)),
            Owner::Trait(_) => Some(&Ty::Param(0)),
            Owner::Module | Owner::Block => None,
        };
        if let Some(((found, place), declared)) = self_ty.zip(declared) {
            let declared = declared.substitute(&args);
            self.demand(place, found, &declared, Cause::Receiver(function));
        }
        let def = Definition::Function(function);
        match (self.db.hir[function].owner, &args[..]) {
            (Owner::Trait(id), [left, right, result]) if self.db.lang().is_arithmetic(id) => {
                let operation = Operation {
                    id,
                    right: right.clone(),
                    result: result.clone(),
                    form: Form::Method(ObligationCause::Bound(def)),
                };
                self.decide_operation(expr, left, operation);
            }
            _ => self.require_bounds(expr, def, &generics, &args),
        }
        (args, ty)
    }

    pub(super) fn instantiate_adt(&mut self, expr: ExprIdx, adt: AdtId) -> Args {
        let generics = &self.db.hir[adt].generics;
        let args = match self
            .code()
            .expr_alias(expr)
            .map(|written| self.annotation(written))
        {
            Some(Ty::Adt(_, fixed_by_alias)) => fixed_by_alias,
            _ => self.type_arguments(generics.len()),
        };
        if !generics.is_empty() {
            let ty = Ty::Adt(adt, args.clone());
            self.note(Step::Instantiate(expr, Definition::Adt(adt), &args, &ty));
        }
        if generics.iter().any(|it| !it.bounds.is_empty()) {
            self.require_bounds(
                expr,
                Definition::Adt(adt),
                &self.db.adt_generics(adt),
                &args,
            );
        }
        args
    }

    pub(super) fn variant_value(&mut self, expr: ExprIdx, variant: VariantId) -> Ty {
        let args = self.instantiate_adt(expr, variant.adt);
        let ty = Ty::Adt(variant.adt, args.clone());
        match self.db.hir[variant].shape {
            Shape::Unit | Shape::Named => ty,
            Shape::Tuple => {
                let fields = self.db.fields(variant).iter();
                Ty::function(fields.map(|field| field.substitute(&args)), ty)
            }
        }
    }

    /// `Type::name`
    pub(super) fn associated(&mut self, expr: ExprIdx, written: TypeRefIdx, name: &str) -> Ty {
        let (hir, place) = (self.db.hir, Place::Type(written));
        let node = &self.code()[written];
        let mut args = |count| self.fresh_args(count, "the type arguments of", place);
        // Only an alias gives the type arguments here.
        let owner = match node {
            TypeRef::Builtin { ty, args: written } if written.is_empty() => {
                Ty::builtin(*ty, args(ty.arity()))
            }
            &TypeRef::Adt {
                adt,
                args: ref written,
            } if written.is_empty() => Ty::Adt(adt, args(hir[adt].generics.len())),
            _ => self.annotation(written),
        };
        if owner == Ty::Error || name.is_empty() {
            return self.recover(&[]);
        }
        let function = match self.lookup(&owner, name) {
            Lookup::Found(function) => function,
            Lookup::Undecided(candidates) | Lookup::Ambiguous(candidates) => {
                self.report(Place::Focus(expr), TypeError::Ambiguous { candidates });
                return Ty::Error;
            }
            Lookup::Absent => {
                let name = name.into();
                self.report(Place::Focus(expr), TypeError::NoAssociated { owner, name });
                return Ty::Error;
            }
        };
        let (args, ty) = self.instantiate(expr, function, Some((&owner, place)));
        let target = FnRef { function, args };
        match ty.as_fn() {
            Some((_, value)) if self.db.is_constant(function) => {
                self.resolve_to(expr, Resolution::Constant(target));
                value.clone()
            }
            _ => {
                self.resolve_to(expr, Resolution::Function(target));
                ty
            }
        }
    }

    pub(super) fn call(
        &mut self,
        expr: ExprIdx,
        callee: ExprIdx,
        args: &[ExprIdx],
        expectation: &Expectation,
    ) -> Ty {
        let callee_ty = self.callee(callee);
        let mut ty = self.known(&callee_ty);
        if let Ty::Var(_) = ty {
            let place = Place::Expr(callee);
            ty = Ty::Fn(self.fresh_args(args.len() + 1, "the parameters and result of", place));
            self.demand(place, &callee_ty, &ty, Cause::Called);
        }
        let Some((params, result)) = ty.as_fn() else {
            if ty != Ty::Error {
                let found = self.resolve(&ty, Place::Expr(callee));
                self.report(Place::Expr(callee), TypeError::NotCallable { found });
            }
            return self.recover(args);
        };
        let def = self.named_callee(callee);
        let call = Call {
            expr,
            def,
            skipped: 0,
            params,
            result,
        };
        let result = self.apply(&call, args, Operands::Unchecked(expectation));
        if matches!(def, Some(Definition::Function(function)) if self.never_returns(function)) {
            self.end_flow(expr);
        }
        result
    }

    /// The type of what is called. A function that is named here keeps its optional parameters.
    fn callee(&mut self, callee: ExprIdx) -> Ty {
        let ty = match self.code()[callee] {
            Expr::VariableRef {
                def: Value::Function(function),
                ..
            } => self.function_item(callee, function),
            Expr::Associated { ty, ref name } => self.associated(callee, ty, name),
            _ => return self.infer(callee),
        };
        self.set_type(callee, ty)
    }

    /// The function or variant that `callee` names, so that an error can point at its declaration.
    fn named_callee(&self, callee: ExprIdx) -> Option<Definition> {
        match (&self.code()[callee], self.state().types.resolution(callee)) {
            // In `a.b()(c)`, the resolution is that of `b`, and its result is what is called.
            (Expr::MethodCall { .. }, _) => None,
            (_, Some(Resolution::Function(it))) => Some(Definition::Function(it.function)),
            (
                &Expr::VariableRef {
                    def: Value::Variant(variant),
                    ..
                },
                _,
            ) => Some(Definition::Variant(variant)),
            _ => None,
        }
    }

    /// A method call on a receiver whose outermost constructor is known, or `None` if the choice of
    /// method depends on more than that.
    pub(super) fn method_call(
        &mut self,
        expr: ExprIdx,
        (operand, receiver): (ExprIdx, &Ty),
        name: &str,
        args: &[ExprIdx],
        operands: Operands<'_>,
    ) -> Option<Ty> {
        let error = match self.lookup(receiver, name) {
            _ if name.is_empty() => {
                self.recover(&[]);
                None
            }
            Lookup::Undecided(_) => return None,
            Lookup::Found(function) if self.db.hir[function].has_self => {
                let self_ty = Some((receiver, Place::Expr(operand)));
                let (generics, ty) = self.instantiate(expr, function, self_ty);
                let target = FnRef {
                    function,
                    args: generics,
                };
                self.resolve_to(expr, Resolution::Function(target));
                let (params, result) = ty.as_fn()?;
                let call = Call {
                    expr,
                    def: Some(Definition::Function(function)),
                    skipped: 1,
                    params: &params[1..],
                    result,
                };
                return Some(self.apply(&call, args, operands));
            }
            Lookup::Found(function) => Some(TypeError::NotAMethod {
                receiver: receiver.clone(),
                function,
            }),
            Lookup::Ambiguous(candidates) => Some(TypeError::Ambiguous { candidates }),
            Lookup::Absent => Some(TypeError::NoMethod {
                receiver: receiver.clone(),
                name: name.into(),
                expected: match operands {
                    Operands::Unchecked(Expectation::HasType(ty, _)) => {
                        Some(self.table.shallow(ty))
                            .filter(|it| !matches!(it, Ty::Var(_) | Ty::Error))
                    }
                    _ => None,
                },
            }),
        };
        if let Some(error) = error {
            self.report(Place::Focus(expr), error);
        }
        Some(self.recover_operands(args, operands))
    }

    pub(super) fn lookup(&self, ty: &Ty, name: &str) -> Lookup {
        (self.db).lookup(ty, name, &self.generics, self.state().id.module())
    }

    /// Checks the arguments of a call against its parameters, and returns the type of its result.
    fn apply(&mut self, call: &Call<'_>, args: &[ExprIdx], operands: Operands<'_>) -> Ty {
        let Some(positions) = self.match_arguments(call, args) else {
            self.recover_operands(args, operands);
            self.table.poison(call.result);
            call.params.iter().for_each(|it| self.table.poison(it));
            return call.result.clone();
        };
        if let Operands::Unchecked(expectation) = operands {
            self.apply_expectation(call.expr, call.result, expectation);
        }
        // Closures go last, since the other arguments often decide what their parameters are.
        let code = self.code();
        let value_of = |arg: ExprIdx| match code[arg] {
            Expr::Named { value, .. } => value,
            _ => arg,
        };
        let is_closure = |&index: &usize| matches!(code[value_of(args[index])], Expr::Closure(_));
        let others = (0..args.len()).filter(|index| !is_closure(index));
        for index in others.chain((0..args.len()).filter(is_closure)) {
            let (arg, position) = (args[index], positions[index]);
            let param = &call.params[position];
            self.operand(value_of(arg), param, call.cause(position), operands);
            if value_of(arg) != arg {
                self.set_type(arg, param.clone());
            }
        }
        call.result.clone()
    }

    pub(super) fn operand(&mut self, arg: ExprIdx, ty: &Ty, cause: Cause, operands: Operands<'_>) {
        match operands {
            Operands::Unchecked(_) => self.check(arg, ty, cause),
            Operands::Checked => self.coerce(arg, &self.type_of(arg), ty, cause),
        }
    }

    pub(super) fn recover_operands(&mut self, args: &[ExprIdx], operands: Operands<'_>) -> Ty {
        for &arg in args {
            self.operand(arg, &Ty::Error, Cause::None, operands);
        }
        Ty::Error
    }

    /// Lets the expected type decide the generics of a result before the arguments are checked, so
    /// that `Some(circle)` can be an `Option<dyn Shape>`. If the two do not unify, nothing is
    /// reported here: the mismatch is found afterwards, on the whole expression.
    pub(super) fn apply_expectation(
        &mut self,
        expr: ExprIdx,
        result: &Ty,
        expectation: &Expectation,
    ) {
        if let Expectation::HasType(expected, cause) = expectation
            && result.has_vars()
            && !matches!(self.known(expected), Ty::Dyn(..) | Ty::Var(_) | Ty::Error)
        {
            _ = self.unify(Place::Expr(expr), result, expected, *cause);
        }
    }

    pub(super) fn resolve_to(&mut self, expr: ExprIdx, resolution: Resolution) {
        self.state_mut().types.resolutions.insert(expr, resolution);
    }
}

pub(super) struct Call<'t> {
    pub(super) expr: ExprIdx,
    pub(super) def: Option<Definition>,
    /// How many of the declared parameters come before `params`: one for a method's `self`.
    pub(super) skipped: usize,
    pub(super) params: &'t [Ty],
    result: &'t Ty,
}

impl Call<'_> {
    fn cause(&self, argument: usize) -> Cause {
        let index = (self.skipped + argument) as u32;
        match self.def {
            Some(Definition::Function(function)) => Cause::Param(function, index),
            Some(Definition::Variant(variant)) => Cause::Field(FieldId { variant, index }),
            _ => Cause::Argument(self.expr, index),
        }
    }
}
