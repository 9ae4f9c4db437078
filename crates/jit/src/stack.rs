//! The stacks that generated code runs on.
//!
//! Making one takes several system calls, so a run borrows one from its thread and gives it back.

use std::cell::{Cell, RefCell};

use corosensei::Coroutine;
use corosensei::stack::{self as fiber, DefaultStack, Stack as _, StackPointer};
use runtime::{FailureKind, Outcome, StackSize, check_system_room};

/// Enough for 100,000 frames of 2.5 KiB, or a million ordinary ones.
const MAX_BYTES: usize = 256 << 20;
/// Kept free below the deepest frame, for native functions.
const SPARE_BYTES: usize = 1 << 20;
/// A stack that has been used beyond this is not kept, so that its pages go back to the system.
/// Every stack has twice as much above its spare bytes.
pub(crate) const KEPT_BYTES: usize = 512 << 10;
/// The most stacks that a thread keeps. A run needs one, and so does each call back inside it.
const MAX_IDLE: usize = 8;
/// A return address and a frame pointer.
pub(crate) const SMALLEST_FRAME: usize = 16;

thread_local! {
    /// The stack that the last run gave back.
    static LAST: Cell<Option<Box<Stack>>> = const { Cell::new(None) };
    /// Those of the calls back inside it.
    #[allow(clippy::vec_box, reason = "a view needs a fixed address")]
    static OTHERS: RefCell<Vec<Box<Stack>>> = const { RefCell::new(Vec::new()) };
}

pub(crate) struct Stack {
    memory: DefaultStack,
    /// The most room that it was made for, which may be more than the system gave.
    max_room: usize,
    /// The lowest address that leaves the spare bytes free.
    pub(crate) floor: usize,
    /// It waits at the top of the stack for the next call, which is quicker than making one for each.
    server: Option<Fiber>,
}

/// Frames on a stack apart from the thread's. It is resumed with the address of an activation.
pub(crate) type Fiber = Coroutine<*mut (), (), (), View>;
pub(crate) type Yielder = corosensei::Yielder<*mut (), ()>;

/// A stack as a coroutine sees it. Those of several parked runs take turns on one.
pub(crate) struct View {
    base: StackPointer,
    limit: StackPointer,
    #[cfg(windows)]
    memory: *mut DefaultStack,
}

impl Stack {
    /// A stack for a run with so much room.
    #[inline(always)]
    pub(crate) fn borrow(room: StackSize) -> Outcome<Box<Self>> {
        match LAST.try_with(Cell::take) {
            Ok(Some(stack)) if stack.max_room >= room.bytes => Ok(stack),
            _ => Self::borrow_another(room.bytes),
        }
    }

    #[cold]
    fn borrow_another(room: usize) -> Outcome<Box<Self>> {
        match OTHERS.try_with(|others| others.borrow_mut().pop()) {
            Ok(Some(stack)) if stack.max_room >= room => Ok(stack),
            _ => Self::new(room.next_multiple_of(SPARE_BYTES)),
        }
    }

    /// A thread that is ending keeps nothing.
    #[inline(always)]
    pub(crate) fn give_back(self: Box<Self>) {
        if let Ok(Some(earlier)) = LAST.try_with(
            #[inline(always)]
            |last| last.replace(Some(self)),
        ) {
            earlier.put_aside();
        }
    }

    #[cold]
    fn put_aside(self: Box<Self>) {
        let _ = OTHERS.try_with(|others| {
            let mut others = others.borrow_mut();
            if others.len() < MAX_IDLE {
                others.push(self);
            }
        });
    }

    /// Pages cost nothing until they are touched, but a process's address space may be capped. Then
    /// the stack takes at most a third of it, and leaves the rest to the heap.
    #[cold]
    fn new(max_room: usize) -> Outcome<Box<Self>> {
        let sizes = std::iter::successors(Some(max_room.min(MAX_BYTES)), |bytes| Some(bytes / 2));
        let memory = sizes
            .take_while(|&bytes| bytes >= SPARE_BYTES)
            .filter(|&bytes| check_system_room(3 * bytes).is_ok())
            .find_map(|bytes| {
                DefaultStack::new((bytes + SPARE_BYTES).next_multiple_of(SPARE_BYTES)).ok()
            })
            .ok_or(FailureKind::OutOfMemory)?;
        Ok(Box::new(Self {
            server: None,
            floor: memory.limit().get() + SPARE_BYTES,
            memory,
            max_room,
        }))
    }

    /// Resumes the fiber that runs `serve`, which suspends after each call and never returns.
    ///
    /// # Safety
    ///
    /// No frame of that fiber may own anything while it is suspended. If it suspends in any other place,
    /// the stack must be [cleared](Self::clear).
    #[inline(always)]
    pub(crate) unsafe fn call(&mut self, serve: fn(&Yielder, *mut ()), activation: *mut ()) {
        let server = match &mut self.server {
            Some(server) => server,
            None => self.start_server(serve),
        };
        server.resume(activation);
    }

    #[cold]
    fn start_server(&mut self, serve: fn(&Yielder, *mut ())) -> &mut Fiber {
        // SAFETY: the stack keeps the fiber, and clears it before any other use.
        let server = unsafe { Fiber::with_stack_unchecked(self.view(), serve) };
        self.server.insert(server)
    }

    /// Forgets the frames that are on it.
    #[inline]
    pub(crate) fn clear(&mut self) {
        if let Some(mut server) = self.server.take() {
            // SAFETY: they own nothing.
            unsafe { server.force_reset() };
        }
    }

    /// # Safety
    ///
    /// The view must be used only while the stack exists, and is clear of other frames.
    pub(crate) unsafe fn view(&mut self) -> View {
        View {
            base: self.memory.base(),
            limit: self.memory.limit(),
            #[cfg(windows)]
            memory: &raw mut self.memory,
        }
    }

    #[inline]
    pub(crate) fn top(&self) -> usize {
        self.memory.base().get()
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        self.clear();
    }
}

// SAFETY: it is a `DefaultStack`, which whoever made the view keeps for it.
unsafe impl fiber::Stack for View {
    #[inline]
    fn base(&self) -> StackPointer {
        self.base
    }

    #[inline]
    fn limit(&self) -> StackPointer {
        self.limit
    }

    #[cfg(windows)]
    fn teb_fields(&self) -> fiber::StackTebFields {
        // SAFETY: see above.
        unsafe { (*self.memory).teb_fields() }
    }

    #[cfg(windows)]
    fn update_teb_fields(&mut self, stack_limit: usize, guaranteed_stack_bytes: usize) {
        // SAFETY: see above.
        unsafe { (*self.memory).update_teb_fields(stack_limit, guaranteed_stack_bytes) };
    }
}
