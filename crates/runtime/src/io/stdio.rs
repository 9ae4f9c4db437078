//! The process's standard streams, for programs and for the command line.
//!
//! Unlike those of `std`, they work when the stream is non-blocking, and no call waits for long:
//! it fails with [`ErrorKind::Interrupted`] instead, on which `write_all` and `read_to_end` go on.

use std::collections::VecDeque;
use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{LineBreaks, wait};

const MAX_AHEAD_BYTES: usize = 8 * 1024;

macro_rules! output_stream {
    ($name:ident, $stream:path) => {
        #[derive(Debug, Default)]
        pub struct $name {
            /// Found out at the first write.
            may_block: Option<bool>,
        }

        impl Write for $name {
            fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
                let mut stream = $stream().lock();
                if *self
                    .may_block
                    .get_or_insert_with(|| wait::may_block(&stream))
                {
                    return wait::write_some(&mut stream, bytes);
                }
                let written = stream.write(bytes)?;
                stream.flush().map(|()| written)
            }

            /// Nothing is held back.
            fn flush(&mut self) -> io::Result<()> {
                Ok(())
            }
        }
    };
}

output_stream!(Stdout, io::stdout);
output_stream!(Stderr, io::stderr);

/// It takes no more than it is asked for out of the buffer of [`io::stdin`], so the rest is there
/// for the next reader, which may be a host, the REPL or another script. What it does take and not
/// use is there for the next `Stdin`.
#[derive(Debug, Default)]
pub struct Stdin {
    buffer: Buffer,
    /// What `io::lines` has found out.
    pub(crate) breaks: LineBreaks,
    pub(crate) ahead: Ahead,
}

/// What has been taken early for `io::lines`, because each read of the shared input takes two locks.
#[derive(Debug, Default)]
pub(crate) struct Ahead {
    bytes: Vec<u8>,
    used_len: usize,
    /// That of the first byte that is unused.
    position: Position,
}

/// What is known of the buffer of [`io::stdin`].
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
enum Buffer {
    #[default]
    Unknown,
    Empty,
    Filled,
}

/// A place in standard input.
#[derive(Debug, Default, Clone, Copy)]
pub struct Position {
    pub(crate) offset: u64,
    /// From 1.
    pub line: usize,
}

struct Progress {
    position: Position,
    /// What a stopped run had read and not used. It comes before the rest.
    unread: VecDeque<u8>,
}

static PROGRESS: Mutex<Progress> = Mutex::new(Progress {
    position: Position { offset: 0, line: 1 },
    unread: VecDeque::new(),
});

fn progress() -> MutexGuard<'static, Progress> {
    PROGRESS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Stdin {
    pub fn new() -> Self {
        Self::default()
    }

    /// Where the next read starts.
    pub fn position(&self) -> Position {
        progress().position
    }

    /// Reads through the next line break, however long that takes. It is empty at the end.
    pub fn read_line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        while line.last() != Some(&b'\n') {
            match self.read_piece(Some(b'\n'), usize::MAX, |_, piece| line.extend(piece)) {
                Ok(0) => break,
                Err(error) if error.kind() != ErrorKind::Interrupted => return Err(error),
                _ => {}
            }
        }
        Ok(line)
    }

    /// Gives `take` what has arrived, up to the delimiter and to so many bytes, and its place.
    /// Returns its length, which is 0 at the end of the input.
    pub(crate) fn read_piece(
        &mut self,
        delimiter: Option<u8>,
        max_len: usize,
        take: impl FnOnce(Position, &[u8]),
    ) -> io::Result<usize> {
        if self.buffer == Buffer::Empty && progress().unread.is_empty() {
            // The long wait holds no lock, which would keep other readers from polling.
            wait::until_readable(&io::stdin())?;
        }
        let mut stdin = io::stdin().lock();
        let mut progress = progress();
        let Progress { position, unread } = &mut *progress;
        if !unread.is_empty() {
            let len = position.advance(unread.fill_buf()?, delimiter, max_len, take);
            unread.consume(len);
            if unread.is_empty() {
                unread.shrink_to_fit();
            }
            return Ok(len);
        }

        let is_ready = match std::mem::replace(&mut self.buffer, Buffer::Empty) {
            Buffer::Filled => true,
            Buffer::Empty => wait::is_readable(&stdin),
            Buffer::Unknown => wait::is_readable(&stdin) || wait::fill_if_ready(&mut stdin)?,
        };
        if !is_ready {
            return Err(ErrorKind::Interrupted.into());
        }
        let available = stdin.fill_buf().map_err(wait::retry_if_busy)?;
        let len = position.advance(available, delimiter, max_len, take);
        if len < available.len() {
            self.buffer = Buffer::Filled;
        }
        stdin.consume(len);
        Ok(len)
    }

    /// Puts back all that has been read since this position.
    pub(crate) fn unread(&mut self, position: Position, bytes: Vec<u8>) {
        let mut progress = progress();
        progress.position = position;
        match &mut progress.unread {
            unread if unread.is_empty() => *unread = bytes.into(),
            unread => bytes.iter().rev().for_each(|&it| unread.push_front(it)),
        }
    }

    /// Takes what has arrived, if that needs no wait. [Give it back](Self::give_back) before a read.
    pub(crate) fn read_ahead(&mut self) {
        if !self.is_ready() && progress().unread.is_empty() {
            return;
        }
        let mut ahead = Ahead::default();
        // An error takes nothing, and the next read meets it again.
        let _ = self.read_piece(None, MAX_AHEAD_BYTES, |position, piece| {
            (ahead.position, ahead.bytes) = (position, piece.to_vec());
        });
        self.ahead = ahead;
    }

    #[inline(always)]
    pub(crate) fn give_back(&mut self) {
        if !self.ahead.bytes.is_empty() {
            self.unread_ahead();
        }
    }

    #[cold]
    fn unread_ahead(&mut self) {
        let ahead = std::mem::take(&mut self.ahead);
        self.unread(ahead.position, ahead.unused().to_vec());
    }

    /// Whether the next read will not wait.
    #[inline]
    pub(crate) fn is_ready(&self) -> bool {
        self.buffer == Buffer::Filled
    }

    /// Says that someone else may read from standard input, or has.
    #[inline]
    pub fn forget_buffer(&mut self) {
        self.give_back();
        self.buffer = Buffer::Unknown;
    }
}

impl Ahead {
    #[inline]
    pub(crate) fn unused(&self) -> &[u8] {
        &self.bytes[self.used_len..]
    }

    #[inline]
    pub(crate) fn use_line(&mut self, len: usize) {
        self.used_len += len;
        self.position = self.position.after_line(len);
    }
}

impl Position {
    /// The place after a line of this length that starts here.
    pub(crate) fn after_line(self, len: usize) -> Self {
        Self {
            offset: self.offset + len as u64,
            line: self.line + 1,
        }
    }

    /// Moves over the first piece of what is available, and returns its length.
    fn advance(
        &mut self,
        available: &[u8],
        delimiter: Option<u8>,
        max_len: usize,
        take: impl FnOnce(Position, &[u8]),
    ) -> usize {
        let available = &available[..available.len().min(max_len)];
        let end = delimiter.and_then(|delimiter| memchr::memchr(delimiter, available));
        let piece = end.map_or(available, |end| &available[..=end]);
        take(*self, piece);
        self.offset += piece.len() as u64;
        self.line += match delimiter {
            Some(b'\n') => usize::from(end.is_some()),
            _ => memchr::memchr_iter(b'\n', piece).count(),
        };
        piece.len()
    }
}

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_piece(None, buffer.len(), |_, piece| {
            buffer[..piece.len()].copy_from_slice(piece);
        })
    }
}
