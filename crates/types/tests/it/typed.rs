//! The HIR with its types, and with what the types chose.

use std::fmt::Write;

use expect_test::{Expect, expect};
use syntax::outline::{Fact, Outline};

use crate::Fixture;

fn typed(text: &str) -> Outline {
    let fixture = Fixture::new(text);
    let (types, _) = fixture.check();
    types.db(&fixture.hir).typed_outline(fixture.added.module)
}

#[track_caller]
fn check_tree(text: &str, expect: Expect) {
    expect.assert_eq(&typed(text).to_string());
}

/// Each expression for which something was chosen, with the choice.
#[track_caller]
fn check_choices(text: &str, expect: Expect) {
    let (tree, mut lines) = (typed(text), String::new());
    for node in tree.rows().map(|row| row.outline) {
        for fact in &node.facts {
            if let Fact::Choice(_) | Fact::Coercion(_) = fact {
                let range = node.range.expect("an expression has a range");
                _ = writeln!(lines, "{} {fact}", &text[range]);
            }
        }
    }
    expect.assert_eq(&lines);
}

const SHAPES: &str = "struct P { x: Int }
trait Shape { fn area(self) -> Int\nfn twice(self) -> Int { 2 } }
impl Shape for P { fn area(self) -> Int { 1 } }
let p = P { x: 1 }
";

#[test]
fn functions_expressions_and_patterns_have_their_types() {
    check_tree(
        "fn first((a, _)) { a }\nlet xs = []\nxs.push(first((1.5, true)))",
        expect![[r#"
            Module
            ├─ Function first : fn<A, B>((A, B)) -> A
            │  ├─ param: pat2 Tuple : (A, B)
            │  │  ├─ pat0 Bind a local0 : A
            │  │  └─ pat1 Wildcard : B
            │  └─ body:  #1 Block : A
            │     └─ tail: #0 VariableRef a (1:11) local0 : A
            ├─ pat0 VariableDef xs : List<Float>
            │  └─ #0 List : List<Float>
            └─ #7 MethodCall push : () ⇒ List::push with T = Float
               ├─ #1 VariableRef xs (2:5) : List<Float>
               └─ #6 Call : Float
                  ├─ #2 VariableRef first (1:4) : fn((Float, Bool)) -> Float ⇒ first with A = Float, B = Bool
                  └─ #5 Tuple : (Float, Bool)
                     ├─ #3 Literal 1.5 : Float
                     └─ #4 Literal true : Bool
        "#]],
    );
}

#[test]
fn a_method_call_names_its_impl() {
    let code = "impl<T: Shape> Shape for List<T> { fn area(self) -> Int { 0 } }
impl P { fn new() -> P { P { x: 0 } }\nfn next(self) -> Option<Int> { None } }
p.area(); p.twice(); [p].area(); Shape::area(p); P::new().x; Int::MAX; p.cmp(p)
for _ in p {}";
    check_choices(
        &format!("{SHAPES}{code}"),
        expect![[r#"
        p.area() ⇒ P::area in impl Shape for P
        p.twice() ⇒ Shape::twice by default for P
        [p].area() ⇒ List::area in impl<T: Shape> Shape for List<T> with T = P
        Shape::area ⇒ P::area in impl Shape for P
        P::new().x ⇒ field 0
        P::new ⇒ P::new
        Int::MAX ⇒ Int::MAX
        p.cmp(p) ⇒ Ord::cmp built in for P
        for _ in p {} ⇒ P::next
    "#]],
    );
}

#[test]
fn a_bound_or_a_dyn_puts_the_choice_off() {
    let code = r#"trait Solid: Shape {}
fn f<T: Solid + Ord>(t: T, d: dyn Shape) { t.area(); d.twice(); t < t; t == t; f"{t}"; f"{d}" }
fn add(a, b) { a + b }
let d: dyn Shape = p"#;
    check_choices(
        &format!("{SHAPES}{code}"),
        expect![[r#"
        t.area() ⇒ Shape::area through the bound T: Solid
        d.twice() ⇒ Shape::twice through dyn Shape
        t < t ⇒ Ord::cmp through the bound T: Ord
        t == t ⇒ Eq through the bound T: Ord
        f"{t}" ⇒ Display::to_string for whatever T turns out to be
        f"{d}" ⇒ Display::to_string through dyn Shape
        a + b ⇒ Add::add through the bound A: Add
        p as dyn Shape
    "#]],
    );
}

#[test]
fn an_operator_names_the_method_behind_it() {
    check_choices(
        r#"struct W<T> { value: T }
impl Add for W<Int> { fn add(self, other: Self) -> Self { other } }
impl Neg for W<Int> { fn neg(self) -> Self { self } }
impl Display for W<Int> { fn to_string(self) -> String { "w" } }
fn show<T>(w: W<T>) { f"{w}" }
let mut w = W { value: 1 }
w += -w; w < w; w != w; f"{w} {w} {1}"; 1 + 2; [1] == [2]"#,
        expect![[r#"
            f"{w}" ⇒ Display::to_string for whatever W<T> turns out to be
            w += -w ⇒ W::add in impl Add for W<Int>
            -w ⇒ W::neg in impl Neg for W<Int>
            w < w ⇒ Ord::cmp built in for W<Int>
            w != w ⇒ Eq built in for W<Int>
            f"{w} {w} {1}" ⇒ W::to_string in impl Display for W<Int>
        "#]],
    );
}

#[test]
fn an_error_chooses_nothing() {
    let code = "p - p; p.nothing(); Shape::area(unknown); Shape::area(1)";
    check_choices(
        &format!("{SHAPES}{code}"),
        expect![[r#"
        p - p ⇒ Sub::sub with no impl for P
        Shape::area ⇒ Shape::area
        Shape::area ⇒ Shape::area with no impl for Int
    "#]],
    );
    check_tree(
        "let a = 1 + \"b\"\nlet c = [a, ",
        expect![[r#"
        Module
        ├─ pat0 VariableDef a : _
        │  └─ #2 Binary + : _
        │     ├─ #0 Literal 1 : Int
        │     └─ #1 Literal "b" : String
        └─ pat1 VariableDef c : List<_>
           └─ #4 List : List<_>
              └─ #3 VariableRef a (1:5) : _
    "#]],
    );
}

#[test]
fn a_huge_type_is_cut_short() {
    let tree = typed(&format!("({})", "1, ".repeat(1000)));
    let heading = tree.children[0].heading().to_string();
    assert!(
        heading.len() < 500 && heading.ends_with("Int, …)"),
        "{heading}"
    );
}
