//! Copies a variable's value from one heap to another.
//!
//! This is Cheney's copying collector (C. J. Cheney, "A Nonrecursive List Compacting Algorithm", 1970).
//! An object gets an empty copy when it is first met, and a table forwards every later reference to
//! that. So sharing and cycles survive, between variables too. The list of copies is also the queue of
//! those that are still to be filled. For two nodes `a` and `b` that refer to each other:
//!
//! ```text
//! keep `a`     copies: [a']         filling a' meets b, which is new
//!              copies: [a', b']     filling b' meets a, which the table forwards to a'
//! keep `b`     nothing is copied, as the table has b'
//! ```
//!
//! A map keeps the hashes of its keys, which stay true as the new heap has the secret of the old.
//!
//! # Safety
//!
//! The `unsafe` functions here share the contract of [`Transplant::keep`](super::Transplant::keep). So
//! each old word that the schema calls a reference is null or live, and each layout that the schema
//! names is like that of the old object. No value may [lead to code](super::survey).

#![expect(unsafe_op_in_unsafe_fn, reason = "they share the contract above")]

use std::ops::Range;

use mir::schema::{Compound, Kind, Schema, Storage};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::rows::{Parts, Reference, parts_in_a_row, parts_of, references};
use crate::{FailureKind, List, Map, Obj, Object, Outcome, Runtime, Str, abi};

pub(super) struct Copier<'a> {
    pub(super) old: &'a Runtime,
    pub(super) new: &'a mut Runtime,
    pub(super) schema: &'a Schema,
    pub(super) copies: &'a mut Copies,
}

#[derive(Default)]
pub(super) struct Copies {
    /// In the order in which they were made.
    list: Vec<Replica>,
    /// The copy of each old object, and for each buffer of long strings, that of one of those.
    forwards: FxHashMap<u64, u64>,
}

#[derive(Clone, Copy)]
struct Replica {
    old: u64,
    new: u64,
    work: Work,
}

/// What a copy needs after it has been made.
#[derive(Clone, Copy, PartialEq)]
enum Work {
    None,
    Fill {
        shape: usize,
    },
    /// The opaque value of its original.
    Move,
}

/// The words of a variable, a record, an element or an entry.
type Row = SmallVec<[u64; 8]>;

impl Copier<'_> {
    /// The words of a whole copy of the value that has these old words.
    pub(super) unsafe fn copy(&mut self, words: &[u64]) -> Outcome<Row> {
        let mut next = self.copies.len();
        let words = self.forward_row(words, &parts_in_a_row(self.schema, &[0]))?;
        while let Some(&copy) = self.copies.list.get(next) {
            if let Work::Fill { shape } = copy.work {
                self.fill(shape, copy)?;
            }
            next += 1;
        }
        Ok(words)
    }

    /// Gives an empty copy the contents of its original.
    unsafe fn fill(&mut self, shape: usize, copy: Replica) -> Outcome<()> {
        let (old_heap, object) = (&self.old.heap, Obj::from_word(copy.old));
        let parts = parts_of(self.schema, shape, object);
        match self.schema.shapes[shape].kind {
            Kind::List { .. } => {
                let old = List::from_word(old_heap, copy.old);
                let new = List::from_word(&self.new.heap, copy.new);
                for at in 0..old.len() {
                    let row = self.forward_row(old.element(old_heap, at), &parts)?;
                    new.push(&mut self.new.heap, &row)?;
                }
            }
            // No key is looked at, so it does not matter that its objects may not have been filled yet.
            Kind::Set { .. } | Kind::Map { .. } => {
                let old = Map::from_word(old_heap, copy.old);
                let new = Map::from_word(&self.new.heap, copy.new);
                for (hash, words) in (0..old.entry_count()).filter_map(|at| old.hashed_entry(at)) {
                    let row = self.forward_row(words, &parts)?;
                    let at = new.append(&mut self.new.heap, hash, &[])?;
                    new.entry_mut(at)[1..].copy_from_slice(&row);
                }
            }
            _ => {
                let row = self.forward_row(object.slots(old_heap), &parts)?;
                let slots = Obj::from_word(copy.new).cast::<u8>().add(abi::SLOTS);
                (slots.cast::<u64>().as_ptr()).copy_from_nonoverlapping(row.as_ptr(), row.len());
            }
        }
        Ok(())
    }

    /// The row, with each reference replaced by that to its copy.
    unsafe fn forward_row(&mut self, old: &[u64], parts: &Parts) -> Outcome<Row> {
        self.new.poll()?;
        let mut row = Row::from_slice(old);
        for Reference { place, shape } in references(self.schema, old, parts) {
            row[place] = self.forward(old[place], shape)?;
        }
        Ok(row)
    }

    /// The copy of an object, which is made if there is none yet.
    unsafe fn forward(&mut self, old: u64, shape: usize) -> Outcome<u64> {
        if let Some(&new) = self.copies.forwards.get(&old) {
            return Ok(new);
        }
        let (heap, fill) = (&mut self.new.heap, Work::Fill { shape });
        let (new, work) = match (&self.schema.shapes[shape].kind, self.old.object(old)) {
            (_, Object::String(_)) => (self.copy_string(Str::from_word(old))?.word(), Work::None),
            (Kind::List { layout, .. } | Kind::Bytes { layout, .. }, Object::Bytes(bytes)) => {
                (heap.new_bytes(*layout, bytes)?.word(), Work::None)
            }
            (Kind::List { layout, .. }, Object::List { len, .. }) => {
                (heap.new_list(*layout, len)?.word(), fill)
            }
            (Kind::Set { layout, .. } | Kind::Map { layout, .. }, _) => {
                (heap.new_map(*layout)?.word(), fill)
            }
            (
                Kind::Compound(Compound {
                    storage: Storage::Boxed(layouts),
                    ..
                }),
                Object::Record { tag, .. },
            ) => (heap.new_record(layouts[tag as usize], &[])?.word(), fill),
            _ => {
                let weight = Obj::from_word(old).tag();
                let empty = heap.new_weighed_opaque(Box::new(()), None, weight)?;
                (empty.word(), Work::Move)
            }
        };
        self.copies.add(Replica { old, new, work })?;
        Ok(new)
    }

    /// Long strings that share a buffer go on doing so, or their copies could be far larger.
    unsafe fn copy_string<'s>(&mut self, string: Str<'_>) -> Outcome<Str<'s>> {
        let Some((buffer, _)) = string.buffer_cell() else {
            return self.new.heap.new_string(string.as_str());
        };
        // No object starts where a buffer does, so the table can hold both.
        let old = buffer.addr().get() as u64;
        if let Some(&sibling) = self.copies.forwards.get(&old) {
            return (self.new.heap).string_in_buffer_of(Str::from_word(sibling), string);
        }
        let copy = self.new.heap.copy_with_buffer(string)?;
        let (new, work) = (copy.word(), Work::None);
        self.copies.add(Replica { old, new, work })?;
        Ok(copy)
    }
}

impl Copies {
    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    pub(super) fn words(&self) -> impl Iterator<Item = u64> {
        self.list.iter().map(|copy| copy.new)
    }

    /// The old and the new word of each opaque object among these copies.
    pub(super) fn opaque_pairs(&self, range: Range<usize>) -> impl Iterator<Item = (u64, u64)> {
        let copies = self.list[range].iter().filter(|it| it.work == Work::Move);
        copies.map(|copy| (copy.old, copy.new))
    }

    fn add(&mut self, copy: Replica) -> Outcome<()> {
        if self.list.try_reserve(1).is_err() || self.forwards.try_reserve(1).is_err() {
            return Err(FailureKind::OutOfMemory.into());
        }
        self.list.push(copy);
        self.forwards.insert(copy.old, copy.new);
        Ok(())
    }
}
