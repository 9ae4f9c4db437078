//! Chains of `let`s in conditions.

use expect_test::expect;

use crate::{check, check_clean, check_tree};

#[test]
fn a_let_is_a_link_of_an_and() {
    check_tree(
        "fn f(o) { if let Some(n) = o && (n > 0) && let Ok(m) = n { m } }",
        expect![[r#"
            Module
            └─ Function f
               ├─ param: pat0 Bind o local0
               └─ body:  #12 Block
                  └─ tail: #11 If
                     ├─ cond: #8 Binary &&
                     │  ├─ #5 Binary &&
                     │  │  ├─ #1 Let
                     │  │  │  ├─ pat:   pat2 Variant Some (prelude)
                     │  │  │  │  └─ pat1 Bind n local1
                     │  │  │  └─ value: #0 VariableRef o (1:6) local0
                     │  │  └─ #4 Binary >
                     │  │     ├─ #2 VariableRef n (1:23) local1
                     │  │     └─ #3 Literal 0
                     │  └─ #7 Let
                     │     ├─ pat:   pat4 Variant Ok (prelude)
                     │     │  └─ pat3 Bind m local2
                     │     └─ value: #6 VariableRef n (1:23) local1
                     └─ then: #10 Block
                        └─ tail: #9 VariableRef m (1:51) local2
        "#]],
    );
    check_tree(
        "fn f(o) { while o && let Some(_) = o {} }",
        expect![[r#"
        Module
        └─ Function f
           ├─ param: pat0 Bind o local0
           └─ body:  #8 Block
              └─ tail: #7 Loop (from while)
                 └─ #6 If
                    ├─ cond: #3 Binary &&
                    │  ├─ #0 VariableRef o (1:6) local0
                    │  └─ #2 Let
                    │     ├─ pat:   pat2 Variant Some (prelude)
                    │     │  └─ pat1 Wildcard
                    │     └─ value: #1 VariableRef o (1:6) local0
                    ├─ then: #4 Block
                    └─ else: #5 Break
    "#]],
    );
}

#[test]
fn else_sees_none_of_the_names() {
    check(
        "fn f(o) { if let Some(a) = o && b && let Some(b) = a { b } else { a } }",
        expect![[r#"
            E0201 «b» unknown name `b`
            E0201 «a» unknown name `a`
              help: `else` sees none of the names that the condition binds
        "#]],
    );
}

#[test]
fn names_decide_whether_a_lone_let_starts_a_chain() {
    check_clean(
        "fn divides(a, b) { b % a == 0 }
infix 3 divides
fn f(o) { if let Some(n) = o && n divides 12 && n > 1 {} }",
    );
    check_clean(
        "enum E { some(Int), none }
use E::*
fn f(e) { if let some(n) = e && n > 0 {} }",
    );
    check_tree(
        "enum E { none }
use E::*
if let none = none && true {}",
        expect![[r#"
            Module
            ├─ Enum E
            │  └─ Variant none
            ├─ Import E (1:6)
            └─ #5 If
               ├─ cond: #3 Binary &&
               │  ├─ #1 Let
               │  │  ├─ pat:   pat0 Variant none (1:10)
               │  │  └─ value: #0 VariableRef none (1:10)
               │  └─ #2 Literal true
               └─ then: #4 Block
        "#]],
    );
    check(
        "fn then(a, b) { (a, b) }
infix 1 then
fn f(o) { if let Some(n) = o && n then 5 {} }",
        expect![[r#"
            E0201 «n» unknown name `n`
        "#]],
    );
    check(
        "fn f(a) { if let both = a && both {} }",
        expect![[r#"
            E0218 «both» a `let` of a plain name cannot start a chain: this takes the whole condition as its value, `&&` and all
              help: put `let both = …` on a line of its own, before the condition
        "#]],
    );
}

#[test]
fn mistakes() {
    check(
        "fn then(a, b) { (a, b) }
infix 1 then
fn f(o) {
    if o then 1 && let Some(n) = o { n }
    if let Some(n) = o and n > 0 { n }
    if let all = o && [o].all(|all| all) { all }
    let Some(m) = o && m > 0 else { return }
    m
}",
        expect![[r#"
            E0218 «then» `then` binds too loosely for a condition with a `let`: `&&` must be the loosest operator here
              help: put it in parentheses with its operands
            E0217 «and» `and` is not an operator
              help: between `Bool`s, write `&&`
            E0218 «&&» `let … else` takes no chain
              help: test the rest in an `if` after it, or write `if let`
        "#]],
    );
}
