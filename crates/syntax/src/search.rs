//! Finding the tokens of a tree, by place or by kind.

use crate::{SyntaxKind, SyntaxNode, SyntaxToken, TextRange, TextSize};

/// The token that holds the byte at `offset`. Rowan's own search recurses, and this does not.
pub fn token_at(root: &SyntaxNode, offset: TextSize) -> Option<SyntaxToken> {
    let byte = TextRange::at(offset, TextSize::new(1));
    let is_inside = root.text_range().contains_range(byte);
    is_inside.then(|| root.covering_element(byte).into_token())?
}

/// The token that holds the byte before `offset`.
pub fn token_before(root: &SyntaxNode, offset: TextSize) -> Option<SyntaxToken> {
    token_at(root, offset.checked_sub(TextSize::new(1))?)
}

/// Every token under `node`, at any depth, in the order of the text.
pub fn tokens(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> + use<> {
    let elements = node.descendants_with_tokens();
    elements.filter_map(|it| it.into_token())
}

/// The first token of this kind directly in `node`.
pub fn child_token(node: &SyntaxNode, kind: SyntaxKind) -> Option<SyntaxToken> {
    let child = node.first_child_or_token_by_kind(&|it| it == kind);
    child?.into_token()
}

/// Whether a token of this kind stands directly in `node`.
pub fn has_token(node: &SyntaxNode, kind: SyntaxKind) -> bool {
    child_token(node, kind).is_some()
}
