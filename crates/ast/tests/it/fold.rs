//! The walk in which each expression yields a value.

use expect_test::{Expect, expect};

use crate::root;

/// Shows each outermost expression as its kind and its children, or as its text if it has none.
#[track_caller]
fn check(text: &str, expect: Expect) {
    let shapes = ast::fold(
        root(text).syntax(),
        |expr, children: Vec<String>| match children.is_empty() {
            true => text[expr.range()].to_owned(),
            false => format!("{:?}({})", expr.syntax().kind(), children.join(", ")),
        },
    );
    expect.assert_eq(&shapes.join("\n"));
}

#[test]
fn an_expression_gets_the_values_of_its_children() {
    check(
        r#"let a = f(1 + 2, [3: m::b]) fn g() { f"{a:>w$}" } a.b(|x| x)"#,
        expect![[r#"
            CallExpr(f, InfixExpr(1, 2), MapExpr(3, m::b))
            Block(FString(a, w))
            MethodCallExpr(a, ClosureExpr(x))"#]],
    );
}

#[test]
fn paths_and_literals_elsewhere_are_not_expressions() {
    check(
        r#"use a::b
trait T: U {}
impl<X: T> T for m::S<dyn T> {}
test "t" { match (P { x: 1 }) { m::A | B(2) | P { x: 3..=4 } if c => d as Int } }"#,
        expect!["Block(MatchExpr(ParenExpr(StructExpr(1)), c, CastExpr(d)))"],
    );
}

#[test]
fn a_missing_part_has_no_value() {
    check(
        "let a = 1 +\nlet b =\nf(2",
        expect![[r#"
        InfixExpr(1)
        CallExpr(f, 2)"#]],
    );
}

#[test]
fn a_deep_tree_is_folded() {
    let tree = root(&format!("{}1", "-".repeat(1900)));
    let height = ast::fold(tree.syntax(), |_, below: Vec<u32>| {
        1 + below.iter().sum::<u32>()
    });
    assert_eq!(height, [1901]);
}
