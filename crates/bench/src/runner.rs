//! Eldiro's engines and its peers.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::Bench;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Runner {
    Auto,
    Vm,
    Jit,
    Lua,
    Luajit,
    Node,
    Rust,
}

impl Runner {
    /// Those that were asked for, or else all, less the peers that this machine lacks.
    pub(crate) fn installed(asked: &[Self]) -> Vec<Self> {
        let wanted = Self::value_variants()
            .iter()
            .filter(|it| asked.is_empty() || asked.contains(it));
        wanted
            .copied()
            .filter(|it| it.tool().is_none_or(is_installed))
            .collect()
    }

    pub(crate) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn tool(self) -> Option<&'static str> {
        match self {
            Self::Auto | Self::Vm | Self::Jit => None,
            Self::Lua => Some("lua5.4"),
            Self::Luajit => Some("luajit"),
            Self::Node => Some("node"),
            Self::Rust => Some("rustc"),
        }
    }

    /// The command that runs the `main` file of a folder. Rust's is compiled first.
    pub(crate) fn command(self, bench: &Bench, folder: &Path) -> Result<Command> {
        let mut command = Command::new(self.tool().map_or(bench.eldiro.as_path(), Path::new));
        command.current_dir(folder);
        match self {
            Self::Auto | Self::Vm | Self::Jit => {
                command.args(["run", "--engine", &self.name(), "main.eld"])
            }
            Self::Lua | Self::Luajit => command.arg("main.lua"),
            Self::Node => command.arg("main.js"),
            Self::Rust => {
                let binary = bench.scratch.join("rust");
                command
                    .args(["-O", "--edition=2021", "main.rs", "-o"])
                    .arg(&binary);
                ensure!(command.status()?.success(), "cannot compile: {command:?}");
                return Ok(Command::new(binary));
            }
        };
        Ok(command)
    }
}

/// Says so when it is not.
pub(crate) fn is_installed(tool: &str) -> bool {
    let mut command = Command::new(tool);
    let is_found = command
        .arg("--version")
        .stdin(Stdio::null())
        .output()
        .is_ok();
    if !is_found {
        eprintln!("note: leaving out {tool}, which is not installed");
    }
    is_found
}
