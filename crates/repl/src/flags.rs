//! The flags of the commands, which are those of the command line.
//!
//! They stand before or after the code, as in `:cst --depth 2 f` or `:cfg f --format dot`. Only known
//! names count, so `:ast --x` still shows a double negation.

use std::num::NonZeroUsize;

use lexer::{Lexer, TokenKind};
use views::{Filter, Format, Request};

use crate::{Error, Result};

/// Each flag, with an example of its value if it takes one.
const FLAGS: [(&str, Option<&str>); 8] = [
    ("--function", Some("area")),
    ("--lines", Some("3-9")),
    ("--depth", Some("2")),
    ("--no-trivia", None),
    ("--format", Some("json")),
    ("--skip-pass", Some("inline")),
    ("--all", None),
    ("--limit", Some("50")),
];

#[derive(Default)]
pub(crate) struct Flags {
    pub(crate) filter: Filter,
    /// Its selection is empty, as the filter has yet to meet a text.
    pub(crate) request: Request,
    pub(crate) limit: Option<usize>,
}

impl Flags {
    /// Takes the flags off both ends of an argument, and returns them with the code between.
    /// `accepted` names the command's own flags, with spaces between.
    pub(crate) fn split<'a>(mut code: &'a str, accepted: &str) -> Result<(Self, &'a str)> {
        let mut flags = Self::default();
        let mut set = |name: &str, example, value| match accepted.contains(name) {
            true => flags.set(name, example, value),
            false => Err(Error::Usage(format!(
                "this command has no `{name}`; it takes {accepted}"
            ))),
        };
        while let (word, rest) = first_word(code)
            && let Some((name, example, attached)) = flag(word)
        {
            let (value, rest) = match (example, attached) {
                (Some(_), None) => first_word(rest),
                _ => (attached.unwrap_or_default(), rest),
            };
            set(name, example, value)?;
            code = rest;
        }
        if Lexer::new(code)
            .last()
            .is_some_and(|it| it.kind == TokenKind::Comment)
        {
            return Ok((flags, code));
        }
        loop {
            let (before, last) = last_word(code);
            // The end of a string or of a block is code, whatever comes before it.
            if !last
                .chars()
                .all(|c| c.is_alphanumeric() || "_:,-=".contains(c))
            {
                return Ok((flags, code));
            }
            let (earlier, word) = last_word(before);
            code = match (flag(last), flag(word)) {
                (Some((name, example, attached)), _) => {
                    set(name, example, attached.unwrap_or_default())?;
                    before
                }
                (None, Some((name, example @ Some(_), None))) => {
                    set(name, example, last)?;
                    earlier
                }
                _ => return Ok((flags, code)),
            };
        }
    }

    /// The format, for a command that cannot draw.
    pub(crate) fn text_or_json(&self) -> Result<Format> {
        let format = self.request.format;
        format.require_drawable(false).map_err(Error::Usage)?;
        Ok(format)
    }

    fn set(&mut self, name: &str, example: Option<&str>, value: &str) -> Result {
        let usage = |why: String| Error::Usage(format!("`{name}`: {why}"));
        let by_example = || {
            usage(format!(
                "write it as `{name} {}`",
                example.unwrap_or_default()
            ))
        };
        let (filter, request) = (&mut self.filter, &mut self.request);
        match name {
            _ if example.is_some() == value.is_empty() => return Err(by_example()),
            "--function" => filter.function = Some(value.to_owned()),
            "--lines" => filter.lines = Some(value.parse().map_err(usage)?),
            "--depth" => filter.depth = Some(value.parse().map_err(|_| by_example())?),
            "--limit" => {
                self.limit = Some(
                    value
                        .parse::<NonZeroUsize>()
                        .map_err(|_| by_example())?
                        .get(),
                )
            }
            "--no-trivia" => filter.hides_trivia = true,
            "--format" => {
                let unknown = || usage("the formats are text, dot and json".to_owned());
                request.format = Format::named(value).ok_or_else(unknown)?;
            }
            "--skip-pass" => {
                let passes = value.parse().map_err(usage)?;
                request.detail.skipped_passes = request.detail.skipped_passes | passes;
            }
            _ => request.detail.with_library = true,
        }
        Ok(())
    }
}

/// The name and the example of the flag that a word is, and the value after its `=`.
fn flag(word: &str) -> Option<(&'static str, Option<&'static str>, Option<&str>)> {
    let (name, attached) = word
        .split_once('=')
        .map_or((word, None), |(a, b)| (a, Some(b)));
    let &(name, example) = FLAGS.iter().find(|it| it.0 == name)?;
    Some((name, example, attached))
}

pub(crate) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

fn last_word(text: &str) -> (&str, &str) {
    let (rest, word) = text.rsplit_once(char::is_whitespace).unwrap_or(("", text));
    (rest.trim_end(), word)
}
