//! The traits of the types that cross.
//!
//! A host's type only names another that it crosses as, and so never meets a script's words. Following
//! `As` from `Meters` leads to `f64`, and from there to the crate's own code for that:
//!
//! ```text
//! Meters: IntoScript<As = f64>    f64: IntoScript<As = BuiltIn<f64>>    f64: Writable
//! ```
//!
//! [`Encode`] and [`Decode`] take those steps, and are what the rest of the crate calls. They are
//! *sealed*, like [`Writable`] and [`Readable`]: they are `pub` so that public traits can have them as
//! bounds, but their module is private, so no other crate can implement them.

use mir::schema::Shape;

use super::{Converted, Fault, Value, Writer};
use crate::Error;
use crate::rust_type::RustType;

/// A Rust type that can be given to a script.
///
/// | Rust | Eldiro |
/// |---|---|
/// | every integer type, where the number fits | `Int` |
/// | `f64`, `f32`; `bool`; `char` | `Float`; `Bool`; `Char` |
/// | `String`, `&str`, `Box<str>`, `Arc<str>`, `Cow<str>` | `String` |
/// | `()`, tuples of up to eight, `Option`, `Result`, `Ordering` | the same |
/// | `Vec`, `VecDeque`, arrays, `&[T]`, `Box<[T]>`, `Arc<[T]>` | `List` |
/// | [`Bytes`](crate::Bytes) | `Bytes` |
/// | `HashMap`, `BTreeMap`; `HashSet`, `BTreeSet` | `Map`; `Set` |
/// | [`Serde<T>`](crate::Serde) | a struct or an enum with the same fields |
/// | an [`Opaque`](crate::Opaque) type, or an `Arc` of one | a type with only what is registered for it |
/// | [`Function`](crate::Function) | a function |
///
/// Values are copied as they cross, so neither side sees the other's later changes.
///
/// Implement it to let a type of your own cross as one that already does. Scripts see only that one.
///
/// ```
/// use eldiro::{Engine, Error, IntoScript};
///
/// struct Meters(f64);
///
/// impl IntoScript for Meters {
///     type As = f64;
///
///     fn into_script(self) -> Result<f64, Error> {
///         Ok(self.0)
///     }
/// }
///
/// let mut engine = Engine::new();
/// engine.register_fn("heights", || vec![Meters(1.5), Meters(2.0)]);
/// assert_eq!(engine.eval::<f64>("heights().sum()")?, 3.5);
/// # Ok::<(), Error>(())
/// ```
///
/// A type that holds itself has no such other type, and crosses in a [`Serde`](crate::Serde).
///
/// ```compile_fail,E0275
/// struct Tree(Vec<Tree>);
///
/// impl eldiro::IntoScript for Tree {
///     type As = Vec<Tree>;
///
///     fn into_script(self) -> Result<Vec<Tree>, eldiro::Error> {
///         Ok(self.0)
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be given to a script",
    label = "this type is not `IntoScript`, or holds one that is not",
    note = "to copy a struct or an enum, derive `Serialize` and wrap the value in `eldiro::Serde`",
    note = "to let scripts hold it by reference, implement `eldiro::Opaque`",
    note = "to let it cross as another type, such as a number, implement `eldiro::IntoScript`"
)]
pub trait IntoScript: Encode {
    /// The type that it crosses as, which may be any other that is `IntoScript`.
    type As: Encode;

    /// An error ends the call that needs the value, and can be [downcast](Error::downcast_ref) there.
    fn into_script(self) -> Result<Self::As, Error>;
}

/// A Rust type that can be taken from a script.
///
/// These are the types of [`IntoScript`] but for references. An [`Opaque`](crate::Opaque) type must be
/// `Clone` to be taken by value, and an `Arc` of one is taken only if the host gave it as an `Arc`.
///
/// Implement it to let a type of your own be made from one that already crosses.
///
/// ```
/// use eldiro::{Engine, Error, FromScript};
///
/// #[derive(Debug, PartialEq)]
/// struct Percent(u8);
///
/// impl FromScript for Percent {
///     type As = u8;
///
///     fn from_script(number: u8) -> Result<Self, Error> {
///         match number {
///             0..=100 => Ok(Self(number)),
///             _ => Err(Error::new(format!("{number} is no percentage"))),
///         }
///     }
/// }
///
/// assert_eq!(Engine::new().eval::<Percent>("40 + 2")?, Percent(42));
/// let error = Engine::new().eval::<Vec<Percent>>("[1, 101]").unwrap_err();
/// assert_eq!(error.to_string(), "in `[1]`: 101 is no percentage");
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be taken from a script",
    label = "this type is not `FromScript`, or holds one that is not",
    note = "to copy a struct or an enum, derive `Deserialize` and ask for `eldiro::Serde<T>`",
    note = "an `eldiro::Opaque` type must be `Clone` to be taken by value, and a reference cannot be taken",
    note = "to make it from another type, such as a number, implement `eldiro::FromScript`"
)]
pub trait FromScript: Decode {
    /// The type that it crosses as, which may be any other that is `FromScript`.
    type As: Decode;

    /// An error ends the call that needs the value, and can be [downcast](Error::downcast_ref) there.
    fn from_script(value: Self::As) -> Result<Self, Error>;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be given to a script",
    label = "this type is not `IntoScript`, or holds one that is not",
    note = "to copy a struct or an enum, derive `Serialize` and wrap the value in `eldiro::Serde`",
    note = "to let scripts hold it by reference, implement `eldiro::Opaque`",
    note = "to let it cross as another type, such as a number, implement `eldiro::IntoScript`",
    note = "an error stops the script after `map_err(eldiro::Error::wrap)`, and a future needs `register_async_fn`"
)]
pub trait Encode: Sized {
    /// The number of words, if a value is converted with no look at its shape.
    const WIDTH: Option<usize>;

    fn rust_type() -> RustType;

    /// Appends the value's words.
    fn encode(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()>;

    /// Hands over the words of a whole argument or result. A number does not pass through the writer,
    /// which would double the cost of a call.
    fn encode_alone(
        self,
        out: &mut Writer<'_>,
        shape: &Shape,
        take: impl FnOnce(&[u64]),
    ) -> Converted<()>;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be taken from a script",
    label = "this type is not `FromScript`, or holds one that is not",
    note = "to copy a struct or an enum, derive `Deserialize` and ask for `eldiro::Serde<T>`",
    note = "an `eldiro::Opaque` type is taken by `&` or `&mut`, or by value if it is `Clone`",
    note = "to make it from another type, such as a number, implement `eldiro::FromScript`"
)]
pub trait Decode: Sized {
    /// As for [`Encode`].
    const WIDTH: Option<usize>;

    fn rust_type() -> RustType;
    fn decode(value: Value<'_>) -> Converted<Self>;
}

/// A type whose words the crate writes itself, by the shape that its `RustType` was fitted to.
pub trait Writable {
    const WIDTH: Option<usize> = None;

    fn rust_type() -> RustType;
    fn write(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()>;

    /// Its word, if it is a number, a `bool` or a `char`.
    #[inline(always)]
    fn as_number(&self) -> Option<Converted<u64>> {
        None
    }
}

/// A type whose words the crate reads itself, likewise.
pub trait Readable: Sized {
    const WIDTH: Option<usize> = None;

    fn rust_type() -> RustType;
    fn read(value: Value<'_>) -> Converted<Self>;
}

/// Where following `As` ends.
pub struct BuiltIn<T>(T);

#[diagnostic::do_not_recommend]
impl<T: Writable> IntoScript for T {
    type As = BuiltIn<T>;

    #[inline(always)]
    fn into_script(self) -> Result<BuiltIn<T>, Error> {
        Ok(BuiltIn(self))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Readable> FromScript for T {
    type As = BuiltIn<T>;

    #[inline(always)]
    fn from_script(value: BuiltIn<T>) -> Result<T, Error> {
        Ok(value.0)
    }
}

// The second bound says nothing new, but it makes an `As` that leads back to its type a compile error.
#[diagnostic::do_not_recommend]
impl<T: IntoScript> Encode for T
where
    T::As: Encode,
{
    const WIDTH: Option<usize> = T::As::WIDTH;

    fn rust_type() -> RustType {
        T::As::rust_type()
    }

    #[inline(always)]
    fn encode(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()> {
        self.into_script().map_err(refusal)?.encode(out, shape)
    }

    #[inline(always)]
    fn encode_alone(
        self,
        out: &mut Writer<'_>,
        shape: &Shape,
        take: impl FnOnce(&[u64]),
    ) -> Converted<()> {
        self.into_script()
            .map_err(refusal)?
            .encode_alone(out, shape, take)
    }
}

#[diagnostic::do_not_recommend]
impl<T: FromScript> Decode for T
where
    T::As: Decode,
{
    const WIDTH: Option<usize> = T::As::WIDTH;

    fn rust_type() -> RustType {
        T::As::rust_type()
    }

    #[inline(always)]
    fn decode(value: Value<'_>) -> Converted<T> {
        T::from_script(T::As::decode(value)?).map_err(refusal)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Writable> Encode for BuiltIn<T> {
    const WIDTH: Option<usize> = <T as Writable>::WIDTH;

    #[inline]
    fn rust_type() -> RustType {
        <T as Writable>::rust_type()
    }

    #[inline(always)]
    fn encode(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()> {
        self.0.write(out, shape)
    }

    #[inline(always)]
    fn encode_alone(
        self,
        out: &mut Writer<'_>,
        shape: &Shape,
        take: impl FnOnce(&[u64]),
    ) -> Converted<()> {
        match self.0.as_number() {
            Some(word) => take(&[word?]),
            None if Self::WIDTH == Some(0) => {}
            None => {
                out.allocator.discount_garbage();
                out.words.clear();
                self.0.write(out, shape)?;
                take(out.words);
            }
        }
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Readable> Decode for BuiltIn<T> {
    const WIDTH: Option<usize> = <T as Readable>::WIDTH;

    fn rust_type() -> RustType {
        <T as Readable>::rust_type()
    }

    #[inline(always)]
    fn decode(value: Value<'_>) -> Converted<Self> {
        T::read(value).map(Self)
    }
}

#[cold]
fn refusal(error: Error) -> Fault {
    Fault::new(&error).with_host_error(error.host_error().cloned())
}
