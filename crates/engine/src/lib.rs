//! The whole pipeline, with state: a [`Session`] checks texts, compiles them and runs them.
//!
//! - Only code that has passed every check reaches a back end, and a back end is only ever given the
//!   runtime that its program is linked to. The unchecked words of those crates rest on this.
//! - A session has no ties to the world but its [`Host`] and the [`Loader`] of each call, and there
//!   is no global state. Dropping it frees everything.
//! - Nothing here knows of a terminal: what goes wrong is returned as a [`Report`](diagnostics::Report).
//!
//! This crate is internal to Eldiro.

#![forbid(unsafe_code)]

mod compiler;
mod embedding;
mod machine;
mod options;
mod session;
#[cfg(feature = "spirv")]
mod shader;
mod sources;
mod stages;
mod stop;
mod trace;

cfg_select! {
    all(
        feature = "jit",
        any(
            target_arch = "x86_64",
            all(target_arch = "aarch64", target_endian = "little", not(windows))
        )
    ) => {
        use ::jit;
    }
    _ => {
        mod no_jit;
        use no_jit as jit;
    }
}

pub use self::jit::Jit;
pub use hir::{Loader, NoModules, Source};
pub use options::{Engine, Host, Options};
pub use runtime::{Capabilities, InterruptHandle, Limits, stdio};
pub use session::{Compiled, Quotes, Session, Unit};
pub use sources::{FolderLoader, ReadError, cause, read_file, read_source};
#[cfg(feature = "spirv")]
pub use spirv::{Precision, Shader};
pub use stages::{Detail, Form};
pub use stop::{Frame, Stop};
pub use trace::TracedStep;
pub use vm::Resume;
