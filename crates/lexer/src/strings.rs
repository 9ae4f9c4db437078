//! Finding where a string, or a run of text in an f-string, ends.

use crate::TokenKind;

/// How a string was opened.
#[derive(Clone, Copy)]
pub(crate) struct Quotes {
    raw: bool,
    interpolates: bool,
    pub(crate) triple: bool,
}

/// Reads the rest of a plain string, whose opening quotes `lexer` has just matched.
pub(crate) fn finish(lexer: &mut logos::Lexer<'_, TokenKind>) -> TokenKind {
    let quotes = Quotes::opened_by(lexer.slice());
    lexer.bump(quotes.text_len(lexer.remainder()));
    if !lexer.remainder().starts_with(quotes.closer()) {
        return TokenKind::UnclosedString;
    }
    lexer.bump(quotes.closer().len());
    TokenKind::String
}

/// Whether the string that opens at the start of `text` has an end.
pub(crate) fn is_closed(text: &str) -> bool {
    let opener = if text.starts_with(TRIPLE) {
        TRIPLE
    } else {
        "\""
    };
    let rest = &text[opener.len()..];
    rest[Quotes::opened_by(opener).text_len(rest)..].starts_with(opener)
}

const TRIPLE: &str = "\"\"\"";

impl Quotes {
    pub(crate) fn opened_by(opener: &str) -> Self {
        Self {
            raw: opener.contains('r'),
            interpolates: opener.contains('f'),
            triple: opener.ends_with(TRIPLE),
        }
    }

    pub(crate) fn closer(self) -> &'static str {
        if self.triple { TRIPLE } else { "\"" }
    }

    /// Whether an unclosed string must end before `rest`: at the end of the text, or at a line
    /// break unless it has three quotes.
    pub(crate) fn is_cut_off(self, rest: &str) -> bool {
        rest.is_empty() || (!self.triple && rest.starts_with(['\r', '\n']))
    }

    /// The length of the plain text at the start of `text`. It ends at the closing quotes, at a
    /// hole, or where an unclosed string is cut off.
    pub(crate) fn text_len(self, text: &str) -> usize {
        let mut rest = text.as_bytes();
        loop {
            rest = match rest {
                [] => break,
                [b'"' | b'\r' | b'\n', ..] if !self.triple => break,
                // Of four or more quotes, the last three close.
                [b'"', b'"', b'"', after @ ..] if after.first() != Some(&b'"') => break,
                [b'\\', b'"' | b'\\', after @ ..] if !self.raw => after,
                [b'\\', b'u', b'{', after @ ..] if !self.raw => after,
                [b'{', b'{', after @ ..] if self.interpolates => after,
                [b'{', ..] if self.interpolates => break,
                [_, after @ ..] => after,
            };
        }
        text.len() - rest.len()
    }
}
