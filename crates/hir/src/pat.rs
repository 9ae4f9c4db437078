//! Patterns, with each name resolved to a variant or to the variable that it binds.

use crate::{BodyId, Definition, GlobalId, Literal, LocalIdx, PatIdx, VariantId};

/// A pattern. Its variants are internal and may change.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
pub enum Pat {
    /// Something missing or wrong, whose error has been reported, with the parts that bind names.
    #[doc(hidden)]
    Invalid(Box<[PatIdx]>),
    #[doc(hidden)]
    Wildcard,
    #[doc(hidden)]
    Bind(Variable),
    #[doc(hidden)]
    Literal(Literal),
    /// Both ends are included. They are both `Int` or both `Char`, and `start <= end`.
    #[doc(hidden)]
    Range { start: Literal, end: Literal },
    #[doc(hidden)]
    Tuple(Box<[PatIdx]>),
    /// A struct or a variant, with the fields that are written, by position and in that order.
    #[doc(hidden)]
    Variant {
        variant: VariantId,
        fields: Box<[(u32, PatIdx)]>,
    },
    /// `[before, ..rest, after]`. The rest is a `Bind` or a `Wildcard`; without it `after` is empty.
    #[doc(hidden)]
    List {
        before: Box<[PatIdx]>,
        rest: Option<PatIdx>,
        after: Box<[PatIdx]>,
    },
    /// Every alternative binds the same variables.
    #[doc(hidden)]
    Or(Box<[PatIdx]>),
}

/// What a name in a pattern binds.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variable {
    Local(LocalIdx),
    Global(GlobalId),
}

impl Variable {
    /// The definition of a variable that a pattern of this body binds.
    #[doc(hidden)]
    pub fn definition(self, body: BodyId) -> Definition {
        match self {
            Self::Local(local) => Definition::Local(body, local),
            Self::Global(global) => Definition::Global(global),
        }
    }
}

impl Pat {
    /// Visits the patterns directly inside this one.
    #[doc(hidden)]
    pub fn walk_children(&self, visit: impl FnMut(PatIdx)) {
        match self {
            Self::Wildcard | Self::Bind(_) | Self::Literal(_) | Self::Range { .. } => {}
            Self::Invalid(pats) | Self::Tuple(pats) | Self::Or(pats) => {
                pats.iter().copied().for_each(visit)
            }
            Self::Variant { fields, .. } => fields.iter().map(|&(_, pat)| pat).for_each(visit),
            Self::List {
                before,
                rest,
                after,
            } => before
                .iter()
                .chain(rest)
                .chain(after)
                .copied()
                .for_each(visit),
        }
    }
}
