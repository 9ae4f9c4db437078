//! Parsing a text in pieces: on several threads if it is long, and only the new pieces after an edit.
//!
//! A line that begins with `fn`, `let` or the like almost always starts a top-level statement. If it
//! does not, the piece before it ends inside a bracket, a string or a statement, and has an error.
//! So pieces without errors join into exactly the tree of the whole text.
//!
//! A piece is parsed from its own text alone, so its tree can be kept under that text. This is the
//! simplest of the [memos](crate::memo): the text is all that the step reads.
//!
//! ```text
//! fn a() { 1 }        known from the version before
//! fn b() { 2 }        known     ┐
//! fn c() { 3 + (      an error  ├ parsed together
//! fn d() { 4 }        known     ┘
//! ```
//!
//! How the parser recovers from an error may depend on what follows it. So the pieces with errors
//! are parsed once more, together with a sound piece on each side. If those two come out as they do
//! alone, the errors have not leaked past them; otherwise the whole text is parsed. The result
//! differs from that of a whole parse in one case: a bracket too many is always blamed on these
//! pieces, where the odd indentation of others could have drawn the blame elsewhere.

use std::ops::Range;
use std::sync::Arc;

use diagnostics::{Diagnostic, FileId, Span};
use parser::Dialect;
use rayon::prelude::*;
use rowan::Language;
use rustc_hash::FxHashMap;
use syntax::{Eldiro, GreenNode, SyntaxKind, SyntaxNode};
use text_size::{TextRange, TextSize};

/// Small enough for a piece's tokens to stay in the processor's cache.
const PIECE_BYTES: usize = 64 * 1024;

const STATEMENT_STARTS: [&str; 8] = [
    "fn ", "pub ", "let ", "struct ", "enum ", "impl ", "trait ", "test \"",
];

/// The tree of a text, and its syntax errors and bad literals in order.
pub(super) fn parse(dialect: Dialect, text: &str, file: FileId) -> (SyntaxNode, Vec<Diagnostic>) {
    if dialect == Dialect::Declarations {
        return parse_whole(dialect, text, file);
    }
    match parse_pieces(text, PIECE_BYTES) {
        Some(green) => (SyntaxNode::new_root(green), Vec::new()),
        None => parse_whole(dialect, text, file),
    }
}

/// One version of a text that is being edited, with its tree.
#[derive(PartialEq, Eq)]
pub struct Parsed {
    dialect: Dialect,
    text: Arc<str>,
    green: GreenNode,
    errors: Vec<Diagnostic>,
    /// Empty in the first version, since most files are never edited.
    pieces: Vec<Piece>,
}

#[derive(PartialEq, Eq)]
struct Piece {
    range: TextRange,
    /// `None` if the piece has an error when it is parsed alone.
    green: Option<GreenNode>,
}

impl Parsed {
    pub fn new(dialect: Dialect, text: Arc<str>) -> Self {
        let (root, errors) = parse(dialect, &text, FileId::default());
        Self {
            dialect,
            text,
            green: root.green().into_owned(),
            errors,
            pieces: Vec::new(),
        }
    }

    /// Like [`new`](Self::new), but takes the pieces that have not changed from `self`.
    pub fn revise(&self, dialect: Dialect, text: Arc<str>) -> Self {
        // How a line is read can depend on a fixity anywhere in the text.
        if text.contains("infix") || dialect == Dialect::Declarations {
            return Self::new(dialect, text);
        }
        let known = self.pieces.iter().map(|it| (&self.text[it.range], it));
        let known: FxHashMap<&str, &Piece> = known.collect();
        let mut range = TextRange::default();
        let mut pieces = Vec::new();
        for piece in cut(&text, 0) {
            range = TextRange::at(range.end(), TextSize::of(piece));
            let green = match known.get(piece) {
                Some(earlier) => earlier.green.clone(),
                None => parse_alone(piece),
            };
            pieces.push(Piece { range, green });
        }
        match join_around_errors(&text, &pieces) {
            Some((green, errors)) => Self {
                dialect,
                text,
                green,
                errors,
                pieces,
            },
            None => Self {
                pieces,
                ..Self::new(dialect, text)
            },
        }
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub fn text(&self) -> &Arc<str> {
        &self.text
    }

    pub fn root(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green.clone())
    }

    /// The syntax errors, for a program in which the text is this file.
    pub fn errors(&self, file: FileId) -> Vec<Diagnostic> {
        let mut errors = self.errors.clone();
        spans(&mut errors).for_each(|span| span.file = file);
        errors
    }
}

fn parse_whole(dialect: Dialect, text: &str, file: FileId) -> (SyntaxNode, Vec<Diagnostic>) {
    let parse = parser::parse_as(dialect, text);
    let mut diagnostics = parse.diagnostics(file);
    if let Some(root) = ast::Root::cast(parse.syntax()) {
        diagnostics.extend(ast::validate(&root, file));
    }
    diagnostics.sort_by_key(|it| it.primary.span.range.start());
    (parse.syntax(), diagnostics)
}

fn parse_alone(piece: &str) -> Option<GreenNode> {
    let (root, diagnostics) = parse_whole(Dialect::Script, piece, FileId::default());
    diagnostics.is_empty().then(|| root.green().into_owned())
}

fn parse_pieces(text: &str, size: usize) -> Option<GreenNode> {
    let pieces = cut(text, size);
    if pieces.len() < 2 {
        return None;
    }
    let roots: Option<Vec<_>> = match cancellation::may_use_threads() {
        true => (pieces.into_par_iter().map(cancellation::carry(parse_alone))).collect(),
        false => pieces.into_iter().map(parse_alone).collect(),
    };
    Some(join(&roots?))
}

fn join<'a>(roots: impl IntoIterator<Item = &'a GreenNode>) -> GreenNode {
    let children = roots.into_iter().flat_map(|root| root.children());
    let children: Vec<_> = children.map(|child| child.to_owned()).collect();
    GreenNode::new(Eldiro::kind_to_raw(SyntaxKind::Root), children)
}

/// The tree and the errors of the whole text, or `None` if an error leaks into a sound piece.
fn join_around_errors(text: &str, pieces: &[Piece]) -> Option<(GreenNode, Vec<Diagnostic>)> {
    let trees = |range: Range<usize>| pieces[range].iter().flat_map(|it| &it.green);
    let Some(first) = pieces.iter().position(|it| it.green.is_none()) else {
        return Some((join(trees(0..pieces.len())), Vec::new()));
    };
    let last = pieces.iter().rposition(|it| it.green.is_none())?;
    let (start, end) = (first.saturating_sub(1), pieces.len().min(last + 2));
    let window = pieces[start].range.cover(pieces[end - 1].range);
    let (root, mut errors) = parse_whole(Dialect::Script, &text[window], FileId::default());
    spans(&mut errors).for_each(|span| span.range += window.start());

    let green = root.green().into_owned();
    let before = trees(start..first).flat_map(|it| it.children());
    let after = trees(last + 1..end).flat_map(|it| it.children().rev());
    let broken = pieces[first].range.cover(pieces[last].range);
    let mut places = errors.iter().map(|it| it.primary.span.range);
    let is_contained = before.zip(green.children()).all(|(a, b)| a == b)
        && after.zip(green.children().rev()).all(|(a, b)| a == b)
        && places.all(|it| broken.contains_range(it));
    let roots = trees(0..start).chain([&green]);
    is_contained.then(|| (join(roots.chain(trees(end..pieces.len()))), errors))
}

fn spans(errors: &mut [Diagnostic]) -> impl Iterator<Item = &mut Span> {
    errors.iter_mut().flat_map(|error| {
        let labels = std::iter::once(&mut error.primary).chain(&mut error.secondary);
        let edits = error.fix.iter_mut().flat_map(|fix| &mut fix.edits);
        let labels = labels.map(|label| &mut label.span);
        labels.chain(edits.map(|edit| &mut edit.span))
    })
}

/// Pieces of at least `size` bytes, apart from the last.
fn cut(mut text: &str, size: usize) -> Vec<&str> {
    let mut pieces = Vec::new();
    loop {
        let from = text.ceil_char_boundary(size);
        let mut lines = text[from..]
            .match_indices('\n')
            .map(|(at, _)| from + at + 1);
        let starts_statement = |&at: &usize| {
            let mut starts = STATEMENT_STARTS.iter();
            starts.any(|start| text[at..].starts_with(start))
        };
        let Some(at) = lines.find(starts_statement) else {
            pieces.push(text);
            return pieces;
        };
        pieces.push(&text[..at]);
        text = &text[at..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_join_into_the_tree_of_the_whole() {
        let lines = [
            "fn f(x) { x }",
            "pub",
            "pub fn g() {",
            "}",
            "let a = 1",
            "let b =",
            "let c: ",
            "    - 2",
            "fn (Int) = f",
            "\"\"\"",
            "## é",
            "",
            "if a {}",
            "else {}",
            "return",
            "impl S {}",
            "struct S",
            "{ x: Int }",
            "implicit",
            "a;",
            "(",
            ")",
            "trait T {}",
            "|x|",
            "test \"t\" {}",
            "test \"t\"",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut joined = 0;
        for _ in 0..3_000 {
            let line = |_| format!("{}\n", lines[random.usize(..lines.len())]);
            let text: String = (0..4).map(line).collect();
            if let Some(green) = parse_pieces(&text, 0) {
                let (whole, diagnostics) = parse_whole(Dialect::Script, &text, FileId(0));
                assert_eq!(
                    (green, diagnostics),
                    (whole.green().into_owned(), vec![]),
                    "{text}"
                );
                joined += 1;
            }
        }
        assert!(joined > 50, "{joined}");
    }
}
