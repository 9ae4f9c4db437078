//! Numbers, characters and strings as text, with and without a format spec.
//!
//! Specs mean what they mean in Rust, except that a `Float` with no precision prints as `{:?}` does
//! there. Padding is done here, because Rust's formatter takes its fill only at compile time and
//! panics on a width above 65,535.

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
        _ => ("", itoa::Buffer::new().format(n).into()),
    };
    let (sign, digits) = spec.split_sign(&text);
    let radix = if spec.alternate { radix } else { "" };
    spec.pad_number(cx, [sign, radix], [digits, "", ""])
}

pub(super) fn format_float<'a>(cx: &mut Cx<'a>, x: f64, spec: Spec) -> Outcome<Str<'a>> {
    let precision = spec.precision()?.filter(|_| x.is_finite());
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
    spec.pad(cx, '<', missing, &[text])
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
        match number.strip_prefix('-') {
            Some(digits) => ("-", digits),
            None => (if self.plus { "+" } else { "" }, number),
        }
    }

    fn pad_number<'a>(
        &self,
        cx: &mut Cx<'a>,
        [sign, radix]: [&str; 2],
        [digits, more_digits, exponent]: [&str; 3],
    ) -> Outcome<Str<'a>> {
        let number = [sign, radix, digits, more_digits, exponent];
        let len = total_len(&number);
        let missing = self.width()?.saturating_sub(len);
        if !self.zero {
            return self.pad(cx, '>', missing, &number);
        }
        let zeros = repeated(cx, '0', missing)?;
        cx.join_strings(
            len + missing,
            [sign, radix, zeros, digits, more_digits, exponent],
        )
    }

    fn pad<'a>(
        &self,
        cx: &mut Cx<'a>,
        default_align: char,
        missing: usize,
        body: &[&str],
    ) -> Outcome<Str<'a>> {
        let before = match (self.align, default_align) {
            ('<', _) | (' ', '<') => 0,
            ('^', _) => missing / 2,
            _ => missing,
        };
        let padding = repeated(cx, self.fill, missing)?;
        let (left, right) = padding.split_at(before * self.fill.len_utf8());
        let pieces = [left]
            .into_iter()
            .chain(body.iter().copied())
            .chain([right]);
        cx.join_strings(padding.len() + total_len(body), pieces)
    }
}

fn total_len(pieces: &[&str]) -> usize {
    pieces.iter().map(|piece| piece.len()).sum()
}

fn not_negative(n: i64, what: &str) -> Outcome<usize> {
    usize::try_from(n)
        .map_err(|_| Failure::message(format!("a {what} cannot be negative, but this one is {n}")))
}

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
