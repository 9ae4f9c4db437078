//! A `Serialize` as the source of a script's value.
//!
//! The `Serialize` is the host's code and may say anything, so every step is checked against the
//! script's type.

mod parts;

use std::any::type_name;
use std::cell::Cell;

use mir::schema::{Compound, Family, Kind, Shape};
use serde::ser::{Serialize, Serializer};

use self::parts::Parts;
use super::names::find_in_script;
use super::type_name::TypeName;
use super::{descend, family_of, is_named, mismatch, no_variant, only_field};
use crate::convert::{Converted, Encode, Fault, Writer};

/// The words of a value. They are made on a stack of their own, which a failure takes with it.
pub(super) fn words_of<T: Serialize + ?Sized>(
    out: &mut Writer<'_>,
    shape: &Shape,
    depth: usize,
    value: &T,
) -> Converted<Vec<u64>> {
    let is_tagged = Cell::new(false);
    match write(out, Target::whole(shape), depth, &is_tagged, value) {
        // An untagged enum writes only what its variant holds, so that is tried as each of them.
        Err(fault)
            if fault.failure().is_none()
                && !is_tagged.get()
                && let Some(Compound { variants, .. }) = enum_of(shape)
                && is_named(shape, TypeName::parse(type_name::<T>()).ident()) =>
        {
            let mut tries =
                (0..variants.len()).map(|at| words_of_variant(out, shape, at, depth, value));
            let decisive =
                tries.find(|it| it.as_ref().err().is_none_or(|it| it.failure().is_some()));
            decisive.unwrap_or(Err(fault))
        }
        written => written,
    }
}

/// The words of the variant at this index, given only what it holds.
fn words_of_variant(
    out: &mut Writer<'_>,
    shape: &Shape,
    index: usize,
    depth: usize,
    payload: &(impl Serialize + ?Sized),
) -> Converted<Vec<u64>> {
    let Some(held) = only_field(out.schema, shape, index) else {
        let variant = Some(index);
        return write(
            out,
            Target { shape, variant },
            depth,
            &Cell::new(true),
            payload,
        );
    };
    let mut words = descend(depth, |depth| words_of(out, held, depth, payload))?;
    out.beside(&mut words).assemble(shape, index)?;
    Ok(words)
}

fn write(
    out: &mut Writer<'_>,
    target: Target<'_>,
    depth: usize,
    is_tagged: &Cell<bool>,
    value: &(impl Serialize + ?Sized),
) -> Converted<Vec<u64>> {
    let mut words = Vec::new();
    let (out, Target { shape, variant }) = (&mut out.beside(&mut words), target);
    descend(depth, |depth| {
        value.serialize(ValueSerializer {
            out,
            shape,
            variant,
            depth,
            is_tagged,
        })
    })?;
    assert_eq!(
        words.len(),
        shape.width,
        "a serializer that succeeds writes one value"
    );
    Ok(words)
}

/// What is to be written: a value of a shape, or the fields of one of its variants.
struct Target<'t> {
    shape: &'t Shape,
    variant: Option<usize>,
}

/// Writes one value, which must be of this shape.
struct ValueSerializer<'t, 'a> {
    out: &'t mut Writer<'a>,
    shape: &'t Shape,
    /// The variant, if that has been chosen and the value is only its fields.
    variant: Option<usize>,
    depth: usize,
    /// Set once the value has shown that it names its variant.
    is_tagged: &'t Cell<bool>,
}

impl<'t> Target<'t> {
    fn whole(shape: &'t Shape) -> Self {
        let variant = None;
        Self { shape, variant }
    }
}

fn has_named_fields(shape: &Shape, variant: usize) -> bool {
    let variant = shape.compound().map(|it| &it.variants[variant]);
    variant.is_some_and(|it| !it.fields.is_empty() && !it.is_positional())
}

fn enum_of(shape: &Shape) -> Option<&Compound> {
    (shape.compound()).filter(|_| family_of(shape) == Some(Family::Enum))
}

impl<'t, 'a: 't> ValueSerializer<'t, 'a> {
    fn scalar(self, fits: bool, given: &str, value: impl Encode) -> Converted<()> {
        if fits {
            value.encode(self.out, self.shape)
        } else {
            Err(mismatch(self.shape, given))
        }
    }

    /// Starts a tuple or a struct, or the fields of the variant that has been chosen.
    fn fields(self, family: Family, given: &str) -> Converted<Parts<'t, 'a>> {
        let fits = match (self.variant, self.shape.compound()) {
            (Some(index), Some(compound)) => {
                let variant = &compound.variants[index];
                variant.fields.is_empty() || variant.is_positional() == (family == Family::Tuple)
            }
            _ => family_of(self.shape) == Some(family),
        };
        match (fits, self.variant) {
            (true, variant) => Ok(Parts::of_variant(self, variant.unwrap_or(0))),
            (false, None) if family == Family::Struct && enum_of(self.shape).is_some() => {
                Ok(Parts::before_tag(self))
            }
            (false, _) => Err(mismatch(self.shape, given)),
        }
    }

    fn option(self, index: usize) -> Converted<Parts<'t, 'a>> {
        match self.shape.family() {
            Some(Family::Option) => Ok(Parts::of_variant(self, index)),
            _ => Err(mismatch(self.shape, "an `Option`")),
        }
    }

    /// Starts the variant `name` of the Rust enum `owner`.
    fn variant(self, owner: &str, name: &str) -> Converted<Parts<'t, 'a>> {
        let index = self.variant_index(name);
        (self.is_tagged).set(index.is_ok() || is_named(self.shape, owner));
        Ok(Parts::of_variant(self, index?))
    }

    fn variant_index(&self, name: &str) -> Converted<usize> {
        let compound = enum_of(self.shape).filter(|_| self.variant.is_none());
        let variants = &compound
            .ok_or_else(|| mismatch(self.shape, "an enum"))?
            .variants;
        find_in_script(variants.iter().map(|it| it.name.as_str()), name)
            .ok_or_else(|| no_variant(self.shape, name))
    }
}

macro_rules! scalars {
    ($($method:ident($ty:ty) as $as:ty => $kind:ident, $given:literal;)*) => {$(
        fn $method(self, value: $ty) -> Converted<()> {
            let fits = matches!(self.shape.kind, Kind::$kind);
            self.scalar(fits, $given, <$as>::from(value))
        }
    )*};
}

impl<'t, 'a: 't> Serializer for ValueSerializer<'t, 'a> {
    type Ok = ();
    type Error = Fault;
    type SerializeSeq = Parts<'t, 'a>;
    type SerializeTuple = Parts<'t, 'a>;
    type SerializeTupleStruct = Parts<'t, 'a>;
    type SerializeTupleVariant = Parts<'t, 'a>;
    type SerializeMap = Parts<'t, 'a>;
    type SerializeStruct = Parts<'t, 'a>;
    type SerializeStructVariant = Parts<'t, 'a>;

    scalars! {
        serialize_bool(bool) as bool => Bool, "a `bool`";
        serialize_i8(i8) as i64 => Int, "an integer";
        serialize_i16(i16) as i64 => Int, "an integer";
        serialize_i32(i32) as i64 => Int, "an integer";
        serialize_i64(i64) as i64 => Int, "an integer";
        serialize_u8(u8) as u64 => Int, "an integer";
        serialize_u16(u16) as u64 => Int, "an integer";
        serialize_u32(u32) as u64 => Int, "an integer";
        serialize_u64(u64) as u64 => Int, "an integer";
        serialize_i128(i128) as i128 => Int, "an integer";
        serialize_u128(u128) as u128 => Int, "an integer";
        serialize_f32(f32) as f64 => Float, "a float";
        serialize_f64(f64) as f64 => Float, "a float";
        serialize_char(char) as char => Char, "a `char`";
    }

    fn serialize_str(self, text: &str) -> Converted<()> {
        match self.shape.family() {
            Some(Family::Date | Family::DateTime) => self.out.parse(self.shape, text, '.'),
            _ => {
                let fits = self.shape.kind == Kind::String;
                self.scalar(fits, "a string", text)
            }
        }
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Converted<()> {
        match self.shape.kind {
            Kind::Bytes { .. } => self.out.bytes(self.shape, bytes),
            _ => self.collect_seq(bytes),
        }
    }

    fn serialize_none(self) -> Converted<()> {
        self.option(0)?.finish()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Converted<()> {
        self.option(1)?.with(value)
    }

    fn serialize_unit(self) -> Converted<()> {
        self.fields(Family::Tuple, "`()`")?.finish()
    }

    fn serialize_unit_struct(self, _: &str) -> Converted<()> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, owner: &str, _: u32, name: &str) -> Converted<()> {
        self.variant(owner, name)?.finish()
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Converted<()> {
        if self.variant.is_some() || enum_of(self.shape).is_none() {
            return value.serialize(self);
        }
        // What it wraps may be untagged, and is no deeper.
        self.is_tagged.set(true);
        let words = words_of(self.out, self.shape, self.depth - 1, value)?;
        self.out.words.extend(words);
        Ok(())
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        owner: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Converted<()> {
        let (shape, depth) = (self.shape, self.depth);
        match self.variant_index(name) {
            // This is how a variant comes that flattens one of its fields.
            Ok(index) if has_named_fields(shape, index) => {
                self.is_tagged.set(true);
                let words = words_of_variant(self.out, shape, index, depth, value)?;
                self.out.words.extend(words);
                Ok(())
            }
            _ => self.variant(owner, name)?.with(value),
        }
    }

    fn serialize_seq(self, _: Option<usize>) -> Converted<Parts<'t, 'a>> {
        match self.out.schema.element(self.shape) {
            Some(_) => Parts::of_collection(self),
            None => Err(mismatch(self.shape, "a sequence")),
        }
    }

    /// Serde calls an array a tuple, too.
    fn serialize_tuple(self, len: usize) -> Converted<Parts<'t, 'a>> {
        match self.shape.kind {
            Kind::List { .. } | Kind::Bytes { .. } => self.serialize_seq(Some(len)),
            _ => self.fields(Family::Tuple, "a tuple"),
        }
    }

    fn serialize_tuple_struct(self, _: &str, len: usize) -> Converted<Parts<'t, 'a>> {
        self.serialize_tuple(len)
    }

    fn serialize_tuple_variant(
        self,
        owner: &str,
        _: u32,
        name: &str,
        _: usize,
    ) -> Converted<Parts<'t, 'a>> {
        self.variant(owner, name)
    }

    /// Serde calls a struct that flattens any field a map, too.
    fn serialize_map(self, _: Option<usize>) -> Converted<Parts<'t, 'a>> {
        match self.shape.kind {
            Kind::Map { .. } => Parts::of_collection(self),
            _ => self.fields(Family::Struct, "a map"),
        }
    }

    fn serialize_struct(self, _: &str, _: usize) -> Converted<Parts<'t, 'a>> {
        self.fields(Family::Struct, "a struct")
    }

    fn serialize_struct_variant(
        self,
        owner: &str,
        _: u32,
        name: &str,
        _: usize,
    ) -> Converted<Parts<'t, 'a>> {
        self.variant(owner, name)
    }
}
