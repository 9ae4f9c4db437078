//! The time and memory of a process.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) seconds: f64,
    /// Those of all its threads, in the kernel too.
    pub(crate) processor_seconds: f64,
    pub(crate) peak_mib: f64,
}

/// A command, and what it must do for its time to count.
pub(crate) struct Trial {
    command: Command,
    expected: String,
    /// A file to give as the standard input.
    input: Option<PathBuf>,
    exit_code: i32,
}

impl Trial {
    pub(crate) fn new(command: Command, expected: &str) -> Self {
        Self {
            command,
            expected: expected.into(),
            input: None,
            exit_code: 0,
        }
    }

    pub(crate) fn reading(mut self, input: &Path) -> Self {
        self.input = Some(input.into());
        self
    }

    /// The command is given a program with errors, and must exit with 1.
    pub(crate) fn failing(mut self) -> Self {
        self.command.stderr(Stdio::null());
        self.exit_code = 1;
        self
    }
}

/// Like [`race_trials`], for commands that must all print the same.
pub(crate) fn race(commands: Vec<Command>, expected: &str, runs: u32) -> Result<Vec<Cost>> {
    let trials = commands.into_iter().map(|it| Trial::new(it, expected));
    race_trials(&mut Vec::from_iter(trials), runs)
}

/// The best time and the highest memory of each trial.
///
/// They take turns, so that a busy moment does not fall on one of them.
pub(crate) fn race_trials(trials: &mut [Trial], runs: u32) -> Result<Vec<Cost>> {
    let unmeasured = Cost {
        seconds: f64::INFINITY,
        processor_seconds: f64::INFINITY,
        peak_mib: 0.0,
    };
    let mut costs = vec![unmeasured; trials.len()];
    for _ in 0..runs {
        for (trial, best) in trials.iter_mut().zip(&mut costs) {
            let cost = run(trial).with_context(|| format!("cannot time {:?}", trial.command))?;
            best.seconds = best.seconds.min(cost.seconds);
            best.processor_seconds = best.processor_seconds.min(cost.processor_seconds);
            best.peak_mib = best.peak_mib.max(cost.peak_mib);
        }
    }
    Ok(costs)
}

fn run(trial: &mut Trial) -> Result<Cost> {
    let (command, expected) = (&mut trial.command, &trial.expected);
    let input = match &trial.input {
        Some(path) => File::open(path)?.into(),
        None => Stdio::null(),
    };
    let start = Instant::now();
    let mut child = command.stdin(input).stdout(Stdio::piped()).spawn()?;
    let output = io::read_to_string(child.stdout.take().context("no output pipe")?)?;
    let ended = child.wait4()?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(
        ended.status.code() == Some(trial.exit_code),
        "it ended with {}",
        ended.status
    );
    ensure!(
        output.lines().eq(expected.lines()),
        "it printed {output:?} and not {expected:?}"
    );
    Ok(Cost {
        seconds,
        processor_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        peak_mib: ended.rusage.maxrss as f64 / f64::from(1 << 20),
    })
}

pub(crate) fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gain_and_an_equal_loss_cancel() {
        assert!((geometric_mean([0.25, 4.0, 1.0].into_iter()) - 1.0).abs() < 1e-12);
    }

    #[test]
    fn wrong_output_gives_no_time() {
        let mut version = Command::new(env!("CARGO"));
        version.arg("--version");
        let error = race(vec![version], "42\n", 1).err().unwrap();
        assert!(
            format!("{error:#}").contains("and not \"42\\n\""),
            "{error:#}"
        );
    }
}
