//! `eldiro show`

use std::io::{self, Write};
use std::path::PathBuf;

use engine::Detail;
use engine::stdio::Stdout;
use repl::Console;
use views::Stage;

use super::{report, stage_parser, stopped};
use crate::failure::{Failure, Result};
use crate::files;
use crate::settings::Settings;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[arg(value_parser = stage_parser())]
    stage: Stage,
    /// The file, or `-` for standard input
    file: PathBuf,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// List the library's functions that the file reaches, too
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    /// A tree for Graphviz
    Dot,
    /// A tree as nested objects
    Json,
}

pub(super) fn run(args: Args, settings: &Settings, terminal: Terminal) -> Result {
    let Args { stage, format, .. } = args;
    if format != Format::Text && !Stage::TREES.contains(&stage) {
        let message = "only `cst`, `ast` and `hir` are trees; the other stages print as text";
        return Err(Failure::Usage(message.to_owned()));
    }
    stage.require_available().map_err(Failure::Usage)?;

    let (source, mut loader) = files::read(&args.file)?;
    let mut session = settings.session(Vec::new());
    let unit = session
        .add_file(source, &mut loader)
        .map_err(|stop| stopped(terminal, stop))?;
    if stage.needs_valid_code() {
        report(terminal, &unit)?;
    }

    let detail = Detail {
        with_library: args.all,
        ..Detail::default()
    };
    let view = stage
        .view(&session, &unit, detail)
        .map_err(|stop| stopped(terminal, stop))?;
    if format == Format::Text {
        terminal.print(view.lines())?;
    } else if let Some(tree) = view.into_tree() {
        let mut out = io::BufWriter::new(Stdout::default());
        match format {
            Format::Dot => views::write_dot(&mut out, &tree)?,
            _ => views::write_json(&mut out, &tree)?,
        }
        out.flush()?;
    }
    if stage.needs_valid_code() {
        return Ok(());
    }

    // A tree is not spoilt by what only a later stage finds.
    let file = unit.module().file();
    let mut report = unit.into_report();
    report.retain(|_, diagnostic| stage.is_spoilt_by(diagnostic, file));
    terminal.report(&report);
    match report.has_errors() {
        true => Err(Failure::Program),
        false => Ok(()),
    }
}
