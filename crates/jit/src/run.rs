//! Runs shared machine code for one runtime.
//!
//! Functions are bound lazily, as a dynamic linker binds them through its global offset table. Each
//! [`Jit`] has a table of addresses that starts as zeros. A call that finds a zero asks Rust, which
//! takes the address from the [`Code`], compiling the function if no runtime has called it yet.

use std::hint::cold_path;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::sync::atomic::compiler_fence;

use mir::{FuncId, Program};
use runtime::abi::Context;
use runtime::{Failure, FailureKind, Outcome, Runtime, StackSize};

use crate::Code;
use crate::glue::Entry;
use crate::parked::{Parked, Stop};
use crate::stack::{KEPT_BYTES, SMALLEST_FRAME, Stack, Yielder};

/// What it takes to run a [`Code`], one call at a time: the functions bound so far.
pub struct Jit {
    /// For each function, its code, or zero.
    table: Vec<usize>,
    /// For each function, how the host calls it. The trampoline is zero until it has.
    entries: Vec<Entry>,
    /// The stack that its parked runs must go on on, while there are any.
    stack: Option<Box<Stack>>,
    /// Tells the code that it has this user.
    _user: Arc<()>,
}

/// One call by the host, as the requests of generated code see it.
pub(crate) struct Activation<'a> {
    pub(crate) runtime: *mut Runtime,
    pub(crate) program: &'a Program,
    pub(crate) code: &'a Code,
    pub(crate) context: &'a Context,
    /// The start of the [`Jit`]'s table, which generated code reads meanwhile.
    pub(crate) table: *mut usize,
    pub(crate) stack_top: usize,
    /// A function whose frame is below this address asks whether it may go on.
    pub(crate) stack_limit: usize,
    /// The lowest address that leaves the stack its spare bytes.
    pub(crate) stack_floor: usize,
    /// Whether the run has touched much of the stack. The first limit is near the top, so as to tell.
    pub(crate) is_deep: bool,
    /// The call that the run begins with.
    pub(crate) call: MaybeUninit<Call>,
    pub(crate) yielder: *const Yielder,
    /// Why the run stopped. Whoever has resumed the fiber takes it.
    pub(crate) failure: ManuallyDrop<Option<Failure>>,
    /// Where, if that was to park.
    pub(crate) stop: MaybeUninit<Stop>,
}

#[derive(Clone, Copy)]
pub(crate) struct Call {
    entry: Entry,
    args: *const u64,
    pub(crate) results: *mut u64,
}

impl Jit {
    /// `None` unless the JIT [is available](crate::is_available).
    pub fn new(code: &Code) -> Option<Self> {
        Some(Self {
            table: Vec::new(),
            entries: Vec::new(),
            stack: None,
            _user: code.add_user()?,
        })
    }

    /// Runs a function until it ends or [parks](Runtime::parkable), as one run of the runtime.
    ///
    /// # Safety
    ///
    /// `code` must be the one that this JIT was made for, and must only ever be given `program`,
    /// whose functions may be added to but not changed. The program must be valid MIR that the
    /// runtime has linked, and `args` must be values of the parameters' source types, with as many
    /// `results` as the function has.
    #[inline(always)]
    pub unsafe fn call(
        &mut self,
        runtime: &mut Runtime,
        program: &Program,
        code: &Code,
        function: FuncId,
        args: &[u64],
        results: &mut [u64],
    ) -> Outcome<()> {
        let callee = || &program[function];
        debug_assert!(
            args.len() == callee().param_count && results.len() == callee().results.len()
        );
        // SAFETY: the caller vouches for the arguments.
        let started = unsafe { runtime.start(|| callee().params(), args) };
        let outcome = match started {
            // SAFETY: passed on from the caller.
            Ok(()) => unsafe { self.run(runtime, program, code, function, args, results) },
            Err(failure) => Err(failure),
        };
        runtime.finish(outcome)
    }

    /// Goes on with the run that the runtime is [resuming](Runtime::parkable), whose host function
    /// gives `reply`.
    ///
    /// # Safety
    ///
    /// As for [`Jit::call`]. This JIT must have parked the run, the reply must be a live value of the
    /// host function's result type, and `results` must fit the function that the run began with.
    pub unsafe fn resume(
        &mut self,
        runtime: &mut Runtime,
        program: &Program,
        code: &Code,
        reply: Outcome<&[u64]>,
        results: &mut [u64],
    ) -> Outcome<()> {
        self.grow(program);
        // SAFETY: this JIT has parked it.
        let parked = unsafe { runtime.unpark::<Parked>() };
        let reply = runtime.start_without_collecting().and(reply);
        // SAFETY: the JIT has kept the run's stack, and the rest is the caller's promise.
        let outcome = self.activate(
            runtime,
            program,
            code,
            |activation, stack, may_go_on| unsafe {
                stack.clear();
                parked.resume(activation, may_go_on.and(reply), results)
            },
        );
        runtime.finish(outcome)
    }

    /// As [`call`](Self::call), within a run that another back end has begun.
    ///
    /// # Safety
    ///
    /// As for [`call`](Self::call), and the run must have started.
    #[inline(always)]
    pub unsafe fn run(
        &mut self,
        runtime: &mut Runtime,
        program: &Program,
        code: &Code,
        function: FuncId,
        args: &[u64],
        results: &mut [u64],
    ) -> Outcome<()> {
        let entry = self.entry(runtime, program, code, function)?;
        let call = Call {
            entry,
            args: args.as_ptr(),
            results: results.as_mut_ptr(),
        };
        let may_park = runtime.may_park();
        // SAFETY: the entry was made for this function, and the words fit it.
        self.activate(
            runtime,
            program,
            code,
            #[inline(always)]
            |activation, stack, may_begin| unsafe {
                may_begin?;
                (*activation).call.write(call);
                match may_park {
                    true => Parked::start(activation, stack, results),
                    false => run_to_end(activation, stack),
                }
            },
        )
    }

    /// Makes room for the functions that the program has gained.
    #[inline]
    fn grow(&mut self, program: &Program) {
        if self.table.len() < program.functions.len() {
            self.resize(program.functions.len());
        }
    }

    #[cold]
    fn resize(&mut self, count: usize) {
        self.table.resize(count, 0);
        self.entries.resize(count, Entry::default());
    }

    /// Binds a function for the host to call.
    #[inline(always)]
    fn entry(
        &mut self,
        runtime: &Runtime,
        program: &Program,
        code: &Code,
        function: FuncId,
    ) -> Outcome<Entry> {
        self.grow(program);
        let entry = &mut self.entries[function.index()];
        if entry.trampoline == 0 {
            *entry = code.entry(runtime.stop_flag(), program, function)?;
        }
        Ok(*entry)
    }

    /// Finds a stack, and points the context at a new activation while `run` uses them. That is told
    /// whether the run has been stopped already, or has no room.
    #[inline(always)]
    fn activate(
        &mut self,
        runtime: &mut Runtime,
        program: &Program,
        code: &Code,
        run: impl FnOnce(*mut Activation<'_>, &mut Stack, Outcome<()>) -> Outcome<()>,
    ) -> Outcome<()> {
        // SAFETY: the context lasts as long as the runtime, which is borrowed for longer.
        let (context, room) = (unsafe { &*runtime.context() }, runtime.stack_room());
        let mut stack = match self.stack.take() {
            Some(stack) => stack,
            None => Stack::borrow(room)?,
        };
        let mut activation = Activation {
            context,
            runtime: ptr::from_mut(runtime),
            program,
            code,
            table: self.table.as_mut_ptr(),
            stack_top: stack.top(),
            stack_limit: 0,
            stack_floor: stack.floor,
            is_deep: false,
            call: MaybeUninit::uninit(),
            yielder: ptr::null(),
            failure: ManuallyDrop::new(None),
            stop: MaybeUninit::uninit(),
        };
        let may_run = activation.set_first_limit(room);

        let outer = context.activation.load(Relaxed);
        // SAFETY: it lasts until the context is pointed away from it, below.
        let entered = unsafe { Activation::enter(&raw mut activation) };
        let outcome = run(entered, &mut stack, may_run);
        if outer != 0 {
            cold_path();
            // SAFETY: that activation waits for the host function that has made this run.
            unsafe { Activation::enter(outer as *mut _) };
            // The limit is still that of this stack. So the outer activation is made to ask for its
            // own again, as after an interrupt.
            context.stack_limit.store(usize::MAX, SeqCst);
        } else {
            context.activation.store(0, Relaxed);
        }

        if runtime.has_continuations() {
            self.stack = Some(stack);
        } else if activation.is_deep {
            cold_path();
        } else {
            stack.give_back();
        }
        outcome
    }
}

/// # Safety
///
/// The context must point at the activation, whose call must be ready to be made.
#[inline(always)]
unsafe fn run_to_end(activation: *mut Activation<'_>, stack: &mut Stack) -> Outcome<()> {
    #[inline(never)]
    fn serve(yielder: &Yielder, mut activation: *mut ()) {
        loop {
            // SAFETY: it is resumed only below.
            unsafe { Activation::make_call(activation.cast(), yielder) };
            activation = yielder.suspend(());
        }
    }

    // SAFETY: the fiber suspends elsewhere only in `serve::abandon`, with nothing to drop.
    unsafe {
        stack.call(serve, activation.cast());
        if (*activation).failure.is_some() {
            cold_path();
            stack.clear();
            return (*activation).failure.take().map_or(Ok(()), Err);
        }
        Ok(())
    }
}

impl Activation<'_> {
    /// The body of a fiber.
    ///
    /// # Safety
    ///
    /// The context must point at the activation, whose call must be ready to be made.
    #[inline(always)]
    pub(crate) unsafe fn make_call(this: *mut Self, yielder: &Yielder) {
        // SAFETY: the caller's promise.
        unsafe {
            (*this).yielder = yielder;
            let Call {
                entry,
                args,
                results,
            } = (*this).call.assume_init();
            entry.call((*this).context, args, results);
        }
    }

    /// Points the context at an activation, and gives that back.
    ///
    /// # Safety
    ///
    /// It must be alive.
    #[inline(always)]
    unsafe fn enter(this: *mut Self) -> *mut Self {
        // SAFETY: the caller's promise.
        let (context, runtime, table) =
            unsafe { ((*this).context, (*this).runtime, (*this).table) };
        // A profiler's signal handler may read it from here on.
        compiler_fence(Release);
        context.activation.store(this as usize, Relaxed);
        context.runtime.store(runtime as usize, Relaxed);
        context.functions.store(table as usize, Relaxed);
        this
    }

    /// Code reads the context's copy, which an interrupt overwrites. So poll afterwards.
    #[inline]
    pub(crate) fn set_stack_limit(&mut self, limit: usize) {
        self.stack_limit = limit.max(self.lowest_frame());
        if self.context.stack_limit.load(Relaxed) != self.stack_limit {
            self.context.stack_limit.store(self.stack_limit, SeqCst);
        }
    }

    /// Sets a limit near the top, above which no frames can be too many or too large.
    #[inline(always)]
    fn set_first_limit(&mut self, room: StackSize) -> Outcome<()> {
        let has_ample_room = room.calls >= KEPT_BYTES / SMALLEST_FRAME
            && room.bytes >= 2 * KEPT_BYTES
            && self.code.largest_frame() <= KEPT_BYTES / 2;
        self.stack_limit = self.stack_top - KEPT_BYTES;
        // The last run has usually left the same limit. Any stop would have overwritten it.
        match has_ample_room && self.context.stack_limit.load(Relaxed) == self.stack_limit {
            true => Ok(()),
            false => self.set_first_limit_slowly(room),
        }
    }

    #[cold]
    fn set_first_limit_slowly(&mut self, room: StackSize) -> Outcome<()> {
        let uncounted = room.calls.saturating_mul(SMALLEST_FRAME);
        self.set_stack_limit(self.stack_top - uncounted.min(KEPT_BYTES));
        // SAFETY: no code is running on the runtime, which is lent to this activation.
        unsafe { &*self.runtime }.poll()?;
        match self.stack_limit > self.stack_top {
            true => Err(FailureKind::Depth.into()),
            false => Ok(()),
        }
    }

    /// Below this there may be no room for the rest of a frame and then for its callee's.
    ///
    /// Another thread may compile a larger frame at any time. But no function that is bound here
    /// can reach that one without binding another, and each binding sets the limit again.
    #[inline]
    pub(crate) fn lowest_frame(&self) -> usize {
        // SAFETY: the runtime is lent to this activation, whose room it has.
        let room = unsafe { &*self.runtime }.stack_room();
        let floor = (self.stack_floor).max(self.stack_top.saturating_sub(room.bytes));
        floor + 2 * self.code.largest_frame()
    }
}

// SAFETY: between calls a JIT holds only addresses and a stack, whose frames are tied to no thread.
unsafe impl Send for Jit {}
