//! The typing rules of `base[key]`.
//!
//! Lists, maps, strings and `Bytes` are indexed by rules of the language. Any other indexing is a call:
//! of `Index::index` to read, and of `SetIndex::set_index` to assign. So the rule needs to know which
//! of the two its context does.

use hir::{ExprIdx, TraitId};

use super::call::Operands;
use super::obligation::Projection;
use super::{Checker, Expectation};
use crate::error::{Cause, ObligationCause, Place, TypeError};
use crate::impls::{Fit, Key};
use crate::{FnRef, Resolution, TraitRef, Ty};

/// What is done with an indexed place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
    /// Both, as by `+=`.
    Update,
}

impl Checker<'_> {
    pub(super) fn index_expr(
        &mut self,
        expr: ExprIdx,
        base: ExprIdx,
        key: ExprIdx,
        access: Access,
    ) -> Ty {
        let base = self.infer(base);
        self.project_with(
            expr,
            &base,
            Projection::Index(access),
            &[key],
            &Expectation::None,
        )
    }

    /// `base[key]`. A list takes an `Int` or a range, a string only a range, and a map a key.
    pub(super) fn index(
        &mut self,
        expr: ExprIdx,
        (base, key): (Ty, ExprIdx),
        access: Access,
        operands: Operands<'_>,
    ) -> Ty {
        match &base {
            Ty::Map(args) if !self.has_own_index(&base, &Ty::Error) => {
                return self.map_entry(expr, args, key, operands);
            }
            Ty::Map(_) | Ty::List(_) | Ty::String | Ty::Bytes => {}
            Ty::Error => return self.recover_operands(&[key], operands),
            _ => return self.overloaded_index(expr, (base, key), access, operands),
        }
        let position = match operands {
            Operands::Unchecked(_) => self.infer(key),
            Operands::Checked => self.type_of(key),
        };
        let place = Place::Expr(key);
        match (self.known(&position), &base) {
            (own @ Ty::Adt(..), _) if self.has_own_index(&base, &own) => {
                self.overloaded_index(expr, (base, key), access, Operands::Checked)
            }
            (_, Ty::Map(args)) => self.map_entry(expr, args, key, Operands::Checked),
            (Ty::Range, _) => base,
            (Ty::Error, _) => Ty::Error,
            (_, Ty::List(_) | Ty::Bytes) => {
                self.demand(place, &position, &Ty::Int, Cause::Index);
                base.element().clone()
            }
            _ if self
                .unify(place, &position, &Ty::Range, Cause::Index)
                .is_ok() =>
            {
                base
            }
            _ => self.fail(Place::Expr(expr), TypeError::NotIndexable { base }),
        }
    }

    fn map_entry(&mut self, expr: ExprIdx, map: &[Ty], key: ExprIdx, operands: Operands<'_>) -> Ty {
        self.require_key(key, &map[0]);
        self.operand(key, &map[0], Cause::Key(expr), operands);
        map[1].clone()
    }

    /// Whether the program has an `impl` that may index a built-in type by this key. The library
    /// sees none.
    fn has_own_index(&self, base: &Ty, key: &Ty) -> bool {
        let (db, key) = (self.db, std::slice::from_ref(key));
        let traits = [db.lang().index, db.lang().set_index].into_iter();
        let mut entries = traits.flat_map(|id| db.user_entries(base, &Key::Trait(id)));
        !db.is_library(self.state().id.module())
            && entries.any(|it| db.fit(it.id, base, key).0 != Fit::No)
    }

    fn overloaded_index(
        &mut self,
        expr: ExprIdx,
        (base, key): (Ty, ExprIdx),
        access: Access,
        operands: Operands<'_>,
    ) -> Ty {
        let (db, lang) = (self.db, self.db.lang());
        let get = (access != Access::Write).then_some(lang.index);
        let set = (access != Access::Read).then_some(lang.set_index);
        let lacks = |id: TraitId| db.all_candidates(&base, id, &self.generics).is_empty();
        if get.into_iter().chain(set).any(lacks) {
            let error = match set.is_some() && !lacks(lang.index) {
                true => TypeError::ReadOnlyIndex { base },
                false => TypeError::NotIndexable { base },
            };
            self.recover_operands(&[key], operands);
            return self.fail(Place::Expr(expr), error);
        }
        let args = self.fresh_args(2, "the key and the value of", Place::Expr(expr));
        let [get, set] = [get, set].map(|id| {
            let of_trait = TraitRef::new(id?, args.iter().cloned());
            let (function, args) = (db.hir[of_trait.id].methods[0], of_trait.with_self(&base));
            self.require(expr, &base, of_trait, ObligationCause::Index);
            Some(FnRef { function, args })
        });
        self.resolve_to(expr, Resolution::Index { get, set });
        self.operand(key, &args[0], Cause::Key(expr), operands);
        // The key chooses the `impl` now, before the context can ask for another type of value.
        self.solve();
        args[1].clone()
    }
}
