//! `fs::File`, which is open either for reading or for writing.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::fmt::Display;

use super::{Mode, readable};
use crate::io::{LineBreaks, Reader, Source, Writer, cannot};
use crate::natives::lines::{Line, buffer_line, usual_line};
use crate::stdio::Position;
use crate::{Arg, Cx, Failure, Heap, List, Obj, Outcome, Str};

/// Collecting it closes the file.
pub(in crate::natives) struct OpenFile {
    path: String,
    state: RefCell<State>,
    breaks: Cell<LineBreaks>,
    lines: Cell<LineCount>,
}

enum State {
    Reading(Reader),
    Writing(Writer),
    Closed,
}

/// How many lines have been read in a row, which is all of them unless the program has moved on
/// in another way.
#[derive(Clone, Copy, Default)]
struct LineCount {
    count: usize,
    /// The offsets of the first of them, and of the next.
    start: u64,
    end: u64,
}

impl<'a> Arg<'a> for &'a OpenFile {
    const IS_REF: bool = true;

    #[inline]
    unsafe fn take(cx: &mut Cx<'a>) -> Self {
        // SAFETY: a `File` is one reference.
        OpenFile::of(unsafe { Obj::take(cx) })
    }
}

pub(in crate::natives) fn open<'a>(
    cx: &mut Cx<'a>,
    path: &str,
) -> Outcome<Result<Obj<'a>, String>> {
    new(cx, path, Mode::Read)
}

pub(in crate::natives) fn create<'a>(
    cx: &mut Cx<'a>,
    path: &str,
) -> Outcome<Result<Obj<'a>, String>> {
    new(cx, path, Mode::Overwrite)
}

pub(in crate::natives) fn append<'a>(
    cx: &mut Cx<'a>,
    path: &str,
) -> Outcome<Result<Obj<'a>, String>> {
    new(cx, path, Mode::Append)
}

fn new<'a>(cx: &mut Cx<'a>, path: &str, mode: Mode) -> Outcome<Result<Obj<'a>, String>> {
    let file = match super::open(cx, path, mode)? {
        Ok(file) => file,
        Err(message) => return Ok(Err(message)),
    };
    let state = match mode {
        Mode::Read => match readable(&file) {
            Ok(_) => State::Reading(Reader::new(cx, file)?),
            Err(error) => return Ok(Err(cannot("read", path, error))),
        },
        Mode::Overwrite | Mode::Append => State::Writing(Writer::new(cx, file, path)?),
    };
    let file = OpenFile {
        path: path.to_owned(),
        state: RefCell::new(state),
        breaks: Cell::default(),
        lines: Cell::default(),
    };
    cx.new_opaque(Box::new(file)).map(Ok)
}

/// A line that is not UTF-8 is consumed too, so that the program can go on after it.
pub(in crate::natives) fn read_line<'a>(
    cx: &mut Cx<'a>,
    file: &OpenFile,
    lossy: bool,
) -> Outcome<Result<Option<Str<'a>>, String>> {
    let mut reader = match file.reader() {
        Ok(reader) => reader,
        Err(message) => return Ok(Err(message)),
    };
    let (mut breaks, lines) = (file.breaks.get(), file.lines.get().at(reader.offset()));
    let position = Position {
        offset: lines.end,
        line: lines.count + 1,
    };
    let text = match buffer_line(cx, &mut *reader, &mut breaks)? {
        Ok(len) => {
            let line = Line {
                bytes: &reader.buffered()[..len],
                position,
                breaks,
            };
            let text = line.checked_text(cx, lossy)?;
            file.consume_line(&mut reader, len);
            text
        }
        Err(error) => Err(format!("{error} on line {}", position.line)),
    };
    file.breaks.set(breaks);
    Ok(text.map_err(|cause| {
        cx.commit();
        match lines.start {
            0 => file.cannot("read", cause),
            start => file.cannot(&format!("read from offset {start} of"), cause),
        }
    }))
}

/// The next element of `lines`.
pub(in crate::natives) fn next_line<'a>(
    cx: &mut Cx<'a>,
    file: &OpenFile,
    lossy: bool,
) -> Outcome<Option<Str<'a>>> {
    read_line(cx, file, lossy)?.map_err(Failure::message)
}

/// The shortcut of [`next_line`].
#[inline(always)]
pub(crate) fn usual_line_of_file<'a>(heap: &mut Heap, file: Obj<'_>) -> Option<Str<'a>> {
    let file = OpenFile::of(file);
    let State::Reading(reader) = &mut *file.state.borrow_mut() else {
        return None;
    };
    if file.breaks.get() != LineBreaks::Feeds || reader.offset() == 0 {
        return None;
    }
    let (text, len) = usual_line(heap, reader.buffered())?;
    file.consume_line(reader, len);
    Some(text)
}

/// Adds so many bytes to an empty list, or all that are left.
pub(in crate::natives) fn read_bytes(
    cx: &mut Cx<'_>,
    file: &OpenFile,
    count: i64,
    bytes: List<'_>,
) -> Outcome<Result<(), String>> {
    let count = not_negative("a number of bytes", count)?;
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    let mut reader = match file.reader() {
        Ok(reader) => reader,
        Err(message) => return Ok(Err(message)),
    };
    if count > reader.buffered().len() {
        bytes.reserve(cx, count.min(reader.size_hint()))?;
    }
    loop {
        let buffered = reader.buffered();
        let len = buffered.len().min(count - bytes.len());
        bytes.extend_from_bytes(cx, &buffered[..len])?;
        cx.commit();
        reader.consume(len);
        if bytes.len() == count {
            return Ok(Ok(()));
        }
        match reader.read_more(cx)? {
            Ok(0) => return Ok(Ok(())),
            Ok(_) => {}
            Err(error) => return Ok(Err(file.cannot("read", error))),
        }
    }
}

pub(in crate::natives) fn write(
    cx: &mut Cx<'_>,
    file: &OpenFile,
    text: &str,
) -> Outcome<Result<(), String>> {
    file.write(cx, text.as_bytes())
}

pub(in crate::natives) fn write_bytes(
    cx: &mut Cx<'_>,
    file: &OpenFile,
    bytes: &[u8],
) -> Outcome<Result<(), String>> {
    file.write(cx, bytes)
}

pub(in crate::natives) fn seek(
    cx: &mut Cx<'_>,
    file: &OpenFile,
    offset: i64,
) -> Outcome<Result<(), String>> {
    let offset = not_negative("an offset in a file", offset)?;
    if let Err(message) = flush(cx, file)? {
        return Ok(Err(message));
    }
    let moved = match &mut *file.state.borrow_mut() {
        State::Reading(reader) => reader.seek(offset),
        State::Writing(writer) => writer.seek(offset),
        closed @ State::Closed => Err(std::io::Error::other(closed.description())),
    };
    Ok(moved.map_err(|error| file.cannot("seek in", error)))
}

pub(in crate::natives) fn flush(cx: &mut Cx<'_>, file: &OpenFile) -> Outcome<Result<(), String>> {
    cx.commit();
    Ok(file.writer().map_or(Ok(()), |it| it.flush(&cx.flag)))
}

pub(in crate::natives) fn close(cx: &mut Cx<'_>, file: &OpenFile) -> Outcome<Result<(), String>> {
    let flushed = flush(cx, file);
    file.state.replace(State::Closed);
    flushed
}

impl OpenFile {
    #[inline]
    fn of(object: Obj<'_>) -> &Self {
        let file = object.opaque_value().downcast_ref();
        file.expect("only this module makes a `File`")
    }

    /// An error is ready for the program.
    #[inline]
    pub(in crate::natives) fn reader(&self) -> Result<RefMut<'_, Reader>, String> {
        let reader = RefMut::filter_map(self.state.borrow_mut(), |state| match state {
            State::Reading(reader) => Some(reader),
            State::Writing(_) | State::Closed => None,
        });
        reader.map_err(|state| self.cannot("read", state.description()))
    }

    pub(in crate::natives) fn cannot(&self, verb: &str, cause: impl Display) -> String {
        cannot(verb, &self.path, cause)
    }

    #[inline(always)]
    fn consume_line(&self, reader: &mut Reader, len: usize) {
        let mut lines = self.lines.get().at(reader.offset());
        reader.consume(len);
        lines.count += usize::from(len > 0);
        lines.end = reader.offset();
        self.lines.set(lines);
    }

    fn writer(&self) -> Result<Ref<'_, Writer>, Ref<'_, State>> {
        Ref::filter_map(self.state.borrow(), |state| match state {
            State::Writing(writer) => Some(writer),
            State::Reading(_) | State::Closed => None,
        })
    }

    fn write(&self, cx: &mut Cx<'_>, bytes: &[u8]) -> Outcome<Result<(), String>> {
        match self.writer() {
            Ok(writer) => writer.write(cx, bytes),
            Err(state) => Ok(Err(self.cannot("write", state.description()))),
        }
    }
}

impl State {
    fn description(&self) -> &'static str {
        match self {
            Self::Reading(_) => "it is open for reading",
            Self::Writing(_) => "it is open for writing",
            Self::Closed => "it has been closed",
        }
    }
}

impl LineCount {
    /// The count for a line that starts at this offset.
    #[inline]
    fn at(self, offset: u64) -> Self {
        if offset == self.end {
            return self;
        }
        Self {
            count: 0,
            start: offset,
            end: offset,
        }
    }
}

fn not_negative(what: &str, number: i64) -> Outcome<u64> {
    let complaint = || format!("{what} cannot be negative, but this one is {number}");
    u64::try_from(number).map_err(|_| Failure::message(complaint()))
}
