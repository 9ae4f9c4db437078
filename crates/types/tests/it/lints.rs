use expect_test::expect;

use crate::{Fixture, check_clean, check_errors, check_rendered, render};

#[test]
fn a_question_mark_leaves_its_closure() {
    check_rendered(
        r#"
fn f(xs: List<String>) -> Result<List<Int>, String> {
    Ok(xs.map(|s| s.parse_int().ok_or("bad")?))
}
let numbers = ["1"].map(|s| s.parse_int()?.abs())
"#,
        expect![[r#"
            error[E0318]: `?` cannot return an `Err` of `String` where the result is `Int`
             --> main.eld:2:45
              |
            2 |     Ok(xs.map(|s| s.parse_int().ok_or("bad")?))
              |               ---                           ^
              |               |
              |               that is the result of this closure
              |
              = note: the signature is `fn map<U>(self, f: fn(T) -> U) -> List<U>`
              = note: `?` leaves the closure, not the code around it
              = help: to leave that, write a `for` loop in place of the closure

            error[E0301]: expected `Option<_>`, found `Int`
             --> main.eld:4:29
              |
            4 | let numbers = ["1"].map(|s| s.parse_int()?.abs())
              |                             --------------^^^^^^
              |                             |
              |                             this is an `Int`
              |                             this gives the closure's result
              |
              = note: `?` leaves the closure, not the code around it
              = help: to leave that, write a `for` loop in place of the closure
        "#]],
    );
}

#[test]
fn return_leaves_its_closure() {
    check_rendered(
        r"
fn find(xs: List<Int>) -> Option<Int> {
    xs.map(|x| { if x > 1 { return Some(x) } })
    None
}
",
        expect![[r#"
            error[E0301]: expected `Option<Int>`, found `()`
             --> main.eld:2:18
              |
            2 |     xs.map(|x| { if x > 1 { return Some(x) } })
              |                  ^^^^^^^^^^^--------------^^
              |                  |          |
              |                  |          this gives the closure's result
              |                  this is `()`
              |
              = note: `return` leaves the closure, not the code around it
              = help: to leave that, write a `for` loop in place of the closure
        "#]],
    );
}

#[test]
fn the_result_of_a_method_that_works_in_place() {
    check_errors(
        r#"
let mut xs = [3, 1]
let ys = xs.sort_by_key(|x| -x)
print(xs.reverse())
xs = xs.push(1)
print(f"{xs.clear()}")
let rows = [xs].map(|row| row.sort())
let zs = if true { List::sort(xs) } else { panic("") }
fn ordered(xs: List<Int>) { xs.sort() }
print(ordered(xs))
"#,
        expect![[r#"
            2: W0305 `sort_by_key` works in place, and gives `()`
            3: W0305 `reverse` works in place, and gives `()`
            4: E0301 expected `List<Int>`, found `()`
            5: W0305 `clear` works in place, and gives `()`
            6: W0305 `sort` works in place, and gives `()`
            7: W0305 `sort` works in place, and gives `()`
            9: W0305 `ordered` works in place, and gives `()`
        "#]],
    );
}

#[test]
fn a_mismatch_says_that_a_method_works_in_place() {
    check_rendered(
        "fn odd(xs: List<Int>) -> List<Int> { xs.retain(|x| x % 2 == 1) }",
        expect![[r#"
            error[E0301]: expected `List<Int>`, found `()`
             --> main.eld:1:38
              |
            1 | fn odd(xs: List<Int>) -> List<Int> { xs.retain(|x| x % 2 == 1) }
              |                          ---------   ^^^^^^^^^^^^^^^^^^^^^^^^^ `retain` works in place, and gives `()`
              |                          |
              |                          the result is declared here
              |
              = help: call it on a line of its own, and then use what it changed; `filter` returns a new list
        "#]],
    );
}

#[test]
fn a_unit_that_is_passed_on_or_ignored() {
    check_clean(
        r"
let xs = [3, 1]
let _ = xs.sort()
[1].map(|x| xs.push(x))
fn empty(xs: List<Int>) -> Result<(), String> { Ok(xs.clear()) }
fn order(xs: List<Int>) { return xs.sort() }
let later = || xs.sort()
match 1 { 1 => xs.sort(), _ => order(xs) }
",
    );
}

const COUNTER: &str = r"
struct Counter { n: Int, seen: Set<Int> }
fn twice(n: Int) { n * 2 }
impl Counter { fn step(self) -> Int { self.n += 1; self.n } }
";

#[test]
fn a_method_that_drops_its_last_value() {
    let methods = r#"impl Counter {
    fn double(self) { twice(self.n) }
    fn size(self) { if self.n > 0 { self.seen.len() } else { panic("none") } }
    fn next(self) { self.step() }
}
fn show(counter: Counter) { print(counter.next()) }
"#;
    check_errors(
        &format!("{COUNTER}{methods}"),
        expect![[r#"
        5: W0306 this method has no `->`, so it drops its last value
        6: W0306 this method has no `->`, so it drops its last value
        7: W0306 this method has no `->`, so it drops its last value
    "#]],
    );
}

#[test]
fn a_method_that_ends_in_a_call_for_its_effect() {
    let methods = r"impl Counter {
    fn skip(self) { self.step() }
    fn add(self, n: Int) { self.seen.insert(n) }
    fn require(self) { self.seen.to_list().first().unwrap() }
    fn each(self, f: fn(Int) -> Int) { self.seen.to_list().map(f) }
    fn log(self) { self.seen.to_list().map(|n| print(n)) }
    fn said(self) -> () { twice(1) }
}
fn run(counter: Counter) { counter.skip() }
";
    check_clean(&format!("{COUNTER}{methods}"));
}

#[test]
fn a_built_in_trait_that_calls_itself() {
    check_errors(
        r#"
struct A { n: Int }
impl Display for A { fn to_string(self) -> String { f"A: {self:?}" } }
impl Ord for A { fn cmp(self, other: A) -> Ordering { other.cmp(self) } }
impl Add for A { fn add(self, other: A) -> A { if self.n > 0 { self + other } else { other } } }
impl Neg for A { fn neg(self) -> A { Neg::neg(self) } }
enum B { One, Two }
impl Display for B { fn to_string(self) -> String { match self { B::One => "1", other => f"{other}" } } }
struct C {}
impl C { fn describe(self) -> String { f"{Some(self)}" } }
impl Display for C { fn to_string(self) -> String { self.describe() } }
"#,
        expect![[r#"
            2: W0307 `to_string` calls itself without end
            3: W0307 `cmp` calls itself without end
            4: W0307 `add` calls itself without end
            5: W0307 `neg` calls itself without end
            7: W0307 `to_string` calls itself without end
            10: W0307 `to_string` calls itself without end
        "#]],
    );
}

#[test]
fn recursion_that_can_end() {
    check_clean(
        r#"
enum Tree { Leaf, Node(Tree) }
impl Display for Tree {
    fn to_string(self) -> String { match self { Tree::Leaf => ".", Tree::Node(inner) => f"({inner})" } }
}
struct A { n: Int, is_open: Bool }
impl Add for A { fn add(self, other: A) -> A { if self.n < other.n { other + self } else { self } } }
impl Display for A {
    fn to_string(self) -> String {
        if self.is_open { return "…" }
        self.is_open = true
        f"{self}"
    }
}
struct B {}
impl B { fn to_string(self) -> String { f"{self:?}!" } }
"#,
    );
}

#[test]
fn a_precision_that_reaches_generic_code() {
    check_errors(
        r#"
fn short(x) { f"{x:.2}" }
fn pass<T>(x: T, n: Int) -> String { if n == 0 { short(x) } else { pass(x, n - 1) } }
struct Boxed<T> { value: T }
impl<T> Display for Boxed<T> { fn to_string(self) -> String { f"{self.value:.1}" } }
trait Brief { fn brief(self) -> String { f"{self:.3}" } }
impl Brief for Range {}
print((short(1.0), short("text"), short(1), pass(1.0, 1), Boxed { value: 1.0 }))
print(short((1.2345, 2.0)))
print(pass(Some(1.0), 1))
print([[1.0]].map(short))
print(Boxed { value: [1.0] })
print((0..1).brief())
print(f"{7:.2}")
print(f"{true:.2}")
"#,
        expect![[r#"
            8: W0308 a `(Float, Float)` is formatted with a precision
            9: W0308 an `Option<Float>` is formatted with a precision
            10: W0308 a `List<Float>` is formatted with a precision
            11: W0308 a `List<Float>` is formatted with a precision
            12: W0308 a `Range` is formatted with a precision
            13: W0308 an `Int` is formatted with a precision
            14: W0308 a `Bool` is formatted with a precision
        "#]],
    );
}

#[test]
fn a_cut_that_is_intended_has_a_way_out() {
    let types = r#"
enum Light { Green }
struct Name { text: String }
impl Display for Name { fn to_string(self) -> String { self.text } }
struct Point { x: Float }
fn cell(x) { f"{x:8.8}" }
"#;
    let way_out = "pass its `to_string()`, or put `f\"{x}\"` in the hole";
    for (value, has_numbers) in [
        ("true", false),
        ("Light::Green", false),
        ("Name { text: \"Ada\" }", false),
        ("Point { x: 0.5 }", true),
        ("Some(0.5)", true),
    ] {
        let fixture = Fixture::new(&format!("{types}print(cell({value}))"));
        let report = render(&fixture.hir, fixture.check().1);
        assert!(report.contains(way_out), "{report}");
        assert_eq!(report.contains("numbers inside"), has_numbers, "{report}");

        check_clean(&format!("{types}print(cell({value}.to_string()))"));
        let in_the_hole = types.replace("{x:", "{f\"{x}\":");
        check_clean(&format!("{in_the_hole}print(cell({value}))"));
    }
}

#[test]
fn no_method_is_suggested_whose_meaning_or_arguments_differ() {
    check_rendered(
        r#"
0.5.asinh()
"a b".rsplit(" ")
"a".strip("a")
[1].rfind(|x| x > 0)
[1].size(0)
["a": 1].contains(1)
"#,
        expect![[r#"
            error[E0311]: `Float` has no method `asinh`
             --> main.eld:1:5
              |
            1 | 0.5.asinh()
              |     ^^^^^

            error[E0311]: `String` has no method `rsplit`
             --> main.eld:2:7
              |
            2 | "a b".rsplit(" ")
              |       ^^^^^^

            error[E0311]: `String` has no method `strip`
             --> main.eld:3:5
              |
            3 | "a".strip("a")
              |     ^^^^^

            error[E0311]: `List<Int>` has no method `rfind`
             --> main.eld:4:5
              |
            4 | [1].rfind(|x| x > 0)
              |     ^^^^^

            error[E0311]: `List<Int>` has no method `size`
             --> main.eld:5:5
              |
            5 | [1].size(0)
              |     ^^^^

            error[E0311]: `Map<String, Int>` has no method `contains`
             --> main.eld:6:10
              |
            6 | ["a": 1].contains(1)
              |          ^^^^^^^^
        "#]],
    );
}
