//! The buffers that long strings share.
//!
//! A long string is a range of a buffer. Appending to one that ends where the buffer's bytes do
//! writes into the spare room, where no string can see it. A long part is another range:
//!
//! ```text
//! s          ├──────── 300 bytes ────────┤
//! s + "!"    ├──────── 301 bytes ──────────┤
//! s[20..]        ├──── 280 bytes ────────┤
//! buffer     │ … the bytes …             │!│ room │
//!                                          ▲ end  ▲ limit
//! ```
//!
//! A second `s + "?"` finds that `s` no longer reaches the end, and so copies.
//!
//! A part keeps the whole buffer alive, so one that is under a quarter of it is copied. Then
//! `s = s[1..]` copies a quarter, a sixteenth and so on, which is linear in all. But `text[i..]` for
//! each `i` would copy from one buffer again and again. So a buffer counts what has been copied from
//! it, and once that has cost several times what keeping it does, it shares with every long part.

use std::ops::Range;
use std::ptr::NonNull;

use super::{HEADER, MAX_INLINE, RawString, Str};
use crate::{FailureKind, Heap, Obj, Outcome};

/// A part shares a buffer that is at most so many times as large.
const MAX_RETAINED: usize = 4;
/// Small parts are copied until they add up to so many times their buffer.
const MAX_COPIES: usize = 4;

/// The cell of a string of more than [`MAX_INLINE`] bytes.
#[repr(C)]
struct LongString {
    raw: RawString,
    buffer: NonNull<Buffer>,
}

pub(super) const LONG_STRING_BYTES: usize = size_of::<LongString>();

/// What comes before the bytes.
#[repr(C)]
pub(super) struct Buffer {
    /// No string reaches past this.
    end: NonNull<u8>,
    limit: NonNull<u8>,
    /// The bytes in the long parts that have been copied from it.
    copied: usize,
}

/// The unused bytes of a buffer, which directly follow a string.
pub(super) struct Room {
    buffer: NonNull<Buffer>,
    pub(super) start: NonNull<u8>,
    pub(super) len: usize,
}

impl Buffer {
    /// # Safety
    ///
    /// The cell must have [room](cell_bytes) for the capacity, which is at least what is used.
    pub(super) unsafe fn prepare(cell: NonNull<Self>, used: usize, capacity: usize) {
        // SAFETY: passed on from the caller.
        unsafe {
            cell.write(Self {
                end: Self::start(cell).add(used),
                limit: Self::start(cell).add(capacity),
                copied: 0,
            });
        }
    }

    /// # Safety
    ///
    /// The buffer must be live.
    #[inline(always)]
    pub(super) unsafe fn start(buffer: NonNull<Self>) -> NonNull<u8> {
        // SAFETY: the bytes follow the fields, in the same cell.
        unsafe { buffer.add(1).cast() }
    }

    /// # Safety
    ///
    /// The buffer must be live.
    pub(super) unsafe fn used(buffer: NonNull<Self>) -> usize {
        // SAFETY: passed on from the caller.
        unsafe { (buffer.as_ref().end).offset_from_unsigned(Self::start(buffer)) }
    }
}

impl Room {
    /// Makes a string of a cell, which starts where the one before the room does.
    ///
    /// # Safety
    ///
    /// The cell must be new and of [`LONG_STRING_BYTES`], and the bytes that it gains must be taken.
    #[inline(always)]
    pub(super) unsafe fn longer<'a>(
        &self,
        cell: NonNull<u8>,
        string: Str<'_>,
        len: usize,
    ) -> Str<'a> {
        // SAFETY: passed on from the caller.
        unsafe { Str::long(cell, self.buffer, string.raw().bytes, len) }
    }

    /// Keeps any other string from being extended over so many of its bytes.
    ///
    /// # Safety
    ///
    /// It must have them, and its string must still be live.
    #[inline(always)]
    pub(super) unsafe fn take(mut self, count: usize) {
        // SAFETY: passed on from the caller, and no reference to the fields outlasts a call.
        unsafe { self.buffer.as_mut().end = self.start.add(count) };
    }
}

pub(super) fn cell_bytes(capacity: usize) -> Outcome<usize> {
    let bytes = capacity.checked_add(size_of::<Buffer>());
    Ok(bytes.ok_or(FailureKind::OutOfMemory)?)
}

impl Str<'_> {
    /// # Safety
    ///
    /// The cell must be new and of [`LONG_STRING_BYTES`], and the bytes must be in the buffer.
    #[inline(always)]
    unsafe fn long(
        cell: NonNull<u8>,
        buffer: NonNull<Buffer>,
        bytes: NonNull<u8>,
        len: usize,
    ) -> Self {
        let header = HEADER;
        let raw = RawString { header, len, bytes };
        // SAFETY: passed on from the caller.
        unsafe { cell.cast().write(LongString { raw, buffer }) };
        Self(Obj::from_cell(cell))
    }

    #[inline(always)]
    pub(super) fn buffer(self) -> Option<NonNull<Buffer>> {
        // SAFETY: its length says what kind of cell it has.
        (self.len() > MAX_INLINE).then(|| unsafe { self.0.cast::<LongString>().as_ref().buffer })
    }

    /// The other cell that the string needs, and its size.
    #[inline]
    pub(crate) fn buffer_cell(self) -> Option<(NonNull<u8>, usize)> {
        let buffer = self.buffer()?;
        // SAFETY: a live string's buffer is live.
        let limit = unsafe { buffer.as_ref() }.limit;
        Some((buffer.cast(), limit.addr().get() - buffer.addr().get()))
    }

    /// Where the string is among the bytes of its buffer.
    #[inline(always)]
    pub(super) fn range_in(self, buffer: NonNull<Buffer>) -> Range<usize> {
        let start = self.raw().bytes.addr().get() - buffer.addr().get() - size_of::<Buffer>();
        start..start + self.len()
    }

    /// There is none unless the string is long, and ends where the bytes of its buffer do.
    #[inline(always)]
    pub(super) fn room(self) -> Option<Room> {
        let buffer = self.buffer()?;
        // SAFETY: a live string's buffer is live.
        let &Buffer { end, limit, .. } = unsafe { buffer.as_ref() };
        (self.raw().bytes.addr().get() + self.len() == end.addr().get()).then(|| Room {
            buffer,
            start: end,
            len: limit.addr().get() - end.addr().get(),
        })
    }
}

impl Heap {
    /// A part of more than [`MAX_INLINE`] bytes, which must lie between characters.
    #[inline(never)]
    pub(super) fn long_part<'a>(&mut self, whole: Str<'_>, part: Range<usize>) -> Outcome<Str<'a>> {
        let text = &whole.as_str()[part.clone()];
        let (cell, bytes) = whole
            .buffer_cell()
            .expect("a part is no longer than its whole");
        let mut buffer = cell.cast::<Buffer>();
        // SAFETY: the buffer is live, and the part is within it. No reference to its fields is kept.
        unsafe {
            if text.len() >= bytes / MAX_RETAINED || buffer.as_ref().copied / MAX_COPIES >= bytes {
                let start = whole.range_in(buffer).start;
                return self.string_in(buffer, start + part.start..start + part.end);
            }
            let copy = self.new_string(text)?;
            buffer.as_mut().copied = buffer.as_ref().copied.saturating_add(text.len());
            Ok(copy)
        }
    }

    #[inline(never)]
    pub(super) fn blank_long_string<'a>(
        &mut self,
        len: usize,
        capacity: usize,
    ) -> Outcome<Str<'a>> {
        let buffer = self.new_buffer(len, capacity)?;
        // SAFETY: the buffer has so many bytes.
        unsafe { self.string_in(buffer, 0..len) }
    }

    pub(super) fn new_buffer(&mut self, used: usize, capacity: usize) -> Outcome<NonNull<Buffer>> {
        let capacity = capacity.max(used);
        let buffer = self.allocate(cell_bytes(capacity)?)?.cast();
        // SAFETY: the cell is new and of this size.
        unsafe { Buffer::prepare(buffer, used, capacity) };
        Ok(buffer)
    }

    /// # Safety
    ///
    /// The range must be of more than [`MAX_INLINE`] bytes of a live buffer, which must be UTF-8 before
    /// the string is read.
    #[inline(always)]
    pub(super) unsafe fn string_in<'a>(
        &mut self,
        buffer: NonNull<Buffer>,
        range: Range<usize>,
    ) -> Outcome<Str<'a>> {
        let cell = self.allocate(LONG_STRING_BYTES)?;
        // SAFETY: the cell is new and of this size, and the caller vouches for the range.
        Ok(unsafe {
            Str::long(
                cell,
                buffer,
                Buffer::start(buffer).add(range.start),
                range.len(),
            )
        })
    }
}
