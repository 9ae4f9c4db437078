//! Colours an input while it is being typed.

use lexer::{Lexer, TokenKind};
use views::{Line, Paint, closes, opens, paint_of};

use crate::{Draft, code_start};

const CONTINUATION_PROMPT: &str = "… ";

/// Paints a command's name and the code, and marks the pair of brackets at the cursor's offset.
/// A prompt takes the place of each [margin](Draft::MARGIN).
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

    // Pasted lines have no margin, and the indentation of some of them is not to be taken for one.
    let is_space = |index: usize| tokens[index].kind == TokenKind::Whitespace;
    let is_pasted = |&index: &usize| {
        let last_line = tokens[index].text.rsplit_once('\n');
        is_space(index) && last_line.is_some_and(|(_, space)| !space.starts_with(Draft::MARGIN))
    };
    let first_typed = (0..tokens.len()).rfind(is_pasted).map_or(0, |it| it + 1);

    let mut line = Line::new(Paint::Heading, text[..start].to_owned());
    for (index, token) in tokens.iter().enumerate() {
        if marked.is_some_and(|pair| pair.contains(&index)) {
            line.push(Paint::Match, token.text.to_owned());
        } else if is_space(index) && index >= first_typed {
            push_with_prompts(&mut line, token.text);
        } else {
            line.push(paint_of(token), token.text.to_owned());
        }
    }
    line
}

fn push_with_prompts(line: &mut Line, space: &str) {
    for (index, piece) in space.split(&format!("\n{}", Draft::MARGIN)).enumerate() {
        if index > 0 {
            line.push(Paint::Plain, "\n");
            line.push(Paint::Faint, CONTINUATION_PROMPT);
        }
        line.push(Paint::Plain, piece.to_owned());
    }
}
