//! `:trace`: each instruction between its source and the registers that it wrote.
//!
//! The VM runs one instruction at a time and reports each step, which becomes a row of a table:
//!
//! ```text
//! Source          Instruction                     Effect
//! total += i    5 add    r2 = r2 + r3             r2 = 10
//! ```

use engine::{Resume, Stop, TracedStep};
use views::{Line, Paint, highlight};

use crate::{Repl, Result};

/// The steps that are shown unasked. The code runs on to its end after them.
const MAX_STEPS: usize = 200;
const INSTRUCTION_WIDTH: usize = 44;
const EFFECT_WIDTH: usize = 16;

impl Repl {
    pub(crate) fn trace(&mut self, code: &str, shows_all: bool) -> Result {
        let spare = self
            .console
            .width()
            .unwrap_or(100)
            .saturating_sub(INSTRUCTION_WIDTH + EFFECT_WIDTH);
        let mut table = Table {
            source_width: spare.clamp(20, 40),
            ..Table::default()
        };
        let unit = self.add(code)?;
        self.commit(unit, |session, console, unit| {
            let mut printed = Ok(());
            let result = session.trace(unit, |step| {
                let (lines, resume) = match table.steps < MAX_STEPS || shows_all {
                    true => (table.rows(&step), Resume::Step),
                    false => {
                        let note = "… and so on; `:trace!` shows every step";
                        (vec![Line::new(Paint::Faint, note)], Resume::Run)
                    }
                };
                printed = console.print_lines(&mut lines.into_iter());
                if printed.is_ok() {
                    resume
                } else {
                    Resume::Stop
                }
            });
            printed.map_err(Stop::Output).and(result)
        })
    }
}

#[derive(Default)]
struct Table {
    source_width: usize,
    steps: usize,
    /// The call depth and the source of the step before, which are shown only when they change.
    depth: usize,
    source: String,
}

impl Table {
    fn rows(&mut self, traced: &TracedStep<'_>) -> Vec<Line> {
        let step = &traced.step;
        let mut rows = Vec::new();
        if self.steps == 0 {
            let heading = Line::new(Paint::Heading, "Source").padded(self.source_width);
            let heading = heading.with(Paint::Heading, "   Instruction");
            rows.push(self.up_to_effect(heading).with(Paint::Heading, "Effect"));
        }
        self.steps += 1;

        if step.depth != self.depth {
            let way = if step.depth > self.depth {
                "in"
            } else {
                "back in"
            };
            let text = format!("── {way} {}, at depth {}", traced.function, step.depth);
            rows.push(Line::new(Paint::Faint, text));
            self.depth = step.depth;
            self.source.clear();
        }

        let source = traced.source.lines().next().unwrap_or_default();
        let mut row = Line::default();
        if source != self.source {
            source.clone_into(&mut self.source);
            row = highlight(&source.replace('\t', " ")).abridged(self.source_width - 1);
        }
        row = row
            .padded(self.source_width)
            .with(Paint::Faint, format!("{:>2} ", step.index));
        row = row.then(highlight(&step.text));

        if !step.changes.is_empty() {
            let changes = step.changes.iter().map(|change| match &change.variable {
                Some(name) => format!("r{} ({name}) = {}", change.register, change.value),
                None => format!("r{} = {}", change.register, change.value),
            });
            row = self
                .up_to_effect(row)
                .with(Paint::Good, Vec::from_iter(changes).join(", "));
        }
        rows.push(row);
        rows
    }

    fn up_to_effect(&self, row: Line) -> Line {
        row.padded(self.source_width + INSTRUCTION_WIDTH - 1)
            .with(Paint::Plain, " ")
    }
}
