//! The standard streams.

use std::io::{self, ErrorKind};

use super::lines::{BadBytes, Line, buffer_line, usual_line};
use super::{decode, mark_len, not_utf8, reserve};
use crate::io::{LineBreaks, Source};
use crate::piecewise::PIECE_BYTES;
use crate::stdio::Position;
use crate::{Capability, Cx, Failure, List, Outcome, Runtime, Str, Stream};

/// Room for a usual line.
const MIN_PIECE_BYTES: usize = 256;

/// What has been taken from standard input.
#[derive(Default)]
struct Taken {
    /// No piece goes on past this byte, so that the rest is there for another reader.
    delimiter: Option<u8>,
    start: Position,
    bytes: Vec<u8>,
}

pub(super) fn write_bytes(cx: &mut Cx<'_>, bytes: &[u8]) -> Outcome<()> {
    cx.commit();
    let runtime = &mut *cx.runtime;
    (runtime.output).write(&runtime.watch.flag, Stream::Out, bytes, "")
}

pub(super) fn read_line<'a>(cx: &mut Cx<'a>) -> Outcome<Option<Str<'a>>> {
    take_line(cx, &mut LineBreaks::Feeds, |cx, line| {
        line.text(cx, BadBytes::Refuse)
    })
}

/// The next element of `io::lines`.
pub(super) fn next_line<'a>(cx: &mut Cx<'a>, lossy: bool) -> Outcome<Option<Str<'a>>> {
    let mut breaks = cx.runtime.stdin.breaks;
    let text = take_line(cx, &mut breaks, |cx, line| line.checked_text(cx, lossy));
    cx.runtime.stdin.breaks = breaks;
    if breaks == LineBreaks::Feeds {
        cx.runtime.stdin.read_ahead();
    }
    text
}

/// The shortcut of [`next_line`].
#[inline(always)]
pub(crate) fn usual_line_of_input<'a>(runtime: &mut Runtime) -> Option<Str<'a>> {
    let ahead = &mut runtime.stdin.ahead;
    let (text, len) = usual_line(&mut runtime.heap, ahead.unused())?;
    ahead.use_line(len);
    Some(text)
}

pub(super) fn read_all<'a>(cx: &mut Cx<'a>) -> Outcome<Str<'a>> {
    take(cx, None, |cx, taken| {
        taken.read_to_end(cx)?;
        let mut text = &taken.bytes[..];
        if taken.start.offset == 0 {
            text = &text[mark_len(text)..];
        }
        decode(cx, text)?.map_err(|at| unreadable(not_utf8(text, at, taken.start.line)))
    })
}

pub(super) fn read_bytes<'a>(cx: &mut Cx<'a>) -> Outcome<List<'a>> {
    take(cx, None, |cx, taken| {
        taken.read_to_end(cx)?;
        let layout = cx.result_layout();
        cx.new_bytes(layout, &taken.bytes)
    })
}

#[inline]
fn take_line<'a>(
    cx: &mut Cx<'a>,
    breaks: &mut LineBreaks,
    text_of: impl FnOnce(&mut Cx<'a>, Line<'_>) -> Outcome<Result<Option<Str<'a>>, String>>,
) -> Outcome<Option<Str<'a>>> {
    take(cx, Some(b'\n'), |cx, taken| {
        let len = buffer_line(cx, taken, breaks)?.map_err(unreadable)?;
        let (position, breaks) = (taken.start, *breaks);
        if len < taken.bytes.len() {
            // The line has ended with a lone `\r`.
            let rest = taken.bytes.split_off(len);
            cx.runtime.stdin.unread(position.after_line(len), rest);
        }
        let line = Line {
            bytes: &taken.bytes,
            position,
            breaks,
        };
        text_of(cx, line)?.map_err(unreadable)
    })
}

#[inline]
fn take<'a, T>(
    cx: &mut Cx<'a>,
    delimiter: Option<u8>,
    read: impl FnOnce(&mut Cx<'a>, &mut Taken) -> Outcome<T>,
) -> Outcome<T> {
    cx.require(Capability::Stdin)?;
    cx.commit();
    cx.runtime.stdin.give_back();
    let mut taken = Taken {
        delimiter,
        ..Taken::default()
    };
    let outcome = read(cx, &mut taken);
    if outcome.as_ref().is_err_and(Failure::is_stop) && !taken.bytes.is_empty() {
        // The next run, or the REPL, gets what this one had no time to use.
        cx.runtime.stdin.unread(taken.start, taken.bytes);
    }
    outcome
}

impl Taken {
    fn read_to_end(&mut self, cx: &mut Cx<'_>) -> Outcome<()> {
        while self.read_more(cx)?.map_err(unreadable)? > 0 {}
        Ok(())
    }
}

impl Source for Taken {
    #[inline]
    fn buffered(&self) -> &[u8] {
        &self.bytes
    }

    /// Reads a piece at a time, so that limits hold for input with no end.
    #[inline]
    fn read_more(&mut self, cx: &mut Cx<'_>) -> Outcome<io::Result<usize>> {
        let Self { start, bytes, .. } = self;
        reserve(cx, bytes, MIN_PIECE_BYTES)?;
        let room = PIECE_BYTES.min(bytes.capacity() - bytes.len());
        loop {
            cx.poll()?;
            if !cx.runtime.stdin.is_ready() {
                // A prompt must show before the wait.
                cx.flush()?;
            }
            let take = |position, piece: &[u8]| {
                if bytes.is_empty() {
                    *start = position;
                }
                bytes.extend_from_slice(piece);
            };
            match cx.runtime.stdin.read_piece(self.delimiter, room, take) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return Ok(result),
            }
        }
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Failure {
    Failure::message(format!("cannot read standard input: {cause}"))
}
