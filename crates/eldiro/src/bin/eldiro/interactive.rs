//! Connects the `repl` crate to standard input, the terminal and the disk.

mod disk;
mod editor;
mod pipe;
mod viewport;

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;

use engine::{Session, cause};
use filedescriptor::{FileDescriptor, StdioDescriptor};
use repl::debugger::Prompt;
use repl::{Config, Error, Repl};
use views::Stage;

use self::editor::LineEditor;
use self::pipe::Pipe;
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

/// Where the commands for debugging this session are read. That is standard input, which the
/// program shares unless it is given a file for its own.
pub(crate) fn debugger_prompt(
    session: &Session,
    terminal: Terminal,
    program_input: Option<&Path>,
) -> Result<Box<dyn Prompt>> {
    let is_terminal = io::stdin().is_terminal();
    let former_input = program_input.map(replace_stdin).transpose()?;
    if is_terminal {
        stop_on_ctrl_c(session, Then::Continue);
        Ok(Box::new(LineEditor::new(terminal)?))
    } else {
        stop_on_ctrl_c(session, Then::Exit);
        Ok(Box::new(Pipe::new(former_input)))
    }
}

/// Makes a file the standard input of this process, and returns the former one.
fn replace_stdin(path: &Path) -> Result<FileDescriptor> {
    let unreadable =
        |cause: String| Failure::Usage(format!("cannot read `{}`: {cause}", path.display()));
    let file = File::open(path).map_err(|error| unreadable(cause(&error)))?;
    FileDescriptor::redirect_stdio(&file, StdioDescriptor::Stdin)
        .map_err(|error| unreadable(error.to_string()))
}

/// Answers every input, and fails at the end if any of them did.
fn read_pipe(mut repl: Repl, terminal: Terminal) -> Result {
    let mut pipe = Pipe::new(None);
    let mut outcome = Ok(());
    stop_on_ctrl_c(repl.session(), Then::Exit);
    while !repl.has_quit()
        && let Some(text) = pipe.next_input()?
    {
        match answer(&mut repl, &mut pipe, terminal, &text, Then::Exit) {
            Ok(()) => {}
            Err(Failure::Program) => outcome = Err(Failure::Program),
            Err(failure) => return Err(failure),
        }
    }
    outcome
}

/// Answers one input and prints its error. After [`Failure::Program`] the REPL can go on.
fn answer(
    repl: &mut Repl,
    prompt: &mut dyn Prompt,
    terminal: Terminal,
    text: &str,
    on_ctrl_c: Then,
) -> Result {
    let result = repl.handle_with(text, prompt);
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
