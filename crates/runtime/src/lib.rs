//! What running code needs, whichever back end runs it: a heap, native functions, output and limits.
//!
//! - The collector is precise, never moves an object and never recurses. It runs only inside the
//!   calls that take [`Roots`], so a native function can hold references without telling anyone.
//! - Whoever stores a reference in an object that may have seen a collection calls the write barrier.
//! - A failure is a returned [`Failure`], never a panic, and leaves the runtime usable.
//! - A run can be stopped at any time, and every value is whole afterwards (see `limits`).
//! - Runtimes share only the timer, idle workers, and how far the process's standard input has been
//!   read. A new one owns next to no memory until it is used.
//!
//! For `print(a + b)` on two strings, a back end calls [`Runtime::call_native`] twice. The first call
//! polls, collects if that is due, and joins the strings in a new object. The second writes that
//! object to the output. The runtime knows no source types and no back end, only layouts and words.
//!
//! # Safety
//!
//! Words carry no tags, so nothing can check that one is a reference. A word is *live* if it refers
//! to a whole object of this runtime, whose own references are live or null, and every collection
//! since that was made has kept it.
//!
//! Every public function that follows a word, or keeps one for the collector, is `unsafe` and asks
//! for a live one. The rest cannot cause undefined behaviour: a word is only a number, and an
//! [`Object`] borrows the runtime, so it cannot outlast a collection. Inside the crate, a native is
//! trusted to store and return values of the types that the library declares for it.

pub mod abi;
mod activation;
mod call;
mod convert;
pub mod data;
mod deep;
mod exchange;
mod failure;
mod hash;
mod heap;
mod host;
mod host_types;
mod io;
mod limits;
mod link;
mod list;
mod map;
mod natives;
mod object;
mod parking;
mod piecewise;
pub mod profile;
mod shape;
mod shortcut;
mod string;
#[cfg(test)]
mod tests;
mod transplant;
mod worker;

use mir::{ConstantId, GlobalId};
use rustc_hash::FxHashSet;

pub use activation::StackSize;
pub use exchange::{Allocator, Entries, Object};
pub use failure::{Failure, FailureKind, HostError, Operation, Outcome};
pub use heap::{
    Anatomy, Cells, Collection, CollectionKind, Label, Marker, Marking, Root, RootKind, Totals,
    TraceFn, Tracer, check_system_room,
};
pub use host::{CallingRun, Embedder, HostCall, HostFn, HostFunctions};
pub use host_types::{HostType, HostTypes};
pub use io::{Capabilities, Capability, Stream, stdio};
pub use limits::{Budget, CompileLimits, ForcedStop, InterruptHandle, Limits, StopFlag};
pub use link::Tables;
pub use parking::{Continuation, Frames};
pub use transplant::{Obstacle, Transplant, Variable};
pub use worker::on_worker;

use call::{Cx, NativeFn};
use convert::{Arg, Rest, Ret};
use heap::{Heap, Mode};
use list::List;
use map::Map;
use object::Obj;
use string::Str;

/// The state of one program: its objects, its top-level variables and its ties to the host.
pub struct Runtime {
    heap: Heap,
    /// The start of `globals`, where generated code can find it.
    globals_start: *mut u64,
    globals: Vec<u64>,
    constants: Vec<u64>,
    tables: Tables,
    host: host::Host,
    output: io::Output,
    writers: io::Writers,
    stdin: stdio::Stdin,
    capabilities: Capabilities,
    watch: limits::Watch,
    /// For the next run.
    forced_stop: Option<ForcedStop>,
    /// The runs that wait for a host function, outermost first.
    suspended: Vec<activation::Activation>,
    /// What the limits allow, less what those runs have taken.
    stack_room: StackSize,
    parking: parking::Parking,
    regexes: natives::RegexCache,
    /// The objects whose text is being made, so that one met inside itself prints as `...`.
    printing: FxHashSet<u64>,
}

// SAFETY: every raw pointer in a runtime leads to memory that it alone owns, and all that the host
// puts into it (writers, closures, opaque values) is `Send`.
unsafe impl Send for Runtime {}

/// Marks every reference that a back end's frames will read again.
///
/// # Safety
///
/// A function that takes one may collect, and is `unsafe`. Its caller promises that the roots mark
/// only null or live words, and return without a panic. A word that they leave out stops being live.
pub type Roots<'a> = &'a dyn Fn(&mut Marker);

impl Runtime {
    /// A runtime with no capabilities, whose output is thrown away.
    pub fn new() -> Self {
        let watch = limits::Watch::default();
        Self {
            heap: Heap::new(watch.flag.clone()),
            globals_start: std::ptr::null_mut(),
            globals: Vec::new(),
            constants: Vec::new(),
            tables: Tables::default(),
            host: host::Host::default(),
            output: io::Output::default(),
            writers: io::Writers::default(),
            capabilities: Capabilities::default(),
            stdin: stdio::Stdin::new(),
            watch,
            forced_stop: None,
            suspended: Vec::new(),
            stack_room: Limits::default().into(),
            parking: parking::Parking::default(),
            regexes: natives::RegexCache::default(),
            printing: FxHashSet::default(),
        }
    }

    /// Makes the arguments of a run. What is made stays live until the next collection, and so do the
    /// results of a run. Before any object is made, call [`Allocator::discount_garbage`].
    ///
    /// `make` is also lent a row of words to work in, which may hold anything.
    #[inline(always)]
    pub fn making_arguments<T>(
        &mut self,
        make: impl FnOnce(Allocator<'_>, &mut Vec<u64>) -> T,
    ) -> T {
        let made = make(Allocator(&mut self.heap), &mut self.host.scratch);
        self.heap.end_commit();
        made
    }

    /// The reference to a constant, which never changes.
    pub fn constant(&self, id: ConstantId) -> u64 {
        self.constants[id.index()]
    }

    /// Whether the global has been linked.
    pub fn has_global(&self, id: GlobalId) -> bool {
        id.index() < self.globals.len()
    }

    pub fn global(&self, id: GlobalId) -> u64 {
        self.globals[id.index()]
    }

    /// # Safety
    ///
    /// Before the next run or collection, the variable that this is a word of must hold a value of
    /// its type, whose references are live.
    pub unsafe fn set_global(&mut self, id: GlobalId, word: u64) {
        self.globals[id.index()] = word;
    }

    /// Frees every object that cannot be reached from the top-level variables, the constants, the
    /// host's handles, or a run that is suspended or parked. It is not stopped by the flag.
    pub fn collect(&mut self) {
        // Without the memory to mark with it frees nothing, which a run that needs room reports.
        // SAFETY: these roots mark nothing.
        let _ = unsafe { self.try_collect(None, &|_| {}) };
    }

    /// Makes a full collection.
    ///
    /// # Safety
    ///
    /// See [`Roots`].
    unsafe fn try_collect(&mut self, flag: Option<&StopFlag>, roots: Roots<'_>) -> Outcome<()> {
        let (heap, mut roots) = self.heap_and_roots(roots);
        heap.collect(flag, &mut roots)
    }

    /// Does the increment of collection that is due.
    ///
    /// # Safety
    ///
    /// See [`Roots`].
    unsafe fn collect_some(&mut self, flag: Option<&StopFlag>, roots: Roots<'_>) -> Outcome<()> {
        let (heap, mut roots) = self.heap_and_roots(roots);
        heap.collect_some(flag, &mut roots)
    }

    /// The heap, and what marks a back end's roots and the runtime's own.
    fn heap_and_roots(&mut self, roots: Roots<'_>) -> (&mut Heap, impl FnMut(&mut Marker)) {
        let Self {
            heap,
            globals,
            constants,
            tables,
            suspended,
            parking,
            printing,
            ..
        } = self;
        let mark = move |marker: &mut Marker| {
            marker.begin_roots(RootKind::Stack);
            roots(marker);
            printing.iter().for_each(|&it| marker.mark(it));
            suspended.iter().for_each(|run| run.mark(marker));
            parking.mark(marker);
            for &global in tables.ref_globals.iter() {
                marker.begin_roots(RootKind::Global(global));
                marker.mark(globals[global.index()]);
            }
            marker.begin_roots(RootKind::Constants);
            constants.iter().for_each(|&it| marker.mark(it));
        };
        (heap, mark)
    }

    /// Between runs, does an increment of collection if enough has been allocated since the last.
    #[inline]
    pub fn collect_if_due(&mut self) {
        if self.heap.wants_collection() {
            // SAFETY: these roots mark nothing. As in `collect`, a failure only frees nothing.
            let _ = unsafe { self.collect_some(None, &|_| {}) };
        }
    }

    /// Makes a young heap as small as it can be, for a runtime that may now wait for a long time. It
    /// leaves alone one that is too small to gain by that, or too large for it to be quick.
    pub fn trim(&mut self) {
        // SAFETY: these roots mark nothing.
        if self.heap.is_worth_trimming() && unsafe { self.try_collect(None, &|_| {}) }.is_ok() {
            self.heap.release_empty_chunks();
        }
    }

    /// Gives a REPL's next input a little memory even if older variables hold all of it. Otherwise
    /// no input could look at them or let them go.
    pub fn make_room_for_input(&mut self) {
        if self.heap.is_nearly_full() {
            self.collect();
        }
        self.heap.make_room_for_input();
    }

    /// Collects at every allocation and overwrites what is freed, to expose a missing root.
    ///
    /// So that programs with much data still end, collections are spaced out in proportion once
    /// more than 64 KiB is live.
    pub fn set_collect_always(&mut self, is_on: bool) {
        self.heap.set_mode(Mode::CollectAlways, is_on);
    }

    /// Collects very often and in tiny increments, and compares each result with a full trace, to
    /// expose a missing write barrier. The run then fails with an internal error.
    pub fn set_check_barrier(&mut self, is_on: bool) {
        self.heap.set_mode(Mode::CheckBarrier, is_on);
    }
}

impl Default for Runtime {
    fn default() -> Self {
        Self::new()
    }
}
