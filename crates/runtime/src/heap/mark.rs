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

use super::{InnerRoots, MAX_SMALL, PageTable, RootKind, large};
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
pub struct Marker {
    pub(super) pages: PageTable,
    pub(super) inner_roots: InnerRoots,
    pending: Vec<u64>,
    /// Lists and maps, each with the first element that has not been looked at.
    slices: Vec<(Obj<'static>, usize)>,
    /// What finding the roots has cost, as a number of bytes that take as long to mark.
    pub(super) root_work: usize,
    /// Why some live object may stay unmarked.
    failure: Option<Failure>,
    /// Where in `pending` each kind of root starts, if the collection is watched.
    pub(super) root_starts: Option<Vec<(RootKind, usize)>>,
}

impl Marker {
    pub(super) fn new(pages: PageTable) -> Self {
        Self {
            pages,
            inner_roots: InnerRoots::default(),
            pending: Vec::new(),
            slices: Vec::new(),
            root_work: 0,
            failure: None,
            root_starts: None,
        }
    }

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

    /// Says what the next roots are.
    #[inline]
    pub(crate) fn begin_roots(&mut self, kind: RootKind) {
        if let Some(starts) = &mut self.root_starts {
            starts.push((kind, self.pending.len()));
        }
    }

    /// Takes back the roots of a watched collection, so that they can be traced one at a time.
    pub(super) fn take_roots(&mut self) -> Vec<(RootKind, Vec<u64>)> {
        let starts = self.root_starts.take().unwrap_or_default().into_iter();
        let roots = starts
            .rev()
            .map(|(kind, start)| (kind, self.pending.split_off(start)));
        let mut roots = Vec::from_iter(roots.filter(|(_, words)| !words.is_empty()));
        roots.reverse();
        roots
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
    pub(super) fn trace(
        &mut self,
        shapes: &[Shape],
        flag: Option<&StopFlag>,
        mut on_mark: impl FnMut(u64),
    ) -> Outcome<()> {
        loop {
            if let Some(failure) = self.failure.take() {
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
                let is_new = unsafe {
                    let object = Obj::from_word(word);
                    self.visit(object, &shapes[object.layout().index()])
                };
                if is_new {
                    on_mark(word);
                }
            }
        }
    }

    /// Returns whether the object was unmarked until now.
    ///
    /// # Safety
    ///
    /// The object must be live and of this shape.
    #[inline(always)]
    unsafe fn visit(&mut self, object: Obj<'static>, shape: &Shape) -> bool {
        let cell = object.cast::<u8>();
        // SAFETY: the shape says what the fields are, and the size that each buffer was made with.
        unsafe {
            if shape.kind == Kind::Record {
                let is_new = set_mark(&self.pages, cell, known_bytes(shape));
                if is_new {
                    self.push_slots(cell.add(abi::SLOTS), shape);
                }
                return is_new;
            }
            if !set_mark(&self.pages, cell, known_bytes(shape)) {
                return false;
            }
            if let Some((buffer, bytes @ 1..)) = buffer_of(object, shape) {
                set_mark(&self.pages, buffer, bytes);
            } else if shape.kind == Kind::Opaque && !self.inner_roots.is_empty() {
                self.push_inner_roots(object);
            }
            if !shape.refs.is_empty() {
                self.push_slice(object, 0, shape);
            }
            true
        }
    }

    #[inline(never)]
    fn push_inner_roots(&mut self, holder: Obj<'_>) {
        let roots = std::mem::take(&mut self.inner_roots);
        roots.held_by(holder.word()).for_each(|it| self.push(it));
        self.inner_roots = roots;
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

/// A size that tells whether an object's own cell is large. Only a record's can be.
#[inline(always)]
pub(super) fn known_bytes(shape: &Shape) -> usize {
    match shape.kind {
        Kind::Record => abi::SLOTS + shape.stride,
        _ => MAX_SMALL,
    }
}

/// Where an object's contents start and how much room they have, unless they are its own fields.
///
/// # Safety
///
/// The object must be live and of this shape.
#[inline(always)]
pub(super) unsafe fn buffer_of(object: Obj<'_>, shape: &Shape) -> Option<(NonNull<u8>, usize)> {
    // SAFETY: the shape says what the fields are.
    unsafe {
        match shape.kind {
            Kind::Record | Kind::Opaque => None,
            Kind::String => Str::from_word(object.word()).buffer_cell(),
            Kind::List => {
                let list = object.cast::<RawList>().as_ref();
                Some((list.items, list.capacity * shape.stride))
            }
            Kind::Map => Some(object.cast::<RawMap>().as_ref().buffer(shape.stride)),
        }
    }
}

/// # Safety
///
/// The object must be of this shape, and its cell must not have been freed.
pub(super) unsafe fn is_marked(pages: &PageTable, object: Obj<'_>, shape: &Shape) -> bool {
    // SAFETY: the size tells which kind of cell it is.
    unsafe {
        if known_bytes(shape) > MAX_SMALL {
            return *large::mark_of(object.cast());
        }
        let (word, bit) = pages.mark_of(object.cast());
        *word & bit != 0
    }
}

/// Returns whether the cell was unmarked until now.
///
/// # Safety
///
/// The address must be inside a small cell, or the start of a large one, as the size says.
#[inline(always)]
unsafe fn set_mark(pages: &PageTable, cell: NonNull<u8>, bytes: usize) -> bool {
    // SAFETY: the size tells which kind of cell it is.
    unsafe {
        if bytes > MAX_SMALL {
            return !std::mem::replace(large::mark_of(cell), true);
        }
        let (word, bit) = pages.mark_of(cell);
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }
}
