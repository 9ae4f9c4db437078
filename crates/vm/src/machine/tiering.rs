//! Counts the work of each function, and hands calls that are hot to a faster back end.
//!
//! The start of a function and the top of each loop have a `count`, which takes the work of the code
//! after it from the function's *allowance*. When that runs out, the upper tier either gives another or
//! takes the call. Then the frame is popped, the tier runs the rest of the call, and its results go
//! where a `return` would have put them:
//!
//! ```text
//! VM   main ─▶ step ─▶ area        area is hot       VM   main ─▶ step
//!                                       →            JIT               ─▶ area ─▶ …
//! ```
//!
//! Nothing calls back down, so the VM's frames are always the outer ones.

use mir::{FuncId, Label, Local, Program, Scalar};
use runtime::{Marker, Outcome, Runtime, StackSize};

use super::code::{Code, is_halt};
use super::cpu::Cpu;
use super::stack::{Link, mark_frames};
use super::{Call, Machine, Vm};
use crate::bytecode::Bytecode;
use crate::instr::{Dsts, Instr};

/// What a call that leaves the VM adds to its caller's work, in instructions. It may take any time, and
/// a caller that keeps making such calls could make them cheaper by inlining.
const HANDOVER_COST: i64 = 32 << 10;

/// A faster way to run the program that the VM is running.
pub trait UpperTier {
    /// Asked at a function's first call, and whenever its allowance is `overdrawn` by so many
    /// instructions. It gives the next allowance, or `None` to take the call.
    fn allowance(&mut self, function: FuncId, place: Place, overdrawn: u64) -> Option<u32>;

    /// Runs the rest of a call.
    ///
    /// # Safety
    ///
    /// The call must be of the program that the tier was made for, in a run of this runtime. Its
    /// references are no roots, so the tier must not collect before it has taken them.
    unsafe fn finish(
        &mut self,
        runtime: &mut Runtime,
        call: &HotCall<'_>,
        results: &mut [u64],
    ) -> Outcome<()>;
}

/// Where a call can leave the VM.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Start,
    /// The top of a loop. An outermost one has a depth of 1.
    Loop {
        label: Label,
        depth: u32,
    },
}

/// A call that is leaving the VM.
pub struct HotCall<'a> {
    pub function: FuncId,
    pub place: Place,
    program: &'a Program,
    bytecode: &'a Bytecode,
    /// The number of its `count`.
    at: usize,
    fp: *const u64,
}

impl HotCall<'_> {
    /// # Safety
    ///
    /// The local must have been assigned on every path to the call's place.
    pub unsafe fn word(&self, local: Local) -> u64 {
        let register = self.bytecode.registers[local.index()];
        // Bytecode drops a test whose branches are empty, and then a register that the MIR would still
        // read may have gone to another local. That word is of no account, unless it is followed.
        let is_stale = self.place != Place::Start
            && self.program[self.function].scalar_of(local.into()) == Scalar::Ref
            && !self.bytecode.roots(self.at).any(|root| root == register);
        match register == u32::MAX || is_stale {
            true => 0,
            // SAFETY: the register is in the frame, and the caller promises that it has been written.
            false => unsafe { self.fp.add(register as usize).read() },
        }
    }
}

impl Vm {
    /// Runs a function with no parameters and no results, as one run of the runtime.
    ///
    /// # Safety
    ///
    /// The program must be valid MIR that the runtime has linked, and the one that `tier` was made for.
    pub unsafe fn run_tiered(
        runtime: &mut Runtime,
        program: &Program,
        function: FuncId,
        tier: &mut dyn UpperTier,
    ) -> Outcome<()> {
        let mut vm = Self::counting(program);
        let call = Call {
            program,
            code: &Code::counting(program),
            function,
            args: &[],
        };
        vm.drive(runtime, call, &mut [], |machine| {
            while !machine.has_halted() {
                match machine.overdrawn_count() {
                    Some((function, place)) => machine.ask(tier, function, place)?,
                    None => machine.advance()?,
                }
            }
            Ok(())
        })
    }

    /// One that can run the [counting code](Code::counting) of a program.
    pub(super) fn counting(program: &Program) -> Self {
        Self {
            allowances: vec![0; program.functions.len()],
            ..Self::default()
        }
    }
}

impl Machine<'_> {
    pub(super) fn overdrawn_count(&self) -> Option<(FuncId, Place)> {
        // SAFETY: `pc` is in loaded code.
        let Instr::Count {
            function,
            loops: depth,
            label,
            ..
        } = (unsafe { *self.pc }).instr
        else {
            return None;
        };
        let label = Label(label);
        let place = match depth {
            0 => Place::Start,
            _ => Place::Loop { label, depth },
        };
        (self.vm.allowances[function.index()] < 0).then_some((function, place))
    }

    pub(super) fn ask(
        &mut self,
        tier: &mut dyn UpperTier,
        function: FuncId,
        place: Place,
    ) -> Outcome<()> {
        let left = &mut self.vm.allowances[function.index()];
        let allowance = tier.allowance(function, place, left.unsigned_abs());
        *left = allowance.map_or(0, i64::from);
        if allowance.is_none() {
            return self.hand_over(tier, function, place);
        }
        self.pc = self.pc.wrapping_add(1);
        Ok(())
    }

    fn hand_over(
        &mut self,
        tier: &mut dyn UpperTier,
        function: FuncId,
        place: Place,
    ) -> Outcome<()> {
        let (program, code) = (self.program, self.code);
        let call = HotCall {
            function,
            place,
            program,
            bytecode: &code.loaded(function).bytecode,
            at: code.directory.locate(self.pc, |_, _, at| at),
            fp: self.fp,
        };
        let calls = self.depth();
        let link = self.pop_frame();
        let (pc, fp, bytes) = (self.pc, self.fp, 8 * self.frame_offset());
        // SAFETY: the caller's frame is inside its call until the tier returns.
        let roots = |marker: &mut Marker| unsafe { mark_frames(&code.directory, pc, fp, marker) };
        let mut results = vec![0; program[function].results.len()];
        // SAFETY: those are the VM's roots, and the popped frame stays as it is meanwhile.
        let outcome = unsafe {
            self.runtime
                .above(&roots, StackSize { calls, bytes }, |runtime| {
                    tier.finish(runtime, &call, &mut results)
                })
        };
        self.complete_samples();
        outcome??;
        if let Some((caller, _)) = self.place() {
            self.vm.allowances[caller.index()] -= HANDOVER_COST;
        }
        self.pc = link.resume;
        let caller = Cpu::paused(self.pc, self.fp, self);
        let registers = match link.dsts.0 & Dsts::LIST {
            0 => &[link.dsts.0],
            _ => caller.result_list(link.dsts),
        };
        caller.copy_in(registers, results.into_iter());
        Ok(())
    }

    /// Leaves the machine inside the call that made the innermost frame, or halted if the host did.
    fn pop_frame(&mut self) -> Link {
        // SAFETY: every frame was pushed, and its link leads into loaded code.
        unsafe {
            let (link, caller) = Link::pop(self.fp);
            let call = link.resume.wrapping_sub(usize::from(!is_halt(link.resume)));
            (self.pc, self.fp) = (call, caller);
            self.calls_left = self.calls_left.wrapping_add(1);
            link
        }
    }
}
