//! Where pages come from, and when they go back to the system.
//!
//! A host may keep thousands of heaps that hold next to nothing, so a heap starts with short pages.
//! Each is an allocation of its own, as large as all the earlier ones of its class. Once those come
//! to [`SHORT_PAGES_BYTES`], full pages are cut from *chunks*, which grow too:
//!
//! ```text
//! 32-byte cells in each short page   8  8  16  32  64  128  128 …
//! full pages in each chunk           4  8  16  32  32 …
//! ```

use std::alloc::{self, Layout};
use std::ptr::NonNull;

use super::page::{Page, PageList, PageTable};
use super::{Heap, out_of_memory};
use crate::Outcome;

/// The least and the most that the cells of a short page take, unless one cell is more.
const MIN_SHORT_BYTES: usize = 256;
const MAX_SHORT_BYTES: usize = 4 * 1024;
const SHORT_PAGES_BYTES: usize = 64 * 1024;

/// The sizes of the first chunks, and of all later ones.
const CHUNK_BYTES: [usize; 3] = [4 * Page::BYTES, 8 * Page::BYTES, 16 * Page::BYTES];
pub(super) const MAX_CHUNK_BYTES: usize = 32 * Page::BYTES;

/// All the pages of a heap, oldest first.
#[derive(Default)]
pub(super) struct PagePool {
    short_pages: Vec<ShortPage>,
    chunks: Vec<Chunk>,
    /// The full pages that no size class is using.
    pub(super) empty: PageList,
}

/// Memory from the system, which goes back when this is dropped.
struct Block {
    start: NonNull<u8>,
    layout: Layout,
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
        let bytes = CHUNK_BYTES.get(pool.chunks.len());
        let bytes = bytes.copied().unwrap_or(MAX_CHUNK_BYTES);
        let block = self.new_block(bytes, Page::BYTES)?;
        self.pool.chunks.push(Chunk {
            block,
            pages_cut: 0,
        });
        self.take_page(class, cell_bytes)
    }

    fn new_block(&mut self, bytes: usize, align: usize) -> Outcome<Block> {
        self.note_growth(bytes)?;
        let layout = Layout::from_size_align(bytes, align).map_err(|_| out_of_memory())?;
        // SAFETY: no page is of size zero.
        let start = NonNull::new(unsafe { alloc::alloc(layout) }).ok_or_else(out_of_memory)?;
        Ok(Block { start, layout })
    }
}

impl PagePool {
    pub(super) fn pages(&self) -> impl DoubleEndedIterator<Item = Page> {
        let full_pages = self.chunks.iter().flat_map(Chunk::pages);
        self.short_pages().chain(full_pages)
    }

    /// It is true until a short page is made.
    pub(super) fn table(&self) -> PageTable {
        PageTable::new(self.short_pages().collect())
    }

    /// The bytes of the marked cells, and the number of pages in the chunks that have any.
    pub(super) fn survey(&self) -> (usize, usize) {
        let mut bytes = self.short_pages().map(Page::marked_bytes).sum();
        let mut pages = 0;
        for chunk in &self.chunks {
            let marked: usize = chunk.pages().map(Page::marked_bytes).sum();
            if marked > 0 {
                bytes += marked;
                pages += chunk.pages_cut;
            }
        }
        (bytes, pages)
    }

    /// Gives back the short pages that have no marks, and the chunks that have none once there are
    /// so many bytes of empty pages. Every list of pages must then be made again.
    pub(super) fn release_unmarked(&mut self, mut wanted: usize) {
        self.empty = PageList::default();
        self.short_pages.retain(|it| it.page.marked_bytes() > 0);
        self.chunks.retain(|chunk| {
            let empty = chunk.pages().filter(|page| page.marked_bytes() == 0);
            let empty = empty.count();
            let is_kept = wanted > 0 || empty < chunk.pages_cut;
            wanted = wanted.saturating_sub(empty * Page::BYTES);
            is_kept
        });
    }

    fn short_pages(&self) -> impl DoubleEndedIterator<Item = Page> {
        self.short_pages.iter().map(|it| it.page)
    }

    /// The number of cells in a class's next short page, unless the heap has outgrown those.
    fn next_short_page(&self, class: u8, cell_bytes: usize) -> Option<usize> {
        if !self.chunks.is_empty() {
            return None;
        }
        let (mut all_bytes, mut class_cells) = (0, 0);
        for ShortPage { page, block } in &self.short_pages {
            all_bytes += block.layout.size();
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
        (self.pages_cut * Page::BYTES < self.block.layout.size()).then(|| {
            self.pages_cut += 1;
            self.page(self.pages_cut - 1)
        })
    }

    fn pages(&self) -> impl DoubleEndedIterator<Item = Page> {
        (0..self.pages_cut).map(|index| self.page(index))
    }

    fn page(&self, index: usize) -> Page {
        // SAFETY: callers pass the index of a page that has been cut, and the block is aligned.
        unsafe { Page::at(self.block.start.add(index * Page::BYTES)) }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout, and the heap has forgotten its pages.
        unsafe { alloc::dealloc(self.start.as_ptr(), self.layout) }
    }
}
