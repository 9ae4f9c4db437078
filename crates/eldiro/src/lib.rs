//! Eldiro is a small, statically typed language with nothing hidden. This crate runs its scripts
//! inside a Rust program, checked before they run, closed off from the machine, and within limits.
//!
//! ```
//! let mut engine = eldiro::Engine::new();
//! engine.register_fn("double", |n: i64| n * 2);
//! let answer: i64 = engine.eval("double(20) + 2")?;
//! assert_eq!(answer, 42);
//! # Ok::<(), eldiro::Error>(())
//! ```
//!
//! An [`Engine`] holds what scripts may use. It [loads](Engine::load) a [`Script`], which has its
//! own heap and variables, and which gives a [`Function`] for a name and a Rust signature:
//!
//! ```
//! let engine = eldiro::Engine::new();
//! let mut script = engine.load("area.eld", "fn area(w, h) { w * h }")?;
//! let area = script.function::<fn(f64, f64) -> f64>("area")?;
//! assert_eq!(area.call(&mut script, 2.0, 3.5)?, 7.0);
//! # Ok::<(), eldiro::Error>(())
//! ```
//!
//! [`IntoScript`] lists the types that can cross. Engines share no state that a script can see, and no
//! use of the crate is unsound: a type or a handle that does not fit gives an [`Error`].
//!
//! | To | See |
//! |---|---|
//! | compile once and run many times | [`Program`] |
//! | lend a `&mut` for one call | [`Signature`] |
//! | call a script from a host function | [`Caller`] |
//! | let a script wait | [`Suspend`], [`Engine::register_async_fn`] |
//! | run code that is not trusted | [`Engine::set_fuel_limit`], [`Permission`] |
//! | change a running script | [`Script::reload_with_state`] |
//!
//! The default features add the `eldiro` command and the JIT. An embedder turns them off, and may
//! turn `jit` back on.

#![deny(unsafe_code)]
#![warn(missing_docs)]

mod arguments;
mod asynchronous;
mod caller;
mod compilation;
mod convert;
mod declarations;
mod error;
mod function;
mod host_function;
mod host_module;
mod interrupt;
mod loaded;
mod loan;
mod opaque;
mod program;
mod registration;
mod reload;
mod run;
mod rust_type;
mod script;
mod serde_bridge;
mod settings;
mod signature;
mod ties;
mod tracer;

pub use asynchronous::AsyncHostFunction;
pub use caller::Caller;
pub use convert::{Bytes, FromScript, IntoScript, Opaque};
pub use error::{Diagnostic, Error, ErrorKind, Frame, Location};
pub use function::Function;
pub use host_function::HostFunction;
pub use interrupt::InterruptHandle;
pub use loan::Lend;
pub use program::{Program, ScriptBuilder};
pub use reload::{LossReason, ReloadReport};
pub use run::{Lending, Run, Suspend};
pub use script::Script;
pub use serde_bridge::Serde;
pub use settings::{Backend, Engine, Permission};
pub use signature::Signature;
pub use tracer::Tracer;

/// The pages of the manual, whose examples run as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
mod manual {
    #[doc = include_str!("../../../docs/embedding/calls.md")]
    mod calls {}

    #[doc = include_str!("../../../docs/embedding/editors.md")]
    mod editors {}

    #[doc = include_str!("../../../docs/embedding/host-types.md")]
    mod host_types {}

    #[doc = include_str!("../../../docs/embedding/reloading.md")]
    mod reloading {}

    #[doc = include_str!("../../../docs/embedding/suspending.md")]
    mod suspending {}

    #[doc = include_str!("../../../docs/embedding/untrusted.md")]
    mod untrusted {}

    #[doc = include_str!("../../../docs/embedding/values.md")]
    mod values {}
}
