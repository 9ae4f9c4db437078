//! Where output goes, and what else of the outside world a program may touch.

mod capability;
mod child;
mod file;
mod reader;
pub mod stdio;
mod wait;
mod writer;

use std::io::{self, ErrorKind, Write};

pub use capability::{Capabilities, Capability};
pub(crate) use child::Child;
pub(crate) use file::{FILE_PIECE_BYTES, File, cannot, is_out_of_descriptors};
pub(crate) use reader::{Reader, Source};
pub(crate) use wait::MAX_WAIT;
pub(crate) use writer::{Writer, Writers};

use crate::limits::Grace;
use crate::piecewise::PIECE_BYTES;
use crate::{FailureKind, Outcome, Runtime, StopFlag, Str};

const BUFFER_BYTES: usize = 16 * 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
}

/// What ends the lines of some input.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum LineBreaks {
    /// Too little has been read to tell.
    #[default]
    Unknown,
    /// `\n` or `\r\n`.
    Feeds,
    /// Those, or a lone `\r`.
    FeedsAndReturns,
}

pub(crate) struct Output {
    out: Box<dyn Write + Send>,
    err: Box<dyn Write + Send>,
    /// Text on its way to `out`. A `BufWriter` would allocate up front, and keep what it failed to write.
    pending: Vec<u8>,
    is_buffered: bool,
}

impl Runtime {
    /// Replaces a stream's writer, and returns the old one.
    pub fn set_writer(
        &mut self,
        stream: Stream,
        writer: Box<dyn Write + Send>,
    ) -> Box<dyn Write + Send> {
        match stream {
            Stream::Out => std::mem::replace(&mut self.output.out, writer),
            Stream::Err => std::mem::replace(&mut self.output.err, writer),
        }
    }

    /// Whether [`Stream::Out`] may be held back until the run ends, waits for input or writes to
    /// [`Stream::Err`]. It may by default; a terminal wants each piece at once.
    /// Returns the earlier setting.
    pub fn set_buffered(&mut self, is_buffered: bool) -> bool {
        std::mem::replace(&mut self.output.is_buffered, is_buffered)
    }

    /// Writes a string as `print` would, as a run of its own and so within the same limits.
    ///
    /// # Safety
    ///
    /// The word must be a live string.
    pub unsafe fn print(&mut self, word: u64) -> Outcome<()> {
        // SAFETY: the root keeps the string live if starting the run collects.
        let (_root, text) = unsafe { (self.root(word), Str::from_word(word)) };
        // SAFETY: the run has no arguments.
        let started = unsafe { self.start(|| &[], &[]) };
        let written = started.and_then(|()| self.write_line(Stream::Out, text.as_str()));
        self.finish(written)
    }

    /// Writes a line as part of a run.
    pub(crate) fn write_line(&mut self, stream: Stream, text: &str) -> Outcome<()> {
        self.output
            .write(&self.watch.flag, stream, text.as_bytes(), "\n")
    }

    pub fn capabilities_mut(&mut self) -> &mut Capabilities {
        &mut self.capabilities
    }
}

impl Output {
    pub(crate) fn write(
        &mut self,
        flag: &StopFlag,
        stream: Stream,
        bytes: &[u8],
        ending: &str,
    ) -> Outcome<()> {
        let pieces = [bytes, ending.as_bytes()];
        if stream == Stream::Out && bytes.len() < BUFFER_BYTES {
            pieces
                .iter()
                .for_each(|piece| self.pending.extend_from_slice(piece));
            let may_wait = self.is_buffered && self.pending.len() < BUFFER_BYTES;
            return if may_wait { Ok(()) } else { self.flush(flag) };
        }
        self.flush(flag)?;
        match stream {
            Stream::Out => send(flag, &mut self.out, &pieces),
            Stream::Err => send(flag, &mut self.err, &pieces),
        }
    }

    #[inline]
    pub(crate) fn is_flushed(&self) -> bool {
        self.pending.is_empty()
    }

    #[inline]
    pub(crate) fn flush(&mut self, flag: &StopFlag) -> Outcome<()> {
        if self.is_flushed() {
            return Ok(());
        }
        let outcome = send(flag, &mut self.out, &[&self.pending]);
        self.pending.clear();
        outcome
    }
}

impl Default for Output {
    fn default() -> Self {
        Self {
            out: Box::new(io::sink()),
            err: Box::new(io::sink()),
            pending: Vec::new(),
            is_buffered: true,
        }
    }
}

fn send(flag: &StopFlag, writer: &mut dyn Write, pieces: &[&[u8]]) -> Outcome<()> {
    // The writer is the host's code, and a panic must not unwind into generated code.
    let written = crate::host::catch(|| write_all(flag, writer, pieces));
    let written = written.unwrap_or_else(|panic| Ok(Err(io::Error::other(panic))))?;
    written.map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => FailureKind::ClosedPipe.into(),
        _ => {
            let cause = error.to_string();
            FailureKind::Output { cause }.into()
        }
    })
}

/// Writes and flushes, polling as it goes. The outer error is the stop, and the inner the writer's.
pub(crate) fn write_all(
    flag: &StopFlag,
    writer: &mut dyn Write,
    pieces: &[&[u8]],
) -> Outcome<io::Result<()>> {
    let mut grace = Grace::default();
    for &(mut rest) in pieces {
        while !rest.is_empty() {
            grace.poll(flag)?;
            match writer.write(&rest[..rest.len().min(PIECE_BYTES)]) {
                Ok(0) => return Ok(Err(io::Error::other("failed to write whole buffer"))),
                Ok(len) => rest = &rest[len..],
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Ok(Err(error)),
            }
        }
    }
    Ok(writer.flush())
}
