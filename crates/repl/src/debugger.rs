//! The debugger's commands, as `eldiro debug` and `:debug` read them.
//!
//! [`engine::debugger`] runs the program and answers questions about it. This module turns a line
//! into one of those questions, and the answer into lines:
//!
//! ```text
//! break area if w > 2     prints  breakpoint 1 is at shapes.eld:2, if w > 2
//! continue                prints  stopped at shapes.eld:2, in `area` (breakpoint 1)
//!                                 2 |     w * h
//! print w * h             prints  12: Int
//! ```
//!
//! What it remembers between two commands is only what the user is looking at: a frame, a file, and
//! the rest of a long answer.

mod breakpoints;
mod command;
mod complete;
mod listing;
mod motion;
mod place;
mod stack;
mod values;

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::ops::Range;

use diagnostics::{FileId, SourceFile};
use engine::debugger::{Debugger, Motion, Refusal, ValueId, Waker};
use engine::{Session, Stop, Unit};
use hir::TestId;
use views::{Line, Paint};

pub use complete::Names;

use crate::Console;
use breakpoints::Entry;
use command::{Action, Call};

/// The rows of a long answer that are shown at a time.
const PAGE_LEN: usize = 20;

/// The debugger's ties to its user, besides the [`Console`] that it prints to.
pub trait Prompt {
    /// The next line, or `None` if there are no more. The names are for completing it.
    fn read_command(&mut self, names: Names) -> Option<String>;

    /// Whether somebody types the commands. Only then does an empty line repeat a step.
    fn is_interactive(&self) -> bool;

    /// Shows why a command could not be carried out.
    fn complain(&mut self, message: &str);

    /// Hands over the means to pause the program as it sets off, and `None` once it has stopped.
    fn set_waker(&mut self, waker: Option<Waker>);
}

/// How a debugged program came to an end, unless it was by a [`Stop`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Finished,
    /// By `quit`, or because the commands ran out.
    Abandoned,
}

/// Runs a unit, and then these tests, under the commands from the prompt.
///
/// A run-time error is shown as it happens, so the stop that is returned for it has an empty report.
pub fn debug(
    console: &dyn Console,
    prompt: &mut dyn Prompt,
    session: &mut Session,
    unit: &Unit,
    tests: &[TestId],
) -> std::result::Result<Ending, Stop> {
    let mut interpreter = Interpreter {
        debugger: session.debug(unit, tests)?,
        console,
        prompt,
        sources: HashMap::new(),
        breakpoints: BTreeMap::new(),
        frame: 0,
        file: unit.module().file(),
        next_listed_line: None,
        rest: None,
        shows_library: false,
        has_failed: false,
        outcome: None,
    };
    interpreter.converse()
}

struct Interpreter<'a> {
    debugger: Debugger<'a>,
    console: &'a dyn Console,
    prompt: &'a mut dyn Prompt,
    /// The files whose lines have been looked for.
    sources: HashMap<FileId, SourceFile>,
    /// By their numbers.
    breakpoints: BTreeMap<u32, Entry>,
    /// The selected frame, where 0 is the innermost.
    frame: usize,
    /// The file that a bare line number refers to.
    file: FileId,
    /// Where `list` goes on in that file.
    next_listed_line: Option<usize>,
    /// What `more` shows.
    rest: Option<Rest>,
    shows_library: bool,
    has_failed: bool,
    outcome: Option<std::result::Result<Ending, Stop>>,
}

/// The rows of a long answer that have not been shown.
enum Rest {
    Frames(Range<usize>),
    Parts(ValueId, Range<usize>),
}

/// Why a command failed. None of it has been printed.
enum Error {
    Refused(Refusal),
    /// The console takes no more, which ends the session.
    Output(io::Error),
}

type Result<T = ()> = std::result::Result<T, Error>;

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

fn refusal(reason: impl Into<String>) -> Error {
    Refusal::Reason(reason.into()).into()
}

impl Interpreter<'_> {
    fn converse(&mut self) -> std::result::Result<Ending, Stop> {
        let mut result = self.start();
        let mut repeatable = None;
        loop {
            match result {
                Ok(()) => {}
                Err(Error::Refused(refusal)) => self.explain(&refusal),
                Err(Error::Output(error)) => return Err(Stop::Output(error)),
            }
            if let Some(outcome) = self.outcome.take() {
                return outcome;
            }
            let names = self.names();
            let text = self.prompt.read_command(names);
            let text = text.as_deref().unwrap_or("quit");
            result = match command::parse(text) {
                Ok(Some(call)) => {
                    repeatable = call.again().filter(|_| self.prompt.is_interactive());
                    self.execute(call)
                }
                Ok(None) => repeatable.map_or(Ok(()), |call| self.execute(call)),
                Err(error) => {
                    repeatable = None;
                    Err(error)
                }
            };
        }
    }

    fn execute(&mut self, call: Call<'_>) -> Result {
        let argument = call.argument;
        match call.command.action {
            Action::Break => self.add_breakpoint(argument),
            Action::Breakpoints => self.print_breakpoints(),
            Action::Delete => self.delete_breakpoints(argument),
            Action::Continue => self.go(1, |_| Motion::Continue),
            Action::Step => self.go(call.count_or(1)?, |_| Motion::StepIn),
            Action::Next => self.go(call.count_or(1)?, Motion::StepOver),
            Action::Finish => self.go(1, Motion::StepOut),
            Action::StepInstruction => self.go(call.count_or(1)?, |_| Motion::Instruction),
            Action::Print => self.print_expression(argument),
            Action::Locals => self.print_locals(),
            Action::Globals => self.print_globals(),
            Action::Registers => self.print_registers(),
            Action::More => self.print_more(call.count_or(PAGE_LEN)?),
            Action::Backtrace => self.print_backtrace(call.count_or(PAGE_LEN)?),
            Action::Up => self.up(call.count_or(1)?),
            Action::Down => self.down(call.count_or(1)?),
            Action::Frame => self.select_frame(call.number()?.unwrap_or(self.frame)),
            Action::List => self.list(argument),
            Action::Library => self.set_library(argument),
            Action::Help => self.print(command::help()),
            Action::Quit => {
                self.quit();
                Ok(())
            }
        }
    }

    fn print_more(&mut self, count: usize) -> Result {
        match self.rest.take() {
            Some(Rest::Frames(frames)) => self.print_frames(frames, count),
            Some(Rest::Parts(value, parts)) => self.print_parts(value, parts, count),
            None => Err(refusal(
                "there is no more to show; `more` follows `print` or `backtrace`",
            )),
        }
    }

    fn explain(&mut self, refusal: &Refusal) {
        match refusal {
            Refusal::Report(report) => self.console.report(report),
            Refusal::Reason(reason) => self.prompt.complain(reason),
        }
    }

    fn print(&self, lines: impl IntoIterator<Item = Line>) -> Result {
        let printed = self.console.print_lines(&mut lines.into_iter());
        printed.map_err(Error::Output)
    }

    fn remark(&self, text: impl Into<String>) -> Result {
        self.print([Line::new(Paint::Faint, text.into())])
    }
}

/// The first `count` rows, and the others.
fn split_page(rows: Range<usize>, count: usize) -> (Range<usize>, Range<usize>) {
    let end = rows.start + count.min(rows.len());
    (rows.start..end, end..rows.end)
}
