//! Where output goes, and what else of the outside world a program may touch.

use std::io::{self, BufRead, Write};

use crate::{Capability, Failure, FailureKind, Outcome, Runtime};

const BUFFER_BYTES: usize = 16 * 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
}

/// What the host has granted. By default, nothing.
#[derive(Default)]
pub struct Capabilities {
    pub files: bool,
    pub environment: bool,
    pub exit: bool,
    pub stdin: Option<Box<dyn BufRead + Send>>,
    /// What `env::args` returns.
    pub args: Vec<String>,
}

pub(crate) struct Output {
    out: Box<dyn Write + Send>,
    err: Box<dyn Write + Send>,
    /// Text on its way to `out`. A `BufWriter` would allocate up front, and keep what it failed to write.
    pending: Vec<u8>,
    is_buffered: bool,
    /// Whether the next read cannot wait. A flush, such as that after a run, forgets it.
    pub(crate) is_input_ready: bool,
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
    pub fn set_buffered(&mut self, is_buffered: bool) {
        self.output.is_buffered = is_buffered;
    }

    pub fn capabilities_mut(&mut self) -> &mut Capabilities {
        &mut self.capabilities
    }
}

impl Capabilities {
    pub(crate) fn allows(&self, capability: Capability) -> bool {
        match capability {
            Capability::Files => self.files,
            Capability::Environment => self.environment,
            Capability::Stdin => self.stdin.is_some(),
            Capability::Exit => self.exit,
        }
    }
}

impl Output {
    pub(crate) fn write(&mut self, stream: Stream, text: &str, ending: &str) -> Outcome<()> {
        let pieces = [text.as_bytes(), ending.as_bytes()];
        if stream == Stream::Out && text.len() < BUFFER_BYTES {
            pieces
                .iter()
                .for_each(|piece| self.pending.extend_from_slice(piece));
            let may_wait = self.is_buffered && self.pending.len() < BUFFER_BYTES;
            return if may_wait { Ok(()) } else { self.flush() };
        }
        self.flush()?;
        match stream {
            Stream::Out => send(&mut self.out, &pieces),
            Stream::Err => send(&mut self.err, &pieces),
        }
    }

    #[inline]
    pub(crate) fn flush(&mut self) -> Outcome<()> {
        self.is_input_ready = false;
        if self.pending.is_empty() {
            return Ok(());
        }
        let outcome = send(&mut self.out, &[&self.pending]);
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
            is_input_ready: false,
        }
    }
}

fn send(writer: &mut dyn Write, pieces: &[&[u8]]) -> Outcome<()> {
    let write = || {
        pieces
            .iter()
            .try_for_each(|piece| writer.write_all(piece))?;
        writer.flush()
    };
    // The writer is the host's code, and a panic must not unwind into generated code.
    let written = crate::host::catch(write).unwrap_or_else(|panic| Err(io::Error::other(panic)));
    written.map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::from(FailureKind::ClosedPipe),
        _ => FailureKind::Output {
            cause: error.to_string(),
        }
        .into(),
    })
}
