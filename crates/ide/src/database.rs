//! What is worked out from the files. Salsa notes which files each answer has read, and so which
//! answers an edit makes stale.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use diagnostics::{Diagnostic, FileId};
use hir::{Loader, Source};
use salsa::Database;
use syntax::SyntaxNode;

use crate::analysis::{Analysis, Leftovers, file_of};
use crate::parsed::Parsed;
use crate::programs::{Importer, Imports, Programs, find_imports, find_programs, import_folders};
use crate::workspace::{Pass, Probe};

#[salsa::db]
pub(crate) struct Store {
    storage: salsa::Storage<Self>,
}

#[salsa::db]
impl Database for Store {}

impl Store {
    pub(crate) fn new() -> Self {
        // Listed by hand, since salsa's own way would run code at every start of the binary.
        let storage = salsa::Storage::builder()
            .ingredient::<Project>()
            .ingredient::<File>()
            .ingredient::<imports>()
            .ingredient::<programs>()
            .ingredient::<analysis>()
            .build();
        Self { storage }
    }
}

#[salsa::input]
pub(crate) struct Project {
    pub(crate) files: BTreeMap<PathBuf, File>,
    pub(crate) library_folder: PathBuf,
    pub(crate) probe: Probe,
}

#[salsa::input]
pub(crate) struct File {
    pub(crate) path: PathBuf,
    /// The real file, if this path leads there through a link. The contents are then that file's.
    pub(crate) target: Option<File>,
    /// `None` if there is no such file, and `Err` says why it cannot be read.
    pub(crate) contents: Option<Result<Parsed, String>>,
    /// From its latest analysis as an entry. They change how long the next takes and nothing else.
    pub(crate) leftovers: Mutex<Leftovers>,
}

impl File {
    pub(crate) fn real(self, db: &dyn Database) -> Self {
        self.target(db).unwrap_or(self)
    }
}

#[salsa::tracked]
fn imports(db: &dyn Database, file: File) -> Option<Imports> {
    let contents = file.contents(db).as_ref()?;
    Some(contents.as_ref().map(find_imports).unwrap_or_default())
}

#[salsa::tracked]
pub(crate) fn programs(db: &dyn Database, project: Project) -> Programs {
    let files = project.files(db).iter().filter_map(|(path, file)| {
        let real = file.real(db);
        let importer = Importer {
            real_path: real.path(db),
            imports: imports(db, real).as_ref()?,
        };
        Some((path.as_path(), importer))
    });
    find_programs(&files.collect())
}

#[salsa::tracked(no_eq)]
pub(crate) fn analysis(db: &dyn Database, project: Project, entry: File) -> Analysis {
    let path = entry.path(db);
    let real_path = entry.real(db).path(db);
    let folders = import_folders(path, real_path);
    let mut loader = FileLoader {
        db,
        project,
        folders: folders.clone(),
        edited: None,
    };
    let source = loader.read(path).ok().flatten();
    let source = source.unwrap_or_else(|| source_of(real_path, "".into()));

    let lock = || {
        entry
            .leftovers(db)
            .lock()
            .expect("nothing runs under this lock")
    };
    let mut leftovers = std::mem::take(&mut *lock());
    project.probe(db)(Pass::Check, &source.text);
    let analysis = Analysis::new(
        source,
        folders,
        &mut loader,
        project.library_folder(db),
        &mut leftovers,
    );
    *lock() = leftovers;
    analysis
}

/// Checks a program with `edited` in place of the file of that name, and keeps nothing of it.
pub(crate) fn edited_analysis(
    db: &dyn Database,
    project: Project,
    entry: &Path,
    folders: Vec<PathBuf>,
    edited: Source,
) -> Option<Analysis> {
    let mut loader = FileLoader {
        db,
        project,
        folders: folders.clone(),
        edited: Some(edited),
    };
    let source = loader.read(entry).ok()??;
    let (library_folder, leftovers) = (project.library_folder(db), &mut Leftovers::default());
    Some(Analysis::new(
        source,
        folders,
        &mut loader,
        library_folder,
        leftovers,
    ))
}

struct FileLoader<'a> {
    db: &'a dyn Database,
    project: Project,
    folders: Vec<PathBuf>,
    edited: Option<Source>,
}

impl<'a> FileLoader<'a> {
    /// The real path of a file, and its contents.
    fn find(&self, path: &Path) -> Option<(&'a Path, &'a Result<Parsed, String>)> {
        let file = self.project.files(self.db).get(path)?.real(self.db);
        Some((file.path(self.db), file.contents(self.db).as_ref()?))
    }

    /// A source is named by its real path, so a place in it is the same place in every program.
    fn read(&self, path: &Path) -> Result<Option<Source>, String> {
        let Some((real_path, contents)) = self.find(path) else {
            return Ok(None);
        };
        let parsed = contents.as_ref()?;
        let edited = self.edited.clone().filter(|it| *real_path == *it.name);
        Ok(edited.or_else(|| Some(source_of(real_path, Arc::clone(&parsed.text)))))
    }
}

impl Loader for FileLoader<'_> {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        let mut files = self
            .folders
            .iter()
            .map(|it| file_of(it, path.iter().copied()));
        files
            .find_map(|file| self.read(&file).transpose())
            .transpose()
    }

    fn parse(&mut self, source: &Source, file: FileId) -> (SyntaxNode, Vec<Diagnostic>) {
        match self.find(source.name.as_ref()) {
            Some((_, Ok(parsed))) if Arc::ptr_eq(&parsed.text, &source.text) => {
                (parsed.root(), parsed.errors(file))
            }
            _ => hir::parse_source(&source.text, file),
        }
    }
}

pub(crate) fn source_of(path: &Path, text: Arc<str>) -> Source {
    let name = path.to_string_lossy().into_owned();
    Source { name, text }
}
