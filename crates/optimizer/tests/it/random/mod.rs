//! Random MIR must do the same before and after it is optimised.

mod generate;
mod interpret;

use mir::FuncId;
use optimizer::passes::{self, Pass};

use crate::{listing, optimized};

/// Set `SEEDS` for a longer search.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(400, |count| count.parse().unwrap())
}

fn check(seed: u64, skipped: &[Pass]) {
    let before = generate::program(seed, 5);
    let after = optimized(&before, skipped);
    for id in (0..5).map(FuncId) {
        for args in [[0, 1], [3, 2], [-7, 5], [i64::MAX - 1, i64::MIN + 1]] {
            let Some(expected) = interpret::run(&before, id, args) else {
                continue;
            };
            let actual = interpret::run(&after, id, args);
            assert!(
                actual.as_ref().is_none_or(|actual| *actual == expected),
                "seed {seed}, without {skipped:?}: f{}{args:?}\n{expected:?}\n{actual:?}\n{}\n{}",
                id.0,
                listing(&before),
                listing(&after),
            );
        }
    }
}

#[test]
fn output_and_failures_stay_the_same() {
    seeds().for_each(|seed| check(seed, &[]));
}

#[test]
fn any_one_pass_can_be_left_out() {
    for (seed, &pass) in seeds().zip(passes::ALL.iter().cycle()) {
        check(seed, &[pass]);
    }
}

#[test]
fn any_set_of_passes_can_be_left_out() {
    for seed in seeds() {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut skipped = passes::ALL.to_vec();
        skipped.retain(|_| rng.bool());
        check(seed, &skipped);
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let program = generate::program(1, 400);
    let [one, four] = [1, 4].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| listing(&optimized(&program, &[])))
    });
    assert!(one == four);
}
