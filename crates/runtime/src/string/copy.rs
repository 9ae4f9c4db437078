//! Copies of long strings for another heap, which share buffers as the originals do.

use super::{Buffer, MAX_INLINE, Str};
use crate::{Heap, Outcome};

impl Heap {
    /// A copy of a long string, with all that other strings use of its buffer.
    pub(crate) fn copy_with_buffer<'a>(&mut self, string: Str<'_>) -> Outcome<Str<'a>> {
        let buffer = string.buffer().expect("the string is long");
        // SAFETY: a live string's buffer is live.
        let used = unsafe { buffer.as_ref() }.used;
        let copy = self.allocate(size_of::<Buffer>() + used)?.cast::<Buffer>();
        // SAFETY: the cell is new, and has room for the fields and then the bytes.
        let bytes = unsafe {
            let capacity = used;
            copy.write(Buffer { used, capacity });
            let bytes = copy.add(1).cast::<u8>();
            bytes.copy_from_nonoverlapping(string.raw().bytes, used);
            bytes
        };
        self.buffered_string(string.len(), bytes)
    }

    /// A long string that shares the buffer of another.
    ///
    /// # Safety
    ///
    /// So many bytes of that buffer must be UTF-8.
    pub(crate) unsafe fn string_in_buffer_of<'a>(
        &mut self,
        sibling: Str<'_>,
        len: usize,
    ) -> Outcome<Str<'a>> {
        assert!(sibling.len().min(len) > MAX_INLINE, "both strings are long");
        self.buffered_string(len, sibling.raw().bytes)
    }
}
