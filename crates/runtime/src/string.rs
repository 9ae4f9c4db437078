//! Immutable strings.
//!
//! A short string holds its bytes in its own cell. A long one is a prefix of a buffer, which other
//! strings may share. Appending to the longest of them writes into the buffer's spare room, where
//! no string can see it, so `s += x` in a loop is linear however many names `s` has:
//!
//! ```text
//! s          len 301 ─┐
//! s + "!"    len 302 ─┴▶ │ used 302 │ capacity 450 │ the 301 bytes │ ! │ room │
//! ```
//!
//! A second `s + "?"` finds that `used` is no longer the length of `s`, and so copies.
//!
//! The first eight bytes can always be read, and are zero past the end. Most strings are no longer
//! than that, and so are compared, hashed and joined as one word, with no branch on their length.

mod copy;
mod draft;
mod split;

use std::cmp::Ordering;
use std::ptr::NonNull;

use mir::LayoutId;

pub(crate) use draft::Draft;

use crate::hash::Hash;
use crate::object::Header;
use crate::piecewise::{self, PIECE_LEN, SHORT_BYTES};
use crate::{FailureKind, Heap, Obj, Outcome, StopFlag};

#[repr(C)]
pub(crate) struct RawString {
    /// Its tag is the hash, or zero until that is needed.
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

const HEADER: Header = Header {
    layout: LayoutId::STRING.0,
    tag: 0,
};

/// Up to here, copying a string costs less than sharing a buffer does.
const MAX_INLINE: usize = 232;

/// A reference to a string, valid until the next collection.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Str<'a>(Obj<'a>);

impl<'a> Str<'a> {
    /// # Safety
    ///
    /// The word must refer to a string that stays live for `'a`.
    #[inline]
    pub(crate) unsafe fn from_word(word: u64) -> Self {
        // SAFETY: passed on from the caller.
        let object = unsafe { Obj::from_word(word) };
        debug_assert_eq!(object.layout(), LayoutId::STRING);
        Self(object)
    }

    #[inline]
    pub(crate) fn word(self) -> u64 {
        self.0.word()
    }

    #[inline]
    fn raw(self) -> &'a RawString {
        // SAFETY: the object is a live string, and `remember_hash` holds no reference to it.
        unsafe { self.0.cast().as_ref() }
    }

    #[inline]
    pub(crate) fn as_str(self) -> &'a str {
        let raw = self.raw();
        // SAFETY: a string is made only of whole `str`s, and its first `len` bytes never change.
        unsafe { str::from_utf8_unchecked(std::slice::from_raw_parts(raw.bytes.as_ptr(), raw.len)) }
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.raw().len
    }

    /// The first eight bytes, the first of them lowest.
    #[inline]
    pub(crate) fn head(self) -> u64 {
        // SAFETY: every string has them, at the start of a word.
        u64::from_le(unsafe { self.raw().bytes.cast().read() })
    }

    /// Whether a pass over it is too quick to need a poll. Only then should `==` be used on it.
    #[inline(always)]
    pub(crate) fn is_short(self) -> bool {
        self.len() <= SHORT_BYTES
    }

    #[inline(always)]
    pub(crate) fn equals(self, flag: &StopFlag, other: Str<'_>) -> Outcome<bool> {
        if self.is_short() {
            return Ok(self == other);
        }
        piecewise::equal(flag, self.as_str().as_bytes(), other.as_str().as_bytes())
    }

    #[inline(always)]
    pub(crate) fn compare(self, flag: &StopFlag, other: Str<'_>) -> Outcome<Ordering> {
        match self.head().swap_bytes().cmp(&other.head().swap_bytes()) {
            Ordering::Equal => {
                piecewise::compare(flag, self.as_str().as_bytes(), other.as_str().as_bytes())
            }
            order => Ok(order),
        }
    }

    #[inline(always)]
    pub(crate) fn known_hash(self) -> Option<Hash> {
        (self.0.tag() != 0).then(|| Hash(self.0.tag()))
    }

    #[inline(always)]
    pub(crate) fn remember_hash(self, hash: Hash) -> Hash {
        // SAFETY: the string is live, and no reference to its header is held.
        unsafe { self.0.cast::<Header>().as_mut().tag = hash.0 };
        hash
    }

    #[inline]
    fn buffer(self) -> Option<NonNull<Buffer>> {
        let raw = self.raw();
        // SAFETY: the bytes of a buffered string directly follow its buffer's fields.
        (raw.len > MAX_INLINE).then(|| unsafe { raw.bytes.cast::<Buffer>().sub(1) })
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

impl PartialEq for Str<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (self.len() == other.len()) & (self.head() == other.head())
            && (self.len() <= 8 || self.0 == other.0 || self.as_str() == other.as_str())
    }
}

impl Eq for Str<'_> {}

impl Heap {
    /// A string of at most eight bytes of UTF-8, given as its [head](Str::head).
    #[inline(always)]
    pub(crate) fn short_string<'a>(&mut self, head: u64, len: usize) -> Outcome<Str<'a>> {
        debug_assert!(len <= 8);
        self.inline_string(len, 8, head)
    }

    /// A copy of a part of a string.
    #[inline(always)]
    pub(crate) fn substring<'a>(&mut self, whole: Str<'_>, part: &str) -> Outcome<Str<'a>> {
        let bytes = whole.raw().bytes;
        let end = (part.as_ptr().addr() + part.len()).wrapping_sub(bytes.addr().get());
        if part.len() > 8 && part.len() <= 16 {
            // As in `new_string`, but the size of the cell and the way to copy are known here.
            let string = self.inline_string(part.len(), 16, 0)?;
            // SAFETY: the string is new, and has room for the text.
            unsafe { copy_bytes(&self.flag, part, string.raw().bytes)? };
            return Ok(string);
        }
        if part.len() > 8 || !(part.len()..=whole.len()).contains(&end) {
            return self.new_string(part);
        }
        // SAFETY: these eight bytes end within the string, and fields come before its start.
        let last = u64::from_le(unsafe { bytes.add(end).sub(8).cast::<u64>().read_unaligned() });
        self.short_string(last.unbounded_shr(64 - 8 * part.len() as u32), part.len())
    }

    /// The strings with a separator between them.
    ///
    /// # Safety
    ///
    /// Each word must be a live string.
    pub(crate) unsafe fn join<'a>(
        &mut self,
        strings: &[u64],
        separator: Str<'_>,
    ) -> Outcome<Str<'a>> {
        let separators = separator
            .len()
            .saturating_mul(strings.len().saturating_sub(1));
        let mut len = separators;
        for piece in strings.chunks(PIECE_LEN) {
            self.poll()?;
            // SAFETY: passed on from the caller.
            len = len.saturating_add(total_len(unsafe { as_strings(piece) }));
        }
        let string = self.blank_string(len, len)?;
        let mut writer = Writer::new(self, string, 0);
        // SAFETY: passed on from the caller.
        for (index, piece) in unsafe { as_strings(strings) }.enumerate() {
            if index % PIECE_LEN == 0 {
                self.poll()?;
            }
            if index > 0 {
                writer.write(separator)?;
            }
            writer.write(piece)?;
        }
        Ok(string)
    }

    #[inline]
    pub(crate) fn new_string<'a>(&mut self, text: &str) -> Outcome<Str<'a>> {
        let string = self.blank_string(text.len(), text.len())?;
        // SAFETY: the string is new, and has room for the text.
        unsafe { copy_bytes(&self.flag, text, string.raw().bytes)? };
        Ok(string)
    }

    /// The pieces one after another. They must have `len` bytes in all, and a length that is too
    /// great is refused before any piece is looked at. If they are many, each should be long.
    #[inline]
    pub(crate) fn join_strings<'a, 'p>(
        &mut self,
        len: usize,
        pieces: impl IntoIterator<Item = &'p str>,
    ) -> Outcome<Str<'a>> {
        let string = self.blank_string(len, len)?;
        let mut writer = Writer::new(self, string, 0);
        for piece in pieces {
            writer.write_str(piece)?;
        }
        assert!(writer.room == 0, "the pieces are shorter than promised");
        Ok(string)
    }

    /// # Safety
    ///
    /// Each word must be a live string.
    #[inline(always)]
    pub(crate) unsafe fn concat<'a>(&mut self, words: &[u64]) -> Outcome<Str<'a>> {
        // SAFETY: passed on from the caller.
        let strings = unsafe { as_strings(words) };
        let len = total_len(strings.clone());
        if len > 8 {
            return self.concat_long(strings, len);
        }
        // The result fits in one word, so each string is shifted in below those that follow it.
        let head = strings.rfold(0_u64, |later, string| {
            string.head() | later.unbounded_shl(8 * string.len() as u32)
        });
        self.short_string(head, len)
    }

    /// Joins strings, in the spare room after the first if it has any.
    #[inline(never)]
    fn concat_long<'a>(
        &mut self,
        strings: impl Iterator<Item = Str<'a>> + Clone,
        len: usize,
    ) -> Outcome<Str<'a>> {
        let mut rest = strings.clone();
        let first = rest.next().expect("a long result has a first part");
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
                // No other string reaches into this part of the buffer.
                Writer::new(self, string, first_len).write_all(rest)?;
                return Ok(string);
            }
            // A string that is appended to once is likely to be appended to again.
            if buffer.used == first_len {
                capacity = len.max(first_len + first_len / 2);
            }
        }
        let string = self.blank_string(len, capacity)?;
        Writer::new(self, string, 0).write_all(strings)?;
        Ok(string)
    }

    /// A string whose bytes the caller must write before anyone reads them, or else leave it.
    #[inline(always)]
    fn blank_string<'a>(&mut self, len: usize, capacity: usize) -> Outcome<Str<'a>> {
        if len > MAX_INLINE {
            return self.blank_long_string(len, capacity);
        }
        self.inline_string(len, len.max(8), 0)
    }

    #[inline(always)]
    fn inline_string<'a>(&mut self, len: usize, room: usize, head: u64) -> Outcome<Str<'a>> {
        let cell = self
            .allocate(size_of::<RawString>() + room)?
            .cast::<RawString>();
        // SAFETY: the cell is new, and has room for the fields and then at least eight bytes.
        unsafe {
            let bytes = cell.add(1).cast();
            cell.write(RawString {
                header: HEADER,
                len,
                bytes,
            });
            bytes.cast().write(head.to_le());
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
        // SAFETY: the cell is new and of this size.
        unsafe {
            cell.write(RawString {
                header: HEADER,
                len,
                bytes,
            })
        };
        Ok(Str(Obj::from_cell(cell)))
    }
}

#[inline(always)]
fn total_len<'a>(strings: impl Iterator<Item = Str<'a>>) -> usize {
    strings.map(Str::len).fold(0, usize::saturating_add)
}

/// # Safety
///
/// Each word must refer to a string that stays live for `'a`.
#[inline(always)]
pub(crate) unsafe fn as_strings<'a>(
    words: &[u64],
) -> impl DoubleEndedIterator<Item = Str<'a>> + Clone {
    // SAFETY: passed on from the caller.
    words.iter().map(|&word| unsafe { Str::from_word(word) })
}

/// Fills the end of a string that nobody has seen yet.
struct Writer<'h> {
    flag: &'h StopFlag,
    next: NonNull<u8>,
    room: usize,
}

impl<'h> Writer<'h> {
    #[inline(always)]
    fn new(heap: &'h Heap, string: Str<'_>, from: usize) -> Self {
        let room = string.len().strict_sub(from);
        // SAFETY: that is within the string.
        let next = unsafe { string.raw().bytes.add(from) };
        let flag = &heap.flag;
        Self { flag, next, room }
    }

    #[inline(always)]
    fn write_all<'a>(mut self, mut strings: impl Iterator<Item = Str<'a>>) -> Outcome<()> {
        strings.try_for_each(|string| self.write(string))
    }

    #[inline(always)]
    fn write(&mut self, piece: Str<'_>) -> Outcome<()> {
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
    fn write_str(&mut self, piece: &str) -> Outcome<()> {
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
        17..=SHORT_BYTES => copy(0, len),
        // SAFETY: passed on from the caller.
        _ => return unsafe { piecewise::copy(flag, text.as_bytes(), to) },
    }
    Ok(())
}
