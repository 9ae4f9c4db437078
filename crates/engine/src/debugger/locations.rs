//! Finding the sequence points that a line or the name of a function stands for.
//!
//! ```text
//! 1  fn area(shape) {        line 2, as the next that has a statement
//! 2      let sum = shape
//! 3          .sides()        line 2, where its statement starts
//! 4      # A comment.        line 5
//! 5      sum * 2
//! 6  }                       line 6, which is reached unless the function returns early
//! ```

use std::cmp::Reverse;
use std::collections::BTreeMap;

use diagnostics::{FileId, Span, TextRange, TextSize};
use hir::{BodyId, Definition, FunctionId, ModuleId, Owner, TraitId};
use mir::FuncId;

use super::expressions::reason;
use super::points::{Point, Role, is_same_text};
use super::{Debugger, Position, Refusal};

#[derive(Debug, Clone, Copy)]
pub enum Location<'a> {
    /// It counts from 1. A line on which no statement starts stands for the nearest that has one.
    Line(FileId, usize),
    /// `area`, `Circle::area`, `shapes::area` or the name of a test. It stands for all that fit.
    Function(&'a str),
}

/// What a location stands for. Code that nothing calls is not compiled, and has no points.
pub(super) struct Found {
    pub(super) span: Span,
    /// The best of each function comes first.
    pub(super) points: Vec<Point>,
}

impl Debugger<'_> {
    /// Where a breakpoint would be.
    pub fn locate(&self, location: Location<'_>) -> Result<Position, Refusal> {
        self.position_of(self.find(location)?.span)
    }

    pub(super) fn position_of(&self, span: Span) -> Result<Position, Refusal> {
        let position = self.points.position(self.hir(), span);
        position.ok_or_else(|| reason("that code is not part of the program"))
    }

    pub(super) fn find(&self, location: Location<'_>) -> Result<Found, Refusal> {
        match location {
            Location::Line(file, line) => self.find_line(file, line),
            Location::Function(name) => self.find_function(name.trim()),
        }
    }

    fn find_line(&self, file: FileId, line: usize) -> Result<Found, Refusal> {
        let hir = self.hir();
        let source =
            (self.points.source(hir, file)).ok_or_else(|| reason("there is no such file"))?;
        let last_line = source.position(TextSize::of(source.text())).line;
        if !(1..=last_line).contains(&line) {
            let (name, lines) = (source.name(), observation::counted(last_line, "line"));
            return Err(reason(format!(
                "there is no line {line} in `{name}`, which has {lines}"
            )));
        }
        let mut points = Vec::from_iter(self.points.iter());
        points.retain(|it| is_same_text(hir, it.span.file, file));
        points.sort_by_key(|it| it.span.range.start());

        let range = source.line_range(line);
        let code = source.text()[range].trim_start();
        let at = range.end() - TextSize::of(code);
        let starts_within =
            |range: TextRange| move |it: &&Point| range.contains(it.span.range.start());
        let function = self.function_around(file, at).filter(|_| !code.is_empty());
        if function.is_some_and(|it| points.iter().find(starts_within(it)).is_none()) {
            let span = Span::new(file, TextRange::new(at, range.end()));
            let points = Vec::new();
            return Ok(Found { span, points });
        }

        let (before, after) =
            points.split_at(points.partition_point(|it| it.span.range.start() < at));
        let next = after.first();
        let is_code = !code.starts_with('#') && code.contains(char::is_alphanumeric);
        let around = before
            .iter()
            .rfind(|it| is_code && it.span.range.contains(at));
        let around = around.filter(|it| {
            next.filter(starts_within(it.span.range.cover(range)))
                .is_none()
        });
        let next =
            next.filter(|next| function.is_none_or(|it| starts_within(it.cover(range))(next)));
        let Some(&Point { span, .. }) = around.or(next) else {
            let whole = if function.is_some() {
                "its function"
            } else {
                "its file"
            };
            return Err(reason(format!(
                "there is no statement from line {line} to the end of {whole}"
            )));
        };
        let range = source.line_range(source.position(span.range.start()).line);
        let mut points = Vec::from_iter(points.iter().filter(starts_within(range)).copied());
        points.sort_by_key(|it| matches!(it.role, Role::Brace | Role::OneLineLoop));
        Ok(Found { span, points })
    }

    /// The range of the innermost function or test that holds an offset.
    fn function_around(&self, file: FileId, at: TextSize) -> Option<TextRange> {
        let (hir, module) = (self.hir(), ModuleId::of_file(file));
        let is_default = |it: FunctionId| hir[it].kind == hir::FunctionKind::Default;
        let ranges = hir.bodies(module).into_iter().filter_map(|body| {
            let root = match body {
                BodyId::Script(_) => return None,
                BodyId::Function(function) if is_default(function) => return None,
                _ => hir.source_map(body).expr(hir.body(body).root),
            };
            let start = hir.body_range(body).start().min(root.start());
            Some(TextRange::new(start, root.end()))
        });
        ranges
            .filter(|it| it.contains(at))
            .min_by_key(|it| it.len())
    }

    /// The program's own functions hide those of the library.
    fn find_function(&self, name: &str) -> Result<Found, Refusal> {
        let mut firsts = BTreeMap::new();
        for point in self.points.iter() {
            firsts.entry(point.function).or_insert(point);
        }
        let declared = self.declarations_of(name);
        let named = firsts.into_values().filter(|it| {
            let entry = self.program[it.function].sites[0].span;
            entry.is_some_and(|it| declared.contains(&it))
                || self.is_called(it.function, it.span.file, name)
        });
        let (library, mut points): (Vec<_>, Vec<_>) = named.partition(|it| it.is_library);
        let uncalled = declared.first().copied();
        if points.is_empty() && uncalled.is_none() {
            points = library;
        }
        points.sort_by_key(|it| (Reverse(it.span.file), it.span.range.start()));
        match points.first().map(|it| it.span).or(uncalled) {
            Some(span) => Ok(Found { span, points }),
            None => Err(reason(format!(
                "the program has no function or test `{name}`, and calls none"
            ))),
        }
    }

    fn is_called(&self, function: FuncId, file: FileId, name: &str) -> bool {
        let own_name = self
            .function_info(function)
            .and_then(|it| it.own_name.as_ref());
        let author = own_name.unwrap_or(&self.program[function].sites[0].function);
        *author == format!("test {:?}", name.trim_matches('"'))
            || self.is_path_of(name, file, author)
    }

    /// Where the program declares the functions of this name, whether or not anything calls them. The
    /// method of an `impl` also has the name that its trait gives it.
    fn declarations_of(&self, name: &str) -> Vec<Span> {
        let (db, files) = (self.session.db(), self.files());
        let is_named = |&function: &FunctionId| {
            let of_trait = match db.hir[function].owner {
                Owner::Impl(owner) => db.hir[owner].trait_id(),
                _ => None,
            };
            let in_trait = |id: TraitId| {
                let method = format!("{}::{}", db.hir[id].name, db.hir[function].name);
                self.is_path_of(name, id.module.file(), &method)
            };
            self.is_path_of(name, function.module.file(), &db.function_name(function))
                || of_trait.is_some_and(in_trait)
        };
        let functions = (files.iter()).flat_map(|&file| db.hir.functions(ModuleId::of_file(file)));
        let span = |function| db.hir.span(Definition::Function(function));
        functions.filter(is_named).map(span).collect()
    }

    /// Whether `name` is some last segments of the path of a file's function.
    fn is_path_of(&self, name: &str, file: FileId, function: &str) -> bool {
        let module = self.hir().module_path(ModuleId::of_file(file));
        !function.is_empty() && format!("::{module}::{function}").ends_with(&format!("::{name}"))
    }
}
