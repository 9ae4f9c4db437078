//! Steps, and the stack that they lead to.

use expect_test::expect;
use serde_json::json;

use super::client::{Client, text};

const DOUBLES: &str = "fn double(n: Int) -> Int {
    let twice = n * 2
    twice
}
let first = double(1)
let rest = [2, 3].map(|n| {
    double(n)
})
print((first, rest))
";

#[test]
fn steps_go_into_out_of_and_over_calls() {
    let mut client = Client::launched(DOUBLES, json!({ "stopOnEntry": true }));
    let commands = "configurationDone stepIn next stepOut next next next";
    client.check(
        commands,
        expect![[r#"
            entry at a.eld:5 in <top level>
            step at a.eld:2 in double
            step at a.eld:3 in double
            step at a.eld:5 in <top level>
            step at a.eld:6 in <top level>
            step at a.eld:9 in <top level>
            (2, [4, 6])
            exited with 0
        "#]],
    );
}

#[test]
fn a_step_may_be_one_instruction() {
    let mut client = Client::stopped_at(DOUBLES, 2);
    client.request(
        "stepIn",
        json!({ "threadId": 1, "granularity": "instruction" }),
    );
    expect![[r#"
        [console]    1  mul_imm         r1 = r0 * 2
        step at a.eld:3 in double
    "#]]
    .assert_eq(&client.wait());
    expect![[r#"
        r0 (n): Int = 1
        r1 (twice): Int = 2
    "#]]
    .assert_eq(&client.scope(0, "Registers"));
}

#[test]
fn the_library_is_hidden() {
    expect![[r#"
        a.eld:7 in closure
        a.eld:6 in <top level>
    "#]]
    .assert_eq(&Client::stopped_at(DOUBLES, 7).backtrace());
}

#[test]
fn the_library_is_shown_by_reference_on_request() {
    let mut client = Client::launched(DOUBLES, json!({ "stepIntoLibrary": true }));
    client.set_breakpoints("a.eld", json!([{ "line": 7, "hitCondition": "1" }]));
    client.request("configurationDone", json!({}));
    client.event("stopped");
    let frame = &client.frames(json!({}))[1];
    let source = &frame["source"];
    assert!(source["path"].is_null());

    let arguments = json!({ "source": source, "sourceReference": source["sourceReference"] });
    let content = text(&client.request("source", arguments)["content"]);
    let line = content
        .lines()
        .nth(frame["line"].as_u64().unwrap() as usize - 1);
    expect![[r#""List::map<Int, Int>": for item in self { results.push(f(item)) }"#]]
        .assert_eq(&format!("{}: {}", frame["name"], line.unwrap().trim()));

    let arguments = json!({ "source": source, "breakpoints": [{ "line": frame["line"] }] });
    client.request("setBreakpoints", arguments);
    client.check(
        "continue",
        expect![[r#"
            breakpoint at list.eld:149 in List::map<Int, Int>
        "#]],
    );
}

#[test]
fn a_deep_stack_comes_in_pages() {
    let script = "fn down(n: Int) -> Int {
    if n == 0 {
        return 0
    }
    1 + down(n - 1)
}
print(down(20_000))
";
    let mut client = Client::stopped_at(script, 3);
    let all = client.request("stackTrace", json!({ "threadId": 1 }));
    assert_eq!(all["totalFrames"], 20_002);
    assert_eq!(all["stackFrames"].as_array().unwrap().len(), 10_000);

    let last = client.frames(json!({ "startFrame": 20_000, "levels": 20 }));
    expect![[r#"
        a.eld:5 in down
        a.eld:7 in <top level>
    "#]]
    .assert_eq(&String::from_iter(
        last.iter().map(|it| client.show_frame(it)),
    ));
    assert!(
        client
            .frames(json!({ "startFrame": u64::MAX, "levels": u64::MAX }))
            .is_empty()
    );
    assert_eq!(client.frame_id(7), all["stackFrames"][7]["id"]);
    assert_eq!(client.scope(12_345, "Locals"), "n: Int = 12345\n");
}
