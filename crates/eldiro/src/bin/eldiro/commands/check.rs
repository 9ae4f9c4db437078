//! `eldiro check`

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use diagnostics::{Diagnostic, Label, Report, Span, TextRange};
use engine::stdio::Stdout;
use engine::{Session, Stop};
use repl::Console;
use serde_json::{Value, json};

use crate::failure::{Failure, Result};
use crate::files::{self, real_path};
use crate::host::Declarations;
use crate::settings::Settings;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, or folders to search for `.eld` files; `-` is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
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
    let mut checker = Checker {
        settings,
        terminal: (args.format == Format::Text).then_some(terminal),
        reports: Vec::new(),
        is_any_unreadable: false,
        checked: HashSet::new(),
        told: HashSet::new(),
        declarations: Declarations::default(),
        latest: None,
    };
    for path in &args.paths {
        match path.is_dir() {
            true => checker.folder(path),
            false => checker.file(path),
        }
    }
    // The process is about to end, which frees the trees faster than walking them would.
    std::mem::forget(checker.latest);

    if args.format == Format::Json {
        print_json(&checker.reports)?;
    }
    if checker.is_any_unreadable {
        Err(Failure::Files)
    } else if checker.reports.iter().any(Report::has_errors) {
        Err(Failure::Program)
    } else {
        Ok(())
    }
}

struct Checker<'a> {
    settings: &'a Settings,
    /// Where to print each report as soon as it is made.
    terminal: Option<Terminal>,
    reports: Vec<Report>,
    is_any_unreadable: bool,
    /// The real paths of the files that have been checked, as entries or as modules.
    checked: HashSet<PathBuf>,
    /// Two of the files may import one module, even by different paths. Its faults are told once.
    told: HashSet<(PathBuf, TextRange, String)>,
    declarations: Declarations,
    latest: Option<Session>,
}

impl Checker<'_> {
    /// A module may make sense only within its program, so one that has been imported is not checked
    /// again by itself. Imports lead down from an entry, so the shallowest files go first.
    fn folder(&mut self, folder: &Path) {
        let mut paths = match files::expand(&[folder.to_owned()]) {
            Ok(paths) => paths,
            Err(failure) => return self.unreadable(failure),
        };
        paths.sort_by_key(|path| (path.iter().count(), !path.ends_with("main.eld")));
        for path in paths {
            if !self.checked.contains(&real_path(&path)) {
                self.file(&path);
            }
        }
    }

    fn file(&mut self, path: &Path) {
        let source = match files::read(path) {
            Ok((source, _)) => source,
            Err(failure) => return self.unreadable(failure),
        };
        self.latest = None;
        let declarations = Some(&mut self.declarations);
        let (session, unit) =
            match files::check_in_place(self.settings, path, &source, declarations) {
                Ok(checked) => checked,
                Err(stop) => return stop.into_report().into_iter().for_each(|it| self.add(it)),
            };
        let hir = session.db().hir;
        let names = hir.own_modules().map(|module| hir.file_name(module.file()));
        let real_paths: HashMap<_, _> = names.map(|it| (it, real_path(it.as_ref()))).collect();

        let late = match unit.report().has_errors() {
            true => None,
            false => session
                .compiler()
                .check_instantiations(session.program(), &unit)
                .err()
                .and_then(Stop::into_report),
        };
        for mut report in [unit.into_report()].into_iter().chain(late) {
            report.retain(|file, it| {
                let path = real_paths.get(file.name()).cloned();
                let path = path.unwrap_or_else(|| file.name().into());
                self.told
                    .insert((path, it.primary.span.range, it.message.clone()))
            });
            self.add(report);
        }
        self.checked.extend(real_paths.into_values());
        self.latest = Some(session);
    }

    fn add(&mut self, report: Report) {
        if let Some(terminal) = self.terminal {
            terminal.report(&report);
        }
        self.reports.push(report);
    }

    fn unreadable(&mut self, failure: Failure) {
        failure.report();
        self.is_any_unreadable = true;
    }
}

/// One diagnostic to a line, each written as it is made, because there may be very many.
fn print_json(reports: &[Report]) -> io::Result<()> {
    let mut out = io::BufWriter::new(Stdout::default());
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
