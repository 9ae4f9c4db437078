//! Lines of the source: the one at a stop, and those of `list`.

use diagnostics::{FileId, SourceFile, TextSize};
use engine::debugger::{Position, StackFrame};
use views::{Line, Paint, highlight};

use super::place::Place;
use super::{Interpreter, Result, refusal};

const LISTED_LINES: usize = 10;
/// How many of them come before the line that was asked for.
const LINES_BEFORE: usize = 4;
/// A generated program may be one line of megabytes.
const MAX_LINE_BYTES: usize = 500;

impl Interpreter<'_> {
    /// Prints a frame's line, which becomes the place that `list` and a bare line number start from.
    pub(super) fn look_at(&mut self, frame: &StackFrame) -> Result {
        let Some(position) = &frame.position else {
            return Ok(());
        };
        (self.file, self.next_listed_line) = (position.span.file, None);
        let line = numbered_line(self.source(position.span.file), position.line, 0);
        self.print([line])
    }

    pub(super) fn list(&mut self, argument: &str) -> Result {
        let stop = self.debugger.frame(self.frame).and_then(|it| it.position);
        let stop = stop.map(|it| (it.span.file, it.line));
        let around =
            |(file, line): (FileId, usize)| (file, line.saturating_sub(LINES_BEFORE).max(1));
        let (file, first) = match (argument, self.next_listed_line) {
            ("", Some(line)) => (self.file, line),
            ("" | ".", _) => around(stop.unwrap_or((self.file, 1))),
            _ => around(match self.parse_place(argument)? {
                Place::Line(file, line) => (file, line),
                function @ Place::Function(_) => {
                    let position = self.debugger.locate(function.location())?;
                    (position.span.file, position.line)
                }
            }),
        };

        let source = self.source(file);
        let last = line_count(source).min(first + LISTED_LINES - 1);
        if first > last {
            let name = source.name();
            return Err(refusal(format!(
                "that was the end of `{name}`; `list .` goes back to the stop"
            )));
        }
        let digits = last.to_string().len();
        let lines = Vec::from_iter((first..=last).map(|line| {
            let mark = if stop == Some((file, line)) {
                "> "
            } else {
                "  "
            };
            Line::new(Paint::Heading, mark).then(numbered_line(source, line, digits))
        }));
        (self.file, self.next_listed_line) = (file, Some(last + 1));
        self.print(lines)
    }

    /// `shapes.eld:2`
    pub(super) fn place_name(&self, position: &Position) -> String {
        let file = self.debugger.hir().file_name(position.span.file);
        format!("{file}:{}", position.line)
    }

    pub(super) fn source(&mut self, file: FileId) -> &SourceFile {
        let hir = self.debugger.hir();
        let read = || SourceFile::new(hir.file_name(file), hir.file_text(file));
        self.sources.entry(file).or_insert_with(read)
    }
}

pub(super) fn line_count(source: &SourceFile) -> usize {
    source.position(TextSize::of(source.text())).line
}

/// `12 | total += price`, with room for so many digits.
fn numbered_line(source: &SourceFile, line: usize, digits: usize) -> Line {
    let text = source.text()[source.line_range(line)].trim_end();
    let shown = &text[..text.floor_char_boundary(MAX_LINE_BYTES)];
    let space = if text.is_empty() { "" } else { " " };
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    Line::new(Paint::Faint, format!("{line:>digits$} |{space}"))
        .then(highlight(shown))
        .with(Paint::Faint, ellipsis)
}
