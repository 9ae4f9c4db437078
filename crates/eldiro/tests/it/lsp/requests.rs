//! Each request once. The tests of the `ide` crate cover what is answered.

use std::fs;

use expect_test::expect;
use serde_json::{Value, json};

use super::client::{Client, at, range};

const MAIN: &str = "use lib::area\nlet size = area(2, 3)\nprint(f\"😀{size}\")\n";
const LIB: &str = "## Of a box.\npub fn area(w: Int, h: Int) -> Int {\n    w * h\n}\n";

fn project() -> Client {
    let mut client = Client::start(&[("lib.eld", LIB), ("other.eld", "use lib\nlib::area(1, 1)")]);
    client.open("a.eld", MAIN);
    client
}

fn with(mut params: Value, key: &str, value: Value) -> Value {
    params[key] = value;
    params
}

#[test]
fn help_while_typing() {
    let mut client = project();
    client.check("hover", "a.eld", at(1, 12), expect![[r#"{contents: {kind: "markdown", value: "```eldiro\nfn area(w: Int, h: Int) -> Int\n```\n\nOf a box."}, range: 1:11-1:15}"#]]);
    client.check("signatureHelp", "a.eld", at(1, 19), expect![[r#"{activeParameter: 1, activeSignature: 0, signatures: [{documentation: {kind: "markdown", value: "Of a box."}, label: "fn area(w: Int, h: Int) -> Int", parameters: [{label: [8, 14]}, {label: [16, 22]}]}]}"#]]);
    client.check(
        "inlayHint",
        "a.eld",
        json!({ "range": range((0, 0), (9, 0)) }),
        expect![[r#"{kind: 1, label: ": Int", position: 1:8}"#]],
    );
    client.change("a.eld", &[(range((3, 0), (3, 0)), "lib::ar\nuse lib")]);
    client.check("completion", "a.eld", at(3, 7), expect![[r#"{detail: "fn area(w: Int, h: Int) -> Int", documentation: {kind: "markdown", value: "Of a box."}, kind: 3, label: "area", sortText: "000000", textEdit: {newText: "area", range: 3:5-3:7}}"#]]);
}

#[test]
fn navigation() {
    let mut client = project();
    client.check(
        "definition",
        "a.eld",
        at(1, 12),
        expect![[r#"{range: 1:7-1:11, uri: "lib.eld"}"#]],
    );
    let params = with(at(1, 12), "context", json!({ "includeDeclaration": false }));
    client.check(
        "references",
        "a.eld",
        params,
        expect![[r#"
        {range: 0:9-0:13, uri: "a.eld"}
        {range: 1:11-1:15, uri: "a.eld"}
        {range: 1:5-1:9, uri: "other.eld"}"#]],
    );
    client.check(
        "documentHighlight",
        "a.eld",
        at(1, 5),
        expect![[r#"
        {kind: 3, range: 1:4-1:8}
        {kind: 2, range: 2:11-2:15}"#]],
    );
}

#[test]
fn implementations_and_calls() {
    let mut client = project();
    let mut found = client.ask("textDocument/prepareCallHierarchy", "a.eld", at(1, 12));
    expect![[
        r#"{kind: 12, name: "area", range: 1:0-3:1, selectionRange: 1:7-1:11, uri: "lib.eld"}"#
    ]]
    .assert_eq(&client.show(&found));
    let mut callers = client.request(
        "callHierarchy/incomingCalls",
        json!({ "item": found[0].take() }),
    );
    expect![[r#"
        {from: {kind: 2, name: "a.eld", range: 0:0-3:0, selectionRange: 0:0-0:0, uri: "a.eld"}, fromRanges: [1:11-1:15]}
        {from: {kind: 2, name: "other.eld", range: 0:0-1:15, selectionRange: 0:0-0:0, uri: "other.eld"}, fromRanges: [1:5-1:9]}"#]].assert_eq(&client.show(&callers));
    let script = json!({ "item": callers[0]["from"].take() });
    let callees = client.request("callHierarchy/outgoingCalls", script);
    assert_eq!(
        [0, 1].map(|at| &callees[at]["to"]["name"]),
        ["area", "print"]
    );

    client.open("b.eld", "trait Sink<T> {}\nimpl Sink<Int> for Char {}");
    client.check(
        "implementation",
        "b.eld",
        at(0, 7),
        expect![[r#"{range: 1:0-1:23, uri: "b.eld"}"#]],
    );
}

#[test]
fn a_definition_in_the_library_is_a_file_that_can_be_opened() {
    let mut client = project();
    let found = client.ask("textDocument/definition", "a.eld", at(2, 0));
    let path = found["uri"]
        .as_str()
        .unwrap()
        .strip_prefix("file://")
        .unwrap();
    let text = fs::read_to_string(path).unwrap();
    let line = found["range"]["start"]["line"].as_u64().unwrap();
    assert!(
        text.lines()
            .nth(line as usize)
            .unwrap()
            .contains("fn print")
    );

    let document =
        json!({ "uri": found["uri"], "languageId": "eldiro", "version": 0, "text": text });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    client.check_diagnostics(expect![""]);
    let params = json!({ "textDocument": document, "position": found["range"]["start"] });
    assert_eq!(
        client.request("textDocument/hover", params)["range"],
        found["range"]
    );
}

#[test]
fn structure() {
    let mut client = project();
    client.check(
        "documentSymbol",
        "lib.eld",
        json!({}),
        expect![[
            r#"{children: [], kind: 12, name: "area", range: 1:0-3:1, selectionRange: 1:7-1:11}"#
        ]],
    );
    client.check(
        "foldingRange",
        "lib.eld",
        json!({}),
        expect!["{endLine: 2, startLine: 1}"],
    );
    let found = client.request("workspace/symbol", json!({ "query": "AR" }));
    expect![[r#"{kind: 12, location: {range: 1:7-1:11, uri: "lib.eld"}, name: "area"}"#]]
        .assert_eq(&client.show(&found));
    let params = json!({ "stage": "hir", "range": range((2, 4), (2, 9)) });
    expect![[r#"
        #2 Binary *
        ├─ #0 VariableRef w (2:13) local0
        └─ #1 VariableRef h (2:21) local1
    "#]]
    .assert_eq(
        client
            .ask("eldiro/tree", "lib.eld", params)
            .as_str()
            .unwrap(),
    );
}

#[test]
fn a_semantic_token_is_cut_at_the_end_of_each_line() {
    let mut client = Client::spawn(&[]);
    let server = client.initialize(json!({}));
    let legend = &server["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"];
    client.open("a.eld", "let a = \"\"\"\r\n😀\r\n\"\"\" # c");
    let tokens = client.ask("textDocument/semanticTokens/full", "a.eld", json!({}));
    let tokens = tokens["data"].as_array().unwrap().chunks(5);
    let named = |it: &[Value]| {
        json!([
            it[0],
            it[1],
            it[2],
            legend[it[3].as_u64().unwrap() as usize]
        ])
    };
    expect![[r#"
        [0, 0, 3, "keyword"]
        [0, 4, 1, "variable"]
        [0, 2, 1, "operator"]
        [0, 2, 3, "string"]
        [1, 0, 2, "string"]
        [1, 0, 3, "string"]
        [0, 4, 3, "comment"]"#]]
    .assert_eq(&client.show(&tokens.map(named).collect()));
}

#[test]
fn formatting_leaves_a_broken_file_alone() {
    let options = json!({ "options": { "tabSize": 2, "insertSpaces": false } });
    Client::editing("f( 1 )").check(
        "formatting",
        "a.eld",
        options.clone(),
        expect![[r#"{newText: "f(1)\n", range: 0:0-0:6}"#]],
    );
    Client::editing("f( 1").check("formatting", "a.eld", options, expect!["null"]);
}

#[test]
fn a_rename_reaches_files_that_are_not_open() {
    let mut client = project();
    let rename = |name: &str| with(at(1, 12), "newName", json!(name));
    client.check("prepareRename", "a.eld", at(1, 12), expect!["1:11-1:15"]);
    client.check("rename", "a.eld", rename("surface"), expect![[r#"{changes: {a.eld: [{newText: "surface", range: 0:9-0:13}, {newText: "surface", range: 1:11-1:15}], lib.eld: [{newText: "surface", range: 1:7-1:11}], other.eld: [{newText: "surface", range: 1:5-1:9}]}}"#]]);
    client.check(
        "rename",
        "a.eld",
        rename("print"),
        expect![[r#"{code: -32803, message: "`print` (a.eld:3) would mean something else"}"#]],
    );
    client.check(
        "prepareRename",
        "a.eld",
        at(2, 0),
        expect![[r#"{code: -32803, message: "`print` belongs to the library"}"#]],
    );
}

#[test]
fn code_actions_are_filtered_by_kind() {
    let params = |range: Value, kind: &str| json!({ "range": range, "context": { "diagnostics": [], "only": [kind] } });
    let mut client = project();
    client.check("codeAction", "a.eld", params(range((1, 16), (1, 17)), "refactor"), expect![[r#"{edit: {changes: {a.eld: [{newText: "let value = 2\n", range: 1:0-1:0}, {newText: "value", range: 1:16-1:17}]}}, kind: "refactor.extract", title: "Extract into a variable"}"#]]);
    client.check("codeAction", "a.eld", params(range((1, 5), (1, 5)), "refactor.inline"), expect![[r#"{edit: {changes: {a.eld: [{newText: "", range: 1:0-2:0}, {newText: "area(2, 3)", range: 2:11-2:15}]}}, kind: "refactor.inline", title: "Inline `size`"}"#]]);
    client.check(
        "codeAction",
        "a.eld",
        params(range((1, 5), (1, 5)), "quickfix"),
        expect![""],
    );
    client.change("a.eld", &[(range((1, 16), (1, 17)), "2.0")]);
    client.check("codeAction", "a.eld", params(range((1, 16), (1, 16)), "quickfix"), expect![[r#"{diagnostics: [{code: "E0301", message: "expected `Int`, found `Float`\nthis is a `Float`\nhelp: write `2`", range: 1:16-1:19, relatedInformation: [{location: {range: 1:15-1:18, uri: "lib.eld"}, message: "the parameter is declared here"}], severity: 1, source: "eldiro"}], edit: {changes: {a.eld: [{newText: "2", range: 1:16-1:19}]}}, isPreferred: true, kind: "quickfix", title: "Write `2`"}"#]]);
}

#[test]
fn the_definition_of_a_type() {
    let mut client =
        Client::start(&[("lib.eld", "pub struct Point {}\npub let origin = Point {}")]);
    client.open(
        "a.eld",
        "use lib\nlet all = (\"😀\", lib::origin)\nlet n = Some(1)",
    );
    client.check(
        "typeDefinition",
        "a.eld",
        at(1, 22),
        expect![[r#"{range: 0:11-0:16, uri: "lib.eld"}"#]],
    );
    client.check("typeDefinition", "a.eld", at(0, 0), expect![[""]]);
    let found = client.ask("textDocument/typeDefinition", "a.eld", at(2, 4));
    let path = found[0]["uri"].as_str().unwrap().strip_prefix("file://");
    assert!(
        fs::read_to_string(path.unwrap())
            .unwrap()
            .contains("enum Option")
    );
}

#[test]
fn a_chain_of_selection_ranges_for_each_position() {
    let mut client = Client::editing("[\"😀\", 12]\r\n\r\n");
    let positions = [at(0, 8), at(1, 0), at(9, 9)].map(|it| it["position"].clone());
    client.check("selectionRange", "a.eld", json!({ "positions": positions }), expect![[r#"
        {parent: {parent: {parent: {range: 0:0-2:0}, range: 0:0-0:10}, range: 0:1-0:9}, range: 0:7-0:9}
        {range: 0:0-2:0}
        {range: 0:0-2:0}"#]]);

    client.open(
        "deep.eld",
        &format!("{}1{}\n", "[".repeat(150), "]".repeat(150)),
    );
    let params = json!({ "positions": [at(0, 150)["position"]] });
    let reply = client.ask("textDocument/selectionRange", "deep.eld", params);
    let chain = Vec::from_iter(std::iter::successors(Some(&reply[0]), |it| {
        it.get("parent")
    }));
    assert_eq!(chain.len(), 100);
    assert_eq!(chain[99]["range"], range((0, 0), (1, 0)));
}

#[test]
fn the_entries_of_the_programs_that_hold_a_file() {
    let mut client = Client::start(&[
        ("a.eld", "use lib"),
        ("main.eld", "use lib"),
        ("lib.eld", ""),
    ]);
    let mut entries = |name| {
        let reply = client.ask("eldiro/entries", name, json!({}));
        client.show(&reply)
    };
    expect![[r#"
        "main.eld"
        "a.eld""#]]
    .assert_eq(&entries("lib.eld"));
    expect![[r#""a.eld""#]].assert_eq(&entries("a.eld"));
}
