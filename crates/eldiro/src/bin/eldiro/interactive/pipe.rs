//! The REPL's inputs and the debugger's commands, where standard input is no terminal.

use std::io::{BufRead, BufReader};

use engine::cause;
use engine::debugger::Waker;
use engine::stdio::Stdin;
use filedescriptor::FileDescriptor;
use repl::Splitter;
use repl::debugger::Prompt;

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
        let read = || read_line().map_err(Failure::Usage);
        self.splitter.next_input(read)
    }
}

impl Prompt for Pipe {
    fn read_command(&mut self) -> Option<String> {
        let line = match &mut self.former_input {
            None => self.splitter.next_line(read_line),
            Some(input) => (input.lines().next().transpose())
                .map_err(|error| format!("cannot read a command: {}", cause(&error))),
        };
        line.inspect_err(|message| complain(message)).ok()?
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
fn read_line() -> std::result::Result<Option<String>, String> {
    let mut stdin = Stdin::new();
    let number = stdin.position().line;
    let unreadable = |cause: &str| format!("cannot read line {number} of standard input: {cause}");
    let bytes = stdin
        .read_line()
        .map_err(|error| unreadable(&cause(&error)))?;
    let line = String::from_utf8(bytes).map_err(|_| unreadable("it is not UTF-8"))?;
    Ok((!line.is_empty()).then_some(line))
}
