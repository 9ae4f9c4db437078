//! Chains of iterators, each beside the loop that one would write by hand.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::measure::race;
use crate::runner::Runner::{Jit, Vm};
use crate::{Bench, print_table, row};

const SOURCE: &str = include_str!("../chains.eld");
const BY_HAND: &str = "_by_hand";
/// Each round takes about a thousand elements.
const ROUNDS: usize = 200_000;

pub(crate) fn report(bench: &Bench) -> Result<()> {
    let engines = Vec::from_iter(
        [Vm, Jit]
            .into_iter()
            .filter(|it| bench.runners.contains(it)),
    );
    let columns = engines.iter().flat_map(|engine| {
        ["chain", "by hand", "ratio"].map(|column| format!("{}, {column}", engine.name()))
    });
    let header = row("Chain", columns);

    let mut lines = Vec::new();
    for name in names() {
        eprintln!("timing {name}");
        let mut cells = Vec::new();
        for &engine in &engines {
            let command = |function: &str| -> Result<Command> {
                let folder = bench.scratch.join(function);
                fs::create_dir_all(&folder)?;
                let script = format!("{SOURCE}measure({ROUNDS}, {function})\n");
                fs::write(folder.join("main.eld"), script)?;
                engine.command(bench, &folder)
            };
            let mut by_hand = command(&format!("{name}{BY_HAND}"))?;
            let reference = by_hand.output()?;
            ensure!(reference.status.success(), "cannot run {by_hand:?}");
            let expected = String::from_utf8(reference.stdout)?;
            let costs = race(vec![command(name)?, by_hand], &expected, bench.runs)?;
            let (chain, by_hand) = (costs[0].seconds, costs[1].seconds);
            cells.extend([chain, by_hand].map(|seconds| format!("{seconds:.3}")));
            cells.push(format!("{:.2}", chain / by_hand));
        }
        lines.push(row(name, cells));
    }
    print_table("Chains, in seconds", &header, &lines);
    Ok(())
}

/// The functions that have a twin written by hand.
fn names() -> impl Iterator<Item = &'static str> {
    let name = |line: &'static str| Some(line.strip_prefix("fn ")?.split_once(BY_HAND)?.0);
    SOURCE.lines().filter_map(name)
}
