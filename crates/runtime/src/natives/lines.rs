//! Cuts input into lines, for files and for standard input alike.
//!
//! A line ends with `\n` or `\r\n`, and a lone `\r` is a part of it, as in `String::lines`. But some
//! programs end every line with a lone `\r`, and their file would be one line. The start tells:
//!
//! ```text
//! a \r b \n c      has a `\n`                  "a\rb", "c"
//! a \r b \r c      has a `\r`, and no `\n`     "a", "b", "c"
//! ```

use std::io;

use super::string::Builder;
use super::{decode, mark_len, not_utf8, utf8_pieces};
use crate::io::{LineBreaks, Source};
use crate::piecewise::SHORT_BYTES;
use crate::stdio::Position;
use crate::{Cx, Heap, Outcome, Str};

/// How much of the start of the input decides what ends its lines.
const SAMPLE_BYTES: usize = 64 * 1024;

pub(super) const UTF16: &str = "it is UTF-16, and must be saved as UTF-8";

/// What becomes of text that is not UTF-8.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BadBytes {
    Refuse,
    Replace,
}

/// A line as it was read.
pub(super) struct Line<'b> {
    /// With its line break.
    pub(super) bytes: &'b [u8],
    pub(super) position: Position,
    pub(super) breaks: LineBreaks,
}

/// The text of the first line and its length with its line break, if that is short, whole and UTF-8.
/// It serves shortcuts, which ask only past the start of input whose lines end with `\n`.
#[inline(always)]
pub(super) fn usual_line<'a>(heap: &mut Heap, buffered: &[u8]) -> Option<(Str<'a>, usize)> {
    let end = memchr::memchr(b'\n', &buffered[..buffered.len().min(SHORT_BYTES)])?;
    let bytes = &buffered[..end];
    let bytes = bytes.strip_suffix(b"\r").unwrap_or(bytes);
    let text = match bytes.is_ascii() {
        // SAFETY: ASCII is UTF-8. On a short text that is much the quicker test.
        true => unsafe { str::from_utf8_unchecked(bytes) },
        false => str::from_utf8(bytes).ok()?,
    };
    Some((heap.new_string(text).ok()?, end + 1))
}

/// Reads on until the source holds a whole line, and gives its length with its line break.
#[inline]
pub(super) fn buffer_line(
    cx: &mut Cx<'_>,
    source: &mut impl Source,
    breaks: &mut LineBreaks,
) -> Outcome<io::Result<usize>> {
    let (mut searched, mut is_at_end) = (0, false);
    loop {
        let bytes = source.buffered();
        if *breaks == LineBreaks::Unknown {
            *breaks = breaks_of(bytes, is_at_end);
        }
        match line_len(&bytes[searched..], *breaks) {
            Some(len) => return Ok(Ok(searched + len)),
            None if is_at_end => return Ok(Ok(bytes.len())),
            // A last `\r` is looked at again, once it is known whether a `\n` follows.
            None if *breaks != LineBreaks::Unknown => searched = bytes.len().saturating_sub(1),
            None => {}
        }
        match source.read_more(cx)? {
            Ok(len) => is_at_end = len == 0,
            Err(error) => return Ok(Err(error)),
        }
    }
}

fn breaks_of(start: &[u8], is_at_end: bool) -> LineBreaks {
    let sample = &start[..start.len().min(SAMPLE_BYTES)];
    let has = |byte| memchr::memchr(byte, sample).is_some();
    let is_full = sample.len() == SAMPLE_BYTES;
    if has(b'\n') {
        LineBreaks::Feeds
    } else if (is_full || is_at_end) && has(b'\r') {
        LineBreaks::FeedsAndReturns
    } else if is_full {
        LineBreaks::Feeds
    } else {
        LineBreaks::Unknown
    }
}

#[inline]
fn line_len(bytes: &[u8], breaks: LineBreaks) -> Option<usize> {
    if breaks != LineBreaks::FeedsAndReturns {
        return memchr::memchr(b'\n', bytes).map(|at| at + 1);
    }
    let at = memchr::memchr2(b'\n', b'\r', bytes)?;
    match bytes[at..] {
        [b'\r'] => None,
        [b'\r', b'\n', ..] => Some(at + 2),
        _ => Some(at + 1),
    }
}

impl Line<'_> {
    /// Its text, unless the input has ended. An error is the cause, with the number of the line.
    #[inline]
    pub(super) fn text<'a>(
        &self,
        cx: &mut Cx<'a>,
        bad_bytes: BadBytes,
    ) -> Outcome<Result<Option<Str<'a>>, String>> {
        let mut bytes = self.bytes;
        if self.position.offset == 0 {
            bytes = &bytes[mark_len(bytes)..];
        }
        let bytes = match bytes {
            [] => return Ok(Ok(None)),
            [text @ .., b'\r', b'\n'] | [text @ .., b'\n'] => text,
            [text @ .., b'\r'] if self.breaks == LineBreaks::FeedsAndReturns => text,
            text => text,
        };
        Ok(match decode(cx, bytes)? {
            Ok(text) => Ok(Some(text)),
            Err(_) if bad_bytes == BadBytes::Replace => Ok(Some(decode_lossy(cx, bytes)?)),
            Err(at) => Err(not_utf8(bytes, at, self.position.line)),
        })
    }

    /// As [`Self::text`], for the functions that have a parameter `lossy`. They refuse UTF-16 even
    /// with it, since no line of that would come out right.
    #[inline]
    pub(super) fn checked_text<'a>(
        &self,
        cx: &mut Cx<'a>,
        lossy: bool,
    ) -> Outcome<Result<Option<Str<'a>>, String>> {
        if self.position.offset == 0 && is_utf16(self.bytes) {
            return Ok(Err(UTF16.to_owned()));
        }
        if lossy {
            return self.text(cx, BadBytes::Replace);
        }
        let text = self.text(cx, BadBytes::Refuse)?;
        Ok(text.map_err(|cause| cause + "; pass `lossy: true` to read it all the same"))
    }
}

/// Whether the start of a file has the byte-order mark of UTF-16 and a zero, which is half of each
/// ASCII character there. Without the mark, every other byte must be zero.
pub(super) fn is_utf16(start: &[u8]) -> bool {
    let sample = &start[..start.len().min(SAMPLE_BYTES)];
    if let [0xff, 0xfe, rest @ ..] | [0xfe, 0xff, rest @ ..] = sample {
        return rest.contains(&0);
    }
    let (units, _) = sample.as_chunks::<2>();
    let is_high = |at: usize| units.iter().all(|unit| unit[at] == 0 && unit[1 - at] != 0);
    units.len() >= 2 && (is_high(0) || is_high(1))
}

/// The text of some bytes, with `�` for each part that is not UTF-8.
pub(super) fn decode_lossy<'a>(cx: &mut Cx<'a>, bytes: &[u8]) -> Outcome<Str<'a>> {
    let mut text = Builder::default();
    for piece in utf8_pieces(bytes) {
        text.push(cx, &String::from_utf8_lossy(piece))?;
    }
    text.finish(cx)
}
