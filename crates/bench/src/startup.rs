//! The time to print one number: from a script of one line, and through the Lox interpreter.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::measure::{Trial, race_trials};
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
    report_lox(bench)
}

fn report_lox(bench: &Bench) -> Result<()> {
    let lox = Path::new(env!("CARGO_MANIFEST_DIR")).join("../eldiro/examples/lox/main.eld");
    let script = bench.scratch.join("one.lox");
    fs::write(&script, "print 1;")?;
    let lines = ["check", "run", "run --engine vm", "run --engine jit"];
    let mut trials = lines.map(|line| {
        let mut command = Command::new(&bench.eldiro);
        command.args(line.split(' ')).arg(&lox);
        if line == "check" {
            return Trial::new(command, "");
        }
        command.arg(&script);
        Trial::new(command, "1")
    });
    let costs = race_trials(&mut trials, bench.runs.saturating_mul(RUNS_PER_RUN / 3))?;
    let rows = lines.iter().zip(&costs).map(|(line, cost)| {
        let ratio = cost.seconds / costs[0].seconds;
        let cells = [
            format!("{:.1}", cost.seconds * 1000.0),
            format!("{ratio:.2}"),
        ];
        row(&format!("`eldiro {line}`"), cells)
    });
    let header = [
        "The Lox interpreter",
        "Milliseconds",
        "Relative to the first",
    ];
    print_table("Starting a large program", &header, &Vec::from_iter(rows));
    Ok(())
}
