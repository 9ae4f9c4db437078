//! What the runtime may ask of the Rust values inside a host's opaque objects.
//!
//! Deep `==` and hashing go by layouts, and all opaque objects have one layout. So the host gives a
//! table of functions for its types, which every instance of a program shares, and the Rust type of an
//! object's contents finds its row.
//!
//! The functions are the host's, and nothing relies on them. One that panics fails the run, and one
//! that lies makes a map miss a key, as a struct does that is changed while it is one.

use std::any::{Any, TypeId};
use std::hash::Hasher;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::host::catch;
use crate::{FailureKind, Heap, Obj, Outcome, Runtime};

/// The host's types, by the type of what their objects hold.
pub type HostTypes = FxHashMap<TypeId, HostType>;

#[derive(Clone, Copy, Default)]
pub struct HostType {
    /// Its name in scripts.
    pub name: &'static str,
    pub equal: Option<EqualFn>,
    pub hash: Option<HashFn>,
}

type EqualFn = fn(&dyn Any, &dyn Any) -> Outcome<bool>;
type HashFn = fn(&dyn Any, &mut dyn Hasher) -> Outcome<()>;

impl Runtime {
    pub fn set_host_types(&mut self, types: &Arc<HostTypes>) {
        self.heap.host_types = (!types.is_empty()).then(|| types.clone());
    }
}

impl Heap {
    /// Whether two opaque objects are equal. Those that the host does not compare all are.
    #[inline(never)]
    pub(crate) fn equal_opaque(&self, a: Obj<'_>, b: Obj<'_>) -> Outcome<bool> {
        match self.host_type(a) {
            Some(
                ty @ HostType {
                    equal: Some(equal), ..
                },
            ) => ty.run("eq", || equal(a.opaque_value(), b.opaque_value())),
            _ => Ok(true),
        }
    }

    #[inline(never)]
    pub(crate) fn hash_opaque(&self, object: Obj<'_>) -> Outcome<u64> {
        let mut hasher = self.hash_keys.hasher();
        if let Some(
            ty @ HostType {
                hash: Some(hash), ..
            },
        ) = self.host_type(object)
        {
            ty.run("hash", || hash(object.opaque_value(), &mut hasher))?;
        }
        Ok(hasher.finish())
    }

    fn host_type(&self, object: Obj<'_>) -> Option<&HostType> {
        let types = self.host_types.as_ref()?;
        types.get(&object.opaque_value().type_id())
    }
}

impl HostType {
    fn run<T>(&self, method: &str, action: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        catch(action).map_err(|message| FailureKind::HostPanic {
            function: format!("{}::{method}", self.name),
            message,
        })?
    }
}
