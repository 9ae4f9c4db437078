//! Which files make a program.
//!
//! Nothing marks an entry file, yet imports are found from the entry's folder, so a module in a
//! subfolder makes sense only as part of its importer's program. An entry is taken to be a file that
//! no other program reaches. Files are tried shallowest first, and in a cycle `main.eld` wins.
//!
//! Links give one file several paths. Imports are followed by the paths as they are written, and a
//! program is the set of real files that this leads to. If `app/util.eld` is a link to
//! `shared/util.eld`, nothing imports the second path, so it looks like an entry. But all of that
//! program is part of the one in `app`, and so it is dropped.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hir::Parsed;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::file_of;

/// The module paths that a file's `use` declarations may load.
pub(crate) type Imports = Vec<Vec<String>>;

pub(crate) struct Importer<'a> {
    pub(crate) real_path: &'a Path,
    pub(crate) imports: &'a [Vec<String>],
}

type Files<'a> = BTreeMap<&'a Path, Importer<'a>>;

pub(crate) struct Programs {
    /// For the real path of each file, the entries of the programs that hold it.
    pub(crate) entries: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// The files that a program would import if they existed.
    pub(crate) missing: FxHashSet<PathBuf>,
}

struct Program<'a> {
    entry: &'a Path,
    real_paths: FxHashSet<&'a Path>,
}

pub(crate) fn find_programs(files: &Files<'_>) -> Programs {
    let mut search = Search {
        files,
        reached: FxHashSet::default(),
        missing: FxHashSet::default(),
    };
    let candidates = likeliest_first(files).into_iter();
    let mut found: Vec<_> = candidates
        .filter_map(|it| search.program_from(it))
        .collect();

    // A program can lie only within one that is at least as large.
    found.sort_by_key(|it| Reverse(it.real_paths.len()));
    let mut holders: FxHashMap<&Path, Vec<&Program<'_>>> = FxHashMap::default();
    for program in &found {
        let mut others = holders
            .get(files[program.entry].real_path)
            .into_iter()
            .flatten();
        if !others.any(|other| other.real_paths.is_superset(&program.real_paths)) {
            for &path in &program.real_paths {
                holders.entry(path).or_default().push(program);
            }
        }
    }
    let entries = holders.into_iter().map(|(path, programs)| {
        let entries = programs.iter().map(|it| it.entry.to_owned());
        (path.to_owned(), entries.collect())
    });
    Programs {
        entries: entries.collect(),
        missing: search.missing,
    }
}

/// Where the imports of an entry are looked for: beside it, and then beside the real file.
pub(crate) fn import_folders(entry: &Path, real_path: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::from([entry, real_path].map(|it| it.parent().unwrap_or(it).to_owned()));
    folders.dedup();
    folders
}

fn likeliest_first<'a>(files: &Files<'a>) -> Vec<&'a Path> {
    let imported_beside = |(&path, file): (&&'a Path, &Importer<'a>)| {
        let (folder, imports) = (path.parent().unwrap_or(path), file.imports.iter());
        imports.map(move |module| file_of(folder, module.iter().map(String::as_str)))
    };
    let has_importer: FxHashSet<_> = files.iter().flat_map(imported_beside).collect();
    let mut candidates: Vec<&Path> = files.keys().copied().collect();
    candidates.sort_by_cached_key(|file| {
        (
            file.iter().count(),
            has_importer.contains(*file),
            !file.ends_with("main.eld"),
        )
    });
    candidates
}

struct Search<'a> {
    files: &'a Files<'a>,
    reached: FxHashSet<&'a Path>,
    missing: FxHashSet<PathBuf>,
}

impl<'a> Search<'a> {
    /// `None` if an earlier program has reached the file.
    fn program_from(&mut self, entry: &'a Path) -> Option<Program<'a>> {
        if self.reached.contains(entry) {
            return None;
        }
        let folders = import_folders(entry, self.files[entry].real_path);
        let mut real_paths = FxHashSet::default();
        let mut waiting = vec![entry];
        while let Some(path) = waiting.pop() {
            self.reached.insert(path);
            let file = &self.files[path];
            if real_paths.insert(file.real_path) {
                waiting.extend(
                    file.imports
                        .iter()
                        .filter_map(|it| self.resolve(&folders, it)),
                );
            }
        }
        Some(Program { entry, real_paths })
    }

    fn resolve(&mut self, folders: &[PathBuf], module: &[String]) -> Option<&'a Path> {
        for folder in folders {
            let path = file_of(folder, module.iter().map(String::as_str));
            if let Some((&known, _)) = self.files.get_key_value(path.as_path()) {
                return Some(known);
            }
            self.missing.insert(path);
        }
        None
    }
}

/// Any start of a path in a `use` may be a file, so all are listed.
pub(crate) fn find_imports(parsed: &Parsed) -> Imports {
    let (text, root) = (parsed.text(), parsed.root());
    let mut imports = Imports::new();
    // After `use a::b`, the path `b::c` may be the file `a/b/c.eld`.
    let mut bound: FxHashMap<String, Vec<String>> = FxHashMap::default();
    let offsets = text
        .match_indices("use")
        .map(|(at, word)| (at, at + word.len()));
    for (start, end) in offsets {
        let keyword = root.covering_element(syntax::TextRange::new(
            (start as u32).into(),
            (end as u32).into(),
        ));
        let parent = keyword
            .parent()
            .filter(|_| keyword.kind() == syntax::SyntaxKind::UseKw);
        let declaration = parent.and_then(ast::UseDecl::cast);
        let Some(tree) = declaration.and_then(|it| it.tree()) else {
            continue;
        };
        let mut trees = vec![(Vec::new(), tree)];
        while let Some((mut path, tree)) = trees.pop() {
            for segment in tree.path().iter().flat_map(ast::Path::segments) {
                path.push(segment.text().to_owned());
                imports.push(path.clone());
                imports.extend(
                    bound
                        .get(&path[0])
                        .map(|start| [start, &path[1..]].concat()),
                );
            }
            trees.extend(tree.trees().map(|inner| (path.clone(), inner)));
            let alias = tree.alias().map(|alias| alias.text().to_owned());
            bound.extend(alias.or(path.last().cloned()).map(|name| (name, path)));
        }
    }
    imports.retain(|path| path[0] != "std");
    imports.sort();
    imports.dedup();
    imports
}
