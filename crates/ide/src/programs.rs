//! Which files make a program.
//!
//! Nothing marks an entry file, yet imports are found from the entry's folder, so a module in a
//! subfolder makes sense only as part of its importer's program. An entry is taken to be a file that
//! no other program reaches. Files are tried shallowest first, and in a cycle `main.eld` wins.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::file_of;
use crate::parsed::Parsed;

/// The module paths that a file's `use` declarations may load.
pub(crate) type Imports = Vec<Vec<String>>;

#[derive(Default, PartialEq)]
pub(crate) struct Programs {
    /// For each file, the entries of the programs that hold it.
    pub(crate) entries: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// The files that a program would import if they existed.
    pub(crate) missing: FxHashSet<PathBuf>,
}

pub(crate) fn find_programs(files: &BTreeMap<&Path, &Imports>) -> Programs {
    let folder = |path: &Path| path.parent().unwrap_or(path).to_owned();
    let imported = |base: PathBuf, file: &Path| {
        let imports = files[file].iter();
        imports.map(move |module| file_of(&base, module.iter().map(String::as_str)))
    };
    let has_importer: FxHashSet<_> = files
        .keys()
        .flat_map(|file| imported(folder(file), file))
        .collect();
    let mut candidates: Vec<&Path> = files.keys().copied().collect();
    candidates.sort_by_cached_key(|file| {
        (
            file.iter().count(),
            has_importer.contains(*file),
            !file.ends_with("main.eld"),
        )
    });

    let mut programs = Programs::default();
    for entry in candidates {
        if programs.entries.contains_key(entry) {
            continue;
        }
        let mut waiting = vec![entry.to_owned()];
        while let Some(file) = waiting.pop() {
            let Some((&known, _)) = files.get_key_value(file.as_path()) else {
                programs.missing.insert(file);
                continue;
            };
            let entries = programs.entries.entry(file).or_default();
            if entries.last().is_none_or(|last| last != entry) {
                entries.push(entry.to_owned());
                waiting.extend(imported(folder(entry), known));
            }
        }
    }
    programs
}

/// Any start of a path in a `use` may be a file, so all are listed.
pub(crate) fn find_imports(parsed: &Parsed) -> Imports {
    let (text, root) = (&parsed.text, parsed.root());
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
