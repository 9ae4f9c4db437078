//! When the collector works, on what, and how much.
//!
//! Its clock is the bytes that the program allocates. With a million objects in 100 MiB:
//!
//! ```text
//! every 0.5 to 4 MiB          a minor collection begins
//! once 25 MiB have survived   a major one begins instead
//! every 128 KiB, during one   an increment follows 32,768 references, which lead to about 1 MiB
//! ```
//!
//! A major collection takes time in proportion to the live data, and so does the wait for the next.
//! That makes the cost of collecting a constant for each byte that is allocated.

use super::{CollectionKind, Heap};
use crate::Failure;

/// The least that is allocated between collections. A small heap stays in the processor's cache.
pub(super) const MIN_NURSERY: usize = 512 << 10;
/// The most, unless the roots take long to find.
pub(super) const MAX_NURSERY: usize = 4 << 20;
/// Between those two, it is so much for each reference that the last minor collection followed, or
/// each byte that it promoted. Where nearly everything dies at once, a longer wait would gain nothing.
const NURSERY_PER_REFERENCE: usize = 1024;
const NURSERY_PER_BYTE: usize = 4;
/// Between major collections the old objects may grow by so much for each cell that the last one
/// kept, since the cells are what takes time. The first is for a small heap, where time matters more
/// than space, up to [`SMALL_GROWTH`] in all.
const GROWTH_PER_CELL: [usize; 2] = [128, 24];
const SMALL_GROWTH: usize = 24 << 20;
/// Old garbage is looked for at the latest when so many times its size has been allocated.
const MAX_TURNOVER: usize = 32;

/// A full collection comes before a block of at least this size, if it takes less time than filling
/// the block does: there must be so many bytes for each old cell, of which there must be few.
const LARGE_BLOCK: usize = 1 << 20;
const BLOCK_BYTES_PER_CELL: usize = 32;
const FEW_CELLS: usize = 128 << 10;

/// What is allocated between two increments.
const STEP_BYTES: usize = 128 << 10;
const STEP_WORK: usize = 32 << 10;
/// After a large allocation, an increment makes up for so many at most.
const MAX_STEPS_AT_ONCE: usize = 4;
/// The elements in a slice of a list or a map.
const SLICE_LEN: usize = 512;
/// The references in all the objects that are remembered between two collections.
const REMEMBERED_SLOTS: usize = 64 << 10;

/// Up to this much live data, collect-always means every allocation.
const ALWAYS_BELOW: usize = 64 << 10;
/// While the barrier is checked, these take the place of the sizes above, so that small programs
/// meet every case.
const CHECKED_SLICE_LEN: usize = 2;
const CHECKED_REMEMBERED_SLOTS: usize = 8;
const CHECKED_MAJOR_EVERY: u64 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Normal,
    CollectAlways,
    CheckBarrier,
}

pub(super) struct Pace {
    pub(super) mode: Mode,
    /// What finding the roots last cost, as a number of bytes that take as long to mark.
    pub(super) root_work: usize,
    /// The bytes and the cells that the last major collection kept, and the bytes allocated since.
    live_after_major: usize,
    cells_after_major: usize,
    allocated_since_major: usize,
    /// What the last minor collection called for.
    wanted_nursery: usize,
    /// How much had been allocated when this collection began, and at its last increment.
    allocated_at_start: usize,
    allocated_at_increment: usize,
    increments: usize,
    /// The references that it has followed.
    pub(super) references: usize,
}

/// What an increment may still do. A unit is about the time that it takes to follow one reference.
pub(super) struct Work(isize);

impl Work {
    pub(super) const UNLIMITED: Self = Self(isize::MAX);

    pub(super) fn left(&self) -> usize {
        self.0.max(0) as usize
    }

    pub(super) fn spend(&mut self, units: usize) {
        self.0 = self.0.saturating_sub_unsigned(units);
    }

    pub(super) fn add(&mut self, units: usize) {
        self.0 = self.0.max(0).saturating_add_unsigned(units);
    }

    /// Pays for giving memory back to the system.
    pub(super) fn spend_on_release(&mut self, bytes: usize) {
        self.spend(bytes / 512);
    }
}

impl Pace {
    pub(super) fn new() -> Self {
        Self {
            mode: Mode::Normal,
            root_work: 0,
            live_after_major: 0,
            cells_after_major: 0,
            allocated_since_major: 0,
            wanted_nursery: MAX_NURSERY,
            allocated_at_start: 0,
            allocated_at_increment: 0,
            increments: 0,
            references: 0,
        }
    }

    pub(super) fn begin(&mut self, allocated: usize) {
        (self.allocated_at_start, self.allocated_at_increment) = (allocated, allocated);
        (self.increments, self.references) = (0, 0);
    }

    pub(super) fn slice_len(&self) -> usize {
        match self.mode {
            Mode::CheckBarrier => CHECKED_SLICE_LEN,
            _ => SLICE_LEN,
        }
    }
}

impl Heap {
    pub(crate) fn set_mode(&mut self, mode: Mode, is_on: bool) {
        if is_on {
            self.collector.pace.mode = mode;
            self.retire_runs();
            self.budget = 0;
        } else if self.collector.pace.mode == mode {
            self.collector.pace.mode = Mode::Normal;
        }
    }

    /// Whether each allocation is to be a safepoint, and what is freed is to be overwritten.
    pub(super) fn is_stressed(&self) -> bool {
        self.collector.pace.mode != Mode::Normal
    }

    /// Whether an increment is due.
    #[inline]
    pub(crate) fn wants_collection(&self) -> bool {
        self.allocated > self.budget
            || (self.budget == 0 && self.collector.pace.mode == Mode::CollectAlways)
    }

    /// At the memory limit, the program may go on only if it is within that once all garbage is gone.
    pub(super) fn needs_full(&self) -> bool {
        self.collector.pace.mode == Mode::CollectAlways || self.allocated >= self.headroom()
    }

    /// Whether a block would add much to the heap, and a full collection would be quick.
    pub(crate) fn is_worth_collecting_before(&self, bytes: usize) -> bool {
        if bytes < LARGE_BLOCK.max(self.bytes_in_use() / 4) {
            return false;
        }
        let pace = &self.collector.pace;
        // While a major collection is under way, only some of the old cells have marks.
        let old_cells = self.collector.marked.count.max(pace.cells_after_major);
        let cells = old_cells + pace.root_work / BLOCK_BYTES_PER_CELL;
        cells <= FEW_CELLS.min(bytes / BLOCK_BYTES_PER_CELL)
    }

    pub(super) fn next_kind(&self) -> CollectionKind {
        let pace = &self.collector.pace;
        let is_major_due = match pace.mode {
            Mode::CheckBarrier => self.collections().is_multiple_of(CHECKED_MAJOR_EVERY),
            _ => {
                let old_work = (self.live + pace.root_work).max(MIN_NURSERY / 2);
                // What has been allocated past the nursery is a large object, which is likely to live.
                let old = self.live + self.allocated.saturating_sub(self.budget);
                old >= self.major_threshold()
                    || pace.allocated_since_major / MAX_TURNOVER >= old_work
            }
        };
        match is_major_due {
            true => CollectionKind::Major,
            false => CollectionKind::Minor,
        }
    }

    pub(super) fn next_work(&mut self) -> Work {
        let pace = &mut self.collector.pace;
        pace.increments += 1;
        if pace.mode == Mode::CheckBarrier {
            return Work(pace.increments as isize);
        }
        let since_last = self.allocated.saturating_sub(pace.allocated_at_increment);
        let steps = (since_last / STEP_BYTES).clamp(1, MAX_STEPS_AT_ONCE);
        // A program can outrun the marker, with large objects or by refilling long lists. So the
        // work doubles each time that it has allocated another quarter of the heap meanwhile.
        let since_start = self.allocated.saturating_sub(pace.allocated_at_start);
        let doublings = since_start / (self.live / 4).max(MAX_NURSERY);
        let factor = 2_usize.saturating_pow(doublings.min(64) as u32);
        Work(((steps * STEP_WORK).saturating_mul(factor)).min(isize::MAX as usize) as isize)
    }

    /// Call it when marking has ended, and has found so many bytes live.
    pub(super) fn note_survivors(&mut self, live: usize) {
        let collector = &mut self.collector;
        let pace = &mut collector.pace;
        pace.allocated_since_major = pace.allocated_since_major.saturating_add(self.allocated);
        if collector.kind != CollectionKind::Minor {
            (pace.live_after_major, pace.allocated_since_major) = (live, 0);
            pace.cells_after_major = self.cells.count;
            // It says nothing of the young objects, so the next minor one comes early to find out.
            pace.wanted_nursery = pace.wanted_nursery.min(MAX_NURSERY / 2);
        } else {
            let for_work = pace.references.saturating_mul(NURSERY_PER_REFERENCE);
            let for_bytes = live
                .saturating_sub(self.live)
                .saturating_mul(NURSERY_PER_BYTE);
            pace.wanted_nursery = for_work.max(for_bytes);
        }
        (self.live, self.allocated) = (live, 0);
        pace.allocated_at_start = 0;
        collector.remembered_room = match pace.mode {
            Mode::CheckBarrier => CHECKED_REMEMBERED_SLOTS,
            _ => REMEMBERED_SLOTS,
        };
    }

    /// The free memory that is likely to be used before the next major collection has ended.
    pub(super) fn wanted_spare_bytes(&self) -> usize {
        let growth = self.major_threshold().saturating_sub(self.live);
        growth.saturating_add(2 * self.nursery_bytes())
    }

    pub(super) fn rest_until_next_increment(&mut self) {
        let step = if self.is_stressed() { 0 } else { STEP_BYTES };
        self.collector.pace.allocated_at_increment = self.allocated;
        self.budget = (self.allocated + step).min(self.headroom());
    }

    pub(super) fn rest_until_next_collection(&mut self) {
        let work = self.live + self.collector.pace.root_work;
        let budget = match self.collector.pace.mode {
            Mode::Normal => self.nursery_bytes(),
            Mode::CollectAlways if work < ALWAYS_BELOW => 0,
            // Each collection of these two traces everything.
            Mode::CollectAlways | Mode::CheckBarrier => work / 8,
        };
        self.budget = budget.min(self.headroom());
    }

    pub(super) fn rest_after_failure(&mut self, failure: &Failure) {
        self.budget = match failure.is_memory() {
            // It would fail again at once, and keep code that frees memory from running.
            true => self.allocated + MIN_NURSERY,
            false => 0,
        };
    }

    /// How much to allocate before the next collection. Each one finds all the roots.
    fn nursery_bytes(&self) -> usize {
        let for_roots = self.collector.pace.root_work.saturating_mul(2);
        let for_objects = (self.collector.pace.wanted_nursery).min(self.live.saturating_mul(2));
        for_objects.clamp(MIN_NURSERY, MAX_NURSERY).max(for_roots)
    }

    /// The size of the old objects at which a major collection is due.
    fn major_threshold(&self) -> usize {
        let pace = &self.collector.pace;
        let live = pace.live_after_major;
        let [small, large] = GROWTH_PER_CELL.map(|it| pace.cells_after_major.saturating_mul(it));
        let growth = small.min(SMALL_GROWTH).max(large);
        let growth = growth.clamp(live / 4, live).max(MIN_NURSERY);
        // It should end before the limit is reached, which would take a full one.
        let room = (self.limit).map_or(usize::MAX, |limit| limit.saturating_sub(live));
        live + growth.min(room / 2)
    }
}
