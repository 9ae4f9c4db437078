//! A text with its tree, and parsing it again after an edit.
//!
//! Only a window of top-level statements is parsed again. It holds the edit, all that has changed
//! since the text last had no errors, and on each side one untouched declaration. If those two come
//! out as they were, the edit has not leaked past them.
//!
//! The tree is that of the whole text, with one exception: a bracket too many is always blamed on
//! the window, where the whole text's odd indentation could have drawn the blame elsewhere.

use std::ops::Range;
use std::sync::Arc;

use diagnostics::{Diagnostic, FileId, Span};
use syntax::{GreenNode, SyntaxElement, SyntaxKind, SyntaxNode, TextRange, TextSize};

#[derive(Debug, PartialEq)]
pub(crate) struct Parsed {
    pub(crate) text: Arc<str>,
    green: GreenNode,
    errors: Vec<Diagnostic>,
    /// Where errors may be. They are not all listed: a mistaken word is reported only once.
    suspect: Option<TextRange>,
}

impl Parsed {
    pub(crate) fn new(text: Arc<str>) -> Self {
        let (root, errors) = hir::parse_source(&text, FileId::default());
        let green = root.green().into_owned();
        Self {
            suspect: (!errors.is_empty()).then(|| root.text_range()),
            text,
            green,
            errors,
        }
    }

    /// Like [`new`](Self::new), but shares the statements that have not changed.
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
        // How a line is read can depend on a fixity anywhere in the text.
        if self.text.contains("infix") || text.contains("infix") {
            return None;
        }
        let old: Vec<_> = self.root().children_with_tokens().collect();
        let changed = changed(&self.text, text);
        let dirty = self.suspect.map_or(changed, |it| it.cover(changed));
        let is_before = |end| end < changed.start() && end <= dirty.start();
        let is_after = |start| changed.end() < start && dirty.end() <= start;
        let is_anchor = |it: &SyntaxElement| {
            is_declaration(it) && starts_line(&self.text, it.text_range().start())
        };
        let first = old
            .iter()
            .rposition(|it| is_before(it.text_range().end()) && is_anchor(it));
        let last = old
            .iter()
            .position(|it| is_after(it.text_range().start()) && is_anchor(it));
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
            && last.is_none_or(|last| is_kept(last, new.last()));
        if !is_contained {
            return None;
        }

        // The anchors are left out, or the next window would be wider.
        let inner = new.iter().take(new.len() - usize::from(last.is_some()));
        let inner = inner.skip(usize::from(first.is_some()));
        let suspect = inner
            .map(|it| it.text_range() + start)
            .reduce(TextRange::cover);
        part.errors
            .iter_mut()
            .flat_map(spans)
            .for_each(|span| span.range += start);
        let children = part.green.children().map(|it| it.to_owned());
        Some(Self {
            text: Arc::clone(text),
            green: self.green.splice_children(window, children),
            suspect: part.suspect.and(suspect),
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

fn spans(error: &mut Diagnostic) -> impl Iterator<Item = &mut Span> {
    let labels = std::iter::once(&mut error.primary).chain(&mut error.secondary);
    let edits = error.fix.iter_mut().flat_map(|fix| &mut fix.edits);
    labels
        .map(|label| &mut label.span)
        .chain(edits.map(|edit| &mut edit.span))
}
