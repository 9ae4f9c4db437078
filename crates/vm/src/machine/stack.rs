//! Frames: linking them, making room for them, and walking them for roots and for traces.

use mir::FuncId;
use runtime::{Failure, FailureKind, Marker, Outcome};
use rustc_hash::FxHashMap;

use super::code::{Directory, Slot, is_halt};
use super::{Machine, Vm};
use crate::instr::Dsts;

const FIRST_WORDS: usize = 64;
/// A stack that a deep recursion has grown past this is given back when the run ends.
const KEPT_WORDS: usize = 128 * 1024;

/// What comes before a frame's registers. It holds no address in the stack, which may so move.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(super) struct Link {
    /// The slot after the call.
    pub(super) resume: *const Slot,
    /// The number of registers in the caller's frame.
    pub(super) frame: u32,
    pub(super) dsts: Dsts,
}

impl Link {
    pub(super) const WORDS: usize = size_of::<Self>() / 8;

    /// Starts a frame after the caller's, and returns its first register.
    ///
    /// # Safety
    ///
    /// The stack must have room for it.
    #[inline(always)]
    pub(super) unsafe fn push(self, caller: *mut u64) -> *mut u64 {
        // SAFETY: the caller of this function has made room.
        unsafe {
            let link = caller.add(self.frame as usize).cast::<Self>();
            link.write(self);
            link.add(1).cast()
        }
    }

    /// The link of a frame, and its caller's first register.
    ///
    /// # Safety
    ///
    /// The frame must have come from [`Self::push`].
    #[inline(always)]
    pub(super) unsafe fn pop(fp: *mut u64) -> (Self, *mut u64) {
        // SAFETY: this undoes `push`.
        unsafe {
            let link = fp.cast::<Self>().sub(1).read();
            (link, fp.sub(Self::WORDS + link.frame as usize))
        }
    }
}

/// The instruction that each frame is running and its first register, innermost first.
///
/// # Safety
///
/// The two must be those of the innermost frame of a run that is paused.
pub(super) unsafe fn frames(
    pc: *const Slot,
    fp: *mut u64,
) -> impl Iterator<Item = (*const Slot, *mut u64)> {
    // SAFETY: `pc` is in loaded code.
    let innermost = unsafe { !is_halt(pc) }.then_some((pc, fp));
    std::iter::successors(innermost, |&(_, fp)| {
        // SAFETY: every frame has a link, and the walk ends at the one that leads to the host.
        unsafe {
            let (link, caller) = Link::pop(fp);
            (!is_halt(link.resume)).then(|| (link.resume.wrapping_sub(1), caller))
        }
    })
}

/// # Safety
///
/// The two must be those of the innermost frame, which is inside an instruction that allocates.
pub(super) unsafe fn mark_frames(
    directory: &Directory,
    pc: *const Slot,
    fp: *mut u64,
    marker: &mut Marker,
) {
    // A deep stack is a few calls over and over.
    let mut maps = FxHashMap::<*const Slot, Vec<u32>>::default();
    // SAFETY: passed on from the caller.
    for (pc, fp) in unsafe { frames(pc, fp) } {
        let registers = maps.entry(pc).or_insert_with(|| {
            directory.locate(pc, |_, bytecode, at| bytecode.roots(at).collect())
        });
        marker.count_frame();
        for &register in registers.iter() {
            // SAFETY: a live register has been written.
            marker.mark(unsafe { fp.add(register as usize).read() });
        }
    }
}

impl Vm {
    /// Makes the stack at least this long. Memory is touched only as frames reach it.
    #[inline(always)]
    pub(super) fn reserve_stack(&mut self, words: usize, max_bytes: usize) -> Outcome<()> {
        match words <= self.stack.len() {
            true => Ok(()),
            false => self.grow_stack(words, max_bytes),
        }
    }

    #[cold]
    fn grow_stack(&mut self, words: usize, max_bytes: usize) -> Outcome<()> {
        if words > max_bytes / 8 {
            return Err(FailureKind::Depth.into());
        }
        let len = words
            .max(2 * self.stack.len())
            .max(FIRST_WORDS)
            .min(max_bytes / 8);
        self.stack
            .try_reserve_exact(len - self.stack.len())
            .map_err(|_| FailureKind::OutOfMemory)?;
        // SAFETY: the room is there, and its words may be uninitialised.
        unsafe { self.stack.set_len(len) };
        Ok(())
    }

    #[inline]
    pub(super) fn trim_stack(&mut self) {
        if self.stack.len() > KEPT_WORDS {
            self.stack = Vec::new();
        }
    }
}

impl Machine<'_> {
    /// Removes whatever stopped a call from a frame of this size, or says why it cannot be made.
    pub(super) fn prepare_call(&mut self, function: FuncId, frame: u32) -> Outcome<()> {
        if self.calls_left == 0 {
            return Err(FailureKind::Depth.into());
        }
        let flag = self.runtime.stop_flag();
        let entry = (self.vm.bindings).bind(flag, self.program, self.code, function)?;
        let (offset, max_bytes) = (self.frame_offset(), self.runtime.stack_room().bytes);
        let outcome = self
            .vm
            .reserve_stack(offset + frame as usize + entry.words, max_bytes);
        self.fp = self.vm.stack.as_mut_ptr().wrapping_add(offset).cast();
        self.refresh();
        outcome
    }

    /// The words of the stack before the innermost frame's first register.
    #[inline]
    pub(super) fn frame_offset(&self) -> usize {
        (self.fp.addr() - self.vm.stack.as_ptr().addr()) / 8
    }

    #[cold]
    pub(super) fn with_trace(&self, mut failure: Failure) -> Failure {
        // SAFETY: a handler saves the two before it returns.
        for (pc, _) in unsafe { frames(self.pc, self.fp) } {
            self.code.directory.locate(pc, |function, bytecode, at| {
                failure.push_frame(function, bytecode.origins[at].site);
            });
        }
        failure
    }
}
