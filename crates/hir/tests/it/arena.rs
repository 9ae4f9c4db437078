//! The flat listing of each body's arenas.

use std::fmt::Write;

use expect_test::{Expect, expect};
use hir::{ModuleId, Program};

use crate::load;

#[track_caller]
fn check(text: &str, expect: Expect) {
    let (program, added) = load(text);
    let mut listing = String::new();
    for row in program.arena(added.module) {
        writeln!(listing, "{}{}", "  ".repeat(row.depth), row.text).unwrap();
    }
    expect.assert_eq(&listing);
    assert_agrees_with_tree(&program, added.module);
}

/// The listing has a row for every node, and the tree's indexes lead to the same nodes in it.
pub(crate) fn assert_agrees_with_tree(program: &Program, module: ModuleId) {
    let rows = program.arena(module);
    let node_count = |body| {
        let db = &program.body(body).db;
        db.exprs.len() + db.pats.len() + db.locals.len() + db.type_refs.len()
    };
    let bodies = program.bodies(module).into_iter();
    assert_eq!(rows.len(), bodies.map(|body| 1 + node_count(body)).sum());

    let tree = program.outline(module);
    for node in tree.rows().map(|row| row.outline) {
        if let Some(index @ syntax::outline::ArenaIndex::Expr(_)) = node.index {
            let start = format!("{index} {}", node.label);
            let mut here = rows
                .iter()
                .filter(|row| row.span.map(|it| it.range) == node.range);
            assert!(here.any(|row| row.text.starts_with(&start)), "{start}");
        }
    }
}

#[test]
fn children_are_allocated_before_their_parent() {
    check(
        "(1 + 2) * -3",
        expect![[r#"
        script root: #6
          #0 Literal 1
          #1 Literal 2
          #2 Binary + lhs: #0 rhs: #1
          #3 Literal 3
          #4 Unary - expr: #3
          #5 Binary * lhs: #2 rhs: #4
          #6 Block tail: #5
    "#]],
    );
}

#[test]
fn each_body_counts_from_zero() {
    check(
        "struct P { x: Int }
test \"t\" { 1 }
impl P { fn get(self, (a, _): (Int, Int)) -> Int { self.x + a } }
trait T { fn required(self)\nfn given(self) {} }
impl<A> T for A { fn required(self) {} }
let p: P = P { x: 1 }",
        expect![[r#"
            script root: #2
              #0 Literal 1
              #1 Struct P (1:8) x: #0
              #2 Block stmts: (VariableDef pat: pat0 ty: type0 value: #1)
              pat0 Bind p
              type0 Type P (1:8)
            test "t" root: #1
              #0 Literal 1
              #1 Block tail: #0
            fn P::get params: pat0 pat3 root: #4
              #0 VariableRef self (3:17) local0
              #1 Field x base: #0
              #2 VariableRef a (3:24) local1
              #3 Binary + lhs: #1 rhs: #2
              #4 Block tail: #3
              pat0 Bind self local0
              pat1 Bind a local1
              pat2 Wildcard
              pat3 Tuple elements: pat1 pat2
              local0 Local self
              local1 Local a
            fn T::given params: pat0 root: #0
              #0 Block
              pat0 Bind self local0
              local0 Local self
            fn A::required params: pat0 root: #0
              #0 Block
              pat0 Bind self local0
              local0 Local self
        "#]],
    );
}

#[test]
fn parts_that_are_in_no_arena_stand_in_parentheses() {
    check(
        r#"fn f(mut n) { match n { [a, ..] | [_, a] if a > 0 => |b: Int| f"{a}\n{b:>4}" } }"#,
        expect![[r#"
            script root: #0
              #0 Block
            fn f params: pat0 root: #10
              #0 VariableRef n (1:10) local0
              #1 VariableRef a (1:26) local1
              #2 Literal 0
              #3 Binary > lhs: #1 rhs: #2
              #4 VariableRef a (1:26) local1
              #5 VariableRef b (1:55) local2
              #6 Literal 4
              #7 Format parts: #4 (Text "\n") (Spec Right expr: #5 width: #6)
              #8 Closure (Capture a (1:26) local1) param: (pat8 ty: type0) body: #7
              #9 Match scrutinee: #0 arms: (Arm pat: pat7 if: #3 body: #8)
              #10 Block tail: #9
              pat0 Bind mut n local0
              pat1 Bind a local1
              pat2 Wildcard
              pat3 List before: pat1 rest: pat2
              pat4 Wildcard
              pat5 Bind a local1
              pat6 List before: pat4 pat5
              pat7 Or alternatives: pat3 pat6
              pat8 Bind b local2
              local0 Local mut n
              local1 Local a (captured)
              local2 Local b
              type0 Type Int
        "#]],
    );
}

#[test]
fn generated_nodes_say_what_they_stand_for() {
    check(
        "while true { f(1, 2) }\nfn f(a, b) {}",
        expect![[r#"
        script root: #9
          #0 Literal true
          #1 VariableRef f (2:4)
          #2 Literal 1
          #3 Literal 2
          #4 Call callee: #1 args: #2 #3
          #5 Block tail: #4
          #6 Break (from while)
          #7 If (from while) cond: #0 then: #5 else: #6
          #8 Loop (from while) body: #7
          #9 Block stmts: #8
        fn f params: pat0 pat1 root: #0
          #0 Block
          pat0 Bind a local0
          pat1 Bind b local1
          local0 Local a
          local1 Local b
    "#]],
    );
}

#[test]
fn broken_code_has_an_arena() {
    check(
        "let a = 1 +\nlet (b, = c\n1 = 2\nfn f(",
        expect![[r#"
        script root: #7
          #0 Literal 1
          #1 Missing
          #2 Binary + lhs: #0 rhs: #1
          #3 Missing
          #4 Literal 1
          #5 Literal 2
          #6 Invalid parts: #4 #5
          #7 Block stmts: (VariableDef pat: pat0 value: #2) (VariableDef pat: pat2 value: #3) #6
          pat0 Bind a
          pat1 Bind b
          pat2 Tuple elements: pat1
        fn f root: #0
          #0 Missing
    "#]],
    );
    check(
        "",
        expect![[r#"
        script root: #0
          #0 Block
    "#]],
    );
}

#[test]
fn every_row_has_the_span_of_its_code() {
    let text = "# é\r\nfn f(n) { n + 1 }  # the end\r\n";
    let (program, added) = load(text);
    let mut listing = String::new();
    for row in program.arena(added.module).iter().skip(2) {
        writeln!(listing, "{} «{}»", row.kind, &text[row.span.unwrap().range]).unwrap();
    }
    expect![[r#"
        body «fn f(n) { n + 1 }»
        expr «n»
        expr «1»
        expr «n + 1»
        expr «{ n + 1 }»
        pat «n»
        local «n»
    "#]]
    .assert_eq(&listing);
}

#[test]
fn a_default_is_a_body() {
    check(
        "fn f(a: Int = 1) { a }",
        expect![[r#"
        script root: #0
          #0 Block
        fn f params: pat0 root: #1
          #0 VariableRef a (1:6) local0
          #1 Block tail: #0
          pat0 Bind a local0
          local0 Local a
        default f.a root: #0
          #0 Literal 1
    "#]],
    );
}
