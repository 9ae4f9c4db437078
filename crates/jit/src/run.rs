//! Runs shared machine code for one runtime.
//!
//! Functions are bound lazily, as a dynamic linker binds them through its global offset table. Each
//! [`Jit`] has a table of addresses that starts as zeros. A call that finds a zero asks Rust, which
//! takes the address from the [`Code`], compiling the function if no runtime has called it yet.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use corosensei::{Coroutine, Yielder};
use mir::{FuncId, Program};
use runtime::abi::Context;
use runtime::{Failure, FailureKind, Outcome, Runtime};

use crate::Code;
use crate::glue::Entry;
use crate::stack::Stack;

/// What it takes to run a [`Code`], one call at a time: a stack, and the functions bound so far.
pub struct Jit {
    /// For each function, its code, or zero.
    table: Vec<usize>,
    /// The functions that the host has called.
    entries: Vec<Option<Entry>>,
    stack: Option<Stack>,
    /// Tells the code that it has this user.
    _user: Arc<()>,
}

/// One call by the host, as the requests of generated code see it.
pub(crate) struct Activation<'a> {
    pub(crate) runtime: *mut Runtime,
    pub(crate) program: &'a Program,
    pub(crate) code: &'a Code,
    context: &'a Context,
    /// The start of the [`Jit`]'s table, which generated code reads meanwhile.
    pub(crate) table: *mut usize,
    /// A function whose frame is below this address asks whether it may go on.
    pub(crate) stack_limit: usize,
    /// The lowest address that the stack's limit may move to.
    stack_floor: usize,
    pub(crate) yielder: *const Yielder<(), ()>,
    /// Why the run stopped.
    pub(crate) failure: Option<Failure>,
}

impl Jit {
    /// `None` unless the JIT [is available](crate::is_available).
    pub fn new(code: &Code) -> Option<Self> {
        crate::is_available().then(|| Self {
            table: Vec::new(),
            entries: Vec::new(),
            stack: None,
            _user: code.add_user(),
        })
    }

    /// Runs a function to its end, as one run of the runtime.
    ///
    /// # Safety
    ///
    /// `code` must be the one that this JIT was made for, and must only ever be given `program`,
    /// whose functions may be added to but not changed. The program must be valid MIR that the
    /// runtime has linked, and each of `args` must be a value of its parameter's source type.
    pub unsafe fn call(
        &mut self,
        runtime: &mut Runtime,
        program: &Program,
        code: &Code,
        function: FuncId,
        args: &[u64],
        results: &mut [u64],
    ) -> Outcome<()> {
        let callee = &program[function];
        assert!(args.len() == callee.param_count && results.len() == callee.results.len());
        // SAFETY: the caller vouches for the arguments.
        let outcome = unsafe { runtime.start(callee.params(), args) }.and_then(|()| {
            let entry = self.entry(runtime, program, code, function)?;
            let stack = Stack::reuse(&mut self.stack, runtime.limits())?;
            let mut activation = Activation {
                // SAFETY: the context lasts as long as the runtime, which is borrowed for longer.
                context: unsafe { &*runtime.context() },
                runtime: ptr::from_mut(runtime),
                program,
                code,
                table: self.table.as_mut_ptr(),
                stack_limit: 0,
                stack_floor: stack.floor(),
                yielder: ptr::null(),
                failure: None,
            };
            // SAFETY: the entry was made for this function, and the words fit it.
            let outcome = unsafe { activation.run(stack, entry, args, results) };
            if outcome
                .as_ref()
                .is_err_and(|it| *it.kind() == FailureKind::Depth)
            {
                // Give back the pages that the runaway recursion touched.
                self.stack = None;
            }
            outcome
        });
        runtime.finish(outcome)
    }

    /// Makes room for the functions that the program has gained, and binds this one.
    #[inline]
    fn entry(
        &mut self,
        runtime: &Runtime,
        program: &Program,
        code: &Code,
        function: FuncId,
    ) -> Outcome<Entry> {
        if self.table.len() < program.functions.len() {
            self.table.resize(program.functions.len(), 0);
            self.entries.resize(program.functions.len(), None);
        }
        match &mut self.entries[function.index()] {
            Some(entry) => Ok(*entry),
            unbound => Ok(*unbound.insert(code.entry(runtime.stop_flag(), program, function)?)),
        }
    }
}

impl Activation<'_> {
    /// Points the context at this activation while the entry runs.
    ///
    /// # Safety
    ///
    /// The words must fit the entry.
    #[inline]
    unsafe fn run(
        &mut self,
        stack: &mut Stack,
        entry: Entry,
        args: &[u64],
        results: &mut [u64],
    ) -> Outcome<()> {
        let context = self.context;
        // SAFETY: no code is running on the runtime, which is lent to this activation.
        let runtime = unsafe { &*self.runtime };
        let entered = self.set_stack_limit(runtime, stack.first_limit(runtime.limits()));
        let is_too_deep = self.stack_limit > stack.top();

        let this = ptr::from_mut(self);
        let words = [&context.activation, &context.runtime, &context.functions];
        let outer = words.map(|word| word.load(Relaxed));
        let set = |values: [usize; 3]| (0..3).for_each(|at| words[at].store(values[at], Relaxed));
        // SAFETY: the coroutine ends or is reset here, while all that it borrows is alive, and it
        // suspends only in `serve::abandon`, with nothing on its stack to drop.
        let outcome = entered.and_then(|()| unsafe {
            if is_too_deep {
                return Err(FailureKind::Depth.into());
            }
            set([
                this as usize,
                (*this).runtime as usize,
                (*this).table as usize,
            ]);
            // Borrowed, so that one word is copied to the other stack and not all that it captures.
            let body = &mut |yielder: &Yielder<(), ()>, ()| {
                (*this).yielder = yielder;
                entry.call(context, args, results);
            };
            let mut coroutine = Coroutine::with_stack_unchecked(stack.memory(), body);
            coroutine.resume(());
            coroutine.force_reset();
            (*this).failure.take().map_or(Ok(()), Err)
        });
        set(outer);
        if outer[0] != 0 {
            // The limit is still that of this stack. So the outer activation is made to ask for its
            // own again, as after an interrupt.
            context.stack_limit.store(usize::MAX, SeqCst);
        }
        outcome
    }

    /// Code reads the context's copy, which an interrupt overwrites, so this polls afterwards.
    #[inline]
    pub(crate) fn set_stack_limit(&mut self, runtime: &Runtime, limit: usize) -> Outcome<()> {
        self.stack_limit = limit.max(self.lowest_frame());
        if self.context.stack_limit.load(Relaxed) != self.stack_limit {
            self.context.stack_limit.store(self.stack_limit, SeqCst);
        }
        runtime.poll()
    }

    /// Below this there may be no room for the rest of a frame and then for its callee's.
    ///
    /// Another thread may compile a larger frame at any time. But no function that is bound here
    /// can reach that one without binding another, and each binding sets the limit again.
    pub(crate) fn lowest_frame(&self) -> usize {
        self.stack_floor + 2 * self.code.largest_frame()
    }
}

// SAFETY: between calls a JIT holds only its stack, which is plain memory, and addresses.
unsafe impl Send for Jit {}
