//! `eldiro/tree`, beside `eldiro show`.

use std::fs;

use engine::Engine;
use expect_test::{Expect, expect};
use serde_json::{Value, json};

use super::client::{Client, at, range};

const MAIN: &str = "\
use shapes::square
fn unused(n: Int) -> Int {
    n + 1
}
struct Box { side: Int }
impl Box {
    fn area(self) -> Int { square::area(self.side) }
    fn rim(self) -> Int { self.side * 4 }
}
print(Box { side: 3 }.area())
";
const SQUARE: &str = "use times\npub fn area(side: Int) -> Int { times::times(side, side) }\n";
const TIMES: &str = "pub fn times(a: Int, b: Int) -> Int { a * b }\n";
const FILES: [(&str, &str); 3] = [
    ("main.eld", MAIN),
    ("shapes/square.eld", SQUARE),
    ("times.eld", TIMES),
];

/// The text of a stage, or else the code and the message of the error.
fn tree(client: &mut Client, name: &str, stage: &str, range: Value) -> String {
    let params = json!({ "stage": stage, "range": range });
    match client.ask("eldiro/tree", name, params) {
        Value::String(text) => text,
        error => format!("{} {}", error["code"], error["message"].as_str().unwrap()),
    }
}

#[track_caller]
fn check(client: &mut Client, name: &str, stage: &str, range: Value, expect: Expect) {
    expect.assert_eq(&tree(client, name, stage, range));
}

/// What `eldiro show` prints in the project's folder.
fn show(client: &Client, args: &[&str]) -> String {
    let mut command = client.folder.command(&["show"]);
    command
        .args(args)
        .current_dir(client.folder.path("my café"));
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

#[test]
fn every_stage_of_unsaved_buffers_is_what_show_prints_once_they_are_saved() {
    let mut client = Client::spawn(&FILES.map(|(name, _)| (name, "")));
    let server = client.initialize(json!({}));
    let stages = server["capabilities"]["experimental"]["stages"].as_array();
    let mut stages = Vec::from_iter(
        stages
            .unwrap()
            .iter()
            .map(|it| it["name"].as_str().unwrap()),
    );
    expect!["tokens cst ast hir arena types typed mir bytecode cfg clif asm"]
        .assert_eq(&stages.join(" "));
    stages.retain(|&it| Engine::Jit.is_supported() || !matches!(it, "clif" | "asm"));

    let mut served = Vec::new();
    for (name, text) in FILES {
        client.open(name, text);
    }
    for name in ["main.eld", "times.eld"] {
        for &stage in &stages {
            served.push(([stage, name], tree(&mut client, name, stage, Value::Null)));
        }
    }
    for (name, text) in FILES {
        fs::write(client.folder.path("my café").join(name), text).unwrap();
    }
    for (args, text) in served {
        assert_eq!(text, show(&client, &args), "{args:?}");
    }
}

#[test]
fn a_module_in_a_subfolder_finds_its_imports_as_its_program_does() {
    let mut client = Client::start(&FILES);
    client.open("shapes/square.eld", SQUARE);
    let cursor = range((1, 0), (1, 0));
    check(
        &mut client,
        "shapes/square.eld",
        "mir",
        cursor,
        expect![[r#"
        fn area(side%0: Int) -> Int {
          # times.eld:1, inlined from times: pub fn times(a: Int, b: Int) -> Int { a * b }
          %1 = side%0 * side%0
          return %1
        }
    "#]],
    );
}

#[test]
fn a_late_stage_shows_each_function_that_the_selection_touches() {
    let mut client = Client::start(&FILES);
    let cases = [
        (range((2, 6), (2, 7)), ["--function", "unused"]),
        (range((3, 1), (3, 1)), ["--function", "unused"]),
        (range((7, 0), (8, 0)), ["--function", "rim"]),
        (range((6, 30), (7, 8)), ["--lines", "7-8"]),
        (range((5, 0), (6, 0)), ["--lines", "6-9"]),
        (range((9, 8), (9, 8)), ["--lines", "10"]),
    ];
    for (selection, [flag, part]) in cases {
        for stage in ["mir", "bytecode"] {
            let shown = show(&client, &[stage, "main.eld", flag, part]);
            assert!(shown.starts_with("fn "), "{shown}");
            assert_eq!(
                tree(&mut client, "main.eld", stage, selection.clone()),
                shown
            );
        }
    }
    check(
        &mut client,
        "main.eld",
        "mir",
        range((4, 0), (5, 0)),
        expect![[r#"
        # no code comes from there; it may be optimised away, or generic and never called
    "#]],
    );
}

#[test]
fn an_early_stage_of_a_selection() {
    let mut client = Client::start(&FILES);
    let sum = || range((2, 0), (3, 0));
    check(
        &mut client,
        "main.eld",
        "tokens",
        sum(),
        expect![[r#"
        Ident      50..51   "n"
        Whitespace 51..52   " "
        Plus       52..53   "+"
        Whitespace 53..54   " "
        Number     54..55   "1"
    "#]],
    );
    check(
        &mut client,
        "main.eld",
        "typed",
        sum(),
        expect![[r#"
        Module
        └─ Function unused : fn(Int) -> Int
           └─ body: #3 Block : Int
              └─ tail: #2 Binary + : Int
                 ├─ #0 VariableRef n (2:11) local0 : Int
                 └─ #1 Literal 1 : Int
    "#]],
    );
    check(
        &mut client,
        "main.eld",
        "types",
        sum(),
        expect![[r#"
        unused: fn(Int) -> Int
          n: Int
    "#]],
    );
}

#[test]
fn a_broken_program_has_only_the_early_stages() {
    let mut client = Client::start(&[("lib.eld", "let spare = 1\npub let n: Int = 1.5\n")]);
    client.open("a.eld", "use lib\nlet m = lib::n\nprint(m)");
    check(
        &mut client,
        "a.eld",
        "types",
        Value::Null,
        expect![[r#"
        m: Int
    "#]],
    );
    check(
        &mut client,
        "a.eld",
        "bytecode",
        Value::Null,
        expect![[r#"
        -32803 there is no `bytecode` for a program with errors

        error[E0301]: expected `Int`, found `Float`
         --> lib.eld:2:18
          |
        2 | pub let n: Int = 1.5
          |            ---   ^^^ this is a `Float`
          |            |
          |            expected because of this
          |
          = help: convert it with `as Int`"#]],
    );
}

#[test]
fn a_script_of_a_host_has_code_too() {
    let mut client = Client::start(&[("host.d.eld", "pub fn roll() -> Int\n")]);
    client.open("a.eld", "print(roll())");
    check(
        &mut client,
        "a.eld",
        "mir",
        Value::Null,
        expect![[r#"
        fn script() {
          # 1: print(roll())
          %0 = native host::roll()
          %1 = native Int::_text(%0)
          native _print(%1)
          return
        }
    "#]],
    );
}

#[test]
fn a_file_of_the_library_has_only_the_early_stages() {
    let mut client = Client::editing("Some(1).is_some()");
    let place = client.ask("textDocument/definition", "a.eld", at(0, 9));
    let mut ask = |stage| {
        let document = json!({ "uri": place["uri"] });
        let params = json!({ "textDocument": document, "stage": stage, "range": place["range"] });
        let reply = client.request("eldiro/tree", params);
        client.show(&reply)
    };
    expect![[r#""Option::is_some: fn<T>(Option<T>) -> Bool\n  self: Option<T>\n""#]]
        .assert_eq(&ask("types"));
    expect![[r#"{code: -32803, message: "there is no `mir` for a file of the library; `eldiro show mir --all` has what a program uses of it"}"#]].assert_eq(&ask("mir"));
}

#[test]
fn an_unknown_stage_is_an_error_that_lists_the_stages() {
    let mut client = Client::editing("1");
    check(
        &mut client,
        "a.eld",
        "llvm",
        Value::Null,
        expect![
            "-32602 there is no stage `llvm`; there are `tokens`, `cst`, `ast`, `hir`, `arena`, `types`, `typed`, `mir`, `bytecode`, `cfg`, `clif`, `asm`"
        ],
    );
}
