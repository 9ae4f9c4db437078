//! The functions that the library declares without a body. Their documentation is there, and
//! `docs/extending.md` says how to add one.
//!
//! No argument may make one panic or abort. A result that can be much larger than the arguments is
//! measured against the heap limit before it is built. Every wait polls, and so does every pass over
//! a long argument, unless it moves the elements of a list in place and so cannot be left half done.
//! In a metered program, [`cost`] says what each call pays.

mod append;
mod bind;
mod bytes;
mod console;
mod cost;
#[cfg(feature = "csv")]
mod csv;
mod difference;
mod format;
mod fs;
mod json;
mod lines;
mod list;
mod map;
mod options;
mod path;
mod process;
mod regex;
mod search;
mod sort;
mod spool;
mod string;
mod system;
pub(crate) mod time;
mod value;

use mir::LayoutId;

use crate::heap::PinnedStr;
use crate::piecewise::{self, PIECE_BYTES, PIECE_LEN};
use crate::{Cx, Failure, FailureKind, Heap, List, Outcome, Str};

pub(crate) use bind::bind;
pub(crate) use console::usual_line_of_input;
pub(crate) use cost::{BYTES_PER_UNIT, Collisions};
pub(crate) use fs::file::usual_line_of_file;
pub(crate) use regex::RegexCache;
pub(crate) use string::short_decimal;

/// A function that takes so much text may take a noticeable time.
const LONG_TEXT_BYTES: usize = 4 << 20;

/// The indexes from `start` up to `end`, if they are within `len`.
fn checked_range(start: i64, end: i64, len: usize, of: &str) -> Outcome<std::ops::Range<usize>> {
    match (usize::try_from(start), usize::try_from(end)) {
        (Ok(from), Ok(to)) if from <= to && to <= len => Ok(from..to),
        (Ok(from), Ok(to)) if from.max(to) <= len => Err(Failure::message(format!(
            "the slice {start}..{end} starts after its end"
        ))),
        _ => Err(Failure::message(format!(
            "the slice {start}..{end} is out of range for a {of} of length {len}"
        ))),
    }
}

/// A `List<String>` of what `make` makes of each text.
#[inline]
fn string_list<'a, T>(
    cx: &mut Cx<'a>,
    texts: impl IntoIterator<Item = T>,
    mut make: impl FnMut(&mut Cx<'a>, T) -> Outcome<Str<'a>>,
) -> Outcome<List<'a>> {
    let texts = texts.into_iter();
    let list = cx.new_list(LayoutId::REF_LIST, texts.size_hint().0)?;
    for text in texts {
        cx.poll()?;
        let string = make(cx, text)?;
        list.push(cx, &[string.word()])?;
    }
    Ok(list)
}

/// A list of so many `Int`s or `Char`s.
#[inline]
fn int_list<'a>(
    cx: &mut Cx<'a>,
    len: usize,
    mut ints: impl Iterator<Item = u64>,
) -> Outcome<List<'a>> {
    let list = cx.new_list(LayoutId::INT_LIST, len)?;
    for piece in piecewise::ranges(len, PIECE_LEN) {
        cx.poll()?;
        list.fill_with_ints(cx, piece.len(), &mut ints);
    }
    Ok(list)
}

/// Makes room in a buffer outside the heap, whose size the program decides.
#[inline]
fn reserve<T>(heap: &Heap, buffer: &mut Vec<T>, more: usize) -> Outcome<()> {
    if buffer.capacity() - buffer.len() < more {
        heap.check_room((buffer.len() + more).saturating_mul(size_of::<T>()))?;
        let reserved = buffer.try_reserve(more.max(64));
        reserved.map_err(|_| FailureKind::OutOfMemory)?;
    }
    Ok(())
}

#[inline]
fn append(cx: &Cx<'_>, buffer: &mut Vec<u8>, bytes: &[u8]) -> Outcome<()> {
    cx.use_fuel(1 + bytes.len() / BYTES_PER_UNIT)?;
    reserve(cx, buffer, bytes.len())?;
    for piece in bytes.chunks(PIECE_BYTES) {
        cx.poll()?;
        buffer.extend_from_slice(piece);
    }
    Ok(())
}

/// Applies a function that cannot poll to some strings, on the worker if they are long.
#[inline]
fn scan<T: Send + 'static, const N: usize>(
    cx: &mut Cx<'_>,
    strings: [Str<'_>; N],
    function: impl FnOnce([&str; N]) -> T + Send + 'static,
) -> Outcome<T> {
    if strings.iter().all(|string| string.len() < LONG_TEXT_BYTES) {
        return Ok(function(strings.map(Str::as_str)));
    }
    let pinned = strings.map(|string| cx.pin(string));
    cx.on_worker(move |_| function(pinned.each_ref().map(PinnedStr::as_str)))
}

/// Makes a string of bytes that were read, or else gives the offset where they stop being UTF-8.
fn decode<'a>(cx: &mut Cx<'a>, bytes: &[u8]) -> Outcome<Result<Str<'a>, usize>> {
    if bytes.len() <= PIECE_BYTES {
        return match str::from_utf8(bytes) {
            Ok(text) => cx.new_string(text).map(Ok),
            Err(error) => Ok(Err(error.valid_up_to())),
        };
    }
    let mut pieces = Vec::new();
    let mut start = 0;
    for piece in utf8_pieces(bytes) {
        cx.poll()?;
        match str::from_utf8(piece) {
            Ok(piece) => pieces.push(piece),
            Err(error) => return Ok(Err(start + error.valid_up_to())),
        }
        start += piece.len();
    }
    cx.join_strings(bytes.len(), pieces).map(Ok)
}

/// Cuts bytes that may be UTF-8 into pieces, never inside a character.
fn utf8_pieces(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        // A character has at most three bytes after its first.
        let least = bytes.len().min(PIECE_BYTES);
        let continuation = bytes[least..]
            .iter()
            .take(3)
            .take_while(|byte| **byte & 0xc0 == 0x80);
        let piece;
        (piece, bytes) = bytes.split_at(least + continuation.count());
        (!piece.is_empty()).then_some(piece)
    })
}

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The length of the byte-order mark that the bytes start with, or else 0.
fn mark_len(bytes: &[u8]) -> usize {
    match bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) {
        true => BYTE_ORDER_MARK.len(),
        false => 0,
    }
}

/// Says where some bytes stop being UTF-8, given the number of their first line.
fn not_utf8(bytes: &[u8], at: usize, first_line: usize) -> String {
    let line = first_line + memchr::memchr_iter(b'\n', &bytes[..at]).count();
    let byte = bytes[at];
    format!("it is not UTF-8 (byte {byte:#04x} at offset {at}) on line {line}")
}
