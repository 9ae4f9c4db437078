//! Reads inputs from a pipe or a file.

use std::io::{self, BufRead};

use engine::cause;

use super::ending::Draft;
use crate::failure::{Failure, Result};

#[derive(Default)]
pub(super) struct Piped {
    /// A line that was read to see whether it continues an input, and did not.
    ahead: Option<String>,
    lines_read: usize,
}

impl Piped {
    /// The next input, or `None` at the end. An input that stops after an operator takes in the
    /// next line if that is indented.
    pub(super) fn read(&mut self) -> Result<Option<String>> {
        let Some(first) = self.line()? else {
            return Ok(None);
        };
        let mut draft = Draft::new(&first);
        while draft.is_open() || draft.lacks_only_an_operand() {
            let Some(line) = self.line()? else { break };
            if !draft.is_open() && !line.starts_with([' ', '\t']) {
                self.ahead = Some(line);
                break;
            }
            draft.push(&line);
        }
        Ok(Some(draft.into_text()))
    }

    /// Standard input is locked only for the moment, because the inputs may read from it too.
    fn line(&mut self) -> Result<Option<String>> {
        if let Some(line) = self.ahead.take() {
            return Ok(Some(line));
        }
        self.lines_read += 1;
        let mut line = String::new();
        match io::stdin().lock().read_line(&mut line) {
            Ok(0) => Ok(None),
            Ok(_) => Ok(Some(line)),
            Err(error) => Err(Failure::Usage(format!(
                "cannot read line {} of standard input: {}",
                self.lines_read,
                cause(&error)
            ))),
        }
    }
}
