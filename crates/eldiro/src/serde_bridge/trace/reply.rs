//! A [`Sample`] as the input of a `Deserialize`, whose errors are kept as data.

use std::any::type_name;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::de::value::StrDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, Expected, Unexpected, Visitor,
};

use super::place::{STOP, Sample};
use crate::serde_bridge::format::Scalar;
use crate::serde_bridge::type_name::TypeName;

/// The `Deserialize` of some type, which no longer needs that type to be called.
pub(crate) type Attempt = fn(&Sample) -> Reply;

/// How an attempt to deserialize a sample has ended.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Reply {
    /// Nothing was wrong with what was tried.
    Accepted,
    /// The hole was reached.
    Asked(Request),
    WrongType {
        expected: String,
    },
    /// A sequence may not be empty.
    TooShort {
        expected: String,
    },
    /// A name or a number is that of no field, or a number is out of range.
    Unknown,
    Missing(&'static str),
    Duplicate(&'static str),
    UnknownVariant(&'static [&'static str]),
    Invalid(String),
}

/// What a `Deserialize` wants to find at a place.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Request {
    pub(super) kind: Kind,
    /// The visitor's own words, such as "struct variant Event::Move".
    pub(super) expected: String,
    /// The Rust type that the visitor makes.
    pub(super) made: &'static str,
    /// The Rust type of the nearest field or element, which may wrap that one.
    pub(super) part: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Any,
    Scalar(Scalar),
    Unit,
    Option,
    Seq,
    Tuple(usize),
    Map,
    Struct {
        name: Option<&'static str>,
        fields: Option<&'static [&'static str]>,
    },
    Enum {
        name: Option<&'static str>,
        variants: &'static [&'static str],
    },
}

pub(crate) fn attempt<T: DeserializeOwned>(sample: &Sample) -> Reply {
    // The host's code has never been promised made-up input, so its panic is only a refusal.
    let run = AssertUnwindSafe(|| give(std::marker::PhantomData::<T>, sample).map(drop));
    let outcome = catch_unwind(run).unwrap_or(Err(Reply::Invalid(String::new())));
    outcome.err().unwrap_or(Reply::Accepted)
}

/// Whether a Rust type is the one in which serde keeps input that it has not looked at yet.
pub(super) fn is_buffer(type_name: &str) -> bool {
    type_name.starts_with("serde") && TypeName::parse(type_name).ident() == "Content"
}

/// Deserializes a part, and notes its Rust type if it is the innermost around the hole.
fn give<'de, S: DeserializeSeed<'de>>(seed: S, sample: &Sample) -> Result<S::Value, Reply> {
    seed.deserialize(sample).map_err(|mut reply| {
        if let Reply::Asked(request) = &mut reply {
            request.part.get_or_insert(type_name::<S::Value>());
        }
        reply
    })
}

impl Reply {
    pub(super) fn is_refusal(&self) -> bool {
        use Reply::{Invalid, Unknown, UnknownVariant, WrongType};
        matches!(
            self,
            WrongType { .. } | Unknown | UnknownVariant(_) | Invalid(_)
        )
    }

    fn asked<T>(kind: Kind, expected: &dyn Expected) -> Result<T, Self> {
        Err(Self::Asked(Request {
            kind,
            expected: expected.to_string(),
            made: type_name::<T>(),
            part: None,
        }))
    }
}

impl Sample {
    fn answer<'de, V: Visitor<'de>>(&self, kind: Kind, visitor: V) -> Result<V::Value, Reply> {
        match self {
            Self::Hole => Reply::asked(kind, &visitor),
            Self::Unit => visitor.visit_unit(),
            Self::Bool => visitor.visit_bool(true),
            Self::Int(int) => visitor.visit_u64(*int),
            Self::Float(float) => visitor.visit_f64(*float),
            Self::Text(text) => visitor.visit_str(text),
            Self::Bytes => visitor.visit_bytes(&[]),
            Self::None => visitor.visit_none(),
            Self::Some(inner) => visitor.visit_some(&**inner),
            Self::Seq(items) => visitor.visit_seq(Elements(items.iter())),
            Self::Map(entries) => visitor.visit_map(Entries(entries)),
            Self::Variant(name, inner) if matches!(kind, Kind::Enum { .. }) => {
                visitor.visit_enum(Payload(name, inner))
            }
            Self::Variant(name, inner) => {
                visitor.visit_map(Entries(&[(Self::text(name), (**inner).clone())]))
            }
        }
    }
}

macro_rules! requests {
    ($($($method:ident)+ ($($arg:tt: $ty:ty),*) => $kind:expr;)*) => {$(
        requests!(@each $($method)+; ($($arg: $ty),*) => $kind);
    )*};
    (@each $($method:ident)+; $args:tt => $kind:expr) => {$(
        requests!(@one $method $args => $kind);
    )+};
    (@one $method:ident ($($arg:tt: $ty:ty),*) => $kind:expr) => {
        fn $method<V: Visitor<'de>>(self, $($arg: $ty,)* visitor: V) -> Result<V::Value, Reply> {
            self.answer($kind, visitor)
        }
    };
}

impl<'de> Deserializer<'de> for &Sample {
    type Error = Reply;

    requests! {
        deserialize_any() => Kind::Any;
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128()
            => Kind::Scalar(Scalar::Int);
        deserialize_f32 deserialize_f64() => Kind::Scalar(Scalar::Float);
        deserialize_bool() => Kind::Scalar(Scalar::Bool);
        deserialize_char() => Kind::Scalar(Scalar::Char);
        deserialize_str deserialize_string deserialize_identifier() => Kind::Scalar(Scalar::String);
        deserialize_bytes deserialize_byte_buf() => Kind::Scalar(Scalar::Bytes);
        deserialize_unit() => Kind::Unit;
        deserialize_unit_struct(_: &'static str) => Kind::Unit;
        deserialize_option() => Kind::Option;
        deserialize_seq() => Kind::Seq;
        deserialize_tuple(len: usize) => Kind::Tuple(len);
        deserialize_tuple_struct(_: &'static str, len: usize) => Kind::Tuple(len);
        deserialize_map() => Kind::Map;
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
            => Kind::Struct { name: Some(name), fields: Some(fields) };
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
            => Kind::Enum { name: Some(name), variants };
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Reply> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Reply> {
        visitor.visit_unit()
    }
}

struct Elements<'a>(std::slice::Iter<'a, Sample>);

impl<'de> de::SeqAccess<'de> for Elements<'_> {
    type Error = Reply;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Reply> {
        self.0.next().map(|item| give(seed, item)).transpose()
    }
}

/// The entries whose values are still to be read.
struct Entries<'a>(&'a [(Sample, Sample)]);

impl<'de> de::MapAccess<'de> for Entries<'_> {
    type Error = Reply;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Reply> {
        self.0.first().map(|(key, _)| give(seed, key)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Reply> {
        let (_, value) = self.0.split_off_first().ok_or(Reply::Accepted)?;
        // The value only shows that its key was accepted, which a buffer has not decided yet.
        if *value == Sample::Float(STOP) && !is_buffer(type_name::<S::Value>()) {
            return Err(Reply::Accepted);
        }
        give(seed, value)
    }
}

/// The name of a variant, and what it holds.
struct Payload<'a>(&'a str, &'a Sample);

impl<'de> de::EnumAccess<'de> for Payload<'_> {
    type Error = Reply;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Reply> {
        Ok((seed.deserialize(StrDeserializer::new(self.0))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Payload<'_> {
    type Error = Reply;

    fn unit_variant(self) -> Result<(), Reply> {
        match self.1 {
            Sample::Hole => Reply::asked(Kind::Unit, &"unit variant"),
            _ => Ok(()),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Reply> {
        give(seed, self.1)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Reply> {
        match self.1 {
            Sample::Hole => Reply::asked(Kind::Tuple(len), &"tuple variant"),
            sample => sample.deserialize_any(visitor),
        }
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Reply> {
        let (name, fields) = (None, Some(fields));
        match self.1 {
            Sample::Hole => Reply::asked(Kind::Struct { name, fields }, &"struct variant"),
            sample => sample.deserialize_any(visitor),
        }
    }
}

impl de::Error for Reply {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Invalid(message.to_string())
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        match found {
            Unexpected::Float(STOP) => Self::Accepted,
            _ => Self::WrongType {
                expected: expected.to_string(),
            },
        }
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        match found {
            Unexpected::Unsigned(_) => Self::Unknown,
            _ => Self::Invalid(expected.to_string()),
        }
    }

    /// A sequence that has elements is one around the place, which is left unfinished on purpose.
    fn invalid_length(len: usize, expected: &dyn Expected) -> Self {
        match len {
            0 => Self::TooShort {
                expected: expected.to_string(),
            },
            _ => Self::Accepted,
        }
    }

    fn unknown_variant(_: &str, variants: &'static [&'static str]) -> Self {
        Self::UnknownVariant(variants)
    }

    fn unknown_field(_: &str, _: &'static [&'static str]) -> Self {
        Self::Unknown
    }

    fn missing_field(name: &'static str) -> Self {
        Self::Missing(name)
    }

    fn duplicate_field(name: &'static str) -> Self {
        Self::Duplicate(name)
    }
}

impl std::error::Error for Reply {}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:?}")
    }
}
