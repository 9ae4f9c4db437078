//! Reading and making values of any type, guided by its [schema](mir::schema).
//!
//! This is the one mechanism behind `Data`: JSON, CSV, options and the values that an embedder passes
//! all take a value apart with a [`Reader`] and put one together with a [`Writer`]. So no format builds
//! a tree of its own. `{"x": 1, "y": 2}` becomes a `Point` by two words and one allocation.
//!
//! # Safety
//!
//! Words carry no tags, so both rest on one invariant: **the words of a [`Value`], and those that a
//! [`Writer`] holds for a shape, are a live value of that shape.** Whoever makes a reader or a writer
//! promises to keep it. Each borrows the runtime, so nothing is collected meanwhile.

mod decoder;
mod fault;
mod names;
mod reader;
mod single;
mod writer;

use mir::schema::{Field, Schema, Shape};

pub(crate) use decoder::Decoder;
pub(crate) use fault::quoted;
pub use fault::{Converted, Fault};
pub(crate) use names::{Found, Names};
pub use reader::{Part, Parts, Reader, Value};
pub use single::Single;
pub use writer::Writer;

/// How deep a value may nest. One that holds itself would otherwise never end.
pub const MAX_DEPTH: usize = 1_000;

/// The struct in the schema of a `List` of rows or of options, and its fields.
pub(crate) fn row_of(schema: &Schema) -> (&Shape, &[Field]) {
    let row = schema.element(&schema.shapes[0]);
    let fields = row
        .and_then(Shape::compound)
        .map(|it| &it.variants[0].fields[..]);
    row.zip(fields)
        .expect("`monomorph` has checked that it is a struct")
}
