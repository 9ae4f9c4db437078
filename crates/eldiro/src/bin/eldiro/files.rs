//! Finds, reads and replaces the files that a command names.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use engine::{FolderLoader, Source, cause};
use walkdir::WalkDir;

use crate::failure::{Failure, Result};

/// Reads a source, with a loader for the modules beside it. `-` is standard input.
pub(crate) fn read(path: &Path) -> Result<(Source, FolderLoader)> {
    let source = match path == "-" {
        true => engine::read_source("<stdin>", io::stdin()),
        false => engine::read_file(path),
    };
    let source = source.map_err(|error| Failure::Usage(error.to_string()))?;
    Ok((source, FolderLoader::beside(path)))
}

/// The paths, with each folder replaced by the `.eld` files under it. Hidden entries are skipped.
pub(crate) fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let entries = WalkDir::new(path).sort_by_file_name().into_iter();
        let entries = entries.filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        });
        let count = files.len();
        for entry in entries {
            let entry = entry.map_err(|error| {
                let path = error.path().unwrap_or(path).display().to_string();
                let cause = error.io_error().map(cause).unwrap_or_default();
                Failure::Usage(format!("cannot read `{path}`: {cause}"))
            })?;
            let file = entry.path();
            if file.extension().is_some_and(|it| it == "eld") && !file.is_dir() {
                files.push(file.strip_prefix(".").unwrap_or(file).to_owned());
            }
        }
        if files.len() == count {
            let path = path.display();
            return Err(Failure::Usage(format!(
                "`{path}` is a folder with no `.eld` files"
            )));
        }
    }
    Ok(files)
}

/// Renames a finished copy over the file, so that a crash or a full disk leaves the old one whole.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link stays a link, and its target changes.
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    let folder = path.parent().filter(|_| metadata.is_file());
    let folder = folder.ok_or_else(|| io::Error::other("it is not a regular file"))?;

    let mut copy = tempfile::NamedTempFile::new_in(folder)?;
    let file = copy.as_file_mut();
    file.write_all(bytes)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; anyone else keeps the group if they can.
        let _ = fchown(&*file, Some(metadata.uid()), Some(metadata.gid()))
            .or_else(|_| fchown(&*file, None, Some(metadata.gid())));
    }
    file.set_permissions(metadata.permissions())?;
    file.sync_all()?;
    copy.persist(path)?;
    Ok(())
}
