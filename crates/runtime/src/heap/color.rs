//! The colour of an object, which is one byte of its header.
//!
//! The collector sorts objects into three colours (Dijkstra and others, "On-the-Fly Garbage
//! Collection: An Exercise in Cooperation", 1978). A *white* one has not been found, a *grey* one has
//! been found and must still be scanned for references, and a *black* one is done with. Colours are
//! *sticky*: a survivor stays black, so between two collections white means young and black means old.
//!
//! A major collection must start with every object white, yet cannot visit them all to make them so.
//! Instead it changes to the other of two *epochs*, in which the last one's colours count as white:
//!
//! ```text
//!                  watch bits   mark bits
//! new                   0 0         0 0
//! grey in epoch 1       0 0         0 1
//! black in epoch 1      0 1         0 1
//! black in epoch 2      1 0         1 0
//! ```
//!
//! So a store needs the [barrier](super::barrier) only if the object has a watch bit and the value
//! lacks the mark bit under it, which code can test without knowing the epoch.

use std::mem::offset_of;

use crate::Obj;
use crate::object::Header;

/// Where it is in an object: the highest byte of the layout's number.
pub const COLOR: usize = offset_of!(Header, layout) + 3 * cfg!(target_endian = "little") as usize;
/// How far a watch bit is above its mark bit.
pub const WATCH_SHIFT: u8 = 4;

/// The mark bit that is in use.
#[derive(Clone, Copy)]
pub(super) struct Epoch(u8);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Color(u8);

impl Epoch {
    pub(super) const FIRST: Self = Self(0b01);

    pub(super) fn next(self) -> Self {
        Self(self.0 ^ 0b11)
    }

    #[inline(always)]
    pub(super) fn grey(self) -> Color {
        Color(self.0)
    }

    #[inline(always)]
    pub(super) fn black(self) -> Color {
        Color(self.0 | self.0 << WATCH_SHIFT)
    }
}

impl Color {
    /// That of a new object.
    pub(super) const WHITE: Self = Self(0);

    #[inline(always)]
    pub(super) fn of(object: Obj<'_>) -> Self {
        // SAFETY: the object is live, and starts with a header.
        Self(unsafe { object.cast::<u8>().add(COLOR).read() })
    }

    #[inline(always)]
    pub(super) fn paint(self, object: Obj<'_>) {
        // SAFETY: as in `of`, and no reference to a header is held while its colour changes.
        unsafe { object.cast::<u8>().add(COLOR).write(self.0) };
    }

    /// Whether it is black in some epoch.
    #[inline(always)]
    pub(super) fn is_watched(self) -> bool {
        self.0 >> WATCH_SHIFT != 0
    }

    /// Whether a value of that colour is grey or black in the epoch in which this is black.
    #[inline(always)]
    pub(super) fn may_hold(self, value: Self) -> bool {
        self.0 >> WATCH_SHIFT & value.0 != 0
    }
}
