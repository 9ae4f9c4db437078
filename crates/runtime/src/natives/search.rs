//! The methods of `String` that look for a part of it.

use memchr::memmem;
use mir::LayoutId;

use super::string::Builder;
use super::{LONG_TEXT_BYTES, scan};
use crate::piecewise::{self, PIECE_BYTES};
use crate::{Cx, Failure, List, Outcome, Str};

/// In so few bytes, trying each place takes less time than preparing a search does.
const FEW_BYTES: usize = 128;

pub(super) fn contains(cx: &mut Cx<'_>, text: Str<'_>, part: Str<'_>) -> Outcome<bool> {
    if text.len() < LONG_TEXT_BYTES {
        return Ok(text.as_str().contains(part.as_str()));
    }
    Ok(find_from(cx, text, part, 0)?.is_some())
}

#[inline]
pub(super) fn find(
    cx: &mut Cx<'_>,
    text: Str<'_>,
    part: Str<'_>,
    from: i64,
) -> Outcome<Option<usize>> {
    let Ok(from) = usize::try_from(from) else {
        return Err(Failure::message(format!(
            "cannot search from the negative offset {from}"
        )));
    };
    match part.len() {
        len if from + len > text.len() => Ok(None),
        0 => Ok(Some(text.as_str().ceil_char_boundary(from))),
        _ if text.len() < LONG_TEXT_BYTES => Ok(find_at_once(text.as_str(), part.as_str(), from)),
        _ => find_from(cx, text, part, from),
    }
}

#[inline(always)]
fn find_at_once(text: &str, part: &str, from: usize) -> Option<usize> {
    let rest = &text.as_bytes()[from..];
    let found = match part.as_bytes() {
        &[byte] => memchr::memchr(byte, rest),
        bytes @ &[first, ..] if rest.len() <= FEW_BYTES => {
            memchr::memchr_iter(first, rest).find(|&at| rest[at..].starts_with(bytes))
        }
        bytes => memmem::find(rest, bytes),
    };
    found.map(|at| from + at)
}

pub(super) fn count<'a>(cx: &mut Cx<'a>, text: Str<'a>, part: Str<'a>) -> Outcome<usize> {
    let mut count = 0;
    for_each_match(cx, text, part, |cx, _| {
        count += 1;
        cx.poll()
    })?;
    Ok(count)
}

pub(super) fn rfind(cx: &mut Cx<'_>, text: Str<'_>, part: Str<'_>) -> Outcome<Option<usize>> {
    if should_search_nearby_first(text, part) {
        let start = text.len() - PIECE_BYTES;
        if let Some(at) =
            memmem::rfind(&text.as_str().as_bytes()[start..], part.as_str().as_bytes())
        {
            return Ok(Some(start + at));
        }
    }
    scan(cx, [text, part], |[text, part]| text.rfind(part))
}

/// Whether to search the first piece of a long text here. Waking the worker takes far longer than
/// finding a match that is near.
fn should_search_nearby_first(text: Str<'_>, part: Str<'_>) -> bool {
    text.len() >= LONG_TEXT_BYTES && part.len() < PIECE_BYTES
}

fn find_from(cx: &mut Cx<'_>, text: Str<'_>, part: Str<'_>, from: usize) -> Outcome<Option<usize>> {
    if should_search_nearby_first(text, part) {
        let piece = &text.as_str().as_bytes()[from..text.len().min(from + PIECE_BYTES)];
        if let Some(at) = memmem::find(piece, part.as_str().as_bytes()) {
            return Ok(Some(from + at));
        }
    }
    scan(cx, [text, part], move |[text, part]| {
        find_at_once(text, part, from)
    })
}

/// Gives `take` the offset of each match of a pattern, from the left and with no overlaps.
///
/// The text is searched a window at a time, and the windows overlap by just less than the
/// pattern, so that a match across the end of one lies within the next.
#[inline(always)]
fn for_each_match<'a>(
    cx: &mut Cx<'a>,
    string: Str<'a>,
    pattern: Str<'a>,
    mut take: impl FnMut(&mut Cx<'a>, usize) -> Outcome<()>,
) -> Outcome<()> {
    let text = string.as_str();
    let mut start = 0;
    match *pattern.as_str().as_bytes() {
        [] => return text.match_indices("").try_for_each(|(at, _)| take(cx, at)),
        [byte] => return for_each_byte(cx, text, byte, take),
        _ if pattern.len() >= LONG_TEXT_BYTES => {
            while let Some(at) = find_from(cx, string, pattern, start)? {
                take(cx, at)?;
                start = at + pattern.len();
            }
            return Ok(());
        }
        _ => {}
    }
    loop {
        cx.poll()?;
        let end = text.ceil_char_boundary(start + PIECE_BYTES + 2 * pattern.len());
        let mut next = text.floor_char_boundary((end + 1).saturating_sub(pattern.len()));
        for (at, _) in text[start..end].match_indices(pattern.as_str()) {
            take(cx, start + at)?;
            next = next.max(start + at + pattern.len());
        }
        if end == text.len() {
            return Ok(());
        }
        start = next;
    }
}

#[inline(always)]
fn for_each_byte<'a>(
    cx: &mut Cx<'a>,
    text: &str,
    byte: u8,
    mut take: impl FnMut(&mut Cx<'a>, usize) -> Outcome<()>,
) -> Outcome<()> {
    for window in piecewise::ranges(text.len(), PIECE_BYTES) {
        cx.poll()?;
        for at in memchr::memchr_iter(byte, &text.as_bytes()[window.clone()]) {
            take(cx, window.start + at)?;
        }
    }
    Ok(())
}

/// Adds a part of a string to a list.
#[inline(always)]
fn push_part(cx: &mut Cx<'_>, list: List<'_>, whole: Str<'_>, part: &str) -> Outcome<()> {
    cx.poll()?;
    let part = cx.slice(whole, part)?;
    list.push(cx, &[part.word()])
}

pub(super) fn lines<'a>(cx: &mut Cx<'a>, string: Str<'a>) -> Outcome<List<'a>> {
    let (text, list) = (string.as_str(), cx.new_list(LayoutId::REF_LIST, 0)?);
    let mut start = 0;
    for_each_byte(cx, text, b'\n', |cx, end| {
        let line = &text[start..end];
        start = end + 1;
        push_part(cx, list, string, line.strip_suffix('\r').unwrap_or(line))
    })?;
    if start < text.len() {
        push_part(cx, list, string, &text[start..])?;
    }
    Ok(list)
}

pub(super) fn split<'a>(cx: &mut Cx<'a>, string: Str<'a>, separator: Str<'a>) -> Outcome<List<'a>> {
    if let Some(parts) = cx.split_short(string, separator) {
        return parts;
    }
    let text = string.as_str();
    // Counting is quick, and then the list is allocated once.
    let mut count = 0;
    if let &[byte] = separator.as_str().as_bytes() {
        for piece in text.as_bytes().chunks(PIECE_BYTES) {
            cx.poll()?;
            count += memchr::memchr_iter(byte, piece).count();
        }
        count += 1;
    }
    let list = cx.new_list(LayoutId::REF_LIST, count)?;
    let mut start = 0;
    for_each_match(cx, string, separator, |cx, end| {
        let part = &text[start..end];
        start = end + separator.len();
        push_part(cx, list, string, part)
    })?;
    push_part(cx, list, string, &text[start..])?;
    Ok(list)
}

pub(super) fn split_whitespace<'a>(cx: &mut Cx<'a>, string: Str<'a>) -> Outcome<List<'a>> {
    if let Some(words) = cx.split_short_at_whitespace(string) {
        return words;
    }
    let (mut rest, list) = (string.as_str(), cx.new_list(LayoutId::REF_LIST, 0)?);
    while rest.len() > PIECE_BYTES {
        // The word that crosses the end of a piece may be of any length, so it is taken apart.
        let cut = rest.ceil_char_boundary(PIECE_BYTES);
        let whole_words = rest[..cut].trim_end_matches(|c: char| !c.is_whitespace());
        for word in whole_words.split_whitespace() {
            push_part(cx, list, string, word)?;
        }
        let end = cut + piecewise::position(&cx.flag, &rest[cut..], char::is_whitespace)?;
        if end > whole_words.len() {
            push_part(cx, list, string, &rest[whole_words.len()..end])?;
        }
        rest = &rest[end..];
    }
    for word in rest.split_whitespace() {
        push_part(cx, list, string, word)?;
    }
    Ok(list)
}

pub(super) fn replace<'a>(
    cx: &mut Cx<'a>,
    string: Str<'a>,
    old: Str<'a>,
    new: &str,
) -> Outcome<Str<'a>> {
    let text = string.as_str();
    let mut replaced = Builder::default();
    // The end of the last match, once there has been one.
    let mut copied = None;
    for_each_match(cx, string, old, |cx, at| {
        replaced.push(cx, &text[copied.unwrap_or(0)..at])?;
        copied = Some(at + old.len());
        replaced.push(cx, new)
    })?;
    let Some(copied) = copied else {
        return Ok(string);
    };
    replaced.push(cx, &text[copied..])?;
    replaced.finish(cx)
}
