//! Wraps the text of a value. Values print as their literals, so the lexer finds their structure.
//!
//! This is a small pretty-printer after Oppen ("Prettyprinting", 1980). A pair of brackets is a
//! group, which stays on one line if it fits. If it does not, plain elements fill their lines, which
//! Oppen calls inconsistent breaking, and nested ones get a line each, which is consistent breaking.
//! In 30 columns:
//!
//! ```text
//! [                                  [
//!   0, 1, 2, 3, 4, 5, 6, 7, 8,         Point { x: 1.0, y: 2.5 },
//!   9, 10, 11                          Point { x: 0.0, y: 0.0 }
//! ]                                  ]
//! ```

use lexer::{Lexer, Token, TokenKind};
use unicode_width::UnicodeWidthStr;

use crate::{Line, Paint, paint_of};

const INDENT: usize = 2;

/// Continues the line `first` with the value, and adds as many lines as the width calls for.
pub fn wrap(first: Line, text: &str, width: usize) -> Vec<Line> {
    let tokens: Vec<_> = Lexer::new(text).collect();
    let mut lines = Vec::new();
    let mut line = first;
    // For each bracket that has been opened up, whether its elements are plain.
    let mut open: Vec<bool> = Vec::new();
    let mut break_line = |line: &mut Line, depth: usize| {
        let indent = " ".repeat((depth * INDENT).min(width / 2));
        lines.push(std::mem::replace(line, Line::plain(indent)));
    };

    let mut rest = &tokens[..];
    while let [token, ..] = rest {
        let mut len = 1;
        let mut skips_space = false;
        if opens(token) {
            let group = &rest[..group_len(rest)];
            // One column is kept for the comma or colon that follows.
            if group.len() <= 2 || line.width() + text_width(group) < width {
                len = group.len();
                push(&mut line, group);
            } else {
                let is_nested = |it: &Token<'_>| opens(it) || it.kind == TokenKind::Colon;
                open.push(!group[1..].iter().any(is_nested));
                push(&mut line, &rest[..1]);
                break_line(&mut line, open.len());
                skips_space = true;
            }
        } else if closes(token) && open.pop().is_some() {
            break_line(&mut line, open.len());
            push(&mut line, &rest[..1]);
        } else if let (TokenKind::Comma, Some(&is_plain)) = (token.kind, open.last()) {
            push(&mut line, &rest[..1]);
            let ends = |it: &Token<'_>| it.kind == TokenKind::Comma || closes(it);
            let next = rest[1..].split(ends).next().unwrap_or_default();
            if !is_plain || line.width() + text_width(next) >= width {
                break_line(&mut line, open.len());
                skips_space = true;
            }
        } else if is_space(token) && !open.is_empty() && rest.get(1).is_some_and(closes) {
            // The bracket will start a line, so this space would trail.
        } else {
            push(&mut line, &rest[..1]);
        }
        len += usize::from(skips_space && rest.get(1).is_some_and(is_space));
        rest = &rest[len..];
    }
    lines.push(line);
    lines
}

fn push(line: &mut Line, tokens: &[Token<'_>]) {
    for token in tokens {
        // A type's own `to_string` may give any text, which is no mistake.
        let paint = Some(paint_of(token)).filter(|&paint| paint != Paint::Bad);
        line.push(paint.unwrap_or(Paint::Plain), token.text.to_owned());
    }
}

/// The number of tokens up to and with the bracket that closes the first.
fn group_len(tokens: &[Token<'_>]) -> usize {
    let mut depth = 0;
    let last = tokens.iter().position(|token| {
        depth += i32::from(opens(token)) - i32::from(closes(token));
        depth == 0
    });
    last.map_or(tokens.len(), |last| last + 1)
}

fn text_width(tokens: &[Token<'_>]) -> usize {
    tokens.iter().map(|token| token.text.width()).sum()
}

fn is_space(token: &Token<'_>) -> bool {
    token.kind == TokenKind::Whitespace
}

pub fn opens(token: &Token<'_>) -> bool {
    use TokenKind::{LBrace, LBracket, LParen};
    matches!(token.kind, LParen | LBracket | LBrace)
}

pub fn closes(token: &Token<'_>) -> bool {
    use TokenKind::{RBrace, RBracket, RParen};
    matches!(token.kind, RParen | RBracket | RBrace)
}
