//! A panic in the compiler. No program is known to cause one, so these tests have a probe play it,
//! which only they can install. The tests of the `eldiro` crate cover the rest of the server.

use std::io::Cursor;

use expect_test::{Expect, expect};
use ide::Pass;
use lsp_server::Message;
use serde_json::{Value, json};

use crate::Host;

pub(crate) fn play_a_bug(pass: Pass, text: &str) {
    let word = match pass {
        Pass::Parse => "parser_bug",
        Pass::Check => "checker_bug",
    };
    assert!(!text.contains(word), "met `{word}`");
}

fn open(name: &str, text: &str) -> Value {
    let document = json!({ "uri": format!("untitled:{name}"), "text": text });
    json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } })
}

/// Replaces these columns of the first line of `a`.
fn change(start: u32, end: u32, text: &str) -> Value {
    let [start, end] = [start, end].map(|column| json!({ "line": 0, "character": column }));
    let change = json!({ "range": { "start": start, "end": end }, "text": text });
    let params = json!({ "textDocument": { "uri": "untitled:a" }, "contentChanges": [change] });
    json!({ "method": "textDocument/didChange", "params": params })
}

/// A request about the name in `let x`, at the start of a file.
fn ask(method: &str, name: &str) -> Value {
    let params = json!({
        "textDocument": { "uri": format!("untitled:{name}") },
        "position": { "line": 0, "character": 4 },
        "newName": "z",
    });
    json!({ "id": method, "method": format!("textDocument/{method}"), "params": params })
}

/// Compares each reply, and the diagnostics that an editor would show at that moment.
#[track_caller]
fn check(messages: &[Value], expect: Expect) {
    let initialize = json!({ "id": 0, "method": "initialize", "params": {} });
    let frame = |message: &Value| {
        let body = message.to_string();
        format!("Content-Length: {}\r\n\r\n{body}", body.len())
    };
    let input: String = [&initialize]
        .into_iter()
        .chain(messages)
        .map(frame)
        .collect();
    let host = Host {
        read_file: |_| Err("there are no files".to_owned()),
        library_folder: "/library".into(),
        stages: [].into(),
    };
    let mut output = Vec::new();
    crate::serve(Cursor::new(input), &mut output, host).expect("a vector takes any output");

    let headline = |text: &str| text.lines().next().unwrap_or_default().to_owned();
    let (mut output, mut shown, mut lines) = (&output[..], json!({}), Vec::new());
    while let Some(message) = Message::read(&mut output).expect("the server writes messages") {
        match message {
            Message::Notification(it) => {
                let all = it.params["diagnostics"]
                    .as_array()
                    .expect("nothing else is sent");
                let messages = all.iter().filter_map(|it| it["message"].as_str());
                let uri = it.params["uri"].as_str().expect("diagnostics have a URI");
                shown[uri.trim_start_matches("untitled:")] = messages.map(headline).collect();
            }
            Message::Response(it) => {
                let answer = match it.response_result {
                    Ok(result) => result["contents"]["value"].to_string(),
                    Err(error) => format!("{} {}", error.code, headline(&error.message)),
                };
                lines.push(format!("{}: {answer}\n    {shown}\n", it.id));
            }
            Message::Request(_) => {}
        }
    }
    expect.assert_eq(&lines[1..].concat());
}

#[test]
fn a_panic_while_checking_spares_other_programs_and_later_texts() {
    let messages = [
        open("a", "let x = 1; print(x)"),
        open("b", "let y = 'y'; print(y + 1)"),
        ask("hover", "a"),
        change(8, 9, "checker_bug"),
        ask("hover", "a"),
        ask("hover", "b"),
        change(8, 19, "true"),
        ask("hover", "a"),
    ];
    check(
        &messages,
        expect![[r#"
        "hover": "let x: Int"
            {"a":[],"b":["cannot add `Char` and `Int`"]}
        "hover": -32603 internal error: met `checker_bug`
            {"a":["internal error: met `checker_bug`"],"b":["cannot add `Char` and `Int`"]}
        "hover": "let y: Char"
            {"a":["internal error: met `checker_bug`"],"b":["cannot add `Char` and `Int`"]}
        "hover": "let x: Bool"
            {"a":[],"b":["cannot add `Char` and `Int`"]}
    "#]],
    );
}

#[test]
fn a_panic_while_parsing_loses_no_text() {
    let messages = [
        open("a", "let x = 1; print(x)"),
        open("b", "let y = 2; print(y)"),
        change(8, 9, "parser_bug"),
        ask("hover", "a"),
        ask("hover", "b"),
        ask("rename", "b"),
        change(8, 18, "true"),
        ask("hover", "a"),
    ];
    check(
        &messages,
        expect![[r#"
        "hover": -32603 internal error: met `parser_bug`
            {"a":["internal error: met `parser_bug`"],"b":[]}
        "hover": "let y: Int"
            {"a":["internal error: met `parser_bug`"],"b":[]}
        "rename": -32603 internal error: met `parser_bug`
            {"a":["internal error: met `parser_bug`"],"b":[]}
        "hover": "let x: Bool"
            {"a":[],"b":[]}
    "#]],
    );
}
