//! The machinery shared by all views: how they are declared and how they find their parts.

use syntax::{SyntaxKind, SyntaxNode, SyntaxToken};
pub(crate) use syntax::{child_token as token, has_token as has};

use crate::Expr;
pub(crate) use crate::docs::above as docs;

/// What the generic functions below need to find a child of any view's type.
pub(crate) trait View: Sized {
    fn accepts(kind: SyntaxKind) -> bool;
    fn from_node(node: SyntaxNode) -> Option<Self>;
}

/// Declares views and their parts. A view is of the nodes whose kind has its name, unless `= Kind`
/// follows the name.
///
/// A part is written `accessor: Type = finder(argument)`. The finder is one of the functions at the
/// end of this file, and its argument is a position or a `SyntaxKind`. For example,
///
/// ```text
/// CallExpr {
///     callee: Expr = nth(0),
///     args: [Expr] = list(ArgList),
/// }
/// ```
///
/// declares `struct CallExpr` with these methods:
///
/// ```text
/// pub fn callee(&self) -> Option<Expr> { nth(&self.0, 0) }
/// pub fn args(&self) -> impl Iterator<Item = Expr> { list(&self.0, SyntaxKind::ArgList) }
/// ```
macro_rules! views {
    ($($(#[$doc:meta])* $name:ident $(= $kind:ident)? { $($parts:tt)* })*) => {
        $(view!($(#[$doc])* $name $(= $kind)?);)*
        $(impl $name { accessors!($($parts)*); })*
    };
}

macro_rules! accessors {
    ($($(#[$doc:meta])* $name:ident: $ty:tt = $finder:ident($($index:literal)? $($kind:ident)?),)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> accessor_type!($ty) {
            $crate::view::$finder(&self.0 $(, $index)? $(, syntax::SyntaxKind::$kind)?)
        }
    )*};
}

/// The tree may come from broken text, so any single part may be absent.
macro_rules! accessor_type {
    (bool) => { bool };
    ([$element:ty]) => { impl Iterator<Item = $element> + use<> };
    ($part:ty) => { Option<$part> };
}

/// Declares the type of one view.
macro_rules! view {
    ($(#[$doc:meta])* $name:ident) => { view!($(#[$doc])* $name = $name); };
    ($(#[$doc:meta])* $name:ident = $kind:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, Hash)]
        pub struct $name(syntax::SyntaxNode);

        impl $name {
            /// Views `node` as this type, if it is one.
            pub fn cast(node: syntax::SyntaxNode) -> Option<Self> {
                (node.kind() == syntax::SyntaxKind::$kind).then(|| Self(node))
            }

            /// The node that this is a view of.
            pub fn syntax(&self) -> &syntax::SyntaxNode {
                &self.0
            }

            /// The range of the text, without trailing whitespace and comments.
            pub fn range(&self) -> syntax::TextRange {
                syntax::trimmed_range(&self.0)
            }
        }

        impl $crate::view::View for $name {
            fn accepts(kind: syntax::SyntaxKind) -> bool {
                kind == syntax::SyntaxKind::$kind
            }

            fn from_node(node: syntax::SyntaxNode) -> Option<Self> {
                Self::cast(node)
            }
        }
    };
}

/// Declares a choice between views; each variant has the name of its view.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($variant:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("See [`", stringify!($variant), "`].")] $variant($variant)),*
        }

        impl $name {
            /// Views `node` as this type, if it is one.
            pub fn cast(node: syntax::SyntaxNode) -> Option<Self> {
                let kind = node.kind();
                $(if <$variant as $crate::view::View>::accepts(kind) {
                    return $variant::cast(node).map(Self::$variant);
                })*
                None
            }

            /// The node that this is a view of.
            pub fn syntax(&self) -> &syntax::SyntaxNode {
                match self { $(Self::$variant(it) => it.syntax()),* }
            }

            /// The range of the text, without trailing whitespace and comments.
            pub fn range(&self) -> syntax::TextRange {
                syntax::trimmed_range(self.syntax())
            }
        }

        impl $crate::view::View for $name {
            fn accepts(kind: syntax::SyntaxKind) -> bool {
                $(<$variant as $crate::view::View>::accepts(kind))||*
            }

            fn from_node(node: syntax::SyntaxNode) -> Option<Self> {
                Self::cast(node)
            }
        }

        impl $crate::outline::Show for $name {
            fn show(&self) -> syntax::outline::Outline {
                cancellation::grow_stack(|| match self { $(Self::$variant(it) => it.show()),* })
            }
        }
    };
}

/// The first child that is a `V`.
pub(crate) fn child<V: View>(node: &SyntaxNode) -> Option<V> {
    V::from_node(node.first_child_by_kind(&V::accepts)?)
}

pub(crate) fn children<V: View>(node: &SyntaxNode) -> impl Iterator<Item = V> + use<V> {
    node.children().filter_map(V::from_node)
}

/// The children of the list node `list`, if `node` has one.
pub(crate) fn list<V: View>(
    node: &SyntaxNode,
    list: SyntaxKind,
) -> impl Iterator<Item = V> + use<V> {
    let list = node.first_child_by_kind(&|kind| kind == list);
    list.into_iter().flat_map(|list| children(&list))
}

/// The first `V` in the child of the kind `wrapper`, if `node` has one.
pub(crate) fn inside<V: View>(node: &SyntaxNode, wrapper: SyntaxKind) -> Option<V> {
    list(node, wrapper).next()
}

/// The child node at `index`, for parts that only their position tells apart, such as two operands.
/// The parser leaves an empty node in the place of a missing part, and that counts as `None`.
pub(crate) fn nth<V: View>(node: &SyntaxNode, index: usize) -> Option<V> {
    let child = node.children().nth(index);
    V::from_node(child.filter(|child| !child.text_range().is_empty())?)
}

/// The node that follows the token `marker`.
pub(crate) fn after<V: View>(node: &SyntaxNode, marker: SyntaxKind) -> Option<V> {
    node_after(&token(node, marker)?)
}

pub(crate) fn node_after<V: View>(token: &SyntaxToken) -> Option<V> {
    let mut siblings = token.siblings_with_tokens(rowan::Direction::Next);
    let node = siblings.find_map(|element| element.into_node());
    V::from_node(node.filter(|node| !node.text_range().is_empty())?)
}

pub(crate) fn token_where(
    node: &SyntaxNode,
    wanted: impl Fn(SyntaxKind) -> bool,
) -> Option<SyntaxToken> {
    node.first_child_or_token_by_kind(&wanted)?.into_token()
}

pub(crate) fn name(node: &SyntaxNode) -> Option<SyntaxToken> {
    token(node, SyntaxKind::Ident)
}

/// The last child of a block, if it is an expression with no `;` after it.
pub(crate) fn tail(block: &SyntaxNode) -> Option<Expr> {
    let last = block.last_child()?;
    let mut rest = last.siblings_with_tokens(rowan::Direction::Next);
    let is_dropped = rest.any(|element| element.kind() == SyntaxKind::Semicolon);
    Expr::cast(last).filter(|_| !is_dropped)
}

/// The first token directly in `node` that is not trivia.
pub(crate) fn operator(node: &SyntaxNode) -> Option<SyntaxToken> {
    token_where(node, |kind| {
        kind < SyntaxKind::Eof && kind != SyntaxKind::Error && !kind.is_trivia()
    })
}
