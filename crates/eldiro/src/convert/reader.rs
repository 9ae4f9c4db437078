//! Reading a script's values.

use std::cell::Cell;
use std::sync::Arc;

use monomorph::schema::{Compound, Family, Field, Kind, Schema, Shape, Storage, Variant};
use runtime::{Failure, FailureKind, Heap, List, Map, Obj, Runtime, Str};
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
    pub(crate) fn heap(self) -> &'a Heap {
        self.reader.runtime.objects()
    }

    #[inline]
    pub(crate) fn text(self) -> Converted<&'a str> {
        let text = Str::from_word(self.word()).as_str();
        self.reader.spend(text.len()).map(|()| text)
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
                let record = Obj::from_word(self.word());
                self.reader.spend(size_of_val(record.slots(self.heap())))?;
                (record.tag() as usize, record.slots(self.heap()))
            }
        };
        let part = |field: &Field| {
            self.reader.part(
                field.shape,
                field.places.iter().map(|&at| slots[at as usize]).collect(),
            )
        };
        Ok((
            index,
            &variants[index],
            variants[index].fields.iter().map(part).collect(),
        ))
    }

    /// The elements of a list or a set.
    pub(crate) fn elements(self) -> Converted<impl ExactSizeIterator<Item = Part<'a>>> {
        let (element, list) = match self.shape.kind {
            Kind::List { element, .. } => {
                (element, Some(List::from_word(self.heap(), self.word())))
            }
            Kind::Set { element, .. } => (element, None),
            _ => return Err(mismatch(self.shape, "a list")),
        };
        let keys = if list.is_none() {
            self.entry_words()?
        } else {
            Vec::new()
        };
        self.reader
            .spend(list.map_or(0, |list| list.bytes(self.heap()).len()))?;
        let width = self.reader.description.schema.shapes[element].width;
        Ok((0..list.map_or(keys.len(), List::len)).map(move |at| {
            let words = match list {
                Some(list) if list.stride() == 1 => smallvec![list.bytes(self.heap())[at].into()],
                Some(list) => list.words(self.heap())[at * width..][..width].into(),
                None => keys[at].into(),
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
            (
                self.reader.part(key, left.into()),
                self.reader.part(value, right.into()),
            )
        }))
    }

    fn entry_words(self) -> Converted<Vec<&'a [u64]>> {
        let map = Map::from_word(self.heap(), self.word());
        self.reader.spend(map.len() * size_of::<&[u64]>())?;
        Ok(map.entries(self.heap()).collect())
    }
}

impl Part<'_> {
    pub(crate) fn value(&self) -> Value<'_> {
        self.reader.value(self.shape, &self.words)
    }
}
