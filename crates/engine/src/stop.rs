//! Turns the failure of a run into a diagnostic with a call trace.

use std::collections::HashMap;
use std::io;
use std::time::Duration;

use diagnostics::{Diagnostic, Report, SourceFile, Span};
use hir::ModuleId;
use mir::SiteData;
use runtime::{Failure, FailureKind, Limits};
use types::CheckedProgram;

use crate::Module;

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
    /// The failure of a run as a diagnostic, with its whole call trace. It blames the innermost
    /// place outside the library, or else the start of `origin`.
    pub fn explain<'a>(
        program: &CheckedProgram,
        module: &'a Module,
        limits: Limits,
        origin: ModuleId,
        failure: &Failure,
    ) -> (Self, Vec<Frame<'a>>) {
        Self::explain_trace(program, module.trace(failure), limits, origin, failure)
    }

    /// As [`explain`](Self::explain), given the sites that the failure's trace stands for.
    pub(crate) fn explain_trace<'a>(
        program: &CheckedProgram,
        trace: impl Iterator<Item = &'a SiteData>,
        limits: Limits,
        origin: ModuleId,
        failure: &Failure,
    ) -> (Self, Vec<Frame<'a>>) {
        let frames = frames(program.hir(), trace, failure, limits);
        let fallback = Span::new(origin.file(), Default::default());
        (
            Self::from_failure(program, &frames, failure, limits, fallback),
            frames,
        )
    }

    fn from_failure(
        program: &CheckedProgram,
        frames: &[Frame<'_>],
        failure: &Failure,
        limits: Limits,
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

        let span = frames.first().map_or(fallback, |frame| frame.span);
        let mut diagnostic = Diagnostic::new(kind.code(), kind.to_string(), span);
        if frames.len() > 1 {
            diagnostic = diagnostic.with_note(trace(program.hir(), frames));
        }
        if *kind == FailureKind::Depth && calls(frames) < limits.depth {
            diagnostic = diagnostic.with_note(shortfall(failure, limits));
        }
        if let Some(error) = failure.lost_write() {
            diagnostic = diagnostic.with_note(format!("a write has failed as well: {error}"));
        }
        diagnostic.help.extend(kind.help().map(str::to_owned));
        wrap(program.report(vec![diagnostic]))
    }

    /// The compiler was stopped, or met a bug, while it worked on this text.
    pub(crate) fn while_compiling(name: &str, text: &str, failure: &Failure) -> Self {
        let kind = failure.kind();
        let mut diagnostic = Diagnostic::new(kind.code(), kind.to_string(), Span::default())
            .with_note("this happened while the code was being compiled, so none of it has run");
        diagnostic.help.extend(kind.help().map(str::to_owned));
        // The report shows only the first line, and a copy of a huge text would take long.
        let start = &text[..text.floor_char_boundary(1024)];
        let report = Report::new(vec![diagnostic], |_| (name, start));
        match kind {
            FailureKind::Interrupt => Self::Interrupted(report),
            _ => Self::Error(report),
        }
    }

    /// Its diagnostics, which every stop of the compiler has.
    pub fn into_report(self) -> Option<Report> {
        match self {
            Self::Error(report) | Self::Interrupted(report) => Some(report),
            Self::Exit(_) | Self::Output(_) => None,
        }
    }

    pub fn is_timeout(&self) -> bool {
        self.has_code_of(&FailureKind::Time {
            limit: Duration::ZERO,
        })
    }

    pub fn is_out_of_memory(&self) -> bool {
        self.has_code_of(&FailureKind::OutOfMemory)
    }

    /// Whether it is a bug in Eldiro.
    pub fn is_internal(&self) -> bool {
        self.has_code_of(&FailureKind::Internal {
            message: String::new(),
        })
    }

    /// Whether it is an error of the same kind.
    pub fn has_code_of(&self, kind: &FailureKind) -> bool {
        let has_code =
            |report: &Report| report.diagnostics().iter().any(|it| it.code == kind.code());
        matches!(self, Self::Error(report) if has_code(report))
    }
}

fn frames<'a>(
    hir: &hir::Program,
    trace: impl Iterator<Item = &'a SiteData>,
    failure: &Failure,
    limits: Limits,
) -> Vec<Frame<'a>> {
    let mut frames: Vec<Frame<'a>> = Vec::new();
    for site in trace {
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
    if *failure.kind() == FailureKind::Depth {
        cut_to_depth(&mut frames, limits.depth);
    }
    frames
}

fn calls(frames: &[Frame<'_>]) -> usize {
    frames.iter().map(|frame| frame.count).sum()
}

/// An inlined call is not counted as it is made, so a recursion may get past the limit before it is
/// stopped. The trace ends at the call that went past it.
fn cut_to_depth(frames: &mut Vec<Frame<'_>>, depth: usize) {
    let mut excess = calls(frames).saturating_sub(depth.max(1));
    frames.retain_mut(|frame| {
        let cut = excess.min(frame.count);
        (excess, frame.count) = (excess - cut, frame.count - cut);
        frame.count > 0
    });
}

/// Why the trace of a stack overflow has fewer calls than the limit allows.
fn shortfall(failure: &Failure, limits: Limits) -> String {
    let limit = limits.depth;
    match failure.trace().len() < limit {
        true => format!("the limit is {limit} calls, but these have used up the stack's memory"),
        false => format!("the limit of {limit} calls also counts those inside the library"),
    }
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
    let hidden = calls(hidden);
    text.extend(innermost.iter().map(&mut line));
    text += &format!("\n  … {hidden} more calls …");
    text.extend(outermost.iter().map(line));
    text
}
