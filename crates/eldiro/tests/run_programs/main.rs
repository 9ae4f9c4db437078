//! Runs the programs in `tests/programs`, in the manual and in the explanations of codes through
//! the real binary. `tests/programs/README.md` gives the formats.

mod case;
mod explanations;
mod manual;
mod markdown;
mod transcript;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Trial};

use crate::case::Case;

fn main() -> ExitCode {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut trials = Vec::new();

    let programs = package.join("tests/programs");
    for path in find_programs(&programs) {
        let name = path.strip_prefix(&programs).unwrap_or(&path);
        trials.push(Trial::test(name.display().to_string(), move || {
            Case::read(&path)?.run()
        }));
    }
    trials.extend(manual::trials(&package.join("../..")));
    trials.extend(explanations::trials(&package.join("..")));

    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// A folder that is missing or empty is an error, or its tests would pass by not being there.
fn find_programs(folder: &Path) -> Vec<PathBuf> {
    let main = folder.join("main.eld");
    if main.exists() {
        return vec![main];
    }
    let mut programs = Vec::new();
    for path in entries(folder) {
        if path.is_dir() {
            programs.extend(find_programs(&path));
        } else if has_extension(&path, "eld") || has_extension(&path, "repl") {
            programs.push(path);
        }
    }
    assert!(
        !programs.is_empty(),
        "`{}` has no programs",
        folder.display()
    );
    programs
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in entries(folder) {
        if path.is_dir() {
            files.extend(files_under(&path, extension));
        } else if has_extension(&path, extension) {
            files.push(path);
        }
    }
    files
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it == extension)
}

/// The binary, deaf to the settings of whoever runs the tests.
fn eldiro() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_eldiro"));
    for name in [
        "ELDIRO_ENGINE",
        "ELDIRO_COLLECT_ALWAYS",
        "ELDIRO_CHECK_BARRIER",
        "ELDIRO_NO_OPTIMIZE",
    ] {
        command.env_remove(name);
    }
    command.env("NO_COLOR", "1");
    command
}
