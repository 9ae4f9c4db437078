//! What an engine gives its scripts: functions and types.

use crate::declarations::Role;
use crate::rust_type::RustType;
use crate::{Engine, HostFunction, Opaque};

impl Engine {
    /// Gives scripts a function, or replaces one of the same name. `Order::new` names a function
    /// of an [`Opaque`] type. [`HostFunction`] says which closures fit.
    ///
    /// A script passes arguments by the names that `pad(text, width)` lists. With no list, the
    /// parameters are `a`, `b` and so on.
    ///
    /// A name that a script could not write is an error when one is loaded, here and for the other
    /// registrations.
    pub fn register_fn<M>(&mut self, name: &str, function: impl HostFunction<M>) -> &mut Self {
        self.declarations
            .add_function(Role::Function, name, function);
        self
    }

    /// Gives an [`Opaque`] type a method. The closure's first parameter is a `&T` or a `&mut T`,
    /// which a list of names such as `pay(cents)` leaves out.
    pub fn register_method<M>(&mut self, name: &str, method: impl HostFunction<M>) -> &mut Self {
        self.declarations.add_function(Role::Method, name, method);
        self
    }

    /// Lets scripts read `value.name` of an [`Opaque`] type. The closure takes only a `&T`.
    pub fn register_getter<M>(&mut self, name: &str, getter: impl HostFunction<M>) -> &mut Self {
        self.declarations.add_function(Role::Getter, name, getter);
        self
    }

    /// Makes an [`Opaque`] type known to scripts. One that a registered function mentions is known
    /// without this.
    pub fn register_type<T: Opaque>(&mut self) -> &mut Self {
        self.declarations.add_types_in(&RustType::opaque::<T>());
        self
    }

    /// Gives scripts some structs and enums, written in Eldiro, whose fields may have defaults. A
    /// registered function can take or return a [`Serde`](crate::Serde) value only if its type is
    /// declared here.
    pub fn declare_types(&mut self, text: &str) -> &mut Self {
        self.declarations.add_text(text);
        self
    }
}
