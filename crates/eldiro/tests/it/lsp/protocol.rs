//! Starting, ending, cancelling, and messages that are wrong.

use expect_test::expect;
use serde_json::{Value, json};

use super::client::{Client, at, range};

#[test]
fn a_session_runs_from_initialize_to_exit() {
    let mut client = Client::spawn(&[]);
    assert_eq!(client.request("shutdown", Value::Null)["code"], -32002);
    assert_eq!(client.initialize(json!({}))["serverInfo"]["name"], "eldiro");
    assert_eq!(client.initialize(json!({}))["code"], -32600);
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    assert_eq!(
        client.request("workspace/symbol", json!({ "query": "" }))["code"],
        -32600
    );
    client.notify("exit", Value::Null);
    assert_eq!(client.hang_up(), Some(0));
}

#[test]
fn the_server_ends_when_its_editor_goes_away() {
    let mut client = Client::start(&[]);
    client.write("Content-Length: 99999999999999\r\n\r\n{");
    assert_eq!(client.hang_up(), Some(1));
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_lives_on() {
    let mut client = Client::editing("let a = 1");
    let deep = "[".repeat(100_000);
    let bodies = [
        "{",
        "[]",
        &deep,
        r#"{"jsonrpc": "2.0", "id": 1}"#,
        r#"{"jsonrpc": "2.0", "id": {}, "method": "shutdown"}"#,
        r#"{"jsonrpc": "2.0", "id": 2, "method": "nonsense"}"#,
        r#"{"jsonrpc": "2.0", "id": 3, "method": "textDocument/hover"}"#,
        r#"{"jsonrpc": "2.0", "id": 4, "method": "workspace/symbol", "params": {"query": 1}}"#,
    ];
    bodies.iter().for_each(|body| client.send(body));
    client.write("Content-Length: many\r\n\r\n{}");
    client.write(b"Content-Length: 1\r\n\r\n\xff");
    let replies: Value = (0..bodies.len() + 2).map(|_| client.reply()).collect();
    expect![[r#"
        {error: {code: -32700, message: "the message is not JSON: EOF while parsing an object at line 1 column 1"}, id: null, jsonrpc: "2.0"}
        {error: {code: -32600, message: "the message is not JSON-RPC: invalid length 0, expected struct Notification with 2 elements"}, id: null, jsonrpc: "2.0"}
        {error: {code: -32700, message: "the message is not JSON: recursion limit exceeded at line 1 column 128"}, id: null, jsonrpc: "2.0"}
        {error: {code: -32600, message: "the message is not JSON-RPC: missing field `method`"}, id: 1, jsonrpc: "2.0"}
        {error: {code: -32600, message: "the message is not JSON-RPC: data did not match any variant of untagged enum IdRepr"}, id: null, jsonrpc: "2.0"}
        {error: {code: -32601, message: "there is no request `nonsense`"}, id: 2, jsonrpc: "2.0"}
        {error: {code: -32602, message: "wrong parameters: invalid type: null, expected struct HoverParams"}, id: 3, jsonrpc: "2.0"}
        {error: {code: -32602, message: "wrong parameters: invalid type: integer `1`, expected a string"}, id: 4, jsonrpc: "2.0"}
        {error: {code: -32700, message: "the message has no valid `Content-Length` header"}, id: null, jsonrpc: "2.0"}
        {error: {code: -32700, message: "the message is not JSON: expected value at line 1 column 1"}, id: null, jsonrpc: "2.0"}"#]].assert_eq(&client.show(&replies));
    client.check(
        "hover",
        "gone.eld",
        at(0, 0),
        expect![[r#"{code: -32602, message: "`gone.eld` is neither open nor a file"}"#]],
    );
    client.check(
        "hover",
        "a.eld",
        at(0, 4),
        expect![[
            r#"{contents: {kind: "markdown", value: "```eldiro\nlet a: Int\n```"}, range: 0:4-0:5}"#
        ]],
    );
}

#[test]
fn a_notification_that_is_wrong_is_logged() {
    let mut client = Client::start(&[]);
    client.notify("textDocument/didOpen", json!({}));
    client.change("a.eld", &[(range((0, 0), (0, 0)), "1")]);
    client.notify("$/unknown", json!({}));
    client.check_diagnostics(expect![""]);
    expect![[r#"
        {jsonrpc: "2.0", method: "window/logMessage", params: {message: "wrong parameters: missing field `textDocument`", type: 1}}
        {jsonrpc: "2.0", method: "window/logMessage", params: {message: "`a.eld` was changed, but is not open", type: 1}}"#]].assert_eq(&client.show(&json!(client.unasked)));
}

#[test]
fn a_cancelled_request_is_not_worked_on() {
    let mut client = Client::editing(&"let a = 1\n".repeat(2_000));
    let params = json!({ "textDocument": { "uri": client.uri("a.eld") }, "stage": "cst" });
    // The first reply is more than a pipe holds, so the server gets no further until we read.
    for id in 1..=3 {
        client
            .send(json!({ "jsonrpc": "2.0", "id": id, "method": "eldiro/tree", "params": params }));
    }
    client.notify("$/cancelRequest", json!({ "id": 2 }));
    // So is this, and once it is written the server has read what came before.
    client.notify("$/padding", json!([" ".repeat(1 << 20)]));

    let replies = [(); 3].map(|()| client.reply());
    assert!(replies[0]["result"].is_string() && replies[2]["result"].is_string());
    expect![[
        r#"{error: {code: -32800, message: "the request was cancelled"}, id: 2, jsonrpc: "2.0"}"#
    ]]
    .assert_eq(&client.show(&replies[1]));
}

#[test]
fn no_code_is_run() {
    let script = "use std::fs\nfs::write(\"ran\", \"\").unwrap()\nprint(1)\nloop {}";
    let mut client = Client::start(&[("lib.eld", script)]);
    client.open("a.eld", &format!("use lib\n{script}"));
    client.check_diagnostics(expect![""]);
    let code = client.ask("eldiro/tree", "a.eld", json!({ "stage": "bytecode" }));
    assert!(code.is_string());
    assert!(!client.folder.path("ran").exists());
}
