//! Tables from names to definitions.

use std::borrow::Borrow;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::Definition;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Namespace {
    Module,
    /// Types and traits.
    Type,
    /// Functions, variables and variants.
    Value,
}

impl Namespace {
    pub(crate) const ALL: [Self; 3] = [Self::Module, Self::Type, Self::Value];

    pub(crate) fn of(def: Definition) -> Self {
        match def {
            Definition::Module(_) => Self::Module,
            Definition::Builtin(_)
            | Definition::Adt(_)
            | Definition::Trait(_)
            | Definition::TypeParam(..) => Self::Type,
            Definition::Variant(_)
            | Definition::Field(_)
            | Definition::Function(_)
            | Definition::Global(_)
            | Definition::Local(..) => Self::Value,
        }
    }
}

/// What a name means in one namespace.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Def(Definition),
    /// Two globs bring different things under this name.
    Ambiguous(Definition, Definition),
    /// Its import failed, which has been reported.
    Broken,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Binding {
    pub(crate) meaning: Meaning,
    pub(crate) public: bool,
    /// The index of the module's import that brought it.
    pub(crate) import: Option<u32>,
}

impl Binding {
    pub(crate) fn new(def: Definition, public: bool) -> Self {
        Self {
            meaning: Meaning::Def(def),
            public,
            import: None,
        }
    }

    pub(crate) fn def(self) -> Option<Definition> {
        match self.meaning {
            Meaning::Def(def) => Some(def),
            Meaning::Ambiguous(..) | Meaning::Broken => None,
        }
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Names([FxHashMap<SmolStr, Binding>; 3]);

impl Names {
    pub(crate) fn get(&self, namespace: Namespace, name: &str) -> Option<Binding> {
        self.0[namespace as usize].get(name).copied()
    }

    pub(crate) fn insert(&mut self, namespace: Namespace, name: SmolStr, binding: Binding) {
        self.0[namespace as usize].insert(name, binding);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Namespace, &SmolStr, Binding)> {
        Namespace::ALL.into_iter().flat_map(|namespace| {
            let names = self.0[namespace as usize].iter();
            names.map(move |(name, &binding)| (namespace, name, binding))
        })
    }
}

/// A map whose insertions can be undone, newest first.
#[derive(Debug)]
pub(crate) struct UndoMap<K, V> {
    map: FxHashMap<K, V>,
    replaced: Vec<(K, Option<V>)>,
}

impl<K, V> Default for UndoMap<K, V> {
    fn default() -> Self {
        Self {
            map: FxHashMap::default(),
            replaced: Vec::new(),
        }
    }
}

impl<K: Clone + Eq + Hash, V: Copy> UndoMap<K, V> {
    pub(crate) fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        self.map.get(key).copied()
    }

    pub(crate) fn insert(&mut self, key: K, value: V) {
        let old = self.map.insert(key.clone(), value);
        self.replaced.push((key, old));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&K, V)> {
        self.map.iter().map(|(key, &value)| (key, value))
    }

    /// The present state, for [`Self::undo_to`].
    pub(crate) fn mark(&self) -> usize {
        self.replaced.len()
    }

    pub(crate) fn undo_to(&mut self, mark: usize) {
        let mark = mark.min(self.replaced.len());
        for (key, old) in self.replaced.drain(mark..).rev() {
            match old {
                Some(value) => self.map.insert(key, value),
                None => self.map.remove(&key),
            };
        }
    }
}
