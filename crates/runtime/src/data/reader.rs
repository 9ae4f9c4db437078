//! Taking values apart.
//!
//! A [`Value`] is some words and the shape that says what they are. Taking one apart gives a [`Part`]
//! for each field or element, whose words are gathered from wherever its parent keeps them.
//!
//! A method that is for another kind of shape panics, so its caller looks at the shape first.

use std::cell::Cell;
use std::sync::Arc;

use mir::schema::{Family, Field, Kind, Schema, Shape, Storage, Variant};
use smallvec::{SmallVec, smallvec};

use super::Converted;
use crate::{Failure, FailureKind, Object, Root, Runtime};

/// Nothing runs or is collected while one exists.
pub struct Reader<'a> {
    pub runtime: &'a Runtime,
    pub schema: &'a Arc<Schema>,
    /// The bytes that may still be copied. Shared parts are copied each time they are met, so a
    /// small value can make a huge copy.
    budget: Cell<usize>,
}

/// A script's value, borrowed from its runtime.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub reader: &'a Reader<'a>,
    pub shape: &'a Shape,
    words: &'a [u64],
}

/// A part of a value, whose words have been gathered.
pub struct Part<'a> {
    reader: &'a Reader<'a>,
    shape: &'a Shape,
    words: SmallVec<[u64; 4]>,
}

/// The fields of the variant that a tuple, a struct or an enum is.
#[derive(Clone, Copy)]
pub struct Parts<'a> {
    pub index: usize,
    pub variant: &'a Variant,
    reader: &'a Reader<'a>,
    slots: &'a [u64],
}

/// Where the elements of a sequence are.
enum Elements<'a> {
    Bytes(&'a [u8]),
    Words(&'a [u64]),
    Keys(Vec<&'a [u64]>),
    Ring {
        slot: &'a Shape,
        words: &'a [u64],
        front: usize,
    },
}

impl<'a> Reader<'a> {
    /// # Safety
    ///
    /// The caller must keep the [invariant](super) in each call of [`value`](Self::value).
    #[inline]
    pub unsafe fn new(runtime: &'a Runtime, schema: &'a Arc<Schema>) -> Self {
        let budget = Cell::new(runtime.limits().memory.unwrap_or(usize::MAX));
        Self {
            runtime,
            schema,
            budget,
        }
    }

    #[inline]
    pub fn value(&'a self, shape: &'a Shape, words: &'a [u64]) -> Value<'a> {
        Value {
            reader: self,
            shape,
            words,
        }
    }

    #[inline]
    fn part(&'a self, shape: &'a Shape, words: SmallVec<[u64; 4]>) -> Part<'a> {
        Part {
            reader: self,
            shape,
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
    /// The first word, which is all of a number, a `Bool` or a `Char`.
    #[inline]
    pub fn word(self) -> u64 {
        self.words[0]
    }

    /// The object of a value whose shape is one reference that is never null.
    #[inline(always)]
    pub fn object(self) -> Object<'a> {
        // SAFETY: by the invariant the word is a live reference, as its shape says.
        unsafe { self.reader.runtime.object(self.word()) }
    }

    /// A root that keeps alive what a value of a function type has captured.
    pub fn environment(self) -> Root {
        // SAFETY: by the invariant the second word is the function's environment, or null.
        unsafe { self.reader.runtime.root(self.words[1]) }
    }

    #[inline]
    pub fn text(self) -> Converted<&'a str> {
        let text = self.object().text().expect("the shape is a string");
        self.reader.spend(text.len()).map(|()| text)
    }

    pub fn bytes(self) -> Converted<&'a [u8]> {
        let bytes = match self.object() {
            Object::Bytes(bytes) => Some(bytes),
            _ => None,
        };
        let bytes = bytes.expect("the shape is a list of bytes");
        self.reader.spend(bytes.len()).map(|()| bytes)
    }

    #[inline]
    pub fn parts(self) -> Converted<Parts<'a>> {
        let parts = self.uncounted_parts();
        // Words that are inline have been counted with whatever holds them.
        let is_inline = std::ptr::eq(parts.slots, self.words);
        let bytes = if is_inline {
            0
        } else {
            size_of_val(parts.slots)
        };
        self.reader.spend(bytes).map(|()| parts)
    }

    #[inline]
    pub(super) fn uncounted_parts(self) -> Parts<'a> {
        let compound = self.shape.compound().expect("the shape has fields");
        let (index, slots) = match compound.storage {
            Storage::Inline if compound.family == Family::Tuple => (0, self.words),
            Storage::Inline => (self.word() as usize, self.words),
            Storage::Nullable => (usize::from(self.word() != 0), self.words),
            Storage::Boxed(_) => match self.object() {
                Object::Record { tag, slots } => (tag as usize, slots),
                _ => (0, &[][..]),
            },
        };
        Parts {
            index,
            variant: &compound.variants[index],
            reader: self.reader,
            slots,
        }
    }

    /// The elements of a list, a set, `Bytes` or a `Deque`.
    pub fn elements(self) -> Converted<impl ExactSizeIterator<Item = Part<'a>>> {
        let reader = self.reader;
        let element = reader.schema.element(self.shape);
        let element = element.expect("the shape is a sequence");
        let (len, elements) = match self.object() {
            Object::Bytes(bytes) => (bytes.len(), Elements::Bytes(bytes)),
            Object::List { len, words } => (len, Elements::Words(words)),
            Object::Map { len, .. } => (len, Elements::Keys(self.entry_words()?)),
            _ => self.ring(),
        };
        reader.spend(match elements {
            Elements::Bytes(bytes) => bytes.len(),
            Elements::Words(words) | Elements::Ring { words, .. } => size_of_val(words),
            Elements::Keys(_) => 0,
        })?;
        Ok((0..len).map(move |at| {
            let words = match &elements {
                Elements::Bytes(bytes) => smallvec![bytes[at].into()],
                Elements::Words(words) => words[at * element.width..][..element.width].into(),
                Elements::Keys(keys) => keys[at].into(),
                &Elements::Ring { slot, words, front } => {
                    let start = (front + at) * slot.width % words.len();
                    let some = reader.value(slot, &words[start..][..slot.width]);
                    return some.uncounted_parts().get(0);
                }
            };
            reader.part(element, words)
        }))
    }

    /// The length and the elements of a `Deque`.
    fn ring(self) -> (usize, Elements<'a>) {
        let (schema, parts) = (self.reader.schema, self.uncounted_parts());
        let ring = &schema.shapes[parts.variant.fields[0].shape];
        let slot = schema.element(ring).expect("the ring is a list");
        let words = match self.reader.value(ring, parts.slots).object() {
            Object::List { words, .. } => words,
            _ => &[],
        };
        let (front, len) = (parts.slots[1] as usize, parts.slots[2] as usize);
        (len, Elements::Ring { slot, words, front })
    }

    /// The keys and the values of a map.
    pub fn entries(self) -> Converted<impl ExactSizeIterator<Item = (Part<'a>, Part<'a>)>> {
        let shapes = match self.shape.kind {
            Kind::Map { key, value, .. } => {
                Some([key, value].map(|it| &self.reader.schema.shapes[it]))
            }
            _ => None,
        };
        let [key, value] = shapes.expect("the shape is a map");
        Ok(self.entry_words()?.into_iter().map(move |words| {
            let (left, right) = words.split_at(key.width);
            let part = |shape, words: &[u64]| self.reader.part(shape, words.into());
            (part(key, left), part(value, right))
        }))
    }

    fn entry_words(self) -> Converted<Vec<&'a [u64]>> {
        let Object::Map { len, entries } = self.object() else {
            return Ok(Vec::new());
        };
        let bytes = len * size_of::<&[u64]>();
        self.reader.spend(bytes)?;
        crate::check_system_room(bytes)?;
        let mut all = Vec::with_capacity(len);
        all.extend(entries);
        Ok(all)
    }
}

impl<'a> Parts<'a> {
    #[inline]
    pub fn get(self, at: usize) -> Part<'a> {
        self.gather(&self.variant.fields[at])
    }

    /// The first field if there is one, such as what an `Option` holds.
    #[inline]
    pub fn first(self) -> Option<Part<'a>> {
        self.variant.fields.first().map(|field| self.gather(field))
    }

    /// Each field with its name.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = (&'a str, Part<'a>)> {
        let fields = self.variant.fields.iter();
        fields.map(move |field| (field.name.as_str(), self.gather(field)))
    }

    /// The words of all the fields of a struct.
    pub(super) fn slots(self) -> &'a [u64] {
        self.slots
    }

    #[inline]
    fn gather(self, field: &Field) -> Part<'a> {
        let words = field.places.iter().map(|&at| self.slots[at as usize]);
        let shape = &self.reader.schema.shapes[field.shape];
        self.reader.part(shape, words.collect())
    }
}

impl Part<'_> {
    #[inline]
    pub fn value(&self) -> Value<'_> {
        self.reader.value(self.shape, &self.words)
    }
}
