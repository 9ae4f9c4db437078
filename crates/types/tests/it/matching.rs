use expect_test::expect;

use crate::{check_clean, check_errors};

#[test]
fn complete_matches() {
    check_clean(
        r#"
enum Never {}
enum Shape { Dot, Rect { w: Int, filled: Bool } }
fn a(x: (Bool, Bool)) -> Int { match x { (true, _) => 1, (_, true) => 2, (false, false) => 3 } }
fn b(x: List<Int>) -> Int { match x { [] => 0, [_] => 1, [_, .., _] => 2 } }
fn c(x: Int) -> Int { match x { -9223372036854775808..=0 => 0, 1..=9223372036854775807 => 1 } }
fn d(x: Char) -> Int { match x { '\0'..='\u{D7FF}' | '\u{E000}'..='\u{10FFFF}' => 0 } }
fn e(x: Never) -> Int { match x {} }
fn f(x: Shape) -> Int { match x { Shape::Rect { filled: true | false, w } => w, Shape::Dot => 0 } }
let ([..all], (Ok(n) | Err(n))) = ([1], Ok(1))
print("done")
"#,
    );
}

#[test]
fn missing_cases_are_named() {
    check_errors(
        r#"
enum Light { Red, Amber, Green }
enum Shape { Dot, Rect { w: Int, filled: Bool } }
fn a(x: Option<Light>) { match x { Some(Light::Red) | None => () } }
fn b(x: (Bool, Light)) { match x { (true, _) | (_, Light::Red) => () } }
fn c(x: List<Int>) { match x { [] | [_, _] => () } }
fn d(x: Int) { match x { 0 | 1 => () } }
fn e(x: String) { match x { "a" => () } }
fn f(x: Shape) { match x { Shape::Rect { filled: true, .. } | Shape::Dot => () } }
fn g(x: Bool) { match x { true => (), false if x => () } }
fn h(x: Light) { match x {} }
fn i(x: List<Bool>) { match x { [] | [true, ..] | [.., true] => () } }
"#,
        expect![[r#"
            3: E0420 this `match` does not cover `Some(Light::Amber)` and `Some(Light::Green)`
            4: E0420 this `match` does not cover `(false, Light::Amber)` and `(false, Light::Green)`
            5: E0420 this `match` does not cover `[_]` and `[_, _, _, ..]`
            6: E0420 this `match` does not cover every `Int`
            7: E0420 this `match` does not cover every `String`
            8: E0420 this `match` does not cover `Shape::Rect { filled: false, .. }`
            9: E0420 this `match` does not cover `false`
            10: E0420 this `match` does not cover `Light::Red`, `Light::Amber` and `Light::Green`
            11: E0420 this `match` does not cover `[false]` and `[false, .., false]`
        "#]],
    );
}

#[test]
fn arms_that_cannot_match() {
    check_errors(
        "
fn a(x: Int) -> Int {
    match x {
        0..=9 => 0
        5 => 1
        n if n > 20 => 2
        8..=10 => 3
        _ => 4
        11 => 5
    }
}
fn b(x: Option<Float>) -> Int { match x { Some(0.0) => 0, Some(-0.0) => 1, _ => 2 } }
fn c(x: Bool) -> Int { match x { true => 0, false => 1, _ => 2 } }
if let (a, b) = (1, 2) { print(a + b) }
",
        expect![[r#"
            4: W0401 this arm can never match
            8: W0401 this arm can never match
            11: W0401 this arm can never match
            12: W0401 this arm can never match
        "#]],
    );
}

#[test]
fn some_patterns_must_not_fail() {
    check_errors(
        "
let Some(a) = Some(1)
for [b] in [[1]] {}
let f = |(1, c)| c
fn g(Ok(d): Result<Int, Int>) {}
",
        expect![[r#"
            1: E0421 this pattern does not match every value
            2: E0421 this pattern does not match every value
            3: E0421 this pattern does not match every value
            4: E0421 this pattern does not match every value
        "#]],
    );
}

#[test]
fn patterns_have_types() {
    check_errors(
        r#"
match 1 { "one" => (), Some(_) => () }
let (a, b) = (1, 2, 3)
match (1, "s") { (x, "") | (0, x) => (), _ => () }
"#,
        expect![[r#"
            1: E0301 expected `Int`, found `String`
            1: E0301 expected `Int`, found `Option<_>`
            2: E0301 expected `(Int, Int, Int)`, found `(_, _)`
            3: E0301 expected `Int`, found `String`
        "#]],
    );
}
