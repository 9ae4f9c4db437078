//! Each snapshot shows the function `f` before and after all of the passes.

#![cfg(test)]

mod checks;
mod constants;
mod control;
mod inline;
mod limits;
mod random;
mod records;
mod redundancy;
mod validate;

use expect_test::Expect;
use mir::{FuncId, Program};
use monomorph::{Builder, Entry};
use optimizer::Optimizer;

fn check(source: &str, expect: Expect) {
    let (mut program, f) = build(source);
    let before = program.display(&program[f]).to_string();
    Optimizer::default().run(&mut program, 0);
    expect.assert_eq(&format!("{before}=>\n{}", program.display(&program[f])));
}

/// The MIR of the script and of `f`.
fn build(source: &str) -> (Program, FuncId) {
    let mut hir = hir::Program::new();
    let mut types = types::Types::new(&hir);
    let source = hir::Source {
        name: "main.eld".into(),
        text: source.into(),
    };
    let added = hir.add_file(source, &mut hir::NoModules);
    let checked = types.check(&hir, &added);
    let diagnostics = added.diagnostics.iter().chain(&checked.diagnostics);
    assert_eq!(diagnostics.into_iter().find(|it| it.is_error()), None);
    let Some(hir::Definition::Function(function)) = hir.find_value(added.module, "f") else {
        panic!("there is no function `f`");
    };

    let (mut program, mut builder) = (Program::default(), Builder::default());
    let args = Default::default();
    let f = types::FnRef { function, args };
    let entries = [Entry::Script(&added, &checked), Entry::Function(&f)];
    let [_, f] = entries.map(|entry| builder.build(types.db(&hir), &mut program, entry).unwrap());
    (program, f)
}
