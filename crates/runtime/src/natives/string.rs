//! The methods of `String`, apart from those that [search](super::search).

use std::ops::Range;

use mir::LayoutId;

use super::{BYTES_PER_UNIT, LONG_TEXT_BYTES, append, checked_range, int_list, scan};
use crate::piecewise::{self, SHORT_BYTES};
use crate::{Cx, Failure, FailureKind, List, Outcome, Str};

pub(super) fn slice<'a>(
    cx: &mut Cx<'a>,
    string: Str<'a>,
    start: i64,
    end: i64,
) -> Outcome<Str<'a>> {
    let text = string.as_str();
    let range = checked_range(start, end, text.len(), "string")?;
    let part = text.get(range.clone()).ok_or_else(|| {
        let inside = if text.is_char_boundary(range.start) {
            range.end
        } else {
            range.start
        };
        let split = &text[text.floor_char_boundary(inside)..text.ceil_char_boundary(inside)];
        Failure::message(format!(
            "the slice {start}..{end} splits the character '{split}': positions are byte offsets"
        ))
    })?;
    cx.slice(string, part)
}

pub(super) fn bytes<'a>(cx: &mut Cx<'a>, text: &str) -> Outcome<List<'a>> {
    cx.expect_large(text.len().saturating_mul(size_of::<i64>()))?;
    let list = cx.new_list(LayoutId::INT_LIST, text.len())?;
    for piece in text.as_bytes().chunks(PIECE_BYTES) {
        cx.poll()?;
        list.fill_with_ints(cx, piece.len(), piece.iter().map(|&byte| byte.into()));
    }
    Ok(list)
}

pub(super) fn chars<'a>(cx: &mut Cx<'a>, text: &str) -> Outcome<List<'a>> {
    match piecewise::count_chars(&cx.flag, text)? {
        count if count == text.len() => bytes(cx, text),
        count => {
            cx.expect_large(count.saturating_mul(size_of::<i64>()))?;
            int_list(cx, count, text.chars().map(u64::from))
        }
    }
}

pub(super) fn starts_with(cx: &mut Cx<'_>, text: &str, prefix: &str) -> Outcome<bool> {
    let start = &text.as_bytes()[..text.len().min(prefix.len())];
    piecewise::equal(&cx.flag, start, prefix.as_bytes())
}

pub(super) fn ends_with(cx: &mut Cx<'_>, text: &str, suffix: &str) -> Outcome<bool> {
    let end = &text.as_bytes()[text.len().saturating_sub(suffix.len())..];
    piecewise::equal(&cx.flag, end, suffix.as_bytes())
}

/// Most numbers are a few decimal digits, which cannot overflow. Any other text gives `i64::MAX`.
#[inline(always)]
pub(crate) fn short_decimal(text: &str) -> i64 {
    let (sign, digits) = match text.as_bytes() {
        [b'-', digits @ ..] => (-1, digits),
        digits => (1, digits),
    };
    if !(1..=i64::MAX.ilog10() as usize).contains(&digits.len()) {
        return i64::MAX;
    }
    let add_digit = |number, &digit| Some(number * 10 + i64::from(char::from(digit).to_digit(10)?));
    let number = digits.iter().try_fold(0, add_digit);
    number.map_or(i64::MAX, |number| sign * number)
}

pub(super) fn parse_int(cx: &mut Cx<'_>, text: Str<'_>, radix: i64) -> Outcome<Option<i64>> {
    if !(2..=36).contains(&radix) {
        return Err(Failure::message(format!(
            "a radix must be from 2 to 36, but this one is {radix}"
        )));
    }
    scan(cx, [text], move |[text]| {
        i64::from_str_radix(text, radix as u32).ok()
    })
}

pub(super) fn parse_float(cx: &mut Cx<'_>, text: Str<'_>) -> Outcome<Option<f64>> {
    scan(cx, [text], |[text]| text.parse().ok())
}

pub(super) fn trim_matches<'a>(cx: &mut Cx<'_>, text: Str<'a>, part: Str<'_>) -> Outcome<Str<'a>> {
    let range = scan(cx, [text, part], |[text, part]| {
        range_in(text, text.trim_start_matches(part).trim_end_matches(part))
    })?;
    part_of(cx, text, range)
}

pub(super) fn shorten<'a>(
    cx: &mut Cx<'_>,
    string: Str<'a>,
    cut: fn(&str) -> &str,
) -> Outcome<Str<'a>> {
    let text = string.as_str();
    let range = match is_cut_near_ends(text, cut) {
        true => range_in(text, cut(text)),
        false => scan(cx, [string], move |[text]| range_in(text, cut(text)))?,
    };
    part_of(cx, string, range)
}

/// Whether a long text has something to keep near each end, so that cutting it takes no time.
/// Waking the worker for that would take far longer.
fn is_cut_near_ends(text: &str, cut: impl Fn(&str) -> &str) -> bool {
    if text.len() < LONG_TEXT_BYTES {
        return false;
    }
    let start = &text[..text.floor_char_boundary(SHORT_BYTES)];
    let end = &text[text.floor_char_boundary(text.len() - SHORT_BYTES)..];
    !cut(start).is_empty() && !cut(end).is_empty()
}

fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// A part of a string, which is the string itself if it is the whole.
#[inline]
fn part_of<'a>(cx: &mut Cx<'_>, string: Str<'a>, range: Range<usize>) -> Outcome<Str<'a>> {
    if range.len() == string.len() {
        return Ok(string);
    }
    cx.substring(string, &string.as_str()[range])
}

pub(super) fn to_upper<'a>(cx: &mut Cx<'a>, text: &str) -> Outcome<Str<'a>> {
    convert(cx, text, str::to_uppercase)
}

pub(super) fn to_lower<'a>(cx: &mut Cx<'a>, string: Str<'a>) -> Outcome<Str<'a>> {
    let text = string.as_str();
    if text.len() <= PIECE_BYTES || !scan(cx, [string], |[text]| text.contains('Σ'))? {
        return convert(cx, text, str::to_lowercase);
    }
    // A sigma has another form at the end of a word, so such a text cannot be cut just anywhere.
    // The result may be longer, and then its buffer doubles.
    cx.check_room(text.len())?;
    crate::check_system_room(text.len().saturating_mul(2))?;
    let lower = scan(cx, [string], |[text]| text.to_lowercase())?;
    cx.new_string(&lower)
}

/// A text as its literal. That escapes each character alone, so a long one can go in pieces.
pub(super) fn quote<'a>(cx: &mut Cx<'a>, text: &str) -> Outcome<Str<'a>> {
    if text.len() <= PIECE_BYTES {
        return cx.new_string(&format!("{text:?}"));
    }
    let inside = |piece: &str| {
        let quoted = format!("{piece:?}");
        quoted[1..quoted.len() - 1].to_owned()
    };
    let inside = convert(cx, text, inside)?.as_str();
    cx.join_strings(inside.len() + 2, ["\"", inside, "\""])
}

/// A conversion may make a text several times as long, outside the heap and its limit.
const PIECE_BYTES: usize = 16 * 1024;

/// Converts a long text in pieces, so that limits hold.
fn convert<'a>(
    cx: &mut Cx<'a>,
    mut text: &str,
    convert: impl Fn(&str) -> String,
) -> Outcome<Str<'a>> {
    if text.len() <= PIECE_BYTES {
        return cx.new_string(&convert(text));
    }
    let mut converted = Builder::default();
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.ceil_char_boundary(PIECE_BYTES));
        converted.push(cx, &convert(piece))?;
        text = rest;
    }
    converted.finish(cx)
}

pub(super) fn repeat<'a>(cx: &mut Cx<'a>, text: &str, count: i64) -> Outcome<Str<'a>> {
    let count = usize::try_from(count)
        .map_err(|_| Failure::message(format!("cannot repeat a string {count} times")))?;
    repeated(cx, text, count)
}

pub(super) fn repeated<'a>(cx: &mut Cx<'a>, text: &str, count: usize) -> Outcome<Str<'a>> {
    let len = text.len().checked_mul(count);
    let len = len.ok_or(FailureKind::OutOfMemory)?;
    if len == 0 {
        return cx.new_string("");
    }
    cx.use_fuel(len / BYTES_PER_UNIT)?;
    // A long result is copied in blocks, and not one short text at a time.
    let per_block = (4096 / text.len()).clamp(1, count);
    if per_block == 1 {
        return cx.join_strings(len, std::iter::repeat_n(text, count));
    }
    let block = text.repeat(per_block);
    let blocks = std::iter::repeat_n(block.as_str(), count / per_block);
    cx.join_strings(len, blocks.chain([&block[..len % block.len()]]))
}

/// A string whose length is not known until it is made.
#[derive(Default)]
pub(super) struct Builder(Vec<u8>);

impl Builder {
    #[inline]
    pub(super) fn push(&mut self, cx: &Cx<'_>, text: &str) -> Outcome<()> {
        append(cx, &mut self.0, text.as_bytes())
    }

    pub(super) fn as_str(&self) -> &str {
        // SAFETY: it is made of whole strings, as a push that fails ends the native function.
        unsafe { str::from_utf8_unchecked(&self.0) }
    }

    pub(super) fn finish<'a>(self, cx: &mut Cx<'a>) -> Outcome<Str<'a>> {
        cx.new_string(self.as_str())
    }
}
