//! Copies of long strings for another heap, which share buffers as the originals do.

use super::Str;
use super::buffer::Buffer;
use crate::{Heap, Outcome};

impl Heap {
    /// A copy of a long string, with all that other strings use of its buffer.
    pub(crate) fn copy_with_buffer<'a>(&mut self, string: Str<'_>) -> Outcome<Str<'a>> {
        let buffer = string.buffer().expect("the string is long");
        // SAFETY: a live string's buffer is live, and the new one has room for what that holds.
        unsafe {
            let used = Buffer::used(buffer);
            let copy = self.new_buffer(used, used)?;
            Buffer::start(copy).copy_from_nonoverlapping(Buffer::start(buffer), used);
            self.string_in(copy, string.range_in(buffer))
        }
    }

    /// A copy of a long string whose buffer has been copied already.
    ///
    /// # Safety
    ///
    /// The sibling must be in that copy.
    pub(crate) unsafe fn string_in_buffer_of<'a>(
        &mut self,
        sibling: Str<'_>,
        string: Str<'_>,
    ) -> Outcome<Str<'a>> {
        let [copy, buffer] = [sibling, string].map(|it| it.buffer().expect("the string is long"));
        // SAFETY: passed on from the caller.
        unsafe { self.string_in(copy, string.range_in(buffer)) }
    }
}
