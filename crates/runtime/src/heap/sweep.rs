//! Sweeping: hands the memory of unmarked cells back to the allocator.
//!
//! No dead object is touched, unless it owns a Rust value. A page is swept by copying its marks to
//! its map of the cells in use, and is then filed by how much of it is free:
//!
//! ```text
//! all of it            with the empty pages, for any size class
//! a sixteenth or more  with its size class
//! less                 nowhere, until the next major collection
//! ```
//!
//! A minor collection sweeps only what has been allocated from since the last collection. A major
//! one sweeps everything, a few chunks in each increment, and gives spare ones back to the system.

use std::mem;
use std::sync::atomic::Ordering::Relaxed;

use super::pace::{MIN_NURSERY, Work};
use super::{CollectionKind, Heap, Marker, POISON, Page, PageList, PageTable};
use crate::Obj;
use crate::object::RawOpaque;

/// A page with a smaller share of free cells is not worth allocating from.
const MIN_FREE_SHARE: usize = 16;
const TRIM_ABOVE: usize = 40 * 1024;

/// The opaque values, which must be dropped.
#[derive(Default)]
pub(super) struct Finalizable {
    pub(super) objects: Vec<Obj<'static>>,
    /// So many of the first have survived a collection, and own so many bytes outside the heap.
    old_count: usize,
    old_bytes: usize,
}

impl Heap {
    /// Call it once all that is live is marked.
    pub(super) fn begin_sweeping(&mut self, marker: &Marker) {
        let kind = self.collector.kind;
        if !marker.inner_roots.is_empty() {
            self.revoke_unmarked_roots(&marker.pages);
        }
        self.retire_runs();
        self.report_survivors(&marker.pages);
        self.cells = self.collector.marked;
        self.collector.totals.remembered += mem::take(&mut self.collector.remembered);
        let owned = self.finalizable.drop_unmarked(&marker.pages, kind);
        self.note_survivors(self.cells.bytes + owned + self.external.load(Relaxed));
        self.large.begin_sweeping(kind);
        match kind {
            CollectionKind::Minor => self.sweep_used_pages(),
            _ => self.begin_sweeping_all_pages(self.wanted_spare_bytes()),
        }
    }

    /// Returns whether all is swept.
    pub(super) fn sweep(&mut self, work: &mut Work) -> bool {
        while work.left() > 0 && self.sweep_chunk(work) {}
        let poison = self.is_stressed().then_some(POISON);
        self.pool.is_swept() && self.large.sweep(work, poison)
    }

    pub(crate) fn is_worth_trimming(&self) -> bool {
        (TRIM_ABOVE..2 * MIN_NURSERY).contains(&self.bytes_in_use())
    }

    /// Gives every empty chunk back to the system. A full collection must have just succeeded.
    pub(crate) fn release_empty_chunks(&mut self) {
        self.begin_sweeping_all_pages(0);
        self.sweep(&mut { Work::UNLIMITED });
    }

    fn sweep_used_pages(&mut self) {
        let mut used = mem::take(&mut self.used_pages);
        for class in &mut self.classes {
            class.pages.pop().into_iter().for_each(|it| used.push(it));
            class.next_cell = 0;
        }
        used.iter().for_each(|page| self.sweep_page(page));
    }

    fn begin_sweeping_all_pages(&mut self, spare_bytes: usize) {
        (self.classes, self.used_pages) = Default::default();
        let short_pages = self.pool.begin_sweeping(spare_bytes);
        // Pages may still be cut from the last chunk, and those must not be swept.
        self.sweep_chunk(&mut { Work::UNLIMITED });
        short_pages.iter().for_each(|page| self.sweep_page(page));
    }

    /// Returns whether there was one.
    fn sweep_chunk(&mut self, work: &mut Work) -> bool {
        let pages = self.pool.next_unswept_chunk(work);
        let unswept = pages.into_iter().flat_map(PageList::iter);
        unswept.for_each(|page| self.sweep_page(page));
        pages.is_some()
    }

    fn sweep_page(&mut self, page: Page) {
        page.free_unmarked();
        if self.is_stressed() {
            page.poison();
        }
        let free_cells = page.unmarked_count();
        if free_cells == page.cell_count() && !page.is_short() {
            self.pool.empty.push(page);
        } else if free_cells * MIN_FREE_SHARE >= page.cell_count() {
            self.classes[usize::from(page.class())].add(page);
        }
    }
}

impl Finalizable {
    /// Returns the bytes that the surviving objects own outside the heap.
    fn drop_unmarked(&mut self, pages: &PageTable, kind: CollectionKind) -> usize {
        if kind != CollectionKind::Minor {
            (self.old_count, self.old_bytes) = (0, 0);
        }
        let dead = self.objects.extract_if(self.old_count.., |object| {
            // SAFETY: these objects are small, and none is overwritten before it leaves this list.
            let is_live = unsafe { pages.mark_of(object.cast()) }.is_set();
            if is_live {
                self.old_bytes += object.tag() as usize;
            }
            !is_live
        });
        // SAFETY: nothing refers to them, and they have left the list.
        dead.for_each(|object| unsafe { finalize(object) });
        self.old_count = self.objects.len();
        self.old_bytes
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        for object in self.finalizable.objects.drain(..) {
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
