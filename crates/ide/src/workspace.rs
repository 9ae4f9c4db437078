//! The texts that an editor knows, and the analyses of the programs among them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use diagnostics::Span;
use hir::Definition;
use salsa::Setter;
use syntax::{SyntaxNode, TextSize};

use crate::database::{self, File, Project, Store};
use crate::parsed::Parsed;
use crate::{Analysis, Location, symbol};

/// The contents of a file, or why it cannot be read.
pub type Text = Result<Arc<str>, String>;

/// Is shown a text just before the compiler works on it. A test panics here to play a bug.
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
/// as it was: salsa keeps nothing of a query that did not finish, and a text is stored once parsed.
pub struct Workspace {
    db: Store,
    project: Project,
}

impl Workspace {
    /// Paths under `library_folder` stand for the files of the library.
    pub fn new(library_folder: PathBuf) -> Self {
        let db = Store::new();
        let project = Project::new(&db, Default::default(), library_folder, |_, _| {});
        Self { db, project }
    }

    pub fn with_probe(mut self, probe: Probe) -> Self {
        self.project.set_probe(&mut self.db).to(probe);
        self
    }

    /// Adds or changes a file; `None` removes it.
    pub fn set(&mut self, path: &Path, text: Option<Text>) {
        if path.starts_with(self.project.library_folder(&self.db)) {
            return;
        }
        if let Some(Ok(text)) = &text {
            self.project.probe(&self.db)(Pass::Parse, text);
        }
        let file = self.file(path);
        self.set_target(file, None);
        let contents = match (file.contents(&self.db), text) {
            (Some(Ok(old)), Some(Ok(text))) if old.text == text => return,
            (Some(Ok(old)), Some(Ok(text))) => Some(Ok(old.edited(text))),
            (_, text) => text.map(|text| text.map(Parsed::new)),
        };
        file.set_contents(&mut self.db).to(contents);
    }

    /// Makes `path` another name for the file at `real_path`, until it is [set](Self::set) itself.
    pub fn link(&mut self, path: &Path, real_path: &Path) {
        let (file, target) = (self.file(path), self.file(real_path));
        if file.contents(&self.db).is_some() {
            file.set_contents(&mut self.db).to(None);
        }
        self.set_target(file, Some(target));
    }

    /// Salsa takes even an equal value for a change.
    fn set_target(&mut self, file: File, target: Option<File>) {
        if *file.target(&self.db) != target {
            file.set_target(&mut self.db).to(target);
        }
    }

    /// Every path that leads to a file, through a link or not.
    pub(crate) fn importable_paths(&self) -> impl Iterator<Item = &Path> {
        let files = self.project.files(&self.db).iter();
        let present = files.filter(|(_, file)| file.real(&self.db).contents(&self.db).is_some());
        present.map(|(path, _)| path.as_path())
    }

    /// The tree of every file that can be read, in the order of their paths.
    pub fn trees(&self) -> impl Iterator<Item = (&Path, SyntaxNode)> {
        self.parsed().map(|(path, parsed)| (path, parsed.root()))
    }

    /// The files that a `use` may mean and that have not been [set](Self::set).
    pub fn missing_files(&self) -> Vec<PathBuf> {
        let programs = database::programs(&self.db, self.project);
        programs.missing.iter().cloned().collect()
    }

    /// The programs that hold any of these files, up to date.
    pub fn analyses<'p>(&mut self, paths: impl IntoIterator<Item = &'p Path>) -> Vec<&Analysis> {
        let files: Vec<File> = paths.into_iter().map(|path| self.file(path)).collect();
        let (db, project) = (&self.db, self.project);
        let analysis = |entry| database::analysis(db, project, entry);
        let mut entries = Vec::new();
        for file in files {
            let path = file.path(db);
            let known = database::programs(db, project).entries.get(path);
            let known = known.into_iter().flatten().map(|it| project.files(db)[it]);
            let count = entries.len();
            entries.extend(known.filter(|&entry| analysis(entry).module(path).is_some()));
            // What looked like an import of it may be none, and the library has no entry at all.
            if entries.len() == count {
                entries.push(file);
            }
        }
        entries.sort_by_key(|entry| entry.path(db));
        entries.dedup();
        entries.into_iter().map(analysis).collect()
    }

    /// The first program that holds a file, and the file's module in it.
    pub fn analysis(&mut self, path: &Path) -> Option<(&Analysis, hir::ModuleId)> {
        let analysis = *self.analyses([path]).first()?;
        Some((analysis, analysis.module(path)?))
    }

    /// What [`Self::analysis`] would be if the file had this text. It takes a check from the start.
    pub(crate) fn analysis_if_edited(&mut self, path: &Path, text: &str) -> Option<Analysis> {
        let (analysis, _) = self.analysis(path)?;
        let (entry, folders) = (analysis.entry(), analysis.folders().to_vec());
        let edited = database::source_of(path, text.into());
        database::edited_analysis(&self.db, self.project, &entry, folders, edited)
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

    /// Every use of the name at `offset`, in all programs.
    pub fn references(
        &mut self,
        path: &Path,
        offset: TextSize,
        with_definitions: bool,
    ) -> Vec<Location> {
        let mut all = Vec::new();
        for (analysis, def) in self.meanings(path, offset) {
            let found = symbol::references(analysis.db(), def).into_iter();
            let wanted = found.filter(|(_, it)| with_definitions || !it.is_definition);
            all.extend(wanted.map(|(span, _)| analysis.location(span)));
        }
        all.sort_by(|a, b| (&a.path, a.range.start()).cmp(&(&b.path, b.range.start())));
        all.dedup();
        all
    }

    fn parsed(&self) -> impl Iterator<Item = (&Path, &Parsed)> {
        let files = self.project.files(&self.db).iter();
        files.filter_map(|(path, file)| {
            Some((
                path.as_path(),
                file.contents(&self.db).as_ref()?.as_ref().ok()?,
            ))
        })
    }

    /// The input for a path, which starts with no contents.
    fn file(&mut self, path: &Path) -> File {
        if let Some(&file) = self.project.files(&self.db).get(path) {
            return file;
        }
        let file = File::new(&self.db, path.to_owned(), None, None, Default::default());
        let mut files = self.project.set_files(&mut self.db).to(Default::default());
        files.insert(path.to_owned(), file);
        self.project.set_files(&mut self.db).to(files);
        file
    }
}
