//! `:spirv`

use engine::Precision;

use super::Repl;
use crate::commands::{report, stopped};
use crate::failure::{Failure, Result};
use crate::view::Line;

const FLOAT32: &str = "--float32";

impl Repl {
    pub(super) fn print_shader(&mut self, argument: &str) -> Result {
        let without_flag = (argument.strip_suffix(FLOAT32)).or(argument.strip_prefix(FLOAT32));
        let (name, precision) = match without_flag {
            Some(name) => (name.trim(), Precision::Single),
            None => (argument, Precision::Double),
        };
        self.inspect(name, |repl, unit| {
            let terminal = repl.terminal;
            if unit.report().has_errors() {
                report(terminal, unit)?;
            }
            let message = "`:spirv` takes the name of a function that `fn` defined";
            let named = repl.session.named_function(unit);
            let named = named.ok_or_else(|| Failure::Usage(message.to_owned()))?;
            let shader = (repl.session).shader(&repl.succeeded, named.function, precision);
            let text = shader
                .map_err(|stop| stopped(terminal, stop))?
                .disassemble();
            Ok(terminal.print(text.lines().map(|line| Line::plain(line.to_owned())))?)
        })?
    }
}
