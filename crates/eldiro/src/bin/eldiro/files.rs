//! Finds, reads and replaces the files that a command names.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, Write};
use std::path::{self, Path, PathBuf};

use diagnostics::Code;
use engine::stdio::Stdin;
use engine::{FolderLoader, Loader, Session, Source, Stop, Unit, cause};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::commands::stopped;
use crate::failure::{Failure, Result};
use crate::host::{self, Declarations, HostedLoader};
use crate::settings::Settings;
use crate::terminal::Terminal;

const MODULE_NOT_FOUND: Code = Code::Error(205);

/// Reads a source, with a loader for the modules beside it.
pub(crate) fn read(path: &Path) -> Result<(Source, FolderLoader)> {
    let source = read_source(path).map_err(Failure::Usage)?;
    Ok((source, FolderLoader::beside(path)))
}

/// Like [`read`], for a command that runs nothing, and so may take declarations for the host.
pub(crate) fn read_with_host(path: &Path) -> Result<(Source, HostedLoader)> {
    let (source, modules) = read(path)?;
    let loader = Declarations::default().loader(&source, modules);
    Ok((source, loader))
}

/// Checks a script that is to run, and prints its errors and warnings.
pub(crate) fn load(
    session: &mut Session,
    (source, mut modules): (Source, FolderLoader),
    settings: &Settings,
    terminal: Terminal,
) -> Result<Unit> {
    let unit = session.add_file(source.clone(), &mut modules);
    let unit = unit.map_err(|stop| stopped(terminal, stop))?;
    host::require_runnable(terminal, &source, &unit, || {
        let loader = Declarations::default().loader(&source, modules);
        check(
            settings,
            &source,
            Some(loader).filter(HostedLoader::has_host)?,
        )
        .ok()
    })?;
    Ok(unit)
}

/// `-` is standard input. The error is a message for the user.
pub(crate) fn read_source(path: &Path) -> std::result::Result<Source, String> {
    let source = match path == "-" {
        true => engine::read_source("<stdin>", Stdin::new()),
        false => engine::read_file(path),
    };
    source.map_err(|error| error.to_string())
}

/// Checks a file that may be a script, or a module of a program whose `main.eld` lies further up.
///
/// A module names its imports from the folder of that `main.eld`, and a script from its own. Nothing
/// in a file says which it is, so it is read as a module unless it fares better as a script.
/// With `declarations`, those of the chosen folder stand in for the host.
pub(crate) fn check_in_place(
    settings: &Settings,
    path: &Path,
    source: &Source,
    declarations: Option<&mut Declarations>,
) -> std::result::Result<(Session, Unit), Stop> {
    let (session, unit, _) = choose_root(settings, path, source, declarations)?;
    Ok((session, unit))
}

/// The loader that [`check_in_place`] chooses, for a command that makes its own session.
pub(crate) fn loader_in_place(settings: &Settings, path: &Path, source: &Source) -> FolderLoader {
    let chosen = choose_root(settings, path, source, None);
    // Whatever has stopped this check will stop the caller's too, which reports it.
    chosen.map_or_else(|_| FolderLoader::beside(path), |(_, _, loader)| loader)
}

/// A checked file, and the loader that found its imports.
type Rooted = (Session, Unit, FolderLoader);

fn choose_root(
    settings: &Settings,
    path: &Path,
    source: &Source,
    mut declarations: Option<&mut Declarations>,
) -> std::result::Result<Rooted, Stop> {
    let mut check = |root: FolderLoader| {
        let modules = root.clone();
        let (session, unit) = match &mut declarations {
            Some(declarations) => check(settings, source, declarations.loader(source, modules)),
            None => check(settings, source, modules),
        }?;
        Ok((session, unit, root))
    };
    // Declarations are no module of any program, and belong with those beside them.
    let Some(root) = program_folder_above(path).filter(|_| !host::is_declarations(source)) else {
        return check(FolderLoader::beside(path));
    };
    let as_module = check(FolderLoader::new(root).with_entry(path))?;
    if Fit::of(&as_module.1) == Fit::Sound {
        return Ok(as_module);
    }
    let as_script = check(FolderLoader::beside(path))?;
    // Where both fail, a host of its own marks the file's folder as a root.
    let rank = |(session, unit, _): &Rooted| (Fit::of(unit), session.db().hir.has_host());
    match rank(&as_script) > rank(&as_module) {
        true => Ok(as_script),
        false => Ok(as_module),
    }
}

fn check(
    settings: &Settings,
    source: &Source,
    mut loader: impl Loader + Send,
) -> std::result::Result<(Session, Unit), Stop> {
    let mut session = settings.session(Vec::new());
    let unit = session.add_file(source.clone(), &mut loader)?;
    Ok((session, unit))
}

/// How well a file does with its imports taken from some folder, from worst to best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    LacksModules,
    HasErrors,
    Sound,
}

impl Fit {
    fn of(unit: &Unit) -> Self {
        let mut codes = unit.report().diagnostics().iter().map(|it| it.code);
        if codes.any(|code| code == MODULE_NOT_FOUND) {
            Self::LacksModules
        } else if unit.report().has_errors() {
            Self::HasErrors
        } else {
            Self::Sound
        }
    }
}

/// The nearest folder with a `main.eld`, unless that is the file's own. It is spelled as the file's
/// path is, with `..` where that path runs out, so that diagnostics name modules in the same way.
fn program_folder_above(file: &Path) -> Option<PathBuf> {
    let depth = path::absolute(file).ok()?.ancestors().skip(1).count();
    let own = file.parent()?;
    let folders = std::iter::successors(Some(own.to_owned()), |folder| match folder.file_name() {
        Some(_) => folder.parent().map(Path::to_owned),
        None => Some(folder.join("..")),
    });
    let nearest = folders.take(depth).find(|it| it.join("main.eld").is_file());
    nearest.filter(|folder| folder != own)
}

pub(crate) fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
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
            // Reading a pipe could wait for ever. A broken link is kept, so that it is reported.
            let is_source = || file.is_file() || !file.exists();
            if file.extension().is_some_and(|it| it == "eld") && is_source() {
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

/// Gives a file new contents, so that a crash or a full disk loses nothing.
///
/// A finished copy is renamed over the file, which is one step. Where a copy would not be the same
/// file to everyone, the file itself is written, and the copy stands by until that is done.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link stays a link, and its target changes.
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    let folder = path.parent().filter(|_| metadata.is_file());
    let folder = folder.ok_or_else(|| io::Error::other("it is not a regular file"))?;
    // A rename asks only the folder for permission, and root needs none, so the file is asked here.
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let file = File::options().read(true).write(true).open(&path)?;

    let mut copy = NamedTempFile::new_in(folder)?;
    write_whole(copy.as_file_mut(), bytes)?;
    if !take_identity(copy.as_file(), &metadata) {
        return overwrite(file, bytes, copy);
    }
    copy.as_file().set_permissions(metadata.permissions())?;
    copy.persist(path)?;
    Ok(())
}

/// Gives the copy the owners of the original, and returns whether it can then stand in for it. It
/// cannot if the original has other names, which a rename would leave with the old contents.
#[cfg(unix)]
fn take_identity(copy: &File, original: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    original.nlink() == 1 && fchown(copy, Some(original.uid()), Some(original.gid())).is_ok()
}

/// Other systems do not tell how many names a file has.
#[cfg(not(unix))]
fn take_identity(_copy: &File, _original: &Metadata) -> bool {
    false
}

/// A failure puts the old contents back. If that fails too, the copy is kept and named.
fn overwrite(mut file: File, bytes: &[u8], copy: NamedTempFile) -> io::Result<()> {
    let mut old = Vec::new();
    file.read_to_end(&mut old)?;
    let Err(error) = write_whole(&mut file, bytes) else {
        return Ok(());
    };
    if write_whole(&mut file, &old).is_ok() {
        return Err(error);
    }
    let (_, kept) = copy.keep()?;
    let (cause, kept) = (cause(&error), kept.display());
    Err(io::Error::other(format!(
        "{cause}; its contents are safe in `{kept}`"
    )))
}

/// The file is cut to length last, so that it keeps its room on a disk that is full.
fn write_whole(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}
