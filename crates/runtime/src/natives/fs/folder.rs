//! The functions of `std::fs` that look at the entries of a folder, or change them.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::Path;

use mir::LayoutId;

use super::{access, cannot_move, to_path};
use crate::io::cannot;
use crate::natives::sort;
use crate::natives::system::seconds_since_1970;
use crate::{Cx, List, Outcome};

/// The fields of `fs::Metadata`, in their order.
type Fields = ((i64, f64), ((bool, bool), bool));

pub(in crate::natives) fn exists(cx: &mut Cx<'_>, path: &str) -> Outcome<bool> {
    Ok(access(cx, path)?.and_then(fs::exists).unwrap_or(false))
}

pub(in crate::natives) fn is_dir(cx: &mut Cx<'_>, path: &str) -> Outcome<bool> {
    Ok(access(cx, path)?.is_ok_and(Path::is_dir))
}

pub(in crate::natives) fn is_file(cx: &mut Cx<'_>, path: &str) -> Outcome<bool> {
    Ok(access(cx, path)?.is_ok_and(Path::is_file))
}

pub(in crate::natives) fn metadata(cx: &mut Cx<'_>, path: &str) -> Outcome<Result<Fields, String>> {
    let fields = access(cx, path)?.and_then(|path| {
        let own = path.symlink_metadata()?;
        let is_link = own.is_symlink();
        // A link that leads nowhere stands for itself, so that all that `walk` gives has metadata.
        let target = is_link.then(|| path.metadata().ok()).flatten();
        fields(&target.unwrap_or(own), is_link)
    });
    Ok(fields.map_err(|error| cannot("look at", path, error)))
}

fn fields(metadata: &Metadata, is_link: bool) -> io::Result<Fields> {
    let size = i64::try_from(metadata.len()).unwrap_or(i64::MAX);
    let modified = seconds_since_1970(metadata.modified()?);
    let kind = (metadata.is_file(), metadata.is_dir());
    Ok(((size, modified), (kind, is_link)))
}

pub(in crate::natives) fn list<'a>(
    cx: &mut Cx<'a>,
    folder: &str,
) -> Outcome<Result<List<'a>, String>> {
    let entries = match read_dir(cx, folder)? {
        Ok(entries) => entries,
        Err(message) => return Ok(Err(message)),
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

pub(super) fn read_dir(cx: &mut Cx<'_>, folder: &str) -> Outcome<Result<fs::ReadDir, String>> {
    let entries = access(cx, folder)?.and_then(fs::read_dir);
    let entries = cx.retry_for_descriptors(entries)?;
    Ok(entries.map_err(|error| cannot("list", folder, error)))
}

pub(in crate::natives) fn create_dir(cx: &mut Cx<'_>, path: &str) -> Outcome<Result<(), String>> {
    let created = access(cx, path)?.and_then(fs::create_dir_all);
    Ok(created.map_err(|error| cannot("create", path, error)))
}

pub(in crate::natives) fn remove(cx: &mut Cx<'_>, path: &str) -> Outcome<Result<(), String>> {
    let removed = access(cx, path)?;
    let removed = removed.and_then(|path| remove_one(path, path.symlink_metadata()?.file_type()));
    Ok(removed.map_err(|error| cannot("remove", path, error)))
}

/// Removes a file, a link or an empty folder.
pub(super) fn remove_one(path: &Path, kind: fs::FileType) -> io::Result<()> {
    // Windows removes a link to a folder as it does a folder.
    match kind.is_dir() || (cfg!(windows) && kind.is_symlink() && path.is_dir()) {
        true => fs::remove_dir(path),
        false => fs::remove_file(path),
    }
}

pub(in crate::natives) fn rename(
    cx: &mut Cx<'_>,
    from: &str,
    to: &str,
) -> Outcome<Result<(), String>> {
    let renamed = access(cx, from)?.and_then(|from| match fs::rename(from, to_path(to)?) {
        // The system does not say which of the two paths it could not find.
        Err(error) if error.kind() == ErrorKind::NotFound && from.symlink_metadata().is_ok() => {
            Err(io::Error::other(
                "the folder of the new path does not exist",
            ))
        }
        renamed => renamed,
    });
    Ok(renamed.map_err(|error| cannot_move("rename", from, to, error)))
}
