use expect_test::expect;

use super::{SQUARES, check};

#[test]
fn step_enters_a_call_and_next_does_not() {
    check(
        SQUARES,
        &[
            "step",
            "step",
            "step",
            "step",
            "backtrace",
            "step",
            "step",
            "next",
            "next 3",
            "locals",
            "next 100",
        ],
        expect![[r#"
            stopped at a.eld:6 (start)
            6 | let mut total = 0
            (debug) step
            stopped at a.eld:7 (step)
            7 | for i in 1..=3 {
            (debug) step
            stopped at a.eld:8 (step)
            8 |     total += square(i)
            (debug) step
            stopped at a.eld:2, in `square` (step)
            2 |     let result = n * n
            (debug) step
            stopped at a.eld:3, in `square` (step)
            3 |     result
            (debug) backtrace
            > #0 at a.eld:3, in `square`
              #1 at a.eld:8
            (debug) step
            stopped at a.eld:8 (step)
            8 |     total += square(i)
            (debug) step
            stopped at a.eld:7 (step)
            7 | for i in 1..=3 {
            (debug) next
            stopped at a.eld:8 (step)
            8 |     total += square(i)
            (debug) next 3
            stopped at a.eld:7 (step)
            7 | for i in 1..=3 {
            (debug) locals
            total = 14: Int
            (debug) next 100
            14
            the program has finished
        "#]],
    );
}

#[test]
fn finish_shows_the_result() {
    check(
        SQUARES,
        &[
            "break square",
            "continue",
            "continue",
            "finish",
            "next",
            "print total",
        ],
        expect![[r#"
            stopped at a.eld:6 (start)
            6 | let mut total = 0
            (debug) break square
            breakpoint 1 is at a.eld:2
            (debug) continue
            stopped at a.eld:2, in `square` (breakpoint 1)
            2 |     let result = n * n
            (debug) continue
            stopped at a.eld:2, in `square` (breakpoint 1)
            2 |     let result = n * n
            (debug) finish
            returned 4: Int
            stopped at a.eld:8 (finish)
            8 |     total += square(i)
            (debug) next
            stopped at a.eld:7 (step)
            7 | for i in 1..=3 {
            (debug) print total
            5: Int
        "#]],
    );
}

#[test]
fn stepi_shows_the_instruction_and_the_registers() {
    check(
        SQUARES,
        &[
            "break square",
            "continue",
            "registers",
            "stepi",
            "stepi 2",
            "next",
        ],
        expect![[r#"
            stopped at a.eld:6 (start)
            6 | let mut total = 0
            (debug) break square
            breakpoint 1 is at a.eld:2
            (debug) continue
            stopped at a.eld:2, in `square` (breakpoint 1)
            2 |     let result = n * n
            (debug) registers
            r0 (n) = 1: Int
            next   1 mul             r1 = r0 * r0
            (debug) stepi
            ran    1 mul             r1 = r0 * r0
            stopped at a.eld:3, in `square` (instruction)
            3 |     result
            r0 (n) = 1: Int
            r1 (result) = 1: Int
            next   5 return          return r1
            (debug) stepi 2
            ran    5 return          return r1
            ran   14 add             r2 = r2 + r3
            stopped at a.eld:8 (instruction)
            8 |     total += square(i)
            r0 (i) = 1: Int
            r2 = 1: Int
            next  15 set_global      global total = r2
            (debug) next
            stopped at a.eld:7 (step)
            7 | for i in 1..=3 {
        "#]],
    );
}

#[test]
fn next_and_finish_start_from_the_selected_frame() {
    let script = r"
fn factorial(n: Int) -> Int {
    if n == 0 {
        return 1
    }
    let rest = factorial(n - 1)
    n * rest
}
print(factorial(4))
";
    check(
        script,
        &[
            "break 3",
            "continue",
            "backtrace",
            "up 2",
            "print n",
            "next",
            "locals",
            "up",
            "finish",
            "up 9",
            "frame 0",
            "continue",
        ],
        expect![[r#"
            stopped at a.eld:8 (start)
            8 | print(factorial(4))
            (debug) break 3
            breakpoint 1 is at a.eld:3
            (debug) continue
            stopped at a.eld:3, in `factorial` (breakpoint 1)
            3 |         return 1
            (debug) backtrace
            > #0 at a.eld:3, in `factorial`
              #1 at a.eld:5, in `factorial`
              #2 at a.eld:5, in `factorial`
              #3 at a.eld:5, in `factorial`
              #4 at a.eld:5, in `factorial`
              #5 at a.eld:8
            (debug) up 2
            #2 at a.eld:5, in `factorial`
            5 |     let rest = factorial(n - 1)
            (debug) print n
            2: Int
            (debug) next
            stopped at a.eld:6, in `factorial` (step)
            6 |     n * rest
            (debug) locals
            n = 2: Int
            rest = 1: Int
            (debug) up
            #1 at a.eld:5, in `factorial`
            5 |     let rest = factorial(n - 1)
            (debug) finish
            returned 6: Int
            stopped at a.eld:5, in `factorial` (finish)
            5 |     let rest = factorial(n - 1)
            (debug) up 9
            #1 at a.eld:8
            8 | print(factorial(4))
            (debug) frame 0
            #0 at a.eld:5, in `factorial`
            5 |     let rest = factorial(n - 1)
            (debug) continue
            24
            the program has finished
        "#]],
    );
}

#[test]
fn a_closure_has_its_captures() {
    let script = r"
fn counter(step: Int) -> fn() -> Int {
    let mut count = 0
    || {
        count += step
        count
    }
}
let tick = counter(5)
tick()
print(tick())
";
    check(
        script,
        &[
            "next 2",
            "step",
            "locals",
            "next",
            "print count * 2 + step",
            "backtrace",
            "finish",
            "print tick",
            "continue",
        ],
        expect![[r#"
            stopped at a.eld:8 (start)
            8 | let tick = counter(5)
            (debug) next 2
            stopped at a.eld:10 (step)
            10 | print(tick())
            (debug) step
            stopped at a.eld:4, in `counter::closure` (step)
            4 |         count += step
            (debug) locals
            step = 5: Int
            count = 5: Int
            (debug) next
            stopped at a.eld:5, in `counter::closure` (step)
            5 |         count
            (debug) print count * 2 + step
            25: Int
            (debug) backtrace
            > #0 at a.eld:5, in `counter::closure`
              #1 at a.eld:10
            (debug) finish
            returned 10: Int
            stopped at a.eld:10 (finish)
            10 | print(tick())
            (debug) print tick
            fn counter::closure with count = 10, step = 5: fn() -> Int
            (debug) continue
            10
            the program has finished
        "#]],
    );
}

#[test]
fn a_generic_function_is_seen_at_each_of_its_types() {
    let script = r#"
fn larger<T: Ord>(a: T, b: T) -> T {
    if a > b { a } else { b }
}
print(larger(1, 2))
print(larger("pear", "fig"))
"#;
    check(
        script,
        &[
            "break larger",
            "continue",
            "locals",
            "print [a, b]",
            "continue",
            "locals",
            "print a > b",
            "finish",
        ],
        expect![[r#"
            stopped at a.eld:4 (start)
            4 | print(larger(1, 2))
            (debug) break larger
            breakpoint 1 is at a.eld:2
            (debug) continue
            stopped at a.eld:2, in `larger<Int>` (breakpoint 1)
            2 |     if a > b { a } else { b }
            (debug) locals
            a = 1: Int
            b = 2: Int
            (debug) print [a, b]
            [1, 2]: List<Int>
            (debug) continue
            2
            stopped at a.eld:2, in `larger<String>` (breakpoint 1)
            2 |     if a > b { a } else { b }
            (debug) locals
            a = "pear": String
            b = "fig": String
            (debug) print a > b
            true: Bool
            (debug) finish
            returned "pear": String
            stopped at a.eld:5 (finish)
            5 | print(larger("pear", "fig"))
        "#]],
    );
}

#[test]
fn a_generator_keeps_its_variables() {
    let script = r"
fn fibonacci() -> Iter<Int> {
    let (mut a, mut b) = (0, 1)
    loop {
        yield a
        (a, b) = (b, a + b)
    }
}
for n in fibonacci().take(6) {
    print(n)
}
";
    check(
        script,
        &[
            "break 4 if a == 2",
            "continue",
            "locals",
            "backtrace",
            "step",
            "step",
            "step",
            "step",
            "print (a, b)",
            "continue",
        ],
        expect![[r#"
            stopped at a.eld:8 (start)
            8 | for n in fibonacci().take(6) {
            (debug) break 4 if a == 2
            breakpoint 1 is at a.eld:4, if a == 2
            (debug) continue
            0
            1
            1
            stopped at a.eld:4, in `fibonacci` (breakpoint 1)
            4 |         yield a
            (debug) locals
            a = 2: Int
            b = 3: Int
            (debug) backtrace
            > #0 at a.eld:4, in `fibonacci`
              #1 at a.eld:8
            (debug) step
            stopped at a.eld:8 (step)
            8 | for n in fibonacci().take(6) {
            (debug) step
            stopped at a.eld:9 (step)
            9 |     print(n)
            (debug) step
            2
            stopped at a.eld:8 (step)
            8 | for n in fibonacci().take(6) {
            (debug) step
            stopped at a.eld:5, in `fibonacci` (step)
            5 |         (a, b) = (b, a + b)
            (debug) print (a, b)
            (2, 3): (Int, Int)
            (debug) continue
            3
            5
            the program has finished
        "#]],
    );
}

#[test]
fn the_library_is_skipped_unless_it_is_asked_for() {
    let script = r"
let doubled = [1, 2].map(|n| {
    n * 2
})
print(doubled)
";
    check(
        script,
        &[
            "step",
            "backtrace",
            "step",
            "library on",
            "backtrace",
            "up",
            "locals",
            "library off",
            "step",
            "step",
        ],
        expect![[r#"
            stopped at a.eld:1 (start)
            1 | let doubled = [1, 2].map(|n| {
            (debug) step
            stopped at a.eld:2, in `closure` (step)
            2 |     n * 2
            (debug) backtrace
            > #0 at a.eld:2, in `closure`
              #1 at a.eld:1
            (debug) step
            stopped at a.eld:2, in `closure` (step)
            2 |     n * 2
            (debug) library on
            steps and frames include the library
            (debug) backtrace
            > #0 at a.eld:2, in `closure`
              #1 at list:149, in `List::map<Int, Int>`
              #2 at a.eld:1
            (debug) up
            #1 at list:149, in `List::map<Int, Int>`
            149 |         for item in self { results.push(f(item)) }
            (debug) locals
            self = [1, 2]: List<Int>
            f = fn closure: fn(Int) -> Int
            results = [2]: List<Int>
            item = 2: Int
            (debug) library off
            steps and frames skip the library
            (debug) step
            stopped at a.eld:1 (step)
            1 | let doubled = [1, 2].map(|n| {
            (debug) step
            stopped at a.eld:4 (step)
            4 | print(doubled)
        "#]],
    );
}
