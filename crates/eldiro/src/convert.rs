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
mod reader;
mod scalars;
mod trusted;
mod variants;
mod writer;

use std::cell::RefCell;
use std::fmt;

use monomorph::schema::Shape;
use runtime::{Failure, Object};

pub use self::bytes::Bytes;
pub(crate) use self::reader::{Description, Part, Reader, Value};
pub(crate) use self::writer::{Writer, mismatch};
use crate::rust_type::RustType;
use crate::{Error, ErrorKind};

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

pub(crate) type Converted<T> = Result<T, Fault>;

/// Why a value cannot cross.
#[derive(Debug)]
pub struct Fault(Box<Cause>);

#[derive(Debug)]
enum Cause {
    /// `path` leads from the whole value to the part that does not fit: `.items[0].price`.
    Mismatch {
        path: String,
        message: String,
    },
    Failure(Failure),
}

impl<T: Opaque> Typed for T {
    const IS_WORD: bool = true;

    fn rust_type() -> RustType {
        RustType::opaque::<T>()
    }
}

impl<T: Opaque> Encode for T {
    fn encode(self, out: &mut Writer<'_>, _: &Shape) -> Converted<()> {
        let object = out.allocator.new_opaque(Box::new(RefCell::new(self)))?;
        out.word(object)
    }
}

impl<T: Opaque + Clone> Decode for T {
    fn decode(value: Value<'_>) -> Converted<Self> {
        let borrowed = value.opaque::<T>()?.try_borrow();
        Ok(borrowed.map_err(|_| Fault::in_use::<T>())?.clone())
    }
}

impl<'a> Value<'a> {
    /// The cell catches one object being passed twice, once to be changed.
    #[inline(always)]
    pub(crate) fn opaque<T: Opaque>(self) -> Converted<&'a RefCell<T>> {
        let cell = match self.object() {
            Object::Opaque(value) => value.downcast_ref(),
            _ => None,
        };
        cell.ok_or_else(|| Fault::new(format_args!("`{}` is another Rust type here", T::NAME)))
    }
}

impl Fault {
    #[cold]
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(Box::new(Cause::Mismatch {
            path: String::new(),
            message: message.to_string(),
        }))
    }

    pub(crate) fn in_use<T: Opaque>() -> Self {
        Self::new(format!(
            "one `{}` is passed twice to a function that changes it",
            T::NAME
        ))
    }

    /// Notes that the fault is in a field or an element of the value.
    #[cold]
    pub(crate) fn inside(mut self, step: impl fmt::Display) -> Self {
        if let Cause::Mismatch { path, .. } = &mut *self.0 {
            path.insert_str(0, &step.to_string());
        }
        self
    }
}

impl From<Failure> for Fault {
    #[cold]
    fn from(failure: Failure) -> Self {
        Self(Box::new(Cause::Failure(failure)))
    }
}

/// For a fault in a call of a host function, which stops the script.
impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match *fault.0 {
            Cause::Failure(failure) => failure,
            Cause::Mismatch { .. } => Self::message(fault.to_string()),
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let kind = match &*fault.0 {
            Cause::Failure(failure) => ErrorKind::of(failure),
            Cause::Mismatch { .. } => ErrorKind::Mismatch,
        };
        Self::plain(kind, fault.to_string())
    }
}

impl std::error::Error for Fault {}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Cause::Failure(failure) => failure.kind().fmt(f),
            Cause::Mismatch { path, message } if path.is_empty() => f.write_str(message),
            Cause::Mismatch { path, message } => {
                write!(f, "in `{}`: {message}", path.trim_start_matches('.'))
            }
        }
    }
}
