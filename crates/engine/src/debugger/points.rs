//! The table of a program's sequence points, and the lines that they are on.

use std::cell::OnceCell;
use std::collections::HashMap;

use diagnostics::{FileId, SourceFile, Span};
use hir::ModuleId;
use mir::debug::DebugOp;
use mir::{FuncId, Program, Site, SiteData, StmtKind};

use crate::Unit;

pub(super) struct Points {
    /// By their numbers. Code that was never reached, or was taken back, leaves gaps.
    all: Vec<Option<Point>>,
    /// Only a test that is not wanted reaches a point with a greater number.
    wanted_count: u32,
    /// The texts that the program had before any expression was added to it.
    sources: Vec<OnceCell<SourceFile>>,
}

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) number: u32,
    pub(super) function: FuncId,
    pub(super) site: Site,
    pub(super) span: Span,
    pub(super) is_library: bool,
    pub(super) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Statement,
    /// Only a breakpoint stops there.
    Brace,
    /// The start of a loop whose body is on the same line. A breakpoint on that line is better in the body.
    OneLineLoop,
    /// The first statement of such a body, which a step stops at although it is further along the line.
    OneLineBody,
}

/// A statement or a call. Its line and its column count from 1, and the column counts characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub span: Span,
    pub line: usize,
    pub column: usize,
}

impl Points {
    pub(super) fn new(
        hir: &hir::Program,
        program: &Program,
        unit: &Unit,
        wanted_count: u32,
    ) -> Self {
        // A REPL runs some statements of earlier inputs again, which nobody has asked to debug.
        let is_replayed = |site: &SiteData, span: Span| {
            site.function.is_empty() && unit.copies().any(|it| it.file() == span.file)
        };
        let mut all = Vec::new();
        for (function, id) in program.functions.iter().zip(0..) {
            mir::walk(&function.body, |stmt| {
                if let StmtKind::Debug(DebugOp::Point(number)) = stmt.kind
                    && let site = &function.sites[stmt.site.index()]
                    && let Some(span) = site.span.filter(|&span| !is_replayed(site, span))
                {
                    all.resize(all.len().max(number as usize + 1), None);
                    all[number as usize] = Some(Point {
                        number,
                        function: FuncId(id),
                        site: stmt.site,
                        span,
                        is_library: hir.is_library(span.file),
                        role: match &hir.file_text(span.file)[span.range] {
                            "{" | "}" => Role::Brace,
                            _ => Role::Statement,
                        },
                    });
                }
            });
        }
        find_one_line_loops(hir, &mut all);
        Self {
            all,
            wanted_count,
            sources: vec![OnceCell::new(); hir.module_count()],
        }
    }

    pub(super) fn get(&self, number: u32) -> Option<Point> {
        *self.all.get(number as usize)?
    }

    /// In each function they are in the order that they were built.
    pub(super) fn iter(&self) -> impl Iterator<Item = Point> {
        self.all.iter().flatten().copied()
    }

    /// For each number, whether it is that of a point for which `test` holds.
    pub(super) fn select(&self, test: impl Fn(Point) -> bool) -> Vec<bool> {
        self.all.iter().map(|it| it.is_some_and(&test)).collect()
    }

    pub(super) fn is_wanted(&self, point: Point) -> bool {
        point.number < self.wanted_count
    }

    pub(super) fn source(&self, hir: &hir::Program, file: FileId) -> Option<&SourceFile> {
        let source = || SourceFile::new(hir.file_name(file), hir.file_text(file));
        Some(self.sources.get(file.0 as usize)?.get_or_init(source))
    }

    pub(super) fn position(&self, hir: &hir::Program, span: Span) -> Option<Position> {
        let diagnostics::Position { line, column } =
            self.source(hir, span.file)?.position(span.range.start());
        Some(Position { span, line, column })
    }

    pub(super) fn files(&self, hir: &hir::Program, first: ModuleId) -> Vec<FileId> {
        let mut files = vec![first.file()];
        for module in hir.own_modules() {
            let is_listed = files.iter().any(|&it| is_same_text(hir, it, module.file()));
            if !is_listed && !hir.is_for_debugger(module) {
                files.push(module.file());
            }
        }
        files
    }
}

/// A loop is known by its later points, which start where its first does. If it is on one line those are
/// dropped, as its body stops once for each iteration.
fn find_one_line_loops(hir: &hir::Program, all: &mut [Option<Point>]) {
    let mut firsts = HashMap::new();
    for number in 0..all.len() {
        let Some(Point { function, span, .. }) = all[number] else {
            continue;
        };
        let first = *firsts
            .entry((function, span.range.start()))
            .or_insert(number);
        let mut between = all[first..number].iter().flatten().skip(1);
        let is_body = |it: &&Point| it.function == function && it.role != Role::Brace;
        let Some(&body) = between.find(is_body) else {
            continue;
        };
        let whole = all[first].map_or(span, |it| it.span);
        if !hir.file_text(span.file)[whole.range].contains(['\n', '\r']) {
            all[number] = None;
            let body = body.number as usize;
            for (at, role) in [(first, Role::OneLineLoop), (body, Role::OneLineBody)] {
                let point = all[at].iter_mut().filter(|it| it.role != Role::OneLineLoop);
                point.for_each(|it| it.role = role);
            }
        }
    }
}

/// A REPL may add an input again, as a new module with the same text.
pub(super) fn is_same_text(hir: &hir::Program, first: FileId, second: FileId) -> bool {
    first == second
        || hir.file_name(first) == hir.file_name(second)
            && hir.file_text(first) == hir.file_text(second)
}
