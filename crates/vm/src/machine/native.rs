//! Calls of natives that have no shortcut.
//!
//! A native takes its words in a row, so the arguments are gathered from their registers, and the results
//! are scattered to theirs. Each function here is for an instruction that has paused, and returns whether
//! the native succeeded. If not, the handler must return.

use std::mem::MaybeUninit;

use mir::NativeId;
use runtime::{CallingRun, Marker, Outcome, Runtime, StackSize};

use super::Machine;
use super::code::{Code, Slot};
use super::cpu::Cpu;
use super::stack::mark_frames;
use crate::instr::Instr;

/// Up to so many words are passed on the stack.
const FEW_WORDS: usize = 16;

/// A run that is inside the call of a native.
struct Paused<'a> {
    code: &'a Code,
    pc: *const Slot,
    fp: *mut u64,
    calls_left: usize,
    frame_offset: usize,
}

#[inline(never)]
pub(super) fn call_library(machine: &mut Machine<'_>) -> bool {
    // SAFETY: the MIR gives a native the values that it declares, and the roots are the machine's.
    call(machine, |runtime, id, args, results, run| unsafe {
        runtime.call_native(id, args, results, &|marker| run.mark(marker))
    })
}

#[inline(never)]
pub(super) fn call_host(machine: &mut Machine<'_>) -> bool {
    // SAFETY: as for the library.
    call(machine, |runtime, id, args, results, run| unsafe {
        runtime.call_host(id, args, results, run)
    })
}

#[inline(always)]
fn call(
    machine: &mut Machine<'_>,
    native: impl FnOnce(&mut Runtime, NativeId, &[u64], &mut [u64], &Paused<'_>) -> Outcome<()>,
) -> bool {
    let cpu = Cpu::paused(machine);
    let &Instr::Native {
        ref dsts,
        native: id,
        args,
    } = cpu.instr()
    else {
        return true;
    };
    let (srcs, dsts) = (cpu.list(args.0), cpu.native_dsts(dsts));
    let count = srcs.len() + dsts.len();
    let (mut few, mut many) = ([MaybeUninit::<u64>::uninit(); FEW_WORDS], None);
    let words = match count <= FEW_WORDS {
        true => few.as_mut_ptr().cast(),
        false => many.insert(vec![0; count]).as_mut_ptr(),
    };
    // SAFETY: there is a word for each argument and each result, and all are written here.
    let (args, results) = unsafe {
        cpu.copy_out(srcs, words);
        match dsts.len() {
            1 => words.add(srcs.len()).write(0),
            len => words.add(srcs.len()).write_bytes(0, len),
        }
        std::slice::from_raw_parts_mut(words, count).split_at_mut(srcs.len())
    };
    let run = Paused {
        code: machine.code,
        pc: machine.pc,
        fp: machine.fp,
        calls_left: machine.calls_left,
        frame_offset: machine.frame_offset(),
    };
    if let Err(failure) = native(machine.runtime, id, args, results, &run) {
        machine.failure = Some(failure);
        return false;
    }
    cpu.copy_in(dsts, results.iter().copied());
    true
}

impl CallingRun for Paused<'_> {
    fn mark(&self, marker: &mut Marker) {
        // SAFETY: the handler has saved `pc` and `fp`, and is inside its instruction.
        unsafe { mark_frames(&self.code.directory, self.pc, self.fp, marker) };
    }

    fn stack_use(&self, room: StackSize) -> StackSize {
        StackSize {
            calls: room.calls - self.calls_left,
            bytes: self.frame_offset * 8,
        }
    }
}
