//! `std::fs`.

use std::fmt::Display;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};

use super::{append, decode, string_list};
use crate::call::native;
use crate::{Capability, Cx, List, NativeFn, Outcome, Str};

pub(super) fn find(name: &str) -> Option<NativeFn> {
    Some(match name.strip_prefix("fs::")? {
        "read" => native!(read),
        "write" => {
            native!(|cx: &mut Cx, p, text| write(cx, p, text, File::options().truncate(true)))
        }
        "append" => {
            native!(|cx: &mut Cx, p, text| write(cx, p, text, File::options().append(true)))
        }
        "exists" => native!(exists),
        "list" => native!(list),
        _ => return None,
    })
}

/// Reads a piece at a time, so that limits hold for a file with no end.
fn read<'a>(cx: &mut Cx<'a>, path: &str) -> Outcome<Result<Str<'a>, String>> {
    cx.require(Capability::Files)?;
    // The path may be a pipe or a terminal, whose text cannot be read twice.
    cx.commit();
    cx.flush()?;
    let mut file = match File::open(path) {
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
    match decode(&bytes) {
        Ok(text) => cx.new_string(text).map(Ok),
        Err(cause) => Ok(Err(cannot("read", path, cause))),
    }
}

fn write(
    cx: &mut Cx<'_>,
    path: &str,
    text: &str,
    options: &mut OpenOptions,
) -> Outcome<Result<(), String>> {
    cx.require(Capability::Files)?;
    cx.commit();
    cx.flush()?;
    let file = options.write(true).create(true).open(path);
    let written = file.and_then(|mut file| file.write_all(text.as_bytes()));
    Ok(written.map_err(|error| cannot("write", path, error)))
}

fn exists(cx: &mut Cx<'_>, path: &str) -> Outcome<bool> {
    cx.require(Capability::Files)?;
    Ok(fs::exists(path).unwrap_or(false))
}

fn list<'a>(cx: &mut Cx<'a>, folder: &str) -> Outcome<Result<List<'a>, String>> {
    cx.require(Capability::Files)?;
    match sorted_names(folder) {
        Ok(names) => string_list(cx, &names, |cx, name| cx.new_string(name)).map(Ok),
        Err(error) => Ok(Err(cannot("list", folder, error))),
    }
}

fn sorted_names(folder: &str) -> io::Result<Vec<String>> {
    let names = fs::read_dir(folder)?.map(|entry| {
        let name = entry?.file_name().into_string();
        name.map_err(|name| io::Error::other(format!("the name {name:?} is not UTF-8")))
    });
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort_unstable();
    Ok(names)
}

fn cannot(verb: &str, path: &str, cause: impl Display) -> String {
    format!("cannot {verb} `{path}`: {cause}")
}
