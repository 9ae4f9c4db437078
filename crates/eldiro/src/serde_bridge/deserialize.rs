//! A script's value as the input of a `Deserialize`.
//!
//! The shape says what a value is, so this is a self-describing format like JSON: nearly every
//! request goes to `deserialize_any`, and serde's own visitors report what does not fit.

use mir::schema::{Family, Kind};
use runtime::data::{Part, Parts, Single};
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};

use super::{descend, family_of, mismatch};
use crate::convert::{Converted, Fault, Value};

pub(super) struct ValueDeserializer<'a> {
    pub(super) value: Value<'a>,
    pub(super) depth: usize,
}

/// A field or an element, with the step that leads to it from its parent.
struct Child<'a> {
    part: Part<'a>,
    step: Step<'a>,
    depth: usize,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Field(&'a str),
    Index(usize),
}

/// The fields of a tuple, a struct or a variant.
struct Fields<'a> {
    parts: Parts<'a>,
    depth: usize,
}

impl<'a> ValueDeserializer<'a> {
    fn fields(&self) -> Converted<Fields<'a>> {
        Ok(Fields {
            parts: self.value.parts()?,
            depth: self.depth,
        })
    }
}

impl<'de> Deserializer<'de> for ValueDeserializer<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Converted<V::Value> {
        let Self { value, depth } = self;
        let child = |at, part| Child {
            part,
            step: Step::Index(at),
            depth,
        };
        match value.single()? {
            Some(Single::Int(int)) => return visitor.visit_i64(int),
            Some(Single::Float(float)) => return visitor.visit_f64(float),
            Some(Single::Bool(truth)) => return visitor.visit_bool(truth),
            Some(Single::Char(letter)) => return visitor.visit_char(letter),
            Some(Single::String(text)) => return visitor.visit_str(text),
            Some(Single::Name(name)) => return visitor.visit_str(&name),
            None => {}
        }
        if value.reader.schema.element(value.shape).is_some() {
            let items = value.elements()?.enumerate();
            return SeqDeserializer::new(items.map(|(at, part)| child(at, part)))
                .deserialize_any(visitor);
        }
        if let Kind::Map { .. } = value.shape.kind {
            let entries = value.entries()?.enumerate();
            let entries = entries.map(|(at, (key, value))| (child(at, key), child(at, value)));
            return MapDeserializer::new(entries).deserialize_any(visitor);
        }
        let family =
            family_of(value.shape).ok_or_else(|| mismatch(value.shape, "a serde value"))?;
        let fields = self.fields()?;
        match (family, fields.parts.first()) {
            (Family::Tuple, None) => visitor.visit_unit(),
            (Family::Tuple, _) => SeqDeserializer::new(fields.children()).deserialize_any(visitor),
            (Family::Option, None) => visitor.visit_none(),
            (Family::Option, Some(part)) => visitor.visit_some(ValueDeserializer {
                value: part.value(),
                depth,
            }),
            (Family::Enum, None) => visitor.visit_str(&fields.parts.variant.name),
            (Family::Enum, _) => fields.tagged().deserialize_any(visitor),
            _ => fields.by_name().deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Converted<V::Value> {
        match family_of(self.value.shape) {
            Some(Family::Enum) => {
                visitor.visit_enum(MapAccessDeserializer::new(self.fields()?.tagged()))
            }
            _ => Err(mismatch(self.value.shape, "an enum")),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Converted<V::Value> {
        match family_of(self.value.shape) {
            Some(Family::Option) => self.deserialize_any(visitor),
            _ => Err(mismatch(self.value.shape, "an `Option`")),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Converted<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Converted<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier
    }
}

impl<'a> Fields<'a> {
    fn children(self) -> impl Iterator<Item = Child<'a>> {
        self.named().map(|(_, child)| child)
    }

    fn named(self) -> impl Iterator<Item = (&'a str, Child<'a>)> {
        self.parts.iter().map(move |(name, part)| {
            let (step, depth) = (Step::Field(name), self.depth);
            (name, Child { part, step, depth })
        })
    }

    fn by_name<'de>(
        self,
    ) -> MapDeserializer<'de, impl Iterator<Item = (&'a str, Child<'a>)>, Fault> {
        MapDeserializer::new(self.named())
    }

    /// The one entry from a variant's name to its fields, which is how serde takes an enum.
    fn tagged<'de>(self) -> MapDeserializer<'de, std::iter::Once<(&'a str, Self)>, Fault> {
        MapDeserializer::new(std::iter::once((self.parts.variant.name.as_str(), self)))
    }
}

/// Implements `Deserializer` for a wrapper whose `$with` hands each call to another deserializer.
macro_rules! delegate {
    ($ty:ident, |$this:ident, $call:ident| $with:expr) => {
        impl<'de> IntoDeserializer<'de, Fault> for $ty<'_> {
            type Deserializer = Self;

            fn into_deserializer(self) -> Self {
                self
            }
        }

        impl<'de> Deserializer<'de> for $ty<'_> {
            type Error = Fault;

            delegate!(@methods $this, $call, $with;
                deserialize_any() deserialize_option() deserialize_ignored_any()
                deserialize_newtype_struct(name: &'static str)
                deserialize_enum(name: &'static str, variants: &'static [&'static str]));

            serde::forward_to_deserialize_any! {
                bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
                unit unit_struct seq tuple tuple_struct map struct identifier
            }
        }
    };
    (@methods $this:ident, $call:ident, $with:expr; $($method:ident($($arg:ident: $arg_ty:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($arg: $arg_ty,)* visitor: V) -> Converted<V::Value> {
            let $this = self;
            macro_rules! $call {
                ($inner:expr) => { $inner.$method($($arg,)* visitor) };
            }
            $with
        }
    )*};
}

delegate!(Child, |child, call| {
    let value = child.part.value();
    descend(child.depth, |depth| {
        call!(ValueDeserializer { value, depth })
    })
    .map_err(|fault| match child.step {
        Step::Field(name) => fault.inside(format_args!(".{name}")),
        Step::Index(at) => fault.inside(format_args!("[{at}]")),
    })
});

delegate!(Fields, |fields, call| {
    let variant = fields.parts.variant;
    let mut children = fields.named();
    match (variant.fields.len(), variant.is_positional()) {
        (0, _) => call!(IntoDeserializer::<Fault>::into_deserializer(())),
        (1, true) => call!(children.next().expect("the variant has one field").1),
        (_, true) => call!(SeqDeserializer::new(children.map(|(_, child)| child))),
        (_, false) => call!(MapDeserializer::new(children)),
    }
});
