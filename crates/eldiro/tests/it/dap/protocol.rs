//! The conversation itself: its start and end, its conventions, and bad messages.

use expect_test::expect;
use serde_json::{Value, json};

use super::client::{Client, text};

#[test]
fn initialize_comes_first_and_once() {
    let mut client = Client::spawn(&[]);
    expect!["the first request must be `initialize`"]
        .assert_eq(&client.refusal("threads", Value::Null));
    expect![[r#"
        {
          "supportsConfigurationDoneRequest": true,
          "supportsConditionalBreakpoints": true,
          "supportsHitConditionalBreakpoints": true,
          "supportsLogPoints": true,
          "supportsFunctionBreakpoints": true,
          "supportsEvaluateForHovers": true,
          "supportsExceptionInfoRequest": true,
          "supportsDelayedStackTraceLoading": true,
          "supportsSteppingGranularity": true,
          "supportsTerminateRequest": true
        }"#]]
    .assert_eq(&format!("{:#}", client.initialize(json!({}))));
    expect!["`initialize` may be sent only once"]
        .assert_eq(&client.refusal("initialize", json!({})));
    client.request("disconnect", Value::Null);
    assert_eq!(client.exit_code(), Some(0));
}

#[test]
fn a_response_that_says_nothing_has_no_body() {
    let mut client = Client::stopped_at("print(1)", 1);
    let response = client.response("next", json!({ "threadId": 1 }));
    assert_eq!(response["success"], true);
    assert_eq!(response.get("body"), None);
}

#[test]
fn a_bad_message_costs_only_itself() {
    let mut client = Client::stopped_at("print(1)", 1);
    client.send("{ not json");
    client.send("[]");
    client.send(r#"{ "seq": 9, "type": "response", "command": "runInTerminal" }"#);
    client.write("Content-Length: many\r\n\r\n{}");
    client.check("continue", expect![[r#"
        [console] the debug adapter has skipped a message: the message is not JSON: key must be a string at line 1 column 3
        [console] the debug adapter has skipped a message: the message has no `seq`
        [console] the debug adapter has skipped a message: the message is not a request
        [console] the debug adapter has skipped a message: the message has no valid `Content-Length` header
        1
        exited with 0
    "#]]);
}

#[test]
fn a_wrong_request_is_refused() {
    let mut client = Client::stopped_at("print(1)", 1);
    let wrong = [
        ("stepBack", json!({ "threadId": 1 })),
        ("attach", json!({})),
        ("next", json!({ "threadId": 2 })),
        ("scopes", Value::Null),
        ("scopes", json!({ "frameId": -5 })),
        ("stackTrace", json!({ "threadId": 1, "levels": -1 })),
        ("variables", json!({ "variablesReference": 0 })),
        ("evaluate", json!({ "expression": 1 })),
        ("setBreakpoints", json!({ "breakpoints": [] })),
        ("source", json!({ "sourceReference": 999 })),
        ("exceptionInfo", json!({ "threadId": 1 })),
    ];
    let refusals = wrong.map(|(command, arguments)| client.refusal(command, arguments));
    expect![[r#"
        the request `stepBack` is not supported
        a running program cannot be attached to; use `launch`
        there is no thread 2
        wrong arguments for `scopes`: missing field `frameId`
        there is no frame -5 at this stop
        wrong arguments for `stackTrace`: invalid value: integer `-1`, expected usize
        there is no reference 0 at this stop
        wrong arguments for `evaluate`: invalid type: integer `1`, expected a string
        `setBreakpoints` needs a `source`
        this file is not part of the program
        the program has not stopped at an error"#]]
    .assert_eq(&refusals.join("\n"));
    client.check(
        "continue",
        expect![[r#"
            1
            exited with 0
        "#]],
    );
    for command in ["next", "stackTrace"] {
        assert_eq!(
            client.refusal(command, json!({ "threadId": 1 })),
            "notStopped"
        );
    }
}

#[test]
fn columns_count_utf16_on_any_kind_of_line() {
    let script = "\u{feff}fn f() -> Int {\r\n\t1\r\n}\r\nprint((\"é😀\", f()))";
    let positions = |conventions: Value, line: u32| {
        let mut client = Client::spawn(&[("a.eld", script)]);
        client.initialize(conventions);
        client.launch("a.eld", json!({}));
        let set = client.set_breakpoints("a.eld", json!([{ "line": line }]));
        client.request("configurationDone", Value::Null);
        client.event("stopped");
        let show = |it: &Value| format!("{}:{}\n", it["line"], it["column"]);
        set + &String::from_iter(client.frames(json!({})).iter().map(show))
    };
    expect![[r#"
        #1 set at a.eld:2
        2:2
        4:15
    "#]]
    .assert_eq(&positions(json!({}), 2));
    let from_zero = json!({ "linesStartAt1": false, "columnsStartAt1": false });
    expect![[r#"
        #1 set at a.eld:1
        1:1
        3:14
    "#]]
    .assert_eq(&positions(from_zero, 1));
}

#[cfg(unix)]
#[test]
fn paths_may_be_uris() {
    let mut client = Client::spawn(&[("a.eld", "print(1)")]);
    client.initialize(json!({ "pathFormat": "uri" }));
    let uri = format!("file://{}", client.path("a.eld")).replace("my café", "my%20caf%C3%A9");
    client.request("launch", json!({ "program": uri }));
    let arguments = json!({ "source": { "path": uri }, "breakpoints": [{ "line": 1 }] });
    client.request("setBreakpoints", arguments);
    client.request("configurationDone", Value::Null);
    client.event("stopped");
    assert_eq!(client.frames(json!({}))[0]["source"]["path"], uri);
}

#[cfg(unix)]
#[test]
fn the_program_cannot_reach_the_protocols_streams() {
    let script = r#"use std::{fs, io, process}
print((io::read_all(), fs::read("/dev/stdin")))
fs::write("/dev/stdout", "Content-Length: 2\n\n{}\n").unwrap()
fs::write("/dev/stderr", "careful\n").unwrap()
print(process::read("/bin/sh", ["-c", "cat; echo child"]))
"#;
    Client::launched(script, json!({})).check(
        "configurationDone",
        expect![[r#"
            ("", Ok(""))
            Content-Length: 2

            {}
            [stderr] careful
            Ok("child\n")
            exited with 0
        "#]],
    );
}

#[test]
fn output_keeps_its_order_and_its_characters() {
    let script = r#"use std::io
for i in 0..2000 {
    if i % 100 == 0 { eprint(i) } else { print(i) }
}
print("€".repeat(100_000))
for byte in [0xc3, 0xa9, 0xff, 0xc3] { io::write_bytes(Bytes::from_list([byte])) }
"#;
    let mut client = Client::running(script, json!({}));
    let (mut printed, mut on_stderr) = (String::new(), 0);
    loop {
        let event = client.next_event();
        match text(&event["event"]).as_str() {
            "output" => printed += &text(&event["body"]["output"]),
            "exited" => break,
            _ => {}
        }
        if event["body"]["category"] == "stderr" {
            on_stderr += text(&event["body"]["output"]).matches('\n').count();
        }
    }
    let numbers = String::from_iter((0..2000).map(|i| format!("{i}\n")));
    assert!(printed == numbers + &"€".repeat(100_000) + "\né\u{fffd}\u{fffd}");
    assert_eq!(on_stderr, 20);
}
