//! The scripts in `examples`, run as a user runs them.

use expect_test::{Expect, expect};

use crate::support::{Folder, Outcome};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

fn run(folder: Folder, script: &str, args: &[&str], stdin: &str) -> Outcome {
    let script = format!("{EXAMPLES}/{script}");
    folder.pipe(&[&["run", &script], args].concat(), stdin)
}

fn check(outcome: Outcome, code: i32, expect: Expect) {
    assert_eq!((outcome.stderr.as_str(), outcome.code), ("", code));
    expect.assert_eq(&outcome.stdout);
}

fn check_failure(outcome: Outcome, code: i32, message: &str) {
    assert!(outcome.stderr.contains(message), "{}", outcome.stderr);
    assert_eq!(outcome.code, code);
}

#[test]
fn they_are_formatted_and_free_of_warnings() {
    let library = concat!(env!("CARGO_MANIFEST_DIR"), "/../library/eld");
    check(
        Folder::new().run(&["fmt", "--check", EXAMPLES, library]),
        0,
        expect![""],
    );
    for script in [
        "csv_summary.eld",
        "diff.eld",
        "json_query.eld",
        "lox/main.eld",
    ] {
        let script = format!("{EXAMPLES}/{script}");
        check(Folder::new().run(&["check", &script]), 0, expect![""]);
    }
}

fn diff(old: &str, new: &str) -> Outcome {
    let folder = Folder::new().with("old", old).with("new", new);
    run(folder, "diff.eld", &["old", "new"], "")
}

#[test]
fn diff_groups_changes_that_are_close() {
    let lines = |letters: &str| letters.chars().flat_map(|c| [c, '\n']).collect::<String>();
    let (old, new) = (lines("abcdefghijklmnop"), lines("aBcefghijklmnopé"));
    check(
        diff(&old, &new),
        1,
        expect![[r#"
        --- old
        +++ new
        @@ -1,7 +1,6 @@
         a
        -b
        +B
         c
        -d
         e
         f
         g
        @@ -14,3 +13,4 @@
         n
         o
         p
        +é
    "#]],
    );
    check(
        diff("", "one\n"),
        1,
        expect![[r#"
        --- old
        +++ new
        @@ -0,0 +1 @@
        +one
    "#]],
    );
}

#[test]
fn diff_does_not_mind_how_a_file_was_saved() {
    check(diff("\u{feff}a\r\nb", "a\nb\n"), 0, expect![""]);
}

#[test]
fn diff_names_a_missing_file() {
    check_failure(
        run(Folder::new(), "diff.eld", &["a", "b"], ""),
        2,
        "cannot read `a`",
    );
}

const SALES: &str = "\u{feff}city,item,price\r\n\
    Zürich,\"tea, \"\"green\"\"\",4.5\r\n\
    Oslo,\"rye\r\nbread\",\r\n\
    Zürich,milk,2\r\n\
    \r\n\
    Oslo,milk,30";

fn csv_summary(text: &str, args: &[&str]) -> Outcome {
    let args = [&["sales.csv"], args].concat();
    run(
        Folder::new().with("sales.csv", text),
        "csv_summary.eld",
        &args,
        "",
    )
}

#[test]
fn csv_summary_describes_and_totals() {
    check(
        csv_summary(SALES, &[]),
        0,
        expect![[r#"
        column  filled  values
        city         4  2 distinct: "Zürich" ×2, "Oslo" ×2
        item         4  3 distinct: "milk" ×2, "tea, \"green\"" ×1, "rye\nbread" ×1
        price        3  from 2.0 to 30.0, mean 12.17, median 4.50
    "#]],
    );
    check(
        csv_summary(SALES, &["--by", "city"]),
        0,
        expect![[r#"
        city    rows  price
        Zürich     2   6.50
        Oslo       2  30.00
    "#]],
    );
}

#[test]
fn csv_summary_takes_semicolons_and_tabs() {
    let summary = |separator| csv_summary(&"a,b\nx,1".replace(',', separator), &[]).stdout;
    assert_eq!([summary(";"), summary("\t")], [summary(","), summary(",")]);
}

#[test]
fn csv_summary_names_what_is_wrong() {
    check_failure(
        csv_summary(SALES, &["--by", "town"]),
        1,
        "no column \"town\"",
    );
    check_failure(csv_summary("a,b\n1", &[]), 1, "record 2 has 1 cells");
    check_failure(
        csv_summary("a\n\"1", &[]),
        1,
        "record 2 has an unclosed quote",
    );
    check_failure(csv_summary("", &[]), 1, "sales.csv is empty");
}

fn json_query(query: &str) -> Outcome {
    let users = r#"{"users": [{"name": "Zoë", "age": 17.5}, {"name": "a|b", "age": 40}]}"#;
    run(Folder::new(), "json_query.eld", &[query], users)
}

#[test]
fn json_query_picks_values() {
    let check = |query, expected: Expect| expected.assert_eq(json_query(query).stdout.trim_end());
    check(
        ".users[] | select(.age < 18) | .name",
        expect![[r#""Zoë""#]],
    );
    check(r#".users[] | select(.name == "a|b") | .age"#, expect!["40"]);
    check(".users[-1] | keys | length", expect!["2"]);
    check(".users[5].name", expect!["null"]);
}

#[test]
fn json_query_names_what_is_wrong() {
    check_failure(json_query(".users.name"), 1, "a list has no field `name`");
    check_failure(json_query(".users[x]"), 1, "at `[x]`");
    check_failure(
        run(Folder::new(), "json_query.eld", &["."], "{\n,"),
        1,
        "line 2 column 1",
    );
}
