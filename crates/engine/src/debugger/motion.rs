//! Running and stepping.
//!
//! A motion becomes a *goal*, and the goal says which waypoints the VM pauses at. At each of them the
//! debugger decides whether to stop or to go on. To step over line 2, in a call that is 3 deep:
//!
//! ```text
//! 1  fn total(xs) {
//! 2      if xs.len() > 0 { log(xs) }      `log(xs)` is further along the same line: go on
//! 3      sum(xs)                          what `log` runs is deeper, and the VM does not pause there
//! 4  }                                    line 3 is 3 deep: stop
//! ```
//!
//! A step that leaves its function stops in the caller, in the middle of the statement that made the
//! call. If that caller is hidden, as `map` is, it goes on to the function's next call, or to a caller that is not.

use std::mem;
use std::sync::atomic::Ordering;

use diagnostics::Report;
use mir::FuncId;
use runtime::{Failure, Outcome};
use vm::{Debuggee, Waypoint};

use super::halt::{Halt, HaltKind, Safety};
use super::points::{Point, Role};
use super::{BreakpointId, Debugger, Instruction, Position, Refusal, Variable};
use crate::Stop;

/// How many statements of the library a pause waits for one of the program's.
const PAUSE_PATIENCE: u32 = 100;

/// A frame is given by its number, and the innermost is 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    Continue,
    /// To the next line of any function. At the start, that is the first statement.
    StepIn,
    /// To the next line of this frame, or back to its caller.
    StepOver(usize),
    /// Until this frame has returned.
    StepOut(usize),
    Instruction,
    /// To the next statement.
    Pause,
    /// Goes on with the motion that [`Event::Woken`] or a breakpoint broke off.
    Unchanged,
}

#[derive(Debug)]
pub enum Event {
    /// A step or a pause is complete.
    Stepped,
    /// A step out is complete, with the result unless that is `()`.
    Returned(Option<Variable>),
    Executed(Instruction),
    /// It may end any motion but that of one instruction.
    Breakpoint(Vec<BreakpointId>),
    /// The condition failed as it ran, which stops the program there.
    BadCondition(BreakpointId, Refusal),
    /// A run-time error or an interrupt. The frames can be looked at, and the next motion ends the run.
    Failed(Report),
    /// The program is at no stop, and has no frames to look at. Breakpoints can be changed.
    Woken,
    Ended(Result<(), Stop>),
}

pub(super) enum Goal {
    End,
    Line {
        depth: usize,
        /// Where the frame at that depth was, unless it is hidden.
        origin: Option<Position>,
        enters: Calls,
    },
    Return {
        depth: usize,
        /// It is known once the first frame has returned, which may be to a hidden one.
        result: Option<Option<Variable>>,
    },
    Pause {
        patience: u32,
    },
}

/// The deeper calls that a step stops in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Calls {
    None,
    /// Those of the closure or generator that the step has left for the library.
    Of(FuncId),
    All,
}

impl Debugger<'_> {
    pub fn resume(&mut self, motion: Motion) -> Event {
        let event = self
            .travel(motion)
            .unwrap_or_else(|stop| Event::Ended(Err(stop)));
        self.session.instance.runtime.rest();
        self.list_frames();
        if matches!(event, Event::Stepped | Event::Returned(_)) {
            self.goal = Goal::End;
        }
        event
    }

    fn travel(&mut self, motion: Motion) -> Result<Event, Stop> {
        if let Some(goal) = self.goal_of(motion) {
            self.goal = goal;
        }
        self.values.clear();
        if motion == Motion::Unchanged && self.has_reached_goal() {
            return Ok(Event::Stepped);
        }
        let mut safety = Safety::Torn;
        if let (Some(halt), Some((task, _))) = (self.halt.take(), &self.running) {
            let task = *task;
            safety = halt.safety;
            self.session.instance.runtime.forget_interrupt();
            match halt.kind {
                HaltKind::Failed(failure) => self.finish_task(task, Err(failure))?,
                HaltKind::Stepped | HaltKind::Paused => self.pass_point(),
                HaltKind::Returned => {}
            }
        }
        loop {
            if self.running.is_none() && !self.start_task()? {
                return Ok(Event::Ended(Ok(())));
            }
            let outcome = match motion {
                Motion::Instruction => self.execute_instruction(safety),
                _ => self.run_task(),
            };
            match outcome {
                Ok(Some(event)) => return Ok(event),
                Ok(None) => self.end_task(Ok(()))?,
                Err(failure) => match self.explain(&self.program, &failure).into_report() {
                    Some(report) => return Ok(self.fail(failure, report)),
                    None => self.end_task(Err(failure))?,
                },
            }
        }
    }

    /// Whether the goal is the very point at which a breakpoint has stopped the run.
    fn has_reached_goal(&mut self) -> bool {
        let (Some(_), Some((_, debuggee))) = (&self.halt, &self.running) else {
            return false;
        };
        let (point, depth) = match debuggee.waypoint() {
            Some(Waypoint::Point(number)) => (self.points.get(number), debuggee.depth()),
            _ => return false,
        };
        point.is_some_and(|point| self.reaches_goal(point, depth).is_some())
    }

    fn goal_of(&self, motion: Motion) -> Option<Goal> {
        // Where there is no such frame, a step goes to the next statement of all.
        let line = |frame: usize, enters: Calls| Goal::Line {
            depth: self.stack.get(frame).map_or(0, |it| it.depth),
            origin: self.frame(frame).and_then(|it| it.position),
            enters: if frame < self.stack.len() {
                enters
            } else {
                Calls::All
            },
        };
        Some(match motion {
            Motion::Continue | Motion::Instruction => Goal::End,
            Motion::StepIn => line(0, Calls::All),
            Motion::StepOver(frame) => line(frame, Calls::None),
            Motion::StepOut(frame) => Goal::Return {
                depth: self.stack.get(frame).map_or(0, |it| it.depth),
                result: None,
            },
            Motion::Pause => Goal::Pause {
                patience: PAUSE_PATIENCE,
            },
            Motion::Unchanged => return None,
        })
    }

    /// Runs the present task to the next event. `None` says that it has ended first.
    fn run_task(&mut self) -> Outcome<Option<Event>> {
        self.arm();
        loop {
            self.drive(Debuggee::run)?;
            let (depth, waypoint) = (self.debuggee().depth(), self.debuggee().waypoint());
            if self.debuggee().has_ended() {
                return Ok(None);
            }
            if self.is_woken.swap(false, Ordering::SeqCst) {
                return Ok(Some(Event::Woken));
            }
            let event = match waypoint {
                Some(Waypoint::Point(number)) => self.reach(number, depth),
                _ if depth <= self.goal.depth() => self.leave_frame()?,
                _ => self.drive(Debuggee::step).map(|()| None)?,
            };
            if event.is_some() {
                return Ok(event);
            }
        }
    }

    /// Tells the VM which waypoints may matter.
    fn arm(&mut self) {
        let is_pausing = matches!(self.goal, Goal::Pause { .. });
        let is_armed = self.points.select(|point| {
            is_pausing
                || self.goal.enters(point) && self.is_shown(point)
                || self.breakpoints.is_at(point)
        });
        if let Some((_, debuggee)) = &mut self.running {
            let watch = debuggee.watch();
            (watch.is_armed, watch.max_depth) = (is_armed, self.goal.depth());
        }
    }

    /// Stops at the sequence point that the run has come to, or else goes past it.
    fn reach(&mut self, number: u32, depth: usize) -> Option<Event> {
        let stop = self.points.get(number).and_then(|point| {
            let (kind, event) = match self.hit_breakpoints(point) {
                Some(event) => (HaltKind::Stepped, event),
                None => (self.reaches_goal(point, depth)?, Event::Stepped),
            };
            let safety = Safety::at(point.is_library);
            Some((Halt { kind, safety }, event))
        });
        let event;
        (self.halt, event) = stop.unzip();
        if event.is_none() {
            self.pass_point();
        }
        event
    }

    fn reaches_goal(&mut self, point: Point, point_depth: usize) -> Option<HaltKind> {
        let is_shown = self.is_shown(point);
        let has_arrived = match self.goal {
            _ if point.role == Role::Brace => false,
            Goal::End | Goal::Return { .. } => false,
            Goal::Pause { ref mut patience } => {
                *patience = patience.saturating_sub(1);
                return (is_shown || *patience == 0).then_some(HaltKind::Paused);
            }
            Goal::Line {
                depth,
                origin: Some(origin),
                ..
            } if depth == point_depth => {
                let position = self.points.position(self.hir(), point.span)?;
                position.line != origin.line
                    || position.column <= origin.column
                    || point.role == Role::OneLineBody
            }
            Goal::Line { depth, .. } => {
                is_shown && (point_depth <= depth || self.goal.enters(point))
            }
        };
        has_arrived.then_some(HaltKind::Stepped)
    }

    /// Runs the return of the frame that the goal is in.
    fn leave_frame(&mut self) -> Outcome<Option<Event>> {
        let callee = self.innermost().function;
        self.drive(Debuggee::step)?;
        self.drive(Debuggee::step)?;
        if self.debuggee().has_ended() {
            return Ok(None);
        }
        let (caller, depth) = (self.debuggee().caller(), self.debuggee().depth());
        let is_shown = self.is_listed(caller);
        let (goal, event) = match mem::replace(&mut self.goal, Goal::End) {
            Goal::Return { result, .. } => {
                let result = result.unwrap_or_else(|| self.result(callee, caller, is_shown));
                let goal = Goal::Return {
                    depth,
                    result: Some(result.clone()),
                };
                (goal, Event::Returned(result))
            }
            Goal::Line { enters, .. } if enters != Calls::None => {
                (Goal::line(depth, enters), Event::Stepped)
            }
            _ => (Goal::line(depth, Calls::Of(callee)), Event::Stepped),
        };
        self.goal = goal;
        if !is_shown {
            self.arm();
            return Ok(None);
        }
        self.halt = Some(Halt {
            kind: HaltKind::Returned,
            safety: Safety::at(self.is_in_library(caller)),
        });
        Ok(Some(event))
    }

    /// `safety` is that of the stop before it.
    fn execute_instruction(&mut self, safety: Safety) -> Outcome<Option<Event>> {
        while self.debuggee().waypoint().is_some() {
            self.drive(Debuggee::step)?;
        }
        let (frame, depth) = (self.innermost(), self.debuggee().depth());
        let (instruction, may_tear) = (self.instruction_of(frame), self.may_tear(frame));
        self.drive(Debuggee::step)?;
        if self.debuggee().has_ended() {
            return Ok(None);
        }
        let safety = match (self.debuggee().waypoint(), self.debuggee().depth()) {
            (Some(Waypoint::Point(_)), _) => Safety::at(self.is_in_library(self.innermost())),
            (_, now) if now < depth => Safety::ReadOnly,
            // A function first sets up its variables.
            (_, now) if now > depth || may_tear => Safety::Torn,
            _ => safety.min(Safety::ReadOnly),
        };
        let kind = HaltKind::Stepped;
        self.halt = Some(Halt { kind, safety });
        Ok(Some(Event::Executed(instruction)))
    }

    fn fail(&mut self, failure: Failure, report: Report) -> Event {
        self.session.instance.runtime.forget_interrupt();
        self.halt = Some(Halt {
            kind: HaltKind::Failed(failure),
            // The run will not go on, so it relies on nothing.
            safety: Safety::Free,
        });
        Event::Failed(report)
    }

    /// A step that is under way goes on to the first statement of the next task.
    fn end_task(&mut self, outcome: Outcome<()>) -> Result<(), Stop> {
        match self.goal {
            Goal::Line { .. } => self.goal = Goal::line(0, Calls::All),
            Goal::Return { .. } => self.goal = Goal::End,
            Goal::End | Goal::Pause { .. } => {}
        }
        match self.running {
            Some((task, _)) => self.finish_task(task, outcome),
            None => Ok(()),
        }
    }

    fn is_shown(&self, point: Point) -> bool {
        self.shows_library || !point.is_library
    }

    fn pass_point(&mut self) {
        if let Some((_, debuggee)) = &mut self.running {
            debuggee.pass_point();
        }
    }

    fn drive(
        &mut self,
        motion: fn(&mut Debuggee, &mut runtime::Runtime, &mir::Program) -> Outcome<()>,
    ) -> Outcome<()> {
        let (_, debuggee) = self.running.as_mut().expect("a task is running");
        motion(debuggee, &mut self.session.instance.runtime, &self.program)
    }
}

impl Goal {
    fn line(depth: usize, enters: Calls) -> Self {
        Self::Line {
            depth,
            origin: None,
            enters,
        }
    }

    fn enters(&self, point: Point) -> bool {
        matches!(*self, Self::Line { enters, .. } if enters == Calls::All || enters == Calls::Of(point.function))
    }

    /// That of the frame whose return matters, or else 0.
    fn depth(&self) -> usize {
        match *self {
            Self::Line { depth, .. } | Self::Return { depth, .. } => depth,
            Self::End | Self::Pause { .. } => 0,
        }
    }
}
