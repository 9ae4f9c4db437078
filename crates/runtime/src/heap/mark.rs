//! Marking: finds the objects that the roots lead to.
//!
//! The marker takes a reference off the [worklist](super::worklist). Unless the object is black
//! already, it sets the mark of its cell and of its buffer, paints it black, and pushes the
//! references in it.
//!
//! In a large heap, nearly all of that time would go on waiting for the object to come from memory.
//! So a reference first passes through a short queue, and its object is fetched meanwhile (Cher,
//! Hosking and Vijaykumar, "Software Prefetching for Mark-Sweep Garbage Collection", 2004):
//!
//! ```text
//! worklist ─▶ prefetch ─▶ │ h │ g │ f │ e │ d │ c │ b │ a │ ─▶ visit ─▶ worklist
//! ```

use std::ptr::NonNull;

use super::color::{Color, Epoch};
use super::pace::Work;
use super::worklist::Worklist;
use super::{Cells, InnerRoots, MAX_SMALL, Page, PageTable, RootKind, large};
use crate::list::RawList;
use crate::map::RawMap;
use crate::shape::{Kind, Shape};
use crate::{Failure, FailureKind, Obj, Outcome, StopFlag, Str, abi};

/// So many objects are fetched ahead of their visits.
const PREFETCH_DISTANCE: usize = 16;
/// So much work is done between two polls.
const POLL_INTERVAL: usize = 1 << 14;
/// Reading so many references of a list takes about as long as following one.
const READS_PER_UNIT: usize = 8;
/// Finding the roots of a frame takes about as long as marking so many bytes.
const FRAME_WORK: usize = 32;

/// Gathers the roots of a collection, and lasts for one increment. Only a [`Roots`](crate::Roots) is
/// ever given one.
pub struct Marker {
    pub(super) pages: PageTable,
    pub(super) inner_roots: InnerRoots,
    pub(super) worklist: Worklist,
    black: Color,
    /// It does not after a collection that was dropped, which has left colours of both epochs.
    pub(super) trusts_colors: bool,
    pub(super) slice_len: usize,
    pub(super) tally: Tally,
    /// The references that it has read from lists and not yet paid for.
    reads: usize,
    /// What finding the roots has cost, as a number of bytes that take as long to mark.
    pub(super) root_work: usize,
    /// Why some live object may stay unmarked.
    failure: Option<FailureKind>,
    /// Where in the worklist each kind of root starts, if they are to be told apart.
    pub(super) root_starts: Option<Vec<(RootKind, usize)>>,
}

/// What a marker has done.
#[derive(Default)]
pub(super) struct Tally {
    /// The references that it has followed.
    pub(super) references: usize,
    /// The objects that it has scanned, and those of them that had no mark.
    pub(super) objects: usize,
    pub(super) new_objects: usize,
    /// The cells that it has given a mark.
    pub(super) cells: Cells,
}

impl Marker {
    pub(super) fn new(pages: PageTable, worklist: Worklist, epoch: Epoch) -> Self {
        Self {
            pages,
            inner_roots: InnerRoots::default(),
            worklist,
            black: epoch.black(),
            trusts_colors: false,
            slice_len: usize::MAX,
            tally: Tally::default(),
            reads: 0,
            root_work: 0,
            failure: None,
            root_starts: None,
        }
    }

    /// Keeps an object alive, with all that it refers to. Null is ignored.
    #[inline]
    pub fn mark(&mut self, word: u64) {
        self.root_work += size_of::<u64>();
        self.worklist.push(word);
    }

    /// Says that a frame has been searched for roots, which takes time even if it has none.
    #[inline]
    pub fn count_frame(&mut self) {
        self.root_work += FRAME_WORK;
    }

    /// Says that some roots cannot be found. Nothing is then freed, and the run fails.
    #[cold]
    pub fn give_up(&mut self, reason: FailureKind) {
        self.failure.get_or_insert(reason);
    }

    /// Says what the next roots are.
    #[inline]
    pub(crate) fn begin_roots(&mut self, kind: RootKind) {
        if let Some(starts) = &mut self.root_starts {
            starts.push((kind, self.worklist.pending.len()));
        }
    }

    /// Takes back the roots that are told apart, so that they can be traced one at a time.
    pub(super) fn take_roots(&mut self) -> Vec<(RootKind, Vec<u64>)> {
        let starts = self.root_starts.take().unwrap_or_default().into_iter();
        let roots = starts
            .rev()
            .map(|(kind, start)| (kind, self.worklist.pending.split_off(start)));
        let mut roots = Vec::from_iter(roots.filter(|(_, words)| !words.is_empty()));
        roots.reverse();
        roots
    }

    /// Whether its marks mean nothing.
    pub(super) fn has_failed(&self) -> bool {
        self.failure.is_some() || self.worklist.has_overflowed
    }

    /// Marks for as long as the work lasts, and returns whether the worklist is empty.
    pub(super) fn trace(
        &mut self,
        shapes: &[Shape],
        work: &mut Work,
        flag: Option<&StopFlag>,
    ) -> Outcome<bool> {
        self.trace_with::<PREFETCH_DISTANCE>(shapes, work, flag, |_| {})
    }

    /// With a `DISTANCE` of 1, objects are marked depth first.
    pub(super) fn trace_with<const DISTANCE: usize>(
        &mut self,
        shapes: &[Shape],
        work: &mut Work,
        flag: Option<&StopFlag>,
        mut on_mark: impl FnMut(u64),
    ) -> Outcome<bool> {
        loop {
            if self.has_failed() {
                let reason = self.failure.clone().unwrap_or(FailureKind::OutOfMemory);
                return Err(Failure::from(reason));
            }
            flag.map_or(Ok(()), StopFlag::poll)?;
            if self.worklist.is_empty() || work.left() == 0 {
                return Ok(self.worklist.is_empty());
            }
            let Worklist {
                pending, slices, ..
            } = &mut self.worklist;
            if let Some((object, end)) = slices.pop_if(|_| pending.is_empty()) {
                // SAFETY: only live lists and maps are sliced.
                unsafe { self.push_slice(object, &shapes[object.layout().index()], end) };
            }
            let most = work.left().min(POLL_INTERVAL);
            work.spend(self.visit_pending::<DISTANCE>(shapes, most, &mut on_mark));
        }
    }

    /// Returns how much work it has done, which is about `most` unless nothing is pending.
    fn visit_pending<const DISTANCE: usize>(
        &mut self,
        shapes: &[Shape],
        most: usize,
        on_mark: &mut impl FnMut(u64),
    ) -> usize {
        let (mut queue, mut fetched, mut visited) = ([0; DISTANCE], 0, 0);
        loop {
            while fetched - visited < DISTANCE
                && fetched + self.reads / READS_PER_UNIT < most
                && let Some(word) = self.worklist.pending.pop()
            {
                prefetch(word);
                queue[fetched % DISTANCE] = word;
                fetched += 1;
            }
            if visited == fetched {
                self.tally.references += visited;
                return visited + std::mem::take(&mut self.reads) / READS_PER_UNIT;
            }
            let word = queue[visited % DISTANCE];
            visited += 1;
            // SAFETY: roots are live objects, and so is every reference in a live object.
            if unsafe { self.visit(Obj::from_word(word), shapes) } {
                on_mark(word);
            }
        }
    }

    /// Returns whether the object had to be scanned.
    ///
    /// # Safety
    ///
    /// The object must be live.
    #[inline(always)]
    unsafe fn visit(&mut self, object: Obj<'static>, shapes: &[Shape]) -> bool {
        if self.trusts_colors && Color::of(object) == self.black {
            return false;
        }
        let (cell, shape) = (object.cast::<u8>(), &shapes[object.layout().index()]);
        // SAFETY: the shape says what the fields are, and the size that each buffer was made with.
        unsafe {
            let is_new = self.set_mark(cell, known_bytes(shape));
            if !is_new && !self.trusts_colors {
                return false;
            }
            self.black.paint(object);
            self.tally.objects += 1;
            self.tally.new_objects += usize::from(is_new);
            if shape.kind == Kind::Record {
                self.worklist.push_rows(cell.add(abi::SLOTS), 1, shape);
                return true;
            }
            if let Some((buffer, bytes @ 1..)) = buffer_of(object, shape) {
                self.set_mark(buffer, bytes);
            } else if shape.kind == Kind::Opaque && !self.inner_roots.is_empty() {
                for word in self.inner_roots.held_by(object.word()) {
                    self.worklist.push(word);
                }
            }
            if !shape.refs.is_empty() {
                self.push_slice(object, shape, usize::MAX);
            }
            true
        }
    }

    /// # Safety
    ///
    /// The object must be a live list or map of this shape.
    #[inline(always)]
    unsafe fn push_slice(&mut self, object: Obj<'static>, shape: &Shape, end: usize) {
        // SAFETY: passed on from the caller.
        self.reads += unsafe { self.worklist.push_slice(object, shape, end, self.slice_len) };
    }

    /// Returns whether the cell was unmarked until now.
    ///
    /// # Safety
    ///
    /// The address must be inside a small cell, or the start of a large one, as the size says.
    #[inline(always)]
    unsafe fn set_mark(&mut self, cell: NonNull<u8>, bytes: usize) -> bool {
        // SAFETY: the size tells which kind of cell it is.
        let marked_bytes = unsafe {
            match bytes > MAX_SMALL {
                true => large::set_mark(cell),
                false => self.pages.mark_of(cell).set(),
            }
        };
        marked_bytes
            .inspect(|&bytes| self.tally.cells.add(1, bytes))
            .is_some()
    }
}

/// Starts to fetch an object and the marks of its page. It is only a hint, so any address will do.
#[inline(always)]
fn prefetch(word: u64) {
    let addresses = [word as usize, word as usize / Page::BYTES * Page::BYTES];
    #[cfg(target_arch = "x86_64")]
    for address in addresses {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every such processor has the instruction, which reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address)) };
    }
    #[cfg(target_arch = "aarch64")]
    for address in addresses {
        // SAFETY: the instruction changes nothing that a program can see.
        unsafe {
            std::arch::asm!("prfm pstl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
        }
    }
    let _ = addresses;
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
/// The word must refer to an object whose cell has not been freed.
pub(super) unsafe fn is_marked(pages: &PageTable, shapes: &[Shape], word: u64) -> bool {
    // SAFETY: passed on from the caller.
    unsafe {
        let object = Obj::from_word(word);
        let bytes = known_bytes(&shapes[object.layout().index()]);
        is_cell_marked(pages, object.cast(), bytes)
    }
}

/// # Safety
///
/// The address must be inside a small cell, or the start of a large one, as the size says.
pub(super) unsafe fn is_cell_marked(pages: &PageTable, cell: NonNull<u8>, bytes: usize) -> bool {
    // SAFETY: the size tells which kind of cell it is.
    unsafe {
        match bytes > MAX_SMALL {
            true => large::is_marked(cell),
            false => pages.mark_of(cell).is_set(),
        }
    }
}
