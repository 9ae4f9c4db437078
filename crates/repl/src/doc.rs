//! `:doc`: what the editor's completion list would say about a name.
//!
//! To document `List::pop` we complete that text and pick the candidate named `pop`. To list the
//! members of `List` we complete `List::`. So the REPL and the editor cannot disagree.

use ide::{Completion, Kind};
use views::{Line, Paint, highlight};

use crate::complete::is_word;
use crate::{Error, Repl, Result};

impl Repl {
    /// Takes a name, a path such as `List::pop`, or a member such as `xs.pop`.
    pub(crate) fn print_docs(&mut self, path: &str) -> Result {
        let path = path.strip_suffix("()").unwrap_or(path);
        let name = &path[path.trim_end_matches(is_word).len()..];
        let candidates = self.completions(path)?;
        let found = candidates.iter().find(|it| it.name == name);
        let found = found.ok_or_else(|| unknown(path, name, &candidates))?;

        let mut lines = vec![match found.detail.is_empty() {
            true if found.kind == Kind::Keyword => Line::plain(format!("`{name}` is a keyword")),
            true => return self.print_type(path),
            false => highlight(&found.detail),
        }];
        let docs = found.docs.iter().flat_map(|docs| docs.lines());
        lines.extend(docs.map(|line| Line::plain(line.to_owned())));

        let members = self.members(path, found.kind)?;
        lines.extend((!members.is_empty()).then(Line::default));
        let indented =
            |it: &Completion| Line::new(Paint::Plain, "    ").then(highlight(&it.detail));
        lines.extend(members.iter().map(indented));
        self.print(lines)
    }

    fn members(&mut self, path: &str, kind: Kind) -> Result<Vec<Completion>> {
        let mut members = Vec::new();
        if matches!(kind, Kind::Struct | Kind::Alias) {
            members.extend(self.completions(&format!("{path} {{"))?);
            members.retain(|it| it.kind == Kind::Field && !it.name.starts_with('_'));
        }
        if matches!(
            kind,
            Kind::Struct | Kind::Enum | Kind::Alias | Kind::Trait | Kind::Module
        ) {
            members.extend(self.completions(&format!("{path}::"))?);
        }
        Ok(members)
    }
}

fn unknown(path: &str, name: &str, candidates: &[Completion]) -> Error {
    let distance = |it: &&Completion| strsim::osa_distance(&it.name, name);
    let near = candidates.iter().min_by_key(distance);
    let near = near.filter(|it| distance(it) <= name.len().div_ceil(4));
    let hint = near.map(|it| format!("; did you mean `{}`?", it.name));
    let hint = hint.unwrap_or_default();
    Error::Usage(format!("there is nothing named `{path}`{hint}"))
}
