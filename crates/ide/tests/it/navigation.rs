use expect_test::{Expect, expect};
use ide::Location;

use crate::fixture::{Project, Selection, ask, lines, marked};

#[track_caller]
pub(crate) fn check_definition(fixture: &str, expect: Expect) {
    let found = ask(fixture, |db, module, at| {
        let span = ide::definition(db, module, at.start())?;
        let line = marked(db.hir.file_text(span.file), span.range);
        Some(format!("{}: {line}", db.hir.file_name(span.file)))
    });
    expect.assert_eq(found.as_deref().unwrap_or("none"));
}

#[track_caller]
pub(crate) fn check_references(fixture: &str, expect: Expect) {
    let mut project = Project::new(fixture);
    let Selection { path, range } = project.take_selection();
    let found = project.workspace().references(&path, range.start());
    let found: Vec<_> = found.into_iter().map(|(location, _)| location).collect();
    expect.assert_eq(&lines(found.iter().map(|it| show(&project, it))));
}

fn show(project: &Project, location: &Location) -> String {
    let (path, text) = project.0.iter().find(|it| it.0 == location.path).unwrap();
    format!("{}: {}", path.display(), marked(text, location.range))
}

#[test]
fn a_variable_leads_to_the_binding_in_scope() {
    check_definition(
        "let a = 1\nlet a = $0a + 1",
        expect!["/project/main.eld: let «a» = 1"],
    );
    check_definition(
        "let a = 1\n[2].map(|a| f\"{$0a}\")",
        expect![[r#"/project/main.eld: [2].map(|«a»| f"{a}")"#]],
    );
    check_definition("$0unknown", expect!["none"]);
}

#[test]
fn a_member_is_found_by_its_type() {
    check_definition(
        "struct A { x: Int }\nstruct B { x: Int }\nB { x: 1 }.$0x",
        expect!["/project/main.eld: struct B { «x»: Int }"],
    );
    check_definition(
        "trait T { fn f(self) }\nimpl T for Int { fn f(self) {} }\n1.$0f()",
        expect!["/project/main.eld: impl T for Int { fn «f»(self) {} }"],
    );
}

#[test]
fn a_definition_may_be_in_another_file() {
    check_definition(
        "use a::b::{f as g}\n$0g()\n# file: a/b.eld\npub fn f() {}",
        expect!["/project/a/b.eld: pub fn «f»() {}"],
    );
    check_definition(
        "use $0a\n# file: a.eld\npub fn f() {}",
        expect!["/project/a.eld: «»pub fn f() {}"],
    );
    check_definition(
        "$0Some(1)",
        expect!["prelude: pub enum Option<T> { None, «Some»(T) }"],
    );
}

#[test]
fn references_come_from_every_program_that_imports_the_file() {
    check_references(
        "
use lib::area
print(f\"{$0area()}\")
# file: lib.eld
pub fn area() { 1 }
# file: other.eld
use lib
let area = lib::area()
",
        expect![[r#"
            /project/lib.eld: pub fn «area»() { 1 }
            /project/main.eld: use lib::«area»
            /project/main.eld: print(f"{«area»()}")
            /project/other.eld: let area = lib::«area»()
        "#]],
    );
}

#[test]
fn a_module_in_a_subfolder_imports_from_the_folder_of_its_entry() {
    check_references(
        "use a::b\n# file: a/b.eld\nuse a::c\nc::$0f()\n# file: a/c.eld\npub fn f() {}",
        expect![[r#"
            /project/a/b.eld: c::«f»()
            /project/a/c.eld: pub fn «f»() {}
        "#]],
    );
}

#[test]
fn a_field_is_found_in_literals_patterns_and_shorthand() {
    check_references(
        "struct P { $0x: Int }\nlet x = 1\nlet p = P { x }\nlet P { x: y } = p\np.x += y",
        expect![[r#"
            /project/main.eld: struct P { «x»: Int }
            /project/main.eld: let p = P { «x» }
            /project/main.eld: let P { «x»: y } = p
            /project/main.eld: p.«x» += y
        "#]],
    );
}

#[test]
fn occurrences_tell_writes_from_reads() {
    let found = ask("let mut $0n = 1\nn += n", |db, module, at| {
        let def = ide::symbol_at(db, module, at.start()).unwrap().def;
        let all = ide::occurrences_of(db, module, def).into_iter();
        Vec::from_iter(all.map(|it| (it.is_definition, it.is_write)))
    });
    assert_eq!(found, [(true, false), (false, true), (false, false)]);
}

#[test]
fn a_search_matches_letters_in_order() {
    let project = Project::new(
        "fn parse_line() {}\nfn help() {}\n# file: a.eld\nstruct Place { pool: Int }\nfn lap() {}",
    );
    let found = ide::search(&project.workspace(), "pl");
    expect![[r#"
        /project/a.eld: struct Place { «pool»: Int }
        /project/a.eld: struct «Place» { pool: Int }
        /project/main.eld: fn «parse_line»() {}
    "#]]
    .assert_eq(&lines(found.iter().map(|it| show(&project, &it.location))));
}

#[test]
fn a_named_argument_leads_to_its_parameter() {
    check_definition(
        r#"fn pad(text: String, width: Int = 8, fill: Char = ',') -> String { text }
pad("a", wi$0dth: 1)"#,
        expect![
            "/project/main.eld: fn pad(text: String, «width»: Int = 8, fill: Char = ',') -> String { text }"
        ],
    );
    check_definition(
        "trait T { fn m(self, by: Int) }
impl T for Int { fn m(self, other: Int) {} }
1.m($0by: 2)",
        expect!["/project/main.eld: trait T { fn m(self, «by»: Int) }"],
    );
    check_definition(
        r#""a".replace($0old: "a", new: "b")"#,
        expect!["string: fn replace(self, «old»: String, new: String) -> String"],
    );
}

#[test]
fn labels_aliases_and_defaults_lead_to_their_definitions() {
    check_definition(
        "'a: loop { 'b: loop { break '$0a } }",
        expect!["/project/main.eld: «'a»: loop { 'b: loop { break 'a } }"],
    );
    check_definition(
        "type Id = Int
let n: $0Id = 1",
        expect!["/project/main.eld: type «Id» = Int"],
    );
    check_definition(
        "let base = 1
struct S { n: Int = $0base }",
        expect!["/project/main.eld: let «base» = 1"],
    );
    check_definition(
        "struct P { x: Int }
fn f(n: Int = P { x: 1 }.$0x) {}",
        expect!["/project/main.eld: struct P { «x»: Int }"],
    );
    check_definition(
        "let fn go() { $0go() }",
        expect!["/project/main.eld: let fn «go»() { go() }"],
    );
}

#[test]
fn an_operator_leads_to_the_impl_that_runs() {
    check_definition(
        "struct G {}
impl Index<Int, Int> for G { fn index(self, at: Int) -> Int { at } }
G {}$0[1]",
        expect![
            "/project/main.eld: impl Index<Int, Int> for G { fn «index»(self, at: Int) -> Int { at } }"
        ],
    );
    check_definition(
        "struct V {}
impl Mul<Int> for V { fn mul(self, _n: Int) -> V { self } }
impl Mul<Float> for V { fn mul(self, _x: Float) -> V { self } }
V {} $0* 2.0",
        expect![
            "/project/main.eld: impl Mul<Float> for V { fn «mul»(self, _x: Float) -> V { self } }"
        ],
    );
    check_definition(
        "struct E {}
impl From<Int> for E { fn from(_: Int) -> E { E {} } }
fn f() -> Result<(), E> { Ok(Err(1)$0?) }",
        expect!["/project/main.eld: impl From<Int> for E { fn «from»(_: Int) -> E { E {} } }"],
    );
}

#[test]
fn the_references_of_a_parameter_are_in_every_file() {
    check_references(
        "use lib
lib::f(by: 1)
# file: lib.eld
pub fn f($0by: Int) -> Int { by }",
        expect![[r#"
            /project/lib.eld: pub fn f(«by»: Int) -> Int { by }
            /project/lib.eld: pub fn f(by: Int) -> Int { «by» }
            /project/main.eld: lib::f(«by»: 1)
        "#]],
    );
}
