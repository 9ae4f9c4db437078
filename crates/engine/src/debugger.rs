//! The debugger's core, which the terminal, the REPL and the debug adapter all drive.
//!
//! It runs a copy of the program as it was built, with its [sequence points](mir::debug), on a
//! [`Debuggee`] of the VM. The caller is in control: it gives a [`Motion`], gets the [`Event`] that ended
//! it, and asks its questions in between.
//!
//! ```text
//! let mut debugger = session.debug(&unit, &[])?;
//! debugger.add_breakpoint(Location::Function("area"), Some("side < 0"))?;      breakpoints
//! debugger.resume(Motion::Continue)              Event::Breakpoint([1])        motion
//! debugger.locals(0)                             side = -2: Int                frames, values
//! debugger.evaluate(Some(1), "shapes.len()")     3: Int                        expressions
//! ```
//!
//! Looking at a value runs none of the program's code. Only an expression does, on top of the stopped run.

mod breakpoints;
mod effects;
mod expressions;
mod frames;
mod halt;
mod locations;
mod motion;
mod points;
mod values;

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use diagnostics::{FileId, Report};
use hir::TestId;
use mir::{FuncId, Program};
use monomorph::Entry;
use monomorph::debug_info::DebugInfo;
use runtime::{FailureKind, Limits, Outcome};
use vm::Debuggee;

use self::breakpoints::Breakpoints;
pub use self::breakpoints::{Breakpoint, BreakpointId};
use self::expressions::Expressions;
use self::frames::ListedFrame;
pub use self::frames::{Instruction, StackFrame};
use self::halt::Halt;
pub use self::locations::Location;
use self::motion::Goal;
pub use self::motion::{Event, Motion};
use self::points::Points;
pub use self::points::Position;
use self::values::Values;
pub use self::values::{Children, ValueId, Variable};
use crate::{Script, Session, Stop, Unit};

/// One run of a session's latest unit. To drop it before its end is to interrupt that run.
pub struct Debugger<'a> {
    session: &'a mut Session,
    unit: &'a Unit,
    /// The functions of the session's module under the same ids, but as they were built.
    program: Program,
    /// The script, and then the tests, that have yet to start.
    pending: VecDeque<Task>,
    running: Option<(Task, Debuggee)>,
    /// How the run has stopped, unless it has only been woken.
    halt: Option<Halt>,
    goal: Goal,
    is_woken: Arc<AtomicBool>,
    shows_library: bool,
    points: Points,
    breakpoints: Breakpoints,
    /// Innermost first.
    stack: Vec<ListedFrame>,
    values: Values,
    expressions: Expressions,
    /// The session's own limits and buffering, which it gets back.
    settings: (Limits, bool),
}

const _: () = {
    const fn is_send<T: Send>() {}
    is_send::<(Debugger<'_>, Event)>();
};

/// The script or a test.
#[derive(Clone, Copy)]
struct Task {
    function: FuncId,
    test: Option<TestId>,
    /// If not, it runs only if it has a breakpoint.
    is_wanted: bool,
}

/// Makes [`Debugger::resume`] give [`Event::Woken`] at the next statement, from any thread.
#[derive(Clone)]
pub struct Waker(Arc<AtomicBool>);

/// Why a breakpoint was not set, or an expression has no value.
#[derive(Debug, Clone)]
pub enum Refusal {
    /// The expression does not compile, or it failed.
    Report(Report),
    Reason(String),
}

impl Session {
    /// Compiles the latest unit, and gives a debugger that has run none of it. After the script it runs
    /// `tests`, or if there are none each test of the unit that has a breakpoint, up to the first that fails.
    ///
    /// Output is unbuffered, and there is no time limit. Older functions can be stepped through if the
    /// session is [inspectable](Self::inspectable).
    pub fn debug<'a>(&'a mut self, unit: &'a Unit, tests: &[TestId]) -> Result<Debugger<'a>, Stop> {
        self.compiler.middle_end.builder.keep_debug_info();
        let script = self.compile(unit)?;
        let tasks = self.build_tasks(unit, script, tests);
        let (pending, wanted_points) = tasks.inspect_err(|_| self.discard())?;
        // An expression may call a function before the `let`s that the script would have run first.
        self.compiler.abandon_script();
        let debug_info = self.compiler.middle_end.builder.debug_info_mut();
        let program = self.module.append(|mir| debug_info.debuggable(mir));

        let runtime = &mut self.instance.runtime;
        runtime.stop_compiling();
        let settings = (runtime.limits(), runtime.set_buffered(false));
        runtime.set_limits(Limits {
            time: None,
            ..settings.0
        });
        Ok(Debugger {
            points: Points::new(self.program.hir(), &program, unit, wanted_points),
            expressions: Expressions::new(&self.module),
            session: self,
            unit,
            program,
            pending,
            running: None,
            halt: None,
            goal: Goal::End,
            is_woken: Arc::default(),
            shows_library: false,
            breakpoints: Breakpoints::default(),
            stack: Vec::new(),
            values: Values::default(),
            settings,
        })
    }

    /// It also gives the number of sequence points that there were before the tests that are not wanted.
    fn build_tasks(
        &mut self,
        unit: &Unit,
        script: Script,
        wanted: &[TestId],
    ) -> Result<(VecDeque<Task>, u32), Stop> {
        let mut tasks = VecDeque::from([Task {
            function: script.function,
            test: None,
            is_wanted: true,
        }]);
        for &test in wanted {
            tasks.push_back(self.build_test(test, true)?);
        }
        let wanted_points = self.compiler.middle_end.builder.debug_info().point_count();
        if wanted.is_empty() {
            // One that cannot be built is no reason to refuse the script.
            for (test, _) in unit.tests(self.db()) {
                tasks.extend(self.build_test(test, false));
            }
        }
        Ok((tasks, wanted_points))
    }

    fn build_test(&mut self, test: TestId, is_wanted: bool) -> Result<Task, Stop> {
        let (program, module) = (&self.program, &mut self.module);
        Ok(Task {
            function: (self.compiler).build(program, module, test.module, Entry::Test(test))?,
            test: Some(test),
            is_wanted,
        })
    }
}

impl Debugger<'_> {
    pub fn waker(&self) -> Waker {
        Waker(self.is_woken.clone())
    }

    /// It has the name and the text of each file.
    pub fn hir(&self) -> &hir::Program {
        self.session.program.hir()
    }

    /// The texts outside the library: that of the unit, and then the others in the order they were added.
    pub fn files(&self) -> Vec<FileId> {
        self.points.files(self.hir(), self.unit.module())
    }

    /// Says whether steps enter the library, and whether its frames are listed.
    pub fn set_shows_library(&mut self, shows_library: bool) {
        self.shows_library = shows_library;
        self.list_frames();
    }

    fn debug_info(&self) -> &DebugInfo {
        self.session.compiler.middle_end.builder.debug_info()
    }

    /// Starts the next task, and says whether there was one.
    fn start_task(&mut self) -> Result<bool, Stop> {
        let task = loop {
            match self.pending.pop_front() {
                Some(task) if task.is_wanted || self.has_breakpoint_in(task.test) => break task,
                Some(_) => {}
                None => return Ok(false),
            }
        };
        let Session {
            instance, module, ..
        } = self.session;
        // SAFETY: the tables are those that have just been linked, and each earlier task has succeeded.
        let started = instance.link(module).and_then(|()| unsafe {
            Debuggee::start(&mut instance.runtime, &self.program, task.function)
        });
        match started {
            Ok(mut debuggee) => {
                debuggee.watch().is_woken = Some(self.is_woken.clone());
                self.running = Some((task, debuggee));
                Ok(true)
            }
            Err(failure) => self.finish_task(task, Err(failure)).map(|()| false),
        }
    }

    fn finish_task(&mut self, task: Task, outcome: Outcome<()>) -> Result<(), Stop> {
        self.running = None;
        let outcome = self.session.instance.runtime.finish(outcome);
        if task.test.is_none() {
            let function = task.function;
            (self.session).settle(self.unit, Script { function }, &outcome);
        }
        outcome.map_err(|failure| {
            self.pending.clear();
            self.explain(&self.program, &failure)
        })
    }

    /// `program` has the functions that ran.
    fn explain(&self, program: &Program, failure: &runtime::Failure) -> Stop {
        let frames = failure.trace().iter();
        let trace = frames.flat_map(|&(function, site)| program[function].trace(site));
        let (limits, origin) = (self.settings.0, self.unit.module());
        Stop::explain_trace(&self.session.program, trace, limits, origin, failure).0
    }
}

impl Drop for Debugger<'_> {
    fn drop(&mut self) {
        let running = self.running.as_ref().map(|&(task, _)| task);
        if let Some(task) = running.or(self.pending.front().copied()) {
            // Whoever gives up a run has no use for the reason that it ended.
            _ = self.finish_task(task, Err(FailureKind::Interrupt.into()));
        }
        let runtime = &mut self.session.instance.runtime;
        runtime.set_limits(self.settings.0);
        runtime.set_buffered(self.settings.1);
    }
}

impl Waker {
    /// It only stores to an atomic, so a signal handler may call it.
    pub fn wake(&self) {
        self.0.store(true, Ordering::SeqCst);
    }
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        Self::Reason(match stop {
            Stop::Error(report) => return Self::Report(report),
            Stop::Interrupted(_) => "the expression was interrupted".to_owned(),
            Stop::Exit(code) => {
                format!("the expression called `exit({code})`, which ended only it")
            }
            Stop::Output(error) => format!("cannot write the expression's output: {error}"),
        })
    }
}

impl fmt::Display for Refusal {
    /// One line.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reason(reason) => f.write_str(reason),
            Self::Report(report) => {
                let first = report.diagnostics().iter().find(|it| it.is_error());
                f.write_str(first.map_or("", |it| &it.message))
            }
        }
    }
}
