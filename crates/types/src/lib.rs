//! The type checker: Hindley–Milner inference with traits, method lookup and match checking.
//!
//! Given `fn add(a, b) { a + b }`, it finds `fn<A: Add>(A, A) -> A`. The method is from Robin Milner,
//! "A Theory of Type Polymorphism in Programming" (1978). The work goes in this order:
//!
//! | Step | Modules |
//! |---|---|
//! | Turn written types into [`Ty`]s, and check traits and `impl`s | `signature`, `trait_ref`, `items` |
//! | Order the bodies, so that an inferred function comes before its users | `plan`, `schedule` |
//! | Infer each body, asking what a method is and whether a type has a trait | `infer`, `members`, `solve` |
//! | Check what needs finished types | `validate`, [`matching`], `lints` |
//! | Put the mistakes into words, and say where a type came from | `error`, `origin` |
//!
//! [`Types`] grows beside a [`hir::Program`]: after adding text to the program, call
//! [`Types::check`], then ask questions through a [`Db`]. This crate is internal to Eldiro.
//!
//! - The HIR is never changed. What inference learns about a body lives in its [`BodyTypes`].
//! - Finished types hold no inference variables, and [`Ty::Error`] only if an error was reported.
//! - A written signature is a firewall: no other body depends on the code behind it.
//! - Library items are looked at only when a question needs them.
//! - The result does not depend on how many threads worked on it.
//!
//! The crate knows nothing of how values are laid out or run, and does no I/O.

#![forbid(unsafe_code)]

mod body_types;
mod db;
mod display;
mod error;
mod graph;
mod hierarchy;
mod host;
mod impls;
mod infer;
mod items;
mod lang;
mod lints;
mod listing;
pub mod matching;
mod members;
mod origin;
mod plan;
mod program;
mod reuse;
mod schedule;
mod signature;
mod solve;
mod store;
mod trait_ref;
mod ty;
mod validate;

pub use body_types::{Argument, BodyTypes, Conversion, FnRef, Iteration, OpenType, Resolution};
pub use db::Db;
pub use error::reconcile;
pub use graph::components;
pub use hir::Checkpoint;
pub use impls::Dispatch;
pub use lang::{BuiltinTrait, Lang, LibraryData};
pub use members::{Member, MemberKind};
pub use program::{Addition, CheckedProgram};
pub use signature::{Generic, Signature};
pub use store::Types;
pub use trait_ref::TraitRef;
pub use ty::{Args, MAX_TYPE_SIZE, Ty};
