//! Rows as lines of text or of JSON, one at a time, so that a trace of any length can be streamed.
//!
//! A row outside the selection is held back while the rows below it go by. If one of those is
//! selected, it is printed after all, so that a part is never shown without its headings.

use diagnostics::{FileId, SourceFile, TextRange};
use observation::Row;
use serde_json::{Value, json};

use crate::{Format, Line, Paint, Selection, highlight};

/// Deeper rows are indented no further, or a deeply nested program would print mostly spaces.
const MAX_INDENT: usize = 40;

/// How rows are set as text.
pub(crate) enum Layout {
    /// Code, which is coloured as such.
    Listing,
    /// The same, but a `#` starts an index and not a comment.
    Table,
    /// Sentences, each after its kind in a column of this width. With a file, its place comes first.
    Trace(usize, Option<SourceFile>),
    /// Sentences alone.
    Explanation,
}

pub(crate) struct RowWriter {
    layout: Layout,
    selection: Selection,
    /// The file that ranges and the focus refer to.
    file: FileId,
    /// For each row around the current one: its depth, whether it is selected, and the row itself
    /// until it has been printed.
    ancestors: Vec<(usize, bool, Option<Row>)>,
    json: Option<JsonArray>,
    is_first: bool,
    /// Whether the last row was too deep.
    is_cutting: bool,
}

impl RowWriter {
    pub(crate) fn new(layout: Layout, format: Format, selection: Selection, file: FileId) -> Self {
        Self {
            layout,
            selection,
            file,
            ancestors: Vec::new(),
            json: (format == Format::Json).then(JsonArray::default),
            is_first: true,
            is_cutting: false,
        }
    }

    /// The lines for all of some rows.
    pub(crate) fn all(mut self, rows: impl Iterator<Item = Row>) -> impl Iterator<Item = Line> {
        rows.map(Some).chain([None]).flat_map(move |row| {
            let mut lines = Vec::new();
            match row {
                Some(row) => self.push(row, &mut lines),
                None => self.finish(&mut lines),
            }
            lines
        })
    }

    pub(crate) fn push(&mut self, mut row: Row, out: &mut Vec<Line>) {
        if !self.selection.has_depth(row.depth) {
            // Code with a part silently missing would read as another program.
            let is_code = matches!(self.layout, Layout::Listing) && self.json.is_none();
            if is_code && !std::mem::replace(&mut self.is_cutting, true) {
                out.push(Line::new(Paint::Faint, indent(row.depth) + "…"));
            }
            return;
        }
        self.is_cutting = false;
        if !self.selection.has_depth(row.depth + 1) {
            row.detail.clear();
        }
        while self.ancestors.pop_if(|it| it.0 >= row.depth).is_some() {}
        let is_selected = match row.span {
            _ if self.selection.focus.is_none() => true,
            // The range of a script holds the functions too.
            _ if row.kind == "script" => false,
            Some(span) => span.file == self.file && self.selection.has_start(span.range.start()),
            None => self.ancestors.last().is_some_and(|it| it.1),
        };
        self.ancestors.push((row.depth, is_selected, Some(row)));
        if is_selected {
            let printed = self.ancestors.iter().rposition(|it| it.2.is_none());
            for index in printed.map_or(0, |at| at + 1)..self.ancestors.len() {
                if let Some(row) = self.ancestors[index].2.take() {
                    self.write(row, out);
                }
            }
        }
    }

    pub(crate) fn finish(&mut self, out: &mut Vec<Line>) {
        out.extend(self.json.take().into_iter().flat_map(JsonArray::finish));
    }

    fn write(&mut self, row: Row, out: &mut Vec<Line>) {
        if let Some(json) = &mut self.json {
            let mut object = row_json(&row, self.file);
            object["depth"] = row.depth.into();
            return out.push(json.push(object));
        }
        if !std::mem::take(&mut self.is_first)
            && matches!(row.kind, "function" | "name")
            && row.depth == 0
        {
            out.push(Line::default());
        }
        let indent = indent(row.depth);
        out.push(match &self.layout {
            Layout::Listing => Line::plain(indent).then(highlight(&row.text)),
            Layout::Table => {
                let pieces = row.text.split_inclusive('#');
                pieces.fold(Line::plain(indent), |line, it| line.then(highlight(it)))
            }
            Layout::Explanation => Line::plain(indent).then(sentence(&row.text)),
            Layout::Trace(width, file) => {
                let place = file.as_ref().map(|file| {
                    let span = row.span.filter(|span| span.file == self.file);
                    let position = span.map(|span| file.position(span.range.start()));
                    let place = position.map(|it| format!("{}:{}", it.line, it.column));
                    format!("{:6} ", place.unwrap_or_default())
                });
                Line::new(Paint::Faint, place.unwrap_or_default())
                    .with(paint_of_kind(row.kind), format!("{:width$}  ", row.kind))
                    .with(Paint::Plain, indent)
                    .then(sentence(&row.text))
            }
        });
        out.extend(row.detail.into_iter().map(|line| {
            let paint = match line.chars().next() {
                Some('+') => Paint::Good,
                Some('-') => Paint::Bad,
                _ => Paint::Plain,
            };
            Line::new(paint, format!("    {line}"))
        }));
    }
}

fn indent(depth: usize) -> String {
    "  ".repeat(depth.min(MAX_INDENT))
}

fn paint_of_kind(kind: &str) -> Paint {
    match kind {
        "error" | "fail" | "missing" | "unreachable" => Paint::Bad,
        "script" | "body" | "match" => Paint::Heading,
        _ => Paint::Node,
    }
}

/// Words, with the code between their backticks in colour.
fn sentence(text: &str) -> Line {
    let pieces = text.split('`').enumerate();
    pieces.fold(Line::default(), |line, (index, piece)| {
        let line = line.with(Paint::Faint, if index == 0 { "" } else { "`" });
        match index % 2 {
            0 => line.with(Paint::Plain, piece.to_owned()),
            _ => line.then(highlight(piece)),
        }
    })
}

/// Only a row about `file` has a range.
pub(crate) fn row_json(row: &Row, file: FileId) -> Value {
    let lines = Vec::from_iter(
        std::iter::once(&row.text)
            .chain(&row.detail)
            .map(String::as_str),
    );
    let range = row
        .span
        .filter(|span| span.file == file)
        .map(|span| span.range);
    entry_json(row.kind, &lines.join("\n"), range)
}

pub(crate) fn entry_json(kind: &str, text: &str, range: Option<TextRange>) -> Value {
    let mut object = json!({ "kind": kind, "text": text });
    if let Some(range) = range {
        object["range"] = json!([range.start(), range.end()].map(u32::from));
    }
    object
}

/// A JSON array with an element on each line. A line is held back until it is known to need a comma.
#[derive(Default)]
pub(crate) struct JsonArray {
    last: Option<Value>,
}

impl JsonArray {
    pub(crate) fn of(elements: impl Iterator<Item = Value>) -> impl Iterator<Item = Line> {
        let mut array = Self::default();
        (elements.map(Some).chain([None])).flat_map(move |element| match element {
            Some(element) => vec![array.push(element)],
            None => std::mem::take(&mut array).finish(),
        })
    }

    pub(crate) fn push(&mut self, element: Value) -> Line {
        match self.last.replace(element) {
            Some(previous) => Line::plain(format!("{previous},")),
            None => Line::plain("["),
        }
    }

    pub(crate) fn finish(self) -> Vec<Line> {
        match self.last {
            Some(last) => vec![Line::plain(last.to_string()), Line::plain("]")],
            None => vec![Line::plain("[]")],
        }
    }
}
