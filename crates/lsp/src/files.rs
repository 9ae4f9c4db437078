//! Where each text comes from: an editor's buffer if there is one, or else the disk.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ide::Workspace;
use lsp_types::{Location, Uri};
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use crate::Host;
use crate::lines::{Encoding, Lines};

/// An editor may be opened on a home folder, or on the root of a disk.
const MAX_ENTRIES_SEARCHED: usize = 100_000;

pub(crate) struct Files {
    host: Host,
    encoding: Encoding,
    /// The folders of the workspace.
    pub(crate) roots: Vec<PathBuf>,
    files: FxHashMap<PathBuf, File>,
}

struct File {
    lines: Lines,
    origin: Origin,
}

enum Origin {
    Buffer { uri: Uri, version: i32 },
    Disk(Stamp),
    Library,
}

/// When a file was last written, and its size.
type Stamp = (Option<SystemTime>, u64);

/// A buffer that has no file goes by its URI.
pub(crate) fn path_of(uri: &Uri) -> PathBuf {
    let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
    path.unwrap_or_else(|| uri.as_str().into())
}

impl Files {
    pub(crate) fn new(host: Host, encoding: Encoding, roots: Vec<PathBuf>) -> Self {
        let of_library = |file: &library::File| {
            let lines = Lines::new(file.source.into(), encoding);
            let path = ide::file_of(&host.library_folder, file.name.split("::"));
            (
                path,
                File {
                    lines,
                    origin: Origin::Library,
                },
            )
        };
        let files = library::FILES.iter().map(of_library).collect();
        Self {
            host,
            encoding,
            roots,
            files,
        }
    }

    pub(crate) fn lines(&self, path: &Path) -> Option<&Lines> {
        self.files.get(path).map(|file| &file.lines)
    }

    /// Spelled as the editor spelled it, if it has the file open.
    pub(crate) fn uri(&self, path: &Path) -> Option<Uri> {
        match &self.files.get(path)?.origin {
            Origin::Buffer { uri, .. } => Some(uri.clone()),
            Origin::Disk(_) | Origin::Library => Uri::from_file_path(path).ok(),
        }
    }

    pub(crate) fn location(&self, location: &ide::Location) -> Option<Location> {
        let range = self.lines(&location.path)?.range(location.range);
        Some(Location::new(self.uri(&location.path)?, range))
    }

    /// `None` unless the file is open.
    pub(crate) fn version(&self, path: &Path) -> Option<i32> {
        match self.files.get(path)?.origin {
            Origin::Buffer { version, .. } => Some(version),
            Origin::Disk(_) | Origin::Library => None,
        }
    }

    pub(crate) fn open_paths(&self) -> impl Iterator<Item = &Path> {
        let paths = self.files.keys().map(PathBuf::as_path);
        paths.filter(|path| self.version(path).is_some())
    }

    /// Takes the text of a buffer that was opened or changed. The library cannot be changed.
    pub(crate) fn set_buffer(
        &mut self,
        workspace: &mut Workspace,
        uri: Uri,
        version: i32,
        lines: Lines,
    ) {
        let path = path_of(&uri);
        if !path.starts_with(&self.host.library_folder) {
            workspace.set(&path, Some(Ok(lines.text.clone())));
            let origin = Origin::Buffer { uri, version };
            self.files.insert(path, File { lines, origin });
        }
    }

    pub(crate) fn close(&mut self, workspace: &mut Workspace, path: &Path) {
        if self.version(path).is_some() {
            self.read(workspace, path, stamp(path));
        }
    }

    /// Looks for new files under the roots and beside the open files.
    pub(crate) fn search(&mut self, workspace: &mut Workspace) {
        let folders = self.open_paths().filter_map(Path::parent);
        let mut folders: Vec<_> = folders
            .filter(|it| it.is_absolute())
            .map(Path::to_owned)
            .collect();
        folders.sort();
        folders.dedup();
        let roots = self
            .roots
            .clone()
            .into_iter()
            .map(|root| (root, usize::MAX));
        for (folder, depth) in roots.chain(folders.into_iter().map(|it| (it, 1))) {
            sources_under(&folder, depth).for_each(|path| self.refresh(workspace, &path));
        }
    }

    /// Catches up with the known files and those that they import. Not every editor watches files.
    pub(crate) fn refresh_all(&mut self, workspace: &mut Workspace) {
        let mut paths: Vec<_> = self.files.keys().cloned().collect();
        loop {
            paths.iter().for_each(|path| self.refresh(workspace, path));
            paths = workspace.missing_files();
            paths.retain(|path| !self.files.contains_key(path) && stamp(path).is_some());
            if paths.is_empty() {
                return;
            }
        }
    }

    /// Reads a file that is not open, if it is new or has changed.
    pub(crate) fn refresh(&mut self, workspace: &mut Workspace, path: &Path) {
        let known = match self.files.get(path).map(|file| &file.origin) {
            Some(Origin::Buffer { .. } | Origin::Library) => return,
            Some(Origin::Disk(stamp)) => Some(*stamp),
            None => None,
        };
        let stamp = stamp(path);
        if stamp != known {
            self.read(workspace, path, stamp);
        }
    }

    fn read(&mut self, workspace: &mut Workspace, path: &Path, stamp: Option<Stamp>) {
        let Some(stamp) = stamp else {
            self.files.remove(path);
            return workspace.set(path, None);
        };
        // Editors do not count a byte-order mark as a column.
        let text =
            (self.host.read_file)(path).map(|it| it.strip_prefix('\u{feff}').unwrap_or(&it).into());
        let lines = Lines::new(text.clone().unwrap_or_default(), self.encoding);
        self.files.insert(
            path.to_owned(),
            File {
                lines,
                origin: Origin::Disk(stamp),
            },
        );
        workspace.set(path, Some(text));
    }

    /// Makes sure that an editor can open the file, which for the library means writing it out.
    pub(crate) fn reveal(&self, path: &Path) -> io::Result<()> {
        match self.files.get(path) {
            Some(File {
                lines,
                origin: Origin::Library,
            }) if fs::read(path).ok().as_deref() != Some(lines.text.as_bytes()) => {
                fs::create_dir_all(path.parent().unwrap_or(path))?;
                fs::write(path, &*lines.text)
            }
            _ => Ok(()),
        }
    }
}

/// `None` for anything but a regular file: reading a pipe could wait for ever.
fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok().filter(|it| it.is_file())?;
    Some((metadata.modified().ok(), metadata.len()))
}

fn sources_under(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let is_skipped = |name: &OsStr| {
        name.as_encoded_bytes().starts_with(b".") || name == "target" || name == "node_modules"
    };
    (WalkDir::new(folder).max_depth(depth).into_iter())
        .filter_entry(move |entry| entry.depth() == 0 || !is_skipped(entry.file_name()))
        .take(MAX_ENTRIES_SEARCHED)
        .filter_map(|entry| Some(entry.ok()?.into_path()))
        .filter(|path| path.extension().is_some_and(|it| it == "eld"))
}
