//! Each test is a small program with a snapshot of its types or of its diagnostics.

mod arguments;
mod control;
mod decision_trees;
mod generators;
mod inference;
mod limits;
mod lints;
mod matching;
mod members;
mod messages;
mod origins;
mod repl;
mod reuse;
mod scripts;
mod trait_arguments;
mod traits;
mod typed;

use std::fmt::Write;

use diagnostics::{Diagnostic, Report};
use expect_test::Expect;
use hir::{Added, Loader, ModuleId, Program, Source};
use types::Types;

/// A program of one or more files, where a line `# file: NAME` starts the module `NAME`.
struct Fixture {
    hir: Program,
    added: Added,
}

struct Files<'a>(Vec<(&'a str, &'a str)>);

impl Loader for Files<'_> {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        let file = self.0.iter().find(|(name, _)| *name == path.join("::"));
        Ok(file.map(|(name, text)| source(&format!("{name}.eld"), text)))
    }
}

fn source(name: &str, text: &str) -> Source {
    Source {
        name: name.to_owned(),
        text: text.into(),
    }
}

impl Fixture {
    fn new(text: &str) -> Self {
        let mut parts = text.strip_prefix('\n').unwrap_or(text).split("# file: ");
        let main = source("main.eld", parts.next().unwrap_or_default());
        let mut files = Files(parts.filter_map(|part| part.split_once('\n')).collect());
        let mut hir = Program::new();
        let added = hir.add_file(main, &mut files);
        Self { hir, added }
    }

    /// The errors of earlier stages, then all diagnostics of this one.
    fn check(&self) -> (Types, Vec<Diagnostic>) {
        let mut types = Types::new(&self.hir);
        let mut diagnostics = self.added.diagnostics.clone();
        diagnostics.retain(Diagnostic::is_error);
        diagnostics.extend(types.check(&self.hir, &self.added));
        (types, diagnostics)
    }
}

/// One line for each diagnostic.
fn brief(hir: &Program, diagnostics: &[Diagnostic]) -> String {
    let mut out = String::new();
    for Diagnostic {
        code,
        message,
        primary,
        ..
    } in diagnostics
    {
        let before = &hir.file_text(primary.span.file)[..primary.span.range.start().into()];
        let line = before.matches('\n').count() + 1;
        _ = writeln!(out, "{line}: {code} {message}");
    }
    out
}

/// The types of a program's variables and functions, then its diagnostics in brief.
fn check_types(text: &str, expect: Expect) {
    let fixture = Fixture::new(text);
    let (types, diagnostics) = fixture.check();
    let outline = types.db(&fixture.hir).outline_types(fixture.added.module);
    let items = outline
        .iter()
        .filter(|row| row.depth == 0 && row.kind != "script")
        .map(|row| format!("{}\n", row.text));
    expect.assert_eq(&(items.collect::<String>() + &brief(&fixture.hir, &diagnostics)));
}

fn check_errors(text: &str, expect: Expect) {
    let fixture = Fixture::new(text);
    expect.assert_eq(&brief(&fixture.hir, &fixture.check().1));
}

#[track_caller]
fn check_clean(text: &str) {
    let fixture = Fixture::new(text);
    assert_eq!(brief(&fixture.hir, &fixture.check().1), "");
}

/// The diagnostics as a user sees them.
fn check_rendered(text: &str, expect: Expect) {
    let fixture = Fixture::new(text);
    expect.assert_eq(&(render(&fixture.hir, fixture.check().1) + "\n"));
}

fn render(hir: &Program, diagnostics: Vec<Diagnostic>) -> String {
    Report::new(diagnostics, |file| {
        (hir.file_name(file), hir.file_text(file))
    })
    .to_string()
}

#[test]
fn the_library_is_well_typed() {
    let hir = Program::new();
    let types = Types::new(&hir);
    let modules = (0..hir.module_count() as u32).map(ModuleId);
    let diagnostics = modules.flat_map(|module| types.check_library(&hir, module));
    let report = render(&hir, diagnostics.collect());
    assert!(report.is_empty(), "{report}");
}
