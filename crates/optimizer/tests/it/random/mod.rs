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
    check_with_generators(seed, 0, 5, skipped);
}

fn check_with_generators(seed: u64, bodies: u32, functions: u32, skipped: &[Pass]) {
    let before = generate::program(seed, bodies, functions);
    let after = optimized(&before, skipped);
    for id in (bodies..bodies + functions).map(FuncId) {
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
    seeds().for_each(|seed| check(seed, &some_passes(seed)));
}

#[test]
fn generators_do_the_same_as_state_machines() {
    seeds().for_each(|seed| check_with_generators(seed, 3, 2, passes::ALL));
}

#[test]
fn generators_do_the_same_when_fused_and_inlined() {
    for seed in seeds() {
        let skipped = if seed % 2 == 0 {
            Vec::new()
        } else {
            some_passes(seed)
        };
        check_with_generators(seed, 3, 2, &skipped);
    }
}

fn some_passes(seed: u64) -> Vec<Pass> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut chosen = passes::ALL.to_vec();
    chosen.retain(|_| rng.bool());
    chosen
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let program = generate::program(1, 3, 400);
    let [one, four] = [1, 4].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| listing(&optimized(&program, &[])))
    });
    assert!(one == four);
}
