//! Completion in a `use`, which may name files that the program has not loaded.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use syntax::{SyntaxToken, TextRange, TextSize};

use super::place::{Cursor, Place, Role};
use super::{Completion, Context, plain};
use crate::{Kind, Workspace, refactor};

impl Workspace {
    /// What [`completions`](super::completions) finds, and in a `use` the modules that are not
    /// imported yet.
    pub fn completions(&mut self, path: &Path, offset: TextSize) -> (TextRange, Vec<Completion>) {
        let Some((analysis, module)) = self.analysis(path) else {
            return (TextRange::empty(offset), Vec::new());
        };
        let (db, folders) = (analysis.db(), analysis.folders.clone());
        let cursor = &Cursor::new(db.hir, module, offset);
        let found = Context { db, module, cursor }.complete();

        let Some(Place::Path {
            qualifier,
            role: Role::Import,
        }) = cursor.place()
        else {
            return (cursor.word, found.unwrap_or_default());
        };
        // The checker loads no file for `use shapes::{}` until a name is there.
        let found = found.or_else(|| self.with_placeholder(path, cursor));
        let mut all = found.unwrap_or_default();
        let below = PathBuf::from_iter(qualifier.iter().map(SyntaxToken::text));
        let folders: Vec<_> = folders.iter().map(|it| it.join(&below)).collect();
        let files = self.modules_in(&folders, path);
        // A file hides the host's module of its name.
        all.retain(|it| {
            !files
                .iter()
                .any(|file| (&file.name, file.kind) == (&it.name, it.kind))
        });
        all.extend(files);
        (cursor.word, all)
    }

    /// Completes in a copy of the program that has a name at the cursor.
    fn with_placeholder(&mut self, path: &Path, cursor: &Cursor) -> Option<Vec<Completion>> {
        let analysis = self.analysis_if_edited(path, &cursor.text)?;
        let (db, module) = (analysis.db(), analysis.module(path)?);
        Context { db, module, cursor }.complete()
    }

    /// The files and folders directly in these folders, but for the file that asks.
    fn modules_in(&self, folders: &[PathBuf], importer: &Path) -> Vec<Completion> {
        let others = self.importable_paths().filter(|&file| file != importer);
        let below = others.flat_map(|file| folders.iter().flat_map(|it| file.strip_prefix(it)));
        let names = below.filter_map(|path| path.iter().next()?.to_str());
        let names: BTreeSet<_> = names.map(|name| name.trim_end_matches(".eld")).collect();
        let names = names.into_iter().filter(|name| refactor::is_name(name));
        names.map(|name| plain(name, Kind::Module)).collect()
    }
}
