//! Sets the program going, and tells the client why it has stopped or ended.

use std::mem;
use std::time::Duration;

use engine::debugger::{Event, Motion};
use engine::{Stop, cause};
use serde_json::{Value, json};

use super::{Adapter, Input, Phase, THREAD_ID};
use crate::breakpoints::Hit;
use crate::outbox::Category;
use crate::program::{FAILED, INTERRUPTED, Job, OwnedDebugger, Program};
use crate::request::Error;
use crate::stopped::Stopped;

/// What the client has asked for last, and so the reason of a stop that has no other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    Entry,
    Step,
    Pause,
}

impl Adapter<'_> {
    pub(super) fn resume(&mut self, motion: Motion) -> Result<(), Error> {
        let stopped = match mem::take(&mut self.program) {
            Program::Stopped(stopped) => stopped,
            other => {
                self.program = other;
                return Err(Error::NotStopped);
            }
        };
        self.references = stopped.references.successor();
        self.goal = Goal::Step;
        self.program = match stopped.failure {
            Some(_) => Program::exiting(FAILED),
            None => Program::Ready(Job::Resume(stopped.debugger, motion)),
        };
        Ok(())
    }

    pub(super) fn pause(&mut self) -> Result<(), Error> {
        if self.program.wake() {
            self.goal = Goal::Pause;
        } else if !matches!(self.program, Program::Stopped(_)) {
            return Err("no program is running under the debugger".into());
        }
        Ok(())
    }

    pub(super) fn kill(&mut self) {
        if let Some(interrupt) = &self.interrupt {
            self.program.kill(interrupt);
        }
    }

    /// Does all that follows from the present state, until it must wait for the client or the program.
    pub(super) fn advance(&mut self) {
        if self.phase == Phase::Initializing {
            self.phase = Phase::Configuring;
            self.outbox.event("initialized", json!({}));
        }
        self.program.poll(Duration::ZERO);
        self.place_pending_breakpoints();
        loop {
            self.program = match mem::take(&mut self.program) {
                Program::Ready(job) if self.phase >= Phase::Configured => self.start(job),
                Program::Halted(debugger, event) => self.halt(debugger, event),
                Program::Ending(result) => self.end(result),
                waiting => {
                    self.program = waiting;
                    return;
                }
            };
        }
    }

    fn start(&mut self, job: Job) -> Program {
        if self.phase == Phase::Configured {
            self.phase = Phase::Started;
            let body = json!({ "reason": "started", "threadId": THREAD_ID });
            self.outbox.event("thread", body);
        }
        let inputs = self.inputs.clone();
        job.start(move || _ = inputs.send(Input::Halted))
    }

    fn halt(&mut self, mut debugger: OwnedDebugger, event: Event) -> Program {
        let (mut returned, mut failure) = (None, None);
        let body = match event {
            Event::Ended(result) => return Program::Ending(result),
            Event::Woken if self.goal == Goal::Pause => {
                return Program::Ready(Job::Resume(debugger, Motion::Pause));
            }
            Event::Woken => None,
            Event::Stepped => Some(self.goal.describe()),
            Event::Returned(result) => {
                returned = result;
                Some(self.goal.describe())
            }
            Event::Executed(instruction) => {
                let text = format!("{:>4}  {}", instruction.number, instruction.text);
                self.outbox.print_line(Category::Console, &text);
                Some(self.goal.describe())
            }
            Event::Breakpoint(ids) => {
                let hit = self.breakpoints.hit(&mut debugger, &self.outbox, &ids);
                hit.map(describe_hit)
            }
            Event::BadCondition(id, refusal) => self.breakpoints.stop_at(&[id]).map(|hit| {
                let text = format!("the condition of the breakpoint has failed: {refusal}");
                self.outbox.print_line(Category::Console, &text);
                let mut body = describe_hit(hit);
                body["text"] = text.into();
                body
            }),
            Event::Failed(report) => {
                self.outbox
                    .print_line(Category::Stderr, &report.to_string());
                let error = report.diagnostics().first();
                let text = error.map(|it| it.message.clone()).unwrap_or_default();
                failure = Some(report);
                Some(json!({ "reason": "exception", "text": text }))
            }
        };
        // A log point is as good a place to pause at as any.
        let pause = || (self.goal == Goal::Pause).then(|| self.goal.describe());
        let Some(mut body) = body.or_else(pause) else {
            return Program::Ready(Job::Resume(debugger, Motion::Unchanged));
        };
        body["threadId"] = THREAD_ID.into();
        body["allThreadsStopped"] = true.into();
        self.outbox.event("stopped", body);
        Program::Stopped(Stopped {
            debugger,
            references: mem::take(&mut self.references),
            returned,
            failure,
        })
    }

    fn end(&mut self, result: Result<(), Stop>) -> Program {
        let complain = |text: String, code| {
            self.outbox.print_line(Category::Stderr, &text);
            code
        };
        let code = match result {
            Ok(()) => 0,
            Err(Stop::Exit(code)) => code,
            Err(Stop::Error(report)) => complain(report.to_string(), FAILED),
            Err(Stop::Interrupted(report)) => complain(report.to_string(), INTERRUPTED),
            Err(Stop::Output(error)) => complain(format!("error: {}", cause(&error)), FAILED),
        };
        self.outbox.end_output();
        self.outbox.event("exited", json!({ "exitCode": code }));
        self.outbox.event("terminated", json!({}));
        Program::Ended
    }
}

impl Goal {
    fn describe(self) -> Value {
        let reason = match self {
            Self::Entry => "entry",
            Self::Step => "step",
            Self::Pause => "pause",
        };
        json!({ "reason": reason })
    }
}

fn describe_hit(hit: Hit) -> Value {
    json!({ "reason": hit.reason, "hitBreakpointIds": hit.ids })
}
