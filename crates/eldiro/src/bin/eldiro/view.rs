//! Turns what the compiler made into lines for a terminal, or into DOT and JSON.

mod columns;
mod export;
mod highlight;
mod line;
mod stage;
mod tree;
mod value;

pub(crate) use columns::{Panel, columns};
pub(crate) use export::{write_dot, write_json};
pub(crate) use highlight::{highlight, paint_of};
pub(crate) use line::{Line, Paint};
pub(crate) use stage::{Stage, View};
pub(crate) use value::{closes, opens, wrap};
