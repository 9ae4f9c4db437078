//! The concrete syntax tree (CST): its kinds of token and node, and the operator table.
//!
//! A concrete tree holds every byte of its text, even *trivia*, which is whitespace and comments.
//! So the formatter and the editor can rewrite a program without losing any of it. All nodes have
//! one Rust type, and differ only in their [`SyntaxKind`]:
//!
//! ```text
//! 1 + 2       Root
//!               InfixExpr
//!                 Literal
//!                   Number "1"
//!                   Whitespace " "
//!                 Plus "+"
//!                 Whitespace " "
//!                 Literal
//!                   Number "2"
//! ```
//!
//! The `rowan` crate stores it as a *red-green tree*, a design from the C# compiler Roslyn
//! (Lippert, "Persistence, Facades and Roslyn's Red-Green Trees", 2012). A [`GreenNode`] is
//! immutable and knows only its kind, its length and its children. It has no position and no
//! parent, so equal subtrees can be shared. A [`SyntaxNode`] is a red node: a cursor, made on the
//! way down from the root, that adds the parent and the offset.
//!
//! Trivia belongs to the node of the token before it. So a node starts at its first real token and
//! may end in trivia, which [`trimmed_range`] leaves out.
//!
//! This crate does not know the grammar: `parser` builds trees and `ast` reads them. Hidden items
//! serve Eldiro's own crates and may change.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod dropped;
mod error;
mod kind;
#[doc(hidden)]
mod operator;
#[doc(hidden)]
pub mod outline;
mod search;

use rowan::{GreenNodeData, Language, NodeOrToken};

#[doc(hidden)]
pub use dropped::is_dropped;
pub use error::SourceError;
pub use kind::{KEYWORDS, SyntaxKind};
#[doc(hidden)]
pub use operator::{BinaryOp, UnaryOp};
pub use rowan::{GreenNode, TextRange, TextSize};
#[doc(hidden)]
pub use search::{child_token, has_token, token_at, token_before, tokens};

/// Ties rowan's trees to [`SyntaxKind`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Eldiro {}

/// A node of a tree, which knows its parent and its range.
pub type SyntaxNode = rowan::SyntaxNode<Eldiro>;
/// A leaf of a tree, with its text.
pub type SyntaxToken = rowan::SyntaxToken<Eldiro>;
/// A node or a token.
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

/// The length of the trivia that ends a node. It walks green nodes, which allocates nothing.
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
