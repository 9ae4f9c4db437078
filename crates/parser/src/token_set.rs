//! Sets of token kinds, for the FIRST sets of rules and for the tokens at which recovery stops.

use syntax::SyntaxKind;

/// A set of kinds of token, with one bit for each kind.
#[derive(Clone, Copy)]
pub(crate) struct TokenSet(u128);

const _: () = assert!((SyntaxKind::Eof as u32) < u128::BITS);

impl TokenSet {
    pub(crate) const fn new(kinds: &[SyntaxKind]) -> Self {
        Self(0).with(kinds)
    }

    pub(crate) const fn with(self, kinds: &[SyntaxKind]) -> Self {
        match kinds {
            [] => self,
            [kind, rest @ ..] => Self(self.0 | (1 << *kind as u32)).with(rest),
        }
    }

    pub(crate) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) const fn contains(self, kind: SyntaxKind) -> bool {
        self.0 & (1 << kind as u32) != 0
    }
}
