//! Where pages come from, and when they go back to the system.
//!
//! A host may keep thousands of heaps that hold next to nothing, so a heap starts with short pages.
//! Each is an allocation of its own, as large as all the earlier ones of its class. Once those come
//! to [`SHORT_PAGES_BYTES`], full pages are cut from *chunks*, which grow too:
//!
//! ```text
//! 32-byte cells in each short page   8  8  16  32  64  128  128 …
//! full pages in each chunk           4  8  16  32  32  32  128  128 …
//! ```
//!
//! The largest chunks are one [huge page](super::system) each.

use std::alloc::Layout;

use super::pace::Work;
use super::page::{Page, PageList, PageTable};
use super::system::{Block, HUGE_PAGE_ALIGN, HUGE_PAGE_BYTES};
use super::{Heap, out_of_memory};
use crate::Outcome;

/// The least and the most that the cells of a short page take, unless one cell is more.
const MIN_SHORT_BYTES: usize = 256;
const MAX_SHORT_BYTES: usize = 4 * 1024;
const SHORT_PAGES_BYTES: usize = 64 * 1024;

/// The pages in the first chunks. Later ones are huge, unless memory is short.
const CHUNK_PAGES: [usize; 6] = [4, 8, 16, 32, 32, 32];
pub(super) const SMALL_CHUNK_BYTES: usize = 32 * Page::BYTES;
/// What it takes to clear or to sweep a page.
const PAGE_WORK: usize = 16;

/// All the pages of a heap, oldest first.
#[derive(Default)]
pub(super) struct PagePool {
    short_pages: Vec<ShortPage>,
    chunks: Vec<Chunk>,
    /// The full pages that no size class is using.
    pub(super) empty: PageList,
    /// So many of the first chunks have had their marks cleared, for a major collection.
    cleared: usize,
    /// So many of the first chunks are still to be swept after one.
    unswept: usize,
    /// Empty chunks are kept until that sweep has found so many more free bytes.
    wanted_bytes: usize,
}

struct ShortPage {
    page: Page,
    block: Block,
}

struct Chunk {
    block: Block,
    /// Later pages have never been touched, so they take no memory yet.
    pages_cut: usize,
}

impl Heap {
    /// A page of this class with no cell in use.
    pub(super) fn take_page(&mut self, class: u8, cell_bytes: usize) -> Outcome<Page> {
        let pool = &mut self.pool;
        let unused = (pool.empty.pop()).or_else(|| pool.chunks.last_mut()?.cut_page());
        if let Some(page) = unused {
            return Ok(page.format(class, cell_bytes));
        }
        if let Some(cell_count) = pool.next_short_page(class, cell_bytes) {
            let bytes = Page::short_bytes(cell_bytes, cell_count);
            let block = self.new_block(bytes, align_of::<u64>())?;
            // SAFETY: the block has that size, and is kept for as long as the page is.
            let page = unsafe { Page::new_short(block.start, class, cell_bytes, cell_count) };
            self.pool.short_pages.push(ShortPage { page, block });
            return Ok(page);
        }
        let block = match CHUNK_PAGES.get(pool.chunks.len()) {
            Some(pages) => self.new_block(pages * Page::BYTES, Page::BYTES)?,
            None => (self.new_block(HUGE_PAGE_BYTES, HUGE_PAGE_ALIGN))
                .or_else(|_| self.new_block(SMALL_CHUNK_BYTES, Page::BYTES))?,
        };
        self.pool.chunks.push(Chunk {
            block,
            pages_cut: 0,
        });
        self.take_page(class, cell_bytes)
    }

    fn new_block(&mut self, bytes: usize, align: usize) -> Outcome<Block> {
        self.note_growth(bytes)?;
        let layout = Layout::from_size_align(bytes, align).map_err(|_| out_of_memory())?;
        Block::new(layout).ok_or_else(out_of_memory)
    }
}

impl PagePool {
    /// It is true until a short page is made.
    pub(super) fn table(&self) -> PageTable {
        PageTable::new(self.short_pages().collect())
    }

    pub(super) fn begin_clearing(&mut self) {
        self.cleared = 0;
        self.short_pages().for_each(Page::clear_marks);
    }

    /// Returns whether no mark is left.
    pub(super) fn clear_marks(&mut self, work: &mut Work) -> bool {
        while work.left() > 0
            && let Some(chunk) = self.chunks.get(self.cleared)
        {
            chunk.pages().for_each(Page::clear_marks);
            work.spend(chunk.pages_cut * PAGE_WORK);
            self.cleared += 1;
        }
        self.cleared == self.chunks.len()
    }

    /// Gives back the short pages that have no marks, and returns the others. Every list of pages
    /// must be made again.
    pub(super) fn begin_sweeping(&mut self, spare_bytes: usize) -> PageList {
        (self.unswept, self.wanted_bytes) = (self.chunks.len(), spare_bytes);
        self.empty = PageList::default();
        self.short_pages.retain(|it| it.page.has_marks());
        self.short_pages().collect()
    }

    pub(super) fn is_swept(&self) -> bool {
        self.unswept == 0
    }

    /// The pages of the newest chunk that is not swept, newest first, so that the oldest end up on
    /// top of their lists. There are none if the chunk has gone back to the system.
    pub(super) fn next_unswept_chunk(&mut self, work: &mut Work) -> Option<PageList> {
        self.unswept = self.unswept.checked_sub(1)?;
        let chunk = &self.chunks[self.unswept];
        work.spend(chunk.pages_cut * PAGE_WORK);
        if self.wanted_bytes == 0 && !chunk.pages().any(Page::has_marks) {
            work.spend_on_release(chunk.block.bytes());
            self.chunks.remove(self.unswept);
            return Some(PageList::default());
        }
        let empty_pages = chunk.pages().filter(|page| !page.has_marks()).count();
        self.wanted_bytes = self.wanted_bytes.saturating_sub(empty_pages * Page::BYTES);
        Some(chunk.pages().collect())
    }

    fn short_pages(&self) -> impl Iterator<Item = Page> {
        self.short_pages.iter().map(|it| it.page)
    }

    /// The number of cells in a class's next short page, unless the heap has outgrown those.
    fn next_short_page(&self, class: u8, cell_bytes: usize) -> Option<usize> {
        if !self.chunks.is_empty() {
            return None;
        }
        let (mut all_bytes, mut class_cells) = (0, 0);
        for ShortPage { page, block } in &self.short_pages {
            all_bytes += block.bytes();
            if page.class() == class {
                class_cells += page.cell_count();
            }
        }
        let bytes = (class_cells * cell_bytes).clamp(MIN_SHORT_BYTES, MAX_SHORT_BYTES);
        (all_bytes < SHORT_PAGES_BYTES).then(|| (bytes / cell_bytes).max(1))
    }
}

impl Chunk {
    /// The caller must format the page at once.
    fn cut_page(&mut self) -> Option<Page> {
        (self.pages_cut * Page::BYTES < self.block.bytes()).then(|| {
            self.pages_cut += 1;
            self.page(self.pages_cut - 1)
        })
    }

    fn pages(&self) -> impl Iterator<Item = Page> {
        (0..self.pages_cut).map(|index| self.page(index))
    }

    fn page(&self, index: usize) -> Page {
        // SAFETY: callers pass the index of a page that has been cut, and the block is aligned.
        unsafe { Page::at(self.block.start.add(index * Page::BYTES)) }
    }
}
