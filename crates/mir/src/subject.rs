//! The names behind the numbers in a statement. Only listings read them.
//!
//! By the time of the MIR a field is a slot and a variant is a tag. The names hang on the
//! statement's [site](crate::SiteData), so they go wherever its source line does: through inlining,
//! and into both back ends.
//!
//! ```text
//! %1 = p%0.1              Record: `Point`, with `x` and `y`        %1 = p%0.y
//! if s%0 == 1 { … }       Test: `Shape`, with `Dot` and `Disc`     if s%0 == 1 { # Shape::Disc
//! ```
//!
//! A pass may give that site to a statement of another kind. So each subject speaks of certain kinds
//! only, and says nothing of the others.

use std::collections::HashSet;

use smol_str::SmolStr;

/// One is made for each type or variant, and shared by all the sites that need it.
#[derive(Debug, PartialEq, Eq)]
pub enum Subject {
    /// The record that a statement makes, loads from or stores to.
    Record(RecordNames),
    /// The enum whose tag an `if` or a `switch` tests.
    Test(VariantNames),
    /// The enum whose tag is assigned, passed or returned.
    Tag(VariantNames),
    /// The method of a `dyn` that an indirect call reaches.
    Method(SmolStr),
}

#[derive(Debug, PartialEq, Eq)]
pub struct RecordNames {
    pub ty: SmolStr,
    /// A struct has none.
    pub variant: Option<SmolStr>,
    /// Each field in order, with the number of slots that it takes.
    pub fields: Vec<(SmolStr, usize)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct VariantNames {
    pub ty: SmolStr,
    /// By tag.
    pub variants: Vec<SmolStr>,
}

impl Subject {
    /// `Point`, or `Tree::Node`.
    pub fn record(&self) -> Option<String> {
        let Self::Record(names) = self else {
            return None;
        };
        Some(match &names.variant {
            Some(variant) => format!("{}::{variant}", names.ty),
            None => names.ty.to_string(),
        })
    }

    /// `x` in a struct, and `Node.left` in a variant. A field of several slots has `x.0` and `x.1`.
    pub fn slot(&self, slot: u32) -> Option<String> {
        let Self::Record(names) = self else {
            return None;
        };
        let mut slots = (names.fields.iter())
            .flat_map(|(field, count)| (0..*count).map(move |word| (field, word, *count)));
        let field = match slots.nth(slot as usize)? {
            (field, _, 1) => field.to_string(),
            (field, word, _) => format!("{field}.{word}"),
        };
        Some(match &names.variant {
            Some(variant) => format!("{variant}.{field}"),
            None => field,
        })
    }

    /// The variant that a test for this tag looks for.
    pub fn tested_variant(&self, tag: i64) -> Option<String> {
        match self {
            Self::Test(names) => names.get(tag),
            _ => None,
        }
    }

    /// The variant that is left when those with these tags are ruled out, if there is just one.
    pub(crate) fn only_other_variant(&self, tags: impl Iterator<Item = i64>) -> Option<String> {
        let Self::Test(names) = self else {
            return None;
        };
        let tags: HashSet<_> = tags.collect();
        let mut others = (0..names.variants.len() as i64).filter(|tag| !tags.contains(tag));
        match (others.next(), others.next()) {
            (Some(only), None) => names.get(only),
            _ => None,
        }
    }

    /// The variant that a value with this tag is.
    pub fn made_variant(&self, tag: i64) -> Option<String> {
        match self {
            Self::Tag(names) => names.get(tag),
            _ => None,
        }
    }

    pub fn method(&self) -> Option<&str> {
        match self {
            Self::Method(name) => Some(name),
            _ => None,
        }
    }
}

impl VariantNames {
    fn get(&self, tag: i64) -> Option<String> {
        let variant = self.variants.get(usize::try_from(tag).ok()?)?;
        Some(format!("{}::{variant}", self.ty))
    }
}
