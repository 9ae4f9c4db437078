//! The parameters of a host function.

#![allow(
    unsafe_code,
    reason = "arguments stay borrowed while a `Caller` runs the script"
)]

use std::cell::{Ref, RefMut};
use std::sync::Arc;

use mir::schema::Schema;
use runtime::HostCall;

use super::{Plain, Special};
use crate::convert::{Converted, Decode, FunctionShape, Reader, Value, reader};
use crate::rust_type::RustType;
use crate::{Caller, Opaque, opaque};

/// A parameter. Its guard is held for the length of the call, and lends out the item.
///
/// A guard may borrow only from the object that is its argument, and only what the script cannot change.
/// That object stays alive and in place if the function calls back.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a parameter of a host function",
    label = "a parameter of this cannot be taken from a script",
    note = "a reference must be `&str`, `&[T]` or `&mut Caller`, or be to a type that implements `eldiro::Opaque`",
    note = "any other type is taken by value, and must be `eldiro::FromScript`"
)]
pub trait Param<Marker> {
    type Guard<'a>;
    type Item<'g>;
    const CHANGES: bool = false;
    const IS_CALLER: bool = false;

    /// `None` if scripts do not see it.
    fn rust_type() -> Option<RustType>;
    fn guard<'a>(words: &mut Words<'a>) -> Converted<Self::Guard<'a>>;
    fn item<'g>(guard: &'g mut Self::Guard<'_>) -> Self::Item<'g>;
}

/// The arguments of a call that have not been taken yet.
pub struct Words<'a> {
    reader: &'a Reader<'a>,
    shape: FunctionShape<'a>,
    rest: &'a [u64],
    call: CallPointer,
}

/// The [`HostCall`], which is followed only once every argument has been taken.
#[derive(Clone, Copy)]
pub struct CallPointer(*mut ());

impl<'a> Words<'a> {
    #[inline(always)]
    pub(crate) fn of<T>(
        call: &mut HostCall<'_>,
        schema: &Arc<Schema>,
        take: impl FnOnce(&mut Words<'_>) -> Converted<T>,
    ) -> Converted<T> {
        let (rest, call) = (call.args, std::ptr::from_mut(call));
        // SAFETY: the reader is last used before a `Caller` is made from the same pointer.
        let reader = reader(unsafe { (*call).runtime() }, schema);
        take(&mut Words {
            reader: &reader,
            shape: FunctionShape::new(schema, 0),
            rest,
            call: CallPointer(call.cast()),
        })
    }

    /// Splits the next argument off the front.
    #[inline(always)]
    pub(crate) fn next(&mut self, width: Option<usize>) -> Value<'a> {
        let shape = self.shape.next_param(width);
        let (own, rest) = self.rest.split_at(width.unwrap_or(shape.width));
        self.rest = rest;
        self.reader.value(shape, own)
    }
}

impl<T: Decode> Param<Plain> for T {
    type Guard<'a> = Option<T>;
    type Item<'g> = T;

    fn rust_type() -> Option<RustType> {
        Some(T::rust_type())
    }

    #[inline(always)]
    fn guard(words: &mut Words<'_>) -> Converted<Option<T>> {
        T::decode(words.next(T::WIDTH)).map(Some)
    }

    #[inline(always)]
    fn item(guard: &mut Option<T>) -> T {
        guard.take().expect("each argument is passed once")
    }
}

impl Param<Special> for &str {
    type Guard<'a> = &'a str;
    type Item<'g> = &'g str;

    fn rust_type() -> Option<RustType> {
        Some(RustType::String)
    }

    #[inline]
    fn guard<'a>(words: &mut Words<'a>) -> Converted<&'a str> {
        words.next(Some(1)).text()
    }

    #[inline]
    fn item<'g>(guard: &'g mut &str) -> &'g str {
        guard
    }
}

impl<T: Decode + 'static> Param<Special> for &[T] {
    type Guard<'a> = Vec<T>;
    type Item<'g> = &'g [T];

    fn rust_type() -> Option<RustType> {
        Some(<Vec<T> as Decode>::rust_type())
    }

    fn guard(words: &mut Words<'_>) -> Converted<Vec<T>> {
        Vec::decode(words.next(None))
    }

    fn item(guard: &mut Vec<T>) -> &[T] {
        guard
    }
}

impl<T: Opaque> Param<Special> for &T {
    type Guard<'a> = Ref<'a, T>;
    type Item<'g> = &'g T;

    fn rust_type() -> Option<RustType> {
        Some(RustType::opaque::<T>())
    }

    #[inline(always)]
    fn guard<'a>(words: &mut Words<'a>) -> Converted<Ref<'a, T>> {
        opaque::borrow(opaque::contents(words.next(Some(1))))
    }

    #[inline]
    fn item<'g>(guard: &'g mut Ref<'_, T>) -> &'g T {
        guard
    }
}

impl<T: Opaque> Param<Special> for &mut T {
    type Guard<'a> = RefMut<'a, T>;
    type Item<'g> = &'g mut T;
    const CHANGES: bool = true;

    fn rust_type() -> Option<RustType> {
        Some(RustType::opaque::<T>())
    }

    #[inline(always)]
    fn guard<'a>(words: &mut Words<'a>) -> Converted<RefMut<'a, T>> {
        opaque::borrow_mut(opaque::contents(words.next(Some(1))))
    }

    #[inline]
    fn item<'g>(guard: &'g mut RefMut<'_, T>) -> &'g mut T {
        guard
    }
}

impl Param<Special> for &mut Caller<'_> {
    type Guard<'a> = CallPointer;
    type Item<'g> = &'g mut Caller<'g>;
    const IS_CALLER: bool = true;

    fn rust_type() -> Option<RustType> {
        None
    }

    #[inline]
    fn guard(words: &mut Words<'_>) -> Converted<CallPointer> {
        Ok(words.call)
    }

    #[inline]
    fn item<'g>(guard: &'g mut CallPointer) -> &'g mut Caller<'g> {
        // SAFETY: a `Caller` is a `HostCall`, and a function takes only one. No other has the lifetime
        // `'g`, so it cannot be swapped.
        unsafe { &mut *guard.0.cast() }
    }
}
