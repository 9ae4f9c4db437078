//! One program, checked: an entry file and all that it imports.

use std::path::{Path, PathBuf};

use diagnostics::{Diagnostic, FileId, Span};
use hir::{BodyId, ModuleId};
use rustc_hash::FxHashMap;
use syntax::TextRange;
use types::{CheckedProgram, Db};

use crate::files::{FileLoader, Files, source_of};
use crate::programs::import_folders;

pub struct Analysis {
    pub(crate) entry: PathBuf,
    /// The folders that imports are found from, in the order that they are tried.
    pub(crate) folders: Vec<PathBuf>,
    library_folder: PathBuf,
    program: CheckedProgram,
    modules: FxHashMap<PathBuf, ModuleId>,
    diagnostics: Vec<Diagnostic>,
    /// The paths of the files that stand in for its host.
    pub(crate) declaration_files: Vec<PathBuf>,
    /// The files that were looked for, as they were then. It is out of date once one of them differs.
    pub(crate) files: Files,
}

/// A range of a file, which means the same in every analysis.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: PathBuf,
    pub range: TextRange,
}

impl Analysis {
    /// Checks a program, which is quicker the more it has in common with `earlier`.
    pub(crate) fn new(
        files: &Files,
        entry: &Path,
        library_folder: &Path,
        earlier: Option<&Self>,
    ) -> Self {
        let real_path = files.follow(entry);
        let folders = import_folders(entry, real_path);
        let declaration_files = files.declarations(entry, &folders).into_iter();
        let declaration_files = Vec::from_iter(declaration_files.map(Path::to_owned));
        let mut loader = FileLoader::new(files, &folders, &declaration_files);
        // The host's modules come first, so a change among them may give every other a new id.
        let earlier = earlier.filter(|it| it.has_the_host_of(files));
        let source = loader.read(entry).ok().flatten();
        let source = source.unwrap_or_else(|| source_of(real_path, "".into()));
        let (program, addition) = match earlier {
            Some(earlier) => earlier.program.revise(source, &mut loader),
            None => CheckedProgram::new().revise(source, &mut loader),
        };
        let path = |&module: &ModuleId| (program.hir().file_name(module.file()).into(), module);
        Self {
            entry: entry.to_owned(),
            declaration_files,
            files: loader.read,
            folders,
            library_folder: library_folder.to_owned(),
            modules: addition.added.run_order.iter().map(path).collect(),
            program,
            diagnostics: addition.diagnostics,
        }
    }

    /// The same program as it would be with other files.
    pub(crate) fn with_files(&self, files: &Files) -> Self {
        Self::new(files, &self.entry, &self.library_folder, Some(self))
    }

    pub(crate) fn is_current(&self, files: &Files) -> bool {
        let mut read = self.files.0.iter();
        read.all(|(path, file)| files.get(path) == file) && self.has_the_host_of(files)
    }

    /// Whether none of the host's declarations has been added, changed or removed.
    fn has_the_host_of(&self, files: &Files) -> bool {
        let now = files.declarations(&self.entry, &self.folders);
        let mut paths = now.iter().flat_map(|&it| [it, files.follow(it)]);
        now == self.declaration_files && paths.all(|it| files.get(it) == self.files.get(it))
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

/// The file of the module `a::b`, for a program whose entry is in `folder`.
pub fn file_of<'a>(folder: &Path, module: impl IntoIterator<Item = &'a str>) -> PathBuf {
    folder
        .join(PathBuf::from_iter(module))
        .with_extension("eld")
}
