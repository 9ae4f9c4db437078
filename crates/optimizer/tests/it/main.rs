//! Most snapshots show the function `f` before and after all of the passes.

#![cfg(test)]

mod barriers;
mod checks;
mod constants;
mod control;
mod generators;
mod inline;
mod limits;
mod lists;
mod liveness;
mod loops;
mod osr;
mod passes;
mod random;
mod records;
mod redundancy;
mod strings;
mod three_way;
mod validate;

use expect_test::Expect;
use mir::{FuncId, Program};
use monomorph::{Builder, Entry, Structs};
use optimizer::passes::Pass;
use optimizer::{Optimizer, Settings};

fn check(source: &str, expect: Expect) {
    check_without(optimizer::passes::ALL, source, expect);
}

/// Shows what one pass adds: `f` as all of the others leave it, and then with that one too.
fn check_pass(pass: Pass, source: &str, expect: Expect) {
    check_without(&[pass], source, expect);
}

fn check_without(skipped: &[Pass], source: &str, expect: Expect) {
    let (program, f) = build(source);
    let [before, after] = [skipped, &[]].map(|skipped| {
        let program = optimized(&program, skipped);
        program.display(&program[f]).to_string()
    });
    expect.assert_eq(&format!("{before}=>\n{after}"));
}

fn optimized(program: &Program, skipped: &[Pass]) -> Program {
    let mut program = program.clone();
    let settings = Settings {
        skipped_passes: skipped.to_vec(),
        ..Settings::default()
    };
    Optimizer::new(settings).run(&mut program, 0);
    assert_eq!(optimizer::validate(&program, 0), Ok(()));
    program
}

fn listing(program: &Program) -> String {
    let functions = program.functions.iter();
    functions
        .map(|it| program.display(it).to_string())
        .collect()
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
    let type_errors = types.check(&hir, &added);
    let diagnostics = added.diagnostics.iter().chain(&type_errors);
    assert_eq!(diagnostics.into_iter().find(|it| it.is_error()), None);
    let Some(hir::Definition::Function(function)) = hir.find_value(added.module, "f") else {
        panic!("there is no function `f`");
    };

    let (mut program, mut builder) = (Program::default(), Builder::default());
    builder.keep_debug_info();
    let args = Default::default();
    let f = types::FnRef { function, args };
    let entries = [
        Entry::WholeProgram(&added, Structs::Objects),
        Entry::Function(&f),
    ];
    let [_, f] = entries.map(|entry| builder.build(types.db(&hir), &mut program, entry).unwrap());
    (program, f)
}
