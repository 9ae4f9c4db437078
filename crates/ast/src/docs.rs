//! Doc comments, which start with `##`.
//!
//! Trivia belongs to the token before it, so an item's comment lies in the node *before* the item.
//! It is found by walking backwards through the tokens.

use std::iter::successors;

use syntax::{SyntaxKind, SyntaxNode, SyntaxToken};

/// The `##` lines above `node`, up to a blank line. Plain comments between them are passed over.
pub(crate) fn above(node: &SyntaxNode) -> Option<String> {
    let before = successors(node.first_token()?.prev_token(), SyntaxToken::prev_token);
    let mut comments: Vec<_> = before.take_while(continues).filter(starts_line).collect();
    comments.reverse();
    join(&comments)
}

pub(crate) fn of_file(root: &SyntaxNode) -> Option<String> {
    let tokens = || successors(root.first_token(), SyntaxToken::next_token);
    let first_item = tokens().find(|token| !continues(token));
    if first_item.is_some_and(|token| !token.kind().is_trivia()) {
        return None;
    }
    join(&tokens().take_while(continues).collect::<Vec<_>>())
}

/// Whether a token can be part of a block of comments, which ends at code or at a blank line.
fn continues(token: &SyntaxToken) -> bool {
    let is_blank_line = line_breaks(token) > 1;
    token.kind().is_trivia() && !is_blank_line
}

fn starts_line(token: &SyntaxToken) -> bool {
    token.prev_token().is_none_or(|before| {
        let opens_file = u32::from(before.text_range().start()) == 0;
        before.kind() == SyntaxKind::Whitespace && (opens_file || line_breaks(&before) > 0)
    })
}

fn line_breaks(token: &SyntaxToken) -> usize {
    crate::text::lines(token.text()).count() - 1
}

fn join(tokens: &[SyntaxToken]) -> Option<String> {
    let lines: Vec<_> = tokens
        .iter()
        .filter_map(|token| token.text().strip_prefix("##"))
        .map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end())
        .collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}
