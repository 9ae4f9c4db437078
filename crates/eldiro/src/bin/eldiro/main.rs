//! The `eldiro` command: the REPL, and one module for each subcommand.
//!
//! This binary is where Eldiro meets the terminal, the signals and the files that a command names.
//! `eldiro run a.eld` is parsed here into a [`Command`], whose module reads the file, has `engine`
//! check and run it, and prints what comes back. With no subcommand, [`interactive`] feeds the
//! `repl` crate from a line editor or a pipe.
//!
//! Results go to standard output and diagnostics to standard error. [`failure`] holds the exit codes.

#![forbid(unsafe_code)]

mod commands;
mod failure;
mod files;
mod host;
mod interactive;
mod interrupt;
mod invocation;
mod settings;
mod terminal;

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Args, FromArgMatches, Parser, Subcommand};

use crate::commands::Command;
use crate::failure::{Failure, Result};
use crate::settings::Settings;
use crate::terminal::Terminal;

const USAGE: &str = "\
eldiro [OPTIONS]                 open the REPL
       eldiro [OPTIONS] FILE [ARGS]...  run a script
       eldiro COMMAND ...";

const EXAMPLES: &str = "\
Examples:
  eldiro                            a REPL that prints the CST, AST and HIR of each input
  eldiro -q                         a REPL that prints values only
  eldiro --show mir,bytecode        a REPL that prints other stages
  eldiro game.eld easy              run a script with an argument
  eldiro eval '(1..=100).sum()'     print one value
  eldiro show hir a.eld --format dot | dot -Tpng -o a.png
  eldiro steps infer a.eld          each step of type inference
  eldiro test . --filter parse      run some of the tests under this folder
  eldiro debug game.eld easy        stop a script, and look at it
  eldiro explain E0301              what an error means, and how to mend it";

/// Eldiro: a small, statically typed language with nothing hidden.
#[derive(Parser)]
#[command(name = "eldiro", version, override_usage = USAGE, after_help = EXAMPLES)]
#[command(max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
struct Flags {
    #[command(flatten)]
    repl: interactive::Args,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    terminal: Terminal,
}

fn main() -> ExitCode {
    run().map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run() -> Result {
    let Cli { command, flags } = match parse(env::args_os().collect()) {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => error.exit(),
        Err(help) => return Ok(help.print()?),
    };
    if let Some(timeout) = flags.settings.options().limits.time {
        failure::STDERR_TIMEOUT.get_or_init(|| timeout);
    }
    match command {
        Some(command) => command.run(&flags.settings, flags.terminal),
        None => interactive::run(flags.repl, flags.settings, flags.terminal),
    }
}

/// `eldiro FILE` is short for `eldiro run FILE`. A word that looks like no file is more likely a
/// mistyped command, and keeps clap's suggestion.
fn parse(mut args: Vec<OsString>) -> std::result::Result<Cli, clap::Error> {
    if args
        .get(1)
        .is_some_and(|word| Path::new(word).extension().is_some_and(|it| it == "eld"))
    {
        args.insert(1, "run".into());
    }
    if let Some(cli) = parse_quickly(&args) {
        return Ok(cli);
    }
    let error = match Cli::try_parse_from(&args) {
        Err(error) if error.kind() == ErrorKind::InvalidSubcommand => error,
        other => return other,
    };
    let word = error.get(clap::error::ContextKind::InvalidSubcommand);
    let word = word.map(ToString::to_string).unwrap_or_default();
    if !(word.contains(['.', '/', '\\']) || word == "-" || Path::new(&word).exists()) {
        return Err(error);
    }
    args.insert(1, "run".into());
    Cli::try_parse_from(args)
}

/// Clap copies the flags into every subcommand, which is a twentieth of the time of a short run. So it
/// first gets only those that are mentioned. Help and errors need them all, and are left to the caller.
fn parse_quickly(args: &[OsString]) -> Option<Cli> {
    let all = Command::augment_subcommands(clap::Command::new("eldiro"));
    let mentioned = all
        .get_subcommands()
        .filter(|it| args.iter().any(|arg| arg == it.get_name()));
    let command = Flags::augment_args(clap::Command::new("eldiro")).subcommands(mentioned.cloned());
    Cli::from_arg_matches_mut(&mut command.try_get_matches_from(args).ok()?).ok()
}
