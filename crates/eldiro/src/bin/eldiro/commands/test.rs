//! `eldiro test`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use engine::{Host, Session, Source, Stop, Unit};
use lexer::{Lexer, TokenKind};
use views::{Line, Paint};

use super::stopped;
use crate::failure::{Failure, Result, complain, tell};
use crate::files;
use crate::host::{self, Declarations};
use crate::interrupt::{Then, stop_on_ctrl_c};
use crate::settings::Settings;
use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, or folders to search for files with tests
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose names contain this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    filtered_out: usize,
    broken_files: usize,
}

pub(super) fn run(args: Args, settings: &Settings, terminal: Terminal) -> Result {
    let mut tally = Tally::default();
    for root in &args.paths {
        for path in files::expand(std::slice::from_ref(root))? {
            let (source, _) = files::read(&path)?;
            // A file that was only found in a folder need not have tests.
            if *root != path && !has_tests(&source.text) {
                continue;
            }
            let Ok((mut session, unit)) = compile(settings, terminal, &path, &source) else {
                tally.broken_files += 1;
                continue;
            };
            for (test, name) in unit.tests(session.db()) {
                if args
                    .filter
                    .as_ref()
                    .is_some_and(|text| !name.contains(text))
                {
                    tally.filtered_out += 1;
                    continue;
                }
                let output = Captured::default();
                let mut host = Host {
                    out: Box::new(output.clone()),
                    err: Box::new(output.clone()),
                    ..Host::process(Vec::new())
                };
                host.capabilities.is_testing = true;
                let result = session.restart(&unit, host).and_then(|()| {
                    stop_on_ctrl_c(&session, Then::Exit);
                    session.run(&unit)?;
                    session.run_test(test)
                });
                tally.record(
                    terminal,
                    &format!("{}: {name}", path.display()),
                    result,
                    &output,
                )?;
            }
        }
    }
    tally.finish(terminal)
}

/// Prints the file's diagnostics, and fails if it cannot run.
fn compile(
    settings: &Settings,
    terminal: Terminal,
    path: &Path,
    source: &Source,
) -> Result<(Session, Unit)> {
    let stopped = |stop| stopped(terminal, stop);
    let (mut session, unit) =
        files::check_in_place(settings, path, source, None).map_err(stopped)?;
    host::require_runnable(terminal, source, &unit, || {
        files::check_in_place(settings, path, source, Some(&mut Declarations::default())).ok()
    })?;
    session.compile(&unit).map_err(stopped)?;
    Ok((session, unit))
}

/// It asks only the lexer, so that a file that does not parse is still found and reported.
fn has_tests(text: &str) -> bool {
    let tokens = || Lexer::new(text).filter(|token| token.kind != TokenKind::Whitespace);
    let mut pairs = tokens().zip(tokens().skip(1));
    pairs.any(|(word, name)| word.text == "test" && name.kind == TokenKind::String)
}

impl Tally {
    fn record(
        &mut self,
        terminal: Terminal,
        name: &str,
        result: std::result::Result<(), Stop>,
        output: &Captured,
    ) -> Result {
        let (count, verdict) = match result {
            Ok(()) => (&mut self.passed, Line::new(Paint::Good, "ok    ")),
            Err(_) => (&mut self.failed, Line::new(Paint::Bad, "FAILED")),
        };
        *count += 1;
        terminal.print([verdict.with(Paint::Plain, format!(" {name}"))])?;

        let Err(stop) = result else { return Ok(()) };
        let printed = output.text();
        let printed = printed
            .lines()
            .map(|line| Line::new(Paint::Faint, "  | ").with(Paint::Plain, line.to_owned()));
        terminal.print(printed)?;
        match stopped(terminal, stop) {
            Failure::Program => {}
            Failure::Exit(code) => {
                complain(&format!("`exit({code})` was called before the test ended"))
            }
            other => return Err(other),
        }
        tell("\n");
        Ok(())
    }

    fn finish(self, terminal: Terminal) -> Result {
        let mut remarks = Vec::new();
        if self.filtered_out > 0 {
            remarks.push(format!("{} filtered out", self.filtered_out));
        }
        match self.broken_files {
            0 => {}
            1 => remarks.push("1 file did not compile".to_owned()),
            count => remarks.push(format!("{count} files did not compile")),
        }
        terminal.print(remarks.into_iter().map(Line::plain))?;

        let succeeded = self.failed + self.broken_files == 0;
        let paint = if succeeded { Paint::Good } else { Paint::Bad };
        let summary = format!("{} passed, {} failed", self.passed, self.failed);
        terminal.print([Line::new(paint, summary)])?;
        succeeded.then_some(()).ok_or(Failure::Program)
    }
}

/// What a test prints, which is shown only if it fails.
#[derive(Clone, Default)]
struct Captured(Arc<Mutex<Vec<u8>>>);

impl Captured {
    /// A test that prints without end must not fill the memory, so only the latest output is kept.
    const KEPT_LEN: usize = 1 << 20;

    fn text(&self) -> String {
        let bytes = self.0.lock().map(|bytes| bytes.clone());
        String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
    }
}

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Ok(mut kept) = self.0.lock() {
            kept.extend_from_slice(bytes);
            if kept.len() > 2 * Self::KEPT_LEN {
                let excess = kept.len() - Self::KEPT_LEN;
                kept.drain(..excess);
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
