use std::fs;

use expect_test::expect;

use crate::support::Folder;

#[test]
fn it_rewrites_the_scripts_under_a_folder() {
    let folder = Folder::with_script("1+1")
        .with("lib/b.eld", "f( 2 )")
        .with("c.txt", "1+1");
    folder.check(&["fmt", "."], "", expect![""]);
    let texts = ["a.eld", "lib/b.eld", "c.txt"].map(|name| folder.read(name));
    assert_eq!(texts, ["1 + 1\n", "f(2)\n", "1+1"]);
    folder.check(&["fmt", "--check", "."], "", expect![""]);
}

#[test]
fn check_lists_what_would_change_and_changes_nothing() {
    let folder = Folder::with_script("1+1").with("b.eld", "1 + 1\n");
    folder.check(
        &["fmt", "--check", "a.eld", "b.eld"],
        "",
        expect![[r#"
        a.eld
        [exit 1]
    "#]],
    );
    assert_eq!(folder.read("a.eld"), "1+1");
}

#[test]
fn a_dash_filters_standard_input() {
    Folder::new().check(
        &["fmt", "-"],
        "1+1",
        expect![[r#"
        1 + 1
    "#]],
    );
    Folder::new().check(
        &["fmt", "--check", "-"],
        "1+1",
        expect![[r#"
        <stdin>
        [exit 1]
    "#]],
    );
    let broken = Folder::new().pipe(&["fmt", "-"], "1+");
    assert_eq!((broken.stdout.as_str(), broken.code), ("", 1));
}

#[test]
fn a_broken_file_is_left_alone_and_the_others_are_formatted() {
    let folder = Folder::with_script("f( 1").with("b.eld", "1+1");
    folder.check(
        &["fmt", "a.eld", "b.eld"],
        "",
        expect![[r#"
        error[E0102]: this `(` is never closed
         --> a.eld:1:2
          |
        1 | f( 1
          |  ^  - expected `)` by here
        [exit 1]
    "#]],
    );
    assert_eq!(
        [folder.read("a.eld"), folder.read("b.eld")],
        ["f( 1", "1 + 1\n"]
    );
}

#[test]
fn a_missing_file_is_named_and_the_others_are_formatted() {
    let folder = Folder::with_script("1+1");
    folder.check(
        &["fmt", "gone.eld", "a.eld"],
        "",
        expect![[r#"
        error: cannot read `gone.eld`: no such file or directory
        [exit 2]
    "#]],
    );
    assert_eq!(folder.read("a.eld"), "1 + 1\n");
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with_script("1+1");
    fs::set_permissions(folder.path("a.eld"), fs::Permissions::from_mode(0o751)).unwrap();
    symlink("a.eld", folder.path("link.eld")).unwrap();
    folder.check(&["fmt", "link.eld"], "", expect![""]);

    assert_eq!(folder.read("a.eld"), "1 + 1\n");
    assert!(folder.path("link.eld").is_symlink());
    let mode = fs::metadata(folder.path("a.eld"))
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o777, 0o751);
}

#[test]
fn a_read_only_file_is_refused() {
    let folder = Folder::with_script("1+1").with("b.eld", "2+2");
    let mut permissions = fs::metadata(folder.path("a.eld")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("a.eld"), permissions).unwrap();
    folder.check(
        &["fmt", "."],
        "",
        expect![[r#"
        error: cannot write `a.eld`: it is read-only
        [exit 2]
    "#]],
    );
    assert_eq!(
        [folder.read("a.eld"), folder.read("b.eld")],
        ["1+1", "2 + 2\n"]
    );
}

#[test]
fn every_name_of_a_file_gets_the_new_text() {
    for (text, formatted) in [("1+1", "1 + 1\n"), ("f(   1,   )\n\n", "f(1)\n")] {
        let folder = Folder::new().with("src/a.eld", text);
        fs::hard_link(folder.path("src/a.eld"), folder.path("b.eld")).unwrap();
        folder.check(&["fmt", "src"], "", expect![""]);
        assert_eq!(
            [folder.read("src/a.eld"), folder.read("b.eld")],
            [formatted; 2]
        );
        assert_eq!(fs::read_dir(folder.path("src")).unwrap().count(), 1);
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_file_whole() {
    let text = "1+1\n".repeat(1_000);
    let folder = Folder::with_script(&text).with("b.eld", &text);
    fs::hard_link(folder.path("b.eld"), folder.path("c.eld")).unwrap();
    // No file may grow past one block.
    let script = r#"trap '' XFSZ; ulimit -f 1; "$0" fmt a.eld b.eld"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_eldiro")]);
    let output = shell.current_dir(folder.path("")).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(
        [folder.read("a.eld"), folder.read("b.eld")],
        [text.as_str(); 2]
    );
}
