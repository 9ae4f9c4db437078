//! Lets a caller watch a pass of the compiler as it works.
//!
//! The caller runs the usual compiler inside [`observe`]. A pass asks for its [`Observer`] once, and
//! tells it of each decision:
//!
//! ```text
//! caller    observe(Topic::Parse, |row| print(row), || parser::parse("1 + 2"))
//! parser    let observer = Observer::of(Topic::Parse);
//!           observer.record(|| Row::new("token", "Number \"1\""));
//! ```
//!
//! - An observer changes no result, so what it sees is what happens in every run.
//! - While nobody watches, `record` tests one flag, and the row is never made.
//! - Rows are handed over one at a time, and none is kept.
//! - The watching belongs to one thread. A pass that would spread over several asks
//!   [`is_observing`], and then keeps to this one, which also puts the rows in order.
//!
//! This crate is internal to Eldiro.

#![forbid(unsafe_code)]

mod row;
#[cfg(test)]
mod tests;
mod words;

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

pub use row::Row;
pub use words::{counted, first_few, quote, string_literal};

/// A part of the compiler that can be watched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Parse,
    Resolve,
    Infer,
    Match,
    Optimize,
}

type Sink = Box<dyn FnMut(Row) -> ControlFlow<()>>;

thread_local! {
    static TOPIC: Cell<Option<Topic>> = const { Cell::new(None) };
    /// Empty once it wants no more rows.
    static SINK: RefCell<Option<Sink>> = const { RefCell::new(None) };
}

/// Runs `work`, and hands `sink` the rows of one topic until it breaks off. The work runs to its end
/// either way.
pub fn observe<T>(
    topic: Topic,
    sink: impl FnMut(Row) -> ControlFlow<()> + 'static,
    work: impl FnOnce() -> T,
) -> T {
    /// Puts back what was there before, even if the work is cancelled.
    struct Outer(Option<Topic>, Option<Sink>);

    impl Drop for Outer {
        fn drop(&mut self) {
            TOPIC.set(self.0);
            SINK.set(self.1.take());
        }
    }

    let _outer = Outer(
        TOPIC.replace(Some(topic)),
        SINK.replace(Some(Box::new(sink))),
    );
    work()
}

/// Whether this thread is inside [`observe`].
pub fn is_observing() -> bool {
    TOPIC.get().is_some()
}

/// Where a pass reports its steps. By default it is off.
#[derive(Debug, Clone, Copy, Default)]
pub struct Observer {
    is_on: bool,
}

impl Observer {
    /// It is on if this thread is watching the topic.
    pub fn of(topic: Topic) -> Self {
        Self {
            is_on: TOPIC.get() == Some(topic),
        }
    }

    /// This observer, but off unless the condition holds. The condition is tested only if it is on.
    pub fn only_if(self, condition: impl FnOnce() -> bool) -> Self {
        Self {
            is_on: self.is_on && condition(),
        }
    }

    /// Whether rows are wanted, for a pass that must prepare them, as by keeping an earlier state.
    #[inline]
    pub fn is_on(self) -> bool {
        self.is_on && SINK.with_borrow(Option::is_some)
    }

    #[inline]
    pub fn record(self, row: impl FnOnce() -> Row) {
        if self.is_on {
            deliver(row);
        }
    }
}

#[cold]
#[inline(never)]
fn deliver(row: impl FnOnce() -> Row) {
    // The sink is out of its place meanwhile, so what the making of a row sets off is not reported.
    if let Some(mut sink) = SINK.take()
        && sink(row()).is_continue()
    {
        SINK.set(Some(sink));
    }
}
