//! Fills the bytes of a string that nobody has seen yet.

use std::ptr::NonNull;

use super::Str;
use crate::piecewise::{self, SHORT_BYTES};
use crate::{Heap, Outcome, StopFlag};

pub(super) struct Writer<'h> {
    flag: &'h StopFlag,
    next: NonNull<u8>,
    room: usize,
}

impl<'h> Writer<'h> {
    /// For the whole of a blank string.
    #[inline(always)]
    pub(super) fn new(heap: &'h Heap, string: Str<'_>) -> Self {
        // SAFETY: those are the string's bytes.
        unsafe { Self::at(heap, string.raw().bytes, string.len()) }
    }

    /// # Safety
    ///
    /// There must be so many bytes at that address, which are part of no string that has been seen.
    #[inline(always)]
    pub(super) unsafe fn at(heap: &'h Heap, next: NonNull<u8>, room: usize) -> Self {
        let flag = &heap.flag;
        Self { flag, next, room }
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.room == 0
    }

    #[inline(always)]
    pub(super) fn write_all<'a>(
        &mut self,
        mut strings: impl Iterator<Item = Str<'a>>,
    ) -> Outcome<()> {
        strings.try_for_each(|string| self.write(string))
    }

    #[inline(always)]
    pub(super) fn write(&mut self, piece: Str<'_>) -> Outcome<()> {
        if piece.len() > 8 || self.room < 8 {
            return self.write_str(piece.as_str());
        }
        // SAFETY: there is room for a word. Later pieces overwrite what is too much of it.
        unsafe {
            self.next.cast().write_unaligned(piece.head().to_le());
            self.next = self.next.add(piece.len());
        }
        self.room -= piece.len();
        Ok(())
    }

    #[inline(always)]
    pub(super) fn write_str(&mut self, piece: &str) -> Outcome<()> {
        assert!(
            piece.len() <= self.room,
            "the pieces are longer than promised"
        );
        // SAFETY: the piece fits, and is not in the room, which nobody can see.
        unsafe {
            copy_bytes(self.flag, piece, self.next)?;
            self.next = self.next.add(piece.len());
        }
        self.room -= piece.len();
        Ok(())
    }
}

/// Most strings are so short that calling `memcpy` would cost more than the copy.
///
/// # Safety
///
/// There must be room for the text, which it does not overlap.
#[inline(always)]
unsafe fn copy_bytes(flag: &StopFlag, text: &str, to: NonNull<u8>) -> Outcome<()> {
    let (from, to, len) = (text.as_ptr(), to.as_ptr(), text.len());
    // SAFETY: each copy is within the first `len` bytes of both sides.
    let copy = |at: usize, count: usize| unsafe {
        to.add(at).copy_from_nonoverlapping(from.add(at), count)
    };
    // Copies of a constant size become single moves. Two that overlap cover each range of lengths.
    match len {
        0 => {}
        1..4 => [0, len / 2, len - 1].into_iter().for_each(|at| copy(at, 1)),
        4..8 => [0, len - 4].into_iter().for_each(|at| copy(at, 4)),
        8..=16 => [0, len - 8].into_iter().for_each(|at| copy(at, 8)),
        17..=32 => [0, len - 16].into_iter().for_each(|at| copy(at, 16)),
        33..=SHORT_BYTES => copy(0, len),
        // SAFETY: passed on from the caller.
        _ => return unsafe { piecewise::copy(flag, text.as_bytes(), to) },
    }
    Ok(())
}
