//! The three places where a conversion has the runtime follow a word.
//!
//! # Safety
//!
//! Words carry no tags, so all three rest on one invariant: **the words of a [`Value`], and those
//! that a [`Writer`] holds for a shape, are a value of that shape.** It is kept like this:
//!
//! - `Loaded::describe` gives out a `Description` only for a script's type that the Rust type has
//!   been fitted to, and only the load that made it reads and writes by it.
//! - Each `Encode` and `Decode` follows the shape that its `Typed` was fitted to. Those traits
//!   cannot be named outside this crate, so an embedder cannot implement them.
//! - `Serde<T>` fits any type, and runs the embedder's own code. So the serde bridge checks each step
//!   against the shape, and an `Opaque` value is checked by its `TypeId`.
//! - Nothing is collected in between, because a `Reader` and a `Writer` each borrow the runtime.

#![allow(
    unsafe_code,
    reason = "this file and `loaded` are the crate's boundary"
)]

use monomorph::schema::{Kind, Shape};
use runtime::{Object, Root};

use super::{Converted, Value, Writer, mismatch};

impl<'a> Value<'a> {
    /// The object of a value whose shape is one reference that is never null.
    #[inline(always)]
    pub(super) fn object(self) -> Object<'a> {
        // SAFETY: by the invariant the word is a live reference, as its shape says.
        unsafe { self.reader.runtime.object(self.word()) }
    }

    /// Keeps alive what a value of a function type has captured.
    pub(crate) fn root_environment(self) -> Root {
        // SAFETY: by the invariant the second word is the function's environment, or null.
        unsafe { self.reader.runtime.root(self.words[1]) }
    }
}

impl Writer<'_> {
    /// Moves the element, or the key and value, just written into the collection before them.
    pub(crate) fn add(&mut self, shape: &Shape) -> Converted<()> {
        let width = match shape.kind {
            Kind::List { element, .. } | Kind::Set { element, .. } => self.shape(element).width,
            Kind::Bytes { .. } => {
                if let Some(number) = self.words.pop_if(|word| u8::try_from(*word).is_err()) {
                    return Err(mismatch(shape, &format!("the element {}", number as i64)));
                }
                1
            }
            Kind::Map { key, value, .. } => self.shape(key).width + self.shape(value).width,
            _ => return Err(mismatch(shape, "a collection")),
        };
        let start = self.words.len() - width;
        // SAFETY: `begin` wrote the collection, and by the invariant one whole element follows it.
        let added = unsafe {
            self.allocator
                .add(self.words[start - 1], &self.words[start..])
        };
        // A `Serialize` may ignore a failure and go on, so the element is dropped either way.
        self.words.truncate(start);
        Ok(added?)
    }
}
