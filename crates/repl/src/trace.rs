//! `:trace`.

use views::running::{TraceStyle, print_trace};

use crate::flags::Flags;
use crate::{Error, Repl, Result};

/// The steps that are shown unasked.
const MAX_STEPS: usize = 200;
const NOTE: &str = "… and so on; `:trace!` shows every step";

impl Repl {
    pub(crate) fn trace(&mut self, argument: &str, shows_all: bool) -> Result {
        let (flags, code) = Flags::split(argument, "--format --limit")?;
        if code.is_empty() {
            return Err(Error::Usage("write it as `:trace CODE`".to_owned()));
        }
        let limit = flags.limit.or((!shows_all).then_some(MAX_STEPS));
        let style = TraceStyle {
            format: flags.text_or_json()?,
            width: self.console.width(),
            limit: limit.map(|limit| (limit, NOTE)),
        };
        let unit = self.add(code)?;
        self.commit(unit, |session, console, unit| {
            print_trace(session, unit, style, |lines| {
                console.print_lines(&mut lines.into_iter())
            })
        })
    }
}
