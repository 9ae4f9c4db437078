//! Text of at most eight bytes, which is kept in a register on its way to a string.

use super::Str;

/// The first byte is the lowest, and those past the end are zero. It is valid UTF-8.
#[derive(Clone, Copy)]
pub(crate) struct Packed {
    pub(super) word: u64,
    pub(super) len: usize,
}

impl Packed {
    #[inline(always)]
    pub(crate) fn of(string: Str<'_>) -> Option<Self> {
        let (word, len) = (string.head(), string.len());
        (len <= 8).then_some(Self { word, len })
    }

    /// The digits of a number that has at most eight and no sign.
    ///
    /// There is no branch on how many they are. The number is split into two halves of a word, each
    /// of those into two quarters, and each of those into two bytes. One multiplication and a shift
    /// divide all the parts at once:
    ///
    /// ```text
    /// 120345   →   12 │ 345   →   0 │ 12 │ 3 │ 45   →   0 │ 0 │ 1 │ 2 │ 0 │ 3 │ 4 │ 5
    /// ```
    #[inline(always)]
    pub(crate) fn decimal(int: i64) -> Option<Self> {
        let number = u64::try_from(int).ok().filter(|&it| it < 100_000_000)?;
        let halves = (number / 10_000) | ((number % 10_000) << 32);
        let hundreds = ((halves * 10_486) >> 20) & 0x0000_007f_0000_007f;
        let quarters = hundreds | ((halves - 100 * hundreds) << 16);
        let tens = ((quarters * 103) >> 10) & 0x000f_000f_000f_000f;
        let digits = tens | ((quarters - 10 * tens) << 8);
        // Zero keeps its last digit.
        let leading_zeros = (digits | 1 << 56).trailing_zeros() / 8;
        Some(Self {
            word: (digits | u64::from_ne_bytes([b'0'; 8])) >> (8 * leading_zeros),
            len: 8 - leading_zeros as usize,
        })
    }

    #[inline(always)]
    pub(super) fn with_str<T>(self, read: impl FnOnce(&str) -> T) -> T {
        let bytes = self.word.to_le_bytes();
        // SAFETY: it is only ever made of whole characters.
        read(unsafe { str::from_utf8_unchecked(&bytes[..self.len]) })
    }
}

impl From<char> for Packed {
    #[inline(always)]
    fn from(c: char) -> Self {
        if c.is_ascii() {
            let word = c.into();
            return Self { word, len: 1 };
        }
        let mut bytes = [0; 8];
        let len = c.encode_utf8(&mut bytes).len();
        let word = u64::from_le_bytes(bytes);
        Self { word, len }
    }
}

#[cfg(test)]
mod tests {
    use super::Packed;

    #[test]
    fn a_number_of_up_to_eight_digits_is_packed_as_it_prints() {
        let text = |int| Packed::decimal(int).map(|it| it.with_str(str::to_owned));
        // Each half is worked on alone, so this tries all that either can be.
        for half in 0..10_000 {
            for int in [half, half * 10_000, half * 10_001, half * 10_000 + 9_999] {
                assert_eq!(text(int), Some(int.to_string()));
            }
        }
        assert_eq!([-1, 100_000_000].map(text), [None, None]);
    }
}
