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
use crate::link::Implementation;
use crate::{Allocator, Failure, FailureKind, Marker, Outcome, Runtime, StackSize};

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
    pub(crate) caller: &'a dyn CallingRun,
}

/// The run that is calling a host function. It is asked only if that collects or calls back.
pub trait CallingRun {
    /// Marks what the run will read again, as [`Roots`](crate::Roots) do.
    fn mark(&self, marker: &mut Marker);

    /// How much of the [room](Runtime::stack_room) that it began with it has taken.
    fn stack_use(&self, room: StackSize) -> StackSize;
}

#[derive(Default)]
pub(crate) struct Host {
    pub(crate) functions: Option<Arc<HostFunctions>>,
    identity: Arc<()>,
    /// Where the values that the host gives are put together.
    pub(crate) scratch: Vec<u64>,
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

    /// Whether a native is the host's, and so is for [`call_host`](Self::call_host).
    #[inline(always)]
    pub fn is_host_function(&self, id: NativeId) -> bool {
        self.tables.natives[id.index()].decl.native.is_none()
    }

    /// Calls a host function, and keeps its arguments alive.
    ///
    /// # Safety
    ///
    /// The arguments must be live values of the types that the host declares, and the caller must keep
    /// the promises of [`Roots`](crate::Roots).
    #[inline(always)]
    pub unsafe fn call_host(
        &mut self,
        id: NativeId,
        args: &[u64],
        results: &mut [u64],
        caller: &dyn CallingRun,
    ) -> Outcome<()> {
        // SAFETY: only `link` changes the table, and a host function has no way to call it.
        let linked = unsafe { &*std::ptr::from_ref(&self.tables.natives[id.index()]) };
        let Implementation::Host(Some(function)) = &linked.implementation else {
            return Err(unlinked(&linked.decl));
        };
        let mut call = HostCall {
            args,
            results,
            runtime: self,
            id,
            caller,
        };
        if call.runtime.should_poll() || call.runtime.heap.wants_collection() {
            // SAFETY: passed on from the caller.
            unsafe { call.poll_and_collect()? };
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| function(&mut call)));
        call.runtime.stdin.forget_buffer();
        outcome.map_err(|payload| call.panicked(payload))??;
        // It may have taken any time, and was not cut short.
        self.poll()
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

impl<'a> HostCall<'a> {
    /// The runtime, for the function to read its arguments through.
    #[inline]
    pub fn runtime(&self) -> &Runtime {
        self.runtime
    }

    /// The function as scripts call it.
    pub fn name(&self) -> &str {
        self.runtime.tables.natives[self.id.index()]
            .decl
            .name
            .trim_start_matches("host::")
    }

    /// Lets `write` make objects and set the results. It is as for
    /// [arguments](Runtime::making_arguments), since the function cannot be run again after a collection.
    #[inline(always)]
    pub fn give<T>(
        &mut self,
        write: impl FnOnce(Allocator<'_>, &mut Vec<u64>, &mut [u64]) -> T,
    ) -> T {
        (self.runtime)
            .making_arguments(|allocator, scratch| write(allocator, scratch, self.results))
    }

    /// Marks the arguments, and what the calling run will read again.
    pub(crate) fn roots(&self) -> impl Fn(&mut Marker) + use<'a> {
        let (natives, id) = (self.runtime.tables.natives.clone(), self.id);
        let (args, caller) = (self.args, self.caller);
        move |marker| {
            mark_words(
                marker,
                natives[id.index()].decl.params.iter().copied(),
                args,
            );
            caller.mark(marker);
        }
    }

    /// # Safety
    ///
    /// As for [`Runtime::call_host`].
    #[cold]
    unsafe fn poll_and_collect(&mut self) -> Outcome<()> {
        self.runtime.poll()?;
        // SAFETY: the caller vouches for its roots and for the arguments.
        unsafe { self.runtime.safepoint(&self.roots(), |_, _| Ok(())) }
    }

    #[cold]
    fn panicked(&mut self, payload: Box<dyn Any + Send>) -> Failure {
        self.runtime.heap.end_commit();
        let message = cancellation::panic_message(&*payload);
        let function = self.name().to_owned();
        FailureKind::HostPanic { function, message }.into()
    }
}

#[cold]
pub(crate) fn unlinked(native: &NativeDecl) -> Failure {
    let name = native.name.to_string();
    FailureKind::Unlinked { name }.into()
}

/// Runs the host's code, and gives the message of its panic if there is one.
#[inline]
pub(crate) fn catch<T>(action: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(action)).map_err(|payload| cancellation::panic_message(&*payload))
}
