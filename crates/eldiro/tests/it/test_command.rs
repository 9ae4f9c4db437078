use expect_test::expect;

use crate::support::Folder;

const TESTS: &str = r#"let seen = [0]
test "one push" { seen.push(1); print("quiet"); assert_eq(seen, [0, 1]) }
test "another push" { seen.push(2); assert_eq(seen, [0, 2]) }
test "wrong sum" {
    print("adding")
    assert_eq(1 + 1, 3)
}
"#;

#[test]
fn each_test_has_fresh_state_and_a_failure_shows_both_values() {
    Folder::with_script(TESTS).check(
        &["test", "a.eld"],
        "",
        expect![[r#"
            ok     a.eld: one push
            ok     a.eld: another push
            FAILED a.eld: wrong sum
              | adding
            error[E0601]: assertion failed: 2 != 3
             --> a.eld:6:5
              |
            6 |     assert_eq(1 + 1, 3)
              |     ^^^^^^^^^^^^^^^^^^^

            2 passed, 1 failed
            [exit 1]
        "#]],
    );
}

#[test]
fn a_filter_picks_tests_by_name() {
    Folder::with_script(TESTS).check(
        &["test", "a.eld", "--filter", "push"],
        "",
        expect![[r#"
        ok     a.eld: one push
        ok     a.eld: another push
        1 filtered out
        2 passed, 0 failed
    "#]],
    );
}

#[test]
fn a_folder_is_searched_for_files_with_tests() {
    let folder = Folder::new()
        .with("main.eld", "panic(\"a script without tests is not run\")")
        .with(
            "util.eld",
            "pub fn two() { 2 }\ntest \"two\" { assert_eq(two(), 2) }",
        )
        .with(
            "deep/er.eld",
            "use util\ntest \"import\" { assert_eq(util::two(), 2) }",
        )
        .with(".hidden/x.eld", "test \"no\" { assert(false) }");
    folder.check(
        &["test"],
        "",
        expect![[r#"
        ok     deep/er.eld: import
        ok     util.eld: two
        2 passed, 0 failed
    "#]],
    );
}

#[test]
fn an_exit_or_a_broken_file_is_a_failure_and_the_rest_still_run() {
    let folder = Folder::with_script("test \"broken\" { oops }").with(
        "b.eld",
        "use std::process\ntest \"exits\" { process::exit(0) }\ntest \"fine\" {}",
    );
    folder.check(
        &["test", "a.eld", "b.eld"],
        "",
        expect![[r#"
            error[E0201]: unknown name `oops`
             --> a.eld:1:17
              |
            1 | test "broken" { oops }
              |                 ^^^^ not found in this scope
            FAILED b.eld: exits
            error: `exit(0)` was called before the test ended

            ok     b.eld: fine
            1 file did not compile
            1 passed, 1 failed
            [exit 1]
        "#]],
    );
}

#[test]
fn a_script_can_tell_that_it_is_being_tested() {
    let script = "if !std::env::is_testing() { panic(\"at work\") }\ntest \"idle\" {}";
    let folder = Folder::with_script(script);
    assert_eq!(folder.run(&["test"]).code, 0);
    assert!(folder.run(&["run", "a.eld"]).stderr.contains("at work"));
}
