//! Cells too large for a page. Each is an allocation of its own, with its mark in front of it.
//!
//! This is known as a large-object space. The cells are listed in the order in which they were made,
//! so the young ones are last. Sweeping moves the survivors down the list, and may stop at any cell:
//!
//! ```text
//! │ kept │ kept │ gap │ gap │ unswept │ unswept │ made since marking ended │
//!               ▲ old       ▲ unswept.start     ▲ unswept.end
//! ```

use std::alloc::{self, Layout};
use std::ops::Range;
use std::ptr::NonNull;

use super::CollectionKind;
use super::pace::Work;
use super::system::{advise_huge_pages, expect_reuse};

/// What it takes to look at the mark of a cell.
const CELL_WORK: usize = 8;
/// A program that drops a cell of this size is likely to make another.
const REUSED_BYTES: usize = 64 << 10;

#[repr(C, align(16))]
struct Head {
    bytes: usize,
    /// Where it is in [`LargeCells::all`].
    index: u32,
    is_marked: bool,
}

#[derive(Default)]
pub(super) struct LargeCells {
    all: Vec<Option<NonNull<Head>>>,
    /// So many of the first have survived a collection.
    old: usize,
    /// So many of the first may still have the marks of the last major collection.
    uncleared: usize,
    unswept: Range<usize>,
}

fn layout(bytes: usize) -> Option<Layout> {
    Layout::from_size_align(bytes.checked_add(size_of::<Head>())?, align_of::<Head>()).ok()
}

/// # Safety
///
/// The address must be the start of a large cell that has not been freed.
#[inline]
unsafe fn head_of<'a>(cell: NonNull<u8>) -> &'a mut Head {
    // SAFETY: the head is right before the cell.
    unsafe { cell.cast::<Head>().sub(1).as_mut() }
}

/// # Safety
///
/// As for [`head_of`].
pub(super) unsafe fn is_marked(cell: NonNull<u8>) -> bool {
    // SAFETY: passed on from the caller.
    unsafe { head_of(cell) }.is_marked
}

/// Returns the size of the cell, if it was unmarked until now.
///
/// # Safety
///
/// As for [`head_of`].
#[inline]
pub(super) unsafe fn set_mark(cell: NonNull<u8>) -> Option<usize> {
    // SAFETY: passed on from the caller.
    let head = unsafe { head_of(cell) };
    (!std::mem::replace(&mut head.is_marked, true)).then_some(head.bytes)
}

impl LargeCells {
    pub(super) fn allocate(&mut self, bytes: usize) -> Option<NonNull<u8>> {
        let index = u32::try_from(self.all.len()).ok()?;
        self.all.try_reserve(1).ok()?;
        let layout = layout(bytes)?;
        // SAFETY: the layout's size is not zero, and includes the head.
        unsafe {
            let head = NonNull::new(alloc::alloc(layout))?.cast::<Head>();
            advise_huge_pages(head.cast(), layout.size());
            head.write(Head {
                bytes,
                index,
                is_marked: false,
            });
            self.all.push(Some(head));
            Some(head.add(1).cast())
        }
    }

    /// Resizes a cell, in place if the system can. It keeps its mark. On failure it is as it was.
    ///
    /// # Safety
    ///
    /// It must be one of these cells, and on success the old address must not be used again.
    pub(super) unsafe fn resize(&mut self, cell: NonNull<u8>, bytes: usize) -> Option<NonNull<u8>> {
        let size = layout(bytes)?.size();
        // SAFETY: the head is right before the cell, and knows the size that it was allocated with.
        unsafe {
            let old = cell.cast::<Head>().sub(1);
            let moved = alloc::realloc(old.as_ptr().cast(), layout(old.as_ref().bytes)?, size);
            let mut head = NonNull::new(moved)?.cast::<Head>();
            advise_huge_pages(head.cast(), size);
            head.as_mut().bytes = bytes;
            self.all[head.as_ref().index as usize] = Some(head);
            Some(head.add(1).cast())
        }
    }

    pub(super) fn begin_clearing(&mut self) {
        self.uncleared = self.all.len();
    }

    /// Returns whether no mark is left.
    pub(super) fn clear_marks(&mut self, work: &mut Work) -> bool {
        while self.uncleared > 0 && work.left() > 0 {
            self.uncleared -= 1;
            if let Some(head) = &mut self.all[self.uncleared] {
                // SAFETY: no head in the list has been freed.
                unsafe { head.as_mut().is_marked = false };
            }
            work.spend(CELL_WORK);
        }
        self.uncleared == 0
    }

    pub(super) fn begin_sweeping(&mut self, kind: CollectionKind) {
        if kind != CollectionKind::Minor {
            self.old = 0;
        }
        self.unswept = self.old..self.all.len();
    }

    /// Frees unmarked cells, and returns whether all of those are freed. With a `poison`, each is
    /// first filled with that byte.
    pub(super) fn sweep(&mut self, work: &mut Work, poison: Option<u8>) -> bool {
        while work.left() > 0
            && let Some(at) = self.unswept.next()
            && let Some(head) = self.all[at].take()
        {
            work.spend(CELL_WORK);
            // SAFETY: the cell was in the list. If it has no mark, nothing refers to it.
            unsafe {
                if head.as_ref().is_marked {
                    self.put(self.old, head);
                    self.old += 1;
                    continue;
                }
                let bytes = head.as_ref().bytes;
                if let Some(poison) = poison {
                    head.add(1).cast::<u8>().write_bytes(poison, bytes);
                }
                if bytes >= REUSED_BYTES {
                    expect_reuse();
                }
                free(head);
                work.spend_on_release(bytes);
            }
        }
        if !self.unswept.is_empty() {
            return false;
        }
        self.all.drain(self.old..self.unswept.end);
        self.unswept = self.old..self.old;
        for at in self.old..self.all.len() {
            self.all[at].into_iter().for_each(|head| self.put(at, head));
        }
        true
    }

    fn put(&mut self, at: usize, mut head: NonNull<Head>) {
        // SAFETY: no head that belongs in the list has been freed.
        unsafe { head.as_mut().index = at as u32 };
        self.all[at] = Some(head);
    }
}

impl Drop for LargeCells {
    fn drop(&mut self) {
        for &head in self.all.iter().flatten() {
            // SAFETY: each cell is in the list once, and its heap is gone.
            unsafe { free(head) };
        }
    }
}

/// # Safety
///
/// The cell must not be used again.
unsafe fn free(head: NonNull<Head>) {
    // SAFETY: the head knows the size that the cell was allocated with.
    unsafe {
        let layout = layout(head.as_ref().bytes).expect("the cell was allocated with this layout");
        alloc::dealloc(head.as_ptr().cast(), layout);
    }
}
