//! Adds text to the end of a string.
//!
//! A string never changes while anybody can tell. But in `s += "x"` the old value of `s` is often
//! known to have no other name, and then its own cell can become the result. The optimiser proves
//! that, and passes the string a second time, as the *owned* one:
//!
//! ```text
//! append(s, "x", null)     always a new cell, to which nothing else refers yet
//! append(s, "x", s)        the cell of `s` with a greater length, if there is room after its bytes
//! ```
//!
//! A short string has room to the end of its last word, and a long one has what its buffer has.

use super::buffer::LONG_STRING_BYTES;
use super::{MAX_INLINE, Packed, RawString, Str, Writer};
use crate::{Heap, Outcome};

/// A string that will not be read again, except as the result of the append that is given it.
#[derive(Clone, Copy)]
pub(crate) struct Owned(());

impl Owned {
    /// # Safety
    ///
    /// If the word is the string, nothing may read that string's present value again, and it may not
    /// be the text that is added to it.
    #[inline(always)]
    pub(crate) unsafe fn check(string: Str<'_>, owned: u64) -> Option<Self> {
        (string.word() == owned).then_some(Self(()))
    }
}

impl Str<'_> {
    /// # Safety
    ///
    /// The bytes that it gains must be its own, and must not make a short string a long one.
    #[inline(always)]
    unsafe fn lengthen(self, _: Owned, len: usize) -> Self {
        // SAFETY: the string is live, and no reference to its fields is held.
        let raw = unsafe { self.0.cast::<RawString>().as_mut() };
        (raw.len, raw.header.tag) = (len, 0);
        self
    }
}

impl Heap {
    /// Appends with no call and no loop, if that can be done.
    #[inline(always)]
    pub(crate) fn append_word<'a>(
        &mut self,
        string: Str<'a>,
        text: Packed,
        owned: Option<Owned>,
    ) -> Option<Str<'a>> {
        let (old_len, len) = (string.len(), string.len() + text.len);
        if old_len > MAX_INLINE {
            let room = string.room().filter(|room| room.len >= 8)?;
            // SAFETY: the room has a whole word, which no string can see.
            unsafe {
                let result = match owned {
                    Some(owned) => string.lengthen(owned, len),
                    None => room.longer(self.cell_at_hand(LONG_STRING_BYTES)?, string, len),
                };
                room.start.cast().write_unaligned(text.word.to_le());
                room.take(text.len);
                return Some(result);
            }
        }
        let shifted = text.word << (8 * (old_len % 8));
        if let Some(owned) = owned
            && len <= old_len.next_multiple_of(8)
            && text.len > 0
        {
            // SAFETY: the string's last word is not full, and is zero where the text goes.
            unsafe {
                *string.raw().bytes.cast::<u64>().add(old_len / 8).as_mut() |= shifted.to_le();
                return Some(string.lengthen(owned, len));
            }
        }
        if len <= 8 {
            let cell = self.cell_at_hand(size_of::<RawString>() + 8)?;
            // SAFETY: the cell is new, and has that room.
            return Some(unsafe { Str::inline(cell, len, 8, string.head() | shifted) });
        }
        if len > 16 || old_len > 8 {
            return None;
        }
        let both = u128::from(string.head()) | u128::from(text.word) << (8 * old_len);
        let cell = self.cell_at_hand(size_of::<RawString>() + 16)?;
        // SAFETY: likewise, and the room is then all set.
        unsafe {
            let result = Str::inline(cell, len, 16, (both >> 64) as u64);
            result.raw().bytes.cast().write((both as u64).to_le());
            Some(result)
        }
    }

    pub(crate) fn append_packed<'a>(
        &mut self,
        string: Str<'a>,
        text: Packed,
        owned: Option<Owned>,
    ) -> Outcome<Str<'a>> {
        text.with_str(|text| self.append(string, text, owned))
    }

    #[inline(never)]
    pub(crate) fn append_int<'a>(
        &mut self,
        string: Str<'a>,
        int: i64,
        owned: Option<Owned>,
    ) -> Outcome<Str<'a>> {
        self.append(string, itoa::Buffer::new().format(int), owned)
    }

    /// The result is the owned string or a new one, even if the text is empty.
    #[inline(never)]
    pub(crate) fn append<'a>(
        &mut self,
        string: Str<'a>,
        text: &str,
        owned: Option<Owned>,
    ) -> Outcome<Str<'a>> {
        if text.is_empty() && string.len() > MAX_INLINE {
            return self.long_part(string, 0..string.len());
        }
        let len = string.len().saturating_add(text.len());
        self.extend(string, len, owned, |writer| writer.write_str(text))
    }

    /// A string of this length that starts as another does, and whose other bytes `write` gives. If
    /// that fails, the other is as it was.
    #[inline(always)]
    pub(super) fn extend<'a>(
        &mut self,
        string: Str<'a>,
        len: usize,
        owned: Option<Owned>,
        write: impl FnOnce(&mut Writer<'_>) -> Outcome<()>,
    ) -> Outcome<Str<'a>> {
        let added = len - string.len();
        let capacity = match string.room() {
            // SAFETY: the room has so many bytes, which no string can see.
            Some(room) if added <= room.len => unsafe {
                write(&mut Writer::at(self, room.start, added))?;
                let result = match owned {
                    Some(owned) => string.lengthen(owned, len),
                    None => room.longer(self.allocate(LONG_STRING_BYTES)?, string, len),
                };
                room.take(added);
                return Ok(result);
            },
            // A string that is appended to once is likely to be appended to again.
            Some(_) => len.max(string.len() + string.len() / 2),
            None => len,
        };
        let result = self.blank_string(len, capacity)?;
        let mut writer = Writer::new(self, result);
        writer.write(string)?;
        write(&mut writer)?;
        Ok(result)
    }

    /// Joins texts with the digits of a number after each, and then the last text. Any text may be
    /// missing.
    #[inline(always)]
    pub(crate) fn concat_ints<'a, const N: usize>(
        &mut self,
        mut pairs: [(Option<Str<'a>>, i64); N],
        last: Option<Str<'a>>,
    ) -> Outcome<Str<'a>> {
        let first = pairs[0].0.filter(|text| text.len() > MAX_INLINE);
        if let Some(first) = first {
            // This may be `s = f"{s}{n},"` in a loop, which must not copy `s` each time.
            pairs[0].0 = None;
            return self.append_ints(first, &pairs, last);
        }
        let mut buffers = [itoa::Buffer::new(); N];
        let mut buffers = buffers.iter_mut();
        let pairs = pairs.map(|(text, int)| {
            let buffer = buffers.next().expect("each number has one");
            (text, buffer.format(int))
        });
        let len_of = |text: Option<Str<'_>>| text.map_or(0, Str::len);
        let lens = pairs
            .iter()
            .map(|&(text, digits)| len_of(text) + digits.len());
        let len = lens.fold(len_of(last), usize::saturating_add);
        let string = self.blank_string(len, len)?;
        let mut writer = Writer::new(self, string);
        for (text, digits) in pairs {
            writer.write_all(text.into_iter())?;
            writer.write_str(digits)?;
        }
        writer.write_all(last.into_iter())?;
        Ok(string)
    }

    #[cold]
    fn append_ints<'a>(
        &mut self,
        mut string: Str<'a>,
        pairs: &[(Option<Str<'a>>, i64)],
        last: Option<Str<'a>>,
    ) -> Outcome<Str<'a>> {
        for &(text, int) in pairs {
            if let Some(text) = text {
                string = self.append(string, text.as_str(), None)?;
            }
            string = self.append_int(string, int, None)?;
        }
        last.map_or(Ok(string), |text| self.append(string, text.as_str(), None))
    }
}
