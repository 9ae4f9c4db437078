//! The state that handlers pass along in the processor's registers, and what they can do with it.
//!
//! A [`Cpu`] exists only inside a handler, so every method here may rely on three things: `pc` is
//! a slot of loaded code, `fp` is the frame of that code's function, and each operand is one of
//! that slot's, so that it names a register of the frame or one of the function's lists. The MIR
//! adds that a register is written before it is read, and holds what the instruction expects.

use std::ptr::with_exposed_provenance_mut as pointer;
use std::sync::atomic::{Ordering, compiler_fence};

use mir::{FuncId, NativeId};
use runtime::{Failure, FailureKind, Marker, Operation, Outcome, Roots, Runtime, abi};

use super::code::Slot;
use super::stack::{Link, mark_frames};
use super::{Machine, native};
use crate::instr::{Dst, Dsts, FrameSize, Instr, Label, Src, Srcs};

pub(super) type Handler = unsafe fn(*const Slot, *mut u64, usize, *mut Machine<'static>);

#[derive(Clone, Copy)]
pub(super) struct Cpu {
    pc: *const Slot,
    fp: *mut u64,
    fuel: usize,
    machine: *mut Machine<'static>,
}

/// What an instruction does.
pub(super) trait Op {
    /// Runs the instruction, which must be this one, and then `N` unless it jumps or fails.
    unsafe fn run<N: Next>(cpu: Cpu);
}

/// What to do with the instruction after.
pub(super) trait Next {
    unsafe fn run(cpu: Cpu);
}

/// Calls its handler.
pub(super) struct Dispatch;

/// Runs it in place, knowing that it is an `O`.
pub(super) struct Then<O, N = Dispatch>(O, N);

impl Next for Dispatch {
    #[inline(always)]
    unsafe fn run(cpu: Cpu) {
        cpu.dispatch();
    }
}

impl<O: Op, N: Next> Next for Then<O, N> {
    #[inline(always)]
    unsafe fn run(cpu: Cpu) {
        // SAFETY: the handler was chosen for these instructions.
        unsafe { O::run::<N>(cpu) }
    }
}

/// # Safety
///
/// The arguments must be as the module describes, and the slots from `pc` on must be what `N` runs.
#[inline(never)]
pub(super) unsafe fn handler<N: Next>(
    pc: *const Slot,
    fp: *mut u64,
    fuel: usize,
    machine: *mut Machine<'static>,
) {
    // SAFETY: passed on from the caller.
    unsafe {
        N::run(Cpu {
            pc,
            fp,
            fuel,
            machine,
        })
    }
}

/// A value that a register can hold.
pub(super) trait Word: Copy {}
impl Word for u64 {}
impl Word for i64 {}
impl Word for f64 {}

impl Cpu {
    /// For an instruction that has paused at this place.
    #[inline(always)]
    pub(super) fn paused(pc: *const Slot, fp: *mut u64, machine: &mut Machine<'_>) -> Self {
        Self {
            pc,
            fp,
            fuel: 0,
            machine: std::ptr::from_mut(machine).cast(),
        }
    }

    #[inline(always)]
    pub(super) fn instr<'a>(self) -> &'a Instr {
        // SAFETY: `pc` is a slot.
        unsafe { &(*self.pc).instr }
    }

    #[inline(always)]
    pub(super) fn machine<'a>(self) -> &'a mut Machine<'static> {
        // SAFETY: the machine waits for the handlers to return, and each use of this is brief.
        unsafe { &mut *self.machine }
    }

    #[inline(always)]
    pub(super) fn runtime<'a>(self) -> &'a mut Runtime {
        self.machine().runtime
    }

    #[inline(always)]
    pub(super) fn get<T: Word>(self, src: Src) -> T {
        // SAFETY: the register is in the frame, and has been written.
        unsafe { self.fp.add(src.0 as usize).cast::<T>().read() }
    }

    #[inline(always)]
    pub(super) fn set<T: Word>(self, dst: Dst, value: T) {
        // SAFETY: the register is in the frame.
        unsafe { self.fp.add(dst.0 as usize).cast::<T>().write(value) }
    }

    #[inline(always)]
    pub(super) fn list<'a>(self, list: u32) -> &'a [u32] {
        list_at(self.pc.wrapping_add(1), list)
    }

    /// Where the call before this slot wants its results, if that is a list.
    #[inline(always)]
    pub(super) fn result_list<'a>(self, dsts: Dsts) -> &'a [u32] {
        list_at(self.pc, dsts.0 & !Dsts::LIST)
    }

    /// The registers for the results of this slot's native.
    #[inline(always)]
    pub(super) fn native_dsts(self, dsts: &Dsts) -> &[u32] {
        match dsts.0 & Dsts::LIST {
            0 => std::slice::from_ref(&dsts.0),
            _ => self.list(dsts.0 & !Dsts::LIST),
        }
    }

    /// The address of a field of the object in a register.
    #[inline(always)]
    pub(super) fn field<T>(self, object: Src, offset: usize) -> *mut T {
        pointer::<u8>(self.get::<u64>(object) as usize)
            .wrapping_add(offset)
            .cast()
    }

    #[inline(always)]
    pub(super) fn global(self, index: usize) -> *mut u64 {
        // SAFETY: this is where a runtime keeps the pointer to its globals.
        let globals = unsafe {
            std::ptr::from_mut(self.runtime())
                .byte_add(abi::GLOBALS)
                .cast::<*mut u64>()
                .read()
        };
        globals.wrapping_add(index)
    }

    /// Copies some registers to a row of words.
    ///
    /// # Safety
    ///
    /// There must be room for them.
    #[inline(always)]
    pub(super) unsafe fn copy_out(self, registers: &[u32], to: *mut u64) {
        for (at, &register) in registers.iter().enumerate() {
            // SAFETY: passed on from the caller.
            unsafe { to.add(at).write(self.get(Src(register))) };
            keep_loop_plain();
        }
    }

    #[inline(always)]
    pub(super) fn copy_in(self, registers: &[u32], mut words: impl Iterator<Item = u64>) {
        // `zip` is not always inlined here, and then costs more than the copy.
        for &register in registers {
            self.set(Dst(register), words.next().unwrap_or_default());
            keep_loop_plain();
        }
    }

    /// Runs the instruction again, now that what stopped it is gone.
    #[inline(always)]
    pub(super) fn retry(self) {
        // SAFETY: the handler is the one for this instruction.
        unsafe { super::ops::single(self.instr())(self.pc, self.fp, self.fuel, self.machine) }
    }

    #[inline(always)]
    pub(super) fn next<N: Next>(self) {
        // SAFETY: an instruction that falls through is never the last, and `N` was chosen to fit.
        unsafe {
            N::run(Self {
                pc: self.pc.add(1),
                ..self
            })
        }
    }

    #[inline(always)]
    pub(super) fn put<N: Next>(self, dst: Dst, value: impl Word) {
        self.set(dst, value);
        self.next::<N>();
    }

    #[inline(always)]
    pub(super) fn put_checked<N: Next>(self, dst: Dst, value: Option<i64>, operation: Operation) {
        match value {
            Some(value) => self.put::<N>(dst, value),
            None => self.fail_with(move || FailureKind::Overflow(operation).into()),
        }
    }

    #[inline(always)]
    pub(super) fn jump(self, to: Label) {
        // SAFETY: a loaded target is the distance to a slot of the same function.
        let pc = unsafe { self.pc.byte_offset(to.0 as i32 as isize) };
        Self { pc, ..self }.dispatch();
    }

    #[inline(always)]
    pub(super) fn jump_if<N: Next>(self, condition: bool, to: Label) {
        if condition {
            // This keeps it a branch, which is predicted. Selecting the next slot by arithmetic
            // would make all that follows wait for the comparison.
            compiler_fence(Ordering::SeqCst);
            self.jump(to);
        } else {
            self.next::<N>();
        }
    }

    #[inline(always)]
    fn dispatch(self) {
        let fuel = self.fuel - 1;
        if fuel == 0 {
            std::hint::cold_path();
            return self.pause();
        }
        // SAFETY: each slot has a handler for its instruction.
        unsafe { ((*self.pc).handler)(self.pc, self.fp, fuel, self.machine) }
    }

    /// Returns to the machine's loop.
    #[inline(always)]
    pub(super) fn pause(self) {
        (self.machine().pc, self.machine().fp) = (self.pc, self.fp);
    }

    /// Spends some of a function's allowance, and stays on this instruction if that has run out.
    #[inline(always)]
    pub(super) fn count<N: Next>(self, function: FuncId, cost: u32) {
        let allowance = &mut self.machine().vm.allowances[function.index()];
        *allowance -= i64::from(cost);
        match *allowance < 0 {
            true => self.pause(),
            false => self.next::<N>(),
        }
    }

    /// Stays on a sequence point, or with `None` on an epilogue, if the debugger wants to see it.
    #[inline(always)]
    pub(super) fn pause_if_watched<N: Next>(self, point: Option<u32>) {
        match self.machine().is_watched(point) {
            true => self.pause(),
            false => self.next::<N>(),
        }
    }

    /// Runs something in a function of its own, so that a handler needs no stack frame for it.
    #[inline(always)]
    pub(super) fn aside<F: FnOnce(Self)>(self, action: F) {
        #[inline(never)]
        fn call<F: FnOnce(Cpu)>(
            pc: *const Slot,
            fp: *mut u64,
            fuel: usize,
            machine: *mut Machine<'static>,
            action: F,
        ) {
            action(Cpu {
                pc,
                fp,
                fuel,
                machine,
            });
        }
        call(self.pc, self.fp, self.fuel, self.machine, action);
    }

    #[inline(always)]
    pub(super) fn fail_with(self, failure: impl FnOnce() -> Failure) {
        std::hint::cold_path();
        self.aside(|cpu| {
            cpu.pause();
            cpu.machine().failure = Some(failure());
        });
    }

    /// Calls on the runtime for something that may collect. On `None` the handler must return.
    #[inline(always)]
    pub(super) fn safepoint<T>(
        self,
        action: impl FnOnce(&mut Runtime, Roots<'_>) -> Outcome<T>,
    ) -> Option<T> {
        // Out of line, as a handler whose locals are pointed at cannot end with a jump.
        #[inline(never)]
        fn call<T>(
            machine: &mut Machine<'_>,
            action: impl FnOnce(&mut Runtime, Roots<'_>) -> Outcome<T>,
        ) -> Option<T> {
            let ticks = machine.ticks();
            let outcome = machine.with_roots(action);
            if machine.ticks() != ticks {
                machine.sample(machine.pc, None);
            }
            (outcome.map_err(|failure| machine.failure = Some(failure))).ok()
        }
        self.pause();
        call(self.machine(), action)
    }

    /// Starts a function. `copy_args` is given its first register.
    #[inline(always)]
    pub(super) fn call(
        self,
        function: FuncId,
        frame: FrameSize,
        dsts: Dsts,
        copy_args: impl FnOnce(*mut u64),
    ) {
        let machine = self.machine();
        // SAFETY: there is an entry for every function of the program.
        let entry = unsafe { machine.entries.add(function.index()).read() };
        let room = (machine.stack_end.addr() - self.fp.addr()) / 8 - frame.0 as usize;
        if entry.words > room || machine.calls_left == 0 {
            std::hint::cold_path();
            return self.aside(move |cpu| cpu.retry_call(function, frame));
        }
        machine.calls_left -= 1;
        let link = Link {
            resume: self.pc.wrapping_add(1),
            frame: frame.0,
            dsts,
        };
        // SAFETY: there is room, as just checked.
        let fp = unsafe { link.push(self.fp) };
        copy_args(fp);
        Self {
            pc: entry.start,
            fp,
            ..self
        }
        .dispatch();
    }

    #[inline(always)]
    fn retry_call(self, function: FuncId, frame: FrameSize) {
        self.pause();
        let machine = self.machine();
        match machine.prepare_call(function, frame.0) {
            Ok(()) => Self {
                fp: machine.fp,
                ..self
            }
            .retry(),
            Err(failure) => machine.failure = Some(failure),
        }
    }

    /// Ends a function. `copy_results` is given the caller and where it wants them.
    #[inline(always)]
    pub(super) fn leave(self, copy_results: impl FnOnce(Self, Dsts)) {
        // SAFETY: every frame was pushed.
        let (link, fp) = unsafe { Link::pop(self.fp) };
        self.machine().calls_left = self.machine().calls_left.wrapping_add(1);
        let caller = Self {
            pc: link.resume,
            fp,
            ..self
        };
        copy_results(caller, link.dsts);
        caller.dispatch();
    }

    #[inline(always)]
    pub(super) fn call_native<N: Next>(self, native: NativeId, args: Srcs) {
        if !self.take_shortcut(native, args) {
            self.pause();
            let has_succeeded = match self.runtime().is_host_function(native) {
                true => native::call_host(self.pc, self.fp, self.machine()),
                false => native::call_library(self.pc, self.fp, self.machine()),
            };
            if !has_succeeded {
                return;
            }
        }
        // A native may take any time, so the count of instructions is no guide to when to look.
        if self.runtime().should_poll() {
            std::hint::cold_path();
            let pc = self.pc.wrapping_add(1);
            return Self { pc, ..self }.pause();
        }
        self.next::<N>();
    }

    /// The first words of a native that has arguments. The first is repeated if there are fewer.
    #[inline(always)]
    pub(super) fn first_args(self, args: Srcs) -> [u64; abi::SHORTCUT_ARGS] {
        // SAFETY: the list of a native's arguments is padded to this length when it is loaded.
        let registers = unsafe {
            self.pc
                .add(1)
                .cast::<u32>()
                .add(args.0 as usize + 1)
                .cast::<[u32; abi::SHORTCUT_ARGS]>()
                .read()
        };
        registers.map(|register| self.get(Src(register)))
    }

    /// Returns whether that did the native's work.
    #[inline(always)]
    fn take_shortcut(self, native: NativeId, args: Srcs) -> bool {
        let Some(shortcut) = self.runtime().shortcut(native) else {
            return false;
        };
        let [a, b, c, d] = self.first_args(args);
        // SAFETY: the MIR gives a native the values that it declares.
        let result = unsafe { shortcut(self.runtime(), a, b, c, d) };
        if result == abi::DECLINED {
            std::hint::cold_path();
            return false;
        }
        // Reading this again is cheaper than keeping it across the call.
        if let Instr::Native { dsts, .. } = *self.instr()
            && dsts.0 & Dsts::LIST == 0
        {
            self.set(Dst(dsts.0), result);
        }
        true
    }
}

/// For a loop over a row of words. The rows are short, and an unrolled loop would take longer to start
/// than to run.
#[inline(always)]
pub(super) fn keep_loop_plain() {
    compiler_fence(Ordering::SeqCst);
}

/// The list that is so far from a slot.
#[inline(always)]
fn list_at<'a>(slot: *const Slot, list: u32) -> &'a [u32] {
    // SAFETY: the list is in the same block as the slot, and starts with its length.
    unsafe {
        let start = slot.cast::<u32>().add(list as usize);
        std::slice::from_raw_parts(start.add(1), start.read() as usize)
    }
}

impl Machine<'_> {
    /// Calls on the runtime with the roots of this run, for a handler that has paused.
    #[inline(always)]
    fn with_roots<T>(&mut self, action: impl FnOnce(&mut Runtime, Roots<'_>) -> T) -> T {
        let (code, pc, fp) = (self.code, self.pc, self.fp);
        // SAFETY: the handler has just saved `pc` and `fp`, and is inside its instruction.
        let roots = |marker: &mut Marker| unsafe { mark_frames(&code.directory, pc, fp, marker) };
        action(self.runtime, &roots)
    }
}
