//! Numbers, characters and strings as text, with and without a format spec.
//!
//! Specs mean what they mean in Rust, except that a `Float` with no precision prints as `{:?}` does
//! there. Padding is done here, because Rust's formatter takes its fill only at compile time and
//! panics on a width above 65,535.

mod fixed;

use smol_str::format_smolstr;

use crate::{Arg, Cx, Failure, Outcome, Str, piecewise};

/// Every digit of an `f64` after this many is zero.
const MAX_DIGITS: usize = 1100;

/// `[[fill]align][+][#][0][width][.precision][style]`. An absent align or style is a space.
pub(super) struct Spec {
    fill: char,
    align: char,
    plus: bool,
    alternate: bool,
    zero: bool,
    width: i64,
    precision: Option<i64>,
    style: char,
}

impl<'a> Arg<'a> for Spec {
    const WORDS: usize = 9;

    unsafe fn take(cx: &mut Cx<'a>) -> Self {
        // SAFETY: `_format` is declared with these parameters, in this order.
        unsafe {
            Self {
                fill: Arg::take(cx),
                align: Arg::take(cx),
                plus: Arg::take(cx),
                alternate: Arg::take(cx),
                zero: Arg::take(cx),
                width: Arg::take(cx),
                precision: Arg::take(cx),
                style: Arg::take(cx),
            }
        }
    }
}

pub(super) fn format_int<'a>(cx: &mut Cx<'a>, n: i64, spec: Spec) -> Outcome<Str<'a>> {
    let (radix, text) = match spec.style {
        'x' => ("0x", format_smolstr!("{n:x}")),
        'X' => ("0x", format_smolstr!("{n:X}")),
        'o' => ("0o", format_smolstr!("{n:o}")),
        'b' => ("0b", format_smolstr!("{n:b}")),
        _ => {
            let mut buffer = itoa::Buffer::new();
            let (sign, digits) = spec.split_sign(buffer.format(n));
            return spec.pad_number(cx, [sign, ""], [digits, "", ""]);
        }
    };
    let (sign, digits) = spec.split_sign(&text);
    let radix = if spec.alternate { radix } else { "" };
    spec.pad_number(cx, [sign, radix], [digits, "", ""])
}

pub(super) fn format_float<'a>(cx: &mut Cx<'a>, x: f64, spec: Spec) -> Outcome<Str<'a>> {
    let precision = spec.precision()?.filter(|_| x.is_finite());
    if let (' ', Some(places)) = (spec.style, precision)
        && let Some(digits) = fixed::digits(x, places, &mut fixed::Digits::default())
    {
        let sign = spec.sign(x.is_sign_negative());
        return spec.pad_number(cx, [sign, ""], [digits, "", ""]);
    }
    let text = match (spec.style, precision.map(|digits| digits.min(MAX_DIGITS))) {
        _ if !x.is_finite() => format!("{x:?}"),
        ('e', Some(digits)) => format!("{x:.digits$e}"),
        ('E', Some(digits)) => format!("{x:.digits$E}"),
        ('e', None) => format!("{x:e}"),
        ('E', None) => format!("{x:E}"),
        (_, Some(digits)) => format!("{x:.digits$}"),
        (_, None) => format!("{x:?}"),
    };
    let (sign, digits) = spec.split_sign(&text);
    let sign = if x.is_nan() { "" } else { sign };
    let zeros = repeated(cx, '0', precision.unwrap_or(0).saturating_sub(MAX_DIGITS))?;
    let (mantissa, exponent) = digits.split_at(digits.find(['e', 'E']).unwrap_or(digits.len()));
    spec.pad_number(cx, [sign, ""], [mantissa, zeros, exponent])
}

pub(super) fn format_string<'a>(cx: &mut Cx<'a>, text: &str, spec: Spec) -> Outcome<Str<'a>> {
    let text = match spec.precision()? {
        Some(count) => piecewise::first_chars(&cx.flag, text, count)?,
        None => text,
    };
    let missing = spec
        .width()?
        .saturating_sub(piecewise::count_chars(&cx.flag, text)?);
    let [left, right] = spec.padding(cx, '<', missing)?;
    cx.join_strings(total_len(&[left, text, right]), [left, text, right])
}

impl Spec {
    fn width(&self) -> Outcome<usize> {
        not_negative(self.width, "width")
    }

    fn precision(&self) -> Outcome<Option<usize>> {
        let precision = self.precision.map(|n| not_negative(n, "precision"));
        precision.transpose()
    }

    fn split_sign<'t>(&self, number: &'t str) -> (&'static str, &'t str) {
        let digits = number.strip_prefix('-');
        (self.sign(digits.is_some()), digits.unwrap_or(number))
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match (is_negative, self.plus) {
            (true, _) => "-",
            (false, true) => "+",
            (false, false) => "",
        }
    }

    #[inline(always)]
    fn pad_number<'a>(
        &self,
        cx: &mut Cx<'a>,
        [sign, radix]: [&str; 2],
        [digits, more_digits, exponent]: [&str; 3],
    ) -> Outcome<Str<'a>> {
        let len = total_len(&[sign, radix, digits, more_digits, exponent]);
        let missing = self.width()?.saturating_sub(len);
        if !self.zero {
            let [left, right] = self.padding(cx, '>', missing)?;
            let pieces = [left, sign, radix, digits, more_digits, exponent, right];
            return cx.join_strings(total_len(&pieces), pieces);
        }
        let zeros = repeated(cx, '0', missing)?;
        cx.join_strings(
            len + missing,
            [sign, radix, zeros, digits, more_digits, exponent],
        )
    }

    /// What goes before and after a text that is so many characters too short.
    #[inline]
    fn padding<'a>(
        &self,
        cx: &mut Cx<'a>,
        default_align: char,
        missing: usize,
    ) -> Outcome<[&'a str; 2]> {
        let before = match (self.align, default_align) {
            ('<', _) | (' ', '<') => 0,
            ('^', _) => missing / 2,
            _ => missing,
        };
        let padding = repeated(cx, self.fill, missing)?;
        Ok(padding.split_at(before * self.fill.len_utf8()).into())
    }
}

fn total_len(pieces: &[&str]) -> usize {
    pieces.iter().map(|piece| piece.len()).sum()
}

fn not_negative(n: i64, what: &str) -> Outcome<usize> {
    usize::try_from(n)
        .map_err(|_| Failure::message(format!("a {what} cannot be negative, but this one is {n}")))
}

#[inline]
fn repeated<'a>(cx: &mut Cx<'a>, c: char, count: usize) -> Outcome<&'a str> {
    let ready = match c {
        ' ' => "                                ",
        '0' => "00000000000000000000000000000000",
        _ => "",
    };
    match ready.get(..count) {
        Some(text) => Ok(text),
        None => Ok(super::string::repeated(cx, c.encode_utf8(&mut [0; 4]), count)?.as_str()),
    }
}
