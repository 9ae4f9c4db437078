//! Pages of equal cells, and the chunks that pages are cut from.
//!
//! The marks are a bitmap at the start of the page, with one bit for each cell.
//! A page is aligned to its size, so masking any address inside a cell finds the page's marks.
//! The marks of the last collection double as the map of free cells: sweeping a page is reading
//! them, and never touches a dead object.

use std::alloc::{self, Layout};
use std::ops::Range;
use std::ptr::NonNull;

const PAGE_BYTES: usize = 16 * 1024;
const CHUNK_PAGES: usize = 32;
const CHUNK: Layout = match Layout::from_size_align(CHUNK_PAGES * PAGE_BYTES, PAGE_BYTES) {
    Ok(layout) => layout,
    Err(_) => Layout::new::<u8>(),
};
const MIN_CELL: usize = 16;
const MARK_WORDS: usize = PAGE_BYTES / MIN_CELL / 64;

/// The start of a page. Its cells follow.
#[repr(C, align(64))]
struct Head {
    /// 2³² / `cell_bytes`, rounded up: multiplying by it divides any offset in a page exactly.
    reciprocal: u32,
    cell_bytes: u32,
    cell_count: u32,
    class: u8,
    marks: [u64; MARK_WORDS],
}

/// A page of a live [`Chunk`], which has been given a size class.
#[derive(Clone, Copy)]
pub(super) struct Page(NonNull<Head>);

#[derive(PartialEq)]
enum Mark {
    Clear,
    Set,
}

/// Pages are taken from the system, and given back, [`CHUNK_PAGES`] at a time.
pub(super) struct Chunk {
    start: NonNull<u8>,
    /// Later pages have never been touched, so they take no memory yet.
    pages_cut: usize,
}

impl Chunk {
    pub(super) const BYTES: usize = CHUNK.size();

    pub(super) fn new() -> Option<Self> {
        // SAFETY: the layout's size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc(CHUNK) })?;
        Some(Self {
            start,
            pages_cut: 0,
        })
    }

    pub(super) fn cut_page(&mut self, class: u8, cell_bytes: usize) -> Option<Page> {
        (self.pages_cut < CHUNK_PAGES).then(|| {
            self.pages_cut += 1;
            self.page(self.pages_cut - 1).format(class, cell_bytes)
        })
    }

    pub(super) fn pages(&self) -> impl DoubleEndedIterator<Item = Page> {
        (0..self.pages_cut).map(|index| self.page(index))
    }

    fn page(&self, index: usize) -> Page {
        // SAFETY: callers pass an index below `CHUNK_PAGES`.
        Page(unsafe { self.start.add(index * PAGE_BYTES) }.cast())
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout, and the heap has forgotten its pages.
        unsafe { alloc::dealloc(self.start.as_ptr(), CHUNK) }
    }
}

impl Page {
    pub(super) const BYTES: usize = PAGE_BYTES;

    /// Gives a page with no live cell to a size class.
    pub(super) fn format(self, class: u8, cell_bytes: usize) -> Self {
        let head = Head {
            reciprocal: u32::MAX / cell_bytes as u32 + 1,
            cell_bytes: cell_bytes as u32,
            cell_count: ((PAGE_BYTES - size_of::<Head>()) / cell_bytes) as u32,
            class,
            marks: [0; MARK_WORDS],
        };
        // SAFETY: the page is part of a live chunk.
        unsafe { self.0.write(head) };
        self
    }

    #[inline]
    fn head<'a>(self) -> &'a mut Head {
        // SAFETY: the page is live and formatted, and no method here holds two of these at once.
        unsafe { &mut *self.0.as_ptr() }
    }

    /// # Safety
    ///
    /// The address must be inside a page.
    #[inline(always)]
    pub(super) unsafe fn holding(address: NonNull<u8>) -> Self {
        // SAFETY: the page that holds the address starts this far before it.
        Self(unsafe { address.sub(address.addr().get() % PAGE_BYTES) }.cast())
    }

    /// The word and the bit that mark a cell.
    ///
    /// # Safety
    ///
    /// The address must be inside a cell of a page.
    #[inline(always)]
    pub(super) unsafe fn mark_of<'a>(address: NonNull<u8>) -> (&'a mut u64, u64) {
        let offset = address.addr().get() % PAGE_BYTES;
        // SAFETY: passed on from the caller.
        let head = unsafe { Self::holding(address) }.head();
        let index = ((offset - size_of::<Head>()) as u64 * u64::from(head.reciprocal)) >> 32;
        (
            &mut head.marks[(index / 64) as usize % MARK_WORDS],
            1 << (index % 64),
        )
    }

    pub(super) fn class(self) -> u8 {
        self.head().class
    }

    pub(super) fn cell_count(self) -> usize {
        self.head().cell_count as usize
    }

    pub(super) fn cell_bytes(self) -> usize {
        self.head().cell_bytes as usize
    }

    pub(super) fn clear_marks(self) {
        self.head().marks = [0; MARK_WORDS];
    }

    pub(super) fn marked_bytes(self) -> usize {
        let head = self.head();
        let cells: u32 = head.marks.iter().map(|word| word.count_ones()).sum();
        (cells * head.cell_bytes) as usize
    }

    /// The first unmarked cells in a row, starting from this index.
    pub(super) fn free_run(self, from: usize) -> Option<Range<usize>> {
        let start = self.find_cell(from, Mark::Clear);
        let end = self.find_cell(start, Mark::Set);
        (start < end).then_some(start..end)
    }

    pub(super) fn free_runs(self, from: usize) -> impl Iterator<Item = Range<usize>> {
        std::iter::successors(self.free_run(from), move |run| self.free_run(run.end))
    }

    /// The first cell from this index whose mark is this one, or else the number of cells.
    fn find_cell(self, from: usize, mark: Mark) -> usize {
        let head = self.head();
        let count = head.cell_count as usize;
        // The search is for a set bit, so the bits are inverted to find a clear one.
        let flip = if mark == Mark::Set { 0 } else { u64::MAX };
        let mut index = from;
        while index < count {
            let bits = (head.marks[index / 64] ^ flip) >> (index % 64);
            if bits != 0 {
                return count.min(index + bits.trailing_zeros() as usize);
            }
            index = (index / 64 + 1) * 64;
        }
        count
    }

    /// The address of a cell, or the end of the last.
    pub(super) fn cell(self, index: usize) -> NonNull<u8> {
        let head = self.head();
        let offset = index.min(head.cell_count as usize) * head.cell_bytes as usize;
        // SAFETY: the cells fit in the page.
        unsafe { self.0.add(1).cast::<u8>().add(offset) }
    }

    /// Overwrites every unmarked cell, so that a use of one shows at once.
    pub(super) fn poison(self) {
        for run in self.free_runs(0) {
            let bytes = run.len() * self.cell_bytes();
            // SAFETY: these cells are in the page, and dead.
            unsafe { self.cell(run.start).write_bytes(super::POISON, bytes) };
        }
    }
}
