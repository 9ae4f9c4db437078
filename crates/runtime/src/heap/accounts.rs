//! How much memory a program may have: what its limit allows, and what the system can spare.
//!
//! The heap's own allocations can fail, but the small ones that Rust makes all around it abort the
//! process when they do. So the heap stops growing while the system still has [`SPARE_BYTES`] to
//! give, which is enough to report the error and to go on to the next input.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::Heap;
use super::pool::SMALL_CHUNK_BYTES;
use crate::{FailureKind, Outcome};

/// It is above the size up to which glibc adapts to the blocks that are freed, so asking for it
/// does not change how later blocks are placed.
const SPARE_BYTES: usize = 33 << 20;
/// The system is asked about its spare memory each time so much has been taken from it.
const PROBE_INTERVAL: usize = 8 << 20;
/// What a REPL's input may allocate however full the heap is, unless the limit is tiny.
const INPUT_BYTES: usize = 64 << 10;
/// So many inputs in a row may each take a chunk of the spare memory.
const MAX_SPARE_CHUNKS_USED: u8 = 8;

/// Memory outside the heap that counts as part of it until this is dropped, on whichever thread.
pub(crate) struct Charge {
    total: Arc<AtomicUsize>,
    bytes: usize,
}

impl Heap {
    /// Fails unless so many more bytes could be allocated. A native asks before it builds a large
    /// Rust value, where a failed allocation would abort.
    pub(crate) fn check_room(&self, bytes: usize) -> Outcome<()> {
        self.check_limit(bytes)?;
        check_system_room(bytes)
    }

    /// How many more bytes the limit allows.
    #[inline]
    pub(crate) fn room(&self) -> usize {
        let Some(limit) = self.limit else {
            return usize::MAX;
        };
        limit.saturating_sub(self.bytes_against(limit))
    }

    pub(super) fn check_limit(&self, bytes: usize) -> Outcome<()> {
        if let Some(left) = self.allocations_left.get() {
            let left = left.checked_sub(1).ok_or(FailureKind::OutOfMemory)?;
            self.allocations_left.set(Some(left));
        }
        match self.limit {
            Some(limit) if self.bytes_against(limit).saturating_add(bytes) > limit => {
                Err(FailureKind::MemoryLimit { limit }.into())
            }
            _ => Ok(()),
        }
    }

    fn bytes_against(&self, limit: usize) -> usize {
        // What was in use at a commit is exempt only while the last collection found the live data
        // within the limit. Otherwise a loop of natives that commit could grow without end.
        let is_within = self.live.saturating_sub(self.allowance) <= limit;
        let exempt = self.bytes_at_commit.filter(|_| is_within).unwrap_or(0);
        (self.bytes_in_use() - exempt).saturating_sub(self.allowance)
    }

    /// Counts memory that is about to be allocated, until the next collection.
    pub(crate) fn charge(&mut self, bytes: usize) -> Outcome<()> {
        self.check_limit(bytes)?;
        self.note_growth(bytes)?;
        self.allocated += bytes;
        Ok(())
    }

    /// Counts memory that a Rust value owns, for as long as the result is kept.
    pub(crate) fn charge_external(&mut self, bytes: usize) -> Outcome<Charge> {
        self.charge(bytes)?;
        self.external.fetch_add(bytes, Relaxed);
        let total = self.external.clone();
        Ok(Charge { total, bytes })
    }

    /// Call it before taking so many more bytes from the system.
    pub(super) fn note_growth(&mut self, bytes: usize) -> Outcome<()> {
        let unprobed = self.unprobed.saturating_add(bytes);
        if unprobed < PROBE_INTERVAL {
            self.unprobed = unprobed;
            return Ok(());
        }
        probe(bytes)?;
        (self.unprobed, self.spare_chunks_used) = (0, 0);
        Ok(())
    }

    /// Whether the limit leaves too little for a REPL's input, or did for the last.
    pub(crate) fn is_nearly_full(&self) -> bool {
        self.allowance > 0 || self.room() < self.input_bytes()
    }

    /// Lets a REPL's next input allocate a little, beyond the limit or out of the system's spare
    /// memory if need be. Collect first if the heap [is nearly full](Self::is_nearly_full).
    pub(crate) fn make_room_for_input(&mut self) {
        let wanted = self.bytes_in_use() + self.input_bytes();
        self.allowance = self.limit.map_or(0, |limit| wanted.saturating_sub(limit));
        let one_chunk_left = PROBE_INTERVAL - SMALL_CHUNK_BYTES - 1;
        if self.unprobed > one_chunk_left && self.spare_chunks_used < MAX_SPARE_CHUNKS_USED {
            self.spare_chunks_used += 1;
            self.unprobed = one_chunk_left;
        }
    }

    fn input_bytes(&self) -> usize {
        self.limit.map_or(0, |limit| INPUT_BYTES.min(limit / 16))
    }

    pub(crate) fn set_limit(&mut self, limit: Option<usize>) {
        self.limit = limit;
        self.budget = self.budget.min(self.headroom());
    }

    /// Lets only so many more allocations succeed, or with `None` all of them.
    #[inline]
    pub(crate) fn ration_allocations(&mut self, count: Option<u64>) {
        self.allocations_left.set(count);
    }

    /// How much the limit leaves beside the data that the last collection kept.
    pub(super) fn headroom(&self) -> usize {
        let counted = self.live.saturating_sub(self.allowance);
        (self.limit).map_or(usize::MAX, |limit| limit.saturating_sub(counted))
    }

    /// Says that the work in progress cannot be retried after a collection. The bytes now in use may
    /// all be garbage, so until [`Self::end_commit`] they do not count against the limit.
    #[inline]
    pub(crate) fn commit(&mut self) {
        self.bytes_at_commit
            .get_or_insert(self.live + self.allocated);
    }

    /// Counts every byte again, and returns whether there had been a commit.
    #[inline]
    pub(crate) fn end_commit(&mut self) -> bool {
        self.bytes_at_commit.take().is_some()
    }
}

impl Charge {
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn absorb(&mut self, mut other: Self) {
        self.bytes += std::mem::take(&mut other.bytes);
    }

    pub(crate) fn shrink_to(&mut self, bytes: usize) {
        self.total.fetch_sub(self.bytes - bytes, Relaxed);
        self.bytes = bytes;
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes, Relaxed);
    }
}

/// Fails unless the system could give so many more bytes, whatever the program's limit is.
pub fn check_system_room(bytes: usize) -> Outcome<()> {
    // Less than this fits in what the heap leaves spare.
    if bytes < PROBE_INTERVAL / 2 {
        return Ok(());
    }
    probe(bytes)
}

/// The block is never touched, so it costs no memory and little time.
fn probe(bytes: usize) -> Outcome<()> {
    let layout = Layout::array::<u8>(bytes.saturating_add(SPARE_BYTES));
    let layout = layout.map_err(|_| FailureKind::OutOfMemory)?;
    // SAFETY: the size is not zero, and the block is freed with the layout that it was made with.
    unsafe {
        let block = std::hint::black_box(System.alloc(layout));
        if block.is_null() {
            return Err(FailureKind::OutOfMemory.into());
        }
        System.dealloc(block, layout);
    }
    #[cfg(unix)]
    probe_kernel()?;
    Ok(())
}

/// The allocator may have found its block among what is free in one thread's arena, which other
/// threads cannot count on. So the kernel must have a part of the spare memory too.
#[cfg(unix)]
fn probe_kernel() -> Outcome<()> {
    use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous, munmap};

    let (len, access) = (SPARE_BYTES / 2, ProtFlags::READ | ProtFlags::WRITE);
    // SAFETY: the mapping is new, and nothing else learns of it before it is removed.
    let mapped = unsafe {
        mmap_anonymous(std::ptr::null_mut(), len, access, MapFlags::PRIVATE)
            .and_then(|block| munmap(block, len))
    };
    mapped.map_err(|_| FailureKind::OutOfMemory.into())
}
