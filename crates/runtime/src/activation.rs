//! Runs, and the stack of them that a runtime has.
//!
//! A run is [`Runtime::start`], the code, then [`Runtime::finish`]. While it lasts it is an
//! *activation*, as in SpiderMonkey and Wasmtime: a stretch of frames that belong to one back end.
//! If a host function [calls back](HostCall::call_back), another activation goes on top:
//!
//! ```text
//! activation 2   VM    compare ← sort_by      running: hands over its roots at each safepoint
//!                      host function
//! activation 1   JIT   on_tick ← main         suspended: its roots are in `Runtime::suspended`
//! ```
//!
//! So does one where the VM hands a hot call to the JIT.
//!
//! Only a back end can read its own frames, so each activation brings the function that marks its
//! references. All of them share the heap and the limits on the stack, and the clock and the
//! interrupts of the outermost.

use std::hint::cold_path;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use mir::LocalDecl;

use crate::abi::mark_words;
use crate::{Failure, FailureKind, HostCall, Limits, Marker, Outcome, Roots, Runtime};

/// What a call back counts for in the limit on the stack. Each holds frames of the host's, and a
/// back end's first stack.
const CALL_BACK_BYTES: usize = 16 << 10;

/// An amount of stack.
#[derive(Debug, Clone, Copy)]
pub struct StackSize {
    pub calls: usize,
    pub bytes: usize,
}

impl From<Limits> for StackSize {
    fn from(limits: Limits) -> Self {
        Self {
            calls: limits.depth,
            bytes: limits.stack_bytes(),
        }
    }
}

/// Frames that wait for the activation on top of them.
pub(crate) struct Activation {
    /// It lives on the stack of [`Runtime::above`], which removes this entry before it returns.
    roots: Roots<'static>,
}

impl Activation {
    pub(crate) fn mark(&self, marker: &mut Marker) {
        (self.roots)(marker);
    }
}

impl Runtime {
    /// Begins a run. It may collect, and keeps the arguments alive.
    ///
    /// The outermost run also starts the clock, and forgets the interrupts from before its code was
    /// [compiled](Self::start_compiling).
    ///
    /// # Safety
    ///
    /// Each argument whose parameter is a reference must be null or live.
    #[inline(always)]
    pub unsafe fn start<'a>(
        &mut self,
        params: impl FnOnce() -> &'a [LocalDecl],
        args: &[u64],
    ) -> Outcome<()> {
        if self.heap.wants_collection() {
            // SAFETY: passed on from the caller.
            unsafe { self.collect_before_run(params(), args) };
        }
        self.start_without_collecting()
    }

    /// # Safety
    ///
    /// As for [`start`](Self::start).
    #[cold]
    unsafe fn collect_before_run(&mut self, params: &[LocalDecl], args: &[u64]) {
        let scalars = || params.iter().map(|it| it.scalar);
        // SAFETY: passed on from the caller. As in `collect`, a failure only frees nothing.
        let _ = unsafe { self.collect_some(None, &|marker| mark_words(marker, scalars(), args)) };
    }

    /// Begins a run whose arguments need not be known, such as one that is resumed.
    #[inline(always)]
    pub fn start_without_collecting(&mut self) -> Outcome<()> {
        if self.suspended.is_empty() {
            self.watch.start()?;
            // A generator that a parked run is inside must not be taken for one that has failed.
            if let Some(global) = self.tables.run_stamp
                && (!self.has_continuations() || self.globals[global.index()] == 0)
            {
                let stamp = &mut self.globals[global.index()];
                *stamp = stamp.wrapping_sub(1);
            }
        } else {
            cold_path();
        }
        if self.heap.unindexed_map != 0 {
            cold_path();
            self.heap.finish_indexing();
        }
        if self.forced_stop.is_some() {
            self.arm_forced_stop();
        }
        Ok(())
    }

    /// The stack that the limits leave to the present run.
    #[inline]
    pub fn stack_room(&self) -> StackSize {
        self.stack_room
    }

    /// How many runs wait for a host function that has called back.
    #[inline]
    pub fn suspended_runs(&self) -> usize {
        self.suspended.len()
    }

    /// Suspends the running activation, which has these roots and takes so much stack, so that `run`
    /// can put another on top.
    ///
    /// # Safety
    ///
    /// See [`Roots`].
    pub unsafe fn above<T>(
        &mut self,
        roots: Roots<'_>,
        stack_use: StackSize,
        run: impl FnOnce(&mut Self) -> T,
    ) -> Outcome<T> {
        let room = self.stack_room;
        if stack_use.calls >= room.calls || stack_use.bytes >= room.bytes {
            return Err(FailureKind::Depth.into());
        }
        self.stack_room.calls -= stack_use.calls;
        self.stack_room.bytes -= stack_use.bytes;
        self.suspended.push(Activation {
            // SAFETY: the entry is removed below, even after a panic, while the roots are borrowed.
            roots: unsafe { mem::transmute::<Roots<'_>, Roots<'static>>(roots) },
        });
        let outcome = catch_unwind(AssertUnwindSafe(|| cancellation::grow_stack(|| run(self))));
        self.suspended.pop();
        self.stack_room = room;
        Ok(outcome.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    /// Says that the present run has stopped for a debugger, which may read the same standard input.
    pub fn rest(&mut self) {
        self.stdin.forget_buffer();
    }

    /// Makes a run on top of one that a debugger has stopped, which has these roots. It has the whole
    /// stack and a time limit of its own, and what stops it does not stop the other.
    ///
    /// # Safety
    ///
    /// See [`Roots`].
    pub unsafe fn aside(
        &mut self,
        roots: Roots<'_>,
        time_limit: Duration,
        run: impl FnOnce(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let printing = mem::take(&mut self.printing);
        let roots = |marker: &mut Marker| {
            roots(marker);
            printing.iter().for_each(|&object| marker.mark(object));
        };
        let no_stack = StackSize { calls: 0, bytes: 0 };
        // SAFETY: passed on from the caller.
        let outcome = self.within(time_limit, |this| unsafe {
            this.above(&roots, no_stack, run)?
        });
        self.printing = printing;
        outcome
    }

    /// Ends a run, however it went, and flushes its output and its files.
    #[inline(always)]
    pub fn finish<T>(&mut self, mut outcome: Outcome<T>) -> Outcome<T> {
        if outcome.is_err() || !self.writers.is_idle() || !self.output.is_flushed() {
            cold_path();
            outcome = self.settle(outcome);
        }
        self.stdin.forget_buffer();
        if self.suspended.is_empty() {
            self.watch.finish();
            self.heap.ration_allocations(None);
        } else {
            cold_path();
        }
        outcome
    }

    #[inline(never)]
    fn settle<T>(&mut self, outcome: Outcome<T>) -> Outcome<T> {
        let lost_write = self.writers.finish(&self.watch.flag);
        let flushed = self.output.flush(&self.watch.flag);
        let outcome = match outcome {
            Ok(value) => flushed.map(|()| value),
            Err(failure) => {
                self.printing = Default::default();
                Err(failure.or_unflushed(flushed))
            }
        };
        match lost_write {
            Some(error) => Err(Failure::with_lost_write(outcome.err(), error)),
            None => outcome,
        }
    }
}

impl HostCall<'_> {
    /// Suspends the run that called this host function, so that `run` can make runs of its own, on
    /// either back end. The arguments of the host function stay alive. The bytes that `run` needs for a
    /// back end's tables count as stack.
    ///
    /// # Safety
    ///
    /// Those runs may collect, so an object that the function has made must be
    /// [rooted](Runtime::root) if it is used afterwards. `run` must not link or replace the runtime.
    pub unsafe fn call_back<T>(
        &mut self,
        table_bytes: usize,
        run: impl FnOnce(&mut Runtime) -> T,
    ) -> Outcome<T> {
        let (roots, runtime) = (self.roots(), &mut *self.runtime);
        let mut stack_use = self.caller.stack_use(runtime.stack_room);
        stack_use.bytes += CALL_BACK_BYTES + table_bytes;
        let printing = mem::take(&mut runtime.printing);
        let roots = |marker: &mut Marker| {
            roots(marker);
            printing.iter().for_each(|&object| marker.mark(object));
        };
        // SAFETY: the roots are those of the run that waits.
        let outcome = catch_unwind(AssertUnwindSafe(|| unsafe {
            runtime.above(&roots, stack_use, run)
        }));
        runtime.printing = printing;
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }
}
