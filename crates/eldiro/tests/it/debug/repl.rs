use expect_test::{Expect, expect};

use crate::support::Folder;

fn check(inputs: &str, expect: Expect) {
    Folder::new().check(&["-q"], inputs, expect);
}

#[test]
fn it_steps_into_the_functions_and_closures_of_earlier_inputs() {
    let inputs = r"
fn twice(f, x) {
    let once = f(x)
    f(once)
}
let amount = 10
let add = |n: Int| n + amount
:debug let result = twice(add, 1)
step
step
backtrace
print n + amount
break input 1:3
continue
locals
list
continue
result
";
    check(
        inputs,
        expect![[r#"
        stopped at <input 4>:1 (start)
        1 | let result = twice(add, 1)
        stopped at <input 1>:2, in `twice<Int>` (step)
        2 |     let once = f(x)
        stopped at <input 3>:1, in `closure` (step)
        1 | let add = |n: Int| n + amount
        > #0 at <input 3>:1, in `closure`
          #1 at <input 1>:2, in `twice<Int>`
          #2 at <input 4>:1
        11: Int
        breakpoint 1 is at <input 1>:3
        stopped at <input 1>:3, in `twice<Int>` (breakpoint 1)
        3 |     f(once)
        f = fn closure: fn(Int) -> Int
        x = 1: Int
        once = 11: Int
          1 | fn twice(f, x) {
          2 |     let once = f(x)
        > 3 |     f(once)
          4 | }
        the program has finished
        21: Int
    "#]],
    );
}

#[test]
fn an_input_that_is_abandoned_keeps_its_effects_and_adds_no_names() {
    let inputs = r"
let log = [1]
:debug {
    log.push(2)
    log.push(3)
}; let lost = 1
break 3
continue
quit
log
lost
";
    check(
        inputs,
        expect![[r#"
        stopped at <input 2>:2 (start)
        2 |     log.push(2)
        breakpoint 1 is at <input 2>:3
        stopped at <input 2>:3 (breakpoint 1)
        3 |     log.push(3)
        [1, 2]: List<Int>
        error[E0201]: unknown name `lost`
         --> <input 4>:1:1
          |
        1 | lost
          | ^^^^ not found in this scope
        [exit 1]
    "#]],
    );
}

#[test]
fn an_error_stops_in_its_frame_and_the_repl_goes_on() {
    let inputs = r"
fn ratio(a: Int, b: Int) -> Int { a / b }
:debug ratio(1, 0)
continue
locals
continue
:debug ratio(6, 2)
break ratio
continue
finish
continue
it + 1
:debug ratio(true)
:debug
";
    check(
        inputs,
        expect![[r#"
        stopped at <input 2>:1 (start)
        1 | ratio(1, 0)
        error[E0603]: division by zero
         --> <input 1>:1:35
          |
        1 | fn ratio(a: Int, b: Int) -> Int { a / b }
          |                                   ^^^^^
          |
          = note: call trace, innermost first:
                    at <input 1>:1:35, in `ratio`
                    at <input 2>:1:1
        stopped at <input 1>:1, in `ratio` (error)
        1 | fn ratio(a: Int, b: Int) -> Int { a / b }
        a = 1: Int
        b = 0: Int
        the program has failed, and cannot go on
        stopped at <input 3>:1 (start)
        1 | ratio(6, 2)
        breakpoint 1 is at <input 1>:1
        stopped at <input 1>:1, in `ratio` (breakpoint 1)
        1 | fn ratio(a: Int, b: Int) -> Int { a / b }
        returned 3: Int
        stopped at <input 3>:1 (finish)
        1 | ratio(6, 2)
        the program has finished
        3: Int
        4: Int
        error[E0307]: `ratio` takes 2 arguments, not 1
         --> <input 5>:1:1
          |
        1 | ratio(true)
          | ^^^^^^^^^^^
          |
         ::: <input 1>:1:4
          |
        1 | fn ratio(a: Int, b: Int) -> Int { a / b }
          |    ----- defined here
        error: write it as `:debug CODE`
        [exit 1]
    "#]],
    );
}

#[test]
fn a_waiting_definition_can_be_debugged() {
    let inputs = r#"
let xs = []
let size = || {
    xs.len()
}
:debug xs.push("a"); size()
break <input 2>:2
continue
print xs
continue
xs
"#;
    check(
        inputs,
        expect![[r#"
            stopped at <input 3>:1 (start)
            1 | xs.push("a"); size()
            breakpoint 1 is at <input 2>:2
            stopped at <input 2>:2, in `closure` (breakpoint 1)
            2 |     xs.len()
            ["a"]: List<String>
            the program has finished
            1: Int
            ["a"]: List<String>
        "#]],
    );
}

#[test]
fn commands_that_were_read_ahead_reach_the_debugger() {
    let inputs = r"
[1


:debug 1 + 1
continue
3
";
    check(
        inputs,
        expect![[r#"
        error[E0102]: this `[` is never closed
         --> <input 1>:1:1
          |
        1 | [1
          | ^ - expected `]` by here
        stopped at <input 2>:1 (start)
        1 | 1 + 1
        the program has finished
        2: Int
        3: Int
        [exit 1]
    "#]],
    );
}

#[test]
fn only_an_input_that_has_finished_is_saved() {
    let folder = Folder::new();
    let inputs = ":debug let a = 1\ncontinue\n:debug print(a)\nquit\n:save b.eld\n:debug a\n";
    folder.check(
        &["-q"],
        inputs,
        expect![[r#"
        stopped at <input 1>:1 (start)
        1 | let a = 1
        the program has finished
        stopped at <input 2>:1 (start)
        1 | print(a)
        warning: `b.eld` lacks <input 2>, which may have had effects before it failed
        stopped at <input 3>:1 (start)
        1 | a
    "#]],
    );
    assert_eq!(folder.read("b.eld"), "let a = 1\n");
}
