//! One program, checked: an entry file and all that it imports.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use diagnostics::{Diagnostic, FileId, Span};
use hir::{BodyId, Loader, ModuleId, Program, Source};
use rustc_hash::FxHashMap;
use syntax::TextRange;
use types::{Cache, Db, Types};

pub struct Analysis {
    entry: PathBuf,
    library_folder: PathBuf,
    hir: Arc<Program>,
    types: Types,
    modules: FxHashMap<PathBuf, ModuleId>,
    diagnostics: Vec<Diagnostic>,
    rechecked: Vec<BodyId>,
}

/// What one analysis leaves to the next of the same program.
#[derive(Default)]
pub(crate) struct Leftovers {
    hir: Arc<Program>,
    types: Cache,
}

/// A range of a file, which means the same in every analysis.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: PathBuf,
    pub range: TextRange,
}

impl Analysis {
    pub(crate) fn new(
        entry: Source,
        loader: &mut dyn Loader,
        library_folder: &Path,
        leftovers: &mut Leftovers,
    ) -> Self {
        let entry_path = PathBuf::from(&entry.name);
        let mut hir = Program::new();
        let added = hir.add_file_reusing(entry, loader, &leftovers.hir);
        let mut types = Types::new(&hir);
        let checked = types.check_reusing(&hir, &added, &mut leftovers.types);

        let path = |&module: &ModuleId| (hir.file_name(module.file()).into(), module);
        let modules = added.run_order.iter().map(path).collect();
        let mut diagnostics = added.diagnostics;
        diagnostics.extend(checked.diagnostics);
        diagnostics.sort_by_key(|it| (it.primary.span.file, it.primary.span.range.start()));
        leftovers.hir = Arc::new(hir);
        Self {
            entry: entry_path,
            library_folder: library_folder.to_owned(),
            hir: Arc::clone(&leftovers.hir),
            types,
            modules,
            diagnostics,
            rechecked: leftovers.types.checked().to_vec(),
        }
    }

    pub fn db(&self) -> Db<'_> {
        self.types.db(&self.hir)
    }

    /// The errors and warnings of all its files.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The bodies whose types the latest change made it infer again.
    pub fn rechecked(&self) -> &[BodyId] {
        &self.rechecked
    }

    /// The folder that imports are found from.
    pub(crate) fn folder(&self) -> &Path {
        self.entry.parent().unwrap_or(&self.entry)
    }

    pub fn module(&self, path: &Path) -> Option<ModuleId> {
        let in_library = || {
            let name = path
                .strip_prefix(&self.library_folder)
                .ok()?
                .with_extension("");
            let name: Vec<_> = name.iter().map(|part| part.to_string_lossy()).collect();
            self.hir.library_module(&name.join("::"))
        };
        in_library().or_else(|| self.modules.get(path).copied())
    }

    /// A library file is said to lie in the workspace's library folder.
    pub fn path(&self, file: FileId) -> PathBuf {
        let name = self.hir.file_name(file);
        match self.hir.is_library(file) {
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
