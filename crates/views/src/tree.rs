//! Tokens and trees as coloured lines.

use lexer::Lexer;
use rowan::WalkEvent;
use syntax::outline::{Outline, Style};
use syntax::{SyntaxElement, SyntaxKind, SyntaxNode};

use crate::{Line, Paint, highlight, paint_of};

pub(crate) fn token_lines(text: &str) -> impl Iterator<Item = Line> {
    let kinds = Lexer::new(text).map(|token| format!("{:?}", token.kind).len());
    let kind_width = kinds.max().unwrap_or(0);
    let range_width = 2 * text.len().to_string().len() + "..".len();
    Lexer::new(text).map(move |token| {
        let (kind, range) = (format!("{:?}", token.kind), format!("{:?}", token.range));
        Line::plain(format!("{kind:kind_width$} "))
            .with(Paint::Faint, format!("{range:range_width$} "))
            .with(paint_of(&token), format!("{:?}", token.text))
    })
}

/// The lines of rowan's own dump, made one at a time.
pub(crate) fn cst_lines(root: &SyntaxNode) -> impl Iterator<Item = Line> {
    let mut depth = 0;
    root.preorder_with_tokens()
        .filter_map(move |event| match event {
            WalkEvent::Enter(element) => {
                depth += 1;
                Some(Line::plain("  ".repeat(depth - 1)).then(cst_line(&element)))
            }
            WalkEvent::Leave(_) => {
                depth -= 1;
                None
            }
        })
}

fn cst_line(element: &SyntaxElement) -> Line {
    let kind = element.kind();
    let paint = match element {
        _ if kind == SyntaxKind::Error => Paint::Bad,
        _ if kind.is_trivia() => Paint::Faint,
        SyntaxElement::Node(_) => Paint::Node,
        SyntaxElement::Token(_) => Paint::Plain,
    };
    let line = Line::new(paint, format!("{kind:?}"));
    let line = line.with(Paint::Faint, format!("@{:?}", element.text_range()));
    let SyntaxElement::Token(token) = element else {
        return line;
    };
    // Rowan quotes the text, and shortens it if it is long.
    let dump = format!("{token:?}");
    let text = dump.split_once(' ').map_or("", |(_, text)| text);
    let paint = if paint == Paint::Plain {
        Paint::Text
    } else {
        paint
    };
    line.with(Paint::Plain, " ").with(paint, text.to_owned())
}

pub(crate) fn outline_lines(outline: &Outline) -> impl Iterator<Item = Line> {
    outline.rows().map(|row| {
        let Outline { label, detail, .. } = row.outline;
        let line = Line::new(Paint::Faint, row.guides + &row.role);
        let line = match row.outline.style {
            Style::Node => line.with(Paint::Node, label.clone()),
            Style::Leaf => line.then(highlight(label)),
            Style::Absent => line.with(Paint::Bad, label.clone()),
        };
        match detail.is_empty() {
            true => line,
            false => line.with(Paint::Plain, " ").then(highlight(detail)),
        }
    })
}

pub(crate) fn cst_outline(root: &SyntaxNode) -> Outline {
    // The first entry only collects the root.
    let mut open = vec![Outline::node("")];
    for event in root.preorder_with_tokens() {
        match event {
            WalkEvent::Enter(element) => {
                let kind = format!("{:?}", element.kind());
                let outline = match &element {
                    SyntaxElement::Node(_) => Outline::node(kind),
                    SyntaxElement::Token(token) => Outline::leaf(kind).with_detail(token.text()),
                };
                open.push(outline.with_range(element.text_range()));
            }
            WalkEvent::Leave(_) => {
                let finished = open.pop();
                let parent = open.last_mut().expect("the first entry is never left");
                parent.children.extend(finished);
            }
        }
    }
    open.swap_remove(0).children.swap_remove(0)
}
