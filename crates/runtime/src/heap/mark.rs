//! Marking: finds every object that the roots lead to.
//!
//! This is a depth-first traversal with an explicit mark stack, so the depth of the data does not
//! matter. A long list is looked at a slice at a time, so its length does not matter either:
//!
//! ```text
//! pending: [list]           slices: []                 visit the list
//! pending: [e511 … e1 e0]   slices: [(list, 512)]      visit each of those, and all they lead to
//! pending: []               slices: [(list, 512)]      go on from element 512
//! ```

use std::ptr::NonNull;

use super::{MAX_SMALL, Page, large};
use crate::list::RawList;
use crate::map::RawMap;
use crate::shape::{Kind, Shape};
use crate::{Failure, FailureKind, Obj, Outcome, StopFlag, Str, abi};

/// The elements in a slice of a list or a map.
const SLICE_LEN: usize = 512;
/// So many objects are visited between two polls.
const POLL_INTERVAL: usize = 1 << 14;
/// Finding the roots of a frame takes about as long as marking so many bytes.
const FRAME_WORK: usize = 32;

/// Gathers the roots of a collection. Only a [`Roots`](crate::Roots) is ever given one.
#[derive(Default)]
pub struct Marker {
    pending: Vec<u64>,
    /// Lists and maps, each with the first element that has not been looked at.
    slices: Vec<(Obj<'static>, usize)>,
    /// What finding the roots has cost, as a number of bytes that take as long to mark.
    pub(super) root_work: usize,
    /// Why some live object may stay unmarked.
    failure: Option<Failure>,
}

impl Marker {
    /// Keeps an object alive, with all that it refers to. Null is ignored.
    #[inline]
    pub fn mark(&mut self, word: u64) {
        self.root_work += size_of::<u64>();
        self.push(word);
    }

    /// Says that a frame has been searched for roots, which takes time even if it has none.
    #[inline]
    pub fn count_frame(&mut self) {
        self.root_work += FRAME_WORK;
    }

    /// Says that some roots cannot be found. Nothing is then freed, and the run fails.
    #[cold]
    pub fn give_up(&mut self, reason: FailureKind) {
        self.failure.get_or_insert_with(|| reason.into());
    }

    #[inline(always)]
    fn push(&mut self, word: u64) {
        if word != 0 && (self.pending.len() < self.pending.capacity() || self.grow()) {
            self.pending.push(word);
        }
    }

    /// Returns whether there is room for another word.
    #[cold]
    fn grow(&mut self) -> bool {
        if self.failure.is_none() && self.pending.try_reserve(SLICE_LEN).is_err() {
            self.give_up(FailureKind::OutOfMemory);
        }
        self.failure.is_none()
    }

    /// Marks all that the roots lead to. After a failure the marks mean nothing.
    pub(super) fn trace(mut self, shapes: &[Shape], flag: Option<&StopFlag>) -> Outcome<()> {
        loop {
            if let Some(failure) = self.failure {
                return Err(failure);
            }
            flag.map_or(Ok(()), StopFlag::poll)?;
            if let Some((object, from)) = self.slices.pop_if(|_| self.pending.is_empty()) {
                // SAFETY: only live lists and maps are sliced.
                unsafe { self.push_slice(object, from, &shapes[object.layout().index()]) };
            } else if self.pending.is_empty() {
                return Ok(());
            }
            for _ in 0..POLL_INTERVAL {
                let Some(word) = self.pending.pop() else {
                    break;
                };
                // SAFETY: roots are live objects, and so is every reference in a live object.
                unsafe {
                    let object = Obj::from_word(word);
                    self.visit(object, &shapes[object.layout().index()]);
                }
            }
        }
    }

    /// # Safety
    ///
    /// The object must be live and of this shape.
    #[inline(always)]
    unsafe fn visit(&mut self, object: Obj<'static>, shape: &Shape) {
        let cell = object.cast::<u8>();
        // SAFETY: the shape says what the fields are, and the size that each buffer was made with.
        unsafe {
            if shape.kind == Kind::Record {
                if set_mark(cell, abi::SLOTS + shape.stride) {
                    self.push_slots(cell.add(abi::SLOTS), shape);
                }
                return;
            }
            // Only a record can be large itself.
            if !set_mark(cell, MAX_SMALL) {
                return;
            }
            let buffer = match shape.kind {
                Kind::Record | Kind::Opaque => None,
                Kind::String => Str::from_word(object.word()).buffer_cell(),
                Kind::List => {
                    let list = object.cast::<RawList>().as_ref();
                    Some((list.items, list.capacity * shape.stride))
                }
                Kind::Map => Some(object.cast::<RawMap>().as_ref().buffer(shape.stride)),
            };
            if let Some((buffer, bytes @ 1..)) = buffer {
                set_mark(buffer, bytes);
            }
            if !shape.refs.is_empty() {
                self.push_slice(object, 0, shape);
            }
        }
    }

    /// # Safety
    ///
    /// The object must be a live list or map of this shape.
    unsafe fn push_slice(&mut self, object: Obj<'static>, from: usize, shape: &Shape) {
        // SAFETY: a map starts with the list of its entries.
        let list = unsafe { object.cast::<RawList>().as_ref() };
        let end = list.len.min(from + SLICE_LEN);
        if end < list.len {
            match self.slices.try_reserve(1) {
                Ok(()) => self.slices.push((object, end)),
                Err(_) => self.give_up(FailureKind::OutOfMemory),
            }
        }
        for index in (from..end).rev() {
            // SAFETY: the first `len` elements are initialised.
            unsafe { self.push_slots(list.items.add(index * shape.stride), shape) };
        }
    }

    /// # Safety
    ///
    /// The address must be that of the slots of one record, element or entry of this shape.
    #[inline(always)]
    unsafe fn push_slots(&mut self, slots: NonNull<u8>, shape: &Shape) {
        for &slot in &shape.refs {
            // SAFETY: the shape has this slot.
            self.push(unsafe { slots.cast::<u64>().add(slot as usize).read() });
        }
    }
}

/// Returns whether the cell was unmarked until now.
///
/// # Safety
///
/// The address must be inside a small cell, or the start of a large one, as the size says.
#[inline(always)]
unsafe fn set_mark(cell: NonNull<u8>, bytes: usize) -> bool {
    // SAFETY: the size tells which kind of cell it is.
    unsafe {
        if bytes > MAX_SMALL {
            return !std::mem::replace(large::mark_of(cell), true);
        }
        let (word, bit) = Page::mark_of(cell);
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }
}
