//! The time to print one number.

use std::fs;

use anyhow::Result;

use crate::measure::race;
use crate::{Bench, print_table};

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
    let commands: Result<Vec<_>> = bench
        .runners
        .iter()
        .map(|it| it.command(bench, &bench.scratch))
        .collect();
    let costs = race(commands?, "1", bench.runs.saturating_mul(RUNS_PER_RUN))?;
    let names = bench.runners.iter().map(|it| it.name());
    let header: Vec<_> = ["Program".into()].into_iter().chain(names).collect();
    let times = costs
        .iter()
        .map(|cost| format!("{:.2}", cost.seconds * 1000.0));
    let row = ["`print(1)`".into()].into_iter().chain(times).collect();
    print_table("Start-up, in milliseconds", &header, &[row]);
    Ok(())
}
