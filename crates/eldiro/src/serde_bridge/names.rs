//! Serde's names as a script writes them.
//!
//! `#[serde(rename)]` takes any text, and a script's names are identifiers. So `max-speed` becomes
//! `max_speed`, `in` becomes `in_`, `2d` becomes `n2d` and `<=` becomes `less_equals`.

use lexer::{Lexer, TokenKind};

const PUNCTUATION: [(char, &str); 16] = [
    ('!', "bang"),
    ('#', "hash"),
    ('$', "dollar"),
    ('%', "percent"),
    ('&', "and"),
    ('*', "star"),
    ('+', "plus"),
    ('-', "minus"),
    ('.', "dot"),
    ('/', "slash"),
    ('<', "less"),
    ('=', "equals"),
    ('>', "greater"),
    ('?', "question"),
    ('^', "caret"),
    ('|', "or"),
];

/// The identifier for a type or a variant that serde calls `name`.
pub(crate) fn identifier(name: &str) -> String {
    if only_token(name) == Some(TokenKind::Ident) && !name.starts_with('_') {
        return name.to_owned();
    }
    let has_letters = name.chars().any(char::is_alphanumeric);
    let mut spelled = String::new();
    for letter in name.chars() {
        match PUNCTUATION.iter().find(|it| it.0 == letter) {
            _ if letter.is_ascii_alphanumeric() => spelled.push(letter),
            _ if letter.is_ascii() && has_letters => spelled.push(' '),
            _ if only_token(&letter.to_string()) == Some(TokenKind::Ident) => spelled.push(letter),
            Some((_, word)) => spelled += &format!(" {word} "),
            None => spelled += &format!(" u{:x} ", u32::from(letter)),
        }
    }
    let mut joined = Vec::from_iter(spelled.split_whitespace()).join("_");
    if joined.chars().next().is_none_or(|it| it.is_ascii_digit()) {
        joined.insert(0, 'n');
    }
    if only_token(&joined) != Some(TokenKind::Ident) {
        joined.push('_');
    }
    joined
}

/// Like [`identifier`], but a field may also be called by a reserved word such as `type`.
pub(crate) fn field_identifier(name: &str) -> String {
    match only_token(name) {
        Some(TokenKind::ReservedKw) => name.to_owned(),
        _ => identifier(name),
    }
}

/// Which of a script's fields or variants serde's name means.
pub(super) fn find_in_script<'a>(
    script: impl Iterator<Item = &'a str> + Clone,
    rust: &str,
) -> Option<usize> {
    let position = |test: &dyn Fn(&str) -> bool| script.clone().position(test);
    position(&|it| it == rust).or_else(|| position(&|it| are_alike(it, rust)))
}

/// Serde's name for one of a script's fields or variants, or the script's own if it has none.
/// A name that the script has exactly is not also given to one that is only like it.
pub(super) fn find_in_rust<'a, 'b>(
    rust: impl Iterator<Item = &'a str> + Clone,
    script: impl Iterator<Item = &'b str> + Clone,
    name: &'a str,
) -> &'a str {
    if rust.clone().any(|it| it == name) {
        return name;
    }
    let mut alike = rust.filter(|it| are_alike(name, it));
    let free = alike.find(|&rust| script.clone().all(|it| it != rust));
    free.unwrap_or(name)
}

/// As in `json::decode`, case and what stands between words do not count.
fn are_alike(script: &str, rust: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let kept = name.chars().filter(|it| it.is_alphanumeric());
        kept.map(|letter| letter.to_ascii_lowercase())
    }
    match rust.is_ascii() && rust.starts_with(|it: char| it.is_ascii_alphabetic()) {
        true => letters(script).eq(letters(rust)),
        false => letters(script).eq(letters(&identifier(rust))),
    }
}

fn only_token(text: &str) -> Option<TokenKind> {
    let mut tokens = Lexer::new(text);
    let first = tokens.next()?;
    tokens.next().is_none().then_some(first.kind)
}
