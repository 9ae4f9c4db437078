//! One program, checked: an entry file and all that it imports.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use diagnostics::{Diagnostic, FileId, Span};
use hir::{Added, BodyId, Loader, ModuleId, Program, Source};
use rustc_hash::FxHashMap;
use syntax::TextRange;
use types::{Cache, Db, Types};

/// The first module after those of the library.
const ENTRY: ModuleId = ModuleId(library::FILES.len() as u32);

pub struct Analysis {
    folders: Vec<PathBuf>,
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
        folders: Vec<PathBuf>,
        loader: &mut dyn Loader,
        library_folder: &Path,
        leftovers: &mut Leftovers,
    ) -> Self {
        let mut hir = Program::new();
        let added = hir.add_file_reusing(entry, loader, &leftovers.hir);
        let mut types = Types::new(&hir);
        let checked = types.check_reusing(&hir, &added, &mut leftovers.types);

        let path = |&module: &ModuleId| (hir.file_name(module.file()).into(), module);
        let modules = added.run_order.iter().map(path).collect();
        let mut diagnostics = added.diagnostics;
        diagnostics.extend(checked.diagnostics);
        let diagnostics = types::reconcile(types.db(&hir), diagnostics);
        leftovers.hir = Arc::new(hir);
        Self {
            folders,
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

    pub(crate) fn entry(&self) -> PathBuf {
        self.path(ENTRY.file())
    }

    /// The folders that imports are found from, in the order that they are tried.
    pub(crate) fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    /// Lowers the same files again, each with the text that `edit` makes of its own.
    pub(crate) fn reload(&self, edit: impl FnMut(ModuleId, &str) -> String) -> (Program, Added) {
        let mut loader = EditedFiles {
            old: &self.hir,
            edit,
        };
        let entry = loader.source(ENTRY);
        let mut hir = Program::new();
        let added = hir.add_file(entry, &mut loader);
        (hir, added)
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
