//! The whole pipeline, from texts to running code, as three values and the compiler between them.
//!
//! ```text
//! texts ── Compiler::check ──▶ CheckedProgram ── Compiler::build_* ──▶ Module ◀── call ── Instance
//!                              HIR, types                              MIR, bytecode,     heap, globals,
//!                                                                      machine code       limits, activations
//! ```
//!
//! A [`Module`] is code and an [`Instance`] is state, as in WebAssembly, so one module can serve many
//! instances. To run `let answer = 6 * 7`, a caller checks it into a program, builds the script of
//! that [`Unit`] into a module, makes an instance, and calls the script. The embedding API does so
//! itself. A [`Session`] does it for the command line and the REPL, which need only one of each.
//!
//! - Only code that has passed every check reaches a module. The one `unsafe` step is a call, whose
//!   words carry no types.
//! - An instance has no ties to the world but its [`Host`], and a check none but its [`Loader`].
//!   Dropping the values frees all that they have made.
//! - Nothing here knows of a terminal: what goes wrong is returned as a [`Report`](diagnostics::Report).
//!
//! This crate is internal to Eldiro.

mod compiler;
pub mod debugger;
mod inspect;
mod instance;
mod listing;
mod module;
mod options;
mod profile;
mod session;
#[cfg(feature = "spirv")]
mod shader;
mod sources;
mod stop;
mod tiers;
mod trace;
mod unit;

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

pub use compiler::{Compiler, Script};
pub use hir::{Loader, NoModules, Source};
pub use inspect::{
    CollectionView, HeapField, HeapObject, HeapRoot, HeapView, MarkedFrom, Place, Text,
};
pub use instance::{Executor, Instance};
pub use listing::{BasicBlock, Detail, FlowGraph, Form};
pub use module::Module;
pub use optimizer::passes::PassSet;
pub use options::{Engine, Host, Options};
pub use profile::{Profile, ProfiledCall, ProfiledFunction, ProfiledLine, ProfiledStack};
pub use runtime::{
    Capabilities, Cells, Collection, CollectionKind, InterruptHandle, Label, Limits, RootKind,
    Totals, stdio,
};
pub use session::{Quotes, Session};
pub use sources::{FolderLoader, ReadError, cause, read_file, read_source};
#[cfg(feature = "spirv")]
pub use spirv::{Precision, Shader};
pub use stop::{Frame, Stop};
pub use tiers::{Thresholds, Tiers};
pub use trace::{Effect, TracedStep};
pub use unit::Unit;
pub use vm::{Edge, Resume};
