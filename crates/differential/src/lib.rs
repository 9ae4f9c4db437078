//! Runs programs in every way that there is, and compares what happens. This is differential
//! testing (McKeeman, "Differential Testing for Software", 1998): no one has to know the right answer.
//!
//! The VM on unoptimised MIR is the reference. The VM on optimised MIR, the JIT and both in tiers must print
//! the same and fail with the same message and call trace, also when every allocation collects. The
//! front end runs once for all of them, so this crate cannot find its faults, except that it
//! refuses a program or, given a [tangle](check_tangle), accepts one that cannot run. It is internal to Eldiro.

mod debugged;
mod files;
mod fuel;
mod run;
mod tangle;

use std::ops::Range;
use std::panic::catch_unwind;
use std::time::Duration;

use engine::{Compiler, Engine, Options, Stop, Thresholds};
use rayon::prelude::*;
use runtime::StopFlag;
use types::CheckedProgram;

pub use crate::debugged::debug_seeds;
pub use crate::files::Files;
pub use crate::fuel::check_fuel;
use crate::run::{Build, Transcript, limits, run_in_tiers};
pub use crate::tangle::check_tangle;

/// Unoptimised code makes the most calls, and so tries the JIT's stack maps best, but it takes
/// long to compile. So only one seed in this many is run that way too.
const UNOPTIMISED_JIT_EVERY: u64 = 8;

/// Likewise for a run in tiers, which optimises and compiles the program once more.
const TIERS_EVERY: u64 = 4;

/// A run that must end, because the reference did, has hung after this long.
const AMPLE_TIME: Duration = Duration::from_secs(10);

/// How much work goes into one program.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// The time for the reference, and for each run that collects at every allocation.
    pub patience: Duration,
    pub tries_unoptimised_jit: bool,
    /// Those of one more run, in tiers.
    pub tiers: Option<Thresholds>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    /// Every way gave the same output.
    SameOutput,
    /// Every way gave the same output and then the same error.
    SameError,
    /// The reference met a limit on depth, memory or time, which may strike anywhere. Or
    /// collecting at every allocation made a run too slow to finish.
    Undecided,
    /// The program does not compile, for these reasons.
    Refused(String),
    Different(String),
}

/// The verdict on each seed's program.
pub fn check_seeds(seeds: Range<u64>) -> Vec<(u64, Verdict)> {
    let verdict = |seed: u64| {
        let effort = Effort {
            patience: AMPLE_TIME,
            tries_unoptimised_jit: seed.is_multiple_of(UNOPTIMISED_JIT_EVERY),
            tiers: (seed % TIERS_EVERY == 1).then(|| low_thresholds(seed / TIERS_EVERY)),
        };
        catch_unwind(|| check_program(&generator::program(seed), effort))
            .unwrap_or_else(|_| Verdict::Different("a panic".into()))
    };
    seeds
        .into_par_iter()
        .map(|seed| (seed, verdict(seed)))
        .collect()
}

/// Thresholds that move a short program to the JIT, at a place that differs from one number to the next.
fn low_thresholds(number: u64) -> Thresholds {
    Thresholds {
        per_function: number % 23 * 5,
        per_statement: number % 3,
        per_unoptimised_statement: 0,
        small_program: 0,
    }
}

/// The verdict on a program of [one file or several](Files), which is granted no files, input or environment.
pub fn check_program(text: &str, effort: Effort) -> Verdict {
    compare(text, effort).unwrap_or_else(Verdict::refusal)
}

impl Verdict {
    fn refusal(stop: Stop) -> Self {
        let report = stop.into_report().unwrap_or_default();
        Self::Refused(format!("it does not compile:\n{report}"))
    }
}

fn compare(text: &str, effort: Effort) -> Result<Verdict, Stop> {
    let reference = Options {
        engine: Engine::Vm,
        optimize: false,
        limits: limits(effort.patience),
        ..Options::default()
    };
    let (mut program, mut files) = (CheckedProgram::new(), Files::new(text));
    let compiler = Compiler::new(&reference, StopFlag::default());
    let unit = compiler.check(&mut program, files.main(), |program, main| {
        program.add_file(main, &mut files)
    })?;
    let plain = Build::new(&program, &unit, &reference)?;
    let expected = plain.run(&reference);
    if expected.met_limit {
        return Ok(Verdict::Undecided);
    }
    let optimised = Build::new(&program, &unit, &Options::default())?;
    let mut ways = vec![
        (Engine::Vm, "unoptimised", &plain),
        (Engine::Vm, "optimised", &optimised),
        (Engine::Jit, "optimised", &optimised),
    ];
    if effort.tries_unoptimised_jit {
        ways.push((Engine::Jit, "unoptimised", &plain));
    }
    let mut is_undecided = false;
    let mut judge = |actual: Transcript, options: &Options, form: &str| {
        let Options {
            engine,
            collect_always,
            check_barrier,
            ..
        } = *options;
        if (collect_always || check_barrier) && actual.timed_out_on_the_way_to(&expected) {
            is_undecided = true;
        } else if actual != expected {
            let difference = first_difference(&expected, &actual);
            return Some(Verdict::Different(format!(
                "{engine:?}, {form}, collect-always {collect_always}, \
                 check-barrier {check_barrier}: {difference}"
            )));
        }
        None
    };
    for (way, (engine, form, build)) in ways.into_iter().enumerate() {
        // Each way tests the collector in one mode. The two optimised ways differ, and take turns.
        let checks_barrier = (way + text.len()).is_multiple_of(2);
        for (is_stressed, time) in [(false, AMPLE_TIME), (true, effort.patience)] {
            let options = Options {
                engine,
                collect_always: is_stressed && !checks_barrier,
                check_barrier: is_stressed && checks_barrier,
                limits: limits(time),
                ..reference
            };
            if let Some(verdict) = judge(build.run(&options), &options, form) {
                return Ok(verdict);
            }
        }
    }
    if let Some(thresholds) = effort.tiers {
        let options = Options {
            check_barrier: true,
            limits: limits(effort.patience),
            ..Options::default()
        };
        let actual = run_in_tiers(&program, &unit, &options, thresholds)?;
        if let Some(verdict) = judge(actual, &options, &format!("{thresholds:?}")) {
            return Ok(verdict);
        }
    }
    Ok(if is_undecided {
        Verdict::Undecided
    } else if expected.has_failed {
        Verdict::SameError
    } else {
        Verdict::SameOutput
    })
}

fn first_difference(expected: &Transcript, actual: &Transcript) -> String {
    let pairs = expected.text.lines().zip(actual.text.lines());
    let same = pairs.take_while(|(a, b)| a == b).count();
    let excerpt = |it: &Transcript| Vec::from_iter(it.text.lines().skip(same).take(4)).join("\n");
    let (expected, actual) = (excerpt(expected), excerpt(actual));
    format!("after {same} lines, expected\n{expected}\nbut found\n{actual}")
}
