use expect_test::{Expect, expect};

#[track_caller]
fn check(fixture: &str, expect: Expect) {
    super::check_action("Write the inferred signature", fixture, expect);
}

#[test]
fn only_what_is_not_written() {
    check("fn $0half(n) { n / 2 }", expect![]);
    check(
        "fn $0f(a: Int, mut b, (c, _)) { b += a + c; (b,) }",
        expect![],
    );
    check(r#"fn $0greet(name) { print(name + "!") }"#, expect![]);
    check(
        r"
fn $0scale(
    x,   # a length
    by,
) { x * by * 1.0 }
",
        expect![],
    );
}

#[test]
fn with_generics_and_bounds() {
    check(
        "fn $0twice(f, x) { f(f(x)) }; print(twice(|n| n + 1, 0))",
        expect![],
    );
    check(
        "fn $0add(a, b) { if a < b { a + b } else { a } }",
        expect![],
    );
    check("fn $0pair<T>(a: T, b) { (a, b) }", expect![]);
    check("struct A {}; fn $0with(x) { (A {}, x) }", expect![]);
    check(
        "fn $0even(n, x) { if n == 0 { x } else { odd(n - 1, x) } }; fn odd(n, x) { even(n - 1, x) }",
        expect![],
    );
}

#[test]
fn types_of_other_modules() {
    check(
        r#"
use shapes::{unit, Circle as C}
use std::json
fn $0all() { (unit(), C {}, json::parse("1")) }
# file: shapes.eld
pub struct Circle {}
pub struct Square {}
pub fn unit() -> Square { Square {} }
"#,
        expect![],
    );
    check("fn $0total(x) { [x].sum() }", expect![]);
}

#[test]
fn not_where_there_is_nothing_to_write() {
    check("fn $0f(a: Int) -> Int { a }", expect![]);
    check("fn $0f(a: Int) { print(a) }", expect![]);
    check("fn f(a) { $0a + 1 }", expect![]);
    check("fn $0f() { missing }", expect![]);
}
