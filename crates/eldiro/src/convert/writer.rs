//! Making values for a script.
//!
//! A writer is a stack of words. The parts of a value are written first, and then replaced by the
//! value that holds them.

use monomorph::schema::{Compound, Family, Kind, Schema, Shape, Storage};
use runtime::{Heap, List, Map};
use smallvec::{SmallVec, smallvec};

use super::{Converted, Fault};

/// Nothing is collected while one exists.
pub struct Writer<'a> {
    pub(crate) heap: &'a mut Heap,
    pub(crate) schema: &'a Schema,
    pub(crate) words: &'a mut Vec<u64>,
}

impl<'a> Writer<'a> {
    #[inline]
    pub(crate) fn word(&mut self, word: u64) -> Converted<()> {
        self.words.push(word);
        Ok(())
    }

    #[inline]
    pub(crate) fn text(&mut self, text: &str) -> Converted<()> {
        let string = self.heap.new_string(text)?;
        self.word(string.word())
    }

    #[inline]
    pub(crate) fn shape(&self, index: usize) -> &'a Shape {
        &self.schema.shapes[index]
    }

    /// The shape of a field of a variant.
    pub(crate) fn field(&self, shape: &Shape, variant: usize, at: usize) -> Converted<&'a Shape> {
        Ok(self.shape(compound(shape)?.variants[variant].fields[at].shape))
    }

    /// Replaces the fields of a variant, written in the order of their declaration, by the value.
    pub(crate) fn assemble(&mut self, shape: &Shape, variant: usize) -> Converted<()> {
        let Compound {
            family,
            storage,
            variants,
        } = compound(shape)?;
        let places = variants[variant]
            .fields
            .iter()
            .flat_map(|field| &field.places);
        let start = self.words.len() - places.clone().count();
        let parts = &self.words[start..];
        let mut value: SmallVec<[u64; 8]> = smallvec![0; shape.width];
        match storage {
            Storage::Boxed(layouts) => {
                value[0] = self.heap.new_record(layouts[variant], parts)?.word()
            }
            Storage::Inline | Storage::Nullable => {
                if matches!(storage, Storage::Inline) && *family != Family::Tuple {
                    value[0] = variant as u64;
                }
                places
                    .zip(parts)
                    .for_each(|(&place, &word)| value[place as usize] = word);
            }
        }
        self.words.truncate(start);
        self.words.extend(value);
        Ok(())
    }

    /// Writes an empty list, set or map, and gives the shapes of its element, or its key and value.
    pub(crate) fn begin(&mut self, shape: &Shape) -> Converted<[&'a Shape; 2]> {
        let (word, parts) = match shape.kind {
            Kind::List { layout, element } => (self.heap.new_list(layout, 0)?.word(), [element; 2]),
            Kind::Set { layout, element } => (self.heap.new_map(layout)?.word(), [element; 2]),
            Kind::Map { layout, key, value } => (self.heap.new_map(layout)?.word(), [key, value]),
            _ => return Err(mismatch(shape, "a collection")),
        };
        self.word(word)?;
        Ok(parts.map(|part| self.shape(part)))
    }

    /// Moves the element, or the key and value, just written into the collection before them.
    pub(crate) fn add(&mut self, shape: &Shape) -> Converted<()> {
        let width = |part: usize| self.shape(part).width;
        let (first, second) = match shape.kind {
            Kind::List { element, .. } | Kind::Set { element, .. } => (width(element), 0),
            Kind::Map { key, value, .. } => (width(key), width(value)),
            _ => return Err(mismatch(shape, "a collection")),
        };
        let start = self.words.len() - first - second;
        let (collection, (first, second)) =
            (self.words[start - 1], self.words[start..].split_at(first));
        if let Kind::List { .. } = shape.kind {
            // Every element of a list takes at least one word.
            let element = if first.is_empty() { &[0] } else { first };
            List::from_word(self.heap, collection).push(self.heap, element)?;
        } else {
            self.heap
                .insert(Map::from_word(self.heap, collection), first, second)?;
        }
        self.words.truncate(start);
        Ok(())
    }
}

pub(crate) fn mismatch(shape: &Shape, given: &str) -> Fault {
    Fault::new(format!(
        "the script has `{}` where Rust has {given}",
        shape.name
    ))
}

fn compound(shape: &Shape) -> Converted<&Compound> {
    match &shape.kind {
        Kind::Compound(compound) => Ok(compound),
        _ => Err(mismatch(shape, "a tuple, a struct or an enum")),
    }
}
