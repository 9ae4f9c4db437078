//! Equality and hashing by structure, driven by layouts and without recursion.
//!
//! Both walk depth first. A walk that never ends follows one path that repeats, which Brent's
//! method finds in constant space: each step remembers its ancestor at the last depth that was a
//! power of two, and meeting that ancestor again is a cycle.

use std::hash::{BuildHasher, Hasher, RandomState};

use foldhash::SharedSeed;
use foldhash::quality::FoldHasher;
use mir::{LayoutId, Scalar};

use crate::limits::Watch;
use crate::shape::{Kind, Shape};
use crate::{Cx, FailureKind, Heap, List, Map, Obj, Outcome, Str};

/// Comparing maps looks up their keys, which does recurse if those hold maps in turn.
const MAX_KEY_NESTING: u32 = 200;

/// The secret that keeps anyone from choosing keys that collide. Maps keep insertion order, so a
/// program never sees anything that depends on it.
pub(crate) struct HashKeys {
    seed: u64,
    shared: SharedSeed,
}

#[derive(Clone, Copy)]
pub(crate) struct Walk<'h> {
    heap: &'h Heap,
    /// A value with much sharing can take exponential time, so a run's walks can be interrupted.
    watch: Option<&'h Watch>,
    key_nesting: u32,
}

/// Where a walk is: at one object, or at a pair.
#[derive(Clone, Copy)]
struct Path<T> {
    here: T,
    ancestor: Option<T>,
    depth: usize,
}

impl<T: Copy + PartialEq> Path<T> {
    fn start(here: T) -> Self {
        Self {
            here,
            ancestor: None,
            depth: 1,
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
        }
    }
}

impl HashKeys {
    pub(crate) fn random() -> Self {
        let random = RandomState::new();
        Self {
            seed: random.hash_one(0),
            shared: SharedSeed::from_u64(random.hash_one(1)),
        }
    }

    #[inline(always)]
    fn hasher(&self) -> FoldHasher<'_> {
        FoldHasher::with_seed(self.seed, &self.shared)
    }

    #[inline(always)]
    fn words(&self, words: &[u64]) -> u64 {
        let mut hasher = self.hasher();
        words.iter().for_each(|word| hasher.write_u64(*word));
        hasher.finish()
    }

    #[inline(always)]
    fn bytes(&self, bytes: &[u8]) -> u64 {
        let mut hasher = self.hasher();
        hasher.write(bytes);
        hasher.finish()
    }
}

/// Zero marks a removed entry. The table uses the lowest and the highest bits, so this is neither.
#[inline(always)]
fn nonzero(hash: u64) -> u64 {
    hash | 1 << 48
}

#[inline(always)]
fn as_string<'a>(word: u64) -> Option<&'a str> {
    (word != 0 && Obj::from_word(word).layout() == LayoutId::STRING)
        .then(|| Str::from_word(word).as_str())
}

impl<'h> Walk<'h> {
    #[inline]
    pub(crate) fn new(heap: &'h Heap, watch: Option<&'h Watch>) -> Self {
        Self {
            heap,
            watch,
            key_nesting: 0,
        }
    }

    #[inline]
    pub(crate) fn of(cx: &'h Cx<'_>) -> Self {
        Self::new(&cx.runtime.heap, Some(&cx.runtime.watch))
    }

    /// The hash of a key, and its entry if the map has it.
    #[inline(always)]
    pub(crate) fn find(self, map: Map<'_>, key: &[u64]) -> Outcome<(u64, Option<usize>)> {
        let (keys, shape) = (&self.heap.hash_keys, self.heap.shape(map.layout()));
        if shape.has_flat_key {
            if let [word] = *key {
                let hash = nonzero(keys.words(&[word]));
                return Ok((hash, map.probe(hash, |entry| entry[0] == word)));
            }
            let hash = nonzero(keys.words(key));
            return Ok((
                hash,
                map.probe(hash, |entry| entry.iter().zip(key).all(|(a, b)| a == b)),
            ));
        }
        if let [word] = *key
            && let Some(text) = as_string(word)
        {
            let hash = nonzero(keys.bytes(text.as_bytes()));
            let is_key = |entry: &[u64]| entry[0] == word || as_string(entry[0]) == Some(text);
            return Ok((hash, map.probe(hash, is_key)));
        }
        let hash = nonzero(self.hash(shape.key_scalars(), key)?);
        Ok((hash, self.find_hashed(map, hash, key)?))
    }

    #[inline(never)]
    fn find_hashed(self, map: Map<'_>, hash: u64, key: &[u64]) -> Outcome<Option<usize>> {
        if self.key_nesting > MAX_KEY_NESTING {
            return Err(FailureKind::Cycle.into());
        }
        let inner = Self {
            key_nesting: self.key_nesting + 1,
            ..self
        };
        let scalars = self.heap.shape(map.layout()).key_scalars();
        let mut failure = None;
        let found = map.probe(hash, |entry| {
            inner
                .equal_words(scalars, key, entry)
                .unwrap_or_else(|error| {
                    failure = Some(error);
                    true
                })
        });
        failure.map_or(Ok(found), Err)
    }

    fn check<T: PartialEq>(self, path: &Path<T>) -> Outcome<()> {
        if path.ancestor.as_ref() == Some(&path.here) {
            return Err(FailureKind::Cycle.into());
        }
        self.watch.map_or(Ok(()), Watch::poll)
    }

    /// Whether two rows of words, which may be references, are equal by structure.
    pub(crate) fn equal_words(self, scalars: &[Scalar], a: &[u64], b: &[u64]) -> Outcome<bool> {
        let mut pending = Vec::new();
        if !self.equal_row(scalars, a, b, Path::start((0, 0)), &mut pending) {
            return Ok(false);
        }
        while let Some(path) = pending.pop() {
            self.check(&path)?;
            if !self.equal_objects(path, &mut pending)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Compares all that needs no further walking, and leaves the rest pending, first on top.
    #[inline]
    fn equal_row(
        self,
        scalars: &[Scalar],
        a: &[u64],
        b: &[u64],
        path: Path<(u64, u64)>,
        pending: &mut Vec<Path<(u64, u64)>>,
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
                Scalar::Ref => match as_string(a) {
                    Some(text) => as_string(b) == Some(text),
                    None => {
                        pending.push(path.step((a, b)));
                        Obj::from_word(a).layout() == Obj::from_word(b).layout()
                    }
                },
            })
    }

    /// The two objects are of one layout.
    fn equal_objects(
        self,
        path: Path<(u64, u64)>,
        pending: &mut Vec<Path<(u64, u64)>>,
    ) -> Outcome<bool> {
        let (heap, (a, b)) = (self.heap, path.here);
        let shape = heap.shape(Obj::from_word(a).layout());
        let scalars = &shape.scalars[..];
        Ok(match shape.kind {
            Kind::String | Kind::Opaque => a == b,
            Kind::Record => {
                let [a, b] = [a, b].map(|word| Obj::from_word(word).slots(heap));
                self.equal_row(scalars, a, b, path, pending)
            }
            Kind::List => {
                let [a, b] = [a, b].map(|word| List::from_word(heap, word));
                if is_plain(shape) {
                    return Ok(a.bytes(heap) == b.bytes(heap));
                }
                let [a_rows, b_rows] =
                    [a, b].map(|list| list.words(heap).chunks_exact(scalars.len()));
                a.len() == b.len()
                    && a_rows
                        .zip(b_rows)
                        .rev()
                        .all(|(a, b)| self.equal_row(scalars, a, b, path, pending))
            }
            Kind::Map => {
                let [a, b] = [a, b].map(|word| Map::from_word(heap, word));
                if a.len() != b.len() {
                    return Ok(false);
                }
                let value = 1 + shape.key_words;
                for entry in a.hashed_entries().rev() {
                    let Some(at) = self.find_hashed(b, entry[0], &entry[1..value])? else {
                        return Ok(false);
                    };
                    if !self.equal_row(
                        &scalars[value..],
                        &entry[value..],
                        &b.entry(at)[value..],
                        path,
                        pending,
                    ) {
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
    fn hash(self, scalars: &[Scalar], key: &[u64]) -> Outcome<u64> {
        let (heap, keys) = (self.heap, &self.heap.hash_keys);
        let mut pending = Vec::new();
        let mut sum = self.hash_row(scalars, key, 0, Path::start(0), &mut pending);
        while let Some((path, place)) = pending.pop() {
            self.check(&path)?;
            let object = Obj::from_word(path.here);
            let shape = heap.shape(object.layout());
            let place = keys.words(&[place, shape.header]);
            let mut add_row = |scalars: &[Scalar], row: &[u64], salt: u64| {
                let hash =
                    self.hash_row(scalars, row, place.wrapping_add(salt), path, &mut pending);
                sum = sum.wrapping_add(hash);
            };
            match shape.kind {
                Kind::String | Kind::Opaque => {}
                Kind::Record => add_row(&shape.scalars, object.slots(heap), 0),
                Kind::List if is_plain(shape) => {
                    add_row(
                        &[Scalar::Int],
                        &[keys.bytes(List::from_word(heap, path.here).bytes(heap))],
                        0,
                    );
                }
                Kind::List => {
                    let rows = List::from_word(heap, path.here)
                        .words(heap)
                        .chunks_exact(shape.scalars.len());
                    rows.zip(0..)
                        .for_each(|(row, index)| add_row(&shape.scalars, row, index));
                }
                Kind::Map => {
                    let value = 1 + shape.key_words;
                    for entry in Map::from_word(heap, path.here).hashed_entries() {
                        add_row(&shape.scalars[value..], &entry[value..], entry[0]);
                    }
                }
            }
        }
        Ok(sum)
    }

    #[inline]
    fn hash_row(
        self,
        scalars: &[Scalar],
        row: &[u64],
        place: u64,
        path: Path<u64>,
        pending: &mut Vec<(Path<u64>, u64)>,
    ) -> u64 {
        let keys = &self.heap.hash_keys;
        let mut hasher = keys.hasher();
        hasher.write_u64(place);
        for ((scalar, &word), slot) in scalars.iter().zip(row).zip(0..) {
            hasher.write_u64(match scalar {
                Scalar::Ref if word != 0 => as_string(word).map_or_else(
                    || {
                        pending.push((path.step(word), keys.words(&[place, slot])));
                        1
                    },
                    |text| keys.bytes(text.as_bytes()),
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
