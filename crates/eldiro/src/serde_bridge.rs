//! Serde types as a script's structs and enums.
//!
//! Eldiro's values are one more data format to serde, with no text in between. A Rust
//! `Size { width: 4, height: 3 }` calls `serialize_field` twice, and each call looks its name up in
//! the shape of the script's `Size` to find where the words go. The reader and the writer are those
//! that JSON and CSV use, in [`runtime::data`].
//!
//! That needs no knowledge of the Rust type in advance. To declare it to scripts, or to [compare] it
//! with a script's type before any value crosses, its [format] is found by [tracing](trace).

pub(crate) mod compare;
pub(crate) mod declare;
mod deserialize;
pub(crate) mod format;
mod names;
mod serialize;
pub(crate) mod trace;
mod type_name;

use mir::schema::{Family, Schema, Shape};
use runtime::data::MAX_DEPTH;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::convert::{Converted, Fault, Readable, Value, Writable, Writer};
use crate::rust_type::RustType;

/// Passes a serde type to or from a script, as a struct or an enum of the script's or of the host's.
///
/// Fields and variants are matched by name as each value crosses, and a mismatch names the field.
/// A field that Rust leaves out takes its default if that is a literal, or `None`. A `Deque` is a sequence
/// and a date is text in ISO 8601, as in JSON. Values may nest 1,000 deep.
///
/// A newtype is what it wraps, the fields of a flattened struct are its owner's, and an enum is an
/// enum however it is tagged.
///
/// ```
/// use eldiro::Serde;
///
/// #[derive(serde::Deserialize, Debug, PartialEq)]
/// struct Size { width: u32, height: u32 }
///
/// let code = "struct Size { width: Int, height: Int }; Size { width: 4, height: 3 }";
/// let Serde(size): Serde<Size> = eldiro::Engine::new().eval(code)?;
/// assert_eq!(size, Size { width: 4, height: 3 });
/// # Ok::<(), eldiro::Error>(())
/// ```
///
/// In the signature of a registered function, `T` must be a type that the host declares. One that the
/// function takes is declared by that, and [`Engine::register_serde`](crate::Engine::register_serde)
/// declares any other.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Serde<T>(pub T);

/// The `T` of a `Serde<T>`, in one direction.
#[derive(Debug, Clone)]
pub struct SerdeType {
    /// What `type_name` calls it.
    pub(crate) name: &'static str,
    /// Its `Deserialize`, if it is taken from a script. One that is given to a script may have none.
    pub(crate) attempt: Option<trace::Attempt>,
    /// The type that the engine has declared for it, once that has been looked up.
    pub(crate) declared: Option<Box<RustType>>,
}

impl<T: Serialize> Writable for Serde<T> {
    fn rust_type() -> RustType {
        RustType::Serde(SerdeType::new::<T>(None))
    }

    fn write(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()> {
        let words = serialize::words_of(out, shape, 0, &self.0)?;
        out.words.extend(words);
        Ok(())
    }
}

impl<T: DeserializeOwned> Readable for Serde<T> {
    fn rust_type() -> RustType {
        RustType::Serde(SerdeType::new::<T>(Some(trace::attempt::<T>)))
    }

    fn read(value: Value<'_>) -> Converted<Self> {
        deserialize::read(value).map(Self)
    }
}

impl SerdeType {
    fn new<T>(attempt: Option<trace::Attempt>) -> Self {
        Self {
            name: std::any::type_name::<T>(),
            attempt,
            declared: None,
        }
    }

    /// The script's type that it stands for, which its name must tell if the engine has declared none.
    pub(crate) fn script_type(&self) -> RustType {
        match &self.declared {
            Some(declared) => (**declared).clone(),
            None => declare::Namer::guess(self.name),
        }
    }
}

impl PartialEq for SerdeType {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for SerdeType {}

fn mismatch(shape: &Shape, given: &str) -> Fault {
    Fault::new(format!(
        "the script has `{}` where Rust has {given}",
        shape.name
    ))
}

fn no_variant(shape: &Shape, name: &str) -> Fault {
    Fault::new(format!("`{}` has no variant `{name}`", shape.name))
}

fn no_field(shape: &Shape, name: &str) -> Fault {
    Fault::new(format!(
        "the script's `{}` has no field `{name}`",
        shape.name
    ))
}

fn field_not_given(shape: &Shape, name: &str) -> Fault {
    Fault::new(format!("Rust gives no field `{name}` for `{}`", shape.name))
}

/// Whether the script's type has this name, whatever its arguments are.
fn is_named(shape: &Shape, name: &str) -> bool {
    shape.name.split(['<', '@']).next() == Some(name)
}

/// What a variant such as `Card(String)` holds, if it has one field with no name.
fn only_field<'a>(schema: &'a Schema, shape: &Shape, variant: usize) -> Option<&'a Shape> {
    let variant = &shape.compound()?.variants[variant];
    match &variant.fields[..] {
        [field] if variant.is_positional() => Some(&schema.shapes[field.shape]),
        _ => None,
    }
}

/// To a host, `Json` is an enum like any other.
fn family_of(shape: &Shape) -> Option<Family> {
    (shape.family()).map(|family| {
        if family == Family::Json {
            Family::Enum
        } else {
            family
        }
    })
}

/// Goes one level into a value. A fault of depth is not given the path that led to it.
fn descend<T>(depth: usize, level: impl FnOnce(usize) -> Converted<T>) -> Converted<T> {
    if depth == MAX_DEPTH {
        let message = format!("the value holds itself, or nests more than {MAX_DEPTH} deep");
        return Err(runtime::Failure::message(message).into());
    }
    mir::recurse(|| level(depth + 1))
}
