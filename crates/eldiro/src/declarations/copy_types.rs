//! The opaque types that scripts treat as values, and what lending one means.

use std::any::{Any, TypeId};

use super::Fault;
use crate::rust_type::RustType;
use crate::{Opaque, opaque};

/// A host has few, so they are searched in turn.
#[derive(Clone, Default)]
pub(crate) struct CopyTypes(Vec<(TypeId, Copier)>);

/// The contents of an object that owns a copy of the value, if that has the copier's type.
type Copier = fn(&dyn Any) -> Option<opaque::Contents>;

impl CopyTypes {
    pub(super) fn add<T: Opaque + Copy>(&mut self) {
        let copier: Copier = |value| value.downcast_ref().copied().map(opaque::owning::<T>);
        self.0.push((TypeId::of::<T>(), copier));
    }

    pub(super) fn has(&self, ty: &RustType) -> bool {
        matches!(*ty, RustType::Opaque { id, .. } if self.copier(id).is_some())
    }

    /// The contents of an object that owns a copy of the value, if its type is one of these.
    pub(crate) fn copy<T: Opaque>(&self, value: &T) -> Option<opaque::Contents> {
        self.copier(TypeId::of::<T>())?(value)
    }

    /// Refuses a type in which any function is lent one of these to change, as it would change only
    /// its own copy.
    pub(crate) fn check_loans(&self, ty: &RustType) -> Result<(), Fault> {
        match ty {
            RustType::Opaque {
                is_lent_mutably: true,
                ..
            } if self.has(ty) => Err(format!(
                "cannot lend a `&mut {ty}`, as a script changes only its own copy of a `Copy` type: \
                 pass a `{ty}`, and take the new value as the result"
            )),
            _ => ty.parts().iter().try_for_each(|it| self.check_loans(it)),
        }
    }

    fn copier(&self, id: TypeId) -> Option<Copier> {
        self.0.iter().find(|it| it.0 == id).map(|it| it.1)
    }
}
