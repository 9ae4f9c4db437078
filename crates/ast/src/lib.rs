//! Typed views over the concrete syntax tree.
//!
//! A view is a node with a known kind; it holds nothing else and is cheap to clone. The tree may
//! come from broken text, so every accessor returns an `Option` or an iterator. Where a required
//! part is `None`, the parser or validation has already said why, and later stages stay silent.
//! This crate knows neither what a name refers to nor how tightly a named operator binds.
//! Hidden items serve Eldiro's own crates and may change.

#![forbid(unsafe_code)]

#[macro_use]
mod view;

mod docs;
mod error;
mod expr;
mod f_string;
mod intent;
mod literal;
mod outline;
mod pattern;
mod position;
mod stmt;
mod text;
mod ty;
mod validate;

pub use expr::*;
pub use f_string::{Align, Count, FString, FStringPart, FormatSpec, Hole, Notation, Spec};
pub use literal::{Literal, Value};
#[doc(hidden)]
pub use outline::outline;
pub use pattern::*;
#[doc(hidden)]
pub use position::Position;
pub use stmt::*;
pub use ty::*;
#[doc(hidden)]
pub use validate::validate;
