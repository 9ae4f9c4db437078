//! The language server: the [`ide`] crate behind the Language Server Protocol.
//!
//! ```text
//! the editor sends    textDocument/hover, with a URL, a line and a column
//! this crate asks     `ide`, with a path and a byte offset
//! the editor gets     the answer as JSON, with its range in lines and columns again
//! ```
//!
//! One thread reads messages and another answers them in order, so every answer is about the text
//! as it was when the question was sent. No message ends the server but `exit`, and a panic in the
//! compiler costs one answer. No edit is made from a text that may differ from the editor's.
//!
//! The crate depends on nothing that can run a program. It is internal to Eldiro.

#![forbid(unsafe_code)]

mod buffer;
mod capabilities;
mod client;
mod disk;
mod files;
mod handlers;
mod lines;
mod problems;
mod server;
mod stage;
mod sync;
#[cfg(test)]
mod tests;
mod transport;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use ide::Grain;
pub use stage::{Show, Stage, Subject};

/// What the server needs of the machine that it runs on.
#[derive(Clone)]
pub struct Host {
    /// Reads a source file, or says why it cannot be used.
    pub read_file: fn(&Path) -> ide::Text,
    /// Where to put the files of the library when an editor is to show one.
    pub library_folder: PathBuf,
    /// In the order of the pipeline.
    pub stages: Rc<[Stage]>,
}

/// How a session ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    AfterShutdown,
    /// The client sent `exit`, or went away, without asking for `shutdown`.
    Abrupt,
}

/// Serves one client. It fails only if `output` does.
pub fn serve(
    input: impl Read + Send + 'static,
    mut output: impl Write,
    host: Host,
) -> io::Result<Ending> {
    server::run(transport::Inbox::new(input), &mut output, host)
}
