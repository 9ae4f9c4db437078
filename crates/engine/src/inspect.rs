//! Looks into a program's memory, as a debugger does.
//!
//! Words and objects carry no types, so every walk starts at a variable, whose type is known, and
//! hands the types of its parts down along the references.

mod collection;
mod heap;
mod library;
mod object;
mod parts;
mod preview;
mod reader;
mod sketch;

pub use collection::{CollectionView, MarkedFrom};
pub use heap::{HeapField, HeapObject, HeapRoot, HeapView, Place, Text};
pub(crate) use library::Texts;
pub(crate) use parts::{Part, Value};
pub(crate) use reader::{Reader, Word};
