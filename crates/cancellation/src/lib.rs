//! Cooperative cancellation: stops the compiler in mid-work, without a `Result` in every pass.
//!
//! Whoever starts the work gives it a [`Signal`], and the passes call [`check`] as they go. Once the
//! signal is raised, the next check unwinds the stack to [`catch`], as rust-analyzer's does:
//!
//! ```text
//! catch(signal, || optimize(program))      gives Err(Aborted::Cancelled)
//!     optimize → inline → block → check()  which unwinds, and prints nothing
//! ```
//!
//! A panic arrives at the same place, so one rollback serves a cancelled compilation and one that
//! met a bug. Outside `catch`, and in a build with `panic = "abort"`, a check does nothing.
//!
//! A recursive pass wraps each level in [`recurse`], which makes the check and also grows the stack
//! on demand, because the depth of the recursion is chosen by whoever wrote the input.
//!
//! This crate is internal to Eldiro.

#![forbid(unsafe_code)]

mod threads;

use std::any::Any;
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

pub use threads::{may_use_threads, on_this_thread};

/// So many turns of a quick loop share one check.
const INTERVAL: usize = 64;

/// Says whether the work is still wanted.
pub trait Signal: Send + Sync {
    fn is_raised(&self) -> bool;

    /// Whether it is still wanted if it takes so many more bytes.
    fn is_raised_after_spending(&self, _bytes: usize) -> bool {
        self.is_raised()
    }
}

/// Why some work did not reach its end.
#[derive(Debug, PartialEq, Eq)]
pub enum Aborted {
    Cancelled,
    /// With the message of the panic.
    Panicked(String),
}

/// A *cancellation token*: the signal that a thread obeys, in a form that can go to another thread.
#[derive(Clone)]
pub struct Token(Option<Arc<dyn Signal>>);

/// The payload of the unwinding that [`check`] starts.
struct Cancelled;

thread_local! {
    static CURRENT: RefCell<Token> = const { RefCell::new(Token(None)) };
}

/// Runs some work that the signal can cancel. After an error, the caller must undo or discard
/// whatever the work was changing.
pub fn catch<T>(signal: Arc<dyn Signal>, work: impl FnOnce() -> T) -> Result<T, Aborted> {
    let work = AssertUnwindSafe(|| Token(Some(signal)).enter(work));
    panic::catch_unwind(work).map_err(|payload| match payload.is::<Cancelled>() {
        true => Aborted::Cancelled,
        false => Aborted::Panicked(panic_message(&*payload)),
    })
}

/// Unwinds to [`catch`] if the work has been cancelled.
#[inline]
pub fn check() {
    unwind_if(|signal| signal.is_raised());
}

/// A [`check`] before a pass makes something, with about the bytes that it takes. They include what
/// later passes make of it, as far as that is in proportion.
#[inline]
pub fn spend(bytes: usize) {
    unwind_if(|signal| signal.is_raised_after_spending(bytes));
}

#[inline]
fn unwind_if(is_raised: impl FnOnce(&dyn Signal) -> bool) {
    let is_raised = |token: &Token| token.0.as_deref().is_some_and(is_raised);
    if cfg!(panic = "unwind") && CURRENT.with_borrow(is_raised) {
        unwind();
    }
}

/// A [`check`] for a loop whose turns take hardly longer than that does. It is made in one turn of many.
#[inline]
pub fn check_at_intervals(turn: usize) {
    if turn.is_multiple_of(INTERVAL) {
        check();
    }
}

/// Likewise a [`spend`] of so many bytes for each turn.
#[inline]
pub fn spend_at_intervals(turn: usize, bytes: usize) {
    if turn.is_multiple_of(INTERVAL) {
        spend(INTERVAL * bytes);
    }
}

/// Runs one level of a recursive pass. The pass may be cancelled here, and cannot overflow the stack.
#[inline]
pub fn recurse<T>(level: impl FnOnce() -> T) -> T {
    check();
    grow_stack(level)
}

/// Runs one level of a recursion, on a new segment of stack if the current one is nearly full.
///
/// It never unwinds, so it suits code that must reach its end, such as a destructor. A pass of the
/// compiler calls [`recurse`] instead.
#[inline]
pub fn grow_stack<T>(level: impl FnOnce() -> T) -> T {
    // One level, with everything that it calls before the next, must fit in the red zone.
    const RED_ZONE: usize = 128 * 1024;
    const SEGMENT: usize = 2 * 1024 * 1024;
    stacker::maybe_grow(RED_ZONE, SEGMENT, level)
}

/// Makes a function obey this thread's signal on whichever thread calls it.
pub fn carry<A, T>(work: impl Fn(A) -> T) -> impl Fn(A) -> T {
    let token = Token::current();
    move |argument| token.enter(|| work(argument))
}

/// Drops a large value on a thread of its own. Freeing what a pass has built takes a sixth as long as
/// building it, and whoever cancelled the pass is waiting.
pub fn drop_in_background(value: impl Send + 'static) {
    // Where no thread can start, the value is dropped here with the closure.
    _ = std::thread::Builder::new().spawn(move || drop(value));
}

#[cold]
fn unwind() {
    // A destructor may run a pass, and a second unwinding inside the first would abort.
    if !std::thread::panicking() {
        panic::resume_unwind(Box::new(Cancelled));
    }
}

/// The text that was given to `panic!`.
pub fn panic_message(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
    text.unwrap_or("no message").to_owned()
}

impl Token {
    pub fn current() -> Self {
        CURRENT.with_borrow(Self::clone)
    }

    /// Runs some work on this thread under this token.
    pub fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Token);

        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.with_borrow_mut(|current| std::mem::swap(current, &mut self.0));
            }
        }

        let _outer = Restore(CURRENT.replace(self.clone()));
        check();
        work()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

    use super::*;

    impl Signal for AtomicBool {
        fn is_raised(&self) -> bool {
            self.load(SeqCst)
        }
    }

    #[test]
    fn work_ends_at_the_first_check_after_the_signal() {
        let signal = Arc::new(AtomicBool::new(false));
        let mut steps = 0;
        let outcome = catch(signal.clone(), || {
            for step in 1..10 {
                check();
                steps = step;
                signal.store(step == 3, SeqCst);
            }
        });
        assert_eq!((outcome, steps), (Err(Aborted::Cancelled), 3));
        // The signal is still raised, but this thread has left its token.
        check();
    }

    #[test]
    fn a_token_carries_the_signal_to_another_thread() {
        let signal = Arc::new(AtomicBool::new(false));
        let token = catch(signal.clone(), Token::current).unwrap();
        signal.store(true, SeqCst);
        let payload = std::thread::spawn(move || token.enter(|| ())).join();
        assert!(payload.unwrap_err().is::<Cancelled>());
    }

    #[test]
    fn a_panic_gives_its_message() {
        let outcome = catch(Arc::new(AtomicBool::new(false)), || {
            assert!("".len() == 1, "a bug");
        });
        assert_eq!(outcome, Err(Aborted::Panicked("a bug".to_owned())));
    }
}
