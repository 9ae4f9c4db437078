//! Rust's `r#"…"#`, which Eldiro reads as the name `r` and a comment.
//!
//! That can be a correct program, so it is an error only where it has caused others. It then
//! replaces them, because they complain of brackets and words that were meant as text.

use syntax::{TextRange, TextSize};

use super::{Habit, Mistake, SyntaxError};

/// Whether a name and the comment that touches it open a raw string in Rust.
pub(crate) fn is_opener(name: &str, comment: &str) -> bool {
    matches!(name, "r" | "br" | "fr" | "rf") && comment.trim_start_matches('#').starts_with('"')
}

/// Replaces the errors on the lines of each such string. Both lists are in source order.
pub(crate) fn explain(
    text: &str,
    openers: &[TextRange],
    errors: Vec<SyntaxError>,
) -> Vec<SyntaxError> {
    let start = |error: &SyntaxError| usize::from(error.range.start());
    let mut errors = errors.into_iter().peekable();
    let mut explained = Vec::new();
    for (index, &opener) in openers.iter().enumerate() {
        let next = openers.get(index + 1).map(|it| it.start());
        let rest = &text[TextRange::new(opener.end(), next.unwrap_or(TextSize::of(text)))];
        let closer = usize::from(opener.end()) + rest.find("\"#").unwrap_or(0);
        let line_break = text[..opener.start().into()].rfind(['\r', '\n']);
        let first = line_break.map_or(0, |at| at + 1);
        let last = (text[closer..].find(['\r', '\n'])).map_or(text.len(), |at| closer + at);

        while let Some(earlier) = errors.next_if(|it| start(it) < first) {
            explained.push(earlier);
        }
        let caused = std::iter::from_fn(|| errors.next_if(|it| start(it) <= last));
        if caused.count() > 0 {
            explained.push(Mistake::from(Habit::HashedRawString).at(opener));
        }
    }
    explained.extend(errors);
    explained
}
