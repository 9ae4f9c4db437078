//! Finds the lines of the compiler that offer a fix, by reading its source.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use diagnostics::Diagnostic;
use walkdir::WalkDir;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Origin {
    /// Relative to the workspace.
    file: PathBuf,
    line: u32,
}

impl Origin {
    pub(super) fn of(diagnostic: &Diagnostic) -> Self {
        let origin = diagnostic.fix_origin().unwrap();
        Self {
            file: origin.file().into(),
            line: origin.line(),
        }
    }
}

/// Every line of the compiler that offers a fix.
pub(super) fn all() -> BTreeSet<Origin> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let crates = fs::read_dir(workspace.join("crates"))
        .into_iter()
        .flatten()
        .flatten();
    let crates = crates.filter(|it| it.file_name() != "diagnostics");
    let entries = crates
        .flat_map(|it| WalkDir::new(it.path().join("src")))
        .flatten();
    let mut origins = BTreeSet::new();
    for entry in entries.filter(|it| it.path().extension().is_some_and(|it| it == "rs")) {
        let file = entry.path().strip_prefix(&workspace).unwrap();
        let lines = offering_lines(&fs::read_to_string(entry.path()).unwrap());
        origins.extend(lines.into_iter().map(|line| Origin {
            file: file.to_owned(),
            line,
        }));
    }
    assert!(!origins.is_empty(), "the compiler's sources are missing");
    origins
}

/// A `#[track_caller]` method that offers a fix counts at each of its calls, and not by itself.
fn offering_lines(source: &str) -> Vec<u32> {
    let mut calls = vec![".with_fix(".to_owned(), ".with_edits(".to_owned()];
    let mut source = source.to_owned();
    while let Some(start) = source.find("#[track_caller]") {
        let len = source[start..]
            .find("\n    }\n")
            .unwrap_or(source.len() - start);
        let method = source[start..start + len].to_owned();
        if calls.iter().any(|call| method.contains(call)) {
            let name = method
                .split_once("fn ")
                .unwrap()
                .1
                .split_once('(')
                .unwrap()
                .0;
            calls.push(format!(".{name}("));
        }
        source.replace_range(
            start..start + len,
            &"\n".repeat(method.matches('\n').count()),
        );
    }
    let offers = |line: &str| calls.iter().any(|call| line.contains(call));
    let lines = source.lines().zip(1..);
    lines
        .filter(|(line, _)| offers(line))
        .map(|(_, number)| number)
        .collect()
}
