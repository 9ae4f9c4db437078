//! A lint for variables that are never read: `cargo run --example unused_variables -- FILE…`

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use hir::tools::{Definition, DefinitionKind, File, TextRange};

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in env::args_os().skip(1) {
        for line in lint(Path::new(&path)) {
            println!("{line}");
            status = ExitCode::FAILURE;
        }
    }
    status
}

pub(crate) fn lint(path: &Path) -> Vec<String> {
    let text = match fs::read_to_string(path) {
        Ok(text) => text,
        Err(error) => return vec![format!("{}: {error}", path.display())],
    };
    let read = |import: &str| fs::read_to_string(path.with_file_name(import)).ok();
    let file = File::with_imports(&text, read);
    let report = |range: TextRange, message: String| {
        let before = text[..range.start().into()].trim_start_matches('\u{feff}');
        let line = before.split('\n').count();
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        format!("{}:{line}:{column}: {message}", path.display())
    };
    // In broken code, the only use of a variable may be the part that is broken.
    if !file.errors().is_empty() {
        let errors = file.errors().iter();
        return errors
            .map(|it| report(it.range(), format!("error: {it}")))
            .collect();
    }
    let unused = file.definitions().filter(is_unused);
    let message = |it: Definition| format!("unused variable `{}`", it.name());
    unused
        .filter_map(|it| Some(report(it.range()?, message(it))))
        .collect()
}

fn is_unused(it: &Definition) -> bool {
    let is_variable = matches!(
        it.kind(),
        DefinitionKind::Variable | DefinitionKind::Parameter
    );
    let is_exempt = it.is_pub() || it.name().starts_with('_') || it.name() == "self";
    is_variable && !is_exempt && !it.uses().iter().any(|place| place.is_read())
}
