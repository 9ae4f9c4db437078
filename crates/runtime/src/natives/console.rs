//! The standard streams.

use std::io::ErrorKind;

use super::{decode, mark_len, not_utf8, reserve};
use crate::call::native;
use crate::piecewise::PIECE_BYTES;
use crate::{Capability, Cx, Failure, NativeFn, Outcome, Str, Stream};

/// Room for a usual line.
const MIN_PIECE_BYTES: usize = 128;

pub(super) fn find(name: &str) -> Option<NativeFn> {
    Some(match name {
        "_print" => native!(|cx: &mut Cx, text: &str| cx.write_line(Stream::Out, text)),
        "_eprint" => native!(|cx: &mut Cx, text: &str| cx.write_line(Stream::Err, text)),
        "io::_write" => native!(|cx: &mut Cx, text: &str| cx.write(Stream::Out, text)),
        "io::read_line" => native!(read_line),
        "io::read_all" => native!(read_all),
        _ => return None,
    })
}

fn read_line<'a>(cx: &mut Cx<'a>) -> Outcome<Option<Str<'a>>> {
    read(cx, Some(b'\n'))
}

fn read_all<'a>(cx: &mut Cx<'a>) -> Outcome<Str<'a>> {
    read(cx, None)?.map_or_else(|| cx.new_string(""), Ok)
}

/// The text up to the delimiter or the end, unless there is none left.
fn read<'a>(cx: &mut Cx<'a>, delimiter: Option<u8>) -> Outcome<Option<Str<'a>>> {
    cx.require(Capability::Stdin)?;
    cx.commit();
    let (start, mut bytes) = (cx.runtime.stdin.position(), Vec::new());
    let text = read_through(cx, delimiter, &mut bytes).and_then(|()| {
        let text = &bytes[if start.offset == 0 {
            mark_len(&bytes)
        } else {
            0
        }..];
        if text.is_empty() {
            return Ok(None);
        }
        let text = match delimiter {
            Some(_) => without_line_break(text),
            None => text,
        };
        let decoded = decode(cx, text)?;
        decoded
            .map(Some)
            .map_err(|at| unreadable(not_utf8(text, at, start.line)))
    });
    if text.as_ref().is_err_and(Failure::is_stop) {
        // The next run, or the REPL, gets what this one had no time to use.
        cx.runtime.stdin.unread(start, bytes);
    }
    text
}

fn without_line_break(line: &[u8]) -> &[u8] {
    let shorter = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n"));
    shorter.unwrap_or(line)
}

/// Reads a piece at a time, so that limits hold for input with no end.
fn read_through(cx: &mut Cx<'_>, delimiter: Option<u8>, bytes: &mut Vec<u8>) -> Outcome<()> {
    loop {
        cx.poll()?;
        if !cx.runtime.stdin.is_ready() {
            // A prompt must show before the wait.
            cx.flush()?;
        }
        reserve(cx, bytes, MIN_PIECE_BYTES)?;
        let room = PIECE_BYTES.min(bytes.capacity() - bytes.len());
        let stdin = &mut cx.runtime.stdin;
        match stdin.read_piece(delimiter, room, |piece| bytes.extend_from_slice(piece)) {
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
