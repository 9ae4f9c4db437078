//! The standard streams.

use std::io::ErrorKind;

use super::{append, decode};
use crate::call::native;
use crate::{Cx, Failure, NativeFn, Outcome, Str, Stream};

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
    let bytes = read_through(cx, Some(b'\n'))?;
    let line = decode(&bytes).map_err(unreadable)?.lines().next();
    line.map(|line| cx.new_string(line)).transpose()
}

fn read_all<'a>(cx: &mut Cx<'a>) -> Outcome<Str<'a>> {
    let bytes = read_through(cx, None)?;
    cx.new_string(decode(&bytes).map_err(unreadable)?)
}

/// Reads a piece at a time, so that limits hold for input with no end.
fn read_through(cx: &mut Cx<'_>, last: Option<u8>) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        let stdin = cx.stdin()?;
        let available = match stdin.fill_buf() {
            Ok([]) => return Ok(bytes),
            Ok(available) => available,
            Err(error) if error.kind() == ErrorKind::Interrupted => &[],
            Err(error) => return Err(unreadable(error)),
        };
        let end = last.and_then(|last| available.iter().position(|byte| *byte == last));
        let piece = end.map_or(available, |end| &available[..=end]).to_vec();
        let is_more_ready = piece.len() < available.len();
        stdin.consume(piece.len());
        if is_more_ready {
            cx.note_ready_input();
        }
        append(cx, &mut bytes, &piece)?;
        if end.is_some() {
            return Ok(bytes);
        }
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Failure {
    Failure::message(format!("cannot read standard input: {cause}"))
}
