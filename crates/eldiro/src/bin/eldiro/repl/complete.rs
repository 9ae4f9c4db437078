//! What Tab offers.

use std::fs;

use clap::ValueEnum;
use diagnostics::TextSize;
use ide::Completion;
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
    let start = before.trim_end_matches(is_word).len();
    let mut words = match (code_start(before), split_command(before)) {
        (Some(code), _) => {
            let names = repl.completions(&before[code..]).into_iter();
            let modules = modules(&before[code..start]).unwrap_or_default();
            names.map(|it| it.name).chain(modules).collect()
        }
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

impl Repl {
    /// All that could stand in place of the word that ends the code.
    pub(super) fn completions(&mut self, code: &str) -> Vec<Completion> {
        let found = self.survive_panic(|repl| {
            repl.inspect(code, |repl, unit| {
                ide::completions(repl.session.db(), unit.module(), TextSize::of(code)).1
            })
        });
        found.unwrap_or_default()
    }
}

/// The files and folders that could follow `use` or `use folder::`. The editor queries read no disk.
fn modules(before: &str) -> Option<Vec<String>> {
    let folder = before.trim_start().strip_prefix("use ")?.trim_start();
    let entries = fs::read_dir(format!("./{}", folder.replace("::", "/"))).ok()?;
    let names = entries.flatten().filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        match entry.path().is_dir() {
            true => Some(name),
            false => name.strip_suffix(".eld").map(str::to_owned),
        }
    });
    Some(names.filter(|name| name.chars().all(is_word)).collect())
}

pub(super) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn files(before: &str) -> (usize, Vec<String>) {
    let found = FilenameCompleter::new().complete_path(before, before.len());
    let (start, paths) = found.unwrap_or_default();
    (start, paths.into_iter().map(|it| it.replacement).collect())
}
