//! Pinned strings, which another thread may read without a copy, even after the run has ended.
//!
//! A regex search of a gigabyte runs on the worker thread, and goes on for a while after an
//! interrupt. Meanwhile the next run may collect, or the host may drop the whole runtime. So a pin is
//! a root for as long as the other thread holds it, and takes over the memory if the heap goes first.

use std::ptr::NonNull;
use std::sync::{Arc, OnceLock};

use super::large::LargeCells;
use super::{Heap, MAX_SMALL};
use crate::Str;

/// The text of a string, which is kept alive until every clone of this is dropped.
#[derive(Clone)]
pub(crate) enum PinnedStr {
    /// A short string lies in a page, and copying it costs less than keeping the page would.
    Copied(Arc<str>),
    Shared(Arc<Pin>),
}

pub(crate) struct Pin {
    pub(super) string: u64,
    text: NonNull<str>,
    /// The cell that holds the text is among these if the heap was dropped first.
    orphans: OnceLock<Arc<LargeCells>>,
}

// SAFETY: a string's bytes never change, and the cells are only held so that they are freed last.
unsafe impl Send for Pin {}
// SAFETY: as for `Send`.
unsafe impl Sync for Pin {}

impl PinnedStr {
    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Copied(text) => text,
            // SAFETY: the heap marks the string while the pin is shared, and leaves its large
            // cells to the pin when it is dropped.
            Self::Shared(pin) => unsafe { pin.text.as_ref() },
        }
    }
}

impl Heap {
    pub(crate) fn pin(&mut self, string: Str<'_>) -> PinnedStr {
        if string.len() <= MAX_SMALL {
            return PinnedStr::Copied(string.as_str().into());
        }
        self.release_unused_pins();
        let pin = Arc::new(Pin {
            string: string.word(),
            text: string.as_str().into(),
            orphans: OnceLock::new(),
        });
        self.pins.push(pin.clone());
        PinnedStr::Shared(pin)
    }

    pub(super) fn release_unused_pins(&mut self) {
        self.pins.retain_mut(|it| Arc::get_mut(it).is_none());
    }

    /// Leaves the large cells to the pins that are still held, for a heap that is being dropped.
    #[expect(clippy::arc_with_non_send_sync, reason = "a pin makes it safe to send")]
    pub(super) fn hand_over_to_pins(&mut self) {
        self.release_unused_pins();
        if self.pins.is_empty() {
            return;
        }
        let cells = Arc::new(std::mem::take(&mut self.large));
        for pin in &self.pins {
            pin.orphans.get_or_init(|| cells.clone());
        }
    }
}
