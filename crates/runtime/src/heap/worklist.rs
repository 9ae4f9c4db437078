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
    /// None is here twice.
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
        if word != 0 && self.reserve(1) {
            self.pending.push(word);
        }
    }

    /// Returns whether there is room for so many more words.
    #[inline(always)]
    fn reserve(&mut self, more: usize) -> bool {
        more <= self.pending.capacity() - self.pending.len() || self.grow(more)
    }

    #[cold]
    fn grow(&mut self, more: usize) -> bool {
        let more = more.max(MIN_GROWTH);
        self.has_overflowed = self.has_overflowed || self.pending.try_reserve(more).is_err();
        !self.has_overflowed
    }

    /// Pushes the references of some rows, those of the first row last.
    ///
    /// # Safety
    ///
    /// The address must be that of the slots of a record, or of so many elements or entries, of
    /// this shape.
    #[inline(always)]
    pub(super) unsafe fn push_rows(&mut self, first: NonNull<u8>, count: usize, shape: &Shape) {
        let (refs, stride) = (&*shape.refs, shape.stride);
        if !self.reserve(count * refs.len()) {
            return;
        }
        let (words, mut len) = (self.pending.as_mut_ptr(), self.pending.len());
        // SAFETY: each row has these slots, and there is room for all their words.
        unsafe {
            for row in (0..count).rev() {
                for &slot in refs {
                    let word = first
                        .add(row * stride)
                        .cast::<u64>()
                        .add(slot as usize)
                        .read();
                    // A null is written and then overwritten, as a branch would often be mispredicted.
                    words.add(len).write(word);
                    len += usize::from(word != 0);
                }
            }
            self.pending.set_len(len);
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
        // SAFETY: the first `len` elements are initialised.
        unsafe { self.push_rows(list.items.add(start * shape.stride), end - start, shape) };
        (end - start) * shape.refs.len()
    }

    /// Removes what is left to scan of an object, and returns it if there is anything.
    pub(super) fn take_slices_of(&mut self, object: Obj<'_>) -> Option<(Obj<'static>, usize)> {
        let at = self.slices.iter().rposition(|&(it, _)| it == object)?;
        Some(self.slices.remove(at))
    }

    /// Scans all that is left of an object of this shape.
    pub(super) fn finish_slices_of(&mut self, object: Obj<'_>, shape: &Shape) {
        if let Some((list, end)) = self.take_slices_of(object) {
            // SAFETY: only live lists and maps are sliced.
            unsafe { self.push_slice(list, shape, end, usize::MAX) };
        }
    }
}
