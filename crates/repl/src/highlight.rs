//! Colours an input while it is being typed.

use lexer::Lexer;
use views::{Line, Paint, closes, opens, paint_of};

use crate::code_start;

/// Paints a command's name and the code, and marks the pair of brackets at the cursor's offset.
pub fn highlight_input(text: &str, cursor: Option<usize>) -> Line {
    let start = code_start(text).unwrap_or(text.len());
    let cursor = cursor.and_then(|cursor| cursor.checked_sub(start));
    let tokens: Vec<_> = Lexer::new(&text[start..]).collect();

    // The pair with a bracket just before the cursor, or else under it.
    let mut open = Vec::new();
    let mut pairs = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if opens(token) {
            open.push(index);
        } else if closes(token) {
            pairs.extend(open.pop().map(|opener| [opener, index]));
        }
    }
    let pair_at = |offset: Option<usize>| {
        let is_there = |&index: &usize| Some(tokens[index].range.start().into()) == offset;
        pairs.iter().find(|pair| pair.iter().any(is_there))
    };
    let marked = pair_at(cursor.and_then(|it| it.checked_sub(1))).or_else(|| pair_at(cursor));

    let mut line = Line::new(Paint::Heading, text[..start].to_owned());
    for (index, token) in tokens.iter().enumerate() {
        let is_marked = marked.is_some_and(|pair| pair.contains(&index));
        let paint = if is_marked {
            Paint::Match
        } else {
            paint_of(token)
        };
        line.push(paint, token.text.to_owned());
    }
    line
}
