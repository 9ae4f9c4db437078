//! Pages of equal cells.
//!
//! A page has two bitmaps, each with one bit for a cell. The collector sets the *marks*, and the
//! allocator looks for free cells in the map of those *in use*. Sweeping a page is copying the first
//! to the second, and never touches a dead object. With one bitmap for both, the program could not
//! allocate here while the marks are half made.
//!
//! ```text
//! │ head │ marks │ cell │ cell │ … │ cell │ in use │
//! ```
//!
//! A *full* page is aligned to its size, so masking any address inside a cell finds the page's marks.
//! A *short* page has room for only a few cells and may lie anywhere, so a [`PageTable`] finds it.

use std::cell::Cell;
use std::ops::Range;
use std::ptr::NonNull;

const PAGE_BYTES: usize = 16 * 1024;
const MIN_CELL: usize = 16;
const MARK_WORDS: usize = PAGE_BYTES / MIN_CELL / 64;
/// The cells of a full page start on a cache line.
const CELLS_OFFSET: usize = (size_of::<Head>() + MARK_WORDS * 8).next_multiple_of(64);
const FILTER_LEN: usize = 4096;
const RECENT_LEN: usize = 64;

/// The start of a page.
#[repr(C)]
struct Head {
    /// 2³² / `cell_bytes`, rounded up: multiplying by it divides any offset in a page exactly.
    reciprocal: u32,
    cell_bytes: u16,
    cell_count: u16,
    cells_offset: u16,
    class: u8,
    /// The rest of the [`PageList`] that it is in.
    rest: PageList,
}

/// A live page, which has been given a size class.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Page(NonNull<Head>);

/// A stack of pages, linked through their heads. A page is in one list at most.
#[derive(Clone, Copy, Default)]
pub(super) struct PageList(Option<Page>);

/// Finds the page that holds an address.
///
/// Nearly all the objects of a large heap are in full pages, and must not pay for a search. So a
/// filter, which is a Bloom filter with one hash, first tells whether a short page may be near.
pub(super) struct PageTable {
    is_near_short_page: [bool; FILTER_LEN],
    /// In the order of their addresses.
    short_pages: Vec<Page>,
    /// The marks that were searched for last. A program's constants are in short pages, and a million
    /// elements may refer to the same few.
    recent: [Cell<Option<Found>>; RECENT_LEN],
}

#[derive(Clone, Copy)]
struct Found {
    address: NonNull<u8>,
    mark: Mark,
}

/// The mark of one cell of a live page.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    page: Page,
    index: usize,
}

#[derive(PartialEq)]
enum State {
    Free,
    InUse,
}

impl Page {
    /// The size of a full page, and its alignment.
    pub(super) const BYTES: usize = PAGE_BYTES;

    /// # Safety
    ///
    /// The memory must have the size and the alignment of a full page, and outlast every use of it.
    /// Its first use must be to [format](Self::format) it.
    pub(super) unsafe fn at(start: NonNull<u8>) -> Self {
        Self(start.cast())
    }

    /// Gives a full page with no live cell to a size class.
    pub(super) fn format(self, class: u8, cell_bytes: usize) -> Self {
        let room = PAGE_BYTES - CELLS_OFFSET;
        let cell_count = (room - bitmap_bytes(room / cell_bytes)) / cell_bytes;
        self.write_head(class, cell_bytes, cell_count, CELLS_OFFSET)
    }

    /// The size of a short page.
    pub(super) fn short_bytes(cell_bytes: usize, cell_count: usize) -> usize {
        size_of::<Head>() + 2 * bitmap_bytes(cell_count) + cell_count * cell_bytes
    }

    /// # Safety
    ///
    /// The memory must be aligned to a word, have the [size](Self::short_bytes) for these cells, which
    /// is less than a full page, and outlast every use of the page.
    pub(super) unsafe fn new_short(
        start: NonNull<u8>,
        class: u8,
        cell_bytes: usize,
        cell_count: usize,
    ) -> Self {
        let cells_offset = size_of::<Head>() + bitmap_bytes(cell_count);
        Self(start.cast()).write_head(class, cell_bytes, cell_count, cells_offset)
    }

    fn write_head(self, class: u8, cell_bytes: usize, count: usize, cells_offset: usize) -> Self {
        let head = Head {
            reciprocal: u32::MAX / cell_bytes as u32 + 1,
            cell_bytes: cell_bytes as u16,
            cell_count: count as u16,
            cells_offset: cells_offset as u16,
            class,
            rest: PageList::default(),
        };
        // SAFETY: the page's memory is live.
        unsafe { self.0.write(head) };
        self.clear_marks();
        self.in_use().fill(0);
        self
    }

    #[inline]
    fn head<'a>(self) -> &'a mut Head {
        // SAFETY: the page is live and formatted, and no method here holds two of these at once.
        unsafe { &mut *self.0.as_ptr() }
    }

    #[inline]
    fn marks<'a>(self) -> &'a mut [u64] {
        let len = self.cell_count().div_ceil(64);
        // SAFETY: as in `head`, which the marks follow.
        unsafe { std::slice::from_raw_parts_mut(self.0.add(1).cast().as_ptr(), len) }
    }

    fn in_use<'a>(self) -> &'a mut [u64] {
        let start = self.cell(self.cell_count()).cast();
        // SAFETY: as in `head`, and the bitmap follows the last cell.
        unsafe { std::slice::from_raw_parts_mut(start.as_ptr(), self.cell_count().div_ceil(64)) }
    }

    /// The mark of the cell at this offset from the first.
    ///
    /// # Safety
    ///
    /// The offset must be inside a cell.
    #[inline(always)]
    unsafe fn mark_at(self, offset: usize) -> Mark {
        let index = ((offset as u64 * u64::from(self.head().reciprocal)) >> 32) as usize;
        Mark { page: self, index }
    }

    pub(super) fn is_short(self) -> bool {
        usize::from(self.head().cells_offset) < CELLS_OFFSET
    }

    pub(super) fn start(self) -> NonNull<u8> {
        self.0.cast()
    }

    pub(super) fn class(self) -> u8 {
        self.head().class
    }

    pub(super) fn cell_count(self) -> usize {
        self.head().cell_count.into()
    }

    pub(super) fn cell_bytes(self) -> usize {
        self.head().cell_bytes.into()
    }

    pub(super) fn clear_marks(self) {
        self.marks().fill(0);
    }

    pub(super) fn unmarked_count(self) -> usize {
        let marked: u32 = self.marks().iter().map(|word| word.count_ones()).sum();
        self.cell_count() - marked as usize
    }

    pub(super) fn has_marks(self) -> bool {
        self.marks().iter().any(|&word| word != 0)
    }

    pub(super) fn free_unmarked(self) {
        self.in_use().copy_from_slice(self.marks());
    }

    /// The first free cells in a row, starting from this index.
    pub(super) fn free_run(self, from: usize) -> Option<Range<usize>> {
        let start = self.find_cell(from, State::Free);
        let end = self.find_cell(start, State::InUse);
        (start < end).then_some(start..end)
    }

    /// The first cell from this index that is in this state, or else the number of cells.
    fn find_cell(self, from: usize, state: State) -> usize {
        let (in_use, count) = (self.in_use(), self.cell_count());
        // The search is for a set bit, so the bits are inverted to find a clear one.
        let flip = if state == State::InUse { 0 } else { u64::MAX };
        let mut index = from;
        while index < count {
            let bits = (in_use[index / 64] ^ flip) >> (index % 64);
            if bits != 0 {
                return count.min(index + bits.trailing_zeros() as usize);
            }
            index = (index / 64 + 1) * 64;
        }
        count
    }

    /// The address of a cell, or the end of the last.
    pub(super) fn cell(self, index: usize) -> NonNull<u8> {
        let cells_offset = usize::from(self.head().cells_offset);
        let offset = cells_offset + index.min(self.cell_count()) * self.cell_bytes();
        // SAFETY: the cells fit in the page.
        unsafe { self.start().add(offset) }
    }

    /// Overwrites every free cell, so that a use of one shows at once.
    pub(super) fn poison(self) {
        for run in std::iter::successors(self.free_run(0), |run| self.free_run(run.end)) {
            let bytes = run.len() * self.cell_bytes();
            // SAFETY: these cells are in the page, and dead.
            unsafe { self.cell(run.start).write_bytes(super::POISON, bytes) };
        }
    }
}

impl Mark {
    #[inline(always)]
    fn word_and_bit<'a>(self) -> (&'a mut u64, u64) {
        // SAFETY: the marks follow the head, and each cell has one.
        let word = unsafe { self.page.0.add(1).cast().add(self.index / 64).as_mut() };
        (word, 1 << (self.index % 64))
    }

    pub(super) fn is_set(self) -> bool {
        let (word, bit) = self.word_and_bit();
        *word & bit != 0
    }

    /// Returns the size of the cell, if it was unmarked until now.
    #[inline(always)]
    pub(super) fn set(self) -> Option<usize> {
        let (word, bit) = self.word_and_bit();
        let before = std::mem::replace(word, *word | bit);
        (before & bit == 0).then(|| self.page.cell_bytes())
    }
}

impl FromIterator<Page> for PageList {
    fn from_iter<I: IntoIterator<Item = Page>>(pages: I) -> Self {
        let mut list = Self::default();
        pages.into_iter().for_each(|page| list.push(page));
        list
    }
}

impl PageList {
    pub(super) fn first(self) -> Option<Page> {
        self.0
    }

    pub(super) fn push(&mut self, page: Page) {
        page.head().rest = *self;
        self.0 = Some(page);
    }

    pub(super) fn pop(&mut self) -> Option<Page> {
        let page = self.0?;
        *self = page.head().rest;
        Some(page)
    }

    /// Each page may be put in another list as soon as it has been given.
    pub(super) fn iter(mut self) -> impl Iterator<Item = Page> {
        std::iter::from_fn(move || self.pop())
    }
}

impl PageTable {
    pub(super) fn new(mut short_pages: Vec<Page>) -> Self {
        short_pages.sort_unstable();
        let mut is_near_short_page = [false; FILTER_LEN];
        for page in &short_pages {
            // A short page is smaller than a full one, so it lies across two of those at most.
            is_near_short_page[filter_index(page.cell(0))] = true;
            is_near_short_page[filter_index(page.cell(page.cell_count()))] = true;
        }
        Self {
            is_near_short_page,
            short_pages,
            recent: [const { Cell::new(None) }; RECENT_LEN],
        }
    }

    /// # Safety
    ///
    /// The address must be inside a cell of a page, and the table must have the heap's short pages.
    pub(super) unsafe fn page_of(&self, address: NonNull<u8>) -> Page {
        let pages = &self.short_pages;
        match pages[..pages.partition_point(|page| page.start() < address)].last() {
            Some(&page) if address < page.cell(page.cell_count()) => page,
            // SAFETY: it is in no short page.
            _ => unsafe { full_page_of(address) },
        }
    }

    /// # Safety
    ///
    /// As for [`page_of`](Self::page_of).
    #[inline(always)]
    pub(super) unsafe fn mark_of(&self, address: NonNull<u8>) -> Mark {
        // SAFETY: passed on from the caller, and the filter is never wrong when it says no.
        unsafe {
            if self.is_near_short_page[filter_index(address)] {
                return self.search_for_mark(address);
            }
            full_page_of(address).mark_at(address.addr().get() % PAGE_BYTES - CELLS_OFFSET)
        }
    }

    /// # Safety
    ///
    /// As for [`page_of`](Self::page_of).
    #[cold]
    #[inline(never)]
    unsafe fn search_for_mark(&self, address: NonNull<u8>) -> Mark {
        let recent = &self.recent[address.addr().get() / MIN_CELL % RECENT_LEN];
        // SAFETY: passed on from the caller, and a page lasts as long as the table is used.
        unsafe {
            if let Some(found) = recent.get().filter(|it| it.address == address) {
                return found.mark;
            }
            let page = self.page_of(address);
            let mark = page.mark_at(address.addr().get() - page.cell(0).addr().get());
            recent.set(Some(Found { address, mark }));
            mark
        }
    }
}

fn bitmap_bytes(cell_count: usize) -> usize {
    cell_count.div_ceil(64) * 8
}

#[inline(always)]
fn filter_index(address: NonNull<u8>) -> usize {
    address.addr().get() / PAGE_BYTES % FILTER_LEN
}

/// # Safety
///
/// The address must be inside a full page.
#[inline(always)]
unsafe fn full_page_of(address: NonNull<u8>) -> Page {
    // SAFETY: the page that holds the address starts this far before it.
    Page(unsafe { address.sub(address.addr().get() % PAGE_BYTES) }.cast())
}
