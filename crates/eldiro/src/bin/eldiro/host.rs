//! Scripts whose host is not there, and the `*.d.eld` files that stand in for it.
//!
//! A command that runs nothing checks a script against those files. A command that runs it does not
//! read them at all, as they may use the library's unchecked internals. Only once the script has
//! failed to compile are they consulted, to tell a missing host from a mistake.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use diagnostics::{Code, Diagnostic, Report, Span};
use engine::{FolderLoader, Loader, Session, Source, Unit};
use hir::{DECLARATIONS_SUFFIX, Definition, Dialect, ModuleKind};
use repl::Console;

use crate::commands;
use crate::failure::{Failure, Result, complain};
use crate::files::real_path;
use crate::terminal::Terminal;

/// A file's source, or why it cannot be read.
type Reading = std::result::Result<Source, String>;

/// The declarations in each folder that has been asked about, as many scripts share a folder.
#[derive(Default)]
pub(crate) struct Declarations(HashMap<PathBuf, Vec<(PathBuf, Reading)>>);

/// Loads a script's modules, and the declarations in the same folders.
pub(crate) struct HostedLoader {
    modules: FolderLoader,
    declarations: Vec<Reading>,
}

impl Declarations {
    pub(crate) fn loader(&mut self, entry: &Source, modules: FolderLoader) -> HostedLoader {
        let mut files: Vec<(PathBuf, Reading)> = Vec::new();
        for folder in modules.folders() {
            let in_folder = self.0.entry(folder.clone());
            for file in in_folder.or_insert_with(|| read_folder(folder)) {
                if files.iter().all(|(path, _)| *path != file.0) {
                    files.push(file.clone());
                }
            }
        }
        // The entry may be one of them, and then keeps the name that the user gave it.
        if is_declarations(entry) {
            let path = real_path(entry.name.as_ref());
            match files.iter_mut().find(|it| it.0 == path) {
                Some(file) => file.1 = Ok(entry.clone()),
                None => files.push((path, Ok(entry.clone()))),
            }
        }
        HostedLoader {
            modules,
            declarations: files.into_iter().map(|(_, reading)| reading).collect(),
        }
    }
}

impl HostedLoader {
    pub(crate) fn has_host(&self) -> bool {
        !self.declarations.is_empty()
    }
}

impl Loader for HostedLoader {
    fn load(&mut self, path: &[&str]) -> std::result::Result<Option<Source>, String> {
        self.modules.load(path)
    }

    fn declarations(&mut self) -> Vec<Reading> {
        self.declarations.clone()
    }
}

pub(crate) fn is_declarations(source: &Source) -> bool {
    hir::dialect_of(&source.name, &source.text) == Dialect::Declarations
}

/// Each file with its real path, by name. A folder that cannot be listed has none.
fn read_folder(folder: &Path) -> Vec<(PathBuf, Reading)> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter();
    let names = entries.flatten().flatten().map(|it| it.file_name());
    let names = names.filter(|name| {
        let name = name.as_encoded_bytes();
        name.ends_with(DECLARATIONS_SUFFIX.as_bytes()) && !name.starts_with(b".")
    });
    // Reading a pipe could wait for ever.
    let mut paths = Vec::from_iter(names.map(|it| folder.join(it)).filter(|it| it.is_file()));
    paths.sort();
    let read = |path: PathBuf| match engine::read_file(&path) {
        Ok(source) if !is_declarations(&source) => None,
        reading => Some((real_path(&path), reading.map_err(|it| it.to_string()))),
    };
    paths.into_iter().filter_map(read).collect()
}

/// Prints the errors and warnings of a script that is about to run, and fails if there are errors.
/// `check_with_host` checks it as `eldiro check` would, if it can.
pub(crate) fn require_runnable(
    terminal: Terminal,
    source: &Source,
    unit: &Unit,
    check_with_host: impl FnOnce() -> Option<(Session, Unit)>,
) -> Result {
    if unit.report().has_errors() {
        if is_declarations(source) {
            let name = &source.name;
            complain(&format!(
                "`{name}` declares what a host gives to its scripts, and has nothing to run"
            ));
            return Err(Failure::Program);
        }
        let hosted = check_with_host();
        if let Some(report) = hosted.and_then(|it| blame_the_host(unit.report(), &it.0, &it.1)) {
            terminal.report(&report);
            return Err(Failure::Program);
        }
    }
    commands::report(terminal, unit)
}

/// If any error in `alone` is about a name of the host, one error for all those names, and then
/// the errors that the host would not cure.
fn blame_the_host(alone: &Report, session: &Session, hosted: &Unit) -> Option<Report> {
    let hir = session.db().hir;
    let mut errors = HashMap::<_, Vec<_>>::new();
    for error in alone.diagnostics().iter().filter(|it| it.is_error()) {
        let Span { file, range } = error.primary.span;
        errors
            .entry(alone.file(file).name())
            .or_default()
            .push(range);
    }
    let is_of_host = |def: Definition| {
        def.module()
            .is_some_and(|it| hir.kind(it) == ModuleKind::Host)
    };
    let mut uses = Vec::new();
    for module in hir.own_modules() {
        let Some(blamed) = errors.get(hir.file_name(module.file())) else {
            continue;
        };
        let of_host = hir.references(module).filter(|it| is_of_host(it.def));
        uses.extend(of_host.map(|it| (Span::new(module.file(), it.range), it.def, blamed)));
    }
    uses.sort_by_key(|(span, ..)| (span.file, span.range.start()));
    let (span, def, _) = uses
        .into_iter()
        .find(|(span, _, blamed)| blamed.iter().any(|it| it.contains_range(span.range)))?;

    let message = format!(
        "`{}` comes from a host, and there is none here",
        hir.qualified_name(def)
    );
    let absent = Diagnostic::new(Code::Error(201), message, span)
        .with_secondary(hir.span(def), "the host declares it here")
        .with_help("run this script from the program that embeds it; `eldiro check` needs no host");
    let others = hosted
        .report()
        .diagnostics()
        .iter()
        .filter(|it| it.is_error());
    Some(
        session
            .program()
            .report([absent].into_iter().chain(others.cloned()).collect()),
    )
}
