//! Checks a range of seeds: `cargo run --release -p eldiro-differential -- 0..100000`.

use std::ops::Range;
use std::process::ExitCode;

use differential::{Verdict, check_seeds, check_tangle, debug_seeds};
use rayon::prelude::*;

/// Progress is shown after this many seeds, which also narrows down a crash.
const BATCH: u64 = 500;

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let seeds = args.last().and_then(|text| parse_range(text));
    let fault_count = match (&args[..], seeds) {
        ([_], Some(seeds)) => sweep_programs(seeds, check_seeds),
        ([flag, _], Some(seeds)) if flag == "--debug" => sweep_programs(seeds, debug_seeds),
        ([flag, _], Some(seeds)) if flag == "--tangle" => sweep_tangles(seeds),
        _ => {
            eprintln!("usage: eldiro-differential [--tangle | --debug] START..END");
            return ExitCode::from(2);
        }
    };
    if fault_count == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

/// Returns the number of seeds that show a fault.
fn sweep_programs(seeds: Range<u64>, check: fn(Range<u64>) -> Vec<(u64, Verdict)>) -> usize {
    let (mut same_output, mut same_error, mut undecided, mut different) = (0, 0, 0, 0);
    for start in seeds.clone().step_by(BATCH as usize) {
        let end = seeds.end.min(start.saturating_add(BATCH));
        for (seed, verdict) in check(start..end) {
            match verdict {
                Verdict::SameOutput => same_output += 1,
                Verdict::SameError => same_error += 1,
                Verdict::Undecided => undecided += 1,
                Verdict::Refused(how) | Verdict::Different(how) => {
                    different += 1;
                    println!("`cargo run -p eldiro-generator -- {seed}`: {how}\n");
                }
            }
        }
        eprintln!(
            "{}..{end}: {same_output} agree, {same_error} agree on an error, \
             {undecided} meet a limit, {different} differ",
            seeds.start
        );
    }
    different
}

/// Returns the number of seeds that show a fault.
fn sweep_tangles(seeds: Range<u64>) -> usize {
    let faults: Vec<_> = (seeds.clone().into_par_iter())
        .filter_map(|seed| Some((seed, check_tangle(seed).err()?)))
        .collect();
    for (seed, how) in &faults {
        println!("`cargo run -p eldiro-generator -- --tangle {seed}`: {how}\n");
    }
    eprintln!("{seeds:?}: {} fail", faults.len());
    faults.len()
}

fn parse_range(text: &str) -> Option<Range<u64>> {
    let (start, end) = text.split_once("..")?;
    Some(start.parse().ok()?..end.parse().ok()?)
}
