//! Strings of one character, which a heap shares. A list of ten million is then only the references.
//!
//! A table has a slot for each character of ASCII. The others take turns in the slots after those, as in
//! a direct-mapped cache, so the letters of one alphabet seldom push each other out.

use super::{Packed, Str};
use crate::{Heap, Outcome};

const ASCII_SLOTS: usize = 128;
const OTHER_SLOTS: usize = 512;

impl Heap {
    #[inline(always)]
    pub(crate) fn char_string<'a>(&mut self, c: char) -> Outcome<Str<'a>> {
        (self.ascii_string(c.into())).map_or_else(|| self.any_char_string(c), Ok)
    }

    /// The string of a character of ASCII, if that has been made.
    #[inline(always)]
    pub(crate) fn ascii_string<'a>(&self, code: u32) -> Option<Str<'a>> {
        let slot = code as usize;
        (slot < ASCII_SLOTS).then(|| self.char_string_in(slot))?
    }

    #[inline(never)]
    fn any_char_string<'a>(&mut self, c: char) -> Outcome<Str<'a>> {
        let (slot, slot_count) = match c.is_ascii() {
            true => (c as usize, ASCII_SLOTS),
            false => (
                ASCII_SLOTS + c as usize % OTHER_SLOTS,
                ASCII_SLOTS + OTHER_SLOTS,
            ),
        };
        let text = Packed::from(c);
        if let Some(known) = self
            .char_string_in(slot)
            .filter(|it| it.head() == text.word)
        {
            return Ok(known);
        }
        let string = self.short_string(text)?;
        if self.char_strings.len() < slot_count {
            self.char_strings.resize(slot_count, 0);
        }
        self.char_strings[slot] = string.word();
        Ok(string)
    }

    #[inline(always)]
    fn char_string_in<'a>(&self, slot: usize) -> Option<Str<'a>> {
        let word = *self.char_strings.get(slot)?;
        // SAFETY: the collector takes these strings as roots.
        (word != 0).then(|| unsafe { Str::from_word(word) })
    }
}
