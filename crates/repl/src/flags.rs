//! The flags of the commands that look at code, which are those of `eldiro show`.
//!
//! They stand before or after the code, as in `:cst --depth 2 f` or `:cfg f --format dot`. Only known
//! names count, so `:ast --x` still shows a double negation.

use views::{Filter, Format, Request};

use crate::{Error, Result};

/// Each flag, with an example of its value if it takes one.
const FLAGS: [(&str, Option<&str>); 7] = [
    ("--function", Some("area")),
    ("--lines", Some("3-9")),
    ("--depth", Some("2")),
    ("--no-trivia", None),
    ("--format", Some("json")),
    ("--skip-pass", Some("inline")),
    ("--all", None),
];

#[derive(Default)]
pub(crate) struct Flags {
    pub(crate) filter: Filter,
    /// Its selection is empty, as the filter has yet to meet a text.
    pub(crate) request: Request,
}

impl Flags {
    /// Takes the flags off both ends of an argument, and returns them with the code between.
    pub(crate) fn split(mut code: &str) -> Result<(Self, &str)> {
        let mut flags = Self::default();
        while let (word, rest) = first_word(code)
            && let Some((name, example, attached)) = flag(word)
        {
            let (value, rest) = match (example, attached) {
                (Some(_), None) => first_word(rest),
                _ => (attached.unwrap_or_default(), rest),
            };
            flags.set(name, example, value)?;
            code = rest;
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
                    flags.set(name, example, attached.unwrap_or_default())?;
                    before
                }
                (None, Some((name, example @ Some(_), None))) => {
                    flags.set(name, example, last)?;
                    earlier
                }
                _ => return Ok((flags, code)),
            };
        }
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
