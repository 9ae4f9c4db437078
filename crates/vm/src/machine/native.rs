//! Calls of natives that have no shortcut.
//!
//! A native takes its words in a row, so the arguments are gathered from their registers, and the results
//! are scattered to theirs. Each function here is for an instruction that has paused, and returns whether
//! the native succeeded. If not, the handler must return.

use mir::NativeId;
use runtime::abi::SHORTCUT_ARGS;
use runtime::{CallingRun, Marker, Outcome, Runtime, StackSize};

use super::code::{Code, Slot};
use super::cpu::Cpu;
use super::stack::mark_frames;
use super::{Machine, Vm};
use crate::instr::{Dst, Instr};

/// A run that is inside the call of a native.
struct Paused<'a> {
    code: &'a Code,
    pc: *const Slot,
    fp: *mut u64,
    calls_left: usize,
    vm: *const Vm,
}

#[inline(never)]
pub(super) fn call_library(pc: *const Slot, fp: *mut u64, machine: &mut Machine<'_>) -> bool {
    // SAFETY: the MIR gives a native the values that it declares, and the roots are the machine's.
    with_words(pc, fp, machine, |runtime, id, args, results, run| unsafe {
        runtime.call_native(id, args, results, &|marker| run.mark(marker))
    })
}

/// Most host functions have few arguments and one result or none, which need no loop to copy.
#[inline(never)]
pub(super) fn call_host(pc: *const Slot, fp: *mut u64, machine: &mut Machine<'_>) -> bool {
    let cpu = Cpu::paused(pc, fp, machine);
    let &Instr::Native {
        ref dsts,
        native,
        args,
    } = cpu.instr()
    else {
        return true;
    };
    let (arg_count @ 1..=SHORTCUT_ARGS, dsts @ ([] | [_])) =
        (cpu.list(args.0).len(), cpu.native_dsts(dsts))
    else {
        return call_any_host(pc, fp, machine);
    };
    let (args, mut result) = (cpu.first_args(args), [0]);
    let run = Paused::new(pc, fp, machine);
    // SAFETY: as for the library.
    let outcome = unsafe {
        (machine.runtime).call_host(native, &args[..arg_count], &mut result[..dsts.len()], &run)
    };
    match (outcome, dsts) {
        (Ok(()), &[dst]) => cpu.set(Dst(dst), result[0]),
        (Ok(()), _) => {}
        (Err(failure), _) => {
            machine.failure = Some(failure);
            return false;
        }
    }
    true
}

#[inline(never)]
fn call_any_host(pc: *const Slot, fp: *mut u64, machine: &mut Machine<'_>) -> bool {
    // SAFETY: as for the library.
    with_words(pc, fp, machine, |runtime, id, args, results, run| unsafe {
        runtime.call_host(id, args, results, run)
    })
}

#[inline(always)]
fn with_words(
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
    let (args, dsts) = (cpu.list(args.0), cpu.native_dsts(dsts));
    let (mut few, mut many) = ([0; 8], Vec::new());
    let words = few.get_mut(..args.len() + dsts.len()).unwrap_or_else(|| {
        many.resize(args.len() + dsts.len(), 0);
        &mut many
    });
    // SAFETY: there is a word for each argument.
    unsafe { cpu.copy_out(args, words.as_mut_ptr()) };
    let (args, results) = words.split_at_mut(args.len());
    let run = Paused::new(pc, fp, machine);
    if let Err(failure) = native(machine.runtime, id, args, results, &run) {
        machine.failure = Some(failure);
        return false;
    }
    cpu.copy_in(dsts, results.iter().copied());
    true
}

impl<'a> Paused<'a> {
    #[inline(always)]
    fn new(pc: *const Slot, fp: *mut u64, machine: &Machine<'a>) -> Self {
        Self {
            code: machine.code,
            pc,
            fp,
            calls_left: machine.calls_left,
            vm: machine.vm,
        }
    }
}

impl CallingRun for Paused<'_> {
    fn mark(&self, marker: &mut Marker) {
        // SAFETY: the handler has saved `pc` and `fp`, and is inside its instruction.
        unsafe { mark_frames(&self.code.directory, self.pc, self.fp, marker) };
    }

    fn stack_use(&self, room: StackSize) -> StackSize {
        StackSize {
            calls: room.calls - self.calls_left,
            // SAFETY: the VM waits for the native.
            bytes: self.fp.addr() - unsafe { (*self.vm).stack.as_ptr() }.addr(),
        }
    }
}
