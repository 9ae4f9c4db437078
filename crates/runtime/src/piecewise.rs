//! Passes over memory that poll after each piece, because a string or a list may be gigabytes.

use std::cmp::Ordering;
use std::ops::Range;

use crate::{Outcome, StopFlag};

/// The slowest pass takes a few milliseconds over this much.
pub(crate) const PIECE_BYTES: usize = 256 * 1024;
/// A pass over no more than this is over too soon to need a poll.
pub(crate) const SHORT_BYTES: usize = 1024;
/// The elements or entries in a piece, where each may be a miss of the processor's cache.
pub(crate) const PIECE_LEN: usize = 4096;

/// Cuts `0..len` into pieces of this size.
pub(crate) fn ranges(len: usize, size: usize) -> impl DoubleEndedIterator<Item = Range<usize>> {
    (0..len.div_ceil(size)).map(move |index| index * size..len.min((index + 1) * size))
}

/// Cuts a text into pieces between its characters.
pub(crate) fn pieces(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    ranges(text.len(), PIECE_BYTES).map(|range| {
        &text[text.floor_char_boundary(range.start)..text.floor_char_boundary(range.end)]
    })
}

/// # Safety
///
/// `to` must have room for the bytes, and must not overlap them.
pub(crate) unsafe fn copy(flag: &StopFlag, bytes: &[u8], to: *mut u8) -> Outcome<()> {
    for range in ranges(bytes.len(), PIECE_BYTES) {
        flag.poll()?;
        let piece = &bytes[range.clone()];
        // SAFETY: the piece is within the room.
        unsafe {
            to.add(range.start)
                .copy_from_nonoverlapping(piece.as_ptr(), piece.len())
        };
    }
    Ok(())
}

#[inline]
pub(crate) fn compare(flag: &StopFlag, a: &[u8], b: &[u8]) -> Outcome<Ordering> {
    let shared_len = a.len().min(b.len());
    if shared_len <= SHORT_BYTES {
        return Ok(a.cmp(b));
    }
    for range in ranges(shared_len, PIECE_BYTES) {
        flag.poll()?;
        let order = a[range.clone()].cmp(&b[range]);
        if order.is_ne() {
            return Ok(order);
        }
    }
    Ok(a.len().cmp(&b.len()))
}

#[inline]
pub(crate) fn equal(flag: &StopFlag, a: &[u8], b: &[u8]) -> Outcome<bool> {
    Ok(a.len() == b.len() && (std::ptr::eq(a, b) || compare(flag, a, b)?.is_eq()))
}

/// The start of a text, with so many characters if it has them.
pub(crate) fn first_chars<'t>(
    flag: &StopFlag,
    text: &'t str,
    mut count: usize,
) -> Outcome<&'t str> {
    let mut offset = 0;
    for piece in pieces(text) {
        flag.poll()?;
        if let Some((end, _)) = piece.char_indices().nth(count) {
            return Ok(&text[..offset + end]);
        }
        count -= piece.chars().count();
        offset += piece.len();
    }
    Ok(text)
}

#[inline]
pub(crate) fn count_chars(flag: &StopFlag, text: &str) -> Outcome<usize> {
    if text.len() <= SHORT_BYTES {
        return Ok(text.chars().count());
    }
    let counts = pieces(text).map(|piece| flag.poll().map(|()| piece.chars().count()));
    counts.sum()
}

/// The offset of the first character that passes the test, or else the length of the text.
pub(crate) fn position(flag: &StopFlag, text: &str, test: impl Fn(char) -> bool) -> Outcome<usize> {
    let mut offset = 0;
    for piece in pieces(text) {
        flag.poll()?;
        if let Some(at) = piece.find(&test) {
            return Ok(offset + at);
        }
        offset += piece.len();
    }
    Ok(offset)
}
