//! The steps by which an editor widens a selection, from the syntax alone.
//!
//! ```text
//! area(width + 1, 2)       width  ⊂  width + 1  ⊂  width + 1, 2  ⊂  (width + 1, 2)  ⊂  the call
//! ```

use syntax::SyntaxKind::*;
use syntax::{SyntaxNode, SyntaxToken, TextRange, TextSize, token_at, token_before, trimmed_range};

/// The ranges around `offset`, each larger than the one before. The last is the whole file.
pub fn selection_ranges(root: &SyntaxNode, offset: TextSize) -> Vec<TextRange> {
    let mut candidates = Vec::new();
    if let Some(token) = token_near(root, offset) {
        candidates.extend(inside_quotes(&token));
        candidates.extend((token.kind() != Whitespace).then(|| token.text_range()));
        for node in token.parent_ancestors().filter(|it| it != root) {
            candidates.extend(inside_brackets(&node));
            candidates.push(trimmed_range(&node));
        }
    }
    candidates.push(root.text_range());

    // A node owns the blanks and comments after it, and a cursor there is not within its range.
    let mut ranges: Vec<TextRange> = Vec::new();
    for range in candidates {
        let is_wider = |&last: &TextRange| range != last && range.contains_range(last);
        if range.contains_inclusive(offset) && ranges.last().is_none_or(is_wider) {
            ranges.push(range);
        }
    }
    ranges
}

/// Between two tokens, a word or a literal is meant sooner than a sign, and that sooner than a blank.
fn token_near(root: &SyntaxNode, offset: TextSize) -> Option<SyntaxToken> {
    let rank = |token: &SyntaxToken| match token.kind() {
        Whitespace => 0,
        HoleStart | HoleEnd => 1,
        kind if kind.text().is_some() && !kind.is_keyword() => 1,
        _ => 2,
    };
    let neighbours = [token_before(root, offset), token_at(root, offset)];
    neighbours.into_iter().flatten().max_by_key(rank)
}

fn inside_quotes(token: &SyntaxToken) -> Option<TextRange> {
    let text = Some(token.text()).filter(|_| token.kind() == String)?;
    let quoted = text.trim_start_matches('r');
    let quotes = TextSize::new(if quoted.starts_with("\"\"\"") { 3 } else { 1 });
    let end = token.text_range().end();
    Some(TextRange::new(
        end - TextSize::of(quoted) + quotes,
        end - quotes,
    ))
    .filter(|it| !it.is_empty())
}

/// The code between a node's own brackets, without the blanks at its ends.
fn inside_brackets(node: &SyntaxNode) -> Option<TextRange> {
    let mut children = node.children_with_tokens();
    children.find(|it| matches!(it.kind(), LParen | LBracket | LBrace | FStringStart))?;
    let inside =
        children.take_while(|it| !matches!(it.kind(), RParen | RBracket | RBrace | FStringEnd));
    let code = inside.filter(|it| it.kind() != Whitespace);
    let ranges = code.map(|it| it.as_node().map_or(it.text_range(), trimmed_range));
    ranges.reduce(TextRange::cover)
}
