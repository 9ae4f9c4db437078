//! An input as the files of a project.

use std::path::{Path, PathBuf};

/// The paths and texts of an input, with `main` first. Modules whose names no `use` could reach are
/// left out, as are all but the first of one name.
pub fn project_files(main: &Path, text: &str) -> Vec<(PathBuf, String)> {
    let mut files: Vec<(PathBuf, String)> = Vec::new();
    for file in generator::files(text) {
        let stem = file.name.strip_suffix(".eld").unwrap_or_default();
        let path = main.with_file_name(file.name);
        let is_reachable = !stem.is_empty() && stem.chars().all(|it| it.is_ascii_alphanumeric());
        if is_reachable && files.iter().all(|(earlier, _)| *earlier != path) {
            files.push((path, file.text.to_owned()));
        }
    }
    files
}
