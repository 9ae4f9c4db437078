//! A `Serialize` as the source of a script's value.
//!
//! The `Serialize` is the host's code and may say anything, so every step is checked against the
//! script's type.

use mir::schema::{Compound, Family, Kind, Shape};
use serde::ser::{self, Serialize, Serializer};

use super::{descend, family_of, mismatch};
use crate::convert::{Converted, Encode, Fault, Writer};

/// The words of a value. They are made on a stack of their own, which a failure takes with it.
pub(super) fn words_of(
    out: &mut Writer<'_>,
    shape: &Shape,
    depth: usize,
    value: &(impl Serialize + ?Sized),
) -> Converted<Vec<u64>> {
    let mut words = Vec::new();
    let out = &mut out.beside(&mut words);
    descend(depth, |depth| {
        value.serialize(ValueSerializer { out, shape, depth })
    })?;
    assert_eq!(
        words.len(),
        shape.width,
        "a serializer that succeeds writes one value"
    );
    Ok(words)
}

/// Writes one value, which must be of this shape.
struct ValueSerializer<'t, 'a> {
    out: &'t mut Writer<'a>,
    shape: &'t Shape,
    depth: usize,
}

/// A value whose parts are still arriving. They wait outside the writer until it is whole.
struct Parts<'t, 'a> {
    serializer: ValueSerializer<'t, 'a>,
    form: Form<'t>,
    count: usize,
}

enum Form<'t> {
    Variant {
        compound: &'t Compound,
        index: usize,
        fields: Vec<Option<Vec<u64>>>,
    },
    /// Its reference is the writer's last word.
    Collection {
        parts: [&'t Shape; 2],
        key: Option<Vec<u64>>,
    },
}

impl<'t, 'a: 't> ValueSerializer<'t, 'a> {
    fn scalar(self, fits: bool, given: &str, value: impl Encode) -> Converted<()> {
        if fits {
            value.encode(self.out, self.shape)
        } else {
            Err(mismatch(self.shape, given))
        }
    }

    /// Starts the variant of this name, or the only one.
    fn variant(self, family: Family, name: Option<&str>, given: &str) -> Converted<Parts<'t, 'a>> {
        let compound = match &self.shape.kind {
            Kind::Compound(compound) if family_of(self.shape) == Some(family) => compound,
            _ => return Err(mismatch(self.shape, given)),
        };
        let mut variants = compound.variants.iter();
        let Some(index) = variants.position(|it| name.is_none_or(|name| it.name == name)) else {
            let (ty, name) = (&self.shape.name, name.unwrap_or_default());
            return Err(Fault::new(format!("`{ty}` has no variant `{name}`")));
        };
        let fields = vec![None; compound.variants[index].fields.len()];
        Ok(Parts {
            serializer: self,
            form: Form::Variant {
                compound,
                index,
                fields,
            },
            count: 0,
        })
    }

    fn collection(self, fits: bool, given: &str) -> Converted<Parts<'t, 'a>> {
        if !fits {
            return Err(mismatch(self.shape, given));
        }
        let form = Form::Collection {
            parts: self.out.begin(self.shape)?,
            key: None,
        };
        Ok(Parts {
            serializer: self,
            form,
            count: 0,
        })
    }
}

impl Parts<'_, '_> {
    /// Adds the field of this name, or else the next field or element.
    fn add(&mut self, name: Option<&str>, value: &(impl Serialize + ?Sized)) -> Converted<()> {
        let ValueSerializer { out, shape, depth } = &mut self.serializer;
        let position = self.count.to_string();
        self.count += 1;
        match &mut self.form {
            Form::Variant {
                compound,
                index,
                fields,
            } => {
                let name = name.unwrap_or(&position);
                let declared = &compound.variants[*index].fields;
                let Some(at) = declared.iter().position(|field| field.name == name) else {
                    let ty = &shape.name;
                    let message = format!("the script's `{ty}` has no field `{name}`");
                    return Err(Fault::new(message));
                };
                let field_shape = out.shape(declared[at].shape);
                let words = words_of(out, field_shape, *depth, value);
                fields[at] = Some(match compound.family {
                    Family::Option => words?,
                    _ => words.map_err(|fault| fault.inside(format_args!(".{name}")))?,
                });
                Ok(())
            }
            Form::Collection { parts, key } => {
                let words = words_of(out, parts[1], *depth, value);
                let words = words.map_err(|fault| fault.inside(format_args!("[{position}]")))?;
                let key = match shape.kind {
                    Kind::Map { .. } => {
                        key.take().ok_or_else(|| Fault::new("a value has no key"))?
                    }
                    _ => Vec::new(),
                };
                out.words.extend(key.into_iter().chain(words));
                out.add(shape)
            }
        }
    }

    fn with(mut self, value: &(impl Serialize + ?Sized)) -> Converted<()> {
        self.add(None, value)?;
        self.finish()
    }

    fn finish(self) -> Converted<()> {
        let ValueSerializer { out, shape, .. } = self.serializer;
        let Form::Variant {
            compound,
            index,
            fields,
        } = self.form
        else {
            return out.end(shape);
        };
        for (words, field) in fields.into_iter().zip(&compound.variants[index].fields) {
            let field_shape = out.shape(field.shape);
            match words {
                Some(words) => out.words.extend(words),
                // Serde leaves a field out because it is `None`, whatever the script's default is.
                None if field_shape.family() == Some(Family::Option) => {
                    out.assemble(field_shape, 0)?
                }
                None if out.omitted(field)? => {}
                None => {
                    let (ty, name) = (&shape.name, &field.name);
                    return Err(Fault::new(format!(
                        "Rust gives no field `{name}` for `{ty}`"
                    )));
                }
            }
        }
        out.assemble(shape, index)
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
        self.variant(Family::Option, Some("None"), "an `Option`")?
            .finish()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Converted<()> {
        self.variant(Family::Option, Some("Some"), "an `Option`")?
            .with(value)
    }

    fn serialize_unit(self) -> Converted<()> {
        self.variant(Family::Tuple, None, "`()`")?.finish()
    }

    fn serialize_unit_struct(self, _: &str) -> Converted<()> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Converted<()> {
        self.variant(Family::Enum, Some(name), "an enum")?.finish()
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Converted<()> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Converted<()> {
        self.variant(Family::Enum, Some(name), "an enum")?
            .with(value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Converted<Parts<'t, 'a>> {
        let fits = self.out.schema.element(self.shape).is_some();
        self.collection(fits, "a sequence")
    }

    /// Serde calls an array a tuple, too.
    fn serialize_tuple(self, len: usize) -> Converted<Parts<'t, 'a>> {
        match self.shape.kind {
            Kind::List { .. } | Kind::Bytes { .. } => self.serialize_seq(Some(len)),
            _ => self.variant(Family::Tuple, None, "a tuple"),
        }
    }

    fn serialize_tuple_struct(self, _: &str, len: usize) -> Converted<Parts<'t, 'a>> {
        self.serialize_tuple(len)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        name: &str,
        _: usize,
    ) -> Converted<Parts<'t, 'a>> {
        self.variant(Family::Enum, Some(name), "an enum")
    }

    fn serialize_map(self, _: Option<usize>) -> Converted<Parts<'t, 'a>> {
        let fits = matches!(self.shape.kind, Kind::Map { .. });
        self.collection(fits, "a map")
    }

    fn serialize_struct(self, _: &str, _: usize) -> Converted<Parts<'t, 'a>> {
        self.variant(Family::Struct, None, "a struct")
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        name: &str,
        _: usize,
    ) -> Converted<Parts<'t, 'a>> {
        self.variant(Family::Enum, Some(name), "an enum")
    }
}

macro_rules! parts {
    ($($trait:ident::$method:ident($($name:ident)?);)*) => {$(
        impl ser::$trait for Parts<'_, '_> {
            type Ok = ();
            type Error = Fault;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &str,)? value: &T) -> Converted<()> {
                self.add(None $(.or(Some($name)))?, value)
            }

            fn end(self) -> Converted<()> {
                self.finish()
            }
        }
    )*};
}

parts! {
    SerializeSeq::serialize_element();
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(name);
    SerializeStructVariant::serialize_field(name);
}

impl ser::SerializeMap for Parts<'_, '_> {
    type Ok = ();
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, value: &T) -> Converted<()> {
        if let Form::Collection { parts, key } = &mut self.form {
            let ValueSerializer { out, depth, .. } = &mut self.serializer;
            *key = Some(words_of(out, parts[0], *depth, value)?);
        }
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Converted<()> {
        self.add(None, value)
    }

    fn end(self) -> Converted<()> {
        self.finish()
    }
}
