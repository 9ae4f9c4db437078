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
//!
//! An input that leaves a bracket open ends before a `:command`, or at two empty lines. But a
//! function may have two empty lines in it too, and a line of a map may start with `:t`. So we read on,
//! and go back only if the bracket is never closed. Only one command is sure to end another.

use std::collections::VecDeque;

use crate::{Draft, command};

/// To see that only an operand is missing we parse the whole input, and doing so after each line
/// takes quadratic time. Past this many lines, a final operator is taken as proof enough.
const MAX_CHECKED_LINES: usize = 32;

#[derive(Default)]
pub struct Splitter {
    /// Lines that were read to see whether they continue an input, and did not.
    ahead: VecDeque<String>,
}

impl Splitter {
    /// The next input, or `None` at the end. `read_line` gives a line with its line break.
    pub fn next_input<E>(
        &mut self,
        mut read_line: impl FnMut() -> Result<Option<String>, E>,
    ) -> Result<Option<String>, E> {
        let Some(first) = self.next_line(&mut read_line)? else {
            return Ok(None);
        };
        let mut draft = Draft::new(&first);
        let mut line_count = 1;
        let mut given_up_at = None;
        while draft.is_open()
            || (line_count > MAX_CHECKED_LINES && draft.ends_in_operator())
            || draft.lacks_only_an_operand()
        {
            let was_read_before = !self.ahead.is_empty();
            let Some(line) = self.next_line(&mut read_line)? else {
                break;
            };
            let at_command = is_command(&line) && !draft.is_in_string();
            let may_end = at_command || (draft.is_given_up() && could_start_an_input(&line));
            let ends = match draft.is_open() {
                // We go back only once, or many open inputs would take quadratic time.
                true => (may_end && was_read_before) || (at_command && is_command(&first)),
                false => !line.starts_with([' ', '\t']),
            };
            if ends {
                self.ahead.push_front(line);
                break;
            }
            given_up_at = given_up_at.or(may_end.then(|| draft.len()));
            draft.push(&line);
            line_count += 1;
        }

        let end = given_up_at.filter(|_| draft.is_open());
        let mut text = draft.into_text();
        let rest = text.split_off(end.unwrap_or(text.len()));
        for line in rest.split_inclusive('\n').rev() {
            self.ahead.push_front(line.to_owned());
        }
        Ok(Some(text))
    }

    /// The next line by itself, as the debugger takes its commands.
    pub fn next_line<E>(
        &mut self,
        read_line: impl FnOnce() -> Result<Option<String>, E>,
    ) -> Result<Option<String>, E> {
        let ahead = self.ahead.pop_front();
        ahead.map_or_else(read_line, |line| Ok(Some(line)))
    }
}

fn could_start_an_input(line: &str) -> bool {
    !line.starts_with(|c: char| c.is_whitespace() || matches!(c, ')' | ']' | '}'))
}

fn is_command(line: &str) -> bool {
    let word = line.split(char::is_whitespace).next().unwrap_or_default();
    let name = word.strip_prefix(':').filter(|name| !name.is_empty());
    name.is_some_and(|name| command::find(name).is_some())
}

#[cfg(test)]
mod tests {
    use super::Splitter;

    /// In `marked`, a `|` stands between each input and the next.
    #[track_caller]
    fn check(marked: &str) {
        let text = marked.replace('|', "");
        let mut lines = text.split_inclusive('\n').map(str::to_owned);
        let mut splitter = Splitter::default();
        let next = || splitter.next_input(|| Ok::<_, ()>(lines.next())).unwrap();
        assert_eq!(Vec::from_iter(std::iter::from_fn(next)).join("|"), marked);
    }

    #[test]
    fn two_empty_lines_end_an_input_that_is_never_closed() {
        check("[1, (2]\n\n\n|1\n|f(\n\n\n|2\n");
        check("f(\r\n\r\n  \r\n|fn g() {\r\n\r\n\r\n  1\r\n\r\n\r\n}\r\n|g()");
        check("[1, (2]\n\n1\n");
    }

    #[test]
    fn two_empty_lines_may_stand_inside_an_input() {
        check("fn f() {\n    1\n\n\n    2\n}\n|f()\n");
        check("fn f() {\n1\n\n\n2\n}\n|f()\n");
        check("\"\"\"\n\n\n:help\n\"\"\"\n|1\n");
        check("## Adds.\n\n\nfn f() {}\n|1\n");
    }

    #[test]
    fn a_head_goes_on_after_an_operator() {
        check("if let Some(n) = o &&\n    n > 0 &&\n    n < 9 {\n    n\n}\n|1\n");
        check("for i in 0..1 +\n    1 {}\n|while a &&\n|1\n");
    }

    #[test]
    fn a_command_ends_an_open_input() {
        check(":cst [1, (2]\n|:ast f(\n\n\n|1\n|:cst 2)\n");
        check("[1\n:t + 1]\n|[1, (2]\n|:cst\n");
        check("[\n:\n]\n|[1\n: 2]\n");
    }
}
