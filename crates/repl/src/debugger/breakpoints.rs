//! `break`, `breakpoints` and `delete`.

use engine::debugger::BreakpointId;
use lexer::{Lexer, TokenKind};
use observation::counted;
use views::{Line, Paint, highlight};

use super::place::Place;
use super::{Interpreter, Result, refusal};

/// A breakpoint as it is listed.
pub(super) struct Entry {
    place: String,
    condition: Option<String>,
}

impl Interpreter<'_> {
    pub(super) fn add_breakpoint(&mut self, argument: &str) -> Result {
        let (place, condition) = split_condition(argument);
        let place = match (place, condition) {
            (_, Some("")) => return Err(refusal("a condition must follow the `if`")),
            ("", None) => return self.print_breakpoints(),
            ("", Some(_)) => self.selected_line()?,
            _ => self.parse_place(place)?,
        };
        let breakpoint = self.debugger.add_breakpoint(place.location(), condition)?;
        let mut place = self.place_name(&breakpoint.position);
        if breakpoint.other_lines > 0 {
            place += &format!(" and {}", counted(breakpoint.other_lines, "other line"));
        }
        let entry = Entry {
            place,
            condition: condition.map(str::to_owned),
        };
        self.print([entry.line(breakpoint.id.0)])?;
        self.breakpoints.insert(breakpoint.id.0, entry);
        if !breakpoint.is_reachable {
            self.console.warn("nothing that runs calls this code");
        }
        Ok(())
    }

    fn selected_line(&self) -> Result<Place> {
        let position = self.debugger.frame(self.frame).and_then(|it| it.position);
        let place = position.map(|it| Place::Line(it.span.file, it.line));
        place.ok_or_else(|| refusal("this code has no line; name a place before the `if`"))
    }

    pub(super) fn print_breakpoints(&self) -> Result {
        if self.breakpoints.is_empty() {
            return self.remark("there are no breakpoints");
        }
        let entries = self.breakpoints.iter();
        self.print(entries.map(|(&number, entry)| entry.line(number)))
    }

    /// Removes none if any of the numbers is wrong.
    pub(super) fn delete_breakpoints(&mut self, argument: &str) -> Result {
        let words = argument.split([',', ' ', '\t']).filter(|it| !it.is_empty());
        let numbers = words.map(|word| {
            let number = word.parse().ok();
            let number = number.filter(|it| self.breakpoints.contains_key(it));
            number.ok_or_else(|| {
                refusal(format!(
                    "there is no breakpoint `{word}`; `breakpoints` lists their numbers"
                ))
            })
        });
        let mut numbers = numbers.collect::<Result<Vec<u32>>>()?;
        if numbers.is_empty() {
            numbers.extend(self.breakpoints.keys());
        }
        if numbers.is_empty() {
            return self.print_breakpoints();
        }
        for number in numbers {
            if self.debugger.remove_breakpoint(BreakpointId(number)) {
                self.breakpoints.remove(&number);
                self.remark(format!("breakpoint {number} is deleted"))?;
            }
        }
        Ok(())
    }
}

impl Entry {
    fn line(&self, number: u32) -> Line {
        let line = Line::plain(format!("breakpoint {number} is at {}", self.place));
        match &self.condition {
            Some(condition) => line
                .with(Paint::Plain, ", ")
                .then(highlight(&format!("if {condition}"))),
            None => line,
        }
    }
}

/// The place and what follows its `if`. The lexer finds that, as the name of a test may hold one too.
fn split_condition(text: &str) -> (&str, Option<&str>) {
    for token in Lexer::new(text) {
        let before = &text[..token.range.start().into()];
        let after = &text[token.range.end().into()..];
        let is_in_path = before.ends_with(|c: char| !c.is_whitespace())
            || after.starts_with(['.', '/', '\\', ':']);
        match token.kind {
            _ if is_in_path => {}
            TokenKind::IfKw => return (before.trim_end(), Some(after.trim_start())),
            TokenKind::Comment => return (before.trim_end(), None),
            _ => {}
        }
    }
    (text, None)
}
