//! The REPL: for each input, the stages that are shown, its diagnostics, and then its value.

mod answer;
mod command;
mod complete;
mod doc;
mod editor;
mod ending;
mod execute;
mod names;
mod piped;
mod script;
#[cfg(feature = "spirv")]
mod spirv;
mod trace;

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind};

use engine::{Detail, FolderLoader, Session, Source, Stop, Unit};

use crate::commands::{report, stopped};
use crate::failure::{Failure, Result, complain};
use crate::interrupt::{Then, stop_on_ctrl_c};
use crate::settings::Settings;
use crate::terminal::Terminal;
use crate::view::{Line, Paint, Panel, Stage, View, columns};

/// The rows of a stage that are shown unasked, on a terminal and in a pipe.
const MAX_ROWS: usize = 48;
const MAX_PIPED_ROWS: usize = 200;
const MAX_PIPED_WIDTH: usize = 160;

#[derive(clap::Args)]
#[command(next_help_heading = "REPL")]
pub(crate) struct Args {
    /// What to print for each input, from tokens,cst,ast,hir,types,mir,bytecode,asm [default: cst,ast,hir]
    #[arg(
        long,
        value_name = "STAGES",
        value_delimiter = ',',
        hide_possible_values = true
    )]
    show: Vec<Stage>,
    /// Print only values: no stages, and no echo of definitions
    #[arg(short, long)]
    quiet: bool,
}

struct Repl {
    settings: Settings,
    terminal: Terminal,
    session: Session,
    shown: BTreeSet<Stage>,
    is_quiet: bool,
    /// The inputs so far, failed ones included.
    count: usize,
    /// The inputs that ran to their end, for `:save`.
    succeeded: Vec<Unit>,
    /// The latest input and the stages that were shown for it, for a bare `:cst` and its kin.
    latest: Option<(Source, Vec<(Stage, View)>)>,
    has_failed: bool,
    has_quit: bool,
}

pub(crate) fn run(args: Args, settings: Settings, terminal: Terminal) -> Result {
    let shown = match (args.show.is_empty(), args.quiet) {
        (true, false) => Stage::TREES.to_vec(),
        _ => args.show,
    };
    shown
        .iter()
        .try_for_each(|stage| stage.require_available())?;
    let mut repl = Repl {
        session: new_session(&settings),
        settings,
        terminal,
        shown: BTreeSet::from_iter(shown),
        is_quiet: args.quiet,
        count: 0,
        succeeded: Vec::new(),
        latest: None,
        has_failed: false,
        has_quit: false,
    };
    if io::stdin().is_terminal() {
        return editor::converse(repl);
    }

    let mut piped = piped::Piped::default();
    while !repl.has_quit
        && let Some(text) = piped.read()?
    {
        repl.handle(&text)?;
    }
    match repl.has_failed {
        true => Err(Failure::Program),
        false => Ok(()),
    }
}

fn new_session(settings: &Settings) -> Session {
    let session = settings.session(Vec::new());
    match io::stdin().is_terminal() {
        true => stop_on_ctrl_c(&session, Then::Continue),
        false => stop_on_ctrl_c(&session, Then::Exit),
    }
    session
}

impl Repl {
    /// Answers one input or command. Only a failure that ends the REPL is returned.
    fn handle(&mut self, text: &str) -> Result {
        let text = text
            .trim_start_matches('\u{feff}')
            .trim_end_matches(['\r', '\n']);
        let result = self.survive_panic(|repl| match text.trim().strip_prefix(':') {
            _ if text.trim().is_empty() => Ok(()),
            Some(command) => repl.command(command),
            None => repl.input(text),
        });
        match result {
            Ok(()) => return Ok(()),
            Err(Failure::Usage(message)) => complain(&message),
            Err(Failure::Interrupted) if io::stdin().is_terminal() => {}
            Err(Failure::Program | Failure::Files) => {}
            Err(failure) => return Err(failure),
        }
        self.has_failed = true;
        Ok(())
    }

    /// The session guards its own work. This is for the views and commands that ask it questions.
    fn survive_panic<T>(&mut self, action: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        catch_unwind(AssertUnwindSafe(|| action(self))).unwrap_or_else(|payload| {
            self.session.recover();
            let message = cancellation::panic_message(&*payload);
            Err(Failure::Usage(format!("internal error: {message}")))
        })
    }

    fn input(&mut self, text: &str) -> Result {
        let unit = self.add(text)?;
        let mut views = Vec::new();
        for &stage in &self.shown {
            if !(stage.needs_valid_code() && unit.report().has_errors()) {
                // What keeps a listing from being made also keeps the input from running, which says why.
                let view = stage.view(&self.session, &unit, Detail::default());
                views.extend(view.ok().map(|view| (stage, view)));
            }
        }
        let panels = views.iter().map(|(stage, view)| self.panel(*stage, view));
        self.terminal
            .print(columns(panels.collect(), self.terminal.width()))?;
        self.latest = Some((self.source(text), views));
        self.commit(unit, Session::run)
    }

    /// Checks the next input.
    fn add(&mut self, text: &str) -> Result<Unit> {
        self.count += 1;
        self.add_source(self.source(text), FolderLoader::default())
    }

    fn add_source(&mut self, source: Source, mut loader: FolderLoader) -> Result<Unit> {
        self.session.runtime_mut().make_room_for_input();
        let unit = self.session.add_input(source, &mut loader);
        unit.map_err(|stop| stopped(self.terminal, stop))
    }

    /// Checks some code and looks at it, leaving no trace of it in the session.
    fn inspect<T>(&mut self, text: &str, look: impl FnOnce(&Self, &Unit) -> T) -> Result<T> {
        let source = Source {
            name: "<code>".to_owned(),
            text: text.into(),
        };
        let unit = self.add_source(source, FolderLoader::default())?;
        let seen = look(self, &unit);
        self.session.discard(&unit);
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
        run: impl FnOnce(&mut Session, &Unit) -> std::result::Result<(), Stop>,
    ) -> Result {
        report(self.terminal, &unit).inspect_err(|_| self.session.discard(&unit))?;
        let terminal = self.terminal;
        run(&mut self.session, &unit).map_err(|stop| stopped(terminal, stop))?;
        let answer = self.answer(&unit).map_err(|stop| {
            self.session.forget_names(&unit);
            stopped(terminal, stop)
        })?;
        self.succeeded.push(unit);
        Ok(terminal.print(answer)?)
    }

    /// A stage, cut down to what is shown unasked.
    fn panel(&self, stage: Stage, view: &View) -> Panel {
        let (rows, width) = match self.terminal.width() {
            Some(width) => (MAX_ROWS, width),
            None => (MAX_PIPED_ROWS, MAX_PIPED_WIDTH),
        };
        let lines: Vec<_> = view.lines().take(rows + 1).collect();
        let is_cut = lines.len() > rows || lines.iter().any(|line| line.width() > width);
        let lines = lines
            .into_iter()
            .take(rows)
            .map(|line| line.abridged(width));
        let note = Line::new(Paint::Faint, format!("… `:{}` shows all", stage.name()));
        let lines = lines.chain(is_cut.then_some(note)).collect();
        Panel {
            title: stage.title(),
            lines,
        }
    }
}
