//! What can be wrong with a literal, and the words for it.

use diagnostics::{Assumption, Code, Diagnostic, Span};
use syntax::{TextRange, TextSize};

pub(crate) type Errors = Vec<(TextRange, LiteralError)>;

pub(crate) enum LiteralError {
    IntOutOfRange,
    TooManyBits,
    NegatedBitPattern,
    FloatOutOfRange,
    BadDigit {
        digit: Option<char>,
        radix: u32,
    },
    NumberSuffix {
        plain: String,
        /// Whether the suffix names integers of another range than `Int`'s.
        has_other_width: bool,
    },
    UnknownEscape {
        letter: Option<char>,
        meaning: Backslash,
    },
    BadUnicodeEscape,
    /// With the same text in double quotes, if that is surely what was meant.
    NotOneChar {
        as_string: Option<String>,
    },
    ShallowLine,
    LoneBrace {
        is_text: bool,
    },
    BadSpec {
        text: String,
    },
}

/// What the backslash of an unknown escape was meant as.
#[derive(Clone, Copy)]
pub(crate) enum Backslash {
    Unknown,
    /// A backslash, as in a path or a regular expression.
    Itself,
    /// `\x41`, with its character.
    Ascii(u8),
    /// A way to keep the `{` after it from opening a hole.
    BeforeHole,
}

impl LiteralError {
    pub(crate) fn into_diagnostic(self, span: Span) -> Diagnostic {
        let error = |code, message: &str| Diagnostic::new(Code::Error(code), message, span);
        match self {
            Self::IntOutOfRange => error(120, "this number does not fit in an `Int`")
                .with_help(format!("an `Int` goes from {} to {}", i64::MIN, i64::MAX)),
            Self::TooManyBits => error(120, "this number does not fit in an `Int`")
                .with_help("an `Int` has 64 bits, which is 16 hexadecimal digits"),
            Self::NegatedBitPattern => error(120, "this number does not fit in an `Int`")
                .with_label("after a minus it is a number, not a pattern of bits")
                .with_help("its highest bit makes it negative already, so leave the minus out"),
            Self::FloatOutOfRange => error(120, "this number does not fit in a `Float`")
                .with_help("the largest `Float` is about 1.8e308; there is also `Float::INFINITY`"),
            Self::BadDigit { digit: None, .. } => error(121, "this number has no digits"),
            Self::BadDigit {
                digit: Some(digit),
                radix,
            } => error(121, &format!("`{digit}` is not a digit in base {radix}")),
            Self::NumberSuffix {
                plain,
                has_other_width,
            } => error(121, "a number takes no suffix")
                .with_label("the only number types are `Int` and `Float`")
                .with_fix(format!("write `{plain}`"), span, plain)
                .assuming(has_other_width.then_some(Assumption::WidthIsUnused)),
            Self::UnknownEscape { letter, meaning } => unknown_escape(letter, meaning, span),
            Self::BadUnicodeEscape => error(122, "this escape names no character")
                .with_help(r"write a code point in up to six hexadecimal digits: `\u{1F600}`"),
            Self::NotOneChar { as_string } => {
                let error = error(123, "single quotes hold exactly one character");
                let title = "for a `String`, use double quotes";
                match as_string {
                    Some(string) => error.with_fix(title, span, string),
                    None => error.with_help(title),
                }
            }
            Self::ShallowLine => error(124, "this line is indented less than the closing quotes")
                .with_help(
                    "every line must start with the blanks that stand before the closing `\"\"\"`",
                ),
            Self::LoneBrace { is_text } => error(125, "this `}` closes no hole")
                .with_fix("for a brace in an f-string, write `}}`", span, "}}")
                .keep_fix_if(is_text),
            Self::BadSpec { text } => bad_spec(&text, span),
        }
    }
}

fn unknown_escape(letter: Option<char>, meaning: Backslash, span: Span) -> Diagnostic {
    let error = |message: &str| Diagnostic::new(Code::Error(122), message, span);
    let for_backslash = r#"for a backslash, write `\\` or use a raw string, `r"…"`"#;
    let for_brace = "for a brace in an f-string, write `{{` or `}}`";
    let Some(letter) = letter else {
        return match meaning {
            Backslash::BeforeHole => error(r"unknown escape `\{`").with_help(for_brace),
            _ => error("a backslash cannot end a line"),
        }
        .with_help(for_backslash);
    };
    let error = error(&format!(r"unknown escape `\{}`", letter.escape_debug()))
        .with_help(r#"the escapes are `\n` `\r` `\t` `\0` `\\` `\"` `\'` and `\u{…}`"#);
    match meaning {
        Backslash::Ascii(code) => {
            let right = format!(r"\u{{{code:x}}}");
            let range = TextRange::at(span.range.start(), TextSize::of(r"\x00"));
            error.with_fix(format!("write `{right}`"), Span { range, ..span }, right)
        }
        Backslash::Itself => error.with_fix(for_backslash, span, format!(r"\\{letter}")),
        Backslash::Unknown | Backslash::BeforeHole => error.with_help(for_backslash),
    }
}

fn bad_spec(text: &str, span: Span) -> Diagnostic {
    let message = format!("`{}` is not a format spec", text.escape_debug());
    let error = Diagnostic::new(Code::Error(126), message, span);
    if let Some(plain) = without_type_letter(text) {
        let title = match plain {
            "" => "remove it".to_owned(),
            _ => format!("write `{plain}`"),
        };
        return error.with_fix(title, span, plain);
    }
    error.with_help(match text {
        _ if text.contains('{') || text.contains(".*") => {
            "to take a width or a precision from a variable, write `:>width$` or `:.digits$`"
        }
        _ if text.ends_with('%') => "for a percentage, write `{x * 100.0:.1}%`",
        _ if text.contains([',', '_']) && !text.contains('$') => "no spec separates thousands",
        _ if text.ends_with('f') => "for a fixed number of decimals, write `:.6`",
        _ => "specs look like `:>8`, `:*^9`, `:08.3`, `:>width$`, `:x`, `:b` and `:?`",
    })
}

/// A spec of Python's or C's without its last letter, if the rest means the same here.
fn without_type_letter(text: &str) -> Option<&str> {
    let plain = text.strip_suffix(['f', 'd', 's'])?;
    let counts = match plain.rsplit_once(['<', '^', '>']) {
        Some((fill, counts)) if fill.chars().count() <= ":*".len() => counts,
        _ => plain.strip_prefix(':')?,
    };
    let counts = counts.strip_prefix('+').unwrap_or(counts);
    let is_count = |count: &str| match count.strip_suffix('$') {
        Some(name) => name.starts_with(char::is_alphabetic) && !name.contains([',', '$']),
        None => count.bytes().all(|it| it.is_ascii_digit()) && count.len() < 5,
    };
    let means_the_same = match counts.split_once('.') {
        Some((width, precision)) => is_count(width) && is_count(precision) && !precision.is_empty(),
        // With no precision, `f` gives six decimals.
        None => is_count(counts) && !text.ends_with('f'),
    };
    means_the_same.then_some(plain.trim_end_matches(':'))
}
