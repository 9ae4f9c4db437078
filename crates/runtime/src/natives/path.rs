//! `std::path`, by the system's rules as Rust's `Path` knows them.

use std::ffi::OsStr;
use std::io;
use std::path::Path;

use super::fs::to_path;
use super::scan;
use crate::io::cannot;
use crate::{Capability, Cx, Outcome, Str};

pub(super) fn join(cx: &mut Cx<'_>, a: Str<'_>, b: Str<'_>) -> Outcome<String> {
    cx.check_room(a.len() + b.len())?;
    scan(cx, [a, b], |[a, b]| text(Path::new(a).join(b).as_os_str()))
}

pub(super) fn parent(cx: &mut Cx<'_>, path: Str<'_>) -> Outcome<Option<String>> {
    part(cx, path, |path| path.parent().map(Path::as_os_str))
}

pub(super) fn name(cx: &mut Cx<'_>, path: Str<'_>) -> Outcome<Option<String>> {
    part(cx, path, Path::file_name)
}

pub(super) fn stem(cx: &mut Cx<'_>, path: Str<'_>) -> Outcome<Option<String>> {
    part(cx, path, Path::file_stem)
}

pub(super) fn extension(cx: &mut Cx<'_>, path: Str<'_>) -> Outcome<Option<String>> {
    part(cx, path, Path::extension)
}

fn part(
    cx: &mut Cx<'_>,
    path: Str<'_>,
    pick: fn(&Path) -> Option<&OsStr>,
) -> Outcome<Option<String>> {
    cx.check_room(path.len())?;
    scan(cx, [path], move |[path]| pick(Path::new(path)).map(text))
}

pub(super) fn absolute(cx: &mut Cx<'_>, path: &str) -> Outcome<Result<String, String>> {
    cx.require(Capability::Files)?;
    // `parent` gives the empty path for the current folder.
    let absolute = to_path(if path.is_empty() { "." } else { path });
    let absolute = absolute.and_then(std::path::absolute).and_then(|path| {
        let text = path.into_os_string().into_string();
        text.map_err(|_| io::Error::other("the path of the current folder is not UTF-8"))
    });
    Ok(absolute.map_err(|error| cannot("find the absolute path of", path, error)))
}

/// Nothing is lost, because the path was made of strings.
fn text(path: &OsStr) -> String {
    path.to_string_lossy().into_owned()
}
