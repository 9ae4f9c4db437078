//! Rust closures as functions that scripts call.
//!
//! Registering `|name: &str, n: i64| name.repeat(n as usize)` *erases* its type. What is left is the
//! signature `fn(String, Int) -> String`, which is declared to scripts, and a wrapper that decodes
//! two words, calls the closure and encodes its result.
//!
//! Rust has no variadic generics, so a macro writes that wrapper for each number of parameters. The
//! implementations for `T` and for `&T` would overlap, so each trait takes a marker type that tells
//! them apart and that inference chooses. Bevy's systems and axum's handlers use the same device.

use std::cell::{Ref, RefMut};
use std::sync::Arc;

use mir::schema::Schema;
use runtime::{Failure, HostCall, HostFn, Outcome};

use crate::convert::{
    Converted, Decode, Encode, Reader, Value, in_use, opaque, reader, signature, writer,
};
use crate::rust_type::RustType;
use crate::{Error, Opaque};

/// A closure or function that can be registered with an [`Engine`](crate::Engine).
///
/// - It is `Fn + Send + Sync + 'static`, so state that it changes goes in an atomic or a `Mutex`.
/// - It has up to eight parameters, with their types written. Each is a
///   [`FromScript`](crate::FromScript) type, a `&str`, or a `&T` or `&mut T` of an [`Opaque`] type.
/// - It returns an [`IntoScript`](crate::IntoScript) type, or a `Result<T, eldiro::Error>` of one.
///   That error stops the script, and so does a panic. Any other `Result` is the script's to handle.
///
/// `Marker` is inferred; it only tells the implementations apart.
pub trait HostFunction<Marker>: Erase<Marker> {}

impl<Marker, F: Erase<Marker>> HostFunction<Marker> for F {}

/// Makes a host function callable from one load of a script, given its type there.
pub(crate) type Binder = Arc<dyn Fn(Arc<Schema>) -> HostFn + Send + Sync>;

/// Gives the signature of a closure, and the closure in a form that no longer has its type.
pub trait Erase<Marker> {
    fn erase(self) -> (RustType, Binder);
}

/// A parameter. Its guard is held for the length of the call, and lends out the item.
pub trait Param<Marker> {
    type Guard<'a>;
    type Item<'g>;
    const IS_WORD: bool = true;

    fn rust_type() -> RustType;
    fn guard(value: Value<'_>) -> Converted<Self::Guard<'_>>;
    fn item<'g>(guard: &'g mut Self::Guard<'_>) -> Self::Item<'g>;
}

/// A result of a host function.
pub trait Return<Marker> {
    type Value: Encode;

    fn into_value(self) -> Outcome<Self::Value>;
}

/// The marker of a value that crosses as it is.
pub struct Plain;
/// The marker of a borrowed parameter, and of a result that can stop the script.
pub struct Special;

impl<T: Decode> Param<Plain> for T {
    type Guard<'a> = Option<T>;
    type Item<'g> = T;
    const IS_WORD: bool = T::IS_WORD;

    fn rust_type() -> RustType {
        T::rust_type()
    }

    #[inline]
    fn guard(value: Value<'_>) -> Converted<Option<T>> {
        T::decode(value).map(Some)
    }

    #[inline]
    fn item(guard: &mut Option<T>) -> T {
        guard.take().expect("each argument is passed once")
    }
}

impl Param<Special> for &str {
    type Guard<'a> = &'a str;
    type Item<'g> = &'g str;

    fn rust_type() -> RustType {
        RustType::String
    }

    #[inline]
    fn guard(value: Value<'_>) -> Converted<&str> {
        value.text()
    }

    #[inline]
    fn item<'g>(guard: &'g mut &str) -> &'g str {
        guard
    }
}

impl<T: Opaque> Param<Special> for &T {
    type Guard<'a> = Ref<'a, T>;
    type Item<'g> = &'g T;

    fn rust_type() -> RustType {
        RustType::opaque::<T>()
    }

    #[inline(always)]
    fn guard(value: Value<'_>) -> Converted<Ref<'_, T>> {
        let borrowed = opaque(value)?.try_borrow();
        borrowed.map_err(|_| in_use::<T>())
    }

    #[inline]
    fn item<'g>(guard: &'g mut Ref<'_, T>) -> &'g T {
        guard
    }
}

impl<T: Opaque> Param<Special> for &mut T {
    type Guard<'a> = RefMut<'a, T>;
    type Item<'g> = &'g mut T;

    fn rust_type() -> RustType {
        RustType::opaque::<T>()
    }

    #[inline(always)]
    fn guard(value: Value<'_>) -> Converted<RefMut<'_, T>> {
        let borrowed = opaque(value)?.try_borrow_mut();
        borrowed.map_err(|_| in_use::<T>())
    }

    #[inline]
    fn item<'g>(guard: &'g mut RefMut<'_, T>) -> &'g mut T {
        guard
    }
}

impl<T: Encode> Return<Plain> for T {
    type Value = T;

    #[inline]
    fn into_value(self) -> Outcome<T> {
        Ok(self)
    }
}

impl<T: Encode> Return<Special> for Result<T, Error> {
    type Value = T;

    #[inline]
    fn into_value(self) -> Outcome<T> {
        self.map_err(|error| Failure::message(error.to_string()))
    }
}

macro_rules! arities {
    ($(($($arg:ident: $ty:ident $marker:ident),*))*) => {$(
        impl<Function, R, RM, $($ty, $marker),*> Erase<(R, RM, $($ty, $marker),*)> for Function
        where
            // The first bound lets the parameters be inferred, and the second lends them briefly.
            Function: Fn($($ty),*) -> R + for<'g> Fn($($ty::Item<'g>),*) -> R,
            Function: Send + Sync + 'static,
            R: Return<RM>,
            $($ty: Param<$marker>,)*
        {
            #[allow(unused_mut, unused_variables, reason = "a function may have no parameters")]
            fn erase(self) -> (RustType, Binder) {
                #[allow(clippy::too_many_arguments, reason = "it has the host function's")]
                fn call<R, $($ty),*>(function: &impl Fn($($ty),*) -> R, $($arg: $ty),*) -> R {
                    function($($arg),*)
                }

                let result = <R::Value as crate::convert::Typed>::rust_type();
                let ty = RustType::Function(vec![$($ty::rust_type(),)* result]);
                let function = Arc::new(self);
                let bind = move |schema: Arc<Schema>| -> HostFn {
                    let (function, mut buffer) = (function.clone(), Vec::new());
                    Box::new(move |host: &mut HostCall<'_>| {
                        let (params, result) = signature(&schema, 0);
                        let mut params = params.iter();
                        let mut words = host.args;
                        let returned = {
                            let reader = reader(host.runtime(), &schema);
                            $(
                                let value = next_arg(&reader, &mut params, &mut words, $ty::IS_WORD);
                                let mut $arg = $ty::guard(value)?;
                            )*
                            call::<R, $($ty::Item<'_>),*>(&*function, $($ty::item(&mut $arg)),*)
                        };
                        buffer.clear();
                        let mut out = writer(host.allocator(), &schema, &mut buffer);
                        returned.into_value()?.encode(&mut out, result)?;
                        match buffer[..] {
                            // Most results are one word, which is not worth a call of `memcpy`.
                            [word] => host.results[0] = word,
                            _ => host.results.copy_from_slice(&buffer),
                        }
                        Ok(())
                    })
                };
                (ty, Arc::new(bind))
            }
        }
    )*};
}

/// Calls a macro with each list of up to eight parameters: a name, a type and a marker for each.
macro_rules! for_each_arity {
    ($macro:ident) => {
        $macro! {
            ()
            (a: A AM)
            (a: A AM, b: B BM)
            (a: A AM, b: B BM, c: C CM)
            (a: A AM, b: B BM, c: C CM, d: D DM)
            (a: A AM, b: B BM, c: C CM, d: D DM, e: E EM)
            (a: A AM, b: B BM, c: C CM, d: D DM, e: E EM, f: F FM)
            (a: A AM, b: B BM, c: C CM, d: D DM, e: E EM, f: F FM, g: G GM)
            (a: A AM, b: B BM, c: C CM, d: D DM, e: E EM, f: F FM, g: G GM, h: H HM)
        }
    };
}
pub(crate) use for_each_arity;

for_each_arity!(arities);

/// Splits the next argument off the front of the words.
#[inline]
fn next_arg<'a>(
    reader: &'a Reader<'a>,
    params: &mut std::slice::Iter<'_, usize>,
    words: &mut &'a [u64],
    is_word: bool,
) -> Value<'a> {
    let param = params
        .next()
        .expect("the signature was fitted to the closure");
    let shape = &reader.schema.shapes[*param];
    let (own, rest) = words.split_at(if is_word { 1 } else { shape.width });
    *words = rest;
    reader.value(shape, own)
}
