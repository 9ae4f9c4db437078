use expect_test::expect;
use serde_json::Value;

use crate::support::Folder;

const SCRIPT: &str = "let a = 1\nprint(a)\n";

#[test]
fn tokens() {
    Folder::with_script("let é = \"a\" # b\n").check(
        &["show", "tokens", "a.eld"],
        "",
        expect![[r##"
        LetKw      0..3   "let"
        Whitespace 3..4   " "
        Ident      4..6   "é"
        Whitespace 6..7   " "
        Equals     7..8   "="
        Whitespace 8..9   " "
        String     9..12  "\"a\""
        Whitespace 12..13 " "
        Comment    13..16 "# b"
        Whitespace 16..17 "\n"
    "##]],
    );
}

#[test]
fn the_cst_is_the_dump_of_the_parser() {
    let text = "fn f(é) { \"a string that is long enough to be shortened\" }\r\n)";
    let outcome = Folder::with_script(text).run(&["show", "cst", "a.eld"]);
    assert_eq!(
        outcome.stdout.trim_end(),
        parser::parse(text).debug_tree().trim_end()
    );
}

#[test]
fn a_stage_fails_only_for_what_it_or_an_earlier_one_finds() {
    let stages = ["tokens", "cst", "ast", "hir", "types", "mir", "bytecode"];
    let cases = [
        ("\"a", 0),
        ("1 $ 2", 0),
        ("1 /* a */", 0),
        ("+", 1),
        ("(1", 1),
        ("0xZZ", 2),
        ("a", 3),
        ("use broken\nlet a = 1", 3),
        ("let _a = 1 + true", 4),
        (SCRIPT, 7),
    ];
    for (text, first_to_fail) in cases {
        let folder = Folder::with_script(text).with("broken.eld", "$");
        for (index, stage) in stages.into_iter().enumerate() {
            let outcome = folder.run(&["show", stage, "a.eld"]);
            let fails = index >= first_to_fail;
            assert_eq!(outcome.code, i32::from(fails), "{stage} of {text}");
            assert_eq!(
                outcome.stdout.is_empty(),
                fails && index >= 5,
                "{stage} of {text}"
            );
        }
    }
}

#[test]
fn a_listing_holds_uncalled_functions_and_the_library_on_request() {
    let folder = Folder::with_script("pub fn idle(n: Int) -> Int { n }\nprint([2, 1].sorted())");
    let own = folder
        .run(&["show", "mir", "--no-optimize", "a.eld"])
        .stdout;
    assert!(own.contains("fn idle(") && !own.contains("fn List::sorted"));
    let all = folder
        .run(&["show", "mir", "--no-optimize", "--all", "a.eld"])
        .stdout;
    assert!(all.contains("fn List::sorted"));
}

#[test]
fn in_dot_an_edge_joins_a_use_to_its_definition() {
    Folder::with_script(SCRIPT).check(&["show", "hir", "--format", "dot", "a.eld"], "", expect![[r##"
        digraph {
          graph [ordering=out, nodesep=0.25, ranksep=0.35]
          node [shape=box, style="filled,rounded", fontname=Helvetica, fontsize=11, height=0.3, width=0.3, color="#8c959f"]
          edge [arrowhead=none, fontname=Helvetica, fontsize=9, color="#8c959f", fontcolor="#57606a"]
          n0 [label="Module", fillcolor="#ddf4ff"]
          n1 [label="pat0 VariableDef\na", fillcolor="#ddf4ff"]
          n0 -> n1 [label=" "]
          n2 [label="#0 Literal\n1", fillcolor="#ddf4ff"]
          n1 -> n2 [label=" "]
          n3 [label="#3 Call", fillcolor="#ddf4ff"]
          n0 -> n3 [label=" "]
          n4 [label="#1 VariableRef\nprint (prelude)", fillcolor="#ddf4ff"]
          n3 -> n4 [label=" "]
          n5 [label="#2 VariableRef\na (1:5)", fillcolor="#ddf4ff"]
          n3 -> n5 [label=" "]
          n5 -> n1 [style=dashed, color="#8250df", arrowhead=vee, arrowsize=0.7, constraint=false]
        }
    "##]]);
}

#[test]
fn text_stays_text_in_dot_and_json() {
    let literal = r#""\N \"]} &lt; <b>""#;
    let folder = Folder::with_script(format!("{literal}\t\n"));
    let dot = folder
        .run(&["show", "cst", "--format", "dot", "a.eld"])
        .stdout;
    assert!(
        dot.contains(r#"[label="String\n\"\\N \\\"]} &amp;lt; <b>\"","#),
        "{dot}"
    );
    assert!(dot.contains(r#"[label="Whitespace\n\\t\\n","#), "{dot}");

    let json = folder
        .run(&["show", "cst", "--format", "json", "a.eld"])
        .stdout;
    let json: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["children"][0]["children"][0]["text"], literal);
}

#[test]
fn json_links_a_use_to_its_definition() {
    let json = Folder::with_script(SCRIPT)
        .run(&["show", "hir", "--format", "json", "a.eld"])
        .stdout;
    serde_json::from_str::<Value>(&json).unwrap();
    expect![[r#"

        {"id":0,"kind":"Module","children":[
        {"id":1,"kind":"VariableDef","text":"a","range":[4,9],"arena":"pat","index":0,"children":[
        {"id":2,"kind":"Literal","text":"1","range":[8,9],"arena":"expr","index":0,"children":[]}]},
        {"id":3,"kind":"Call","range":[10,18],"arena":"expr","index":3,"children":[
        {"id":4,"kind":"VariableRef","text":"print (prelude)","range":[10,15],"arena":"expr","index":1,"children":[]},
        {"id":5,"kind":"VariableRef","text":"a (1:5)","range":[16,17],"definition":1,"arena":"expr","index":2,"children":[]}]}]}
    "#]]
    .assert_eq(&json.replace("{\"id\"", "\n{\"id\""));
}
