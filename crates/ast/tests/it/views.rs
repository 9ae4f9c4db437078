use ast::{Expr, Stmt};

use crate::{expr, root};

#[test]
fn a_chain_flattens_in_source_order() {
    let Expr::BinaryExpr(chain) = expr("a * b plus (c + d) < -e && f") else {
        panic!()
    };
    let text = |expr: Option<Expr>| expr.unwrap().syntax().to_string().trim().to_owned();
    let (first, rest) = chain.flatten();
    let rest = rest
        .into_iter()
        .map(|(op, operand)| format!("{op}|{}", text(operand)));
    assert_eq!(text(first), "a");
    assert_eq!(
        rest.collect::<Vec<_>>(),
        ["*|b", "plus|(c + d)", "<|-e", "&&|f"]
    );
}

#[test]
fn a_semicolon_drops_the_tail() {
    let has_tail = |text| root(text).tail().is_some();
    assert_eq!(
        ["a", "a; b # c", "a;", "a\n;", "a let b = 1", ""].map(has_tail),
        [true, true, false, false, false, false]
    );
}

#[test]
fn a_range_leaves_out_trailing_trivia() {
    let text = "f(a) + b # note\n";
    assert_eq!(&text[expr(text).range()], "f(a) + b");
}

#[test]
fn doc_comments_belong_to_the_item_below() {
    let root = root(
        "## File.\n\nlet a = 1 ## Trailing.\nfn bare() { }\n## Stray.\n\n## One.\r\n##\n##   Two.\n# Plain.\n\
         pub enum E {\n    ## Variant.\n    A {\n        ## Field.\n        x: Int\n    }\n}",
    );
    let stmts: Vec<_> = root.stmts().collect();
    let [Stmt::VariableDef(a), Stmt::FnDef(bare), Stmt::EnumDef(e)] = &stmts[..] else {
        panic!()
    };
    let variant = e.variants().next().unwrap();
    assert_eq!(root.docs().unwrap(), "File.");
    assert_eq!((a.docs(), bare.docs()), (None, None));
    assert_eq!(e.docs().unwrap(), "One.\n\n  Two.");
    assert_eq!(variant.docs().unwrap(), "Variant.");
    assert_eq!(variant.fields().next().unwrap().docs().unwrap(), "Field.");
}

#[test]
fn a_doc_comment_on_the_first_item_is_not_the_files() {
    let root = root("\u{FEFF}## Item.\nfn f() { }");
    let Some(Stmt::FnDef(f)) = root.stmts().next() else {
        panic!()
    };
    assert_eq!((root.docs(), f.docs()), (None, Some("Item.".into())));
}

#[test]
fn bad_literals_are_errors_with_ranges() {
    let text = r#"0xZZ + "a\q" + 1"#;
    let errors = root(text).literal_errors();
    let blamed: Vec<_> = errors.iter().map(|it| &text[it.range()]).collect();
    assert_eq!(blamed, ["0xZZ", r"\q"]);
    assert_eq!(parser::parse(text).errors(), []);
}
