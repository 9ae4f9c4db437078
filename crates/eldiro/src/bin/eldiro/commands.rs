//! The subcommands, and what several of them share.

mod check;
mod completions;
#[cfg(feature = "dap")]
mod dap;
mod debug;
mod eval;
mod explain;
mod fmt;
#[cfg(feature = "lsp")]
mod lsp;
mod run;
mod running;
mod show;
#[cfg(feature = "spirv")]
mod spirv;
mod test;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use engine::{Stop, Unit};
use repl::Console;
use views::{Format, Stage};

use crate::failure::{Failure, Result, tell_without_waiting};
use crate::settings::Settings;
use crate::terminal::Terminal;

// Only the subcommand that is called has its arguments set up, which shortens every start.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Run a script
    Run(run::Args),
    /// Run some code and print its last value
    Eval(eval::Args),
    /// Report errors and warnings without running anything
    Check(check::Args),
    /// Run `test` blocks
    Test(test::Args),
    /// Run a script or a test in the debugger
    Debug(debug::Args),
    /// Rewrite files in the one style
    Fmt(fmt::Args),
    /// Serve an editor over standard input and output
    #[cfg(feature = "lsp")]
    Lsp(lsp::Args),
    /// Serve an editor's debugger over standard input and output
    #[cfg(feature = "dap")]
    Dap(dap::Args),
    /// Print one stage of the compiler's work on a file
    Show(show::ShowArgs),
    /// Print the steps that one stage takes on a file
    Steps(show::StepsArgs),
    /// Explain how a variable or a function got its type
    Why(show::WhyArgs),
    /// Run a script on the VM, showing each instruction and its effect
    Trace(running::TraceArgs),
    /// Run a script, and show the objects that its variables then lead to
    Heap(running::HeapArgs),
    /// Compile a numeric function to a Vulkan compute shader
    #[cfg(feature = "spirv")]
    Spirv(spirv::Args),
    /// Explain the code of an error or a warning
    Explain(explain::Args),
    /// Print a script that makes a shell complete these commands
    Completions(completions::Args),
}

impl Command {
    pub(crate) fn run(self, settings: &Settings, terminal: Terminal) -> Result {
        match self {
            Self::Run(args) => run::run(args, settings, terminal),
            Self::Eval(args) => eval::run(args, settings, terminal),
            Self::Check(args) => check::run(args, settings, terminal),
            Self::Test(args) => test::run(args, settings, terminal),
            Self::Debug(args) => debug::run(args, settings, terminal),
            Self::Fmt(args) => fmt::run(args, terminal),
            #[cfg(feature = "lsp")]
            Self::Lsp(args) => lsp::run(args),
            #[cfg(feature = "dap")]
            Self::Dap(args) => dap::run(args, settings),
            Self::Show(args) => show::show(args, settings, terminal),
            Self::Steps(args) => show::steps(args, settings, terminal),
            Self::Why(args) => show::why(args, settings, terminal),
            Self::Trace(args) => running::trace(args, settings, terminal),
            Self::Heap(args) => running::heap(args, settings, terminal),
            #[cfg(feature = "spirv")]
            Self::Spirv(args) => spirv::run(args, settings, terminal),
            Self::Explain(args) => explain::run(args, terminal),
            Self::Completions(args) => completions::run(args),
        }
    }
}

/// Reads the name of a stage. The names also appear in `--help` and in the shells' completions.
pub(crate) fn stage_parser() -> impl TypedValueParser<Value = Stage> {
    let values = Stage::ALL.map(|stage| PossibleValue::new(stage.name()).help(stage.description()));
    PossibleValuesParser::new(values).try_map(|name| Stage::named(&name).ok_or("no such stage"))
}

fn format_parser(has_dot: bool) -> impl TypedValueParser<Value = Format> {
    let formats = Format::ALL
        .into_iter()
        .filter(|&it| has_dot || it != Format::Dot);
    let names = PossibleValuesParser::new(formats.map(Format::name));
    names.try_map(|name| Format::named(&name).ok_or("no such format"))
}

/// Prints a unit's errors and warnings, and fails if there are errors.
pub(crate) fn report(terminal: Terminal, unit: &Unit) -> Result {
    terminal.report(unit.report());
    match unit.report().has_errors() {
        true => Err(Failure::Program),
        false => Ok(()),
    }
}

/// Prints why a program stopped early.
pub(crate) fn stopped(terminal: Terminal, stop: Stop) -> Failure {
    let is_timeout = stop.is_timeout();
    match stop {
        Stop::Error(report) if is_timeout => {
            tell_without_waiting(&terminal.render(&report));
            Failure::Program
        }
        Stop::Error(report) => {
            terminal.report(&report);
            Failure::Program
        }
        Stop::Interrupted(report) => {
            // A terminal has just echoed `^C`.
            tell_without_waiting(&format!("\n{}", terminal.render(&report)));
            Failure::Interrupted
        }
        Stop::Exit(code) => Failure::Exit(code),
        Stop::Output(error) => Failure::Output(error),
    }
}
