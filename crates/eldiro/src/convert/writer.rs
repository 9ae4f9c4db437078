//! Making values for a script.
//!
//! A writer is a stack of words. The parts of a value are written first, and then replaced by the
//! value that holds them. For a struct `Point { x: 1, y: 2 }` inside a list:
//!
//! ```text
//! begin      list
//! word, word list 1 2
//! assemble   list point
//! add        list
//! ```

use monomorph::schema::{Compound, Family, Kind, Schema, Shape, Storage};
use runtime::Allocator;
use smallvec::{SmallVec, smallvec};

use super::{Converted, Fault};

/// Nothing is collected while one exists.
pub struct Writer<'a> {
    pub(crate) allocator: Allocator<'a>,
    pub(crate) schema: &'a Schema,
    pub(crate) words: &'a mut Vec<u64>,
}

impl<'a> Writer<'a> {
    #[inline]
    pub(crate) fn new(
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

    #[inline]
    pub(crate) fn word(&mut self, word: u64) -> Converted<()> {
        self.words.push(word);
        Ok(())
    }

    #[inline]
    pub(crate) fn text(&mut self, text: &str) -> Converted<()> {
        let string = self.allocator.new_string(text)?;
        self.word(string)
    }

    pub(crate) fn bytes(&mut self, shape: &Shape, bytes: &[u8]) -> Converted<()> {
        let Kind::Bytes { layout, .. } = shape.kind else {
            return Err(mismatch(shape, "bytes"));
        };
        let list = self.allocator.new_bytes(layout, bytes)?;
        self.word(list)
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
                value[0] = self.allocator.new_record(layouts[variant], parts)?
            }
            Storage::Inline | Storage::Nullable => {
                if matches!(storage, Storage::Inline) && *family != Family::Tuple {
                    value[0] = variant as u64;
                }
                for (&place, &word) in places.zip(parts) {
                    value[place as usize] = word;
                }
            }
        }
        self.words.truncate(start);
        self.words.extend(value);
        Ok(())
    }

    /// Writes an empty collection, and gives the shapes of its element, or its key and value.
    pub(crate) fn begin(&mut self, shape: &Shape) -> Converted<[&'a Shape; 2]> {
        let (layout, parts) = match shape.kind {
            Kind::List { layout, element }
            | Kind::Set { layout, element }
            | Kind::Bytes { layout, element } => (layout, [element; 2]),
            Kind::Map { layout, key, value } => (layout, [key, value]),
            _ => return Err(mismatch(shape, "a collection")),
        };
        self.words.push(self.allocator.new_collection(layout)?);
        Ok(parts.map(|part| self.shape(part)))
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
