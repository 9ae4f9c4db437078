//! The value of a literal: `0x1_f` is 31, and `"a\n"` is two characters.
//!
//! A number is read together with the minus before it, because `-9223372036854775808` fits in an
//! `Int` although its digits alone do not. With no minus, a hexadecimal or binary number is a
//! pattern of up to 64 bits, so `0xffff_ffff_ffff_ffff` is -1.

use std::num::{IntErrorKind, ParseIntError};

use smol_str::SmolStr;
use syntax::{SyntaxKind, SyntaxToken, TextRange, TextSize};

use crate::error::{Errors, LiteralError};
use crate::text::{self, Layout};
use crate::view::token_where;

views! {
    /// `42`, `1.5`, `true`, `'a'` or `"text"`.
    Literal {}
}

/// The value of a literal.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// An integer.
    Int(i64),
    /// A floating-point number.
    Float(f64),
    /// `true` or `false`.
    Bool(bool),
    /// A character.
    Char(char),
    /// A string, with its escapes decoded.
    String(SmolStr),
}

/// Whether a minus stands before a number.
#[derive(Clone, Copy)]
pub(crate) enum Sign {
    Positive,
    Negative,
}

impl Literal {
    /// The literal as it is written.
    pub fn token(&self) -> Option<SyntaxToken> {
        token_where(&self.0, |kind| !kind.is_trivia())
    }

    /// The number that an integer literal spells.
    pub fn parse(&self) -> Option<u64> {
        let token = self.token().filter(|it| it.kind() == SyntaxKind::Number)?;
        magnitude(token.text()).ok()
    }

    /// The value, or `None` if the literal is not valid.
    pub fn value(&self) -> Option<Value> {
        self.signed_value(Sign::Positive)
    }

    /// The value of a number with a minus before it.
    pub(crate) fn negated(&self) -> Option<Value> {
        self.signed_value(Sign::Negative)
    }

    fn signed_value(&self, sign: Sign) -> Option<Value> {
        let token = self.token()?;
        let (start, errors) = (token.text_range().start(), &mut Errors::new());
        value(token.kind(), token.text(), start, sign, errors)
    }
}

impl Sign {
    fn apply<T: std::ops::Neg<Output = T>>(self, magnitude: T) -> T {
        match self {
            Self::Positive => magnitude,
            Self::Negative => -magnitude,
        }
    }
}

/// The value of the token at `start`; if it has none, `errors` says why.
pub(crate) fn value(
    kind: SyntaxKind,
    text: &str,
    start: TextSize,
    sign: Sign,
    errors: &mut Errors,
) -> Option<Value> {
    let errors_before = errors.len();
    let result = match kind {
        SyntaxKind::TrueKw => Ok(Value::Bool(true)),
        SyntaxKind::FalseKw => Ok(Value::Bool(false)),
        SyntaxKind::Number => int(text, sign).map(Value::Int),
        SyntaxKind::Float => float(text).map(|x| Value::Float(sign.apply(x))),
        SyntaxKind::String => Ok(Value::String(string(text, start, errors).into())),
        SyntaxKind::Char => char(text, start, errors).map(Value::Char),
        _ => return None,
    };
    if errors.len() > errors_before {
        return None;
    }
    let range = TextRange::at(start, TextSize::of(text));
    result.map_err(|error| errors.push((range, error))).ok()
}

fn int(text: &str, sign: Sign) -> Result<i64, LiteralError> {
    let magnitude = magnitude(text)?;
    match (sign, is_bit_pattern(text)) {
        (Sign::Positive, true) => Ok(magnitude.cast_signed()),
        (_, is_bit_pattern) => {
            i64::try_from(sign.apply(i128::from(magnitude))).map_err(|_| match is_bit_pattern {
                true => LiteralError::NegatedBitPattern,
                false => LiteralError::IntOutOfRange,
            })
        }
    }
}

fn is_bit_pattern(text: &str) -> bool {
    matches!(split_radix(text), (2 | 16, _))
}

fn magnitude(text: &str) -> Result<u64, LiteralError> {
    let (radix, digits) = split_radix(text);
    let bad_digit = || digits.chars().find(|&c| c != '_' && !c.is_digit(radix));
    parse_int(text).map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow if is_bit_pattern(text) => LiteralError::TooManyBits,
        IntErrorKind::PosOverflow => LiteralError::IntOutOfRange,
        _ => bad_number(text, bad_digit(), radix),
    })
}

fn parse_int(text: &str) -> Result<u64, ParseIntError> {
    let (radix, digits) = split_radix(text);
    match digits.contains('_') {
        true => u64::from_str_radix(&digits.replace('_', ""), radix),
        false => u64::from_str_radix(digits, radix),
    }
}

fn split_radix(text: &str) -> (u32, &str) {
    match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, text),
    }
}

fn float(text: &str) -> Result<f64, LiteralError> {
    match text.replace('_', "").parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(value),
        Ok(_) => Err(LiteralError::FloatOutOfRange),
        Err(_) => {
            let letter = text.chars().rfind(|c| c.is_alphabetic());
            Err(bad_number(text, letter, 10))
        }
    }
}

/// The error for a number that does not parse. A suffix from another language, as in `1u8`, gets
/// its own, with the number as it should be written.
fn bad_number(text: &str, digit: Option<char>, radix: u32) -> LiteralError {
    const SUFFIXES: &str = "i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 f L";
    let without_suffix = SUFFIXES.split(' ').find_map(|suffix| {
        let number = text.strip_suffix(suffix)?.trim_end_matches('_');
        let needs_point = suffix.starts_with('f') && !number.contains(['.', 'e', 'E']);
        let plain = format!("{number}{}", if needs_point { ".0" } else { "" });
        let is_float = plain.replace('_', "").parse::<f64>().is_ok();
        let is_valid = match suffix.starts_with('f') {
            true => is_float,
            false => parse_int(number).is_ok(),
        };
        let has_other_width = suffix.starts_with(['i', 'u']) && !matches!(suffix, "i64" | "isize");
        is_valid.then_some(LiteralError::NumberSuffix {
            plain,
            has_other_width,
        })
    });
    without_suffix.unwrap_or(LiteralError::BadDigit { digit, radix })
}

fn string(token: &str, start: TextSize, errors: &mut Errors) -> String {
    let quoted = token.trim_start_matches('r');
    let quotes = if quoted.starts_with("\"\"\"") { 3 } else { 1 };
    let opener = &token[..token.len() - quoted.len() + quotes];
    let body = token
        .get(opener.len()..token.len() - quotes)
        .unwrap_or_default();
    let layout = Layout::new(opener, body);
    let start = start + TextSize::of(opener);
    text::decode(&layout, body, start, text::WHOLE, errors)
}

fn char(token: &str, start: TextSize, errors: &mut Errors) -> Result<char, LiteralError> {
    let body = token.get(1..token.len() - 1).unwrap_or_default();
    let layout = Layout::new("'", body);
    let decoded = text::decode(&layout, body, start + TextSize::new(1), text::WHOLE, errors);
    let mut chars = decoded.chars();
    match (chars.next(), chars.next()) {
        (Some(c), None) => Ok(c),
        _ => Err(LiteralError::NotOneChar {
            as_string: Some(format!("{decoded:?}")),
        }),
    }
}
