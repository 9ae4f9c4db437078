//! Shows what the compiler made: as coloured lines of text, or as DOT and JSON for other programs.
//!
//! A [`Stage`] takes a [`View`] of a checked text, and the view yields [`Line`]s. A line is a list
//! of pieces of text, each with a [`Paint`] that says what the piece is rather than how it looks.
//! The first line of the CST of `1 + 2` is `Root` painted as a node, then `@0..5` painted faint.
//! The caller decides what becomes of a paint: [`Line::to_ansi`] suits a terminal, and a web page
//! can make a `<span>` of each of the [`Line::pieces`].
//!
//! A [`Pass`] prints the steps on the way to a stage instead, and a [`Selection`] picks a part of either.
//!
//! Nothing here knows of a terminal or does any I/O of its own. A width is always a parameter.
//!
//! This crate is internal to Eldiro.

#![forbid(unsafe_code)]

mod columns;
mod explanation;
mod export;
mod flow_graph;
mod highlight;
mod line;
mod rows;
pub mod running;
mod selection;
mod stage;
mod steps;
mod tokens;
mod tree;
mod value;
mod view;
mod why;

pub use columns::{Panel, columns};
pub use explanation::explanation;
pub use highlight::{highlight, paint_of};
pub use line::{Line, Paint};
pub use selection::{Filter, LineRange, Selection};
pub use stage::Stage;
pub use steps::{Output, Pass, trace_optimizer};
pub use value::{closes, opens, wrap};
pub use view::{Format, Request, View};
pub use why::{definitions_named, why};
