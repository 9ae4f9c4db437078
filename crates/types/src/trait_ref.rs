//! Traits with their arguments, and the claim that a type has one.
//!
//! A trait with parameters is a *multi-parameter type class* (Peyton Jones, Jones and Meijer, "Type
//! Classes: An Exploration of the Design Space", 1997): a relation between several types, of which
//! `Self` is the first.
//!
//! The traits of operators have one argument more than a program writes, which is the result:
//!
//! | Written | Means |
//! |---|---|
//! | `T: Mul`, `impl Mul for V` | `T: Mul<T, T>`, `V: Mul<V, V>` |
//! | `T: Mul<Float>` | `T: Mul<Float, T>` |
//! | `impl Mul<V> for Row { fn mul(self, other: V) -> Float … }` | `Row: Mul<V, Float>` |
//!
//! For those and for indexing, the type and the first argument decide the last. That is a *functional
//! dependency* (Jones, "Type Classes with Functional Dependencies", 2000), and it does the work that
//! an associated type does in Rust.

use hir::TraitId;

use crate::{Args, Ty};

/// A trait with an argument for each of its parameters.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct TraitRef {
    pub id: TraitId,
    pub args: Args,
}

/// The claim that a type has a trait.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Goal {
    pub(crate) ty: Ty,
    pub(crate) of_trait: TraitRef,
}

impl TraitRef {
    pub fn new(id: TraitId, args: impl IntoIterator<Item = Ty>) -> Self {
        let args = args.into_iter().collect();
        Self { id, args }
    }

    /// Replaces each `Param(i)` in the arguments with `args[i]`.
    pub fn substitute(&self, args: &[Ty]) -> Self {
        let (id, args) = (self.id, self.args.substitute(args));
        Self { id, args }
    }

    pub(crate) fn map_args(&self, change: impl FnMut(&Ty) -> Ty) -> Self {
        Self::new(self.id, self.args.iter().map(change))
    }

    pub(crate) fn map_params(&self, mut replace: impl FnMut(u32) -> Ty) -> Self {
        self.map_args(|arg| arg.map_params(&mut replace))
    }

    /// `ty` and then the arguments, which is what the trait's own declaration calls its parameters.
    pub fn with_self(&self, ty: &Ty) -> Args {
        [ty].into_iter().chain(&*self.args).cloned().collect()
    }
}

impl From<TraitId> for TraitRef {
    fn from(id: TraitId) -> Self {
        let args = Args::EMPTY;
        Self { id, args }
    }
}

impl Goal {
    pub(crate) fn new(ty: &Ty, of_trait: TraitRef) -> Self {
        let ty = ty.clone();
        Self { ty, of_trait }
    }

    /// The type, and then the trait's arguments.
    pub(crate) fn types(&self) -> impl Iterator<Item = &Ty> {
        [&self.ty].into_iter().chain(&*self.of_trait.args)
    }

    pub(crate) fn map(&self, mut change: impl FnMut(&Ty) -> Ty) -> Self {
        Self {
            ty: change(&self.ty),
            of_trait: self.of_trait.map_args(change),
        }
    }
}
