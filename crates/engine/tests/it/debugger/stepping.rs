use engine::debugger::{Event, Location, Motion};
use expect_test::{Expect, expect};

use super::{debug, run_to_mark, stops};

fn check_steps(text: &str, expect: Expect) {
    expect.assert_eq(&debug(text, |it| stops(it, Motion::StepIn)));
}

/// Where a breakpoint on each line goes, and how often it stops.
fn check_lines(text: &str, expect: Expect) {
    let rows = text.lines().zip(1..).map(|(code, line)| {
        let outcome = debug(text, |debugger| {
            match debugger.add_breakpoint(Location::Line(debugger.files()[0], line), None) {
                Ok(it) if !it.is_reachable => "never".to_owned(),
                Ok(it) => {
                    let count = stops(debugger, Motion::Continue).lines().count();
                    format!("{} x{count}", it.position.line)
                }
                Err(_) => "refused".to_owned(),
            }
        });
        format!("{line:2} {outcome:8} {code}").trim_end().to_owned() + "\n"
    });
    expect.assert_eq(&rows.collect::<String>());
}

#[test]
fn every_loop_comes_back_to_its_first_line() {
    check_steps(
        "fn main() {
            for i in 0..2 {
                if i == 0 { continue }
                print(i)
            }
            for word in [\"a\", \"b\"] {
                print(word)
            }
            let mut n = 2
            while n > 0 {
                n -= 1
            }
            let stack = [7]
            while let Some(top) = stack.pop() {
                print(top)
            }
            for k in (0..=1).rev() { print(k) }
        }
        main()",
        expect![[r#"
            :19
            main:2
            main:3 i = 0
            main:2
            main:3 i = 1
            main:4 i = 1
            main:2
            main:6
            main:7 word = "a"
            main:6
            main:7 word = "b"
            main:6
            main:9
            main:10 n = 2
            main:11 n = 2
            main:10 n = 1
            main:11 n = 1
            main:10 n = 0
            main:13 n = 0
            main:14 n = 0, stack = [7]
            main:15 n = 0, stack = [], top = 7
            main:14 n = 0, stack = []
            main:17 n = 0, stack = []
            main:17 n = 0, stack = [], k = 1
            main:17 n = 0, stack = [], k = 0
            :19
        "#]],
    );
}

#[test]
fn a_variable_is_listed_only_where_it_has_its_value() {
    check_steps(
        "fn f(pair: (Int, Option<String>)) -> Int {
            let (n, name) = pair
            if let Some(text) = name && text.len() > 3 {
                return 0
            } else if n > 5 {
                return 1
            }
            let Some(text) = name else { return 2 }
            let n = match (n, text) {
                (0, s) | (1, s) if s == \"\" => 3
                (k, _) => k + 1
            }
            {
                let inner = 1.5
                print(inner)
            }
            n
        }
        f((1, Some(\"ab\")))",
        expect![[r#"
            :19
            f:2 pair = (1, Some("ab"))
            f:3 pair = (1, Some("ab")), n = 1, name = Some("ab")
            f:5 pair = (1, Some("ab")), n = 1, name = Some("ab")
            f:8 pair = (1, Some("ab")), n = 1, name = Some("ab")
            f:9 pair = (1, Some("ab")), n = 1, name = Some("ab"), text = "ab"
            f:11 pair = (1, Some("ab")), n = 1, name = Some("ab"), text = "ab", k = 1
            f:14 pair = (1, Some("ab")), name = Some("ab"), text = "ab", n = 2
            f:15 pair = (1, Some("ab")), name = Some("ab"), text = "ab", n = 2, inner = 1.5
            f:17 pair = (1, Some("ab")), name = Some("ab"), text = "ab", n = 2
            :19
        "#]],
    );
}

#[test]
fn a_generator_keeps_variables_that_it_will_not_read_again() {
    check_steps(
        "fn twice<T>(x: T, unused: String) -> Iter<T> {
            let note = unused + \"!\"
            yield x
            for i in 0..1 {
                yield x
            }
            print(0)
        }
        for item in twice([1], \"a\") {
            print(item)
        }",
        expect![[r#"
            :9
            twice<List<Int>>:2 x = [1], unused = "a"
            twice<List<Int>>:3 x = [1], unused = "a", note = "a!"
            :9
            :10 item = [1]
            :9
            twice<List<Int>>:4 x = [1], unused = "a", note = "a!"
            twice<List<Int>>:5 x = [1], unused = "a", note = "a!", i = 0
            :9
            :10 item = [1]
            :9
            twice<List<Int>>:4 x = [1], unused = "a", note = "a!"
            twice<List<Int>>:7 x = [1], unused = "a", note = "a!"
            :9
        "#]],
    );
}

#[test]
fn a_step_goes_through_the_library_to_a_closure() {
    check_steps(
        "fn main() {
            let mut sum = 0
            let step = 10
            let fn add(x: Int) {
                sum += x * step
            }
            let doubled = [1, 2].map(|x| x * 2)
            add(doubled[0])
        }
        main()",
        expect![[r#"
            :10
            main:2
            main:3 sum = 0
            main:4 sum = 0, step = 10
            main:7 sum = 0, step = 10, add = fn add with sum = 0, step = 10
            main::closure:7 x = 1
            main::closure:7 x = 2
            main:7 sum = 0, step = 10, add = fn add with sum = 0, step = 10
            main:8 sum = 0, step = 10, add = fn add with sum = 0, step = 10, doubled = [2, 4]
            add:5 sum = 0, step = 10, add = fn add with sum = 0, step = 10, x = 2
            main:8 sum = 20, step = 10, add = fn add with sum = 20, step = 10, doubled = [2, 4]
            :10
        "#]],
    );
}

#[test]
fn stepping_over_stays_out_of_a_recursion_and_of_the_next_call() {
    let text = "fn fib(n: Int) -> Int {
            if n < 2 { return n } # stop
            let a = fib(n - 1) + fib(n - 2)
            a
        }
        print(fib(4) + fib(3))";
    let steps = debug(text, |debugger| {
        run_to_mark(debugger);
        stops(debugger, Motion::StepOver(0))
    });
    expect![[r#"
        fib:3 n = 4
        fib:4 n = 4, a = 3
        :6
    "#]]
    .assert_eq(&steps);
}

#[test]
fn stepping_out_gives_the_result_even_through_the_library() {
    let text = "fn label(n: Int) -> Option<String> {
            Some(f\"{n}\") # stop
        }
        print([1, 2].map(label))";
    debug(text, |debugger| {
        run_to_mark(debugger);
        let Event::Returned(Some(result)) = debugger.resume(Motion::StepOut(0)) else {
            panic!("there is no result");
        };
        assert_eq!(result.text, r#"Some("1")"#);
        assert_eq!(debugger.frame(0).unwrap().position.unwrap().line, 4);
    });
}

#[test]
fn each_line_stands_for_a_statement_near_it() {
    check_lines(
        "struct P { x: Int }

fn used(xs: List<Int>) -> Int {
    # A comment.
    let total = xs
        .filter(|x| x > 1)
        .sum()

    for x in xs {
        if x > 1 {
            print(x)
        } else { print(0) }
        match x {
            3 => {
            }
            _ => print(x)
        }
    }
    fn inner() {
        print(1)
    }
    total
}
fn unused() {
    print(2)
}
fn empty() {}
empty()
print(used([1, 2, 3]))
test \"runs only for its breakpoint\" {
    assert(true)
}
# The end.",
        expect![[r#"
             1 5 x1     struct P { x: Int }
             2 5 x1
             3 5 x1     fn used(xs: List<Int>) -> Int {
             4 5 x1         # A comment.
             5 5 x1         let total = xs
             6 6 x3             .filter(|x| x > 1)
             7 5 x1             .sum()
             8 9 x4
             9 9 x4         for x in xs {
            10 10 x3            if x > 1 {
            11 11 x2                print(x)
            12 12 x1            } else { print(0) }
            13 13 x3            match x {
            14 14 x1                3 => {
            15 16 x2                }
            16 16 x2                _ => print(x)
            17 22 x1            }
            18 22 x1        }
            19 never        fn inner() {
            20 never            print(1)
            21 never        }
            22 22 x1        total
            23 23 x1    }
            24 never    fn unused() {
            25 never        print(2)
            26 never    }
            27 27 x1    fn empty() {}
            28 28 x1    empty()
            29 29 x1    print(used([1, 2, 3]))
            30 31 x1    test "runs only for its breakpoint" {
            31 31 x1        assert(true)
            32 32 x1    }
            33 refused  # The end.
        "#]],
    );
}

#[test]
fn a_function_stops_once_for_each_call_even_if_it_starts_with_a_loop() {
    let text = "fn drain<T>(xs: List<T>) {
            while xs.len() > 0 { xs.pop() }
        }
        drain([1, 2])
        drain(['a'])";
    let hits = debug(text, |debugger| {
        debugger
            .add_breakpoint(Location::Function("drain"), None)
            .unwrap();
        stops(debugger, Motion::Continue)
    });
    expect![[r#"
        drain<Int>:2 xs = [1, 2]
        drain<Char>:2 xs = ['a']
    "#]]
    .assert_eq(&hits);
}

#[test]
fn a_breakpoint_on_a_loop_of_one_line_sees_its_variable() {
    let text = "for i in 0..2 { for c in ['a'] { if i > 0 { continue }; print(c) } }";
    let hits = debug(text, |debugger| {
        let line = Location::Line(debugger.files()[0], 1);
        debugger.add_breakpoint(line, None).unwrap();
        stops(debugger, Motion::Continue)
    });
    expect![[r#"
        :1 i = 0, c = 'a'
        :1 i = 1, c = 'a'
    "#]]
    .assert_eq(&hits);
}

#[test]
fn stepping_over_a_yield_to_the_library_comes_back_to_the_generator() {
    let text = "fn numbers() -> Iter<Int> {
            yield 1 # stop
            yield 2
        }
        print(numbers().filter(|n| n > 0).count())";
    let steps = debug(text, |debugger| {
        run_to_mark(debugger);
        stops(debugger, Motion::StepOver(0))
    });
    expect![[r#"
        numbers:3
        :5
    "#]]
    .assert_eq(&steps);
}

#[test]
fn the_method_of_a_trait_stands_for_each_of_its_impls() {
    let text = "trait Size { fn size(self, hint: Option<Int>) -> Int }
        impl Size for Int { fn size(self, hint: Option<Int>) -> Int { self } }
        impl Size for Char { fn size(self, hint: Option<Int>) -> Int { 1 } }
        let all: List<dyn Size> = [7, 'a']
        print(all.map(|it| it.size(None) + it.size(Some(1)) + it.size(Some(2))))";
    let hits = debug(text, |debugger| {
        let condition = Some("let Some(n) = hint && n > 1");
        let breakpoint = debugger.add_breakpoint(Location::Function("Size::size"), condition);
        assert_eq!(breakpoint.unwrap().other_lines, 1);
        stops(debugger, Motion::Continue)
    });
    expect![[r#"
        Int::size:2 self = 7, hint = Some(2)
        Char::size:3 self = 'a', hint = Some(2)
    "#]]
    .assert_eq(&hits);
}

#[test]
fn a_closure_is_not_taken_for_a_function_with_a_like_name() {
    let text = "fn make_closure() -> fn() -> Int { || 1 }\nmake_closure()()";
    let hits = debug(text, |debugger| {
        debugger
            .add_breakpoint(Location::Function("make_closure::closure"), None)
            .unwrap();
        stops(debugger, Motion::Continue)
    });
    assert_eq!(hits, "make_closure::closure:1\n");
}

#[test]
fn a_wake_breaks_into_an_endless_loop_of_the_library() {
    let text = "let start = 1\nprint((start..Int::MAX).iter().count()) # stop";
    debug(text, |debugger| {
        run_to_mark(debugger);
        debugger.waker().wake();
        assert!(matches!(debugger.resume(Motion::Continue), Event::Woken));
        assert!(matches!(debugger.resume(Motion::Pause), Event::Stepped));
        assert_eq!(debugger.frame_count(), 1);
        assert_eq!(debugger.evaluate(Some(0), "start + 1").unwrap().text, "2");
    });
}
