//! Runs the binary in a folder of its own.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::Command;

use expect_test::Expect;
use tempfile::TempDir;

pub(crate) struct Folder(TempDir);

pub(crate) struct Outcome {
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    pub(crate) code: i32,
}

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder that holds `a.eld`.
    pub(crate) fn with_script(text: impl AsRef<[u8]>) -> Self {
        Self::new().with("a.eld", text)
    }

    pub(crate) fn with(self, name: &str, text: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary, with this folder as its current and its home folder, and no other settings.
    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_eldiro"));
        command
            .args(args)
            .current_dir(&self.0)
            .env_clear()
            .env("HOME", self.0.path());
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> Outcome {
        self.pipe(args, "")
    }

    pub(crate) fn pipe(&self, args: &[&str], stdin: &str) -> Outcome {
        let output = self
            .command(args)
            .stdin(self.input(stdin))
            .output()
            .unwrap();
        Outcome {
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
            code: output.status.code().unwrap(),
        }
    }

    pub(crate) fn check(&self, args: &[&str], stdin: &str, expect: Expect) {
        expect.assert_eq(&self.screen(args, stdin));
    }

    /// Both streams, in the order that a terminal shows them, and any exit code but 0.
    pub(crate) fn screen(&self, args: &[&str], stdin: &str) -> String {
        let (mut reader, writer) = io::pipe().unwrap();
        let mut command = self.command(args);
        command
            .stdin(self.input(stdin))
            .stdout(writer.try_clone().unwrap())
            .stderr(writer);
        let mut child = command.spawn().unwrap();
        drop(command);

        let mut text = String::new();
        reader.read_to_string(&mut text).unwrap();
        match child.wait().unwrap().code().unwrap() {
            0 => text,
            code => format!("{text}[exit {code}]\n"),
        }
    }

    fn input(&self, text: &str) -> File {
        fs::write(self.path(".stdin"), text).unwrap();
        File::open(self.path(".stdin")).unwrap()
    }
}

/// The names of the engines that this build has.
pub(crate) fn engines() -> Vec<&'static str> {
    let jit = engine::Engine::Jit.is_available().then_some("jit");
    ["vm"].into_iter().chain(jit).collect()
}
