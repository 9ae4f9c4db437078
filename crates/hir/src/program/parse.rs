//! Parsing a text, in pieces on several threads if it is long.
//!
//! A line that begins with `fn`, `let` or the like almost always starts a top-level statement. If it
//! does not, the piece before it ends inside a bracket, a string or a statement, and has an error.
//! So pieces without errors join into exactly the tree of the whole text.

use diagnostics::{Diagnostic, FileId};
use rayon::prelude::*;
use syntax::{GreenNode, SyntaxNode};

/// Small enough for a piece's tokens to stay in the processor's cache.
const PIECE_BYTES: usize = 64 * 1024;

const STATEMENT_STARTS: [&str; 7] = ["fn ", "pub ", "let ", "struct ", "enum ", "impl ", "trait "];

/// The tree of a text, and its syntax errors and bad literals in order.
pub fn parse(text: &str, file: FileId) -> (SyntaxNode, Vec<Diagnostic>) {
    match parse_pieces(text, file, PIECE_BYTES) {
        Some(green) => (SyntaxNode::new_root(green), Vec::new()),
        None => parse_whole(text, file),
    }
}

fn parse_whole(text: &str, file: FileId) -> (SyntaxNode, Vec<Diagnostic>) {
    let parse = parser::parse(text);
    let mut diagnostics = parse.diagnostics(file);
    if let Some(root) = ast::Root::cast(parse.syntax()) {
        diagnostics.extend(ast::validate(&root, file));
    }
    diagnostics.sort_by_key(|it| it.primary.span.range.start());
    (parse.syntax(), diagnostics)
}

fn parse_pieces(text: &str, file: FileId, size: usize) -> Option<GreenNode> {
    let pieces = cut(text, size);
    if pieces.len() < 2 {
        return None;
    }
    let parse = cancellation::carry(|piece| {
        let (root, diagnostics) = parse_whole(piece, file);
        diagnostics.is_empty().then(|| root.green().into_owned())
    });
    let roots: Vec<GreenNode> = pieces.into_par_iter().map(parse).collect::<Option<_>>()?;
    let children = roots.iter().flat_map(|root| root.children());
    let children: Vec<_> = children.map(|child| child.to_owned()).collect();
    Some(GreenNode::new(roots[0].kind(), children))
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
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut joined = 0;
        for _ in 0..3_000 {
            let line = |_| format!("{}\n", lines[random.usize(..lines.len())]);
            let text: String = (0..4).map(line).collect();
            if let Some(green) = parse_pieces(&text, FileId(0), 0) {
                let (whole, diagnostics) = parse_whole(&text, FileId(0));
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
