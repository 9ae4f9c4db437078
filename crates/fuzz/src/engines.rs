//! Whatever the checker accepts runs in the same way on every engine.

#![no_main]

use std::time::Duration;

use differential::{Effort, Verdict, check_program};
use libfuzzer_sys::Corpus;

const EFFORT: Effort = Effort {
    tiers: None,
    // Many mutants loop for ever.
    patience: Duration::from_millis(50),
    // In a small program, the optimiser folds most operations before the JIT sees them.
    tries_unoptimised_jit: true,
};

eldiro_fuzz::mutate_trees!();

libfuzzer_sys::fuzz_target!(|text: &str| -> Corpus {
    if !eldiro_fuzz::is_repeatable(text) {
        return Corpus::Reject;
    }
    match check_program(text, EFFORT) {
        Verdict::SameOutput | Verdict::SameError => Corpus::Keep,
        Verdict::Refused(_) | Verdict::Undecided => Corpus::Reject,
        Verdict::Different(how) => panic!("{how}"),
    }
});
