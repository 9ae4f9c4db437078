//! The typing rules of patterns.
//!
//! A pattern is always checked against the type of the value that it matches. Its outermost shape
//! is unified with that type, and each part is then checked against the matching argument:
//!
//! ```text
//! (0, [a, ..]) against ?0     ?0 = (?1, ?2)
//!     0 against ?1            ?1 = Int
//!     [a, ..] against ?2      ?2 = List<?3>, and a has type ?3
//! ```

use cancellation::recurse;
use hir::{ExprIdx, Pat, PatIdx, Variable};

use super::Checker;
use super::expr::literal_type;
use super::steps::Step;
use crate::Ty;
use crate::body_types::slot;
use crate::error::{Cause, Place};

/// What a name in a pattern does. The alternatives of `A(x) | B(x)` bind the same variable, so the
/// first gives it its type and the others must agree.
#[derive(Clone, Copy)]
enum Binding {
    Declares,
    Repeats,
}

impl Checker<'_> {
    /// Checks a pattern against the type of `subject`, or of a part of it.
    pub(super) fn pat(&mut self, pat: PatIdx, ty: &Ty, subject: Option<ExprIdx>) {
        self.pat_in(pat, ty, Cause::Pattern(subject), Binding::Declares);
    }

    fn pat_in(&mut self, pat: PatIdx, ty: &Ty, cause: Cause, binding: Binding) {
        self.set_pat(pat, ty.clone());
        let node = &self.code()[pat];
        let check_all = |this: &mut Self, pats: &[PatIdx], types: &mut dyn Iterator<Item = Ty>| {
            for (&pat, ty) in pats.iter().zip(types) {
                recurse(|| this.pat_in(pat, &ty, cause, binding));
            }
        };
        match node {
            Pat::Wildcard => {}
            Pat::Bind(variable) => self.bind(pat, *variable, ty, binding),
            Pat::Literal(literal) | Pat::Range { start: literal, .. } => {
                self.shape(pat, literal_type(literal), ty, cause);
            }
            Pat::Invalid(parts) => {
                self.recover(&[]);
                self.set_pat(pat, Ty::Error);
                check_all(self, parts, &mut std::iter::repeat(Ty::Error));
            }
            Pat::Tuple(items) => {
                let shape =
                    Ty::Tuple(self.fresh_args(items.len(), "the parts of", Place::Pat(pat)));
                let parts = self.shape(pat, shape, ty, cause);
                check_all(self, items, &mut parts.args().iter().cloned());
            }
            Pat::Variant { variant, fields } => {
                let count = self.db.hir[variant.adt].generics.len();
                let shape = match self.code().pat_alias(pat) {
                    Some(written) => self.annotation(written),
                    None => Ty::Adt(
                        variant.adt,
                        self.fresh_args(count, "the type arguments of", Place::Pat(pat)),
                    ),
                };
                let parts = self.shape(pat, shape, ty, cause);
                let types = self.db.fields(*variant);
                for &(index, field) in fields {
                    let ty = types[index as usize].substitute(parts.args());
                    recurse(|| self.pat_in(field, &ty, cause, binding));
                }
            }
            Pat::List {
                before,
                rest,
                after,
            } => {
                let shape = Ty::List(self.fresh_args(1, "the elements of", Place::Pat(pat)));
                let list = self.shape(pat, shape, ty, cause);
                let mut elements = std::iter::repeat(list.args()[0].clone());
                check_all(self, before, &mut elements);
                check_all(self, rest.as_slice(), &mut std::iter::once(list));
                check_all(self, after, &mut elements);
            }
            Pat::Or(alternatives) => {
                for (index, &alternative) in alternatives.iter().enumerate() {
                    let binding = if index == 0 {
                        binding
                    } else {
                        Binding::Repeats
                    };
                    recurse(|| self.pat_in(alternative, ty, cause, binding));
                }
            }
        }
    }

    /// Makes `ty` fit the `shape` that a pattern has, and returns that with its arguments filled.
    fn shape(&mut self, pat: PatIdx, shape: Ty, ty: &Ty, cause: Cause) -> Ty {
        let known = self.known(ty);
        // A shape has only new variables in it, unless it is written through an alias.
        if known.same_head(&shape) && self.code().pat_alias(pat).is_none() {
            return known;
        }
        if !self.demand(Place::Pat(pat), &shape, ty, cause) {
            self.table.poison(&shape);
            self.set_pat(pat, Ty::Error);
        }
        shape
    }

    fn bind(&mut self, pat: PatIdx, variable: Variable, ty: &Ty, binding: Binding) {
        self.note(Step::Bind(pat, ty));
        match variable {
            Variable::Global(global) => self.define_global(pat, global, ty),
            Variable::Local(local) if let Binding::Declares = binding => {
                self.state_mut().types.locals[slot(local)] = ty.clone();
            }
            Variable::Local(local) => {
                let first = self.state().types.locals[slot(local)].clone();
                self.demand(Place::Pat(pat), ty, &first, Cause::Alternative(local));
            }
        }
    }
}
