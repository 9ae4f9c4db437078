//! Applies fixes as a tool would, and runs the result.

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Range;

use diagnostics::{Diagnostic, Edit, Report};
use engine::{Engine, Host, Loader, Options, Session, Source, Stop};

use super::origins::Origin;

/// A program that is not mended after so many rounds has fixes that undo each other.
const MAX_ROUNDS: usize = 20;

const MAIN: &str = "main.eld";

/// The texts of a program, by the names of their files.
#[derive(Clone)]
pub(super) struct Files(BTreeMap<String, String>);

/// Which of the fixes on offer are applied before the program is checked again.
#[derive(Debug, Clone, Copy)]
pub(super) enum Order {
    FirstAlone,
    LastAlone,
    /// All but those that overlap an earlier one.
    AllAtOnce,
}

impl Order {
    pub(super) const ALL: [Self; 3] = [Self::FirstAlone, Self::LastAlone, Self::AllAtOnce];
}

impl Files {
    pub(super) fn new(program: &str) -> Self {
        let mut parts = program.split("# file: ");
        let main = parts.next().map(|text| (MAIN, text));
        let others = parts.filter_map(|part| part.split_once('\n'));
        let files = main.into_iter().chain(others);
        Self(
            files
                .map(|(name, text)| (name.trim().into(), text.into()))
                .collect(),
        )
    }

    pub(super) fn main(&self) -> &str {
        &self.0[MAIN]
    }

    pub(super) fn has_one_kind_of_line_end(&self) -> bool {
        let [all, windows] = ["\n", "\r\n"].map(|end| self.main().matches(end).count());
        windows == 0 || windows == all
    }

    pub(super) fn check(&self) -> Report {
        let mut session = session(Host::default());
        session
            .add_file(self.source(MAIN).unwrap(), &mut self.clone())
            .unwrap()
            .into_report()
    }

    /// What the program prints, or else its errors.
    pub(super) fn run(&self) -> String {
        let mut out = tempfile::NamedTempFile::new().unwrap();
        let mut session = session(Host {
            out: Box::new(out.reopen().unwrap()),
            ..Host::default()
        });
        let unit = session
            .add_file(self.source(MAIN).unwrap(), &mut self.clone())
            .unwrap();
        let mut printed = String::new();
        match session.run(&unit) {
            Ok(()) => _ = out.read_to_string(&mut printed).unwrap(),
            Err(Stop::Error(report)) => printed = report.to_string(),
            Err(other) => panic!("{other:?}"),
        }
        printed
    }

    /// The program when no more fixes are offered, and those that led to it.
    pub(super) fn mend(&self, order: Order) -> (Self, Vec<Origin>) {
        let (mut files, mut origins) = (self.clone(), Vec::new());
        for _ in 0..MAX_ROUNDS {
            let report = files.check();
            let chosen = choose(&report, order);
            if chosen.is_empty() {
                return (files, origins);
            }
            origins.extend(chosen.iter().copied().map(Origin::of));
            let mut edits: Vec<_> = chosen.into_iter().flat_map(edits_of).collect();
            edits.sort_by_key(|edit| (edit.span.range.start(), edit.span.range.end()));
            for edit in edits.into_iter().rev() {
                let text = files.0.get_mut(report.file(edit.span.file).name()).unwrap();
                text.replace_range(Range::<usize>::from(edit.span.range), &edit.text);
            }
        }
        panic!("the fixes never end:\n{}\n{}", self.main(), files.main());
    }

    fn source(&self, name: &str) -> Option<Source> {
        self.0.get(name).map(|text| Source {
            name: name.into(),
            text: text.as_str().into(),
        })
    }
}

impl Loader for Files {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        Ok(self.source(&format!("{}.eld", path.join("/"))))
    }
}

fn session(host: Host) -> Session {
    let options = Options {
        engine: Engine::Vm,
        ..Options::default()
    };
    Session::new(options, host)
}

fn choose(report: &Report, order: Order) -> Vec<&Diagnostic> {
    let mut offered = report.diagnostics().iter().filter(|it| it.fix.is_some());
    match order {
        Order::FirstAlone => Vec::from_iter(offered.next()),
        Order::LastAlone => Vec::from_iter(offered.next_back()),
        Order::AllAtOnce => {
            let mut chosen = Vec::new();
            for next in offered {
                let mut taken = chosen.iter().copied().flat_map(edits_of);
                if !taken.any(|old| edits_of(next).any(|new| overlap(old, new))) {
                    chosen.push(next);
                }
            }
            chosen
        }
    }
}

fn edits_of(diagnostic: &Diagnostic) -> impl Iterator<Item = &Edit> {
    diagnostic.fix.iter().flat_map(|fix| &fix.edits)
}

fn overlap(first: &Edit, second: &Edit) -> bool {
    let [a, b] = [first, second].map(|edit| edit.span.range);
    first.span.file == second.span.file && a.start() < b.end() && b.start() < a.end()
}
