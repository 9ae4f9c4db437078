//! The standard streams.

use std::io::ErrorKind;

use super::{decode, mark_len, not_utf8, reserve};
use crate::piecewise::PIECE_BYTES;
use crate::stdio::Position;
use crate::{Capability, Cx, Failure, Outcome, Str};

/// Room for a usual line.
const MIN_PIECE_BYTES: usize = 128;

pub(super) fn read_line<'a>(cx: &mut Cx<'a>) -> Outcome<Option<Str<'a>>> {
    read(cx, Some(b'\n'))
}

pub(super) fn read_all<'a>(cx: &mut Cx<'a>) -> Outcome<Str<'a>> {
    read(cx, None)?.map_or_else(|| cx.new_string(""), Ok)
}

/// What has been taken from standard input.
#[derive(Default)]
struct Taken {
    start: Position,
    bytes: Vec<u8>,
}

/// The text up to the delimiter or the end, unless there is none left.
fn read<'a>(cx: &mut Cx<'a>, delimiter: Option<u8>) -> Outcome<Option<Str<'a>>> {
    cx.require(Capability::Stdin)?;
    cx.commit();
    let mut taken = Taken::default();
    let text =
        read_through(cx, delimiter, &mut taken).and_then(|()| text_of(cx, delimiter, &taken));
    if text.as_ref().is_err_and(Failure::is_stop) && !taken.bytes.is_empty() {
        // The next run, or the REPL, gets what this one had no time to use.
        cx.runtime.stdin.unread(taken.start, taken.bytes);
    }
    text
}

fn text_of<'a>(cx: &mut Cx<'a>, delimiter: Option<u8>, taken: &Taken) -> Outcome<Option<Str<'a>>> {
    let mut text = &taken.bytes[..];
    if taken.start.offset == 0 {
        text = &text[mark_len(text)..];
    }
    if text.is_empty() {
        return Ok(None);
    }
    if delimiter.is_some() {
        text = without_line_break(text);
    }
    match decode(cx, text)? {
        Ok(text) => Ok(Some(text)),
        Err(at) => Err(unreadable(not_utf8(text, at, taken.start.line))),
    }
}

fn without_line_break(line: &[u8]) -> &[u8] {
    let shorter = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n"));
    shorter.unwrap_or(line)
}

/// Reads a piece at a time, so that limits hold for input with no end.
fn read_through(cx: &mut Cx<'_>, delimiter: Option<u8>, taken: &mut Taken) -> Outcome<()> {
    let Taken { start, bytes } = taken;
    loop {
        cx.poll()?;
        if !cx.runtime.stdin.is_ready() {
            // A prompt must show before the wait.
            cx.flush()?;
        }
        reserve(cx, bytes, MIN_PIECE_BYTES)?;
        let room = PIECE_BYTES.min(bytes.capacity() - bytes.len());
        let take = |position, piece: &[u8]| {
            if bytes.is_empty() {
                *start = position;
            }
            bytes.extend_from_slice(piece);
        };
        match cx.runtime.stdin.read_piece(delimiter, room, take) {
            Ok(0) => return Ok(()),
            Ok(_) if bytes.last() == delimiter.as_ref() => return Ok(()),
            Err(error) if error.kind() != ErrorKind::Interrupted => return Err(unreadable(error)),
            _ => {}
        }
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Failure {
    Failure::message(format!("cannot read standard input: {cause}"))
}
