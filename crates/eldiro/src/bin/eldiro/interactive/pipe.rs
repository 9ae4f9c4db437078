//! The REPL's inputs and the debugger's commands, where standard input is no terminal.

use std::io::{self, BufRead, BufReader, ErrorKind};

use engine::cause;
use engine::debugger::Waker;
use engine::stdio::Stdin;
use filedescriptor::FileDescriptor;
use repl::Splitter;
use repl::debugger::{Names, Prompt};

use crate::failure::{Failure, Result, complain};

pub(super) struct Pipe {
    /// Commands pass through it too, as it may have read them ahead.
    splitter: Splitter,
    /// Where the commands are, if the program has been given another standard input.
    former_input: Option<BufReader<FileDescriptor>>,
}

impl Pipe {
    pub(super) fn new(former_input: Option<FileDescriptor>) -> Self {
        Self {
            splitter: Splitter::default(),
            former_input: former_input.map(BufReader::new),
        }
    }

    pub(super) fn next_input(&mut self) -> Result<Option<String>> {
        self.splitter.next_input(|| {
            let number = Stdin::new().position().line;
            read_line().map_err(|error| {
                let cause = cause(&error);
                Failure::Usage(format!(
                    "cannot read line {number} of standard input: {cause}"
                ))
            })
        })
    }
}

impl Prompt for Pipe {
    fn read_command(&mut self, _: Names) -> Option<String> {
        let line = match &mut self.former_input {
            None => self.splitter.next_line(read_line),
            Some(input) => input.lines().next().transpose(),
        };
        line.unwrap_or_else(|error| {
            complain(&format!("cannot read a command: {}", cause(&error)));
            // A line that is no text has been taken, so the next can be read.
            (error.kind() == ErrorKind::InvalidData).then(String::new)
        })
    }

    fn is_interactive(&self) -> bool {
        false
    }

    fn complain(&mut self, message: &str) {
        complain(message);
    }

    /// Nobody is there to look at a pause, so Ctrl-C ends the session.
    fn set_waker(&mut self, _: Option<Waker>) {}
}

/// It reads no further than the line, because the program may read from standard input too.
fn read_line() -> io::Result<Option<String>> {
    let line = String::from_utf8(Stdin::new().read_line()?);
    let line = line.map_err(|_| io::Error::new(ErrorKind::InvalidData, "it is not UTF-8"))?;
    Ok((!line.is_empty()).then_some(line))
}
