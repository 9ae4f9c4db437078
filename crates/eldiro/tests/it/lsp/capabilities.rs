//! A client gets only what it has said that it understands.

use expect_test::expect;
use serde_json::{Value, json};

use super::client::{Client, at, range};

const TEXT: &str = "\
## Of *two* kinds.
enum E { A }
struct S { e: E }
## Takes `s`.
fn f(s: S, n: Int) { print((s, n + 1.5)) }
f(S { e: E::A }, 1)";

fn start(capabilities: Value) -> (Client, Value) {
    let mut client = Client::spawn(&[]);
    let server = client.initialize(capabilities)["capabilities"].take();
    client.open("a.eld", TEXT);
    (client, server)
}

fn actions_at(range: Value) -> Value {
    json!({ "range": range, "context": { "diagnostics": [] } })
}

#[test]
fn with_no_capabilities_every_answer_has_its_first_form() {
    let (mut client, server) = start(json!({}));
    let providers = [
        "renameProvider",
        "codeActionProvider",
        "executeCommandProvider",
    ];
    assert_eq!(
        providers.map(|it| &server[it]),
        [&json!(true), &json!(true), &Value::Null]
    );
    let published = client.receive();
    expect![[r#"{code: "E0301", message: "cannot add `Int` and `Float`\nthis is an `Int`\nhelp: write `n as Float`", range: 4:31-4:32, severity: 1, source: "eldiro"}"#]].assert_eq(&client.show(&published["params"]["diagnostics"]));

    client.check("hover", "a.eld", at(1, 5), expect![[r#"{contents: {kind: "plaintext", value: "enum E {\n    A\n}\n\nOf *two* kinds."}, range: 1:5-1:6}"#]]);
    client.check("signatureHelp", "a.eld", at(5, 17), expect![[r#"{activeParameter: 1, activeSignature: 0, signatures: [{documentation: "Takes `s`.", label: "fn f(s: S, n: Int)", parameters: [{label: "s: S"}, {label: "n: Int"}]}]}"#]]);
    client.check(
        "documentSymbol",
        "a.eld",
        json!({}),
        expect![[r#"
        {kind: 10, location: {range: 1:0-1:12, uri: "a.eld"}, name: "E"}
        {containerName: "E", kind: 14, location: {range: 1:9-1:10, uri: "a.eld"}, name: "A"}
        {kind: 5, location: {range: 2:0-2:17, uri: "a.eld"}, name: "S"}
        {containerName: "S", kind: 8, location: {range: 2:11-2:15, uri: "a.eld"}, name: "e"}
        {kind: 12, location: {range: 4:0-4:42, uri: "a.eld"}, name: "f"}"#]],
    );
    client.check(
        "codeAction",
        "a.eld",
        actions_at(range((5, 17), (5, 18))),
        expect![""],
    );
    let symbols = client.request("workspace/symbol", json!({ "query": "" }));
    let names = client.ask("textDocument/completion", "a.eld", at(5, 0));
    for item in [symbols, names]
        .iter()
        .flat_map(|it| it.as_array().unwrap())
    {
        assert!(item["kind"].as_u64().unwrap() <= 18, "{item}");
        assert!(!item["documentation"].is_object(), "{item}");
    }
}

#[test]
fn each_capability_counts_by_itself() {
    let document = json!({
        "hover": { "contentFormat": ["html", "plaintext", "markdown"] },
        "documentSymbol": { "symbolKind": { "valueSet": [23, 99] } },
        "foldingRange": { "rangeLimit": 1 },
        "completion": "of a later version",
    });
    let (mut client, _) = start(json!({ "textDocument": document }));
    let hover = client.ask("textDocument/hover", "a.eld", at(1, 5));
    assert_eq!(hover["contents"]["kind"], "plaintext");
    let symbols = client.ask("textDocument/documentSymbol", "a.eld", json!({}));
    let kinds = symbols.as_array().unwrap().iter().map(|it| &it["kind"]);
    assert_eq!(Vec::from_iter(kinds), [10, 14, 23, 8, 12]);
    client.open("b.eld", &"{\n1\n}\n".repeat(3));
    client.check(
        "foldingRange",
        "b.eld",
        json!({}),
        expect!["{endLine: 1, startLine: 0}"],
    );
}

#[test]
fn an_action_is_a_command_for_a_client_that_only_applies_edits() {
    let (mut client, server) = start(json!({ "workspace": { "applyEdit": true } }));
    let params = actions_at(range((5, 17), (5, 18)));
    let command = client.ask("textDocument/codeAction", "a.eld", params)[0].take();
    assert_eq!(
        server["executeCommandProvider"]["commands"],
        json!([command["command"]])
    );
    assert_eq!(
        client.request("workspace/executeCommand", command.clone()),
        Value::Null
    );
    expect![[r#"{id: 0, jsonrpc: "2.0", method: "workspace/applyEdit", params: {edit: {changes: {a.eld: [{newText: "let value = 1\n", range: 5:0-5:0}, {newText: "value", range: 5:17-5:18}]}}, label: "Extract into a variable"}}"#]].assert_eq(&client.show(&json!(client.unasked)));

    client.change("a.eld", &[(range((5, 17), (5, 18)), "2")]);
    let refusal = client.request("workspace/executeCommand", command);
    expect![[r#"{code: -32803, message: "the text has changed since"}"#]]
        .assert_eq(&client.show(&refusal));
}
