use expect_test::expect;

use super::{SQUARES, check};
use crate::support::Folder;

const AVERAGE: &str = r"
fn average(numbers: List<Int>) -> Int {
    let sum = numbers.sum()
    sum / numbers.len()
}
print(average([1, 3]))
print(average([]))
";

#[test]
fn an_error_stops_in_the_failing_frame() {
    check(
        AVERAGE,
        &[
            "continue",
            "locals",
            "print numbers.len()",
            "up",
            "next",
            "locals",
        ],
        expect![[r#"
            stopped at a.eld:5 (start)
            5 | print(average([1, 3]))
            (debug) continue
            2
            error[E0603]: division by zero
             --> a.eld:3:5
              |
            3 |     sum / numbers.len()
              |     ^^^^^^^^^^^^^^^^^^^
              |
              = note: call trace, innermost first:
                        at a.eld:3:5, in `average`
                        at a.eld:6:7
            stopped at a.eld:3, in `average` (error)
            3 |     sum / numbers.len()
            (debug) locals
            numbers = []: List<Int>
            sum = 0: Int
            (debug) print numbers.len()
            0: Int
            (debug) up
            #1 at a.eld:6
            6 | print(average([]))
            (debug) next
            the program has failed, and cannot go on
            [exit 1]
        "#]],
    );
}

#[test]
fn an_error_is_reported_once_and_gives_the_exit_code_of_a_run() {
    let folder = Folder::with_script(AVERAGE);
    let run = folder.run(&["run", "a.eld"]);
    for commands in ["continue", "continue\nquit", "continue\ncontinue"] {
        let debugged = folder.pipe(&["debug", "a.eld"], commands);
        assert_eq!((&debugged.stderr, debugged.code), (&run.stderr, run.code));
    }
}

#[test]
fn an_error_in_the_library_stops_in_its_caller() {
    let script = r"
fn first(words: List<String>) -> String {
    words.first().unwrap()
}
first([])
";
    check(
        script,
        &["continue", "backtrace", "locals"],
        expect![[r#"
        stopped at a.eld:4 (start)
        4 | first([])
        (debug) continue
        error[E0601]: called `unwrap` on `None`
         --> a.eld:2:5
          |
        2 |     words.first().unwrap()
          |     ^^^^^^^^^^^^^^^^^^^^^^
          |
          = note: call trace, innermost first:
                    at a.eld:2:5, in `first`
                    at a.eld:4:1
        stopped at a.eld:2, in `first` (error)
        2 |     words.first().unwrap()
        (debug) backtrace
        > #0 at a.eld:2, in `first`
          #1 at a.eld:4
        (debug) locals
        words = []: List<String>
        [exit 1]
    "#]],
    );
}

#[test]
fn a_deep_backtrace_is_paged() {
    let script = r"
fn forever(depth: Int) -> Int {
    forever(depth + 1) + 1
}
forever(0)
";
    check(
        script,
        &[
            "continue",
            "backtrace 2",
            "more 2",
            "up 99999999",
            "down",
            "locals",
        ],
        expect![[r#"
            stopped at a.eld:4 (start)
            4 | forever(0)
            (debug) continue
            error[E0607]: stack overflow: the call depth limit was reached
             --> a.eld:2:5
              |
            2 |     forever(depth + 1) + 1
              |     ^^^^^^^^^^^^^^^^^^
              |
              = note: call trace, innermost first:
                        at a.eld:2:5, in `forever` (999999 times)
                        at a.eld:4:1
              = help: look for a recursion that never reaches its base case
            stopped at a.eld:2, in `forever` (error)
            2 |     forever(depth + 1) + 1
            (debug) backtrace 2
            > #0 at a.eld:2, in `forever`
              #1 at a.eld:2, in `forever`
            … 999998 more frames; `more` goes on
            (debug) more 2
              #2 at a.eld:2, in `forever`
              #3 at a.eld:2, in `forever`
            … 999996 more frames; `more` goes on
            (debug) up 99999999
            #999999 at a.eld:4
            4 | forever(0)
            (debug) down
            #999998 at a.eld:2, in `forever`
            2 |     forever(depth + 1) + 1
            (debug) locals
            depth = 0: Int
            [exit 1]
        "#]],
    );
}

#[test]
fn exit_gives_its_code() {
    let script = r#"
print("bye")
std::process::exit(3)
"#;
    check(
        script,
        &["continue"],
        expect![[r#"
        stopped at a.eld:1 (start)
        1 | print("bye")
        (debug) continue
        bye
        the program has exited with 3
        [exit 3]
    "#]],
    );
}

#[test]
fn the_end_of_the_commands_abandons_the_program() {
    check(
        "print(1)\nloop {}",
        &["next"],
        expect![[r#"
        stopped at a.eld:1 (start)
        1 | print(1)
        (debug) next
        1
        stopped at a.eld:2 (step)
        2 | loop {}
    "#]],
    );
    check(
        SQUARES,
        &["quit", "continue"],
        expect![[r#"
        stopped at a.eld:6 (start)
        6 | let mut total = 0
        (debug) quit
    "#]],
    );
}

#[test]
fn a_file_with_nothing_to_run_has_no_stop() {
    check(
        "",
        &["step"],
        expect![[r#"
        the program has finished
    "#]],
    );
    check(
        "print(missing)",
        &["step"],
        expect![[r#"
        error[E0201]: unknown name `missing`
         --> a.eld:1:7
          |
        1 | print(missing)
          |       ^^^^^^^ not found in this scope
        [exit 1]
    "#]],
    );
}
