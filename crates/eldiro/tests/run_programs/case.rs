//! One program, what it says of itself in comments, and the check that it is so.

use std::collections::BTreeSet;
use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};

use libtest_mimic::Failed;

use crate::{eldiro, files_under, has_extension};

/// A program that hangs fails its test rather than the whole run.
const TIMEOUT_SECONDS: &str = "120";

pub(crate) struct Case {
    path: PathBuf,
    kind: Kind,
    stdin: Option<PathBuf>,
    /// `None` accepts any output.
    pub(crate) stdout: Option<String>,
    stderr_parts: Vec<String>,
    exit_code: i32,
    /// Each is `file:line`.
    errors: BTreeSet<String>,
    warnings: BTreeSet<String>,
    is_heavy: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Script,
    /// A script that never reaches a back end.
    Rejected,
    Repl,
    Tree,
}

impl Case {
    pub(crate) fn read(path: &Path) -> Result<Self, Failed> {
        let text = fs::read_to_string(path)?;
        let folder = path.parent().ok_or("a program is in a folder")?;
        let is_project = path.ends_with("main.eld");
        let beside = |name: &str| Some(folder.join(name)).filter(|it| is_project && it.exists());
        let files = match is_project {
            true => files_under(folder, "eld"),
            false => vec![path.to_owned()],
        };
        let marked = |mark: &str| marked_lines(folder, &files, mark);

        let compile_errors = marked("# compile-error")?;
        let errors = &compile_errors | &marked("# runtime-error")?;
        let fails = !errors.is_empty() || !marked("# fails")?.is_empty();
        let tree = path.with_extension("cst");
        let (kind, stdin, stdout) = if has_extension(path, "repl") {
            (Kind::Repl, Some(path.to_owned()), None)
        } else if tree.exists() {
            (Kind::Tree, None, Some(tree))
        } else if compile_errors.is_empty() {
            (Kind::Script, beside("stdin"), beside("stdout"))
        } else {
            (Kind::Rejected, None, None)
        };
        let stdout = match stdout {
            Some(file) => fs::read_to_string(file)?,
            None => comments(&text, "# out:").map(|line| line + "\n").collect(),
        };
        let exit_code = comments(&text, "# exit:").next().map(|code| code.parse());

        Ok(Self {
            path: path.to_owned(),
            kind,
            stdin,
            stdout: Some(stdout),
            stderr_parts: comments(&text, "# err:").collect(),
            exit_code: exit_code.transpose()?.unwrap_or(fails.into()),
            errors,
            warnings: marked("# warning")?,
            is_heavy: text.lines().any(|line| line.starts_with("# heavy")),
        })
    }

    pub(crate) fn run(&self) -> Result<(), Failed> {
        for flags in self.flag_sets() {
            let output = self.spawn(&flags)?;
            if let Some(fault) = self.fault(&output) {
                let stderr = String::from_utf8_lossy(&output.stderr);
                return Err(format!("with `{}`: {fault}\n{stderr}", flags.join(" ")).into());
            }
        }
        Ok(())
    }

    fn flag_sets(&self) -> Vec<Vec<&'static str>> {
        let mut sets = vec![vec!["--engine", "vm"]];
        if matches!(self.kind, Kind::Rejected | Kind::Tree) {
            return sets;
        }
        if engine::Engine::Jit.is_available() && env::var_os("ELDIRO_TEST_VM_ONLY").is_none() {
            sets.push(vec!["--engine", "jit"]);
        }
        if !self.is_heavy {
            let plain = sets.clone();
            for mode in ["--collect-always", "--check-barrier"] {
                sets.extend(plain.iter().map(|set| [set, &[mode][..]].concat()));
            }
            sets.push(vec!["--engine", "vm", "--no-optimize"]);
        }
        if self.kind == Kind::Script && env::var_os("ELDIRO_TEST_VM_ONLY").is_none() {
            sets.push(vec!["--engine", "auto"]);
        }
        // The sample is one set, and which it is varies from program to program.
        let pick = self.stdout.as_ref().map_or(0, String::len) % sets.len();
        generator::sweep(vec![sets[pick].clone()], sets)
    }

    fn spawn(&self, flags: &[&str]) -> Result<Output, Failed> {
        let name = self.path.file_name().ok_or("a program has a name")?;
        let limit = ["--timeout", TIMEOUT_SECONDS];
        let mut command = eldiro();
        match self.kind {
            Kind::Script | Kind::Rejected => command.arg("run").args(flags).args(limit).arg(name),
            Kind::Repl => command.arg("-q").args(flags).args(limit),
            Kind::Tree => command.args(["show", "cst"]).arg(name),
        };
        command.current_dir(self.path.with_file_name(""));
        command.stdin(match &self.stdin {
            Some(file) => File::open(file)?.into(),
            None => Stdio::null(),
        });
        Ok(command.output()?)
    }

    fn fault(&self, output: &Output) -> Option<String> {
        let stdout = String::from_utf8_lossy(&output.stdout);
        let stderr = String::from_utf8_lossy(&output.stderr);

        let code = output.status.code();
        if code != Some(self.exit_code) && !(self.kind == Kind::Tree && code == Some(1)) {
            return Some(format!(
                "wanted exit code {}, got {}",
                self.exit_code, output.status
            ));
        }
        if let Some(wanted) = &self.stdout
            && *wanted != stdout
        {
            let pairs = wanted.split('\n').zip(stdout.split('\n'));
            let line = pairs.take_while(|(wanted, got)| wanted == got).count();
            let [wanted, got] = [wanted, &*stdout].map(|text| text.split('\n').nth(line));
            return Some(format!(
                "line {} of output: wanted {wanted:?}, got {got:?}",
                line + 1
            ));
        }
        if let Some(part) = self
            .stderr_parts
            .iter()
            .find(|part| !stderr.contains(*part))
        {
            return Some(format!("standard error lacks {part:?}"));
        }
        for (level, wanted) in [("error[", &self.errors), ("warning[", &self.warnings)] {
            let got = blamed_lines(&stderr, level);
            if !wanted.is_empty() && got != *wanted {
                return Some(format!("wanted {level}…] at {wanted:?}, got {got:?}"));
            }
        }
        None
    }
}

/// The text after each comment that starts with the prefix.
fn comments<'a>(text: &'a str, prefix: &'a str) -> impl Iterator<Item = String> + 'a {
    let rests = text.lines().filter_map(move |line| line.split_once(prefix));
    rests.map(|(_, rest)| rest.strip_prefix(' ').unwrap_or(rest).to_owned())
}

fn marked_lines(folder: &Path, files: &[PathBuf], mark: &str) -> Result<BTreeSet<String>, Failed> {
    let mut lines = BTreeSet::new();
    for file in files {
        let name = file.strip_prefix(folder)?.display();
        for (index, line) in fs::read_to_string(file)?.lines().enumerate() {
            if line.trim_end().ends_with(mark) {
                lines.insert(format!("{name}:{}", index + 1));
            }
        }
    }
    Ok(lines)
}

/// The `file:line` under each headline that starts with `level`.
fn blamed_lines(stderr: &str, level: &str) -> BTreeSet<String> {
    let mut blamed = BTreeSet::new();
    let mut lines = stderr.lines();
    while lines.any(|line| line.starts_with(level)) {
        let location = lines.find_map(|line| line.trim_start().strip_prefix("--> "));
        let file_and_line = location.and_then(|it| it.rsplit_once(':'));
        blamed.extend(file_and_line.map(|(it, _)| it.to_owned()));
    }
    blamed
}
