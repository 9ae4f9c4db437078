//! Waits for a pipe, a terminal or a socket that end after [`MAX_WAIT`], so the caller can poll.
//!
//! A read or a write that could not be made in that time fails with [`ErrorKind::Interrupted`],
//! which every caller of `Read` and `Write` takes to mean "try again". On systems other than Unix
//! the calls block as usual.

use std::io::{self, ErrorKind};
use std::time::Duration;

/// How long a wait may go on after an interrupt or a deadline.
pub(crate) const MAX_WAIT: Duration = Duration::from_millis(10);

pub(super) use system::*;

/// Another process may have made a shared stream non-blocking, and that is no error.
pub(super) fn retry_if_busy(error: io::Error) -> io::Error {
    match error.kind() {
        ErrorKind::WouldBlock => ErrorKind::Interrupted.into(),
        _ => error,
    }
}

#[cfg(unix)]
mod system {
    use std::fs::{self, File, OpenOptions};
    use std::io::{self, BufRead, ErrorKind, IsTerminal, StdinLock, Write};
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
    use std::path::Path;
    use std::time::Duration;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fs::{FileType, OFlags, fcntl_getfl, fcntl_setfl, fstat};
    use rustix::io::Errno;

    use super::{MAX_WAIT, retry_if_busy};

    /// A pipe that is ready takes this much without blocking.
    const ATOMIC_WRITE_BYTES: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };

    /// Whether it is a pipe, a socket or a terminal, whose other end can keep us waiting.
    pub(in crate::io) fn may_block(stream: &(impl AsFd + IsTerminal)) -> bool {
        match fstat(stream).map(|stat| FileType::from_raw_mode(stat.st_mode)) {
            Ok(FileType::Fifo | FileType::Socket) => true,
            Ok(FileType::CharacterDevice) => stream.is_terminal(),
            _ => false,
        }
    }

    pub(in crate::io) fn is_readable(stream: &impl AsFd) -> bool {
        until(stream, PollFlags::IN, Duration::ZERO).is_ok()
    }

    pub(in crate::io) fn until_readable(stream: &impl AsFd) -> io::Result<()> {
        until(stream, PollFlags::IN, MAX_WAIT)
    }

    /// Writes what the stream can take without blocking, past any buffer that it has.
    pub(in crate::io) fn write_some(
        stream: &mut (impl AsFd + Write),
        bytes: &[u8],
    ) -> io::Result<usize> {
        // What the host has printed by itself comes first.
        stream.flush().map_err(retry_if_busy)?;
        // Linux can fill a pipe without waiting, which takes a third of the time of small writes.
        #[cfg(target_os = "linux")]
        {
            use rustix::io::{ReadWriteFlags, pwritev2};
            let (pieces, at_the_end) = ([io::IoSlice::new(bytes)], u64::MAX);
            if let Ok(len) = pwritev2(&*stream, &pieces, at_the_end, ReadWriteFlags::NOWAIT) {
                return Ok(len);
            }
        }
        until(stream, PollFlags::OUT, MAX_WAIT)?;
        let written = rustix::io::write(stream, &bytes[..bytes.len().min(ATOMIC_WRITE_BYTES)]);
        written.map_err(|errno| retry_if_busy(errno.into()))
    }

    /// Returns whether there is input now. The system cannot tell, as the text may be in the buffer
    /// that all of the process's readers share. So this tries to read without blocking.
    pub(in crate::io) fn fill_if_ready(stdin: &mut StdinLock<'_>) -> io::Result<bool> {
        let flags = fcntl_getfl(&*stdin)?;
        fcntl_setfl(&*stdin, flags | OFlags::NONBLOCK)?;
        let filled = stdin.fill_buf().map(|buffered| buffered.len());
        fcntl_setfl(&*stdin, flags)?;
        match filled {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(false),
            filled => filled.map(|_| true),
        }
    }

    /// Opens a file without blocking, which opening a named pipe does until it has a second end.
    pub(in crate::io) fn open(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
        let is_pipe = || fs::metadata(path).is_ok_and(|it| it.file_type().is_fifo());
        let opened = options
            .custom_flags(OFlags::NONBLOCK.bits() as i32)
            .open(path);
        opened.map_err(|error| {
            let has_no_reader = Errno::from_io_error(&error) == Some(Errno::NXIO) && is_pipe();
            if !has_no_reader && error.kind() != ErrorKind::WouldBlock {
                return error;
            }
            std::thread::sleep(MAX_WAIT);
            ErrorKind::Interrupted.into()
        })
    }

    fn until(stream: &impl AsFd, event: PollFlags, timeout: Duration) -> io::Result<()> {
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        match poll(&mut [PollFd::new(stream, event)], Some(&timeout))? {
            0 => Err(ErrorKind::Interrupted.into()),
            _ => Ok(()),
        }
    }
}

#[cfg(not(unix))]
mod system {
    use std::fs::{File, OpenOptions};
    use std::io::{self, StdinLock, Write};
    use std::path::Path;

    pub(in crate::io) fn may_block<T>(_: &T) -> bool {
        false
    }

    pub(in crate::io) fn is_readable<T>(_: &T) -> bool {
        true
    }

    pub(in crate::io) fn until_readable<T>(_: &T) -> io::Result<()> {
        Ok(())
    }

    pub(in crate::io) fn write_some(stream: &mut impl Write, bytes: &[u8]) -> io::Result<usize> {
        stream.write(bytes)
    }

    pub(in crate::io) fn fill_if_ready(_: &mut StdinLock<'_>) -> io::Result<bool> {
        Ok(true)
    }

    pub(in crate::io) fn open(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
        options.open(path)
    }
}
