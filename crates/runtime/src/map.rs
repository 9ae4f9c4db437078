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
//! A [`Bucket`] has spare bits, which hold a tiny Bloom filter of the hashes in its chain. So most
//! searches for a missing key read no entry.
//!
//! Removing an entry zeroes it and so leaves a hole (a tombstone), and the list is compacted once
//! half of it is holes. Holes at the front are stepped over at once, so taking the oldest key again
//! and again never walks past them.

mod bucket;
mod rebuild;

use std::ptr::NonNull;

use mir::LayoutId;

use self::bucket::{Bucket, END, Link};
use crate::exchange::Entries;
use crate::hash::Hash;
use crate::list::RawList;
use crate::object::Header;
use crate::piecewise::PIECE_LEN;
use crate::{Heap, Obj, Outcome};

const FIRST_CAPACITY: usize = 4;
const BUCKETS_PER_ENTRY: usize = 2;

/// The one bucket of a map with no buffer. It is never written.
static NO_BUCKETS: Bucket = Bucket::EMPTY;

#[repr(C)]
pub(crate) struct RawMap {
    /// The tag in its header is the number of words in an entry.
    pub(crate) entries: RawList,
    pub(crate) key_count: usize,
    pub(crate) version: u64,
    buckets: NonNull<Bucket>,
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
    total * (stride + BUCKETS_PER_ENTRY * size_of::<Bucket>())
}

impl Heap {
    pub(crate) fn new_map<'a>(&mut self, layout: LayoutId) -> Outcome<Map<'a>> {
        let cell = self.allocate(size_of::<RawMap>())?.cast::<RawMap>();
        let entry_words = self.shape(layout).scalars.len();
        let entries = RawList {
            header: Header {
                layout: layout.0,
                tag: entry_words as u32,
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
        Ok(Map {
            object: Obj::from_cell(cell),
            entry_words,
        })
    }
}

impl<'a> Map<'a> {
    /// # Safety
    ///
    /// The word must refer to a map or a set of this heap that stays live for `'a`.
    #[inline]
    pub(crate) unsafe fn from_word(_: &Heap, word: u64) -> Self {
        // SAFETY: passed on from the caller.
        let object = unsafe { Obj::from_word(word) };
        Self {
            object,
            entry_words: object.tag() as usize,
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
    fn bucket(self, hash: Hash) -> *mut Bucket {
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
            let mut link = (*self.bucket(hash)).chain_for(hash, self.raw().mask)?;
            loop {
                let at = self.index_of(link);
                let head = self.head(at);
                let key = std::slice::from_raw_parts(head.add(1).cast(), key_words);
                if (*head).hash == hash && is_key(key) {
                    return Some(at);
                }
                link = (*head).next;
                if link == END {
                    return None;
                }
            }
        }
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
            self.zero_words(at, 1 + key.len());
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
            let next = (*self.bucket(hash)).push(link, hash, self.raw().mask);
            self.head(at).write(Head { hash, next });
        }
    }

    /// # Safety
    ///
    /// The entry must be in the chain of this hash.
    #[inline(always)]
    unsafe fn unlink(self, at: usize, hash: Hash) {
        // SAFETY: each link on the way to the entry leads to another.
        unsafe {
            let (bucket, mask) = (&mut *self.bucket(hash), self.raw().mask);
            let mut before = self.index_of(bucket.first(mask));
            let next = (*self.head(at)).next;
            if before == at {
                return bucket.pop(next, mask);
            }
            while self.index_of((*self.head(before)).next) != at {
                before = self.index_of((*self.head(before)).next);
            }
            (*self.head(before)).next = next;
        }
    }

    /// Zeroes an entry from this word on.
    ///
    /// # Safety
    ///
    /// The buffer must have room for the entry.
    #[inline(always)]
    unsafe fn zero_words(self, at: usize, from: usize) {
        let words = self.head(at).cast::<u64>();
        for word in from..self.entry_words {
            // A plain loop would become a call of `memset`, which costs more than these few.
            // SAFETY: the entry has this word.
            unsafe { words.add(word).write_volatile(0) };
        }
    }

    /// Removes an entry. The others keep their order, but may get new numbers.
    #[inline]
    pub(crate) fn remove_at(self, heap: &mut Heap, at: usize) -> Outcome<()> {
        let Some((hash, _)) = self.hashed_entry(at) else {
            return Ok(());
        };
        // SAFETY: an entry that is no hole is in the chain of its hash.
        unsafe {
            self.unlink(at, hash);
            self.zero_words(at, 0);
        }
        let raw = self.raw_mut();
        raw.key_count -= 1;
        raw.version += 1;
        if at == 0 || at + 1 == self.entry_count() {
            self.drop_holes_at_ends();
        }
        if self.entry_count() > 2 * (self.len() + FIRST_CAPACITY) {
            return self.compact(heap, |_| {});
        }
        Ok(())
    }

    fn drop_holes_at_ends(self) {
        let is_hole = |at: &usize| self.entry(*at)[0] == 0;
        let len = self.entry_count();
        let leading = (0..len).take_while(is_hole).count();
        let trailing = (leading..len).rev().take_while(is_hole).count();

        let raw = self.raw_mut();
        raw.skipped += leading as u32;
        raw.entries.capacity -= leading;
        raw.entries.len -= leading + trailing;
        // SAFETY: these entries were in the buffer.
        raw.entries.items = unsafe { raw.entries.items.add(leading * self.entry_words * 8) };
    }

    /// Whether it is large, and so full that adding a key may make it anew.
    #[inline]
    pub(crate) fn may_take_long_to_add(self) -> bool {
        self.is_full() && self.raw().total() > PIECE_LEN
    }

    /// Whether it is large, and so near to half holes that a removal may compact it.
    #[inline]
    pub(crate) fn may_take_long_to_remove(self) -> bool {
        self.entry_count() > PIECE_LEN.max(2 * self.len())
    }
}
