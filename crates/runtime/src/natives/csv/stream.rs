//! `csv::read`: the rows of a file, as many at a time as its buffer holds.
//!
//! Bytes are consumed only once their rows are whole. So a call can be made again, after a collection or
//! with the defaults that it wanted, and meets the same rows.

use std::cell::RefCell;

use super::header::{Header, Search};
use super::rows::Input;
use super::{Table, check_decimal};
use crate::data::Decoder;
use crate::io::{Reader, Source};
use crate::natives::fs::file::OpenFile;
use crate::natives::lines::{UTF16, is_utf16};
use crate::natives::{BYTE_ORDER_MARK, mark_len};
use crate::{Cx, Failure, List, Obj, Outcome};

const LONG_ROW_BYTES: usize = 16 * 1024;

struct Stream {
    table: Table,
    progress: Progress,
}

/// What is known of the file's buffer.
struct Progress {
    line: usize,
    is_last: bool,
}

/// Reads to just past the header.
pub(in crate::natives) fn open<'a>(
    cx: &mut Cx<'a>,
    _: List<'a>,
    file: &OpenFile,
    decimal: char,
) -> Outcome<Result<Obj<'a>, String>> {
    check_decimal(decimal)?;
    cx.commit();
    let mut reader = file.reader().map_err(Failure::message)?;
    let mut progress = Progress {
        line: 1,
        is_last: false,
    };
    let header = match find_header(cx, &mut reader, &mut progress)? {
        Ok(header) => header,
        Err(cause) => return Ok(Err(file.cannot("read", cause))),
    };
    let table = Table { header, decimal };
    cx.new_opaque(Box::new(RefCell::new(Stream { table, progress })))
        .map(Ok)
}

fn find_header(
    cx: &mut Cx<'_>,
    reader: &mut Reader,
    progress: &mut Progress,
) -> Outcome<Result<Header, String>> {
    while reader.buffered().len() <= BYTE_ORDER_MARK.len() && !progress.is_last {
        if let Err(cause) = progress.read_more(cx, reader)? {
            return Ok(Err(cause));
        }
    }
    if is_utf16(reader.buffered()) {
        return Ok(Err(UTF16.to_owned()));
    }
    reader.consume(mark_len(reader.buffered()));
    let mut search = Search::new(cx.schema());
    loop {
        let mut input = progress.input(reader);
        let header = search.advance(cx, &mut input)?;
        progress.consume(input.line, input.rest.len(), reader);
        match header {
            Some(header) => return Ok(header),
            None if progress.is_last => return Ok(Err(search.failure())),
            None => {}
        }
        if let Err(cause) = progress.read_more(cx, reader)? {
            return Ok(Err(cause));
        }
    }
}

/// The rows up to the next that does not fit, or else the error of that one. None are left at the end.
pub(in crate::natives) fn read<'a>(
    cx: &mut Cx<'a>,
    file: &OpenFile,
    stream: Obj<'a>,
    wanted: List<'a>,
    made: List<'a>,
) -> Outcome<Result<List<'a>, String>> {
    let stream = stream.opaque_value().downcast_ref::<RefCell<Stream>>();
    let Stream { table, progress } = &mut *stream.expect("`open` made it").borrow_mut();
    let mut reader = file.reader().map_err(Failure::message)?;
    loop {
        let (mut input, mut count) = (progress.input(&reader), 0);
        let rows = Decoder::run(cx, input.rest.len(), [wanted, made], |decoder, list| {
            decoder.out.begin(list)?;
            loop {
                let before = input;
                match table.add_row(decoder, list, &mut input) {
                    Ok(true) => count += 1,
                    Err(fault) if count > 0 && fault.failure().is_none() => {
                        input = before;
                        return Ok(());
                    }
                    last => return last.map(drop),
                }
            }
        })?;
        let awaits_defaults = rows.is_ok() && wanted.len() > made.len();
        if awaits_defaults {
            return Ok(rows.map_err(|fault| fault.to_string()));
        }
        progress.consume(input.line, input.rest.len(), &mut reader);
        if count > 0 || rows.is_err() || progress.is_last {
            cx.commit();
            return Ok(rows.map_err(|fault| file.cannot("read", fault)));
        }
        if let Err(cause) = progress.read_more(cx, &mut reader)? {
            // Half a row is no row, and the next call ends the stream.
            progress.consume(progress.line, 0, &mut reader);
            progress.is_last = true;
            return Ok(Err(file.cannot("read", cause)));
        }
    }
}

impl Progress {
    fn input<'r>(&self, reader: &'r Reader) -> Input<'r> {
        Input {
            rest: reader.buffered(),
            line: self.line,
            is_last: self.is_last,
        }
    }

    /// Consumes all but so many bytes, which start on this line.
    fn consume(&mut self, line: usize, left: usize, reader: &mut Reader) {
        self.line = line;
        reader.consume(reader.buffered().len() - left);
    }

    /// A row that has not ended is split again from its start. So a long one waits until it has doubled,
    /// which keeps the work linear.
    fn read_more(&mut self, cx: &mut Cx<'_>, reader: &mut Reader) -> Outcome<Result<(), String>> {
        let len = reader.buffered().len();
        let enough = if len > LONG_ROW_BYTES {
            2 * len
        } else {
            len + 1
        };
        while reader.buffered().len() < enough && !self.is_last {
            match reader.read_more(cx)? {
                Ok(added) => self.is_last = added == 0,
                Err(error) => return Ok(Err(error.to_string())),
            }
        }
        Ok(Ok(()))
    }
}
