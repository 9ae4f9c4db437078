//! A script's value as the input of a `Deserialize`.
//!
//! The shape says what a value is, so this is a self-describing format like JSON: nearly every
//! request goes to `deserialize_any`, and serde's own visitors report what does not fit.
//!
//! A request for a plain struct or enum lists the names that Rust has for its parts. One for a tagged
//! enum, or for anything inside it, lists nothing. Only then is the Rust type [traced](super::trace).

use std::cell::OnceCell;
use std::sync::Arc;

use mir::schema::{Family, Kind, Shape};
use runtime::data::{Part, Parts, Single};
use serde::de::value::{MapDeserializer, SeqDeserializer, StrDeserializer, UnitDeserializer};
use serde::de::{
    Deserialize, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer,
    VariantAccess, Visitor,
};

use super::compare::{Pair, pairs};
use super::format::{Container, Style, Tagging, Variant};
use super::names::find_in_rust;
use super::trace::{Attempt, Trace, attempt};
use super::{descend, family_of, mismatch, only_field};
use crate::convert::{Converted, Fault, Reader, Value};
use crate::ties::Ties;

pub(super) fn read<T: DeserializeOwned>(value: Value<'_>) -> Converted<T> {
    let rust = &RustSide {
        attempt: attempt::<T>,
        reader: value.reader,
        root: value.shape,
        traced: OnceCell::new(),
    };
    T::deserialize(ValueDeserializer {
        value,
        rust,
        depth: 0,
    })
}

/// The Rust type that is being made, which is traced when it is first asked about.
struct RustSide<'a> {
    attempt: Attempt,
    reader: &'a Reader<'a>,
    root: &'a Shape,
    traced: OnceCell<(Arc<Trace>, Vec<Pair>)>,
}

#[derive(Clone, Copy)]
struct ValueDeserializer<'a> {
    value: Value<'a>,
    rust: &'a RustSide<'a>,
    depth: usize,
}

/// A field or an element, with the step that leads to it from its parent.
struct Child<'a> {
    part: Part<'a>,
    step: Step<'a>,
    rust: &'a RustSide<'a>,
    depth: usize,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Field(&'a str),
    Index(usize),
}

/// The fields of a tuple, a struct or a variant.
#[derive(Clone, Copy)]
struct Fields<'a> {
    parts: Parts<'a>,
    owner: ValueDeserializer<'a>,
    /// Rust's names for the fields, if its request has listed them.
    listed: Option<&'static [&'static str]>,
}

/// A variant, with Rust's name for it.
struct Named<'a>(&'a str, Fields<'a>);

/// A tag, or something that stands beside one.
enum BesideTag<'a> {
    Tag(&'a str),
    Field(Child<'a>),
    Content(Fields<'a>),
}

impl RustSide<'_> {
    /// The struct or enum that a value of this shape is to become, if tracing can tell.
    fn container(&self, shape: &Shape) -> Option<&Container> {
        let (schema, ties) = (self.reader.schema, Ties::of(self.reader.runtime.embedder()));
        let declared = ties.program.0.engine.declarations.data_types().registry();
        let (trace, pairs) = self.traced.get_or_init(|| {
            let trace = Trace::cached(self.attempt);
            let pairs = pairs(&trace, declared, schema, self.root);
            (trace, pairs)
        });
        let index = schema.shapes.element_offset(shape)?;
        let pair = pairs.iter().find(|pair| pair.shape == index)?;
        trace.registry.fullest(declared, &pair.container)
    }
}

impl<'a> ValueDeserializer<'a> {
    fn fields(self) -> Converted<Fields<'a>> {
        Ok(Fields {
            parts: self.value.parts()?,
            owner: self,
            listed: None,
        })
    }

    fn child(self, step: Step<'a>, part: Part<'a>) -> Child<'a> {
        let Self { rust, depth, .. } = self;
        Child {
            part,
            step,
            rust,
            depth,
        }
    }

    /// Gives an enum in the way that the Rust type is tagged.
    fn visit_variant<'de, V: Visitor<'de>>(self, visitor: V) -> Converted<V::Value> {
        let fields = self.fields()?;
        let container = self.rust.container(self.value.shape);
        let name = fields.variant_name(container.into_iter().flat_map(Container::variant_names));
        match self.tagging() {
            Tagging::Untagged => fields.deserialize_any(visitor),
            Tagging::Adjacent => {
                let both = [BesideTag::Tag(name), BesideTag::Content(fields)];
                SeqDeserializer::new(both.into_iter()).deserialize_any(visitor)
            }
            Tagging::Internal { tag } => {
                // A variant that holds a struct has that struct's fields beside its tag.
                let held = only_field(
                    self.value.reader.schema,
                    self.value.shape,
                    fields.parts.index,
                )
                .filter(|held| held.family() == Some(Family::Struct))
                .and(fields.parts.first());
                let (spelling, fields) = match &held {
                    Some(held) => {
                        let value = held.value();
                        (fields, ValueDeserializer { value, ..self }.fields()?)
                    }
                    None => (fields, fields),
                };
                let entries = fields.named_as(spelling);
                let entries = entries.map(|(name, child)| (name, BesideTag::Field(child)));
                MapDeserializer::new([(tag, BesideTag::Tag(name))].into_iter().chain(entries))
                    .deserialize_any(visitor)
            }
            _ if fields.parts.first().is_none() && !fields.has_braces() => visitor.visit_str(name),
            _ => MapDeserializer::new([(name, fields)].into_iter()).deserialize_any(visitor),
        }
    }

    /// How Rust writes the enum that this value stands for.
    fn tagging(self) -> Tagging {
        let container = self.rust.container(self.value.shape);
        container.map_or(Tagging::External, |it| it.tagging)
    }
}

impl<'de> Deserializer<'de> for ValueDeserializer<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Converted<V::Value> {
        let (value, family) = (self.value, family_of(self.value.shape));
        if family == Some(Family::Enum) {
            return self.visit_variant(visitor);
        }
        match value.single()? {
            Some(Single::Int(int)) => return visitor.visit_i64(int),
            Some(Single::Float(float)) => return visitor.visit_f64(float),
            Some(Single::Bool(truth)) => return visitor.visit_bool(truth),
            Some(Single::Char(letter)) => return visitor.visit_char(letter),
            Some(Single::String(text)) => return visitor.visit_str(text),
            Some(Single::Name(name)) => return visitor.visit_str(&name),
            None => {}
        }
        let child = |at, part| self.child(Step::Index(at), part);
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
        let family = family.ok_or_else(|| mismatch(value.shape, "a serde value"))?;
        let fields = self.fields()?;
        match (family, fields.parts.first()) {
            (Family::Tuple, None) => visitor.visit_unit(),
            (Family::Tuple, _) => SeqDeserializer::new(fields.children()).deserialize_any(visitor),
            (Family::Option, None) => visitor.visit_none(),
            (Family::Option, Some(part)) => visitor.visit_some(ValueDeserializer {
                value: part.value(),
                ..self
            }),
            _ => fields.visit_by_name(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        listed: &'static [&'static str],
        visitor: V,
    ) -> Converted<V::Value> {
        match family_of(self.value.shape) {
            Some(Family::Struct) => self.fields()?.listed(listed).visit_by_name(visitor),
            // Its variant would be taken for an unknown field, and an `Err` for a struct of defaults.
            Some(Family::Enum) if self.tagging() == Tagging::External => {
                Err(mismatch(self.value.shape, "a struct"))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        listed: &'static [&'static str],
        visitor: V,
    ) -> Converted<V::Value> {
        if family_of(self.value.shape) != Some(Family::Enum) {
            return Err(mismatch(self.value.shape, "an enum"));
        }
        let fields = self.fields()?;
        visitor.visit_enum(Named(fields.variant_name(listed.iter().copied()), fields))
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
        unit_struct seq tuple tuple_struct map identifier
    }
}

impl<'a> Fields<'a> {
    fn listed(self, names: &'static [&'static str]) -> Self {
        let listed = Some(names);
        Self { listed, ..self }
    }

    /// Which of Rust's names is that of this variant.
    fn variant_name(self, rust: impl Iterator<Item = &'a str> + Clone) -> &'a str {
        let variants = self.owner.value.shape.compound().into_iter();
        let script = variants
            .flat_map(|it| &it.variants)
            .map(|it| it.name.as_str());
        find_in_rust(rust, script, &self.parts.variant.name)
    }

    /// Rust's struct or variant, unless its request has said all that is needed.
    fn traced(self) -> Option<&'a Variant> {
        if self.listed.is_some() {
            return None;
        }
        let container = self.owner.rust.container(self.owner.value.shape)?;
        let name = self.variant_name(container.variant_names());
        let mut variants = container.variants.iter();
        variants.find(|it| container.tagging == Tagging::None || it.name == name)
    }

    /// Whether Rust wants named fields even if there are none.
    fn has_braces(self) -> bool {
        self.listed.is_some() || self.traced().is_some_and(|it| it.style == Style::Struct)
    }

    fn children(self) -> impl Iterator<Item = Child<'a>> {
        (self.parts.iter()).map(move |(name, part)| self.owner.child(Step::Field(name), part))
    }

    /// Each field with the name that Rust has for it in the struct or variant of `spelling`.
    fn named_as(self, spelling: Self) -> impl Iterator<Item = (&'a str, Child<'a>)> {
        let traced = spelling.traced().into_iter().flat_map(Variant::field_names);
        let rust = spelling
            .listed
            .unwrap_or_default()
            .iter()
            .copied()
            .chain(traced);
        let script = self.parts.variant.fields.iter().map(|it| it.name.as_str());
        let names = (script.clone()).map(move |it| find_in_rust(rust.clone(), script.clone(), it));
        names.zip(self.children())
    }

    fn visit_by_name<'de, V: Visitor<'de>>(self, visitor: V) -> Converted<V::Value> {
        MapDeserializer::new(self.named_as(self)).deserialize_any(visitor)
    }
}

impl<'de, 'a> EnumAccess<'de> for Named<'a> {
    type Error = Fault;
    type Variant = Fields<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Converted<(S::Value, Fields<'a>)> {
        Ok((
            seed.deserialize(StrDeserializer::<Fault>::new(self.0))?,
            self.1,
        ))
    }
}

impl<'de> VariantAccess<'de> for Fields<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Converted<()> {
        match self.parts.first() {
            None => Ok(()),
            Some(_) => <()>::deserialize(self),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Converted<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Converted<V::Value> {
        self.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        listed: &'static [&'static str],
        visitor: V,
    ) -> Converted<V::Value> {
        self.listed(listed).deserialize_any(visitor)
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
                deserialize_struct(name: &'static str, fields: &'static [&'static str])
                deserialize_enum(name: &'static str, variants: &'static [&'static str]));

            serde::forward_to_deserialize_any! {
                bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
                unit unit_struct seq tuple tuple_struct map identifier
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
    let (value, rust) = (child.part.value(), child.rust);
    descend(child.depth, |depth| {
        call!(ValueDeserializer { value, rust, depth })
    })
    .map_err(|fault| match child.step {
        Step::Field(name) => fault.inside(format_args!(".{name}")),
        Step::Index(at) => fault.inside(format_args!("[{at}]")),
    })
});

delegate!(Fields, |fields, call| {
    let variant = fields.parts.variant;
    match (variant.fields.len(), variant.is_positional()) {
        (0, _) if !fields.has_braces() => call!(UnitDeserializer::<Fault>::new()),
        (1, true) => call!(fields.children().next().expect("the variant has one field")),
        (_, true) => call!(SeqDeserializer::new(fields.children())),
        (_, false) => call!(MapDeserializer::new(fields.named_as(fields))),
    }
});

delegate!(BesideTag, |item, call| match item {
    BesideTag::Tag(name) => call!(StrDeserializer::<Fault>::new(name)),
    BesideTag::Field(child) => call!(child),
    BesideTag::Content(fields) => call!(fields),
});
