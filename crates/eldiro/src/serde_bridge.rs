//! Serde types as a script's structs and enums.
//!
//! Eldiro's values are one more data format to serde, with no text in between. A Rust
//! `Size { width: 4, height: 3 }` calls `serialize_field` twice, and each call looks its name up in
//! the shape of the script's `Size` to find where the words go. The reader and the writer are those
//! that JSON and CSV use, in [`runtime::data`].

mod deserialize;
mod serialize;

use mir::schema::{Family, Shape};
use runtime::data::MAX_DEPTH;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::convert::{Converted, Decode, Encode, Fault, Typed, Value, Writer};
use crate::rust_type::RustType;

/// Passes a serde type to or from a script, as a struct or an enum that the script declares.
///
/// Fields and variants are matched by name as each value crosses, and a mismatch names the field.
/// A field that Rust leaves out takes its default if that is a literal, or `None`. A `Deque` is a sequence
/// and a date is text in ISO 8601, as in JSON. Values may nest 1,000 deep.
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
/// In the signature of a registered function, `T` stands for the type of the same name in
/// [`Engine::declare_types`](crate::Engine::declare_types).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Serde<T>(pub T);

impl<T> Typed for Serde<T> {
    fn rust_type() -> RustType {
        RustType::serde::<T>()
    }
}

impl<T: Serialize> Encode for Serde<T> {
    fn encode(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()> {
        let words = serialize::words_of(out, shape, 0, &self.0)?;
        out.words.extend(words);
        Ok(())
    }
}

impl<T: DeserializeOwned> Decode for Serde<T> {
    fn decode(value: Value<'_>) -> Converted<Self> {
        T::deserialize(deserialize::ValueDeserializer { value, depth: 0 }).map(Self)
    }
}

fn mismatch(shape: &Shape, given: &str) -> Fault {
    Fault::new(format!(
        "the script has `{}` where Rust has {given}",
        shape.name
    ))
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
