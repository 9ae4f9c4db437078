//! A call that runs in stretches, for a debugger to look at in between.
//!
//! Its code has a `point` before each statement and an `epilogue` before each return. Those are the
//! *waypoints*. Each asks the [`Watch`] whether it is wanted, and if not costs about as much as a move:
//!
//! ```text
//! to continue        the points that have a breakpoint
//! to step over       also every waypoint that is no deeper than the present call
//! to step in         every waypoint
//! ```
//!
//! So a call that is stepped over runs at nearly full speed, and other code has no test at all. Between
//! two stretches nothing of the run is on the host's stack.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use mir::{FuncId, Local, Program, Site};
use runtime::{Marker, Outcome, Runtime};

use super::code::{Code, Slot, is_halt};
use super::stack::{frames, mark_frames};
use super::{Call, Machine, Vm};
use crate::bytecode::{Bytecode, Temporary};
use crate::compile::Purpose;
use crate::instr::Instr;
use crate::{Change, listing};

pub struct Debuggee {
    vm: Vm,
    code: Code,
    pc: *const Slot,
    /// It points into the stack of `vm`.
    fp: *mut u64,
    calls_left: usize,
    /// What `calls_left` is in the outermost frame.
    max_calls: usize,
}

/// The waypoints at which a [`Debuggee`] pauses.
#[derive(Default)]
pub struct Watch {
    /// By the number of each sequence point. Those past the end are not.
    pub is_armed: Vec<bool>,
    /// Those of calls that are at most this deep, of which the outermost is 1.
    pub max_depth: usize,
    /// While another thread has set it, all of them.
    pub is_woken: Option<Arc<AtomicBool>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Waypoint {
    Point(u32),
    Epilogue,
}

/// One active call. It says nothing true once the debuggee has moved.
#[derive(Debug, Clone, Copy)]
pub struct Frame {
    pub function: FuncId,
    /// The number of the instruction that it runs next, or of the call that it is in.
    pub at: usize,
    pub site: Site,
    is_in_call: bool,
    fp: *const u64,
}

// SAFETY: its pointers lead into its own stack and code.
unsafe impl Send for Debuggee {}
// SAFETY: its pointer is followed only through the debuggee, on the thread that has that.
unsafe impl Send for Frame {}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn is_watched(&self, point: Option<u32>) -> bool {
        let watch = &self.vm.watch;
        self.depth() < watch.max_depth
            || point.is_some_and(|it| watch.is_armed.get(it as usize) == Some(&true))
            || (watch.is_woken.as_ref()).is_some_and(|it| it.load(Ordering::Relaxed))
    }
}

impl Debuggee {
    /// Begins a run of a function with no parameters and no results, which the caller must
    /// [finish](Runtime::finish). None of its code runs yet.
    ///
    /// # Safety
    ///
    /// The program must be valid MIR that the runtime has linked. Every later call must be given the same
    /// two, though the program may grow. Whatever collects in between must [mark](Self::mark) the frames,
    /// and only where each variable is whole and each store has had its barrier.
    pub unsafe fn start(
        runtime: &mut Runtime,
        program: &Program,
        function: FuncId,
    ) -> Outcome<Self> {
        runtime.start_without_collecting()?;
        let (mut vm, code) = (Vm::new(), Code::new(program, Purpose::Debugging));
        let call = Call {
            program,
            code: &code,
            function,
            args: &[],
        };
        let Machine {
            pc, fp, calls_left, ..
        } = Machine::enter(&mut vm, runtime, call, 0)?;
        Ok(Self {
            vm,
            code,
            pc,
            fp,
            calls_left,
            max_calls: calls_left,
        })
    }

    pub fn watch(&mut self) -> &mut Watch {
        &mut self.vm.watch
    }

    /// Runs to its end or to a waypoint that is watched, which may be the one that it is at. After a
    /// failure it stays at the instruction to blame, and must not be moved again.
    pub fn run(&mut self, runtime: &mut Runtime, program: &Program) -> Outcome<()> {
        self.drive(runtime, program, |machine| {
            loop {
                // SAFETY: `pc` is in loaded code.
                match unsafe { (*machine.pc).instr } {
                    Instr::Halt {} => return Ok(()),
                    Instr::Point { number } if machine.is_watched(Some(number)) => return Ok(()),
                    Instr::Epilogue {} if machine.is_watched(None) => return Ok(()),
                    _ => machine.advance()?,
                }
            }
        })
    }

    /// Runs one instruction, or goes past a waypoint.
    pub fn step(&mut self, runtime: &mut Runtime, program: &Program) -> Outcome<()> {
        if self.waypoint().is_some() {
            self.pc = self.pc.wrapping_add(1);
            return Ok(());
        }
        self.drive(runtime, program, |machine| machine.step())
    }

    /// Goes past the sequence point that it is at, if it is at one.
    pub fn pass_point(&mut self) {
        if let Some(Waypoint::Point(_)) = self.waypoint() {
            self.pc = self.pc.wrapping_add(1);
        }
    }

    fn drive(
        &mut self,
        runtime: &mut Runtime,
        program: &Program,
        driver: impl FnOnce(&mut Machine<'_>) -> Outcome<()>,
    ) -> Outcome<()> {
        self.code.grow(program);
        self.vm.bindings.grow(program);
        let mut machine = Machine {
            vm: &mut self.vm,
            runtime,
            program,
            code: &self.code,
            pc: self.pc,
            fp: self.fp,
            entries: std::ptr::null(),
            stack_end: std::ptr::null_mut(),
            calls_left: self.calls_left,
            failure: None,
        };
        machine.refresh();
        let outcome = driver(&mut machine).map_err(|failure| machine.with_trace(failure));
        (self.pc, self.fp, self.calls_left) = (machine.pc, machine.fp, machine.calls_left);
        outcome
    }

    pub fn has_ended(&self) -> bool {
        // SAFETY: `pc` is in loaded code.
        unsafe { is_halt(self.pc) }
    }

    /// The one that it is at.
    pub fn waypoint(&self) -> Option<Waypoint> {
        // SAFETY: `pc` is in loaded code.
        match unsafe { (*self.pc).instr } {
            Instr::Point { number } => Some(Waypoint::Point(number)),
            Instr::Epilogue {} => Some(Waypoint::Epilogue),
            _ => None,
        }
    }

    /// How many calls are active.
    pub fn depth(&self) -> usize {
        self.max_calls.wrapping_sub(self.calls_left).wrapping_add(1)
    }

    /// The active calls, innermost first.
    pub fn frames(&self) -> impl Iterator<Item = Frame> {
        // SAFETY: the run is paused.
        unsafe { frames(self.pc, self.fp) }.map(|(pc, fp)| self.frame(pc, fp))
    }

    /// Straight after a return, the innermost frame as it was during the call.
    pub fn caller(&self) -> Frame {
        self.frame(self.pc.wrapping_sub(1), self.fp)
    }

    fn frame(&self, pc: *const Slot, fp: *mut u64) -> Frame {
        self.code.directory.locate(pc, |function, code, at| Frame {
            function,
            at,
            site: code.origins[at].site,
            is_in_call: (pc, fp) != (self.pc, self.fp),
            fp,
        })
    }

    /// Marks what the run will read again, and every variable.
    pub fn mark(&self, marker: &mut Marker) {
        // SAFETY: the run is paused, and the next lines add what an instruction that has not started needs.
        unsafe { mark_frames(&self.code.directory, self.pc, self.fp, marker) };
        if let Some(frame) = self.frames().next() {
            for register in self.bytecode(frame).roots_before(frame.at) {
                // SAFETY: a live register has been written.
                marker.mark(unsafe { frame.read(register) });
            }
        }
    }

    /// The register of a local, and what it holds.
    ///
    /// # Safety
    ///
    /// The frame must be a present one, and the local a pinned one that has been written.
    pub unsafe fn variable(&self, frame: Frame, local: Local) -> (u32, u64) {
        let register = self.bytecode(frame).registers[local.index()];
        // SAFETY: the caller's promise.
        (register, unsafe { frame.read(register) })
    }

    /// The registers that hold no variable, but a value that a later instruction may read.
    ///
    /// # Safety
    ///
    /// The frame must be a present one.
    pub unsafe fn temporaries(&self, frame: Frame) -> Vec<Change> {
        let code = self.bytecode(frame);
        let position = code.origins[frame.at].position;
        // A call that has started has given its arguments away.
        let needed_until = position + u32::from(frame.is_in_call);
        let is_live = |range: &RangeInclusive<u32>| {
            range.contains(&position) && range.contains(&needed_until)
        };
        let live = (code.temporaries.iter()).filter(|it| it.ranges.iter().any(is_live));
        let change = |it: &Temporary| {
            let register = code.registers[it.local.index()];
            Change {
                register,
                local: it.local,
                scalar: it.scalar,
                // SAFETY: a live register has been written.
                word: unsafe { frame.read(register) },
            }
        };
        live.map(change).collect()
    }

    /// The registers that the frame's instruction has written.
    ///
    /// # Safety
    ///
    /// The frame must be the innermost, and that instruction the last to have run in it.
    pub unsafe fn writes(&self, frame: Frame) -> Vec<Change> {
        let writes = self.bytecode(frame).writes_of(frame.at).iter();
        let changes = writes.map(|write| Change {
            register: write.register,
            local: write.local,
            scalar: write.scalar,
            // SAFETY: the caller's promise.
            word: unsafe { frame.read(write.register) },
        });
        changes.collect()
    }

    /// The locals that the frame's instruction writes, and whether it changes an object or a global.
    pub fn effects(&self, frame: Frame) -> (impl Iterator<Item = Local>, bool) {
        let code = self.bytecode(frame);
        let locals = code.writes_of(frame.at).iter().map(|write| write.local);
        (locals, code.instrs[frame.at].is_store())
    }

    /// The number and the text of the frame's instruction, or of the next that is no waypoint.
    pub fn instruction(&self, program: &Program, frame: Frame) -> (usize, String) {
        let code = self.bytecode(frame);
        let is_waypoint = |it: &&Instr| matches!(it, Instr::Point { .. } | Instr::Epilogue {});
        let at = frame.at
            + code.instrs[frame.at..]
                .iter()
                .take_while(is_waypoint)
                .count();
        (
            at,
            listing::line(program, &program[frame.function], code, at).text,
        )
    }

    fn bytecode(&self, frame: Frame) -> &Bytecode {
        &self.code.loaded(frame.function).bytecode
    }
}

impl Frame {
    /// # Safety
    ///
    /// The frame must be a present one, in which the register has been written.
    unsafe fn read(self, register: u32) -> u64 {
        // SAFETY: the caller's promise.
        unsafe { self.fp.add(register as usize).read() }
    }
}
