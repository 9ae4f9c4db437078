//! What can be wrong with a literal, and the words for it.

use diagnostics::{Code, Diagnostic, Span};
use syntax::TextRange;

pub(crate) type Errors = Vec<(TextRange, LiteralError)>;

pub(crate) enum LiteralError {
    IntOutOfRange,
    FloatOutOfRange,
    BadDigit { digit: Option<char>, radix: u32 },
    NumberSuffix { plain: String },
    UnknownEscape { letter: Option<char> },
    BadUnicodeEscape,
    NotOneChar { as_string: String },
    ShallowLine,
    LoneBrace,
    BadSpec { text: String },
}

impl LiteralError {
    pub(crate) fn into_diagnostic(self, span: Span) -> Diagnostic {
        let error = |code, message: &str| Diagnostic::new(code, message, span);
        match self {
            Self::IntOutOfRange => error(Code::Error(120), "this number does not fit in an `Int`")
                .with_help(format!("an `Int` goes from {} to {}", i64::MIN, i64::MAX)),
            Self::FloatOutOfRange => {
                error(Code::Error(120), "this number does not fit in a `Float`").with_help(
                    "the largest `Float` is about 1.8e308; there is also `Float::INFINITY`",
                )
            }
            Self::BadDigit { digit: None, .. } => {
                error(Code::Error(121), "this number has no digits")
            }
            Self::BadDigit {
                digit: Some(digit),
                radix,
            } => error(
                Code::Error(121),
                &format!("`{digit}` is not a digit in base {radix}"),
            ),
            Self::NumberSuffix { plain } => error(Code::Error(121), "a number takes no suffix")
                .with_label("the only number types are `Int` and `Float`")
                .with_fix(format!("write `{plain}`"), span, plain),
            Self::UnknownEscape { letter: None } => error(
                Code::Error(122),
                "a backslash cannot end a line",
            )
            .with_fix(r"for a backslash, write `\\`", span, r"\\"),
            Self::UnknownEscape {
                letter: Some(letter),
            } => error(
                Code::Error(122),
                &format!(r"unknown escape `\{}`", letter.escape_debug()),
            )
            .with_help(r#"the escapes are `\n` `\r` `\t` `\0` `\\` `\"` `\'` and `\u{…}`"#)
            .with_fix(
                r#"for a backslash, write `\\` or use a raw string, `r"…"`"#,
                span,
                format!(r"\\{letter}"),
            ),
            Self::BadUnicodeEscape => error(Code::Error(122), "this escape names no character")
                .with_help(r"write a code point in up to six hexadecimal digits: `\u{1F600}`"),
            Self::NotOneChar { as_string } => error(
                Code::Error(123),
                "single quotes hold exactly one character",
            )
            .with_fix("for a `String`, use double quotes", span, as_string),
            Self::ShallowLine => error(
                Code::Error(124),
                "this line is indented less than the closing quotes",
            )
            .with_help(
                "every line must start with the blanks that stand before the closing `\"\"\"`",
            ),
            Self::LoneBrace => error(Code::Error(125), "this `}` closes no hole").with_fix(
                "for a brace in an f-string, write `}}`",
                span,
                "}}",
            ),
            Self::BadSpec { text } => {
                let error = error(
                    Code::Error(126),
                    &format!("`{}` is not a format spec", text.escape_debug()),
                );
                match text
                    .strip_suffix(['f', 'd', 's'])
                    .filter(|plain| plain.len() > 1)
                {
                    Some(plain) => error.with_fix(format!("write `{plain}`"), span, plain),
                    None => error.with_help(
                        "specs look like `:>8`, `:*^9`, `:08.3`, `:>width$`, `:x`, `:b` and `:?`",
                    ),
                }
            }
        }
    }
}
