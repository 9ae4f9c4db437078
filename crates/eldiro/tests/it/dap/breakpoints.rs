//! Breakpoints of every kind, and the paths by which they name files.

use expect_test::{Expect, expect};
use serde_json::{Value, json};

use super::client::Client;

const SQUARES: &str = r#"fn square(n: Int) -> Int {
    n * n
}

for i in 1..=4 {
    let _name = f"no. {i}"
    print(square(i))
}
pub fn unused() {
    print("never")
}
"#;

/// Compares the answer to `setBreakpoints`, and then all that happens until the end.
#[track_caller]
fn check(breakpoints: Value, expect: Expect) {
    let mut client = Client::launched(SQUARES, json!({}));
    let mut story = client.set_breakpoints("a.eld", breakpoints);
    let mut command = "configurationDone";
    while !story.contains("exited") {
        client.request(command, json!({ "threadId": 1 }));
        story += &client.wait();
        command = "continue";
    }
    expect.assert_eq(&story);
}

#[test]
fn a_condition_chooses_the_stops() {
    let breakpoints = json!([{ "line": 2, "condition": "n % 2 == 0" }]);
    check(
        breakpoints,
        expect![[r#"
            #1 set at a.eld:2
            1
            breakpoint at a.eld:2 in square
            4
            9
            breakpoint at a.eld:2 in square
            16
            exited with 0
        "#]],
    );
}

#[test]
fn each_breakpoint_says_what_became_of_it() {
    let breakpoints = json!([
        { "line": 4, "condition": "", "hitCondition": "1", "logMessage": null },
        { "line": 10 },
        { "line": 99 },
        { "line": 0 },
        { "line": -1 },
        { "line": 2, "condition": "m > 1" },
        { "line": 2, "condition": "n" },
        { "line": 2, "hitCondition": "often" },
    ]);
    check(
        breakpoints,
        expect![[r#"
            #1 set at a.eld:5
            #2 set at a.eld:10: nothing in the program calls this code
            #3 failed: there is no line 99 in `a.eld`, which has 11 lines
            #4 failed: there is no such line
            #5 failed: there is no such line
            #6 failed: unknown name `m`
            #7 failed: a condition must be a `Bool`, but this one is `Int`
            #8 failed: a hit count is like `5`, `>= 5` or `% 5`, but this is `often`
            breakpoint at a.eld:5 in <top level>
            1
            4
            9
            16
            exited with 0
        "#]],
    );
}

#[test]
fn a_condition_that_fails_stops_the_program() {
    let breakpoints = json!([{ "line": 2, "condition": "10 / (n - 3) > 10" }]);
    check(
        breakpoints,
        expect![[r#"
            #1 set at a.eld:2
            1
            4
            [console] the condition of the breakpoint has failed: division by zero
            breakpoint at a.eld:2 in square
            9
            16
            exited with 0
        "#]],
    );
}

#[test]
fn only_hits_that_meet_the_condition_are_counted() {
    let breakpoints = json!([{ "line": 2, "condition": "n > 1", "hitCondition": "2" }]);
    check(
        breakpoints,
        expect![[r#"
            #1 set at a.eld:2
            1
            4
            breakpoint at a.eld:2 in square
            9
            16
            exited with 0
        "#]],
    );
}

#[test]
fn log_points_print_and_go_on() {
    let breakpoints = json!([
        { "line": 7, "hitCondition": "% 2", "logMessage": "{_name}: { if i > 2 { i } else { 0 } }" },
        { "line": 2, "hitCondition": ">= 4", "logMessage": "{nothing} {" },
    ]);
    check(
        breakpoints,
        expect![[r#"
            #1 set at a.eld:7
            #2 set at a.eld:2
            1
            [console] no. 2: 0
            4
            9
            [console] no. 4: 4
            [console] <unknown name `nothing`> {
            16
            exited with 0
        "#]],
    );
}

#[test]
fn a_log_point_does_not_change_a_step() {
    let mut client = Client::launched(SQUARES, json!({ "stopOnEntry": true }));
    let log = |line| json!({ "line": line, "logMessage": format!("line {line}") });
    client.set_breakpoints("a.eld", json!([log(2), log(5), log(7)]));
    client.check(
        "configurationDone next next next",
        expect![[r#"
            [console] line 5
            entry at a.eld:5 in <top level>
            step at a.eld:6 in <top level>
            [console] line 7
            step at a.eld:7 in <top level>
            [console] line 2
            1
            [console] line 5
            step at a.eld:5 in <top level>
        "#]],
    );
}

#[test]
fn breakpoints_may_come_before_the_launch() {
    let mut client = Client::start(&[("a.eld", SQUARES), ("other.eld", "print(1)")]);
    let story = client.set_breakpoints("a.eld", json!([{ "line": 1 }]))
        + &client.set_breakpoints("other.eld", json!([{ "line": 1 }]));
    client.request("configurationDone", json!({}));
    client.launch("a.eld", json!({}));
    assert!(client.events.is_empty(), "the response comes first");
    expect![[r#"
        #1 pending: the debugger has not reached the program yet
        #2 pending: the debugger has not reached the program yet
        #1 set at a.eld:2
        #2 failed: this file is not part of the program
        breakpoint at a.eld:2 in square
    "#]]
    .assert_eq(&(story + &client.wait()));
}

#[test]
fn a_request_replaces_the_breakpoints_of_its_file() {
    let mut client = Client::launched(SQUARES, json!({}));
    let third_call = json!({ "line": 2, "hitCondition": "3" });
    client.set_breakpoints(
        "a.eld",
        json!([{ "line": 7, "condition": "i == 2" }, third_call]),
    );
    client.request("configurationDone", json!({}));
    assert_eq!(client.event("stopped")["hitBreakpointIds"], json!([1]));

    // The one that stays keeps its id and its count.
    expect![[r#"
        #2 set at a.eld:2
    "#]]
    .assert_eq(&client.set_breakpoints("a.eld", json!([third_call])));
    client.check(
        "continue",
        expect![[r#"
            4
            breakpoint at a.eld:2 in square
        "#]],
    );
    client.set_breakpoints("a.eld", json!([{ "line": 7 }]));
    client.set_breakpoints("a.eld", json!([]));
    client.check(
        "continue",
        expect![[r#"
            9
            16
            exited with 0
        "#]],
    );
}

#[test]
fn a_function_is_a_place_to_stop() {
    let mut client = Client::launched(SQUARES, json!({}));
    let breakpoints = json!([{ "name": "square", "condition": "n == 3" }, { "name": "cube" }]);
    let body = client.request(
        "setFunctionBreakpoints",
        json!({ "breakpoints": breakpoints }),
    );
    expect![[r#"
        #1 set at a.eld:2
        #2 failed: the program has no function or test `cube`, and calls none
    "#]]
    .assert_eq(&client.show_breakpoints(&body));
    client.set_breakpoints("a.eld", json!([]));
    client.check(
        "configurationDone continue",
        expect![[r#"
            1
            4
            function breakpoint at a.eld:2 in square
            9
            16
            exited with 0
        "#]],
    );
}

#[test]
fn a_path_may_be_relative_to_the_programs_folder() {
    let mut client = Client::start(&[("a.eld", SQUARES), ("data/empty.txt", "")]);
    let source = json!({ "path": "../a.eld", "sourceReference": 0 });
    client.request("setBreakpoints", json!({ "source": source, "lines": [2] }));
    let arguments = json!({ "program": "./../a.eld", "cwd": client.path("data") });
    client.request("launch", arguments);
    client.check(
        "configurationDone",
        expect![[r#"
            #1 set at a.eld:2
            breakpoint at a.eld:2 in square
        "#]],
    );
}

#[cfg(unix)]
#[test]
fn a_file_keeps_the_path_that_the_client_knows() {
    let mut client = Client::start(&[("real/a.eld", SQUARES)]);
    std::os::unix::fs::symlink("real", client.path("link")).unwrap();
    client.launch("real/a.eld", json!({}));
    client.set_breakpoints("real/a.eld", json!([{ "line": 6 }]));
    client.set_breakpoints("link/a.eld", json!([{ "line": 2 }]));
    client.check(
        "configurationDone",
        expect![[r#"
            breakpoint at link/a.eld:2 in square
        "#]],
    );
}
