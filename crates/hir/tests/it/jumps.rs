//! Labels and generators.

use expect_test::expect;

use crate::{check, check_tree};

#[test]
fn a_jump_counts_the_loops_that_it_leaves() {
    check_tree(
        "'a: loop { 'b: loop { loop { break 'a 1; continue 'b; break } } }",
        expect![[r#"
            Module
            └─ #9 Loop
               └─ #8 Block
                  └─ tail: #7 Loop
                     └─ #6 Block
                        └─ tail: #5 Loop
                           └─ #4 Block
                              ├─ #1 Break (2 out)
                              │  └─ #0 Literal 1
                              ├─ #2 Continue (1 out)
                              └─ tail: #3 Break
        "#]],
    );
}

#[test]
fn a_continue_steps_the_loop_that_it_names() {
    check_tree(
        "fn f(n) { 'a: for _i in 0..=n { loop { continue 'a } } }",
        expect![[r#"
            Module
            └─ Function f
               ├─ param: pat0 Bind n local0
               └─ body:  #30 Block
                  └─ tail: #29 Block (from for)
                     ├─ pat1 VariableDef mut _i local1
                     │  ├─ type0 Type Int
                     │  └─ #0 Literal 0
                     ├─ pat2 VariableDef end (generated) local2
                     │  ├─ type1 Type Int
                     │  └─ #1 VariableRef n (1:6) local0
                     └─ tail: #28 If
                        ├─ cond: #26 Binary <=
                        │  ├─ #24 VariableRef _i (1:19) local1
                        │  └─ #25 VariableRef end (generated) local2
                        └─ then: #27 Loop
                           └─ #23 Block
                              ├─ #5 Block
                              │  └─ tail: #4 Loop
                              │     └─ #3 Block
                              │        └─ tail: #2 Block (from for)
                              │           ├─ #13 If
                              │           │  ├─ cond: #11 Binary <
                              │           │  │  ├─ #9 VariableRef _i (1:19) local1
                              │           │  │  └─ #10 VariableRef end (generated) local2
                              │           │  ├─ then: #8 Assign +=
                              │           │  │  ├─ #6 VariableRef _i (1:19) local1
                              │           │  │  └─ #7 Literal 1
                              │           │  └─ else: #12 Break (1 out)
                              │           └─ tail: #14 Continue (1 out)
                              └─ #22 If
                                 ├─ cond: #20 Binary <
                                 │  ├─ #18 VariableRef _i (1:19) local1
                                 │  └─ #19 VariableRef end (generated) local2
                                 ├─ then: #17 Assign +=
                                 │  ├─ #15 VariableRef _i (1:19) local1
                                 │  └─ #16 Literal 1
                                 └─ else: #21 Break
        "#]],
    );
}

#[test]
fn a_label_may_be_shadowed_and_used_in_a_condition() {
    check_tree(
        "'a: loop { 'a: loop { while { break 'a } {} } }",
        expect![[r#"
            Module
            └─ #9 Loop
               └─ #8 Block
                  └─ tail: #7 Loop
                     └─ #6 Block
                        └─ tail: #5 Loop (from while)
                           └─ #4 If
                              ├─ cond: #1 Block
                              │  └─ tail: #0 Break (1 out)
                              ├─ then: #2 Block
                              └─ else: #3 Break
        "#]],
    );
}

#[test]
fn mistakes_in_labels() {
    check(
        "
'rows: for _ in [1] {
    break 'rowz
    break rows
    continue 'other
    loop { break 'rows 1 }
    || { continue 'rows }
    fn nested() { break 'rows }
}
'w: while { break 'w } {}
'f: for _ in { break 'f } {}",
        expect![[r#"
            E0211 «'rowz» unknown label `'rowz`: no loop around this has it
              help: did you mean `'rows`?
            E0211 «rows» a label starts with a quote
              fixed: break 'rows
            E0211 «'other» unknown label `'other`: no loop around this has it
              help: label a loop as in `'other: for …`
            E0211 «break 'rows 1» `break` cannot give a `for` a value
              help: only `loop` has a value
            E0211 «continue 'rows» `continue` cannot leave a closure
              help: the loop is outside the closure; `return` ends the closure itself
            E0211 «'rows» unknown label `'rows`: no loop around this has it
              help: label a loop as in `'rows: for …`
            E0211 «break 'w» `break` in the condition of a `while`
              help: move it into the body, or use `loop`
            E0211 «'f» unknown label `'f`: no loop around this has it
              help: label a loop as in `'f: for …`
        "#]],
    );
}

#[test]
fn only_its_own_yield_makes_a_generator() {
    check_tree(
        "fn f() { return || yield 1 }
fn g() { yield || { return 1 } }",
        expect![[r#"
            Module
            ├─ Function f
            │  └─ body: #4 Block
            │     └─ tail: #3 Return
            │        └─ #2 Closure (generator)
            │           └─ body: #1 Yield
            │              └─ #0 Literal 1
            └─ Function g (generator)
               └─ body: #5 Block
                  └─ tail: #4 Yield
                     └─ #3 Closure
                        └─ body: #2 Block
                           └─ tail: #1 Return
                              └─ #0 Literal 1
        "#]],
    );
}

#[test]
fn mistakes_in_generators() {
    check(
        r#"
yield 1
test "t" { yield 2 }
fn f() { if true { return 3 }; yield 4; return }
|| { yield 5; return 6 }"#,
        expect![[r#"
            E0227 «yield 1» `yield` outside a function
              help: put it in a function or a closure, which then returns an `Iter`
            E0227 «yield 2» `yield` outside a function
              help: put it in a function or a closure, which then returns an `Iter`
            E0227 «return 3» a generator cannot return a value
              help: `yield` the value, and finish with a bare `return`
            E0227 «return 6» a generator cannot return a value
              help: `yield` the value, and finish with a bare `return`
        "#]],
    );
}
