//! The calling convention of native functions.
//!
//! A native is an ordinary Rust function whose parameters are [`Arg`]s and whose result is a [`Ret`]:
//!
//! ```text
//! fn trim<'a>(_: &mut Cx<'a>, text: &'a str) -> Outcome<&'a str> { Ok(text.trim()) }
//!
//! StringTrim => native!(trim),
//! ```
//!
//! Nothing is collected while it runs, so what it is given and what it makes live for all of `'a`.
//! If it runs out of memory it is run again after a collection, unless it has used the output,
//! the input or [`Cx::commit`]. So it allocates first, and changes its arguments afterwards.
//! It polls between the pieces of any long work, but never with an argument half changed.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicBool;

use mir::{LayoutId, NativeDecl, NativeId};

use crate::abi::mark_words;
use crate::link::Implementation;
use crate::{
    Arg, Capabilities, Capability, FailureKind, Heap, Marker, Outcome, Ret, Roots, Runtime, Stream,
};

pub type NativeFn = fn(&mut Cx<'_>) -> Outcome<()>;

/// One call of a native function. It dereferences to the [`Heap`], which makes objects.
pub struct Cx<'a> {
    pub(crate) runtime: &'a mut Runtime,
    native: &'a NativeDecl,
    /// The words that have not been taken yet.
    pub(crate) args: &'a [u64],
    pub(crate) results: &'a mut [u64],
    pub(crate) results_given: usize,
    /// Those of the run that made the call, with the arguments.
    pub(crate) roots: Roots<'a>,
}

/// Makes a [`NativeFn`] of a function or closure with typed parameters.
macro_rules! native {
    ($function:expr) => {
        (|cx| $crate::call::Typed::invoke($function, cx)) as $crate::NativeFn
    };
}
pub(crate) use native;

impl Runtime {
    /// Calls a native function. It keeps the arguments alive itself, so the roots are only what is
    /// read after the call. There must be exactly as many words as the native's signature has.
    #[inline]
    pub fn call_native(
        &mut self,
        id: NativeId,
        args: &[u64],
        results: &mut [u64],
        roots: Roots<'_>,
    ) -> Outcome<()> {
        // SAFETY: only `link` changes the table, and a native has no way to call it.
        let linked = unsafe { &*std::ptr::from_ref(&self.natives[id.index()]) };
        let native = &linked.decl;
        let roots = |marker: &mut Marker| {
            mark_words(marker, native.params.iter().copied(), args);
            roots(marker);
        };
        let mut call = |runtime: &mut Runtime| {
            let mut cx = Cx {
                runtime,
                native,
                args,
                results,
                results_given: 0,
                roots: &roots,
            };
            match linked.implementation {
                Implementation::Builtin(function) | Implementation::Completion(function) => {
                    function(&mut cx)
                }
                Implementation::Host(index) => cx.call_host(index),
            }
        };
        if let Implementation::Completion(_) = linked.implementation {
            return call(self);
        }
        self.poll()?;
        self.safepoint(&roots, call)
    }
}

impl<'a> Cx<'a> {
    /// The signature that the function was called with.
    #[inline]
    pub fn native(&self) -> &'a NativeDecl {
        self.native
    }

    /// The layout of the list, map or set that the function returns.
    pub fn result_layout(&self) -> LayoutId {
        self.native
            .result_layout
            .expect("the native is declared to return a collection")
    }

    /// Takes the next argument.
    #[inline]
    pub fn arg<T: Arg<'a>>(&mut self) -> T {
        T::take(self)
    }

    /// Gives the result, or its next part.
    #[inline]
    pub fn ret(&mut self, value: impl Ret) -> Outcome<()> {
        value.give(self)
    }

    /// Says that the call has had an effect, and must not be run again.
    #[inline]
    pub fn commit(&mut self) {
        self.runtime.heap.allow_overdraft();
    }

    pub fn write(&mut self, stream: Stream, text: &str) -> Outcome<()> {
        self.commit();
        let Runtime { output, watch, .. } = self.runtime;
        output.write(&watch.flag, stream, text, "")
    }

    pub fn write_line(&mut self, stream: Stream, text: &str) -> Outcome<()> {
        self.commit();
        self.runtime.write_line(stream, text)
    }

    pub fn flush(&mut self) -> Outcome<()> {
        self.runtime.output.flush(&self.runtime.watch.flag)
    }

    /// Runs a job that cannot poll, in such a way that a stop still ends the call.
    pub(crate) fn on_worker<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(&AtomicBool) -> T + Send + 'static,
    ) -> Outcome<T> {
        let Runtime { worker, watch, .. } = self.runtime;
        worker.run(|| watch.flag.poll(), job)
    }

    pub fn capabilities(&self) -> &Capabilities {
        &self.runtime.capabilities
    }

    /// Fails unless the host has granted the capability.
    pub fn require(&self, capability: Capability) -> Outcome<()> {
        if self.capabilities().allows(capability) {
            Ok(())
        } else {
            Err(FailureKind::Denied(capability).into())
        }
    }
}

impl Deref for Cx<'_> {
    type Target = Heap;

    #[inline]
    fn deref(&self) -> &Heap {
        &self.runtime.heap
    }
}

impl DerefMut for Cx<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Heap {
        &mut self.runtime.heap
    }
}

/// A function that can be a native. `Args` only tells the implementations apart.
pub(crate) trait Typed<'a, Args> {
    fn invoke(self, cx: &mut Cx<'a>) -> Outcome<()>;
}

macro_rules! typed {
    ($($arg:ident: $ty:ident),*) => {
        impl<'a, Function, R: Ret, $($ty: Arg<'a>),*> Typed<'a, ($($ty,)*)> for Function
        where
            Function: FnOnce(&mut Cx<'a>, $($ty),*) -> Outcome<R>,
        {
            #[inline(always)]
            fn invoke(self, cx: &mut Cx<'a>) -> Outcome<()> {
                $(let $arg = $ty::take(cx);)*
                self(cx, $($arg),*)?.give(cx)
            }
        }
    };
}

typed!();
typed!(a: A);
typed!(a: A, b: B);
typed!(a: A, b: B, c: C);
typed!(a: A, b: B, c: C, d: D);
typed!(a: A, b: B, c: C, d: D, e: E);
