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
//! [`native!`] wraps it in a function that takes its arguments from the call's words and gives its
//! result back as words, so `trim` itself needs no `unsafe`.
//!
//! Nothing is collected while it runs, so what it is given and what it makes live for all of `'a`.
//! If it runs out of memory it is run again after a collection, unless it has used the output,
//! the input or [`Cx::commit`]. So it allocates first, and changes its arguments afterwards.
//! It polls between the pieces of any long work, but never with an argument half changed.

use std::io;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use mir::schema::Schema;
use mir::{LayoutId, Native, NativeDecl, NativeId};

use crate::abi::mark_words;
use crate::host::unlinked;
use crate::io::is_out_of_descriptors;
use crate::link::Implementation;
use crate::{Arg, Capability, FailureKind, Heap, Marker, Outcome, Ret, Roots, Runtime, Stream};

/// # Safety
///
/// The call's words must be values of the types that the function takes.
pub(crate) type NativeFn = unsafe fn(&mut Cx<'_>) -> Outcome<()>;

/// One call of a native function. It dereferences to the [`Heap`], which makes objects.
pub(crate) struct Cx<'a> {
    pub(crate) runtime: &'a mut Runtime,
    /// The signature that the function was called with.
    pub(crate) native: &'a NativeDecl,
    /// The words that have not been taken yet.
    pub(crate) args: &'a [u64],
    pub(crate) results: &'a mut [u64],
    pub(crate) results_given: usize,
    /// Whether a collection was made just before the call.
    has_collected: bool,
}

/// Makes a [`NativeFn`] of a function or closure with typed parameters.
macro_rules! native {
    ($function:expr) => {
        (|cx| {
            let function = $function;
            // SAFETY: this closure exists only as a `NativeFn`, whose caller vouches for the words.
            unsafe { $crate::call::Typed::invoke(function, cx) }
        }) as $crate::NativeFn
    };
}
pub(crate) use native;

impl Runtime {
    /// Calls a native function of the library. It keeps the arguments alive itself, so the roots are
    /// only what is read after the call.
    ///
    /// # Safety
    ///
    /// The arguments must be live values of the types that the library declares, and meet
    /// whatever the library promises of a hidden function. See also [`Roots`].
    #[inline]
    pub unsafe fn call_native(
        &mut self,
        id: NativeId,
        args: &[u64],
        results: &mut [u64],
        roots: Roots<'_>,
    ) -> Outcome<()> {
        // SAFETY: only `link` changes the table, and a native has no way to call it.
        let linked = unsafe { &*std::ptr::from_ref(&self.tables.natives[id.index()]) };
        let native = &linked.decl;
        let mut call = |runtime: &mut Runtime, function: NativeFn, has_collected| {
            let mut cx = Cx {
                runtime,
                native,
                args,
                results,
                results_given: 0,
                has_collected,
            };
            // SAFETY: the caller vouches for the arguments, and `bind` for the function's type.
            unsafe { function(&mut cx) }
        };
        match &linked.implementation {
            &Implementation::Completion(function) => call(self, function, false),
            &Implementation::Builtin(function) => {
                self.poll()?;
                let roots = |marker: &mut Marker| {
                    mark_words(marker, native.params.iter().copied(), args);
                    roots(marker);
                };
                let call = |runtime: &mut Runtime, collected| call(runtime, function, collected);
                // SAFETY: the caller vouches for its roots and for the arguments, which these add.
                unsafe { self.safepoint(&roots, call) }
            }
            Implementation::Host(_) => Err(unlinked(native)),
        }
    }
}

impl<'a> Cx<'a> {
    /// The layout of the list, map or set that the function returns.
    pub(crate) fn result_layout(&self) -> LayoutId {
        self.native
            .result_layout
            .expect("the native is declared to return a collection")
    }

    /// The schema of `List<T>`, for a function that is generic over a `T: Data`.
    pub(crate) fn schema(&self) -> &'a Arc<Schema> {
        let schema = self.native.schema.as_ref();
        schema.expect("`monomorph` knows that the native needs a schema")
    }

    /// Says that the call has had an effect, and must not be run again.
    #[inline]
    pub(crate) fn commit(&mut self) {
        self.runtime.heap.commit();
    }

    pub(crate) fn write(&mut self, stream: Stream, text: &str) -> Outcome<()> {
        self.commit();
        let Runtime { output, watch, .. } = self.runtime;
        output.write(&watch.flag, stream, text.as_bytes(), "")
    }

    pub(crate) fn write_line(&mut self, stream: Stream, text: &str) -> Outcome<()> {
        self.commit();
        self.runtime.write_line(stream, text)
    }

    /// Writes all that is held back, for standard output and for files.
    pub(crate) fn flush(&mut self) -> Outcome<()> {
        self.flush_files();
        self.runtime.output.flush(&self.runtime.watch.flag)
    }

    pub(crate) fn flush_files(&mut self) {
        self.runtime.writers.flush(&self.runtime.watch.flag);
    }

    /// Passes on the result of opening something, unless descriptors have run out. Files that are
    /// garbage may hold those, so it then fails as if memory had run out, and the call is made again
    /// after a collection. So it must come before any [commit](Self::commit).
    pub(crate) fn retry_for_descriptors<T>(&self, opened: io::Result<T>) -> Outcome<io::Result<T>> {
        match opened {
            Err(error) if is_out_of_descriptors(&error) && !self.has_collected => {
                Err(FailureKind::OutOfMemory.into())
            }
            opened => Ok(opened),
        }
    }

    /// Call it before any work, if the result is one block of this size. A program that makes a large
    /// one has often just dropped the last, so the call may be made again after a collection.
    pub(crate) fn expect_large(&self, bytes: usize) -> Outcome<()> {
        match !self.has_collected && self.is_worth_collecting_before(bytes) {
            true => Err(FailureKind::OutOfMemory.into()),
            false => Ok(()),
        }
    }

    /// Runs a job that cannot poll, in such a way that a stop still ends the call.
    pub(crate) fn on_worker<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(&AtomicBool) -> T + Send + 'static,
    ) -> Outcome<T> {
        crate::on_worker(|| self.poll(), job)
    }

    /// Fails unless the host has granted the capability.
    pub(crate) fn require(&self, capability: Capability) -> Outcome<()> {
        debug_assert!(
            Native::find(&self.native.name).is_none_or(|it| capability.may_be_needed_by(it)),
            "a host is not told that `{}` needs {capability:?}",
            self.native.name
        );
        if self.runtime.capabilities.allows(capability) {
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
    /// # Safety
    ///
    /// As for [`NativeFn`].
    unsafe fn invoke(self, cx: &mut Cx<'a>) -> Outcome<()>;
}

macro_rules! typed {
    ($($arg:ident: $ty:ident),*) => {
        impl<'a, Function, R: Ret, $($ty: Arg<'a>),*> Typed<'a, ($($ty,)*)> for Function
        where
            Function: FnOnce(&mut Cx<'a>, $($ty),*) -> Outcome<R>,
        {
            #[inline(always)]
            unsafe fn invoke(self, cx: &mut Cx<'a>) -> Outcome<()> {
                $(
                    // SAFETY: passed on from the caller.
                    let $arg = unsafe { $ty::take(cx) };
                )*
                debug_assert!(cx.args.is_empty(), "`{}` declares more", cx.native.name);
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
