//! The files and folders that a `use` could name, which no one program knows.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use syntax::SyntaxKind::{ColonColon, Comma, LBrace, UseDecl, UseKw};
use syntax::{SyntaxToken, TextRange, TextSize};

use super::{Completion, completions, plain, segments_before};
use crate::{Kind, Workspace, locate};

impl Workspace {
    /// What [`completions`] finds, and in a `use` the modules that are not imported yet.
    pub fn completions(&mut self, path: &Path, offset: TextSize) -> (TextRange, Vec<Completion>) {
        let Some((analysis, module)) = self.analysis(path) else {
            return (TextRange::empty(offset), Vec::new());
        };
        let (word, mut all) = completions(analysis.db(), module, offset);
        let previous = locate::code_before(&analysis.db().hir.syntax(module), word.start());
        let Some(folder) = previous.and_then(|it| folder_after(&it)) else {
            return (word, all);
        };
        let folder = analysis.folder().join(folder);
        let others = self.files().filter(|&(file, _)| file != path);
        let names =
            others.filter_map(|(file, _)| file.strip_prefix(&folder).ok()?.iter().next()?.to_str());
        let names: BTreeSet<_> = names.map(|name| name.trim_end_matches(".eld")).collect();
        let names = names
            .into_iter()
            .filter(|name| crate::refactor::is_name(name));
        all.extend(names.map(|name| plain(name, Kind::Module)));
        (word, all)
    }
}

/// The part of an import's path that ends at `previous`.
fn folder_after(previous: &SyntaxToken) -> Option<PathBuf> {
    let is_import = previous.parent_ancestors().any(|it| it.kind() == UseDecl);
    let awaits_name = matches!(previous.kind(), UseKw | ColonColon | LBrace | Comma);
    (is_import && awaits_name).then(|| {
        segments_before(previous)
            .iter()
            .map(SyntaxToken::text)
            .collect()
    })
}
