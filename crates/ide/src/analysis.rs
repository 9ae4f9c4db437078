//! One program, checked: an entry file and all that it imports.

use std::path::{Path, PathBuf};

use diagnostics::{Diagnostic, FileId, Span};
use hir::{Added, BodyId, Loader, ModuleId, Program, Source};
use rustc_hash::FxHashMap;
use syntax::TextRange;
use types::{Cache, Db, Types};

use crate::workspace::{Files, Text};

pub struct Analysis {
    entry: PathBuf,
    library_folder: PathBuf,
    hir: Program,
    types: Types,
    cache: Cache,
    modules: FxHashMap<PathBuf, ModuleId>,
    diagnostics: Vec<Diagnostic>,
    /// Every file that was looked for, and what was found.
    inputs: FxHashMap<PathBuf, Option<Text>>,
}

/// A range of a file, which means the same in every analysis.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Location {
    pub path: PathBuf,
    pub range: TextRange,
}

impl Analysis {
    pub(crate) fn new(entry: &Path, files: &Files, library_folder: &Path) -> Self {
        let hir = Program::new();
        let mut analysis = Self {
            entry: entry.to_owned(),
            library_folder: library_folder.to_owned(),
            types: Types::new(&hir),
            hir,
            cache: Cache::default(),
            modules: FxHashMap::default(),
            diagnostics: Vec::new(),
            inputs: FxHashMap::default(),
        };
        analysis.rebuild(files);
        analysis
    }

    /// Catches up with the files.
    pub(crate) fn update(&mut self, files: &Files) {
        let is_changed =
            |(path, text): (&PathBuf, &Option<Text>)| files.text(path) != text.as_ref();
        if self.inputs.iter().any(is_changed) {
            self.rebuild(files);
        }
    }

    fn rebuild(&mut self, files: &Files) {
        self.inputs.clear();
        let mut loader = FileLoader {
            entry: &self.entry,
            files,
            inputs: &mut self.inputs,
        };
        let source = loader.read(self.entry.clone()).ok().flatten();
        let source = source.unwrap_or_else(|| Source {
            name: name(&self.entry),
            text: "".into(),
        });
        self.hir = Program::new();
        let added = self.hir.add_file(source, &mut loader);
        let path = |&module: &ModuleId| (self.path(module.file()), module);
        self.modules = added.run_order.iter().map(path).collect();
        self.check(added);
    }

    fn check(&mut self, added: Added) {
        self.types = Types::new(&self.hir);
        let checked = self.types.check_reusing(&self.hir, &added, &mut self.cache);
        self.diagnostics = added.diagnostics;
        self.diagnostics.extend(checked.diagnostics);
        self.diagnostics
            .sort_by_key(|it| (it.primary.span.file, it.primary.span.range.start()));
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
        self.cache.checked()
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
pub(crate) fn file_of<'a>(folder: &Path, module: impl IntoIterator<Item = &'a str>) -> PathBuf {
    folder
        .join(PathBuf::from_iter(module))
        .with_extension("eld")
}

fn name(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

struct FileLoader<'a> {
    entry: &'a Path,
    files: &'a Files,
    inputs: &'a mut FxHashMap<PathBuf, Option<Text>>,
}

impl FileLoader<'_> {
    fn read(&mut self, path: PathBuf) -> Result<Option<Source>, String> {
        let (name, text) = (name(&path), self.files.text(&path).cloned());
        self.inputs.insert(path, text.clone());
        Ok(text.transpose()?.map(|text| Source { name, text }))
    }
}

impl Loader for FileLoader<'_> {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        let folder = self.entry.parent().unwrap_or(self.entry);
        self.read(file_of(folder, path.iter().copied()))
    }
}
