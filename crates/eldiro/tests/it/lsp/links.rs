//! One file under several names.

use std::fs;
use std::os::unix::fs::symlink;

use expect_test::{Expect, expect};
use serde_json::json;

use super::client::{Client, at, range};

const LIB: &str = "pub fn f() {}";
const USER: &str = "use lib\nlib::f()";

/// `links` are pairs of a name and what it points at.
fn start(root: &str, files: &[(&str, &str)], links: &[(&str, &str)]) -> Client {
    let mut client = Client::spawn(files);
    for (name, target) in links {
        let link = client.folder.path(&format!("my café/{name}"));
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(target, link).unwrap();
    }
    client.initialize_in(root, json!({}));
    client
}

/// Renames the `f` of [`LIB`] or [`USER`], and lists each file with its number of edits.
#[track_caller]
fn check_rename(client: &mut Client, name: &str, text: &str, expect: Expect) {
    client.open(name, text);
    let mut params = if text == LIB { at(0, 7) } else { at(1, 5) };
    params["newName"] = json!("g");
    let edit = client.ask("textDocument/rename", name, params);
    let changes = edit["changes"].as_object().unwrap().iter();
    let mut counts = Vec::from_iter(changes.map(|(uri, edits)| {
        let name = uri.replace(&client.uri(""), "");
        format!("{name}: {}", edits.as_array().unwrap().len())
    }));
    counts.sort();
    expect.assert_eq(&counts.join(", "));
}

#[test]
fn the_root_and_a_document_may_name_one_folder_differently() {
    let files = [
        ("real/main.eld", "use sub::user"),
        ("real/sub/user.eld", USER),
        ("real/lib.eld", LIB),
    ];
    let links = [("link", "real")];
    check_rename(
        &mut start("link", &files, &links),
        "real/sub/user.eld",
        USER,
        expect!["link/lib.eld: 1, real/sub/user.eld: 1"],
    );
    check_rename(
        &mut start("real", &files, &links),
        "link/sub/user.eld",
        USER,
        expect!["link/sub/user.eld: 1, real/lib.eld: 1"],
    );
    check_rename(
        &mut start("link", &files, &links),
        "link/lib.eld",
        LIB,
        expect!["link/lib.eld: 1, link/sub/user.eld: 1"],
    );
}

#[test]
fn a_rename_finds_the_importers_of_every_name_of_a_module() {
    let files = [
        ("shared/lib.eld", LIB),
        ("a/main.eld", USER),
        ("b/main.eld", "use linked::lib::f\nf()"),
        ("c/main.eld", "use lib\nuse twin\nlib::f()\ntwin::f()"),
    ];
    let links = [
        ("a/lib.eld", "../shared/lib.eld"),
        ("b/linked", "../shared"),
        ("c/lib.eld", "../a/lib.eld"),
        ("c/twin.eld", "lib.eld"),
        ("c/loop", "."),
        ("c/broken.eld", "broken.eld"),
    ];
    check_rename(
        &mut start("", &files, &links),
        "a/main.eld",
        USER,
        expect!["a/main.eld: 1, b/main.eld: 2, c/main.eld: 2, shared/lib.eld: 1"],
    );
    check_rename(
        &mut start("", &files, &links),
        "a/lib.eld",
        LIB,
        expect!["a/lib.eld: 1, a/main.eld: 1, b/main.eld: 2, c/main.eld: 2"],
    );
}

#[test]
fn a_linked_module_is_checked_in_the_program_of_its_link() {
    let lib = "use config\npub fn f() -> Int { config::size }";
    let files = [
        ("lib.eld", lib),
        ("app/main.eld", USER),
        ("app/config.eld", "pub let size = 1"),
    ];
    let mut client = start("", &files, &[("app/lib.eld", "../lib.eld")]);
    client.open("lib.eld", lib);
    client.open("app/main.eld", USER);
    client.check_diagnostics(expect![""]);
    // The buffer hides the file under each of its names.
    client.change("lib.eld", &[(range((1, 7), (1, 8)), "g")]);
    client.check_diagnostics(expect!["app/main.eld 1:5-1:6 module `lib` has no item `f`"]);
}

#[test]
fn a_linked_script_finds_modules_beside_the_link_and_beside_itself() {
    let script = "use near\nuse far\nnear::f()\nfar::f()";
    let files = [
        ("src/tool.eld", script),
        ("src/far.eld", LIB),
        ("bin/near.eld", LIB),
    ];
    let mut client = start("bin", &files, &[("bin/tool.eld", "../src/tool.eld")]);
    client.open("bin/tool.eld", script);
    client.check_diagnostics(expect![""]);
}

#[test]
fn a_link_may_be_pointed_elsewhere() {
    let files = [("old/x.eld", LIB), ("new/x.eld", "pub fn g() {}")];
    let mut client = start("", &files, &[("lib.eld", "old/x.eld")]);
    client.open("a.eld", USER);
    client.check_diagnostics(expect![""]);
    let link = client.folder.path("my café/lib.eld");
    fs::remove_file(&link).unwrap();
    symlink("new/x.eld", &link).unwrap();
    client.check_diagnostics(expect!["a.eld 1:5-1:6 module `lib` has no item `f`"]);
    fs::remove_file(&link).unwrap();
    client.check_diagnostics(expect!["a.eld 0:4-0:7 cannot find module `lib`"]);
}

#[test]
fn a_file_that_is_open_twice_has_two_texts() {
    let mut client = start("", &[("a.eld", "")], &[("b.eld", "a.eld")]);
    client.open("a.eld", "f( 1 )");
    client.open("b.eld", "f( 1 )");
    client.check_diagnostics(expect![[r#"
        a.eld 0:0-0:1 unknown name `f`
        b.eld 0:0-0:1 unknown name `f`"#]]);
    client.change("a.eld", &[(range((0, 3), (0, 4)), "22")]);
    client.change("b.eld", &[(range((0, 0), (0, 1)), "print")]);
    let options = json!({ "options": { "tabSize": 4, "insertSpaces": true } });
    client.check(
        "formatting",
        "a.eld",
        options.clone(),
        expect![[r#"{newText: "f(22)\n", range: 0:0-0:7}"#]],
    );
    client.check(
        "formatting",
        "b.eld",
        options,
        expect![[r#"{newText: "print(1)\n", range: 0:0-0:10}"#]],
    );
    client.close("b.eld");
    client.check_diagnostics(expect!["a.eld 0:0-0:1 unknown name `f`"]);
}
