//! Keeping up with buffers and files, and counting their columns.

use std::fs;

use expect_test::expect;
use serde_json::json;

use super::client::{Client, at, range};

#[test]
fn diagnostics_follow_each_edit_unasked() {
    let mut client = Client::editing("let a = 1 + 2.5");
    let published = client.receive();
    expect![[r#"{diagnostics: [{code: "W0201", message: "unused variable `a`\nhelp: if that is intended, write `_a`", range: 0:4-0:5, severity: 2, source: "eldiro"}, {code: "E0301", message: "cannot add `Int` and `Float`\nthis is an `Int`\nhelp: write `1.0`", range: 0:8-0:9, relatedInformation: [{location: {range: 0:12-0:15, uri: "a.eld"}, message: "this is a `Float`"}], severity: 1, source: "eldiro"}], uri: "a.eld", version: 0}"#]].assert_eq(&client.show(&published["params"]));
    client.change("a.eld", &[(range((0, 9), (0, 9)), ".0")]);
    let published = client.receive();
    expect![[r#"{diagnostics: [{code: "W0201", message: "unused variable `a`\nhelp: if that is intended, write `_a`", range: 0:4-0:5, severity: 2, source: "eldiro"}], uri: "a.eld", version: 1}"#]].assert_eq(&client.show(&published["params"]));
}

#[test]
fn columns_count_utf16_unless_the_editor_prefers_otherwise() {
    for (offered, chosen, column) in [
        (json!(null), "utf-16", 8),
        (json!(["utf-7", "utf-8"]), "utf-8", 11),
        (json!(["utf-32"]), "utf-32", 7),
    ] {
        let mut client = Client::spawn(&[]);
        let server = client.initialize(json!({ "general": { "positionEncodings": offered } }));
        assert_eq!(server["capabilities"]["positionEncoding"], chosen);
        client.open("a.eld", "let n = 1\n(\"😀é\", n)");
        let hover = client.ask("textDocument/hover", "a.eld", at(1, column));
        assert_eq!(hover["range"], range((1, column), (1, column + 1)));
    }
}

#[test]
fn each_change_applies_to_the_result_of_the_last() {
    let mut client = Client::editing("print(\"😀\",1)\r\nprint(2)\rprint(3)");
    client.change(
        "a.eld",
        &[
            (range((0, 11), (0, 12)), "'é',\r\n0"),
            (range((1, 1), (2, 7)), ""),
            (range((2, 6), (2, 7)), "4"),
            // Past the end of a line, and of the text.
            (range((0, 99), (0, 99)), "5,"),
            (range((99, 0), (99, 0)), "\r\n6"),
        ],
    );
    let options = json!({ "options": { "tabSize": 4, "insertSpaces": true } });
    client.check(
        "formatting",
        "a.eld",
        options,
        expect![[r#"{newText: "print(\"😀\", 'é', 5, 0)\r\nprint(4)\r\n6\r\n", range: 0:0-3:1}"#]],
    );
}

#[test]
fn an_unsaved_buffer_hides_its_file_until_it_is_closed() {
    let mut client = Client::start(&[("sub/lib.eld", "pub fn f() { 1 }")]);
    client.open("a.eld", "use sub::lib\nprint(lib::f() + 1)");
    client.check_diagnostics(expect![""]);
    client.open("sub/lib.eld", "pub fn f() { true }");
    client.check_diagnostics(expect!["a.eld 1:17-1:18 cannot add `Bool` and `Int`"]);
    client.close("sub/lib.eld");
    client.check_diagnostics(expect![""]);
}

#[test]
fn a_module_may_exist_only_as_a_buffer() {
    let mut client = Client::editing("use lib\nlib::f()");
    client.check_diagnostics(expect!["a.eld 0:4-0:7 cannot find module `lib`"]);
    client.open("lib.eld", "pub fn f() {}");
    client.check_diagnostics(expect![""]);
}

#[test]
fn changes_on_the_disk_are_noticed() {
    let mut client = Client::start(&[("a.eld", "")]);
    client.open("a.eld", "use lib\nlib::f()");
    client.check_diagnostics(expect!["a.eld 0:4-0:7 cannot find module `lib`"]);
    let lib = client.folder.path("my café/lib.eld");
    fs::write(&lib, "\u{FEFF}pub fn f() { oops }").unwrap();
    client.check_diagnostics(expect!["lib.eld 0:13-0:17 unknown name `oops`"]);
    fs::write(&lib, b"\xff").unwrap();
    client.check_diagnostics(expect!["a.eld 0:4-0:7 cannot load `lib.eld`"]);
    client.close("a.eld");
    client.check_diagnostics(expect![""]);
}

#[test]
fn a_file_that_keeps_its_size_and_time_is_read_again() {
    let mut client = Client::start(&[("lib.eld", "pub fn f() {}")]);
    client.open("a.eld", "use lib\nlib::f()");
    client.check_diagnostics(expect![""]);

    let lib = client.folder.path("my café/lib.eld");
    let modified = fs::metadata(&lib).unwrap().modified().unwrap();
    fs::write(&lib, "pub fn g() {}").unwrap();
    let file = fs::File::options().write(true).open(&lib).unwrap();
    file.set_modified(modified).unwrap();
    let changes = json!([{ "uri": client.uri("lib.eld"), "type": 2 }]);
    client.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": changes }),
    );
    client.check_diagnostics(expect!["a.eld 1:5-1:6 module `lib` has no item `f`"]);
}

#[test]
fn a_buffer_needs_no_file_name() {
    let mut client = Client::start(&[]);
    let document =
        json!({ "uri": "untitled:1", "languageId": "eldiro", "version": 0, "text": "oops" });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    client.check_diagnostics(expect!["untitled:1 0:0-0:4 unknown name `oops`"]);
}
