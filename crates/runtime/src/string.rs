//! Immutable strings.
//!
//! A short string holds its bytes in its own cell. A long one is a part of a [buffer], which other
//! strings may share. So `s += x` and `s = s[1..]` in a loop are linear, however many names `s` has.
//!
//! A short string's last word is filled up with zeros, and even `""` has one. Most strings are no
//! longer than a word, and so are compared, hashed and joined as one, with no branch on their length.

mod append;
mod buffer;
mod chars;
mod copy;
mod draft;
mod packed;
mod split;
#[cfg(test)]
mod tests;
mod writer;

use std::cmp::Ordering;
use std::ptr::NonNull;

use mir::LayoutId;

pub(crate) use append::Owned;
pub(crate) use draft::Draft;
pub(crate) use packed::Packed;
use writer::Writer;

use crate::hash::Hash;
use crate::object::Header;
use crate::piecewise::{self, PIECE_LEN, SHORT_BYTES};
use crate::{Heap, Obj, Outcome, StopFlag};

#[repr(C)]
pub(crate) struct RawString {
    /// Its tag is the hash, or zero until that is needed.
    header: Header,
    pub(crate) len: usize,
    pub(crate) bytes: NonNull<u8>,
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

    /// Makes a short string of a cell, and sets the last word of its room.
    ///
    /// # Safety
    ///
    /// The cell must be new, with room after the fields for the whole words that hold `len` bytes.
    #[inline(always)]
    unsafe fn inline(cell: NonNull<u8>, len: usize, room: usize, last: u64) -> Self {
        // SAFETY: passed on from the caller.
        unsafe {
            let (header, bytes) = (HEADER, cell.add(size_of::<RawString>()));
            cell.cast().write(RawString { header, len, bytes });
            bytes.add(room - 8).cast().write(last.to_le());
        }
        Self(Obj::from_cell(cell))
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
        // SAFETY: every string has them.
        u64::from_le(unsafe { self.raw().bytes.cast().read_unaligned() })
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

    /// Whether the two are equal, if their lengths and their first eight bytes tell.
    #[inline(always)]
    pub(crate) fn equals_by_head(self, other: Str<'_>) -> Option<bool> {
        let may_be_equal = (self.len() == other.len()) & (self.head() == other.head());
        (self.len() <= 8 || !may_be_equal).then_some(may_be_equal)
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

    /// There is no answer for a prefix that is not [short](Self::is_short).
    #[inline(always)]
    pub(crate) fn starts_with_short(self, prefix: Str<'_>) -> Option<bool> {
        let Some(Packed { word, len }) = Packed::of(prefix) else {
            return (prefix.is_short()).then(|| self.as_str().starts_with(prefix.as_str()));
        };
        let differences = (self.head() ^ word).unbounded_shl(64 - 8 * len as u32);
        Some((differences == 0) & (len <= self.len()))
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
}

impl PartialEq for Str<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(|string| string.as_str().as_bytes());
        self.equals_by_head(*other)
            .unwrap_or_else(|| match a.len() {
                ..=16 => a.last_chunk::<8>() == b.last_chunk(),
                _ => self.0 == other.0 || a == b,
            })
    }
}

impl Eq for Str<'_> {}

impl Heap {
    #[inline(always)]
    pub(crate) fn short_string<'a>(&mut self, text: Packed) -> Outcome<Str<'a>> {
        self.inline_string(text.len, 8, text.word)
    }

    /// The decimal digits of a number, after its sign.
    #[inline(always)]
    pub(crate) fn int_string<'a>(&mut self, int: i64) -> Outcome<Str<'a>> {
        match Packed::decimal(int) {
            Some(digits) => self.short_string(digits),
            None => self.new_string(itoa::Buffer::new().format(int)),
        }
    }

    /// As [`Self::substring`], where a part of one character is likely.
    #[inline(always)]
    pub(crate) fn slice<'a>(&mut self, whole: Str<'_>, part: &str) -> Outcome<Str<'a>> {
        match *part.as_bytes() {
            [byte] => self.char_string(byte.into()),
            // The first byte of any other character tells how many it has.
            [first, ..] if first.leading_ones() as usize == part.len() => {
                self.char_string(part.chars().next().unwrap_or_default())
            }
            _ => self.substring(whole, part),
        }
    }

    /// A part of a string. A long one may share the bytes of the whole.
    #[inline(always)]
    pub(crate) fn substring<'a>(&mut self, whole: Str<'_>, part: &str) -> Outcome<Str<'a>> {
        let (bytes, len) = (whole.raw().bytes, part.len());
        let end = (part.as_ptr().addr() + len).wrapping_sub(bytes.addr().get());
        if len > 8 && len <= 16 {
            // As in `new_string`, but the size of the cell and the way to copy are known here.
            let string = self.inline_string(len, 16, 0)?;
            Writer::new(self, string).write_str(part)?;
            return Ok(string);
        }
        let is_within = (len..=whole.len()).contains(&end);
        if len > MAX_INLINE && is_within {
            return self.long_part(whole, end - len..end);
        }
        if len > 8 || !is_within {
            return self.new_string(part);
        }
        // SAFETY: these eight bytes end within the string, and fields come before its start.
        let last = u64::from_le(unsafe { bytes.add(end).sub(8).cast::<u64>().read_unaligned() });
        let word = last.unbounded_shr(64 - 8 * len as u32);
        self.short_string(Packed { word, len })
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
        let mut writer = Writer::new(self, string);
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
        Writer::new(self, string).write_str(text)?;
        Ok(string)
    }

    /// A copy of a [short](Str::is_short) text, after a change that keeps its length.
    #[inline(always)]
    pub(crate) fn changed_string<'a>(
        &mut self,
        text: &str,
        change: fn(&mut str),
    ) -> Outcome<Str<'a>> {
        let string = self.new_string(text)?;
        let bytes = NonNull::slice_from_raw_parts(string.raw().bytes, text.len());
        // SAFETY: the string is new, so nothing else can see its bytes, which are UTF-8.
        change(unsafe { str::from_utf8_unchecked_mut(&mut *bytes.as_ptr()) });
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
        let mut writer = Writer::new(self, string);
        for piece in pieces {
            writer.write_str(piece)?;
        }
        assert!(writer.is_full(), "the pieces are shorter than promised");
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
        let word = strings.rfold(0_u64, |later, string| {
            string.head() | later.unbounded_shl(8 * string.len() as u32)
        });
        self.short_string(Packed { word, len })
    }

    /// Joins strings, in the spare room after the first if it has any.
    #[inline(never)]
    fn concat_long<'a>(
        &mut self,
        mut strings: impl Iterator<Item = Str<'a>>,
        len: usize,
    ) -> Outcome<Str<'a>> {
        let first = strings.next().expect("a long result has a first part");
        if len == first.len() {
            return Ok(first);
        }
        self.extend(first, len, None, |writer| writer.write_all(strings))
    }

    /// A string whose bytes the caller must write before anyone reads them, or else leave it.
    #[inline(always)]
    fn blank_string<'a>(&mut self, len: usize, capacity: usize) -> Outcome<Str<'a>> {
        if len > MAX_INLINE {
            return self.blank_long_string(len, capacity);
        }
        self.inline_string(len, len.max(1).next_multiple_of(8), 0)
    }

    /// The room is in whole words, and the last of them is set.
    #[inline(always)]
    fn inline_string<'a>(&mut self, len: usize, room: usize, last: u64) -> Outcome<Str<'a>> {
        let cell = self.allocate(size_of::<RawString>() + room)?;
        // SAFETY: the cell is new, and has that room.
        Ok(unsafe { Str::inline(cell, len, room, last) })
    }

    /// A cell, if the allocator has one ready. That takes no call, and no collection can be due.
    #[inline(always)]
    fn cell_at_hand(&mut self, bytes: usize) -> Option<NonNull<u8>> {
        let (class, bytes) = crate::heap::size_class(bytes)?;
        // SAFETY: `size_class` has just paired the two.
        unsafe { self.bump(class, bytes) }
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
