use expect_test::expect;

use crate::{check_clean, check_errors, check_types};

#[test]
fn code_that_never_finishes_fits_any_type() {
    check_clean(
        r#"
use std::process::exit
fn a(n: Int) -> String { if n < 0 { return "-"; } else { return "+"; } }
fn b() -> Int { loop {} }
fn c(n: Option<Int>) -> Int { match n { Some(n) => n, None => { print("no"); exit(1); } } }
fn d() -> Int { for i in 0..3 { let x: String = if i == 0 { continue } else { break } }; 1 }
fn fail(why: String) { eprint(why); exit(1) }
fn e(n: Option<Int>) -> Int { let Some(n) = n else { fail("none") }; n }
"#,
    );
}

#[test]
fn loops_that_can_end_give_nothing() {
    check_errors(
        "
fn a() -> Int { while true { return 1 } }
fn b() -> Int { for i in 0..3 { return i } }
fn c() -> Int { for i in [1] { return i } }
fn d() -> Int { loop { break } }
fn e(x: Option<Int>) -> Int { if let Some(n) = x { return n } }
fn f(x: Bool) -> Int { if x { 1 } }
fn g(x: Bool) -> Int { x && return 1; }
",
        expect![[r#"
            1: E0301 expected `Int`, found `()`
            2: E0301 expected `Int`, found `()`
            3: E0301 expected `Int`, found `()`
            4: E0301 expected `Int`, found `()`
            5: E0301 expected `Int`, found `()`
            6: E0301 expected `Int`, found `()`
            7: E0301 expected `Int`, found `()`
        "#]],
    );
}

#[test]
fn unused_branches_need_not_agree() {
    check_clean(
        "
let xs = [1]
if xs.is_empty() { xs.pop() } else { xs.push(1) }
match xs.len() { 0 => xs.pop(), _ => xs.contains(1) }
while xs.len() > 5 { xs.pop() }
if true { xs.pop() }
",
    );
}

#[test]
fn a_final_call_may_be_dropped() {
    check_types(
        "
struct Bag { items: Set<Int> }
impl Bag { fn put(self, n: Int) { self.items.insert(n) } }
fn each(f: fn(Int)) { f(1) }
each(|n| [n].pop())
fn change(set: Set<Int>, add: Bool) { if add { set.insert(1) } else { set.clear() } }
fn either(set: Set<Int>, add: Bool) { if add { set.insert(1) } else { set.remove(1) } }
",
        expect![[r#"
            Bag::put: fn(Bag, Int)
            each: fn(fn(Int))
            change: fn(Set<Int>, Bool)
            either: fn(Set<Int>, Bool) -> Bool
        "#]],
    );
}

#[test]
fn only_a_final_call_is_dropped() {
    check_errors(
        r#"
fn a() -> () { 1 }
fn b() -> () { Some(1) }
let c: () = [1].pop()
let d = if true { 1 } else { "one" }
"#,
        expect![[r#"
            1: E0301 expected `()`, found `Int`
            2: E0301 expected `()`, found `Option<Int>`
            3: E0301 expected `()`, found `Option<Int>`
            4: E0301 expected `Int`, found `String`
        "#]],
    );
}

#[test]
fn let_else_must_leave() {
    check_errors(
        r#"
let Some(n) = Some(1) else { print("none") }
let Some(m) = Some(1) else { 0 }
"#,
        expect![[r#"
            1: E0322 the `else` of a `let` must not run to its end
            2: E0322 the `else` of a `let` must not run to its end
        "#]],
    );
}

#[test]
fn question_mark() {
    check_types(
        r#"
fn a(s: String) { Some(s.parse_int()? + 1) }
fn b(r: Result<Int, String>) { Ok([r?]) }
let c = "1".parse_int()? + b(Ok(1))?[0]
let d = |s: String| Some(s.parse_float()?)
fn e(s: String) -> Int { s.parse_int()? }
fn f(r: Result<Int, String>) -> Result<Int, Int> { Ok(r?) }
fn g(n: Int) -> Option<Int> { Some(n?) }
test "passes errors on" { "1".parse_int()? }
"#,
        expect![[r#"
            a: fn(String) -> Option<Int>
            b: fn(Result<Int, String>) -> Result<List<Int>, String>
            c: Int
            d: fn(String) -> Option<Float>
            e: fn(String) -> Int
            f: fn(Result<Int, String>) -> Result<Int, Int>
            g: fn(Int) -> Option<Int>
            test "passes errors on"
            5: E0318 `?` cannot return `None` where the result is `Int`
            6: E0318 `?` cannot return an `Err` of `String` where the result is `Result<Int, Int>`
            7: E0317 cannot use `?` on `Int`
        "#]],
    );
}

#[test]
fn what_for_walks() {
    check_types(
        "
struct Count { left: Int }
impl Count { fn next(self) -> Option<Float> { None } }
fn range(r: Range) { loop { for x in r { return x } } }
fn map(m: Map<String, Bool>) { loop { for x in m { return x } } }
fn string(s: String) { loop { for x in s { return x } } }
fn own(c: Count) { loop { for x in c { return x } } }
for x in 3 {}
",
        expect![[r#"
            Count::next: fn(Count) -> Option<Float>
            range: fn(Range) -> Int
            map: fn(Map<String, Bool>) -> (String, Bool)
            string: fn(String) -> Char
            own: fn(Count) -> Float
            7: E0316 `for` cannot iterate over an `Int`
        "#]],
    );
}

#[test]
fn unreachable_code_is_reported_once() {
    check_errors(
        r#"
fn a() -> Int {
    return 1
    print("x")
    print("y")
    2
}
for i in 0..3 { if i == 1 { continue } else { break } }
let f = || { panic("later"); }
print("reached")
"#,
        expect![[r#"
            3: W0301 this code can never run
        "#]],
    );
}

#[test]
fn dropped_values() {
    check_errors(
        r#"
fn save() -> Result<Int, String> { Ok(1) }
let mut n = 1
save()
let _ = save()
n == 2
if n > 0 { n }
"a ".trim()
[1].pop()
n + save()?
struct S {}
impl S { fn go(self) { save() } }
"#,
        expect![[r#"
            3: W0302 this `Result` is dropped
            5: W0303 this value is computed and dropped
            6: W0303 this value is computed and dropped
            7: W0303 this value is computed and dropped
            11: W0302 this `Result` is dropped
        "#]],
    );
}

#[test]
fn filled_warns_of_a_shared_element() {
    check_errors(
        r#"
struct Cell { alive: Bool }
let a = List::filled(2, [0])
let b = List::filled(2, Cell { alive: true })
let c = (List::filled(2, 0), List::filled(2, "s"), List::filled(2, None))
"#,
        expect![[r#"
            2: W0304 every element will be the same `List<Int>`
            3: W0304 every element will be the same `Cell`
        "#]],
    );
}
