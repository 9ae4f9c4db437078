//! The rules for traits and `impl`s, which are checked before any body.
//!
//! - *Coherence*: no type has two `impl`s of one trait. `impl<T> Size for List<T>` and
//!   `impl Size for List<Int>` *overlap*, which we learn by unifying their types.
//! - The *orphan rule*: a program may implement a trait of the library only for a type of its own.
//! - *Conformance*: an `impl` has each method that its trait requires, with the trait's signature, and
//!   its type has the supertraits.
//! - *Object safety*: there is a `dyn` of a trait only if its methods can be called without knowing the
//!   type inside.
//!
//! Thanks to coherence, the solver never has to choose between `impl`s.

use std::rc::Rc;

use hir::{
    BodyId, Definition, FunctionId, ImplId, ItemId, ModuleId, ModuleKind, Owner, TraitId, TypeRef,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{BadImpl, NotDyn, ObligationCause, Place, Report, TypeError};
use crate::hierarchy::cyclic_traits;
use crate::impls::Key;
use crate::infer::{Level, Table};
use crate::reuse::Read;
use crate::solve::Goal;
use crate::{Args, BuiltinTrait, Db, Generic, Signature, Ty};

/// How many of the methods that an `impl` lacks its error spells out.
const MAX_SHOWN_METHODS: usize = 8;

/// Checks the declarations of the modules that were added together, whose `impl`s are in the index.
pub(crate) fn check(db: Db<'_>, modules: &[ModuleId]) -> Vec<Report> {
    let Some(&first_module) = modules.iter().min() else {
        return Vec::new();
    };
    let mut checker = ItemChecker {
        db,
        module: first_module,
        first_module,
        cyclic_traits: cyclic_traits(db, modules),
        expanded: FxHashSet::default(),
        required: FxHashMap::default(),
        reports: Vec::new(),
    };
    for &module in modules {
        checker.check_module(module);
    }
    checker.reports
}

struct ItemChecker<'a> {
    db: Db<'a>,
    module: ModuleId,
    /// The modules before this one have been checked already.
    first_module: ModuleId,
    cyclic_traits: FxHashSet<TraitId>,
    /// The goals whose supertraits [`Self::check_supertraits`] has asked for, each with the bounds
    /// of the type parameters.
    expanded: FxHashSet<(Goal, Vec<Goal>)>,
    /// The methods that have no default, of each trait that an `impl` has named.
    required: FxHashMap<TraitId, Rc<[FunctionId]>>,
    reports: Vec<Report>,
}

impl ItemChecker<'_> {
    fn check_module(&mut self, module: ModuleId) {
        self.module = module;
        let items = &self.db.hir[module].items;
        for index in 0..items.traits.len() {
            self.check_trait(TraitId::new(module, index));
        }
        let impls = (0..items.impls.len()).map(|index| ImplId::new(module, index));
        let mut impls: Vec<_> = impls.collect();
        impls.sort_by_key(|&id| self.db.hir.position(ItemId::Impl(id)));
        impls.into_iter().for_each(|id| self.check_impl(id));
        for (item, types) in self.db.hir.written_types(module) {
            for (written, ty) in types.type_refs.iter() {
                if let TypeRef::Dyn(object) = ty
                    && let Some(error) = self.db.dyn_error(object.id)
                {
                    self.report(Place::ItemType(item, written), &[], error);
                }
            }
        }
    }

    fn report(&mut self, place: Place, generics: &[Generic], error: TypeError) {
        self.reports.push(Report {
            body: BodyId::Script(self.module),
            place,
            generics: (0..).zip(generics.iter().cloned()).collect(),
            error,
        });
    }

    fn report_method(&mut self, method: FunctionId, error: TypeError) {
        let generics = &self.db.signature(method).generics;
        self.report(Place::Def(Definition::Function(method)), generics, error);
    }

    fn check_trait(&mut self, id: TraitId) {
        let db = self.db;
        if self.cyclic_traits.contains(&id) {
            let place = Place::Def(Definition::Trait(id));
            self.report(place, &[], TypeError::TraitCycle);
        }
        self.check_distinct(&db.hir[id].methods);
    }

    fn check_distinct(&mut self, methods: &[FunctionId]) {
        let mut seen = FxHashMap::default();
        for &method in methods {
            let earlier = *seen.entry(&self.db.hir[method].name).or_insert(method);
            if earlier != method {
                self.report_method(method, TypeError::DuplicateMethod { earlier });
            }
        }
    }

    fn check_impl(&mut self, id: ImplId) {
        let db = self.db;
        let (block, ty) = (&db.hir[id], db.impl_self(id));
        if ty.has_error() {
            return;
        }
        let generics: Vec<Generic> = block.generics.iter().map(Generic::from).collect();
        if let Some(reason) = db.impl_error(id) {
            let ty = ty.clone();
            let error = TypeError::BadImpl { ty, reason };
            return self.report(Place::Impl(id), &generics, error);
        }
        let Some(of_trait) = block.trait_id() else {
            return self.check_bare_impl(id);
        };
        if let Some(other) = self.earlier_impl(id, of_trait) {
            let ty = ty.clone();
            let error = TypeError::DuplicateImpl {
                ty,
                of_trait,
                other,
            };
            self.report(Place::Impl(id), &generics, error);
        }
        // A type may have an order of its own though it holds something that `==` cannot compare.
        if db.lang().builtin(of_trait).is_none() {
            self.check_supertraits(id, of_trait, &generics);
        }
        self.check_distinct(&block.methods);
        self.check_methods(id, of_trait);
    }

    /// An `impl` of the same trait that shares a type with this one. Of two such, the one that is
    /// blamed is the newer input's, or else the more specific, or else the later.
    fn earlier_impl(&self, id: ImplId, of_trait: TraitId) -> Option<ImplId> {
        let db = self.db;
        let rank = |it: ImplId| {
            let position = db.hir.position(ItemId::Impl(it));
            (it.module >= self.first_module, !db.is_blanket(it), position)
        };
        let rivals = db.rivals(id, &Key::Trait(of_trait)).into_iter();
        rivals
            .map(|entry| entry.id)
            .find(|&other| rank(other) < rank(id) && self.overlap(id, other))
    }

    /// Checks that the type of an `impl` has all that its trait requires.
    ///
    /// A supertrait that has an `impl` of its own needs no further look, as that is checked too. But
    /// a blanket `impl` may have been excused by the very `impl` that is being checked:
    ///
    /// ```text
    /// trait Sum: Add {}       impl<T: Total> Sum for T {}     `Add` follows from `Total`
    /// trait Total: Sum {}     impl Total for Bool {}          `Sum` follows from the blanket `impl`
    /// ```
    ///
    /// So behind a blanket `impl` the supertraits are asked for as well, and `Bool: Add` fails.
    fn check_supertraits(&mut self, id: ImplId, of_trait: TraitId, generics: &[Generic]) {
        let (db, ty) = (self.db, self.db.impl_self(id));
        let bounds: Vec<Goal> = db
            .impl_bounds(id, &Args::identity(generics.len()))
            .collect();
        let mut pending = vec![of_trait];
        while let Some(subtrait) = pending.pop() {
            for supertrait in db.hir[subtrait].supertraits.iter().map(|it| it.id) {
                let goal = Goal {
                    ty: ty.clone(),
                    of_trait: supertrait,
                };
                if let Err(unmet) = db.solve(ty, supertrait, generics) {
                    let origin = ObligationCause::Bound(Definition::Trait(subtrait));
                    let error = unmet.into_error(goal, origin);
                    self.report(Place::Impl(id), generics, error);
                } else if db.rests_on_blanket(&goal, generics)
                    && self.expanded.insert((goal, bounds.clone()))
                {
                    pending.push(supertrait);
                }
            }
        }
    }

    /// Checks that no method of an `impl` without a trait is defined twice for some type.
    fn check_bare_impl(&mut self, id: ImplId) {
        let db = self.db;
        for &method in &db.hir[id].methods {
            let key = Key::Method(db.hir[method].name.clone());
            let mut entries = db.rivals(id, &key).into_iter();
            let earlier = entries.find_map(|entry| {
                let position = |it| db.hir.position(ItemId::Function(it));
                let earlier = entry.method.filter(|&it| position(it) < position(method))?;
                // A later REPL input may define a method again, as it may any other name.
                let shadows =
                    earlier.module != id.module && db.hir[id.module].kind == ModuleKind::Input;
                let clashes = db.hir[entry.id].trait_id().is_none() && self.overlap(id, entry.id);
                (clashes && !shadows).then_some(earlier)
            });
            if let Some(earlier) = earlier {
                self.report_method(method, TypeError::DuplicateMethod { earlier });
            }
        }
    }

    /// Whether some type would have both `impl`s.
    fn overlap(&self, a: ImplId, b: ImplId) -> bool {
        let mut table = Table::new();
        let [a, b] = [a, b].map(|id| {
            let generics = self.db.hir[id].generics.iter();
            let args: Vec<Ty> = generics.map(|_| table.fresh(Level::Local)).collect();
            self.db.impl_self(id).substitute(&args)
        });
        table.unify(&a, &b).is_ok()
    }

    /// Checks that an `impl` has all the methods that its trait requires, and no others.
    fn check_methods(&mut self, id: ImplId, of_trait: TraitId) {
        let (db, hir) = (self.db, self.db.hir);
        let declared = |name: &str| db.method_named(Owner::Trait(of_trait), name);
        let is_required = |it: &FunctionId| hir[*it].kind == hir::FunctionKind::Required;
        let required = Rc::clone(self.required.entry(of_trait).or_insert_with(|| {
            let methods = hir[of_trait].methods.iter().copied().filter(is_required);
            methods
                .filter(|&it| declared(&hir[it].name) == Some(it))
                .collect()
        }));
        let written = (hir[id].methods.iter()).filter_map(|&it| declared(&hir[it].name));
        let written: FxHashSet<_> = written.filter(is_required).collect();
        let missing = || required.iter().copied().filter(|it| !written.contains(it));
        let mut misspelt = 0;
        for &method in &hir[id].methods {
            match declared(&hir[method].name) {
                Some(declaration) => self.check_conformance(id, method, declaration),
                None => {
                    let names = missing().map(|it| hir[it].name.as_str());
                    let meant = crate::error::closest(&hir[method].name, names).map(Into::into);
                    misspelt += usize::from(meant.is_some());
                    self.report_method(method, TypeError::NotInTrait { of_trait, meant });
                }
            }
        }
        let count = required.len() - written.len();
        // A method that is only misspelt has been reported, and is not missing as well.
        if count > misspelt {
            let first = missing().take(MAX_SHOWN_METHODS).collect();
            let error = TypeError::MissingMethods {
                of_trait,
                first,
                count,
            };
            self.report(Place::Impl(id), &[], error);
        }
    }

    /// Checks that a method has the signature of its declaration, and demands no further bounds.
    fn check_conformance(&mut self, id: ImplId, method: FunctionId, declaration: FunctionId) {
        let db = self.db;
        let (found, declared): (&Signature, _) = (db.signature(method), db.signature(declaration));
        let inherited = db.hir[id].generics.len();
        let (own, promised) = (&found.generics[inherited..], &declared.generics[1..]);
        let own_params = (inherited..inherited + promised.len()).map(|it| Ty::Param(it as u32));
        let args: Vec<Ty> = [db.impl_self(id).clone()]
            .into_iter()
            .chain(own_params)
            .collect();
        let expected = declared.ty.substitute(&args);
        let is_promised = |promised: &Generic, bound| {
            db.lang().builtin(bound) == Some(BuiltinTrait::Display)
                || db.bounds_give(&promised.bounds, bound)
        };
        let conforms = own.len() == promised.len()
            && db.hir[method].has_self == db.hir[declaration].has_self
            && expected == found.ty
            && (own.iter().zip(promised))
                .all(|(own, promised)| own.bounds.iter().all(|&it| is_promised(promised, it)));
        if !conforms && !expected.has_error() && !found.ty.has_error() {
            let error = TypeError::WrongSignature {
                method,
                declaration,
            };
            self.report_method(method, error);
        }
    }
}

impl Db<'_> {
    /// Why an `impl` may not exist, if so. Such an `impl` stays out of every lookup.
    pub(crate) fn impl_error(self, id: ImplId) -> Option<BadImpl> {
        let (block, ty) = (&self.hir[id], self.impl_self(id));
        let is_own = matches!(ty, Ty::Adt(adt, _) if !self.is_library(adt.module))
            || self.hir.is_privileged(id.module);
        let builtin = block.trait_id().and_then(|it| self.lang().builtin(it));
        match (block.trait_id(), builtin) {
            (_, Some(builtin @ (BuiltinTrait::Eq | BuiltinTrait::Hash))) => {
                return Some(BadImpl::Structural(builtin));
            }
            (Some(of_trait), _) if !is_own && self.hir.is_privileged(of_trait.module) => {
                return Some(BadImpl::ForeignTrait(of_trait));
            }
            (Some(of_trait), _) if matches!(ty, Ty::Dyn(it) if self.extends(*it, of_trait)) => {
                return Some(BadImpl::DynHasIt(of_trait));
            }
            _ => {}
        }
        let is_unused = |&index: &u32| ty.params().all(|param| param != index);
        (0..block.generics.len() as u32)
            .find(is_unused)
            .map(BadImpl::UnusedGeneric)
    }

    /// Why there can be no `dyn` of a trait, if so.
    pub(crate) fn dyn_error(self, object: TraitId) -> Option<TypeError> {
        let _read = hir::memo::read(|| Read::DynError(object));
        let method_error = |method: FunctionId| {
            let (function, signature) = (&self.hir[method], self.signature(method));
            let mut others = signature.ty.args().iter().skip(1);
            if !function.has_self {
                Some(NotDyn::NoSelf(method))
            } else if !function.generics.is_empty() {
                Some(NotDyn::Generic(method))
            } else if others.any(Ty::has_params) {
                Some(NotDyn::MentionsSelf(method))
            } else {
                None
            }
        };
        let allows_dyn = |id: TraitId| &self.module(id.module).allows_dyn[id.index as usize];
        let unproven = self.supertraits_until(&[object], |id| allows_dyn(id).get().is_some());
        let unproven: Vec<TraitId> = unproven.collect();
        let reason = unproven
            .iter()
            .find_map(|&id| match self.lang().builtin(id) {
                Some(BuiltinTrait::Eq | BuiltinTrait::Hash) => Some(NotDyn::Structural(id)),
                _ => self.hir[id].methods.iter().copied().find_map(method_error),
            });
        if reason.is_none() {
            unproven.iter().for_each(|&id| _ = allows_dyn(id).set(()));
        }
        reason.map(|reason| TypeError::NotDyn { object, reason })
    }
}
