//! The texts that an editor knows, and the analyses of the programs among them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use diagnostics::Span;
use hir::Definition;
use rustc_hash::FxHashMap;
use syntax::TextSize;

use crate::programs::{self, Imports, Programs};
use crate::{Analysis, symbol};

/// The contents of a file, or why it cannot be read.
pub type Text = Result<Arc<str>, String>;

/// A program is checked when it is first asked about, and again only after one of its files changes.
pub struct Workspace {
    files: Files,
    library_folder: PathBuf,
    /// `None` after a change to the set of files or to their imports.
    programs: Option<Programs>,
    /// By entry file.
    analyses: FxHashMap<PathBuf, Analysis>,
}

#[derive(Default)]
pub(crate) struct Files(BTreeMap<PathBuf, (Text, Imports)>);

impl Files {
    pub(crate) fn text(&self, path: &Path) -> Option<&Text> {
        self.0.get(path).map(|(text, _)| text)
    }
}

impl Workspace {
    /// Paths under `library_folder` stand for the files of the library.
    pub fn new(library_folder: PathBuf) -> Self {
        Self {
            files: Files::default(),
            library_folder,
            programs: None,
            analyses: FxHashMap::default(),
        }
    }

    /// Adds or changes a file; `None` removes it.
    pub fn set(&mut self, path: &Path, text: Option<Text>) {
        if path.starts_with(&self.library_folder) || self.files.text(path) == text.as_ref() {
            return;
        }
        let old = self.files.0.remove(path).map(|(_, imports)| imports);
        let new = text.map(|text| {
            let imports = text.as_deref().map(programs::imports).unwrap_or_default();
            (text, imports)
        });
        if old.as_ref() != new.as_ref().map(|(_, imports)| imports) {
            self.programs = None;
        }
        self.files.0.extend(new.map(|file| (path.to_owned(), file)));
    }

    /// Every file that can be read, in the order of their paths.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &str)> {
        let files = self.files.0.iter();
        files.filter_map(|(path, (text, _))| Some((path.as_path(), text.as_deref().ok()?)))
    }

    /// The files that a `use` may mean and that have not been [set](Self::set).
    pub fn missing_files(&mut self) -> Vec<PathBuf> {
        self.programs().missing.iter().cloned().collect()
    }

    /// The programs that hold any of these files, up to date.
    pub fn analyses<'p>(&mut self, paths: impl IntoIterator<Item = &'p Path>) -> Vec<&Analysis> {
        let mut entries = Vec::new();
        for path in paths {
            let known = self
                .programs()
                .entries
                .get(path)
                .cloned()
                .unwrap_or_default();
            known.iter().for_each(|entry| self.update(entry));
            let holds = |entry: &PathBuf| self.analyses[entry].module(path).is_some();
            let count = entries.len();
            entries.extend(known.into_iter().filter(holds));
            // What looked like an import of it may be none, and the library has no entry at all.
            if entries.len() == count {
                self.update(path);
                entries.push(path.to_owned());
            }
        }
        entries.sort();
        entries.dedup();
        entries.iter().map(|entry| &self.analyses[entry]).collect()
    }

    /// The first program that holds a file, and the file's module in it.
    pub fn analysis(&mut self, path: &Path) -> Option<(&Analysis, hir::ModuleId)> {
        let analysis = *self.analyses([path]).first()?;
        Some((analysis, analysis.module(path)?))
    }

    /// What the name at `offset` is in each program that can use it.
    pub fn meanings(&mut self, path: &Path, offset: TextSize) -> Vec<(&Analysis, Definition)> {
        let Some((analysis, module)) = self.analysis(path) else {
            return Vec::new();
        };
        let Some(symbol) = symbol::symbol_at(analysis.db(), module, offset) else {
            return Vec::new();
        };
        let def = symbol::canonical(analysis.db(), symbol.def);
        let Span { file, range } = analysis.db().hir.span(def);
        // The ids of the library are the same in every program.
        let is_shared = analysis.db().hir.is_library(file);
        let home = if is_shared {
            path.to_owned()
        } else {
            analysis.path(file)
        };

        let in_program = |analysis: &Analysis| match def {
            _ if is_shared => Some(def),
            Definition::Module(_) => analysis.module(&home).map(Definition::Module),
            _ => {
                let occurrences = symbol::occurrences(analysis.db(), analysis.module(&home)?);
                let defining = occurrences
                    .iter()
                    .find(|it| it.is_definition && it.range == range);
                defining.map(|it| it.def)
            }
        };
        let analyses = self.analyses([home.as_path()]).into_iter();
        analyses
            .filter_map(|analysis| Some((analysis, in_program(analysis)?)))
            .collect()
    }

    /// Drops all that has been worked out, and keeps the texts.
    pub fn forget(&mut self) {
        self.analyses.clear();
    }

    fn programs(&mut self) -> &Programs {
        self.programs.get_or_insert_with(|| {
            let files = self.files.0.iter();
            let programs = programs::find(
                &files
                    .map(|(path, (_, imports))| (path.as_path(), imports))
                    .collect(),
            );
            let is_entry = |path: &PathBuf| {
                programs
                    .entries
                    .get(path)
                    .is_some_and(|it| it.contains(path))
            };
            self.analyses.retain(|entry, _| is_entry(entry));
            programs
        })
    }

    fn update(&mut self, entry: &Path) {
        match self.analyses.get_mut(entry) {
            Some(analysis) => analysis.update(&self.files),
            None => {
                let analysis = Analysis::new(entry, &self.files, &self.library_folder);
                self.analyses.insert(entry.to_owned(), analysis);
            }
        }
    }
}
