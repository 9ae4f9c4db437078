//! Rust's function pointer types as the signatures of a script's functions.
//!
//! `fn(&mut World, f64)` is short for `for<'a> fn(&'a mut World, f64)`, which is no `fn(A, B)` for any
//! `A`. So a macro writes an implementation for each way to place references among the first four
//! parameters. Calling needs no such thing: that type is a subtype of `fn(&'x mut World, f64)`, with
//! the lifetime of the reference at hand.

#![allow(
    coherence_leak_check,
    reason = "`fn(A)` and `fn(&A)` are different types, and Rust accepts an implementation for each"
)]

use crate::rust_type::RustType;
use crate::{FromScript, IntoScript, Opaque};

/// The type of a [`Function`](crate::Function): `fn(A, B) -> R`, with up to eight [`IntoScript`]
/// parameters and a [`FromScript`] result. Write [`Serde<T>`](crate::Serde) for a struct.
///
/// Each of the first four parameters may also be a `&str`, a `&[T]`, or a `&T` or `&mut T` of an [`Opaque`]
/// type, which is lent for the call. Of a [`Copy` type](crate::Engine::register_copy), a `&T` is copied
/// and a `&mut T` is an error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the type of a script's function",
    note = "write `fn(A, B) -> R`, where each parameter is `IntoScript` and the result is `FromScript`",
    note = "only the first four parameters may be references, and the result may not be one"
)]
pub trait Signature: FunctionType {}

impl<S: FunctionType> Signature for S {}

pub trait FunctionType {
    fn function_type() -> RustType;
}

/// What a parameter may be a `&` of.
pub trait Referent {
    fn rust_type() -> RustType;
}

impl<T: Opaque> Referent for T {
    fn rust_type() -> RustType {
        RustType::opaque::<T>()
    }
}

impl Referent for str {
    fn rust_type() -> RustType {
        RustType::String
    }
}

impl<T: IntoScript + Clone> Referent for [T] {
    fn rust_type() -> RustType {
        RustType::List(Box::new(T::rust_type()))
    }
}

/// The first list has the parameters so far, each with its bounds, how it is written and its
/// `RustType`. The second has those that may still be references.
macro_rules! signatures {
    ([$($done:tt)*] [$next:ident $($lendable:ident)*] $values:tt) => {
        signatures!([$($done)* ($next [IntoScript] $next, $next::rust_type())]
            [$($lendable)*] $values);
        signatures!([$($done)* ($next [Referent + ?Sized] &$next, $next::rust_type())]
            [$($lendable)*] $values);
        signatures!([$($done)* ($next [Opaque] &mut $next, RustType::lent::<$next>(true))]
            [$($lendable)*] $values);
    };
    (
        [$(($ty:ident [$($bounds:tt)*] $param:ty, $rust_type:expr))*]
        [] [$($value:ident)*]
    ) => {
        impl<R: FromScript, $($ty: $($bounds)*,)* $($value: IntoScript),*> FunctionType
            for fn($($param,)* $($value),*) -> R
        {
            fn function_type() -> RustType {
                RustType::Function(vec![$($rust_type,)* $($value::rust_type(),)* R::rust_type()])
            }
        }
    };
}

signatures!([] [] []);
signatures!([] [A] []);
signatures!([] [A B] []);
signatures!([] [A B C] []);
signatures!([] [A B C D] []);
signatures!([] [A B C D] [E]);
signatures!([] [A B C D] [E F]);
signatures!([] [A B C D] [E F G]);
signatures!([] [A B C D] [E F G H]);
