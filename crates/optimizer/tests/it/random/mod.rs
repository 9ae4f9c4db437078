//! Random MIR must do the same before and after it is optimised.

mod generate;
mod interpret;

use mir::{FuncId, Program};
use optimizer::Optimizer;

fn optimized(program: &Program) -> Program {
    let mut program = program.clone();
    Optimizer::default().run(&mut program, 0);
    program
}

fn listing(program: &Program) -> String {
    let functions = program.functions.iter();
    functions
        .map(|it| program.display(it).to_string())
        .collect()
}

/// Set `SEEDS` for a longer search.
#[test]
fn output_and_failures_stay_the_same() {
    let seeds = std::env::var("SEEDS").map_or(400, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let before = generate::program(seed, 5);
        let after = optimized(&before);
        assert_eq!(optimizer::validate(&after, 0), Ok(()), "seed {seed}");
        for id in (0..5).map(FuncId) {
            for args in [[0, 1], [3, 2], [-7, 5], [i64::MAX - 1, i64::MIN + 1]] {
                let Some(expected) = interpret::run(&before, id, args) else {
                    continue;
                };
                let actual = interpret::run(&after, id, args);
                assert!(
                    actual.as_ref().is_none_or(|actual| *actual == expected),
                    "seed {seed}: f{}{args:?}\n{expected:?}\n{actual:?}\n{}\n{}",
                    id.0,
                    listing(&before),
                    listing(&after),
                );
            }
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let program = generate::program(1, 400);
    let [one, four] = [1, 4].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| listing(&optimized(&program)))
    });
    assert!(one == four);
}
