use expect_test::{Expect, expect};

use super::check_change;
use crate::fixture::{Project, Selection};

#[track_caller]
fn check(name: &str, fixture: &str, expect: Expect) {
    let rename = |workspace: &mut ide::Workspace, Selection { path, range }| {
        Some(workspace.rename(&path, range.start(), name))
    };
    check_change(fixture, rename, expect);
}

#[test]
fn preparing_gives_the_range_of_the_name() {
    let mut project = Project::new("let total = 1; print(total$0)");
    let Selection { path, range } = project.take_selection();
    let name = project.workspace().prepare_rename(&path, range.start());
    expect!["Ok(21..26)"].assert_eq(&format!("{name:?}"));
}

#[test]
fn a_variable_and_not_its_namesakes() {
    check(
        "größe",
        r"
let n$0 = 1   # n stays in comments
fn twice(n: Int) -> Int { n * 2 }
let n = twice(n)
print(n)
",
        expect![[r#"
            let größe = 1   # n stays in comments
            fn twice(n: Int) -> Int { n * 2 }
            let n = twice(größe)
            print(n)
        "#]],
    );
    check(
        "b",
        "match (1, 2) { (1, a) | (a, _) => print(a$0) }",
        expect!["match (1, 2) { (1, b) | (b, _) => print(b) }"],
    );
    check(
        "b",
        r#"let Some(a$0) = Some(1) else { panic("") }; print(a)"#,
        expect![[r#"let Some(b) = Some(1) else { panic("") }; print(b)"#]],
    );
    check(
        "b",
        "for a$0 in 0..2 { let f = || a; print(f()) }",
        expect!["for b in 0..2 { let f = || b; print(f()) }"],
    );
    check(
        "b",
        r#"let [_, ..a$0] = [1] else { panic("") }; print(a)"#,
        expect![[r#"let [_, ..b] = [1] else { panic("") }; print(b)"#]],
    );
}

#[test]
fn through_f_strings() {
    check(
        "w",
        r#"let n$0 = 4; print(f"n {n} {f"{n + 1}"} {n:>n$}")"#,
        expect![[r#"let w = 4; print(f"n {w} {f"{w + 1}"} {w:>w$}")"#]],
    );
}

#[test]
fn a_shorthand_opens_and_closes() {
    check(
        "y",
        "struct P { x: Int }; let x$0 = 1; print(P { x }.x)",
        expect!["struct P { x: Int }; let y = 1; print(P { x: y }.x)"],
    );
    check(
        "y",
        "struct P { x$0: Int }; let x = 1; let P { mut x } = P { x }; x += 1; print(x)",
        expect![
            "struct P { y: Int }; let x = 1; let P { y: mut x } = P { y: x }; x += 1; print(x)"
        ],
    );
    check(
        "y",
        "struct P { x: Int }; let P { mut x$0 } = P { x: 1 }; x += 1; print(x)",
        expect!["struct P { x: Int }; let P { x: mut y } = P { x: 1 }; y += 1; print(y)"],
    );
    check(
        "x",
        "struct P { x: Int }; let P { x: mut y$0 } = P { x: 1 }; y += 1; print(P { x: y }.x)",
        expect!["struct P { x: Int }; let P { mut x } = P { x: 1 }; x += 1; print(P { x }.x)"],
    );
    check(
        "y",
        "struct P { x$0: Int }; let y = 1; print(P { x: y }.x)",
        expect!["struct P { y: Int }; let y = 1; print(P { y }.y)"],
    );
}

#[test]
fn across_modules_and_programs() {
    check(
        "size",
        r"
use shapes::{area, area as surface}
use geometry::flat
print(area$0(1) + surface(2) + flat::double(3))
# file: shapes.eld
pub fn area(side: Int) -> Int { side * side }
# file: geometry/flat.eld
use shapes
pub fn double(side: Int) -> Int { 2 * shapes::area(side) }
# file: other.eld
use shapes::*
print(area(4))
",
        expect![[r#"
            use shapes::{size, size as surface}
            use geometry::flat
            print(size(1) + surface(2) + flat::double(3))
            # file: shapes.eld
            pub fn size(side: Int) -> Int { side * side }
            # file: geometry/flat.eld
            use shapes
            pub fn double(side: Int) -> Int { 2 * shapes::size(side) }
            # file: other.eld
            use shapes::*
            print(size(4))
        "#]],
    );
}

#[test]
fn an_alias_alone() {
    check(
        "surface",
        r"
use shapes::{area, area as a}
print(a$0(1) + area(2))
# file: shapes.eld
pub fn area(side: Int) -> Int { side * side }
",
        expect![[r#"
            use shapes::{area, area as surface}
            print(surface(1) + area(2))
        "#]],
    );
    check(
        "console",
        "use std::io as i$0; i::write(1)",
        expect!["use std::io as console; console::write(1)"],
    );
}

#[test]
fn types_variants_and_generics() {
    check(
        "Q",
        "struct P { x: Int }; impl P$0 { fn new() -> Self { P { x: 1 } } }; let p: P = P::new(); print(p.x)",
        expect![
            "struct Q { x: Int }; impl Q { fn new() -> Self { Q { x: 1 } } }; let p: Q = Q::new(); print(p.x)"
        ],
    );
    check(
        "Nil",
        "enum L { End, More { n: Int } }; use L::*; match L::End$0 { End => print(0), More { n } => print(n) }",
        expect![
            "enum L { Nil, More { n: Int } }; use L::*; match L::Nil { Nil => print(0), More { n } => print(n) }"
        ],
    );
    check(
        "Item",
        "fn first<T$0>(xs: List<T>) -> T { let x: T = xs[0]; x }; print(first([1]))",
        expect![
            "fn first<Item>(xs: List<Item>) -> Item { let x: Item = xs[0]; x }; print(first([1]))"
        ],
    );
}

#[test]
fn a_trait_method_with_its_impls() {
    check(
        "size",
        r"
trait Shape { fn area(self) -> Int }
struct Dot {}
impl Shape for Dot { fn area$0(self) -> Int { 0 } }
fn of<T: Shape>(it: T) -> Int { it.area() + Shape::area(it) }
print(of(Dot {}) + (Dot {} as dyn Shape).area() + Dot::area(Dot {}))
",
        expect![[r#"
            trait Shape { fn size(self) -> Int }
            struct Dot {}
            impl Shape for Dot { fn size(self) -> Int { 0 } }
            fn of<T: Shape>(it: T) -> Int { it.size() + Shape::size(it) }
            print(of(Dot {}) + (Dot {} as dyn Shape).size() + Dot::size(Dot {}))
        "#]],
    );
}

#[test]
fn a_named_operator() {
    check(
        "sum",
        "infix 8 plus; fn plus(a, b) { a + b }; print(1 plus$0 2 * 3)",
        expect!["infix 8 sum; fn sum(a, b) { a + b }; print(1 sum 2 * 3)"],
    );
}

#[test]
fn capture_is_refused() {
    check(
        "b",
        "let a$0 = 1; let b = 2; print(a + b)",
        expect!["refused: `a` (main.eld:1) would mean something else"],
    );
    check(
        "b",
        "let b = 2; let f = |a$0| a + b; print(f(1))",
        expect!["refused: `b` (main.eld:1) would mean something else"],
    );
    check(
        "max",
        "fn larger$0(a, b) { a }; print(max(1, 2) + larger(1, 2))",
        expect!["refused: `max` (main.eld:1) would mean something else"],
    );
    check(
        "None",
        "match Some(1) { other$0 => print(1), _ => print(2) }",
        expect!["refused: `other` (main.eld:1) would mean something else"],
    );
    check(
        "Int",
        "struct Count$0 {}; fn f(_n: Int) {}",
        expect!["refused: `Int` (main.eld:1) would mean something else"],
    );
    check(
        "b",
        r"
use one::*
fn a$0() { 1 }
print(a() + b())
# file: one.eld
pub fn b() { 2 }
",
        expect!["refused: `b` (main.eld:3) would mean something else"],
    );
    check(
        "to_string",
        r#"struct P {}; impl P { fn name$0(self) -> String { "p" } }; print(P {}.to_string())"#,
        expect!["refused: `to_string` (main.eld:1) would mean something else"],
    );
}

#[test]
fn collision_is_refused() {
    check(
        "g",
        "fn f$0() {}; fn g() {}",
        expect!["refused: it would cause an error: the name `g` is defined twice"],
    );
    check(
        "y",
        "struct P { x$0: Int, y: Int }",
        expect!["refused: it would cause an error: the field `y` is defined twice"],
    );
    check(
        "b",
        "fn f(a$0: Int, b: Int) { a + b }",
        expect!["refused: it would cause an error: `b` is bound twice"],
    );
    check(
        "step",
        "struct C {}; impl C { fn next$0(self) -> Option<Int> { None } }; for _ in (C {}) {}",
        expect!["refused: `for _ in (C {}) {}` (main.eld:1) would mean something else"],
    );
}

#[test]
fn harmless_shadowing_is_allowed() {
    check(
        "a",
        "let a = 1; let b$0 = a + 1; print(b)",
        expect!["let a = 1; let a = a + 1; print(a)"],
    );
}

#[test]
fn what_cannot_be_renamed() {
    check(
        "x",
        "print$0(1)",
        expect!["refused: `print` belongs to the library"],
    );
    check(
        "x",
        r#"struct P {}; impl Display for P { fn to_string$0(self) -> String { "" } }"#,
        expect!["refused: `to_string` belongs to the library"],
    );
    check(
        "x",
        "struct P {}; impl P { fn f(self$0) {} }",
        expect!["refused: there is nothing to rename here"],
    );
    check(
        "x",
        "let a = 1$0",
        expect!["refused: there is nothing to rename here"],
    );
    check(
        "x",
        r"
use one$0
one::f()
# file: one.eld
pub fn f() {}
",
        expect!["refused: the module `one` is named after its file"],
    );
}

#[test]
fn what_is_no_name() {
    check(
        "while",
        "let a$0 = 1",
        expect!["refused: `while` cannot be a name"],
    );
    check(
        "async",
        "let a$0 = 1",
        expect!["refused: `async` cannot be a name"],
    );
    check("_", "let a$0 = 1", expect!["refused: `_` cannot be a name"]);
    check(
        "a b",
        "let a$0 = 1",
        expect!["refused: `a b` cannot be a name"],
    );
    check("", "let a$0 = 1", expect!["refused: `` cannot be a name"]);
}

#[test]
fn broken_code() {
    check(
        "b",
        "let a$0 = 1; print(a + true); let c =",
        expect!["let b = 1; print(b + true); let c ="],
    );
    check(
        "y",
        "struct P { x$0: Int }; fn f(p) { p.x }",
        expect!["refused: an error hides what `x` (main.eld:1) means; fix that first"],
    );
}

#[test]
fn a_parameter_with_the_arguments_that_name_it() {
    check(
        "size",
        "use lib
let by = 1
print(lib::f(by: by))
# file: lib.eld
pub fn f($0by: Int = 2) -> Int { by }",
        expect![[r#"
            use lib
            let by = 1
            print(lib::f(size: by))
            # file: lib.eld
            pub fn f(size: Int = 2) -> Int { size }"#]],
    );
    check(
        "step",
        "trait T { fn m(self, by: Int) -> Int }
impl T for Int { fn m(self, by: Int) -> Int { by } }
impl T for Char { fn m(self, other: Int) -> Int { other } }
print(1.m($0by: 2))",
        expect![[r#"
            trait T { fn m(self, step: Int) -> Int }
            impl T for Int { fn m(self, step: Int) -> Int { step } }
            impl T for Char { fn m(self, other: Int) -> Int { other } }
            print(1.m(step: 2))"#]],
    );
    check(
        "x",
        r#""a".replace($0old: "a", new: "b")"#,
        expect!["refused: `old` belongs to the library"],
    );
    check(
        "b",
        "fn f($0a: Int) {}
unknown.m(a: 1)",
        expect!["refused: an error hides what `a` (main.eld:2) means; fix that first"],
    );
}

#[test]
fn a_label() {
    check(
        "rows",
        "$0'a: loop { 'b: loop { break 'a } }",
        expect!["'rows: loop { 'b: loop { break 'rows } }"],
    );
    check(
        "'rows",
        "'a: loop { 'a: loop { break $0'a }; break 'a }",
        expect!["'a: loop { 'rows: loop { break 'rows }; break 'a }"],
    );
    check(
        "b",
        "$0'a: loop { 'b: loop { break 'a } }",
        expect!["refused: `'a` (main.eld:1) would mean something else"],
    );
    check(
        "a b",
        "$0'a: loop { break }",
        expect!["refused: `'a b` cannot be a name"],
    );
}

#[test]
fn an_alias() {
    check(
        "Shade",
        "enum E { A }
type $0F = E
fn f(e: F = F::A) -> F { e }
print(f())",
        expect![[r#"
            enum E { A }
            type Shade = E
            fn f(e: Shade = Shade::A) -> Shade { e }
            print(f())"#]],
    );
}

#[test]
fn a_field_may_take_or_leave_a_kept_word() {
    check(
        "type",
        "struct S { $0kind: Int = 1 }
let kind = 2
print(S { kind }.kind)",
        expect![[r#"
            struct S { type: Int = 1 }
            let kind = 2
            print(S { type: kind }.type)"#]],
    );
    check(
        "kind",
        "struct S { yield: Int }
let kind = 2
print(S { yield: kind }.$0yield)",
        expect![[r#"
            struct S { kind: Int }
            let kind = 2
            print(S { kind }.kind)"#]],
    );
    check(
        "type",
        "let $0kind = 2",
        expect!["refused: `type` cannot be a name"],
    );
}

#[test]
fn names_in_defaults_and_in_a_let_fn() {
    check(
        "limit",
        "let $0top = 1
struct S { top: Int = top }
print(S {})",
        expect![[r#"
            let limit = 1
            struct S { top: Int = limit }
            print(S {})"#]],
    );
    check(
        "n",
        "let $0top = 1
fn f(n: Int = top) {}",
        expect!["refused: it would cause an error: a default cannot use the parameter `n`"],
    );
    check(
        "count",
        "let fn $0go(n) { if n > 0 { go(n - 1) } }
go(1)",
        expect![[r#"
            let fn count(n) { if n > 0 { count(n - 1) } }
            count(1)"#]],
    );
}
