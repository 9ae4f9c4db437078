//! Bytes that become a string where they lie, so that reading a file needs no second copy of it.

use std::marker::PhantomData;
use std::ptr::NonNull;

use super::buffer::{Buffer, cell_bytes};
use super::{MAX_INLINE, Str};
use crate::{Heap, Outcome};

/// The buffer of a long string that does not exist yet. It is valid until the next collection.
pub(crate) struct Draft<'a> {
    buffer: NonNull<Buffer>,
    len: usize,
    capacity: usize,
    heap: PhantomData<&'a ()>,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(heap: &mut Heap, capacity: usize) -> Outcome<Self> {
        Ok(Self {
            buffer: heap.allocate(cell_bytes(capacity)?)?.cast(),
            len: 0,
            capacity,
            heap: PhantomData,
        })
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        // SAFETY: the first `len` bytes have been written.
        unsafe { std::slice::from_raw_parts(self.start().as_ptr(), self.len) }
    }

    /// Adds a piece, which must be short enough to need no poll.
    pub(crate) fn push(&mut self, heap: &mut Heap, piece: &[u8]) -> Outcome<()> {
        let len = self.len + piece.len();
        if len > self.capacity {
            let capacity = len.max(self.capacity + self.capacity / 2);
            let (old_bytes, bytes) = (cell_bytes(self.capacity)?, cell_bytes(capacity)?);
            // SAFETY: the cell was allocated with the old size, and only this draft knows of it.
            self.buffer = unsafe { heap.reallocate(self.buffer.cast(), old_bytes, bytes)? }.cast();
            self.capacity = capacity;
        }
        // SAFETY: there is room for the piece, which cannot borrow from a draft that is changing.
        unsafe {
            let end = self.start().add(self.len).as_ptr();
            end.copy_from_nonoverlapping(piece.as_ptr(), piece.len());
        }
        self.len = len;
        Ok(())
    }

    /// The string of the bytes from this offset on.
    ///
    /// # Safety
    ///
    /// Those bytes must be UTF-8.
    pub(crate) unsafe fn finish(self, heap: &mut Heap, from: usize) -> Outcome<Str<'a>> {
        let text = &self.bytes()[from..];
        let (used, capacity) = (text.len(), self.capacity);
        if used <= MAX_INLINE {
            // SAFETY: passed on from the caller.
            return heap.new_string(unsafe { str::from_utf8_unchecked(text) });
        }
        // SAFETY: the cell has room for the fields, and the text moves within what was written.
        unsafe {
            Buffer::prepare(self.buffer, used, capacity);
            if from > 0 {
                self.start().copy_from(self.start().add(from), used);
            }
            heap.string_in(self.buffer, 0..used)
        }
    }

    fn start(&self) -> NonNull<u8> {
        // SAFETY: the bytes follow the fields, in the same cell.
        unsafe { self.buffer.add(1).cast() }
    }
}
