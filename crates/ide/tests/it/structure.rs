use expect_test::{Expect, expect};
use ide::{Item, Stage};

use crate::fixture::{ask, lines};

#[track_caller]
fn check_tree(stage: Stage, fixture: &str, expect: Expect) {
    let tree = ask(fixture, |db, module, at| {
        ide::tree(db, module, stage, Some(at))
    });
    expect.assert_eq(&tree);
}

#[test]
fn items_hold_their_members() {
    fn show(item: &Item) -> String {
        let members: Vec<_> = item.children.iter().map(show).collect();
        format!("{:?} {}({})", item.kind, item.name, members.join(", ")).replace("()", "")
    }
    let text = r#"
enum E { A, B { x: Int } }
impl<T>  Display for S<T> { fn to_string(self) -> String { "" } }
let (a, b) = (1, 2)
type Id = Int
let fn go() {}
test "it works" {}
fn (
"#;
    let items = ide::items(&parser::parse(text).syntax());
    expect![[r#"
        Enum E(Variant A, Variant B(Field x))
        Impl impl<T> Display for S<T>(Method to_string)
        Variable a
        Variable b
        Alias Id
        Function go
        Test "it works"
    "#]]
    .assert_eq(&lines(items.iter().map(show)));
}

#[test]
fn brackets_and_runs_of_lines_fold() {
    let text = "use a\nuse b\n# one\n# two\n\n# apart\nloop {\n    [1 # beside\n}";
    let folds = ide::folds(&parser::parse(text).syntax()).into_iter();
    expect![[r##"
        Imports "use a\nuse b"
        Comments "# one\n# two"
        Comments "# apart"
        Brackets "{\n    [1 # beside\n}"
    "##]]
    .assert_eq(&lines(
        folds.map(|it| format!("{:?} {:?}", it.kind, &text[it.range])),
    ));
}

#[test]
fn a_tree_is_of_the_smallest_node_around_the_selection() {
    let fixture = "fn f(a: Int) -> Int { 1 +$0 (a * 2) $0}";
    check_tree(
        Stage::Cst,
        fixture,
        expect![[r#"
        ParenExpr@26..34
          LParen@26..27 "("
          InfixExpr@27..32
            VariableRef@27..29
              Ident@27..28 "a"
              Whitespace@28..29 " "
            Star@29..30 "*"
            Whitespace@30..31 " "
            Literal@31..32
              Number@31..32 "2"
          RParen@32..33 ")"
          Whitespace@33..34 " "
    "#]],
    );
    check_tree(
        Stage::Ast,
        fixture,
        expect![[r#"
        ParenExpr
        └─ expr: BinaryExpr
           ├─ lhs: VariableRef a
           ├─ op:  *
           └─ rhs: Literal 2
    "#]],
    );
    check_tree(
        Stage::Hir,
        fixture,
        expect![[r#"
            #3 Binary *
            ├─ #1 VariableRef a (1:6) local0
            └─ #2 Literal 2
        "#]],
    );
}

#[test]
fn a_tree_of_several_statements_leaves_out_the_others() {
    check_tree(
        Stage::Ast,
        "1\n$02\n3$0\n4",
        expect![[r#"
        Root
        ├─ Literal 2
        └─ Literal 3
    "#]],
    );
    check_tree(
        Stage::Hir,
        "1\n$02\n3$0\n4",
        expect![[r#"
            Module
            ├─ #1 Literal 2
            └─ #2 Literal 3
        "#]],
    );
}
