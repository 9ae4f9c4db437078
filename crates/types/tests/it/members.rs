use expect_test::expect;

use crate::{check_errors, check_types};

#[test]
fn fields_and_indexes() {
    check_types(
        r#"
struct Pair<A, B> { left: A, right: B }
let p = Pair { left: 1, right: ["k": [2.5]] }
let a = (p.left, p.right["k"][0], p.right["k"][1..], "text"[..2], (1, 'c').1)
"#,
        expect![[r#"
            p: Pair<Int, Map<String, List<Float>>>
            a: (Int, Float, List<Float>, String, Char)
        "#]],
    );
}

#[test]
fn bad_fields_and_indexes() {
    check_errors(
        r#"
struct P { x: Int }
print(P { x: 1 }.y)
print((1, 2).2)
print("text"[0])
print([1]["0"])
print(["k": 1][0])
print(1[0])
"text"[0..1] = "T"
[1, 2][0..1] = [3]
print([0..1: 1][0..])
"#,
        expect![[r#"
            2: E0310 `P` has no field `y`
            3: E0310 `(Int, Int)` has no field `2`
            4: E0315 a `String` can be indexed only by a range
            5: E0301 expected `Int`, found `String`
            6: E0301 expected `String`, found `Int`
            7: E0315 cannot index an `Int`
            8: E0321 cannot assign to a part of a string
            9: E0321 cannot assign to a slice
            10: E0315 a range with an open end cannot be a key
        "#]],
    );
}

#[test]
fn associated_functions_and_constants() {
    check_types(
        "
struct Stack<T> { items: List<T> }
impl<T> Stack<T> {
    fn new() -> Self { Stack { items: [] } }
    fn of(item: T) -> Self { let it = Self::new(); it.items.push(item); it }
}
trait Zero { fn zero() -> Self }
impl Zero for Int { fn zero() -> Int { 0 } }
fn zeros<T: Zero>() -> (T, T) { (T::zero(), Zero::zero()) }
let a = (Stack::of('c'), Int::MAX, Float::E, Int::zero(), Int::to_string)
",
        expect![[r#"
            Stack::new: fn<T>() -> Stack<T>
            Stack::of: fn<T>(T) -> Stack<T>
            Int::zero: fn() -> Int
            zeros: fn<T: Zero>() -> (T, T)
            a: (Stack<Char>, Int, Float, Int, fn(Int) -> String)
        "#]],
    );
}

#[test]
fn an_impl_may_be_for_some_arguments_only() {
    check_types(
        r#"
struct Cell<T> { value: T }
impl Cell<Int> { fn get(self) -> Int { self.value } }
impl Cell<String> { fn get(self) -> Char { 'c' } }
let a = (Cell { value: 1 }.get(), Cell { value: "" }.get(), [(1, 'c')].to_map())
let b = Cell { value: 1.5 }.get()
"#,
        expect![[r#"
            Cell::get: fn(Cell<Int>) -> Int
            Cell::get: fn(Cell<String>) -> Char
            a: (Int, Char, Map<Int, Char>)
            b: _
            5: E0311 `Cell<Float>` has no method `get`
        "#]],
    );
}

#[test]
fn own_methods_win_over_the_librarys() {
    check_types(
        r#"
trait Magnitude { fn abs(self) -> String }
impl Magnitude for Int { fn abs(self) -> String { "mine" } }
let a = (5.abs(), 5.0.abs())
"#,
        expect![[r#"
            Int::abs: fn(Int) -> String
            a: (String, Float)
        "#]],
    );
}

#[test]
fn another_modules_private_trait_does_not_win() {
    check_types(
        r#"
use other
let a = 5.abs()
# file: other
trait Magnitude { fn abs(self) -> String }
impl Magnitude for Int { fn abs(self) -> String { "mine" } }
"#,
        expect![[r#"
            a: Int
        "#]],
    );
}

#[test]
fn the_librarys_hidden_names_stay_hidden() {
    check_errors(
        "
use std::collections::Heap
print([1]._get(0))
print(Int::_from_int())
print(Heap::new()._items)
struct Mine { _x: Int }
print(Mine { _x: 1 }._x)
",
        expect![[r#"
            2: E0311 `List<Int>` has no method `_get`
            3: E0312 `Int` has no function `_from_int`
            4: E0310 `Heap<_>` has no field `_items`
        "#]],
    );
}

#[test]
fn calls_that_do_not_fit() {
    check_errors(
        "
struct S { f: fn() -> Int }
impl S { fn make() -> Int { 1 } }
let s = S { f: || 1 }
print((s.f)())
print(s.f())
print(s.make())
print(S::make(1))
print(None())
print([1].map(|a, b| a))
print(same(1, 1))
",
        expect![[r#"
            5: E0311 `S` has no method `f`
            6: E0313 `make` is not a method
            7: E0307 `make` takes no arguments, not 1
            8: E0308 cannot call an `Option<_>`
            9: E0309 expected a closure with 1 parameter, found one with 2
            10: E0323 cannot use `same` on `Int`
        "#]],
    );
}
