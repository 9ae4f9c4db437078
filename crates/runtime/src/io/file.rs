//! Files that never keep a run waiting for long, although a path may name a pipe or a terminal.

use std::fmt::Display;
use std::fs::{Metadata, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::wait;
use crate::failure::abridged;
use crate::{Outcome, StopFlag};

/// How much of a file is read at a time, or held back before it is written.
pub(crate) const FILE_PIECE_BYTES: usize = 32 * 1024;

/// Its writes fail with [`ErrorKind::Interrupted`] when they should be tried again. Where a call has
/// two errors, the outer one stops the run, and the inner one is the program's to handle.
pub(crate) struct File {
    file: std::fs::File,
    may_block: bool,
}

impl File {
    pub(crate) fn open(
        flag: &StopFlag,
        options: &mut OpenOptions,
        path: &Path,
    ) -> Outcome<io::Result<Self>> {
        let opened = until_done(flag, || wait::open(options, path))?;
        Ok(opened.map(|file| Self {
            may_block: wait::may_block(&file),
            file,
        }))
    }

    /// Waits until there are bytes, and says how many it has read: 0 at the end.
    pub(crate) fn read_some(
        &mut self,
        flag: &StopFlag,
        buffer: &mut [u8],
    ) -> Outcome<io::Result<usize>> {
        until_done(flag, || {
            if self.may_block {
                wait::until_readable(&self.file)?;
            }
            self.file.read(buffer).map_err(wait::retry_if_busy)
        })
    }

    /// Whether it is a pipe, a socket or a terminal.
    #[inline]
    pub(crate) fn may_block(&self) -> bool {
        self.may_block
    }

    pub(crate) fn metadata(&self) -> io::Result<Metadata> {
        self.file.metadata()
    }

    /// The size that it has now, or 0 if it is not of a kind that has one.
    pub(crate) fn size_hint(&self) -> usize {
        let metadata = self.metadata().ok().filter(Metadata::is_file);
        metadata.map_or(0, |it| usize::try_from(it.len()).unwrap_or(usize::MAX))
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.may_block {
            true => wait::write_some(&mut self.file, bytes),
            false => self.file.write(bytes).map_err(wait::retry_if_busy),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for File {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}

/// The error that a program is given about a path.
pub(crate) fn cannot(verb: &str, path: &str, cause: impl Display) -> String {
    format!("cannot {verb} `{}`: {cause}", abridged(path))
}

/// Whether the process or the system has as many files open as it may.
pub(crate) fn is_out_of_descriptors(error: &io::Error) -> bool {
    cfg_select! {
        unix => {
            use rustix::io::Errno;
            matches!(Errno::from_io_error(error), Some(Errno::MFILE | Errno::NFILE))
        }
        _ => {
            const ERROR_TOO_MANY_OPEN_FILES: i32 = 4;
            cfg!(windows) && error.raw_os_error() == Some(ERROR_TOO_MANY_OPEN_FILES)
        }
    }
}

fn until_done<T>(
    flag: &StopFlag,
    mut attempt: impl FnMut() -> io::Result<T>,
) -> Outcome<io::Result<T>> {
    loop {
        flag.poll()?;
        match attempt() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            result => return Ok(result),
        }
    }
}
