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
//! The two programs number their layouts differently, so the walk follows the variable's schema in
//! the new one. That also tells it of a function, which is code of the old program and cannot go along.
//! A map keeps the hashes of its keys, which stay true as the new heap has the secret of the old.
//!
//! # Safety
//!
//! The `unsafe` functions here share the contract of [`Transplant::keep`](super::Transplant::keep). So
//! each old word that the schema calls a reference is null or live, and each layout that the schema
//! names is like that of the old object.

#![expect(unsafe_op_in_unsafe_fn, reason = "they share the contract above")]

use std::ops::Range;

use mir::GlobalId;
use mir::schema::{Compound, Kind, Schema, Storage};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Obstacle, Variable};
use crate::{Failure, FailureKind, List, Map, Obj, Object, Outcome, Runtime, Str, Tracer, abi};

pub(super) struct Copier<'a> {
    pub(super) old: &'a Runtime,
    pub(super) new: &'a mut Runtime,
    pub(super) schema: &'a Schema,
    pub(super) copies: &'a mut Copies,
    /// The roots that an opaque value must not hold, if there are any such.
    pub(super) closures: Option<&'a FxHashSet<usize>>,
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

/// What ends the copy of one variable.
enum Halt {
    Obstacle(Obstacle),
    Failure(Failure),
}

/// A value among a row of words: its shape, and where each of its words is.
type Part = (usize, SmallVec<[u32; 2]>);
type Parts = SmallVec<[Part; 8]>;
/// The words of a record, an element or an entry.
type Row = SmallVec<[u64; 8]>;

impl Copier<'_> {
    /// After an obstacle, the copies that it has made are forgotten.
    pub(super) unsafe fn keep(&mut self, variable: &Variable<'_>) -> Outcome<Result<(), Obstacle>> {
        let earlier_copies = self.copies.len();
        match self.copy_variable(variable) {
            Ok(()) => Ok(Ok(())),
            Err(Halt::Failure(failure)) => Err(failure),
            Err(Halt::Obstacle(obstacle)) => {
                self.copies.truncate(earlier_copies);
                Ok(Err(obstacle))
            }
        }
    }

    unsafe fn copy_variable(&mut self, variable: &Variable<'_>) -> Result<(), Halt> {
        let mut next = self.copies.len();
        let mut words = Vec::from_iter(variable.old_words.iter().map(|&it| self.old.global(it)));
        self.forward_row(&mut words, &parts_in_a_row(self.schema, &[0]))?;
        while let Some(&copy) = self.copies.list.get(next) {
            if let Work::Fill { shape } = copy.work {
                self.fill(shape, copy)?;
            }
            next += 1;
        }
        let assignments = || variable.new_words.iter().copied().zip(&words);
        let is_free = |global: &GlobalId| !variable.folded_words.contains(global);
        if !assignments().all(|(it, &word)| is_free(&it) || self.is_folded_as(it, word)) {
            return Err(Halt::Obstacle(Obstacle::Folded));
        }
        for (global, &word) in assignments().filter(|(global, _)| is_free(global)) {
            self.new.set_global(global, word);
        }
        Ok(())
    }

    /// Whether a word of the new heap is as good as the constant that a global holds.
    unsafe fn is_folded_as(&self, global: GlobalId, word: u64) -> bool {
        let constant = self.new.global(global);
        let is_reference = self.new.tables.ref_globals.binary_search(&global).is_ok();
        if constant == 0 || word == 0 || !is_reference {
            return constant == word;
        }
        match (self.new.object(constant), self.new.object(word)) {
            (Object::String(a), Object::String(b)) => a == b,
            (Object::Record { tag, slots: [] }, Object::Record { tag: other, .. }) => tag == other,
            _ => false,
        }
    }

    /// Gives an empty copy the contents of its original.
    unsafe fn fill(&mut self, shape: usize, copy: Replica) -> Result<(), Halt> {
        let mut row = Row::new();
        match self.schema.shapes[shape].kind {
            Kind::List { element, .. } => {
                let parts = parts_in_a_row(self.schema, &[element]);
                let old = List::from_word(&self.old.heap, copy.old);
                let new = List::from_word(&self.new.heap, copy.new);
                for at in 0..old.len() {
                    row.clear();
                    row.extend_from_slice(old.element(&self.old.heap, at));
                    self.forward_row(&mut row, &parts)?;
                    new.push(&mut self.new.heap, &row)?;
                }
            }
            Kind::Set { element, .. } => self.fill_map(&[element], copy)?,
            Kind::Map { key, value, .. } => self.fill_map(&[key, value], copy)?,
            Kind::Compound(ref compound) => {
                let old = Obj::from_word(copy.old);
                let fields = compound.variants[old.tag() as usize].fields.iter();
                let parts = Parts::from_iter(fields.map(|it| (it.shape, it.places.clone())));
                row.extend_from_slice(old.slots(&self.old.heap));
                self.forward_row(&mut row, &parts)?;
                let slots = Obj::from_word(copy.new).cast::<u8>().add(abi::SLOTS);
                (slots.cast::<u64>().as_ptr()).copy_from_nonoverlapping(row.as_ptr(), row.len());
            }
            _ => {}
        }
        Ok(())
    }

    /// No key is looked at, so it does not matter that its objects may not have been filled yet.
    unsafe fn fill_map(&mut self, entry: &[usize], copy: Replica) -> Result<(), Halt> {
        let parts = parts_in_a_row(self.schema, entry);
        let old = Map::from_word(&self.old.heap, copy.old);
        let new = Map::from_word(&self.new.heap, copy.new);
        for (hash, words) in (0..old.entry_count()).filter_map(|at| old.hashed_entry(at)) {
            let mut row = Row::from_slice(words);
            self.forward_row(&mut row, &parts)?;
            let at = new.append(&mut self.new.heap, hash, &[])?;
            new.entry_mut(at)[1..].copy_from_slice(&row);
        }
        Ok(())
    }

    /// Replaces each reference in these parts of a row by that to its copy.
    unsafe fn forward_row(&mut self, row: &mut [u64], parts: &[Part]) -> Result<(), Halt> {
        let mut pending = Parts::from(parts);
        while let Some((shape, places)) = pending.pop() {
            let Some(first) = places.first().map(|&at| &mut row[at as usize]) else {
                continue;
            };
            match &self.schema.shapes[shape].kind {
                Kind::Int | Kind::Float | Kind::Bool | Kind::Char => {}
                Kind::Function { .. } => return Err(Halt::Obstacle(Obstacle::Function)),
                Kind::Compound(compound) if compound.storage == Storage::Inline => {
                    let tag = if compound.variants.len() > 1 {
                        *first
                    } else {
                        0
                    };
                    for field in &compound.variants[tag as usize].fields {
                        let field_places = field.places.iter().map(|&at| places[at as usize]);
                        pending.push((field.shape, field_places.collect()));
                    }
                }
                _ if *first == 0 => {}
                Kind::Compound(option) if option.storage == Storage::Nullable => {
                    pending.push((option.variants[1].fields[0].shape, places));
                }
                kind => *first = self.forward(*first, shape, kind)?,
            }
        }
        Ok(())
    }

    /// The copy of an object, which is made if there is none yet.
    unsafe fn forward(&mut self, old: u64, shape: usize, kind: &Kind) -> Result<u64, Halt> {
        if let Some(&new) = self.copies.forwards.get(&old) {
            return Ok(new);
        }
        let (heap, fill) = (&mut self.new.heap, Work::Fill { shape });
        let (new, work) = match (kind, self.old.object(old)) {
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
            _ => (self.reserve_opaque(Obj::from_word(old))?.word(), Work::Move),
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
            return (self.new.heap).string_in_buffer_of(Str::from_word(sibling), string.len());
        }
        let copy = self.new.heap.copy_with_buffer(string)?;
        let (new, work) = (copy.word(), Work::None);
        self.copies.add(Replica { old, new, work })?;
        Ok(copy)
    }

    /// An object for an opaque value to move into, unless that holds a closure of the old program.
    fn reserve_opaque<'o>(&mut self, object: Obj<'_>) -> Result<Obj<'o>, Halt> {
        if let Some(closures) = self.closures {
            let mut tracer = Tracer::surveying();
            tracer.trace(object);
            if tracer.into_roots().any(|root| closures.contains(&root)) {
                return Err(Halt::Obstacle(Obstacle::Function));
            }
        }
        let weight = object.tag();
        Ok(self
            .new
            .heap
            .new_weighed_opaque(Box::new(()), None, weight)?)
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

    fn truncate(&mut self, len: usize) {
        for copy in self.list.drain(len..) {
            self.forwards.remove(&copy.old);
        }
    }
}

/// Values of these shapes, whose words come one after another.
fn parts_in_a_row(schema: &Schema, shapes: &[usize]) -> Parts {
    let mut places = 0..;
    let parts = shapes.iter().map(|&shape| {
        let width = schema.shapes[shape].width;
        (shape, places.by_ref().take(width).collect())
    });
    parts.collect()
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Failure(failure)
    }
}
