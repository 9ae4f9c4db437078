//! The texts that an editor knows, and the analyses of the programs among them.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use diagnostics::Span;
use hir::Definition;
use rustc_hash::FxHashMap;
use syntax::{SyntaxNode, TextSize};

use crate::files::{File, Files};
use crate::programs::{Programs, find_programs, import_folders};
use crate::{Analysis, Location, Occurrence, symbol};

/// The contents of a file, or why it cannot be read.
pub type Text = Result<Arc<str>, String>;

/// A hook that sees each text just before the compiler does. A test panics here to simulate a bug.
pub type Probe = fn(Pass, &str);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    Parse,
    /// The text is that of a program's entry.
    Check,
}

/// A program is checked when it is first asked about, and again only after one of its files changes.
///
/// Questions and answers name a file by its real path. A panic in the compiler leaves the workspace
/// as it was, because a tree or an analysis is built beside the one that it then replaces.
pub struct Workspace {
    library_folder: PathBuf,
    probe: Probe,
    files: Files,
    programs: OnceCell<Programs>,
    /// The latest analysis of each entry, which may be out of date.
    analyses: FxHashMap<PathBuf, Analysis>,
}

impl Workspace {
    /// Paths under `library_folder` stand for the files of the library.
    pub fn new(library_folder: PathBuf) -> Self {
        Self {
            library_folder,
            probe: |_, _| {},
            files: Files::default(),
            programs: OnceCell::new(),
            analyses: FxHashMap::default(),
        }
    }

    pub fn with_probe(self, probe: Probe) -> Self {
        Self { probe, ..self }
    }

    /// Adds or changes a file; `None` removes it.
    pub fn set(&mut self, path: &Path, text: Option<Text>) {
        if path.starts_with(&self.library_folder) {
            return;
        }
        let file = match text {
            Some(Ok(text)) => {
                (self.probe)(Pass::Parse, &text);
                self.files.parse(path, text)
            }
            Some(Err(reason)) => File::Unreadable(reason),
            None => File::Missing,
        };
        self.store(path, file);
    }

    /// Makes `path` another name for the file at `real_path`, until it is [set](Self::set) itself.
    pub fn link(&mut self, path: &Path, real_path: &Path) {
        self.store(path, File::Link(real_path.to_owned()));
    }

    fn store(&mut self, path: &Path, file: File) {
        // Most edits leave a file's imports alone, and so cannot change which programs there are.
        match (self.files.get(path), &file) {
            (File::Text(_, old), File::Text(_, new)) if old == new => {}
            (old, new) if old == new => {}
            _ => self.programs = OnceCell::new(),
        }
        self.files.0.insert(path.to_owned(), file);
    }

    fn programs(&self) -> &Programs {
        let find = || find_programs(&self.files.importers().collect());
        self.programs.get_or_init(find)
    }

    /// Every path that leads to a file, through a link or not.
    pub(crate) fn importable_paths(&self) -> impl Iterator<Item = &Path> {
        self.files.importers().map(|(path, _)| path)
    }

    /// The tree of every file that can be read, in the order of their paths.
    pub fn trees(&self) -> impl Iterator<Item = (&Path, SyntaxNode)> {
        self.files.0.iter().filter_map(|(path, file)| match file {
            File::Text(parsed, _) => Some((path.as_path(), parsed.root())),
            File::Missing | File::Unreadable(_) | File::Link(_) => None,
        })
    }

    /// The files that a `use` may mean and that have not been [set](Self::set).
    pub fn missing_files(&self) -> Vec<PathBuf> {
        self.programs().missing.iter().cloned().collect()
    }

    /// The folders that imports and the host's declarations are found in, for the programs that
    /// hold a file.
    pub fn root_folders(&self, path: &Path) -> Vec<PathBuf> {
        let entries = self.programs().entries.get(path).into_iter().flatten();
        let folders = entries.flat_map(|it| import_folders(it, self.files.follow(it)));
        folders.collect()
    }

    /// The files beside a file, under any of its names, and that file itself.
    fn neighbours(&self, path: &Path) -> Vec<PathBuf> {
        let names = self.files.importers().filter(|it| it.1.real_path == path);
        let folders: Vec<_> = names.map(|(name, _)| name.parent()).collect();
        let beside = self
            .files
            .importers()
            .filter(|it| folders.contains(&it.0.parent()));
        beside.map(|(_, it)| it.real_path.to_owned()).collect()
    }

    /// The programs that hold any of these files, up to date. A host's declarations count as a
    /// program of their own, so that an edit of them does not check scripts that nobody looks at.
    pub fn analyses<'p>(&mut self, paths: impl IntoIterator<Item = &'p Path>) -> Vec<&Analysis> {
        let mut entries = Vec::new();
        for path in paths {
            let known = self.programs().entries.get(path);
            let mut holders = known.cloned().unwrap_or_default();
            holders.retain(|entry| self.update(entry).module(path).is_some());
            // What looked like an import of it may be none, and the library has no entry at all.
            if holders.is_empty() {
                self.update(path);
                holders.push(path.to_owned());
            }
            entries.extend(holders);
        }
        entries.sort();
        entries.dedup();
        entries.iter().map(|it| &self.analyses[it]).collect()
    }

    /// Checks a program again if a file that it has read has changed.
    fn update(&mut self, entry: &Path) -> &Analysis {
        let earlier = self.analyses.get(entry);
        if !earlier.is_some_and(|it| it.is_current(&self.files)) {
            if let File::Text(parsed, _) = self.files.get(self.files.follow(entry)) {
                (self.probe)(Pass::Check, parsed.text());
            }
            let analysis = Analysis::new(&self.files, entry, &self.library_folder, earlier);
            self.analyses.insert(entry.to_owned(), analysis);
        }
        &self.analyses[entry]
    }

    /// The entries of the programs that hold a file, with each `main.eld` first.
    pub fn entries(&mut self, path: &Path) -> Vec<PathBuf> {
        let mut entries = Vec::from_iter(self.analyses([path]).iter().map(|it| it.entry.clone()));
        entries.sort_by_key(|it| !it.ends_with("main.eld"));
        entries
    }

    /// The first program that holds a file, and the file's module in it.
    pub fn analysis(&mut self, path: &Path) -> Option<(&Analysis, hir::ModuleId)> {
        let analysis = *self.analyses([path]).first()?;
        Some((analysis, analysis.module(path)?))
    }

    /// What [`Self::analysis`] would be if the file had this text. The workspace does not keep it.
    pub(crate) fn analysis_if_edited(&mut self, path: &Path, text: &str) -> Option<Analysis> {
        let mut files = self.files.clone();
        let file = files.parse(path, text.into());
        files.0.insert(path.to_owned(), file);
        Some(self.analysis(path)?.0.with_files(&files))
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

        let is_of_host = symbol::is_from_host(analysis.db(), def);
        let users = if is_of_host {
            self.neighbours(&home)
        } else if path.starts_with(&self.library_folder) {
            self.trees().map(|(path, _)| path.to_owned()).collect()
        } else {
            vec![home.clone()]
        };

        let in_program = |analysis: &Analysis| match def {
            _ if is_shared => Some(def),
            Definition::Module(_) if !is_of_host => analysis.module(&home).map(Definition::Module),
            _ => {
                let occurrences = symbol::occurrences(analysis.db(), analysis.module(&home)?);
                let defining = occurrences
                    .iter()
                    .find(|it| it.is_definition && it.range == range);
                defining.map(|it| it.def)
            }
        };
        let analyses = self
            .analyses(users.iter().map(PathBuf::as_path))
            .into_iter();
        analyses
            .filter_map(|analysis| Some((analysis, in_program(analysis)?)))
            .collect()
    }

    /// Every place in all programs that names what is at `offset`, its definition included.
    pub fn references(&mut self, path: &Path, offset: TextSize) -> Vec<(Location, Occurrence)> {
        let mut all = Vec::new();
        for (analysis, def) in self.meanings(path, offset) {
            let found = symbol::references(analysis.db(), def).into_iter();
            all.extend(found.map(|(span, it)| (analysis.location(span), it)));
        }
        all.sort_by(|(a, _), (b, _)| (&a.path, a.range.start()).cmp(&(&b.path, b.range.start())));
        all.dedup_by(|(a, _), (b, _)| a == b);
        all
    }
}
