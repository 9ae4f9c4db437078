//! The form of a serde type, as far as [tracing](super::trace) has found it.
//!
//! With `struct Order { lines: Vec<Line> }`, the format of `Option<Order>` is
//! `Option(Named("shop::Order"))`. That name leads to a [`Container`] with the one field `lines`, whose
//! format is `List(Named("shop::Line"))`. The terms are those of the serde-reflection crate.

use std::collections::BTreeMap;

use super::trace::{Place, Step};

/// Structs and enums by their Rust names. One that serde hides from tracing has a shorter name.
pub(crate) type Containers = BTreeMap<String, Container>;

/// The types that have been traced.
#[derive(Debug, Clone, Default)]
pub(crate) struct Registry {
    pub(crate) containers: Containers,
    /// The format of each Rust type that was met, by its name. This tells what a newtype wraps.
    pub(crate) types: BTreeMap<&'static str, Format>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Format {
    Scalar {
        kind: Scalar,
        /// Whether the type is one of Rust's own, and so is known to take nothing else.
        is_plain: bool,
    },
    Option(Box<Self>),
    List(Box<Self>),
    Array(Box<Self>, usize),
    Set(Box<Self>),
    Map(Box<[Self; 2]>),
    Tuple(Vec<Self>),
    /// A key of the [`Containers`], unless the type has not been traced.
    Named(String),
    Unknown(Obstacle),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scalar {
    Int,
    Float,
    Bool,
    Char,
    String,
    Bytes,
}

/// Why tracing could not learn all of a type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// It takes values of several forms, as an untagged enum does.
    ManyForms,
    /// `#[serde(other)]` keeps it from listing its variants.
    TakesAnyVariant,
    /// It has `#[serde(flatten)]`, so only its `Serialize` can name the optional fields.
    Flattened,
    /// It flattens a map or an enum, so its fields depend on the value.
    FlattenedOpen,
    /// It comes after a part of which no valid value is known.
    NoExample,
    /// It holds itself, with no struct or enum in between.
    Endless,
}

/// A struct or an enum.
#[derive(Debug, Clone)]
pub(crate) struct Container {
    /// What serde calls it. An enum inside a tagged one shows that only to a serializer.
    pub(crate) name: Option<String>,
    pub(crate) tagging: Tagging,
    /// A struct has one, with no name.
    pub(crate) variants: Vec<Variant>,
    /// Whether serde had put it in a buffer, which hides its arguments and any new name.
    pub(crate) is_buffered: bool,
    pub(crate) obstacle: Option<Obstacle>,
    /// Where tracing first met it.
    pub(super) place: Place,
}

/// How a value says which variant it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tagging {
    /// It is a struct.
    None,
    /// `{"Move": {"x": 1}}`
    External,
    /// `{"type": "Move", "x": 1}`
    Internal { tag: &'static str },
    /// `{"type": "Move", "data": {"x": 1}}`, which may also be `["Move", {"x": 1}]`.
    Adjacent,
    /// `{"x": 1}`
    Untagged,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Variant {
    pub(crate) name: &'static str,
    pub(crate) style: Style,
    pub(crate) fields: Vec<Field>,
    pub(crate) obstacle: Option<Obstacle>,
}

/// How a variant's fields are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Unit,
    Newtype,
    Tuple,
    Struct,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Field {
    /// A positional field is named by its number.
    pub(crate) name: String,
    pub(crate) format: Format,
    /// How tracing gets to a named field from its variant.
    pub(super) step: Option<Step>,
}

impl Registry {
    /// Where both have a type, `other`'s is kept.
    pub(crate) fn extend(&mut self, other: &Self) {
        self.containers.extend(other.containers.clone());
        self.types.extend(other.types.clone());
    }

    /// The container of a key. If this registry knows only the required fields of it, the types that an
    /// engine has `declared` may know all.
    pub(super) fn fullest<'a>(&'a self, declared: &'a Self, key: &str) -> Option<&'a Container> {
        let is_whole = |container: &&Container| {
            let mut variants = container.variants.iter();
            variants.all(|it| it.obstacle != Some(Obstacle::Flattened))
        };
        let own = self.containers.get(key);
        own.filter(is_whole)
            .or(declared.containers.get(key))
            .or(own)
    }
}

impl Format {
    /// The formats directly inside this one.
    pub(crate) fn parts(&self) -> &[Self] {
        match self {
            Self::Option(it) | Self::List(it) | Self::Array(it, _) | Self::Set(it) => {
                std::slice::from_ref(it)
            }
            Self::Map(pair) => &pair[..],
            Self::Tuple(items) => items,
            Self::Scalar { .. } | Self::Named(_) | Self::Unknown(_) => &[],
        }
    }

    pub(super) fn lacks_example(&self) -> bool {
        *self == Self::Unknown(Obstacle::NoExample) || self.parts().iter().any(Self::lacks_example)
    }
}

impl Variant {
    pub(super) fn lacks_example(&self) -> bool {
        self.obstacle == Some(Obstacle::NoExample)
            || self.fields.iter().any(|it| it.format.lacks_example())
    }

    pub(crate) fn field_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields.iter().map(|field| field.name.as_str())
    }
}

impl Container {
    pub(crate) fn variant_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.variants.iter().map(|variant| variant.name)
    }
}
