use std::fmt::Write;

use expect_test::{Expect, expect};
use hir::{GlobalId, NoModules, Program};
use types::Types;

use crate::{brief, source};

/// Checks each line as an input, and shows the variables that it defines and fixes.
fn check(inputs: &str, expect: Expect) {
    let mut hir = Program::new();
    let mut types = Types::new(&hir);
    let mut out = String::new();
    for (number, input) in inputs.trim().lines().enumerate() {
        _ = writeln!(out, "→ {input}");
        let checkpoints = (hir.checkpoint(), types.checkpoint());
        let added = hir.add_input(source(&format!("<{}>", number + 1), input), &mut NoModules);
        let checked = types.check(&hir, &added);
        let mut errors = [added.diagnostics, checked.diagnostics].concat();
        errors.retain(|it| it.is_error());
        if !errors.is_empty() {
            out += &brief(&hir, &errors);
            hir.rollback(checkpoints.0);
            types.rollback(checkpoints.1);
            continue;
        }
        let db = types.db(&hir);
        let count = hir[added.module].items.globals.len();
        let defined = (0..count).map(|index| GlobalId::new(added.module, index));
        for global in checked.fixed.iter().map(|it| it.global).chain(defined) {
            let waits = if checked.waiting.contains(&global) {
                " waits"
            } else {
                ""
            };
            _ = writeln!(
                out,
                "{}: {}{waits}",
                hir[global].name,
                db.display_global(global)
            );
        }
    }
    expect.assert_eq(&out);
}

#[test]
fn an_open_variable_waits_for_a_use() {
    check(
        r#"
let xs = []
xs
xs.push(1); xs.push("a")
xs.push("a");
xs.push(1)
let mut best = (None, Set::new())
fn improve() -> () { best.1.insert('c'); best = (Some(1.5), best.1) }
let ys = []
ys.len()
"#,
        expect![[r#"
            → let xs = []
            xs: List<_> waits
            → xs
            it: List<_>
            → xs.push(1); xs.push("a")
            1: E0301 expected `Int`, found `String`
            → xs.push("a");
            xs: List<String>
            → xs.push(1)
            1: E0301 expected `String`, found `Int`
            → let mut best = (None, Set::new())
            best: (Option<_>, Set<_>) waits
            → fn improve() -> () { best.1.insert('c'); best = (Some(1.5), best.1) }
            best: (Option<Float>, Set<Char>)
            → let ys = []
            ys: List<_> waits
            → ys.len()
            ys: List<()>
            it: Int
        "#]],
    );
}

#[test]
fn a_waiting_variable_keeps_its_bounds() {
    check(
        "let m = [:]\nm[1.5] = 1\nm['c'] = 1",
        expect![[r#"
            → let m = [:]
            m: Map<_, _> waits
            → m[1.5] = 1
            1: E0401 `Float` cannot be the key of a map
            → m['c'] = 1
            m: Map<Char, Int>
            it: ()
        "#]],
    );
}

#[test]
fn only_an_unused_variable_without_effects_waits() {
    check(
        "let a = []; print(a);\nlet b = { print(1); [] }\nlet c = []; c",
        expect![[r#"
            → let a = []; print(a);
            a: List<()>
            → let b = { print(1); [] }
            b: List<()>
            → let c = []; c
            c: List<_> waits
            it: List<_>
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
