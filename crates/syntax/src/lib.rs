//! The concrete syntax tree (CST): its kinds of token and node, and the operator table.
//!
//! A tree holds every byte of its text. Whitespace and comments belong to the node of the token
//! before them, so a node starts at its first real token and may end in trivia; [`trimmed_range`]
//! leaves that out. This crate does not know the grammar: `parser` builds trees and `ast` reads
//! them. Hidden items serve Eldiro's own crates and may change.

#![forbid(unsafe_code)]

mod dropped;
mod kind;
mod operator;
#[doc(hidden)]
pub mod outline;

use rowan::{GreenNodeData, Language, NodeOrToken};

#[doc(hidden)]
pub use dropped::is_dropped;
pub use kind::{KEYWORDS, SyntaxKind};
#[doc(hidden)]
pub use operator::{BinaryOp, UnaryOp};
pub use rowan::{GreenNode, TextRange, TextSize};

/// Ties rowan's trees to [`SyntaxKind`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Eldiro {}

pub type SyntaxNode = rowan::SyntaxNode<Eldiro>;
pub type SyntaxToken = rowan::SyntaxToken<Eldiro>;
pub type SyntaxElement = rowan::SyntaxElement<Eldiro>;

impl Language for Eldiro {
    type Kind = SyntaxKind;

    #[inline]
    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        let kind = SyntaxKind::ALL.get(usize::from(raw.0));
        kind.copied().unwrap_or(SyntaxKind::Error)
    }

    #[inline]
    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        rowan::SyntaxKind(kind as u16)
    }
}

/// The range of a node without its trailing whitespace and comments.
pub fn trimmed_range(node: &SyntaxNode) -> TextRange {
    let range = node.text_range();
    TextRange::new(range.start(), range.end() - trailing_trivia(&node.green()))
}

fn trailing_trivia(mut node: &GreenNodeData) -> TextSize {
    let mut len = TextSize::new(0);
    'descend: loop {
        for child in node.children().rev() {
            match child {
                NodeOrToken::Token(token) if Eldiro::kind_from_raw(token.kind()).is_trivia() => {
                    len += token.text_len();
                }
                NodeOrToken::Token(_) => break,
                NodeOrToken::Node(empty) if empty.text_len() == TextSize::new(0) => {}
                NodeOrToken::Node(last) => {
                    node = last;
                    continue 'descend;
                }
            }
        }
        return len;
    }
}
