//! Groups lines into inputs where nobody presses Enter, as in a pipe.
//!
//! Beyond the rule of [`Draft`], an indented line continues an input that stops after an operator.
//! So these three lines are two inputs:
//!
//! ```text
//! let a = 1 +
//!     2
//! a
//! ```

use crate::Draft;

/// To see that only an operand is missing we parse the whole input, and doing so after each line
/// takes quadratic time. Past this many lines, a final operator is taken as proof enough.
const MAX_CHECKED_LINES: usize = 32;

#[derive(Default)]
pub struct Splitter {
    /// A line that was read to see whether it continues an input, and did not.
    ahead: Option<String>,
}

impl Splitter {
    /// The next input, or `None` at the end. `read_line` gives a line with its line break.
    pub fn next_input<E>(
        &mut self,
        mut read_line: impl FnMut() -> Result<Option<String>, E>,
    ) -> Result<Option<String>, E> {
        let first = match self.ahead.take() {
            Some(line) => Some(line),
            None => read_line()?,
        };
        let Some(first) = first else {
            return Ok(None);
        };
        let mut draft = Draft::new(&first);
        let mut line_count = 1;
        while draft.is_open()
            || (line_count > MAX_CHECKED_LINES && draft.ends_in_operator())
            || draft.lacks_only_an_operand()
        {
            let Some(line) = read_line()? else { break };
            if !draft.is_open() && !line.starts_with([' ', '\t']) {
                self.ahead = Some(line);
                break;
            }
            draft.push(&line);
            line_count += 1;
        }
        Ok(Some(draft.into_text()))
    }
}
