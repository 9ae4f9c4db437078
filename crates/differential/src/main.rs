//! Checks a range of seeds: `cargo run --release -p eldiro-differential -- 0..100000`.

use std::ops::Range;
use std::process::ExitCode;

use differential::{Verdict, check_seeds};

/// Progress is shown after this many seeds, which also narrows down a crash.
const BATCH: u64 = 500;

fn main() -> ExitCode {
    let Some(seeds) = std::env::args().nth(1).and_then(|text| parse_range(&text)) else {
        eprintln!("usage: eldiro-differential START..END");
        return ExitCode::from(2);
    };
    let (mut same_output, mut same_error, mut undecided, mut different) = (0, 0, 0, 0);
    for start in seeds.clone().step_by(BATCH as usize) {
        let end = seeds.end.min(start.saturating_add(BATCH));
        for (seed, verdict) in check_seeds(start..end) {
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
    if different == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn parse_range(text: &str) -> Option<Range<u64>> {
    let (start, end) = text.split_once("..")?;
    Some(start.parse().ok()?..end.parse().ok()?)
}
