//! Rust values as a script's words, and back. This is known as marshalling.
//!
//! A script's type is described by a tree of [`Shape`]s, and a conversion walks the Rust type beside
//! it. `(7, Some("hi".to_owned()))` as an `(Int, Option<String>)` becomes two words: 7, and a
//! reference to a new string. With `None` the second word would be null.
//!
//! Words carry no tags, so the conversions trust that the [`RustType`] was fitted to the shape that
//! they are given. [`trusted`] says what keeps that true.

mod bytes;
mod collections;
mod scalars;
mod trusted;
mod variants;

use mir::schema::{Kind, Schema, Shape};
pub(crate) use runtime::data::{Converted, Fault, Reader, Value, Writer};

pub use self::bytes::Bytes;
pub(crate) use self::trusted::{reader, writer};
use crate::rust_type::RustType;
use crate::{Error, ErrorKind, opaque};

/// A Rust type that can be given to a script.
///
/// | Rust | Eldiro |
/// |---|---|
/// | `i64`; `i32`, `u8`, `u32`, `u64` and `usize` where the number fits | `Int` |
/// | `f64`, `bool`, `char` | `Float`, `Bool`, `Char` |
/// | `String`, `&str` | `String` |
/// | `()`, tuples of up to eight, `Option`, `Result` | the same |
/// | `Vec` | `List` |
/// | [`Bytes`] | `Bytes` |
/// | `HashMap`, `BTreeMap`; `HashSet`, `BTreeSet` | `Map`; `Set` |
/// | [`Serde<T>`](crate::Serde) | a struct or an enum with the same fields |
/// | an [`Opaque`] type | a type with only the methods that are registered |
///
/// Values are copied as they cross, so neither side sees the other's later changes. The trait
/// cannot be implemented outside this crate: use one of the last two rows.
///
/// ```compile_fail,E0277
/// struct Raw(u64);
///
/// impl eldiro::IntoScript for Raw {}
/// ```
pub trait IntoScript: Encode {}

/// A Rust type that can be taken from a script.
///
/// These are the types of [`IntoScript`] but for `&str`, and [`Function`](crate::Function), which
/// keeps a script's closure. An [`Opaque`] type must be `Clone` to be taken by value.
pub trait FromScript: Decode {}

impl<T: Encode> IntoScript for T {}

impl<T: Decode> FromScript for T {}

/// A Rust type that scripts hold by reference, and use only through what the host registers.
///
/// A value is dropped when the script's collector finds it unused, or when the script goes.
///
/// ```
/// struct Counter(i64);
///
/// impl eldiro::Opaque for Counter {
///     const NAME: &'static str = "Counter";
/// }
///
/// let mut engine = eldiro::Engine::new();
/// engine
///     .register_fn("Counter::new", || Counter(0))
///     .register_method("add", |counter: &mut Counter, n: i64| counter.0 += n)
///     .register_getter("total", |counter: &Counter| counter.0);
/// assert_eq!(engine.eval::<i64>("let c = Counter::new(); c.add(5); c.total")?, 5);
/// # Ok::<(), eldiro::Error>(())
/// ```
pub trait Opaque: Send + 'static {
    /// The name of the type in scripts.
    const NAME: &'static str;
}

/// A Rust type that stands for a type of Eldiro.
///
/// This trait, [`Encode`] and [`Decode`] are *sealed*: they are `pub` so that public traits can have
/// them as bounds, but their module is private, so no other crate can implement them.
pub trait Typed {
    /// Whether a value is known to be one word, which spares a look at its shape.
    const IS_WORD: bool = false;

    fn rust_type() -> RustType;
}

pub trait Encode: Typed {
    /// Appends the value's words.
    fn encode(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()>;
}

pub trait Decode: Typed + Sized {
    fn decode(value: Value<'_>) -> Converted<Self>;
}

impl<T: Opaque> Typed for T {
    const IS_WORD: bool = true;

    fn rust_type() -> RustType {
        RustType::opaque::<T>()
    }
}

impl<T: Opaque> Encode for T {
    fn encode(self, out: &mut Writer<'_>, _: &Shape) -> Converted<()> {
        let object = out.allocator.new_opaque(opaque::owning(self))?;
        out.word(object)
    }
}

impl<T: Opaque + Clone> Decode for T {
    fn decode(value: Value<'_>) -> Converted<Self> {
        Ok(opaque::borrow::<T>(opaque::contents(value))?.clone())
    }
}

/// The parameters and the result of the function type at this index.
#[inline]
pub(crate) fn signature(schema: &Schema, index: usize) -> (&[usize], &Shape) {
    let parts = match &schema.shapes[index].kind {
        Kind::Function { params, result, .. } => Some((&params[..], &schema.shapes[*result])),
        _ => None,
    };
    parts.expect("the type was fitted to a Rust function")
}

impl Error {
    pub(crate) fn of_fault(fault: Fault) -> Self {
        let kind = fault.failure().map_or(ErrorKind::Mismatch, ErrorKind::of);
        Self::plain(kind, fault.to_string())
    }
}
