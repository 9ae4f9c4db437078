//! A long text that is written while the heap is being read, and so cannot be made there.
//!
//! It waits in pieces, and each is freed as soon as it has been copied into the string. One buffer would
//! have the whole text in memory twice.

use crate::string::Draft;
use crate::{Heap, Outcome, Str};

/// Large enough for the allocator to take a piece straight from the system, and to give it back.
const PIECE_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Spool {
    full: Vec<Vec<u8>>,
    last: Vec<u8>,
}

impl Spool {
    pub(super) fn len(&self) -> usize {
        self.full.len() * PIECE_BYTES + self.last.len()
    }

    #[inline]
    pub(super) fn push(&mut self, heap: &Heap, bytes: &[u8]) -> Outcome<()> {
        if self.last.len() + bytes.len() > PIECE_BYTES {
            return self.push_across_pieces(heap, bytes);
        }
        self.last.extend_from_slice(bytes);
        Ok(())
    }

    #[cold]
    fn push_across_pieces(&mut self, heap: &Heap, mut bytes: &[u8]) -> Outcome<()> {
        while let Some((now, later)) = bytes.split_at_checked(PIECE_BYTES - self.last.len()) {
            heap.poll()?;
            heap.flag.use_fuel(PIECE_BYTES)?;
            heap.check_room(self.len() + PIECE_BYTES)?;
            self.last.extend_from_slice(now);
            let next = Vec::with_capacity(PIECE_BYTES);
            self.full.push(std::mem::replace(&mut self.last, next));
            bytes = later;
        }
        self.last.extend_from_slice(bytes);
        Ok(())
    }

    /// # Safety
    ///
    /// All that was pushed must together be UTF-8.
    pub(super) unsafe fn finish<'a>(self, heap: &mut Heap) -> Outcome<Str<'a>> {
        if self.full.is_empty() {
            // SAFETY: passed on from the caller.
            return heap.new_string(unsafe { str::from_utf8_unchecked(&self.last) });
        }
        let mut draft = Draft::new(heap, self.len())?;
        for piece in self.full.into_iter().chain([self.last]) {
            draft.push(heap, &piece)?;
        }
        // SAFETY: passed on from the caller.
        unsafe { draft.finish(heap, 0) }
    }
}
