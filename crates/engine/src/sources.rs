//! Reads sources from files. Nothing else in the pipeline does.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::{error, fmt};

use hir::{Loader, Source};

const MAX_SOURCE_MIB: u64 = 64;

/// A source that cannot be used, and why.
#[derive(Debug)]
pub struct ReadError {
    name: String,
    fault: Fault,
}

#[derive(Debug)]
enum Fault {
    System(io::Error),
    Folder,
    TooLarge,
    NotUtf8 { line: usize },
}

/// Finds `a::b` at `a/b.eld` under a folder, by default the current one.
#[derive(Debug, Clone)]
pub struct FolderLoader {
    /// The first of these that has the file wins.
    folders: Vec<PathBuf>,
    entry: Option<Entry>,
}

/// The file that a program starts from. A module that imports it must get this very source, by
/// whatever path, or its statements would run twice.
#[derive(Debug, Clone)]
struct Entry {
    name: PathBuf,
    real_path: PathBuf,
}

pub fn read_file(path: &Path) -> Result<Source, ReadError> {
    let name = path.display().to_string();
    let fault = match File::open(path) {
        _ if path.is_dir() => Fault::Folder,
        Ok(file) => return read_source(&name, file),
        Err(error) => Fault::System(error),
    };
    Err(ReadError { name, fault })
}

pub fn read_source(name: &str, reader: impl Read) -> Result<Source, ReadError> {
    let name = name.to_owned();
    match read_text(reader) {
        Ok(text) => Ok(Source {
            name,
            text: text.into(),
        }),
        Err(fault) => Err(ReadError { name, fault }),
    }
}

fn read_text(reader: impl Read) -> Result<String, Fault> {
    let limit = MAX_SOURCE_MIB << 20;
    let mut bytes = Vec::new();
    reader
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(Fault::System)?;
    if bytes.len() as u64 > limit {
        return Err(Fault::TooLarge);
    }
    // UTF-16 with no byte-order mark can be valid UTF-8, but no program starts with a zero byte.
    if bytes.iter().take(2).any(|&byte| byte == 0) {
        return Err(Fault::NotUtf8 { line: 1 });
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        Fault::NotUtf8 { line }
    })
}

/// An error of the system as the end of a sentence: `no such file or directory`.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    let text = text.split(" (os error").next().unwrap_or(&text);
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    first.to_lowercase() + rest
}

impl FolderLoader {
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folders: vec![folder.into()],
            entry: None,
        }
    }

    /// The loader for an entry file. If that is a symbolic link, it looks beside the link and then
    /// beside the real file.
    pub fn beside(file: &Path) -> Self {
        let mut loader = Self::new(file.parent().unwrap_or(Path::new(""))).with_entry(file);
        if let Some(entry) = loader.entry.as_ref().filter(|_| file.is_symlink()) {
            let real_folder = entry.real_path.parent().map(Path::to_owned);
            loader.folders.extend(real_folder);
        }
        loader
    }

    /// Names the file that the program starts from, so that an import of it is recognised.
    pub fn with_entry(self, file: &Path) -> Self {
        let entry = fs::canonicalize(file).ok().map(|real_path| Entry {
            name: file.to_owned(),
            real_path,
        });
        Self { entry, ..self }
    }

    /// Where imports are looked for, in order.
    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    fn find(&self, module: &[&str]) -> Option<PathBuf> {
        let relative = PathBuf::from_iter(module).with_extension("eld");
        let mut files = self.folders.iter().map(|folder| folder.join(&relative));
        let file = files.find(|file| !is_absent(file))?;
        let is_file =
            |entry: &&Entry| fs::canonicalize(&file).is_ok_and(|it| it == entry.real_path);
        let entry = self.entry.as_ref().filter(is_file);
        Some(entry.map_or(file, |entry| entry.name.clone()))
    }
}

/// A file that is there but cannot be reached is not absent, so that reading it reports the cause.
fn is_absent(file: &Path) -> bool {
    fs::metadata(file)
        .is_err_and(|error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
}

impl Default for FolderLoader {
    fn default() -> Self {
        Self::new("")
    }
}

impl Loader for FolderLoader {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        let source = self.find(path).map(|file| read_file(&file));
        source.transpose().map_err(|error| error.to_string())
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot read `{}`: ", self.name)?;
        match &self.fault {
            Fault::System(error) => f.write_str(&cause(error)),
            Fault::Folder => f.write_str("it is a directory, not a file"),
            Fault::TooLarge => write!(f, "it is larger than the limit of {MAX_SOURCE_MIB} MiB"),
            Fault::NotUtf8 { line } => write!(
                f,
                "line {line} is not UTF-8 text; if the file is UTF-16 or Latin-1, save it as UTF-8"
            ),
        }
    }
}

impl error::Error for ReadError {}
