//! The REPL's files, on the disk.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;

use engine::{FolderLoader, Loader, Source};
use repl::{Existing, Files};
use rustyline::completion::FilenameCompleter;

use crate::files;

pub(super) struct Disk;

impl Files for Disk {
    fn read(&self, path: &str) -> Result<Source, String> {
        files::read_source(&path_of(path))
    }

    fn write(&self, path: &str, text: &str, existing: Existing) -> io::Result<()> {
        let mut options = OpenOptions::new();
        options.write(true).create(true).truncate(true);
        options.create_new(existing == Existing::Keep);
        options.open(path_of(path))?.write_all(text.as_bytes())
    }

    fn loader(&self, importer: Option<&str>) -> Box<dyn Loader + Send> {
        let beside = importer.map(|path| FolderLoader::beside(&path_of(path)));
        Box::new(beside.unwrap_or_default())
    }

    fn modules_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(format!("./{folder}")).into_iter().flatten();
        let names = entries.flatten().filter_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            match entry.path().is_dir() {
                true => Some(name),
                false => name.strip_suffix(".eld").map(str::to_owned),
            }
        });
        names.collect()
    }

    fn complete_path(&self, text: &str) -> (usize, Vec<String>) {
        let found = FilenameCompleter::new().complete_path(text, text.len());
        let (start, paths) = found.unwrap_or_default();
        (start, paths.into_iter().map(|it| it.replacement).collect())
    }
}

/// A path as people type it: perhaps in quotes, perhaps from `~`.
fn path_of(text: &str) -> PathBuf {
    let unquoted = text.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    let text = unquoted.unwrap_or(text);
    match (text.strip_prefix("~/"), dirs::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}
