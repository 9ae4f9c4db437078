use expect_test::{Expect, expect};

#[track_caller]
fn check(fixture: &str, expect: Expect) {
    super::check_action("Inline", fixture, expect);
}

#[test]
fn at_every_use() {
    check(
        r#"
fn f(a: Int) -> Int {
    let sum$0 = a + 1
    print(f"{sum}")
    sum * 2 + sum
}
print(f(1))
"#,
        expect![],
    );
    check(
        "let limit = 10; fn f() -> Int { limit$0 }; print(f())",
        expect![],
    );
    check(
        "struct P { x: Int }; let x$0 = 1 + 2; print(P { x })",
        expect![],
    );
    check(
        "for i in 0..2 { let next$0 = i + 1; print(next) }",
        expect![],
    );
    check("let r$0 = 0..2; for i in r { print(i) }", expect![]);
}

#[test]
fn parentheses_only_where_needed() {
    check(
        "let d$0 = 3 - 1; print((d - 1, 1 - d, -d, d.abs(), d as Float, [d], d < 3))",
        expect![],
    );
    check("let f$0 = |n: Int| n + 1; print(f(1))", expect![]);
    check(
        "struct S { f: fn() -> Int }; let s = S { f: || 1 }; let g$0 = s.f; print(g())",
        expect![],
    );
    check(
        "struct P { x: Int }; let p$0 = P { x: 1 }; if p.x == 1 { print(1) }",
        expect![],
    );
    check(
        "let c$0 = if true { 1 } else { 2 }; print(c + 1)",
        expect![],
    );
    check(
        "infix 9 minus; fn minus(a, b) { a - b }; let p$0 = 2 * 3; print(10 minus p * 2)",
        expect![],
    );
}

#[test]
fn comments_stay() {
    check(
        r"
## The answer.
let a$0 = # computed
    42 # at length
fn f() {}
print(a)
",
        expect![],
    );
    check(
        r"
let xs$0 = [
    1, # one
]
if true {
    print(xs)
}
",
        expect![],
    );
    check("print(0) let a$0 = 1; print(a)", expect![]);
}

#[test]
fn a_value_does_not_pass_a_change_to_it() {
    check("let mut a = 1; let b$0 = a; a = 2; print(b)", expect![]);
    check("let mut a = 1; let b$0 = a; print(b); a = 2", expect![]);
    check(
        "let xs = [1]; let n$0 = xs.len(); xs.push(2); print(n)",
        expect![],
    );
    check(
        "let xs = [1]; let n$0 = xs.len(); print(xs); print(n)",
        expect![],
    );
    check(
        "let mut a = 1; fn bump() { a += 1 }; let b$0 = a; bump(); print(b)",
        expect![],
    );
    check(
        "let mut a = 1; let b$0 = a; let f = || b; a = 2; print(f())",
        expect![],
    );
    check(
        "let mut a = 1; let b$0 = a; for _ in 0..2 { print(b); a += 1 }",
        expect![],
    );
    check(
        "struct P { x: Int }; let p = P { x: 1 }; let q = p; let x$0 = p.x; q.x = 2; print(x)",
        expect![],
    );
    check(
        r#"
struct P {}
let mut shown = 0
impl Display for P { fn to_string(self) -> String { shown += 1; "p" } }
let before$0 = shown
print(P {})
print(before)
"#,
        expect![],
    );
}

#[test]
fn an_effect_happens_once_and_in_its_turn() {
    check(
        "let xs = [1, 2]; let last$0 = xs.pop(); print(last)",
        expect![],
    );
    check(
        "let xs = [1, 2]; let last$0 = xs.pop(); print((last, last))",
        expect![],
    );
    check(
        "let xs = [1, 2]; let last$0 = xs.pop(); print((xs.len(), last))",
        expect![],
    );
    check(
        "let xs = [1, 2]; let last$0 = xs.pop(); if false { print(last) }",
        expect![],
    );
    check(
        "let xs = [1]; let x$0 = xs[3]; print(0); print(x)",
        expect![],
    );
    check(
        "fn f(a: Option<Int>) -> Option<Int> { let n$0 = a?; print(0); Some(n) }",
        expect![],
    );
}

#[test]
fn a_new_object_stays_one_object() {
    check("let xs$0 = [1]; xs.push(2); print(xs)", expect![]);
    check(
        "let xs$0 = [1]; for _ in 0..2 { print(xs.pop()) }",
        expect![],
    );
    check(
        "let xs = [[1]]; let row$0 = xs[0]; print((row, row))",
        expect![],
    );
}

#[test]
fn names_and_types_stay() {
    check("let a = 1; let b$0 = a; let a = 2; print(a + b)", expect![]);
    check("let zero$0: Float = [].sum(); print(zero)", expect![]);
    check(
        "trait T {}; impl T for Int {}; let t$0: dyn T = 1; let _ = t",
        expect![],
    );
    check(r#"let w$0 = 1 + 1; print(f"{1:w$}")"#, expect![]);
}

#[test]
fn what_cannot_be_inlined() {
    check("let mut a$0 = 1; a += 1", expect![]);
    check("pub let a$0 = 1; print(a)", expect![]);
    check("let a$0 = 1", expect![]);
    check("let (a$0, b) = (1, 2); print(a + b)", expect![]);
    check("fn f(a: Int) -> Int { a$0 }", expect![]);
}
