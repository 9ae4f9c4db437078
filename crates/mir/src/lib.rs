//! The last form that all back ends share: monomorphic, structured code over machine words.
//!
//! The MIR has no missing parts, no names to look up and no source types. Every value has been
//! flattened into words that are an `Int`, a `Float` or a `Ref`, so a back end never asks what a
//! tuple, an enum or a closure is. This crate knows nothing of the stages before it, which is why
//! building the MIR is a crate of its own. It is internal to Eldiro.

#![forbid(unsafe_code)]

mod ir;
mod print;
mod program;
mod walk;

pub use cancellation::recurse;
pub use ir::*;
pub use library::{Effect, Intrinsic, Native};
pub use program::*;
