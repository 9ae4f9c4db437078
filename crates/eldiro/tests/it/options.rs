//! `env::options`, on a real command line.

use expect_test::{Expect, expect};

use crate::support::Folder;

const SCRIPT: &str = r#"
enum By { Day, LongWeek }

## Counts things.
struct Options {
    ## How many
    ## to list.
    top: Int = -1
    name: String
    dry_run: Bool
    color: Bool = true
    by: By = By::Day
    scale: Option<Float>
    label: String = "a" + "b"
}

let parsed: Result<(Options, List<String>), String> = std::env::options()
match parsed {
    Ok(parsed) => print(parsed)
    Err(usage) => print(if usage.starts_with("usage") { usage } else { usage.lines()[0] })
}
"#;

/// Runs the script on each line of arguments.
fn check(lines: &[&str], expect: Expect) {
    let folder = Folder::with_script(SCRIPT);
    let run = |line: &&str| {
        let args = ["run", "a.eld"].into_iter().chain(line.split_whitespace());
        let outcome = folder.run(&Vec::from_iter(args));
        outcome.stdout + &outcome.stderr
    };
    expect.assert_eq(&lines.iter().map(run).collect::<String>());
}

#[test]
fn options_and_other_arguments_come_in_any_order() {
    check(
        &[
            "--name x",
            "a --top 5 --dry-run b --name=--é=1 --by long-week --scale -2 --color=false",
            "--name= --dry_run --label=-h2 - -5 -- --top --help",
        ],
        expect![[r#"
            (Options { top: -1, name: "x", dry_run: false, color: true, by: Day, scale: None, label: "ab" }, [])
            (Options { top: 5, name: "--é=1", dry_run: true, color: false, by: LongWeek, scale: Some(-2.0), label: "ab" }, ["a", "b"])
            (Options { top: -1, name: "", dry_run: true, color: true, by: Day, scale: None, label: "-h2" }, ["-", "-5", "--top", "--help"])
        "#]],
    );
}

#[test]
fn a_mistake_names_its_cause() {
    check(
        &[
            "",
            "--name x --tpo 5",
            "--name x -t",
            "--name -v",
            "--name x --top",
            "--name x --top five",
            "--name x --by year",
            "--name x --dry-run=yes",
            "--name x --name y",
        ],
        expect![[r#"
            `--name` is required
            there is no option "--tpo"
            there is no option "-t"
            `--name` needs a value; write `--name=…` if that starts with `-`
            `--top` needs a value; write `--top=…` if that starts with `-`
            `--top`: expected a whole number (`Int`), found "five"
            `--by`: expected one of Day, LongWeek (`By`), found "year"
            `--dry-run`: expected true or false (`Bool`), found "yes"
            `--name` is given twice
        "#]],
    );
}

#[test]
fn help_comes_before_any_mistake() {
    check(
        &["--top five --help"],
        expect![[r#"
        usage: [OPTIONS] [ARGUMENTS]

        Counts things.

          --top INT          How many to list. (default: -1)
          --name STRING      (required)
          --dry-run
          --color[=false]    (default: true)
          --by Day|LongWeek  (default: Day)
          --scale FLOAT
          --label STRING
    "#]],
    );
}
