//! The places where generated code calls out, and how to read a stack that is stopped at them.
//!
//! A *safepoint* is a place where the collector may run or the run may end, and for each there is a
//! *stack map* that says which words of the frame hold references (Diwan, Moss and Hudson,
//! "Compiler Support for Garbage Collection in a Statically Typed Language", 1992).
//!
//! A function keeps one array of words in its frame. It holds the references that must outlive a
//! call, and then the scratch words in which requests get their operands and leave their results.
//! Say that `main` has called `push_all`, which finds its list full:
//!
//! ```text
//! main       words: names            stopped at a call, found by the return address below
//!            return address, saved frame pointer
//! push_all   words: item │ list …    stopped at a `Push`, which tells its own number
//! ```
//!
//! The collector marks the words that the second safepoint lists, follows the saved frame pointer,
//! looks up the return address, marks the words of the first, and stops at the host's trampoline.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use mir::{FuncId, LayoutId, NativeId, Operand, Site, Stride};
use runtime::{FailureKind, Marker, Operation};
use rustc_hash::FxHashMap;

/// What Rust is asked to do. The comments give the scratch words before and after.
#[derive(Debug)]
pub(crate) enum Request {
    /// Nothing: this is a call to another function.
    None,
    /// Arguments → the same, then the results.
    Native {
        id: NativeId,
        arg_count: u32,
        result_count: u32,
    },
    /// A function's index → the address of its code.
    Bind,
    /// The stack's limit is passed, or the poll flag is up.
    Enter,
    /// A poll, for a runtime that counts them.
    Poll,
    /// → a record whose slots are zero.
    NewRecord(LayoutId),
    /// → an empty list.
    NewList(LayoutId, u32),
    /// A list and an element →
    Push(Stride),
    /// A list → the same, with these constants appended.
    Extend(Stride, Box<[Operand]>),
    Fail(Fault),
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Fault {
    Overflow(Operation),
    DivisionByZero,
    /// With the count.
    BadShift,
    /// With the index and the length.
    BadIndex,
    /// With a string.
    Message,
    /// The poll flag is up.
    Stopped,
}

#[derive(Debug)]
pub(crate) struct Safepoint {
    pub(crate) request: Request,
    pub(crate) site: Site,
    /// The frame's words that hold live references here.
    pub(crate) roots: Box<[u32]>,
    pub(crate) shape: FrameShape,
}

/// What all of a function's safepoints share.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FrameShape {
    pub(crate) function: FuncId,
    /// How far below the frame pointer the words start, in bytes.
    pub(crate) words_below: u32,
    /// So many of the first words are roots at every safepoint.
    pub(crate) constant_roots: u32,
    /// The first scratch word.
    pub(crate) scratch: u32,
}

/// Those of all the compiled functions. One thread may add to them while others read.
#[derive(Default)]
pub(crate) struct Safepoints {
    /// By number. A request says its own number, and finds it here without a lock.
    pub(crate) all: boxcar::Vec<Safepoint>,
    by_return_address: RwLock<FxHashMap<usize, Caller>>,
}

/// Who has called a generated function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Caller {
    /// Another, which is stopped at the safepoint with this number.
    Safepoint(u32),
    /// A trampoline, so the frame is the outermost of its activation.
    Host,
}

/// An active call of a generated function.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) safepoint: &'a Safepoint,
    pointer: *mut usize,
    /// How far the frames have been moved from the addresses that they link each other by.
    shift: usize,
    table: &'a Safepoints,
}

impl Safepoints {
    pub(crate) fn add_callers(&self, callers: impl Iterator<Item = (usize, Caller)>) {
        let table = self.by_return_address.write();
        table
            .unwrap_or_else(PoisonError::into_inner)
            .extend(callers);
    }

    fn callers(&self) -> RwLockReadGuard<'_, FxHashMap<usize, Caller>> {
        let table = self.by_return_address.read();
        table.unwrap_or_else(PoisonError::into_inner)
    }

    /// # Safety
    ///
    /// The frame must be stopped at this safepoint for as long as the result is used.
    #[inline]
    pub(crate) unsafe fn frame(&self, safepoint: usize, pointer: *mut usize) -> Frame<'_> {
        Frame {
            safepoint: &self.all[safepoint],
            pointer,
            shift: 0,
            table: self,
        }
    }
}

impl Frame<'_> {
    /// The same frame in a copy of the stack, which is so many bytes further on.
    pub(crate) fn in_copy(self, shift: usize) -> Self {
        Self {
            pointer: (self.pointer as usize).wrapping_add(shift) as *mut usize,
            shift,
            ..self
        }
    }

    #[inline]
    fn word(self, index: u32) -> *mut u64 {
        let words = self
            .pointer
            .wrapping_byte_sub(self.safepoint.shape.words_below as usize);
        words.wrapping_add(index as usize).cast()
    }

    /// What the function compares with the stack's limit.
    pub(crate) fn address(self) -> usize {
        self.word(0) as usize
    }

    #[inline]
    pub(crate) fn scratch(self) -> *mut u64 {
        self.word(self.safepoint.shape.scratch)
    }

    /// The caller's frame pointer, and the return address.
    #[inline]
    fn link(self) -> [usize; 2] {
        // SAFETY: a frame pointer leads to the caller's, and the return address is above that.
        unsafe { self.pointer.cast::<[usize; 2]>().read() }
    }

    fn is_called_by_host(self) -> bool {
        let [_, return_address] = self.link();
        self.table.callers().get(&return_address) == Some(&Caller::Host)
    }

    /// This frame, its caller, and so on out to the function that the host called.
    pub(crate) fn and_callers(self) -> impl Iterator<Item = Self> {
        let callers = self.table.callers();
        std::iter::successors(Some(self), move |frame| {
            let [pointer, return_address] = frame.link();
            let Caller::Safepoint(index) = *callers.get(&return_address)? else {
                return None;
            };
            // SAFETY: the caller is stopped at the call that it will return from.
            let caller = unsafe { frame.table.frame(index as usize, pointer as *mut usize) };
            Some(caller.in_copy(frame.shift))
        })
    }

    /// Marks the live references of the whole stack.
    pub(crate) fn mark(self, marker: &mut Marker) {
        let mut outermost = self;
        for frame in self.and_callers() {
            outermost = frame;
            marker.count_frame();
            let Safepoint { roots, shape, .. } = frame.safepoint;
            for index in (0..shape.constant_roots).chain(roots.iter().copied()) {
                // SAFETY: the code stored a reference there before it came to the safepoint.
                marker.mark(unsafe { frame.word(index).read() });
            }
        }
        // The frames beyond one that was not recognised would have their objects freed.
        if !outermost.is_called_by_host() {
            let message = "the collector cannot find the caller of some machine code".to_owned();
            marker.give_up(FailureKind::Internal { message });
        }
    }
}
