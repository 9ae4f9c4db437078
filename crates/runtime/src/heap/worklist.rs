//! What the marker has still to look at. It lasts from one increment to the next.
//!
//! It is a stack of references, so the depth of the data does not matter. A long list is scanned a
//! slice at a time, so its length does not matter either:
//!
//! ```text
//! pending: [list]             slices: []              visit the list, of 2,000 elements
//! pending: [e1999 … e1488]    slices: [(list, 1488)]  visit each of those, and all they lead to
//! pending: []                 slices: [(list, 1488)]  go on with the 512 elements before that
//! ```
//!
//! The scan goes from the end, so code may close a gap in a list or a map between two increments: an
//! element that moves towards the start never slips behind the scan.

use std::ptr::NonNull;

use crate::Obj;
use crate::list::RawList;
use crate::shape::Shape;

/// The stack grows by at least so many words.
const MIN_GROWTH: usize = 256;

#[derive(Default)]
pub(super) struct Worklist {
    pub(super) pending: Vec<u64>,
    /// Lists and maps, each with the number of its elements that have not been scanned.
    pub(super) slices: Vec<(Obj<'static>, usize)>,
    /// Whether something has been left out for lack of memory, so that the marks cannot be trusted.
    pub(super) has_overflowed: bool,
}

impl Worklist {
    pub(super) fn is_empty(&self) -> bool {
        self.pending.is_empty() && self.slices.is_empty()
    }

    #[inline(always)]
    pub(super) fn has_slices(&self) -> bool {
        !self.slices.is_empty()
    }

    /// Null is ignored.
    #[inline(always)]
    pub(super) fn push(&mut self, word: u64) {
        if word != 0 && (self.pending.len() < self.pending.capacity() || self.grow()) {
            self.pending.push(word);
        }
    }

    /// Returns whether there is room for another word.
    #[cold]
    fn grow(&mut self) -> bool {
        self.has_overflowed = self.has_overflowed || self.pending.try_reserve(MIN_GROWTH).is_err();
        !self.has_overflowed
    }

    /// # Safety
    ///
    /// The address must be that of the slots of one record, element or entry of this shape.
    #[inline(always)]
    pub(super) unsafe fn push_slots(&mut self, slots: NonNull<u8>, shape: &Shape) {
        for &slot in &shape.refs {
            // SAFETY: the shape has this slot.
            self.push(unsafe { slots.cast::<u64>().add(slot as usize).read() });
        }
    }

    /// Scans at most `slice_len` of the elements before `end`, and leaves the others for later.
    /// Returns the number of references that it has read.
    ///
    /// # Safety
    ///
    /// The object must be a live list or map of this shape.
    pub(super) unsafe fn push_slice(
        &mut self,
        object: Obj<'static>,
        shape: &Shape,
        end: usize,
        slice_len: usize,
    ) -> usize {
        // SAFETY: a map starts with the list of its entries.
        let list = unsafe { object.cast::<RawList>().as_ref() };
        let end = end.min(list.len);
        let start = end.saturating_sub(slice_len);
        if start > 0 {
            match self.slices.try_reserve(1) {
                Ok(()) => self.slices.push((object, start)),
                Err(_) => self.has_overflowed = true,
            }
        }
        for index in (start..end).rev() {
            // SAFETY: the first `len` elements are initialised.
            unsafe { self.push_slots(list.items.add(index * shape.stride), shape) };
        }
        (end - start) * shape.refs.len()
    }

    /// Scans all that is left of an object of this shape.
    pub(super) fn finish_slices_of(&mut self, object: Obj<'_>, shape: &Shape) {
        while let Some(at) = self.slices.iter().rposition(|&(it, _)| it == object) {
            let (list, end) = self.slices.remove(at);
            // SAFETY: only live lists and maps are sliced.
            unsafe { self.push_slice(list, shape, end, usize::MAX) };
        }
    }
}
