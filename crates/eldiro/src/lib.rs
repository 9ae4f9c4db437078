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
//! [`IntoScript`] lists the types that can cross. The crate has no global state, and no use of it
//! is unsound: a type or a handle that does not fit gives an [`Error`].
//!
//! The default features add the `eldiro` command and the JIT. An embedder turns them off, and may
//! turn `jit` back on.

#![deny(unsafe_code)]
#![warn(missing_docs)]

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

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding/host-types.md")]
struct HostTypes;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding/reloading.md")]
struct Reloading;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding/values.md")]
struct Values;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding/editors.md")]
struct Editors;
