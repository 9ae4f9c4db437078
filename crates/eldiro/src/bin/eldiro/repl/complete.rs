//! What Tab offers.

use clap::ValueEnum;
use rustyline::completion::FilenameCompleter;

use super::Repl;
use super::command::{self, Argument, COMMANDS};
use crate::view::Stage;

/// Where the code in a line starts: after the command if there is one, and nowhere if that takes none.
pub(super) fn code_start(line: &str) -> Option<usize> {
    match split_command(line) {
        None if line.trim_start().starts_with(':') => None,
        None => Some(0),
        Some((Argument::Code | Argument::OptionalCode | Argument::Name, start)) => Some(start),
        Some(_) => None,
    }
}

/// What the line's command takes, and where that starts.
fn split_command(line: &str) -> Option<(Argument, usize)> {
    let text = line.trim_start().strip_prefix(':')?;
    let (name, rest) = text.split_once(char::is_whitespace)?;
    Some((command::find(name)?.argument, line.len() - rest.len()))
}

/// The start of the word that ends `before`, and what could stand in its place.
pub(super) fn complete(repl: &mut Repl, before: &str) -> (usize, Vec<String>) {
    let start = before
        .trim_end_matches(|c: char| c.is_alphanumeric() || c == '_')
        .len();
    let mut words = match (code_start(before), split_command(before)) {
        (Some(code), _) => repl.inspect(&before[code..], |repl, _| {
            repl.session
                .db()
                .hir
                .input_names()
                .into_iter()
                .map(|it| it.0.to_string())
                .chain(syntax::KEYWORDS.iter().map(|it| it.to_string()))
                .collect()
        }),
        (None, Some((Argument::File, _))) => return files(before),
        (None, Some((Argument::Stages, _))) => {
            let stages = Stage::value_variants().iter().map(|stage| stage.name());
            stages.chain(["all".to_owned()]).collect()
        }
        (None, Some((Argument::DiagnosticCode, _))) => diagnostics::explanations()
            .map(|it| it.code.to_owned())
            .collect(),
        (None, Some(_)) => Vec::new(),
        (None, None) => COMMANDS.iter().map(|it| format!("{} ", it.name)).collect(),
    };
    words.retain(|word| word.starts_with(&before[start..]));
    words.sort();
    words.dedup();
    (start, words)
}

fn files(before: &str) -> (usize, Vec<String>) {
    let found = FilenameCompleter::new().complete_path(before, before.len());
    let (start, paths) = found.unwrap_or_default();
    (start, paths.into_iter().map(|it| it.replacement).collect())
}
