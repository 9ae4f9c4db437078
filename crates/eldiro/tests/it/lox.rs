//! Runs Lox programs on the example interpreter, and holds them to the comments in them.
//!
//! They are those of `examples/lox/tests`, or of the folder that `LOX_TESTS` names. The comments
//! are in the format of Crafting Interpreters' own suite, with Java's errors where C's differ.

use std::path::{Path, PathBuf};

use expect_test::expect;

use crate::support::{Folder, Outcome, engines};

const LOX: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/lox/main.eld");
const OWN_TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/lox/tests");

/// The parts of the public suite that are for other stages of the book, or for clox's own limits.
const SKIPPED_FOLDERS: [&str; 4] = ["benchmark", "expressions", "limit", "scanning"];
const KEPT_FILE: &str = "limit/stack_overflow.lox";

#[test]
fn programs_do_as_their_comments_say() {
    let folder = std::env::var_os("LOX_TESTS").unwrap_or(OWN_TESTS.into());
    let mut programs = programs_in(Path::new(&folder));
    if folder == OWN_TESTS {
        programs.truncate(generator::sweep(1, usize::MAX));
    }
    assert!(!programs.is_empty(), "no tests in {}", folder.display());
    let mut failures = Vec::new();
    for engine in engines() {
        let failed: Vec<_> = programs
            .iter()
            .filter_map(|path| failure(engine, path))
            .collect();
        let passed = programs.len() - failed.len();
        println!("{engine}: {passed} passed, {} failed", failed.len());
        failures.extend(failed);
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_for_compiles_as_its_while_does() {
    let listing = |text| {
        let folder = Folder::new().with("a.lox", text);
        folder.run(&["run", LOX, "--disassemble", "a.lox"]).stdout
    };
    let counted = listing("for (var i = 0; i < 3; i = i + 1) print i;");
    let written = listing("{\nvar i = 0;\nwhile (i < 3) {\nprint i;\ni = i + 1;\n}\n}");
    assert_eq!(counted, written);
    expect![[r#"
        == <script> ==
        0000  Constant { index: 0 }               0
        0001  GetLocal { slot: 1 }
        0002  Constant { index: 1 }               3
        0003  Less
        0004  JumpUnless { target: 13 }
        0005  GetLocal { slot: 1 }
        0006  Print
        0007  GetLocal { slot: 1 }
        0008  Constant { index: 2 }               1
        0009  Add
        0010  SetLocal { slot: 1 }
        0011  Pop
        0012  Jump { target: 1 }
        0013  Pop
        0014  Constant { index: 3 }               nil
        0015  Return
    "#]]
    .assert_eq(&counted);
}

#[test]
fn the_prompt_keeps_its_variables_after_an_error() {
    let lines = "var a = 1; var get;\n\
        print a +;\n\
        { var b = 2; fun f() { return b; } get = f; a = -get; }\n\
        print a + get();\n";
    Folder::new().check(
        &["run", LOX],
        lines,
        expect![[r#"
        > > [line 1] Error at ';': Expect expression.
        > Operand must be a number.
        [line 1] in script
        > 3
        > 
    "#]],
    );
}

#[test]
fn a_wrong_call_has_its_own_exit_code() {
    assert_eq!(Folder::new().run(&["run", LOX, "a", "b"]).code, 64);
    assert_eq!(Folder::new().run(&["run", LOX, "missing.lox"]).code, 74);
}

#[test]
fn cycles_are_freed() {
    let text = "class Node {}
        for (var i = 0; i < 50000; i = i + 1) { var node = Node(); node.next = node; }
        print \"done\";";
    let folder = Folder::new().with("a.lox", text);
    let outcome = folder.run(&["run", "--max-memory", "2MiB", LOX, "a.lox"]);
    assert_eq!(outcome.stderr + &outcome.stdout, "done\n");
}

fn programs_in(folder: &Path) -> Vec<PathBuf> {
    let is_wanted = |path: &Path| {
        let is_skipped = |name| path.starts_with(folder.join(name));
        path.extension().is_some_and(|ending| ending == "lox")
            && (path.ends_with(KEPT_FILE) || !SKIPPED_FOLDERS.into_iter().any(is_skipped))
    };
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name();
    let paths = entries
        .into_iter()
        .map(|entry| entry.expect("the folder can be read").into_path());
    paths.filter(|path| is_wanted(path)).collect()
}

fn failure(engine: &str, path: &Path) -> Option<String> {
    let text = std::fs::read_to_string(path).unwrap();
    let folder = Folder::new().with("a.lox", &text);
    let mut outcome = folder.run(&["run", "--engine", engine, LOX, "a.lox"]);
    // Of a trace, the comments give only the innermost line.
    if let (70, Some((start, _))) = (outcome.code, outcome.stderr.split_once("] in ")) {
        outcome.stderr = format!("{start}]\n");
    }
    let [expected, actual] =
        [expected_outcome(&text), outcome].map(|it| (it.stdout, it.stderr, it.code));
    let path = path.display();
    (expected != actual)
        .then(|| format!("{path} on {engine}:\nexpected {expected:?}\n   found {actual:?}"))
}

fn expected_outcome(text: &str) -> Outcome {
    let (mut stdout, mut stderr, mut code) = (String::new(), String::new(), 0);
    for (number, line) in (1..).zip(text.lines()) {
        let after = |marker| line.split_once(marker).map(|(_, rest)| rest);
        if let Some(output) = after("// expect:") {
            stdout += &format!("{}\n", output.strip_prefix(' ').unwrap_or(output));
        } else if let Some(message) = after("// expect runtime error: ") {
            stderr += &format!("{message}\n[line {number}]\n");
            code = 70;
        } else if let Some(error) = after("// Error") {
            stderr += &format!("[line {number}] Error{error}\n");
            code = 65;
        } else if let Some(error) = after("// [line ").or(after("// [java line ")) {
            stderr += &format!("[line {error}\n");
            code = 65;
        }
    }
    Outcome {
        stdout,
        stderr,
        code,
    }
}
