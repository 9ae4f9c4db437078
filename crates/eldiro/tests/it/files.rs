//! Sources that cannot be read, sources as people save them, and output that cannot be written.

use std::fs::File;
use std::io;

use expect_test::expect;

use crate::support::Folder;

#[test]
fn an_unreadable_source_is_named_with_its_cause() {
    let utf16: Vec<u8> = "\u{feff}print(1)"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let folder = Folder::new()
        .with("utf16.eld", &utf16)
        .with("no-mark.eld", &utf16[2..])
        .with("latin1.eld", b"print(1)\nprint(\"caf\xe9\")")
        .with("folder.eld/notes", "");
    let files = [
        "check",
        "missing.eld",
        "folder.eld",
        "utf16.eld",
        "no-mark.eld",
        "latin1.eld",
    ];
    folder.check(&files, "", expect![[r#"
        error: cannot read `missing.eld`: no such file or directory
        error: `folder.eld` is a folder with no `.eld` files
        error: cannot read `utf16.eld`: line 1 is not UTF-8 text; if the file is UTF-16 or Latin-1, save it as UTF-8
        error: cannot read `no-mark.eld`: line 1 is not UTF-8 text; if the file is UTF-16 or Latin-1, save it as UTF-8
        error: cannot read `latin1.eld`: line 2 is not UTF-8 text; if the file is UTF-16 or Latin-1, save it as UTF-8
        [exit 2]
    "#]]);

    for command in [&["run"][..], &["show", "cst"], &["test"], &[]] {
        for file in &files[1..] {
            let outcome = folder.run(&[command, &[file]].concat());
            assert!(
                outcome.code == 2 && outcome.stderr.contains(file),
                "{command:?} {file}"
            );
        }
    }
}

#[test]
fn a_source_past_the_size_limit_is_refused() {
    let folder = Folder::new();
    File::create(folder.path("a.eld"))
        .unwrap()
        .set_len((64 << 20) + 1)
        .unwrap();
    folder.check(
        &["run", "a.eld"],
        "",
        expect![[r#"
        error: cannot read `a.eld`: it is larger than the limit of 64 MiB
        [exit 2]
    "#]],
    );
}

#[test]
fn an_unreadable_module_is_blamed_on_its_import() {
    let folder = Folder::with_script("use menu::*").with("menu.eld", b"# caf\xe9");
    folder.check(&["run", "a.eld"], "", expect![[r#"
        error[E0205]: cannot load `menu.eld`
         --> a.eld:1:5
          |
        1 | use menu::*
          |     ^^^^ cannot read `menu.eld`: line 1 is not UTF-8 text; if the file is UTF-16 or Latin-1, save it as UTF-8
        [exit 1]
    "#]]);
}

#[test]
fn a_file_from_windows_works_like_any_other() {
    let text = "\u{feff}let é = \"\"\"\r\n\ta\r\n\tb\r\n\t\"\"\"\r\nprint(é.len())\r\n\tprint(é.len() / 0)";
    let folder = Folder::new().with("ü ü.eld", text);
    folder.check(
        &["ü ü.eld"],
        "",
        expect![[r#"
        3
        error[E0603]: division by zero
         --> ü ü.eld:6:8
          |
        6 |     print(é.len() / 0)
          |           ^^^^^^^^^^^
        [exit 1]
    "#]],
    );
    assert_eq!(folder.pipe(&["-q"], text).stdout, "3\n");
}

#[test]
fn every_line_ending_means_the_same() {
    let text = "# a comment\nlet a = \"\"\"\n  b\n\n   c\n  \"\"\"\nprint([a])\n";
    for ending in ["\n", "\r\n", "\r"] {
        let outcome = Folder::with_script(text.replace('\n', ending)).run(&["a.eld"]);
        assert_eq!(outcome.stdout, "[\"b\\n\\n c\"]\n");
    }
}

#[cfg(unix)]
#[test]
fn a_script_behind_a_link_finds_modules_beside_the_link_and_then_beside_itself() {
    let tool = "use near\nuse far\npub fn id() -> Int { 1 }\nprint((near::name, far::name()))";
    let folder = Folder::new()
        .with("src/tool.eld", tool)
        .with("src/near.eld", "pub let name = \"src\"")
        .with("bin/near.eld", "pub let name = \"bin\"")
        // The script is not run again for this import.
        .with(
            "src/far.eld",
            "use tool\npub fn name() -> Int { tool::id() }",
        );
    std::os::unix::fs::symlink("../src/tool.eld", folder.path("bin/run")).unwrap();
    folder.check(
        &["bin/run"],
        "",
        expect![[r#"
        ("bin", 1)
    "#]],
    );
    folder.check(&["check", "bin/run"], "", expect![""]);
}

/// Commands that print, each with its input.
const PRINTERS: &[&[&str]] = &[
    &["run", "a.eld"],
    &["eval", "1"],
    &["show", "cst", "a.eld"],
    &["show", "hir", "a.eld", "--format", "dot"],
    &["check", "a.eld", "--format", "json"],
    &["test", "a.eld"],
    &["explain"],
    &["completions", "bash"],
    &["--help"],
    &[],
];

fn print_into(stdout: impl Fn() -> std::process::Stdio) -> Vec<(Option<i32>, String)> {
    let folder = Folder::with_script("loop { print(1) }");
    let run = |args: &&[&str]| {
        let stdin = File::open(folder.path("a.eld")).unwrap();
        let output = folder
            .command(args)
            .stdin(stdin)
            .stdout(stdout())
            .output()
            .unwrap();
        (
            output.status.code(),
            String::from_utf8(output.stderr).unwrap(),
        )
    };
    PRINTERS.iter().map(run).collect()
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    // A pipe's reader could live on for a moment in a child that another test is starting.
    let (reader, mut writer) = io::pipe().unwrap();
    drop(reader);
    while io::Write::write(&mut writer, b"x").is_ok() {}

    let outcomes = print_into(|| writer.try_clone().unwrap().into());
    assert_eq!(outcomes, vec![(Some(141), String::new()); PRINTERS.len()]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_of_every_command() {
    let outcomes = print_into(|| File::create("/dev/full").unwrap().into());
    let message = "error: cannot write the output: no space left on device\n".to_owned();
    assert_eq!(outcomes, vec![(Some(1), message); PRINTERS.len()]);

    let folder = Folder::with_script("oops");
    let mut command = folder.command(&["a.eld"]);
    let status = command.stderr(File::create("/dev/full").unwrap()).status();
    assert_eq!(status.unwrap().code(), Some(1));
}
