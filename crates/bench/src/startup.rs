//! The time to print one number.

use std::fs;

use anyhow::Result;

use crate::{Bench, print_table, row};

/// One run is so short that it takes many to meet a quiet moment.
const RUNS_PER_RUN: u32 = 30;

pub(crate) fn report(bench: &Bench) -> Result<()> {
    for (file, text) in [
        ("main.eld", "print(1)"),
        ("main.lua", "print(1)"),
        ("main.js", "console.log('1')"),
        ("main.rs", "fn main() { println!(\"1\") }"),
    ] {
        fs::write(bench.scratch.join(file), text)?;
    }
    let runs = bench.runs.saturating_mul(RUNS_PER_RUN);
    let costs = bench.race_runners(&bench.scratch, "1", runs)?;
    let times = costs.iter().map(|it| format!("{:.2}", it.seconds * 1000.0));
    let rows = [row("`print(1)`", times)];
    print_table("Start-up, in milliseconds", &bench.header(), &rows);
    Ok(())
}
