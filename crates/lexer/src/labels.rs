//! Telling a loop's label from text in single quotes.
//!
//! By the longest match, the `'a: loop { break '` of `'a: loop { break 'a }` would be one bad
//! character. Yet `'no: never'` should be one, so that its error can suggest double quotes. What
//! stands around the word decides.

use crate::{starts_word, word_len};

/// The length of the label that `text` starts with, if it does. `before` is all that precedes it.
pub(crate) fn len(before: &str, text: &str) -> Option<usize> {
    let word = text
        .strip_prefix('\'')
        .filter(|it| it.starts_with(starts_word))?;
    let (name, rest) = word.split_at(word_len(word));
    if rest.starts_with('\'') {
        return None;
    }
    let before = before.trim_end_matches(is_blank);
    let is_target = before.ends_with("break") || before.ends_with("continue");
    let next = rest.trim_start_matches(is_blank);
    let is_label = match next.strip_prefix(':') {
        _ if is_target => true,
        Some(labelled) => may_start_loop(labelled) || !is_closed(name, rest),
        // The colon is missing, which the parser reports.
        None => may_start_loop(next) && !next.starts_with('#') && !is_closed(name, rest),
    };
    is_label.then_some(1 + name.len())
}

/// Whether a loop's keyword comes next, or a comment that may stand before one.
fn may_start_loop(text: &str) -> bool {
    let text = text.trim_start_matches(is_blank);
    text.starts_with('#') || matches!(&text[..word_len(text)], "for" | "while" | "loop")
}

/// Whether the line goes on to a quote that is not the start of the same label again.
fn is_closed(name: &str, rest: &str) -> bool {
    let end = rest.find(['\'', '\r', '\n']).unwrap_or(rest.len());
    (rest[end..].strip_prefix('\'')).is_some_and(|after| !after.starts_with(name))
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{FEFF}'
}
