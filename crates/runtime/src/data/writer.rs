//! Putting values together.
//!
//! A writer is a stack of words. The parts of a value are written first, and then replaced by the
//! value that holds them. For a struct `Point { x: 1, y: 2 }` inside a list:
//!
//! ```text
//! begin      list
//! word, word list 1 2
//! assemble   list point
//! add        list
//! end        list
//! ```
//!
//! A method that is for another kind of shape panics, so its caller looks at the shape first.

use mir::schema::{Family, Field, FieldDefault, Kind, Schema, Shape, Storage};
use smallvec::{SmallVec, smallvec};

use super::{Converted, Fault};
use crate::{Allocator, List};

/// Nothing is collected while one exists.
#[non_exhaustive]
pub struct Writer<'a> {
    pub allocator: Allocator<'a>,
    pub schema: &'a Schema,
    pub words: &'a mut Vec<u64>,
}

impl<'a> Writer<'a> {
    /// # Safety
    ///
    /// The caller must keep the [invariant](super) in all that it writes.
    #[inline]
    pub unsafe fn new(
        allocator: Allocator<'a>,
        schema: &'a Schema,
        words: &'a mut Vec<u64>,
    ) -> Self {
        Self {
            allocator,
            schema,
            words,
        }
    }

    /// A writer that goes on with another stack.
    pub fn beside<'b>(&'b mut self, words: &'b mut Vec<u64>) -> Writer<'b> {
        // SAFETY: it is the same caller that writes.
        unsafe { Writer::new(self.allocator.reborrow(), self.schema, words) }
    }

    #[inline]
    pub fn word(&mut self, word: u64) -> Converted<()> {
        self.words.push(word);
        Ok(())
    }

    #[inline]
    pub fn text(&mut self, text: &str) -> Converted<()> {
        let string = self.allocator.new_string(text)?;
        self.word(string)
    }

    pub fn bytes(&mut self, shape: &Shape, bytes: &[u8]) -> Converted<()> {
        let layout = match shape.kind {
            Kind::Bytes { layout, .. } => Some(layout),
            _ => None,
        };
        let list = self
            .allocator
            .new_bytes(layout.expect("the shape is `Bytes`"), bytes)?;
        self.word(list)
    }

    #[inline]
    pub fn shape(&self, index: usize) -> &'a Shape {
        &self.schema.shapes[index]
    }

    /// The shape of a field of a variant.
    #[inline]
    pub fn field(&self, shape: &Shape, variant: usize, at: usize) -> &'a Shape {
        let compound = shape.compound().expect("the shape has fields");
        self.shape(compound.variants[variant].fields[at].shape)
    }

    /// Writes the value of a field that was left out: its default if that is spelled out, or `None`.
    /// It returns whether there is one.
    pub fn omitted(&mut self, field: &Field) -> Converted<bool> {
        let shape = self.shape(field.shape);
        match &field.default {
            Some(FieldDefault::Word(word)) => self.word(*word)?,
            Some(FieldDefault::String(text)) => self.text(text)?,
            Some(FieldDefault::Empty) => _ = self.begin(shape)?,
            Some(FieldDefault::Variant(variant)) => self.assemble(shape, *variant)?,
            None if shape.family() == Some(Family::Option) => self.assemble(shape, 0)?,
            Some(FieldDefault::Computed(_)) | None => return Ok(false),
        }
        Ok(true)
    }

    /// Replaces the fields of a variant, written in the order of their declaration, by the value.
    pub fn assemble(&mut self, shape: &Shape, variant: usize) -> Converted<()> {
        let compound = shape.compound().expect("the shape has fields");
        let fields = &compound.variants[variant].fields;
        let start = self.words.len() - fields.iter().map(|it| it.places.len()).sum::<usize>();
        let parts = &self.words[start..];
        if let Storage::Boxed(layouts) = &compound.storage {
            let record = self.allocator.new_record(layouts[variant], parts);
            self.words.truncate(start);
            return self.word(record?);
        }
        let mut value: SmallVec<[u64; 8]> = smallvec![0; shape.width];
        if compound.storage == Storage::Inline && compound.family != Family::Tuple {
            value[0] = variant as u64;
        }
        for (&place, &word) in fields.iter().flat_map(|it| &it.places).zip(parts) {
            value[place as usize] = word;
        }
        self.words.truncate(start);
        self.words.extend_from_slice(&value);
        Ok(())
    }

    /// Writes an empty collection, and gives the shapes of its key and its value, or twice its element's.
    pub fn begin(&mut self, shape: &Shape) -> Converted<[&'a Shape; 2]> {
        let parts = match shape.kind {
            Kind::Map { key, value, .. } => Some([key, value].map(|it| self.shape(it))),
            _ => self.schema.element(shape).map(|element| [element; 2]),
        };
        let layout = match self.ring(shape).unwrap_or(shape).kind {
            Kind::List { layout, .. }
            | Kind::Set { layout, .. }
            | Kind::Bytes { layout, .. }
            | Kind::Map { layout, .. } => Some(layout),
            _ => None,
        };
        let (layout, parts) = layout.zip(parts).expect("the shape is a collection");
        self.words.push(self.allocator.new_collection(layout)?);
        Ok(parts)
    }

    /// Moves the element, or the key and value, just written into the collection before them.
    pub fn add(&mut self, shape: &Shape) -> Converted<()> {
        let width = match shape.kind {
            Kind::List { element, .. } | Kind::Set { element, .. } => self.shape(element).width,
            Kind::Bytes { .. } => {
                if let Some(number) = self.words.pop_if(|word| u8::try_from(*word).is_err()) {
                    let number = number as i64;
                    return Err(Fault::new(format!(
                        "expected a byte from 0 to 255, found {number}"
                    )));
                }
                1
            }
            Kind::Map { key, value, .. } => self.shape(key).width + self.shape(value).width,
            _ => return self.add_slot(self.ring(shape).expect("the shape is a collection"), 1),
        };
        let start = self.words.len() - width;
        // SAFETY: `begin` wrote the collection, and by the invariant one whole element follows it.
        let added = unsafe { (self.allocator).add(self.words[start - 1], &self.words[start..]) };
        // A host's `Serialize` may ignore a failure and go on, so the element is dropped either way.
        self.words.truncate(start);
        Ok(added?)
    }

    /// Ends a collection. Only a `Deque` needs that: its ring is filled up to a power of two.
    pub fn end(&mut self, shape: &Shape) -> Converted<()> {
        let Some(ring) = self.ring(shape) else {
            return Ok(());
        };
        let list = self.words[self.words.len() - 1];
        // SAFETY: `begin` wrote the ring.
        let len = unsafe { List::from_word(self.allocator.0, list) }.len();
        for _ in len..len.next_power_of_two() {
            self.allocator.0.poll()?;
            self.add_slot(ring, 0)?;
        }
        self.words.extend([0, len as u64]);
        self.assemble(shape, 0)
    }

    /// The list inside a `Deque`.
    fn ring(&self, shape: &Shape) -> Option<&'a Shape> {
        (shape.family() == Some(Family::Deque)).then(|| self.field(shape, 0, 0))
    }

    /// Adds a `None`, or the element just written as a `Some`, to a ring.
    fn add_slot(&mut self, ring: &Shape, variant: usize) -> Converted<()> {
        let slot = self.schema.element(ring).expect("the ring is a list");
        self.assemble(slot, variant)?;
        self.add(ring)
    }
}
