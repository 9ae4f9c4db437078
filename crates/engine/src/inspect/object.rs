//! Reads one object: what it is called, and the fields or elements in it.

use std::ops::Range;

use mir::generator::Frame;
use mir::{Function, Layout, Scalar};
use monomorph::debug_info::Meaning;
use runtime::{Anatomy, Object};
use types::Ty;

use super::reader::{Piece, Reader, Reference, Role, Word, text, untyped};

const WORD_BYTES: usize = size_of::<u64>();

/// A field of a record, an element of a list or a set, an entry of a map, or the text of a string.
pub(super) struct Entry {
    pub(super) key: Key,
    pub(super) value: Vec<Piece>,
    /// Its words. It is empty for bytes, and for a value that takes no room.
    pub(super) scalars: Vec<Scalar>,
    /// The bytes between the start of the object's contents and this.
    pub(super) offset: usize,
    /// What `value` was read from, if it is an element of a known type.
    pub(super) typed: Option<(Meaning, Vec<Word>)>,
}

pub(super) enum Key {
    Name(String),
    Index(usize),
    Value(Vec<Piece>),
}

impl<'a> Reader<'a> {
    pub(super) fn object(&self, reference: &Reference) -> (Object<'a>, Anatomy) {
        let (runtime, word) = (self.runtime, reference.word);
        // SAFETY: a reference is to a live object.
        unsafe { (runtime.object(word), runtime.anatomy(word)) }
    }

    /// The object's type, or else its job.
    pub(super) fn title(&self, reference: &Reference) -> String {
        match &reference.role {
            Role::Value(ty) => self.type_name(ty),
            Role::Cell(ty) => format!("captured {}", self.type_name(ty)),
            &Role::Environment(function) => match self.packed_parts(function).as_deref() {
                Some([(None, Meaning::Value(ty))]) => format!("boxed {}", self.type_name(ty)),
                _ => format!("environment of {}", self.mir[function].name),
            },
            Role::Unknown => match self.object(reference).0 {
                Object::String(_) => "String",
                Object::Record {
                    tag: Frame::TAG, ..
                } => "Iter",
                Object::Record { .. } => "record",
                Object::Bytes(_) | Object::List { .. } => "list",
                Object::Map { .. } => "map",
                Object::Opaque(_) => "opaque",
            }
            .to_owned(),
        }
    }

    /// The entries of an object, and how many more there are. Only a collection's are limited.
    pub(super) fn entries(&mut self, reference: &Reference, limit: usize) -> (Vec<Entry>, usize) {
        self.entries_in(reference, 0..limit)
    }

    /// As [`entries`](Self::entries), for any part of a collection.
    pub(super) fn entries_in(
        &mut self,
        reference: &Reference,
        range: Range<usize>,
    ) -> (Vec<Entry>, usize) {
        let (object, anatomy) = self.object(reference);
        let args = match &reference.role {
            Role::Value(ty) => ty.args(),
            _ => &[],
        };
        let mut entries = Vec::new();
        let len = match (object, &self.mir[anatomy.layout]) {
            (Object::String(string), _) => {
                let key = Key::Name("text".to_owned());
                return (
                    vec![Entry::new(
                        key,
                        vec![text(observation::string_literal(string))],
                        &[],
                        0,
                    )],
                    0,
                );
            }
            (Object::Record { .. }, _) => return (self.fields(reference), 0),
            (Object::Bytes(bytes), _) => {
                for (index, &byte) in within(bytes.iter(), &range) {
                    let words = words(&[byte.into()], &[Scalar::Int]);
                    let ty = args.first().or(Some(&Ty::Int));
                    entries.push(self.element(Key::Index(index), ty, &words, &[], index));
                }
                bytes.len()
            }
            (Object::List { len, words: bits }, Layout::List(scalars)) => {
                for (index, bits) in within(bits.chunks(scalars.len()), &range) {
                    let (key, words) = (Key::Index(index), words(bits, scalars));
                    let offset = index * scalars.len() * WORD_BYTES;
                    entries.push(self.element(key, args.first(), &words, scalars, offset));
                }
                len
            }
            (Object::Map { len, entries: all }, Layout::Map { key, value }) => {
                let scalars = [&key[..], value].concat();
                for (index, bits) in within(all, &range) {
                    let words = words(bits, &scalars);
                    let (key, value) = words.split_at(key.len());
                    let (key, ty, value) = match args.get(1) {
                        None if value.is_empty() => (Key::Index(index), args.first(), key),
                        ty => (Key::Value(self.pieces(args.first(), key)), ty, value),
                    };
                    entries.push(self.element(key, ty, value, &scalars, 0));
                }
                len
            }
            _ => 0,
        };
        let omitted = len - entries.len();
        (entries, omitted)
    }

    /// The variant and the slots of a record.
    pub(super) fn record(&self, reference: &Reference) -> Option<(usize, Vec<Word>)> {
        let (object, anatomy) = self.object(reference);
        match (object, &self.mir[anatomy.layout]) {
            (Object::Record { tag, slots: bits }, Layout::Record { slots, .. }) => {
                Some((tag as usize, words(bits, slots)))
            }
            _ => None,
        }
    }

    fn element(
        &mut self,
        key: Key,
        ty: Option<&Ty>,
        words: &[Word],
        scalars: &[Scalar],
        offset: usize,
    ) -> Entry {
        Entry {
            typed: ty.map(|ty| (Meaning::Value(ty.clone()), words.to_vec())),
            ..Entry::new(key, self.pieces(ty, words), scalars, offset)
        }
    }

    fn pieces(&mut self, ty: Option<&Ty>, words: &[Word]) -> Vec<Piece> {
        ty.map_or_else(|| untyped(words), |ty| self.value(ty, words, 0))
    }

    fn fields(&mut self, reference: &Reference) -> Vec<Entry> {
        let (variant, slots) = self.record(reference).unwrap_or_default();
        if let Some(body) = self.generator_of(reference) {
            return self.frame_fields(body, &slots);
        }
        self.typed_fields(&reference.role, variant, &slots)
            .unwrap_or_else(|| {
                let entry = |(at, slot): (usize, &Word)| {
                    let (key, value) = (Key::Name(at.to_string()), vec![slot.untyped()]);
                    Entry::new(key, value, &[slot.scalar], at * WORD_BYTES)
                };
                slots.iter().enumerate().map(entry).collect()
            })
    }

    /// The function that an `Iter` resumes, which is its first slot.
    pub(super) fn generator_of(&self, reference: &Reference) -> Option<&'a Function> {
        let is_frame = |(tag, _): &(usize, _)| *tag == Frame::TAG as usize;
        let (_, slots) = self.record(reference).filter(is_frame)?;
        self.mir.functions.get(slots.first()?.bits as usize)
    }

    /// The slots of a generator's frame have names, but the optimiser has lost their types.
    fn frame_fields(&self, body: &Function, slots: &[Word]) -> Vec<Entry> {
        let entry = |(at, slot): (usize, &Word)| {
            let name = body.frame().and_then(|frame| frame.slot_name(at as u32));
            let value = match at {
                0 => text(format!("fn {}", body.name)),
                _ => slot.untyped(),
            };
            let key = Key::Name(name.unwrap_or_else(|| at.to_string()));
            Entry::new(key, vec![value], &[slot.scalar], at * WORD_BYTES)
        };
        slots.iter().enumerate().map(entry).collect()
    }

    fn typed_fields(&mut self, role: &Role, variant: usize, slots: &[Word]) -> Option<Vec<Entry>> {
        let parts = match role {
            Role::Value(ty) => {
                let mut names = self.notation(ty, variant).field_names.into_iter();
                let fields = self.representations.fields(self.db, ty, variant)?;
                let part = |(at, (ty, _)): (usize, _)| {
                    let name = names.next().unwrap_or_else(|| at.to_string());
                    (Some(name), Meaning::Value(ty))
                };
                fields.into_iter().enumerate().map(part).collect()
            }
            Role::Cell(ty) => vec![(None, Meaning::Value(ty.clone()))],
            Role::Environment(function) => self.packed_parts(*function)?,
            Role::Unknown => return None,
        };
        // In a record, each part's words follow those of the one before.
        let mut next = 0;
        let entries = parts.into_iter().map(|(name, meaning)| {
            let (start, scalars) = (next, self.scalars(&meaning));
            next += scalars.len();
            let value = self.read(&meaning, slots.get(start..next)?);
            let key = Key::Name(name.unwrap_or_else(|| "value".to_owned()));
            Some(Entry::new(key, value, &scalars, start * WORD_BYTES))
        });
        entries.collect()
    }
}

impl Entry {
    fn new(key: Key, value: Vec<Piece>, scalars: &[Scalar], offset: usize) -> Self {
        Self {
            key,
            value,
            scalars: scalars.to_vec(),
            offset,
            typed: None,
        }
    }

    /// The references in its key and its value.
    pub(super) fn references(&self) -> impl Iterator<Item = &Reference> {
        let key = match &self.key {
            Key::Value(key) => &key[..],
            _ => &[],
        };
        references(key).chain(references(&self.value))
    }
}

pub(super) fn references(pieces: &[Piece]) -> impl Iterator<Item = &Reference> {
    pieces.iter().filter_map(|piece| match piece {
        Piece::Reference(reference) => Some(reference),
        Piece::Text(_) => None,
    })
}

/// The items at these indexes, each with its index.
fn within<T>(
    items: impl Iterator<Item = T>,
    range: &Range<usize>,
) -> impl Iterator<Item = (usize, T)> {
    range.clone().zip(items.skip(range.start))
}

/// Some words of a live object, whose references are live too.
fn words(bits: &[u64], scalars: &[Scalar]) -> Vec<Word> {
    let words = bits.iter().zip(scalars);
    words
        .map(|(&bits, &scalar)| Word { bits, scalar })
        .collect()
}
