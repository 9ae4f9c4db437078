//! Reads the place that follows `break` or `list`.
//!
//! ```text
//! 12                    a line of the file that was last looked at
//! geo/shapes.eld:12     a line of that file, which is also `shapes.eld`, `shapes` and `geo::shapes`
//! <input 2>:3           a line of a REPL input, which is also `input 2`
//! Circle::area          a function, which is also `shapes.eld:Circle::area`
//! "adds up"             a test, which is also `test "adds up"`
//! ```

use std::path::{Component, Path};

use diagnostics::FileId;
use engine::debugger::Location;
use hir::{ModuleId, Program};
use observation::counted;

use super::listing::line_count;
use super::{Interpreter, Result, refusal};

/// An error names no more files than this.
const MAX_NAMED_FILES: usize = 8;

pub(super) enum Place {
    Line(FileId, usize),
    Function(String),
}

impl Place {
    pub(super) fn location(&self) -> Location<'_> {
        match self {
            Self::Line(file, line) => Location::Line(*file, *line),
            Self::Function(name) => Location::Function(name),
        }
    }
}

impl Interpreter<'_> {
    pub(super) fn parse_place(&mut self, text: &str) -> Result<Place> {
        if let Some(name) = unquoted(text.strip_prefix("test ").unwrap_or(text).trim_start()) {
            return Ok(Place::Function(name.to_owned()));
        }
        let (file, rest) = match split_file(text) {
            Some((name, rest)) => (Some(self.find_file(name)?), rest),
            None => (None, text),
        };
        if rest.is_empty() || rest.ends_with(".eld") {
            return Err(refusal("a place in a file is written as `FILE:LINE`"));
        }
        if !rest.bytes().all(|byte| byte.is_ascii_digit()) {
            let module = file.map(|it| self.debugger.hir().module_path(ModuleId::of_file(it)));
            return Ok(Place::Function(match module {
                None | Some("") => rest.to_owned(),
                Some(module) => format!("{module}::{rest}"),
            }));
        }

        let may_mean_another_file = file.is_none() && self.debugger.files().len() > 1;
        let file = file.unwrap_or(self.file);
        let source = self.source(file);
        let count = line_count(source);
        match rest.parse() {
            Ok(0) => Err(refusal("lines are counted from 1")),
            Ok(line) if line <= count => Ok(Place::Line(file, line)),
            _ => {
                let (name, lines) = (source.name(), counted(count, "line"));
                let hint = match may_mean_another_file {
                    true => "; `FILE:LINE` is a line of another file",
                    false => "",
                };
                Err(refusal(format!("`{name}` has only {lines}{hint}")))
            }
        }
    }

    fn find_file(&self, name: &str) -> Result<FileId> {
        let name = unquoted(name).unwrap_or(name);
        let hir = self.debugger.hir();
        // A REPL may have loaded a file twice, and then the later one is meant.
        let mut files = self.debugger.files();
        files.sort_by_key(|&file| (hir.file_name(file), std::cmp::Reverse(file)));
        files.dedup_by_key(|file| hir.file_name(*file));

        let best_fit = files.iter().filter_map(|&file| fit(hir, file, name)).max();
        let Some(best_fit) = best_fit else {
            let in_library = hir.library_module(name).map(ModuleId::file);
            return in_library.ok_or_else(|| {
                let names = file_names(hir, &files);
                refusal(format!("the program has no file `{name}`; it has {names}"))
            });
        };
        files.retain(|&file| fit(hir, file, name) == Some(best_fit));
        match files[..] {
            [file] => Ok(file),
            _ => {
                let names = file_names(hir, &files);
                Err(refusal(format!("`{name}` could be any of {names}")))
            }
        }
    }
}

/// How well a name fits a file, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// It is the end of the file's path.
    Shortened,
    /// It has further folders in front of the file's path, and agrees in so many parts.
    Lengthened(usize),
    Exact,
}

fn fit(hir: &Program, file: FileId, name: &str) -> Option<Fit> {
    let file_name = hir.file_name(file);
    let (own, given) = (path_parts(file_name), path_parts(name));
    if given.is_empty() {
        None
    } else if own == given
        || name == file_name.trim_matches(['<', '>'])
        || given.join("::") == hir.module_path(ModuleId::of_file(file))
    {
        Some(Fit::Exact)
    } else if given.ends_with(&own) {
        Some(Fit::Lengthened(own.len()))
    } else {
        own.ends_with(&given).then_some(Fit::Shortened)
    }
}

/// `../geo/shapes.eld` is `geo` and `shapes`.
fn path_parts(path: &str) -> Vec<&str> {
    let parts = Path::new(path.strip_suffix(".eld").unwrap_or(path)).components();
    let names = parts.filter_map(|part| match part {
        Component::Normal(name) => name.to_str(),
        _ => None,
    });
    names.collect()
}

/// Splits at the last colon that is not half of a `::`.
fn split_file(text: &str) -> Option<(&str, &str)> {
    let splits = text.rmatch_indices(':');
    let mut splits = splits.map(|(at, _)| (&text[..at], &text[at + 1..]));
    let (file, rest) =
        splits.find(|(file, rest)| !file.ends_with(':') && !rest.starts_with(':'))?;
    Some((file.trim_end(), rest.trim_start()))
}

fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.strip_suffix('"')
}

fn file_names(hir: &Program, files: &[FileId]) -> String {
    let named = files.iter().take(MAX_NAMED_FILES);
    let mut names = Vec::from_iter(named.map(|&file| format!("`{}`", hir.file_name(file))));
    if files.len() > MAX_NAMED_FILES {
        names.push(format!("and {} more", files.len() - MAX_NAMED_FILES));
    }
    names.join(", ")
}
