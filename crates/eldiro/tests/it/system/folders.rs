//! Trees with links, odd names and folders that cannot be read.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};

use expect_test::{Expect, expect};

use crate::support::Folder;

/// A `tree` with links that lead out of it, to `kept`.
fn with_links() -> Folder {
    let folder = Folder::new().with("tree/file", "abc").with("kept/a", "a");
    for (link, target) in [
        ("tree/to-file", "../kept/a"),
        ("tree/to-folder", "../kept"),
        ("tree/to-itself", "."),
        ("tree/to-nothing", "nothing"),
    ] {
        symlink(target, folder.path(link)).unwrap();
    }
    folder
}

fn check(folder: &Folder, code: &str, expect: Expect) {
    folder.check(&["eval", &format!("use std::fs\n{code}")], "", expect);
}

#[test]
fn a_walk_enters_no_link_but_the_one_that_it_is_given() {
    let code = r#"for path in fs::walk("./tree/")?.chain(fs::walk("tree/to-folder")?) {
        let it = fs::metadata(path)?
        print((path, it.size, it.is_file, it.is_dir, it.is_link))
    }"#;
    check(
        &with_links(),
        code,
        expect![[r#"
        ("./tree/file", 3, true, false, false)
        ("./tree/to-file", 1, true, false, true)
        ("./tree/to-nothing", 7, false, false, true)
        ("tree/to-folder/a", 1, true, false, false)
    "#]],
    );
}

#[test]
fn a_walk_shows_the_files_in_a_folder_whose_name_is_not_utf_8() {
    let folder = Folder::new().with("tree/z", "");
    let odd = folder.path("tree").join(OsStr::from_bytes(b"caf\xe9"));
    fs::create_dir(&odd).unwrap();
    fs::write(odd.join("a"), "").unwrap();
    check(
        &folder,
        "fs::walk(\"tree\")?.to_list()",
        expect![[r#"
        ["tree/caf�/a", "tree/z"]
    "#]],
    );
}

#[test]
fn a_long_walk_keeps_its_order_and_names_a_folder_that_it_cannot_read() {
    let folder = (100..700).fold(Folder::new(), |it, n| it.with(&format!("t/{n}"), ""));
    let code = r#"fs::create_dir("t/gone")?
let mut next = 100
for path in fs::walk("t")? {
    assert_eq(path, f"t/{next}")
    if next == 100 { fs::remove("t/gone")? }
    if next == 699 { print("all") }
    next += 1
}"#;
    check(
        &folder,
        code,
        expect![[r#"
        all
        error[E0601]: cannot list `t/gone`: No such file or directory (os error 2)
         --> <eval>:4:1
          |
        4 | / for path in fs::walk("t")? {
        5 | |     assert_eq(path, f"t/{next}")
        6 | |     if next == 100 { fs::remove("t/gone")? }
        7 | |     if next == 699 { print("all") }
        8 | |     next += 1
        9 | | }
          | |_^
        [exit 1]
    "#]],
    );
}

#[test]
fn removing_follows_no_link() {
    let folder = with_links();
    symlink("kept", folder.path("one")).unwrap();
    symlink("kept", folder.path("two")).unwrap();
    symlink("kept", folder.path("three")).unwrap();
    let code = r#"for path in ["tree", "one", "two/"] { fs::remove_all(path)? }
fs::remove("three")?
(fs::list(".")?, fs::list("kept")?)"#;
    check(
        &folder,
        code,
        expect![[r#"
        ([".stdin", "kept"], ["a"])
    "#]],
    );
}

#[test]
fn a_copy_onto_the_same_file_loses_nothing() {
    let folder = with_links();
    fs::hard_link(folder.path("kept/a"), folder.path("hard")).unwrap();
    let code = r#"for to in ["kept/a", "hard", "tree/to-file"] { print(fs::copy("kept/a", to)) }"#;
    check(
        &folder,
        code,
        expect![[r#"
        Err("cannot copy `kept/a` to `kept/a`: they are the same file")
        Err("cannot copy `kept/a` to `hard`: they are the same file")
        Err("cannot copy `kept/a` to `tree/to-file`: they are the same file")
    "#]],
    );
    assert_eq!(folder.read("kept/a"), "a");
}

#[test]
fn a_copy_and_a_temporary_folder_are_not_open_to_others() {
    let folder = Folder::new().with("tool", "");
    fs::set_permissions(folder.path("tool"), PermissionsExt::from_mode(0o700)).unwrap();
    let code = "use std::fs; fs::copy(\"tool\", \"copy\")?; fs::temp_dir()?";
    let mut command = folder.command(&["eval", code]);
    let made = super::headline(command.env("TMPDIR", folder.path("")));
    for path in ["copy", &made] {
        let mode = folder.path(path).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o700);
    }
}

#[test]
fn an_error_names_the_path_and_changes_nothing() {
    let folder = Folder::new().with("full/a", "a");
    let code = r#"for message in [
    fs::read_bytes("full").unwrap_err(),
    fs::lines("full").unwrap_err(),
    fs::walk("full/a").unwrap_err(),
    fs::metadata("none").unwrap_err(),
    fs::create_dir("full/a").unwrap_err(),
    fs::remove("full").unwrap_err(),
    fs::remove_all("none").unwrap_err(),
    fs::remove_all("full/..").unwrap_err(),
    fs::remove_all("").unwrap_err(),
    fs::rename("none", "full/a").unwrap_err(),
    fs::rename("full/a", "none/a").unwrap_err(),
    fs::copy("full/a", "none/a").unwrap_err(),
    fs::copy("none", "full/a").unwrap_err(),
    fs::copy("full", "full/a").unwrap_err(),
    fs::File::create("none/a").unwrap_err(),
] { print(message) }"#;
    check(
        &folder,
        code,
        expect![[r#"
            cannot read `full`: Is a directory (os error 21)
            cannot read `full`: is a directory
            cannot list `full/a`: Not a directory (os error 20)
            cannot look at `none`: No such file or directory (os error 2)
            cannot create `full/a`: File exists (os error 17)
            cannot remove `full`: Directory not empty (os error 39)
            cannot remove `none`: No such file or directory (os error 2)
            cannot remove `full/..`: the path does not end with a name
            cannot remove ``: the path does not end with a name
            cannot rename `none` to `full/a`: No such file or directory (os error 2)
            cannot rename `full/a` to `none/a`: the folder of the new path does not exist
            cannot copy `full/a` to `none/a`: cannot write the copy: No such file or directory (os error 2)
            cannot copy `none` to `full/a`: cannot read the original: No such file or directory (os error 2)
            cannot copy `full` to `full/a`: cannot read the original: is a directory
            cannot write `none/a`: No such file or directory (os error 2)
        "#]],
    );
    assert_eq!(folder.read("full/a"), "a");
}
