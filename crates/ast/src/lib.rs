//! The abstract syntax tree (AST), as typed views over the concrete tree.
//!
//! In the concrete tree every node has the same Rust type, and finding the condition of an `if`
//! means counting children. Most compilers build a second tree with a type for each construct.
//! Here, as in rust-analyzer, there is no second tree. A *view* wraps a node of a known kind, and
//! its methods find the parts when they are called:
//!
//! ```text
//! concrete tree of `1 +`      the view BinaryExpr
//!
//! InfixExpr
//!   Literal "1 "              lhs()  gives  Some(Expr::Literal(..))
//!   Plus "+"                  op()   gives  Some(the token `+`)
//!                             rhs()  gives  None
//! ```
//!
//! A view holds nothing but its node, and is cheap to clone. The tree may come from broken text, so
//! every accessor returns an `Option` or an iterator. Where a required part is `None`, the parser
//! or validation has already said why, and later stages stay silent. Most accessors are declared in a
//! table that reads like the grammar, in a notation that `view.rs` explains.
//!
//! This crate also computes the values of literals. It knows neither what a name refers to nor how
//! tightly a named operator binds. Hidden items serve Eldiro's own crates and may change.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

#[macro_use]
mod view;

mod docs;
mod error;
mod expr;
mod f_string;
mod fold;
mod intent;
mod literal;
mod outline;
mod pattern;
#[doc(hidden)]
mod position;
mod stmt;
mod text;
mod ty;
mod validate;

pub use expr::*;
pub use f_string::{Align, Count, FString, FStringPart, FormatSpec, Hole, Notation, Spec};
pub use fold::fold;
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
