//! A collection: mark from the roots, drop what dead objects own, and sort the pages for the
//! allocator, which sweeps each when it gets to it.
//!
//! The work is proportional to the live data, so the next collection is put off until at least as
//! much again has been allocated. With 1 MiB live it comes after 2 MiB, and with 100 MiB after 108.
//! That makes the cost of collecting a constant for each byte that is allocated.

use std::sync::atomic::Ordering::Relaxed;

use super::{CLASS_COUNT, Heap, MIN_BUDGET, Marker, POISON, Page, PageList, PageTable, Run};
use crate::object::RawOpaque;
use crate::{Failure, Obj, Outcome, StopFlag};

/// Up to this much live data, collect-always means every allocation.
const ALWAYS_BELOW: usize = 64 * 1024;
/// Clearing, counting and sorting the marks of a page take about as long as marking so many bytes.
const PAGE_WORK: usize = 1024;
const TRIM_ABOVE: usize = 40 * 1024;

impl Heap {
    /// It fails if the flag is raised meanwhile, or if there is no memory to mark with. Nothing is
    /// freed then, and the heap stays usable.
    #[inline(never)]
    pub(crate) fn collect(
        &mut self,
        flag: Option<&StopFlag>,
        roots: impl FnOnce(&mut Marker),
    ) -> Outcome<()> {
        let mut report = self.watcher.is_some().then(|| self.begin_report());
        self.collections += 1;
        self.pool.pages().for_each(Page::clear_marks);
        let mut marker = Marker::new(self.pool.table());
        marker.root_starts = report.is_some().then(Vec::new);
        roots(&mut marker);
        self.mark_roots(&mut marker);
        self.release_unused_pins();
        for pin in &self.pins {
            marker.mark(pin.string);
        }
        self.ascii_strings.iter().for_each(|&it| marker.mark(it));
        let root_work = marker.root_work;
        let marked = match &mut report {
            Some(report) => report.trace(&mut marker, &self.shapes, flag),
            None => marker.trace(&self.shapes, flag, |_| {}),
        };
        let marked = marked.inspect_err(|failure| self.abandon_collection(failure));
        let freed_labels = marked.map(|()| {
            if !marker.inner_roots.is_empty() {
                self.revoke_unmarked_roots(&marker.pages);
            }
            let labels = self.take_unmarked_labels(&marker.pages);
            self.free_unmarked(&marker.pages, root_work);
            labels
        });
        if let Some(report) = report {
            self.end_report(report, &freed_labels);
        }
        freed_labels.map(drop)
    }

    fn free_unmarked(&mut self, pages: &PageTable, root_work: usize) {
        let owned = self.finalize_unmarked(pages) + self.external.load(Relaxed);
        let poison = self.is_collect_always.then_some(POISON);
        let (small, held_pages) = self.pool.survey();
        self.live = small + owned + self.large.sweep(poison);
        self.allocated = 0;
        // A few survivors can hold many pages, each of which every later collection looks at.
        let heap_work = match self.is_collect_always {
            true => self.live,
            false => self.live.max(held_pages * PAGE_WORK),
        };
        self.budget = self.next_budget(heap_work + root_work);
        // Enough for the time until the next collection, with some to spare.
        self.sort_pages(self.budget.max(MIN_BUDGET).saturating_mul(2));
    }

    pub(crate) fn is_worth_trimming(&self) -> bool {
        (TRIM_ABOVE..2 * MIN_BUDGET).contains(&self.bytes_in_use())
    }

    /// The marks no longer tell which cells are free, so the pages in use count as full until the
    /// next collection.
    #[cold]
    fn abandon_collection(&mut self, failure: &Failure) {
        self.sweeps = Default::default();
        self.large.clear_marks();
        self.budget = match failure.is_memory() {
            // It would fail again at once, and keep code that frees memory from running.
            true => self.allocated + MIN_BUDGET,
            false => 0,
        };
    }

    /// How much to allocate before collecting again, so that the work of marking is amortised.
    fn next_budget(&self, work: usize) -> usize {
        let budget = if self.is_collect_always {
            if work < ALWAYS_BELOW { 0 } else { work / 8 }
        } else {
            // A small heap may triple, where time matters more than space. A large one doubles.
            MIN_BUDGET.max(work + work.min(8 << 20))
        };
        budget.min(self.headroom())
    }

    /// Returns the bytes that the surviving objects own outside the heap.
    fn finalize_unmarked(&mut self, pages: &PageTable) -> usize {
        let mut owned = 0;
        self.finalizable.retain(|&object| {
            // SAFETY: these objects are small, and none is overwritten before it leaves this list.
            unsafe {
                let (word, bit) = pages.mark_of(object.cast());
                let is_live = *word & bit != 0;
                if is_live {
                    owned += object.tag() as usize;
                } else {
                    finalize(object);
                }
                is_live
            }
        });
        owned
    }

    /// Empty chunks go back to the system, once so many bytes of empty pages have been kept. Nothing
    /// must have been allocated since the last collection, which must have succeeded.
    pub(crate) fn sort_pages(&mut self, spare_bytes: usize) {
        self.runs = [Run::EMPTY; CLASS_COUNT];
        self.sweeps = Default::default();
        if self.is_collect_always {
            self.pool.pages().for_each(Page::poison);
        }
        self.pool.release_unmarked(spare_bytes);
        let mut empty = PageList::default();
        // The page that is pushed last is taken first, so this uses the oldest first.
        for page in self.pool.pages().rev() {
            match page.marked_bytes() {
                0 => empty.push(page),
                _ => self.sweeps[usize::from(page.class())].pages.push(page),
            }
        }
        self.pool.empty = empty;
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        for object in self.finalizable.drain(..) {
            // SAFETY: the pages are freed only after this, and the object is never used again.
            unsafe { finalize(object) };
        }
        self.hand_over_to_pins();
    }
}

/// # Safety
///
/// The object must be an intact opaque value that is never used again.
unsafe fn finalize(object: Obj<'_>) {
    // SAFETY: the value is moved out once.
    let value = unsafe { object.cast::<RawOpaque>().read() }.value;
    // A panic in the host's `Drop` has been reported by its hook, and belongs to no statement.
    let _ = crate::host::catch(|| drop(value));
}
