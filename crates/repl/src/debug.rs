//! `:debug`.

use engine::Stop;
use engine::debugger::Waker;

use crate::debugger::{self, Ending, Names, Prompt};
use crate::{Repl, Result};

impl Repl {
    pub(crate) fn debug(&mut self, code: &str, prompt: &mut dyn Prompt) -> Result {
        let unit = self.add(code)?;
        let mut is_abandoned = false;
        let result = self.commit(unit, |session, console, unit| {
            is_abandoned =
                debugger::debug(console, prompt, session, unit, &[])? == Ending::Abandoned;
            match is_abandoned {
                // The input is taken back as one that failed is, but there is no error to tell of.
                true => Err(Stop::Exit(0)),
                false => Ok(()),
            }
        });
        if is_abandoned { Ok(()) } else { result }
    }
}

/// The prompt of a caller that has none. The debugger then leaves at its first stop.
pub(crate) struct NoCommands;

impl Prompt for NoCommands {
    fn read_command(&mut self, _: Names) -> Option<String> {
        None
    }

    fn is_interactive(&self) -> bool {
        false
    }

    fn complain(&mut self, _: &str) {}

    fn set_waker(&mut self, _: Option<Waker>) {}
}
