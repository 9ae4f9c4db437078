//! The debug adapter: the debugger of [`engine`] behind the Debug Adapter Protocol.
//!
//! ```text
//! the editor sends    next
//! this crate answers  that it has understood, and resumes the debugger with `Motion::StepOver`
//! the editor gets     `output` for what the program prints, and then `stopped`
//! ```
//!
//! One thread reads requests and another answers them in order. That one lends the debugger to a
//! third for as long as the program runs, so a program that sleeps or waits holds up no answer.
//!
//! - A response comes before the events that its request causes.
//! - The program runs in this process, but cannot reach the streams that carry the protocol.
//! - No message ends the adapter but `disconnect`.
//!
//! The crate is internal to Eldiro.

mod adapter;
mod breakpoints;
mod launch;
mod outbox;
mod program;
mod request;
mod sources;
mod stopped;
mod streams;

use std::io;
use std::path::Path;

use engine::{FolderLoader, Options, Source};

/// What the command line decides.
pub struct Host<'a> {
    pub options: Options,
    /// Finds the imports of a file with tests, which may be a module of a program further up.
    pub loader_for_tests: &'a dyn Fn(&Path, &Source) -> FolderLoader,
}

/// Serves one client on the standard streams, and fails only if they do.
///
/// The process must have no other work, as the program gets its streams, its current folder and its
/// environment.
pub fn serve(host: Host<'_>) -> io::Result<()> {
    adapter::run(streams::take().map_err(io::Error::other)?, host)
}
