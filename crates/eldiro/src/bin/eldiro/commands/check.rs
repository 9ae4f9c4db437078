//! `eldiro check`

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use diagnostics::{Diagnostic, Label, Report, Span};
use engine::Stop;
use serde_json::{Value, json};

use super::stopped;
use crate::failure::{Failure, Result};
use crate::files;
use crate::settings::Settings;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Entry files, each checked with the modules that it imports; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// For people, on standard error
    Text,
    /// An array with every diagnostic, its ranges and its fix, on standard output
    Json,
}

pub(super) fn run(args: Args, settings: &Settings, terminal: Terminal) -> Result {
    let mut reports = Vec::new();
    // Two of the files may import one module, whose faults are then told once.
    let mut told = HashSet::new();
    let mut is_any_unreadable = false;
    for (index, path) in args.files.iter().enumerate() {
        let (source, mut loader) = match files::read(path) {
            Ok(read) => read,
            Err(failure) => {
                failure.report();
                is_any_unreadable = true;
                continue;
            }
        };
        let mut session = settings.session(Vec::new());
        let unit = session
            .add_file(source, &mut loader)
            .map_err(|stop| stopped(terminal, stop))?;
        let late = match (!unit.report().has_errors()).then(|| session.check_instances(&unit)) {
            Some(Err(Stop::Error(report))) => Some(report),
            _ => None,
        };
        for mut report in [unit.into_report()].into_iter().chain(late) {
            report.retain(|file, it| {
                told.insert((
                    file.name().to_owned(),
                    it.primary.span.range,
                    it.message.clone(),
                ))
            });
            if args.format == Format::Text {
                terminal.report(&report);
            }
            reports.push(report);
        }
        if index + 1 == args.files.len() {
            // The process is about to end, which frees the trees faster than walking them would.
            std::mem::forget(session);
        }
    }

    if args.format == Format::Json {
        print_json(&reports)?;
    }
    if is_any_unreadable {
        Err(Failure::Files)
    } else if reports.iter().any(Report::has_errors) {
        Err(Failure::Program)
    } else {
        Ok(())
    }
}

/// One diagnostic to a line, each written as it is made, because there may be very many.
fn print_json(reports: &[Report]) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    write!(out, "[")?;
    let mut separator = "\n";
    for report in reports {
        for diagnostic in report.diagnostics() {
            write!(out, "{separator}{}", to_json(report, diagnostic))?;
            separator = ",\n";
        }
    }
    writeln!(out, "]")?;
    out.flush()
}

fn to_json(report: &Report, diagnostic: &Diagnostic) -> Value {
    let place = |span: Span, key: &str, text: &str| {
        let file = report.file(span.file);
        let [start, end] = [span.range.start(), span.range.end()].map(|offset| {
            let position = file.position(offset);
            json!({ "offset": u32::from(offset), "line": position.line, "column": position.column })
        });
        json!({ "file": file.name(), "range": { "start": start, "end": end }, key: text })
    };
    let label = |label: &Label| place(label.span, "message", &label.message);
    let fix = diagnostic.fix.as_ref().map(|fix| {
        let edits = fix
            .edits
            .iter()
            .map(|edit| place(edit.span, "text", &edit.text));
        json!({ "title": fix.title, "edits": Value::from_iter(edits) })
    });

    let mut primary = label(&diagnostic.primary);
    json!({
        "severity": if diagnostic.is_error() { "error" } else { "warning" },
        "code": diagnostic.code.to_string(),
        "message": diagnostic.message,
        "file": primary["file"].take(),
        "range": primary["range"].take(),
        "label": primary["message"].take(),
        "related": Value::from_iter(diagnostic.secondary.iter().map(label)),
        "notes": diagnostic.notes,
        "help": diagnostic.help,
        "fix": fix,
    })
}
