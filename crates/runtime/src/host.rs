//! What an embedder adds: functions to call, and objects to keep alive.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::{Cx, FailureKind, InterruptHandle, Marker, Outcome, Runtime};

/// A native function of the host. It reads with [`Cx::arg`] and answers with [`Cx::ret`].
pub type HostFn = Box<dyn FnMut(&mut Cx<'_>) -> Outcome<()> + Send>;

/// Keeps an object alive until its last clone is dropped. It outlives the runtime harmlessly.
#[derive(Debug, Clone)]
pub struct Root(Arc<Rooted>);

#[derive(Debug)]
struct Rooted {
    word: u64,
    owner: InterruptHandle,
}

#[derive(Default)]
pub(crate) struct Host {
    /// A function is absent until it is registered, and while it runs.
    functions: Vec<Option<HostFn>>,
    indexes: FxHashMap<SmolStr, usize>,
    /// In a cell so that a root can be made while objects are borrowed.
    roots: RefCell<Vec<Root>>,
}

impl Runtime {
    /// Provides the host function of this name, or replaces it.
    pub fn register(&mut self, name: &str, function: HostFn) {
        let index = self.host.reserve(name);
        self.host.functions[index] = Some(function);
    }

    /// Keeps a reference alive. It may be null.
    pub fn root(&self, word: u64) -> Root {
        let root = Root(Arc::new(Rooted {
            word,
            owner: self.interrupt_handle(),
        }));
        let mut roots = self.host.roots.borrow_mut();
        if roots.len() == roots.capacity() {
            roots.retain(Root::is_held);
            let held = roots.len();
            roots.reserve(held);
        }
        roots.push(root.clone());
        root
    }

    /// The reference in a root, unless it belongs to another runtime.
    #[inline]
    pub fn rooted(&self, root: &Root) -> Option<u64> {
        root.0.owner.is_for(&self.watch.flag).then_some(root.0.word)
    }
}

impl Root {
    fn is_held(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

impl Host {
    pub(crate) fn reserve(&mut self, name: &str) -> usize {
        *self.indexes.entry(name.into()).or_insert_with(|| {
            self.functions.push(None);
            self.functions.len() - 1
        })
    }

    pub(crate) fn mark_roots(&mut self, marker: &mut Marker) {
        let roots = self.roots.get_mut();
        roots.retain(Root::is_held);
        roots.iter().for_each(|root| marker.mark(root.0.word));
    }
}

impl Cx<'_> {
    /// The runtime, for a host function to read its arguments through.
    #[inline]
    pub fn runtime(&self) -> &Runtime {
        self.runtime
    }

    #[inline(never)]
    pub(crate) fn call_host(&mut self, index: usize) -> Outcome<()> {
        let name = &self.native().name;
        let Some(mut function) = self.runtime.host.functions[index].take() else {
            return Err(FailureKind::Unlinked {
                name: name.to_string(),
            }
            .into());
        };
        self.commit();
        let outcome = catch(|| function(self));
        self.runtime.host.functions[index] = Some(function);
        self.runtime.stdin.forget_buffer();
        outcome.map_err(|message| FailureKind::HostPanic {
            function: name.trim_start_matches("host::").to_owned(),
            message,
        })??;
        // It may have taken any time, and was not cut short.
        self.poll()
    }
}

/// Runs the host's code, and gives the message of its panic if there is one.
#[inline]
pub(crate) fn catch<T>(action: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(action)).map_err(|payload| cancellation::panic_message(&*payload))
}
