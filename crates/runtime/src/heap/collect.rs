//! A collection: mark from the roots with an explicit stack, drop what dead objects own, and sort
//! the pages for the allocator, which sweeps each when it gets to it.

use std::ptr::NonNull;

use super::{CLASS_COUNT, Chunk, Heap, MAX_SMALL, MIN_BUDGET, Page, Run, large};
use crate::list::RawList;
use crate::map::RawMap;
use crate::object::RawOpaque;
use crate::shape::{Kind, Shape};
use crate::{Obj, Str, abi};

/// Up to this much live data, collect-always means every allocation.
const ALWAYS_BELOW: usize = 64 * 1024;

/// Gathers the roots of a collection.
pub struct Marker {
    pending: Vec<u64>,
}

impl Marker {
    /// Keeps an object alive, with all that it refers to. Null is ignored.
    #[inline]
    pub fn mark(&mut self, word: u64) {
        if word != 0 {
            self.pending.push(word);
        }
    }

    fn trace(&mut self, shapes: &[Shape]) {
        while let Some(word) = self.pending.pop() {
            let object = Obj::from_word(word);
            // SAFETY: roots are live objects, and so is every reference in a live object.
            unsafe { self.visit(object, &shapes[object.layout().index()]) };
        }
    }

    /// # Safety
    ///
    /// The object must be live and of this shape.
    #[inline(always)]
    unsafe fn visit(&mut self, object: Obj<'_>, shape: &Shape) {
        let cell = object.cast::<u8>();
        // SAFETY: the shape says what the fields are, and the size that each buffer was made with.
        unsafe {
            if shape.kind == Kind::Record {
                if set_mark(cell, abi::SLOTS + shape.stride) {
                    self.mark_slots(cell.add(abi::SLOTS), shape);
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
                    self.mark_items(list, shape);
                    Some((list.items, list.capacity * shape.stride))
                }
                Kind::Map => {
                    let map = object.cast::<RawMap>().as_ref();
                    self.mark_items(&map.entries, shape);
                    Some(map.buffer(shape.stride))
                }
            };
            if let Some((buffer, bytes @ 1..)) = buffer {
                set_mark(buffer, bytes);
            }
        }
    }

    /// # Safety
    ///
    /// The list must be live and of this shape.
    unsafe fn mark_items(&mut self, list: &RawList, shape: &Shape) {
        if !shape.refs.is_empty() {
            for index in (0..list.len).rev() {
                // SAFETY: the first `len` elements are initialised.
                unsafe { self.mark_slots(list.items.add(index * shape.stride), shape) };
            }
        }
    }

    /// # Safety
    ///
    /// The address must be that of the slots of one record, element or entry of this shape.
    #[inline(always)]
    unsafe fn mark_slots(&mut self, slots: NonNull<u8>, shape: &Shape) {
        for &slot in &shape.refs {
            // SAFETY: the shape has this slot.
            self.mark(unsafe { slots.cast::<u64>().add(slot as usize).read() });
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

impl Heap {
    #[inline(never)]
    pub(crate) fn collect(&mut self, roots: impl FnOnce(&mut Marker)) {
        self.chunks
            .iter()
            .flat_map(Chunk::pages)
            .for_each(Page::clear_marks);
        let mut marker = Marker {
            pending: Vec::new(),
        };
        roots(&mut marker);
        let root_bytes = marker.pending.len() * 8;
        marker.trace(&self.shapes);

        let owned = self.finalize_unmarked();
        let small: usize = self
            .chunks
            .iter()
            .flat_map(Chunk::pages)
            .map(Page::marked_bytes)
            .sum();
        self.live = small + owned + self.large.sweep(self.is_collect_always);
        self.allocated = 0;
        self.budget = self.next_budget(self.live + root_bytes);
        self.collections += 1;
        self.sort_pages();
    }

    /// How much to allocate before collecting again, so that the work of marking is amortised.
    fn next_budget(&self, work: usize) -> usize {
        let budget = if self.is_collect_always {
            if work < ALWAYS_BELOW { 0 } else { work / 8 }
        } else {
            // A small heap may triple, where time matters more than space. A large one doubles.
            MIN_BUDGET.max(work + work.min(8 << 20))
        };
        budget.min(self.headroom())
    }

    /// Returns the bytes that the surviving objects own outside the heap.
    fn finalize_unmarked(&mut self) -> usize {
        let mut owned = 0;
        self.finalizable.retain(|&object| {
            // SAFETY: these objects are small, and none is overwritten before it leaves this list.
            unsafe {
                let (word, bit) = Page::mark_of(object.cast());
                let is_live = *word & bit != 0;
                if is_live {
                    owned += object.tag() as usize;
                } else {
                    finalize(object);
                }
                is_live
            }
        });
        owned
    }

    fn sort_pages(&mut self) {
        self.runs = [Run::EMPTY; CLASS_COUNT];
        self.empty_pages.clear();
        for sweep in &mut self.sweeps {
            sweep.pages.clear();
            sweep.next_cell = 0;
        }
        // Empty chunks go back to the system once there are enough for the time until the next
        // collection, with some to spare.
        let mut wanted = self.budget.max(MIN_BUDGET).saturating_mul(2);
        self.chunks.retain(|chunk| {
            let empty = chunk
                .pages()
                .filter(|page| page.marked_bytes() == 0)
                .count();
            let is_kept = wanted > 0 || empty < chunk.pages().count();
            wanted = wanted.saturating_sub(empty * Page::BYTES);
            is_kept
        });
        // Pages are taken from the end of each list, so this uses the oldest first.
        for page in self.chunks.iter().flat_map(Chunk::pages).rev() {
            if self.is_collect_always {
                page.poison();
            }
            match page.marked_bytes() {
                0 => self.empty_pages.push(page),
                _ => self.sweeps[usize::from(page.class())].pages.push(page),
            }
        }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        for object in self.finalizable.drain(..) {
            // SAFETY: the pages are freed only after this, and the object is never used again.
            unsafe { finalize(object) };
        }
    }
}

/// # Safety
///
/// The object must be an intact opaque value that is never used again.
unsafe fn finalize(object: Obj<'_>) {
    // SAFETY: the value is moved out once.
    let value = unsafe { object.cast::<RawOpaque>().read() }.value;
    // A panic in the host's `Drop` has been reported by its hook, and belongs to no statement.
    let _ = crate::host::catch(|| drop(value));
}
