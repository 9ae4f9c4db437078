//! Which traits require which.
//!
//! Given `trait A: B` and `trait B: C`, a bound `T: A` also gives `T` the methods of `B` and `C`. So we
//! need the *transitive closure* of the supertraits. Each trait that is asked about keeps its own as a
//! bit set, made by joining those of its supertraits. That way a question about the last of a long
//! chain of traits does not walk the chain.

use std::collections::VecDeque;
use std::sync::OnceLock;

use hir::{FunctionId, ModuleId, Owner, TraitId, memo};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::Db;
use crate::graph::components;
use crate::reuse::Read;

/// A bit for each trait, in words of 64. Traits that require each other tend to be declared
/// together, so even a long line of them fills few words.
#[derive(Default)]
pub(crate) struct TraitSet(FxHashMap<(ModuleId, u32), u64>);

/// The methods of a module's traits by name, each with its trait.
pub(crate) type TraitMethods = FxHashMap<SmolStr, SmallVec<[(TraitId, FunctionId); 1]>>;

impl<'a> Db<'a> {
    /// The traits themselves and all their supertraits, each once and the nearest first.
    pub fn with_supertraits(self, traits: &[TraitId]) -> impl Iterator<Item = TraitId> + use<'a> {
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
