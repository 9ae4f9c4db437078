//! Turns the failure of a run into a diagnostic with a call trace.

use std::collections::HashMap;
use std::io;

use diagnostics::{Diagnostic, Report, SourceFile, Span};
use runtime::{Failure, FailureKind};

/// A longer trace shows this many of its innermost and of its outermost lines.
const INNERMOST_LINES: usize = 8;
const OUTERMOST_LINES: usize = 4;

/// Why code did not run to its end.
#[derive(Debug)]
pub enum Stop {
    /// It does not compile, or it failed.
    Error(Report),
    Interrupted(Report),
    /// It called `exit`.
    Exit(i32),
    /// Its output cannot be written.
    Output(io::Error),
}

/// One line of a trace: a place in the user's code, and how many calls in a row were there.
pub struct Frame<'a> {
    /// Empty at the top level.
    pub function: &'a str,
    pub span: Span,
    pub count: usize,
}

impl Stop {
    /// Blames the innermost place outside the library, or else `fallback`.
    pub(crate) fn from_failure(
        hir: &hir::Program,
        mir: &mir::Program,
        failure: &Failure,
        fallback: Span,
    ) -> Self {
        let kind = failure.kind();
        let wrap = match kind {
            FailureKind::Exit(code) => return Self::Exit(*code),
            FailureKind::ClosedPipe => return Self::Output(io::ErrorKind::BrokenPipe.into()),
            FailureKind::Output { cause } => return Self::Output(io::Error::other(cause.clone())),
            FailureKind::Interrupt => Self::Interrupted,
            _ => Self::Error,
        };

        let frames = frames(hir, mir, failure);
        let span = frames.first().map_or(fallback, |frame| frame.span);
        let mut diagnostic = Diagnostic::new(kind.code(), kind.to_string(), span);
        if frames.len() > 1 {
            diagnostic = diagnostic.with_note(trace(hir, &frames));
        }
        diagnostic.help.extend(kind.help().map(str::to_owned));
        wrap(report(hir, vec![diagnostic]))
    }
}

pub(crate) fn report(hir: &hir::Program, diagnostics: Vec<Diagnostic>) -> Report {
    Report::new(diagnostics, |file| {
        (hir.file_name(file), hir.file_text(file))
    })
}

pub(crate) fn frames<'a>(
    hir: &hir::Program,
    mir: &'a mir::Program,
    failure: &Failure,
) -> Vec<Frame<'a>> {
    let mut frames: Vec<Frame<'a>> = Vec::new();
    for site in failure
        .trace()
        .iter()
        .flat_map(|&(function, site)| mir[function].trace(site))
    {
        let Some(span) = site.span.filter(|span| !hir.is_library(span.file)) else {
            continue;
        };
        match frames.last_mut() {
            Some(last) if last.span == span => last.count += 1,
            _ => frames.push(Frame {
                function: &site.function,
                span,
                count: 1,
            }),
        }
    }
    frames
}

fn trace(hir: &hir::Program, frames: &[Frame<'_>]) -> String {
    let mut files = HashMap::new();
    let mut line = |frame: &Frame<'_>| {
        let Span { file, range } = frame.span;
        let file = files
            .entry(file)
            .or_insert_with(|| SourceFile::new(hir.file_name(file), hir.file_text(file)));
        let location = file.location(range.start());
        match (frame.function, frame.count) {
            ("", _) => format!("\n  at {location}"),
            (name, 1) => format!("\n  at {location}, in `{name}`"),
            (name, count) => format!("\n  at {location}, in `{name}` ({count} times)"),
        }
    };

    let mut text = "call trace, innermost first:".to_owned();
    if frames.len() <= INNERMOST_LINES + OUTERMOST_LINES + 1 {
        text.extend(frames.iter().map(line));
        return text;
    }
    let (innermost, rest) = frames.split_at(INNERMOST_LINES);
    let (hidden, outermost) = rest.split_at(rest.len() - OUTERMOST_LINES);
    let hidden: usize = hidden.iter().map(|frame| frame.count).sum();
    text.extend(innermost.iter().map(&mut line));
    text += &format!("\n  … {hidden} more calls …");
    text.extend(outermost.iter().map(line));
    text
}
