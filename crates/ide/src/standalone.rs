//! One file of a program as the entry of its own, which is how `eldiro show` takes a file.

use std::path::Path;

use hir::{Loader, ModuleId, Source};

use crate::Analysis;
use crate::files::{FileLoader, source_of};

impl Analysis {
    /// What a compiler needs to check a module afresh: its text, and a loader that finds imports and
    /// the host's declarations as this program does. A file of the library cannot stand alone.
    ///
    /// Files are named from the program's folder, as they are for a command that is run there.
    pub fn standalone(&self, module: ModuleId) -> Option<(Source, impl Loader + Send)> {
        let (hir, file) = (self.db().hir, module.file());
        if hir.is_library(file) {
            return None;
        }
        let loader = RelativeLoader {
            files: FileLoader::new(&self.files, &self.folders, &self.declaration_files),
            folder: self.folders.last()?,
        };
        let source = source_of(&self.path(file), hir.file_text(file).into());
        Some((loader.renamed(source), loader))
    }
}

struct RelativeLoader<'a> {
    files: FileLoader<'a>,
    folder: &'a Path,
}

impl RelativeLoader<'_> {
    fn renamed(&self, source: Source) -> Source {
        match Path::new(&source.name).strip_prefix(self.folder) {
            Ok(path) => source_of(path, source.text),
            Err(_) => source,
        }
    }
}

impl Loader for RelativeLoader<'_> {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        Ok(self.files.load(path)?.map(|it| self.renamed(it)))
    }

    fn declarations(&mut self) -> Vec<Result<Source, String>> {
        let all = self.files.declarations().into_iter();
        all.map(|source| Ok(self.renamed(source?))).collect()
    }
}
