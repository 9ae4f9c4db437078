//! `:spirv`

use engine::Precision;
use views::Line;

use crate::{Error, Repl, Result, require_valid};

const FLOAT32: &str = "--float32";

impl Repl {
    pub(crate) fn print_shader(&mut self, argument: &str) -> Result {
        let without_flag = (argument.strip_suffix(FLOAT32)).or(argument.strip_prefix(FLOAT32));
        let (name, precision) = match without_flag {
            Some(name) => (name.trim(), Precision::Single),
            None => (argument, Precision::Double),
        };
        self.inspect(name, |repl, unit| {
            require_valid(unit.report())?;
            let message = "`:spirv` takes the name of a function that `fn` defined";
            let named = unit.named_function(repl.session.db());
            let named = named.ok_or_else(|| Error::Usage(message.to_owned()))?;
            let shader = repl.session.compiler().shader(
                repl.session.program(),
                &repl.succeeded,
                named.function,
                precision,
            );
            let text = shader?.disassemble();
            repl.print(text.lines().map(|line| Line::plain(line.to_owned())))
        })?
    }
}
