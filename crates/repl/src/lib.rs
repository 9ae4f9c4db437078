//! The read-eval-print loop, without the reading: text goes in, and lines come out.
//!
//! For each input [`Repl::handle`] checks the text, prints the stages that are shown, runs the code
//! and prints what it defined and its value. A text that starts with `:` is a command.
//!
//! ```text
//! handle("let a = 20")    prints  a: Int = 20
//! handle("a + 1")         prints  21: Int
//! handle(":type it")      prints  Int
//! handle("b")             returns an error that holds the diagnostic, and leaves no trace
//! ```
//!
//! The crate knows no terminal, standard stream, signal, environment variable or disk. Its caller
//! hands in a [`Console`] and [`Files`], and supplies the line editor, for which [`Draft`],
//! [`highlight_input`] and [`Repl::complete`] do the thinking. The [`debugger`] is built in the same way,
//! and also serves `eldiro debug`.
//!
//! This crate is internal to Eldiro.

#![forbid(unsafe_code)]

mod answer;
mod command;
mod complete;
mod debug;
pub mod debugger;
mod doc;
mod ending;
mod execute;
mod flags;
mod heap;
mod highlight;
mod look;
mod names;
mod panel;
mod ports;
mod save;
#[cfg(feature = "spirv")]
mod spirv;
mod splitter;
mod subject;
mod trace;
mod waiting;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use diagnostics::{Report, Span};
use engine::{Options, Session, Source, Stop, Unit};
use views::{Line, Request, Stage, columns};

pub use complete::code_start;
pub use ending::Draft;
pub use highlight::highlight_input;
pub use ports::{Console, Existing, Files};
pub use splitter::Splitter;

use debug::NoCommands;
use debugger::Prompt;
use panel::panel;
use subject::Text;
use waiting::Waiting;

#[derive(Default)]
pub struct Config {
    pub options: Options,
    /// The stages that are printed for each input.
    pub shown: BTreeSet<Stage>,
    /// Whether to leave out the echo of definitions, and the confirmation of commands.
    pub is_quiet: bool,
}

/// Why an input or a command failed. None of it has been printed.
#[derive(Debug)]
pub enum Error {
    /// A command cannot do what it was asked, and this message says why.
    Usage(String),
    /// The code has errors or did not run to its end, or the console takes no more.
    Stopped(Stop),
}

type Result<T = ()> = std::result::Result<T, Error>;

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

pub struct Repl {
    config: Config,
    console: Rc<dyn Console>,
    files: Box<dyn Files>,
    session: Session,
    waiting: Waiting,
    /// The inputs so far, failed ones included.
    count: usize,
    /// The inputs that ran to their end, for `:save`.
    succeeded: Vec<Unit>,
    /// The names of the inputs that failed as they ran, and whose effects `:save` cannot keep.
    failed_with_effects: Vec<String>,
    /// The latest input, unless it is the last of those that succeeded.
    latest_failure: Option<Text>,
    has_quit: bool,
}

impl Repl {
    pub fn new(config: Config, console: Box<dyn Console>, files: Box<dyn Files>) -> Self {
        Self {
            session: Session::inspectable(config.options, console.host()),
            waiting: Waiting::default(),
            config,
            console: console.into(),
            files,
            count: 0,
            succeeded: Vec::new(),
            failed_with_effects: Vec::new(),
            latest_failure: None,
            has_quit: false,
        }
    }

    /// Answers one input or command. The REPL can go on after any error.
    pub fn handle(&mut self, text: &str) -> Result {
        self.handle_with(text, &mut NoCommands)
    }

    /// As [`handle`](Self::handle), with a prompt at which `:debug` reads its commands.
    pub fn handle_with(&mut self, text: &str, prompt: &mut dyn Prompt) -> Result {
        let text = text
            .trim_start_matches('\u{feff}')
            .trim_end_matches(['\r', '\n']);
        self.survive_panic(|repl| match text.trim().strip_prefix(':') {
            _ if text.trim().is_empty() => Ok(()),
            Some(command) => repl.command(command, prompt),
            None => repl.input(text),
        })
    }

    /// Whether `:quit` has been given.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// The session that runs the inputs, which `:reset` replaces.
    pub fn session(&self) -> &Session {
        &self.session
    }

    fn print(&self, lines: impl IntoIterator<Item = Line>) -> Result {
        let printed = self.console.print_lines(&mut lines.into_iter());
        Ok(printed.map_err(Stop::Output)?)
    }

    /// The session guards its own work. This is for the views and commands that ask it questions.
    fn survive_panic<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        catch_unwind(AssertUnwindSafe(|| action(self))).unwrap_or_else(|payload| {
            self.session.discard();
            let message = cancellation::panic_message(&*payload);
            Err(Error::Usage(format!("internal error: {message}")))
        })
    }

    fn input(&mut self, text: &str) -> Result {
        let unit = self.add(text)?;
        let mut views = Vec::new();
        for &stage in &self.config.shown {
            if !(stage.needs_valid_code() && unit.report().has_errors()) {
                // What keeps a listing from being made also keeps the input from running, which says why.
                let view = stage.view(&self.session, &unit, Request::default());
                views.extend(view.ok().map(|view| (stage, view)));
            }
        }
        let width = self.console.width();
        let panels = views.iter().map(|(stage, view)| panel(*stage, view, width));
        self.print(columns(panels.collect(), width))?;
        self.commit(unit, |session, _, unit| session.run(unit))
    }

    /// Checks the next input.
    fn add(&mut self, text: &str) -> Result<Unit> {
        self.count += 1;
        self.add_latest(self.source(text), None)
    }

    /// Checks a text that is going to run. It counts as failed until it has.
    fn add_latest(&mut self, source: Source, path: Option<&str>) -> Result<Unit> {
        self.latest_failure = Some(Text {
            source: source.clone(),
            path: path.map(str::to_owned),
        });
        self.add_source(source, path)
    }

    /// Checks a text. If it comes from a file, its imports are looked for beside that `path`.
    fn add_source(&mut self, source: Source, path: Option<&str>) -> Result<Unit> {
        Ok(self.add_with_copies(source, path)?.0)
    }

    /// Also returns the waiting statements that were copied in front of the text.
    fn add_with_copies(&mut self, source: Source, path: Option<&str>) -> Result<(Unit, Vec<Span>)> {
        let mut loader = self.files.loader(path);
        let unit = self.session.add_input(source.clone(), &mut *loader)?;
        let mentioned = self.waiting.mentioned_by(self.session.db(), unit.module());
        if mentioned.is_empty() {
            return Ok((unit, Vec::new()));
        }
        self.session.discard();
        let statements = self.waiting.statements_for(self.session.db(), mentioned);
        let unit = self
            .session
            .add_input_after(&statements, source, &mut *loader)?;
        Ok((unit, statements))
    }

    /// Checks some code and looks at it, leaving no trace of it in the session.
    fn inspect<T>(&mut self, text: &str, look: impl FnOnce(&Self, &Unit) -> T) -> Result<T> {
        self.inspect_text(Text::code(text), look)
    }

    fn inspect_text<T>(&mut self, text: Text, look: impl FnOnce(&Self, &Unit) -> T) -> Result<T> {
        let unit = self.add_source(text.source, text.path.as_deref())?;
        let seen = look(self, &unit);
        self.session.discard();
        Ok(seen)
    }

    fn source(&self, text: &str) -> Source {
        Source {
            name: format!("<input {}>", self.count),
            text: text.into(),
        }
    }

    /// Runs a checked input and prints its answer, or else takes it back.
    fn commit(
        &mut self,
        unit: Unit,
        run: impl FnOnce(&mut Session, &dyn Console, &Unit) -> std::result::Result<(), Stop>,
    ) -> Result {
        require_valid(unit.report()).inspect_err(|_| self.session.discard())?;
        self.console.report(unit.report());
        let hir = self.session.db().hir;
        let name = hir.file_name(unit.module().file()).to_owned();
        let may_have_effects = save::may_have_effects(hir, unit.module());
        let ran = run(&mut self.session, &*self.console, &unit);
        self.waiting.update(self.session.db(), &unit);
        let answer = ran
            .and_then(|()| self.answer(&unit).inspect_err(|_| self.session.withdraw()))
            .inspect_err(|_| {
                self.failed_with_effects
                    .extend(may_have_effects.then_some(name))
            })?;
        self.succeeded.push(unit);
        self.latest_failure = None;
        self.print(answer)
    }
}

fn require_valid(report: &Report) -> Result {
    match report.has_errors() {
        true => Err(Stop::Error(report.clone()).into()),
        false => Ok(()),
    }
}
