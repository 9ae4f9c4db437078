use expect_test::{Expect, expect};

#[track_caller]
fn check(fixture: &str, expect: Expect) {
    super::check_action("Write the inferred signature", fixture, expect);
}

#[test]
fn only_what_is_not_written() {
    check(
        "fn $0half(n) { n / 2 }",
        expect!["fn half(n: Int) -> Int { n / 2 }"],
    );
    check(
        "fn $0f(a: Int, mut b, (c, _)) { b += a + c; (b,) }",
        expect!["fn f<A>(a: Int, mut b: Int, (c, _): (Int, A)) -> (Int,) { b += a + c; (b,) }"],
    );
    check(
        r#"fn $0greet(name) { print(name + "!") }"#,
        expect![[r#"fn greet(name: String) { print(name + "!") }"#]],
    );
    check(
        r"
fn $0scale(
    x,   # a length
    by,
) { x * by * 1.0 }
",
        expect![[r#"
            fn scale(
                x: Float,   # a length
                by: Float,
            ) -> Float { x * by * 1.0 }
        "#]],
    );
}

#[test]
fn with_generics_and_bounds() {
    check(
        "fn $0twice(f, x) { f(f(x)) }; print(twice(|n| n + 1, 0))",
        expect!["fn twice<A>(f: fn(A) -> A, x: A) -> A { f(f(x)) }; print(twice(|n| n + 1, 0))"],
    );
    check(
        "fn $0add(a, b) { if a < b { a + b } else { a } }",
        expect!["fn add<A: Ord + Add>(a: A, b: A) -> A { if a < b { a + b } else { a } }"],
    );
    check(
        "fn $0pair<T>(a: T, b) { (a, b) }",
        expect!["fn pair<T, A>(a: T, b: A) -> (T, A) { (a, b) }"],
    );
    check(
        "struct A {}; fn $0with(x) { (A {}, x) }",
        expect!["struct A {}; fn with<A2>(x: A2) -> (A, A2) { (A {}, x) }"],
    );
    check(
        "fn $0even(n, x) { if n == 0 { x } else { odd(n - 1, x) } }; fn odd(n, x) { even(n - 1, x) }",
        expect![
            "fn even<A>(n: Int, x: A) -> A { if n == 0 { x } else { odd(n - 1, x) } }; fn odd(n, x) { even(n - 1, x) }"
        ],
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
        expect![[r#"
            use shapes::{unit, Circle as C}
            use std::json
            use shapes::Square
            fn all() -> (Square, C, Result<json::Json, String>) { (unit(), C {}, json::parse("1")) }
        "#]],
    );
    check(
        "fn $0total(x) { [x].sum() }",
        expect!["refused: `Number` cannot be named here"],
    );
}

#[test]
fn not_where_there_is_nothing_to_write() {
    check("fn $0f(a: Int) -> Int { a }", expect!["not offered"]);
    check("fn $0f(a: Int) { print(a) }", expect!["not offered"]);
    check("fn f(a) { $0a + 1 }", expect!["not offered"]);
    check("fn $0f() { missing }", expect!["not offered"]);
}

#[test]
fn generators_and_traits_with_arguments() {
    check(
        "fn $0twice(x, count: Int = 2) { for _ in 0..count { yield x } }",
        expect!["fn twice<A>(x: A, count: Int = 2) -> Iter<A> { for _ in 0..count { yield x } }"],
    );
    check(
        "trait Sink<T> { fn put(self, item: T) }
fn $0fill(sink) { Sink::put(sink, [1]) }",
        expect![[r#"
            trait Sink<T> { fn put(self, item: T) }
            fn fill<A: Sink<List<Int>>>(sink: A) { Sink::put(sink, [1]) }"#]],
    );
    check(
        "trait Sink<T> { fn put(self, item: T) }
fn $0same(sink: dyn Sink<Int>) { sink }",
        expect![[r#"
            trait Sink<T> { fn put(self, item: T) }
            fn same(sink: dyn Sink<Int>) -> dyn Sink<Int> { sink }"#]],
    );
}
