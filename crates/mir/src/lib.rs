//! The mid-level intermediate representation (MIR), which is the last form that all back ends share:
//! monomorphic, structured, three-address code over machine words.
//!
//! `fn pick(pair: (Int, Float)) -> Option<Float> { if pair.0 > 0 { Some(pair.1) } else { None } }`
//! is this, once it is optimised. The pair has become two words, and so has the `Option`:
//!
//! ```text
//! fn pick(pair%0: Int, pair%1: Float) -> (Int, Float) {
//!     if pair%0 > 0 {
//!         return 1, pair%1  # Option::Some
//!     }
//!     return 0, 0.0  # Option::None
//! }
//! ```
//!
//! The MIR has no missing parts, no names to look up and no source types. Every value has been
//! flattened into words that are an `Int`, a `Float` or a `Ref`, so a back end never asks what a
//! tuple, an enum or a closure is. This crate knows nothing of the stages before it, which is why
//! building the MIR is a crate of its own. It is internal to Eldiro.
//!
//! Start at [`Function`] and [`StmtKind`]. The analyses that both the optimiser and a back end need
//! are here too: [`liveness`], [`Usage`], [`ssa_locals`] and those of [`loops`]. So are the passes that are not optional,
//! which turn each [`generator`] into an ordinary function and put a [`barrier`] after each store of a
//! reference, and the one that makes code count its [`fuel`].

#![forbid(unsafe_code)]

pub mod barrier;
pub mod debug;
pub mod fuel;
pub mod generator;
pub mod interval;
mod ir;
pub mod listing;
pub mod liveness;
pub mod loops;
pub mod print;
mod program;
pub mod schema;
mod subject;
mod usage;
mod walk;

pub use cancellation::recurse;
pub use ir::*;
pub use library::{Effect, Intrinsic, Native};
pub use program::*;
pub use subject::{RecordNames, Subject, VariantNames};
pub use usage::{Usage, ssa_locals};
pub use walk::{ends_in_failure, size, walk, walk_mut};
