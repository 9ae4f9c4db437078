//! Allocation, and the accounts that decide when to collect.
//!
//! A small cell comes from a page of its size class, by bumping a cursor through a run of free
//! cells. Nothing here ever collects by itself: the heap only says when it would like to.

mod collect;
mod large;
mod page;

use std::mem::offset_of;
use std::ptr::NonNull;

use mir::{Layout, LayoutId};

pub use collect::Marker;
use large::LargeCells;
use page::{Chunk, Page};

use crate::hash::HashKeys;
use crate::shape::Shape;
use crate::{Failure, FailureKind, Obj, Outcome};

const CLASS_BYTES: [u16; 32] = [
    16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 112, 128, 144, 160, 192, 224, 256, 288, 320, 384,
    448, 512, 640, 768, 896, 1024, 1152, 1344, 1600, 1792, 2016,
];
const CLASS_COUNT: usize = CLASS_BYTES.len();
const MAX_SMALL: usize = CLASS_BYTES[CLASS_COUNT - 1] as usize;

/// The smallest class that holds each number of words.
const CLASS_OF_WORDS: [u8; MAX_SMALL / 8 + 1] = {
    let mut classes = [0; MAX_SMALL / 8 + 1];
    let (mut words, mut class) = (0, 0);
    while words < classes.len() {
        if words * 8 > CLASS_BYTES[class] as usize {
            class += 1;
        }
        classes[words] = class as u8;
        words += 1;
    }
    classes
};

/// The least that is allocated between collections. A small heap stays in the processor's cache.
const MIN_BUDGET: usize = 512 * 1024;

/// As part of a header it is no layout, and as a pointer it is no address.
const POISON: u8 = 0xdb;

/// The objects of one runtime.
pub struct Heap {
    runs: [Run; CLASS_COUNT],
    /// The bytes handed out since the last collection, counting each run in full.
    allocated: usize,
    /// A collection is due when `allocated` reaches this.
    budget: usize,
    /// The bytes that the last collection kept.
    live: usize,
    limit: Option<usize>,
    /// Set while a native that cannot be run again is running: the bytes in use when it said so.
    /// They may be garbage, so they do not count against it.
    overdraft: Option<usize>,
    is_collect_always: bool,
    shapes: Vec<Shape>,
    sweeps: [Sweep; CLASS_COUNT],
    empty_pages: Vec<Page>,
    chunks: Vec<Chunk>,
    large: LargeCells,
    /// The opaque values, which must be dropped.
    finalizable: Vec<Obj<'static>>,
    collections: u64,
    pub(crate) hash_keys: HashKeys,
}

/// Free cells in a row. Generated code knows this layout.
#[derive(Clone, Copy)]
#[repr(C)]
struct Run {
    cursor: NonNull<u8>,
    limit: NonNull<u8>,
}

/// How far one size class has got through its free cells since the last collection.
#[derive(Default)]
struct Sweep {
    /// The last is the one in use.
    pages: Vec<Page>,
    next_cell: usize,
}

/// The class for a cell of at least this size and the size of its cells, unless it is large.
#[inline(always)]
pub(crate) fn size_class(bytes: usize) -> Option<(u8, usize)> {
    let class = *CLASS_OF_WORDS.get(bytes.div_ceil(8))?;
    Some((class, CLASS_BYTES[usize::from(class) % CLASS_COUNT].into()))
}

impl Run {
    const EMPTY: Self = Self {
        cursor: NonNull::dangling(),
        limit: NonNull::dangling(),
    };
}

impl Heap {
    pub(crate) fn new() -> Self {
        Self {
            runs: [Run::EMPTY; CLASS_COUNT],
            allocated: 0,
            budget: MIN_BUDGET,
            live: 0,
            limit: None,
            overdraft: None,
            is_collect_always: false,
            shapes: Vec::new(),
            sweeps: Default::default(),
            empty_pages: Vec::new(),
            chunks: Vec::new(),
            large: LargeCells::default(),
            finalizable: Vec::new(),
            collections: 0,
            hash_keys: HashKeys::random(),
        }
    }

    /// The bytes that objects take, garbage since the last collection included.
    pub fn bytes_in_use(&self) -> usize {
        self.live + self.allocated
    }

    pub fn collections(&self) -> u64 {
        self.collections
    }

    /// Fails unless so many more bytes could be allocated. A native asks before it builds a large
    /// Rust value, where a failed allocation would abort.
    pub fn check_room(&self, bytes: usize) -> Outcome<()> {
        self.check_limit(bytes)?;
        if bytes > 1 << 24 {
            let mut probe = Vec::<u8>::new();
            probe
                .try_reserve_exact(bytes)
                .map_err(|_| FailureKind::OutOfMemory)?;
            std::hint::black_box(&mut probe);
        }
        Ok(())
    }

    fn check_limit(&self, bytes: usize) -> Outcome<()> {
        let Some(limit) = self.limit else {
            return Ok(());
        };
        // Only garbage since the last collection is sure to be forgiven: if the live data were
        // too, a loop of such natives could grow without end.
        let forgiven = self.overdraft.filter(|_| self.live <= limit).unwrap_or(0);
        if (self.bytes_in_use() - forgiven).saturating_add(bytes) > limit {
            return Err(FailureKind::MemoryLimit { limit }.into());
        }
        Ok(())
    }

    /// Counts memory that is about to be allocated.
    pub(crate) fn charge(&mut self, bytes: usize) -> Outcome<()> {
        self.check_limit(bytes)?;
        self.allocated += bytes;
        Ok(())
    }

    pub(crate) fn set_limit(&mut self, limit: Option<usize>) {
        self.limit = limit;
        self.budget = self.budget.min(self.headroom());
    }

    fn headroom(&self) -> usize {
        self.limit
            .map_or(usize::MAX, |limit| limit.saturating_sub(self.live))
    }

    #[inline]
    pub(crate) fn allow_overdraft(&mut self) {
        self.overdraft.get_or_insert(self.live + self.allocated);
    }

    /// Returns whether there was one.
    #[inline]
    pub(crate) fn end_overdraft(&mut self) -> bool {
        self.overdraft.take().is_some()
    }

    pub(crate) fn set_collect_always(&mut self, is_on: bool) {
        self.is_collect_always = is_on;
        if is_on {
            self.runs = [Run::EMPTY; CLASS_COUNT];
            self.budget = 0;
        }
    }

    #[inline]
    pub(crate) fn wants_collection(&self) -> bool {
        self.allocated > self.budget || self.budget == 0 && self.is_collect_always
    }

    pub(crate) fn add_layouts(&mut self, layouts: &[Layout]) {
        let new = (0..).zip(layouts).skip(self.shapes.len());
        self.shapes
            .extend(new.map(|(id, layout)| Shape::new(LayoutId(id), layout)));
    }

    #[inline]
    pub(crate) fn shape(&self, layout: LayoutId) -> &Shape {
        &self.shapes[layout.index()]
    }

    pub(crate) fn finalize_later(&mut self, object: Obj<'_>) {
        self.finalizable.push(Obj::from_word(object.word()));
    }

    pub(crate) fn cursor_offset(class: u8) -> usize {
        offset_of!(Self, runs) + usize::from(class) * size_of::<Run>()
    }

    /// `bytes` must be the size of the class's cells.
    #[inline(always)]
    pub(crate) fn bump(&mut self, class: u8, bytes: usize) -> Option<NonNull<u8>> {
        let run = &mut self.runs[usize::from(class) % CLASS_COUNT];
        let cell = run.cursor;
        if cell == run.limit {
            return None;
        }
        // SAFETY: a run is a whole number of cells, and this one is not used up.
        run.cursor = unsafe { cell.add(bytes) };
        Some(cell)
    }

    /// Uninitialised memory, aligned to a word. It stays until a collection does not mark it.
    #[inline(always)]
    pub(crate) fn allocate(&mut self, bytes: usize) -> Outcome<NonNull<u8>> {
        match size_class(bytes) {
            Some((class, bytes)) => self
                .bump(class, bytes)
                .map_or_else(|| self.refill(class, bytes), Ok),
            None => self.allocate_large(bytes),
        }
    }

    #[inline(never)]
    fn allocate_large(&mut self, bytes: usize) -> Outcome<NonNull<u8>> {
        self.check_limit(bytes)?;
        let cell = self.large.allocate(bytes).ok_or_else(out_of_memory)?;
        self.allocated += bytes;
        Ok(cell)
    }

    /// Moves the contents of a buffer to one of another size.
    ///
    /// # Safety
    ///
    /// The buffer must have been allocated with the old size, or be small and inside another cell.
    /// On success it must not be used again.
    pub(crate) unsafe fn reallocate(
        &mut self,
        buffer: NonNull<u8>,
        old_bytes: usize,
        bytes: usize,
    ) -> Outcome<NonNull<u8>> {
        if old_bytes <= MAX_SMALL || bytes <= MAX_SMALL {
            let new = self.allocate(bytes)?;
            // SAFETY: both have at least this size, and the new one overlaps nothing.
            unsafe { new.copy_from_nonoverlapping(buffer, old_bytes.min(bytes)) };
            return Ok(new);
        }
        let growth = bytes.saturating_sub(old_bytes);
        self.check_limit(growth)?;
        // SAFETY: its size says that it is a large cell, and the caller gives it up.
        let new = unsafe { self.large.resize(buffer, bytes) }.ok_or_else(out_of_memory)?;
        self.allocated += growth;
        Ok(new)
    }

    /// Finds the class's next run of free cells, and takes the first.
    #[inline(never)]
    fn refill(&mut self, class: u8, bytes: usize) -> Outcome<NonNull<u8>> {
        self.check_limit(bytes)?;
        let index = usize::from(class);
        let (page, mut cells) = loop {
            let sweep = &mut self.sweeps[index];
            let Some(&page) = sweep.pages.last() else {
                let page = self.take_page(class, bytes).ok_or_else(out_of_memory)?;
                self.sweeps[index].pages.push(page);
                continue;
            };
            if let Some(cells) = page.free_run(sweep.next_cell) {
                break (page, cells);
            }
            sweep.pages.pop();
            sweep.next_cell = 0;
        };
        if self.is_collect_always {
            cells.end = cells.start + 1;
        } else if let Some(limit) = self.limit {
            // A run counts in full, so the runs of all classes must be a small part of the limit.
            cells.end = cells
                .end
                .min(cells.start + 1 + limit / (8 * CLASS_COUNT) / bytes);
        }
        self.sweeps[index].next_cell = cells.end;
        self.allocated += cells.len() * bytes;
        self.runs[index] = Run {
            cursor: page.cell(cells.start + 1),
            limit: page.cell(cells.end),
        };
        Ok(page.cell(cells.start))
    }

    fn take_page(&mut self, class: u8, bytes: usize) -> Option<Page> {
        if let Some(page) = self.empty_pages.pop() {
            return Some(page.format(class, bytes));
        }
        if let Some(page) = self
            .chunks
            .last_mut()
            .and_then(|chunk| chunk.cut_page(class, bytes))
        {
            return Some(page);
        }
        self.chunks.push(Chunk::new()?);
        self.chunks.last_mut()?.cut_page(class, bytes)
    }
}

fn out_of_memory() -> Failure {
    FailureKind::OutOfMemory.into()
}
