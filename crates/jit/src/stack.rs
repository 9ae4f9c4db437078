//! The stack that generated code runs on.

use corosensei::stack::{DefaultStack, Stack as _};
use runtime::{FailureKind, Limits, Outcome, check_system_room};

/// Enough for 100,000 frames of 2.5 KiB, or a million ordinary ones.
const MAX_BYTES: usize = 256 << 20;
/// Kept free below the deepest frame, for native functions.
const SPARE_BYTES: usize = 1 << 20;
/// A return address and a frame pointer.
pub(crate) const SMALLEST_FRAME: usize = 16;

pub(crate) struct Stack {
    memory: DefaultStack,
    /// What the limits asked for, which may be more than the system gave.
    wanted_bytes: usize,
}

impl Stack {
    /// The stack of the last run, if it suits the limits, or else a new one.
    #[inline]
    pub(crate) fn reuse(last: &mut Option<Self>, limits: Limits) -> Outcome<&mut Self> {
        let wanted_bytes = limits.stack_bytes().min(MAX_BYTES);
        last.take_if(|stack| stack.wanted_bytes != wanted_bytes);
        match last {
            Some(stack) => Ok(stack),
            None => Ok(last.insert(Self::new(wanted_bytes)?)),
        }
    }

    /// Pages cost nothing until they are touched, but a process's address space may be capped. Then
    /// the stack takes at most a third of it, and leaves the rest to the heap.
    fn new(wanted_bytes: usize) -> Outcome<Self> {
        let sizes = std::iter::successors(Some(wanted_bytes), |bytes| Some(bytes / 2));
        let memory = sizes
            .take_while(|&bytes| bytes >= SPARE_BYTES)
            .filter(|&bytes| check_system_room(3 * bytes).is_ok())
            .find_map(|bytes| {
                DefaultStack::new((bytes + SPARE_BYTES).next_multiple_of(SPARE_BYTES)).ok()
            })
            .ok_or(FailureKind::OutOfMemory)?;
        Ok(Self {
            memory,
            wanted_bytes,
        })
    }

    #[inline]
    pub(crate) fn memory(&mut self) -> &mut DefaultStack {
        &mut self.memory
    }

    #[inline]
    pub(crate) fn top(&self) -> usize {
        self.memory.base().get()
    }

    #[inline]
    pub(crate) fn floor(&self) -> usize {
        self.memory.limit().get() + SPARE_BYTES
    }

    /// Calls are not counted as they are made. Above this address there cannot be too many, and
    /// below it their frames are counted now and then.
    #[inline]
    pub(crate) fn first_limit(&self, limits: Limits) -> usize {
        self.top()
            .saturating_sub(limits.depth.saturating_mul(SMALLEST_FRAME))
    }
}
