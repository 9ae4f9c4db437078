//! Calls of natives that have no shortcut.
//!
//! A native takes its words in a row, so the arguments are gathered from their registers, and the results
//! are scattered to theirs. Each function here is for an instruction that has paused, and returns whether
//! the native succeeded. If not, the handler must return.

use std::mem::MaybeUninit;

use mir::NativeId;
use runtime::{CallingRun, Marker, Outcome, Runtime, StackSize};

use super::code::{Code, Slot};
use super::cpu::Cpu;
use super::stack::mark_frames;
use super::{Machine, Vm};
use crate::instr::Instr;

/// Up to so many words are passed on the stack.
const FEW_ARGS: usize = 16;
const FEW_RESULTS: usize = 4;

/// A run that is inside the call of a native.
struct Paused<'a> {
    code: &'a Code,
    pc: *const Slot,
    fp: *mut u64,
    calls_left: usize,
    vm: &'a Vm,
}

#[inline(never)]
pub(super) fn call_library(pc: *const Slot, fp: *mut u64, machine: &mut Machine<'_>) -> bool {
    // SAFETY: the MIR gives a native the values that it declares, and the roots are the machine's.
    call(pc, fp, machine, |runtime, id, args, results, run| unsafe {
        runtime.call_native(id, args, results, &|marker| run.mark(marker))
    })
}

#[inline(never)]
pub(super) fn call_host(pc: *const Slot, fp: *mut u64, machine: &mut Machine<'_>) -> bool {
    // SAFETY: as for the library.
    call(pc, fp, machine, |runtime, id, args, results, run| unsafe {
        runtime.call_host(id, args, results, run)
    })
}

#[inline(always)]
fn call(
    pc: *const Slot,
    fp: *mut u64,
    machine: &mut Machine<'_>,
    native: impl FnOnce(&mut Runtime, NativeId, &[u64], &mut [u64], &Paused<'_>) -> Outcome<()>,
) -> bool {
    let cpu = Cpu::paused(pc, fp, machine);
    let &Instr::Native {
        ref dsts,
        native: id,
        args,
    } = cpu.instr()
    else {
        return true;
    };
    let (srcs, dsts) = (cpu.list(args.0), cpu.native_dsts(dsts));
    let mut few_args = [MaybeUninit::<u64>::uninit(); FEW_ARGS];
    let (mut few_results, mut many) = ([0; FEW_RESULTS], None);
    let (args, results) = match (srcs.len(), dsts.len()) {
        (..=FEW_ARGS, count @ ..=FEW_RESULTS) => {
            (few_args.as_mut_ptr().cast(), &mut few_results[..count])
        }
        (arg_count, count) => {
            let words = many.insert(vec![0; arg_count + count]);
            let (args, results) = words.split_at_mut(arg_count);
            (args.as_mut_ptr(), results)
        }
    };
    // SAFETY: there is a word for each argument.
    let args = unsafe {
        cpu.copy_out(srcs, args);
        std::slice::from_raw_parts(args, srcs.len())
    };
    let run = Paused {
        code: machine.code,
        pc,
        fp,
        calls_left: machine.calls_left,
        vm: machine.vm,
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
            bytes: self.fp.addr() - self.vm.stack.as_ptr().addr(),
        }
    }
}
