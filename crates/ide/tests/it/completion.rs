use expect_test::{Expect, expect};
use ide::Kind;

use crate::fixture::{Project, Selection};

/// Lists the first twelve names that start with the typed word, leaving out keywords.
#[track_caller]
fn check(fixture: &str, expect: Expect) {
    let mut project = Project::new(fixture);
    let Selection { path, range } = project.take_selection();
    let (word, all) = project.workspace().completions(&path, range.start());
    let word = &project.0[0].1[word];
    let names = all
        .into_iter()
        .filter(|it| it.kind != Kind::Keyword)
        .map(|it| it.name);
    let names = Vec::from_iter(names.filter(|name| name.starts_with(word)).take(12));
    expect.assert_eq(&names.join(" "));
}

const POINT: &str = "
struct Point { x: Int, y: Int }
impl Point {
    fn new() -> Self { Point { x: 0, y: 0 } }
    fn norm(self) -> Int { self.x + self.y }
}
";

#[test]
fn a_dot_offers_the_members_of_the_type() {
    check(
        &format!("{POINT}Point::new().$0"),
        expect!["x y norm cmp to_string"],
    );
    check(
        "\"a b\".spl$0",
        expect!["split split_whitespace split_once"],
    );
    check("let pair = (1, 'a')\npair.$0", expect!["0 1 cmp to_string"]);
    check("fn f<T: Ord>(a: T) { a.$0 }", expect!["cmp to_string"]);
    check(
        "trait Shape { fn area(self) -> Int }\nfn f(a: dyn Shape) { a.$0 }",
        expect!["area to_string"],
    );
}

#[test]
fn the_code_around_may_be_half_typed() {
    for code in [
        "fn f(p: Point) {\n    p.$0\n    let a = 1\n}",
        "fn f(p: Point) {\n    p.$0\n    print(1)\n}",
        "fn f(p: Point) { if p.$0",
        "fn f(p: Point) { print(max(1, p.$0 }",
        "[Point::new()].map(|p| p.$0",
        "let p = Point::new()\nprint(f\"{p.$0}\")",
        "let p = Point::new()\nprint(f\"{p.$0",
        "for p in [Point::new()] { p.$0",
        "match Some(Point::new()) { Some(p) => p.$0",
    ] {
        check(&format!("{POINT}{code}"), expect!["x y norm cmp to_string"]);
    }
}

#[test]
fn a_path_offers_what_is_under_it() {
    check(
        &format!("{POINT}Point::$0"),
        expect!["new norm cmp to_string"],
    );
    check(
        "enum E { A, B }\nmatch E::A { E::$0 }",
        expect!["A B cmp to_string"],
    );
    check(
        "use std::$0",
        expect!["io fs env process time random collections json regex"],
    );
    check(
        "use std::fs::{read, $0",
        expect!["append exists list read write"],
    );
    check(
        "use a\na::$0\n# file: a.eld\npub fn open() {}\nfn hidden() {}",
        expect!["open"],
    );
}

#[test]
fn a_literal_offers_the_fields_that_it_lacks() {
    check(&format!("{POINT}Point {{ x: 1, $0 }}"), expect!["y"]);
}

#[test]
fn the_nearest_names_come_first() {
    check(
        "fn pa(pb) {\n    { let pc = 1 }\n    let pd = 2\n    p$0\n    let pe = 3\n}",
        expect!["pd pb pa panic print"],
    );
}

#[test]
fn a_type_is_offered_where_one_belongs() {
    check(
        "struct Size {}\nfn Sum() {}\nfn f<Sub>(a: S$0",
        expect!["Sub Set Size String"],
    );
}

#[test]
fn text_and_new_names_get_nothing() {
    for fixture in ["# pr$0", "\"pr$0\"", "f\"pr$0\"", "let pr$0", "fn pr$0"] {
        check(fixture, expect![""]);
    }
}

#[test]
fn what_has_the_wanted_type_comes_first() {
    let head =
        "struct S { n: Int }\nfn take(a: Bool, b: Int) {}\nfn f(v_int: Int, v_bool: Bool) {\n    ";
    for code in [
        "take(true, v$0",
        "[1].push(v$0)",
        "let a: Int = v$0",
        "S { n: v$0 }",
        "1 < v$0",
    ] {
        check(&format!("{head}{code}\n}}"), expect!["v_int v_bool"]);
    }
    check(&format!("{head}take(v$0"), expect!["v_bool v_int"]);
}

#[test]
fn an_import_offers_files_and_folders() {
    let files = "\n# file: a.eld\n# file: b/c.eld\n# file: b/d/e.eld\n# file: no-name.eld\n";
    check(&format!("use $0{files}"), expect!["std a b"]);
    check(&format!("use b::$0{files}"), expect!["c d"]);
    check(&format!("use b::{{c, d::$0}}{files}"), expect!["e"]);
}
