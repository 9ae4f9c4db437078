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
use crate::programs::{Imports, Programs, find_imports, find_programs};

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
}

#[salsa::input]
pub(crate) struct File {
    pub(crate) path: PathBuf,
    /// `None` if there is no such file, and `Err` says why it cannot be read.
    pub(crate) contents: Option<Result<Parsed, String>>,
    /// From its latest analysis as an entry. They change how long the next takes and nothing else.
    pub(crate) leftovers: Mutex<Leftovers>,
}

#[salsa::tracked]
fn imports(db: &dyn Database, file: File) -> Option<Imports> {
    let contents = file.contents(db).as_ref()?;
    Some(contents.as_ref().map(find_imports).unwrap_or_default())
}

#[salsa::tracked]
pub(crate) fn programs(db: &dyn Database, project: Project) -> Programs {
    let files = project.files(db).iter();
    let files =
        files.filter_map(|(path, &file)| Some((path.as_path(), imports(db, file).as_ref()?)));
    find_programs(&files.collect())
}

#[salsa::tracked(no_eq)]
pub(crate) fn analysis(db: &dyn Database, project: Project, entry: File) -> Analysis {
    let path = entry.path(db);
    let mut loader = FileLoader {
        db,
        project,
        folder: path.parent().unwrap_or(path),
    };
    let source = loader.read(path).ok().flatten();
    let source = source.unwrap_or_else(|| source_of(path, "".into()));

    let lock = || {
        entry
            .leftovers(db)
            .lock()
            .expect("nothing runs under this lock")
    };
    let mut leftovers = std::mem::take(&mut *lock());
    let analysis = Analysis::new(
        source,
        &mut loader,
        project.library_folder(db),
        &mut leftovers,
    );
    *lock() = leftovers;
    analysis
}

struct FileLoader<'a> {
    db: &'a dyn Database,
    project: Project,
    folder: &'a Path,
}

impl<'a> FileLoader<'a> {
    fn contents(&self, path: &Path) -> Option<&'a Result<Parsed, String>> {
        self.project
            .files(self.db)
            .get(path)?
            .contents(self.db)
            .as_ref()
    }

    fn read(&self, path: &Path) -> Result<Option<Source>, String> {
        let parsed = self.contents(path).map(Result::as_ref).transpose()?;
        Ok(parsed.map(|it| source_of(path, Arc::clone(&it.text))))
    }
}

impl Loader for FileLoader<'_> {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        self.read(&file_of(self.folder, path.iter().copied()))
    }

    fn parse(&mut self, source: &Source, file: FileId) -> (SyntaxNode, Vec<Diagnostic>) {
        match self.contents(source.name.as_ref()) {
            Some(Ok(parsed)) => (parsed.root(), parsed.errors(file)),
            _ => hir::parse_source(&source.text, file),
        }
    }
}

fn source_of(path: &Path, text: Arc<str>) -> Source {
    let name = path.to_string_lossy().into_owned();
    Source { name, text }
}
