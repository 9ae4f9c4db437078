//! The scripts in `examples`, run as a user runs them.

use expect_test::{Expect, expect};

use crate::support::{Folder, Outcome, engines};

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
        "duplicates.eld",
        "json_query.eld",
        "log_report.eld",
        "lox/main.eld",
        "ray_tracer.eld",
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
fn csv_summary_does_not_mind_how_a_file_was_saved() {
    let clean = "city,price\nOslo,1\nBern,2\nOslo,4\n";
    for text in [
        clean.into(),
        clean.replace('\n', "\r"),
        clean.replace(',', ";").replace('\n', "\r\n"),
        "city,price,note\nOslo,1,\nBern,2,late\nOslo,4,".into(),
        format!("Sales in March\n\n{clean}"),
        format!("Sales in March,\n,\n{clean},\n"),
    ] {
        check(
            csv_summary(&text, &["--by", "city"]),
            0,
            expect![[r#"
                city  rows  price
                Oslo     2   5.00
                Bern     1   2.00
            "#]],
        );
    }
}

#[test]
fn csv_summary_asks_before_it_takes_a_comma_for_a_point() {
    let text = "city;price\nOslo;1,5\nOslo;2,25\n";
    assert!(csv_summary(text, &[]).stderr.contains("--decimal-comma"));
    let totals = csv_summary(text, &["--by", "city", "--decimal-comma"]);
    assert_eq!(totals.stdout, "city  rows  price\nOslo     2   3.75\n");
}

#[test]
fn csv_summary_names_what_is_wrong() {
    check_failure(
        csv_summary(SALES, &["--by", "town"]),
        1,
        "no column \"town\"",
    );
    check_failure(csv_summary("a,b\n1", &[]), 1, "line 2 has only 1 of");
    check_failure(csv_summary("a,b\n1,2\n1,2,3", &[]), 1, "line 3 has 3 cells");
    check_failure(
        csv_summary("a\n\"1", &[]),
        1,
        "line 2: a quote is never closed",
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

const LOG: &[u8] = b"\
192.0.2.1 - - [09/Mar/2024:23:30:00 -0100] \"GET /docs?page=2 HTTP/1.1\" 200 500\r\n\
192.0.2.2 - - [09/Mar/2024:12:00:00 +0000] \"GET /docs HTTP/1.1\" 304 -\r\n\
the server restarts\r\n\
\r\n\
192.0.2.3 - - [10/Mar/2024:08:00:00 +0000] \"GET /caf\xe9 HTTP/1.1\" 404 20\r\n\
192.0.2.1 - - [11/Mar/2024:00:00:00 +0000] \"POST /login HTTP/1.1\" 500 7 \"-\" \"curl/8.5\"";

fn log_report(args: &[&str]) -> Outcome {
    let folder = Folder::new().with("access.log", LOG);
    run(folder, "log_report.eld", args, "")
}

#[test]
fn log_report_totals_each_day_in_utc() {
    let outcome = log_report(&["access.log"]);
    assert_eq!(outcome.stderr, "access.log:3: not a request\n");
    expect![[r#"
        day             requests  errors         bytes
        Sat 2024-03-09         1       0             0
        Sun 2024-03-10         2       1           520
        Mon 2024-03-11         1       1             7

        requests  page
               2  /docs
               1  /caf�
               1  /login
    "#]]
    .assert_eq(&outcome.stdout);
}

#[test]
fn log_report_takes_typed_options() {
    let args = "--since 2024-03-10 access.log --until=2024-03-10 --top 1 access.log";
    expect![[r#"
        day             requests  errors         bytes
        Sun 2024-03-10         4       2          1040

        requests  page
               2  /caf�
    "#]]
    .assert_eq(&log_report(&Vec::from_iter(args.split(' '))).stdout);
}

#[test]
fn log_report_names_what_is_wrong() {
    check_failure(log_report(&["--top", "many"]), 1, "many");
    check_failure(log_report(&["--since", "2023-02-29"]), 1, "2023-02-29");
    check_failure(log_report(&["--help"]), 1, "--until");
    check_failure(log_report(&[]), 1, "name a log file");
    check_failure(log_report(&["gone.log"]), 1, "`gone.log`");
}

fn duplicates(args: &[&str]) -> Outcome {
    let folder = Folder::new()
        .with("home/a.png", b"\x89PNG\xff\0")
        .with("home/old/a copy.png", b"\x89PNG\xff\0")
        .with("home/same size.png", b"\x89PNG\xfe\0")
        .with("home/note", "hi")
        .with("home/old/note", "hi")
        .with("home/old/older/note", "hi")
        .with("home/empty", "")
        .with("home/old/empty", "");
    #[cfg(unix)]
    std::os::unix::fs::symlink("a.png", folder.path("home/link")).unwrap();
    let mut outcome = run(folder, "duplicates.eld", args, "");
    outcome.stdout = outcome.stdout.replace(std::path::MAIN_SEPARATOR, "/");
    outcome
}

#[test]
fn duplicates_groups_files_by_their_contents() {
    check(
        duplicates(&["home"]),
        0,
        expect![[r#"
            2 copies of 6 bytes
              home/a.png
              home/old/a copy.png
            3 copies of 2 bytes
              home/note
              home/old/note
              home/old/older/note
            10 bytes could be freed
        "#]],
    );
    check(
        duplicates(&["home", "--min-size", "7"]),
        0,
        expect![[r#"
            0 bytes could be freed
        "#]],
    );
    check_failure(duplicates(&["away"]), 1, "`away`");
}

#[test]
fn ray_tracer_draws_the_scene_on_every_engine() {
    let script = format!("{EXAMPLES}/ray_tracer.eld");
    for engine in engines() {
        let folder = Folder::new();
        let args = [
            "run",
            "--engine",
            engine,
            &script,
            "--width=32",
            "--height=18",
            "a.ppm",
        ];
        check(folder.run(&args), 0, expect![""]);

        let image = std::fs::read(folder.path("a.ppm")).unwrap();
        let pixels = image.strip_prefix(b"P6\n32 18\n255\n").unwrap();
        assert_eq!(pixels.len(), 32 * 18 * 3);
        let pixel = |column: usize, row: usize| &pixels[(row * 32 + column) * 3..][..3];
        assert_eq!(pixel(16, 0), [174, 197, 255], "the sky");
        assert_eq!(pixel(8, 8), [171, 101, 125], "the red ball");
        assert_eq!(pixel(16, 8), [159, 183, 239], "the mirror");
        assert_eq!(pixel(23, 8), [98, 124, 220], "the blue ball");
        assert_eq!(pixel(16, 17), [113, 179, 142], "the ground");
        assert_eq!(pixel(25, 13), [39, 62, 50], "a shadow");
    }
}

#[test]
fn ray_tracer_reports_a_failed_write() {
    let args = ["--width=1", "--height=1", "gone/a.ppm"];
    let outcome = run(Folder::new(), "ray_tracer.eld", &args, "");
    check_failure(outcome, 1, "`gone/a.ppm`");
}
