//! The server's text never parts from the editor's, whatever that holds.

use expect_test::{Expect, expect};
use serde_json::{Value, json};

use super::client::{Client, at, range};

/// Sends a change whose text is given as it stands between the quotes of the JSON.
fn change_raw(client: &mut Client, range: Value, text: &[u8]) {
    let document = json!({ "uri": client.uri("a.eld"), "version": 1 });
    let params =
        json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": "TEXT" }] });
    notify_raw(client, "textDocument/didChange", params, text);
}

fn notify_raw(client: &mut Client, method: &str, params: Value, text: &[u8]) {
    let body = json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string();
    let (before, after) = body.rsplit_once("TEXT").unwrap();
    client.send_bytes(&[before.as_bytes(), text, after.as_bytes()].concat());
}

fn format(client: &mut Client) -> Value {
    let options = json!({ "options": { "tabSize": 4, "insertSpaces": true } });
    client.ask("textDocument/formatting", "a.eld", options)
}

#[track_caller]
fn check_format(client: &mut Client, expect: Expect) {
    let edits = format(client);
    expect.assert_eq(&client.show(&edits));
}

#[test]
fn half_a_pair_is_kept_and_may_be_completed() {
    let mut client = Client::editing("f( \"\" )");
    change_raw(&mut client, range((0, 4), (0, 4)), br"a\ud83d");
    check_format(
        &mut client,
        expect![[r#"
        {newText: "f(\"a", range: 0:0-0:5}
        {newText: "\")\n", range: 0:6-0:9}"#]],
    );
    change_raw(&mut client, range((0, 6), (0, 6)), br"\ude00\\ud83d");
    change_raw(&mut client, range((0, 7), (0, 13)), b"");
    check_format(
        &mut client,
        expect![[r#"{newText: "f(\"a😀\")\n", range: 0:0-0:10}"#]],
    );
    // An editor that compares units sends only the half that differs.
    change_raw(&mut client, range((0, 6), (0, 7)), br"\ude01");
    check_format(
        &mut client,
        expect![[r#"{newText: "f(\"a😁\")\n", range: 0:0-0:10}"#]],
    );
}

#[test]
fn a_document_may_open_with_half_a_pair() {
    let mut client = Client::start(&[("a.eld", "print( 0 )")]);
    let params = json!({ "textDocument": { "uri": client.uri("a.eld"), "text": "TEXT" } });
    let text = br#"let s = \"\udc00\"\nprint(s) # \ud83d\ud83d\n"#;
    notify_raw(&mut client, "textDocument/didOpen", params, text);
    check_format(&mut client, expect![""]);
    // To inline `s` would write U+FFFD where the editor has something else.
    let params = json!({ "range": range((0, 4), (0, 4)), "context": { "diagnostics": [] } });
    client.check("codeAction", "a.eld", params, expect![""]);
    let mut params = at(0, 4);
    params["newName"] = json!("t");
    client.check("rename", "a.eld", params, expect![[r#"{changes: {a.eld: [{newText: "t", range: 0:4-0:5}, {newText: "t", range: 1:6-1:7}]}}"#]]);
}

#[test]
fn a_stray_byte_fills_one_column() {
    for encoding in ["utf-8", "utf-16", "utf-32"] {
        let mut client = Client::spawn(&[]);
        client.initialize(json!({ "general": { "positionEncodings": [encoding] } }));
        client.open("a.eld", "f(\"\", 1)\n");
        change_raw(&mut client, range((0, 3), (0, 3)), b"\xe9\xa0");
        change_raw(&mut client, range((0, 8), (0, 9)), b" 2");
        check_format(
            &mut client,
            expect![[r#"{newText: "\", 2)\n", range: 0:5-1:0}"#]],
        );
    }
}

#[test]
fn a_request_with_half_a_pair_gets_its_reply() {
    let mut client = Client::start(&[]);
    client.send(r#"{"id": 7, "method": "workspace/symbol", "params": {"query": "\ud83d"}}"#);
    let reply = client.reply();
    expect![[r#"{id: 7, jsonrpc: "2.0", result: []}"#]].assert_eq(&client.show(&reply));
}

#[test]
fn a_change_needs_no_version_and_may_reach_far_past_the_end() {
    let mut client = Client::editing("f( 1 )");
    let far = json!({ "line": 9_007_199_254_740_991_u64, "character": 9_007_199_254_740_991_u64 });
    let range = json!({ "start": at(0, 3)["position"], "end": far });
    let document = json!({ "uri": client.uri("a.eld"), "version": null });
    let params =
        json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": "2 )" }] });
    client.notify("textDocument/didChange", params);
    check_format(
        &mut client,
        expect![[r#"{newText: "f(2)\n", range: 0:0-0:6}"#]],
    );
}

#[test]
fn after_a_change_that_makes_no_sense_nothing_is_edited_until_the_whole_text_comes() {
    let mistakes: [fn(&mut Client); 4] = [
        |client| change_raw(client, json!({ "start": 1 }), b"typed"),
        |client| change_raw(client, range((0, 0), (0, 0)), br"no \escape"),
        |client| client.notify("textDocument/didChange", json!({})),
        |client| {
            client.close("a.eld");
            change_raw(client, range((0, 0), (0, 0)), b"typed");
        },
    ];
    for make_mistake in mistakes {
        let mut client = Client::start(&[("a.eld", "let a =  1")]);
        client.open("a.eld", "let a =  1");
        make_mistake(&mut client);
        client.send(json!({ "id": "wait", "method": "test/wait" }));
        while client.reply()["id"] != "wait" {}

        check_format(
            &mut client,
            expect![[
                r#"{code: -32803, message: "a change to `a.eld` could not be read; close and open it again"}"#
            ]],
        );
        let mut params = at(0, 4);
        params["newName"] = json!("b");
        assert_eq!(
            client.ask("textDocument/rename", "a.eld", params),
            format(&mut client)
        );
        change_raw(&mut client, Value::Null, b"let a =  2");
        check_format(
            &mut client,
            expect![[r#"{newText: "let a = 2\n", range: 0:0-0:10}"#]],
        );
    }
}

/// Where a position is in an editor's units.
fn index(text: &[u16], position: &Value) -> usize {
    let is_at = |index| position_of(text, index) == *position;
    (0..=text.len()).find(|&it| is_at(it)).unwrap()
}

fn position_of(text: &[u16], index: usize) -> Value {
    let (cr, lf) = (u16::from(b'\r'), u16::from(b'\n'));
    let ends_line = |&at: &usize| text[at] == lf || text[at] == cr && text.get(at + 1) != Some(&lf);
    let ends = Vec::from_iter((0..index).filter(ends_line));
    let line_start = ends.last().map_or(0, |end| end + 1);
    json!({ "line": ends.len(), "character": index - line_start })
}

/// Formatting shows the server's text: any unit that it had wrong would be written to the editor's.
#[test]
fn random_changes_and_formatting_lose_nothing() {
    let pieces: [&[u16]; 8] = [
        &[0xD83D],
        &[0xDE00],
        &[0xD83D, 0xDE01],
        &[0xFFFD],
        &[0xE9],
        &[b' ' as u16],
        &[b'\r' as u16, b'#' as u16],
        &[b'\r' as u16, b'\n' as u16, b' ' as u16, b'#' as u16],
    ];
    let visible = |text: &[u16]| Vec::from_iter(text.iter().copied().filter(|&it| it > 32));
    let mut rng = fastrand::Rng::with_seed(0);
    let mut client = Client::editing("#");
    let mut text = vec![u16::from(b'#')];
    for _ in 0..generator::sweep(60, 300) {
        // Each change is inside a comment, so that the text stays a program.
        let in_comment = |&at: &usize| text[at - 1] > 32;
        let start = rng
            .choice(Vec::from_iter((1..=text.len()).filter(in_comment)))
            .unwrap();
        let end = start + usize::from(text.get(start).is_some_and(|&it| it > 127));
        let piece = pieces[rng.usize(..pieces.len())];
        let range = json!({ "start": position_of(&text, start), "end": position_of(&text, end) });
        let escaped: String = piece.iter().map(|unit| format!("\\u{unit:04x}")).collect();
        change_raw(&mut client, range, escaped.as_bytes());
        text.splice(start..end, piece.iter().copied());

        let mut formatted = text.clone();
        for edit in format(&mut client).as_array().unwrap().iter().rev() {
            let [start, end] = ["start", "end"].map(|it| index(&text, &edit["range"][it]));
            formatted.splice(start..end, edit["newText"].as_str().unwrap().encode_utf16());
        }
        assert_eq!(visible(&formatted), visible(&text));
    }
}
