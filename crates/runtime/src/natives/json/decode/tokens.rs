//! The smallest parts of JSON, and how a message shows them.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Visitor};

use crate::data::quoted;

/// The variants of `Json`, in the order of their declaration.
#[derive(Clone, Copy)]
pub(super) enum Token {
    Null,
    Bool,
    Int,
    Float,
    String,
    List,
    Object,
}

/// A value with no parts, as serde_json found it.
#[derive(Clone, Copy)]
pub(super) enum Atom<'t> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(&'t str),
}

/// Reads a key, which is borrowed from the text unless it has an escape.
pub(super) struct Key;

impl<'t> DeserializeSeed<'t> for Key {
    type Value = Cow<'t, str>;

    #[inline]
    fn deserialize<D: Deserializer<'t>>(self, reader: D) -> Result<Self::Value, D::Error> {
        reader.deserialize_str(self)
    }
}

impl<'t> Visitor<'t> for Key {
    type Value = Cow<'t, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    #[inline]
    fn visit_borrowed_str<E>(self, key: &'t str) -> Result<Self::Value, E> {
        Ok(key.into())
    }

    fn visit_str<E>(self, key: &str) -> Result<Self::Value, E> {
        Ok(key.to_owned().into())
    }
}

/// A key as a step of a path: `.name`, or `["first name"]`.
pub(super) struct Step<'t>(pub(super) &'t str);

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = quoted(self.0);
        let bare = quoted.trim_matches('"');
        match !bare.is_empty() && bare.chars().all(|c| c.is_alphanumeric() || c == '_') {
            true => write!(f, ".{bare}"),
            false => write!(f, "[{quoted}]"),
        }
    }
}

impl Atom<'_> {
    pub(super) fn token(self) -> Token {
        match self {
            Self::Null => Token::Null,
            Self::Bool(_) => Token::Bool,
            Self::Int(_) => Token::Int,
            Self::Float(_) => Token::Float,
            Self::String(_) => Token::String,
        }
    }
}

impl fmt::Display for Atom<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(truth) => truth.fmt(f),
            Self::Int(int) => int.fmt(f),
            Self::Float(float) => write!(f, "{float:?}"),
            Self::String(text) => write!(f, "the text {}", quoted(text)),
        }
    }
}
