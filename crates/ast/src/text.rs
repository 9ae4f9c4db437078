//! Decodes the text between quotes: escapes, doubled braces, line breaks and indentation.
//!
//! In a string with three quotes, the indentation of the closing quotes is removed from every line,
//! as in Swift. The line breaks next to the quotes are dropped too:
//!
//! ```text
//! let s = """
//!     one            the value is "one\n  two"
//!       two
//!     """
//! ```

use syntax::{TextRange, TextSize};

use crate::error::{Backslash, Errors, LiteralError};

const LINE_BREAKS: [char; 2] = ['\n', '\r'];

/// The rules for one string.
pub(crate) struct Layout<'a> {
    raw: bool,
    interpolates: bool,
    triple: bool,
    /// The blanks before closing quotes that stand on a line of their own.
    indent: Option<&'a str>,
}

/// Which of the string's quotes a run of text is next to. A plain string is one run, and an
/// f-string has one between each two holes.
#[derive(Clone, Copy)]
pub(crate) struct Touches {
    pub(crate) opener: bool,
    pub(crate) closer: bool,
}

pub(crate) const WHOLE: Touches = Touches {
    opener: true,
    closer: true,
};

impl<'a> Layout<'a> {
    /// `last_run` is the text that touches the closing quotes.
    pub(crate) fn new(opener: &str, last_run: &'a str) -> Self {
        let last_line = last_run.rsplit_once(LINE_BREAKS).map(|(_, line)| line);
        Self {
            raw: opener.contains('r'),
            interpolates: opener.contains('f'),
            triple: opener.ends_with("\"\"\""),
            indent: last_line.filter(|line| is_blank(line)),
        }
    }
}

/// Decodes the run of text that begins at `start`.
pub(crate) fn decode(
    layout: &Layout<'_>,
    run: &str,
    start: TextSize,
    touches: Touches,
    errors: &mut Errors,
) -> String {
    let mut decoded = String::with_capacity(run.len());
    let mut separator = "";
    let mut lines = lines(run).enumerate().peekable();
    while let Some((index, (offset, mut line))) = lines.next() {
        let mut start = start + offset;
        let is_last = lines.peek().is_none();

        let after_opener = index == 0 && touches.opener && !is_last;
        let before_closer = index > 0 && touches.closer && is_last;
        if layout.triple && (after_opener || before_closer) && is_blank(line) {
            continue;
        }
        if let Some(indent) = layout.indent.filter(|_| index > 0) {
            match line.strip_prefix(indent) {
                Some(rest) => (line, start) = (rest, start + TextSize::of(indent)),
                None if is_blank(line) && !is_last => line = "",
                None => {
                    let range = TextRange::at(start, TextSize::of(line));
                    errors.push((range, LiteralError::ShallowLine));
                }
            }
        }
        decoded.push_str(separator);
        separator = "\n";
        decode_line(layout, line, start, &mut decoded, errors);
    }
    decoded
}

/// Each line with its offset. A line ends at LF, CRLF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (TextSize, &str)> {
    let mut next = Some(text);
    std::iter::from_fn(move || {
        let rest = next.take()?;
        let (line, ending) = rest.split_at(rest.find(LINE_BREAKS).unwrap_or(rest.len()));
        next = ending.strip_prefix("\r\n").or(ending.get(1..));
        Some((TextSize::of(text) - TextSize::of(rest), line))
    })
}

fn is_blank(line: &str) -> bool {
    line.chars().all(|c| matches!(c, ' ' | '\t' | '\u{A0}'))
}

fn decode_line(
    layout: &Layout<'_>,
    line: &str,
    start: TextSize,
    decoded: &mut String,
    errors: &mut Errors,
) {
    let offset = |rest: &str| start + TextSize::of(line) - TextSize::of(rest);
    let mut chars = line.chars();
    loop {
        let here = chars.as_str();
        let result = match chars.next() {
            None => return,
            Some('\\') if !layout.raw => escape(&mut chars),
            Some(brace @ ('{' | '}')) if layout.interpolates => {
                match chars.as_str().strip_prefix(brace) {
                    Some(rest) => {
                        chars = rest.chars();
                        Ok(brace)
                    }
                    None => Err(LiteralError::LoneBrace { is_text: false }),
                }
            }
            Some(c) => Ok(c),
        };
        match result {
            Ok(c) => decoded.push(c),
            Err(error) => {
                errors.push((TextRange::new(offset(here), offset(chars.as_str())), error))
            }
        }
    }
}

/// Reads what follows a backslash.
fn escape(chars: &mut std::str::Chars<'_>) -> Result<char, LiteralError> {
    match chars.next() {
        Some('n') => Ok('\n'),
        Some('r') => Ok('\r'),
        Some('t') => Ok('\t'),
        Some('0') => Ok('\0'),
        Some(c @ ('\\' | '"' | '\'')) => Ok(c),
        Some('u') => unicode_escape(chars).ok_or(LiteralError::BadUnicodeEscape),
        letter => Err(LiteralError::UnknownEscape {
            letter,
            meaning: Backslash::Unknown,
        }),
    }
}

fn unicode_escape(chars: &mut std::str::Chars<'_>) -> Option<char> {
    let inside = chars.as_str().strip_prefix('{')?;
    let rest = inside.trim_start_matches(|c: char| c.is_alphanumeric());
    let digits = &inside[..inside.len() - rest.len()];
    *chars = rest.strip_prefix('}').unwrap_or(rest).chars();
    let code = u32::from_str_radix(digits, 16).ok()?;
    char::from_u32(code).filter(|_| rest.starts_with('}') && digits.len() <= 6)
}
