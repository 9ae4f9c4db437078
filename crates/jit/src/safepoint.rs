//! The places where generated code calls out, and how to read a stack that is stopped at them.
//!
//! A function keeps one array of words in its frame. It holds the references that must outlive a
//! call, and then the scratch words in which requests get their operands and leave their results.

use mir::{FuncId, LayoutId, NativeId, Site, Stride};
use runtime::{FailureKind, Marker, Operation};
use rustc_hash::{FxHashMap, FxHashSet};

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
    Compile,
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
    /// A list → the same, with these elements appended.
    Extend(Stride, Box<[u64]>),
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

#[derive(Default)]
pub(crate) struct Safepoints {
    pub(crate) all: Vec<Safepoint>,
    /// The calls between functions. A request says its own number.
    pub(crate) by_return_address: FxHashMap<usize, u32>,
    /// Where the calls that trampolines make return to.
    pub(crate) trampoline_returns: FxHashSet<usize>,
    /// The function of the present run, if Rust called it without a trampoline.
    pub(crate) called_directly: Option<FuncId>,
}

/// An active call of a generated function.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) safepoint: &'a Safepoint,
    pointer: *mut usize,
    table: &'a Safepoints,
}

impl Safepoints {
    /// # Safety
    ///
    /// The frame must be stopped at this safepoint for as long as the result is used.
    #[inline]
    pub(crate) unsafe fn frame(&self, safepoint: usize, pointer: *mut usize) -> Frame<'_> {
        Frame {
            safepoint: &self.all[safepoint],
            pointer,
            table: self,
        }
    }
}

impl Frame<'_> {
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
        self.table.called_directly == Some(self.safepoint.shape.function)
            || self.table.trampoline_returns.contains(&return_address)
    }

    /// This frame, its caller, and so on out to the function that the host called.
    pub(crate) fn and_callers(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |frame| {
            let [pointer, return_address] = frame.link();
            let index = *frame.table.by_return_address.get(&return_address)?;
            // SAFETY: the caller is stopped at the call that it will return from.
            Some(unsafe { frame.table.frame(index as usize, pointer as *mut usize) })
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
