//! The high-level IR: the program with its sugar removed and its names resolved.

#![forbid(unsafe_code)]

mod body;
mod database;
mod expr;
mod ids;
mod items;
mod pat;
mod program;
mod source_map;
mod type_ref;

pub use database::{Database, ExprIdx, Local, LocalIdx, PatIdx, TypeRefIdx};
pub use expr::{BinaryOp, Expr, Literal, Stmt, UnaryOp};
pub use pat::Pat;

#[doc(hidden)]
pub use crate::{
    body::{Body, Sugar},
    expr::{Align, Arm, Closure, FieldInit, FormatPart, FormatSpec, FormatStyle, Value},
    ids::*,
    items::*,
    pat::Variable,
    program::{Added, Checkpoint, Loader, Module, ModuleKind, NoModules, Program, Source},
    source_map::{Reference, SourceMap},
    type_ref::{BuiltinType, TypeRef},
};
