//! Compiles MIR to machine code with Cranelift, and runs it.
//!
//! - A function is compiled when it is first called, so code that never runs costs nothing.
//! - Generated code runs on a stack of its own, and checks its depth. It never traps: every
//!   operation that can fail is guarded by a branch.
//! - Whatever the code cannot do itself is a `Request` to Rust, made at a
//!   numbered safepoint that knows its source and where the live references are.
//! - No status is returned through calls. A failure reads its trace from the frame pointers and
//!   abandons the stack, on which nothing needs dropping.
//!
//! The JIT knows nothing of source types, and trusts the MIR as the runtime trusts its words. It
//! is internal to Eldiro, and is empty on the targets that it does not support.

#![cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_endian = "little", not(windows))
))]

mod compile;
mod glue;
mod listing;
mod liveness;
mod machine;
mod memory;
mod plan;
mod safepoint;
mod serve;
mod stack;
mod translate;

use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use corosensei::{Coroutine, Yielder};
use mir::{FuncId, Program};
use runtime::{Failure, FailureKind, Outcome, Runtime};

use crate::compile::Code;
use crate::stack::Stack;

pub use listing::disassemble;
pub use machine::is_supported;

/// The machine code of one program. Dropping it frees the code and its stack.
pub struct Jit {
    /// Owned. Generated code holds this address, which a `Box` would forbid.
    state: NonNull<State>,
    stack: Option<Stack>,
}

/// All that generated code reaches, itself or through a request.
#[derive(Default)]
struct State {
    /// A function whose frame is below this address asks whether it may go on.
    stack_limit: usize,
    /// The lowest address that the stack's limit may move to.
    stack_floor: usize,
    code: Code,
    /// Why the run stopped.
    failure: Option<Failure>,
    /// These three are valid only during a run.
    runtime: *mut Runtime,
    program: *const Program,
    yielder: *const Yielder<(), ()>,
}

// SAFETY: between runs the pointers lead only to memory that the JIT owns, and a run borrows it.
unsafe impl Send for Jit {}

/// Whether the machine [is supported](is_supported), and this process may make code to run. A
/// sandbox may forbid that, and may do so at any time, so the answer is not kept.
pub fn is_available() -> bool {
    is_supported() && memory::can_be_executable()
}

impl Jit {
    /// `None` unless the JIT [is available](is_available).
    pub fn new() -> Option<Self> {
        is_available().then(|| Self {
            state: NonNull::from(Box::leak(Box::default())),
            stack: None,
        })
    }

    /// Runs a function to its end. The runtime must have linked the program, and the words must
    /// fit the function's signature.
    ///
    /// A JIT serves one program, whose functions may be added to but not changed. Its code holds
    /// the runtime's address, and is compiled afresh if that moves, so keep the runtime in a box.
    pub fn call(
        &mut self,
        runtime: &mut Runtime,
        program: &Program,
        function: FuncId,
        args: &[u64],
        results: &mut [u64],
    ) -> Outcome<()> {
        let callee = &program[function];
        assert!(args.len() == callee.param_count && results.len() == callee.results.len());
        let outcome = runtime
            .start(callee.params(), args)
            .and_then(|()| self.run(runtime, program, function, args, results));
        runtime.finish(outcome)
    }

    fn run(
        &mut self,
        runtime: &mut Runtime,
        program: &Program,
        function: FuncId,
        args: &[u64],
        results: &mut [u64],
    ) -> Outcome<()> {
        let pointer = self.state.as_ptr();
        // SAFETY: no code is running, and this borrow ends before any does.
        let state = unsafe { &mut *pointer };
        state.code.prepare(pointer, runtime, program);
        let entry = state.code.entry(runtime, program, function)?;
        state.code.safepoints.called_directly = entry.trampoline.is_none().then_some(function);
        let stack = Stack::reuse(&mut self.stack, runtime.limits())?;
        state.stack_floor = stack.floor();
        state.set_stack_limit(runtime, stack.first_limit(runtime.limits()))?;
        if state.stack_limit > stack.top() {
            return Err(FailureKind::Depth.into());
        }
        (state.runtime, state.program) = (ptr::from_mut(runtime), program);

        // SAFETY: the entry was made for this function, and the words fit it. The coroutine ends
        // or is reset here, while all that it borrows is alive, and it suspends only in
        // `serve::abandon`, with nothing on its stack to drop.
        let failure = unsafe {
            // Borrowed, so that one word is copied to the other stack and not all that it captures.
            let body = &mut |yielder: &Yielder<(), ()>, ()| {
                (*pointer).yielder = yielder;
                entry.call(args, results);
            };
            let mut coroutine = Coroutine::with_stack_unchecked(stack.memory(), body);
            coroutine.resume(());
            coroutine.force_reset();
            (*pointer).failure.take()
        };
        let Some(failure) = failure else {
            return Ok(());
        };
        if failure.kind() == &FailureKind::Depth {
            // Give back the pages that the runaway recursion touched.
            self.stack = None;
        }
        Err(failure)
    }
}

impl State {
    /// Code reads the runtime's copy, which an interrupt overwrites, so this polls afterwards.
    #[inline]
    fn set_stack_limit(&mut self, runtime: &Runtime, limit: usize) -> Outcome<()> {
        self.stack_limit = limit.max(self.lowest_frame());
        if runtime.stack_limit().load(Relaxed) != self.stack_limit {
            runtime.stack_limit().store(self.stack_limit, SeqCst);
        }
        runtime.poll()
    }

    /// Below this there may be no room for the rest of a frame and then for its callee's.
    fn lowest_frame(&self) -> usize {
        self.stack_floor + 2 * self.code.largest_frame()
    }
}

impl Drop for Jit {
    fn drop(&mut self) {
        // SAFETY: the pointer came from a box, and no code that holds it can run again.
        drop(unsafe { Box::from_raw(self.state.as_ptr()) });
    }
}
