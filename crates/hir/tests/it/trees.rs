//! What each construct lowers to.

use expect_test::{Expect, expect};

#[track_caller]
fn check(text: &str, expect: Expect) {
    let (program, added) = crate::load(text);
    expect.assert_eq(&program.outline(added.module).to_string());
}

#[test]
fn parentheses_leave_no_node() {
    check(
        "(5 + (a * 100))",
        expect![[r#"
        Module
        └─ Binary +
           ├─ Literal 5
           └─ Binary *
              ├─ VariableRef a (unknown)
              └─ Literal 100
    "#]],
    );
}

#[test]
fn a_name_points_at_its_definition() {
    check(
        "let one = 1 let two = one + one",
        expect![[r#"
        Module
        ├─ VariableDef one
        │  └─ Literal 1
        └─ VariableDef two
           └─ Binary +
              ├─ VariableRef one (1:5)
              └─ VariableRef one (1:5)
    "#]],
    );
}

#[test]
fn a_missing_value_is_shown() {
    check(
        "let a = let b = 1 let c =",
        expect![[r#"
        Module
        ├─ VariableDef a
        │  └─ Missing
        ├─ VariableDef b
        │  └─ Literal 1
        └─ VariableDef c
           └─ Missing
    "#]],
    );
}

#[test]
fn a_nameless_let_is_dropped() {
    check(
        "let = 10
1",
        expect![[r#"
            Module
            └─ Literal 1
        "#]],
    );
}

#[test]
fn the_least_int_is_one_literal() {
    check(
        "[-9223372036854775808, -1]",
        expect![[r#"
        Module
        └─ List
           ├─ Literal -9223372036854775808
           └─ Unary -
              └─ Literal 1
    "#]],
    );
}

#[test]
fn while_is_a_loop() {
    check(
        "while true { print(1) }",
        expect![[r#"
        Module
        └─ Loop (from while)
           └─ If
              ├─ cond: Literal true
              ├─ then: Block
              │  └─ tail: Call
              │     ├─ VariableRef print (prelude)
              │     └─ Literal 1
              └─ else: Break
    "#]],
    );
}

#[test]
fn a_counted_for_steps_at_each_continue() {
    check(
        "for i in 0..10 { continue }",
        expect![[r#"
        Module
        └─ Block (from for)
           ├─ VariableDef mut i
           │  ├─ Type Int
           │  └─ Literal 0
           └─ tail: Loop
              └─ If
                 ├─ cond: Binary <
                 │  ├─ VariableRef i (1:5)
                 │  └─ Literal 10
                 ├─ then: Block
                 │  ├─ Block
                 │  │  └─ tail: Block (from for)
                 │  │     ├─ Assign +=
                 │  │     │  ├─ VariableRef i (1:5)
                 │  │     │  └─ Literal 1
                 │  │     └─ tail: Continue
                 │  └─ Assign +=
                 │     ├─ VariableRef i (1:5)
                 │     └─ Literal 1
                 └─ else: Break
    "#]],
    );
}

#[test]
fn a_captured_counter_is_fresh_each_turn() {
    check(
        "for i in 0..3 { || i }",
        expect![[r#"
        Module
        └─ Block (from for)
           ├─ VariableDef mut index (generated)
           │  ├─ Type Int
           │  └─ Literal 0
           └─ tail: Loop
              └─ If
                 ├─ cond: Binary <
                 │  ├─ VariableRef index (generated)
                 │  └─ Literal 3
                 ├─ then: Block
                 │  ├─ VariableDef i
                 │  │  └─ VariableRef index (generated)
                 │  ├─ Block
                 │  │  └─ tail: Closure
                 │  │     ├─ Capture i (1:5)
                 │  │     └─ body: VariableRef i (1:5)
                 │  └─ Assign +=
                 │     ├─ VariableRef index (generated)
                 │     └─ Literal 1
                 └─ else: Break
    "#]],
    );
}

#[test]
fn an_inclusive_for_stops_before_it_could_overflow() {
    check(
        "for i in 0..=Int::MAX {}",
        expect![[r#"
        Module
        └─ Block (from for)
           ├─ VariableDef mut i
           │  ├─ Type Int
           │  └─ Literal 0
           ├─ VariableDef end (generated)
           │  ├─ Type Int
           │  └─ Associated MAX
           │     └─ Type Int
           └─ tail: If
              ├─ cond: Binary <=
              │  ├─ VariableRef i (1:5)
              │  └─ VariableRef end (generated)
              └─ then: Loop
                 └─ Block
                    ├─ Block
                    └─ If
                       ├─ cond: Binary <
                       │  ├─ VariableRef i (1:5)
                       │  └─ VariableRef end (generated)
                       ├─ then: Assign +=
                       │  ├─ VariableRef i (1:5)
                       │  └─ Literal 1
                       └─ else: Break
    "#]],
    );
}

#[test]
fn conditional_lets_are_matches() {
    check(
        "if let Some(x) = None { x }
while let [_, ..rest] = [] { rest }",
        expect![[r#"
            Module
            ├─ Match (from if let)
            │  ├─ VariableRef None (prelude)
            │  ├─ Arm
            │  │  ├─ Variant Some (prelude)
            │  │  │  └─ Bind x
            │  │  └─ Block (from if let)
            │  │     └─ Block
            │  │        └─ tail: VariableRef x (1:13)
            │  └─ Arm
            │     ├─ Wildcard
            │     └─ Tuple ()
            └─ Loop (from while let)
               └─ Match
                  ├─ List
                  ├─ Arm
                  │  ├─ List
                  │  │  ├─ Wildcard
                  │  │  └─ rest: Bind rest
                  │  └─ Block
                  │     └─ tail: VariableRef rest (2:17)
                  └─ Arm
                     ├─ Wildcard
                     └─ Break
        "#]],
    );
}

#[test]
fn let_else_passes_its_names_out() {
    check(
        "let (Ok(a) | Err(a), mut b) = () else { panic(1) }",
        expect![[r#"
            Module
            └─ VariableDef
               ├─ pat: Tuple
               │  ├─ Bind a
               │  └─ Bind mut b
               └─ Match (from let else)
                  ├─ Tuple ()
                  ├─ Arm
                  │  ├─ Tuple
                  │  │  ├─ Or
                  │  │  │  ├─ Variant Ok (prelude)
                  │  │  │  │  └─ Bind a (generated)
                  │  │  │  └─ Variant Err (prelude)
                  │  │  │     └─ Bind a (generated)
                  │  │  └─ Bind b (generated)
                  │  └─ Tuple
                  │     ├─ VariableRef a (generated)
                  │     └─ VariableRef b (generated)
                  └─ Arm
                     ├─ Wildcard
                     └─ Block
                        └─ tail: Call
                           ├─ VariableRef panic (prelude)
                           └─ Literal 1
        "#]],
    );
}

#[test]
fn named_operators_are_grouped_by_their_fixity() {
    check(
        "infix 9 min
infixr 1 max
2 * 3 min 4 + 5
1 max 2 max 3",
        expect![[r#"
            Module
            ├─ Binary +
            │  ├─ Call (from infix)
            │  │  ├─ VariableRef min (prelude)
            │  │  ├─ Binary *
            │  │  │  ├─ Literal 2
            │  │  │  └─ Literal 3
            │  │  └─ Literal 4
            │  └─ Literal 5
            └─ Call (from infix)
               ├─ VariableRef max (prelude)
               ├─ Literal 1
               └─ Call (from infix)
                  ├─ VariableRef max (prelude)
                  ├─ Literal 2
                  └─ Literal 3
        "#]],
    );
}

#[test]
fn captures_pass_through_outer_closures() {
    check(
        "fn f(a, b) { |c| || a + c }",
        expect![[r#"
        Module
        └─ Function f
           ├─ param: Bind a
           ├─ param: Bind b
           └─ body:  Block
              └─ tail: Closure
                 ├─ Capture a (1:6)
                 ├─ param: Bind c
                 └─ body:  Closure
                    ├─ Capture a (1:6)
                    ├─ Capture c (1:15)
                    └─ body: Binary +
                       ├─ VariableRef a (1:6)
                       └─ VariableRef c (1:15)
    "#]],
    );
}

#[test]
fn an_f_string_keeps_its_specs() {
    check(
        r#"let w = 3
f"a{w}{w:*>w$.2?}""#,
        expect![[r#"
            Module
            ├─ VariableDef w
            │  └─ Literal 3
            └─ Format
               ├─ Text "a"
               ├─ VariableRef w (1:5)
               └─ Spec fill '*', Right, Debug
                  ├─ VariableRef w (1:5)
                  ├─ width:     VariableRef w (1:5)
                  └─ precision: Literal 2
        "#]],
    );
}

#[test]
fn items() {
    check(
        r#"use std::io::{write}
struct P<T: Ord> { x: T, y: Int }
enum E { A, B(P<Int>) }
trait S: Display { fn f(self) }
impl S for E { fn f(self) { let P { y, .. } = P { y: 1, x: Self::A } } }
test "t" {}"#,
        expect![[r#"
            Module
            ├─ Import write (std::io)
            ├─ Struct P
            │  ├─ TypeParam T
            │  │  └─ Trait Ord (prelude)
            │  ├─ Field x
            │  │  └─ Type T (2:10)
            │  └─ Field y
            │     └─ Type Int
            ├─ Enum E
            │  ├─ Variant A
            │  └─ Variant B
            │     └─ Field 0
            │        └─ Type P (2:8)
            │           └─ Type Int
            ├─ Trait S
            │  ├─ super: Trait Display (prelude)
            │  └─ Function f
            │     ├─ param: Bind self
            │     │  └─ Type Self
            │     └─ ret:   Type ()
            ├─ Impl
            │  ├─ of:  Trait S (4:7)
            │  ├─ for: Type E (3:6)
            │  └─ Function f
            │     ├─ param: Bind self
            │     │  └─ Type Self
            │     ├─ ret:   Type ()
            │     └─ body:  Block
            │        └─ VariableDef
            │           ├─ pat: Variant P (2:8)
            │           │  ├─ x: Wildcard
            │           │  └─ y: Bind y
            │           └─ Struct P (2:8)
            │              ├─ y: Literal 1
            │              └─ x: VariableRef Self::A (3:10)
            └─ Test "t"
               └─ Block
        "#]],
    );
}

#[test]
fn columns_count_characters() {
    check(
        "\u{feff}let é = 1 let b = é b",
        expect![[r#"
        Module
        ├─ VariableDef é
        │  └─ Literal 1
        ├─ VariableDef b
        │  └─ VariableRef é (1:5)
        └─ Missing
    "#]],
    );
}
