//! The interpreter, which runs *threaded code* (Bell, "Threaded Code", 1973).
//!
//! Loaded code is a row of slots, each an instruction beside its *handler*, the function that runs
//! it. No loop dispatches on an opcode. Each handler ends by calling that of the next slot:
//!
//! ```text
//! │ add_handler, r2 = r0 + r1 │ return_handler, return r2 │
//!
//! fn add_handler(pc, fp) { fp[2] = fp[0] + fp[1]; pc[1].handler(pc + 1, fp) }
//! ```
//!
//! An optimising build turns those tail calls into jumps, but nothing depends on that. After a
//! fixed number of them control returns to [`Machine::run`], which bounds the host's stack and is
//! also where interrupts are noticed.
//!
//! That may be between any two instructions, such as the stores of the two words of a closure. So
//! a run that should stop first goes on to a call or a backward jump, where every value is whole.
//!
//! A frame is a [`Link`] to its caller followed by its registers:
//!
//! ```text
//! results for the host │ link │ r0 r1 … │ link │ r0 r1 … │
//! ```

mod code;
mod cpu;
mod debug;
mod handlers;
mod native;
mod ops;
mod parked;
mod sampling;
mod stack;
mod tiering;

use std::mem::MaybeUninit;
use std::sync::Arc;

use mir::{FuncId, Program};
use runtime::profile::Recorder;
use runtime::{Failure, Outcome, Runtime};

use crate::bytecode::Bytecode;
pub use code::Code;
use code::{Bindings, Slot, is_halt};
use cpu::keep_loop_plain;
pub use debug::{Debuggee, Frame, Watch, Waypoint};
use stack::Link;
pub use tiering::{HotCall, Place, UpperTier};

/// How many instructions run between returns to [`Machine::run`]. Without optimisation each of them
/// takes a frame of the host's stack.
const FUEL: usize = if cfg!(debug_assertions) { 32 } else { 1024 };

/// What it takes to run a [`Code`], one call at a time: a stack, and the functions bound so far.
/// Making one allocates nothing.
#[derive(Default)]
pub struct Vm {
    bindings: Bindings,
    stack: Vec<MaybeUninit<u64>>,
    /// For each function of counting code, the instructions that it may run before the upper tier is asked.
    allowances: Vec<i64>,
    /// Where debuggable code pauses.
    watch: Watch,
    /// There is one if the run is profiled.
    recorder: Option<Arc<Recorder>>,
    /// Its clock as the last instruction that is timed began.
    ticks_before: u64,
}

// SAFETY: its pointers lead only into loaded code, which never changes.
unsafe impl Send for Vm {}

/// A call that keeps the promises of [`Vm::call`].
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(crate) program: &'a Program,
    pub(crate) code: &'a Code,
    pub(crate) function: FuncId,
    pub(crate) args: &'a [u64],
}

/// One run. While handlers are running, `pc` and `fp` are in their arguments and stale here.
pub(crate) struct Machine<'a> {
    vm: &'a mut Vm,
    runtime: &'a mut Runtime,
    program: &'a Program,
    code: &'a Code,
    pc: *const Slot,
    /// The first register of the innermost frame.
    fp: *mut u64,
    /// Copies of what handlers need from `vm`, to save them a load. [`Self::refresh`] renews them.
    entries: *const code::Entry,
    stack_end: *mut u64,
    calls_left: usize,
    failure: Option<Failure>,
}

impl Vm {
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs a function to its end, as one run of the runtime.
    ///
    /// # Safety
    ///
    /// A VM must only ever be given one `code`, and that only one `program`, whose functions may be
    /// added to but not changed. The program must be valid MIR that the runtime has linked, and `args`
    /// must be values of the parameters' source types, with as many `results` as the function has.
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
        let call = Call {
            program,
            code,
            function,
            args,
        };
        self.drive(
            runtime,
            call,
            results,
            #[inline(always)]
            |machine| machine.run(),
        )
    }

    /// Sets up a call, which `driver` then takes to its end.
    #[inline(always)]
    pub(crate) fn drive(
        &mut self,
        runtime: &mut Runtime,
        call: Call<'_>,
        results: &mut [u64],
        driver: impl FnOnce(&mut Machine<'_>) -> Outcome<()>,
    ) -> Outcome<()> {
        let (callee, args) = (|| &call.program[call.function], call.args);
        debug_assert!(
            args.len() == callee().param_count && results.len() == callee().results.len(),
            "the words fit the function's signature"
        );
        // SAFETY: a `Call` is made only by `call` and `trace`, whose callers vouch for the arguments.
        let started = unsafe { runtime.start(|| callee().params(), args) };
        // A closure here would not be inlined, and the numbers of words would not be constants.
        let entered = match started {
            Ok(()) => Machine::enter(self, runtime, call, results.len()),
            Err(failure) => Err(failure),
        };
        let outcome = match entered {
            Ok(mut machine) => {
                let outcome = driver(&mut machine);
                machine.end(outcome, results, None)
            }
            Err(failure) => Err(failure),
        };
        self.trim_stack();
        runtime.finish(outcome)
    }
}

impl<'a> Machine<'a> {
    /// Sets up the outermost frame.
    #[inline(always)]
    fn enter(
        vm: &'a mut Vm,
        runtime: &'a mut Runtime,
        Call {
            program,
            code,
            function,
            args,
        }: Call<'a>,
        result_count: usize,
    ) -> Outcome<Self> {
        let entry = (vm.bindings).bind(runtime.stop_flag(), program, code, function)?;
        let room = runtime.stack_room();
        vm.reserve_stack(result_count + entry.words, room.bytes)?;
        // The link has that number too, but every later load would wait for it.
        let link = Link {
            frame: result_count as u32,
            ..entry.link_to_host()
        };
        // SAFETY: the stack has room for the results and the frame, which has the parameters.
        let fp = unsafe {
            let fp = link.push(vm.stack.as_mut_ptr().cast());
            for (at, &arg) in args.iter().enumerate() {
                fp.add(at).write(arg);
                keep_loop_plain();
            }
            fp
        };
        let mut machine = Self {
            vm,
            runtime,
            program,
            code,
            pc: entry.start,
            fp,
            entries: std::ptr::null(),
            stack_end: std::ptr::null_mut(),
            calls_left: room.calls.saturating_sub(1),
            failure: None,
        };
        machine.refresh();
        Ok(machine)
    }

    /// Deals with how the run has stopped. One that has parked before brings the box that it was in.
    #[inline(always)]
    fn end(
        &mut self,
        outcome: Outcome<()>,
        results: &mut [u64],
        parked: Option<Box<parked::Parked>>,
    ) -> Outcome<()> {
        match outcome {
            Ok(()) => {
                for (at, result) in (0..).zip(results) {
                    *result = self.register(at);
                    keep_loop_plain();
                }
            }
            Err(signal) if signal.is_parked() => self.park(parked, signal),
            Err(failure) => return Err(self.with_trace(failure)),
        }
        Ok(())
    }

    #[inline]
    fn refresh(&mut self) {
        self.entries = self.vm.bindings.entries.as_ptr();
        self.stack_end = self
            .vm
            .stack
            .as_mut_ptr()
            .wrapping_add(self.vm.stack.len())
            .cast();
    }

    #[inline]
    fn has_halted(&self) -> bool {
        // SAFETY: `pc` is in loaded code.
        unsafe { is_halt(self.pc) }
    }

    #[inline(always)]
    pub(crate) fn run(&mut self) -> Outcome<()> {
        while !self.has_halted() {
            self.advance()?;
        }
        Ok(())
    }

    /// Runs until a handler returns.
    #[inline(always)]
    fn advance(&mut self) -> Outcome<()> {
        if self.runtime.should_poll() {
            return self.step();
        }
        // SAFETY: `pc` is in loaded code, and each slot has a handler for its instruction.
        unsafe { self.resume((*self.pc).handler, FUEL) }
    }

    /// Runs exactly one instruction, and polls if the run may stop there.
    #[inline(never)]
    pub(crate) fn step(&mut self) -> Outcome<()> {
        let start = self.pc;
        // SAFETY: `pc` is in loaded code.
        let instr = unsafe { (*start).instr };
        if instr.is_call() {
            self.runtime.poll()?;
        }
        // SAFETY: the handler is the one for the instruction.
        unsafe { self.resume(handlers::single(&instr), 1)? };
        if self.pc <= start && !instr.is_call() && !instr.is_return() {
            // The jump is to blame, which has the site of its loop.
            self.runtime.poll().inspect_err(|_| self.pc = start)?;
        }
        Ok(())
    }

    /// # Safety
    ///
    /// The handler must be one for the slot at `pc`.
    #[inline]
    unsafe fn resume(&mut self, handler: cpu::Handler, fuel: usize) -> Outcome<()> {
        let (pc, fp) = (self.pc, self.fp);
        // SAFETY: the two registers are as the last handler, or `enter`, left them.
        unsafe { handler(pc, fp, fuel, std::ptr::from_mut(self).cast()) };
        self.failure.take().map_or(Ok(()), Err)
    }

    /// The function and the number of the next instruction, until the run is over.
    pub(crate) fn place(&self) -> Option<(FuncId, usize)> {
        (!self.has_halted())
            .then(|| (self.code.directory).locate(self.pc, |function, _, at| (function, at)))
    }

    pub(crate) fn bytecode(&self, function: FuncId) -> &Bytecode {
        &self.code.loaded(function).bytecode
    }

    /// How many calls are active outside the innermost.
    pub(crate) fn depth(&self) -> usize {
        self.runtime.stack_room().calls.saturating_sub(1) - self.calls_left
    }

    /// A register of the innermost frame, which has been written.
    #[inline]
    pub(crate) fn register(&self, register: u32) -> u64 {
        // SAFETY: callers name only registers that an instruction of this frame has written.
        unsafe { self.fp.add(register as usize).read() }
    }

    pub(crate) fn runtime(&mut self) -> &mut Runtime {
        self.runtime
    }
}
