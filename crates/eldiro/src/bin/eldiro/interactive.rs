//! Connects the `repl` crate to standard input, the terminal and the disk.

mod disk;
mod editor;
mod viewport;

use std::io::{self, IsTerminal};

use engine::cause;
use engine::stdio::Stdin;
use repl::{Config, Error, Repl, Splitter};
use views::Stage;

use crate::commands::{stage_parser, stopped};
use crate::failure::{Failure, Result, complain};
use crate::interrupt::{Then, stop_on_ctrl_c};
use crate::settings::Settings;
use crate::terminal::Terminal;

#[derive(clap::Args)]
#[command(next_help_heading = "REPL")]
pub(crate) struct Args {
    /// What to print for each input, from tokens,cst,ast,hir,types,mir,bytecode,asm [default: cst,ast,hir]
    #[arg(
        long,
        value_name = "STAGES",
        value_delimiter = ',',
        value_parser = stage_parser(),
        hide_possible_values = true
    )]
    show: Vec<Stage>,
    /// Print only values: no stages, and no echo of definitions
    #[arg(short, long)]
    quiet: bool,
}

pub(crate) fn run(args: Args, settings: Settings, terminal: Terminal) -> Result {
    let mut shown = args.show;
    if shown.is_empty() && !args.quiet {
        shown.extend(Stage::TREES);
    }
    for stage in &shown {
        stage
            .require_available(views::Format::Text)
            .map_err(Failure::Usage)?;
    }
    let config = Config {
        options: settings.options(),
        shown: shown.into_iter().collect(),
        is_quiet: args.quiet,
    };
    let repl = Repl::new(config, Box::new(terminal), Box::new(disk::Disk));
    if !io::stdin().is_terminal() {
        return read_pipe(repl, terminal);
    }
    if !args.quiet {
        editor::greet(terminal)?;
    }
    editor::converse(repl, terminal)
}

/// Answers every input, and fails at the end if any of them did.
fn read_pipe(mut repl: Repl, terminal: Terminal) -> Result {
    let mut splitter = Splitter::default();
    let mut outcome = Ok(());
    stop_on_ctrl_c(repl.session(), Then::Exit);
    while !repl.has_quit()
        && let Some(text) = splitter.next_input(read_line)?
    {
        match answer(&mut repl, terminal, &text, Then::Exit) {
            Ok(()) => {}
            Err(Failure::Program) => outcome = Err(Failure::Program),
            Err(failure) => return Err(failure),
        }
    }
    outcome
}

/// Answers one input and prints its error. After [`Failure::Program`] the REPL can go on.
fn answer(repl: &mut Repl, terminal: Terminal, text: &str, on_ctrl_c: Then) -> Result {
    let result = repl.handle(text);
    // The input may have been `:reset`, which makes a new session.
    stop_on_ctrl_c(repl.session(), on_ctrl_c);
    result.map_err(|error| match error {
        Error::Stopped(stop) => stopped(terminal, stop),
        Error::Usage(message) => {
            complain(&message);
            Failure::Program
        }
    })
}

/// It reads no further than the line, because the inputs may read from standard input too.
fn read_line() -> Result<Option<String>> {
    let mut stdin = Stdin::new();
    let number = stdin.position().line;
    let unreadable = |cause: &str| {
        Failure::Usage(format!(
            "cannot read line {number} of standard input: {cause}"
        ))
    };
    let bytes = stdin
        .read_line()
        .map_err(|error| unreadable(&cause(&error)))?;
    let line = String::from_utf8(bytes).map_err(|_| unreadable("it is not UTF-8"))?;
    Ok((!line.is_empty()).then_some(line))
}
