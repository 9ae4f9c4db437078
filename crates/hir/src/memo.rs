//! Reuse after an edit: a result is kept with the list of what was read to make it.
//!
//! An editor checks a program again after every key. It builds the new version beside the earlier
//! one, by the same steps as a first check. Before a step runs, it finds its [`Memo`] in the earlier
//! version and puts each question on that memo's list to both versions. If all the answers agree,
//! the step would do just what it did before, so its result is shared and it does not run.
//!
//! ```text
//! fn double(n: Int) -> Int { n * 2 }
//! fn four() -> Int { double(2) }
//!
//! the step            what it reads
//! lower `four`        its own tree, its own header, what the name `double` means
//! infer `four`        its own lowered body and header, the header and type of `double`
//! ```
//!
//! When `n * 2` becomes `n + n`, the header of `double` is lowered again and comes out equal, so
//! both steps of `four` are skipped. That is called early cutoff. The lists are the verifying traces
//! of Mokhov, Mitchell and Peyton Jones, "Build Systems à la Carte" (2018); rustc and salsa call
//! their form of the same check the red-green algorithm.
//!
//! No step lists its own reads. The functions through which it sees the program do, by calling
//! [`read`]. They all end in one function, which records [`Read::Untracked`] unless a caller has
//! named a question, and that read never agrees. So a step that looks at something new, such as
//! whether its file has a syntax error, becomes slower to check again but cannot become stale.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashSet;

pub use crate::program::Read;

thread_local! {
    static IS_RECORDING: Cell<bool> = const { Cell::new(false) };
    /// The reads of the steps that are running on this thread, the innermost step's last.
    static READS: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// The result of a step. `R` is its stage's type of question, which includes those about the HIR.
pub struct Memo<T, R> {
    pub value: T,
    /// Each once, in the order of their first asking. `None` if they were not recorded.
    reads: Option<Box<[R]>>,
}

impl<T, R: Any + From<Read> + Clone + Eq + Hash> Memo<T, R> {
    /// Runs a step for a program that will not be edited.
    pub fn unrecorded(step: impl FnOnce() -> T) -> Arc<Self> {
        let _pause = pause();
        let value = step();
        Arc::new(Self { value, reads: None })
    }

    /// Returns `earlier` if all that it has read is unchanged, and otherwise runs the step.
    ///
    /// The check stops at the first change. So it asks only what the step itself would ask, and
    /// never about an item that is gone.
    pub fn reuse_or_run(
        earlier: Option<&Arc<Self>>,
        is_unchanged: impl Fn(&R) -> bool,
        step: impl FnOnce() -> T,
    ) -> Arc<Self> {
        if let Some(earlier) = earlier
            && let Some(reads) = &earlier.reads
            && reads.iter().all(is_unchanged)
        {
            return Arc::clone(earlier);
        }
        let _restore = set_recording(true);
        let first = READS.with_borrow(Vec::len);
        let value = step();
        let reads = READS.with_borrow_mut(|it| it.split_off(first)).into_iter();
        let reads = reads.map(|read| match read.downcast::<R>() {
            Ok(own) => *own,
            Err(other) => R::from(other.downcast().map_or(Read::Untracked, |it| *it)),
        });
        let mut seen = FxHashSet::default();
        let reads = Some(reads.filter(|it| seen.insert(it.clone())).collect());
        Arc::new(Self { value, reads })
    }
}

/// Records that the running step asks a question. What is read to answer it is not recorded, for as
/// long as the returned guard lives.
#[inline]
pub fn read<R: Any>(question: impl FnOnce() -> R) -> Guard {
    let guard = set_recording(false);
    if guard.was_recording {
        push(question);
    }
    guard
}

/// Records that the running step has read something that no question stands for.
#[inline]
pub fn untracked_read() {
    if IS_RECORDING.get() {
        push(|| Read::Untracked);
    }
}

/// Stops recording, for work on the library that a step merely happens to set off.
pub(crate) fn pause() -> Guard {
    set_recording(false)
}

#[cold]
fn push<R: Any>(question: impl FnOnce() -> R) {
    let question = Box::new(question());
    READS.with_borrow_mut(|reads| reads.push(question));
}

/// Puts recording back as it was when it is dropped, even by a panic.
#[must_use]
pub struct Guard {
    was_recording: bool,
}

#[inline]
fn set_recording(is_recording: bool) -> Guard {
    let was_recording = IS_RECORDING.replace(is_recording);
    Guard { was_recording }
}

impl Drop for Guard {
    #[inline]
    fn drop(&mut self) {
        IS_RECORDING.set(self.was_recording);
    }
}
