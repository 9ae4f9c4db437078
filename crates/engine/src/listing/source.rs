//! Puts each line of source above the code that came from it.
//!
//! ```text
//! # 2, inlined from square: x * x
//! %1 = a%0 * a%0
//! # 5: square(a) + 1
//! %2 = %1 + 1
//! ```
//!
//! A line is shown again whenever the code comes back to it, as the optimiser mixes lines freely.

use std::collections::HashMap;

use diagnostics::{FileId, SourceFile, Span};
use hir::ModuleId;
use mir::listing::{Line, LineKind, Selection};
use mir::print::printable;
use mir::{Function, SiteData};
use observation::Row;

/// A longer line of source is cut short.
const MAX_CHARS: usize = 100;

/// Turns the lines of a listing into rows.
pub(super) struct Annotator<'a> {
    pub(super) selection: &'a Selection<'a>,
    hir: &'a hir::Program,
    /// The lines of any other file are shown with its name.
    own_file: FileId,
    files: HashMap<FileId, SourceFile>,
}

impl<'a> Annotator<'a> {
    pub(super) fn new(
        hir: &'a hir::Program,
        selection: &'a Selection<'a>,
        own_file: FileId,
    ) -> Self {
        Self {
            selection,
            hir,
            own_file,
            files: HashMap::new(),
        }
    }

    pub(super) fn rows(&mut self, function: &Function, lines: Vec<Line>) -> Vec<Row> {
        let mut rows = Vec::with_capacity(lines.len());
        let mut last_shown = None;
        for line in lines {
            cancellation::check();
            let source = (line.site).and_then(|site| self.selection.source(function, site));
            // The top level of a file has an empty span.
            let span = source.and_then(|it| it.span.filter(|span| !span.range.is_empty()));
            if line.kind == LineKind::Instruction
                && let (Some(source), Some(span)) = (source, span)
            {
                let number = self.file(span.file).position(span.range.start()).line;
                let place = (span.file, number, inlined_from(source));
                if last_shown.replace(place) != Some(place) {
                    rows.push(
                        self.source_row(span.file, number, place.2)
                            .with_depth(line.depth),
                    );
                }
            }
            let row = Row::new(kind_name(line.kind), line.text);
            rows.push(row.with_span(span).with_depth(line.depth));
        }
        rows
    }

    fn source_row(&mut self, file: FileId, number: usize, inlined_from: Option<&str>) -> Row {
        // Nobody has to be told that a function was typed in some earlier input.
        let is_input = self.hir.kind(ModuleId::of_file(file)) == hir::ModuleKind::Input;
        let is_own = file == self.own_file || is_input;
        let source = self.file(file);
        let range = source.line_range(number);
        let place = match is_own {
            true => number.to_string(),
            false => format!("{}:{number}", printable(source.name(), MAX_CHARS)),
        };
        let code = printable(source.text()[range].trim(), MAX_CHARS);
        let text = match inlined_from {
            Some(function) => format!("# {place}, inlined from {function}: {code}"),
            None => format!("# {place}: {code}"),
        };
        Row::new("source", text).with_span(Span::new(file, range))
    }

    fn file(&mut self, file: FileId) -> &SourceFile {
        let read = || SourceFile::new(self.hir.file_name(file), self.hir.file_text(file));
        self.files.entry(file).or_insert_with(read)
    }
}

fn inlined_from(source: &SiteData) -> Option<&str> {
    // The top level of a module is a function with no name.
    (source.inlined_at.is_some() && !source.function.is_empty()).then_some(&source.function)
}

fn kind_name(kind: LineKind) -> &'static str {
    match kind {
        LineKind::Function => "function",
        LineKind::Label => "label",
        LineKind::Instruction => "instruction",
        LineKind::End => "end",
        LineKind::Data => "data",
        LineKind::Gap => "gap",
    }
}
