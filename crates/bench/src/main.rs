//! Times Eldiro beside whichever of its peers are installed, and prints the tables as Markdown.
//!
//! Every figure is of a whole process, so this crate knows Eldiro only as a command.

#![forbid(unsafe_code)]

mod chains;
mod data;
mod editing;
mod front_end;
mod growth;
mod measure;
mod pauses;
mod profiling;
mod programs;
mod runner;
mod startup;

use std::borrow::Borrow;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};

use crate::measure::{Cost, race};
use crate::runner::Runner;

#[derive(Parser)]
#[command(about)]
struct Args {
    /// What to measure [default: everything]
    parts: Vec<Part>,
    /// The binary to time [default: a release build of this checkout]
    #[arg(long, value_name = "FILE")]
    eldiro: Option<PathBuf>,
    /// Only these programs, these apps, or these inputs of `growth`
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<String>,
    /// Only these engines and peers
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    with: Vec<Runner>,
    /// How many times to run each; the best time counts
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Part {
    Programs,
    Apps,
    Pauses,
    Profiling,
    Chains,
    Data,
    Startup,
    FrontEnd,
    Editing,
    Growth,
}

/// What all the measurements share.
struct Bench {
    eldiro: PathBuf,
    runners: Vec<Runner>,
    runs: u32,
    /// For the files that are generated or built.
    scratch: PathBuf,
}

impl Bench {
    /// The cost of the `main` file of a folder with each runner. All must print `expected`.
    fn race_runners(&self, folder: &Path, expected: &str, runs: u32) -> Result<Vec<Cost>> {
        let commands = self.runners.iter().map(|it| it.command(self, folder));
        race(commands.collect::<Result<_>>()?, expected, runs)
    }

    /// The header of a table that has a column for each runner.
    fn header(&self) -> Vec<String> {
        row("Program", self.runners.iter().map(|it| it.name()))
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    let scratch = tempfile::tempdir()?;
    let bench = Bench {
        eldiro: args
            .eldiro
            .map_or_else(build_eldiro, |path| Ok(std::path::absolute(path)?))?,
        runners: Runner::installed(&args.with),
        runs: args.runs,
        scratch: scratch.path().into(),
    };
    let wants = |part| args.parts.is_empty() || args.parts.contains(&part);
    // With several parts, `--only` is about the first that takes it.
    let mut only = &args.only[..];
    if wants(Part::Programs) {
        programs::report(&bench, "programs", take(&mut only))?;
    }
    if wants(Part::Apps) {
        programs::report(&bench, "apps", take(&mut only))?;
    }
    if wants(Part::Pauses) {
        pauses::report(&bench)?;
    }
    if wants(Part::Profiling) {
        profiling::report(&bench)?;
    }
    if wants(Part::Chains) {
        chains::report(&bench)?;
    }
    if wants(Part::Data) {
        data::report(&bench)?;
    }
    if wants(Part::Startup) {
        startup::report(&bench)?;
    }
    if wants(Part::FrontEnd) {
        front_end::report(&bench)?;
    }
    if wants(Part::Editing) {
        editing::report(&bench)?;
    }
    if wants(Part::Growth) {
        growth::report(&bench, only)?;
    }
    Ok(())
}

fn build_eldiro() -> Result<PathBuf> {
    let status = Command::new(env!("CARGO"))
        .args(["build", "--release", "--package", "eldiro"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .status()?;
    ensure!(status.success(), "cannot build eldiro");
    let this = std::env::current_exe()?;
    let target = this
        .parent()
        .and_then(Path::parent)
        .context("cannot find cargo's target folder")?;
    Ok(target.join("release").join("eldiro"))
}

/// A row of a table, or its header.
fn row(first: &str, others: impl IntoIterator<Item = String>) -> Vec<String> {
    [first.to_owned()].into_iter().chain(others).collect()
}

/// Prints a table whose first column is text and whose others are figures.
fn print_table(title: &str, header: &[impl Borrow<str>], rows: &[Vec<String>]) {
    println!("### {title}\n\n| {} |", header.join(" | "));
    println!("|---|{}", "--:|".repeat(header.len() - 1));
    for row in rows {
        println!("| {} |", row.join(" | "));
    }
    println!();
}
