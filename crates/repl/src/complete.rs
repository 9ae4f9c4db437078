//! What Tab offers.

use diagnostics::TextSize;
use ide::Completion;
use views::{Pass, Stage};

use crate::command::{self, Argument, COMMANDS};
use crate::{Repl, Result};

/// Where the code in a line starts: after the command if there is one, and nowhere if that takes none.
pub fn code_start(line: &str) -> Option<usize> {
    match split_command(line) {
        None if line.trim_start().starts_with(':') => None,
        None => Some(0),
        Some((
            Argument::Code | Argument::OptionalCode | Argument::Name | Argument::OptionalName,
            start,
        )) => Some(start),
        Some((Argument::Pass, start)) => {
            let (_, code) = line[start..].trim_start().split_once(char::is_whitespace)?;
            Some(line.len() - code.len())
        }
        Some(_) => None,
    }
}

/// What the line's command takes, and where that starts.
fn split_command(line: &str) -> Option<(Argument, usize)> {
    let text = line.trim_start().strip_prefix(':')?;
    let (name, rest) = text.split_once(char::is_whitespace)?;
    Some((command::find(name)?.argument, line.len() - rest.len()))
}

impl Repl {
    /// The start of the word that ends `before`, and what could stand in its place.
    pub fn complete(&mut self, before: &str) -> (usize, Vec<String>) {
        let start = before.trim_end_matches(is_word).len();
        let mut words = match (code_start(before), split_command(before)) {
            (Some(code), _) => {
                let names = self.survive_panic(|repl| repl.completions(&before[code..]));
                let names = names.unwrap_or_default().into_iter().map(|it| it.name);
                names.chain(self.modules(&before[code..start])).collect()
            }
            (None, Some((Argument::File, _))) => return self.files.complete_path(before),
            (None, Some((Argument::Stages, _))) => {
                let stages = Stage::ALL.iter().map(|stage| stage.name());
                stages.chain(["all"]).map(str::to_owned).collect()
            }
            (None, Some((Argument::Pass, _))) => {
                Vec::from(Pass::ALL.map(|pass| format!("{} ", pass.name())))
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

    /// All that could stand in place of the word that ends the code.
    pub(crate) fn completions(&mut self, code: &str) -> Result<Vec<Completion>> {
        self.inspect(code, |repl, unit| {
            ide::completions(repl.session.db(), unit.module(), TextSize::of(code)).1
        })
    }

    /// The files and folders that could follow `use` or `use folder::`, which `ide` cannot know.
    fn modules(&self, before: &str) -> Vec<String> {
        let Some(path) = before.trim_start().strip_prefix("use ") else {
            return Vec::new();
        };
        let mut names = self.files.modules_in(&path.trim_start().replace("::", "/"));
        names.retain(|name| name.chars().all(is_word));
        names
    }
}

pub(crate) fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
