//! Checks that whatever the checker accepts of a [tangle of traits](generator::tangle) runs.
//!
//! Each tangle is tried in two ways. As three modules that import each other, the lines with errors
//! are dropped until none is left. As a REPL session, each line is an input that may be refused.

use std::collections::HashSet;
use std::panic::catch_unwind;
use std::time::Duration;

use diagnostics::Report;
use mir::FuncId;

use crate::build::Build;
use crate::run::{Engine, Runner};

const MODULES: [&str; 3] = ["main", "left", "right"];

const PATIENCE: Duration = Duration::from_secs(10);

/// Returns the number of lines that the accepted code printed, or else what went wrong.
pub fn check_tangle(seed: u64) -> Result<usize, String> {
    let lines = generator::tangle(seed);
    let both_ways = || Ok(check_as_modules(lines.clone())? + check_as_session(&lines)?);
    catch_unwind(both_ways).unwrap_or_else(|_| Err("a panic".into()))
}

fn check_as_modules(mut lines: Vec<String>) -> Result<usize, String> {
    let mut build = Build::new();
    loop {
        let report = match build.add_files(&spread(&lines)) {
            Ok(entry) => return run(&build, &mut Runner::new(Engine::Vm), entry),
            Err(report) => report,
        };
        let blamed = blamed_lines(&report);
        let count = lines.len();
        lines.retain(|line| !blamed.contains(line.as_str()));
        if lines.len() == count {
            return Err(format!("no line is blamed:\n{report}"));
        }
    }
}

fn check_as_session(lines: &[String]) -> Result<usize, String> {
    let (mut build, mut runner) = (Build::new(), Runner::new(Engine::Vm));
    let mut printed = 0;
    for line in lines {
        if let Ok(entry) = build.add_input(line) {
            printed += run(&build, &mut runner, entry)?;
        }
    }
    Ok(printed)
}

/// Deals the lines out to the modules. A line keeps its module when others are dropped.
fn spread(lines: &[String]) -> String {
    let mut text = String::new();
    for (index, name) in MODULES.into_iter().enumerate() {
        if index > 0 {
            text += &format!("# file: {name}.eld\n");
        }
        for other in MODULES.into_iter().filter(|&other| other != name) {
            text += &format!("use {other}::*\n");
        }
        for line in lines.iter().filter(|it| it.len() % MODULES.len() == index) {
            text += &format!("{line}\n");
        }
    }
    text
}

fn blamed_lines(report: &Report) -> HashSet<&str> {
    let spans = report.diagnostics().iter().map(|it| it.primary.span);
    let line_of = |span: diagnostics::Span| {
        let text = report.file(span.file).text();
        let above = text[..span.range.start().into()].matches('\n').count();
        text.lines().nth(above)
    };
    spans.filter_map(line_of).collect()
}

/// No line of a tangle can fail as it runs, but a method may call itself without end.
fn run(build: &Build, runner: &mut Runner, entry: FuncId) -> Result<usize, String> {
    let transcript = runner.run(&build.hir, &build.mir, entry, false, PATIENCE);
    match (transcript.has_failed, transcript.met_limit) {
        (false, _) => Ok(transcript.text.lines().count()),
        (true, true) => Ok(0),
        (true, false) => Err(format!("it fails:\n{}", transcript.text)),
    }
}
