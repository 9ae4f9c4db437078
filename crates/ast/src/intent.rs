//! Guesses what a mistake in a literal was meant as, from the literal as a whole.
//!
//! In `"\d+"` the backslash is surely meant as itself, so the fix doubles it. In `"C:\data\new"` it
//! is too, but that fix is not offered: it would silence the only error, and leave the `\n` as a
//! line break.

use syntax::{SyntaxNode, TextRange, TextSize};

use crate::error::{Backslash, LiteralError};

/// Adds what can be told to the errors of the literal whose text begins at `start`.
pub(crate) fn guess(literal: &str, start: TextSize, errors: &mut [(TextRange, LiteralError)]) {
    if errors.is_empty() {
        return;
    }
    let keeps_backslashes = keeps_backslashes(literal);
    let has_brace_as_text = literal.contains("{{");
    for (range, error) in errors {
        let (before, rest) = literal.split_at((range.start() - start).into());
        match error {
            LiteralError::UnknownEscape { letter, meaning } => {
                *meaning = match hex_escape(rest) {
                    // A higher byte is a character in Python, and a part of one in C.
                    Some(code) if code.is_ascii() && !is_windows_path(literal) => {
                        Backslash::Ascii(code)
                    }
                    _ if letter.is_none() && rest.starts_with(r"\{") => Backslash::BeforeHole,
                    _ if keeps_backslashes => Backslash::Itself,
                    _ => Backslash::Unknown,
                }
            }
            // In `f"{x}}"` the brace may be one too many, and `f"x}"` may lack the other.
            LiteralError::LoneBrace { is_text } => {
                *is_text = has_brace_as_text || before.ends_with(char::is_whitespace)
            }
            _ => {}
        }
    }
}

/// In such a string, `\x64` is a folder.
fn is_windows_path(literal: &str) -> bool {
    let start = literal.trim_start_matches(['f', '"']).as_bytes();
    matches!(start, [letter, b':', b'\\', ..] if letter.is_ascii_alphabetic())
}

/// The byte that a text such as `\x41…` starts with.
fn hex_escape(text: &str) -> Option<u8> {
    let digits = text.strip_prefix(r"\x")?.get(..2)?;
    let are_digits = digits.bytes().all(|it| it.is_ascii_hexdigit());
    u8::from_str_radix(digits, 16).ok().filter(|_| are_digits)
}

/// Whether no backslash in a literal starts an escape of this language or of a well-known one.
fn keeps_backslashes(literal: &str) -> bool {
    // `\(x)` is a hole in Swift.
    let escapes_groups = literal.contains(r"\)");
    let mut rest = literal;
    while let Some(at) = rest.find('\\') {
        let mut after = rest[at + 1..].chars();
        let is_plain = match after.next() {
            Some('\\' | '"' | '.' | '+' | '*' | '?' | '[' | ']' | ')' | '|' | '^' | '-') => true,
            Some('(') => escapes_groups,
            Some('x') => !after.as_str().starts_with(|c: char| c.is_ascii_hexdigit()),
            Some('U' | 'N') => !after.as_str().starts_with(['0', '{']),
            Some(letter) => letter.is_alphabetic() && !"abefnrtuv".contains(letter),
            None => false,
        };
        if !is_plain {
            return false;
        }
        rest = after.as_str();
    }
    true
}

/// Withdraws the fix that turns `'…'` into a string, where the token was not meant to end at its
/// second quote. That quote may be an apostrophe, as in `'don't'`, or part of `'''text'''`, or the
/// start of a second lifetime.
pub(crate) fn doubt_cut_quotes(root: &SyntaxNode, errors: &mut [(TextRange, LiteralError)]) {
    let mut text = None;
    for (range, error) in errors {
        if let LiteralError::NotOneChar { as_string } = error {
            let text = text.get_or_insert_with(|| root.to_string());
            let range = *range - root.text_range().start();
            let is_glued = |c: char| c.is_alphanumeric() || c == '\'';
            if text[range.end().into()..].starts_with(is_glued)
                || text[..range.start().into()].ends_with('\'')
            {
                *as_string = None;
            }
        }
    }
}
