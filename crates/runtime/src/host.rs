//! What an embedder adds: functions to call, and objects to keep alive.
//!
//! A script's call of `price(x)` is a native named `host::price`, which is linked to whatever has
//! been [registered](Runtime::register) under that name. A closure that the host keeps between runs
//! is held by a [`Root`], which other runtimes call a persistent handle.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::{Allocator, FailureKind, Marker, Outcome, Roots, Runtime};

/// A native function of the host.
pub type HostFn = Box<dyn FnMut(&mut HostCall<'_>) -> Outcome<()> + Send>;

/// One call of a host function.
pub struct HostCall<'a> {
    /// The references among these stay live until the function returns.
    pub args: &'a [u64],
    pub results: &'a mut [u64],
    pub(crate) runtime: &'a mut Runtime,
    /// Those of the run that made the call, with the arguments.
    pub(crate) roots: Roots<'a>,
}

/// Keeps an object alive until its last clone is dropped. It outlives the runtime harmlessly.
#[derive(Debug, Clone)]
pub struct Root(Arc<u64>);

#[derive(Default)]
pub(crate) struct Host {
    /// A function is absent until it is registered, and while it runs.
    functions: Vec<Option<HostFn>>,
    indexes: FxHashMap<SmolStr, usize>,
    /// In a cell so that a root can be made while objects are borrowed.
    roots: RefCell<Vec<Root>>,
    identity: Arc<()>,
}

impl Runtime {
    /// Provides the host function of this name, or replaces it.
    ///
    /// # Safety
    ///
    /// Whenever the function succeeds, it must have set [`HostCall::results`] to a value of the
    /// type that the program declares for this name.
    pub unsafe fn register(&mut self, name: &str, function: HostFn) {
        let index = self.host.reserve(name);
        self.host.functions[index] = Some(function);
    }

    /// What a host's handle keeps, to tell the runtime that it belongs to from every other.
    #[inline]
    pub fn identity(&self) -> &Arc<()> {
        &self.host.identity
    }

    /// Keeps a reference alive.
    ///
    /// # Safety
    ///
    /// The word must be null or live.
    pub unsafe fn root(&self, word: u64) -> Root {
        let root = Root(Arc::new(word));
        let mut roots = self.host.roots.borrow_mut();
        // Dropped roots are removed before the list grows, which is amortised constant time.
        if roots.len() == roots.capacity() {
            roots.retain(Root::is_held);
            let held = roots.len();
            roots.reserve(held);
        }
        roots.push(root.clone());
        root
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
        roots.iter().for_each(|root| marker.mark(*root.0));
    }
}

impl HostCall<'_> {
    /// The runtime, for the function to read its arguments through.
    #[inline]
    pub fn runtime(&self) -> &Runtime {
        self.runtime
    }

    /// Makes the objects of the result.
    #[inline]
    pub fn allocator(&mut self) -> Allocator<'_> {
        Allocator(&mut self.runtime.heap)
    }

    /// Calls the function at this index, which is registered under this name.
    #[inline(never)]
    pub(crate) fn run(&mut self, index: usize, name: &str) -> Outcome<()> {
        let Some(mut function) = self.runtime.host.functions[index].take() else {
            let name = name.to_owned();
            return Err(FailureKind::Unlinked { name }.into());
        };
        // Nothing is known of its effects, so it must not be run twice.
        self.runtime.heap.commit();
        let outcome = catch(|| function(self));
        self.runtime.host.functions[index] = Some(function);
        self.runtime.stdin.forget_buffer();
        outcome.map_err(|message| FailureKind::HostPanic {
            function: name.trim_start_matches("host::").to_owned(),
            message,
        })??;
        // It may have taken any time, and was not cut short.
        self.runtime.poll()
    }
}

/// Runs the host's code, and gives the message of its panic if there is one.
#[inline]
pub(crate) fn catch<T>(action: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(action)).map_err(|payload| cancellation::panic_message(&*payload))
}
