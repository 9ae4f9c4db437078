//! The functions of `std::fs` that need the feature `folders`, on `walkdir` and `tempfile`.

use std::cell::Cell;
use std::io;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use walkdir::{DirEntry, WalkDir};

use super::access;
use super::folder::{read_dir, remove_one};
use crate::io::cannot;
use crate::{Capability, Cx, List, Obj, Outcome};

/// So many paths of a walk make it worth waking another thread.
const BATCH_LEN: usize = 256;

struct Walk {
    folder: String,
    /// It is away while the worker has it, and for good if the run is stopped meanwhile.
    entries: Cell<Option<walkdir::IntoIter>>,
}

pub(in crate::natives) fn start_walk<'a>(
    cx: &mut Cx<'a>,
    folder: &str,
) -> Outcome<Result<Obj<'a>, String>> {
    if let Err(message) = read_dir(cx, folder)? {
        return Ok(Err(message));
    }
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name();
    let walk = Walk {
        folder: folder.to_owned(),
        entries: Cell::new(Some(entries.into_iter())),
    };
    cx.new_opaque(Box::new(walk)).map(Ok)
}

/// Adds the next paths to a list, and none at the end. An error comes after the paths.
///
/// `walkdir` reads and sorts a whole folder in one go, so the worker does that.
pub(in crate::natives) fn continue_walk(
    cx: &mut Cx<'_>,
    walk: Obj<'_>,
    paths: List<'_>,
) -> Outcome<Result<(), String>> {
    let walk = walk.opaque_value().downcast_ref::<Walk>();
    let Walk { folder, entries } = walk.expect("only `fs::walk` makes a walk");
    // A walk that fails cannot go back. It opens one folder at a time, so this shows that it can.
    drop(read_dir(cx, folder)?);
    cx.commit();
    let Some(mut rest) = entries.take() else {
        return Ok(Ok(()));
    };
    let (rest, batch, result) = cx.on_worker(move |is_abandoned| {
        let mut batch = Vec::new();
        let result = fill(&mut batch, &mut rest, is_abandoned);
        (rest, batch, result)
    })?;
    entries.set(Some(rest));
    for entry in batch {
        // As in `fs::list`, a name that is not UTF-8 is better shown than left out.
        let path = cx.new_string(&entry.path().to_string_lossy())?;
        paths.push(cx, &[path.word()])?;
    }
    Ok(result.map_err(|error| {
        let (path, cause) = parts_of(error, folder);
        cannot("list", &path, cause)
    }))
}

fn fill(
    batch: &mut Vec<DirEntry>,
    entries: &mut walkdir::IntoIter,
    is_abandoned: &AtomicBool,
) -> walkdir::Result<()> {
    while batch.len() < BATCH_LEN
        && !is_abandoned.load(Relaxed)
        && let Some(entry) = entries.next().transpose()?
    {
        let is_link_to_folder = entry.path_is_symlink() && entry.path().is_dir();
        if !entry.file_type().is_dir() && !is_link_to_folder {
            batch.push(entry);
        }
    }
    Ok(())
}

pub(in crate::natives) fn remove_all(cx: &mut Cx<'_>, path: &str) -> Outcome<Result<(), String>> {
    let root = match access(cx, path)?.and_then(removable) {
        Ok(root) => root,
        Err(error) => return Ok(Err(cannot("remove", path, error))),
    };
    let entries = WalkDir::new(root).follow_root_links(false);
    for entry in entries.contents_first(true) {
        cx.poll()?;
        let (path, cause) = match entry {
            Ok(entry) => match remove_one(entry.path(), entry.file_type()) {
                Ok(()) => continue,
                Err(error) => (entry.path().to_string_lossy().into_owned(), error),
            },
            Err(error) => parts_of(error, path),
        };
        // A second try removes what is left.
        let removed = cx.retry_for_descriptors(Err(cause))?;
        return Ok(removed.map_err(|cause| cannot("remove", &path, cause)));
    }
    Ok(Ok(()))
}

/// The path without a last `/`, with which the system would follow a link.
fn removable(path: &Path) -> io::Result<&Path> {
    match path.file_name() {
        Some(_) => Ok(path.components().as_path()),
        // `.`, `..` and `/` would be emptied, and only then turn out to be unremovable.
        None => Err(io::Error::other("the path does not end with a name")),
    }
}

/// The path that an error is about, and its cause.
fn parts_of(error: walkdir::Error, root: &str) -> (String, io::Error) {
    let path = error.path().map_or(root.into(), Path::to_string_lossy);
    let path = path.into_owned();
    let cause = error.into_io_error();
    (path, cause.expect("only a link that is followed can loop"))
}

pub(in crate::natives) fn temp_dir(cx: &mut Cx<'_>) -> Outcome<Result<String, String>> {
    cx.require(Capability::Files)?;
    // The folder's name is random.
    cx.require(Capability::Entropy)?;
    cx.commit();
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let created = builder.prefix("eldiro-").tempdir().and_then(|folder| {
        let path = folder.path().to_str().map(str::to_owned);
        let path = path.ok_or_else(|| io::Error::other("its path is not UTF-8"))?;
        let _ = folder.keep();
        Ok(path)
    });
    Ok(created.map_err(|error| {
        let parent = tempfile::env::temp_dir();
        cannot("create a folder in", &parent.to_string_lossy(), error)
    }))
}
