//! Which traits require which.
//!
//! Given `trait A: B` and `trait B: C`, a bound `T: A` also gives `T` the methods of `B` and `C`. So we
//! need the *transitive closure* of the supertraits. Each trait that is asked about keeps its own as a
//! bit set, made by joining those of its supertraits. That way a question about the last of a long
//! chain of traits does not walk the chain.
//!
//! A bit cannot hold arguments. So each trait also lists the few traits with parameters that it
//! requires: given `trait A<T>: B<List<T>>` and `trait B<U>: C<U>`, the list of `A` has `B<List<T>>` and
//! `C<List<T>>`.

use std::collections::VecDeque;
use std::sync::OnceLock;

use hir::{FunctionId, ModuleId, Owner, TraitId, memo};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::graph::components;
use crate::reuse::Read;
use crate::signature::Scope;
use crate::{BuiltinTrait, Db, MAX_TYPE_SIZE, TraitRef, Ty};

/// How many traits with arguments one trait may require. Each level of supertraits can double them.
pub(crate) const MAX_INHERITED: usize = 256;

/// A bit for each trait, in words of 64. Traits that require each other tend to be declared
/// together, so even a long line of them fills few words.
#[derive(Default)]
pub(crate) struct TraitSet(FxHashMap<(ModuleId, u32), u64>);

/// The methods of a module's traits by name, each with its trait.
pub(crate) type TraitMethods = FxHashMap<SmolStr, SmallVec<[(TraitId, FunctionId); 1]>>;

impl<'a> Db<'a> {
    /// The traits themselves and all their supertraits, each once and the nearest first.
    pub(crate) fn with_supertraits(
        self,
        traits: &[TraitId],
    ) -> impl Iterator<Item = TraitId> + use<'a> {
        self.supertraits_until(traits, |_| false)
    }

    /// Like [`with_supertraits`](Self::with_supertraits), but does not go to or beyond a trait that
    /// `is_known` accepts.
    pub(crate) fn supertraits_until<F: Fn(TraitId) -> bool>(
        self,
        traits: &[TraitId],
        is_known: F,
    ) -> impl Iterator<Item = TraitId> + use<'a, F> {
        let mut pending = VecDeque::from_iter(traits.iter().copied());
        let mut seen = TraitSet::default();
        std::iter::from_fn(move || {
            let mut waiting = std::iter::from_fn(|| pending.pop_front());
            let next = waiting.find(|&it| seen.insert(it) && !is_known(it))?;
            pending.extend(self.hir[next].supertraits.iter().map(|it| it.id));
            Some(next)
        })
    }

    /// The supertraits that a trait writes, in terms of its generics.
    pub fn supertraits(self, id: TraitId) -> impl Iterator<Item = TraitRef> + use<'a> {
        let (def, scope) = (&self.hir[id], Scope::of_trait());
        let written = def.supertraits.iter();
        written.map(move |it| self.lower_bound((&scope, &def.db), &Ty::Param(0), it))
    }

    /// The forms of the trait `wanted` that a type has because it has `bound`.
    pub(crate) fn forms_within(
        self,
        ty: &Ty,
        bound: &TraitRef,
        wanted: TraitId,
    ) -> SmallVec<[TraitRef; 1]> {
        if bound.id == wanted {
            return SmallVec::from_iter([bound.clone()]);
        }
        if !self.extends(bound.id, wanted) {
            return SmallVec::new();
        }
        if self.hir[wanted].generics.is_empty() {
            return SmallVec::from_iter([wanted.into()]);
        }
        let (inherited, args) = (self.inherited_arguments(bound.id), bound.with_self(ty));
        let forms = inherited.iter().filter(|it| it.id == wanted);
        forms.map(|it| it.substitute(&args)).collect()
    }

    /// All the traits of a `dyn`, the nearest first. Every type has `Display`.
    pub fn traits_of_dyn(self, object: &Ty) -> Vec<TraitRef> {
        let display = TraitRef::from(self.lang().trait_id(BuiltinTrait::Display));
        let written = Vec::from_iter(object.as_dyn().into_iter().chain([display]));
        let ids = self.with_supertraits(&Vec::from_iter(written.iter().map(|it| it.id)));
        let forms = |id| {
            written
                .iter()
                .flat_map(move |it| self.forms_within(object, it, id))
        };
        ids.flat_map(forms).collect()
    }

    /// The traits with arguments that a trait requires, directly or not, in terms of its generics. The
    /// list is cut off once it is longer than [`MAX_INHERITED`].
    pub(crate) fn inherited_arguments(self, id: TraitId) -> &'a [TraitRef] {
        let _read = memo::read(|| Read::InheritedArguments(id));
        let cell = |id: TraitId| &self.module(id.module).inherited_arguments[id.index as usize];
        let gather = |start: TraitId| {
            let mut pending = VecDeque::from_iter(self.supertraits(start));
            let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
            let mut is_new = |it: &TraitRef| {
                it.args.iter().all(|arg| arg.size() <= MAX_TYPE_SIZE) && seen.insert(it.clone())
            };
            while let Some(next) = pending.pop_front().filter(|_| found.len() <= MAX_INHERITED) {
                if !is_new(&next) {
                    continue;
                }
                let (id, args) = (next.id, next.with_self(&Ty::Param(0)));
                found.extend(Some(next).filter(|it| !it.args.is_empty()));
                match cell(id).get() {
                    Some(known) => found.extend(
                        known
                            .iter()
                            .map(|it| it.substitute(&args))
                            .filter(&mut is_new),
                    ),
                    None => pending.extend(self.supertraits(id).map(|it| it.substitute(&args))),
                }
            }
            found.truncate(MAX_INHERITED + 1);
            found.into()
        };
        // The farthest go first, so that most find the lists of their supertraits made.
        let unknown = self.supertraits_until(&[id], |it| cell(it).get().is_some());
        for it in Vec::from_iter(unknown).into_iter().rev() {
            cell(it).get_or_init(|| gather(it));
        }
        cell(id).get_or_init(|| gather(id))
    }

    /// Whether a trait is `other` or requires it.
    pub(crate) fn extends(self, of_trait: TraitId, other: TraitId) -> bool {
        let _read = memo::read(|| Read::Extends(of_trait, other));
        of_trait == other || self.implied_by(of_trait).contains(other)
    }

    /// The methods of this name that the traits declare or inherit, in no order.
    pub(crate) fn methods_within(
        self,
        traits: &[TraitId],
        name: &str,
    ) -> SmallVec<[FunctionId; 1]> {
        let _read = memo::read(|| Read::MethodsWithin(traits.into(), name.into()));
        let mut union = TraitSet::default();
        let implied = match *traits {
            [only] => self.implied_by(only),
            _ => {
                traits
                    .iter()
                    .for_each(|&it| union.extend(self.implied_by(it)));
                &union
            }
        };
        let mut found = SmallVec::new();
        for module in implied.modules() {
            let Some(namesakes) = self.trait_methods(module).get(name) else {
                continue;
            };
            // Either side may be thousands long, so the shorter is the one to go through.
            if namesakes.len() <= implied.len() {
                let inherited = namesakes.iter().filter(|(id, _)| implied.contains(*id));
                found.extend(inherited.map(|&(_, method)| method));
            } else {
                let traits = self
                    .with_supertraits(traits)
                    .filter(|it| it.module == module);
                found.extend(traits.filter_map(|it| self.method_named(Owner::Trait(it), name)));
            }
        }
        found
    }

    fn trait_methods(self, module: ModuleId) -> &'a TraitMethods {
        self.module(module).trait_methods.get_or_init(|| {
            let mut by_name = TraitMethods::default();
            for (index, declared) in self.hir[module].items.traits.iter().enumerate() {
                let id = TraitId::new(module, index);
                for &method in &declared.methods {
                    let namesakes = by_name.entry(self.hir[method].name.clone()).or_default();
                    // A second one in the same trait has been reported.
                    if namesakes.last().is_none_or(|&(last, _)| last != id) {
                        namesakes.push((id, method));
                    }
                }
            }
            by_name
        })
    }

    /// A trait and all its supertraits.
    fn implied_by(self, of_trait: TraitId) -> &'a TraitSet {
        let cell = |id: TraitId| -> &'a OnceLock<TraitSet> {
            &self.module(id.module).implied_traits[id.index as usize]
        };
        if let Some(implied) = cell(of_trait).get() {
            return implied;
        }
        let gather = |start: TraitId| {
            let (mut implied, mut pending) = (TraitSet::default(), vec![start]);
            while let Some(id) = pending.pop() {
                match cell(id).get() {
                    Some(known) => implied.extend(known),
                    None if implied.insert(id) => {
                        pending.extend(self.hir[id].supertraits.iter().map(|it| it.id))
                    }
                    None => {}
                }
            }
            implied
        };
        // The farthest go first, so that most find the sets of their supertraits made.
        let unknown = self.supertraits_until(&[of_trait], |id| cell(id).get().is_some());
        for id in Vec::from_iter(unknown).into_iter().rev() {
            cell(id).get_or_init(|| gather(id));
        }
        cell(of_trait).get_or_init(|| gather(of_trait))
    }
}

/// The traits that are their own supertraits. One of an older module cannot require a newer one.
pub(crate) fn cyclic_traits(db: Db<'_>, modules: &[ModuleId]) -> FxHashSet<TraitId> {
    let declared_in = |&module: &ModuleId| {
        (0..db.hir[module].items.traits.len()).map(move |index| TraitId::new(module, index))
    };
    let traits: Vec<TraitId> = modules.iter().flat_map(declared_in).collect();
    let nodes: FxHashMap<TraitId, usize> = traits.iter().copied().zip(0..).collect();
    let required_by = |&id: &TraitId| {
        let supertraits = db.hir[id].supertraits.iter();
        supertraits
            .filter_map(|it| nodes.get(&it.id).copied())
            .collect()
    };
    let edges: Vec<Vec<usize>> = traits.iter().map(required_by).collect();
    let cycles = components(&edges)
        .into_iter()
        .filter(|members| members.len() > 1 || edges[members[0]].contains(&members[0]));
    cycles.flatten().map(|node| traits[node]).collect()
}

impl TraitSet {
    /// Returns whether the trait is new.
    fn insert(&mut self, id: TraitId) -> bool {
        let (place, bit) = Self::locate(id);
        let word = self.0.entry(place).or_default();
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }

    fn extend(&mut self, other: &Self) {
        for (&place, word) in &other.0 {
            *self.0.entry(place).or_default() |= word;
        }
    }

    fn contains(&self, id: TraitId) -> bool {
        let (place, bit) = Self::locate(id);
        self.0.get(&place).is_some_and(|word| word & bit != 0)
    }

    fn len(&self) -> usize {
        self.0.values().map(|word| word.count_ones() as usize).sum()
    }

    fn modules(&self) -> FxHashSet<ModuleId> {
        self.0.keys().map(|&(module, _)| module).collect()
    }

    fn locate(id: TraitId) -> ((ModuleId, u32), u64) {
        (
            (id.module, id.index / u64::BITS),
            1 << (id.index % u64::BITS),
        )
    }
}
