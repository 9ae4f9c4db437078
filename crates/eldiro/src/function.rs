//! A script's functions and closures, as the host holds and calls them.
//!
//! This is a typed handle, like Wasmtime's `TypedFunc`. The signature is checked once, when the
//! handle is made, so each call needs only to check that it is given the right script.

#![allow(unsafe_code, reason = "an argument may be a loan")]

use std::fmt;
use std::marker::PhantomData;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use mir::FuncId;
use mir::schema::{Kind, Schema, Shape};
use runtime::Root;

use crate::arguments::{Argument, ArgumentWriter, Arguments, Pass};
use crate::convert::{Converted, Fault, FunctionShape, Readable, Value, Writable, Writer};
use crate::host_function::for_each_arity;
use crate::interrupt::Watchlist;
use crate::rust_type::RustType;
use crate::ties::Ties;
use crate::{Caller, Error, FromScript, Run, Script, Signature};

/// A function of a script whose type has been checked against the Rust [`Signature`] `S`, such as
/// `fn(i64, String) -> bool`.
///
/// | One from | Works with |
/// |---|---|
/// | [`Script::function`] | that script, through its reloads |
/// | [`Program::function`](crate::Program::function) | every script of that program |
/// | a result, a variable or an argument | that script, until it is reloaded |
///
/// The last keeps its closure alive. Each can be handed back to such a script as a value, and using
/// it with any other is an error.
pub struct Function<S> {
    pub(crate) reference: FunctionRef,
    fitted_type: fn() -> RustType,
    last_called_as: AtomicUsize,
    signature: PhantomData<fn() -> S>,
}

/// How a [`Function`] finds its code.
#[derive(Clone)]
pub(crate) enum FunctionRef {
    OfScript(Arc<Export>),
    OfProgram(Arc<Named>),
    Closure(Closure),
}

/// Code in one program.
#[derive(Clone)]
pub(crate) struct Callee {
    pub(crate) function: FuncId,
    pub(crate) schema: Arc<Schema>,
    /// The function's type, among the schema's shapes.
    pub(crate) shape: usize,
}

/// A top-level function of one program, at the types that the host has asked for.
pub(crate) struct Named {
    pub(crate) callee: Callee,
    /// The code of a value that holds it.
    pub(crate) as_value: FuncId,
    pub(crate) program: Arc<()>,
    /// The first version of the program's module that has both.
    pub(crate) version: u64,
}

/// A function that the host has asked a script for. It is looked up again after a reload.
pub(crate) struct Export {
    pub(crate) script: Arc<Watchlist>,
    /// Where the script keeps the callee of `current`, which a call can read without the lock.
    pub(crate) index: usize,
    pub(crate) current: Mutex<Arc<Named>>,
    pub(crate) name: String,
    pub(crate) ty: RustType,
}

/// A function value of one load of a script.
#[derive(Clone)]
pub(crate) struct Closure {
    pub(crate) callee: Callee,
    pub(crate) environment: Root,
    /// The identity of that load's runtime.
    pub(crate) runtime: Arc<()>,
}

impl<S> Function<S> {
    /// Whether it can be used with this script. A host that stores closures can drop those that cannot
    /// after a reload.
    pub fn belongs_to(&self, script: &Script) -> bool {
        script.owns(&self.reference)
    }

    /// The reference, once the handle is known to be called with the types that it was fitted to.
    ///
    /// They can differ, since a handle is converted to one of any subtype of `S`, and that may have another
    /// `IntoScript`. Functions at one address give one type, so only a new address needs a comparison.
    #[inline(always)]
    fn called_as(&self, ty: fn() -> RustType) -> Result<&FunctionRef, Error> {
        if self.last_called_as.load(Relaxed) != ty as usize {
            self.compare_types(ty)?;
        }
        Ok(&self.reference)
    }

    #[cold]
    fn compare_types(&self, ty: fn() -> RustType) -> Result<(), Error> {
        let (fitted, called) = ((self.fitted_type)(), ty());
        if fitted != called {
            return Err(Error::mismatch(format!(
                "the function is `{fitted}`, but is called as `{called}`"
            )));
        }
        self.last_called_as.store(ty as usize, Relaxed);
        Ok(())
    }
}

impl<S: Signature> Function<S> {
    pub(crate) fn new(reference: FunctionRef) -> Self {
        Self {
            reference,
            fitted_type: S::function_type,
            last_called_as: AtomicUsize::new(0),
            signature: PhantomData,
        }
    }
}

macro_rules! arities {
    ($(($($arg:ident: $ty:ident $marker:ident),*))*) => {$(
        #[allow(clippy::too_many_arguments, reason = "it has the script function's")]
        impl<R: FromScript, $($ty),*> Function<fn($($ty),*) -> R> {
            /// Calls the function. The script stays usable after any error.
            #[inline]
            pub fn call<$($marker),*>(&self, script: &mut Script, $($arg: $ty),*) -> Result<R, Error>
            where
                $($ty: Argument<$marker>,)*
            {
                script.call(self.called_as(Self::ty::<$($marker),*>)?, Self::arguments($($arg),*))
            }

            /// Calls it from a host function, while its script is running.
            #[inline]
            pub fn call_back<$($marker),*>(
                &self,
                caller: &mut Caller<'_>,
                $($arg: $ty),*
            ) -> Result<R, Error>
            where
                $($ty: Argument<$marker>,)*
            {
                caller.call(self.called_as(Self::ty::<$($marker),*>)?, Self::arguments($($arg),*))
            }

            /// Calls it, and returns when it ends or when a host function [parks](crate::Suspend) it.
            pub fn start<$($marker),*>(
                &self,
                script: &mut Script,
                $($arg: $ty),*
            ) -> Result<Run<R>, Error>
            where
                $($ty: Argument<$marker>,)*
            {
                script.start(self.called_as(Self::ty::<$($marker),*>)?, Self::arguments($($arg),*))
            }

            /// Calls it, and awaits each [async function](crate::Engine::register_async_fn) that it
            /// calls. Dropping the future ends the run, and leaves the script usable.
            pub async fn call_async<$($marker),*>(
                &self,
                script: &mut Script,
                $($arg: $ty),*
            ) -> Result<R, Error>
            where
                $($ty: Argument<$marker>,)*
            {
                let start = |script: &mut Script| self.start(script, $($arg),*);
                // SAFETY: this future has taken the references, so they are valid whenever it is polled.
                unsafe { crate::asynchronous::drive(script, start) }.await
            }

            fn ty<$($marker),*>() -> RustType
            where
                $($ty: Argument<$marker>,)*
            {
                RustType::Function(vec![$($ty::parameter_type(),)* R::rust_type()])
            }

            #[inline(always)]
            #[allow(unused_variables, reason = "a function may have no parameters")]
            fn arguments<$($marker),*>($($arg: $ty),*) -> Arguments<impl Pass>
            where
                $($ty: Argument<$marker>,)*
            {
                let widths: &[Option<usize>] = &[$($ty::PARAMETER_WIDTH),*];
                Arguments {
                    width: widths.iter().copied().sum(),
                    pass: move |to: &mut ArgumentWriter<'_>| {
                        $(
                            // SAFETY: whoever takes `Arguments` closes the loans in time.
                            unsafe { $arg.pass(to)? };
                        )*
                        Ok(())
                    },
                }
            }
        }
    )*};
}

for_each_arity!(arities);

impl<S: Signature> Readable for Function<S> {
    fn rust_type() -> RustType {
        S::function_type()
    }

    fn read(value: Value<'_>) -> Converted<Self> {
        let schema = value.reader.schema.clone();
        let shape = schema.shapes.element_offset(value.shape);
        let callee = Callee {
            function: FuncId(value.word() as u32),
            shape: shape.expect("a value's shape is one of its schema's"),
            schema,
        };
        Ok(Self::new(FunctionRef::Closure(Closure {
            callee,
            environment: value.environment(),
            runtime: value.reader.runtime.identity().clone(),
        })))
    }
}

impl<S: Signature> Writable for Function<S> {
    fn rust_type() -> RustType {
        S::function_type()
    }

    fn write(self, out: &mut Writer<'_>, shape: &Shape) -> Converted<()> {
        let ties = Ties::of(out.allocator.embedder());
        let (callee, environment) = ties.value_of(&self.reference).map_err(Fault::new)?;
        // A signature with a `Serde` in it fits more than one type.
        let own = &callee.schema.shapes[callee.shape];
        if !matches!((&own.kind, &shape.kind), (Kind::Function { id: a, .. }, Kind::Function { id: b, .. }) if a == b)
        {
            let (own, wanted) = (&own.name, &shape.name);
            return Err(Fault::new(format!(
                "the function is `{own}`, but the script wants `{wanted}`"
            )));
        }
        out.word(callee.function.0.into())?;
        out.word(environment)
    }
}

impl Callee {
    #[inline(always)]
    pub(crate) fn shape(&self) -> FunctionShape<'_> {
        FunctionShape::new(&self.schema, self.shape)
    }
}

impl Export {
    pub(crate) fn current(&self) -> std::sync::MutexGuard<'_, Arc<Named>> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Closure {
    /// Its environment, if it can be called on the runtime that has this identity.
    #[inline]
    pub(crate) fn environment_in(&self, runtime: &Arc<()>) -> Result<u64, &'static str> {
        if !Arc::ptr_eq(&self.runtime, runtime) {
            return Err("the closure is another script's, or from before a reload");
        }
        let collected =
            "the closure has been collected with the value whose `trace_functions` showed it";
        self.environment.word().ok_or(collected)
    }
}

impl<S> Clone for Function<S> {
    fn clone(&self) -> Self {
        Self {
            reference: self.reference.clone(),
            last_called_as: self.last_called_as.load(Relaxed).into(),
            ..*self
        }
    }
}

impl<S: Signature> fmt::Debug for Function<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Function<{}>", S::function_type())
    }
}
