//! The lexer's tokens, as a table or as JSON.

use lexer::{Lexer, Token};

use crate::rows::{JsonArray, entry_json};
use crate::{Line, Paint, Selection, paint_of};

pub(crate) fn lines(text: &str, selection: Selection) -> impl Iterator<Item = Line> {
    let kinds = selected(text, selection).map(|token| format!("{:?}", token.kind).len());
    let kind_width = kinds.max().unwrap_or(0);
    let range_width = 2 * text.len().to_string().len() + "..".len();
    selected(text, selection).map(move |token| {
        let (kind, range) = (format!("{:?}", token.kind), format!("{:?}", token.range));
        Line::plain(format!("{kind:kind_width$} "))
            .with(Paint::Faint, format!("{range:range_width$} "))
            .with(paint_of(&token), format!("{:?}", token.text))
    })
}

pub(crate) fn json(text: &str, selection: Selection) -> impl Iterator<Item = Line> {
    JsonArray::of(
        selected(text, selection)
            .map(|token| entry_json(&format!("{:?}", token.kind), token.text, Some(token.range))),
    )
}

fn selected(text: &str, selection: Selection) -> impl Iterator<Item = Token<'_>> {
    Lexer::new(text)
        .filter(move |it| selection.touches(it.range) && selection.has_kind(it.kind.into()))
}
