//! The ways a command ends without success, and the exit code of each.

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use engine::cause;
use engine::stdio::Stderr;

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

/// How long a message waits for a full standard error. Without `--timeout` it waits for ever.
pub(crate) static STDERR_TIMEOUT: OnceLock<Duration> = OnceLock::new();

#[derive(Debug)]
pub(crate) enum Failure {
    /// The program has errors, which have been printed.
    Program,
    /// The call is wrong, or names a file that cannot be used. The message has not been printed.
    Usage(String),
    /// Some of the files could not be used, and that has been printed.
    Files,
    /// The program called `exit`.
    Exit(i32),
    Interrupted,
    /// Standard output takes no more.
    Output(io::Error),
}

impl Failure {
    /// What shells report for a process ended by Ctrl-C.
    pub(crate) const INTERRUPTED: u8 = 130;
    /// What shells report for a process ended by a closed pipe.
    const CLOSED_PIPE: u8 = 141;

    /// Prints what has not been printed yet.
    pub(crate) fn report(self) -> ExitCode {
        ExitCode::from(match self {
            Self::Program => 1,
            Self::Usage(message) => {
                complain(&message);
                2
            }
            Self::Files => 2,
            // The system keeps one byte, and 256 must not come out as success.
            Self::Exit(code) => (code as u8).max((code != 0).into()),
            Self::Interrupted => Self::INTERRUPTED,
            Self::Output(error) if error.kind() == ErrorKind::BrokenPipe => Self::CLOSED_PIPE,
            Self::Output(error) => {
                complain(&format!("cannot write the output: {}", cause(&error)));
                1
            }
        })
    }
}

/// A bare `?` is for writes to standard output. Every other error gets a message that names its file.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Prints an error that belongs to no place in a program.
pub(crate) fn complain(message: &str) {
    tell(&format!("error: {message}\n"));
}

/// Writes to standard error. If even that fails, there is nobody left to tell.
pub(crate) fn tell(text: &str) {
    tell_within(STDERR_TIMEOUT.get().copied().unwrap_or(Duration::MAX), text);
}

/// As [`tell`], but gives up if standard error is a pipe that nobody empties. That may be the very
/// thing that a program was stopped for.
pub(crate) fn tell_without_waiting(text: &str) {
    tell_within(Duration::from_millis(30), text);
}

fn tell_within(timeout: Duration, text: &str) {
    let (mut stderr, mut rest, start) = (Stderr::default(), text.as_bytes(), Instant::now());
    while !rest.is_empty() {
        match stderr.write(rest) {
            Ok(len @ 1..) => rest = &rest[len..],
            Err(error) if error.kind() == ErrorKind::Interrupted && start.elapsed() < timeout => {}
            _ => return,
        }
    }
}
