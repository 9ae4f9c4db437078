use expect_test::expect;

use crate::{check_errors, check_types};

#[test]
fn literals() {
    check_types(
        r#"
let a = (1, 2.5, true, 'c', "s", (), 0..3)
let b = [[1], []]
let c = ["k": Some(1)]
let d = |x: Int| x > 0
"#,
        expect![[r#"
            a: (Int, Float, Bool, Char, String, (), Range)
            b: List<List<Int>>
            c: Map<String, Option<Int>>
            d: fn(Int) -> Bool
        "#]],
    );
}

#[test]
fn functions_are_generalised() {
    check_types(
        r#"
fn twice(f, x) { f(f(x)) }
fn add(a, b) { a + b }
fn compose(f, g) { |x| g(f(x)) }
fn spread(a, b) { if a < b { b - a } else { a - b } }
fn table(key, value) { [key: value] }
fn show(x) { print(x) }
let both = (twice(|n| n + 1, 0), twice(|s| s + "!", ""))
"#,
        expect![[r#"
            twice: fn<A>(fn(A) -> A, A) -> A
            add: fn<A: Add>(A, A) -> A
            compose: fn<A, B, C>(fn(A) -> B, fn(B) -> C) -> fn(A) -> C
            spread: fn<A: Ord + Sub>(A, A) -> A
            table: fn<A: Hash, B>(A, B) -> Map<A, B>
            show: fn<A>(A)
            both: (Int, String)
        "#]],
    );
}

#[test]
fn written_and_inferred_generics_mix() {
    check_types("
fn pair<A: Ord>(a: A, b) { (a, b) }
fn last<T>(xs: List<T>, fallback: T) { if xs.len() > 1 { last(xs[1..], fallback) } else { fallback } }
", expect![[r#"
    pair: fn<A: Ord, B>(A, B) -> (A, B)
    last: fn<T>(List<T>, T) -> T
"#]]);
}

#[test]
fn a_recursive_group_shares_its_types() {
    check_types(
        r#"
fn even(n, yes, no) { if n == 0 { yes } else { odd(n - 1, yes, no) } }
fn odd(n, yes, no) { if n == 0 { no } else { even(n - 1, yes, no) } }
let answers = (even(3, "y", "n"), odd(3, 1.0, 0.0))
"#,
        expect![[r#"
            even: fn<A>(Int, A, A) -> A
            odd: fn<A>(Int, A, A) -> A
            answers: (String, Float)
        "#]],
    );
}

#[test]
fn each_function_of_a_group_keeps_its_written_generics() {
    check_types(
        r#"
fn ping<T>(value: T, n: Int) { if n > 0 { pong(value, n - 1) } }
fn pong<U>(value: U, n: Int) { ping("other", n) }
"#,
        expect![[r#"
            ping: fn<T>(T, Int)
            pong: fn<U>(U, Int)
        "#]],
    );
}

#[test]
fn a_result_that_changes_in_recursion_must_be_written() {
    check_errors(
        "
fn keep<T>(value: T, again: Bool) {
    if again { print(keep(1, false)) }
    [value]
}
",
        expect![[r#"
            2: E0305 cannot infer the type of `keep`
        "#]],
    );
}

#[test]
fn a_closure_has_one_type() {
    check_errors(
        "
let id = |x| x
id(1)
id(true)
",
        expect![[r#"
            3: E0301 expected `Int`, found `Bool`
        "#]],
    );
}

#[test]
fn unconstrained_types_get_defaults() {
    check_types(
        "
let xs = []
let m = [:]
let none = None
let total = [].sum()
fn not(x) { !x }
fn mask(a, b) { a & b }
",
        expect![[r#"
            xs: List<()>
            m: Map<Int, ()>
            none: Option<()>
            total: Int
            not: fn(Bool) -> Bool
            mask: fn(Int, Int) -> Int
        "#]],
    );
}

#[test]
fn a_type_may_become_known_after_its_use() {
    check_types(
        r#"
fn first_length() {
    let mut best = None
    for word in ["a", "bc"] {
        if let Some(it) = best { print(it.len() + it[1..].len()) }
        best = Some(word)
    }
    best
}
fn late(x) {
    let size = x.0.map(|n| n.abs()).sum()
    let pair: (List<Float>, Int) = x
    size
}
"#,
        expect![[r#"
            first_length: fn() -> Option<String>
            late: fn((List<Float>, Int)) -> Float
        "#]],
    );
}

#[test]
fn a_type_that_stays_unknown_is_one_error() {
    check_errors(
        "
fn a(x) { x.name.len() + x.size }
fn b(x) { for y in x { print(y[0]) } }
fn c(x, y) { (x?, y as Int) }
",
        expect![[r#"
            1: E0304 cannot tell the type of `x`
            2: E0304 cannot tell the type of `x`
            3: E0304 cannot tell the type of `x`
            3: E0304 cannot tell the type of `y`
        "#]],
    );
}

#[test]
fn closures_are_checked_after_the_other_arguments() {
    check_types(
        r#"
fn apply<A, B>(f: fn(A) -> B, x: A) -> B { f(x) }
let n = apply(|s| s.len(), "abc")
let total = ["a"].fold(0, |sum, s| sum + s.len())
let lengths = ["a"].map(String::len).map(Some)
"#,
        expect![[r#"
            apply: fn<A, B>(fn(A) -> B, A) -> B
            n: Int
            total: Int
            lengths: List<Option<Int>>
        "#]],
    );
}

#[test]
fn a_type_cannot_contain_itself() {
    check_errors(
        "
let xs = []
xs.push(xs)
fn omega(f) { f(f) }
",
        expect![[r#"
            2: E0302 this would need a type that contains itself
            3: E0302 this would need a type that contains itself
        "#]],
    );
}

#[test]
fn one_mistake_is_one_error() {
    check_errors(
        "
let a = missing
let b = a.field + a[0] + a(|x| x.foo())
let c = 1 + 2.5
let d: String = c
let xs = []
xs.pusj(1)
print(xs[0].abs())
for (k, v) in nothing { print(k.len() + v?) }
let e: Unknown = [1]
match e { Some(1) => 1 }
",
        expect![[r#"
            1: E0201 unknown name `missing`
            8: E0201 unknown name `nothing`
            9: E0201 unknown type `Unknown`
            3: E0301 cannot add `Int` and `Float`
            6: E0311 `List<_>` has no method `pusj`
        "#]],
    );
}

#[test]
fn casts() {
    check_errors(
        r#"
let ok = (1 as Float, 1.5 as Int, 'a' as Int, true as Int, 1 as Int)
let a = 'a' as Float
let b = 1 as Bool
let c = "1" as Int
"#,
        expect![[r#"
            2: E0319 cannot convert `Char` to `Float` with `as`
            3: E0319 cannot convert `Int` to `Bool` with `as`
            4: E0319 cannot convert `String` to `Int` with `as`
        "#]],
    );
}

#[test]
fn operators() {
    check_errors(
        r#"
let ok = ([1] + [2], "a" + "b", 1.5 % 2.0, !1, true ^ false, -1.0)
let a = "a" - "b"
let b = -true
let c = 1.0 << 2
let d = 1.0 | 2.0
let e = 1 && true
let f = [1: 2] < [1: 3]
let g = print == print
"#,
        expect![[r#"
            2: E0401 cannot use `-` on `String`
            3: E0401 cannot use `-` on `Bool`
            4: E0301 expected `Int`, found `Float`
            5: E0320 cannot use `|` on `Float`
            6: E0301 expected `Bool`, found `Int`
            7: E0401 cannot use `<` on `Map<Int, Int>`
            8: E0401 cannot use `==` on `fn(_)`
        "#]],
    );
}

#[test]
fn format_specs() {
    check_errors(
        r#"
let width = 1.5
print(f"{1:x} {[1]:>9} {1.5:.2}")
print(f"{1.5:x}")
print(f"{1:>width$}")
"#,
        expect![[r#"
            3: E0301 expected `Int`, found `Float`
            4: E0301 expected `Int`, found `Float`
        "#]],
    );
}
