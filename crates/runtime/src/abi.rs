//! What generated code may know: where things are in memory, and the calls that it makes.
//!
//! This is the application binary interface between a back end and the runtime. The calls that take
//! [`Roots`] are the only safepoints, which are the places where the collector may run. Offsets are
//! in bytes, and every field is a word unless it says otherwise.
//!
//! ```text
//! record   header  slot 0  slot 1 …
//! string   header  len     bytes ──▶
//! list     header  len     capacity  items ──▶
//! map      header  len     capacity  items ──▶  key count  key version  …
//! ```
//!
//! Allocation bumps a cursor through a run of free cells of one size. For a [`Cell`]:
//!
//! ```text
//! object = runtime[cell.cursor_offset()]
//! if object == runtime[cell.limit_offset()] { object = runtime.allocate(cell.bytes, roots)? }
//! else { runtime[cell.cursor_offset()] = object + cell.bytes }
//! object[0] = cell.header, and then every other field before the next safepoint
//! ```
//!
//! Any later store of a reference in an object is followed by [`write_barrier`], before the next
//! safepoint. Code first makes the tests of [`needs_barrier`] itself, on the [`COLOR`] of each.

use std::mem::offset_of;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicUsize};

use mir::{Layout, LayoutId, NativeId, Scalar};

use crate::heap::{self, Heap};
use crate::shape::Shape;
use crate::{List, Marker, Outcome, Roots, Runtime, list, map, string};

pub use crate::heap::{COLOR, WATCH_SHIFT, needs_barrier};

/// The tag of a record, a `u32` inside its header.
pub const TAG: usize = offset_of!(crate::object::Header, tag);
/// The first slot of a record.
pub const SLOTS: usize = size_of::<crate::object::Header>();
pub const STRING_LEN: usize = offset_of!(string::RawString, len);
/// The pointer to a string's bytes.
pub const STRING_BYTES: usize = offset_of!(string::RawString, bytes);
/// The number of elements of a list, or of entries of a map.
pub const LEN: usize = offset_of!(list::RawList, len);
/// The number of elements that a list has room for.
pub const CAPACITY: usize = offset_of!(list::RawList, capacity);
/// The pointer to the elements of a list or the entries of a map. A push or a native may change it.
pub const ITEMS: usize = offset_of!(list::RawList, items);
/// Where the first elements are in a list made from [`Cell::of_list`].
pub const INLINE_ITEMS: usize = size_of::<list::RawList>();
pub const KEY_COUNT: usize = offset_of!(map::RawMap, key_count);
pub const KEY_VERSION: usize = offset_of!(map::RawMap, version);
/// In a [`Runtime`], the pointer to the words of the globals. Only [`Runtime::link`] changes it.
pub const GLOBALS: usize = offset_of!(Runtime, globals_start);

/// All that machine code knows of the runtime that is running it, like Wasmtime's `VMContext`.
///
/// Code keeps the address of this in a register and holds no other address of a runtime, so one
/// copy of the code serves them all. It is apart from the [`Runtime`] because other threads raise
/// its flag.
#[derive(Debug, Default)]
pub struct Context {
    /// Loops read this often, and call [`Runtime::poll`] unless it is zero. That call then
    /// fails, unless a [`ForcedStop`](crate::ForcedStop) is counting the polls.
    pub poll_flag: AtomicU32,
    /// Raising the flag also sets this to `usize::MAX`, so that on a stack that grows down one
    /// comparison checks both the depth and the flag. Code stores its real limit here and then
    /// calls [`Runtime::poll`], in that order.
    pub stack_limit: AtomicUsize,
    /// The addresses of the words of the globals and of the constants, which [`Runtime::link`] sets.
    pub globals: AtomicUsize,
    pub constants: AtomicUsize,
    /// These three are the back end's to set for each run: the address of the runtime, that of a
    /// table of functions, and that of whatever else it needs when the code calls it.
    pub runtime: AtomicUsize,
    pub functions: AtomicUsize,
    pub activation: AtomicUsize,
    /// While sampled code calls Rust, its frame pointer and the number of its safepoint. The first is
    /// zero at any other time.
    pub exit_frame: AtomicUsize,
    pub exit_safepoint: AtomicUsize,
    /// The present [`Activity`](crate::profile::Activity).
    pub(crate) activity: AtomicU8,
}

/// Does the work of a native that has one to four arguments and at most one result, without ever
/// collecting or failing. It ignores the arguments that the native does not have.
///
/// # Safety
///
/// The words must be arguments of that native, as for [`Runtime::call_native`].
pub type Shortcut = unsafe extern "C" fn(&mut Runtime, u64, u64, u64, u64) -> u64;
pub const SHORTCUT_ARGS: usize = 4;
/// What a shortcut returns when it has done nothing, and the native must be called after all.
pub const DECLINED: u64 = -2_i64 as u64;

/// The shortcut of a native, if it has one.
pub fn find_shortcut(native: &mir::NativeDecl) -> Option<Shortcut> {
    crate::shortcut::find(native)
}

/// Says that a reference has just been stored in an object. It never collects or fails.
///
/// # Safety
///
/// The object must be live, and the value null or live.
pub unsafe extern "C" fn write_barrier(runtime: &mut Runtime, object: u64, value: u64) {
    // SAFETY: passed on from the caller.
    unsafe { runtime.heap.write_barrier(object, value) };
}

/// How to allocate one kind of small object without a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    pub header: u64,
    pub bytes: usize,
    pub class: u8,
}

impl Cell {
    fn new(header: u64, bytes: usize) -> Option<Self> {
        let (class, bytes) = heap::size_class(bytes)?;
        Some(Self {
            header,
            bytes,
            class,
        })
    }

    /// The cell of a record, unless it is too large for one and needs [`Runtime::allocate_record`].
    pub fn of_record(id: LayoutId, layout: &Layout) -> Option<Self> {
        let Layout::Record { tag, slots } = layout else {
            return None;
        };
        let header = crate::object::Header {
            layout: id.0,
            tag: *tag,
        };
        Self::new(header.word(), SLOTS + slots.len() * 8)
    }

    /// The cell of a list with room inside it for at least so many elements, and how many that is,
    /// unless it is too large and needs [`Runtime::allocate_list`]. Code sets [`LEN`] to zero,
    /// [`CAPACITY`] to that number, and [`ITEMS`] to the object plus [`INLINE_ITEMS`].
    pub fn of_list(id: LayoutId, layout: &Layout, capacity: usize) -> Option<(Self, usize)> {
        let shape = Shape::new(id, layout);
        let cell = Self::new(shape.header, list::inline_bytes(shape.stride, capacity)?)?;
        Some((cell, (cell.bytes - INLINE_ITEMS) / shape.stride))
    }

    /// In a [`Runtime`], the address of the next free cell.
    pub fn cursor_offset(self) -> usize {
        offset_of!(Runtime, heap) + Heap::cursor_offset(self.class)
    }

    /// In a [`Runtime`], the value that the cursor has when no cell is left.
    pub fn limit_offset(self) -> usize {
        self.cursor_offset() + size_of::<usize>()
    }
}

impl Runtime {
    /// Where machine code finds this runtime. Its address never changes.
    #[inline]
    pub fn context(&self) -> *const Context {
        self.watch.flag.context()
    }

    /// Whether [`Context::poll_flag`] is raised, so that [`Self::poll`] must be called.
    #[inline]
    pub fn should_poll(&self) -> bool {
        self.watch.flag.context().poll_flag.load(Relaxed) != 0
    }

    /// Fails if the run was interrupted or is out of time. It never collects.
    #[inline]
    pub fn poll(&self) -> Outcome<()> {
        self.watch.flag.poll()
    }

    #[inline]
    pub fn shortcut(&self, native: NativeId) -> Option<Shortcut> {
        self.tables.natives[native.index()].shortcut
    }

    /// The fast path of allocation, for an interpreter. The cell has no header yet.
    ///
    /// # Safety
    ///
    /// The class and the size must be those of one [`Cell`].
    #[inline(always)]
    pub unsafe fn bump(&mut self, class: u8, bytes: usize) -> Option<*mut u64> {
        // SAFETY: passed on from the caller.
        Some(unsafe { self.heap.bump(class, bytes) }?.as_ptr().cast())
    }

    /// The slow path of allocation. The cell has no header yet.
    ///
    /// # Safety
    ///
    /// See [`Roots`].
    #[inline(never)]
    pub unsafe fn allocate(&mut self, bytes: usize, roots: Roots<'_>) -> Outcome<*mut u64> {
        // SAFETY: passed on from the caller.
        let cell = unsafe { self.safepoint(roots, |it, _| it.heap.allocate(bytes)) };
        Ok(cell?.as_ptr().cast())
    }

    /// A record of any size, with its header and with every slot zero.
    ///
    /// # Safety
    ///
    /// See [`Roots`].
    pub unsafe fn allocate_record(&mut self, layout: LayoutId, roots: Roots<'_>) -> Outcome<u64> {
        // SAFETY: passed on from the caller.
        let record = unsafe { self.safepoint(roots, |it, _| it.heap.new_record(layout, &[])) };
        Ok(record?.word())
    }

    /// An empty list of any capacity.
    ///
    /// # Safety
    ///
    /// See [`Roots`].
    #[inline(never)]
    pub unsafe fn allocate_list(
        &mut self,
        layout: LayoutId,
        capacity: usize,
        roots: Roots<'_>,
    ) -> Outcome<u64> {
        // SAFETY: passed on from the caller.
        let list = unsafe { self.safepoint(roots, |it, _| it.heap.new_list(layout, capacity)) };
        Ok(list?.word())
    }

    /// Makes room for one more element in a list whose [`LEN`] has reached its [`CAPACITY`]. It
    /// keeps the list alive, but the element must be among the roots.
    ///
    /// # Safety
    ///
    /// The word must be a live list. See also [`Roots`].
    #[inline(never)]
    pub unsafe fn grow_list(&mut self, word: u64, roots: Roots<'_>) -> Outcome<()> {
        let roots = |marker: &mut Marker| {
            marker.mark(word);
            roots(marker);
        };
        // SAFETY: passed on from the caller, and the roots keep the list live.
        unsafe {
            let list = List::from_word(&self.heap, word);
            self.safepoint(&roots, |it, _| list.reserve(&mut it.heap, 1))
        }
    }

    /// Runs something that allocates: after an increment of collection if one is due, and once more
    /// after a full collection if memory ran out. It is told whether that has just been made.
    ///
    /// # Safety
    ///
    /// See [`Roots`].
    #[inline(always)]
    pub(crate) unsafe fn safepoint<T>(
        &mut self,
        roots: Roots<'_>,
        mut action: impl FnMut(&mut Self, bool) -> Outcome<T>,
    ) -> Outcome<T> {
        if self.heap.wants_collection() {
            // SAFETY: passed on from the caller.
            unsafe { self.collect_some(Some(&self.watch.flag.clone()), roots)? };
        }
        let mut must_collect = false;
        loop {
            if must_collect {
                // SAFETY: passed on from the caller.
                unsafe { self.try_collect(Some(&self.watch.flag.clone()), roots)? };
            }
            let outcome = action(self, must_collect);
            let had_effects = self.heap.end_commit();
            match outcome {
                Err(failure) if failure.is_memory() && !had_effects => {
                    if must_collect && !self.regexes.clear() {
                        return Err(failure);
                    }
                    must_collect = true;
                }
                outcome => return outcome,
            }
        }
    }
}

pub(crate) fn mark_words(
    marker: &mut Marker,
    scalars: impl Iterator<Item = Scalar>,
    words: &[u64],
) {
    for (scalar, &word) in scalars.zip(words) {
        if scalar == Scalar::Ref {
            marker.mark(word);
        }
    }
}
