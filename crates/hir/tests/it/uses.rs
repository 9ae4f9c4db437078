//! The links between names and definitions, and what bodies record for later stages.

use hir::{BodyId, Definition, FunctionId, GlobalId};

use crate::load;

/// Checks that the name after `^` is used exactly where a `$` stands.
#[track_caller]
fn check(fixture: &str) {
    let (program, added) = load(&fixture.replace(['^', '$'], " "));
    assert!(!program.has_syntax_errors(added.module));
    let offsets = |mark| {
        fixture
            .match_indices(mark)
            .map(|(at, _)| at + 1)
            .collect::<Vec<_>>()
    };
    let start = |span: diagnostics::Span| usize::from(span.range.start());
    let mut defs = program.references(added.module).map(|it| it.def);
    let def = defs.find(|&def| {
        def.module() == Some(added.module) && start(program.span(def)) == offsets('^')[0]
    });
    assert_eq!(
        program
            .uses(def.unwrap())
            .into_iter()
            .map(start)
            .collect::<Vec<_>>(),
        offsets('$')
    );
}

#[test]
fn variables() {
    check("let a = 1 let ^a = a fn f() { $a } let a = f\"{$a}\"; a");
    check("fn f(^a) { { let a = $a; a }; || $a }");
    check("for ^i in 0..3 { $i; continue }");
    check("fn f(r) { let (Ok(^a) | Err($a)) = r else { return }; $a }");
}

#[test]
fn a_shorthand_is_a_use_of_both_field_and_variable() {
    check("struct P { ^x: Int } let x = 1 let P { $x } = P { $x }");
    check("struct P { x: Int } let ^x = 1; P { $x }");
}

#[test]
fn items() {
    check("enum ^E { A } use $E::{A, A as B} let e: $E = $E::A impl $E {}");
    check("enum E { ^A } use E::{$A} match $A { E::$A => 1 }");
    check("fn ^plus(a, b) {} infix 8 $plus\n1 $plus 2");
    check("struct S<T> {} impl<^T> S<$T> { fn f<U>(x: $T) { let y: $T = $T::new() } }");
}

#[test]
fn a_global_is_shared_when_anything_but_its_script_can_use_it() {
    let (program, added) = load(
        "let a = 1 let b = a let c = a let d = a pub let e = a\nfn f() { b }\ntest \"t\" { c }\nlet g = || d",
    );
    let shared = (0..5).map(|index| program.is_shared(GlobalId::new(added.module, index)));
    assert_eq!(shared.collect::<Vec<_>>(), [false, true, true, true, true]);
}

#[test]
fn a_body_stays_equal_when_another_changes() {
    let (before, added) = load("fn f() { 1 }\n## Twice.\nfn g(x) { f() + x }");
    let (after, _) = load("\n\nfn f() { let y = 2\ny }\nfn g(x) {\n    (f()) + x\n}");
    let [f, g] = [0, 1].map(|index| FunctionId::new(added.module, index));
    assert_eq!(before[added.module].items, after[added.module].items);
    assert_ne!(
        before.body(BodyId::Function(f)),
        after.body(BodyId::Function(f))
    );
    assert_eq!(
        before.body(BodyId::Function(g)),
        after.body(BodyId::Function(g))
    );
    assert_eq!(*before.body(BodyId::Function(g)).functions, [f]);
    assert_eq!(
        before.docs(Definition::Function(g)).as_deref(),
        Some("Twice.")
    );
}

#[test]
fn aliases_labels_and_defaults() {
    check("type ^A = E enum E { V } type B = $A fn f(a: $A = $A::V) { let $A::V = a }");
    check("^'a: loop { 'b: loop { break $'a }; 'a: loop { break 'a }; continue $'a }");
    check("let ^n = 1 struct S { n: Int = $n } fn f(a: Int = $n) {}");
    check("trait T<^A> { fn m(a: List<$A> = { let b: $A = 1 }) }");
    check("let fn ^go(n) { $go(n); || $go } $go(1)");
}
