//! Reading a file through a buffer that grows.
//!
//! A `BufReader` must be emptied before it is filled again, so its user holds the start of a long
//! line, and loses that if the run stops. This buffer keeps every byte until it is consumed.

use std::io::{self, Seek, SeekFrom};

use super::{FILE_PIECE_BYTES, File};
use crate::heap::Charge;
use crate::{Cx, FailureKind, Heap, Outcome};

/// Room for a piece, after the start of a usual line.
const USUAL_CAPACITY: usize = FILE_PIECE_BYTES + 4096;

/// Input that has been read ahead.
pub(crate) trait Source {
    fn buffered(&self) -> &[u8];

    /// Waits for more bytes, adds them to those that are buffered, and says how many: 0 at the end.
    /// The outer error stops the run.
    fn read_more(&mut self, cx: &mut Cx<'_>) -> Outcome<io::Result<usize>>;
}

pub(crate) struct Reader {
    file: File,
    buffer: Vec<u8>,
    /// How much of the buffer has been consumed.
    start: usize,
    /// Where in the file the buffered bytes start.
    offset: u64,
    /// For the buffer's capacity.
    charge: Charge,
}

impl Reader {
    pub(crate) fn new(heap: &mut Heap, file: File) -> Outcome<Self> {
        Ok(Self {
            charge: heap.charge_external(USUAL_CAPACITY)?,
            file,
            buffer: Vec::with_capacity(USUAL_CAPACITY),
            start: 0,
            offset: 0,
        })
    }

    #[inline]
    pub(crate) fn consume(&mut self, len: usize) {
        debug_assert!(len <= self.buffered().len());
        self.start += len;
        self.offset += len as u64;
    }

    #[inline]
    pub(crate) fn offset(&self) -> u64 {
        self.offset
    }

    /// How many bytes are likely to be left.
    pub(crate) fn size_hint(&self) -> usize {
        let consumed = usize::try_from(self.offset).unwrap_or(usize::MAX);
        self.file.size_hint().saturating_sub(consumed)
    }

    pub(crate) fn seek(&mut self, offset: u64) -> io::Result<()> {
        self.offset = self.file.seek(SeekFrom::Start(offset))?;
        self.start = self.buffer.len();
        Ok(())
    }

    /// Makes room for a piece after the buffered bytes, and gives back what a long line took.
    fn make_room(&mut self, heap: &mut Heap) -> Outcome<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let (needed, capacity) = (self.buffer.len() + FILE_PIECE_BYTES, self.charge.bytes());
        if needed > capacity {
            let growth = heap.charge_external(needed + needed / 2 - capacity)?;
            let room = capacity + growth.bytes() - self.buffer.len();
            (self.buffer.try_reserve_exact(room)).map_err(|_| FailureKind::OutOfMemory)?;
            self.charge.absorb(growth);
        } else if needed <= USUAL_CAPACITY && capacity > 4 * USUAL_CAPACITY {
            self.buffer.shrink_to(USUAL_CAPACITY);
            self.charge.shrink_to(USUAL_CAPACITY);
        }
        Ok(())
    }
}

impl Source for Reader {
    #[inline]
    fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    fn read_more(&mut self, cx: &mut Cx<'_>) -> Outcome<io::Result<usize>> {
        match self.file.may_block() {
            // A prompt must show before the wait.
            true => cx.flush()?,
            // The program may have written to this very file.
            false => cx.flush_files(),
        }
        self.make_room(cx)?;
        let len = self.buffer.len();
        self.buffer.resize(len + FILE_PIECE_BYTES, 0);
        let read = self.file.read_some(&cx.flag, &mut self.buffer[len..]);
        let added = if let Ok(Ok(added)) = read { added } else { 0 };
        self.buffer.truncate(len + added);
        read
    }
}
