//! `eldiro trace`, `eldiro heap` and `--gc-log`, which look at a script that runs.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use engine::stdio::Stderr;
use engine::{Host, Session, Stop, Unit};
use repl::Console;
use views::Format;
use views::running::{TraceStyle, heap_lines, log_line, print_trace};

use super::{format_parser, stopped};
use crate::failure::{Failure, Result, tell};
use crate::files;
use crate::interrupt::{Then, stop_on_ctrl_c};
use crate::settings::Settings;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct TraceArgs {
    /// The script, or `-` for standard input
    file: PathBuf,
    #[arg(long, value_parser = format_parser(false), default_value = "text")]
    format: Format,
    /// Show only so many steps, and then run on
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
}

#[derive(clap::Args)]
pub(crate) struct HeapArgs {
    /// The script, or `-` for standard input
    file: PathBuf,
    /// Show only what this variable leads to
    name: Option<String>,
    #[arg(long, value_parser = format_parser(true), default_value = "text")]
    format: Format,
    /// Show up to so many objects, and so many elements of each
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
}

#[derive(clap::Args)]
pub(crate) struct GcLog {
    /// Print a line for each garbage collection on standard error
    #[arg(long)]
    gc_log: bool,
    /// The form of those lines [default: text]
    #[arg(long, value_parser = format_parser(false), requires = "gc_log")]
    format: Option<Format>,
}

pub(super) fn trace(args: TraceArgs, settings: &Settings, terminal: Terminal) -> Result {
    let (mut session, unit) = load(&args.file, args.format, settings, terminal)?;
    let note = "… and so on; without `--limit` every step is shown";
    let style = TraceStyle {
        format: args.format,
        width: terminal.width(),
        limit: args.limit.map(|limit| (limit.get(), note)),
    };
    let result = print_trace(&mut session, &unit, style, |lines| terminal.print(lines));
    result.map_err(|stop| stopped(terminal, stop))
}

pub(super) fn heap(args: HeapArgs, settings: &Settings, terminal: Terminal) -> Result {
    let format = args.format;
    let (mut session, unit) = load(&args.file, format, settings, terminal)?;
    session.keep_variables();
    match session.run(&unit) {
        Ok(()) | Err(Stop::Exit(0)) => {}
        Err(stop) => return Err(stopped(terminal, stop)),
    }
    let heap = session.heap(args.name.as_deref(), args.limit.map(NonZeroUsize::get));
    Ok(terminal.print(heap_lines(&heap.map_err(Failure::Usage)?, format))?)
}

fn load(
    file: &Path,
    format: Format,
    settings: &Settings,
    terminal: Terminal,
) -> Result<(Session, Unit)> {
    let script = files::read(file)?;
    let mut host = Host::process(Vec::new());
    // A program that reads our output could not parse what the script prints.
    if format != Format::Text {
        host.out = Box::new(Stderr::default());
    }
    let mut session = Session::inspectable(settings.options(), host);
    let unit = files::load(&mut session, script, settings, terminal)?;
    stop_on_ctrl_c(&session, Then::Exit);
    Ok((session, unit))
}

impl GcLog {
    pub(super) fn attach(&self, session: &mut Session) {
        if self.gc_log {
            let format = self.format.unwrap_or_default();
            session.watch_collections(move |it| tell(&(log_line(&it, format) + "\n")));
        }
    }
}
