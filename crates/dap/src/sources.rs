//! Between the program's files and positions, and the client's sources, lines and columns.

use std::collections::HashMap;
use std::fs;
use std::path::{self, Component, Path, PathBuf};

use diagnostics::FileId;
use engine::debugger::{Debugger, Position};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use crate::request::Answer;

/// What a client says in `initialize` about how it counts and names.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Conventions {
    lines_start_at1: Option<bool>,
    columns_start_at1: Option<bool>,
    path_format: Option<String>,
}

/// A file as a client names it. A reference goes before a path.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Source {
    path: Option<String>,
    source_reference: Option<u32>,
}

#[derive(Deserialize)]
pub(crate) struct SourceArguments {
    source: Option<Source>,
    #[serde(flatten)]
    of_old_clients: Source,
}

#[derive(Default)]
pub(crate) struct Sources {
    pub(crate) conventions: Conventions,
    /// The program's own files, by their paths without symbolic links.
    by_real_path: HashMap<PathBuf, FileId>,
    /// The path by which the client knows each of those. By another it would open the file again.
    paths: HashMap<FileId, PathBuf>,
    /// The text that was compiled, for those and for the library's files that the client has seen.
    texts: HashMap<FileId, String>,
}

impl Sources {
    pub(crate) fn add_program(&mut self, debugger: &Debugger<'_>) {
        let hir = debugger.hir();
        for file in debugger.files() {
            let path = absolute(hir.file_name(file).as_ref());
            self.by_real_path.insert(real_path(&path), file);
            self.paths.insert(file, path);
            self.texts.insert(file, hir.file_text(file).to_owned());
        }
    }

    /// The file that a client means. From now on that file goes by this path.
    pub(crate) fn resolve(&mut self, source: &Source) -> Result<FileId, &'static str> {
        let file = match (source.reference(), source.path()) {
            (Some(reference), _) => Some(FileId(reference - 1)),
            (None, Some(path)) => {
                let file = self.by_real_path.get(&real_path(&path)).copied();
                self.paths.extend(file.map(|file| (file, absolute(&path))));
                file
            }
            (None, None) => None,
        };
        let file = file.filter(|file| self.texts.contains_key(file));
        file.ok_or("this file is not part of the program")
    }

    pub(crate) fn content(&mut self, arguments: SourceArguments) -> Answer {
        let source = match arguments.of_old_clients.reference() {
            Some(_) => arguments.of_old_clients,
            None => arguments.source.unwrap_or_default(),
        };
        let file = self.resolve(&source)?;
        Ok(json!({ "content": self.texts[&file] }))
    }

    pub(crate) fn describe(&mut self, hir: &hir::Program, file: FileId) -> Value {
        let Some(path) = self.paths.get(&file) else {
            let text = || hir.file_text(file).to_owned();
            self.texts.entry(file).or_insert_with(text);
            // A client chooses its colours by the extension.
            let name = format!("{}.eld", hir.file_name(file).replace("::", "/"));
            return json!({ "name": name, "sourceReference": file.0 + 1, "origin": "library" });
        };
        let wants_uri = self.conventions.path_format.as_deref() == Some("uri");
        let uri = Url::from_file_path(path).ok().filter(|_| wants_uri);
        json!({
            "name": path.file_name().unwrap_or_default().to_string_lossy(),
            "path": uri.map_or_else(|| path.display().to_string(), String::from),
        })
    }
}

impl Conventions {
    /// Our number for a line of the client's.
    pub(crate) fn own_line(&self, line: i64) -> Option<usize> {
        let index = usize::try_from(line).ok()?.checked_sub(self.first_line())?;
        Some(index + 1)
    }

    pub(crate) fn line(&self, position: &Position) -> usize {
        position.line - 1 + self.first_line()
    }

    /// The protocol counts UTF-16 code units, and a position counts characters.
    pub(crate) fn column(&self, hir: &hir::Program, position: &Position) -> usize {
        let span = position.span;
        let before = &hir.file_text(span.file)[..span.range.start().into()];
        let on_line = before.chars().rev().take(position.column - 1);
        let first_column = usize::from(self.columns_start_at1.unwrap_or(true));
        first_column + on_line.map(char::len_utf16).sum::<usize>()
    }

    fn first_line(&self) -> usize {
        self.lines_start_at1.unwrap_or(true).into()
    }
}

impl Source {
    pub(crate) fn is_same_file(&self, other: &Self) -> bool {
        let real = |source: &Self| source.path().map(|path| real_path(&path));
        match (self.reference(), other.reference()) {
            (None, None) => self == other || real(self) == real(other),
            (ours, theirs) => ours == theirs,
        }
    }

    fn reference(&self) -> Option<u32> {
        self.source_reference.filter(|&reference| reference > 0)
    }

    fn path(&self) -> Option<PathBuf> {
        self.path.as_deref().map(parse_path)
    }
}

/// Takes a URI as well as a path, whichever the client has said that it sends.
pub(crate) fn parse_path(text: &str) -> PathBuf {
    let uri = Url::parse(text).ok().filter(|uri| uri.scheme() == "file");
    let path = uri.and_then(|uri| uri.to_file_path().ok());
    path.unwrap_or_else(|| text.into())
}

/// Symbolic links stay, unless there is a `..`, which only the file system can resolve.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let goes_up = path.components().any(|it| it == Component::ParentDir);
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if goes_up => real_path(folder).join(name),
        _ => path,
    }
}

fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
