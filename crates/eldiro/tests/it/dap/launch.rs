//! The arguments of `launch`, and the ways in which a run ends.

use expect_test::{Expect, expect};
use serde_json::{Value, json};

use super::client::Client;

#[track_caller]
fn check(text: &str, arguments: Value, expect: Expect) {
    Client::launched(text, arguments).check("configurationDone", expect);
}

#[test]
fn the_program_gets_its_arguments_folder_variables_and_input() {
    let script = r#"use std::{env, fs, io}
print(env::args())
print([env::var("COLOUR"), env::var("PORT"), env::var("HOME")])
print(fs::read("here.txt"))
print(io::read_all())
"#;
    let files = [
        ("a.eld", script),
        ("data/here.txt", "here"),
        ("data/in.txt", "typed"),
    ];
    let mut client = Client::start(&files);
    let arguments = json!({
        "args": ["a b", "--flag", 3],
        "cwd": client.path("data"),
        "env": { "COLOUR": "red", "PORT": 8080, "HOME": null },
        "stdin": "in.txt",
        "__sessionId": "ignored",
    });
    client.launch("a.eld", arguments);
    client.check(
        "configurationDone",
        expect![[r#"
            ["a b", "--flag", "3"]
            [Some("red"), Some("8080"), None]
            Ok("here")
            typed
            exited with 0
        "#]],
    );
}

#[test]
fn empty_arguments_are_no_arguments() {
    let arguments = json!({ "args": {}, "env": [], "cwd": "", "stdin": null, "test": "" });
    let script = "use std::{env, io}\nprint((env::args(), io::read_line()))";
    check(
        script,
        arguments,
        expect![[r#"
            ([], None)
            exited with 0
        "#]],
    );
}

#[test]
fn a_wrong_launch_says_why_and_may_be_tried_again() {
    let mut client = Client::start(&[("a.eld", "print(1)")]);
    let program = client.path("a.eld");
    let wrong = [
        json!({}),
        json!({ "program": "" }),
        json!({ "program": client.path("b.eld") }),
        json!({ "program": program, "cwd": "nowhere" }),
        json!({ "program": program, "stdin": "nothing.txt" }),
        json!({ "program": program, "stdin": "." }),
        json!({ "program": program, "args": [["a"]] }),
        json!({ "program": program, "env": { "A=B": "c" } }),
        json!({ "program": program, "env": { "A": "\0" } }),
        json!({ "program": program, "test": "absent" }),
        json!({ "program": program, "stopOnEntry": "yes" }),
    ];
    expect![[r#"
        wrong arguments for `launch`: missing field `program`
        `program` must be the path of a script
        cannot read `b.eld`: no such file or directory
        cannot enter `nowhere`: no such file or directory
        cannot read `nothing.txt`: no such file or directory
        cannot read `.`: is a directory
        `args` must be a list of strings
        cannot set the variable `A=B` to "c"
        cannot set the variable `A` to "\u0000"
        the program has no test named `absent`
        wrong arguments for `launch`: invalid type: string "yes", expected a boolean"#]]
    .assert_eq(&wrong.map(|it| client.refusal("launch", it)).join("\n"));
    client.launch("a.eld", json!({}));
    expect!["a program has already been launched"]
        .assert_eq(&client.refusal("launch", json!({ "program": program })));
    client.check(
        "configurationDone",
        expect![[r#"
            1
            exited with 0
        "#]],
    );
}

#[test]
fn a_program_that_does_not_compile_fails_the_launch() {
    let mut client = Client::start(&[("a.eld", "print(1)\nprint(1 + true)")]);
    let arguments = json!({ "program": client.path("a.eld") });
    expect![[r#"
        the program does not compile:
        a.eld:2:11: error[E0301]: cannot add `Int` and `Bool`"#]]
    .assert_eq(&client.refusal("launch", arguments));
    let output = client.event("output");
    expect![[r#"
        error[E0301]: cannot add `Int` and `Bool`
         --> a.eld:2:11
          |
        2 | print(1 + true)
          |       -   ^^^^ this is a `Bool`
          |       |
          |       this is an `Int`
    "#]]
    .assert_eq(&client.show(&output["output"]));
}

#[test]
fn warnings_go_to_the_console() {
    check(
        "fn f() { let x = 1 }\nf()",
        json!({}),
        expect![[r#"
            [console] warning[W0201]: unused variable `x`
            [console]  --> a.eld:1:14
            [console]   |
            [console] 1 | fn f() { let x = 1 }
            [console]   |              ^
            [console]   |
            [console]   = help: if that is intended, write `_x`
            exited with 0
        "#]],
    );
}

#[test]
fn the_exit_code_is_the_programs() {
    let script = "use std::process\nprint(1)\neprint(2)\nprint(3)\nprocess::exit(7)";
    check(
        script,
        json!({}),
        expect![[r#"
            1
            [stderr] 2
            3
            exited with 7
        "#]],
    );
}

#[test]
fn an_empty_program_has_no_entry_to_stop_at() {
    check(
        "",
        json!({ "stopOnEntry": true }),
        expect![[r#"
            exited with 0
        "#]],
    );
}

const FAILS: &str = "fn last(xs: List<Int>) -> Int {
    xs[xs.len()]
}
print(last([1, 2]))
";

#[test]
fn an_error_stops_in_the_failing_frame() {
    let mut client = Client::launched(FAILS, json!({}));
    client.request("setExceptionBreakpoints", json!({ "filters": [] }));
    client.check(
        "configurationDone",
        expect![[r#"
            [stderr] error[E0605]: index 2 is out of range for a list of length 2
            [stderr]  --> a.eld:2:5
            [stderr]   |
            [stderr] 2 |     xs[xs.len()]
            [stderr]   |     ^^^^^^^^^^^^
            [stderr]   |
            [stderr]   = note: call trace, innermost first:
            [stderr]             at a.eld:2:5, in `last`
            [stderr]             at a.eld:4:7
            [stderr]   = help: `get` gives `None` for an index that is out of range
            exception at a.eld:2 in last
        "#]],
    );
    let info = client.request("exceptionInfo", json!({ "threadId": 1 }));
    expect![[r#""E0605" "index 2 is out of range for a list of length 2""#]]
        .assert_eq(&format!("{} {}", info["exceptionId"], info["description"]));
    assert_eq!(client.evaluate("xs.len()")["result"], "2");
    client.check(
        "next",
        expect![[r#"
            exited with 1
        "#]],
    );
}

#[test]
fn nothing_stops_a_run_without_debugging() {
    let mut client = Client::launched(FAILS, json!({ "noDebug": true, "stopOnEntry": true }));
    client.set_breakpoints("a.eld", json!([{ "line": 2 }]));
    client.check(
        "configurationDone",
        expect![[r#"
            [stderr] error[E0605]: index 2 is out of range for a list of length 2
            [stderr]  --> a.eld:2:5
            [stderr]   |
            [stderr] 2 |     xs[xs.len()]
            [stderr]   |     ^^^^^^^^^^^^
            [stderr]   |
            [stderr]   = note: call trace, innermost first:
            [stderr]             at a.eld:2:5, in `last`
            [stderr]             at a.eld:4:7
            [stderr]   = help: `get` gives `None` for an index that is out of range
            exited with 1
        "#]],
    );
}

#[test]
fn a_test_of_a_module_runs_after_its_script() {
    let module = r#"use std::env
use shapes::sides::SQUARE
print(env::is_testing())
test "other" { print("no") }
test "a square" {
    let sides = SQUARE
    assert_eq(sides, 4)
}
"#;
    let files = [
        ("main.eld", ""),
        ("shapes/sides.eld", "pub let SQUARE: Int = 4"),
        ("shapes/area.eld", module),
    ];
    let mut client = Client::start(&files);
    client.launch("shapes/area.eld", json!({ "test": "a square" }));
    client.set_breakpoints("shapes/area.eld", json!([{ "line": 7 }]));
    client.check(
        "configurationDone continue",
        expect![[r#"
            true
            breakpoint at shapes/area.eld:7 in test "a square"
            exited with 0
        "#]],
    );

    let mut client = Client::start(&files);
    client.launch(
        "shapes/area.eld",
        json!({ "test": "other", "noDebug": true }),
    );
    client.check(
        "configurationDone",
        expect![[r#"
            true
            no
            exited with 0
        "#]],
    );
}
