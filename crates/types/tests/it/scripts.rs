use expect_test::expect;

use crate::{check_errors, check_types};

#[test]
fn functions_decide_the_types_of_variables() {
    check_types(
        "
let store = []
let names = []
fn put(x) { store.push(x) }
fn name(text: String) -> Int { names.push(text); names.len() }
put(1.5)
print(names.map(|it| it.len()))
",
        expect![[r#"
            store: List<Float>
            names: List<String>
            put: fn(Float)
            name: fn(String) -> Int
        "#]],
    );
}

#[test]
fn what_a_variable_holds_is_not_generalised() {
    check_errors(
        r#"
let store = []
fn put(x) { store.push(x) }
put(1)
put("a")
"#,
        expect![[r#"
            4: E0301 expected `Int`, found `String`
        "#]],
    );
}

#[test]
fn a_function_is_still_generic_in_the_rest() {
    check_types(
        r#"
let mut calls = 0
let log = []
fn trace(tag, value) { calls += 1; log.push(tag); value }
fn twice(value) { trace("twice", (value, value)) }
let both = (twice(1), twice("s"))
"#,
        expect![[r#"
            calls: Int
            log: List<String>
            trace: fn<A>(String, A) -> A
            twice: fn<A>(A) -> (A, A)
            both: ((Int, Int), (String, String))
        "#]],
    );
}

#[test]
fn a_signed_function_decides_through_an_inferred_one() {
    check_types(
        "
let store = []
fn put(x) { store.push(x) }
fn fill() -> Bool { put('c'); true }
",
        expect![[r#"
            store: List<Char>
            put: fn(Char)
            fill: fn() -> Bool
        "#]],
    );
}

#[test]
fn a_function_may_be_mentioned_before_its_variable() {
    check_types(
        r#"
let later = || size()
let items = ["a"]
fn size() { items[0].len() }
"#,
        expect![[r#"
            later: fn() -> Int
            items: List<String>
            size: fn() -> Int
        "#]],
    );
}

#[test]
fn a_variable_cannot_hold_a_type_parameter() {
    check_errors(
        "
let seen = []
fn remember<T>(item: T) { seen.push(item) }
let kept = []
fn keep<T>(item: T) -> Int { kept.push([item]); 1 }
",
        expect![[r#"
            2: E0303 a top-level variable cannot hold `T`
            4: E0303 a top-level variable cannot hold `List<T>`
        "#]],
    );
}

#[test]
fn modules_are_inferred_before_their_importers() {
    check_types(
        r#"
use counter
let a = counter::tick("x")
let b = counter::history
# file: counter
pub let history = []
pub fn tick(value) { history.push(1); value }
"#,
        expect![[r#"
            a: String
            b: List<Int>
        "#]],
    );
}

#[test]
fn inference_crosses_a_cycle_of_imports() {
    check_types(
        "
use a
let x = a::first()
# file: a
use b
let own = [1]
pub fn first() { own[0] + b::second() }
pub fn length() { own.len() }
# file: b
use a
let size = || a::length()
pub fn second() { size() }
",
        expect![[r#"
            x: Int
        "#]],
    );
}

#[test]
fn types_of_one_name_are_told_apart() {
    check_errors(
        "
use other
struct Point { x: Int }
let p: Point = other::origin()
# file: other
pub struct Point { x: Int }
pub fn origin() -> Point { Point { x: 0 } }
",
        expect![[r#"
            3: E0301 expected `Point@main.eld:2`, found `other::Point`
        "#]],
    );
}
