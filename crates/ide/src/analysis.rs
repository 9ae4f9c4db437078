//! One program, checked: an entry file and all that it imports.

use std::path::{Path, PathBuf};

use diagnostics::{Diagnostic, FileId, Span};
use hir::{BodyId, Loader, ModuleId, Program, Source};
use rustc_hash::FxHashMap;
use syntax::TextRange;
use types::{Addition, CheckedProgram, Db};

use crate::files::{Contents, FileLoader, Files};

/// The first module after those of the library.
const ENTRY: ModuleId = ModuleId(library::FILES.len() as u32);

pub struct Analysis {
    entry: PathBuf,
    folders: Vec<PathBuf>,
    library_folder: PathBuf,
    program: CheckedProgram,
    modules: FxHashMap<PathBuf, ModuleId>,
    diagnostics: Vec<Diagnostic>,
    /// Each path that was read, with what was there.
    reads: Vec<(PathBuf, Contents)>,
}

/// A range of a file, which means the same in every analysis.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: PathBuf,
    pub range: TextRange,
}

impl Analysis {
    /// Checks the loader's program, which is quicker the more it has in common with `earlier`.
    pub(crate) fn new(
        mut loader: FileLoader<'_>,
        library_folder: &Path,
        earlier: Option<&Self>,
    ) -> Self {
        let source = loader.entry_source();
        let (program, addition) = match earlier {
            Some(earlier) => earlier.program.revise(source, &mut loader),
            None => CheckedProgram::new().revise(source, &mut loader),
        };
        let path = |&module: &ModuleId| (program.hir().file_name(module.file()).into(), module);
        Self {
            entry: loader.entry.to_owned(),
            folders: loader.folders,
            library_folder: library_folder.to_owned(),
            modules: addition.added.run_order.iter().map(path).collect(),
            program,
            diagnostics: addition.diagnostics,
            reads: loader.reads,
        }
    }

    /// Whether every path that it has read still leads to the same contents.
    pub(crate) fn is_current(&self, files: &Files) -> bool {
        let mut reads = self.reads.iter();
        reads.all(|(path, contents)| files.read(path) == *contents)
    }

    pub fn db(&self) -> Db<'_> {
        self.program.db()
    }

    /// The errors and warnings of all its files.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The bodies whose types the latest change made it infer again.
    pub fn rechecked(&self) -> &[BodyId] {
        self.program.rechecked()
    }

    pub(crate) fn entry(&self) -> &Path {
        &self.entry
    }

    /// The folders that imports are found from, in the order that they are tried.
    pub(crate) fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// Checks the same files again, each with the text that `edit` makes of its own.
    pub(crate) fn revise(
        &self,
        edit: impl FnMut(ModuleId, &str) -> String,
    ) -> (CheckedProgram, Addition) {
        let old = self.program.hir();
        let mut loader = EditedFiles { old, edit };
        self.program.revise(loader.source(ENTRY), &mut loader)
    }

    pub fn module(&self, path: &Path) -> Option<ModuleId> {
        let in_library = || {
            let name = path
                .strip_prefix(&self.library_folder)
                .ok()?
                .with_extension("");
            let name: Vec<_> = name.iter().map(|part| part.to_string_lossy()).collect();
            self.program.hir().library_module(&name.join("::"))
        };
        in_library().or_else(|| self.modules.get(path).copied())
    }

    /// A library file is said to lie in the workspace's library folder.
    pub fn path(&self, file: FileId) -> PathBuf {
        let name = self.program.hir().file_name(file);
        match self.program.hir().is_library(file) {
            true => file_of(&self.library_folder, name.split("::")),
            false => name.into(),
        }
    }

    pub fn location(&self, span: Span) -> Location {
        Location {
            path: self.path(span.file),
            range: span.range,
        }
    }
}

/// Gives each import the file that it led to in an older program.
struct EditedFiles<'a, F> {
    old: &'a Program,
    edit: F,
}

impl<F: FnMut(ModuleId, &str) -> String> EditedFiles<'_, F> {
    fn source(&mut self, module: ModuleId) -> Source {
        Source {
            name: self.old.file_name(module.file()).to_owned(),
            text: (self.edit)(module, self.old.file_text(module.file())).into(),
        }
    }
}

impl<F: FnMut(ModuleId, &str) -> String> Loader for EditedFiles<'_, F> {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        Ok(self
            .old
            .file_module(&path.join("::"))
            .map(|module| self.source(module)))
    }
}

/// The file of the module `a::b`, for a program whose entry is in `folder`.
pub fn file_of<'a>(folder: &Path, module: impl IntoIterator<Item = &'a str>) -> PathBuf {
    folder
        .join(PathBuf::from_iter(module))
        .with_extension("eld")
}
