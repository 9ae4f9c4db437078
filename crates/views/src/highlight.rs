//! Colours code with the compiler's own lexer.
//!
//! The lexer accepts any text and loses none of it, so half-typed code and listings work too.

use lexer::{Lexer, Token, TokenKind};

use crate::{Line, Paint};

pub fn highlight(code: &str) -> Line {
    let mut line = Line::default();
    for token in Lexer::new(code) {
        line.push(paint_of(&token), token.text.to_owned());
    }
    line
}

pub fn paint_of(token: &Token<'_>) -> Paint {
    use TokenKind::*;
    match token.kind {
        Comment => Paint::Faint,
        Number | Float | TrueKw | FalseKw => Paint::Number,
        Char | String | UnclosedString | FStringStart | FStringText | FStringEnd => Paint::Text,
        HoleStart | HoleEnd | SpecText | Label => Paint::Keyword,
        Error | ForeignComment | CurlyQuoted => Paint::Bad,
        Ident | SelfTypeKw if token.text.starts_with(char::is_uppercase) => Paint::Type,
        Ident => Paint::Plain,
        _ if token.text.starts_with(char::is_alphabetic) => Paint::Keyword,
        _ => Paint::Plain,
    }
}
