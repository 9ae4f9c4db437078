//! A child process, which never outlives the call that started it.
//!
//! Its input is written and both of its outputs are read in one loop, because a child may fill any
//! of the three pipes before it turns to another. On systems other than Unix the calls block as usual.

use std::io;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use super::{MAX_WAIT, Stream};
use crate::{Cx, Outcome};

/// The code of a process that Ctrl-C has ended.
const INTERRUPTED: i64 = 130;

/// Dropping it ends the process, unless that has ended, and leaves no zombie.
pub(crate) struct Child(std::process::Child);

/// Is given each piece of a child's output.
type Take<'t> = &'t mut dyn FnMut(&mut Cx<'_>, Stream, &[u8]) -> Outcome<()>;

impl Child {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        let piped = Stdio::piped;
        let command = command.stdin(piped()).stdout(piped()).stderr(piped());
        command.spawn().map(Self)
    }

    /// Writes the input, reads the outputs to their ends, and gives the exit code. The outer error
    /// stops the run.
    pub(crate) fn finish(
        mut self,
        cx: &mut Cx<'_>,
        input: &[u8],
        take: Take<'_>,
    ) -> Outcome<io::Result<i64>> {
        if let Err(error) = system::communicate(cx, &mut self.0, input, take)? {
            return Ok(Err(error));
        }
        // A process closes its pipes just before it ends, so the first pauses are short.
        let mut pause = Duration::from_micros(20);
        let code = loop {
            match self.0.try_wait() {
                Ok(Some(status)) => break system::code(status),
                Ok(None) => cx.poll()?,
                Err(error) => return Ok(Err(error)),
            }
            sleep(pause);
            pause = MAX_WAIT.min(pause * 2);
        };
        if code == INTERRUPTED {
            // A terminal sends Ctrl-C to us as well, and the child may only have been quicker.
            sleep(MAX_WAIT);
        }
        cx.poll().map(|()| Ok(code))
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // One that has taken another user's rights may refuse, and then cannot be waited for.
        if matches!(self.0.try_wait(), Ok(None)) && system::end(&mut self.0).is_ok() {
            let _ = self.0.wait();
        }
    }
}

#[cfg(unix)]
mod system {
    use std::fs::{self, File};
    use std::io::{self, ErrorKind, Read, Write};
    use std::os::fd::OwnedFd;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, ExitStatus};
    use std::time::{Duration, Instant};

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::io::ioctl_fionbio;
    use rustix::process::{Pid, Signal, kill_process};

    use super::{Cx, MAX_WAIT, Outcome, Stream, Take};
    use crate::io::FILE_PIECE_BYTES;

    /// How long a child has to tidy up, such as to remove a lock, before it is killed.
    const GRACE: Duration = Duration::from_millis(30);

    /// The pipes that are still open.
    struct Pipes<'i> {
        stdin: Option<File>,
        /// What has yet to be written.
        input: &'i [u8],
        outputs: Vec<(Stream, File)>,
    }

    pub(super) fn communicate(
        cx: &mut Cx<'_>,
        child: &mut Child,
        input: &[u8],
        take: Take<'_>,
    ) -> Outcome<io::Result<()>> {
        let mut pipes = match Pipes::of(child, input) {
            Ok(pipes) => pipes,
            Err(error) => return Ok(Err(error)),
        };
        let mut piece = [0; FILE_PIECE_BYTES];
        while pipes.stdin.is_some() || !pipes.outputs.is_empty() {
            cx.poll()?;
            match pipes.step(&mut piece) {
                Ok(Some((stream, len))) => take(cx, stream, &piece[..len])?,
                Err(error) if error.kind() != ErrorKind::Interrupted => return Ok(Err(error)),
                _ => {}
            }
        }
        Ok(Ok(()))
    }

    impl<'i> Pipes<'i> {
        fn of(child: &mut Child, input: &'i [u8]) -> io::Result<Self> {
            let non_blocking = |pipe: Option<OwnedFd>| {
                let pipe = pipe.expect("the child was started with three pipes");
                ioctl_fionbio(&pipe, true).map(|()| File::from(pipe))
            };
            let stdin = non_blocking(child.stdin.take().map(Into::into))?;
            let stdout = non_blocking(child.stdout.take().map(Into::into))?;
            let stderr = non_blocking(child.stderr.take().map(Into::into))?;
            Ok(Self {
                stdin: Some(stdin),
                input,
                outputs: vec![(Stream::Out, stdout), (Stream::Err, stderr)],
            })
        }

        /// Writes what it can, and then reads a piece of either output, or else waits a moment.
        fn step(&mut self, piece: &mut [u8]) -> io::Result<Option<(Stream, usize)>> {
            self.write()?;
            // They take turns, so that neither can starve the other.
            self.outputs.reverse();
            for (index, (stream, pipe)) in self.outputs.iter_mut().enumerate() {
                match pipe.read(piece) {
                    Ok(0) => {
                        self.outputs.remove(index);
                        return Ok(None);
                    }
                    Ok(len) => return Ok(Some((*stream, len))),
                    Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                    Err(error) => return Err(error),
                }
            }
            self.wait().map(|()| None)
        }

        fn write(&mut self) -> io::Result<()> {
            let Some(stdin) = &mut self.stdin else {
                return Ok(());
            };
            match stdin.write(&self.input[..self.input.len().min(FILE_PIECE_BYTES)]) {
                Ok(len) => self.input = &self.input[len..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                // A child need not read all its input, as `head` does not.
                Err(error) if error.kind() == ErrorKind::BrokenPipe => self.input = &[],
                Err(error) => return Err(error),
            }
            if self.input.is_empty() {
                self.stdin = None;
            }
            Ok(())
        }

        fn wait(&self) -> io::Result<()> {
            let writable = self.stdin.iter().map(|it| PollFd::new(it, PollFlags::OUT));
            let outputs = self.outputs.iter();
            let readable = outputs.map(|(_, it)| PollFd::new(it, PollFlags::IN));
            let timeout = Timespec::try_from(MAX_WAIT).map_err(io::Error::other)?;
            poll(
                &mut Vec::from_iter(writable.chain(readable)),
                Some(&timeout),
            )?;
            Ok(())
        }
    }

    pub(super) fn code(status: ExitStatus) -> i64 {
        let of_signal = || 128 + status.signal().unwrap_or_default();
        status.code().unwrap_or_else(of_signal).into()
    }

    /// Asks the child and its descendants to end, and after a moment leaves them no choice.
    pub(super) fn end(child: &mut Child) -> io::Result<()> {
        let family = with_descendants(Pid::from_child(child));
        let signal = |pids: &[Pid], signal| {
            for &pid in pids {
                // It may have ended meanwhile.
                let _ = kill_process(pid, signal);
            }
        };
        signal(&family, Signal::TERM);
        let start = Instant::now();
        while start.elapsed() < GRACE && (family.len() > 1 || child.try_wait()?.is_none()) {
            std::thread::sleep(Duration::from_millis(1));
        }
        signal(&family[1..], Signal::KILL);
        child.kill()
    }

    /// Only Linux tells what a process has started. A process group would serve on every Unix, but
    /// a child in a group of its own could not ask for a password at the terminal.
    fn with_descendants(root: Pid) -> Vec<Pid> {
        let (mut family, mut visited) = (vec![root], 0);
        while let Some(parent) = family.get(visited) {
            let threads = fs::read_dir(format!("/proc/{}/task", parent.as_raw_pid()));
            for thread in threads.into_iter().flatten().flatten() {
                let children = fs::read_to_string(thread.path().join("children"));
                let children = children.as_deref().unwrap_or_default().split_whitespace();
                family.extend(children.filter_map(|pid| Pid::from_raw(pid.parse().ok()?)));
            }
            visited += 1;
        }
        family
    }
}

#[cfg(not(unix))]
mod system {
    use std::io::{self, Read, Write};
    use std::process::{Child, ExitStatus};
    use std::thread;

    use super::{Cx, Outcome, Stream, Take};

    pub(super) fn communicate(
        cx: &mut Cx<'_>,
        child: &mut Child,
        input: &[u8],
        take: Take<'_>,
    ) -> Outcome<io::Result<()>> {
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (mut out, mut err) = (Vec::new(), Vec::new());
        let read = thread::scope(|scope| {
            // A child need not read all its input.
            scope.spawn(|| stdin.map(|mut it| it.write_all(input)));
            let errors = scope.spawn(|| stderr.map_or(Ok(0), |mut it| it.read_to_end(&mut err)));
            stdout.map_or(Ok(0), |mut it| it.read_to_end(&mut out))?;
            errors.join().expect("reading a pipe does not panic")
        });
        take(cx, Stream::Out, &out)?;
        take(cx, Stream::Err, &err)?;
        Ok(read.map(drop))
    }

    pub(super) fn code(status: ExitStatus) -> i64 {
        status.code().unwrap_or(-1).into()
    }

    pub(super) fn end(child: &mut Child) -> io::Result<()> {
        child.kill()
    }
}
