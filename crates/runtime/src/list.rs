//! Growable lists, which are dynamic arrays with a small-buffer optimisation.
//!
//! A list starts with its elements in its own cell, so a short one is a single allocation. When they
//! outgrow the cell they move to a buffer, which at least doubles each time it is full. So `push`
//! takes amortised constant time, and the list keeps its address.
//!
//! ```text
//! [1, 2]          │ header │ len 2 │ capacity │ items ─┼▶ 1 │ 2 │
//! after growing   │ header │ len 9 │ capacity │ items ─┼─────────────▶ │ 1 │ 2 │ … │ 9 │ room │
//! ```
//!
//! Elements are flattened, so a `List<(Int, Float)>` has a *stride* of two words and no tuples.

use std::ops::Range;
use std::ptr::NonNull;

use mir::LayoutId;

use crate::object::Header;
use crate::{FailureKind, Heap, Obj, Outcome, heap, piecewise};

#[repr(C)]
pub(crate) struct RawList {
    pub(crate) header: Header,
    pub(crate) len: usize,
    pub(crate) capacity: usize,
    pub(crate) items: NonNull<u8>,
}

/// A reference to a list, valid until the next collection.
///
/// Its contents are borrowed through the heap, so that they cannot move while they are read.
#[derive(Debug, Clone, Copy)]
pub(crate) struct List<'a> {
    object: Obj<'a>,
    stride: usize,
}

/// The size of a list that holds its elements itself, if they are few enough.
pub(crate) fn inline_bytes(stride: usize, capacity: usize) -> Option<usize> {
    // A list that starts empty is nearly always pushed to.
    let room = if capacity == 0 {
        32
    } else {
        capacity.checked_mul(stride)?
    };
    (room <= 480).then(|| size_of::<RawList>() + room)
}

impl Heap {
    /// An empty list with room for this many elements.
    #[inline]
    pub(crate) fn new_list<'a>(&mut self, layout: LayoutId, capacity: usize) -> Outcome<List<'a>> {
        let stride = self.shape(layout).stride;
        let inline = inline_bytes(stride, capacity).and_then(heap::size_class);
        let bytes = inline.map_or(size_of::<RawList>(), |(_, bytes)| bytes);
        let cell = self.allocate(bytes)?.cast::<RawList>();
        let header = Header {
            layout: layout.0,
            tag: 0,
        };
        let room = (bytes - size_of::<RawList>()) / stride;
        // SAFETY: the cell is new, and has room for the fields and then the elements.
        unsafe {
            cell.write(RawList {
                header,
                len: 0,
                capacity: room,
                items: cell.add(1).cast(),
            })
        };
        let list = List {
            object: Obj::from_cell(cell),
            stride,
        };
        if capacity > room {
            list.set_capacity(self, capacity)?;
        }
        Ok(list)
    }

    /// A copy of some bytes, as a list of a layout that takes one for each element.
    pub(crate) fn new_bytes<'a>(&mut self, layout: LayoutId, bytes: &[u8]) -> Outcome<List<'a>> {
        let list = self.new_list(layout, bytes.len())?;
        list.extend_from_bytes(self, bytes)?;
        Ok(list)
    }
}

impl<'a> List<'a> {
    /// # Safety
    ///
    /// The word must refer to a list of this heap that stays live for `'a`.
    #[inline]
    pub(crate) unsafe fn from_word(heap: &Heap, word: u64) -> Self {
        // SAFETY: passed on from the caller.
        let object = unsafe { Obj::from_word(word) };
        Self {
            object,
            stride: heap.shape(object.layout()).stride,
        }
    }

    #[inline]
    pub(crate) fn word(self) -> u64 {
        self.object.word()
    }

    pub(crate) fn layout(self) -> LayoutId {
        self.object.layout()
    }

    /// The bytes in an element: 1, or a multiple of 8.
    #[inline]
    pub(crate) fn stride(self) -> usize {
        self.stride
    }

    #[inline]
    fn raw(self) -> RawList {
        // SAFETY: the object is a live list.
        unsafe { self.object.cast().read() }
    }

    #[inline]
    fn update(self, change: impl FnOnce(&mut RawList)) {
        // SAFETY: the object is a live list, and no other reference to its fields is ever held.
        change(unsafe { self.object.cast().as_mut() });
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.raw().len
    }

    /// The elements of a list of any layout.
    #[inline]
    pub(crate) fn bytes(self, _: &Heap) -> &[u8] {
        // SAFETY: the first `len` elements are initialised, and changing them needs the heap.
        unsafe { std::slice::from_raw_parts(self.raw().items.as_ptr(), self.len() * self.stride) }
    }

    /// The elements, to be rearranged whole: a reference must stay a reference, and one that the list
    /// did not hold needs the [write barrier](Heap::write_barrier).
    #[inline]
    pub(crate) fn bytes_mut(self, heap: &mut Heap) -> &mut [u8] {
        heap.finish_scanning(self.object);
        self.bytes_behind_collector(heap)
    }

    #[inline]
    fn bytes_behind_collector(self, _: &mut Heap) -> &mut [u8] {
        // SAFETY: as in `bytes`, and the heap is borrowed uniquely.
        unsafe {
            std::slice::from_raw_parts_mut(self.raw().items.as_ptr(), self.len() * self.stride)
        }
    }

    /// The words of all the elements, unless it is a list of bytes.
    #[inline]
    pub(crate) fn words(self, heap: &Heap) -> &[u64] {
        let bytes = self.bytes(heap);
        // SAFETY: elements start on a word.
        unsafe { std::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len() / 8) }
    }

    #[inline]
    pub(crate) fn words_mut(self, heap: &mut Heap) -> &mut [u64] {
        as_words(self.bytes_mut(heap))
    }

    /// The words of one element, unless it is a list of bytes.
    #[inline]
    pub(crate) fn element(self, heap: &Heap, at: usize) -> &[u64] {
        &self.words(heap)[at * (self.stride / 8)..][..self.stride / 8]
    }

    /// Appends the element that has these words.
    #[inline]
    pub(crate) fn push(self, heap: &mut Heap, element: &[u64]) -> Outcome<()> {
        assert_eq!(
            element.len(),
            self.stride.div_ceil(8),
            "the words make one element"
        );
        self.reserve(heap, 1)?;
        // SAFETY: there is room for one more element, of the size just checked.
        unsafe {
            match element {
                [byte] if self.stride == 1 => self.end().write(*byte as u8),
                _ => self
                    .end()
                    .cast::<u64>()
                    .as_ptr()
                    .copy_from(element.as_ptr(), element.len()),
            }
        }
        self.update(|raw| raw.len += 1);
        heap.write_barrier_for_slots(self.object, 0, element);
        Ok(())
    }

    /// Appends some elements of a list of the same layout, which may be this one. A stop
    /// meanwhile leaves the list as it was.
    pub(crate) fn extend(
        self,
        heap: &mut Heap,
        source: List<'_>,
        range: Range<usize>,
    ) -> Outcome<()> {
        assert_eq!(self.layout(), source.layout(), "the lists are of one type");
        self.reserve(heap, range.len())?;
        let bytes = &source.bytes(heap)[range.start * self.stride..range.end * self.stride];
        // SAFETY: there is room after the last element, where the source cannot be.
        unsafe { piecewise::copy(&heap.flag, bytes, self.end().as_ptr())? };
        self.update(|raw| raw.len += range.len());
        if range.len() > self.len() / 2 {
            heap.rescan(self.object);
        } else if heap.watches_references_in(self.object) {
            (self.len() - range.len()..self.len()).for_each(|at| self.write_barrier(heap, at));
        }
        Ok(())
    }

    /// Appends to a list of bytes. A stop meanwhile leaves the list as it was.
    pub(crate) fn extend_from_bytes(self, heap: &mut Heap, bytes: &[u8]) -> Outcome<()> {
        assert_eq!(self.stride, 1, "it is a list of bytes");
        self.reserve(heap, bytes.len())?;
        // SAFETY: there is room after the last element, where the source cannot be.
        unsafe { piecewise::copy(&heap.flag, bytes, self.end().as_ptr())? };
        self.update(|raw| raw.len += bytes.len());
        Ok(())
    }

    /// Appends to a list of `Int`s as many of these as it has room for, up to `count`.
    #[inline]
    pub(crate) fn fill_with_ints(
        self,
        _: &mut Heap,
        count: usize,
        ints: impl Iterator<Item = u64>,
    ) {
        assert_eq!(self.layout(), LayoutId::INT_LIST, "it is a list of `Int`s");
        let count = count.min(self.raw().capacity - self.len());
        let (end, mut added) = (self.end().cast::<u64>(), 0);
        for (at, int) in (0..count).zip(ints) {
            // SAFETY: that is within the list's room.
            unsafe { end.add(at).write(int) };
            added += 1;
        }
        self.update(|raw| raw.len += added);
    }

    /// Replaces the elements by those of another list of the same layout, in one step.
    pub(crate) fn assign(self, heap: &mut Heap, source: List<'_>) -> Outcome<()> {
        assert_eq!(self.layout(), source.layout(), "the lists are of one type");
        self.reserve(heap, source.len().saturating_sub(self.len()))?;
        let bytes = source.bytes(heap);
        // SAFETY: there is room for them.
        unsafe {
            self.raw()
                .items
                .as_ptr()
                .copy_from(bytes.as_ptr(), bytes.len())
        };
        self.update(|raw| raw.len = bytes.len() / self.stride);
        heap.rescan(self.object);
        Ok(())
    }

    /// Takes the list as a binary heap, and moves an element to an index that is above or below
    /// its own. Each element on the way between the two moves one step the other way.
    ///
    /// ```text
    ///      a                         x
    ///    b   c    from 4 to 0 →    a   c
    ///   d x                       d b
    /// ```
    #[inline]
    pub(crate) fn move_in_heap(self, heap: &mut Heap, from: usize, to: usize) {
        let bytes = self.bytes_behind_collector(heap);
        match self.stride {
            1 => return move_in_heap(bytes, 1, from, to),
            // With a constant width, the commonest elements are moved without a loop.
            8 => move_in_heap(as_words(bytes), 1, from, to),
            16 => move_in_heap(bytes.as_chunks_mut::<16>().0, 1, from, to),
            24 => move_in_heap(bytes.as_chunks_mut::<24>().0, 1, from, to),
            32 => move_in_heap(bytes.as_chunks_mut::<32>().0, 1, from, to),
            40 => move_in_heap(bytes.as_chunks_mut::<40>().0, 1, from, to),
            _ => move_in_heap(as_words(bytes), self.stride / 8, from, to),
        }
        if heap.has_half_scanned_lists() {
            std::hint::cold_path();
            let parent = |&at: &usize| (at > from.min(to)).then(|| (at - 1) / 2);
            let moved = std::iter::successors(Some(from.max(to)), parent);
            moved.for_each(|at| self.write_barrier(heap, at));
        }
    }

    /// Tells the collector of the references in one element.
    #[inline]
    fn write_barrier(self, heap: &mut Heap, at: usize) {
        let element = std::ptr::from_ref(self.element(heap, at));
        // SAFETY: the barrier neither moves nor changes an element.
        heap.write_barrier_for_slots(self.object, 0, unsafe { &*element });
    }

    pub(crate) fn truncate(self, _: &mut Heap, len: usize) {
        self.update(|raw| raw.len = raw.len.min(len));
    }

    /// Makes room for so many more elements.
    #[inline]
    pub(crate) fn reserve(self, heap: &mut Heap, more: usize) -> Outcome<()> {
        let RawList { len, capacity, .. } = self.raw();
        if more <= capacity - len {
            return Ok(());
        }
        // Copying a short list costs more than spare room does, unless its elements are wide.
        let grown = if capacity < 16 && capacity * self.stride <= 64 {
            (capacity * 4).clamp(4, 16)
        } else {
            capacity * 2
        };
        self.set_capacity(heap, len.saturating_add(more).max(grown))
    }

    #[inline(never)]
    fn set_capacity(self, heap: &mut Heap, capacity: usize) -> Outcome<()> {
        let old = self.raw();
        let bytes = capacity
            .checked_mul(self.stride)
            .ok_or(FailureKind::OutOfMemory)?;
        // SAFETY: the list alone owns its elements' room, and forgets it below.
        let items = unsafe { heap.reallocate(old.items, old.capacity * self.stride, bytes)? };
        self.update(|raw| (raw.items, raw.capacity) = (items, capacity));
        heap.rescan(self.object);
        Ok(())
    }

    #[inline]
    fn end(self) -> NonNull<u8> {
        // SAFETY: the length is never above the capacity.
        unsafe { self.raw().items.add(self.len() * self.stride) }
    }
}

/// The elements of a list, which start on a word.
#[inline(always)]
fn as_words(bytes: &mut [u8]) -> &mut [u64] {
    // SAFETY: they are aligned, and any bytes make a word.
    unsafe { std::slice::from_raw_parts_mut(bytes.as_mut_ptr().cast(), bytes.len() / 8) }
}

/// Each element is `width` of the parts.
#[inline(always)]
fn move_in_heap<T: Copy>(parts: &mut [T], width: usize, from: usize, to: usize) {
    for part in 0..width {
        let at = |index: usize| index * width + part;
        let moved = parts[at(from)];
        if from < to {
            // Only the way up is known, so each element is carried to its parent.
            let (mut below, mut carried) = (to, moved);
            while below > from {
                carried = std::mem::replace(&mut parts[at(below)], carried);
                below = (below - 1) / 2;
            }
            parts[at(below)] = carried;
        } else {
            let mut hole = from;
            while hole > to {
                parts[at(hole)] = parts[at((hole - 1) / 2)];
                hole = (hole - 1) / 2;
            }
            parts[at(hole)] = moved;
        }
    }
}
