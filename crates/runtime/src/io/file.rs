//! Files that never keep a run waiting for long, although a path may name a pipe or a terminal.

use std::fs::OpenOptions;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::wait;
use crate::{Outcome, StopFlag};

/// Its reads and writes fail with [`ErrorKind::Interrupted`] when they should be tried again.
pub(crate) struct File {
    file: std::fs::File,
    may_block: bool,
}

impl File {
    /// The outer error stops the run, and the inner one is the program's to handle.
    pub(crate) fn open(
        flag: &StopFlag,
        options: &mut OpenOptions,
        path: &Path,
    ) -> Outcome<io::Result<Self>> {
        loop {
            flag.poll()?;
            match wait::open(options, path) {
                Ok(file) => {
                    let may_block = wait::may_block(&file);
                    return Ok(Ok(Self { file, may_block }));
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Ok(Err(error)),
            }
        }
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.may_block {
            wait::until_readable(&self.file)?;
        }
        self.file.read(buffer).map_err(wait::retry_if_busy)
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
