use std::fmt::Write;

use expect_test::{Expect, expect};
use hir::{GlobalId, NoModules};
use types::CheckedProgram;

use crate::{brief, source};

/// Checks each line as an input, and shows the variables that it defines.
fn check(inputs: &str, expect: Expect) {
    let mut program = CheckedProgram::new();
    let mut out = String::new();
    for (number, input) in inputs.trim().lines().enumerate() {
        _ = writeln!(out, "→ {input}");
        let checkpoint = program.checkpoint();
        let addition =
            program.add_input(source(&format!("<{}>", number + 1), input), &mut NoModules);
        let mut errors = addition.diagnostics;
        errors.retain(|it| it.is_error());
        if !errors.is_empty() {
            out += &brief(program.hir(), &errors);
            program.rollback(checkpoint);
            continue;
        }
        let (db, module) = (program.db(), addition.added.module);
        for (index, global) in db.hir[module].items.globals.iter().enumerate() {
            let id = GlobalId::new(module, index);
            _ = write!(out, "{}: {}", global.name, db.display_global(id));
            if db.open_type(id).is_some() {
                _ = write!(out, ", by default {}", db.display(&db.global(id), &[]));
            }
            out.push('\n');
        }
    }
    expect.assert_eq(&out);
}

#[test]
fn a_type_that_needed_a_default_is_also_known_without_it() {
    check(
        "
let xs = []; let ys = []; ys.push(1); xs
let best = (None, Set::new())
let swap = |a, b, unused| (b, a)
let add = |a, b| a + b
let zero = [].sum(); [zero]
",
        expect![[r#"
            → let xs = []; let ys = []; ys.push(1); xs
            xs: List<_>, by default List<()>
            ys: List<Int>
            it: List<_>, by default List<()>
            → let best = (None, Set::new())
            best: (Option<_>, Set<_>), by default (Option<()>, Set<Int>)
            → let swap = |a, b, unused| (b, a)
            swap: fn(A, B, _) -> (B, A), by default fn((), (), ()) -> ((), ())
            → let add = |a, b| a + b
            add: fn(A, A) -> A, by default fn(Int, Int) -> Int
            → let zero = [].sum(); [zero]
            zero: Int, by default Int
            it: List<Int>, by default List<Int>
        "#]],
    );
}

#[test]
fn only_an_impl_with_the_same_header_can_be_defined_again() {
    check(
        "
trait T {}; impl<X: Add> T for List<X> {}
impl<Y: Add> T for List<Y> {}
impl<X> T for List<X> {}
impl T for List<Int> {}
impl<X: Add> T for List<X> {}; impl<X: Add> T for List<X> {}
impl T for List<Bool> {}
",
        expect![[r#"
            → trait T {}; impl<X: Add> T for List<X> {}
            → impl<Y: Add> T for List<Y> {}
            → impl<X> T for List<X> {}
            1: E0405 `List<X>` would implement `T` twice
            → impl T for List<Int> {}
            1: E0405 `List<Int>` would implement `T` twice
            → impl<X: Add> T for List<X> {}; impl<X: Add> T for List<X> {}
            1: E0405 `List<X>` would implement `T` twice
            → impl T for List<Bool> {}
            1: E0405 `List<Bool>` would implement `T` twice
        "#]],
    );
}

#[test]
fn definitions_shadow_and_failed_inputs_vanish() {
    check(
        r#"
struct Card { rank: Int }
let old = Card { rank: 7 }
impl Card { fn show(self) -> Int { 1 } }
impl Card { fn show(self) -> String { "" } }
impl Card { fn lost(self) -> Int { "" } }
old.show()
old.lost()
struct Card { suit: String }
let new: Card = old
"#,
        expect![[r#"
            → struct Card { rank: Int }
            → let old = Card { rank: 7 }
            old: Card
            → impl Card { fn show(self) -> Int { 1 } }
            → impl Card { fn show(self) -> String { "" } }
            → impl Card { fn lost(self) -> Int { "" } }
            1: E0301 expected `Int`, found `String`
            → old.show()
            it: String
            → old.lost()
            1: E0311 `Card` has no method `lost`
            → struct Card { suit: String }
            → let new: Card = old
            1: E0301 expected `Card@<8>`, found `Card@<1>`
        "#]],
    );
}

#[test]
fn a_blanket_impl_may_not_cover_that_of_an_earlier_input() {
    check(
        "
trait T {}
impl<X: Add> T for List<X> {}
impl<X> T for X {}
",
        expect![[r#"
            → trait T {}
            → impl<X: Add> T for List<X> {}
            → impl<X> T for X {}
            1: E0405 `X` would implement `T` twice
        "#]],
    );
}

#[test]
fn answers_follow_the_impls_and_types_of_later_inputs() {
    check(
        "
trait T {}
fn f<X: T>(x: X) {}
f(1)
impl T for Int {}; f(1); true + 1
f(1)
impl T for Int {}
f(1)
struct S {}; S {} == S {}; true + 1
struct S { run: fn() }; fn g(s: S) -> Bool { s == s }
",
        expect![[r#"
            → trait T {}
            → fn f<X: T>(x: X) {}
            → f(1)
            1: E0401 `Int` does not implement `T`
            → impl T for Int {}; f(1); true + 1
            1: E0301 cannot add `Bool` and `Int`
            → f(1)
            1: E0401 `Int` does not implement `T`
            → impl T for Int {}
            → f(1)
            it: ()
            → struct S {}; S {} == S {}; true + 1
            1: E0301 cannot add `Bool` and `Int`
            → struct S { run: fn() }; fn g(s: S) -> Bool { s == s }
            1: E0401 cannot use `==` on `S`
        "#]],
    );
}
