//! Matching the arguments of a call with the parameters of its function.
//!
//! Names and defaults belong to a declaration, not to a type. So they are matched before any type is
//! compared, and a function that becomes a value leaves them behind:
//!
//! ```text
//! fn pad(text: String, width: Int = 8, fill: Char = ' ') -> String
//!
//! pad("a", fill: '*')       "a" is parameter 0 and '*' is parameter 2; 1 has its default
//! let f = pad               fn(String) -> String
//! xs.fold("", pad)          fn(String, Int) -> String, as that is expected
//! ```

use hir::{Definition, Expr, ExprIdx};
use smallvec::SmallVec;

use super::call::Call;
use super::{Checker, Expectation};
use crate::error::{BadArgument, Place, TypeError};
use crate::{Resolution, Ty};

/// For each argument as it is written, the position of its parameter among those of the [`Call`].
pub(super) type Positions = SmallVec<[usize; 8]>;

impl Checker<'_> {
    /// Finds the parameter of each argument, or reports the first thing that is wrong.
    pub(super) fn match_arguments(
        &mut self,
        call: &Call<'_>,
        args: &[ExprIdx],
    ) -> Option<Positions> {
        let code = self.code();
        let unnamed = args
            .iter()
            .take_while(|&&it| !matches!(code[it], Expr::Named { .. }));
        let (unnamed, all) = (unnamed.count(), call.params.len());
        let mut positions = Positions::from_iter(0..unnamed);
        if unnamed == args.len() && unnamed == all {
            return Some(positions);
        }
        let required = match call.def {
            Some(Definition::Function(function)) => self.db.required_count(function) - call.skipped,
            _ => all,
        };
        if unnamed > all || unnamed == args.len() && unnamed < required {
            let error = TypeError::Arity {
                callee: call.def,
                expected: required..=all,
                found: args.len(),
            };
            self.report(Place::Expr(call.expr), error);
            return None;
        }
        let Some(Definition::Function(function)) = call.def else {
            return self.refuse(args[unnamed], BadArgument::NoNames(call.def));
        };
        let params = &self.db.hir[function].params;
        let mut given = Vec::from_iter((0..all).map(|at| args[..unnamed].get(at).copied()));
        for &arg in &args[unnamed..] {
            let Expr::Named { name, .. } = &code[arg] else {
                self.recover(&[]);
                return None;
            };
            let is_named = |it: &hir::Param| it.name == *name && name != "self" && name != "_";
            let Some(position) = params[call.skipped..].iter().position(is_named) else {
                return self.refuse(arg, BadArgument::UnknownName(function));
            };
            let parameter = Resolution::Parameter(function, (call.skipped + position) as u32);
            self.resolve_to(arg, parameter);
            if let Some(first) = given[position].replace(arg) {
                return self.refuse(arg, BadArgument::GivenTwice(first));
            }
            positions.push(position);
        }
        let missing = (0..required).filter(|&at| given[at].is_none());
        let missing = Vec::from_iter(missing.map(|at| call.skipped + at));
        if !missing.is_empty() {
            return self.refuse(call.expr, BadArgument::Missing(function, missing));
        }
        Some(positions)
    }

    fn refuse(&mut self, at: ExprIdx, reason: BadArgument) -> Option<Positions> {
        self.report(Place::Focus(at), TypeError::BadArgument(reason));
        None
    }

    /// The type that a name has where it is not called. `ty` has all the parameters of its function.
    pub(super) fn function_value(
        &mut self,
        expr: ExprIdx,
        ty: Ty,
        expectation: &Expectation,
    ) -> Ty {
        let function = self.state().types.function(expr).map(|it| it.function);
        let (Some(function), Some((params, result))) = (function, ty.as_fn()) else {
            return ty;
        };
        let required = self.db.required_count(function);
        if required == params.len() {
            return ty;
        }
        let expected = match expectation {
            Expectation::HasType(expected, _) => self.known(expected).as_fn().map(|it| it.0.len()),
            Expectation::None | Expectation::Dropped => None,
        };
        let count = expected.unwrap_or(0).clamp(required, params.len());
        Ty::function(params[..count].iter().cloned(), result.clone())
    }
}
