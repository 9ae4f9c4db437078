use expect_test::{Expect, expect};

use crate::root;

fn check(text: &str, expect: Expect) {
    let stmts = ast::outline(&root(text)).children;
    expect.assert_eq(&stmts.iter().map(ToString::to_string).collect::<String>());
}

#[test]
fn operators() {
    check(
        "5 + a * -100 # note",
        expect![[r#"
        BinaryExpr
        ├─ lhs: Literal 5
        ├─ op:  +
        └─ rhs: BinaryExpr
           ├─ lhs: VariableRef a
           ├─ op:  *
           └─ rhs: UnaryExpr
              ├─ op:   -
              └─ expr: Literal 100
    "#]],
    );
}

#[test]
fn an_absent_part_is_none() {
    check(
        "let a = let b = 1 let c =",
        expect![[r#"
        VariableDef
        ├─ name:  a
        └─ value: None
        VariableDef
        ├─ name:  b
        └─ value: Literal 1
        VariableDef
        ├─ name:  c
        └─ value: None
    "#]],
    );
    check(
        "if { } else { a. }",
        expect![[r#"
        IfExpr
        ├─ condition:   None
        ├─ then_branch: Block
        └─ else_branch: Block
           └─ FieldExpr
              ├─ receiver: VariableRef a
              └─ name:     None
    "#]],
    );
}

#[test]
fn control_flow() {
    check(
        "while i < 3 { i += f(t.0) }\nfor (a, _) in xs[1..] { match a { B(1) if c => break } }",
        expect![[r#"
            WhileExpr
            ├─ condition: BinaryExpr
            │  ├─ lhs: VariableRef i
            │  ├─ op:  <
            │  └─ rhs: Literal 3
            └─ body:      Block
               └─ AssignExpr
                  ├─ place: VariableRef i
                  ├─ op:    +=
                  └─ value: CallExpr
                     ├─ callee: VariableRef f
                     └─ arg:    FieldExpr
                        ├─ receiver: VariableRef t
                        └─ index:    0
            ForExpr
            ├─ pattern:  TuplePattern
            │  ├─ NamePattern a
            │  └─ WildcardPattern
            ├─ iterable: IndexExpr
            │  ├─ receiver: VariableRef xs
            │  └─ index:    RangeExpr
            │     ├─ start: Literal 1
            │     ├─ op:    ..
            │     └─ end:   None
            └─ body:     Block
               └─ MatchExpr
                  ├─ scrutinee: VariableRef a
                  └─ arm:       MatchArm
                     ├─ pattern: VariantPattern
                     │  ├─ path:    Path B
                     │  └─ element: LiteralPattern 1
                     ├─ guard:   VariableRef c
                     └─ body:    BreakExpr
        "#]],
    );
}

#[test]
fn items() {
    check(
        "pub fn f<T: Ord>(a: List<T>) -> T { f\"a\\n{a:>3}\" }\nenum E { A(Int), B { x: Int } }\nuse a::{b,\n  c}",
        expect![[r#"
            FnDef pub
            ├─ name:        f
            ├─ type_param:  TypeParam T: Ord
            ├─ param:       Param
            │  ├─ pattern: NamePattern a
            │  └─ ty:      PathType List<T>
            ├─ return_type: PathType T
            └─ body:        Block
               └─ FString
                  ├─ Text "a\n"
                  └─ Hole
                     ├─ expr: VariableRef a
                     └─ spec: FormatSpec :>3
            EnumDef
            ├─ name:    E
            ├─ variant: Variant
            │  ├─ name: A
            │  └─ type: PathType Int
            └─ variant: Variant
               ├─ name:  B
               └─ field: FieldDef
                  ├─ name: x
                  └─ ty:   PathType Int
            UseDecl
            └─ tree: UseTree a::{b, c}
        "#]],
    );
}

#[test]
fn the_deepest_tree_can_be_shown() {
    let outline = ast::outline(&root(&"-".repeat(10_000)));
    assert!(outline.rows().count() > 4_000);
}

#[test]
fn any_text_can_be_validated_and_shown() {
    let pieces = "let fn if else match for in a B 1 0x 'a' '' \"\\u{\" \" \"\"\" r f\" f\"\"\" f\"{ :> w$ ( ) [ ] { } , : :: . .. = => - | \\ é \n \r\n";
    let pieces: Vec<_> = pieces.split(' ').chain([" "; 8]).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..10_000 {
        let text: String = (0..rng.usize(..16))
            .map(|_| pieces[rng.usize(..pieces.len())])
            .collect();
        let root = root(&text);
        for error in ast::validate(&root, diagnostics::FileId(0)) {
            assert!(
                text.get(std::ops::Range::<usize>::from(error.primary.span.range))
                    .is_some(),
                "{text:?}"
            );
        }
        let outline = ast::outline(&root);
        assert_eq!(
            outline.to_string().lines().count(),
            outline.rows().count(),
            "{text:?}"
        );
    }
}
