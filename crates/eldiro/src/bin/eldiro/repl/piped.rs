//! Reads inputs from a pipe or a file.

use engine::cause;
use engine::stdio::Stdin;

use super::ending::Draft;
use crate::failure::{Failure, Result};

/// Looking for a mistake parses the whole input, so past this many lines an operator is enough.
const MAX_CHECKED_LINES: usize = 32;

#[derive(Default)]
pub(super) struct Piped {
    /// A line that was read to see whether it continues an input, and did not.
    ahead: Option<String>,
}

impl Piped {
    /// The next input, or `None` at the end. An input that stops after an operator takes in the
    /// next line if that is indented.
    pub(super) fn read(&mut self) -> Result<Option<String>> {
        let Some(first) = self.line()? else {
            return Ok(None);
        };
        let mut draft = Draft::new(&first);
        let mut line_count = 1;
        while draft.is_open()
            || (line_count > MAX_CHECKED_LINES && draft.ends_in_operator())
            || draft.lacks_only_an_operand()
        {
            let Some(line) = self.line()? else { break };
            if !draft.is_open() && !line.starts_with([' ', '\t']) {
                self.ahead = Some(line);
                break;
            }
            draft.push(&line);
            line_count += 1;
        }
        Ok(Some(draft.into_text()))
    }

    /// It reads no further than the line, because the inputs may read from standard input too.
    fn line(&mut self) -> Result<Option<String>> {
        if let Some(line) = self.ahead.take() {
            return Ok(Some(line));
        }
        let mut stdin = Stdin::new();
        let number = stdin.position().line;
        let unreadable = |cause: &str| {
            Failure::Usage(format!(
                "cannot read line {number} of standard input: {cause}"
            ))
        };
        let bytes = stdin
            .read_line()
            .map_err(|error| unreadable(&cause(&error)))?;
        let line = String::from_utf8(bytes).map_err(|_| unreadable("it is not UTF-8"))?;
        Ok((!line.is_empty()).then_some(line))
    }
}
