//! Equality and hashing by structure, driven by layouts and without recursion.
//!
//! To compare `[P { name: "a" }]` with another list, the walk compares the lengths and pushes each
//! pair of elements on a stack of its own. It then pops a pair, compares the slots that are numbers
//! or short strings, and pushes the pairs of other references. So a value of any depth can be
//! compared, and the walk can poll between two steps.
//!
//! A Rust value has no structure, so both walks ask [its host](crate::host_types). They pass over the
//! zone of a `DateTime`, which has no host, and so that equals the same instant in any other zone.
//!
//! A value that contains itself would keep a depth-first walk on one path for ever. That is found in
//! constant space by Brent's cycle detection (Richard P. Brent, "An improved Monte Carlo
//! factorization algorithm", 1980): each step remembers its ancestor at the last depth that was a
//! power of two, and meeting that ancestor again is a cycle.
//!
//! # Safety
//!
//! The `unsafe` functions here share one contract. Each word that a layout or a list of scalars calls
//! a reference must be null or live, and a key must have the words of its map's key type. Every other
//! word that they follow is read from a live object, and so is live too.

#![expect(unsafe_op_in_unsafe_fn, reason = "they share the contract above")]

use std::hash::Hasher;
use std::ops::Range;

use mir::{LayoutId, Scalar};
use smallvec::SmallVec;

use crate::hash::Hash;
use crate::natives::Collisions;
use crate::piecewise;
use crate::shape::{Kind, Shape};
use crate::{FailureKind, Heap, List, Map, Obj, Outcome, Str};

/// Comparing maps looks up their keys, which does recurse if those hold maps in turn.
const MAX_KEY_NESTING: u32 = 200;

/// A list or a map is walked so many rows at a time, which bounds both the steps that wait and the
/// time between polls.
const BATCH: usize = 32;

/// The steps that wait, the next one last.
type Pending<T> = SmallVec<[T; 4]>;

#[derive(Clone, Copy)]
pub(crate) struct Walk<'h> {
    heap: &'h Heap,
    key_nesting: u32,
}

/// Where a walk is: at one object, or at a pair.
#[derive(Clone, Copy)]
struct Path<T> {
    here: T,
    ancestor: Option<T>,
    depth: usize,
    /// The first row of a list or a map that has not been looked at.
    row: usize,
}

impl<T: Copy + PartialEq> Path<T> {
    fn start(here: T) -> Self {
        Self {
            here,
            ancestor: None,
            depth: 1,
            row: 0,
        }
    }

    fn step(self, next: T) -> Self {
        let ancestor = if self.depth.is_power_of_two() {
            Some(self.here)
        } else {
            self.ancestor
        };
        Self {
            here: next,
            ancestor,
            depth: self.depth + 1,
            row: 0,
        }
    }

    /// The next rows to look at, and where to go on afterwards if they are not the last.
    fn batch(self, len: usize) -> (Range<usize>, Option<Self>) {
        let row = len.min(self.row + BATCH);
        (self.row..row, (row < len).then_some(Self { row, ..self }))
    }
}

#[inline(always)]
unsafe fn as_string<'a>(word: u64) -> Option<Str<'a>> {
    (word != 0 && Obj::from_word(word).layout() == LayoutId::STRING).then(|| Str::from_word(word))
}

/// A short string is compared or hashed on the spot. A long one is a step of the walk, which polls.
#[inline(always)]
pub(crate) unsafe fn as_short_string<'a>(word: u64) -> Option<Str<'a>> {
    as_string(word).filter(|string| string.is_short())
}

/// Makes room for all that one step can add, as the walk of a deep value may need much memory.
#[inline]
fn reserve<T>(pending: &mut Pending<T>, shape: &Shape) -> Outcome<()> {
    if pending.len() >= BATCH {
        let reserved = pending.try_reserve(BATCH * (shape.scalars.len() + 1));
        reserved.map_err(|_| FailureKind::OutOfMemory)?;
    }
    Ok(())
}

#[inline(always)]
fn are_same(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}

impl<'h> Walk<'h> {
    #[inline]
    pub(crate) fn new(heap: &'h Heap) -> Self {
        Self {
            heap,
            key_nesting: 0,
        }
    }

    /// The hash of a key, and its entry if the map has it.
    #[inline(never)]
    pub(crate) unsafe fn find(&self, map: Map<'_>, key: &[u64]) -> Outcome<(Hash, Option<usize>)> {
        let shape = self.heap.shape(map.layout());
        if shape.has_flat_key {
            return Ok(self.find_flat(map, key));
        }
        if let [word] = *key
            && word != 0
        {
            if let Some(string) = as_short_string(word) {
                return Ok(self.find_string(map, string));
            }
            let object = Obj::from_word(word);
            let shape = self.heap.shape(object.layout());
            if shape.kind == Kind::Record && shape.refs.is_empty() {
                return Ok(self.find_flat_record(map, object));
            }
        }
        let hash = Hash::new(self.hash(shape.key_scalars(), key)?);
        Ok((hash, self.find_hashed(map, hash, key)?))
    }

    #[inline(always)]
    pub(crate) fn find_flat(self, map: Map<'_>, key: &[u64]) -> (Hash, Option<usize>) {
        let hash = self.heap.hash_keys.flat(0, key);
        (
            hash,
            map.probe(hash, key.len(), |other| are_same(key, other)),
        )
    }

    #[inline(always)]
    pub(crate) unsafe fn find_string(self, map: Map<'_>, key: Str<'_>) -> (Hash, Option<usize>) {
        let hash = self.heap.hash_keys.short_string(key);
        let is_key = |other: &[u64]| other[0] == key.word() || as_string(other[0]) == Some(key);
        (hash, map.probe(hash, 1, is_key))
    }

    #[inline(always)]
    unsafe fn find_flat_record(self, map: Map<'_>, key: Obj<'_>) -> (Hash, Option<usize>) {
        let slots = key.slots(self.heap);
        let hash = self.heap.hash_keys.flat(key.tag().into(), slots);
        let mut collisions = Collisions::default();
        let is_key = |other: &[u64]| {
            let is_key = other[0] != 0
                && Obj::from_word(other[0]).layout() == key.layout()
                && are_same(slots, Obj::from_word(other[0]).slots(self.heap));
            if !is_key {
                collisions.add(self.heap, self.heap.flag.fuel());
            }
            is_key
        };
        (hash, map.probe(hash, 1, is_key))
    }

    #[inline(never)]
    unsafe fn find_hashed(self, map: Map<'_>, hash: Hash, key: &[u64]) -> Outcome<Option<usize>> {
        if self.key_nesting > MAX_KEY_NESTING {
            return Err(FailureKind::Cycle.into());
        }
        let inner = Self {
            key_nesting: self.key_nesting + 1,
            ..self
        };
        let scalars = self.heap.shape(map.layout()).key_scalars();
        let (mut failure, mut collisions) = (None, Collisions::default());
        let found = map.probe(hash, key.len(), |entry| {
            let fuel = self.heap.flag.fuel();
            let is_key = inner.equal_words(scalars, key, entry);
            if let Ok(false) = is_key {
                collisions.add(self.heap, fuel);
            }
            is_key.unwrap_or_else(|error| {
                failure = Some(error);
                true
            })
        });
        failure.map_or(Ok(found), Err)
    }

    /// Fails if the path has come back to its ancestor, or if the run must stop.
    fn check<T: PartialEq>(self, path: &Path<T>) -> Outcome<()> {
        if path.ancestor.as_ref() == Some(&path.here) {
            return Err(FailureKind::Cycle.into());
        }
        // A value with much sharing can take exponential time.
        self.heap.poll()
    }

    /// Whether two rows of words, which may be references, are equal by structure.
    pub(crate) unsafe fn equal_words(
        self,
        scalars: &[Scalar],
        a: &[u64],
        b: &[u64],
    ) -> Outcome<bool> {
        let mut pending = Pending::new();
        if !self.equal_row(scalars, a, b, Path::start((0, 0)), &mut pending) {
            return Ok(false);
        }
        while let Some(path) = pending.pop() {
            self.check(&path)?;
            (self.heap).pay_for_step([path.here.0, path.here.1], BATCH)?;
            if !self.equal_objects(path, &mut pending)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Compares all that needs no further walking, and leaves the rest pending, first on top.
    #[inline]
    unsafe fn equal_row(
        self,
        scalars: &[Scalar],
        a: &[u64],
        b: &[u64],
        path: Path<(u64, u64)>,
        pending: &mut Pending<Path<(u64, u64)>>,
    ) -> bool {
        scalars
            .iter()
            .zip(a.iter().zip(b))
            .rev()
            .all(|(scalar, (&a, &b))| match scalar {
                Scalar::Int => a == b,
                Scalar::Float => f64::from_bits(a) == f64::from_bits(b),
                // Keys hold no floats, so each is equal to itself.
                Scalar::Ref if a == 0 || b == 0 || (a == b && self.key_nesting > 0) => a == b,
                Scalar::Ref => match as_short_string(a) {
                    Some(text) => as_string(b) == Some(text),
                    None => {
                        pending.push(path.step((a, b)));
                        Obj::from_word(a).layout() == Obj::from_word(b).layout()
                    }
                },
            })
    }

    /// The two objects are of one layout.
    unsafe fn equal_objects(
        self,
        path: Path<(u64, u64)>,
        pending: &mut Pending<Path<(u64, u64)>>,
    ) -> Outcome<bool> {
        let (heap, (a, b)) = (self.heap, path.here);
        let shape = heap.shape(Obj::from_word(a).layout());
        let scalars = &shape.scalars[..];
        reserve(pending, shape)?;
        Ok(match shape.kind {
            Kind::Opaque => heap.equal_opaque(Obj::from_word(a), Obj::from_word(b))?,
            Kind::String => Str::from_word(a).equals(&heap.flag, Str::from_word(b))?,
            Kind::Record => {
                let [a, b] = [a, b].map(|word| Obj::from_word(word).slots(heap));
                self.equal_row(scalars, a, b, path, pending)
            }
            Kind::List => {
                let [a, b] = [a, b].map(|word| List::from_word(heap, word));
                if is_plain(shape) {
                    return piecewise::equal(&heap.flag, a.bytes(heap), b.bytes(heap));
                }
                let (rows, rest) = path.batch(a.len());
                pending.extend(rest);
                a.len() == b.len()
                    && rows.rev().all(|at| {
                        let [a, b] = [a, b].map(|list| list.element(heap, at));
                        self.equal_row(scalars, a, b, path, pending)
                    })
            }
            Kind::Map => {
                let [a, b] = [a, b].map(|word| Map::from_word(heap, word));
                if a.len() != b.len() {
                    return Ok(false);
                }
                let (rows, rest) = path.batch(a.entry_count());
                pending.extend(rest);
                for (hash, entry) in rows.rev().filter_map(|at| a.hashed_entry(at)) {
                    let (key, value) = entry.split_at(shape.key_words);
                    let Some(at) = self.find_hashed(b, hash, key)? else {
                        return Ok(false);
                    };
                    let other = &b.entry(at)[1 + key.len()..];
                    if !self.equal_row(shape.value_scalars(), value, other, path, pending) {
                        return Ok(false);
                    }
                }
                true
            }
        })
    }

    /// The sum of a hash for each row of words, salted with the place where it was found. The
    /// place of a map's value is its key, so the order of entries makes no difference.
    #[inline(never)]
    unsafe fn hash(self, scalars: &[Scalar], key: &[u64]) -> Outcome<u64> {
        let (heap, keys) = (self.heap, &self.heap.hash_keys);
        let mut pending = Pending::new();
        let mut sum = self.hash_row(scalars, key, 0, Path::start(0), &mut pending);
        while let Some((path, found_at)) = pending.pop() {
            self.check(&path)?;
            heap.pay_for_step([path.here], BATCH)?;
            let object = Obj::from_word(path.here);
            let shape = heap.shape(object.layout());
            // No layout id enters a hash, so that a map can be copied to another program's heap.
            let variant = if shape.kind == Kind::Record {
                object.tag()
            } else {
                0
            };
            let place = keys.words(&[found_at, variant.into()]);
            let (rows, rest) = path.batch(match shape.kind {
                Kind::List if !is_plain(shape) => List::from_word(heap, path.here).len(),
                Kind::Map => Map::from_word(heap, path.here).entry_count(),
                _ => 0,
            });
            reserve(&mut pending, shape)?;
            pending.extend(rest.map(|rest| (rest, found_at)));
            let mut add_row = |scalars: &[Scalar], row: &[u64], salt: u64| {
                let hash =
                    self.hash_row(scalars, row, place.wrapping_add(salt), path, &mut pending);
                sum = sum.wrapping_add(hash);
            };
            match shape.kind {
                Kind::Opaque => add_row(&[Scalar::Int], &[heap.hash_opaque(object)?], 0),
                Kind::String => {
                    let hash = keys.long_string(&heap.flag, Str::from_word(path.here))?;
                    add_row(&[Scalar::Int], &[hash.0.into()], 0);
                }
                Kind::Record => add_row(&shape.scalars, object.slots(heap), 0),
                Kind::List if is_plain(shape) => {
                    let bytes = List::from_word(heap, path.here).bytes(heap);
                    add_row(&[Scalar::Int], &[keys.long_bytes(&heap.flag, bytes)?], 0);
                }
                Kind::List => {
                    let list = List::from_word(heap, path.here);
                    rows.for_each(|at| add_row(&shape.scalars, list.element(heap, at), at as u64));
                }
                Kind::Map => {
                    let map = Map::from_word(heap, path.here);
                    for (hash, entry) in rows.filter_map(|at| map.hashed_entry(at)) {
                        add_row(
                            shape.value_scalars(),
                            &entry[shape.key_words..],
                            hash.0.into(),
                        );
                    }
                }
            }
        }
        Ok(sum)
    }

    #[inline]
    unsafe fn hash_row(
        self,
        scalars: &[Scalar],
        row: &[u64],
        place: u64,
        path: Path<u64>,
        pending: &mut Pending<(Path<u64>, u64)>,
    ) -> u64 {
        let keys = &self.heap.hash_keys;
        let mut hasher = keys.hasher();
        hasher.write_u64(place);
        for ((scalar, &word), slot) in scalars.iter().zip(row).zip(0..) {
            hasher.write_u64(match scalar {
                Scalar::Ref if word != 0 => as_short_string(word).map_or_else(
                    || {
                        pending.push((path.step(word), keys.words(&[place, slot])));
                        1
                    },
                    |string| keys.short_string(string).0.into(),
                ),
                _ => word,
            });
        }
        hasher.finish()
    }
}

/// Whether equal bytes are all that equal elements need.
fn is_plain(shape: &Shape) -> bool {
    shape.scalars.iter().all(|scalar| *scalar == Scalar::Int)
}
