//! The methods of `String`.

use std::ops::Range;

use super::{append, checked_range};
use crate::call::native;
use crate::{Cx, Failure, FailureKind, List, NativeFn, Outcome, Str};

pub(super) fn find(name: &str) -> Option<NativeFn> {
    Some(match name.strip_prefix("String::")? {
        "_eq" => native!(|_: &mut _, a: &str, b: &str| Ok(a == b)),
        "_compare" => native!(|_: &mut _, a: &str, b: &str| Ok(a.cmp(b) as i64)),
        "_slice" => native!(slice),
        "chars" => native!(chars),
        "bytes" => native!(|cx: &mut Cx, s: &str| cx.new_int_list(s.bytes().map(i64::from))),
        "lines" => native!(|cx: &mut Cx, s: &str| cx.new_string_list(s.lines())),
        "split" => native!(split),
        "split_whitespace" => {
            native!(|cx: &mut Cx, s: &str| cx.new_string_list(s.split_whitespace()))
        }
        "trim" => native!(|cx: &mut Cx, s| shorten(cx, s, str::trim)),
        "trim_start" => native!(|cx: &mut Cx, s| shorten(cx, s, str::trim_start)),
        "trim_end" => native!(|cx: &mut Cx, s| shorten(cx, s, str::trim_end)),
        "starts_with" => native!(|_: &mut _, s: &str, part: &str| Ok(s.starts_with(part))),
        "ends_with" => native!(|_: &mut _, s: &str, part: &str| Ok(s.ends_with(part))),
        "contains" => native!(|_: &mut _, s: &str, part: &str| Ok(s.contains(part))),
        "find" => native!(find_first),
        "rfind" => native!(|_: &mut _, s: &str, part: &str| Ok(s.rfind(part))),
        "replace" => native!(replace),
        "repeat" => native!(repeat),
        "to_upper" => native!(|cx: &mut Cx, s| convert(cx, s, str::to_uppercase)),
        "to_lower" => native!(|cx: &mut Cx, s| convert(cx, s, str::to_lowercase)),
        "parse_int" => native!(|_: &mut _, s: &str| Ok(s.parse::<i64>().ok())),
        "parse_float" => native!(|_: &mut _, s: &str| Ok(s.parse::<f64>().ok())),
        _ => return None,
    })
}

fn slice<'a>(_: &mut Cx<'a>, text: &'a str, start: i64, end: i64) -> Outcome<&'a str> {
    let range = checked_range(start, end, text.len(), "string")?;
    text.get(range.clone()).ok_or_else(|| {
        let inside = if text.is_char_boundary(range.start) {
            range.end
        } else {
            range.start
        };
        let split = &text[text.floor_char_boundary(inside)..text.ceil_char_boundary(inside)];
        Failure::message(format!(
            "the slice {start}..{end} splits the character '{split}': positions are byte offsets"
        ))
    })
}

fn chars<'a>(cx: &mut Cx<'a>, text: &str) -> Outcome<List<'a>> {
    // Bytes know their number, so the list is allocated once.
    if text.is_ascii() {
        return cx.new_int_list(text.bytes().map(i64::from));
    }
    cx.new_int_list(text.chars().map(|c| c as i64))
}

fn split<'a>(cx: &mut Cx<'a>, text: &str, separator: &str) -> Outcome<List<'a>> {
    let &[separator] = separator.as_bytes() else {
        return cx.new_string_list(text.split(separator));
    };
    // Pieces are short as a rule, and then a plain scan beats setting up a search for each.
    let count = text.bytes().filter(|byte| *byte == separator).count() + 1;
    let mut rest = text;
    cx.new_string_list((0..count).map(|_| {
        let end = rest.bytes().position(|byte| byte == separator);
        let (piece, tail) = rest.split_at(end.unwrap_or(rest.len()));
        rest = tail.get(1..).unwrap_or_default();
        piece
    }))
}

fn find_first(_: &mut Cx<'_>, text: &str, part: &str) -> Outcome<Option<usize>> {
    Ok(match part.as_bytes() {
        &[byte] => text.find(char::from(byte)),
        _ => text.find(part),
    })
}

/// A part of a string, which is copied only if it is not the whole.
fn shorten<'a>(cx: &mut Cx<'_>, string: Str<'a>, cut: fn(&str) -> &str) -> Outcome<Str<'a>> {
    let part = cut(string.as_str());
    if part.len() == string.as_str().len() {
        return Ok(string);
    }
    cx.new_string(part)
}

fn convert(cx: &mut Cx<'_>, text: &str, convert: fn(&str) -> String) -> Outcome<String> {
    cx.check_room(text.len())?;
    Ok(convert(text))
}

fn replace<'a>(cx: &mut Cx<'a>, text: &str, old: &str, new: &str) -> Outcome<Str<'a>> {
    let mut splicer = Splicer::new(text);
    for (at, _) in text.match_indices(old) {
        splicer.replace(cx, at..at + old.len(), new)?;
    }
    splicer.finish(cx)
}

fn repeat<'a>(cx: &mut Cx<'a>, text: &str, count: i64) -> Outcome<Str<'a>> {
    let count = usize::try_from(count)
        .map_err(|_| Failure::message(format!("cannot repeat a string {count} times")))?;
    let len = text.len().checked_mul(count);
    let len = len.ok_or(FailureKind::OutOfMemory)?;
    if len == 0 {
        return cx.new_string("");
    }
    // A long result is copied in blocks, and not one short text at a time.
    let per_block = (4096 / text.len()).clamp(1, count);
    if per_block == 1 {
        return cx.join_strings(len, std::iter::repeat_n(text, count));
    }
    let block = text.repeat(per_block);
    let blocks = std::iter::repeat_n(block.as_str(), count / per_block);
    cx.join_strings(len, blocks.chain([&block[..len % block.len()]]))
}

/// A copy of a text with parts replaced, from left to right.
pub(super) struct Splicer<'t> {
    text: &'t str,
    /// What has become of the first `copied` bytes.
    start: Vec<u8>,
    copied: usize,
}

impl<'t> Splicer<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self {
            text,
            start: Vec::new(),
            copied: 0,
        }
    }

    pub(super) fn replace(&mut self, cx: &Cx<'_>, old: Range<usize>, new: &str) -> Outcome<()> {
        append(
            cx,
            &mut self.start,
            self.text[self.copied..old.start].as_ref(),
        )?;
        self.copied = old.end;
        append(cx, &mut self.start, new.as_bytes())
    }

    pub(super) fn finish<'a>(self, cx: &mut Cx<'a>) -> Outcome<Str<'a>> {
        let start = str::from_utf8(&self.start).expect("it is made of whole strings");
        let rest = &self.text[self.copied..];
        cx.join_strings(start.len() + rest.len(), [start, rest])
    }
}
