//! Keeps the protocol's streams from the program.
//!
//! A program can read its standard input, and on Unix it can open `/dev/stdout`. So the protocol
//! moves to descriptors of its own, and the standard ones are given other files.

use std::fs::File;

use filedescriptor::{FileDescriptor, Pipe, Result, StdioDescriptor};

use crate::outbox::Category;

const EMPTY_FILE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

pub(crate) struct Streams {
    pub(crate) input: FileDescriptor,
    pub(crate) output: FileDescriptor,
    /// What is now written to the standard descriptors arrives here. Reading never waits.
    pub(crate) captured: Vec<(Category, FileDescriptor)>,
}

pub(crate) fn take() -> Result<Streams> {
    let input = replace_input(&File::open(EMPTY_FILE)?)?;
    let (mut output, stdout) = capture(StdioDescriptor::Stdout)?;
    let mut captured = Vec::new();
    // Windows has no path for these streams, and no pipe that can be read without waiting.
    if cfg!(unix) {
        let (_, stderr) = capture(StdioDescriptor::Stderr)?;
        captured = vec![(Category::Stdout, stdout), (Category::Stderr, stderr)];
        for (_, pipe) in &mut captured {
            pipe.set_non_blocking(true)?;
        }
        output.set_non_blocking(false)?;
    }
    Ok(Streams {
        input,
        output,
        captured,
    })
}

/// Makes a file the standard input, and returns the one that was.
pub(crate) fn replace_input(file: &File) -> Result<FileDescriptor> {
    FileDescriptor::redirect_stdio(file, StdioDescriptor::Stdin)
}

/// Sends a stream into a pipe. Returns where it went before, and the pipe's other end.
fn capture(stream: StdioDescriptor) -> Result<(FileDescriptor, FileDescriptor)> {
    let pipe = Pipe::new()?;
    let original = FileDescriptor::redirect_stdio(&pipe.write, stream)?;
    Ok((original, pipe.read))
}
