//! The files of a workspace, and the loader through which a program reads them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hir::{DECLARATIONS_SUFFIX, Dialect, Loader, Parsed, Source};

use crate::analysis::file_of;
use crate::programs::{Importer, Imports, find_imports};

#[derive(Clone, Default)]
pub(crate) struct Files(pub(crate) BTreeMap<PathBuf, File>);

#[derive(Clone, PartialEq)]
pub(crate) enum File {
    Missing,
    /// With the reason.
    Unreadable(String),
    /// Another name for the file at this path.
    Link(PathBuf),
    Text(Arc<Parsed>, Imports),
}

impl Files {
    pub(crate) fn get(&self, path: &Path) -> &File {
        self.0.get(path).unwrap_or(&File::Missing)
    }

    /// The real path that a path leads to.
    pub(crate) fn follow<'a>(&'a self, path: &'a Path) -> &'a Path {
        match self.get(path) {
            File::Link(real_path) => real_path,
            File::Missing | File::Unreadable(_) | File::Text(..) => path,
        }
    }

    /// The file that `path` would be with this text.
    pub(crate) fn parse(&self, path: &Path, text: Arc<str>) -> File {
        let dialect = dialect_of(path, &text);
        let parsed = match self.get(path) {
            file @ File::Text(earlier, _) if *earlier.text() == text => return file.clone(),
            File::Text(earlier, _) => earlier.revise(dialect, text),
            File::Missing | File::Unreadable(_) | File::Link(_) => Parsed::new(dialect, text),
        };
        let imports = match dialect {
            Dialect::Script => find_imports(&parsed),
            Dialect::Declarations => Imports::new(),
        };
        File::Text(Arc::new(parsed), imports)
    }

    /// The `*.d.eld` files that stand in for the host of a program, each file once.
    pub(crate) fn declarations(&self, entry: &Path, folders: &[PathBuf]) -> Vec<&Path> {
        let is_named_so = |path: &&Path| {
            let is_hidden = || {
                path.file_name()
                    .is_some_and(|it| it.as_encoded_bytes()[0] == b'.')
            };
            let bytes = path.as_os_str().as_encoded_bytes();
            bytes.ends_with(DECLARATIONS_SUFFIX.as_bytes()) && (*path == entry || !is_hidden())
        };
        let named: Vec<_> = self
            .0
            .keys()
            .map(PathBuf::as_path)
            .filter(is_named_so)
            .collect();
        let mut found: Vec<&Path> = Vec::new();
        for folder in folders {
            for &path in named.iter().filter(|it| it.parent() == Some(folder)) {
                let is_new = found.iter().all(|it| self.follow(it) != self.follow(path));
                if is_new && self.may_be_declarations(path) {
                    found.push(path);
                }
            }
        }
        found
    }

    fn may_be_declarations(&self, path: &Path) -> bool {
        match self.get(self.follow(path)) {
            File::Text(parsed, _) if parsed.dialect() == Dialect::Declarations => true,
            // A link may lead to a file whose own name says nothing.
            File::Text(parsed, _) if self.follow(path) != path => {
                dialect_of(path, parsed.text()) == Dialect::Declarations
            }
            File::Unreadable(_) => true,
            File::Text(..) | File::Missing | File::Link(_) => false,
        }
    }

    /// Every path that leads to a file, with what that file imports.
    pub(crate) fn importers(&self) -> impl Iterator<Item = (&Path, Importer<'_>)> {
        self.0.keys().filter_map(|path| {
            let real_path = self.follow(path);
            let imports: &[_] = match self.get(real_path) {
                File::Text(_, imports) => imports,
                File::Unreadable(_) => &[],
                File::Missing | File::Link(_) => return None,
            };
            Some((path.as_path(), Importer { real_path, imports }))
        })
    }
}

/// Loads the files of one program, and keeps those that it has looked for.
pub(crate) struct FileLoader<'a> {
    files: &'a Files,
    /// The folders that imports are found from, in the order that they are tried.
    folders: &'a [PathBuf],
    pub(crate) read: Files,
    declarations: Vec<Result<Source, String>>,
}

impl<'a> FileLoader<'a> {
    pub(crate) fn new(files: &'a Files, folders: &'a [PathBuf], declarations: &[PathBuf]) -> Self {
        let mut loader = Self {
            files,
            folders,
            read: Files::default(),
            declarations: Vec::new(),
        };
        let read = declarations.iter().map(|it| loader.read(it));
        loader.declarations = read.filter_map(Result::transpose).collect();
        loader
    }

    /// A source is named by its real path, so a place in it is the same place in every program.
    pub(crate) fn read(&mut self, path: &Path) -> Result<Option<Source>, String> {
        let real_path = self.files.follow(path);
        for path in [path, real_path] {
            let file = self.files.get(path).clone();
            self.read.0.insert(path.to_owned(), file);
        }
        match self.files.get(real_path) {
            File::Text(parsed, _) => Ok(Some(source_of(real_path, Arc::clone(parsed.text())))),
            File::Unreadable(reason) => Err(reason.clone()),
            File::Missing | File::Link(_) => Ok(None),
        }
    }
}

impl Loader for FileLoader<'_> {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        for folder in self.folders {
            if let Some(source) = self.read(&file_of(folder, path.iter().copied()))? {
                return Ok(Some(source));
            }
        }
        Ok(None)
    }

    fn declarations(&mut self) -> Vec<Result<Source, String>> {
        self.declarations.clone()
    }

    fn parsed(&self, source: &Source) -> Option<&Parsed> {
        match self.files.get(Path::new(&source.name)) {
            File::Text(parsed, _) if Arc::ptr_eq(parsed.text(), &source.text) => Some(parsed),
            _ => None,
        }
    }
}

/// Whether a file is a script or a host's declarations.
pub fn dialect_of(path: &Path, text: &str) -> Dialect {
    hir::dialect_of(&path.to_string_lossy(), text)
}

pub(crate) fn source_of(path: &Path, text: Arc<str>) -> Source {
    let name = path.to_string_lossy().into_owned();
    Source { name, text }
}
