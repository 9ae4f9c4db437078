//! The end of the [obligations](super::obligation) that are pending when all the code has been seen.
//!
//! They end in one of three ways.
//!
//! - A bound on a variable in a function's signature becomes part of that signature:
//!   `fn double(x) { x + x }` is a `fn<A: Add>(A) -> A`.
//! - *Defaulting* picks a type, as in Haskell. If nothing calls `|x| x + x`, it takes an `Int`.
//! - Anything else is *ambiguous*, and the user is asked for an annotation.

use std::mem;

use hir::{BodyId, Expr, ModuleKind, Value};
use rustc_hash::FxHashMap;

use super::obligation::{Obligation, Projection, Question};
use super::{Checker, Level};
use crate::error::{Cause, Place, TypeError};
use crate::impls::Key;
use crate::signature::Bounds;
use crate::trait_ref::Goal;
use crate::{TraitRef, Ty};

/// A part of the unit that has been checked to its end, so that its pending obligations can be
/// decided: the latest group of functions, or everything.
#[derive(Debug, Clone, Copy)]
pub(super) struct Extent {
    pub(super) first_obligation: usize,
    pub(super) first_body: usize,
    /// Variables below this level may still be decided by something outside.
    pub(super) level: Level,
}

/// The traits that unknowns must have, by their root.
pub(super) type PendingBounds = FxHashMap<u32, Bounds>;

impl Checker<'_> {
    /// Ends the obligations of `extent` that can no longer be answered: first by the default of
    /// their operation, if it has one, and else with an error. Two kinds remain. A lone variable may
    /// yet be generalised, and a variable of the script may yet be decided.
    pub(super) fn settle(&mut self, extent: Extent) {
        if extent.level == Level::Local {
            self.keep_dependents_monomorphic(extent);
        }
        self.each_pending(extent, |this, obligation, level| {
            if let Question::Operation(operation) = &obligation.question
                && level >= extent.level
                && this.default_operation(obligation.expr, &obligation.subject, operation)
            {
                // Merging two variables wakes nothing that waits for them.
                this.retry(obligation.index);
            } else if let Question::Bound { of_trait, .. } = &obligation.question
                && level >= extent.level
            {
                this.default_to_given(obligation.expr, &obligation.subject, of_trait);
            }
        });
        self.each_pending(extent, |this, obligation, level| {
            let (unknown, place) = (obligation.blockers[0], Place::Focus(obligation.expr));
            match obligation.question {
                Question::Projection { projection, .. } if level >= extent.level => {
                    match projection {
                        Projection::ToDyn(object) if object.has_vars() => {
                            _ = this.unify(place, &obligation.subject, &object, Cause::None);
                        }
                        Projection::Bits(fallback) | Projection::ToDyn(fallback) => {
                            this.default_to(unknown, fallback, place);
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        });
        self.each_pending(extent, |this, obligation, level| {
            let may_be_generalised = matches!(
                (&obligation.question, &obligation.subject),
                (
                    Question::Bound { .. } | Question::TraitArgument(_),
                    Ty::Var(_)
                )
            );
            if level >= extent.level && !may_be_generalised {
                this.report_ambiguity(&obligation);
            }
        });
    }

    /// Keeps from being generalised whatever will follow from a type that the script has yet to
    /// decide: in `fn size() { items.len() }` the result is one type, not any type.
    fn keep_dependents_monomorphic(&mut self, extent: Extent) {
        let mut previous_count = 0;
        loop {
            let mut count = 0;
            self.each_pending(extent, |this, obligation, level| {
                if level == Level::Script {
                    count += 1;
                    this.keep_monomorphic(&obligation);
                }
            });
            // Lowering one variable may bring in the obligations that wait for it, so this is
            // repeated until their number stops growing.
            if mem::replace(&mut previous_count, count) == count {
                return;
            }
        }
    }

    fn keep_monomorphic(&mut self, obligation: &Obligation) {
        let question = &obligation.question;
        let types = question.other_types().iter().chain(question.result());
        for ty in types.chain([&obligation.subject]) {
            self.table.keep_monomorphic(ty);
        }
        let Question::Projection { projection, .. } = question else {
            return;
        };
        match projection {
            Projection::Try(exit) => self.table.keep_monomorphic(&exit.ty),
            Projection::YieldedError(ty) | Projection::ToDyn(ty) => self.table.keep_monomorphic(ty),
            Projection::Method | Projection::Index(_) => self.code()[obligation.expr]
                .walk_children(|operand| self.table.keep_monomorphic(&self.type_of(operand))),
            _ => {}
        }
    }

    pub(super) fn bounds(&mut self, extent: Extent) -> PendingBounds {
        let mut bounds = PendingBounds::default();
        self.each_pending(extent, |this, obligation, _| {
            if let Question::Bound { of_trait, .. } = obligation.question
                && let Ty::Var(root) = this.table.shallow(&obligation.subject)
            {
                let of_trait = this.resolve_trait(&of_trait, Place::Expr(obligation.expr));
                let bounds = bounds.entry(root).or_default();
                if !bounds.contains(&of_trait) {
                    bounds.push(of_trait);
                }
            }
        });
        bounds
    }

    pub(super) fn resolve_trait(&mut self, of_trait: &TraitRef, place: Place) -> TraitRef {
        of_trait.map_args(|arg| self.resolve(arg, place))
    }

    /// Reports the arguments of traits that nothing has decided.
    pub(super) fn report_unknown_trait_arguments(&mut self, extent: Extent) {
        self.each_pending(extent, |this, obligation, level| {
            let is_argument = match &obligation.question {
                Question::TraitArgument(_) => true,
                Question::Bound { .. } => obligation.blockers.iter().any(|&it| {
                    this.table.shallow(&Ty::Var(it)) != this.table.shallow(&obligation.subject)
                }),
                Question::Projection { .. } | Question::Operation(_) => false,
            };
            if is_argument && level >= extent.level {
                this.report_ambiguity(&obligation);
            }
        });
    }

    /// Defaults to `Int` each unknown that has nothing but bounds. A variable may have several, so
    /// all that `Int` fails are reported before any variable is solved.
    pub(super) fn default_bounded(&mut self, extent: Extent) {
        // In `let set = Sorted { items: [] }` a later input may still say what is sorted. Building a
        // value calls no method, so until then it does no harm that the default lacks the trait.
        for index in 0..self.obligations.all.len() {
            let Some(obligation) = self.obligations.all[index].clone() else {
                continue;
            };
            let body = &self.bodies[obligation.body];
            if matches!(body.id, BodyId::Script(module) if self.db.hir.kind(module) == ModuleKind::Input)
                && matches!(
                    body.body.db[obligation.expr],
                    Expr::Struct { .. }
                        | Expr::VariableRef {
                            def: Value::Variant(_),
                            ..
                        }
                )
                && self.refuses_int(&obligation)
            {
                self.obligations.all[index] = None;
            }
        }
        self.report_unknown_trait_arguments(extent);
        self.each_pending(extent, |this, obligation, _| {
            if this.refuses_int(&obligation) {
                this.report_ambiguity(&obligation);
            }
        });
        self.each_pending(extent, |this, obligation, _| {
            this.default_to(
                obligation.blockers[0],
                Ty::Int,
                Place::Focus(obligation.expr),
            );
        });
    }

    /// Whether an obligation is a bound whose unknowns cannot be taken for `Int`s.
    fn refuses_int(&mut self, obligation: &Obligation) -> bool {
        let Question::Bound { of_trait, .. } = &obligation.question else {
            return false;
        };
        let of_trait = self.resolve_trait(of_trait, Place::Expr(obligation.expr));
        let of_trait = of_trait.map_args(|arg| arg.map_vars(&mut |_| Ty::Int));
        let goal = Goal::new(&Ty::Int, of_trait);
        self.db.needs_data(goal.of_trait.id) || self.db.solve(&goal, &self.generics).is_err()
    }

    /// Asks for an annotation, unless an earlier error may be the reason that the type is unknown.
    fn report_ambiguity(&mut self, obligation: &Obligation) {
        if !self.state().broken && !self.awaits_broken_trait(obligation) {
            let (place, error) = self.ambiguity(obligation);
            self.report(place, error);
            // This error explains no other unknown type, so the next is reported too.
            self.state_mut().broken = false;
        }
        self.table.poison(&obligation.subject);
        for ty in obligation.question.other_types() {
            self.table.poison(ty);
        }
    }

    /// Whether the unknown is an argument of a trait that some `impl` or bound gives wrong arguments.
    fn awaits_broken_trait(&self, obligation: &Obligation) -> bool {
        let Question::TraitArgument(id) = obligation.question else {
            return false;
        };
        let impls = self.db.possible_entries(&Ty::Error, &Key::Trait(id));
        // An inferred generic has no name, and an error in its bounds is for this obligation to report.
        let written = self.generics.iter().filter(|it| !it.name.is_empty());
        let bounds = written.flat_map(|it| &it.bounds);
        (impls.iter().filter_map(|it| self.db.impl_trait(it.id)))
            .chain(bounds.filter(|it| it.id == id))
            .any(|it| it.args.iter().any(Ty::has_error))
    }

    fn ambiguity(&mut self, obligation: &Obligation) -> (Place, TypeError) {
        let (expr, focus) = (obligation.expr, Place::Focus(obligation.expr));
        let subject = self.resolve(&obligation.subject, focus);
        let unknown = |bound| TypeError::Unknown { user: expr, bound };
        let of_trait = match &obligation.question {
            Question::Bound { of_trait, .. } => self.resolve_trait(of_trait, focus),
            Question::Operation(operation) => self.resolve_trait(&operation.of_trait(), focus),
            &Question::TraitArgument(id) => {
                return (
                    Place::Expr(expr),
                    TypeError::UnknownTraitArgument { of_trait: id },
                );
            }
            Question::Projection {
                projection: Projection::YieldedError(_),
                ..
            } => return (focus, TypeError::TryInGenerator { item: subject }),
            Question::Projection { .. } => {
                let operand = match self.code()[expr] {
                    Expr::Field { base: operand, .. }
                    | Expr::TupleField { base: operand, .. }
                    | Expr::Index { base: operand, .. }
                    | Expr::Cast { expr: operand, .. }
                    | Expr::Try(operand)
                    | Expr::MethodCall {
                        receiver: operand, ..
                    }
                    | Expr::For {
                        iterable: operand, ..
                    } => operand,
                    _ => expr,
                };
                return (Place::Expr(operand), unknown(None));
            }
        };
        let goal = Goal::new(&subject, of_trait);
        let candidates = self.db.candidates_for(&goal, &self.generics).into_vec();
        let is_about_arguments = goal.of_trait.args.iter().any(|it| *it != subject);
        if is_about_arguments && candidates.len() > 1 {
            return (focus, TypeError::UndecidedImpl { goal, candidates });
        }
        (Place::Expr(expr), unknown(Some(goal.of_trait.id)))
    }
}
