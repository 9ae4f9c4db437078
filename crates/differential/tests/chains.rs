//! Chains of the methods of lists must do the same whether or not they are fused.

#![cfg(test)]

use std::time::Duration;

use differential::{Effort, Verdict, check_program};
use rayon::prelude::*;

#[test]
fn every_way_agrees_on_chains() {
    let effort = Effort {
        tiers: None,
        patience: Duration::from_secs(10),
        tries_unoptimised_jit: false,
    };
    let seeds = (0..generator::sweep(24, 300)).into_par_iter();
    let verdicts: Vec<_> = seeds
        .map(|seed| {
            let text = generator::chains(seed);
            let verdict = check_program(&text, effort);
            if let Verdict::Refused(how) | Verdict::Different(how) = &verdict {
                panic!("seed {seed}: {how}\n{text}");
            }
            verdict
        })
        .collect();
    assert!(verdicts.contains(&Verdict::SameOutput));
    assert!(verdicts.contains(&Verdict::SameError));
}
