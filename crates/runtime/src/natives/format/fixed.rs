//! A float with a given number of decimal places, by integer arithmetic.
//!
//! A float is a whole number divided by a power of two. So its digits to two places are that number
//! times 100, shifted right and rounded. That is exact whenever the product fits in 128 bits:
//!
//! ```text
//! 2.375 = 19 / 2³      1900 >> 3 = 237, and a half is left      to even: 238      "2.38"
//! ```

const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;
/// A float whose exponent field holds this is its mantissa, taken as a whole number.
const WHOLE_EXPONENT: u32 = 1023 + MANTISSA_BITS;

/// Room for the digits of a `u64`, a point and a zero before it.
pub(super) type Digits = [u8; 24];

/// What `format!("{:.places$}", x.abs())` gives, unless the float is very large or very small.
pub(super) fn digits(x: f64, places: usize, buffer: &mut Digits) -> Option<&str> {
    let mut rest = scaled(x, places)?;
    let mut start = buffer.len();
    let mut put = |byte| {
        start -= 1;
        buffer[start] = byte;
    };
    let mut written = 0;
    while written <= places || rest > 0 {
        if written == places && places > 0 {
            put(b'.');
        }
        put(b'0' + (rest % 10) as u8);
        (written, rest) = (written + 1, rest / 10);
    }
    // SAFETY: they are digits and a point.
    Some(unsafe { str::from_utf8_unchecked(&buffer[start..]) })
}

/// The magnitude times ten to this power, rounded to the nearest whole number or else to the even one.
fn scaled(x: f64, places: usize) -> Option<u64> {
    let scale = 10_u64.checked_pow(places.try_into().ok()?)?;
    let bits = x.abs().to_bits();
    if bits == 0 {
        return Some(0);
    }
    let shift = WHOLE_EXPONENT.checked_sub((bits >> MANTISSA_BITS) as u32);
    let shift = shift.filter(|shift| (1..u128::BITS).contains(shift))?;
    let mantissa = bits % (1 << MANTISSA_BITS) + (1 << MANTISSA_BITS);
    let product = u128::from(mantissa) * u128::from(scale);
    let is_odd = (product >> shift) & 1;
    let under_half = (1 << (shift - 1)) - 1;
    ((product + under_half + is_odd) >> shift).try_into().ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_digits_are_those_of_rust() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut covered = 0;
        for _ in 0..20_000 {
            let x = match rng.u8(..3) {
                // These have few bits, so many lie halfway between two results.
                0 => f64::from(rng.i32(-5000..5000)) / f64::from(1 << rng.u8(..12)),
                1 => rng.f64() * 10_f64.powi(rng.i32(-25..20)),
                _ => f64::from_bits(rng.u64(..)),
            };
            let places = rng.usize(..22);
            if let Some(digits) = super::digits(x, places, &mut [0; 24]) {
                assert_eq!(digits, format!("{:.places$}", x.abs()), "{x:e}");
                covered += 1;
            }
        }
        assert!(covered > 5_000);
    }
}
