//! `steps` and `why`, and the flags that they share with `show`.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use expect_test::{Expect, expect};
use serde_json::Value;

use crate::support::Folder;

const PASSES: [&str; 5] = ["parse", "resolve", "infer", "match", "optimize"];

const SCRIPT: &str = "\
use other
struct P { x: Int }
impl P {
    # The half.
    fn half(self) -> Int { self.x / 2 }
}
fn first(xs) {
    match xs { [é, ..] => Some(é), [] => None }
}
print(first([P { x: other::ONE }.half()]))
";

fn folder(script: &str) -> Folder {
    Folder::with_script(script).with(
        "other.eld",
        "pub let ONE = match 0 { hidden => hidden + 1 }",
    )
}

fn check(command: &str, expect: Expect) {
    folder(SCRIPT).check(&Vec::from_iter(command.split(' ')), "", expect);
}

/// The rows of a command, each of which has a kind and a text, and no range outside the script.
fn rows(script: &str, command: &str) -> Vec<Value> {
    let args = Vec::from_iter(command.split(' ').chain(["--format", "json"]));
    let outcome = folder(script).run(&args);
    assert!(
        outcome.code <= 1 && !outcome.stderr.contains("E0614"),
        "{}",
        outcome.stderr
    );
    let rows: Vec<Value> = serde_json::from_str(&outcome.stdout).unwrap();
    for row in &rows {
        assert!(row["kind"].is_string() && row["text"].is_string(), "{row}");
        assert!(
            row["range"].is_null() || code(script, row).is_some(),
            "{row}"
        );
    }
    rows
}

fn code<'a>(script: &'a str, row: &Value) -> Option<&'a str> {
    let offset = |end: usize| row["range"][end].as_u64().map(|it| it as usize);
    script.get(offset(0)?..offset(1)?)
}

#[test]
fn each_pass_has_its_kinds_and_leaves_out_imports() {
    let kinds = PASSES.map(|pass| {
        let rows = rows(SCRIPT, &format!("steps {pass} a.eld"));
        let is_imported = |row: &Value| row["text"].as_str().unwrap().contains("`hidden`");
        assert!(
            pass == "optimize" || !rows.iter().any(is_imported),
            "{pass}"
        );
        let kinds = BTreeSet::from_iter(rows.iter().map(|row| row["kind"].as_str().unwrap()));
        format!("{pass}: {}\n", Vec::from_iter(kinds).join(" "))
    });
    expect![[r#"
        parse: compare finish precede start token
        resolve: body declare enter found leave lookup member miss script
        infer: assume bind body fresh generalize instantiate require script signature solve unify
        match: arm case match test
        optimize: checks compact dead-code evaluate inline propagate thread tidy value-structs
    "#]]
    .assert_eq(&kinds.concat());
}

#[test]
fn a_file_as_it_was_saved_has_the_same_steps_about_the_same_code() {
    let saved = format!(
        "\u{feff}{}",
        SCRIPT
            .trim_end()
            .replace('\n', "\r\n")
            .replace("    ", "\t")
    );
    let commands = PASSES.map(|pass| format!("steps {pass} a.eld --lines 8"));
    for command in commands.iter().map(String::as_str).chain(["why a.eld é"]) {
        let [clean, saved] = [SCRIPT, &saved].map(|script| {
            let rows = rows(script, command).into_iter();
            let words =
                |row: &Value| code(script, row).map(|it| it.replace(char::is_whitespace, ""));
            Vec::from_iter(rows.map(|row| (row["kind"].clone(), words(&row))))
        });
        assert!(!clean.is_empty(), "{command}");
        assert_eq!(clean, saved, "{command}");
    }
}

#[test]
fn every_listing_is_an_array_of_rows_with_ranges() {
    let jit = engine::Engine::Jit
        .is_supported()
        .then_some(["clif", "asm"]);
    let stages = ["tokens", "arena", "types", "mir", "bytecode", "cfg"];
    for stage in stages.into_iter().chain(jit.into_iter().flatten()) {
        let rows = rows(SCRIPT, &format!("show {stage} a.eld --function half"));
        assert!(
            rows.iter().any(|row| code(SCRIPT, row).is_some()),
            "{stage}"
        );
    }
}

#[test]
fn the_front_end_can_be_watched_on_any_text() {
    for seed in 0..generator::sweep(3, 20) {
        let mut script = generator::program(seed);
        let mut rng = fastrand::Rng::with_seed(seed);
        for _ in 0..seed % 4 {
            script.remove(script.floor_char_boundary(rng.usize(..script.len())));
        }
        let errors = |command: &[&str]| Folder::with_script(&script).run(command).stderr;
        assert_eq!(
            errors(&["steps", "infer", "a.eld"]),
            errors(&["show", "types", "a.eld"])
        );
        for pass in ["parse", "resolve", "infer"] {
            assert!(!rows(&script, &format!("steps {pass} a.eld")).is_empty());
        }
        rows(&script, "steps match a.eld");
    }
}

#[test]
fn the_steps_do_not_depend_on_threads() {
    let functions = (0..600).map(|n| format!("pub fn f{n}(a) {{ [a, {n}] }}\n"));
    let folder = Folder::with_script(String::from_iter(functions));
    for pass in ["resolve", "infer"] {
        let steps = |jobs| folder.run(&["steps", pass, "a.eld", "--jobs", jobs]).stdout;
        assert_eq!(steps("1").matches("the function `f").count(), 600);
        assert_eq!(steps("1"), steps("4"));
    }
}

#[test]
fn a_reader_that_has_had_enough_ends_the_trace() {
    let folder = Folder::with_script("1 + 2\n".repeat(20_000));
    let mut command = folder.command(&["steps", "parse", "a.eld"]);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert_eq!(first.unwrap().unwrap(), "1:1    start    Literal");
    assert_eq!(child.wait().unwrap().code(), Some(141));
}

#[test]
fn a_part_of_a_trace_keeps_its_headings() {
    check(
        "steps resolve a.eld --lines 8 --depth 2",
        expect![[r#"
        7:1    body     the function `first`
        7:14   enter      the scope of a block
        8:11   lookup       `xs` among values
        8:16   enter        the scope of an arm
        8:16   leave        the scope, and forget `é`
        8:36   enter        the scope of an arm
        8:36   leave        the scope
    "#]],
    );
    check(
        "steps infer a.eld --function first --depth 1",
        expect![[r#"
        7:1    body         the function `first`
        7:10   fresh          ?0 for the parameter `xs`
        7:4    fresh          ?1 for the result of `first`
        7:4    assume         `first`: fn(?0) -> ?1
        7:10   bind           `xs`: ?0
        8:16   fresh          ?2 for the elements of `[é, ..]`
        8:16   unify          `[é, ..]`: List<?2> = ?0, to fit the matched value `xs`
        8:17   bind           `é`: ?2
        8:27   instantiate    `Option` with fresh ?3: Option<?3>
        8:32   unify          `é`: ?2 = ?3, to fit field 0 of `Some`
        8:27   unify          `Some(é)`: Option<?3> = ?1, to fit the result
        8:36   fresh          ?4 for the elements of `[]`
        8:42   instantiate    `Option` with fresh ?5: Option<?5>
        8:42   unify          `None`: Option<?5> = Option<?3>, to fit the result
        7:4    generalize     `first`: fn(List<?3>) -> Option<?3> becomes fn<A>(List<A>) -> Option<A>
    "#]],
    );
    check(
        "steps match a.eld --function half",
        expect![[r#"
        no steps: there is no `match` with well-typed patterns
    "#]],
    );
}

#[test]
fn a_part_of_a_tree_keeps_the_nodes_around_it() {
    check(
        "show cst a.eld --function P::half --depth 2 --no-trivia",
        expect![[r#"
            Root@0..207
              ImplDef@30..97
                FnDef@59..95
                  FnKw@59..61 "fn"
                  Ident@62..66 "half"
                  ParamList@66..73 …
                  ReturnType@73..80 …
                  Block@80..95 …
        "#]],
    );
    check(
        "show ast a.eld --depth 1",
        expect![[r#"
        Root
        ├─ UseDecl …
        ├─ StructDef …
        ├─ ImplDef …
        ├─ FnDef …
        └─ CallExpr …
    "#]],
    );
    check(
        "show hir a.eld --lines 5 --depth 2",
        expect![[r#"
            Module
            └─ Impl
               └─ Function half
                  ├─ param: pat0 Bind self local0 …
                  ├─ ret:   Type Int
                  └─ body:  #4 Block …
        "#]],
    );
    check(
        "show types a.eld --lines 8-",
        expect![[r#"
        first: fn<A>(List<A>) -> Option<A>
          é: A
    "#]],
    );
    check(
        "show tokens a.eld --lines 4",
        expect![[r##"
        Whitespace 38..43   "\n    "
        Comment    43..54   "# The half."
    "##]],
    );
}

#[test]
fn a_part_that_is_not_there_is_refused() {
    check(
        "show hir a.eld --function second",
        expect![[r#"
        error: there is no function `second`; there are `P::half`, `first`
        [exit 2]
    "#]],
    );
    check(
        "show hir a.eld --lines 11-12",
        expect![[r#"
        error: there is no line 11; the last is 10
        [exit 2]
    "#]],
    );
    check(
        "steps parse a.eld --function first --lines 2",
        expect![[r#"
        error: those lines are outside the function
        [exit 2]
    "#]],
    );
    check(
        "show arena a.eld --format dot",
        expect![[r#"
            error: this cannot be drawn; `cst`, `ast`, `hir` and `typed` are trees, and `cfg` and `heap` graphs
            [exit 2]
        "#]],
    );
    check(
        "why a.eld xs --function half",
        expect![[r#"
        error: no variable or function there is called `xs`
        [exit 2]
    "#]],
    );
}

#[test]
fn why_explains_each_variable_of_a_name() {
    let folder = Folder::with_script("fn f(n) { n * 2.0 }\nlet n = f(1.0) as Int\n");
    folder.check(
        &["why", "a.eld", "n"],
        "",
        expect![[r#"
        n: Float
          why Float
            `2.0` must fit the left operand `n`, which decides it (1:15)
            `2.0` is a `Float` (1:15)

        n: Int
          why Int
            `n` comes from `f(1.0) as Int` (2:9)
            `Int` is written here (2:19)
    "#]],
    );
}
