//! `std::fs`: the functions that read or write a whole file, and what all the others share.

pub(super) mod file;
pub(super) mod folder;
#[cfg(feature = "folders")]
pub(super) mod tree;

use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::Path;

use super::lines::{UTF16, is_utf16};
use super::{mark_len, not_utf8, utf8_pieces};
use crate::failure::abridged;
use crate::io::{FILE_PIECE_BYTES, File, cannot, write_all};
use crate::string::Draft;
use crate::{Capability, Cx, List, Outcome, Str};

/// No system takes a longer path, and copying a huge one to ask could exhaust the memory.
const MAX_PATH_BYTES: usize = 1 << 17;

/// What a file is opened for.
#[derive(Clone, Copy)]
enum Mode {
    Read,
    Overwrite,
    Append,
}

pub(super) fn read<'a>(cx: &mut Cx<'a>, path: &str) -> Outcome<Result<Str<'a>, String>> {
    let mut file = match open(cx, path, Mode::Read)? {
        Ok(file) => file,
        Err(message) => return Ok(Err(message)),
    };
    let mut draft = Draft::new(cx, file.size_hint())?;
    if let Err(error) = read_pieces(cx, &mut file, |cx, piece| draft.push(cx, piece).map(Ok))? {
        return Ok(Err(cannot("read", path, error)));
    }
    let (bytes, mut valid_len) = (draft.bytes(), 0);
    for piece in utf8_pieces(bytes) {
        cx.poll()?;
        if let Err(error) = str::from_utf8(piece) {
            let mut cause = not_utf8(bytes, valid_len + error.valid_up_to(), 1);
            if is_utf16(bytes) {
                cause = format!("{cause}; {UTF16}");
            }
            return Ok(Err(cannot("read", path, cause)));
        }
        valid_len += piece.len();
    }
    let start = mark_len(bytes);
    // SAFETY: every piece is UTF-8, and the mark is a whole character.
    unsafe { draft.finish(cx, start) }.map(Ok)
}

/// Adds the file's bytes to a list.
pub(super) fn read_bytes(
    cx: &mut Cx<'_>,
    path: &str,
    bytes: List<'_>,
) -> Outcome<Result<(), String>> {
    let mut file = match open(cx, path, Mode::Read)? {
        Ok(file) => file,
        Err(message) => return Ok(Err(message)),
    };
    bytes.reserve(cx, file.size_hint())?;
    let read = read_pieces(cx, &mut file, |cx, piece| {
        bytes.extend_from_bytes(cx, piece).map(Ok)
    })?;
    Ok(read.map_err(|error| cannot("read", path, error)))
}

pub(super) fn overwrite(cx: &mut Cx<'_>, path: &str, text: &str) -> Outcome<Result<(), String>> {
    write(cx, path, Mode::Overwrite, text.as_bytes())
}

pub(super) fn append_to(cx: &mut Cx<'_>, path: &str, text: &str) -> Outcome<Result<(), String>> {
    write(cx, path, Mode::Append, text.as_bytes())
}

pub(super) fn write_bytes(
    cx: &mut Cx<'_>,
    path: &str,
    bytes: &[u8],
) -> Outcome<Result<(), String>> {
    write(cx, path, Mode::Overwrite, bytes)
}

fn write(cx: &mut Cx<'_>, path: &str, mode: Mode, bytes: &[u8]) -> Outcome<Result<(), String>> {
    let written = match open(cx, path, mode)? {
        Ok(mut file) => write_all(&cx.flag, &mut file, &[bytes])?,
        Err(message) => return Ok(Err(message)),
    };
    Ok(written.map_err(|error| cannot("write", path, error)))
}

pub(super) fn copy(cx: &mut Cx<'_>, from: &str, to: &str) -> Outcome<Result<(), String>> {
    let copied = match open_for_copy(cx, from, to)? {
        Ok((mut source, mut target)) => read_pieces(cx, &mut source, |cx, piece| {
            Ok(write_all(&cx.flag, &mut target, &[piece])?.map_err(of_the_copy))
        })?,
        Err(error) => Err(error),
    };
    Ok(copied.map_err(|error| cannot_move("copy", from, to, error)))
}

/// The target is emptied only once the source is open, and is known to be another file.
fn open_for_copy(cx: &mut Cx<'_>, from: &str, to: &str) -> Outcome<io::Result<(File, File)>> {
    let source = open_with(cx, from, &mut Mode::Read.options())?;
    let (original, source) = match source.and_then(|it| Ok((readable(&it)?, it))) {
        Ok(source) => source,
        Err(error) => return Ok(Err(of_the_original(error))),
    };
    let existing = to_path(to).and_then(fs::metadata);
    if existing.is_ok_and(|it| is_same_file(&original, &it)) {
        return Ok(Err(io::Error::other("they are the same file")));
    }
    let mut options = Mode::Overwrite.options();
    #[cfg(unix)]
    if original.is_file() {
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
        options.mode(original.mode() & 0o777);
    }
    let target = open_with(cx, to, &mut options)?;
    cx.commit();
    Ok(target.map(|target| (source, target)).map_err(of_the_copy))
}

fn of_the_original(error: io::Error) -> io::Error {
    io::Error::other(format!("cannot read the original: {error}"))
}

fn of_the_copy(error: io::Error) -> io::Error {
    io::Error::other(format!("cannot write the copy: {error}"))
}

fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
    cfg_select! {
        unix => {
            use std::os::unix::fs::MetadataExt;
            (a.dev(), a.ino()) == (b.dev(), b.ino())
        }
        _ => {
            // `std` gives no identity here. Two files that agree in all this count as one.
            let marks = |it: &Metadata| (it.len(), it.created().ok(), it.modified().ok());
            marks(a) == marks(b)
        }
    }
}

/// Reads a piece at a time, so that limits hold for a file with no end.
fn read_pieces<'a>(
    cx: &mut Cx<'a>,
    file: &mut File,
    mut take: impl FnMut(&mut Cx<'a>, &[u8]) -> Outcome<io::Result<()>>,
) -> Outcome<io::Result<()>> {
    let mut piece = [0; FILE_PIECE_BYTES];
    loop {
        let taken = match file.read_some(&cx.flag, &mut piece)? {
            Ok(0) => return Ok(Ok(())),
            Ok(len) => take(cx, &piece[..len])?,
            Err(error) => Err(error),
        };
        if taken.is_err() {
            return Ok(taken);
        }
    }
}

fn open(cx: &mut Cx<'_>, path: &str, mode: Mode) -> Outcome<Result<File, String>> {
    let file = open_with(cx, path, &mut mode.options())?;
    // The path may be a pipe or a terminal, which cannot be read or written twice.
    cx.commit();
    Ok(file.map_err(|error| cannot(mode.verb(), path, error)))
}

fn open_with(cx: &mut Cx<'_>, path: &str, options: &mut OpenOptions) -> Outcome<io::Result<File>> {
    let path = access(cx, path)?;
    // The path may be that of standard output.
    cx.flush()?;
    let file = match path {
        Ok(path) => File::open(&cx.flag, options, path)?,
        Err(error) => Err(error),
    };
    cx.retry_for_descriptors(file)
}

/// A folder can be opened as a file is, and would fail only at the first read.
fn readable(file: &File) -> io::Result<Metadata> {
    match file.metadata()? {
        metadata if metadata.is_dir() => Err(ErrorKind::IsADirectory.into()),
        metadata => Ok(metadata),
    }
}

/// The start of every call that uses a path. It finds there all that the program has written.
fn access<'p>(cx: &mut Cx<'_>, path: &'p str) -> Outcome<io::Result<&'p Path>> {
    cx.require(Capability::Files)?;
    cx.flush_files();
    Ok(to_path(path))
}

pub(super) fn to_path(path: &str) -> io::Result<&Path> {
    match path.len() <= MAX_PATH_BYTES {
        true => Ok(Path::new(path)),
        false => Err(io::Error::other("the path is too long")),
    }
}

fn cannot_move(verb: &str, from: &str, to: &str, cause: io::Error) -> String {
    let (from, to) = (abridged(from), abridged(to));
    format!("cannot {verb} `{from}` to `{to}`: {cause}")
}

impl Mode {
    fn options(self) -> OpenOptions {
        let mut options = OpenOptions::new();
        match self {
            Self::Read => options.read(true),
            Self::Overwrite => options.write(true).create(true).truncate(true),
            Self::Append => options.append(true).create(true),
        };
        options
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Overwrite | Self::Append => "write",
        }
    }
}
