//! `std::fs`.

use std::fmt::Display;
use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use mir::LayoutId;

use super::{append, decode, mark_len, not_utf8, sort};
use crate::failure::abridged;
use crate::io::{File, write_all};
use crate::{Capability, Cx, List, Outcome, Str};

/// No system takes a longer path, and copying a huge one to ask could exhaust the memory.
const MAX_PATH_BYTES: usize = 1 << 17;

/// Reads a piece at a time, so that limits hold for a file with no end.
pub(super) fn read<'a>(cx: &mut Cx<'a>, path: &str) -> Outcome<Result<Str<'a>, String>> {
    let mut file = match open(cx, path, OpenOptions::new().read(true))? {
        Ok(file) => file,
        Err(error) => return Ok(Err(cannot("read", path, error))),
    };
    let (mut bytes, mut piece) = (Vec::new(), [0; 16 * 1024]);
    loop {
        match file.read(&mut piece) {
            Ok(0) => break,
            Ok(len) => append(cx, &mut bytes, &piece[..len])?,
            Err(error) if error.kind() == ErrorKind::Interrupted => cx.poll()?,
            Err(error) => return Ok(Err(cannot("read", path, error))),
        }
    }
    let start = mark_len(&bytes);
    Ok(decode(cx, &bytes[start..])?
        .map_err(|at| cannot("read", path, not_utf8(&bytes, start + at, 1))))
}

pub(super) fn overwrite(cx: &mut Cx<'_>, path: &str, text: &str) -> Outcome<Result<(), String>> {
    write(cx, path, text, OpenOptions::new().truncate(true))
}

pub(super) fn append_to(cx: &mut Cx<'_>, path: &str, text: &str) -> Outcome<Result<(), String>> {
    write(cx, path, text, OpenOptions::new().append(true))
}

fn write(
    cx: &mut Cx<'_>,
    path: &str,
    text: &str,
    options: &mut OpenOptions,
) -> Outcome<Result<(), String>> {
    let written = match open(cx, path, options.write(true).create(true))? {
        Ok(mut file) => write_all(&cx.flag, &mut file, &[text.as_bytes()])?,
        Err(error) => Err(error),
    };
    Ok(written.map_err(|error| cannot("write", path, error)))
}

fn open(cx: &mut Cx<'_>, path: &str, options: &mut OpenOptions) -> Outcome<io::Result<File>> {
    cx.require(Capability::Files)?;
    // The path may be a pipe or a terminal, which cannot be read or written twice.
    cx.commit();
    cx.flush()?;
    match to_path(path) {
        Ok(path) => File::open(&cx.flag, options, path),
        Err(error) => Ok(Err(error)),
    }
}

pub(super) fn exists(cx: &mut Cx<'_>, path: &str) -> Outcome<bool> {
    cx.require(Capability::Files)?;
    Ok(to_path(path).and_then(fs::exists).unwrap_or(false))
}

pub(super) fn list<'a>(cx: &mut Cx<'a>, folder: &str) -> Outcome<Result<List<'a>, String>> {
    cx.require(Capability::Files)?;
    let entries = match to_path(folder).and_then(fs::read_dir) {
        Ok(entries) => entries,
        Err(error) => return Ok(Err(cannot("list", folder, error))),
    };
    let names = cx.new_list(LayoutId::REF_LIST, 0)?;
    for entry in entries {
        cx.poll()?;
        let name = match entry {
            // A name that is not UTF-8 cannot be opened, but leaving it out would hide the file.
            Ok(entry) => cx.new_string(&entry.file_name().to_string_lossy())?,
            Err(error) => return Ok(Err(cannot("list", folder, error))),
        };
        names.push(cx, &[name.word()])?;
    }
    sort::sort(cx, names)?;
    Ok(Ok(names))
}

fn to_path(path: &str) -> io::Result<&Path> {
    match path.len() <= MAX_PATH_BYTES {
        true => Ok(Path::new(path)),
        false => Err(io::Error::other("the path is too long")),
    }
}

fn cannot(verb: &str, path: &str, cause: impl Display) -> String {
    format!("cannot {verb} `{}`: {cause}", abridged(path))
}
