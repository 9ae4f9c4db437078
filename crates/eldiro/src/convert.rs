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
mod function_shape;
mod scalars;
mod traits;
mod trusted;
mod variants;

use std::sync::Arc;

use mir::schema::Shape;
pub(crate) use runtime::data::{Converted, Fault, Reader, Value, Writer};

pub use self::bytes::Bytes;
pub(crate) use self::function_shape::FunctionShape;
pub(crate) use self::traits::{Decode, Encode, Readable, Writable};
pub use self::traits::{FromScript, IntoScript};
pub(crate) use self::trusted::{reader, writer};
use crate::rust_type::RustType;
use crate::{Error, ErrorKind, Tracer, opaque};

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
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an opaque type",
    note = "to let scripts hold it by reference: `impl eldiro::Opaque for {Self} {{ const NAME: &'static str = \"…\"; }}`"
)]
pub trait Opaque: Send + 'static {
    /// The name of the type in scripts.
    const NAME: &'static str;

    /// Shows the collector each [`Function`](crate::Function) that the value holds. A type that stores
    /// closures needs it, or else one that captures the value, as in `b.on_click(|| b.id)`, keeps that
    /// alive until the script is dropped. [`Tracer`] has an example.
    fn trace_functions(&self, _tracer: &mut Tracer<'_>) {}
}

impl<T: Opaque> Writable for T {
    const WIDTH: Option<usize> = Some(1);

    fn rust_type() -> RustType {
        RustType::opaque::<T>()
    }

    fn write(self, out: &mut Writer<'_>, _: &Shape) -> Converted<()> {
        let object = (out.allocator).new_traced_opaque(opaque::owning(self), opaque::trace::<T>)?;
        out.word(object)
    }
}

impl<T: Opaque + Clone> Readable for T {
    const WIDTH: Option<usize> = Some(1);

    fn rust_type() -> RustType {
        RustType::opaque::<T>()
    }

    fn read(value: Value<'_>) -> Converted<Self> {
        Ok(opaque::borrow::<T>(opaque::contents(value))?.clone())
    }
}

impl<T: Opaque + Sync> Writable for Arc<T> {
    const WIDTH: Option<usize> = Some(1);

    fn rust_type() -> RustType {
        RustType::opaque::<T>()
    }

    fn write(self, out: &mut Writer<'_>, _: &Shape) -> Converted<()> {
        let object =
            (out.allocator).new_traced_opaque(opaque::sharing(self), opaque::trace::<T>)?;
        out.word(object)
    }
}

impl<T: Opaque + Sync> Readable for Arc<T> {
    const WIDTH: Option<usize> = Some(1);

    fn rust_type() -> RustType {
        RustType::opaque::<T>()
    }

    fn read(value: Value<'_>) -> Converted<Self> {
        opaque::shared(opaque::contents(value)).ok_or_else(|| {
            let name = T::NAME;
            Fault::new(format!(
                "this `{name}` was not given to the script in an `Arc`"
            ))
        })
    }
}

impl Error {
    pub(crate) fn of_fault(fault: Fault) -> Self {
        let kind = fault.failure().map_or(ErrorKind::Mismatch, ErrorKind::of);
        Self::plain(kind, fault.to_string()).with_host_error(fault.host_error().cloned())
    }
}
