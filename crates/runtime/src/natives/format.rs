//! Numbers, characters and strings as text, with and without a format spec.
//!
//! Specs mean what they mean in Rust, except that a `Float` with no precision prints as `{:?}` does
//! there. Padding is done here, because Rust's formatter takes its fill only at compile time and
//! panics on a width above 65,535.

use std::borrow::Cow;

use smol_str::format_smolstr;

use crate::call::native;
use crate::{Arg, Cx, Failure, NativeFn, Outcome, Str};

pub(super) fn find(name: &str) -> Option<NativeFn> {
    Some(match name {
        "Int::_text" => native!(|cx: &mut Cx, n: i64| cx.new_string(itoa::Buffer::new().format(n))),
        "Float::_text" => native!(|cx: &mut Cx, x: f64| cx.new_string(&format_smolstr!("{x:?}"))),
        "Char::_text" => native!(|cx: &mut Cx, c: char| cx.new_string(c.encode_utf8(&mut [0; 4]))),
        "Char::_quoted" => native!(|_: &mut _, c: char| Ok(format!("{c:?}"))),
        "String::_quoted" => native!(quote),
        "Int::_format" => native!(format_int),
        "Float::_format" => native!(format_float),
        "String::_format" => native!(format_string),
        _ => return None,
    })
}

/// Every digit of an `f64` after this many is zero.
const MAX_DIGITS: usize = 1100;

/// `[[fill]align][+][#][0][width][.precision][style]`. An absent align or style is a space.
struct Spec {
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

    fn take(cx: &mut Cx<'a>) -> Self {
        Self {
            fill: cx.arg(),
            align: cx.arg(),
            plus: cx.arg(),
            alternate: cx.arg(),
            zero: cx.arg(),
            width: cx.arg(),
            precision: cx.arg(),
            style: cx.arg(),
        }
    }
}

fn quote<'a>(cx: &mut Cx<'a>, text: &str) -> Outcome<Str<'a>> {
    super::string::quoted(cx, text, |text| format!("{text:?}"))
}

fn format_int<'a>(cx: &mut Cx<'a>, n: i64, spec: Spec) -> Outcome<Str<'a>> {
    let (radix, text) = match spec.style {
        'x' => ("0x", format_smolstr!("{n:x}")),
        'X' => ("0x", format_smolstr!("{n:X}")),
        'o' => ("0o", format_smolstr!("{n:o}")),
        'b' => ("0b", format_smolstr!("{n:b}")),
        _ => ("", itoa::Buffer::new().format(n).into()),
    };
    let (sign, digits) = spec.split_sign(&text);
    spec.pad_number(cx, sign, if spec.alternate { radix } else { "" }, digits)
}

fn format_float<'a>(cx: &mut Cx<'a>, x: f64, spec: Spec) -> Outcome<Str<'a>> {
    let text = match spec.precision()? {
        _ if !x.is_finite() => format!("{x:?}"),
        _ if matches!(spec.style, 'e' | 'E') => spec.scientific(cx, x)?,
        Some(digits) => {
            let text = format!("{x:.*}", digits.min(MAX_DIGITS));
            text + &repeated(cx, '0', digits.saturating_sub(MAX_DIGITS))?
        }
        None => format!("{x:?}"),
    };
    let (sign, digits) = spec.split_sign(&text);
    spec.pad_number(cx, if x.is_nan() { "" } else { sign }, "", digits)
}

fn format_string<'a>(cx: &mut Cx<'a>, text: &str, spec: Spec) -> Outcome<Str<'a>> {
    let cut = spec.precision()?.and_then(|n| text.char_indices().nth(n));
    let text = cut.map_or(text, |(end, _)| &text[..end]);
    let missing = spec.width()?.saturating_sub(text.chars().count());
    spec.pad(cx, '<', missing, ["", "", text])
}

impl Spec {
    fn width(&self) -> Outcome<usize> {
        not_negative(self.width, "width")
    }

    fn precision(&self) -> Outcome<Option<usize>> {
        let precision = self.precision.map(|n| not_negative(n, "precision"));
        precision.transpose()
    }

    fn scientific(&self, cx: &Cx<'_>, number: f64) -> Outcome<String> {
        let text = match self.precision()? {
            Some(digits) => {
                let zeros = repeated(cx, '0', digits.saturating_sub(MAX_DIGITS))?;
                format!("{number:.*e}", digits.min(MAX_DIGITS)).replace('e', &format!("{zeros}e"))
            }
            None => format!("{number:e}"),
        };
        Ok(match self.style {
            'E' => text.to_ascii_uppercase(),
            _ => text,
        })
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
        sign: &str,
        radix: &str,
        digits: &str,
    ) -> Outcome<Str<'a>> {
        let len = sign.len() + radix.len() + digits.len();
        let missing = self.width()?.saturating_sub(len);
        if !self.zero {
            return self.pad(cx, '>', missing, [sign, radix, digits]);
        }
        let zeros = repeated(cx, '0', missing)?;
        cx.join_strings(len + missing, [sign, radix, &zeros, digits])
    }

    fn pad<'a>(
        &self,
        cx: &mut Cx<'a>,
        default_align: char,
        missing: usize,
        [sign, radix, body]: [&str; 3],
    ) -> Outcome<Str<'a>> {
        let before = match (self.align, default_align) {
            ('<', _) | (' ', '<') => 0,
            ('^', _) => missing / 2,
            _ => missing,
        };
        let padding = repeated(cx, self.fill, missing)?;
        let (left, right) = padding.split_at(before * self.fill.len_utf8());
        let pieces = [left, sign, radix, body, right];
        cx.join_strings(pieces.iter().map(|piece| piece.len()).sum(), pieces)
    }
}

fn not_negative(n: i64, what: &str) -> Outcome<usize> {
    usize::try_from(n)
        .map_err(|_| Failure::message(format!("a {what} cannot be negative, but this one is {n}")))
}

fn repeated(cx: &Cx<'_>, c: char, count: usize) -> Outcome<Cow<'static, str>> {
    let ready = match c {
        ' ' => "                                ",
        '0' => "00000000000000000000000000000000",
        _ => "",
    };
    if let Some(text) = ready.get(..count) {
        return Ok(text.into());
    }
    cx.check_room(count.saturating_mul(c.len_utf8()))?;
    Ok(c.encode_utf8(&mut [0; 4]).repeat(count).into())
}
