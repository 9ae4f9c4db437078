//! Maps and sets that keep their insertion order.
//!
//! The design is known as a deterministic, or insertion-ordered, hash table. One buffer holds a
//! list of entries, and after it the buckets of a hash table with separate chaining:
//!
//! ```text
//! │ skipped holes │ entry │ hole │ entry │ room … │ bucket │ bucket │ …
//! ```
//!
//! An entry is a [`Head`], the key and the value. To find `"b"`, its hash picks a bucket, which holds
//! the number of an entry, whose head holds the number of the next one in that bucket. Iterating
//! ignores the buckets and walks the list, which is why the order is that of insertion.
//!
//! Removing an entry zeroes it and so leaves a hole (a tombstone), and the list is compacted once
//! half of it is holes. Holes at the front are stepped over at once, so taking the oldest key again
//! and again never walks past them.
//!
//! The buckets and chains are only an index, which can be made from the entries alone. Making it
//! takes long for a large map, so a stop may cut that short. The next run then makes it first.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::NonNull;

use mir::LayoutId;

use crate::exchange::Entries;
use crate::hash::Hash;
use crate::list::RawList;
use crate::object::Header;
use crate::piecewise::{self, PIECE_BYTES, PIECE_LEN};
use crate::{FailureKind, Heap, List, Obj, Outcome, StopFlag};

const FIRST_CAPACITY: usize = 4;
const BUCKETS_PER_ENTRY: usize = 2;

/// The number of an entry, counting from 1 at the start of the buffer, or [`END`].
type Link = u32;
const END: Link = 0;

/// The one bucket of a map with no buffer. It is never written.
static NO_BUCKETS: Link = END;

#[repr(C)]
pub(crate) struct RawMap {
    pub(crate) entries: RawList,
    pub(crate) key_count: usize,
    pub(crate) version: u64,
    buckets: NonNull<Link>,
    /// One less than the number of buckets, which is a power of two.
    mask: u32,
    /// The holes before `entries`.
    skipped: u32,
}

/// The first word of an entry. It is zero only in a hole, as no hash is.
#[derive(Clone, Copy)]
#[repr(C)]
struct Head {
    hash: Hash,
    /// The next entry of the same bucket.
    next: Link,
}

/// What the buckets hold when a map is about to be indexed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Buckets {
    Empty,
    Stale,
}

/// A reference to a map or a set, valid until the next collection.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Map<'a> {
    object: Obj<'a>,
    entry_words: usize,
}

impl RawMap {
    /// The start and the size of the cell that holds the entries and the buckets.
    pub(crate) fn buffer(&self, stride: usize) -> (NonNull<u8>, usize) {
        // SAFETY: `items` was moved forward by this much within the buffer.
        let start = unsafe { self.entries.items.sub(self.skipped as usize * stride) };
        (start, buffer_bytes(self.total(), stride))
    }

    /// How many entries the buffer holds, skipped ones included.
    fn total(&self) -> usize {
        self.skipped as usize + self.entries.capacity
    }
}

fn buffer_bytes(total: usize, stride: usize) -> usize {
    total * (stride + BUCKETS_PER_ENTRY * size_of::<Link>())
}

impl Heap {
    pub(crate) fn new_map<'a>(&mut self, layout: LayoutId) -> Outcome<Map<'a>> {
        let cell = self.allocate(size_of::<RawMap>())?.cast::<RawMap>();
        let entries = RawList {
            header: Header {
                layout: layout.0,
                tag: 0,
            },
            len: 0,
            capacity: 0,
            items: NonNull::<u64>::dangling().cast(),
        };
        // SAFETY: the cell is new and of this size.
        unsafe {
            cell.write(RawMap {
                entries,
                key_count: 0,
                version: 0,
                buckets: NonNull::from(&NO_BUCKETS),
                mask: 0,
                skipped: 0,
            })
        };
        let entry_words = self.shape(layout).scalars.len();
        Ok(Map {
            object: Obj::from_cell(cell),
            entry_words,
        })
    }

    /// Makes the index that a stop cut short.
    #[cold]
    pub(crate) fn finish_indexing(&mut self) {
        let word = std::mem::take(&mut self.unindexed_map);
        // SAFETY: only a map is ever stored there, and the collector takes it as a root.
        let map = unsafe { Map::from_word(self, word) };
        let never_raised = StopFlag::default();
        let indexed = map.index(&never_raised, Buckets::Stale);
        indexed.expect("only a stop makes indexing fail");
    }
}

impl<'a> Map<'a> {
    /// # Safety
    ///
    /// The word must refer to a map or a set of this heap that stays live for `'a`.
    #[inline]
    pub(crate) unsafe fn from_word(heap: &Heap, word: u64) -> Self {
        // SAFETY: passed on from the caller.
        let object = unsafe { Obj::from_word(word) };
        Self {
            object,
            entry_words: heap.shape(object.layout()).scalars.len(),
        }
    }

    #[inline]
    pub(crate) fn word(self) -> u64 {
        self.object.word()
    }

    #[inline]
    pub(crate) fn layout(self) -> LayoutId {
        self.object.layout()
    }

    #[inline]
    fn raw(self) -> &'a RawMap {
        // SAFETY: the object is a live map, and no method holds this across a change to it.
        unsafe { self.object.cast().as_ref() }
    }

    #[inline]
    fn raw_mut(self) -> &'a mut RawMap {
        // SAFETY: the object is a live map, and no method uses it otherwise while it holds this.
        unsafe { self.object.cast().as_mut() }
    }

    /// The number of keys.
    pub(crate) fn len(self) -> usize {
        self.raw().key_count
    }

    /// The number of entries, holes included.
    #[inline]
    pub(crate) fn entry_count(self) -> usize {
        self.raw().entries.len
    }

    /// The words of each key followed by those of its value, in insertion order.
    pub(crate) fn entries(self) -> Entries<'a> {
        let len = self.entry_count() * self.entry_words;
        // SAFETY: the first `entry_count` entries are initialised.
        let words = unsafe { std::slice::from_raw_parts(self.head(0).cast::<u64>(), len) };
        let entries = words.chunks_exact(self.entry_words);
        entries.filter_map(|entry| (entry[0] != 0).then_some(&entry[1..]))
    }

    /// The hash of an entry, and the words of its key and value, unless it is a hole.
    #[inline]
    pub(crate) fn hashed_entry(self, at: usize) -> Option<(Hash, &'a [u64])> {
        let entry = self.entry(at);
        // SAFETY: the entry exists, and starts with a head.
        (entry[0] != 0).then(|| (unsafe { self.head(at).read() }.hash, &entry[1..]))
    }

    #[inline]
    pub(crate) fn entry(self, at: usize) -> &'a [u64] {
        assert!(at < self.entry_count(), "the map has the entry");
        // SAFETY: the first `len` entries are initialised.
        unsafe { std::slice::from_raw_parts(self.head(at).cast(), self.entry_words) }
    }

    #[inline]
    pub(crate) fn entry_mut(self, at: usize) -> &'a mut [u64] {
        assert!(at < self.entry_count(), "the map has the entry");
        // SAFETY: as in `entry`, and each caller drops this at once.
        unsafe { std::slice::from_raw_parts_mut(self.head(at).cast(), self.entry_words) }
    }

    #[inline(always)]
    fn head(self, at: usize) -> *mut Head {
        let heads = self.raw().entries.items.cast::<Head>().as_ptr();
        heads.wrapping_add(at * self.entry_words)
    }

    #[inline(always)]
    fn bucket(self, hash: Hash) -> *mut Link {
        let raw = self.raw();
        let index = (hash.0 & raw.mask) as usize;
        raw.buckets.as_ptr().wrapping_add(index)
    }

    #[inline(always)]
    fn index_of(self, link: Link) -> usize {
        (link - 1 - self.raw().skipped) as usize
    }

    /// The entry with this hash whose key, of so many words, passes the test.
    #[inline(always)]
    pub(crate) fn probe(
        self,
        hash: Hash,
        key_words: usize,
        mut is_key: impl FnMut(&'a [u64]) -> bool,
    ) -> Option<usize> {
        debug_assert!(key_words < self.entry_words);
        // SAFETY: a masked hash is a bucket, and each link leads to an entry, which has a key.
        unsafe {
            let mut link = *self.bucket(hash);
            while link != END {
                let at = self.index_of(link);
                let head = self.head(at);
                let key = std::slice::from_raw_parts(head.add(1).cast(), key_words);
                if (*head).hash == hash && is_key(key) {
                    return Some(at);
                }
                link = (*head).next;
            }
        }
        None
    }

    #[inline(always)]
    pub(crate) fn is_full(self) -> bool {
        self.entry_count() == self.raw().entries.capacity
    }

    /// Adds an entry with a zero value, for a key that the map does not have.
    #[inline(always)]
    pub(crate) fn append(self, heap: &mut Heap, hash: Hash, key: &[u64]) -> Outcome<usize> {
        if self.is_full() {
            self.make_room(heap)?;
        }
        let (at, raw) = (self.entry_count(), self.raw_mut());
        raw.entries.len += 1;
        raw.key_count += 1;
        raw.version += 1;
        // SAFETY: there is room for the entry, which has a head and then words for a key.
        unsafe {
            let words = self.head(at).add(1).cast::<u64>();
            words.copy_from_nonoverlapping(key.as_ptr(), key.len());
            for slot in key.len()..self.entry_words - 1 {
                // A plain loop would become a call of `memset`, which costs more than these few.
                words.add(slot).write_volatile(0);
            }
            self.link(at, hash);
        }
        heap.write_barrier_for_slots(self.object, 1, key);
        Ok(at)
    }

    /// # Safety
    ///
    /// The entry must exist, and be in no chain.
    #[inline(always)]
    unsafe fn link(self, at: usize, hash: Hash) {
        let link = 1 + self.raw().skipped + at as u32;
        // SAFETY: a map with an entry has buckets of its own.
        unsafe {
            let next = self.bucket(hash).replace(link);
            self.head(at).write(Head { hash, next });
        }
    }

    /// Compacts the entries if many are holes, and otherwise doubles the buffer.
    #[inline(never)]
    fn make_room(self, heap: &mut Heap) -> Outcome<()> {
        let total = self.raw().total();
        if self.len() < total / 2 {
            return self.compact(heap, |_| {});
        }
        self.resize(heap, (total * 2).max(FIRST_CAPACITY))?;
        self.remove_holes();
        self.index_or_leave_for_next_run(heap, Buckets::Stale)
    }

    /// Moves to a larger buffer, whose buckets are not set. `total` is a power of two.
    fn resize(self, heap: &mut Heap, total: usize) -> Outcome<()> {
        let bucket_count = total * BUCKETS_PER_ENTRY;
        let mask = u32::try_from(bucket_count - 1).map_err(|_| FailureKind::OutOfMemory)?;
        let (raw, stride) = (self.raw_mut(), self.entry_words * 8);
        let (start, old_bytes) = raw.buffer(stride);
        // SAFETY: the map alone owns the buffer, and the new one has room for all of this.
        unsafe {
            let start = heap.reallocate(start, old_bytes, buffer_bytes(total, stride))?;
            raw.entries.items = start.add(raw.skipped as usize * stride);
            raw.buckets = start.add(total * stride).cast();
        }
        raw.entries.capacity = total - raw.skipped as usize;
        raw.mask = mask;
        heap.rescan(self.object);
        Ok(())
    }

    /// Whether it is quicker to empty the buckets of the entries than all the buckets.
    fn is_sparse(self) -> bool {
        self.entry_count() <= self.raw().mask as usize / 32
    }

    fn empty_used_buckets(self) {
        for (hash, _) in (0..self.entry_count()).filter_map(|at| self.hashed_entry(at)) {
            // SAFETY: a map with an entry has buckets of its own.
            unsafe { *self.bucket(hash) = END };
        }
    }

    fn buckets_mut(self) -> &'a mut [MaybeUninit<Link>] {
        let (raw, count) = (self.raw(), self.raw().total() * BUCKETS_PER_ENTRY);
        if count == 0 {
            return &mut [];
        }
        // SAFETY: the buffer ends with so many buckets, and each caller drops this at once.
        unsafe { std::slice::from_raw_parts_mut(raw.buckets.cast().as_ptr(), count) }
    }

    /// Closes the holes, with any that `make_holes` adds while the map has no index.
    fn compact(self, heap: &mut Heap, make_holes: impl FnOnce(&Heap)) -> Outcome<()> {
        let mut buckets = Buckets::Stale;
        if self.is_sparse() {
            self.empty_used_buckets();
            buckets = Buckets::Empty;
        }
        make_holes(heap);
        self.remove_holes();
        self.index_or_leave_for_next_run(heap, buckets)
    }

    /// Moves the entries that are not holes to the start of the buffer, which spoils the index.
    fn remove_holes(self) {
        let (start, _) = self.raw().buffer(self.entry_words * 8);
        if self.raw().skipped != 0 || self.len() != self.entry_count() {
            // SAFETY: the buffer has room for them.
            unsafe { self.copy_entries(0..self.entry_count(), start.cast().as_ptr()) };
        }
        let raw = self.raw_mut();
        raw.entries.items = start;
        raw.entries.len = raw.key_count;
        raw.entries.capacity += std::mem::take(&mut raw.skipped) as usize;
    }

    fn index_or_leave_for_next_run(self, heap: &mut Heap, buckets: Buckets) -> Outcome<()> {
        let indexed = self.index(&heap.flag, buckets);
        indexed.inspect_err(|_| heap.unindexed_map = self.word())
    }

    /// Chains the entries of a map that has no holes. A small map is never stopped.
    fn index(self, flag: &StopFlag, buckets: Buckets) -> Outcome<()> {
        let poll = || match self.len() > PIECE_LEN {
            true => flag.poll(),
            false => Ok(()),
        };
        if buckets == Buckets::Stale {
            for piece in self
                .buckets_mut()
                .chunks_mut(PIECE_BYTES / size_of::<Link>())
            {
                poll()?;
                piece.fill(MaybeUninit::new(END));
            }
        }
        // The oldest keys tend to be the most used, and this puts them first in their chains.
        for piece in piecewise::ranges(self.len(), PIECE_LEN).rev() {
            poll()?;
            for at in piece.rev() {
                // SAFETY: the entry exists, and the buckets were empty.
                unsafe { self.link(at, (*self.head(at)).hash) };
            }
        }
        Ok(())
    }

    /// Copies the entries of the range that are not holes, and returns where the next would go.
    ///
    /// # Safety
    ///
    /// There must be room for them. It may be the start of the map's own buffer.
    unsafe fn copy_entries(self, range: Range<usize>, mut to: *mut Head) -> *mut Head {
        for at in range.filter(|at| self.entry(*at)[0] != 0) {
            // SAFETY: `to` never gets ahead of the entry that is read.
            unsafe {
                to.copy_from(self.head(at), self.entry_words);
                to = to.add(self.entry_words);
            }
        }
        to
    }

    /// Removes an entry. The others keep their order, but may get new numbers.
    pub(crate) fn remove_at(self, heap: &mut Heap, at: usize) -> Outcome<()> {
        let Some((hash, _)) = self.hashed_entry(at) else {
            return Ok(());
        };
        // SAFETY: an entry that is no hole is in the chain of its hash.
        unsafe {
            let mut link = self.bucket(hash);
            while self.index_of(*link) != at {
                link = &raw mut (*self.head(self.index_of(*link))).next;
            }
            *link = (*self.head(at)).next;
        }
        self.entry_mut(at).fill(0);
        let is_hole = |at: &usize| self.entry(*at)[0] == 0;
        let len = self.entry_count();
        let leading = (0..len).take_while(is_hole).count();
        let trailing = (leading..len).rev().take_while(is_hole).count();

        let raw = self.raw_mut();
        raw.key_count -= 1;
        raw.version += 1;
        raw.skipped += leading as u32;
        raw.entries.capacity -= leading;
        raw.entries.len -= leading + trailing;
        // SAFETY: these entries were in the buffer.
        raw.entries.items = unsafe { raw.entries.items.add(leading * self.entry_words * 8) };
        if raw.entries.len > 2 * (raw.key_count + FIRST_CAPACITY) {
            return self.compact(heap, |_| {});
        }
        Ok(())
    }

    /// Removes all the entries that the list numbers, in one step.
    pub(crate) fn remove_each(self, heap: &mut Heap, entries: List<'_>) -> Outcome<()> {
        self.compact(heap, |heap| {
            for &at in entries.words(heap) {
                self.entry_mut(at as usize).fill(0);
            }
            let raw = self.raw_mut();
            raw.key_count -= entries.len();
            raw.version += 1;
        })
    }

    /// Whether it is large, and so near to half holes that a removal may compact it.
    #[inline]
    pub(crate) fn may_take_long_to_remove(self) -> bool {
        self.entry_count() > PIECE_LEN.max(2 * self.len())
    }

    pub(crate) fn clear(self) {
        if self.is_sparse() {
            self.empty_used_buckets();
        } else {
            self.buckets_mut().fill(MaybeUninit::new(END));
        }
        let raw = self.raw_mut();
        raw.version += u64::from(raw.key_count != 0);
        (raw.entries.len, raw.key_count) = (0, 0);
    }

    pub(crate) fn copy(self, heap: &mut Heap) -> Outcome<Self> {
        let copy = heap.new_map(self.layout())?;
        if self.len() > 0 {
            copy.resize(heap, self.len().next_power_of_two())?;
            let mut to = copy.head(0);
            for piece in piecewise::ranges(self.entry_count(), PIECE_LEN) {
                heap.poll()?;
                // SAFETY: the new buffer has room for every key.
                to = unsafe { self.copy_entries(piece, to) };
            }
            let raw = copy.raw_mut();
            (raw.entries.len, raw.key_count) = (self.len(), self.len());
            copy.index(&heap.flag, Buckets::Stale)?;
        }
        Ok(copy)
    }
}
