//! Where each text comes from: an editor's buffer if there is one, or else the disk.
//!
//! Links give one file several names. The editor uses whichever it likes and an import uses its own,
//! so a file is kept once, under its real path, and each name that has been seen leads there.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use ide::Workspace;
use lsp_server::ResponseError;
use lsp_types::{Location, Uri};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Host;
use crate::buffer::Buffer;
use crate::disk::{self, Listings, Stamp};
use crate::lines::{Encoding, Lines};
use crate::server::surviving;
use crate::transport::failed;

pub(crate) struct Files {
    host: Host,
    encoding: Encoding,
    /// The folders of the workspace, as the editor names them.
    pub(crate) roots: Vec<PathBuf>,
    /// By real path.
    files: FxHashMap<PathBuf, File>,
    names: FxHashMap<PathBuf, Name>,
    open: FxHashMap<Uri, Open>,
    /// The documents of which a change could not be read, so that their text is not known.
    lost: FxHashSet<Uri>,
    listings: Listings,
}

struct File {
    lines: Lines,
    origin: Origin,
    /// Set if the compiler panicked on this text, which the workspace then does not have.
    bug: Option<ResponseError>,
}

#[derive(PartialEq)]
enum Origin {
    /// If the file is open under several names, the one that was last changed or asked about.
    Buffer(Uri),
    /// With the name that the editor most likely knows it by.
    Disk(PathBuf),
    Library,
}

/// What a path led to when it was last followed.
struct Name {
    real_path: PathBuf,
    stamp: Option<Stamp>,
}

pub(crate) struct Open {
    pub(crate) buffer: Buffer,
    pub(crate) version: Option<i32>,
}

/// A buffer that has no file goes by its URI.
pub(crate) fn name_of(uri: &Uri) -> PathBuf {
    let path = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
    path.unwrap_or_else(|| uri.as_str().into())
}

/// Looking things up.
impl Files {
    pub(crate) fn new(host: Host, encoding: Encoding, roots: Vec<PathBuf>) -> Self {
        let of_library = |file: &library::File| {
            let path = ide::file_of(&host.library_folder, file.name.split("::"));
            let file = File {
                lines: Lines::new(file.source.into(), encoding),
                origin: Origin::Library,
                bug: None,
            };
            (path, file)
        };
        Self {
            files: library::FILES.iter().map(of_library).collect(),
            host,
            encoding,
            roots,
            names: FxHashMap::default(),
            open: FxHashMap::default(),
            lost: FxHashSet::default(),
            listings: Listings::default(),
        }
    }

    /// The real path of a document.
    pub(crate) fn path(&self, uri: &Uri) -> PathBuf {
        let name = name_of(uri);
        self.names
            .get(&name)
            .map_or(name, |it| it.real_path.clone())
    }

    pub(crate) fn lines(&self, path: &Path) -> Option<&Lines> {
        self.files.get(path).map(|file| &file.lines)
    }

    /// Spelled as the editor spells it.
    pub(crate) fn uri(&self, path: &Path) -> Option<Uri> {
        match &self.files.get(path)?.origin {
            Origin::Buffer(uri) => Some(uri.clone()),
            Origin::Disk(name) if self.leads_to(name, path) => Uri::from_file_path(name).ok(),
            Origin::Disk(_) | Origin::Library => Uri::from_file_path(path).ok(),
        }
    }

    fn leads_to(&self, name: &Path, path: &Path) -> bool {
        self.names.get(name).is_some_and(|it| it.real_path == path)
    }

    /// [`Self::uri`], and any other document that shows the same text of the same file.
    pub(crate) fn uris(&self, path: &Path) -> Vec<Uri> {
        let mut uris = Vec::from_iter(self.uri(path));
        let is_current = |text: String| self.lines(path).is_some_and(|it| *it.text == text);
        for (uri, open) in &self.open {
            if !uris.contains(uri) && self.path(uri) == path && is_current(open.buffer.text()) {
                uris.push(uri.clone());
            }
        }
        uris
    }

    pub(crate) fn location(&self, location: &ide::Location) -> Option<Location> {
        let range = self.lines(&location.path)?.range(location.range);
        Some(Location::new(self.uri(&location.path)?, range))
    }

    pub(crate) fn version(&self, uri: &Uri) -> Option<i32> {
        self.open.get(uri)?.version
    }

    pub(crate) fn open_paths(&self) -> impl Iterator<Item = &Path> {
        let open = self
            .files
            .iter()
            .filter(|(_, it)| matches!(it.origin, Origin::Buffer(_)));
        open.map(|(path, _)| path.as_path())
    }

    pub(crate) fn is_in_library(&self, path: &Path) -> bool {
        path.starts_with(&self.host.library_folder)
    }

    pub(crate) fn has_stand_ins(&self, uri: &Uri) -> bool {
        self.open
            .get(uri)
            .is_some_and(|it| it.buffer.has_stand_ins())
    }

    /// The panic that kept the compiler from reading a file.
    pub(crate) fn bug(&self, path: &Path) -> Option<ResponseError> {
        self.files.get(path)?.bug.clone()
    }

    /// Why an edit that is made from what the server knows of a file could destroy text.
    pub(crate) fn doubt(&self, path: &Path) -> Option<ResponseError> {
        match self.lost.iter().find(|uri| self.path(uri) == path) {
            Some(uri) => Some(failed(format!(
                "a change to `{uri}` could not be read; close and open it again"
            ))),
            None => self.bug(path),
        }
    }

    /// The same for an edit that may have to reach any file.
    pub(crate) fn any_doubt(&self) -> Option<ResponseError> {
        self.files.keys().find_map(|path| self.doubt(path))
    }
}

/// Keeping up with the editor.
impl Files {
    /// Takes the whole text of a document.
    pub(crate) fn open(&mut self, workspace: &mut Workspace, uri: Uri, open: Open) {
        self.follow(workspace, &name_of(&uri));
        self.lost.remove(&uri);
        self.open.insert(uri.clone(), open);
        self.adopt(workspace, &uri);
    }

    /// A change to the buffer takes effect with [`Self::adopt`].
    pub(crate) fn open_mut(&mut self, uri: &Uri) -> Option<&mut Open> {
        self.open.get_mut(uri)
    }

    /// Makes a buffer the text of its file. The library cannot be changed.
    pub(crate) fn adopt(&mut self, workspace: &mut Workspace, uri: &Uri) {
        let path = self.path(uri);
        if let Some(open) = self.open.get(uri).filter(|_| !self.is_in_library(&path)) {
            let text = Ok(open.buffer.text().into());
            self.store(workspace, path, text, Origin::Buffer(uri.clone()));
        }
    }

    /// Makes sure that a request about this document is answered from its own text.
    pub(crate) fn attend_to(&mut self, workspace: &mut Workspace, uri: &Uri) {
        if !self.open.contains_key(uri) {
            self.refresh(workspace, &name_of(uri));
            self.refresh_all(workspace);
            self.find_declarations(workspace, vec![self.path(uri)]);
        } else if self.uri(&self.path(uri)).as_ref() != Some(uri) {
            self.adopt(workspace, uri);
        }
    }

    pub(crate) fn lose(&mut self, uri: &Uri) {
        self.lost.insert(uri.clone());
    }

    /// For a change that does not even say which document it is to.
    pub(crate) fn lose_all(&mut self) {
        self.lost.extend(self.open.keys().cloned());
    }

    pub(crate) fn close(&mut self, workspace: &mut Workspace, uri: &Uri) {
        let path = self.path(uri);
        self.lost.remove(uri);
        if self.open.remove(uri).is_none() || self.is_in_library(&path) {
            return;
        }
        match self.open.keys().find(|it| self.path(it) == path).cloned() {
            Some(other) => self.adopt(workspace, &other),
            None => drop(self.files.remove(&path)),
        }
        self.read(workspace, &name_of(uri));
        self.read(workspace, &path);
    }
}

/// Keeping up with the disk.
impl Files {
    /// Looks for new files under the roots and beside the open files.
    pub(crate) fn search(&mut self, workspace: &mut Workspace) {
        let open = self
            .open
            .keys()
            .flat_map(|uri| [name_of(uri), self.path(uri)]);
        let open = open.filter(|it| it.is_absolute() && !self.is_in_library(it));
        let folders: FxHashSet<_> = open
            .filter_map(|it| Some(it.parent()?.to_owned()))
            .collect();
        let under_roots = self.roots.iter().flat_map(|it| disk::sources_under(it));
        let beside_open = folders.iter().flat_map(|it| disk::sources_in(it));
        for name in Vec::from_iter(under_roots.chain(beside_open)) {
            self.refresh(workspace, &name);
        }
    }

    /// Catches up with the known files and those that they import. Not every editor watches files.
    pub(crate) fn refresh_all(&mut self, workspace: &mut Workspace) {
        let mut names: Vec<_> = self.names.keys().cloned().collect();
        loop {
            names.iter().for_each(|name| self.refresh(workspace, name));
            names = workspace.missing_files();
            names.retain(|name| !self.names.contains_key(name) && Stamp::of(name).is_some());
            if names.is_empty() {
                break;
            }
        }
        self.find_declarations(workspace, self.open_paths().map(Path::to_owned).collect());
    }

    /// Looks for new declarations of a host for these files. No import leads to those.
    fn find_declarations(&mut self, workspace: &mut Workspace, paths: Vec<PathBuf>) {
        let folders = paths.iter().flat_map(|it| workspace.root_folders(it));
        for folder in FxHashSet::from_iter(folders.filter(|it| it.is_absolute())) {
            for name in self.listings.sources_if_changed(&folder) {
                if name.to_string_lossy().ends_with(hir::DECLARATIONS_SUFFIX) {
                    self.refresh(workspace, &name);
                }
            }
        }
    }

    /// Reads these files, and those in these folders, even if they look as they did.
    pub(crate) fn read_again(&mut self, workspace: &mut Workspace, changed: &[Uri]) {
        let changed: FxHashSet<_> = changed
            .iter()
            .map(|it| disk::real_path(&name_of(it)))
            .collect();
        let is_changed = |name: &Name| name.real_path.ancestors().any(|it| changed.contains(it));
        let names = self.names.iter().filter(|it| is_changed(it.1));
        for name in Vec::from_iter(names.map(|it| it.0.clone())) {
            self.read(workspace, &name);
        }
    }

    /// Reads a file if it is new or has changed.
    fn refresh(&mut self, workspace: &mut Workspace, name: &Path) {
        if Stamp::of(name) != self.names.get(name).and_then(|it| it.stamp) {
            self.read(workspace, name);
        }
    }

    /// Reads the file that a name leads to, unless a buffer hides it.
    fn read(&mut self, workspace: &mut Workspace, name: &Path) {
        let (path, stamp) = self.follow(workspace, name);
        let old_name = match self.files.get(&path).map(|file| &file.origin) {
            Some(Origin::Buffer(_) | Origin::Library) => return,
            Some(Origin::Disk(old_name)) => Some(old_name.as_path()),
            None => None,
        };
        if stamp.is_none() {
            self.files.remove(&path);
            return workspace.set(&path, None);
        }
        // The editor knows the files under its roots, and of several names there the real one best.
        let is_under_root = |name: &Path| self.roots.iter().any(|root| name.starts_with(root));
        let names = [name]
            .into_iter()
            .chain(old_name.filter(|it| self.leads_to(it, &path)));
        let best_name = names.max_by_key(|&it| is_under_root(it).then_some(it == path));
        let origin = Origin::Disk(best_name.unwrap_or(name).to_owned());

        // Editors do not count a byte-order mark as a column.
        let text = (self.host.read_file)(&path);
        let text = text.map(|it| it.strip_prefix('\u{feff}').unwrap_or(&it).into());
        self.store(workspace, path, text, origin);
    }

    /// Notes where a name leads. That of an open document keeps to the file that was opened.
    fn follow(&mut self, workspace: &mut Workspace, name: &Path) -> (PathBuf, Option<Stamp>) {
        let path = match self.open.keys().find(|uri| name_of(uri) == name) {
            Some(uri) => self.path(uri),
            None => disk::real_path(name),
        };
        if path != name {
            // What was a file may have become a link.
            self.files.remove(name);
            workspace.link(name, &path);
        }
        for name in [name, &path] {
            let (real_path, stamp) = (path.clone(), Stamp::of(name));
            self.names
                .insert(name.to_owned(), Name { real_path, stamp });
        }
        let stamp = self.names[&path].stamp;
        (path, stamp)
    }

    /// The text is kept even if the compiler panics on it, so that the next change applies to it.
    fn store(&mut self, workspace: &mut Workspace, path: PathBuf, text: ide::Text, origin: Origin) {
        let lines = Lines::new(text.clone().unwrap_or_default(), self.encoding);
        let bug = surviving(|| workspace.set(&path, Some(text))).err();
        if let Some(bug) = &bug {
            workspace.set(&path, Some(Err(bug.message.clone())));
        }
        self.files.insert(path, File { lines, origin, bug });
    }

    /// Makes sure that an editor can open the file, which for the library means writing it out.
    pub(crate) fn reveal(&self, path: &Path) -> io::Result<()> {
        if let Some(File { lines, origin, .. }) = self.files.get(path)
            && *origin == Origin::Library
            && fs::read(path).ok().as_deref() != Some(lines.text.as_bytes())
        {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            fs::write(path, &*lines.text)?;
        }
        Ok(())
    }
}
