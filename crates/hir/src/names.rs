//! Tables from names to definitions.
//!
//! One name can mean up to three things at once, one in each [`Namespace`], because the place where
//! it is written says which is wanted. After `struct Point { x: Int }` and `fn Point() {}`, the
//! annotation in `let p: Point` means the struct and the call `Point()` means the function.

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
            | Definition::Alias(_)
            | Definition::Trait(_)
            | Definition::TypeParam(..) => Self::Type,
            Definition::Variant(_)
            | Definition::Field(_)
            | Definition::Function(_)
            | Definition::Global(_)
            | Definition::Local(..)
            | Definition::Label(..) => Self::Value,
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

/// A name's entry in a scope.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Binding {
    pub(crate) meaning: Meaning,
    pub(crate) public: bool,
    /// Which of the module's imports brought the name, so that an unused import can be reported.
    pub(crate) import: Option<u32>,
    /// Whether a glob brought a name that `std` has gained, which any other meaning comes before.
    pub(crate) gives_way: bool,
}

impl Binding {
    pub(crate) fn new(def: Definition, public: bool) -> Self {
        Self {
            meaning: Meaning::Def(def),
            public,
            import: None,
            gives_way: false,
        }
    }

    pub(crate) fn def(self) -> Option<Definition> {
        match self.meaning {
            Meaning::Def(def) => Some(def),
            Meaning::Ambiguous(..) | Meaning::Broken => None,
        }
    }
}

/// The names of one scope, with a table for each namespace.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Names([FxHashMap<SmolStr, Binding>; 3]);

impl Names {
    pub(crate) fn get(&self, namespace: Namespace, name: &str) -> Option<Binding> {
        self.0[namespace as usize].get(name).copied()
    }

    pub(crate) fn insert(&mut self, namespace: Namespace, name: SmolStr, binding: Binding) {
        self.0[namespace as usize].insert(name, binding);
    }

    pub(crate) fn defs_mut(&mut self) -> impl Iterator<Item = &mut Definition> {
        let bindings = self.0.iter_mut().flat_map(|names| names.values_mut());
        bindings.filter_map(|binding| match &mut binding.meaning {
            Meaning::Def(def) => Some(def),
            Meaning::Ambiguous(..) | Meaning::Broken => None,
        })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Namespace, &SmolStr, Binding)> {
        Namespace::ALL.into_iter().flat_map(|namespace| {
            let names = self.0[namespace as usize].iter();
            names.map(move |(name, &binding)| (namespace, name, binding))
        })
    }
}
