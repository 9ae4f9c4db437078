//! Reading a script's values.
//!
//! A [`Value`] is some words and the shape that says what they are. Taking one apart gives a [`Part`]
//! for each field or element, whose words are gathered from wherever its parent keeps them.

use std::cell::Cell;
use std::sync::Arc;

use monomorph::schema::{Compound, Family, Field, Kind, Schema, Shape, Storage, Variant};
use runtime::{Failure, FailureKind, Object, Runtime};
use smallvec::{SmallVec, smallvec};

use super::{Converted, mismatch};

/// A script's type, and the identity of the one load of a script that it belongs to.
pub struct Description {
    pub(crate) schema: Schema,
    pub(crate) load: Arc<()>,
}

/// Nothing runs or is collected while one exists.
pub(crate) struct Reader<'a> {
    pub(crate) runtime: &'a Runtime,
    pub(crate) description: &'a Arc<Description>,
    /// The bytes that may still be copied. Shared parts are copied each time they are met, so a
    /// small value can make a huge copy.
    budget: Cell<usize>,
}

/// A script's value, borrowed from its runtime.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(crate) reader: &'a Reader<'a>,
    pub(crate) shape: &'a Shape,
    pub(crate) words: &'a [u64],
}

/// A part of a value, whose words have been gathered.
pub(crate) struct Part<'a> {
    reader: &'a Reader<'a>,
    shape: &'a Shape,
    words: SmallVec<[u64; 4]>,
}

impl Description {
    /// The parameters and the result of the function type at this index.
    #[inline]
    pub(crate) fn signature(&self, index: usize) -> (&[usize], &Shape) {
        let parts = match &self.schema.shapes[index].kind {
            Kind::Function { params, result } => Some((&params[..], &self.schema.shapes[*result])),
            _ => None,
        };
        parts.expect("the type was fitted to a Rust function")
    }
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn new(runtime: &'a Runtime, description: &'a Arc<Description>) -> Self {
        let budget = Cell::new(runtime.limits().memory.unwrap_or(usize::MAX));
        Self {
            runtime,
            description,
            budget,
        }
    }

    #[inline]
    pub(crate) fn value(&'a self, shape: &'a Shape, words: &'a [u64]) -> Value<'a> {
        Value {
            reader: self,
            shape,
            words,
        }
    }

    fn part(&'a self, shape: usize, words: SmallVec<[u64; 4]>) -> Part<'a> {
        Part {
            reader: self,
            shape: &self.description.schema.shapes[shape],
            words,
        }
    }

    /// Counts bytes that are about to be copied against the memory limit, and polls.
    #[inline]
    fn spend(&self, bytes: usize) -> Converted<()> {
        let Some(left) = self.budget.get().checked_sub(bytes) else {
            let limit = self.runtime.limits().memory.unwrap_or(usize::MAX);
            return Err(Failure::from(FailureKind::MemoryLimit { limit }).into());
        };
        self.budget.set(left);
        Ok(self.runtime.poll()?)
    }
}

impl<'a> Value<'a> {
    #[inline]
    pub(crate) fn word(self) -> u64 {
        self.words[0]
    }

    #[inline]
    pub(crate) fn text(self) -> Converted<&'a str> {
        let text = self.object().text();
        let text = text.ok_or_else(|| mismatch(self.shape, "a string"))?;
        self.reader.spend(text.len()).map(|()| text)
    }

    pub(crate) fn bytes(self) -> Converted<&'a [u8]> {
        let Object::Bytes(bytes) = self.object() else {
            return Err(mismatch(self.shape, "bytes"));
        };
        self.reader.spend(bytes.len()).map(|()| bytes)
    }

    /// The index and the fields of the variant that a tuple, a struct or an enum is.
    pub(crate) fn variant(self) -> Converted<(usize, &'a Variant, Vec<Part<'a>>)> {
        let Kind::Compound(Compound {
            family,
            storage,
            variants,
        }) = &self.shape.kind
        else {
            return Err(mismatch(self.shape, "a tuple, a struct or an enum"));
        };
        let (index, slots) = match storage {
            Storage::Inline if *family == Family::Tuple => (0, self.words),
            Storage::Inline => (self.word() as usize, self.words),
            Storage::Nullable => (usize::from(self.word() != 0), self.words),
            Storage::Boxed(_) => {
                let Object::Record { tag, slots } = self.object() else {
                    return Err(mismatch(self.shape, "a record"));
                };
                self.reader.spend(size_of_val(slots))?;
                (tag as usize, slots)
            }
        };
        let part = |field: &Field| {
            let words = field.places.iter().map(|&at| slots[at as usize]);
            self.reader.part(field.shape, words.collect())
        };
        let variant = &variants[index];
        Ok((index, variant, variant.fields.iter().map(part).collect()))
    }

    /// The elements of a list, a set or `Bytes`.
    pub(crate) fn elements(self) -> Converted<impl ExactSizeIterator<Item = Part<'a>>> {
        let (Kind::List { element, .. } | Kind::Set { element, .. } | Kind::Bytes { element, .. }) =
            self.shape.kind
        else {
            return Err(mismatch(self.shape, "a list"));
        };
        let (object, mut keys) = (self.object(), Vec::new());
        let (len, size) = match object {
            Object::Bytes(bytes) => (bytes.len(), bytes.len()),
            Object::List { len, words } => (len, size_of_val(words)),
            _ => {
                keys = self.entry_words()?;
                (keys.len(), 0)
            }
        };
        self.reader.spend(size)?;
        let width = self.reader.description.schema.shapes[element].width;
        Ok((0..len).map(move |at| {
            let words = match object {
                Object::Bytes(bytes) => smallvec![bytes[at].into()],
                Object::List { words, .. } => words[at * width..][..width].into(),
                _ => keys[at].into(),
            };
            self.reader.part(element, words)
        }))
    }

    pub(crate) fn entries(self) -> Converted<impl ExactSizeIterator<Item = (Part<'a>, Part<'a>)>> {
        let Kind::Map { key, value, .. } = self.shape.kind else {
            return Err(mismatch(self.shape, "a map"));
        };
        let width = self.reader.description.schema.shapes[key].width;
        Ok(self.entry_words()?.into_iter().map(move |words| {
            let (left, right) = words.split_at(width);
            let part = |shape, words: &[u64]| self.reader.part(shape, words.into());
            (part(key, left), part(value, right))
        }))
    }

    fn entry_words(self) -> Converted<Vec<&'a [u64]>> {
        let Object::Map { len, entries } = self.object() else {
            return Err(mismatch(self.shape, "a map"));
        };
        self.reader.spend(len * size_of::<&[u64]>())?;
        Ok(entries.collect())
    }
}

impl Part<'_> {
    pub(crate) fn value(&self) -> Value<'_> {
        self.reader.value(self.shape, &self.words)
    }
}
