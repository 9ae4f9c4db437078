//! Checks that whatever the checker accepts of a [tangle of traits](generator::tangle) runs.
//!
//! Each tangle is tried in two ways. As three modules that import each other, the lines with errors
//! are dropped until none is left. As a REPL session, each line is an input that may be refused.

use std::collections::HashSet;
use std::panic::catch_unwind;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use diagnostics::Report;
use engine::{Engine, Loader, Options, Session, Source, Stop, Unit};
use runtime::FailureKind;

use crate::Files;
use crate::run::{limits, piped_host};

const MODULES: [&str; 3] = ["main", "left", "right"];

const PATIENCE: Duration = Duration::from_secs(10);

/// Returns the number of lines that the accepted code printed, or else what went wrong.
pub fn check_tangle(seed: u64) -> Result<usize, String> {
    let lines = generator::tangle(seed);
    let both_ways = || Ok(check_as_modules(lines.clone())? + check_as_session(&lines)?);
    catch_unwind(both_ways).unwrap_or_else(|_| Err("a panic".into()))
}

fn check_as_modules(mut lines: Vec<String>) -> Result<usize, String> {
    loop {
        let report = match Trial::new().submit(Session::add_file, &spread(&lines))? {
            Ok(printed) => return Ok(printed),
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
    let mut trial = Trial::new();
    let mut printed = 0;
    for line in lines {
        printed += trial.submit(Session::add_input, line)?.unwrap_or(0);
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

struct Trial {
    session: Session,
    printed: Receiver<Vec<u8>>,
}

type Add = fn(&mut Session, Source, &mut (dyn Loader + Send)) -> Result<Unit, Stop>;

impl Trial {
    fn new() -> Self {
        let (host, printed) = piped_host();
        let options = Options {
            engine: Engine::Vm,
            optimize: false,
            limits: limits(PATIENCE),
            ..Options::default()
        };
        let session = Session::new(options, host);
        Self { session, printed }
    }

    /// The number of lines that the text printed, or why it was refused. The outer error is a fault.
    fn submit(&mut self, add: Add, text: &str) -> Result<Result<usize, Report>, String> {
        let mut files = Files::new(text);
        let unit = add(&mut self.session, files.main(), &mut files);
        let unit = match unit.and_then(|unit| self.session.compile(&unit).map(|_| unit)) {
            Ok(unit) => unit,
            Err(stop) if stop.is_internal() => return Err(format!("{stop:?}")),
            Err(stop) => return Ok(Err(stop.into_report().unwrap_or_default())),
        };
        let outcome = self.session.run(&unit);
        let printed = self.printed.try_iter().flatten();
        let lines = printed.filter(|&byte| byte == b'\n').count();
        match outcome {
            Ok(()) => Ok(Ok(lines)),
            // No line of a tangle can fail as it runs, but a method may call itself without end.
            Err(stop) if stop.is_timeout() || stop.has_code_of(&FailureKind::Depth) => Ok(Ok(0)),
            Err(stop) => Err(format!(
                "it fails:\n{}",
                stop.into_report().unwrap_or_default()
            )),
        }
    }
}
