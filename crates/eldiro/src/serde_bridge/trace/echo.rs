//! The names that a `Serialize` says: its text, which includes the keys of maps, and its variants.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::de::DeserializeOwned;
use serde::ser::{self, Serialize, Serializer};

use super::place::Sample;
use crate::serde_bridge::format::{Container, Containers};

/// Makes a value of some type from a sample, and hears what it says.
pub(crate) type Echo = fn(&Sample) -> Option<Heard>;

#[derive(Default)]
pub(crate) struct Heard {
    words: Vec<Word>,
    /// Whether a value that has parts is refused.
    is_shallow: bool,
}

pub(crate) enum Word {
    Text(String),
    Variant {
        of: &'static str,
        name: &'static str,
    },
}

pub(crate) fn echo<T: Serialize + DeserializeOwned>(sample: &Sample) -> Option<Heard> {
    let mut heard = Heard::default();
    let run = AssertUnwindSafe(|| T::deserialize(sample).ok()?.serialize(&mut heard).ok());
    catch_unwind(run).ok()??;
    Some(heard)
}

/// The text or the plain variant that a value is, if it is one. A key or a tag must be.
pub(crate) fn only_word(value: &(impl Serialize + ?Sized)) -> Option<Word> {
    let mut heard = Heard {
        words: Vec::new(),
        is_shallow: true,
    };
    value.serialize(&mut heard).ok()?;
    heard.words.pop()
}

impl Word {
    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Variant { name, .. } => name,
        }
    }
}

impl Heard {
    pub(super) fn texts(&self) -> Vec<String> {
        self.words.iter().map(|it| it.as_str().to_owned()).collect()
    }

    /// The name of an enum that was heard with one of these variants, and that is no other's.
    pub(super) fn name_of(&self, nameless: &Container, all: &Containers) -> Option<String> {
        let is_taken = |name: &str| {
            let mut owners = all.values().filter(|it| it.name.as_deref() == Some(name));
            owners.any(|it| it.variant_names().ne(nameless.variant_names()))
        };
        self.words.iter().find_map(|word| match word {
            Word::Variant { of, name } if nameless.variant_names().any(|it| it == *name) => {
                (!is_taken(of)).then(|| (*of).to_owned())
            }
            _ => None,
        })
    }

    fn parts(&mut self) -> Result<&mut Self, fmt::Error> {
        if self.is_shallow {
            Err(fmt::Error)
        } else {
            Ok(self)
        }
    }
}

macro_rules! ignored {
    ($($method:ident($($ty:ty)?))*) => {$(
        fn $method(self $(, _: $ty)?) -> fmt::Result {
            Ok(())
        }
    )*};
}

macro_rules! with_parts {
    ($($method:ident($($ty:ty),*))*) => {$(
        fn $method(self, $(_: $ty),*) -> Result<Self, fmt::Error> {
            self.parts()
        }
    )*};
}

type Name = &'static str;

impl Serializer for &mut Heard {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    ignored! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_f32(f32) serialize_f64(f64) serialize_bool(bool) serialize_char(char)
        serialize_bytes(&[u8]) serialize_none() serialize_unit() serialize_unit_struct(Name)
    }

    with_parts! {
        serialize_seq(Option<usize>) serialize_tuple(usize) serialize_tuple_struct(Name, usize)
        serialize_map(Option<usize>) serialize_struct(Name, usize)
    }

    fn serialize_str(self, text: &str) -> fmt::Result {
        self.words.push(Word::Text(text.to_owned()));
        Ok(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        value.serialize(self.parts()?)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, of: Name, _: u32, name: Name) -> fmt::Result {
        self.words.push(Word::Variant { of, name });
        Ok(())
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        of: Name,
        index: u32,
        name: Name,
        value: &T,
    ) -> fmt::Result {
        value.serialize(self.serialize_tuple_variant(of, index, name, 1)?)
    }

    fn serialize_tuple_variant(
        self,
        of: Name,
        _: u32,
        name: Name,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        self.words.push(Word::Variant { of, name });
        self.parts()
    }

    fn serialize_struct_variant(
        self,
        of: Name,
        index: u32,
        name: Name,
        len: usize,
    ) -> Result<Self, fmt::Error> {
        self.serialize_tuple_variant(of, index, name, len)
    }
}

macro_rules! parts {
    ($($trait:ident: $($method:ident($($name:ty)?))+;)*) => {$(
        impl ser::$trait for &mut Heard {
            type Ok = ();
            type Error = fmt::Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> fmt::Result {
                value.serialize(&mut **self)
            })+

            fn end(self) -> fmt::Result {
                Ok(())
            }
        }
    )*};
}

parts! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key() serialize_value();
    SerializeStruct: serialize_field(Name);
    SerializeStructVariant: serialize_field(Name);
}
