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

/// A program is checked when it is first asked about, and again only after one of its files changes.
pub struct Workspace {
    db: Store,
    project: Project,
}

impl Workspace {
    /// Paths under `library_folder` stand for the files of the library.
    pub fn new(library_folder: PathBuf) -> Self {
        let db = Store::new();
        let project = Project::new(&db, Default::default(), library_folder);
        Self { db, project }
    }

    /// Adds or changes a file; `None` removes it.
    pub fn set(&mut self, path: &Path, text: Option<Text>) {
        if path.starts_with(self.project.library_folder(&self.db)) {
            return;
        }
        let file = self.file(path);
        let contents = match (file.contents(&self.db), text) {
            (Some(Ok(old)), Some(Ok(text))) if old.text == text => return,
            (Some(Ok(old)), Some(Ok(text))) => Some(Ok(old.edited(text))),
            (_, text) => text.map(|text| text.map(Parsed::new)),
        };
        file.set_contents(&mut self.db).to(contents);
    }

    /// Every file that can be read, in the order of their paths.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.parsed().map(|(path, parsed)| (path, &*parsed.text))
    }

    /// The trees of those files.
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
        let file = File::new(&self.db, path.to_owned(), None, Default::default());
        let mut files = self.project.set_files(&mut self.db).to(Default::default());
        files.insert(path.to_owned(), file);
        self.project.set_files(&mut self.db).to(files);
        file
    }
}
