use expect_test::expect;

use super::{SQUARES, check};

#[test]
fn they_are_listed_and_deleted() {
    check(
        SQUARES,
        &[
            "breakpoints",
            "break 2",
            "break square if n > 1",
            "break 5",
            "break",
            "delete 3 9",
            "delete 3",
            "continue",
            "continue",
            "delete",
            "continue",
        ],
        expect![[r#"
            stopped at a.eld:6 (start)
            6 | let mut total = 0
            (debug) breakpoints
            there are no breakpoints
            (debug) break 2
            breakpoint 1 is at a.eld:2
            (debug) break square if n > 1
            breakpoint 2 is at a.eld:2, if n > 1
            (debug) break 5
            breakpoint 3 is at a.eld:6
            (debug) break
            breakpoint 1 is at a.eld:2
            breakpoint 2 is at a.eld:2, if n > 1
            breakpoint 3 is at a.eld:6
            (debug) delete 3 9
            error: there is no breakpoint `9`; `breakpoints` lists their numbers
            (debug) delete 3
            breakpoint 3 is deleted
            (debug) continue
            stopped at a.eld:2, in `square` (breakpoint 1)
            2 |     let result = n * n
            (debug) continue
            stopped at a.eld:2, in `square` (breakpoints 1, 2)
            2 |     let result = n * n
            (debug) delete
            breakpoint 1 is deleted
            breakpoint 2 is deleted
            (debug) continue
            14
            the program has finished
        "#]],
    );
}

#[test]
fn a_condition_alone_is_for_the_present_line() {
    check(
        SQUARES,
        &["next 2", "break if i == 3", "continue", "locals"],
        expect![[r#"
            stopped at a.eld:6 (start)
            6 | let mut total = 0
            (debug) next 2
            stopped at a.eld:8 (step)
            8 |     total += square(i)
            (debug) break if i == 3
            breakpoint 1 is at a.eld:8, if i == 3
            (debug) continue
            stopped at a.eld:8 (breakpoint 1)
            8 |     total += square(i)
            (debug) locals
            total = 5: Int
            i = 3: Int
        "#]],
    );
}

#[test]
fn a_wrong_place_or_condition_sets_none() {
    check(
        SQUARES,
        &[
            "break 0",
            "break 11",
            "break 99999999999999999999",
            "break -1",
            "break cube",
            "break b.eld:2",
            "break a.eld",
            "break a.eld:",
            "break 2 if",
            "break 2 if n",
            "break 2 if m > 1",
            "breakpoints",
            "continue",
        ],
        expect![[r#"
            stopped at a.eld:6 (start)
            6 | let mut total = 0
            (debug) break 0
            error: lines are counted from 1
            (debug) break 11
            error: `a.eld` has only 10 lines
            (debug) break 99999999999999999999
            error: `a.eld` has only 10 lines
            (debug) break -1
            error: the program has no function or test `-1`, and calls none
            (debug) break cube
            error: the program has no function or test `cube`, and calls none
            (debug) break b.eld:2
            error: the program has no file `b.eld`; it has `a.eld`
            (debug) break a.eld
            error: a place in a file is written as `FILE:LINE`
            (debug) break a.eld:
            error: a place in a file is written as `FILE:LINE`
            (debug) break 2 if
            error: a condition must follow the `if`
            (debug) break 2 if n
            error: a condition must be a `Bool`, but this one is `Int`
            (debug) break 2 if m > 1
            error[E0201]: unknown name `m`
             --> <expression>:1:1
              |
            1 | m > 1
              | ^ not found in this scope
            (debug) breakpoints
            there are no breakpoints
            (debug) continue
            14
            the program has finished
        "#]],
    );
}

#[test]
fn a_condition_that_fails_stops_the_program() {
    check(
        SQUARES,
        &[
            "break 2 if 6 / (2 - n) < 0",
            "continue",
            "print n",
            "continue",
            "print n",
            "continue",
        ],
        expect![[r#"
            stopped at a.eld:6 (start)
            6 | let mut total = 0
            (debug) break 2 if 6 / (2 - n) < 0
            breakpoint 1 is at a.eld:2, if 6 / (2 - n) < 0
            (debug) continue
            error[E0603]: division by zero
             --> <expression>:1:1
              |
            1 | 6 / (2 - n) < 0
              | ^^^^^^^^^^^
            stopped at a.eld:2, in `square` (the condition of breakpoint 1 failed)
            2 |     let result = n * n
            (debug) print n
            2: Int
            (debug) continue
            stopped at a.eld:2, in `square` (breakpoint 1)
            2 |     let result = n * n
            (debug) print n
            3: Int
            (debug) continue
            14
            the program has finished
        "#]],
    );
}

#[test]
fn methods_and_unused_functions_take_them() {
    let script = r#"
struct Circle { radius: Float }
impl Circle {
    fn area(self) -> Float {
        3.0 * self.radius * self.radius
    }
}
pub fn unused() {
    print("never")
}
print(Circle { radius: 2.0 }.area())
"#;
    check(
        script,
        &[
            "break Circle::area if self.radius > 1.0",
            "break unused",
            "continue",
            "locals",
            "finish",
        ],
        expect![[r#"
            stopped at a.eld:10 (start)
            10 | print(Circle { radius: 2.0 }.area())
            (debug) break Circle::area if self.radius > 1.0
            breakpoint 1 is at a.eld:4, if self.radius > 1.0
            (debug) break unused
            breakpoint 2 is at a.eld:7
            warning: nothing that runs calls this code
            (debug) continue
            stopped at a.eld:4, in `Circle::area` (breakpoint 1)
            4 |         3.0 * self.radius * self.radius
            (debug) locals
            self = Circle { radius: 2.0 }: Circle
            (debug) finish
            returned 12.0: Float
            stopped at a.eld:10 (finish)
            10 | print(Circle { radius: 2.0 }.area())
        "#]],
    );
}
