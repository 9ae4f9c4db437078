//! The methods of `String`.

use memchr::memmem;

use super::{append, checked_range, int_list, string_list};
use crate::call::native;
use crate::{Cx, Failure, FailureKind, List, NativeFn, Outcome, Str};

pub(super) fn find(name: &str) -> Option<NativeFn> {
    Some(match name.strip_prefix("String::")? {
        "_eq" => native!(|_: &mut _, a: Str, b: Str| Ok(a == b)),
        "_compare" => native!(|_: &mut _, a: Str, b: Str| Ok(a.cmp(&b) as i64)),
        "_slice" => native!(slice),
        "chars" => native!(chars),
        "bytes" => native!(bytes),
        "lines" => native!(lines),
        "split" => native!(split),
        "split_whitespace" => {
            native!(split_whitespace)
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
        "to_upper" => native!(to_upper),
        "to_lower" => native!(to_lower),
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

fn bytes<'a>(cx: &mut Cx<'a>, text: &str) -> Outcome<List<'a>> {
    int_list(cx, text.len(), text.bytes().map(u64::from))
}

fn chars<'a>(cx: &mut Cx<'a>, text: &str) -> Outcome<List<'a>> {
    if text.is_ascii() {
        return bytes(cx, text);
    }
    int_list(cx, text.chars().count(), text.chars().map(u64::from))
}

#[inline]
fn parts<'a>(
    cx: &mut Cx<'a>,
    whole: Str<'a>,
    parts: impl Iterator<Item = &'a str>,
) -> Outcome<List<'a>> {
    string_list(cx, parts, |cx, part| cx.substring(whole, part))
}

fn lines<'a>(cx: &mut Cx<'a>, string: Str<'a>) -> Outcome<List<'a>> {
    parts(cx, string, string.as_str().lines())
}

fn split_whitespace<'a>(cx: &mut Cx<'a>, string: Str<'a>) -> Outcome<List<'a>> {
    parts(cx, string, string.as_str().split_whitespace())
}

fn split<'a>(cx: &mut Cx<'a>, string: Str<'a>, separator: &'a str) -> Outcome<List<'a>> {
    let text = string.as_str();
    let &[separator] = separator.as_bytes() else {
        return parts(cx, string, text.split(separator));
    };
    // Counting is quick, and then the list is allocated once.
    let mut ends = memchr::memchr_iter(separator, text.as_bytes());
    let mut start = 0;
    let pieces = (0..ends.clone().count() + 1).map(|_| {
        let end = ends.next().unwrap_or(text.len());
        &text[std::mem::replace(&mut start, end + 1)..end]
    });
    parts(cx, string, pieces)
}

fn find_first(_: &mut Cx<'_>, text: &str, part: &str) -> Outcome<Option<usize>> {
    Ok(match part.as_bytes() {
        &[byte] => memchr::memchr(byte, text.as_bytes()),
        bytes => memmem::find(text.as_bytes(), bytes),
    })
}

/// A part of a string, which is copied only if it is not the whole.
fn shorten<'a>(cx: &mut Cx<'_>, string: Str<'a>, cut: fn(&str) -> &str) -> Outcome<Str<'a>> {
    let part = cut(string.as_str());
    if part.len() == string.as_str().len() {
        return Ok(string);
    }
    cx.substring(string, part)
}

fn to_upper<'a>(cx: &mut Cx<'a>, text: &str) -> Outcome<Str<'a>> {
    convert(cx, text, |_| true, str::to_uppercase)
}

fn to_lower<'a>(cx: &mut Cx<'a>, text: &str) -> Outcome<Str<'a>> {
    // A sigma has another form at the end of a word, so words must stay whole if there is one.
    let has_sigma = text.len() > PIECE_BYTES && text.contains('Σ');
    convert(
        cx,
        text,
        |c| !has_sigma || c.is_whitespace(),
        str::to_lowercase,
    )
}

/// A text between double quotes, as `quote` writes it, which must treat each character alone.
pub(super) fn quoted<'a>(
    cx: &mut Cx<'a>,
    text: &str,
    quote: fn(&str) -> String,
) -> Outcome<Str<'a>> {
    if text.len() <= PIECE_BYTES {
        return cx.new_string(&quote(text));
    }
    let inside = |piece: &str| {
        let quoted = quote(piece);
        quoted[1..quoted.len() - 1].to_owned()
    };
    let inside = convert(cx, text, |_| true, inside)?.as_str();
    cx.join_strings(inside.len() + 2, ["\"", inside, "\""])
}

const PIECE_BYTES: usize = 16 * 1024;

/// Converts a long text in pieces, so that limits hold. A piece ends only before a `may_cut`.
fn convert<'a>(
    cx: &mut Cx<'a>,
    mut text: &str,
    may_cut: impl Fn(char) -> bool,
    convert: impl Fn(&str) -> String,
) -> Outcome<Str<'a>> {
    if text.len() <= PIECE_BYTES {
        return cx.new_string(&convert(text));
    }
    let mut converted = Builder::default();
    while !text.is_empty() {
        let least = text.ceil_char_boundary(PIECE_BYTES);
        let len = text[least..]
            .find(&may_cut)
            .map_or(text.len(), |more| least + more);
        cx.check_room(len)?;
        converted.push(cx, &convert(&text[..len]))?;
        text = &text[len..];
    }
    converted.finish(cx)
}

fn replace<'a>(cx: &mut Cx<'a>, string: Str<'a>, old: &str, new: &str) -> Outcome<Str<'a>> {
    let text = string.as_str();
    let mut replaced = Builder::default();
    let mut copied = 0;
    let mut replace_at = |at: usize| {
        replaced.push(cx, &text[copied..at])?;
        copied = at + old.len();
        replaced.push(cx, new)
    };
    match old.as_bytes() {
        &[byte] => memchr::memchr_iter(byte, text.as_bytes()).try_for_each(replace_at)?,
        _ => text
            .match_indices(old)
            .try_for_each(|(at, _)| replace_at(at))?,
    }
    if copied == 0 && replaced.0.is_empty() {
        return Ok(string);
    }
    replaced.push(cx, &text[copied..])?;
    replaced.finish(cx)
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

/// A string whose length is not known until it is made.
#[derive(Default)]
pub(super) struct Builder(Vec<u8>);

impl Builder {
    #[inline]
    pub(super) fn push(&mut self, cx: &Cx<'_>, text: &str) -> Outcome<()> {
        append(cx, &mut self.0, text.as_bytes())
    }

    pub(super) fn finish<'a>(self, cx: &mut Cx<'a>) -> Outcome<Str<'a>> {
        cx.new_string(str::from_utf8(&self.0).expect("it is made of whole strings"))
    }
}
