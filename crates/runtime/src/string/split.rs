//! Splits a short text, such as a line of a log, with no search for each separator.
//!
//! One pass tests eight bytes at a time with arithmetic on a word, which is known as SWAR. It leaves
//! a bit for each byte, and the parts lie between the bits that are set:
//!
//! ```text
//! text   GET /a 200
//! bits   0001001000     parts 0..3, 4..6 and 7..10
//! ```

use mir::LayoutId;

use crate::{Heap, List, Outcome, Str};

/// Over a longer text, `memchr` gains more than its calls cost.
const MAX_LEN: usize = 256;

const ONES: u64 = u64::from_ne_bytes([1; 8]);
const HIGH_BITS: u64 = ONES << 7;

/// A bit for each byte of a text, which is set if that separates two parts.
struct Separators {
    blocks: [u64; MAX_LEN / 64],
    count: usize,
}

impl Heap {
    /// As `String::split`, unless the text is long or the separator is not one byte.
    #[inline(always)]
    pub(crate) fn split_short<'a>(
        &mut self,
        string: Str<'a>,
        separator: Str<'a>,
    ) -> Option<Outcome<List<'a>>> {
        let &[byte] = separator.as_str().as_bytes() else {
            return None;
        };
        let separators = Separators::find(string, |word| equal_bytes(word, byte))?;
        Some(separators.cut(self, string, separators.count + 1, |_| true))
    }

    /// As `String::split_whitespace`, unless the text is long or is not ASCII.
    #[inline(always)]
    pub(crate) fn split_short_at_whitespace<'a>(
        &mut self,
        string: Str<'a>,
    ) -> Option<Outcome<List<'a>>> {
        if string.len() > MAX_LEN || !string.as_str().is_ascii() {
            return None;
        }
        let separators = Separators::find(string, |word| {
            // An ASCII byte reaches its high bit in this sum if it is at least `least`.
            let at_least = |least: u8| word + ONES * u64::from(0x80 - least);
            at_least(b'\t') & !at_least(b'\r' + 1) & HIGH_BITS | equal_bytes(word, b' ')
        })?;
        // Many blanks are more likely to be padding than to lie between as many words.
        let capacity = (separators.count + 1).min(16);
        Some(separators.cut(self, string, capacity, |part| !part.is_empty()))
    }
}

/// The high bit of each byte of the word that is this byte.
#[inline(always)]
fn equal_bytes(word: u64, byte: u8) -> u64 {
    let difference = word ^ (ONES * u64::from(byte));
    // Adding 0x7f sets the high bit of a byte unless its other bits are zero, and never carries.
    !(((difference & !HIGH_BITS) + !HIGH_BITS) | difference) & HIGH_BITS
}

impl Separators {
    /// `test` gives the high bit of each byte of a word that is a separator, which must be ASCII.
    #[inline(always)]
    fn find(string: Str<'_>, test: impl Fn(u64) -> u64) -> Option<Self> {
        let bytes = string.as_str().as_bytes();
        if bytes.len() > MAX_LEN {
            return None;
        }
        // The product gathers the eight high bits in its top byte.
        let bits_of = |word| ((test(word) >> 7).wrapping_mul(0x0102_0408_1020_4080)) >> 56;
        let (mut blocks, mut count) = ([0; MAX_LEN / 64], 0);
        for (index, block) in bytes.chunks(64).enumerate() {
            let (words, rest) = block.as_chunks::<8>();
            // It goes backwards, from the bytes that fill no word.
            let mut bits = match bytes.last_chunk() {
                _ if rest.is_empty() => 0,
                Some(word) => bits_of(u64::from_le_bytes(*word)) >> (8 - rest.len()),
                None => bits_of(string.head()) & ((1 << rest.len()) - 1),
            };
            for word in words.iter().rev() {
                bits = bits << 8 | bits_of(u64::from_le_bytes(*word));
            }
            blocks[index] = bits;
            count += bits.count_ones() as usize;
        }
        Some(Self { blocks, count })
    }

    /// The string must be the one in which they were found.
    #[inline(always)]
    fn cut<'a>(
        &self,
        heap: &mut Heap,
        string: Str<'a>,
        capacity: usize,
        is_kept: impl Fn(&str) -> bool,
    ) -> Outcome<List<'a>> {
        let (text, list) = (
            string.as_str(),
            heap.new_list(LayoutId::REF_LIST, capacity)?,
        );
        let (mut start, mut index, mut bits) = (0, 0, self.blocks[0]);
        for _ in 0..self.count + 1 {
            while bits == 0 && index + 1 < self.blocks.len() {
                index += 1;
                bits = self.blocks[index];
            }
            // With no bit left, this is past the longest text.
            let end = text.len().min(index * 64 + bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            debug_assert!(text.get(start..end).is_some());
            // SAFETY: each end of the part is an end of the text, or is next to an ASCII byte.
            let part = unsafe { text.get_unchecked(start..end) };
            if is_kept(part) {
                let part = heap.substring(string, part)?;
                list.push(heap, &[part.word()])?;
            }
            start = end + 1;
        }
        Ok(list)
    }
}
