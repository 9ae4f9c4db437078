//! The write barrier, which keeps a [black](super::color) object from hiding a white one.
//!
//! Say that `old` is black, and code runs `old.next = young`. The marker will not scan `old` again,
//! so one of the two must turn grey:
//!
//! ```text
//! the holder    It is scanned once more, and `young` lives only if it is still there by then.
//!               Later stores to it cost nothing. These objects are the *remembered set*.
//! the value     It lives through this collection even if it is overwritten at once.
//! ```
//!
//! The first (Steele, 1975) keeps less garbage, and is used between collections. The second
//! (Dijkstra and others, 1978) is for a long list or map, which would take too long to scan for the
//! sake of one element, and for the time of marking, when it makes sure that the marker gains ground.

use super::Heap;
use super::color::Color;
use crate::Obj;
use crate::list::RawList;
use crate::shape::Kind;

/// A list or a map with more references than this is never remembered whole.
const MAX_REMEMBERED_SLOTS: usize = 4096;

/// Whether the write barrier may have something to do. Machine code makes the same tests.
///
/// # Safety
///
/// The holder must be live, and the value null or live.
#[inline(always)]
pub unsafe fn needs_barrier(holder: u64, value: u64) -> bool {
    // SAFETY: passed on from the caller, who also says that the holder is not null.
    unsafe {
        std::hint::assert_unchecked(holder != 0);
        let color = Color::of(Obj::from_word(holder));
        color.is_watched() && value != 0 && !color.may_hold(Color::of(Obj::from_word(value)))
    }
}

impl Heap {
    /// Call it when a reference has been stored in an object that may have seen a collection.
    ///
    /// # Safety
    ///
    /// As for [`needs_barrier`].
    #[inline(always)]
    pub(crate) unsafe fn write_barrier(&mut self, holder: u64, value: u64) {
        // SAFETY: passed on from the caller.
        unsafe {
            if needs_barrier(holder, value) {
                self.remember(Obj::from_word(holder), Obj::from_word(value));
            }
        }
    }

    /// The barrier for the words that have been stored in an element or an entry, from a slot on.
    #[inline(always)]
    pub(crate) fn write_barrier_for_slots(&mut self, holder: Obj<'_>, first: usize, words: &[u64]) {
        if Color::of(holder).is_watched() {
            self.remember_slots(holder, first, words);
        }
    }

    /// Whether it is worth going over many elements to call the barrier for each.
    #[inline]
    pub(crate) fn watches_references_in(&self, holder: Obj<'_>) -> bool {
        Color::of(holder).is_watched() && !self.shape(holder.layout()).refs.is_empty()
    }

    /// Call it when a list or a map has moved to another buffer, or has had most of its elements
    /// replaced. It is scanned again, which takes no longer than that did.
    #[inline]
    pub(crate) fn rescan(&mut self, holder: Obj<'_>) {
        if Color::of(holder) == self.collector.epoch.black() {
            self.collector.worklist.take_slices_of(holder);
            self.make_grey(holder);
        }
    }

    /// Whether the marker is part of the way through some list, which makes it matter where in a
    /// list an element is.
    #[inline(always)]
    pub(crate) fn has_half_scanned_lists(&self) -> bool {
        self.collector.worklist.has_slices()
    }

    /// Call it before the elements of a list change places.
    #[inline(always)]
    pub(crate) fn finish_scanning(&mut self, list: Obj<'_>) {
        if self.has_half_scanned_lists() {
            std::hint::cold_path();
            let shape = &self.shapes[list.layout().index()];
            self.collector.worklist.finish_slices_of(list, shape);
        }
    }

    #[inline(never)]
    fn remember_slots(&mut self, holder: Obj<'_>, first: usize, words: &[u64]) {
        for at in 0..self.shape(holder.layout()).refs.len() {
            let slot = self.shape(holder.layout()).refs[at] as usize;
            if let Some(&value) = slot.checked_sub(first).and_then(|at| words.get(at)) {
                // SAFETY: the shape says that this word is a reference.
                unsafe { self.write_barrier(holder.word(), value) };
            }
        }
    }

    #[inline(never)]
    fn remember(&mut self, holder: Obj<'_>, value: Obj<'_>) {
        if Color::of(holder) != self.collector.epoch.black() {
            // It is black from the last epoch, which means white. Now it also looks so.
            return Color::WHITE.paint(holder);
        }
        let slots = self.reference_count(holder);
        let room = &mut self.collector.remembered_room;
        if slots <= MAX_REMEMBERED_SLOTS.min(*room) {
            *room -= slots;
            self.make_grey(holder);
        } else {
            self.make_grey(value);
        }
    }

    fn make_grey(&mut self, object: Obj<'_>) {
        let collector = &mut self.collector;
        collector.epoch.grey().paint(object);
        collector.worklist.push(object.word());
        collector.remembered += 1;
    }

    fn reference_count(&self, holder: Obj<'_>) -> usize {
        let shape = self.shape(holder.layout());
        let rows = match shape.kind {
            // SAFETY: a map starts with the list of its entries.
            Kind::List | Kind::Map => unsafe { holder.cast::<RawList>().as_ref() }.len,
            Kind::Record | Kind::String | Kind::Opaque => 1,
        };
        rows * shape.refs.len()
    }
}
