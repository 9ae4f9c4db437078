//! The stacks that generated code runs on.
//!
//! Making one takes several system calls, so a run borrows one from its thread and gives it back.

use std::cell::Cell;
use std::ptr::NonNull;

use corosensei::stack::{self as fiber, DefaultStack, Stack as _, StackPointer};
use runtime::{FailureKind, Outcome, StackSize, check_system_room};

/// Enough for 100,000 frames of 2.5 KiB, or a million ordinary ones.
const MAX_BYTES: usize = 256 << 20;
/// Kept free below the deepest frame, for native functions.
const SPARE_BYTES: usize = 1 << 20;
/// A stack that has been used beyond this is not kept, so that its pages go back to the system.
pub(crate) const KEPT_BYTES: usize = 1 << 20;
/// The most stacks that a thread keeps. A run needs one, and so does each call back inside it.
const MAX_IDLE: usize = 8;
/// A return address and a frame pointer.
pub(crate) const SMALLEST_FRAME: usize = 16;

thread_local! {
    /// The stacks that no run is using.
    static IDLE: Cell<Option<Box<Stack>>> = const { Cell::new(None) };
}

pub(crate) struct Stack {
    memory: DefaultStack,
    /// What the limits asked for, which may be more than the system gave.
    wanted_bytes: usize,
    /// The next idle one, and how many there are from here on.
    next: Option<Box<Self>>,
    count: usize,
}

/// A stack as a coroutine sees it. Those of several parked runs take turns on one.
pub(crate) struct View(NonNull<DefaultStack>);

impl Stack {
    /// A stack for a run with so much room.
    #[inline(always)]
    pub(crate) fn borrow(room: StackSize) -> Outcome<Box<Self>> {
        let wanted_bytes = room.bytes.min(MAX_BYTES);
        let pop = |idle: &Cell<Option<Box<Self>>>| {
            let mut stack = idle.take()?;
            idle.set(stack.next.take());
            Some(stack)
        };
        match IDLE.try_with(pop) {
            Ok(Some(stack)) if stack.wanted_bytes >= wanted_bytes => Ok(stack),
            _ => Self::new(wanted_bytes.next_multiple_of(SPARE_BYTES)),
        }
    }

    #[inline(always)]
    pub(crate) fn give_back(mut self: Box<Self>) {
        // A thread that is ending keeps nothing.
        let _ = IDLE.try_with(|idle| {
            self.next = idle.take();
            self.count = self.next.as_ref().map_or(1, |it| it.count + 1);
            idle.set(if self.count > MAX_IDLE {
                self.next.take()
            } else {
                Some(self)
            });
        });
    }

    /// Pages cost nothing until they are touched, but a process's address space may be capped. Then
    /// the stack takes at most a third of it, and leaves the rest to the heap.
    #[cold]
    fn new(wanted_bytes: usize) -> Outcome<Box<Self>> {
        let sizes = std::iter::successors(Some(wanted_bytes), |bytes| Some(bytes / 2));
        let memory = sizes
            .take_while(|&bytes| bytes >= SPARE_BYTES)
            .filter(|&bytes| check_system_room(3 * bytes).is_ok())
            .find_map(|bytes| {
                DefaultStack::new((bytes + SPARE_BYTES).next_multiple_of(SPARE_BYTES)).ok()
            })
            .ok_or(FailureKind::OutOfMemory)?;
        Ok(Box::new(Self {
            memory,
            wanted_bytes,
            next: None,
            count: 0,
        }))
    }

    /// # Safety
    ///
    /// The view must be used only while the stack exists and nothing else runs on it.
    #[inline]
    pub(crate) unsafe fn view(&mut self) -> View {
        View(NonNull::from(&mut self.memory))
    }

    #[inline]
    pub(crate) fn top(&self) -> usize {
        self.memory.base().get()
    }

    /// The lowest address that a run with so much room may give to a frame.
    #[inline]
    pub(crate) fn floor(&self, room: StackSize) -> usize {
        (self.memory.limit().get() + SPARE_BYTES).max(self.top().saturating_sub(room.bytes))
    }
}

// SAFETY: it is a `DefaultStack`, which whoever made the view keeps for it.
unsafe impl fiber::Stack for View {
    #[inline]
    fn base(&self) -> StackPointer {
        // SAFETY: see above.
        unsafe { self.0.as_ref() }.base()
    }

    #[inline]
    fn limit(&self) -> StackPointer {
        // SAFETY: see above.
        unsafe { self.0.as_ref() }.limit()
    }

    #[cfg(windows)]
    fn teb_fields(&self) -> fiber::StackTebFields {
        // SAFETY: see above.
        unsafe { self.0.as_ref() }.teb_fields()
    }

    #[cfg(windows)]
    fn update_teb_fields(&mut self, stack_limit: usize, guaranteed_stack_bytes: usize) {
        // SAFETY: see above.
        unsafe { self.0.as_mut() }.update_teb_fields(stack_limit, guaranteed_stack_bytes);
    }
}
