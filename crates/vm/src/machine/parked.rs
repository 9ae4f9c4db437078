//! Parking a run, and resuming it.
//!
//! A frame holds no address in the stack, and a stack is a `Vec`. So a run that parks takes the stack
//! with it, however deep it is, and the VM starts another.

use std::mem::{self, MaybeUninit};
use std::sync::Arc;

use mir::Program;
use runtime::{Failure, Frames, Marker, Outcome, Runtime};

use super::code::{Code, Directory, Slot};
use super::cpu::Cpu;
use super::stack::mark_frames;
use super::{Machine, Vm};
use crate::instr::Instr;

/// A parked stack may have so many words beyond twice what it uses.
const SPARE_WORDS: usize = 256;

/// A run that is inside the call of a host function.
pub(super) struct Parked {
    stack: Vec<MaybeUninit<u64>>,
    /// The slot of that call, and where its frame is in the stack.
    pc: *const Slot,
    frame_offset: usize,
    calls_left: usize,
    directory: Arc<Directory>,
}

// SAFETY: `pc` leads into loaded code, which never changes and which the directory keeps.
unsafe impl Send for Parked {}

impl Frames for Parked {
    fn mark(&self, marker: &mut Marker) {
        let fp = self.stack.as_ptr().wrapping_add(self.frame_offset);
        // SAFETY: those are the innermost frame's, which is inside a native and is only read.
        unsafe { mark_frames(&self.directory, self.pc, fp.cast_mut().cast(), marker) };
    }
}

impl Vm {
    /// Goes on with the run that the runtime is [resuming](Runtime::parkable), whose host function
    /// gives `reply`.
    ///
    /// # Safety
    ///
    /// As for [`Vm::call`]. This VM must have parked the run, the reply must be a live value of the
    /// host function's result type, and `results` must fit the function that the run began with.
    pub unsafe fn resume(
        &mut self,
        runtime: &mut Runtime,
        program: &Program,
        code: &Code,
        reply: Outcome<&[u64]>,
        results: &mut [u64],
    ) -> Outcome<()> {
        // SAFETY: this VM has parked it.
        let mut parked = unsafe { runtime.unpark::<Parked>() };
        let started = runtime.start_without_collecting();
        self.bindings.grow(program);
        mem::swap(&mut self.stack, &mut parked.stack);
        let mut machine = Machine {
            fp: (self.stack.as_mut_ptr().wrapping_add(parked.frame_offset)).cast(),
            vm: self,
            runtime,
            program,
            code,
            pc: parked.pc,
            entries: std::ptr::null(),
            stack_end: std::ptr::null_mut(),
            calls_left: parked.calls_left,
            failure: None,
        };
        machine.refresh();
        let outcome = started.and(reply).and_then(|reply| {
            machine.return_from_native(reply);
            machine.run()
        });
        let outcome = machine.end(outcome, results, Some(parked));
        self.trim_stack();
        runtime.finish(outcome)
    }
}

impl Machine<'_> {
    #[inline]
    fn return_from_native(&mut self, words: &[u64]) {
        let cpu = Cpu::paused(self.pc, self.fp, self);
        if let Instr::Native { dsts, .. } = cpu.instr() {
            cpu.copy_in(cpu.native_dsts(dsts), words.iter().copied());
        }
        self.pc = self.pc.wrapping_add(1);
    }

    /// Hands the stack to the runtime. The VM gets back the one that `parked` has kept for it.
    #[inline(never)]
    pub(super) fn park(&mut self, parked: Option<Box<Parked>>, signal: Failure) {
        let mut parked = parked.unwrap_or_else(|| {
            Box::new(Parked {
                stack: Vec::new(),
                pc: self.pc,
                frame_offset: 0,
                calls_left: 0,
                directory: self.code.directory.clone(),
            })
        });
        (parked.pc, parked.calls_left) = (self.pc, self.calls_left);
        parked.frame_offset = self.frame_offset();
        mem::swap(&mut self.vm.stack, &mut parked.stack);
        if parked.stack.len() > 2 * parked.frame_offset + SPARE_WORDS {
            parked.shrink();
        }
        // SAFETY: the frames are marked as they would be during the call of the native.
        unsafe { self.runtime.park(parked, signal) };
    }
}

impl Parked {
    /// Gives back what deeper calls, perhaps of other runs, have made the stack grow by.
    #[cold]
    fn shrink(&mut self) {
        let registers = (self.directory).locate(self.pc, |_, it, _| it.register_count as usize);
        let used = self.frame_offset + registers;
        self.stack.truncate(used + used / 2);
        self.stack.shrink_to_fit();
    }
}
