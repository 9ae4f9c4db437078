//! `eldiro debug` and `:debug`, with their commands from a pipe.

mod breakpoints;
mod endings;
mod modules;
mod repl;
mod stepping;
mod values;

use std::fs::File;

use expect_test::{Expect, expect};

use crate::support::Folder;

const SQUARES: &str = r"
fn square(n: Int) -> Int {
    let result = n * n
    result
}

let mut total = 0
for i in 1..=3 {
    total += square(i)
}
print(total)
";

/// Debugs a script, whose first line break is only there for the layout of the test.
fn check(script: &str, commands: &[&str], expect: Expect) {
    let folder = Folder::with_script(script.trim_start_matches('\n'));
    expect.assert_eq(&transcript(&folder, &["a.eld"], commands));
}

/// The answers, with each command that was read in its place.
///
/// A pipe shows no commands. So a wrong one, which changes nothing, goes before each, and its error
/// marks the place.
fn transcript(folder: &Folder, args: &[&str], commands: &[&str]) -> String {
    let stdin = String::from_iter(commands.iter().map(|it| format!("@\n{it}\n")));
    let mut text = folder.screen(&[&["debug"], args].concat(), &stdin);
    for command in commands {
        let mark = "error: there is no command `@`; `help` lists them";
        text = text.replacen(mark, format!("(debug) {command}").trim_end(), 1);
    }
    text
}

#[test]
fn a_wrong_command_says_what_is_right() {
    check(
        SQUARES,
        &[
            "frob",
            "nxet",
            "total + 1",
            "print",
            "locals all",
            "next twice",
            "step 0",
            "library maybe",
            "more",
            "up",
            "down",
            "frame 7",
            "continue",
        ],
        expect![[r#"
            stopped at a.eld:6 (start)
            6 | let mut total = 0
            (debug) frob
            error: there is no command `frob`; `help` lists them, and `print` shows a value
            (debug) nxet
            error: there is no command `nxet`; did you mean `next`?
            (debug) total + 1
            error: there is no command `total`; `help` lists them, and `print` shows a value
            (debug) print
            error: write it as `print EXPR`
            (debug) locals all
            error: write it as `locals`
            (debug) next twice
            error: write it as `next [N]`, where N is a number
            (debug) step 0
            error: the count must be 1 or more
            (debug) library maybe
            error: write it as `library on` or `library off`
            (debug) more
            error: there is no more to show; `more` follows `print` or `backtrace`
            (debug) up
            error: this is the outermost frame
            (debug) down
            error: this is the innermost frame
            (debug) frame 7
            error: there is no frame 7; the outermost is 0
            (debug) continue
            14
            the program has finished
        "#]],
    );
}

#[test]
fn commands_may_be_written_as_in_gdb_and_pdb() {
    check(
        SQUARES,
        &[
            "b square",
            "info b",
            "run",
            "where",
            "n # a comment",
            "",
            "info locals",
            "p(n + 1)",
            "u",
            "d",
            "del",
            "fin",
            ":q",
            "continue",
        ],
        expect![[r#"
            stopped at a.eld:6 (start)
            6 | let mut total = 0
            (debug) b square
            breakpoint 1 is at a.eld:2
            (debug) info b
            breakpoint 1 is at a.eld:2
            (debug) run
            stopped at a.eld:2, in `square` (breakpoint 1)
            2 |     let result = n * n
            (debug) where
            > #0 at a.eld:2, in `square`
              #1 at a.eld:8
            (debug) n # a comment
            stopped at a.eld:3, in `square` (step)
            3 |     result
            (debug)
            (debug) info locals
            n = 1: Int
            result = 1: Int
            (debug) p(n + 1)
            2: Int
            (debug) u
            #1 at a.eld:8
            8 |     total += square(i)
            (debug) d
            #0 at a.eld:3, in `square`
            3 |     result
            (debug) del
            breakpoint 1 is deleted
            (debug) fin
            returned 1: Int
            stopped at a.eld:8 (finish)
            8 |     total += square(i)
            (debug) :q
        "#]],
    );
}

#[test]
fn list_shows_the_stop_or_a_place_and_goes_on() {
    check(
        SQUARES,
        &[
            "list",
            "list",
            "next 2",
            "list .",
            "list square",
            "list a:10",
            "list 11",
            "list nothing",
        ],
        expect![[r#"
            stopped at a.eld:6 (start)
            6 | let mut total = 0
            (debug) list
               2 |     let result = n * n
               3 |     result
               4 | }
               5 |
            >  6 | let mut total = 0
               7 | for i in 1..=3 {
               8 |     total += square(i)
               9 | }
              10 | print(total)
            (debug) list
            error: that was the end of `a.eld`; `list .` goes back to the stop
            (debug) next 2
            stopped at a.eld:8 (step)
            8 |     total += square(i)
            (debug) list .
               4 | }
               5 |
               6 | let mut total = 0
               7 | for i in 1..=3 {
            >  8 |     total += square(i)
               9 | }
              10 | print(total)
            (debug) list square
               1 | fn square(n: Int) -> Int {
               2 |     let result = n * n
               3 |     result
               4 | }
               5 |
               6 | let mut total = 0
               7 | for i in 1..=3 {
            >  8 |     total += square(i)
               9 | }
              10 | print(total)
            (debug) list a:10
               6 | let mut total = 0
               7 | for i in 1..=3 {
            >  8 |     total += square(i)
               9 | }
              10 | print(total)
            (debug) list 11
            error: `a.eld` has only 10 lines
            (debug) list nothing
            error: the program has no function or test `nothing`, and calls none
        "#]],
    );
}

#[test]
fn help_fits_80_columns() {
    let help = Folder::with_script("1")
        .pipe(&["debug", "a.eld"], "help")
        .stdout;
    assert!(help.contains("print EXPR") && help.lines().all(|line| line.chars().count() < 80));
}

#[test]
fn answers_go_to_standard_output_and_errors_to_standard_error() {
    let folder = Folder::with_script("print(std::env::args())");
    let outcome = folder.pipe(&["debug", "a.eld", "x", "--test"], "frob\ncontinue");
    expect![[r#"
        stopped at a.eld:1 (start)
        1 | print(std::env::args())
        ["x", "--test"]
        the program has finished
    "#]]
    .assert_eq(&outcome.stdout);
    expect![[r#"
        error: there is no command `frob`; `help` lists them, and `print` shows a value
    "#]]
    .assert_eq(&outcome.stderr);
    assert_eq!(outcome.code, 0);
}

#[test]
fn other_line_endings_and_a_byte_order_mark_change_nothing() {
    let script = format!("let é = \"ü\"\t# accents{}", SQUARES.trim_end());
    let commands = "list\nbreak 3 if n == 2\ncontinue\nbacktrace\nprint é\nlist 11\ncontinue";
    let answers = |write: fn(&str) -> String| {
        Folder::with_script(write(&script)).screen(&["debug", "a.eld"], &write(commands))
    };
    let clean = answers(|text| format!("{text}\n"));
    expect![[r#"
        warning[W0201]: unused variable `é`
         --> a.eld:1:5
          |
        1 | let é = "ü"    # accents
          |     ^
          |
          = help: if that is intended, write `_é`
        stopped at a.eld:1 (start)
        1 | let é = "ü"	# accents
        >  1 | let é = "ü"	# accents
           2 | fn square(n: Int) -> Int {
           3 |     let result = n * n
           4 |     result
           5 | }
           6 |
           7 | let mut total = 0
           8 | for i in 1..=3 {
           9 |     total += square(i)
          10 | }
        breakpoint 1 is at a.eld:3, if n == 2
        stopped at a.eld:3, in `square` (breakpoint 1)
        3 |     let result = n * n
        > #0 at a.eld:3, in `square`
          #1 at a.eld:9
        "ü": String
           7 | let mut total = 0
           8 | for i in 1..=3 {
           9 |     total += square(i)
          10 | }
          11 | print(total)
        14
        the program has finished
    "#]]
    .assert_eq(&clean);
    assert_eq!(
        answers(|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))),
        clean
    );
}

#[test]
fn a_command_that_is_not_utf8_is_skipped() {
    let folder = Folder::with_script("print(1)").with("commands", b"print \xff\ncontinue\n");
    let commands = File::open(folder.path("commands")).unwrap();
    let output = folder
        .command(&["debug", "a.eld"])
        .stdin(commands)
        .output()
        .unwrap();
    assert_eq!(
        output.stderr,
        b"error: cannot read a command: it is not UTF-8\n"
    );
    assert!(output.stdout.ends_with(b"1\nthe program has finished\n"));
}

const ECHO: &str = "for line in std::io::lines() {\n    print(line.to_upper())\n}\n";

#[test]
fn the_program_reads_the_lines_that_follow_the_command() {
    let stdin =
        "break 2\ncontinue\none\nprint line\ncontinue\ntwo\nlocals\ndelete\ncontinue\nthree\n";
    Folder::with_script(ECHO).check(
        &["debug", "a.eld"],
        stdin,
        expect![[r#"
        stopped at a.eld:1 (start)
        1 | for line in std::io::lines() {
        breakpoint 1 is at a.eld:2
        stopped at a.eld:2 (breakpoint 1)
        2 |     print(line.to_upper())
        "one": String
        ONE
        stopped at a.eld:2 (breakpoint 1)
        2 |     print(line.to_upper())
        line = "two": String
        breakpoint 1 is deleted
        TWO
        THREE
        the program has finished
    "#]],
    );
}

#[test]
fn the_program_may_have_an_input_of_its_own() {
    let folder = Folder::with_script(ECHO).with("in.txt", "one\ntwo\n");
    let commands = [
        r#"break 2 if line == "two""#,
        "continue",
        "locals",
        "continue",
    ];
    expect![[r#"
        stopped at a.eld:1 (start)
        1 | for line in std::io::lines() {
        (debug) break 2 if line == "two"
        breakpoint 1 is at a.eld:2, if line == "two"
        (debug) continue
        ONE
        stopped at a.eld:2 (breakpoint 1)
        2 |     print(line.to_upper())
        (debug) locals
        line = "two": String
        (debug) continue
        TWO
        the program has finished
    "#]]
    .assert_eq(&transcript(
        &folder,
        &["--stdin", "in.txt", "a.eld"],
        &commands,
    ));
    folder.check(
        &["debug", "--stdin", "no.txt", "a.eld"],
        "",
        expect![[r#"
        error: cannot read `no.txt`: no such file or directory
        [exit 2]
    "#]],
    );
}
