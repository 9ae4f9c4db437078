//! Immutable strings.
//!
//! A short string holds its bytes in its own cell. A long one is a prefix of a buffer, which other
//! strings may share. Appending to the longest of them writes into the buffer's spare room, where
//! no string can see it, so `s += x` in a loop is linear however many names `s` has.

use std::ptr::NonNull;

use mir::LayoutId;

use crate::object::Header;
use crate::{FailureKind, Heap, Obj, Outcome};

#[repr(C)]
pub(crate) struct RawString {
    header: Header,
    pub(crate) len: usize,
    pub(crate) bytes: NonNull<u8>,
}

/// What comes before the bytes of a long string.
#[repr(C)]
struct Buffer {
    used: usize,
    capacity: usize,
}

/// The tags of a string's header.
const INLINE: u32 = 0;
const BUFFERED: u32 = 1;

/// Up to here, copying a string costs less than sharing a buffer does.
const MAX_INLINE: usize = 232;

/// A reference to a string, valid until the next collection.
#[derive(Debug, Clone, Copy)]
pub struct Str<'a>(Obj<'a>);

impl<'a> Str<'a> {
    /// The word must be a reference to a live string.
    #[inline]
    pub fn from_word(word: u64) -> Self {
        let object = Obj::from_word(word);
        debug_assert_eq!(object.layout(), LayoutId::STRING);
        Self(object)
    }

    #[inline]
    pub fn word(self) -> u64 {
        self.0.word()
    }

    #[inline]
    fn raw(self) -> &'a RawString {
        // SAFETY: the object is a live string, and those never change.
        unsafe { self.0.cast().as_ref() }
    }

    #[inline]
    pub fn as_str(self) -> &'a str {
        let raw = self.raw();
        // SAFETY: a string is made only of whole `str`s, and its first `len` bytes never change.
        unsafe { str::from_utf8_unchecked(std::slice::from_raw_parts(raw.bytes.as_ptr(), raw.len)) }
    }

    #[inline]
    fn buffer(self) -> Option<NonNull<Buffer>> {
        let raw = self.raw();
        // SAFETY: the bytes of a buffered string directly follow its buffer's fields.
        (raw.header.tag == BUFFERED).then(|| unsafe { raw.bytes.cast::<Buffer>().sub(1) })
    }

    /// The other cell that the string needs, and its size.
    #[inline]
    pub(crate) fn buffer_cell(self) -> Option<(NonNull<u8>, usize)> {
        let buffer = self.buffer()?;
        // SAFETY: a live string's buffer is live.
        Some((
            buffer.cast(),
            size_of::<Buffer>() + unsafe { buffer.as_ref() }.capacity,
        ))
    }
}

impl Heap {
    #[inline]
    pub fn new_string<'a>(&mut self, text: &str) -> Outcome<Str<'a>> {
        let string = self.blank_string(text.len(), text.len())?;
        // SAFETY: the string is new, and has room for the text.
        unsafe { copy_bytes(text, string.raw().bytes) };
        Ok(string)
    }

    /// The pieces one after another. They must have `len` bytes in all, and a length that is too
    /// great is refused before any piece is looked at.
    #[inline]
    pub fn join_strings<'a, 'p>(
        &mut self,
        len: usize,
        pieces: impl IntoIterator<Item = &'p str>,
    ) -> Outcome<Str<'a>> {
        let string = self.blank_string(len, len)?;
        // SAFETY: the string is new, and has room for `len` bytes.
        unsafe { fill(string.raw().bytes, len, pieces) };
        Ok(string)
    }

    /// Joins strings, in the spare room after the first if it has any.
    #[inline]
    pub(crate) fn concat<'a>(&mut self, strings: &[u64]) -> Outcome<Str<'a>> {
        let text = |word: &u64| Str::from_word(*word).as_str();
        let len = strings
            .iter()
            .fold(0_usize, |len, word| len.saturating_add(text(word).len()));
        let [first, rest @ ..] = strings else {
            return self.new_string("");
        };
        let first = Str::from_word(*first);
        let first_len = first.raw().len;
        if len == first_len {
            return Ok(first);
        }
        let mut capacity = len;
        if let Some(mut buffer) = first.buffer() {
            // SAFETY: the buffer is live, and no reference to its fields outlasts a call.
            let buffer = unsafe { buffer.as_mut() };
            if buffer.used == first_len && len <= buffer.capacity {
                let string = self.buffered_string(len, first.raw().bytes)?;
                buffer.used = len;
                // SAFETY: the buffer has this room, and no string reaches into it yet.
                unsafe {
                    fill(
                        first.raw().bytes.add(first_len),
                        len - first_len,
                        rest.iter().map(text),
                    )
                };
                return Ok(string);
            }
            // A string that is appended to once is likely to be appended to again.
            if buffer.used == first_len {
                capacity = len.max(first_len + first_len / 2);
            }
        }
        let string = self.blank_string(len, capacity)?;
        // SAFETY: the string is new, and has room for `len` bytes.
        unsafe { fill(string.raw().bytes, len, strings.iter().map(text)) };
        Ok(string)
    }

    /// A string whose bytes the caller must write before anyone reads them.
    #[inline(always)]
    fn blank_string<'a>(&mut self, len: usize, capacity: usize) -> Outcome<Str<'a>> {
        if len > MAX_INLINE {
            return self.blank_long_string(len, capacity);
        }
        let cell = self
            .allocate(size_of::<RawString>() + len)?
            .cast::<RawString>();
        let header = Header {
            layout: LayoutId::STRING.0,
            tag: INLINE,
        };
        // SAFETY: the cell is new, and has room for the fields and then the bytes.
        unsafe {
            cell.write(RawString {
                header,
                len,
                bytes: cell.add(1).cast(),
            })
        };
        Ok(Str(Obj::from_cell(cell)))
    }

    #[inline(never)]
    fn blank_long_string<'a>(&mut self, len: usize, capacity: usize) -> Outcome<Str<'a>> {
        let bytes = capacity
            .checked_add(size_of::<Buffer>())
            .ok_or(FailureKind::OutOfMemory)?;
        let buffer = self.allocate(bytes)?.cast::<Buffer>();
        // SAFETY: the cell is new, and has room for the fields and then the bytes.
        let bytes = unsafe {
            buffer.write(Buffer {
                used: len,
                capacity,
            });
            buffer.add(1).cast()
        };
        self.buffered_string(len, bytes)
    }

    fn buffered_string<'a>(&mut self, len: usize, bytes: NonNull<u8>) -> Outcome<Str<'a>> {
        let cell = self.allocate(size_of::<RawString>())?.cast::<RawString>();
        let header = Header {
            layout: LayoutId::STRING.0,
            tag: BUFFERED,
        };
        // SAFETY: the cell is new and of this size.
        unsafe { cell.write(RawString { header, len, bytes }) };
        Ok(Str(Obj::from_cell(cell)))
    }
}

/// Writes pieces that have exactly `len` bytes in all.
///
/// # Safety
///
/// There must be room for `len` bytes, which no piece overlaps.
#[inline(always)]
unsafe fn fill<'p>(start: NonNull<u8>, len: usize, pieces: impl IntoIterator<Item = &'p str>) {
    let mut filled = 0;
    for piece in pieces {
        assert!(
            piece.len() <= len - filled,
            "the pieces are longer than promised"
        );
        // SAFETY: the piece fits in what is left of the room.
        unsafe { copy_bytes(piece, start.add(filled)) };
        filled += piece.len();
    }
    assert!(filled == len, "the pieces are shorter than promised");
}

/// Most strings are so short that calling `memcpy` would cost more than the copy.
///
/// # Safety
///
/// There must be room for the text, which it does not overlap.
#[inline(always)]
unsafe fn copy_bytes(text: &str, to: NonNull<u8>) {
    let (from, to, len) = (text.as_ptr(), to.as_ptr(), text.len());
    // SAFETY: each copy is within the first `len` bytes of both sides.
    let copy = |at: usize, count: usize| unsafe {
        to.add(at).copy_from_nonoverlapping(from.add(at), count)
    };
    match len {
        0 => {}
        1..4 => [0, len / 2, len - 1].into_iter().for_each(|at| copy(at, 1)),
        4..8 => [0, len - 4].into_iter().for_each(|at| copy(at, 4)),
        8..=16 => [0, len - 8].into_iter().for_each(|at| copy(at, 8)),
        _ => copy(0, len),
    }
}
