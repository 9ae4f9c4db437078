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
        expect!["split splitn split_whitespace split_once"],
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
        "enum E { A, B }\nprint(E::$0)",
        expect!["A B cmp to_string"],
    );
    check(
        "use std::$0",
        expect!["io fs path env process time random collections json csv regex"],
    );
    check(
        "use std::fs::{read, $0",
        expect![
            "File Metadata append copy create_dir exists is_dir is_file lines list metadata read"
        ],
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

/// Not even a keyword.
#[track_caller]
fn check_nothing(fixture: &str) {
    for word in ["", "p", "P"] {
        let mut project = Project::new(&fixture.replace("$0", &format!("{word}$0")));
        let Selection { path, range } = project.take_selection();
        let (_, all) = project.workspace().completions(&path, range.start());
        assert_eq!(all.first(), None, "{word:?} in {fixture}");
    }
}

#[test]
fn text_gets_nothing() {
    for fixture in [
        "# $0",
        "use # $0\n# file: a.eld\n",
        "\"$0\"",
        "f\"$0\"",
        "f\"{1:$0}\"",
        "1$0",
    ] {
        check_nothing(fixture);
    }
}

#[test]
fn a_new_name_gets_nothing() {
    let fixtures = [
        "let $0",
        "let mut $0 = 1",
        "let (a, $0) = (1, 2)",
        "let [a, ..$0] = [1]",
        "let Point { x: $0 } = p",
        "fn $0",
        "fn f($0) {}",
        "fn f(a: Int, $0",
        "fn f(mut $0: Int) {}",
        "fn f((a, $0): (Int, Int)) {}",
        "fn f<$0>() {}",
        "fn f<T: Ord, $0>() {}",
        "[1].map(|$0|)",
        "[1].fold(0, |a, $0",
        "for $0 in [1] {}",
        "for (i, $0) in [1].enumerate() {}",
        "struct $0",
        "struct S<$0> {}",
        "struct S { $0 }",
        "struct S {\n    a: Int\n    pub $0\n}",
        "enum $0 {}",
        "enum E { $0 }",
        "enum E {\n    A(Int)\n    $0\n}",
        "enum E { A { $0 } }",
        "trait $0",
        "trait T { fn $0 }",
        "impl<$0> Point {}",
        "impl Point { fn f(self, $0) {} }",
        "use std::fs as $0",
        "use std::fs::{read as $0}",
        "match Some(1) { Some($0) => 1 }",
        "match Some(None) { Some(mut $0) => 1 }",
        "if let Some($0) = Some(1) {}",
        "while let Some($0",
    ];
    for fixture in fixtures {
        check_nothing(&format!("{POINT}{fixture}"));
    }
}

#[test]
fn a_tuple_index_has_members() {
    let head = format!("{POINT}let t = (1, Point::new(), (Point::new(), 2))\n");
    for code in [
        "fn a() { t.1.$0 }",
        "t.2.0.$0",
        "t.1.$0\nprint(1)",
        "print(f\"{t.1.$0}\")",
        "[Point::new()].enumerate().map(|e| e.1.$0)",
    ] {
        check(&format!("{head}{code}"), expect!["x y norm cmp to_string"]);
    }
    check(&format!("{head}t.1.to_$0"), expect!["to_string"]);
    check(&format!("{head}t.2.$0"), expect!["0 1 cmp to_string"]);
}

#[test]
fn a_path_ends_in_what_fits_its_place() {
    let lib = "
# file: lib.eld
pub enum E { A, B(Int) }
impl E { fn new() -> E { E::A } }
pub trait T { fn t(self) }
pub fn f() {}";
    let check_with_lib =
        |code: &str, expect| check(&format!("use lib\nuse lib::E\n{code}{lib}"), expect);
    check(
        "use std::json::Json::$0",
        expect!["Null Bool Int Float String List Object"],
    );
    for code in [
        "use E::$0",
        "use lib::E::{$0}",
        "match E::A { E::$0 }",
        "match Some(E::A) { Some(lib::E::$0) => 1 }",
        "if let E::$0",
        "let E::$0(n) = E::A else { return }",
    ] {
        check_with_lib(code, expect!["A B"]);
    }
    check_with_lib("match E::A { lib::$0 }", expect!["E"]);
    check_with_lib("fn g(e: lib::$0) {}", expect!["E"]);
    check_with_lib("fn g<X: lib::$0>() {}", expect!["T"]);
    check_with_lib("impl lib::$0", expect!["E T"]);
    for code in ["fn g(e: E::$0) {}", "use lib::T::$0", "match 1 { Int::$0 }"] {
        check_with_lib(code, expect![""]);
    }
}

#[test]
fn a_pattern_offers_what_could_match() {
    let head = "enum E { A, B }\nstruct S { e: E, n: Int }\nfn f(s: S, o: Option<E>) {\n    ";
    let check_in_f = |code: &str, expect| check(&format!("{head}{code}\n}}"), expect);
    check_in_f("match o { $0 }", expect!["None Option Some"]);
    check_in_f("if let $0 = o {}", expect!["None Option Some"]);
    check_in_f("match o { None => 1, Some($0) => 2 }", expect!["E"]);
    check_in_f("match (1, [s]) { (_, [S { e: $0 }]) => 1 }", expect!["E"]);
    check_in_f("match s { S { mut n, $0 } => 1 }", expect!["e"]);
}

#[test]
fn a_trait_is_offered_where_one_belongs() {
    let head = "trait Shape {}\nstruct Size {}\nfn Sum() {}\n";
    for code in [
        "fn f<T: Ord + S$0>() {}",
        "trait T: S$0",
        "let a: dyn S$0",
        "impl S$0 for Size {}",
    ] {
        check(&format!("{head}{code}"), expect!["SetIndex Shape Sub"]);
    }
    for code in [
        "enum E { A(S$0) }",
        "let a: (Int, S$0)",
        "let a: fn(S$0)",
        "impl Shape for S$0",
    ] {
        check(&format!("{head}{code}"), expect!["Set Size String"]);
    }
}

#[test]
fn a_keyword_is_offered_where_it_can_stand() {
    let keywords = |fixture: &str| {
        let mut project = Project::new(fixture);
        let Selection { path, range } = project.take_selection();
        let (_, mut all) = project.workspace().completions(&path, range.start());
        all.retain(|it| it.kind == Kind::Keyword);
        format!(
            "{}\n",
            Vec::from_iter(all.into_iter().map(|it| it.name)).join(" ")
        )
    };
    let fixtures = [
        "print($0)",
        "if $0",
        "if true {} e$0 {}",
        "for a $0",
        "pub $0",
        "trait T { $0 }",
        "let a: $0",
        "match true { $0 }",
    ];
    expect![[r#"
        break continue false for if loop match return true while yield
        false if let match true
        as break continue dyn else enum false fn for if impl in infix infixr let loop match mut nonfix pub return Self struct trait true use while type yield
        as else for if in
        enum fn let struct trait type
        fn
        dyn fn
        false true
    "#]].assert_eq(&fixtures.map(keywords).concat());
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
    let lib = "\n# file: lib.eld\npub enum E { A }\npub fn f() {}";
    check(&format!("use lib::{{$0}}{lib}"), expect!["E f"]);
    check(&format!("use lib as l\nuse l::{{$0}}{lib}"), expect!["E f"]);
    check(&format!("use lib::{{E::{{$0}}}}{lib}"), expect!["A"]);
    check("enum E { A }\nuse E::$0", expect!["A"]);
    check(&format!("use b::$0{files}"), expect!["c d"]);
    check(&format!("use b::{{c, d::$0}}{files}"), expect!["e"]);
}

#[test]
fn names_of_arguments() {
    check(
        r#"fn pad(text: String, width: Int = 8, fill: Char = ',') -> String { text }
pad("a", wi$0)"#,
        expect!["width:"],
    );
    check(
        "fn pad(text: String, width: Int = 8, fill: Char = ',') -> String { text }
pad(te$0)",
        expect![[""]],
    );
    check(
        "fn pad(text: String, width: Int = 8, fill: Char = ',') -> String { text }
pad(width: 1, $0)",
        expect!["text: fill:"],
    );
    check(
        "fn pad(text: String, width: Int = 8, fill: Char = ',') -> String { text }
pad(width: 1, f$0)",
        expect!["fill:"],
    );
    check(
        r#"fn pad(text: String, width: Int = 8, fill: Char = ',') -> String { text }
pad("a", $0: 1)"#,
        expect!["width fill"],
    );
    check(
        "struct S {}
impl S { fn m(self, a: Int, b: Int) {} }
S {}.m(b: 1, $0)",
        expect!["a:"],
    );
    check(
        "struct S {}
impl S { fn m(self, all: Int, b: Int) {} }
S {}.m(b: 1, a$0)",
        expect!["all:"],
    );
    check(
        "fn f(a: Int, b: Bool) {}
let (n, ok) = (1, true)
f(b: o$0)",
        expect!["ok"],
    );
}

#[test]
fn labels_in_reach() {
    check("'a: loop { continue $0 }", expect!["'a"]);
    check(
        "'a: loop { 'b: for _ in [1] { break '$0 } }",
        expect!["'b 'a"],
    );
    check(
        "'rows: loop { 'b: loop { continue 'r$0 } }",
        expect!["'rows"],
    );
    check(
        "'a: loop { || 'b: loop { continue '$0
} }",
        expect!["'b"],
    );
    check("'a: loop { '$0: loop {} }", expect![[""]]);
}

#[test]
fn aliases() {
    check(
        "type Row = List<Int>
let x: Ro$0",
        expect!["Row"],
    );
    check(
        "enum E { A, B }
type F = E
F::$0",
        expect!["A B cmp to_string"],
    );
    check(
        "type Names = List<String>
Names::fi$0",
        expect!["filled first filter filter_map find"],
    );
    check(
        "struct P { x: Int, type: Int = 1 }
type Q = P
Q { x: 1, $0 }",
        expect!["type"],
    );
    check("type Pair<Item> = (Item, It$0)", expect!["Item Iter"]);
    check(
        "trait Sink<Item> { fn put(self, it: It$0) }",
        expect!["Item Iter"],
    );
}

#[test]
fn variables_of_chains_defaults_and_let_fn() {
    check("if let Some(first) = Some(1) && fi$0 {}", expect!["first"]);
    check(
        "if let Some(first) = Some(1) && true { fi$0 }",
        expect!["first"],
    );
    check(
        "if let Some(first) = Some(1) && true {} else { fi$0 }",
        expect![[""]],
    );
    check(
        "let wide = 1
fn f(width: Int, n: Int = wi$0) {}",
        expect!["wide"],
    );
    check("fn f() { let fn walk(n) { wa$0 } }", expect!["walk"]);
    check("let fn walk(n) { wa$0 }", expect!["walk"]);
}

#[test]
fn iterators_and_bytes() {
    check("[1].iter().take$0", expect!["take take_while"]);
    check(r#""a".to_bytes().to_t$0"#, expect!["to_text to_text_lossy"]);
    check("Iter::fr$0", expect!["from_fn"]);
}
