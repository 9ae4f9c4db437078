//! The changes that go over a whole map: growing, compacting, clearing and copying it.
//!
//! The buckets and chains are only an index, which can be made from the entries alone. Making it
//! takes long for a large map, so a stop may cut that short. The next run then makes it first.

use std::mem::MaybeUninit;
use std::ops::Range;

use super::{BUCKETS_PER_ENTRY, Bucket, FIRST_CAPACITY, Head, Map, buffer_bytes};
use crate::piecewise::{self, PIECE_BYTES, PIECE_LEN};
use crate::{FailureKind, Heap, List, Outcome, StopFlag};

/// What the buckets hold when a map is about to be indexed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Buckets {
    Empty,
    Stale,
}

impl Heap {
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
    /// Compacts the entries if many are holes, and otherwise doubles the buffer.
    #[inline(never)]
    pub(super) fn make_room(self, heap: &mut Heap) -> Outcome<()> {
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
            unsafe { *self.bucket(hash) = Bucket::EMPTY };
        }
    }

    fn buckets_mut(self) -> &'a mut [MaybeUninit<Bucket>] {
        let (raw, count) = (self.raw(), self.raw().total() * BUCKETS_PER_ENTRY);
        if count == 0 {
            return &mut [];
        }
        // SAFETY: the buffer ends with so many buckets, and each caller drops this at once.
        unsafe { std::slice::from_raw_parts_mut(raw.buckets.cast().as_ptr(), count) }
    }

    /// Closes the holes, with any that `make_holes` adds while the map has no index.
    pub(super) fn compact(self, heap: &mut Heap, make_holes: impl FnOnce(&Heap)) -> Outcome<()> {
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
                .chunks_mut(PIECE_BYTES / size_of::<Bucket>())
            {
                poll()?;
                piece.fill(MaybeUninit::new(Bucket::EMPTY));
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
                // As in `zero_words`, a call of `memmove` would cost more than these few.
                for word in 0..self.entry_words {
                    to.add(word).write_volatile(self.head(at).add(word).read());
                }
                to = to.add(self.entry_words);
            }
        }
        to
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

    pub(crate) fn clear(self) {
        if self.is_sparse() {
            self.empty_used_buckets();
        } else {
            self.buckets_mut().fill(MaybeUninit::new(Bucket::EMPTY));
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
