//! The heap: a segregated-fits allocator under a precise, non-moving mark-and-sweep collector,
//! which is generational and incremental.
//!
//! Memory is cut into *cells*, and each page holds cells of one *size class*. A record of two fields
//! takes 24 bytes, so it comes from a page of 24-byte cells. The allocator finds a *run* of free
//! cells there and bumps a cursor through it, which is a comparison and an addition:
//!
//! ```text
//! page of 24-byte cells   │ marks │ live │ live │ new │ free │ free │ live │ free │ …
//!                                                     ▲ cursor      ▲ limit
//! ```
//!
//! At the limit it reads the page's map of the cells in use to find the next run. A cell
//! that is too large for any class is an allocation of its own. Nothing here ever collects by
//! itself, because only a back end knows the roots: the heap only says when it would like to.
//! [`pool`] says where pages come from, and how a heap starts small. [`collect`] is the place to start
//! reading about the collector.
//!
//! Mark-and-sweep is from John McCarthy's "Recursive Functions of Symbolic Expressions and Their
//! Computation by Machine, Part I" (1960). Size classes, mark bitmaps and lazy sweeping are in Jones,
//! Hosking and Moss, *The Garbage Collection Handbook* (2011).

mod accounts;
mod anatomy;
mod barrier;
mod collect;
mod color;
mod large;
mod mark;
mod pace;
mod page;
mod pin;
mod pool;
mod root;
mod sweep;
mod system;
mod verify;
mod watch;
mod worklist;

use std::cell::{Cell, RefCell};
use std::mem::offset_of;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use mir::LayoutId;

pub(crate) use accounts::Charge;
pub use accounts::check_system_room;
pub use anatomy::Anatomy;
pub use barrier::needs_barrier;
use collect::Collector;
pub use color::{COLOR, WATCH_SHIFT};
use large::LargeCells;
pub use mark::Marker;
pub(crate) use pace::Mode;
use page::{Page, PageList, PageTable};
use pin::Pin;
pub(crate) use pin::PinnedStr;
use pool::PagePool;
use root::InnerRoots;
pub use root::{Root, TraceFn, Tracer};
use sweep::Finalizable;
pub use watch::{Cells, Collection, CollectionKind, Label, Marking, RootKind, Totals};
use watch::{Labels, Watcher};

use crate::hash::HashKeys;
use crate::shape::Shape;
use crate::{Failure, FailureKind, HostTypes, Obj, Outcome, StopFlag};

/// The size of the cells of each class. Most objects are small, so those sizes are closest together.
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

/// What dead cells are filled with while the collector is tested. As part of a header it is no
/// layout and as a pointer it is no address, so a use after free shows at once.
const POISON: u8 = 0xdb;

/// The objects of one runtime.
pub(crate) struct Heap {
    runs: [Run; CLASS_COUNT],
    /// The bytes handed out since the last collection, counting each run in full.
    allocated: usize,
    /// An increment of collection is due when `allocated` passes this.
    budget: usize,
    /// The bytes that the last collection kept.
    live: usize,
    /// Those that it kept and those handed out since, counting each run in full.
    cells: Cells,
    collector: Collector,
    limit: Option<usize>,
    /// The bytes by which a REPL's input may pass the limit.
    allowance: usize,
    /// The bytes that were in use when the running native [committed](Self::commit), if it has.
    bytes_at_commit: Option<usize>,
    /// The bytes of all the [`Charge`]s.
    external: Arc<AtomicUsize>,
    /// The bytes taken from the system since it was last asked whether it has more to spare.
    unprobed: usize,
    /// How often that question has been put off for a REPL's input.
    spare_chunks_used: u8,
    /// Set by a [`ForcedStop`](crate::ForcedStop).
    allocations_left: Cell<Option<u64>>,
    shapes: Arc<[Shape]>,
    classes: [ClassPages; CLASS_COUNT],
    /// The pages whose free cells have all been handed out since the last collection.
    used_pages: PageList,
    pool: PagePool,
    large: LargeCells,
    finalizable: Finalizable,
    /// In a cell so that a root can be made while objects are borrowed.
    pub(crate) roots: RefCell<Vec<Root>>,
    /// The strings that other threads may be reading.
    pins: Vec<Arc<Pin>>,
    /// A map whose index was being rebuilt when a run stopped, or null.
    pub(crate) unindexed_map: u64,
    /// The zone of the last `DateTime` that was made, for the next to share, or null.
    pub(crate) last_zone: u64,
    /// The shared strings of one character, each null until it is made.
    pub(crate) char_strings: Vec<u64>,
    watcher: Option<Watcher>,
    /// In a cell so that a label can be given while objects are borrowed.
    labels: RefCell<Labels>,
    pub(crate) flag: StopFlag,
    pub(crate) hash_keys: HashKeys,
    pub(crate) host_types: Option<Arc<HostTypes>>,
    /// It is here so that whoever makes objects can reach it.
    pub(crate) embedder: Option<crate::Embedder>,
}

/// Free cells in a row. Generated code knows this layout.
#[derive(Clone, Copy)]
#[repr(C)]
struct Run {
    cursor: NonNull<u8>,
    limit: NonNull<u8>,
}

/// The pages of one size class that have free cells.
#[derive(Default)]
struct ClassPages {
    /// The first is the one in use.
    pages: PageList,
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

impl ClassPages {
    /// The page in use stays first, as only `next_cell` tells which of its cells are taken.
    fn add(&mut self, page: Page) {
        let in_use = (self.next_cell > 0).then(|| self.pages.pop()).flatten();
        self.pages.push(page);
        in_use.into_iter().for_each(|page| self.pages.push(page));
    }
}

impl Heap {
    pub(crate) fn new(flag: StopFlag) -> Self {
        Self {
            runs: [Run::EMPTY; CLASS_COUNT],
            allocated: 0,
            budget: pace::MIN_NURSERY,
            live: 0,
            cells: Cells::default(),
            collector: Collector::new(),
            limit: None,
            allowance: 0,
            bytes_at_commit: None,
            external: Arc::default(),
            unprobed: 0,
            spare_chunks_used: 0,
            allocations_left: Cell::new(None),
            shapes: Arc::default(),
            classes: Default::default(),
            used_pages: PageList::default(),
            pool: PagePool::default(),
            large: LargeCells::default(),
            finalizable: Finalizable::default(),
            roots: RefCell::default(),
            pins: Vec::new(),
            unindexed_map: 0,
            last_zone: 0,
            char_strings: Vec::new(),
            watcher: None,
            labels: RefCell::default(),
            flag,
            hash_keys: HashKeys::random(),
            host_types: None,
            embedder: None,
        }
    }

    /// Takes over what objects that move here from another heap rely on: the secret behind their
    /// hashes, and the count that their [`Charge`]s are taken off. Nothing must have been hashed yet.
    pub(crate) fn succeed(&mut self, old: &Self) {
        self.hash_keys = old.hash_keys.clone();
        self.external = old.external.clone();
    }

    /// The bytes that objects take, garbage since the last collection included.
    pub(crate) fn bytes_in_use(&self) -> usize {
        self.live + self.allocated
    }

    /// The number of collections that have begun.
    pub(crate) fn collections(&self) -> u64 {
        let totals = &self.collector.totals;
        totals.minor + totals.major + totals.full
    }

    /// Fails if the run was interrupted or is out of time. Long work on objects calls it.
    #[inline]
    pub(crate) fn poll(&self) -> Outcome<()> {
        self.flag.poll()
    }

    /// The earlier shapes must be the first of these.
    pub(crate) fn set_shapes(&mut self, shapes: Arc<[Shape]>) {
        self.shapes = shapes;
    }

    #[inline]
    pub(crate) fn shape(&self, layout: LayoutId) -> &Shape {
        &self.shapes[layout.index()]
    }

    /// The cell of an opaque object, which the caller must fill in at once.
    pub(crate) fn allocate_finalizable(&mut self, bytes: usize) -> Outcome<NonNull<u8>> {
        (self.finalizable.objects)
            .try_reserve(1)
            .map_err(|_| out_of_memory())?;
        let cell = self.allocate(bytes)?;
        self.finalizable.objects.push(Obj::from_cell(cell));
        Ok(cell)
    }

    pub(crate) fn cursor_offset(class: u8) -> usize {
        offset_of!(Self, runs) + usize::from(class) * size_of::<Run>()
    }

    /// Takes the next cell of the class's run, unless that is used up.
    ///
    /// # Safety
    ///
    /// `bytes` must be the size of the class's cells.
    #[inline(always)]
    pub(crate) unsafe fn bump(&mut self, class: u8, bytes: usize) -> Option<NonNull<u8>> {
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
        let Some((class, bytes)) = size_class(bytes) else {
            return self.allocate_large(bytes);
        };
        // SAFETY: `size_class` has just paired the two.
        unsafe { self.bump(class, bytes) }.map_or_else(|| self.refill(class, bytes), Ok)
    }

    #[inline(never)]
    fn allocate_large(&mut self, bytes: usize) -> Outcome<NonNull<u8>> {
        self.check_limit(bytes)?;
        self.note_growth(bytes)?;
        let cell = self.large.allocate(bytes).ok_or_else(out_of_memory)?;
        self.allocated += bytes;
        self.cells.add(1, bytes);
        Ok(cell)
    }

    /// Moves the contents of a buffer to a larger one. Its owner must then be [rescanned](Self::rescan).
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
        self.note_growth(growth)?;
        // SAFETY: its size says that it is a large cell, and the caller gives it up.
        let new = unsafe { self.large.resize(buffer, bytes) }.ok_or_else(out_of_memory)?;
        self.allocated += growth;
        self.cells.bytes += growth;
        // SAFETY: it has just been resized.
        if unsafe { large::is_marked(new) } {
            self.collector.marked.bytes += growth;
        }
        Ok(new)
    }

    /// Finds the class's next run of free cells, and takes the first.
    #[inline(never)]
    fn refill(&mut self, class: u8, bytes: usize) -> Outcome<NonNull<u8>> {
        self.check_limit(bytes)?;
        let index = usize::from(class);
        let (page, mut cells) = loop {
            let class_pages = &mut self.classes[index];
            let Some(page) = class_pages.pages.first() else {
                let page = self.take_page(class, bytes)?;
                self.classes[index].add(page);
                continue;
            };
            if let Some(cells) = page.free_run(class_pages.next_cell) {
                break (page, cells);
            }
            class_pages.pages.pop();
            class_pages.next_cell = 0;
            self.used_pages.push(page);
        };
        if self.is_stressed() {
            cells.end = cells.start + 1;
        } else if self.limit.is_some() {
            // A run counts in full, so the runs of all classes must be a small part of what is left.
            // Near the limit, a longer one would call for a collection after each of its cells.
            let share = self.room() / (8 * CLASS_COUNT);
            cells.end = cells.end.min(cells.start + 1 + share / bytes);
        }
        self.classes[index].next_cell = cells.end;
        self.cells.add(cells.len(), bytes);
        self.allocated += cells.len() * bytes;
        self.runs[index] = Run {
            cursor: page.cell(cells.start + 1),
            limit: page.cell(cells.end),
        };
        Ok(page.cell(cells.start))
    }

    /// Takes back what is left of each run.
    fn retire_runs(&mut self) {
        for (run, bytes) in self.runs.iter_mut().zip(CLASS_BYTES.map(usize::from)) {
            let left = run.limit.addr().get() - run.cursor.addr().get();
            if left > 0 {
                self.cells.count -= left / bytes;
                self.cells.bytes -= left;
            }
            *run = Run::EMPTY;
        }
    }
}

fn out_of_memory() -> Failure {
    FailureKind::OutOfMemory.into()
}
