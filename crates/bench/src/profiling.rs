//! What `--profile` adds to the time of the programs and the apps.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;

use crate::measure::{geometric_mean, race};
use crate::runner::Runner;
use crate::{Bench, print_table, programs, row};

pub(crate) fn report(bench: &Bench) -> Result<()> {
    let is_engine = |it: &Runner| matches!(it, Runner::Auto | Runner::Vm | Runner::Jit);
    let engines = Vec::from_iter(bench.runners.iter().copied().filter(is_engine));
    let mut ratios = Vec::new();
    for suite in ["programs", "apps"] {
        let suite = Path::new(env!("CARGO_MANIFEST_DIR")).join(suite);
        for name in programs::names(&suite, &[])? {
            eprintln!("timing the profile of {name}");
            let of_engine = |&engine: &Runner| ratio(bench, engine, &suite.join(&name));
            let of_engines: Result<Vec<_>> = engines.iter().map(of_engine).collect();
            ratios.push((name, of_engines?));
        }
    }
    let mean = |column: usize| geometric_mean(ratios.iter().map(|it| it.1[column]));
    let means = (0..engines.len()).map(mean).collect();
    ratios.push(("**geometric mean**".to_owned(), means));
    let line = |(name, ratios): &(String, Vec<f64>)| {
        row(name, ratios.iter().map(|ratio| format!("{ratio:.2}")))
    };
    print_table(
        "Processor time with `--profile`, as a multiple of that without",
        &row("Program", engines.iter().map(|it| it.name())),
        &Vec::from_iter(ratios.iter().map(line)),
    );
    Ok(())
}

/// It is of processor time, as much of the cost is in the kernel and on the timer's thread.
fn ratio(bench: &Bench, engine: Runner, folder: &Path) -> Result<f64> {
    let mut profiled = Command::new(&bench.eldiro);
    profiled.args(["run", "--profile", "--engine", &engine.name(), "main.eld"]);
    profiled.current_dir(folder).stderr(Stdio::null());
    let commands = vec![engine.command(bench, folder)?, profiled];
    let costs = race(
        commands,
        &fs::read_to_string(folder.join("stdout"))?,
        bench.runs,
    )?;
    Ok(costs[1].processor_seconds / costs[0].processor_seconds)
}
