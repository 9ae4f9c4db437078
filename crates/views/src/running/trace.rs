//! A trace: each instruction between its source and the values that it wrote.
//!
//! The VM runs one instruction at a time, and each step is printed at once as a row of a table:
//!
//! ```text
//! Source                Instruction                         Effect
//! total += i          5 add         r2 = r2 + r3            r2 = 10
//! ```

use std::io;

use engine::{Effect, Resume, Session, Stop, TracedStep, Unit};
use serde_json::{Value, json};

use super::with_place;
use crate::rows::JsonArray;
use crate::{Format, Line, Paint, highlight};

const MAX_WIDTH: usize = 80;
const NAME_WIDTH: usize = 12;
/// With its number.
const INSTRUCTION_WIDTH: usize = 40;

#[derive(Clone, Copy)]
pub struct TraceStyle {
    pub format: Format,
    pub width: Option<usize>,
    /// The most steps to show, and a note on how to see more. The code runs on to its end after them.
    pub limit: Option<(usize, &'static str)>,
}

/// Runs a unit, and hands `print` the lines of each step as it is taken.
pub fn print_trace(
    session: &mut Session,
    unit: &Unit,
    style: TraceStyle,
    mut print: impl FnMut(Vec<Line>) -> io::Result<()>,
) -> Result<(), Stop> {
    let mut table = Table::new(style.width);
    let mut array = JsonArray::default();
    let (mut steps, mut printed) = (0, Ok(()));
    let result = session.trace(unit, |step| {
        let note = style.limit.filter(|&(limit, _)| steps == limit);
        let mut element = |value| vec![array.push(value)];
        printed = print(match (style.format, note) {
            (Format::Json, None) => element(step_json(&step)),
            (Format::Json, Some((_, note))) => element(json!({ "kind": "note", "text": note })),
            (_, None) => table.rows(&step, steps == 0),
            (_, Some((_, note))) => vec![Line::new(Paint::Faint, note)],
        });
        steps += 1;
        match (&printed, note) {
            (Err(_), _) => Resume::Stop,
            (Ok(()), Some(_)) => Resume::Run,
            (Ok(()), None) => Resume::Step,
        }
    });
    if style.format == Format::Json && steps > 0 {
        printed = printed.and_then(|()| print(array.finish()));
    }
    printed.map_err(Stop::Output).and(result)
}

struct Table {
    width: usize,
    source_width: usize,
    /// The call depth and the source of the step before, which are shown only when they change.
    depth: usize,
    source: String,
}

impl Table {
    fn new(width: Option<usize>) -> Self {
        let width = width.map_or(MAX_WIDTH, |width| width.min(MAX_WIDTH));
        Self {
            width,
            source_width: width / 4,
            depth: 0,
            source: String::new(),
        }
    }

    fn rows(&mut self, traced: &TracedStep<'_>, is_first: bool) -> Vec<Line> {
        let step = &traced.step;
        let mut rows = Vec::new();
        if is_first {
            let heading = Line::new(Paint::Heading, "Source").padded(self.source_width);
            let heading = heading.with(Paint::Heading, "    Instruction");
            rows.extend(self.with_effect(heading, Line::new(Paint::Heading, "Effect")));
        }
        if step.depth < self.depth {
            rows.push(self.enter(format!("back in {}", traced.function), step.depth));
        }

        let source = traced.source.lines().next().unwrap_or_default();
        let mut row = Line::default();
        if source != self.source {
            source.clone_into(&mut self.source);
            row = highlight(&source.replace(char::is_control, " ")).abridged(self.source_width);
        }
        let (name, formula) = name_and_formula(&step.text);
        let row = row
            .padded(self.source_width)
            .with(Paint::Faint, format!("{:>3} ", step.index))
            .with(Paint::Plain, format!("{name:NAME_WIDTH$} "))
            .then(highlight(formula));
        let effects = traced.effects.iter().map(effect_text);
        let effects = Line::new(Paint::Good, Vec::from_iter(effects).join(", "));
        rows.extend(self.with_effect(row, effects));

        if let Some((callee, arguments)) = &traced.call {
            let arguments = Vec::from_iter(arguments.iter().map(|it| match &it.variable {
                Some(name) => format!("{name} = {}", it.value),
                None => it.value.clone(),
            }));
            let call = format!("in {callee}({})", arguments.join(", "));
            rows.push(self.enter(call, step.depth + 1));
        }
        rows
    }

    fn enter(&mut self, function: String, depth: usize) -> Line {
        self.depth = depth;
        self.source.clear();
        let end = format!(", at depth {depth}");
        let start = Line::new(Paint::Faint, format!("── {function}"));
        let start = start.abridged(self.width.saturating_sub(end.len()));
        start.with(Paint::Faint, end)
    }

    /// An effect that does not fit beside its instruction goes below it, as far right as it can.
    fn with_effect(&self, row: Line, effect: Line) -> Vec<Line> {
        let row = row.abridged(self.width);
        let column = self.source_width + INSTRUCTION_WIDTH;
        let start = column.max(row.width() + 2);
        match effect.width() {
            0 => vec![row],
            width if start + width <= self.width => vec![row.padded(start).then(effect)],
            width => {
                let start = self
                    .width
                    .saturating_sub(width)
                    .clamp(self.source_width, column);
                let below = Line::default().padded(start).then(effect);
                vec![row, below.abridged(self.width)]
            }
        }
    }
}

fn name_and_formula(instruction: &str) -> (&str, &str) {
    let (name, formula) = instruction.split_once(' ').unwrap_or((instruction, ""));
    (name, formula.trim_start())
}

/// `r0 = 1`, `r0, r1 (found) = Some(1)` or `total = 1`.
fn effect_text(effect: &Effect) -> String {
    let registers = Vec::from_iter(effect.registers.iter().map(|it| format!("r{it}"))).join(", ");
    match (&effect.variable, &effect.value) {
        (Some(name), value) if registers.is_empty() => format!("{name} = {value}"),
        (Some(name), value) => format!("{registers} ({name}) = {value}"),
        (None, value) => format!("{registers} = {value}"),
    }
}

fn step_json(traced: &TracedStep<'_>) -> Value {
    let effects = |effects: &[Effect]| {
        Value::from_iter(effects.iter().map(
            |it| json!({ "registers": it.registers, "variable": it.variable, "value": it.value }),
        ))
    };
    let (name, formula) = name_and_formula(&traced.step.text);
    let mut object = json!({
        "kind": name,
        "text": formula,
        "function": traced.function,
        "index": traced.step.index,
        "depth": traced.step.depth,
        "effects": effects(&traced.effects),
    });
    if let Some((callee, arguments)) = &traced.call {
        object["call"] = json!({ "function": callee, "arguments": effects(arguments) });
    }
    with_place(object, traced.place.as_ref())
}
