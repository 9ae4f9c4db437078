//! Requests that come while the program runs, sleeps or floods its output.

use expect_test::expect;
use serde_json::{Value, json};

use super::client::Client;

const SPINS: &str = r#"print("started")
let mut n = 0
loop {
    n += 1
}
"#;

const SLEEPS: &str = r#"use std::time
print("started")
time::sleep(100_000.0)
print("woken")
"#;

fn started(text: &str, arguments: Value) -> Client {
    let mut client = Client::running(text, arguments);
    client.event("output");
    client
}

#[test]
fn a_loop_is_paused_and_goes_on() {
    let mut client = started(SPINS, json!({}));
    let threads = client.request("threads", Value::Null);
    expect![[r#"{"threads":[{"id":1,"name":"main"}]}"#]].assert_eq(&threads.to_string());
    for _ in 0..20 {
        assert_eq!(
            client.refusal("stackTrace", json!({ "threadId": 1 })),
            "notStopped"
        );
        client.request("pause", json!({ "threadId": 1 }));
        assert!(client.events.is_empty(), "the response comes first");
        assert_eq!(client.event("stopped")["reason"], "pause");
        assert_eq!(client.evaluate("1 + 1")["result"], "2");
        client.request("continue", json!({ "threadId": 1 }));
    }
}

#[test]
fn a_breakpoint_is_set_and_removed_while_the_program_runs() {
    let mut client = started(SPINS, json!({}));
    client.set_breakpoints("a.eld", json!([{ "line": 4, "logMessage": "again" }]));
    assert_eq!(client.event("output")["output"], "again\n");
    client.set_breakpoints(
        "a.eld",
        json!([{ "line": 4, "condition": "n % 1000 == 999" }]),
    );
    assert_eq!(client.event("stopped")["hitBreakpointIds"], json!([2]));
    assert_eq!(client.evaluate("n % 1000")["result"], "999");
}

#[test]
fn a_flood_of_output_can_be_paused() {
    let mut client = started("loop {\n    print(\"more\")\n}", json!({}));
    client.request("pause", json!({ "threadId": 1 }));
    assert_eq!(client.event("stopped")["reason"], "pause");
    client.evaluate("1");
    assert!(client.events.is_empty(), "all output comes before the stop");
}

#[test]
fn a_program_that_sleeps_holds_up_no_answer() {
    let mut client = started(SLEEPS, json!({}));
    client.request("threads", Value::Null);
    client.set_breakpoints("a.eld", json!([{ "line": 4 }]));
    client.request("terminate", Value::Null);
    assert_eq!(client.event("exited")["exitCode"], 130);
    client.event("terminated");
    client.request("disconnect", Value::Null);
    assert_eq!(client.exit_code(), Some(0));
}

#[cfg(unix)]
#[test]
fn a_breakpoint_is_pending_while_the_program_waits_for_a_child() {
    let script = r#"use std::process
let wait = "touch started; until [ -e go ]; do sleep 0.05; done"
process::run("/bin/sh", ["-c", wait]).unwrap()
print("done")
"#;
    let mut client = Client::running(script, json!({}));
    while !client.folder.path("started").exists() {
        client.request("threads", Value::Null);
    }
    let story = client.set_breakpoints("a.eld", json!([{ "line": 4 }]));
    std::fs::write(client.folder.path("go"), "").unwrap();
    expect![[r#"
        #1 pending: the debugger has not reached the program yet
        #1 set at a.eld:4
        breakpoint at a.eld:4 in <top level>
    "#]]
    .assert_eq(&(story + &client.wait()));
}

#[test]
fn a_disconnect_ends_the_program_and_flushes_its_files() {
    let script = r#"use std::fs::File
let file = File::create("log.txt").unwrap()
file.write("kept").unwrap()
print("started")
loop {}
"#;
    for no_debug in [false, true] {
        let mut client = started(script, json!({ "noDebug": no_debug }));
        client.request("disconnect", json!({ "terminateDebuggee": true }));
        assert_eq!(client.folder.read("log.txt"), "kept");
        assert_eq!(client.wait(), "exited with 130\n");
        assert_eq!(client.exit_code(), Some(0));
    }
}

#[test]
fn the_end_of_input_ends_the_adapter() {
    let clients = [
        Client::spawn(&[]),
        Client::launched(SPINS, json!({})),
        Client::stopped_at(SPINS, 4),
        started(SPINS, json!({})),
        started(SLEEPS, json!({})),
    ];
    for mut client in clients {
        client.write("Content-Length: 100\r\n\r\n{");
        assert_eq!(client.hang_up(), Some(0));
    }
}
