//! Translates a call of one of Rust's macros: `println!("{} {:?}", a, b)` is `print(f"{a} {b:?}")`.

use lexer::{Lexer, TokenKind};

/// The code that does what the macro would, if there is any. `inside` is all the text between its
/// brackets, and `args` are the parts of that between commas.
pub(super) fn translate(name: &str, inside: &str, args: &[&str]) -> Option<String> {
    let has = |kind| Lexer::new(inside).any(|token| token.kind == kind);
    match (name, args) {
        ("vec", _) => (!has(TokenKind::Semicolon)).then(|| format!("[{inside}]")),
        ("assert", [_]) | ("assert_eq", [_, _]) => Some(format!("{name}({inside})")),
        // The rest become f-strings, which cannot hold a comment.
        _ if has(TokenKind::Comment) || has(TokenKind::ForeignComment) => None,
        ("assert", [test, message @ ..]) => {
            Some(format!("assert({test}, {})", interpolate(message)?))
        }
        ("assert_eq", [a, b, message @ ..]) => {
            Some(format!("assert_eq({a}, {b}, {})", interpolate(message)?))
        }
        ("format", _) => interpolate(args),
        ("unreachable" | "todo" | "unimplemented", []) => Some(format!("panic(\"{name}\")")),
        _ => Some(format!("{}({})", function_for(name)?, interpolate(args)?)),
    }
}

/// The function that does with a string what the macro does with its formatted arguments.
fn function_for(name: &str) -> Option<&'static str> {
    match name {
        "println" => Some("print"),
        "print" => Some("std::io::write"),
        "eprintln" => Some("eprint"),
        "panic" | "unreachable" | "todo" | "unimplemented" => Some("panic"),
        _ => None,
    }
}

/// The string that Rust's formatting arguments stand for: `"{} {:?}", a, b` is `f"{a} {b:?}"`.
fn interpolate(args: &[&str]) -> Option<String> {
    let Some((template, values)) = args.split_first() else {
        return Some("\"\"".into());
    };
    let first = Lexer::new(template).next()?;
    if first.kind != TokenKind::String || first.text != *template || !template.starts_with('"') {
        return None;
    }

    let mut values = values.iter();
    let (mut string, mut prefix) = (String::new(), "");
    let mut rest = *template;
    while let Some(at) = rest.find(['\\', '{', '}']) {
        let (text, special) = rest.split_at(at);
        let len = match special.as_bytes() {
            [b'\\', b'\\', ..] | [b'{', b'{', ..] | [b'}', b'}', ..] => 2,
            [b'\\', b'u', b'{', ..] | [b'{', ..] => special.find('}')? + 1,
            [b'\\', ..] => 1,
            _ => return None,
        };
        let sequence = &special[..len];
        string.push_str(text);
        match sequence
            .strip_prefix('{')
            .and_then(|it| it.strip_suffix('}'))
        {
            Some(placeholder) => string.push_str(&hole(placeholder, &mut values)?),
            None => string.push_str(sequence),
        }
        if !sequence.starts_with('\\') {
            prefix = "f";
        }
        rest = &special[len..];
    }
    let has_used_all = values.next().is_none();
    has_used_all.then(|| format!("{prefix}{string}{rest}"))
}

/// The hole for a placeholder such as `:>8` or `name`, which may take the next of `values`.
fn hole(placeholder: &str, values: &mut std::slice::Iter<'_, &str>) -> Option<String> {
    let (name, spec) = placeholder.split_at(placeholder.find(':').unwrap_or(placeholder.len()));
    // `{0}`, `{:1$}` and `{:.*}` refer to arguments by position, and `{:#?}` spreads over lines.
    let is_digit = |c: char| c.is_ascii_digit();
    let mut counts = spec
        .split_inclusive('$')
        .filter_map(|it| it.strip_suffix('$'));
    if name.starts_with(is_digit)
        || counts.any(|it| it.ends_with(is_digit))
        || spec.contains(".*")
        || spec.contains('#') && spec.ends_with('?')
    {
        return None;
    }
    let value = if name.is_empty() {
        values.next()?
    } else {
        name
    };
    let is_named = Lexer::new(value).any(|token| token.kind == TokenKind::Equals);
    let fits_in_hole = !value.starts_with('{') && !value.contains(['\r', '\n']);
    (fits_in_hole && !is_named).then(|| format!("{{{value}{spec}}}"))
}
