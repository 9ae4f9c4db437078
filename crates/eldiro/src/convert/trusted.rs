//! Where the conversions get their readers and writers.
//!
//! # Safety
//!
//! Those follow words that carry no tags, and trust that each is a value of the shape that it comes
//! with (see [`runtime::data`]). That is kept true like this:
//!
//! - `Compilation::describe` gives out a schema only for a script's type that the Rust type has been fitted
//!   to, and only the instances of that program read and write by it.
//! - Each `Writable` and `Readable` follows the shape that its `RustType` was fitted to. Those traits
//!   cannot be named outside this crate, and an embedder's type only converts to or from one of them.
//! - `Serde<T>` fits any type, and runs the embedder's own code. So the serde bridge checks each step
//!   against the shape, and an `Opaque` value is checked by its `TypeId`.

#![allow(unsafe_code, reason = "the conversions meet the script's words here")]

use std::sync::Arc;

use mir::schema::Schema;
use runtime::data::{Reader, Writer};
use runtime::{Allocator, Runtime};

#[inline]
pub(crate) fn reader<'a>(runtime: &'a Runtime, schema: &'a Arc<Schema>) -> Reader<'a> {
    // SAFETY: see above.
    unsafe { Reader::new(runtime, schema) }
}

#[inline]
pub(crate) fn writer<'a>(
    allocator: Allocator<'a>,
    schema: &'a Schema,
    words: &'a mut Vec<u64>,
) -> Writer<'a> {
    // SAFETY: see above.
    unsafe { Writer::new(allocator, schema, words) }
}
