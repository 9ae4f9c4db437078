//! What each construct lowers to.

use expect_test::expect;

use crate::check_tree as check;

#[test]
fn parentheses_leave_no_node() {
    check(
        "(5 + (a * 100))",
        expect![[r#"
            Module
            └─ #4 Binary +
               ├─ #0 Literal 5
               └─ #3 Binary *
                  ├─ #1 VariableRef a (unknown)
                  └─ #2 Literal 100
        "#]],
    );
}

#[test]
fn a_name_points_at_its_definition() {
    check(
        "let one = 1 let two = one + one",
        expect![[r#"
            Module
            ├─ pat0 VariableDef one
            │  └─ #0 Literal 1
            └─ pat1 VariableDef two
               └─ #3 Binary +
                  ├─ #1 VariableRef one (1:5)
                  └─ #2 VariableRef one (1:5)
        "#]],
    );
}

#[test]
fn a_missing_value_is_shown() {
    check(
        "let a = let b = 1 let c =",
        expect![[r#"
            Module
            ├─ pat0 VariableDef a
            │  └─ #0 Missing
            ├─ pat1 VariableDef b
            │  └─ #1 Literal 1
            └─ pat2 VariableDef c
               └─ #2 Missing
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
            └─ #0 Literal 1
        "#]],
    );
}

#[test]
fn the_least_int_is_one_literal() {
    check(
        "[-9223372036854775808, -1]",
        expect![[r#"
            Module
            └─ #3 List
               ├─ #0 Literal -9223372036854775808
               └─ #2 Unary -
                  └─ #1 Literal 1
        "#]],
    );
}

#[test]
fn while_is_a_loop() {
    check(
        "while true { print(1) }",
        expect![[r#"
            Module
            └─ #7 Loop (from while)
               └─ #6 If
                  ├─ cond: #0 Literal true
                  ├─ then: #4 Block
                  │  └─ tail: #3 Call
                  │     ├─ #1 VariableRef print (prelude)
                  │     └─ #2 Literal 1
                  └─ else: #5 Break
        "#]],
    );
}

#[test]
fn a_counted_for_steps_at_each_continue() {
    check(
        "for i in 0..10 { continue }",
        expect![[r#"
            Module
            └─ #18 Block (from for)
               ├─ pat0 VariableDef mut i local0
               │  ├─ type0 Type Int
               │  └─ #0 Literal 0
               └─ tail: #17 Loop
                  └─ #16 If
                     ├─ cond: #14 Binary <
                     │  ├─ #12 VariableRef i (1:5) local0
                     │  └─ #13 Literal 10
                     ├─ then: #11 Block
                     │  ├─ #3 Block
                     │  │  └─ tail: #2 Block (from for)
                     │  │     ├─ #6 Assign +=
                     │  │     │  ├─ #4 VariableRef i (1:5) local0
                     │  │     │  └─ #5 Literal 1
                     │  │     └─ tail: #7 Continue
                     │  └─ #10 Assign +=
                     │     ├─ #8 VariableRef i (1:5) local0
                     │     └─ #9 Literal 1
                     └─ else: #15 Break
        "#]],
    );
}

#[test]
fn a_captured_counter_is_fresh_each_turn() {
    check(
        "for i in 0..3 { || i }",
        expect![[r#"
            Module
            └─ #16 Block (from for)
               ├─ pat1 VariableDef mut index (generated) local1
               │  ├─ type0 Type Int
               │  └─ #0 Literal 0
               └─ tail: #15 Loop
                  └─ #14 If
                     ├─ cond: #12 Binary <
                     │  ├─ #10 VariableRef index (generated) local1
                     │  └─ #11 Literal 3
                     ├─ then: #9 Block
                     │  ├─ pat0 VariableDef i local0
                     │  │  └─ #5 VariableRef index (generated) local1
                     │  ├─ #4 Block
                     │  │  └─ tail: #3 Closure
                     │  │     ├─ Capture i (1:5) local0
                     │  │     └─ body: #2 VariableRef i (1:5) local0
                     │  └─ #8 Assign +=
                     │     ├─ #6 VariableRef index (generated) local1
                     │     └─ #7 Literal 1
                     └─ else: #13 Break
        "#]],
    );
}

#[test]
fn an_inclusive_for_stops_before_it_could_overflow() {
    check(
        "for i in 0..=Int::MAX {}",
        expect![[r#"
            Module
            └─ #17 Block (from for)
               ├─ pat0 VariableDef mut i local0
               │  ├─ type1 Type Int
               │  └─ #0 Literal 0
               ├─ pat1 VariableDef end (generated) local1
               │  ├─ type2 Type Int
               │  └─ #1 Associated MAX
               │     └─ type0 Type Int
               └─ tail: #16 If
                  ├─ cond: #14 Binary <=
                  │  ├─ #12 VariableRef i (1:5) local0
                  │  └─ #13 VariableRef end (generated) local1
                  └─ then: #15 Loop
                     └─ #11 Block
                        ├─ #2 Block
                        └─ #10 If
                           ├─ cond: #8 Binary <
                           │  ├─ #6 VariableRef i (1:5) local0
                           │  └─ #7 VariableRef end (generated) local1
                           ├─ then: #5 Assign +=
                           │  ├─ #3 VariableRef i (1:5) local0
                           │  └─ #4 Literal 1
                           └─ else: #9 Break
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
            ├─ #5 Match (from if let)
            │  ├─ #0 VariableRef None (prelude)
            │  ├─ Arm
            │  │  ├─ pat1 Variant Some (prelude)
            │  │  │  └─ pat0 Bind x local0
            │  │  └─ #3 Block (from if let)
            │  │     └─ #2 Block
            │  │        └─ tail: #1 VariableRef x (1:13) local0
            │  └─ Arm
            │     ├─ pat2 Wildcard
            │     └─ #4 Tuple ()
            └─ #11 Loop (from while let)
               └─ #10 Match
                  ├─ #6 List
                  ├─ Arm
                  │  ├─ pat5 List
                  │  │  ├─ pat3 Wildcard
                  │  │  └─ rest: pat4 Bind rest local1
                  │  └─ #8 Block
                  │     └─ tail: #7 VariableRef rest (2:17) local1
                  └─ Arm
                     ├─ pat6 Wildcard
                     └─ #9 Break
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
               ├─ pat: pat9 Tuple
               │  ├─ pat7 Bind a
               │  └─ pat8 Bind mut b
               └─ #8 Match (from let else)
                  ├─ #0 Tuple ()
                  ├─ Arm
                  │  ├─ pat6 Tuple
                  │  │  ├─ pat4 Or
                  │  │  │  ├─ pat1 Variant Ok (prelude)
                  │  │  │  │  └─ pat0 Bind a (generated) local0
                  │  │  │  └─ pat3 Variant Err (prelude)
                  │  │  │     └─ pat2 Bind a (generated) local0
                  │  │  └─ pat5 Bind b (generated) local1
                  │  └─ #7 Tuple
                  │     ├─ #5 VariableRef a (generated) local0
                  │     └─ #6 VariableRef b (generated) local1
                  └─ Arm
                     ├─ pat10 Wildcard
                     └─ #4 Block
                        └─ tail: #3 Call
                           ├─ #1 VariableRef panic (prelude)
                           └─ #2 Literal 1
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
            ├─ #7 Binary +
            │  ├─ #6 Call (from infix)
            │  │  ├─ #5 VariableRef min (prelude)
            │  │  ├─ #4 Binary *
            │  │  │  ├─ #0 Literal 2
            │  │  │  └─ #1 Literal 3
            │  │  └─ #2 Literal 4
            │  └─ #3 Literal 5
            └─ #14 Call (from infix)
               ├─ #13 VariableRef max (prelude)
               ├─ #8 Literal 1
               └─ #12 Call (from infix)
                  ├─ #11 VariableRef max (prelude)
                  ├─ #9 Literal 2
                  └─ #10 Literal 3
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
               ├─ param: pat0 Bind a local0
               ├─ param: pat1 Bind b local1
               └─ body:  #5 Block
                  └─ tail: #4 Closure
                     ├─ Capture a (1:6) local0
                     ├─ param: pat2 Bind c local2
                     └─ body:  #3 Closure
                        ├─ Capture a (1:6) local0
                        ├─ Capture c (1:15) local2
                        └─ body: #2 Binary +
                           ├─ #0 VariableRef a (1:6) local0
                           └─ #1 VariableRef c (1:15) local2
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
            ├─ pat0 VariableDef w
            │  └─ #0 Literal 3
            └─ #5 Format
               ├─ Text "a"
               ├─ #1 VariableRef w (1:5)
               └─ Spec fill '*', Right, Debug
                  ├─ #2 VariableRef w (1:5)
                  ├─ width:     #3 VariableRef w (1:5)
                  └─ precision: #4 Literal 2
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
            │     ├─ param: pat0 Bind self local0
            │     │  └─ Type Self
            │     └─ ret:   Type ()
            ├─ Impl
            │  ├─ of:  Trait S (4:7)
            │  ├─ for: Type E (3:6)
            │  └─ Function f
            │     ├─ param: pat0 Bind self local0
            │     │  └─ Type Self
            │     ├─ ret:   Type ()
            │     └─ body:  #3 Block
            │        └─ VariableDef
            │           ├─ pat: pat2 Variant P (2:8)
            │           │  ├─ x: Wildcard
            │           │  └─ y: pat1 Bind y local1
            │           └─ #2 Struct P (2:8)
            │              ├─ y: #0 Literal 1
            │              └─ x: #1 VariableRef Self::A (3:10)
            └─ Test "t"
               └─ #0 Block
        "#]],
    );
}

#[test]
fn columns_count_characters() {
    check(
        "\u{feff}let é = 1 let b = é b",
        expect![[r#"
            Module
            ├─ pat0 VariableDef é
            │  └─ #0 Literal 1
            ├─ pat1 VariableDef b
            │  └─ #1 VariableRef é (1:5)
            └─ #2 Missing
        "#]],
    );
}

#[test]
fn a_let_fn_does_not_capture_itself() {
    check(
        "fn f(a) { let fn go() { go(); || go(a) } }",
        expect![[r#"
        Module
        └─ Function f
           ├─ param: pat0 Bind a local0
           └─ body:  #8 Block
              └─ pat1 VariableDef go local1
                 └─ #7 Closure
                    ├─ Itself go (1:18) local1
                    ├─ Capture a (1:6) local0
                    └─ body: #6 Block
                       ├─ #1 Call
                       │  └─ #0 VariableRef go (1:18) local1
                       └─ tail: #5 Closure
                          ├─ Capture go (1:18) local1
                          ├─ Capture a (1:6) local0
                          └─ body: #4 Call
                             ├─ #2 VariableRef go (1:18) local1
                             └─ #3 VariableRef a (1:6) local0
    "#]],
    );
    check(
        "let fn go() { go() }
go()",
        expect![[r#"
            Module
            ├─ pat0 VariableDef go
            │  └─ #3 Closure
            │     ├─ Itself go (1:8)
            │     └─ body: #2 Block
            │        └─ tail: #1 Call
            │           └─ #0 VariableRef go (1:8)
            └─ #5 Call
               └─ #4 VariableRef go (1:8)
        "#]],
    );
}

#[test]
fn several_places_are_a_tuple() {
    check(
        "fn f(mut a) { (a, _) = a }",
        expect![[r#"
        Module
        └─ Function f
           ├─ param: pat0 Bind mut a local0
           └─ body:  #5 Block
              └─ tail: #4 Assign =
                 ├─ #2 Tuple
                 │  ├─ #0 VariableRef a (1:10) local0
                 │  └─ #1 Discard
                 └─ #3 VariableRef a (1:10) local0
    "#]],
    );
}
