//! The rules for traits and `impl`s, which are checked before any body.
//!
//! - *Coherence*: no type has two `impl`s of one trait with the same arguments.
//!   `impl<T> Size for List<T>` and `impl Size for List<Int>` *overlap*, which we learn by unifying them.
//! - The *orphan rule*: a program may implement a trait of the library only where the type, or the
//!   first argument, is its own.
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
use crate::hierarchy::{MAX_INHERITED, cyclic_traits};
use crate::impls::Key;
use crate::infer::Table;
use crate::reuse::Read;
use crate::trait_ref::Goal;
use crate::{Args, Db, Generic, Signature, TraitRef, Ty};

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
        let generics = self.db.written_generics(method);
        self.report(Place::Def(Definition::Function(method)), &generics, error);
    }

    fn check_trait(&mut self, id: TraitId) {
        let db = self.db;
        let place = Place::Def(Definition::Trait(id));
        let requires_too_many = |id| db.inherited_arguments(id).len() > MAX_INHERITED;
        let mut supertraits = db.hir[id].supertraits.iter().map(|it| it.id);
        if self.cyclic_traits.contains(&id) {
            self.report(place, &[], TypeError::TraitCycle);
        } else if requires_too_many(id) && !supertraits.any(requires_too_many) {
            self.report(place, &[], TypeError::TooManySupertraits);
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
        if db.impl_inputs(id).any(Ty::has_error) {
            return;
        }
        let generics = db.impl_generics(id);
        if let Some(reason) = db.impl_error(id) {
            let ty = ty.clone();
            let error = TypeError::BadImpl { ty, reason };
            return self.report(Place::Impl(id), &generics, error);
        }
        let Some(of_trait) = db.impl_trait(id) else {
            return self.check_bare_impl(id);
        };
        if let Some(other) = self.earlier_impl(id, of_trait.id) {
            let goal = Goal::new(ty, of_trait.clone());
            let error = TypeError::DuplicateImpl { goal, other };
            self.report(Place::Impl(id), &generics, error);
        }
        // A type may have an order of its own though it holds something that `==` cannot compare.
        if db.lang().builtin(of_trait.id).is_none() {
            self.check_supertraits(id, of_trait, &generics);
            self.check_trait_arguments(id, of_trait, &generics);
        }
        self.check_distinct(&block.methods);
        self.check_methods(id, of_trait.id);
    }

    /// An `impl` of the same trait that shares a type with this one. Of two such, the one that is
    /// blamed is the newer input's, or else the more specific, or else the later.
    fn earlier_impl(&self, id: ImplId, of_trait: TraitId) -> Option<ImplId> {
        let db = self.db;
        let rank = |it: ImplId| {
            let position = db.hir.position(ItemId::Impl(it));
            let is_new = it.module >= self.first_module && !db.is_library(it.module);
            (is_new, !db.is_blanket(it), position)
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
    fn check_supertraits(&mut self, id: ImplId, of_trait: &TraitRef, generics: &[Generic]) {
        let (db, ty) = (self.db, self.db.impl_self(id));
        let bounds: Vec<Goal> = db
            .impl_bounds(id, &Args::identity(generics.len()))
            .collect();
        let mut pending = vec![of_trait.clone()];
        while let Some(subtrait) = pending.pop() {
            // The arguments could grow for ever around a cycle, which has been reported.
            if !subtrait.args.is_empty() && self.cyclic_traits.contains(&subtrait.id) {
                continue;
            }
            for supertrait in db.supertraits(subtrait.id) {
                let supertrait = supertrait.substitute(&subtrait.with_self(ty));
                let goal = Goal::new(ty, supertrait.clone());
                if let Err(unmet) = db.solve(&goal, generics) {
                    let origin = ObligationCause::Bound(Definition::Trait(subtrait.id));
                    let error = unmet.into_error(goal, origin);
                    self.report(Place::Impl(id), generics, error);
                } else if db.rests_on_blanket(&goal, generics)
                    && db.inherited_arguments(of_trait.id).len() <= MAX_INHERITED
                    && self.expanded.insert((goal, bounds.clone()))
                {
                    pending.push(supertrait);
                }
            }
        }
    }

    /// Checks that the arguments of an `impl`'s trait meet the bounds of the trait's parameters.
    fn check_trait_arguments(&mut self, id: ImplId, of_trait: &TraitRef, generics: &[Generic]) {
        let (db, origin) = (
            self.db,
            ObligationCause::Bound(Definition::Trait(of_trait.id)),
        );
        let args = of_trait.with_self(db.impl_self(id));
        for (param, ty) in db.trait_generics(of_trait.id).iter().zip(&*args).skip(1) {
            for goal in param
                .bounds
                .iter()
                .map(|it| Goal::new(ty, it.substitute(&args)))
            {
                if let Err(unmet) = db.solve(&goal, generics) {
                    self.report(Place::Impl(id), generics, unmet.into_error(goal, origin));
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

    /// Whether some type would have both `impl`s, with the same arguments.
    fn overlap(&self, a: ImplId, b: ImplId) -> bool {
        let mut table = Table::new();
        let [a, b] = [a, b].map(|id| {
            let args = table.fresh_for(&self.db.hir[id].generics);
            Ty::tuple(self.db.impl_inputs(id).map(|ty| ty.substitute(&args)))
        });
        !b.has_error() && table.unify(&a, &b).is_ok()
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
                block: id,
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
        let inherited = db.inherited_count(method);
        let own = &found.generics[inherited..];
        let promised = &declared.generics[db.inherited_count(declaration)..];
        let own_params = (inherited..inherited + promised.len()).map(|it| Ty::Param(it as u32));
        let args = Vec::from_iter(db.impl_types(id).cloned().chain(own_params.clone()));
        let expected = declared.ty.substitute(&args);

        // The method may count on the bounds of its `impl`, and on those of the declaration.
        let mut assumed = found.generics[..inherited].to_vec();
        let in_impl = |param: u32| args[param as usize].clone();
        assumed.extend(promised.iter().map(|it| it.map_params(in_impl)));
        let is_promised = |(generic, param): (&Generic, Ty)| {
            let mut bounds = generic.bounds.iter();
            bounds.all(|it| db.is_given(&Goal::new(&param, it.clone()), &assumed))
        };
        let conforms = own.len() == promised.len()
            && db.hir[method].has_self == db.hir[declaration].has_self
            && expected == found.ty
            && own.iter().zip(own_params).all(is_promised);
        // A mixed operator takes its result from this method, and has none if that is generic.
        let is_comparable = !expected.has_error() || own.len() > promised.len();
        if !conforms && is_comparable && !found.ty.has_error() {
            let error = TypeError::WrongSignature {
                method,
                declaration,
            };
            self.report_method(method, error);
        }
    }
}

impl<'a> Db<'a> {
    /// The type of an `impl`, and then the arguments of its trait.
    pub(crate) fn impl_types(self, id: ImplId) -> impl Iterator<Item = &'a Ty> {
        let args = self.impl_trait(id).map_or(&[][..], |it| &it.args);
        [self.impl_self(id)].into_iter().chain(args)
    }

    /// Those of them by which the `impl` is chosen.
    fn impl_inputs(self, id: ImplId) -> impl Iterator<Item = &'a Ty> {
        let inputs = self
            .impl_trait(id)
            .map_or(0, |it| self.lang().inputs(it).len());
        self.impl_types(id).take(1 + inputs)
    }

    /// Why an `impl` may not exist, if so. Such an `impl` stays out of every lookup.
    pub(crate) fn impl_error(self, id: ImplId) -> Option<BadImpl> {
        let (block, ty) = (&self.hir[id], self.impl_self(id));
        let is_orphan = !self.hir.is_privileged(id.module)
            && self
                .impl_trait(id)
                .is_some_and(|it| !self.may_implement(&Goal::new(ty, it.clone())));
        let builtin = block.trait_id().and_then(|it| self.lang().builtin(it));
        match (block.trait_id(), builtin) {
            // The library says in this way that a type's hidden fields are its value, and a host that
            // it compares and hashes an opaque type.
            (_, Some(builtin))
                if builtin.is_only_structural() && !self.hir.is_privileged(id.module) =>
            {
                return Some(BadImpl::Structural(builtin));
            }
            (Some(of_trait), _) if is_orphan => {
                return Some(BadImpl::ForeignTrait(of_trait));
            }
            (Some(of_trait), _) if self.is_of_its_own_dyn(id) => {
                return Some(BadImpl::DynHasIt(of_trait));
            }
            _ => {}
        }
        let used: FxHashSet<u32> = self.impl_types(id).flat_map(Ty::params).collect();
        (0..block.generics.len() as u32)
            .find(|index| !used.contains(index))
            .map(BadImpl::UnusedGeneric)
    }

    /// Whether an `impl` could give a `dyn` a trait that the value inside has already.
    fn is_of_its_own_dyn(self, id: ImplId) -> bool {
        let (ty @ Ty::Dyn(..), Some(of_trait)) = (self.impl_self(id), self.impl_trait(id)) else {
            return false;
        };
        let inputs = |it| Ty::tuple(self.lang().inputs(it).iter().cloned());
        let given = self.given(ty, of_trait.id, &[]);
        (given.iter()).any(|it| self.could_be_equal(id, &inputs(it), &inputs(of_trait)))
    }

    /// Whether the orphan rule would let the program write an `impl` for a goal.
    pub(crate) fn may_implement(self, goal: &Goal) -> bool {
        !self.hir.is_privileged(goal.of_trait.id.module)
            || goal.types().take(2).any(|it| self.is_own_type(it))
    }

    /// Whether a type is a struct or an enum of the program or its host.
    pub(crate) fn is_own_type(self, ty: &Ty) -> bool {
        matches!(ty, Ty::Adt(adt, _) if !self.is_library(adt.module))
    }

    /// Why there can be no `dyn` of a trait, if so.
    pub(crate) fn dyn_error(self, object: TraitId) -> Option<TypeError> {
        let _read = hir::memo::read(|| Read::DynError(object));
        let mentions_self = |ty: &Ty| ty.params().any(|param| param == 0);
        let method_error = |method: FunctionId| {
            let (function, signature) = (&self.hir[method], self.signature(method));
            let mut others = signature.ty.args().iter().skip(1);
            if !function.has_self {
                Some(NotDyn::NoSelf(method))
            } else if !function.generics.is_empty() {
                Some(NotDyn::Generic(method))
            } else if others.any(mentions_self) {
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
                Some(builtin) if builtin.is_only_structural() => Some(NotDyn::Structural(id)),
                Some(builtin) if builtin.is_arithmetic() => {
                    Some(NotDyn::MentionsSelf(self.hir[id].methods[0]))
                }
                _ => self.hir[id]
                    .methods
                    .iter()
                    .copied()
                    .find_map(method_error)
                    .or_else(|| {
                        let mut others = self
                            .supertraits(id)
                            .filter(|it| !self.lang().is_arithmetic(it.id));
                        others
                            .any(|it| it.args.iter().any(mentions_self))
                            .then_some(NotDyn::PassesSelf(id))
                    }),
            });
        if reason.is_none() {
            unproven.iter().for_each(|&id| _ = allows_dyn(id).set(()));
        }
        reason.map(|reason| TypeError::NotDyn { object, reason })
    }
}
