//! What running code needs, whichever back end runs it: a heap, native functions, output and limits.
//!
//! - The collector is precise, never moves an object and never recurses. It runs only inside the
//!   calls that take [`Roots`], so a native function can hold references without telling anyone.
//! - A failure is a returned [`Failure`], never a panic, and leaves the runtime usable.
//! - A run can be stopped at any time, and every value is whole afterwards (see `limits`).
//! - The only global state is how far the process's standard input has been read. A new runtime
//!   owns next to no memory until it is used.
//!
//! The runtime knows no source types and no back end. Words carry no tags, so it trusts that each
//! word it is given is what the MIR says it is, and that a reference is to a live object of this
//! runtime. That is why the crate is internal to Eldiro: the engine keeps that promise for its users.

pub mod abi;
mod activation;
mod call;
mod convert;
mod deep;
mod failure;
mod hash;
mod heap;
mod host;
mod io;
mod limits;
mod link;
mod list;
mod map;
mod natives;
mod object;
mod piecewise;
mod shape;
mod shortcut;
mod string;
#[cfg(test)]
mod tests;
mod worker;

use mir::{ConstantId, GlobalId};
use rustc_hash::FxHashSet;

pub use call::{Cx, NativeFn};
pub use convert::{Arg, Rest, Ret};
pub use failure::{Capability, Failure, FailureKind, Operation, Outcome};
pub use heap::{Heap, Marker, check_system_room};
pub use host::{HostFn, Root};
pub use io::{Capabilities, Stream, stdio};
pub use limits::{ForcedStop, InterruptHandle, Limits, StopFlag};
pub use list::List;
pub use map::Map;
pub use object::Obj;
pub use string::Str;
pub use worker::Worker;

/// The state of one program: its objects, its top-level variables and its ties to the host.
pub struct Runtime {
    heap: Heap,
    /// The start of `globals`, where generated code can find it.
    globals_start: *mut u64,
    globals: Vec<u64>,
    ref_globals: Vec<GlobalId>,
    constants: Vec<u64>,
    natives: Vec<link::LinkedNative>,
    host: host::Host,
    output: io::Output,
    stdin: stdio::Stdin,
    capabilities: Capabilities,
    watch: limits::Watch,
    /// For the next run.
    forced_stop: Option<ForcedStop>,
    /// The runs that wait for a host function, outermost first.
    suspended: Vec<activation::Activation>,
    worker: Worker,
    regexes: natives::RegexCache,
    /// The objects whose text is being made, so that one met inside itself prints as `...`.
    printing: FxHashSet<u64>,
}

// SAFETY: every raw pointer in a runtime leads to memory that it alone owns, and all that the host
// puts into it (writers, closures, opaque values) is `Send`.
unsafe impl Send for Runtime {}

/// Marks every reference that a back end's frames will read again.
pub type Roots<'a> = &'a dyn Fn(&mut Marker);

impl Runtime {
    /// A runtime with no capabilities, whose output is thrown away.
    pub fn new() -> Self {
        let watch = limits::Watch::default();
        Self {
            heap: Heap::new(watch.flag.clone()),
            globals_start: std::ptr::null_mut(),
            globals: Vec::new(),
            ref_globals: Vec::new(),
            constants: Vec::new(),
            natives: Vec::new(),
            host: host::Host::default(),
            output: io::Output::default(),
            capabilities: Capabilities::default(),
            stdin: stdio::Stdin::new(),
            watch,
            forced_stop: None,
            suspended: Vec::new(),
            worker: Worker::default(),
            regexes: natives::RegexCache::default(),
            printing: FxHashSet::default(),
        }
    }

    /// Makes objects for the host. They last until the next run unless they are its arguments or
    /// are [rooted](Self::root), and so do the results of a run.
    pub fn heap(&mut self) -> &mut Heap {
        &mut self.heap
    }

    /// Reads objects for the host.
    #[inline]
    pub fn objects(&self) -> &Heap {
        &self.heap
    }

    /// Makes the arguments of a run. Nothing can be collected meanwhile, so garbage does not count
    /// against the memory limit.
    #[inline]
    pub fn making_arguments<T>(&mut self, make: impl FnOnce(&mut Heap) -> T) -> T {
        self.heap.allow_overdraft();
        let made = make(&mut self.heap);
        self.heap.end_overdraft();
        made
    }

    /// The reference to a constant, which never changes.
    pub fn constant(&self, id: ConstantId) -> u64 {
        self.constants[id.index()]
    }

    pub fn global(&self, id: GlobalId) -> u64 {
        self.globals[id.index()]
    }

    pub fn set_global(&mut self, id: GlobalId, word: u64) {
        self.globals[id.index()] = word;
    }

    /// Frees every object that cannot be reached from the roots, the top-level variables, the
    /// constants or the host's handles. It is not stopped by the flag.
    pub fn collect(&mut self, roots: Roots<'_>) {
        // Without the memory to mark with it frees nothing, which a run that needs room reports.
        let _ = self.try_collect(None, roots);
    }

    fn try_collect(&mut self, flag: Option<&StopFlag>, roots: Roots<'_>) -> Outcome<()> {
        let unindexed_map = self.heap.unindexed_map;
        self.heap.collect(flag, |marker| {
            roots(marker);
            self.suspended.iter().for_each(|run| run.mark(marker));
            marker.mark(unindexed_map);
            for global in &self.ref_globals {
                marker.mark(self.globals[global.index()]);
            }
            for &object in self.constants.iter().chain(&self.printing) {
                marker.mark(object);
            }
            self.host.mark_roots(marker);
        })
    }

    /// Between runs, collects if enough has been allocated since the last time.
    pub fn collect_if_due(&mut self) {
        if self.heap.wants_collection() {
            self.collect(&|_| {});
        }
    }

    /// Gives a REPL's next input a little memory even if older variables hold all of it. Otherwise
    /// no input could look at them or let them go.
    pub fn make_room_for_input(&mut self) {
        if self.heap.is_cramped() {
            self.collect(&|_| {});
        }
        self.heap.make_room_for_input();
    }

    /// Collects at every allocation and overwrites what is freed, to expose a missing root.
    ///
    /// So that programs with much data still end, collections are spaced out in proportion once
    /// more than 64 KiB is live.
    pub fn set_collect_always(&mut self, is_on: bool) {
        self.heap.set_collect_always(is_on);
    }
}

impl Default for Runtime {
    fn default() -> Self {
        Self::new()
    }
}
