//! The longest pause of the collector, as a program that keeps much data alive sees it.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::runner::Runner;
use crate::{Bench, print_table, row};

const MEGABYTES: [u32; 2] = [100, 500];

pub(crate) fn report(bench: &Bench) -> Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("pauses");
    let has_twin = |it: &Runner| matches!(it, Runner::Vm | Runner::Jit | Runner::Node);
    let runners = Vec::from_iter(bench.runners.iter().copied().filter(has_twin));
    let mut rows = Vec::new();
    for megabytes in MEGABYTES {
        eprintln!("timing pauses at {megabytes} MB");
        let mut best = vec![f64::INFINITY; runners.len()];
        for _ in 0..bench.runs {
            for (runner, best) in runners.iter().zip(&mut best) {
                let mut command = runner.command(bench, &folder)?;
                command.env("NODE_OPTIONS", "--max-old-space-size=4096");
                *best = best.min(longest_pause(command.arg(megabytes.to_string()))?);
            }
        }
        let cells = best.iter().map(|pause| format!("{pause:.1}"));
        rows.push(row(&format!("{megabytes} MB"), cells));
    }
    let header = row("Live data", runners.iter().map(|it| it.name()));
    print_table("Longest pause, in milliseconds", &header, &rows);
    Ok(())
}

/// The program measures it, and prints it in milliseconds.
fn longest_pause(command: &mut Command) -> Result<f64> {
    let output = command.output()?;
    ensure!(
        output.status.success(),
        "{command:?} ended with {}",
        output.status
    );
    let printed = String::from_utf8(output.stdout)?;
    (printed.trim().parse()).with_context(|| format!("{command:?} printed {printed:?}"))
}
