//! The answer to each kind of [`Projection`], once the type of its subject is known.
//!
//! `p.x`, `xs[i]`, `s.len()` and `for c in s` mean different things for different types. For a
//! `String`, `for` gives a `Char`; for a `Map<K, V>`, a `(K, V)`. The choice is recorded as a
//! [`Resolution`], so that no later stage looks up a name. This is often called type-directed name
//! resolution.

use hir::{AdtKind, Expr, ExprIdx, VariantId};

use super::Checker;
use super::call::Operands;
use super::obligation::Projection;
use crate::error::{Cause, ObligationCause, Place, TypeError};
use crate::members::Lookup;
use crate::{FnRef, Iteration, Resolution, Ty};

impl Checker<'_> {
    /// The type that `expr` gets from `subject`, whose outermost constructor is known. Returns
    /// `None` if the answer depends on an unknown inside the subject.
    pub(super) fn try_project(
        &mut self,
        expr: ExprIdx,
        subject: &Ty,
        projection: &Projection,
        operands: Operands<'_>,
    ) -> Option<Ty> {
        let subject = self.resolve(subject, Place::Expr(expr));
        Some(match (projection, &self.code()[expr]) {
            (Projection::Method, Expr::MethodCall { args, .. }) if subject == Ty::Error => {
                self.recover_operands(args, operands)
            }
            (
                Projection::Method,
                Expr::MethodCall {
                    receiver,
                    name,
                    args,
                },
            ) => self.method_call(expr, (*receiver, &subject), name, args, operands)?,
            (&Projection::Index(access), &Expr::Index { index, .. }) => {
                self.index(expr, (subject, index), access, operands)
            }
            _ if subject == Ty::Error => Ty::Error,
            (Projection::Field, Expr::Field { name, .. }) => self.field(expr, subject, name),
            (Projection::Field, Expr::TupleField { index, .. }) => match &subject {
                Ty::Tuple(items) if (*index as usize) < items.len() => {
                    items[*index as usize].clone()
                }
                _ => self.field(expr, subject, &index.to_string()),
            },
            (Projection::Item, Expr::For { iterable, .. }) => {
                self.item_type(expr, *iterable, subject)?
            }
            (Projection::Try(exit), _) => self.try_expr(expr, subject, exit),
            (Projection::YieldedError(operand), _) => {
                self.yield_error(expr, operand.clone(), subject)
            }
            (Projection::Cast(to), _) => match (&subject, to) {
                (Ty::Int | Ty::Float, _) | (Ty::Char | Ty::Bool, Ty::Int) => to.clone(),
                _ => {
                    let (from, to) = (subject, to.clone());
                    self.fail(Place::Expr(expr), TypeError::BadCast { from, to })
                }
            },
            (Projection::Bits(_), _) => match subject {
                Ty::Int | Ty::Bool => subject,
                found => self.fail(Place::Focus(expr), TypeError::NotBits { found }),
            },
            (Projection::ToDyn(object), _) => self.make_dyn(expr, subject, object),
            (
                Projection::Method | Projection::Index(_) | Projection::Field | Projection::Item,
                _,
            ) => Ty::Error,
        })
    }

    pub(super) fn fail(&mut self, place: Place, error: TypeError) -> Ty {
        self.report(place, error);
        Ty::Error
    }

    fn field(&mut self, expr: ExprIdx, base: Ty, name: &str) -> Ty {
        if name.is_empty() {
            return self.recover(&[]);
        }
        let from = self.state().id.module();
        if let Ty::Adt(adt, args) = &base {
            let variant = VariantId {
                adt: *adt,
                index: 0,
            };
            match self.db.hir[*adt].kind {
                AdtKind::Struct if self.db.is_visible(name, adt.module, from) => {
                    let mut fields = self.db.hir[variant].fields.iter();
                    if let Some(index) = fields.position(|field| field.name == name) {
                        self.resolve_to(expr, Resolution::Field(index as u32));
                        return self.db.fields(variant)[index].substitute(args);
                    }
                }
                AdtKind::Opaque => {
                    // An opaque type has no fields, so `value.name` calls its `_get_name`.
                    let getter = format!("_get_{name}");
                    if let Lookup::Found(function) = self.db.lookup(&base, &getter, &[], adt.module)
                    {
                        let self_ty = Some((&base, Place::Focus(expr)));
                        let (args, ty) = self.instantiate(expr, function, self_ty);
                        self.resolve_to(expr, Resolution::Getter(FnRef { function, args }));
                        return ty.as_fn().map_or(Ty::Error, |(_, value)| value.clone());
                    }
                }
                AdtKind::Struct | AdtKind::Enum => {}
            }
        }
        let name = name.into();
        self.fail(Place::Focus(expr), TypeError::NoField { base, name })
    }

    /// The type of the items of a `for`. Any type with a suitable `next` method can be iterated.
    fn item_type(&mut self, expr: ExprIdx, iterable: ExprIdx, ty: Ty) -> Option<Ty> {
        let (iteration, item) = match &ty {
            Ty::Range => (Iteration::Range, Ty::Int),
            Ty::String => (Iteration::String, Ty::Char),
            Ty::List(_) | Ty::Bytes => (Iteration::List, ty.element().clone()),
            Ty::Set(args) => (Iteration::Set, args[0].clone()),
            Ty::Map(args) => (Iteration::Map, Ty::Tuple(args.clone())),
            // A `next` that the program gives to an `Iter` does not change how that is resumed.
            _ if let Some(item) = self.db.lang().item_of(&ty) => (
                Iteration::Next(self.db.library_method(&ty, "next")?),
                item.clone(),
            ),
            _ => {
                let next = match self.lookup(&ty, "next") {
                    Lookup::Found(function) => Some(function),
                    Lookup::Undecided(_) => return None,
                    Lookup::Ambiguous(_) | Lookup::Absent => None,
                };
                // A method that is inferred is a generator, and so gives no `Option`.
                let found = (next.filter(|&it| !self.db.is_inferred(it)))
                    .and_then(|next| self.iterate_by_next(iterable, &ty, next));
                let Some(found) = found.or_else(|| self.iterate_by_iter(&ty)) else {
                    let error = TypeError::NotIterable { iterable: ty, next };
                    return Some(self.fail(Place::Expr(iterable), error));
                };
                found
            }
        };
        self.resolve_to(expr, Resolution::Iteration(iteration));
        Some(item)
    }

    fn iterate_by_next(
        &mut self,
        iterable: ExprIdx,
        ty: &Ty,
        function: hir::FunctionId,
    ) -> Option<(Iteration, Ty)> {
        let (args, ty) = self.instantiate(iterable, function, Some((ty, Place::Expr(iterable))));
        match ty.as_fn()? {
            ([_], Ty::Adt(adt, item))
                if *adt == self.db.lang().option && self.db.hir[function].has_self =>
            {
                Some((Iteration::Next(FnRef { function, args }), item[0].clone()))
            }
            _ => None,
        }
    }

    /// A collection that the library declares is walked by its `iter`.
    fn iterate_by_iter(&self, ty: &Ty) -> Option<(Iteration, Ty)> {
        let iter = self.db.library_method(ty, "iter")?;
        let item = self.db.signature(iter.function).result().args().first()?;
        let item = item.substitute(&iter.args);
        Some((Iteration::Iter(iter), item))
    }

    fn make_dyn(&mut self, expr: ExprIdx, found: Ty, object: &Ty) -> Ty {
        let is_dyn_already = found.same_head(object)
            && self
                .unify(Place::Expr(expr), &found, object, Cause::None)
                .is_ok();
        if let Some(of_trait) = object.as_dyn().filter(|_| !is_dyn_already) {
            self.require(expr, &found, of_trait, ObligationCause::Dyn);
            self.state_mut()
                .types
                .coercions
                .insert(expr, object.clone());
        }
        object.clone()
    }
}
