//! `eldiro fmt`

use std::io::Write;
use std::path::{Path, PathBuf};

use diagnostics::Report;
use engine::cause;
use engine::stdio::Stdout;
use repl::Console;

use crate::failure::{Failure, Result};
use crate::files;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, or folders to search for `.eld` files; `-` is standard input to standard output
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Change nothing; list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

pub(super) fn run(args: Args, terminal: Terminal) -> Result {
    let mut result = Ok(());
    for path in files::expand(&args.paths)? {
        match format_file(&args, terminal, &path) {
            Ok(()) => {}
            Err(Failure::Program) => result = result.and(Err(Failure::Program)),
            Err(unusable @ Failure::Usage(_)) => {
                unusable.report();
                result = Err(Failure::Files);
            }
            Err(other) => return Err(other),
        }
    }
    result
}

fn format_file(args: &Args, terminal: Terminal, path: &Path) -> Result {
    let (source, _) = files::read(path)?;
    let dialect = hir::dialect_of(&source.name, &source.text);
    let formatted = fmt::format_as(dialect, &source.text).map_err(|errors| {
        terminal.report(&Report::new(errors, |_| (&source.name, &source.text)));
        Failure::Program
    })?;

    let mut stdout = Stdout::default();
    if path == "-" && !args.check {
        stdout.write_all(formatted.as_bytes())?;
        Ok(stdout.flush()?)
    } else if formatted == *source.text {
        Ok(())
    } else if args.check {
        writeln!(stdout, "{}", source.name)?;
        Err(Failure::Program)
    } else {
        files::replace(path, formatted.as_bytes()).map_err(|error| {
            Failure::Usage(format!("cannot write `{}`: {}", source.name, cause(&error)))
        })
    }
}
