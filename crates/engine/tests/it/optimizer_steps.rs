//! Watching the optimiser.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use engine::{Detail, Form};
use expect_test::{Expect, expect};
use observation::{Row, Topic};

use crate::listings::load;

pub(crate) fn steps(text: &str, skipped: Option<&str>) -> Vec<Row> {
    let (session, unit, mut detail) = load(text);
    detail.skipped_passes = skipped.map(|it| it.parse().unwrap()).unwrap_or_default();
    let rows = Rc::new(RefCell::new(Vec::new()));
    let gathered = rows.clone();
    let sink = move |row| {
        gathered.borrow_mut().push(row);
        ControlFlow::Continue(())
    };
    let watch = || (session.compiler()).watch_optimizer(session.program(), &unit, detail);
    observation::observe(Topic::Optimize, sink, watch).unwrap();
    rows.take()
}

/// The rows whose texts contain a word, each with the code that it is about.
fn check_reasons(word: &str, text: &str, expect: Expect) {
    let source = text.replace(['«', '»'], "");
    let line = |row: &Row| {
        let code = &source[row.span.unwrap().range];
        format!("{} at `{code}`: {}\n", row.kind, row.text)
    };
    let rows = steps(text, None);
    let rows = rows.iter().filter(|row| row.text.contains(word));
    expect.assert_eq(&rows.map(line).collect::<String>());
}

#[test]
fn each_pass_that_changes_something_gives_a_diff() {
    let rows = steps("fn f(n: Int) -> Int { n ^ (2 | 4) }", None);
    let step = |row: &Row| format!("{} {}\n{}\n", row.kind, row.text, row.detail.join("\n"));
    expect![[r#"
        propagate f: 3 statements
          fn f(n%0: Int) -> Int {
        -   %1 = 2 | 4
        -   %2 = n%0 ^ %1
        +   %1 = 6
        +   %2 = n%0 ^ 6
            return %2
          }
        dead-code f: 3 → 2 statements
          fn f(n%0: Int) -> Int {
        -   %1 = 6
            %2 = n%0 ^ 6
            return %2
        compact f: 2 statements
          fn f(n%0: Int) -> Int {
        -   %2 = n%0 ^ 6
        -   return %2
        +   %1 = n%0 ^ 6
        +   return %1
          }
    "#]]
    .assert_eq(&rows.iter().map(step).collect::<String>());
}

#[test]
fn each_call_has_one_reason() {
    let text = "
        fn small(n: Int) -> Int { n + 1 }
        fn loops(mut n: Int) -> Int {
            while n > 1 { print(n); print(-n); n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 } }
            n
        }
        fn down(n: Int) -> Int { if n == 0 { 0 } else { down(n - 1) } }
        «fn f(n: Int, g: fn(Int) -> Int) -> Int {
            for i in 0..n { loops(i) }
            small(n) ^ loops(n) ^ down(n) ^ g(n)
        }»";
    check_reasons(
        "inlined",
        text,
        expect![[r#"
            inline at `loops(i)`: f: inlined, as `loops` has 18 statements, within the limit of 72 for a call in a loop
            inline at `small(n)`: f: inlined, as `small` has 2 statements, within the limit of 24 for an ordinary call
            inline at `loops(n)`: f: not inlined, as `loops` has 18 statements, over the limit of 12 for a callee with a loop
            inline at `down(n)`: f: not inlined, as `down` calls itself
            inline at `g(n)`: f: not inlined, as a function value is not known to be one function here
        "#]],
    );
}

#[test]
fn each_check_has_a_reason() {
    let text = "fn f(xs: List<Int>, n: Int) -> Int {
        let four = 2 + 2
        let mut total = (n / four) ^ (7 % n)
        for i in 0..xs.len() { total = total ^ xs[i] }
        total ^ xs[n] ^ xs[n] ^ xs[n & 7] ^ (total * 2)
    }";
    check_reasons(
        "the check",
        text,
        expect![[r#"
            propagate at `2 + 2`: f: removed the check for overflow in `four%2 = 2 + 2`: the result is always 4
            propagate at `n / four`: f: removed the check for division in `%3 = n%1 / four%2`: the right side is a known, safe number
            propagate at `xs[n]`: f: removed the check for bounds in `%19 = xs%0[n%1]`: the same check has been passed already
            checks at `7 % n`: f: kept the check for division in `%3 = rem 7, n%1`: the right side is not a known, safe number
            checks at `xs[i]`: f: removed the check for bounds in `%8 = xs%0[i%6]`: the index is known to be at least 0, and below the length
            checks at `for i in 0..xs.len()`: f: removed the check for overflow in `%10 = i%6 + 1`: with 0..=MAX_LEN-1 and 1, the result fits
            checks at `xs[n]`: f: kept the check for bounds in `%11 = xs%0[n%1]`: the index may be negative
            checks at `xs[n & 7]`: f: kept the check for bounds in `%15 = xs%0[%14]`: the index is not known to be below the length
            checks at `total * 2`: f: kept the check for overflow in `%17 = total%5 * 2`: with any `Int` and 2, it may not fit
        "#]],
    );
}

#[test]
fn a_skipped_pass_has_no_step() {
    let text = "fn g(n: Int) -> Int { n + 1 }\nfn f(n: Int) -> Int { g(n) }";
    let inlines = |skipped| {
        steps(text, skipped)
            .iter()
            .any(|it| it.kind.starts_with("inline"))
    };
    assert!(inlines(None) && inlines(Some("hoist")) && !inlines(Some("hoist,inline")));
}

#[test]
fn the_library_is_left_out() {
    let rows = steps(
        "fn f(xs: List<Int>) -> List<Int> { xs.sorted().map(|x| x + 1) }",
        None,
    );
    assert!(rows.iter().any(|row| row.text.starts_with("f::closure: ")));
    assert!(rows.iter().all(|row| row.text.starts_with('f')));
}

#[test]
fn watching_changes_no_code_and_misses_no_thread() {
    // There is enough here for the optimiser to use every thread, if nobody watches.
    let sum = " + (1 + 2)".repeat(30);
    let function = |n| format!("fn f{n}(x: Int) -> Int {{ x{sum} }}\nprint(f{n}(1))\n");
    let text: String = (0..100).map(function).collect();
    let rows = steps(&text, None);
    let is_reported = |n| {
        rows.iter()
            .any(|it| it.text.starts_with(&format!("f{n}: ")))
    };
    assert!((0..100).all(is_reported));

    let (session, unit, _) = load(&text);
    let compiler = session.compiler();
    let list = || compiler.listing(session.program(), &unit, Form::Mir, Detail::default());
    let watched = observation::observe(Topic::Optimize, |_| ControlFlow::Continue(()), list);
    assert!(watched.unwrap() == list().unwrap());
}
