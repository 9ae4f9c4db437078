//! A script's functions and closures, as the host holds and calls them.
//!
//! This is a typed handle, like Wasmtime's `TypedFunc`. The signature is checked once, when the
//! handle is made, so each call needs only to check that it is given the same script.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use mir::FuncId;
use mir::schema::Schema;
use runtime::Root;

use crate::convert::{Converted, Decode, Typed, Value};
use crate::host_function::for_each_arity;
use crate::rust_type::RustType;
use crate::{Error, FromScript, IntoScript, Script};

/// A function of a [`Script`] whose type has been checked against the Rust signature `S`, such as
/// `fn(i64, String) -> bool`.
///
/// One from [`Script::function`] follows the script through its reloads. One that was taken as a
/// value keeps its closure alive, and works until the script is reloaded. Calling either with
/// another script is an error.
pub struct Function<S> {
    reference: FunctionRef,
    signature: PhantomData<fn() -> S>,
}

/// The type of a [`Function`]: `fn(A, B) -> R`, with up to eight [`IntoScript`] parameters and a
/// [`FromScript`] result. Write `String` for a string, and [`Serde<T>`](crate::Serde) for a struct.
pub trait Signature: FunctionType {}

impl<S: FunctionType> Signature for S {}

pub trait FunctionType {
    fn function_type() -> RustType;
}

/// How a [`Function`] finds its code. One that has a name is looked up again after a reload.
#[derive(Clone)]
pub(crate) enum FunctionRef {
    /// A place in the script's list of the functions that the host has asked for.
    Named {
        script: Arc<()>,
        index: usize,
    },
    Closure(Callee),
}

/// Code in one load of a script.
#[derive(Clone)]
pub(crate) struct Callee {
    pub(crate) function: FuncId,
    /// A closure's first argument.
    pub(crate) environment: Option<(u64, Root)>,
    /// The identity of that load's runtime.
    pub(crate) runtime: Arc<()>,
    pub(crate) schema: Arc<Schema>,
    /// The function's type, among the schema's shapes.
    pub(crate) shape: usize,
}

impl<S> Function<S> {
    pub(crate) fn new(reference: FunctionRef) -> Self {
        Self {
            reference,
            signature: PhantomData,
        }
    }
}

macro_rules! arities {
    ($(($($arg:ident: $ty:ident $_marker:ident),*))*) => {$(
        impl<R: FromScript, $($ty: IntoScript),*> FunctionType for fn($($ty),*) -> R {
            fn function_type() -> RustType {
                RustType::Function(vec![$($ty::rust_type(),)* R::rust_type()])
            }
        }

        impl<R: FromScript, $($ty: IntoScript),*> Function<fn($($ty),*) -> R> {
            /// Calls the function. The script stays usable after any error.
            #[inline]
            #[allow(clippy::too_many_arguments, reason = "it has the script function's")]
            #[allow(unused_variables, reason = "a function may have no parameters")]
            pub fn call(&self, script: &mut Script, $($arg: $ty),*) -> Result<R, Error> {
                script.call(&self.reference, |out, params| {
                    $($arg.encode(out, out.shape(*params.next().expect("the signature was fitted")))?;)*
                    Ok(())
                })
            }
        }
    )*};
}

for_each_arity!(arities);

impl<S: Signature> Typed for Function<S> {
    fn rust_type() -> RustType {
        S::function_type()
    }
}

impl<S: Signature> Decode for Function<S> {
    fn decode(value: Value<'_>) -> Converted<Self> {
        let schema = value.reader.schema.clone();
        let shape = schema.shapes.element_offset(value.shape);
        Ok(Self::new(FunctionRef::Closure(Callee {
            function: FuncId(value.word() as u32),
            environment: Some(value.environment()),
            runtime: value.reader.runtime.identity().clone(),
            shape: shape.expect("a value's shape is one of its schema's"),
            schema,
        })))
    }
}

impl<S> Clone for Function<S> {
    fn clone(&self) -> Self {
        Self::new(self.reference.clone())
    }
}

impl<S: Signature> fmt::Debug for Function<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Function<{}>", S::function_type())
    }
}
