//! The high-level IR: the program in arenas, with its names resolved and much of its sugar removed.
//!
//! A tool that asks about functions, calls and names starts at [`tools::File`]. [`lower()`] gives the
//! arenas themselves, for the top-level statements:
//!
//! ```
//! # fn main() { assert!(example().is_some()) }
//! # fn example() -> Option<()> {
//! let parse = parser::parse("let a = let b = (1 + a)");
//! let root = ast::Root::cast(parse.syntax())?;
//! let (db, stmts) = hir::lower(root);
//!
//! let hir::Stmt::VariableDef { pat, value, .. } = stmts[0] else { return None };
//! assert_eq!(db.bound_name(pat), Some("a"));
//! assert_eq!(db[value], hir::Expr::Missing);
//!
//! let hir::Expr::Binary { op, lhs, rhs } = db[stmts[1].expr()] else { return None };
//! assert_eq!(op, hir::BinaryOp::Add);
//! assert_eq!(db[lhs], hir::Expr::Literal(hir::Literal::Int(1)));
//! assert!(matches!(&db[rhs], hir::Expr::VariableRef { var, .. } if var == "a"));
//! # Some(()) }
//! ```
//!
//! Turning the AST into this form is called lowering. The design is that of rust-analyzer: nodes lie
//! in arenas and refer to each other by index, so a later stage can keep what it learns about them in
//! side tables. In the example the parentheses are gone, and the value that the first `let` lacks is
//! a node like any other.
//!
//! `while`, `if let`, `let … else`, `let fn`, named operators and a `for` over a written range are
//! rewritten in terms of other nodes. Any other `for`, `?`, named arguments and f-strings remain, because
//! what they do depends on types. So does `+=`, which must evaluate its place only once.
//!
//! Lowering does no I/O, knows no types and accepts any text. Where a node is `Missing` or
//! unresolved, an error has been reported and later stages stay silent. Source positions live only
//! in source maps, so code that merely moves lowers to an equal value.
//!
//! A module goes through four pure steps. A step reads only the earlier steps of other modules, so
//! modules may import each other and no step ever waits for itself. For the text
//! `use std::io  fn greet(name: String) { io::write(name) }`:
//!
//! 1. `declarations` lists the items and the names that they define: there is a function `greet`.
//! 2. `imports` resolves the `use` declarations: `io` means a module of the library.
//! 3. `signatures` lowers the types that the items write: `String` means the built-in type. Here and
//!    in the next step, `aliases` replaces each use of a `type` alias by what it stands for.
//! 4. `lower` turns each function, test and script into a body, apart from all others: `name` means
//!    the parameter, and `io::write` a function of that module.
//!
//! `program` holds the modules and takes them through those steps.
//!
//! Hidden items, the module-aware `Program` among them, serve Eldiro's own crates and may change.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod aliases;
// All that a hidden module exports is internal, so `missing_docs` passes over it.
#[doc(hidden)]
mod body;
mod database;
mod declarations;
mod error;
mod expr;
mod globs;
mod habits;
#[doc(hidden)]
mod ids;
mod imports;
#[doc(hidden)]
mod items;
mod lower;
#[doc(hidden)]
pub mod memo;
mod names;
#[doc(hidden)]
mod outline;
mod pat;
#[doc(hidden)]
mod program;
mod resolver;
mod signatures;
#[doc(hidden)]
mod source_map;
mod suggest;
pub mod tools;
#[doc(hidden)]
mod type_ref;
mod undo_map;

pub use database::{Database, ExprIdx, Local, LocalIdx, PatIdx, TypeRefIdx};
pub use expr::{BinaryOp, Expr, Literal, Stmt, UnaryOp};
pub use pat::Pat;

#[doc(hidden)]
pub use crate::{
    body::{Body, Sugar},
    database::{Label, LabelIdx},
    expr::{Align, Arm, Closure, FieldInit, FormatPart, FormatSpec, FormatStyle, Value},
    ids::*,
    items::*,
    outline::Node,
    pat::Variable,
    program::{Added, Checkpoint, Loader, Module, ModuleKind, NoModules, Parsed, Program, Source},
    program::{DECLARATIONS_SUFFIX, dialect_of},
    source_map::{Reference, SourceMap},
    type_ref::{BuiltinType, TraitRef, TypeRef},
};
#[doc(hidden)]
pub use parser::Dialect;

/// Lowers the top-level statements of one file, leaving out its items and any `let` with no name.
/// [`tools::File`] has the functions too.
pub fn lower(root: ast::Root) -> (Database, Vec<Stmt>) {
    let mut program = Program::new();
    let module = program.add_tree(root.syntax());
    lower::standalone(&program, module)
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tools.md")]
struct Manual;
