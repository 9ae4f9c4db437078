//! Cells too large for a page. Each is an allocation of its own, with its mark in front of it.
//!
//! This is known as a large-object space.

use std::alloc::{self, Layout};
use std::ptr::NonNull;

#[repr(C, align(16))]
struct Head {
    bytes: usize,
    /// Where it is in [`LargeCells::all`].
    index: u32,
    is_marked: bool,
}

#[derive(Default)]
pub(super) struct LargeCells {
    all: Vec<NonNull<Head>>,
}

fn layout(bytes: usize) -> Option<Layout> {
    Layout::from_size_align(bytes.checked_add(size_of::<Head>())?, align_of::<Head>()).ok()
}

/// The mark of a large cell.
///
/// # Safety
///
/// The address must be the start of a live large cell.
#[inline]
pub(super) unsafe fn mark_of<'a>(cell: NonNull<u8>) -> &'a mut bool {
    // SAFETY: the head is right before the cell.
    unsafe { &mut cell.cast::<Head>().sub(1).as_mut().is_marked }
}

impl LargeCells {
    pub(super) fn allocate(&mut self, bytes: usize) -> Option<NonNull<u8>> {
        let index = u32::try_from(self.all.len()).ok()?;
        self.all.try_reserve(1).ok()?;
        // SAFETY: the layout's size is not zero, and includes the head.
        unsafe {
            let head = NonNull::new(alloc::alloc(layout(bytes)?))?.cast::<Head>();
            head.write(Head {
                bytes,
                index,
                is_marked: false,
            });
            self.all.push(head);
            Some(head.add(1).cast())
        }
    }

    /// Resizes a cell, in place if the system can. On failure the cell is as it was.
    ///
    /// # Safety
    ///
    /// It must be one of these cells, and on success the old address must not be used again.
    pub(super) unsafe fn resize(&mut self, cell: NonNull<u8>, bytes: usize) -> Option<NonNull<u8>> {
        // SAFETY: the head is right before the cell, and knows the size that it was allocated with.
        unsafe {
            let old = cell.cast::<Head>().sub(1);
            let moved = alloc::realloc(
                old.as_ptr().cast(),
                layout(old.as_ref().bytes)?,
                layout(bytes)?.size(),
            );
            let mut head = NonNull::new(moved)?.cast::<Head>();
            head.as_mut().bytes = bytes;
            self.all[head.as_ref().index as usize] = head;
            Some(head.add(1).cast())
        }
    }

    pub(super) fn sizes(&self) -> impl Iterator<Item = usize> {
        // SAFETY: every head in the list is live.
        self.all.iter().map(|head| unsafe { head.as_ref() }.bytes)
    }

    pub(super) fn clear_marks(&mut self) {
        for head in &mut self.all {
            // SAFETY: every head in the list is live.
            unsafe { head.as_mut().is_marked = false };
        }
    }

    /// Frees the unmarked cells and unmarks the others. Returns the size of those that are kept.
    ///
    /// With a `poison`, each cell is filled with that byte before it is freed.
    pub(super) fn sweep(&mut self, poison: Option<u8>) -> usize {
        let (mut kept, mut kept_bytes) = (0, 0);
        self.all.retain_mut(|pointer| {
            // SAFETY: every head in the list is live.
            let head = unsafe { pointer.as_mut() };
            let bytes = head.bytes;
            if std::mem::take(&mut head.is_marked) {
                head.index = kept;
                kept += 1;
                kept_bytes += bytes;
                return true;
            }
            let layout = layout(bytes).expect("the cell was allocated with this layout");
            // SAFETY: nothing refers to the cell, and it leaves the list now.
            unsafe {
                if let Some(poison) = poison {
                    pointer.add(1).cast::<u8>().write_bytes(poison, bytes);
                }
                alloc::dealloc(pointer.as_ptr().cast(), layout);
            }
            false
        });
        kept_bytes
    }
}

impl Drop for LargeCells {
    fn drop(&mut self) {
        // Between collections nothing is marked.
        self.sweep(None);
    }
}
