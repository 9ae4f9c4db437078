//! What an embedder adds: functions to call, and data of its own for them to find.
//!
//! A script's call of `price(x)` is a native named `host::price`, which is linked to whatever has
//! been [provided](Runtime::provide) under that name. All the runtimes of a program share those
//! functions, and one may be called again before it has returned.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use mir::{NativeDecl, NativeId};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::abi::mark_words;
use crate::{Allocator, FailureKind, Marker, Outcome, Roots, Runtime, StackSize};

/// A native function of the host.
pub type HostFn = Arc<dyn Fn(&mut HostCall<'_>) -> Outcome<()> + Send + Sync>;

/// By the name of their native.
pub type HostFunctions = FxHashMap<SmolStr, HostFn>;

/// What an embedder keeps in a runtime, to find it again during a run.
pub type Embedder = Arc<dyn Any + Send + Sync>;

/// One call of a host function.
pub struct HostCall<'a> {
    /// The references among these stay live until the function returns.
    pub args: &'a [u64],
    pub results: &'a mut [u64],
    pub(crate) runtime: &'a mut Runtime,
    pub(crate) id: NativeId,
    pub(crate) native: &'a NativeDecl,
    /// Those of the run that made the call, and how much of its stack that has taken.
    pub(crate) roots: Roots<'a>,
    pub(crate) stack_use: StackSize,
}

#[derive(Default)]
pub(crate) struct Host {
    pub(crate) functions: Option<Arc<HostFunctions>>,
    identity: Arc<()>,
    /// Where a result of several words is put together.
    scratch: Vec<u64>,
}

impl Runtime {
    /// Gives the functions that later [links](Self::link) find.
    ///
    /// # Safety
    ///
    /// Whenever one succeeds, it must have set [`HostCall::results`] to a value of the type that the
    /// program declares for its name.
    pub unsafe fn provide(&mut self, functions: Arc<HostFunctions>) {
        self.host.functions = Some(functions);
    }

    /// What a host's handle keeps, to tell the runtime that it belongs to from every other.
    #[inline]
    pub fn identity(&self) -> &Arc<()> {
        &self.host.identity
    }

    pub fn set_embedder(&mut self, embedder: Embedder) {
        self.heap.embedder = Some(embedder);
    }

    #[inline]
    pub fn embedder(&self) -> Option<&Embedder> {
        self.heap.embedder.as_ref()
    }
}

impl Allocator<'_> {
    #[inline]
    pub fn embedder(&self) -> Option<&Embedder> {
        self.0.embedder.as_ref()
    }
}

impl HostCall<'_> {
    /// The runtime, for the function to read its arguments through.
    #[inline]
    pub fn runtime(&self) -> &Runtime {
        self.runtime
    }

    /// The function as scripts call it.
    pub fn name(&self) -> &str {
        self.native.name.trim_start_matches("host::")
    }

    /// Sets the results to the words that `write` appends to an empty row.
    #[inline(always)]
    pub fn give(
        &mut self,
        write: impl FnOnce(Allocator<'_>, &mut Vec<u64>) -> Outcome<()>,
    ) -> Outcome<()> {
        let Runtime { heap, host, .. } = &mut *self.runtime;
        host.scratch.clear();
        write(Allocator(heap), &mut host.scratch)?;
        match host.scratch[..] {
            // Most results are one word or none, which is not worth a call of `memcpy`.
            [] => {}
            [word] => self.results[0] = word,
            _ => self.results.copy_from_slice(&host.scratch),
        }
        Ok(())
    }

    /// # Safety
    ///
    /// As for [`Runtime::call_native`].
    #[inline(always)]
    pub(crate) unsafe fn run(&mut self, function: &HostFn) -> Outcome<()> {
        if self.runtime.should_poll() || self.runtime.heap.wants_collection() {
            // SAFETY: passed on from the caller.
            unsafe { self.poll_and_collect()? };
        }
        // Nothing is known of its effects, so it must not be run twice.
        self.runtime.heap.commit();
        let outcome = catch_unwind(AssertUnwindSafe(|| function(self)));
        self.runtime.heap.end_commit();
        self.runtime.stdin.forget_buffer();
        outcome.map_err(|payload| self.panicked(payload))??;
        // It may have taken any time, and was not cut short.
        self.runtime.poll()
    }

    /// # Safety
    ///
    /// As for [`Runtime::call_native`].
    #[cold]
    unsafe fn poll_and_collect(&mut self) -> Outcome<()> {
        self.runtime.poll()?;
        let (native, args, roots) = (self.native, self.args, self.roots);
        let roots = |marker: &mut Marker| mark_call(marker, native, args, roots);
        // SAFETY: the caller vouches for its roots and for the arguments.
        unsafe { self.runtime.safepoint(&roots, |_, _| Ok(())) }
    }

    #[cold]
    fn panicked(&self, payload: Box<dyn Any + Send>) -> crate::Failure {
        let message = cancellation::panic_message(&*payload);
        let function = self.name().to_owned();
        FailureKind::HostPanic { function, message }.into()
    }
}

/// Marks the arguments of a native, and what the calling run will read again.
pub(crate) fn mark_call(marker: &mut Marker, native: &NativeDecl, args: &[u64], roots: Roots<'_>) {
    mark_words(marker, native.params.iter().copied(), args);
    roots(marker);
}

/// Runs the host's code, and gives the message of its panic if there is one.
#[inline]
pub(crate) fn catch<T>(action: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(action)).map_err(|payload| cancellation::panic_message(&*payload))
}
