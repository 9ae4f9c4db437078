//! The files of a workspace, and the loader through which a program reads them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hir::{Loader, Parsed, Source};

use crate::Text;
use crate::analysis::file_of;
use crate::programs::{Importer, Imports, find_imports, import_folders};

#[derive(Default)]
pub(crate) struct Files(pub(crate) BTreeMap<PathBuf, File>);

pub(crate) enum File {
    Missing,
    /// With the reason.
    Unreadable(String),
    /// Another name for the file at this path.
    Link(PathBuf),
    Text(Parsed, Imports),
}

/// What a path leads to: the real path, and the contents if there is such a file.
pub(crate) type Contents = (PathBuf, Option<Text>);

/// Loads the files of one program, and records what it reads.
pub(crate) struct FileLoader<'a> {
    files: &'a Files,
    pub(crate) entry: &'a Path,
    pub(crate) folders: Vec<PathBuf>,
    /// A text that takes the place of the file at a real path.
    edit: Option<(&'a Path, &'a str)>,
    pub(crate) reads: Vec<(PathBuf, Contents)>,
}

impl File {
    pub(crate) fn new(parsed: Parsed) -> Self {
        let imports = find_imports(&parsed);
        Self::Text(parsed, imports)
    }

    pub(crate) fn target(&self) -> Option<&Path> {
        match self {
            Self::Link(target) => Some(target),
            Self::Missing | Self::Unreadable(_) | Self::Text(..) => None,
        }
    }

    pub(crate) fn imports(&self) -> Option<&[Vec<String>]> {
        match self {
            Self::Text(_, imports) => Some(imports),
            Self::Unreadable(_) => Some(&[]),
            Self::Missing | Self::Link(_) => None,
        }
    }
}

impl Files {
    /// The real path and the file that a path leads to.
    pub(crate) fn follow<'a>(&'a self, path: &'a Path) -> (&'a Path, &'a File) {
        let real_path = self.0.get(path).and_then(File::target).unwrap_or(path);
        (real_path, self.0.get(real_path).unwrap_or(&File::Missing))
    }

    pub(crate) fn read(&self, path: &Path) -> Contents {
        let (real_path, file) = self.follow(path);
        let text = match file {
            File::Text(parsed, _) => Some(Ok(Arc::clone(parsed.text()))),
            File::Unreadable(reason) => Some(Err(reason.clone())),
            File::Missing | File::Link(_) => None,
        };
        (real_path.to_owned(), text)
    }

    /// Every path that leads to a file, with what that file imports.
    pub(crate) fn importers(&self) -> impl Iterator<Item = (&Path, Importer<'_>)> {
        self.0.keys().filter_map(|path| {
            let (real_path, file) = self.follow(path);
            let imports = file.imports()?;
            Some((path.as_path(), Importer { real_path, imports }))
        })
    }

    pub(crate) fn loader<'a>(&'a self, entry: &'a Path) -> FileLoader<'a> {
        FileLoader {
            files: self,
            entry,
            folders: import_folders(entry, self.follow(entry).0),
            edit: None,
            reads: Vec::new(),
        }
    }
}

impl<'a> FileLoader<'a> {
    pub(crate) fn with_edit(mut self, real_path: &'a Path, text: &'a str) -> Self {
        self.edit = Some((real_path, text));
        self
    }

    /// An entry that cannot be read is taken to be empty.
    pub(crate) fn entry_source(&mut self) -> Source {
        let (name, text) = self.read(self.entry);
        let text = text.and_then(Result::ok).unwrap_or_default();
        Source { name, text }
    }

    /// A source is named by its real path, so a place in it is the same place in every program.
    fn read(&mut self, path: &Path) -> (String, Option<Text>) {
        let (real_path, text) = self.files.read(path);
        let name = real_path.to_string_lossy().into_owned();
        let edit = self.edit.filter(|&(edited, _)| edited == real_path);
        self.reads.push((path.into(), (real_path, text.clone())));
        (name, edit.map(|(_, text)| Ok(text.into())).or(text))
    }
}

impl Loader for FileLoader<'_> {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        for folder in self.folders.clone() {
            if let (name, Some(text)) = self.read(&file_of(&folder, path.iter().copied())) {
                return Ok(Some(Source { name, text: text? }));
            }
        }
        Ok(None)
    }

    fn parsed(&self, source: &Source) -> Option<&Parsed> {
        match self.files.0.get(Path::new(&source.name))? {
            File::Text(parsed, _) if *parsed.text() == source.text => Some(parsed),
            _ => None,
        }
    }
}
