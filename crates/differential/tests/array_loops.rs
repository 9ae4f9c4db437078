use std::time::Duration;

use differential::{Effort, Verdict, check_program};
use generator::sweep;
use rayon::prelude::*;

#[test]
fn the_engines_agree_on_loops_over_lists_of_numbers() {
    let effort = Effort {
        patience: Duration::from_secs(10),
        tries_unoptimised_jit: false,
        tiers: None,
    };
    let verdict = |seed| match check_program(&generator::array_loops(seed), effort) {
        Verdict::Refused(how) | Verdict::Different(how) => {
            panic!("`cargo run -p eldiro-generator -- --loops {seed}`: {how}")
        }
        verdict => verdict,
    };
    let verdicts: Vec<_> = (0..sweep(12, 300)).into_par_iter().map(verdict).collect();
    assert!(verdicts.contains(&Verdict::SameOutput) && verdicts.contains(&Verdict::SameError));
}
