//! The commands that run the program, and what is said when it stops.

use diagnostics::Report;
use engine::Stop;
use engine::debugger::{BreakpointId, Event, Motion};
use views::{Line, Paint};

use super::values::{instruction_line, typed_value};
use super::{Ending, Interpreter, Result};

impl Interpreter<'_> {
    /// Runs to the first statement. That may be in an imported module, but the lines that the user
    /// has in mind then are those of the file that they named.
    pub(super) fn start(&mut self) -> Result {
        let entry = self.file;
        let event = self.resume(Motion::StepIn);
        self.announce(event, "start")?;
        self.file = entry;
        Ok(())
    }

    /// Makes a motion from the selected frame, so many times or until something else stops it.
    pub(super) fn go(&mut self, count: usize, motion_from: impl Fn(usize) -> Motion) -> Result {
        let mut event = self.resume(motion_from(self.frame));
        for _ in 1..count {
            match &event {
                Event::Stepped => {}
                Event::Executed(ran) => self.print([instruction_line("ran", ran)])?,
                _ => break,
            }
            event = self.resume(motion_from(0));
        }
        self.announce(event, "step")
    }

    fn resume(&mut self, motion: Motion) -> Event {
        self.prompt.set_waker(Some(self.debugger.waker()));
        let event = self.debugger.resume(motion);
        self.prompt.set_waker(None);
        (self.frame, self.rest) = (0, None);
        event
    }

    /// `step_name` is the reason that is given if the event is the end of a step.
    fn announce(&mut self, event: Event, step_name: &str) -> Result {
        match event {
            Event::Stepped => self.print_stop(step_name),
            Event::Returned(result) => {
                if let Some(result) = result {
                    let start = Line::new(Paint::Faint, "returned ");
                    self.print([start.then(typed_value(&result))])?;
                    self.offer_parts(&result)?;
                }
                self.print_stop("finish")
            }
            Event::Executed(ran) => {
                self.print([instruction_line("ran", &ran)])?;
                self.print_stop("instruction")?;
                self.print_registers()
            }
            Event::Breakpoint(ids) => self.print_stop(&breakpoint_names(&ids)),
            Event::BadCondition(id, refusal) => {
                self.explain(&refusal);
                self.print_stop(&format!("the condition of breakpoint {} failed", id.0))
            }
            Event::Failed(report) => {
                self.has_failed = true;
                self.console.report(&report);
                self.print_stop("error")
            }
            Event::Woken => {
                // A terminal has just echoed `^C`.
                self.print([Line::default()])?;
                let event = self.resume(Motion::Pause);
                self.announce(event, "pause")
            }
            Event::Ended(outcome) => self.end(outcome),
        }
    }

    fn print_stop(&mut self, reason: &str) -> Result {
        let Some(frame) = self.debugger.frame(0) else {
            return self.print([Line::new(Paint::Heading, format!("stopped ({reason})"))]);
        };
        let heading = Line::new(Paint::Heading, "stopped ")
            .then(self.whereabouts(&frame))
            .with(Paint::Faint, format!(" ({reason})"));
        self.print([heading])?;
        self.look_at(&frame)
    }

    fn end(&mut self, outcome: std::result::Result<(), Stop>) -> Result {
        match &outcome {
            Ok(()) => self.remark("the program has finished")?,
            Err(Stop::Exit(code)) => self.remark(format!("the program has exited with {code}"))?,
            Err(_) if self.has_failed => self.remark("the program has failed, and cannot go on")?,
            Err(_) => {}
        }
        self.conclude(outcome);
        Ok(())
    }

    /// A program that has failed runs no further, and still ends as that failure.
    pub(super) fn quit(&mut self) {
        if self.has_failed
            && let Event::Ended(outcome) = self.debugger.resume(Motion::Continue)
        {
            self.conclude(outcome);
        } else {
            self.outcome = Some(Ok(Ending::Abandoned));
        }
    }

    fn conclude(&mut self, outcome: std::result::Result<(), Stop>) {
        self.outcome = Some(match outcome {
            Ok(()) => Ok(Ending::Finished),
            Err(Stop::Error(_)) if self.has_failed => Err(Stop::Error(Report::default())),
            Err(Stop::Interrupted(_)) if self.has_failed => {
                Err(Stop::Interrupted(Report::default()))
            }
            Err(stop) => Err(stop),
        });
    }
}

/// `breakpoint 1`, or `breakpoints 1, 3` where several share a place.
fn breakpoint_names(ids: &[BreakpointId]) -> String {
    let numbers = Vec::from_iter(ids.iter().map(|id| id.0.to_string())).join(", ");
    match ids {
        [_] => format!("breakpoint {numbers}"),
        _ => format!("breakpoints {numbers}"),
    }
}
