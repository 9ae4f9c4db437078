//! A [`Writer`] for the natives that decode, which adds computed defaults and shares equal strings.
//!
//! A default such as `id: Int = next_id()` is code, and a native never calls back. So decoding may take
//! two attempts, between which `std::_data` runs that code:
//!
//! ```text
//! [{"id": 7}, {}, {}]    first attempt     notes that default 0 is wanted twice; its value is dropped
//!                        in Eldiro         made = [next_id(), next_id()]
//!                        second attempt    takes each from `made`, in the same order
//! ```
//!
//! A default that is a literal is in the schema, so most input needs only the first.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use mir::schema::{Family, Field, FieldDefault, Kind, Shape};

use super::{Converted, Fault, Writer};
use crate::{Allocator, Cx, Heap, List, Obj, Outcome, Str};

/// Longer strings seldom repeat.
const MAX_SHARED_BYTES: usize = 40;
const MAX_RECENT_STRINGS: usize = 1 << 14;

pub(crate) struct Decoder<'a> {
    pub(crate) out: Writer<'a>,
    /// The number of each computed default that was needed, in order.
    wanted: List<'a>,
    /// A record for each of those, in the second attempt.
    made: List<'a>,
    default_count: usize,
    /// A direct-mapped cache of the strings that were made, or nulls. A column of a million cities has
    /// few different ones, and a string takes at least four times the room of a reference.
    recent: Vec<u64>,
}

impl Decoder<'_> {
    /// Runs one attempt on input of about this size. `decode` writes a `List<T>`, whose shape it is given.
    pub(crate) fn run<'a>(
        cx: &mut Cx<'a>,
        input_bytes: usize,
        [wanted, made]: [List<'a>; 2],
        decode: impl for<'d> FnOnce(&mut Decoder<'d>, &'d Shape) -> Converted<()>,
    ) -> Outcome<Result<List<'a>, Fault>> {
        let (schema, mut words) = (cx.schema(), Vec::new());
        if made.len() == 0 {
            // This may be a second try, after a collection.
            wanted.truncate(cx, 0);
        }
        let slots = (input_bytes / 64)
            .min(MAX_RECENT_STRINGS)
            .next_power_of_two();
        let mut decoder = Decoder {
            // SAFETY: each format follows the shapes. The nulls that stand in for defaults are in no
            // collection, and the library drops the value that holds them.
            out: unsafe { Writer::new(Allocator(cx), schema, &mut words) },
            wanted,
            made,
            default_count: 0,
            recent: vec![0; if slots > 1 { slots } else { 0 }],
        };
        match decode(&mut decoder, &schema.shapes[0]) {
            // SAFETY: the first word is the list that was written.
            Ok(()) => Ok(Ok(unsafe { List::from_word(cx, words[0]) })),
            Err(fault) if fault.failure().is_some() => Err(fault.into()),
            Err(fault) => Ok(Err(fault)),
        }
    }

    #[inline]
    pub(crate) fn heap(&self) -> &Heap {
        self.out.allocator.0
    }

    #[inline]
    pub(crate) fn poll(&self) -> Converted<()> {
        Ok(self.heap().poll()?)
    }

    /// Whether every value so far is whole, as no default is still to be made.
    #[inline]
    pub(crate) fn is_complete(&self) -> bool {
        self.default_count <= self.made.len()
    }

    #[inline]
    pub(crate) fn text(&mut self, text: &str) -> Converted<()> {
        if text.len() > MAX_SHARED_BYTES || self.recent.is_empty() {
            return self.out.text(text);
        }
        let at = FixedState::default().hash_one(text) as usize & (self.recent.len() - 1);
        let slot = &mut self.recent[at];
        // SAFETY: the string was made by this call, and nothing has been collected since.
        if *slot == 0 || unsafe { Str::from_word(*slot) }.as_str() != text {
            *slot = self.out.allocator.new_string(text)?;
        }
        self.out.word(*slot)
    }

    /// Like [`Writer::parse`], for an `Option` of a single value too.
    #[inline]
    pub(crate) fn parse(&mut self, shape: &Shape, text: &str, point: char) -> Converted<()> {
        if shape.family() == Some(Family::Option) {
            self.parse(self.out.field(shape, 1, 0), text, point)?;
            return self.out.assemble(shape, 1);
        }
        match shape.kind {
            Kind::String => self.text(text),
            _ => self.out.parse(shape, text, point),
        }
    }

    /// Writes the value of a field that the input lacks, and returns whether it has one.
    pub(crate) fn omitted(&mut self, field: &Field) -> Converted<bool> {
        let number = match &field.default {
            &Some(FieldDefault::Computed(number)) => u64::from(number),
            Some(FieldDefault::String(text)) => return self.text(text).map(|()| true),
            _ => return self.out.omitted(field),
        };
        let (heap, at) = (&mut *self.out.allocator.0, self.default_count);
        self.default_count += 1;
        if self.made.len() == 0 {
            self.wanted.push(heap, &[number])?;
            self.out.words.extend(field.places.iter().map(|_| 0));
        } else {
            assert_eq!(self.wanted.words(heap)[at], number, "both attempts agree");
            // SAFETY: the library made a record of the default that has this number.
            let record = unsafe { Obj::from_word(self.made.words(heap)[at]) };
            self.out.words.extend_from_slice(record.slots(heap));
        }
        Ok(true)
    }

    /// Like [`Writer::add`], for a collection that is the last of so many words.
    #[inline]
    pub(crate) fn add(&mut self, shape: &Shape, height: usize) -> Converted<()> {
        self.poll()?;
        // Adding a byte checks it, which both attempts must do alike.
        if self.is_complete() || matches!(shape.kind, Kind::Bytes { .. }) {
            return self.out.add(shape);
        }
        self.out.words.truncate(height);
        Ok(())
    }
}
