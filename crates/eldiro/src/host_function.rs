//! Rust closures as functions that scripts call.
//!
//! Registering `|name: &str, n: i64| name.repeat(n as usize)` *erases* its type. What is left is the
//! signature `fn(String, Int) -> String`, which is declared to scripts, and a wrapper that decodes
//! two words, calls the closure and encodes its result.
//!
//! Rust has no variadic generics, so a macro writes that wrapper for each number of parameters. The
//! implementations for `T` and for `&T` would overlap, so each trait takes a marker type that tells
//! them apart and that inference chooses. Bevy's systems and axum's handlers use the same device.

mod parameter;
mod result;

use std::sync::Arc;

use mir::schema::Schema;
use runtime::{HostCall, HostFn};

use self::parameter::{Param, Words};
pub(crate) use self::result::{Fallible, Return};
use crate::rust_type::RustType;

/// A closure or function that can be registered with an [`Engine`](crate::Engine).
///
/// - It is `Fn + Send + Sync + 'static`, so state that it changes goes in an atomic or a `Mutex`.
/// - It has up to eight parameters, with their types written. Each is a
///   [`FromScript`](crate::FromScript) type, a `&str`, a `&[T]`, or a `&T` or `&mut T` of an
///   [`Opaque`](crate::Opaque) type. One may be a [`&mut Caller`](crate::Caller).
/// - It returns an [`IntoScript`](crate::IntoScript) type or a [`Suspend`](crate::Suspend) of one, or a
///   `Result<T, eldiro::Error>` of either. That error stops the script, and so does a panic. Any other
///   `Result` is the script's to handle.
///
/// `Marker` is inferred; it only tells the implementations apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be registered as a host function",
    note = "it must be a closure or a function of up to eight parameters",
    note = "it must be `Fn`, so state that it changes goes in an atomic or a `Mutex`"
)]
pub trait HostFunction<Marker>: Erase<Marker> {}

impl<Types, Markers, F> HostFunction<(Types, Markers)> for F where
    F: Arity<Types> + Erase<(Types, Markers)>
{
}

/// `Types` has the result and the parameters of a closure. Finding those first leaves one way to
/// [`Erase`] it, so that rustc names the type that cannot cross, and not just the closure.
pub trait Arity<Types> {}

/// Makes a host function callable from one program, given its type there.
pub(crate) type Binder = Arc<dyn Fn(Arc<Schema>) -> HostFn + Send + Sync>;

/// A closure in a form that no longer has its type.
#[derive(Clone)]
pub struct Erased {
    /// A [`RustType::Function`].
    pub(crate) ty: RustType,
    pub(crate) bind: Binder,
    /// For each parameter that scripts see, whether it is a `&mut T`.
    pub(crate) changes: Vec<bool>,
}

/// `Mode` says whether the closure returns its result or a future of it.
pub trait Erase<Marker, Mode = Direct> {
    fn erase(self) -> Erased;
}

/// The mode of a function that returns its result.
pub struct Direct;
/// The marker of a value that crosses as it is.
pub struct Plain;
/// The marker of a reference, and of a result that can stop the script.
pub struct Special;

macro_rules! arities {
    ($(($($arg:ident: $ty:ident $marker:ident),*))*) => {$(
        #[diagnostic::do_not_recommend]
        impl<Function: Fn($($ty),*) -> R, R, $($ty),*> Arity<(R, $($ty),*)> for Function {}

        impl<Function, Mode, R, RM, $($ty, $marker),*> Erase<((R, $($ty),*), (RM, $($marker),*)), Mode>
            for Function
        where
            // The first bound lets the parameters be inferred, and the second lends them briefly.
            Function: Fn($($ty),*) -> R + for<'g> Fn($($ty::Item<'g>),*) -> R,
            Function: Send + Sync + 'static,
            R: Return<Mode, RM>,
            $($ty: Param<$marker>,)*
        {
            #[allow(unused_mut, unused_variables, reason = "a function may have no parameters")]
            fn erase(self) -> Erased {
                #[inline(always)]
                #[allow(clippy::too_many_arguments, reason = "it has the host function's")]
                fn call<R, $($ty),*>(function: &impl Fn($($ty),*) -> R, $($arg: $ty),*) -> R {
                    function($($arg),*)
                }

                const {
                    let callers: usize = 0 $(+ $ty::IS_CALLER as usize)*;
                    assert!(matches!(callers, 0 | 1), "a host function can take only one `Caller`");
                }
                let params: Vec<Option<(RustType, bool)>> = vec![$($ty::rust_type().map(|it| (it, $ty::CHANGES))),*];
                let (mut parts, changes): (Vec<_>, _) = params.into_iter().flatten().unzip();
                parts.push(R::result_type());
                let function = Arc::new(self);
                let bind = move |schema: Arc<Schema>| -> HostFn {
                    let function = function.clone();
                    Arc::new(move |host: &mut HostCall<'_>| {
                        let returned = Words::of(host, &schema, #[inline(always)] |words| {
                            $(let mut $arg = $ty::guard(words)?;)*
                            Ok(call::<R, $($ty::Item<'_>),*>(&*function, $($ty::item(&mut $arg)),*))
                        });
                        returned?.give(host, &schema)
                    })
                };
                Erased { ty: RustType::Function(parts), bind: Arc::new(bind), changes }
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
