//! How an opaque value tells the collector of the closures inside it.

use std::fmt;

use crate::Function;
use crate::function::FunctionRef;

/// What [`Opaque::trace_functions`](crate::Opaque::trace_functions) shows its functions to.
///
/// ```
/// use eldiro::{Function, Opaque, Tracer};
///
/// struct Button {
///     on_click: Option<Function<fn()>>,
/// }
///
/// impl Opaque for Button {
///     const NAME: &'static str = "Button";
///
///     fn trace_functions(&self, tracer: &mut Tracer<'_>) {
///         if let Some(handler) = &self.on_click {
///             tracer.show(handler);
///         }
///     }
/// }
/// ```
///
/// It is called during collections, so it should be quick, and take a lock only with `try_lock`.
pub struct Tracer<'a>(pub(crate) &'a mut runtime::Tracer);

impl Tracer<'_> {
    /// Says that this `Function` is a part of the value, and goes when that is dropped. A clone that is
    /// kept elsewhere still holds the closure.
    ///
    /// No mistake is unsound. If a function is shown and yet outlives the value, its closure may be
    /// collected, and calling it is then an error.
    pub fn show<S>(&mut self, function: &Function<S>) {
        if let FunctionRef::Closure(closure) = &function.reference {
            self.0.show(&closure.environment);
        }
    }
}

impl fmt::Debug for Tracer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tracer").finish_non_exhaustive()
    }
}
