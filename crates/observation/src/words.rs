//! Pieces of a row's sentence, each of a bounded length.

/// The most characters of code that a row repeats.
const MAX_QUOTED: usize = 32;
/// The most characters of a string's value that a row shows.
const MAX_STRING: usize = 40;
/// The most items that a row lists.
const MAX_LISTED: usize = 8;

/// The start of some code, in backticks and on one line.
pub fn quote(code: &str) -> String {
    let mut quoted = String::from('`');
    for (count, c) in code.chars().enumerate() {
        match c {
            _ if count == MAX_QUOTED || c == '\r' || c == '\n' => return quoted + "…`",
            '\t' => quoted.push(' '),
            _ if c.is_control() => quoted.extend(c.escape_default()),
            _ => quoted.push(c),
        }
    }
    quoted + "`"
}

/// The start of a string's value, written as a literal.
pub fn string_literal(text: &str) -> String {
    match text.char_indices().nth(MAX_STRING) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The first few items with a separator between them, and `…` for the rest.
pub fn first_few(mut items: impl Iterator<Item = String>, separator: &str) -> String {
    let mut listed = Vec::from_iter(items.by_ref().take(MAX_LISTED));
    listed.extend(items.next().map(|_| "…".to_owned()));
    listed.join(separator)
}

/// `1 cell` or `2 cells`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
