//! What a script is told about something that is missing or malformed: the thing, and the place.

use expect_test::{Expect, expect};

use crate::support::{Folder, engines};

/// Compares the message and its place, on every engine.
fn check(script: &str, expect: Expect) {
    for engine in engines() {
        let outcome = Folder::with_script(script).run(&["run", "--engine", engine, "a.eld"]);
        assert_eq!(outcome.code, 1);
        let lines: Vec<_> = outcome.stderr.lines().take(2).map(str::trim).collect();
        expect.assert_eq(&lines.join(" "));
    }
}

#[test]
fn a_missing_module() {
    check(
        "use geometry::shapes",
        expect!["error[E0205]: cannot find module `geometry` --> a.eld:1:5"],
    );
}

#[test]
fn a_missing_file() {
    check(
        "use std::fs\nfs::read(\"notes.txt\")?",
        expect![
            "error[E0601]: cannot read `notes.txt`: No such file or directory (os error 2) --> a.eld:2:1"
        ],
    );
}

#[test]
fn a_missing_key() {
    check(
        "let ages = [\"a\": 1]\nprint(ages[\"b\"])",
        expect![[r#"error[E0601]: the map has no key "b" --> a.eld:2:7"#]],
    );
}

#[test]
fn a_bad_index() {
    check(
        "let items = [1]\nitems[3] = 2",
        expect!["error[E0605]: index 3 is out of range for a list of length 1 --> a.eld:2:1"],
    );
}

#[test]
fn invalid_json() {
    check(
        "use std::json\njson::parse(\"[1,\\n 2,, 3]\")?",
        expect!["error[E0601]: invalid JSON: expected value at line 2 column 4 --> a.eld:2:1"],
    );
}

#[test]
fn an_invalid_regex() {
    check(
        "use std::regex::Regex\nRegex::new(\"a(b\")?",
        expect!["error[E0601]: invalid regex `a(b`: unclosed group at character 2 --> a.eld:2:1"],
    );
}
