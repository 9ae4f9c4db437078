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
    use std::fs;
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
