//! Hovers, signature help, inlay hints and colours.

use expect_test::{Expect, expect};

use crate::fixture::{ask, lines};

#[track_caller]
pub(crate) fn check_hover(fixture: &str, expect: Expect) {
    let hover = ask(fixture, |db, module, at| ide::hover(db, module, at.start()));
    let parts = hover.into_iter().flat_map(|it| [Some(it.code), it.docs]);
    expect.assert_eq(&Vec::from_iter(parts.flatten()).join("\n"));
}

#[track_caller]
pub(crate) fn check_signature(fixture: &str, expect: Expect) {
    let help = ask(fixture, |db, module, at| {
        ide::signature_help(db, module, at.start())
    });
    let shown = help.map(|mut help| {
        if let Some(active) = help.params.get(help.active) {
            help.label.insert(active.end, '»');
            help.label.insert(active.start, '«');
        }
        help.label
    });
    expect.assert_eq(&shown.unwrap_or_default());
}

#[test]
fn a_hover_has_the_inferred_type_and_the_docs() {
    check_hover(
        "## Adds.\n## Twice.\nfn add(a, b) { a + b }\n$0add(1, 2)",
        expect![[r#"
        fn add<A: Add>(a: A, b: A) -> A
        Adds.
        Twice."#]],
    );
    check_hover(
        "let mut $0xs = []\nxs.push((1, 'é'))",
        expect!["let mut xs: List<(Int, Char)>"],
    );
    check_hover("[1].map(|$0n| n > 0)", expect!["let n: Int"]);
    check_hover("1.0 $0* 2.0", expect!["Float"]);
    check_hover(
        "[1].$0pop()",
        expect![[r#"
        fn List::pop(self) -> Option<T>
        Removes and returns the last element."#]],
    );
    check_hover("let a = 1 # $0a", expect![""]);
}

#[test]
fn a_hover_on_a_type_lists_its_members() {
    check_hover(
        "enum $0Tree<T> { Leaf, Node(T), Named { name: String } }",
        expect![[r#"
        enum Tree<T> {
            Leaf
            Node(T)
            Named { name: String }
        }"#]],
    );
}

#[test]
fn a_method_has_the_docs_of_its_trait() {
    check_hover(
        "trait T {\n    ## Says so.\n    fn f(self)\n}\nimpl T for Int { fn $0f(self) {} }",
        expect![[r#"
            fn Int::f(self)
            Says so."#]],
    );
}

#[test]
fn signature_help_marks_the_argument_that_is_being_typed() {
    check_signature(
        "fn f(a: Map<Int, Int>, b: fn(Int) -> Int) {}\nf([1: 2, 3: 4], $0",
        expect!["fn f(a: Map<Int, Int>, «b: fn(Int) -> Int»)"],
    );
    check_signature(
        "print(\"a\".replace($0))",
        expect!["fn String::replace(self, «old: String», new: String) -> String"],
    );
    check_signature(
        "enum E { A(Int, Bool) }\nE::A(1, $0)",
        expect!["E::A(Int, «Bool»)"],
    );
    check_signature("let f = |a: Int| a\nf($0", expect!["fn(«Int») -> Int"]);
    check_signature("print(1)$0", expect![""]);
}

#[test]
fn hints_stand_where_a_type_could_be_written() {
    let fixture = "
$0fn half(n) { n / 2.0 }
fn told(n: Int) -> Int { n }
let (a, b) = (half(1.0), unknown)
let c: Int = 1
for word in [\"a\"] { [word].map(|it| it.len()) }
let fn count(n) { if let Some(m) = Some(n) && m > 0 { yield m } }
trait Sized { fn size(self, unit: Int) }
$0
let outside = 1
";
    let shown = ask(fixture, |db, module, range| {
        let mut text = db.hir.file_text(module.file()).to_owned();
        for hint in ide::inlay_hints(db, module, range).iter().rev() {
            text.insert_str(hint.offset.into(), &format!("«{}»", hint.label));
        }
        text
    });
    expect![[r#"
        fn half(n«: Float»)« -> Float» { n / 2.0 }
        fn told(n: Int) -> Int { n }
        let (a«: Float», b) = (half(1.0), unknown)
        let c: Int = 1
        for word«: String» in ["a"] { [word].map(|it«: String»| it.len()) }
        let fn count(n«: Int»)« -> Iter<Int>» { if let Some(m) = Some(n) && m > 0 { yield m } }
        trait Sized { fn size(self, unit: Int) }

        let outside = 1
    "#]]
    .assert_eq(&shown);
}

#[test]
fn a_name_is_coloured_by_what_it_means() {
    let fixture = "$0struct P { x: Int } # c\nfn f(x) { P { x }.x + f\"a{x}\".len() }\ntype A = P\n'l: loop { f(x: 1) }";
    let shown = ask(fixture, |db, module, _| {
        let text = db.hir.file_text(module.file());
        let all = ide::highlights(db, module).into_iter();
        lines(all.map(|it| format!("{} {:?}", &text[it.range], it.style)))
    });
    expect![[r#"
        struct Name(Keyword)
        P Name(Struct)
        x Name(Field)
        Int Name(Struct)
        # c Comment
        fn Name(Keyword)
        f Name(Function)
        x Parameter
        P Name(Struct)
        x Parameter
        x Name(Field)
        + Operator
        f" String
        a String
        { Operator
        x Parameter
        } Operator
        " String
        len Name(Method)
        type Name(Keyword)
        A Name(Alias)
        = Operator
        P Name(Struct)
        'l Name(Label)
        loop Name(Keyword)
        f Name(Function)
        x Parameter
        1 Number
    "#]]
    .assert_eq(&shown);
}

#[test]
fn hovers_of_defaults_aliases_and_traits() {
    check_hover(
        r#"fn pad(text: String, width: Int = 8, fill: Char = ',') -> String { text }
$0pad("a")"#,
        expect!["fn pad(text: String, width: Int = 8, fill: Char = ',') -> String"],
    );
    check_hover(
        r#"fn pad(text: String, width: Int = 8, fill: Char = ',') -> String { text }
pad("a", $0width: 1)"#,
        expect!["let width: Int = 8"],
    );
    check_hover(
        "trait T { fn m(self, by: Int = 1) }
fn f(t: dyn T) { t.m($0by: 2) }",
        expect!["let by: Int = 1"],
    );
    check_hover(
        "struct $0S { type: Int = 1 + 2 }",
        expect![[r#"
        struct S {
            type: Int = 1 + 2
        }"#]],
    );
    check_hover(
        "## A row.
pub type Row<T> =
    List<T>
let r: $0Row<Int> = []",
        expect![[r#"
            type Row<T> = List<T>
            A row."#]],
    );
    check_hover(
        "trait $0Named<T>: From<List<T>> {}",
        expect!["trait Named<T>: From<List<T>>"],
    );
    check_hover(
        "fn $0twice(x) { yield x; yield x }",
        expect!["fn twice<A>(x: A) -> Iter<A>"],
    );
    check_hover("fn f(n: Int = 1 $0+ 2) {}", expect!["Int"]);
}

#[test]
fn signature_help_follows_the_names_of_arguments() {
    check_signature(
        r#"fn pad(text: String, width: Int = 8, fill: Char = ',') -> String { text }
pad("a", $0)"#,
        expect!["fn pad(text: String, «width: Int = 8», fill: Char = ',') -> String"],
    );
    check_signature(
        r#"fn pad(text: String, width: Int = 8, fill: Char = ',') -> String { text }
pad("a", fill: $0)"#,
        expect!["fn pad(text: String, width: Int = 8, «fill: Char = ','») -> String"],
    );
    check_signature(
        r#"fn pad(text: String, width: Int = 8, fill: Char = ',') -> String { text }
pad(fill: 'x', text: "a", $0)"#,
        expect!["fn pad(text: String, «width: Int = 8», fill: Char = ',') -> String"],
    );
    check_signature(
        r#"fn pad(text: String, width: Int = 8, fill: Char = ',') -> String { text }
pad($0"a", fill: 'x')"#,
        expect!["fn pad(«text: String», width: Int = 8, fill: Char = ',') -> String"],
    );
    check_signature(
        r#"fn pad(text: String, width: Int = 8, fill: Char = ',') -> String { text }
pad("a", other: $0)"#,
        expect!["fn pad(text: String, width: Int = 8, fill: Char = ',') -> String"],
    );
    check_signature(
        r#""a".replace(new: "b", $0"#,
        expect!["fn String::replace(self, «old: String», new: String) -> String"],
    );
}
