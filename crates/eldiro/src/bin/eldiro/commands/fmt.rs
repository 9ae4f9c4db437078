//! `eldiro fmt`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use diagnostics::Report;
use engine::cause;

use crate::failure::{Failure, Result};
use crate::files;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, or folders to search for `.eld` files; `-` is standard input to standard output
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Change nothing; list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

pub(super) fn run(args: Args, terminal: Terminal) -> Result {
    let mut result = Ok(());
    for path in files::expand(&args.paths)? {
        match format_file(&path, args.check, terminal) {
            Ok(()) => {}
            Err(Failure::Program) => result = result.and(Err(Failure::Program)),
            Err(unusable @ Failure::Usage(_)) => {
                unusable.report();
                result = Err(Failure::Files);
            }
            Err(other) => return Err(other),
        }
    }
    result
}

fn format_file(path: &Path, only_check: bool, terminal: Terminal) -> Result {
    let (source, _) = files::read(path)?;
    let formatted = fmt::format(&source.text).map_err(|errors| {
        terminal.report(&Report::new(errors, |_| (&source.name, &source.text)));
        Failure::Program
    })?;

    let mut stdout = io::stdout();
    if path == "-" && !only_check {
        stdout.write_all(formatted.as_bytes())?;
        Ok(stdout.flush()?)
    } else if formatted == *source.text {
        Ok(())
    } else if only_check {
        writeln!(stdout, "{}", source.name)?;
        Err(Failure::Program)
    } else {
        replace(path, &formatted).map_err(|error| {
            Failure::Usage(format!("cannot write `{}`: {}", source.name, cause(&error)))
        })
    }
}

/// Renames a finished copy over the file, so that a crash or a full disk leaves the old text whole.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    // A link stays a link, and its target changes.
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    let folder = path.parent().filter(|_| metadata.is_file());
    let folder = folder.ok_or_else(|| io::Error::other("it is not a regular file"))?;

    let mut copy = tempfile::NamedTempFile::new_in(folder)?;
    let file = copy.as_file_mut();
    file.write_all(text.as_bytes())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; anyone else keeps the group if they can.
        let _ = fchown(&*file, Some(metadata.uid()), Some(metadata.gid()))
            .or_else(|_| fchown(&*file, None, Some(metadata.gid())));
    }
    file.set_permissions(metadata.permissions())?;
    file.sync_all()?;
    copy.persist(path)?;
    Ok(())
}
