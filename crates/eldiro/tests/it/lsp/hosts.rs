//! `*.d.eld` files that come, change and go while the server runs.

use std::fs;

use expect_test::expect;
use serde_json::json;

use super::client::{Client, at, range};

#[test]
fn open_scripts_follow_the_disk_with_no_watcher() {
    let mut client = Client::start(&[("lib/orc.eld", ""), ("main.eld", "use lib::orc")]);
    client.open("lib/orc.eld", "spawn(1)");
    client.check_diagnostics(expect!["lib/orc.eld 0:0-0:5 unknown name `spawn`"]);

    let host = client.folder.path("my café/host.d.eld");
    fs::write(&host, "\u{feff}pub fn spawn(count: Int)\r\n").unwrap();
    client.check_diagnostics(expect![""]);
    client.check(
        "definition",
        "lib/orc.eld",
        at(0, 0),
        expect![[r#"{range: 0:7-0:12, uri: "host.d.eld"}"#]],
    );

    fs::write(&host, "pub fn spawn(name: String)").unwrap();
    client.check_diagnostics(expect![
        "lib/orc.eld 0:6-0:7 expected `String`, found `Int`"
    ]);
    fs::write(&host, b"\xff").unwrap();
    client.check_diagnostics(expect![
        "main.eld 0:0-0:0 cannot load the host's declarations"
    ]);
    fs::remove_file(&host).unwrap();
    client.check_diagnostics(expect!["lib/orc.eld 0:0-0:5 unknown name `spawn`"]);
}

#[test]
fn a_buffer_of_declarations_reaches_every_open_script() {
    let mut client = Client::start(&[]);
    client.open("a.eld", "m::f()");
    client.open("b.eld", "m::f()");
    client.open("host.d.eld", "pub mod m{pub fn f()->Int}");
    client.check_diagnostics(expect![""]);
    client.check(
        "formatting",
        "host.d.eld",
        json!({ "options": { "tabSize": 4, "insertSpaces": true } }),
        expect![[r#"{newText: "pub mod m { pub fn f() -> Int }\n", range: 0:0-0:26}"#]],
    );

    client.change("host.d.eld", &[(range((0, 22), (0, 25)), "Itn")]);
    client.check_diagnostics(expect!["host.d.eld 0:22-0:25 unknown type `Itn`"]);
    client.close("host.d.eld");
    client.check_diagnostics(expect![[r#"
        a.eld 0:0-0:1 unknown module or type `m`
        b.eld 0:0-0:1 unknown module or type `m`"#]]);
}

#[cfg(unix)]
#[test]
fn folders_share_declarations_through_a_link() {
    let mut client = Client::spawn(&[
        ("api/generated.txt", "pub mod m { pub fn f() }"),
        ("game/a.eld", "m::f()"),
    ]);
    let link = client.folder.path("my café/game/host.d.eld");
    std::os::unix::fs::symlink("../api/generated.txt", link).unwrap();
    client.initialize(json!({}));
    client.open("game/a.eld", "m::f(1)");
    client.check_diagnostics(expect!["game/a.eld 0:0-0:7 `f` takes no arguments, not 1"]);
    client
        .folder
        .check(&["check", "my café/game"], "", expect![""]);
}
