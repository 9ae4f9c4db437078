//! What an engine gives its scripts: functions, types and their members, constants and variables.

use std::any::Any;
use std::fmt::{Display, Write};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use runtime::Outcome;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::compilation::{Compilation, Job};
use crate::declarations::{Constant, Operator, Role};
use crate::host_function::Erased;
use crate::host_module::CheckedHost;
use crate::serde_bridge::trace::{Trace, attempt, echo};
use crate::{Engine, Error, HostFunction, IntoScript, Opaque, opaque};

impl Engine {
    /// Gives scripts a function, or replaces one of the same name. `Order::new` names a function
    /// of an [`Opaque`] type, and `math::lerp` one in a module. [`HostFunction`] says which closures fit.
    ///
    /// A script passes arguments by the names that `pad(text, width)` lists. With no list, the
    /// parameters are `a`, `b` and so on.
    ///
    /// A name that a script could not write is an error when one is loaded, here and for the other
    /// registrations.
    pub fn register_fn<M>(&mut self, name: &str, function: impl HostFunction<M>) -> &mut Self {
        self.register(Role::Function, name, function.erase())
    }

    /// Gives an [`Opaque`] type a method. The closure's first parameter is a `&T` or a `&mut T`,
    /// which a list of names such as `pay(cents)` leaves out.
    pub fn register_method<M>(&mut self, name: &str, method: impl HostFunction<M>) -> &mut Self {
        self.register(Role::Method, name, method.erase())
    }

    /// Lets scripts read `value.name` of an [`Opaque`] type. The closure takes only a `&T`.
    pub fn register_getter<M>(&mut self, name: &str, getter: impl HostFunction<M>) -> &mut Self {
        self.register(Role::Getter, name, getter.erase())
    }

    /// Lets scripts assign `value.name`, which must have a [getter](Self::register_getter) of the same
    /// type. The closure takes a `&mut T` and the new value, or a `&T` if `T` is a handle to something
    /// shared.
    ///
    /// A getter gives a copy. With a setter, `e.pos.x = 1.0` changes that copy and stores it back.
    pub fn register_setter<M>(&mut self, name: &str, setter: impl HostFunction<M>) -> &mut Self {
        self.register(Role::Setter, name, setter.erase())
    }

    /// Gives an operator a meaning for the types of the closure's parameters, once for each choice of
    /// those.
    ///
    /// | Symbol | Gives | Parameters |
    /// |---|---|---|
    /// | `+`, `-`, `*`, `/`, `%` | `a + b` and `a += b` | two, of which either is a type of the host's |
    /// | `-` | `-a` | one |
    /// | `[]` | `a[key]` | a `&T` and the key |
    /// | `[]=` | `a[key] = value` | a `&mut T`, the key and the value |
    ///
    /// If the operands have one type, the result has it too. Comparisons come from
    /// [`register_eq`](Self::register_eq) and [`register_ord`](Self::register_ord).
    pub fn register_operator<M>(
        &mut self,
        symbol: &str,
        operator: impl HostFunction<M>,
    ) -> &mut Self {
        self.declarations.add_operator(symbol, operator.erase());
        self
    }

    /// Gives scripts a value under a name such as `MAX`, `math::PI` or `Vec2::ZERO`. Each script that
    /// mentions it has its own clone.
    pub fn register_constant<T>(&mut self, name: &str, value: T) -> &mut Self
    where
        T: IntoScript + Clone + Send + Sync + 'static,
    {
        let write: Constant = Arc::new(move |out, shape| value.clone().encode(out, shape));
        (self.declarations).add_variable(name, T::rust_type(), Some(write));
        self
    }

    /// Gives scripts a top-level `mut` variable, whose first value each gets from
    /// [`ScriptBuilder::set`](crate::ScriptBuilder::set). A script that mentions it cannot start
    /// without one.
    pub fn declare_variable<T: IntoScript>(&mut self, name: &str) -> &mut Self {
        self.declarations.add_variable(name, T::rust_type(), None);
        self
    }

    /// Makes an [`Opaque`] type known to scripts. One that another registration mentions is known
    /// without this.
    pub fn register_type<T: Opaque>(&mut self) -> &mut Self {
        self.declarations.add_type::<T>();
        self
    }

    /// Makes an [`Opaque`] type behave as a number does: after `let mut b = a`, no change to `b` changes
    /// `a`. Otherwise the two would be one object.
    ///
    /// A setter or a method that takes a `&mut T` then counts as an assignment, so a script can use it
    /// only on a `mut` variable, a field or an element. No other parameter can be a `&mut T`.
    pub fn register_copy<T: Opaque + Copy>(&mut self) -> &mut Self {
        self.declarations.add_copy::<T>(erase(|value: &T| *value));
        self
    }

    /// Gives an [`Opaque`] type `==`, which also holds inside lists, tuples, structs and maps.
    pub fn register_eq<T: Opaque + PartialEq>(&mut self) -> &mut Self {
        (self.declarations).add_comparison::<T>(|it| it.equal = Some(equal::<T>));
        self
    }

    /// Lets an [`Opaque`] type be the key of a map or a set, or a part of one, and gives it `==`.
    pub fn register_hash<T: Opaque + Eq + Hash>(&mut self) -> &mut Self {
        (self.declarations).add_comparison::<T>(|it| it.hash = Some(hash::<T>));
        self.register_eq::<T>()
    }

    /// Gives an [`Opaque`] type `<` and its kin, sorting, and `==`. Comparing two values that have no
    /// order stops the script.
    pub fn register_ord<T: Opaque + PartialOrd>(&mut self) -> &mut Self {
        let compare = |a: &T, b: &T| {
            let unordered = || Error::new(format!("these two `{}` values have no order", T::NAME));
            a.partial_cmp(b).ok_or_else(unordered)
        };
        (self.declarations).add_trait::<T>(Operator::Ord, erase(compare));
        self.register_eq::<T>()
    }

    /// Makes an [`Opaque`] type print as its `Display` does, wherever it is. Otherwise it prints as its
    /// name in angle brackets.
    pub fn register_display<T: Opaque + Display>(&mut self) -> &mut Self {
        let to_string = |value: &T| {
            let mut text = String::new();
            let failed = |_| Error::new(format!("the `Display` of `{}` has failed", T::NAME));
            write!(text, "{value}").map_err(failed).map(|()| text)
        };
        (self.declarations).add_trait::<T>(Operator::Display, erase(to_string));
        self
    }

    /// Declares a serde struct or enum to scripts as Rust has it, with every type that it holds. From
    /// then on a [`Serde<T>`](crate::Serde) must fit the script's type in every part, which is checked
    /// before any value crosses.
    ///
    /// A type that a registered function takes is mostly declared without this, but one that it only
    /// returns is not.
    ///
    /// ```
    /// use eldiro::Serde;
    ///
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// struct Size { width: u32, height: u32 }
    ///
    /// let mut engine = eldiro::Engine::new();
    /// engine.register_serde::<Size>();
    /// let Serde(size): Serde<Size> = engine.eval("Size { width: 4, height: 3 }")?;
    /// assert_eq!(size.width, 4);
    /// # Ok::<(), eldiro::Error>(())
    /// ```
    pub fn register_serde<T: Serialize + DeserializeOwned>(&mut self) -> &mut Self {
        let trace = Trace::new(attempt::<T>, Some(echo::<T>));
        (self.declarations).add_traced(std::any::type_name::<T>(), trace);
        self
    }

    /// Gives scripts some structs and enums, written in Eldiro, whose fields may have defaults. A
    /// [`Serde<T>`](crate::Serde) stands for the one that has the name of `T`, so this also serves for
    /// a type that [`register_serde`](Self::register_serde) cannot declare.
    pub fn declare_types(&mut self, text: &str) -> &mut Self {
        self.declarations.add_text(text);
        self
    }

    /// Documents the latest registration, for editors to show. After one that takes only a type, such as
    /// [`register_type`](Self::register_type), it documents that type.
    pub fn doc(&mut self, text: &str) -> &mut Self {
        self.declarations.document(text);
        self
    }

    /// The text that scripts are checked against: the registered types, and functions with no bodies,
    /// with their docs. It fails if a registration cannot be used.
    ///
    /// Saved beside the scripts as `host.d.eld`, it makes them known to `eldiro check` and to editors.
    ///
    /// ```
    /// let mut engine = eldiro::Engine::new();
    /// engine.register_fn("double(n)", |n: i64| n * 2).doc("Twice as many.");
    /// assert_eq!(engine.declarations()?, "## Twice as many.\npub fn double(n: Int) -> Int\n");
    /// # Ok::<(), eldiro::Error>(())
    /// ```
    pub fn declarations(&self) -> Result<String, Error> {
        let mut compilation = Compilation::new(self, &Job::new(self, None));
        Ok(CheckedHost::new(self, &mut compilation)?.text)
    }

    fn register(&mut self, role: Role, name: &str, function: Erased) -> &mut Self {
        self.declarations.add_function(role, name, function);
        self
    }
}

fn erase<M>(function: impl HostFunction<M>) -> Erased {
    function.erase()
}

fn equal<T: Opaque + PartialEq>(a: &dyn Any, b: &dyn Any) -> Outcome<bool> {
    Ok(*opaque::borrow::<T>(a)? == *opaque::borrow::<T>(b)?)
}

fn hash<T: Opaque + Hash>(contents: &dyn Any, mut hasher: &mut dyn Hasher) -> Outcome<()> {
    opaque::borrow::<T>(contents)?.hash(&mut hasher);
    Ok(())
}
