//! `print`, and the commands that list variables, registers and the parts of a value.

use std::ops::Range;

use engine::debugger::{Instruction, ValueId, Variable};
use observation::counted;
use views::{Line, Paint, wrap};

use super::{Interpreter, PAGE_LEN, Rest, Result, split_page};
use crate::answer::typed;

impl Interpreter<'_> {
    pub(super) fn print_expression(&mut self, expression: &str) -> Result {
        let value = self.debugger.evaluate(Some(self.frame), expression)?;
        self.print([typed_value(&value)])?;
        self.offer_parts(&value)
    }

    /// Leaves the parts of a value to `more`, and says so if its text has not shown them all.
    pub(super) fn offer_parts(&mut self, value: &Variable) -> Result {
        let parts = value.children.as_ref();
        self.rest = parts.map(|it| Rest::Parts(it.id, 0..it.count));
        match parts {
            Some(parts) if value.is_cut => {
                self.remark(format!("`more` lists its {}", counted(parts.count, "part")))
            }
            _ => Ok(()),
        }
    }

    /// Prints the first `count` of these parts, and leaves the others to `more`.
    pub(super) fn print_parts(
        &mut self,
        value: ValueId,
        parts: Range<usize>,
        count: usize,
    ) -> Result {
        let (page, rest) = split_page(parts, count);
        // A few at a time, since the count may be in the millions.
        for start in page.clone().step_by(PAGE_LEN) {
            let (batch, _) = split_page(start..page.end, PAGE_LEN);
            let parts = self.debugger.children(value, batch).unwrap_or_default();
            self.print(parts.iter().map(variable_line))?;
        }
        if !rest.is_empty() {
            let left = counted(rest.len(), "more part");
            self.remark(format!("… {left}; `more` goes on"))?;
            self.rest = Some(Rest::Parts(value, rest));
        }
        Ok(())
    }

    pub(super) fn print_locals(&mut self) -> Result {
        let locals = self.debugger.locals(self.frame);
        self.print_variables(&locals, "there are no local variables here")
    }

    pub(super) fn print_globals(&mut self) -> Result {
        let globals = self.debugger.globals(self.frame);
        self.print_variables(&globals, "there are no variables here besides the `locals`")
    }

    pub(super) fn print_registers(&mut self) -> Result {
        let registers = self.debugger.registers(self.frame);
        self.print_variables(&registers, "no register is in use")?;
        let label = if self.frame == 0 { "next" } else { "in" };
        let instruction = self.debugger.instruction(self.frame);
        self.print(instruction.map(|it| instruction_line(label, &it)))
    }

    fn print_variables(&self, variables: &[Variable], if_none: &str) -> Result {
        match variables {
            [] => self.remark(if_none),
            _ => self.print(variables.iter().map(variable_line)),
        }
    }
}

/// `total = 12: Int`
fn variable_line(variable: &Variable) -> Line {
    let name = Line::plain(variable.name.clone()).with(Paint::Faint, " = ");
    name.then(typed_value(variable))
}

/// `12: Int`
pub(super) fn typed_value(value: &Variable) -> Line {
    let lines = wrap(Line::default(), &value.text, usize::MAX);
    let text = lines.into_iter().fold(Line::default(), Line::then);
    typed(text, value.ty.clone())
}

/// `ran     5 add r2 = r2 + r3`
pub(super) fn instruction_line(label: &str, instruction: &Instruction) -> Line {
    let start = format!("{label:<4} {:>3} ", instruction.number);
    Line::new(Paint::Faint, start).with(Paint::Plain, instruction.text.clone())
}
