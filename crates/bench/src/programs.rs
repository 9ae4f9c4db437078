//! The programs: each is a folder with a `main` file in every language and its expected `stdout`.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::measure::{Cost, geometric_mean};
use crate::runner::Runner::{Jit, Lua, Luajit, Node, Rust, Vm};
use crate::{Bench, print_table, row};

struct Row {
    name: String,
    /// One for each runner.
    costs: Vec<Cost>,
}

/// `suite` is a folder of this crate.
pub(crate) fn report(bench: &Bench, suite: &str, only: &[String]) -> Result<()> {
    let suite = Path::new(env!("CARGO_MANIFEST_DIR")).join(suite);
    let mut rows = Vec::new();
    for name in names(&suite, only)? {
        eprintln!("timing {name}");
        let folder = suite.join(&name);
        let expected = fs::read_to_string(folder.join("stdout"))?;
        let costs = bench.race_runners(&folder, &expected, bench.runs)?;
        rows.push(Row { name, costs });
    }
    print_times(bench, &rows);
    print_memory(bench, &rows);
    Ok(())
}

pub(crate) fn names(suite: &Path, only: &[String]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(suite)? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.sort();
    for name in only {
        ensure!(
            names.contains(name),
            "there is no program `{name}`; there are {}",
            names.join(", ")
        );
    }
    names.retain(|name| only.is_empty() || only.contains(name));
    Ok(names)
}

fn print_times(bench: &Bench, rows: &[Row]) {
    let column = |runner| bench.runners.iter().position(|&it| it == runner);
    let mut header = bench.header();
    let mut ratios = Vec::new();
    for (ours, theirs) in [(Vm, Lua), (Jit, Luajit), (Jit, Node), (Jit, Rust)] {
        if let Some(columns) = column(ours).zip(column(theirs)) {
            header.push(format!("{}/{}", ours.name(), theirs.name()));
            ratios.push(columns);
        }
    }
    let line = |name: &str, seconds: Vec<f64>| {
        let times = seconds.iter().map(|seconds| format!("{seconds:.3}"));
        let ratios = ratios
            .iter()
            .map(|&(ours, theirs)| format!("{:.2}", seconds[ours] / seconds[theirs]));
        row(name, times.chain(ratios))
    };
    let mut lines = Vec::new();
    for Row { name, costs } in rows {
        lines.push(line(name, costs.iter().map(|cost| cost.seconds).collect()));
    }
    let mean = |column: usize| geometric_mean(rows.iter().map(|row| row.costs[column].seconds));
    let means = (0..bench.runners.len()).map(mean).collect();
    lines.push(line("**geometric mean**", means));
    print_table("Time, in seconds", &header, &lines);
}

fn print_memory(bench: &Bench, rows: &[Row]) {
    let mut lines = Vec::new();
    for Row { name, costs } in rows {
        let peaks = costs.iter().map(|cost| format!("{:.1}", cost.peak_mib));
        lines.push(row(name, peaks));
    }
    print_table("Peak memory, in MiB", &bench.header(), &lines);
}
