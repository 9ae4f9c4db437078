//! Finding sources on the disk, and telling whether one has changed.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::WalkDir;

/// An editor may be opened on a home folder, or on the root of a disk.
const MAX_ENTRIES_SEARCHED: usize = 100_000;

/// What the system says of a file. If this is as it was, the file very likely is too.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Stamp {
    modified: Option<SystemTime>,
    len: u64,
    inode: Option<Inode>,
}

/// A link may be pointed at a look-alike, and a program may set a file's time back. Both show here.
#[derive(Clone, Copy, PartialEq)]
struct Inode {
    number: u64,
    changed: (i64, i64),
}

impl Stamp {
    /// `None` for anything but a regular file: reading a pipe could wait for ever.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok().filter(|it| it.is_file())?;
        Some(Self {
            modified: metadata.modified().ok(),
            len: metadata.len(),
            inode: inode(&metadata),
        })
    }
}

#[cfg(unix)]
fn inode(metadata: &Metadata) -> Option<Inode> {
    use std::os::unix::fs::MetadataExt;
    Some(Inode {
        number: metadata.ino(),
        changed: (metadata.ctime(), metadata.ctime_nsec()),
    })
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> Option<Inode> {
    None
}

/// The path with no link in it. Of a file that is not saved yet, the folders are still resolved.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let resolve = |start: &Path| {
        let mut real = fs::canonicalize(start).ok()?;
        real.extend(path.strip_prefix(start).ok()?);
        Some(real)
    };
    let mut starts = path.ancestors().filter(|it| it.is_absolute());
    starts.find_map(resolve).unwrap_or_else(|| path.to_owned())
}

/// Linked folders come last, so that a link to something huge cannot crowd out the rest.
pub(crate) fn sources_under(root: &Path) -> Vec<PathBuf> {
    let mut sources = Vec::new();
    let mut waiting = VecDeque::from([root.to_owned()]);
    let mut searched = FxHashSet::default();
    let mut entries_left = MAX_ENTRIES_SEARCHED;
    while let Some(folder) = waiting.pop_front() {
        if !searched.insert(real_path(&folder)) {
            continue;
        }
        for entry in entries(WalkDir::new(folder)).take(entries_left) {
            entries_left -= 1;
            if entry.path_is_symlink() && entry.path().is_dir() {
                waiting.push_back(entry.into_path());
            } else if is_source(entry.path()) {
                sources.push(entry.into_path());
            }
        }
    }
    sources
}

pub(crate) fn sources_in(folder: &Path) -> Vec<PathBuf> {
    let entries = entries(WalkDir::new(folder).max_depth(1)).take(MAX_ENTRIES_SEARCHED);
    entries
        .map(|it| it.into_path())
        .filter(|it| is_source(it))
        .collect()
}

/// Notices new files in folders, without listing a folder that has not changed.
#[derive(Default)]
pub(crate) struct Listings(FxHashMap<PathBuf, SystemTime>);

impl Listings {
    /// A folder's time is coarse, so a recent one may stay as it is through a further change.
    const SETTLING_TIME: Duration = Duration::from_secs(2);

    /// The sources in a folder, or none if it is as it was at an earlier call.
    pub(crate) fn sources_if_changed(&mut self, folder: &Path) -> Vec<PathBuf> {
        let modified = fs::metadata(folder).and_then(|it| it.modified()).ok();
        let is_settled = |it: &SystemTime| it.elapsed().is_ok_and(|it| it > Self::SETTLING_TIME);
        match modified.filter(is_settled) {
            Some(time) if self.0.insert(folder.to_owned(), time) == Some(time) => Vec::new(),
            _ => sources_in(folder),
        }
    }
}

fn entries(walk: WalkDir) -> impl Iterator<Item = walkdir::DirEntry> {
    let is_skipped = |name: &OsStr| {
        name.as_encoded_bytes().starts_with(b".") || name == "target" || name == "node_modules"
    };
    let entries = walk.min_depth(1).into_iter();
    entries
        .filter_entry(move |it| !is_skipped(it.file_name()))
        .flatten()
}

fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "eld")
}
