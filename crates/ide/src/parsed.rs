//! A text with its tree, and parsing it again after an edit.
//!
//! Only a window of top-level statements is parsed again. It holds the edit and every old error,
//! and on each side one untouched declaration. If those two come out as they were, the edit has not
//! leaked past them. The parser looks at the whole file to pair brackets that do not match and to
//! know the named operators, so with any of those the whole file is parsed.

use std::ops::Range;
use std::sync::Arc;

use diagnostics::{Diagnostic, FileId, Span};
use syntax::{GreenNode, SyntaxElement, SyntaxKind, SyntaxNode, TextRange, TextSize};

#[derive(Debug, PartialEq)]
pub(crate) struct Parsed {
    pub(crate) text: Arc<str>,
    green: GreenNode,
    errors: Vec<Diagnostic>,
}

impl Parsed {
    pub(crate) fn new(text: Arc<str>) -> Self {
        let (root, errors) = hir::parse_source(&text, FileId::default());
        let green = root.green().into_owned();
        Self {
            text,
            green,
            errors,
        }
    }

    /// The same as [`new`](Self::new), but shares the statements that have not changed.
    pub(crate) fn edited(&self, text: Arc<str>) -> Self {
        self.splice(&text).unwrap_or_else(|| Self::new(text))
    }

    pub(crate) fn root(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green.clone())
    }

    pub(crate) fn errors(&self, file: FileId) -> Vec<Diagnostic> {
        let mut errors = self.errors.clone();
        errors
            .iter_mut()
            .flat_map(spans)
            .for_each(|span| span.file = file);
        errors
    }

    fn splice(&self, text: &Arc<str>) -> Option<Self> {
        if self.text.contains("infix") || text.contains("infix") {
            return None;
        }
        let old: Vec<_> = self.root().children_with_tokens().collect();
        let errors = self.errors.iter().flat_map(Diagnostic::labels);
        let dirty = errors.fold(changed(&self.text, text), |all, it| {
            all.cover(it.span.range)
        });
        let is_anchor = |it: &SyntaxElement| {
            is_declaration(it) && starts_line(&self.text, it.text_range().start())
        };
        let first = old
            .iter()
            .rposition(|it| it.text_range().end() < dirty.start() && is_anchor(it));
        let last = old.iter().position(|it| {
            dirty.end() + TextSize::of('\n') <= it.text_range().start() && is_anchor(it)
        });
        let window: Range<usize> = first.unwrap_or(0)..last.map_or(old.len(), |last| last + 1);

        let start = old.get(window.start)?.text_range().start();
        let after = TextSize::of(&*self.text) - old[window.end - 1].text_range().end();
        let mut part = Self::new(text[TextRange::new(start, TextSize::of(&**text) - after)].into());
        let new: Vec<_> = part.root().children_with_tokens().collect();
        let is_kept = |anchor: usize, new: Option<&SyntaxElement>| {
            let nodes = old[anchor]
                .as_node()
                .zip(new.and_then(SyntaxElement::as_node));
            nodes.is_some_and(|(old, new)| {
                let mut errors = part.errors.iter().map(|it| it.primary.span.range);
                old.green() == new.green()
                    && errors.all(|it| it.intersect(new.text_range()).is_none())
            })
        };
        let is_contained = first.is_none_or(|first| is_kept(first, new.first()))
            && last.is_none_or(|last| is_kept(last, new.last()))
            && (self.errors.is_empty() || brackets_match(&old[window.clone()]))
            && (part.errors.is_empty() || brackets_match(&new));
        if !is_contained && window.len() < old.len() {
            return None;
        }

        part.errors
            .iter_mut()
            .flat_map(spans)
            .for_each(|span| span.range += start);
        let children = part.green.children().map(|it| it.to_owned());
        Some(Self {
            text: Arc::clone(text),
            green: self.green.splice_children(window, children),
            errors: part.errors,
        })
    }
}

/// The part of `old` that `new` has replaced.
fn changed(old: &str, new: &str) -> TextRange {
    let is_same = |(old, new): &(u8, u8)| old == new;
    let before = old.bytes().zip(new.bytes()).take_while(is_same).count();
    let ends = old.bytes().rev().zip(new.bytes().rev());
    let after = ends
        .take(old.len().min(new.len()) - before)
        .take_while(is_same)
        .count();
    TextRange::new((before as u32).into(), ((old.len() - after) as u32).into())
}

/// These start with a keyword, so they never continue the statement above.
fn is_declaration(element: &SyntaxElement) -> bool {
    use SyntaxKind::*;
    matches!(
        element.kind(),
        VariableDef | FnDef | StructDef | EnumDef | ImplDef | TraitDef | TestDef | UseDecl
    )
}

fn starts_line(text: &str, offset: TextSize) -> bool {
    text[..offset.into()].ends_with('\n')
}

fn brackets_match(elements: &[SyntaxElement]) -> bool {
    use SyntaxKind::*;
    let nodes = elements.iter().filter_map(SyntaxElement::as_node);
    let mut awaited = Vec::new();
    for element in nodes.flat_map(SyntaxNode::descendants_with_tokens) {
        match element.kind() {
            LParen => awaited.push(RParen),
            LBracket => awaited.push(RBracket),
            LBrace => awaited.push(RBrace),
            kind @ (RParen | RBracket | RBrace) if awaited.pop() != Some(kind) => return false,
            _ => {}
        }
    }
    awaited.is_empty()
}

fn spans(error: &mut Diagnostic) -> impl Iterator<Item = &mut Span> {
    let labels = std::iter::once(&mut error.primary).chain(&mut error.secondary);
    let edits = error.fix.iter_mut().flat_map(|fix| &mut fix.edits);
    labels
        .map(|label| &mut label.span)
        .chain(edits.map(|edit| &mut edit.span))
}
