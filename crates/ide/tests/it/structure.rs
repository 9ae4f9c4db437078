use expect_test::{Expect, expect};
use ide::{Grain, Item, Stage};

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

#[track_caller]
fn check_focus(grain: Grain, fixture: &str, expect: Expect) {
    let text = ask(fixture, |db, module, at| {
        db.hir.file_text(module.file())[ide::focus(db, module, at, grain)].to_owned()
    });
    expect.assert_eq(&text);
}

#[test]
fn a_focus_holds_all_of_each_function_or_statement_that_is_touched() {
    check_focus(Grain::Token, "f($0 1 + 2\n$0)", expect!["1 + 2"]);
    check_focus(
        Grain::Function,
        "fn a() { 1$0 }\nfn b() {}",
        expect!["fn a() { 1 }"],
    );
    check_focus(
        Grain::Function,
        "fn a() {}$0\nfn b() {}",
        expect!["fn a() {}"],
    );
    check_focus(
        Grain::Function,
        "fn a() {}$0\nfn b() {}\n$0b()",
        expect!["fn b() {}"],
    );
    check_focus(
        Grain::Function,
        "fn a() { $0 }\nprint($01)\n2",
        expect![[r#"
        fn a() {  }
        print(1)"#]],
    );
    check_focus(
        Grain::Function,
        "impl S { fn a() {} fn $0b() {} }",
        expect!["fn b() {}"],
    );
    check_focus(
        Grain::Function,
        "impl $0S { fn a() {} }",
        expect!["impl S { fn a() {} }"],
    );
}

/// Every range but the last, which is the file.
#[track_caller]
fn check_selection_ranges(fixture: &str, expect: Expect) {
    let shown = ask(fixture, |db, module, at| {
        let (root, text) = (db.hir.syntax(module), db.hir.file_text(module.file()));
        let mut ranges = ide::selection_ranges(&root, at.start());
        assert_eq!(ranges.pop(), Some(root.text_range()));
        lines(ranges.into_iter().map(|it| text[it].replace('\n', "⏎")))
    });
    expect.assert_eq(&shown);
}

#[test]
fn a_selection_widens_by_nodes_and_by_what_brackets_and_quotes_hold() {
    check_selection_ranges(
        "fn f() {\n let a = g(b$0 + 1, 2) # c\n a\n}\n\nf()",
        expect![[r#"
        b
        b + 1
        b + 1, 2
        (b + 1, 2)
        g(b + 1, 2)
        let a = g(b + 1, 2)
        let a = g(b + 1, 2) # c⏎ a
        {⏎ let a = g(b + 1, 2) # c⏎ a⏎}
        fn f() {⏎ let a = g(b + 1, 2) # c⏎ a⏎}
    "#]],
    );
    check_selection_ranges(
        "print(r\"a$0 b\")\n",
        expect![[r#"
        a b
        r"a b"
        (r"a b")
        print(r"a b")
    "#]],
    );
    check_selection_ranges(
        "f\"é{wide$0}!\"\n",
        expect![[r#"
            wide
            {wide}
            é{wide}!
            f"é{wide}!"
        "#]],
    );
    check_selection_ranges(
        "[é$0]\n",
        expect![[r#"
        é
        [é]
    "#]],
    );
}

#[test]
fn a_selection_widens_from_blanks_and_comments_too() {
    check_selection_ranges(
        "loop {\n a # b$0 c\n d\n}\n",
        expect![[r#"
        # b c
        a # b c⏎ d
        {⏎ a # b c⏎ d⏎}
        loop {⏎ a # b c⏎ d⏎}
    "#]],
    );
    check_selection_ranges(
        "f(a,  $0  b)\n",
        expect![[r#"
        a,    b
        (a,    b)
        f(a,    b)
    "#]],
    );
    check_selection_ranges("a\n\n$0\nb", expect![""]);
    check_selection_ranges("$0", expect![""]);
}
