use differential::{Verdict, check_fuel, check_seeds, check_tangle, debug_seeds};
use generator::sweep;
use rayon::prelude::*;

#[test]
fn the_engines_agree_on_generated_programs() {
    let seeds = sweep(10, 200);
    let verdicts = check_seeds(0..seeds as u64);
    for (seed, verdict) in &verdicts {
        if let Verdict::Refused(how) | Verdict::Different(how) = verdict {
            panic!("`cargo run -p eldiro-generator -- {seed}`: {how}");
        }
    }
    // Agreement means little unless most programs run to their end and some do not.
    let count = |kind: Verdict| {
        verdicts
            .iter()
            .filter(|(_, verdict)| *verdict == kind)
            .count()
    };
    assert!(count(Verdict::SameOutput) >= seeds / 2 && count(Verdict::SameError) >= seeds / 10);
}

#[test]
fn a_program_does_not_notice_a_debugger() {
    let verdicts = debug_seeds(0..sweep(4, 40));
    for (seed, verdict) in &verdicts {
        if let Verdict::Refused(how) | Verdict::Different(how) = verdict {
            panic!("`cargo run -p eldiro-generator -- {seed}`: {how}");
        }
    }
    assert!(verdicts.iter().any(|it| it.1 != Verdict::Undecided));
}

#[test]
fn the_engines_agree_on_fuel() {
    let seeds = sweep(6, 100);
    let is_decided = |&seed: &u64| match check_fuel(&generator::program(seed)) {
        Verdict::Refused(how) | Verdict::Different(how) => {
            panic!("`cargo run -p eldiro-generator -- {seed}`: {how}")
        }
        verdict => verdict != Verdict::Undecided,
    };
    assert!((0..seeds).into_par_iter().filter(is_decided).count() as u64 >= seeds / 2);
}

#[test]
fn whatever_the_checker_accepts_of_a_tangle_of_traits_runs() {
    let printed_lines = |seed| match check_tangle(seed) {
        Ok(count) => count,
        Err(how) => panic!("`cargo run -p eldiro-generator -- --tangle {seed}`: {how}"),
    };
    let seeds = sweep(8, 100);
    let printed: usize = (0..seeds).into_par_iter().map(printed_lines).sum();
    // A checker that refused everything would pass too.
    assert!(
        printed as u64 >= 5 * seeds,
        "only {printed} lines were printed"
    );
}
