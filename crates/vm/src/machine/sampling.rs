//! Takes the samples of a [profile](runtime::profile), with no signal and no test at each instruction.
//!
//! Handlers return to the machine's loop every microsecond or so, and that looks at the clock. It finds
//! the right loop of the program, but not the right line: with 1024 instructions between two looks, a loop
//! of 8 would always be caught at the same one. So the machine first runs on for a random number of them.
//!
//! That counts all instructions as equally slow, which a sort or a collection is not. Whatever calls out of
//! the VM therefore compares the clock before and after, and takes a sample if it has ticked meanwhile.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use mir::{FuncId, NativeId, Program};
use runtime::profile::{Location, Recorder, Stack, Tier};
use runtime::{Outcome, Runtime};

use super::code::{Code, Slot};
use super::cpu::{Cpu, Dispatch, Handler, Next, Op, handler};
use super::stack::frames;
use super::{Call, Machine, UpperTier, Vm, handlers, ops};
use crate::instr::Instr;

/// The most instructions that are run between noticing a tick and taking its sample.
const MAX_RANDOM_STEPS: u64 = 256;

impl Vm {
    /// Runs a function with no parameters and no results as one run of the runtime, and samples it.
    ///
    /// # Safety
    ///
    /// As for [`run_tiered`](Self::run_tiered).
    pub unsafe fn run_sampled(
        runtime: &mut Runtime,
        program: &Program,
        function: FuncId,
        mut tier: Option<&mut dyn UpperTier>,
        recorder: Arc<Recorder>,
    ) -> Outcome<()> {
        let mut vm = Self {
            recorder: Some(recorder.clone()),
            ..Self::counting(program)
        };
        let mut code = match tier {
            Some(_) => Code::counting(program),
            None => Code::default(),
        };
        code.grow(program);
        code.choose_handler = Some(choose_handler);
        let call = Call {
            program,
            code: &code,
            function,
            args: &[],
        };
        vm.drive(runtime, call, &mut [], |machine| {
            let outcome = machine.run_sampled(&recorder, &mut tier);
            // A native that is stopped may have waited for long.
            outcome.inspect_err(|_| machine.sample(machine.pc, machine.native_at(machine.pc)))
        })
    }
}

impl Machine<'_> {
    fn run_sampled(
        &mut self,
        recorder: &Recorder,
        tier: &mut Option<&mut dyn UpperTier>,
    ) -> Outcome<()> {
        let random = RandomState::new();
        while !self.has_halted() {
            match (&mut *tier, self.overdrawn_count()) {
                (Some(tier), Some((function, place))) => self.ask(*tier, function, place)?,
                _ if recorder.has_unclaimed() && !self.runtime.should_poll() => {
                    self.wander(random.hash_one(recorder.ticks()) % MAX_RANDOM_STEPS)?;
                    self.sample(self.pc, None);
                    self.rejoin()?;
                }
                _ => self.advance()?,
            }
        }
        Ok(())
    }

    /// Runs up to so many instructions. It takes them singly, as nothing stops in the middle of a pair.
    fn wander(&mut self, steps: u64) -> Outcome<()> {
        for _ in 0..steps {
            if self.has_halted() || self.overdrawn_count().is_some() || self.runtime.should_poll() {
                break;
            }
            // SAFETY: `pc` is in loaded code, and the handler is chosen for its instruction alone.
            unsafe { self.resume(choose_handler(&[(*self.pc).instr]), 1)? };
        }
        Ok(())
    }

    /// Runs singly up to the next jump. From the middle of a pair, handlers would follow each other as they
    /// otherwise never do, and a processor predicts a jump more slowly once it has had two targets.
    fn rejoin(&mut self) -> Outcome<()> {
        for _ in 0..MAX_RANDOM_STEPS {
            let next = self.pc.wrapping_add(1);
            self.wander(1)?;
            if self.pc != next {
                break;
            }
        }
        Ok(())
    }

    /// The clock of a profiled run. In any other it stands still.
    #[inline(always)]
    pub(super) fn ticks(&self) -> u64 {
        self.vm.recorder.as_ref().map_or(0, |it| it.ticks())
    }

    /// Gives the unclaimed time to the innermost frame, as if it were at this slot.
    #[cold]
    #[inline(never)]
    pub(super) fn sample(&self, pc: *const Slot, native: Option<NativeId>) {
        let recorder = self.vm.recorder.as_deref();
        if let Some(recorder) = recorder.filter(|it| it.has_unclaimed() && !self.has_halted()) {
            let (time, frames) = (recorder.claim(), self.locations(recorder, pc));
            recorder.record(Stack { frames, native }, time);
        }
    }

    /// Puts the VM's frames below the samples of a call that the upper tier has finished.
    pub(super) fn complete_samples(&self) {
        if let Some(recorder) = &self.vm.recorder {
            recorder.complete(|| self.locations(recorder, self.pc));
        }
    }

    fn locations(&self, recorder: &Recorder, pc: *const Slot) -> Vec<Location> {
        let locate = |address| {
            let slot = pc.with_addr(address);
            (self.code.directory).locate(slot, |function, bytecode, at| Location {
                tier: Tier::Vm,
                function,
                site: bytecode.origins[at].site,
            })
        };
        loop {
            // SAFETY: the run is paused, and the slot is in the function of its innermost frame.
            let mut slots = unsafe { frames(pc, self.fp) }.map(|(slot, _)| slot.addr());
            let top = Vec::from_iter(slots.by_ref().take(recorder.max_frames()));
            let locations = recorder.locate(&top, |address| Some(locate(address)));
            // The recorder lifts its limit if it does not know what is below. One sample of the VM may
            // stand for a long wait, so that cannot be left to the next.
            if slots.next().is_none() || recorder.max_frames() <= top.len() {
                return locations;
            }
        }
    }

    fn native_at(&self, slot: *const Slot) -> Option<NativeId> {
        // SAFETY: callers give a slot of loaded code.
        match unsafe { (*slot).instr } {
            Instr::Native { native, .. } => Some(native),
            _ => None,
        }
    }
}

/// As [`handlers::choose`], but no instruction that is timed is part of a pair.
fn choose_handler(instrs: &[Instr]) -> Handler {
    timed_handler(&instrs[0]).unwrap_or_else(|| match instrs.get(1).and_then(timed_handler) {
        Some(_) => handlers::single(&instrs[0]),
        None => handlers::choose(instrs),
    })
}

/// There is one for each instruction that calls a function of Rust's every time. An allocation seldom
/// does, and is [timed there](Cpu::safepoint).
fn timed_handler(instr: &Instr) -> Option<Handler> {
    macro_rules! timed {
        ($($name:ident)*) => {
            match instr {
                $(Instr::$name { .. } => Some(handler::<Timed<ops::$name>>),)*
                _ => None,
            }
        };
    }
    timed!(Native FloatRem Pow Atan2 Hypot Sin Cos Tan Exp Ln Log2 Log10 Asin Acos Atan Sinh Cosh Tanh Cbrt)
}

/// Reads the clock, and runs an `O`.
struct Timed<O>(O);

/// Follows an instruction that is [`Timed`].
struct ReadClockAgain;

impl<O: Op> Next for Timed<O> {
    #[inline(always)]
    unsafe fn run(cpu: Cpu) {
        cpu.machine().vm.ticks_before = cpu.machine().ticks();
        // SAFETY: the handler was chosen for this instruction.
        unsafe { O::run::<ReadClockAgain>(cpu) }
    }
}

impl Next for ReadClockAgain {
    #[inline(always)]
    unsafe fn run(cpu: Cpu) {
        if cpu.machine().ticks() == cpu.machine().vm.ticks_before {
            // SAFETY: any instruction may be dispatched.
            return unsafe { Dispatch::run(cpu) };
        }
        cpu.aside(|cpu| {
            cpu.pause();
            let machine = cpu.machine();
            let timed = machine.pc.wrapping_sub(1);
            machine.sample(timed, machine.native_at(timed));
        });
    }
}
