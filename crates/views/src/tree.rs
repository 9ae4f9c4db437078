//! Trees as coloured lines, whole or pruned to a selection.
//!
//! A node stays if it touches the focus. Depth counts from the outermost nodes that start there, so
//! the nodes around a method do not use it up.

use syntax::outline::{Fact, Outline, Style};
use syntax::{SyntaxElement, SyntaxKind, SyntaxNode, TextRange};

use crate::{Line, Paint, Selection, highlight};

/// Ends the row of a node whose children are too deep to be shown.
const CUT_MARK: &str = " …";

/// The level of a node below one at `parent`. It is zero for the root and for what holds the focus.
fn level_below(parent: usize, range: Option<TextRange>, selection: Selection) -> usize {
    let is_inside = parent > 0 || range.is_none_or(|range| selection.has_start(range.start()));
    if is_inside { parent + 1 } else { 0 }
}

/// The selected elements in preorder, each with its depth and whether its children are cut off.
fn cst_elements(
    root: &SyntaxNode,
    selection: Selection,
) -> impl Iterator<Item = (SyntaxElement, usize, bool)> {
    let mut open = vec![(root.children_with_tokens(), 0)];
    let is_shown = move |level| selection.has_depth(level);
    let below = std::iter::from_fn(move || {
        loop {
            let (children, parent_level) = open.last_mut()?;
            let Some(element) = children.next() else {
                open.pop();
                continue;
            };
            let (range, level) = (element.text_range(), *parent_level);
            let (level, depth) = (level_below(level, Some(range), selection), open.len());
            if selection.touches(range) && selection.has_kind(element.kind()) && is_shown(level) {
                let node = element.as_node();
                let is_cut = node.is_some() && level > 0 && !is_shown(level + 1);
                open.extend(
                    node.filter(|_| !is_cut)
                        .map(|it| (it.children_with_tokens(), level)),
                );
                return Some((element, depth, is_cut));
            }
        }
    });
    std::iter::once((root.clone().into(), 0, !is_shown(1))).chain(below)
}

/// The lines of rowan's own dump, made one at a time.
pub(crate) fn cst_lines(root: &SyntaxNode, selection: Selection) -> impl Iterator<Item = Line> {
    cst_elements(root, selection).map(|(element, depth, is_cut)| {
        let line = Line::plain("  ".repeat(depth)).then(cst_line(&element));
        line.with(Paint::Faint, if is_cut { CUT_MARK } else { "" })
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
        let line = match row.outline.index {
            Some(index) => line.with(Paint::Faint, format!("{index} ")),
            None => line,
        };
        let line = match row.outline.style {
            Style::Node => line.with(Paint::Node, label.clone()),
            Style::Leaf => line.then(highlight(label)),
            Style::Absent => line.with(Paint::Bad, label.clone()),
        };
        let line = match detail.is_empty() {
            true => line,
            false => line.with(Paint::Plain, " ").then(highlight(detail)),
        };
        let line = row.outline.facts.iter().fold(line, |line, fact| {
            let paint = match fact {
                Fact::Local(_) => Paint::Faint,
                Fact::Type(_) | Fact::Coercion(_) => Paint::Type,
                Fact::Choice(_) => Paint::Plain,
            };
            line.with(paint, format!(" {fact}"))
        });
        line.with(Paint::Faint, if row.outline.is_cut { CUT_MARK } else { "" })
    })
}

pub(crate) fn cst_outline(root: &SyntaxNode, selection: Selection) -> Outline {
    from_preorder(
        cst_elements(root, selection).map(|(element, depth, is_cut)| {
            let kind = format!("{:?}", element.kind());
            let outline = match &element {
                SyntaxElement::Node(_) => Outline::node(kind),
                SyntaxElement::Token(token) => Outline::leaf(kind).with_detail(token.text()),
            };
            (
                Outline {
                    is_cut,
                    ..outline.with_range(element.text_range())
                },
                depth,
            )
        }),
    )
}

/// A copy of the selected part of a tree.
pub(crate) fn prune(root: &Outline, selection: Selection) -> Outline {
    let mut pending = vec![(root, 0, 0)];
    from_preorder(std::iter::from_fn(|| {
        let (node, depth, level) = pending.pop()?;
        let mut copy = node.without_children();
        for child in node.children.iter().rev() {
            let level = level_below(level, child.range, selection);
            if child.range.is_none_or(|range| selection.touches(range)) {
                match selection.has_depth(level) {
                    true => pending.push((child, depth + 1, level)),
                    false => copy.is_cut = true,
                }
            }
        }
        Some((copy, depth))
    }))
}

/// Joins childless nodes, which come in preorder with their depths, into a tree.
fn from_preorder(nodes: impl Iterator<Item = (Outline, usize)>) -> Outline {
    let mut open: Vec<Outline> = Vec::new();
    let close_to = |open: &mut Vec<Outline>, depth: usize| {
        while open.len() > depth.max(1) {
            let finished = open.pop();
            (open.last_mut().expect("the root stays").children).extend(finished);
        }
    };
    for (node, depth) in nodes {
        close_to(&mut open, depth);
        open.push(node);
    }
    close_to(&mut open, 1);
    open.swap_remove(0)
}
