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
            "--name= --dry_run --label -h2 - -5 -- --top --help",
        ],
        expect![[]],
    );
}

#[test]
fn a_mistake_names_its_cause() {
    check(
        &[
            "",
            "--name x --tpo 5",
            "--name x -t",
            "--name --top 5",
            "--name x --top",
            "--name x --top five",
            "--name x --by year",
            "--name x --dry-run=yes",
            "--name x --name y",
        ],
        expect![[]],
    );
}

#[test]
fn help_comes_before_any_mistake() {
    check(&["--top five --help"], expect![[]]);
}
