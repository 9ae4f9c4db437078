#![cfg(test)]

mod aliases;
mod arena;
mod conditions;
mod defaults;
mod errors;
mod gained_names;
mod hosts;
mod inputs;
mod jumps;
mod limits;
mod modules;
mod tools;
mod traits;
mod trees;
mod unused_variables;
mod uses;

use std::fmt::Write;

use diagnostics::Diagnostic;
use expect_test::Expect;
use hir::{Added, Loader, Program, Source};

/// The files of a fixture, in which `# file: NAME` ends `main.eld` and starts another.
struct Files(Vec<Source>);

impl Files {
    fn new(fixture: &str) -> Self {
        let fixture = format!("main.eld\n{fixture}");
        let file = |part: &str| {
            part.split_once('\n')
                .map(|(name, text)| source(name, text))
                .unwrap()
        };
        Self(fixture.split("# file: ").map(file).collect())
    }
}

impl Loader for Files {
    fn load(&mut self, path: &[&str]) -> Result<Option<Source>, String> {
        let name = format!("{}.eld", path.join("/"));
        match &*name {
            "locked.eld" => Err("permission denied".into()),
            _ => Ok(self.0.iter().find(|file| file.name == name).cloned()),
        }
    }

    fn declarations(&mut self) -> Vec<Result<Source, String>> {
        let dialect = |file: &Source| hir::dialect_of(&file.name, &file.text);
        let files = self.0.iter().cloned();
        files
            .filter(|it| dialect(it) == hir::Dialect::Declarations)
            .map(Ok)
            .collect()
    }
}

fn source(name: &str, text: &str) -> Source {
    Source {
        name: name.into(),
        text: text.into(),
    }
}

fn load(fixture: &str) -> (Program, Added) {
    let mut files = Files::new(fixture);
    let mut program = Program::new();
    let added = program.add_file(files.0[0].clone(), &mut files);
    (program, added)
}

/// Each diagnostic as its code, the blamed text and its words, and the line as its fix leaves it.
fn show(program: &Program, diagnostics: &[Diagnostic]) -> String {
    let mut out = String::new();
    for Diagnostic {
        code,
        message,
        primary,
        help,
        fix,
        ..
    } in diagnostics
    {
        let blamed = &program.file_text(primary.span.file)[primary.span.range];
        let label = if ["", "not found in this scope"].contains(&&*primary.message) {
            String::new()
        } else {
            format!(": {}", primary.message)
        };
        writeln!(out, "{code} «{blamed}» {message}{label}").unwrap();
        help.iter()
            .for_each(|help| writeln!(out, "  help: {help}").unwrap());
        for edit in fix.iter().flat_map(|fix| &fix.edits) {
            let text = program.file_text(edit.span.file);
            let before = text[..edit.span.range.start().into()]
                .rsplit('\n')
                .next()
                .unwrap();
            let after = text[edit.span.range.end().into()..]
                .split('\n')
                .next()
                .unwrap();
            writeln!(
                out,
                "  fixed: {}",
                format!("{before}{}{after}", edit.text)
                    .trim()
                    .replace('\n', "⏎")
            )
            .unwrap();
        }
    }
    out
}

#[track_caller]
fn check(fixture: &str, expect: Expect) {
    let (program, added) = load(fixture);
    expect.assert_eq(&show(&program, &added.diagnostics));
}

#[track_caller]
fn check_clean(fixture: &str) {
    let (program, added) = load(fixture);
    assert_eq!(show(&program, &added.diagnostics), "");
}

#[track_caller]
fn check_tree(text: &str, expect: Expect) {
    let (program, added) = load(text);
    expect.assert_eq(&program.outline(added.module).to_string());
    arena::assert_agrees_with_tree(&program, added.module);
}
