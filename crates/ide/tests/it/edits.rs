//! What an edit makes the workspace do again, and that doing less changes no answer.

use std::path::Path;

use expect_test::{Expect, expect};
use hir::BodyId;
use ide::Workspace;

use crate::broken::SOUND;
use crate::fixture::{MAIN, Project};
use crate::soundness::everything;

const PROJECT: &str = "
use lib
fn caller(n: Int) -> Int { lib::signed(n) + 1 }
fn guess(n) { lib::inferred(n) }
let seen = [1]
fn other() -> Int { 7 }
print(caller(2))
# file: lib.eld
pub fn signed(n: Int) -> Int { n * 3 }
pub fn inferred(n) { n + 4 }
pub fn below() -> Bool { true }
";

/// Lists the bodies that are checked again after `old` is replaced by `new`.
#[track_caller]
fn check(old: &str, new: &str, expect: Expect) {
    let project = Project::new(PROJECT);
    let mut workspace = project.workspace();
    assert_eq!(rechecked(&mut workspace).len(), 8);
    for (path, text) in project.map_texts(|text| text.replace(old, new)).0 {
        workspace.set(&path, Some(Ok(text.into())));
    }
    expect.assert_eq(&rechecked(&mut workspace).join(" "));
}

fn rechecked(workspace: &mut Workspace) -> Vec<String> {
    let (analysis, _) = workspace.analysis(Path::new(MAIN)).unwrap();
    let names = analysis.rechecked().iter();
    names.map(|&body| name(analysis.db().hir, body)).collect()
}

fn name(hir: &hir::Program, body: BodyId) -> String {
    match body {
        BodyId::Function(id) => hir[id].name.to_string(),
        BodyId::Test(_) => "(test)".to_owned(),
        BodyId::Script(_) => "(script)".to_owned(),
    }
}

#[test]
fn an_edit_behind_a_written_signature_checks_one_function() {
    check(
        "n * 3",
        "\n    let twice = n * 2\n    twice + n\n",
        expect!["signed"],
    );
    check("{ 7 }", "{ \"wrong\" }", expect!["other"]);
    check("{ 7 }", "{ seen.len() + guess(1) }", expect!["other"]);
    check("n * 3", "if n > 0 { 1", expect!["signed"]);
    check("n * 3", "n.", expect!["signed"]);
    check("n * 3", "std::time::now() as Int", expect!["signed"]);
    check("n * 3", "max(n, ", expect!["signed"]);
}

#[test]
fn an_inferred_signature_reaches_its_callers_only_if_it_changes() {
    check("n + 4", "n + 5", expect!["inferred"]);
    check("n + 4", "n + 4.0", expect!["inferred guess"]);
}

#[test]
fn comments_and_blanks_check_nothing() {
    check(
        "pub fn signed",
        "# Moved down.\n\npub  fn signed",
        expect![""],
    );
}

#[test]
fn a_new_import_checks_nothing() {
    check("use lib", "use std::fs\nuse lib", expect![""]);
}

#[test]
fn a_changed_signature_reaches_its_callers() {
    check("below() -> Bool", "below() -> Int", expect!["below"]);
    check("Int { n * 3", "Float { 3.0", expect!["signed caller"]);
}

/// It uses most of what a body can ask about the rest of a program.
const VARIED: &str = r#"
use lib::*
use lib
struct Pen { ink: Int }
enum Shape<T> { Dot, Line(T, T) }
trait Draw: Display { fn draw(self, pen: Pen) -> String }
impl Pen { fn new() -> Self { Self { ink: 1 } } }
impl<T: Ord> Draw for Shape<T> {
    fn draw(self, pen: Pen) -> String {
        match self { Self::Line(a, b) if a < b => f"{pen}", _ => "" }
    }
}
fn twice<T: Draw>(it: T) -> String { it.draw(Pen::new()) + f"{it}" }
fn erase() -> dyn Draw { Shape::Line(1, lib::signed(2)) }
fn spend(n) { for i in 0..n { lib::total += inferred(i) } }
fn use_up(pens: List<Pen>) -> Option<Int> { spend(pens.get(0)?.ink); None }
test "draws" { assert(twice(Shape::Line(1, 2)) != erase().draw(Pen::new())) }
# file: lib.eld
pub let mut total: Int = 0
pub fn signed(n: Int) -> Int { n * 3 }
pub fn inferred(n) { n + 4 }
"#;

/// Lists what is lowered again and what is inferred again after a line is added to `main.eld`. It
/// must be the same wherever the line goes.
#[track_caller]
fn check_added(line: &str, expect: Expect) {
    let project = Project::new(VARIED);
    for next in ["use lib::*", "struct Pen", "impl<T", "fn erase", "test "] {
        let mut workspace = project.workspace();
        assert_eq!(rechecked(&mut workspace).len(), 11);
        assert_eq!(project.errors(), [""; 0]);
        let before = lowered(&mut workspace);
        let text = project.0[0].1.replace(next, &format!("{line}\n{next}"));
        workspace.set(Path::new(MAIN), Some(Ok(text.into())));
        let mut again = lowered(&mut workspace);
        again.retain(|it| !before.contains(it));
        let mut again: Vec<_> = again.into_iter().map(|(name, _)| name).collect();
        again.sort();
        let inferred = rechecked(&mut workspace);
        expect.assert_eq(&format!("{} / {}", again.join(" "), inferred.join(" ")));
    }
}

/// Each body with its address. Two versions exist side by side, so only what is reused has the same.
fn lowered(workspace: &mut Workspace) -> Vec<(String, *const hir::Body)> {
    let (analysis, main) = workspace.analysis(Path::new(MAIN)).unwrap();
    let lib = analysis.module(Path::new("/project/lib.eld")).unwrap();
    let hir = analysis.db().hir;
    let bodies = [main, lib].into_iter().flat_map(|it| hir.bodies(it));
    let address = |body| (name(hir, body), std::ptr::from_ref(hir.body(body)));
    bodies.map(address).collect()
}

#[test]
fn a_new_declaration_leaves_the_others_alone() {
    check_added("fn fresh() -> Int { 1 }", expect!["(script) fresh / fresh"]);
    check_added("struct Fresh { a: Pen }", expect!["(script) / "]);
    check_added("let _fresh: Int = 1", expect!["(script) / (script)"]);
    check_added(
        "impl Shape<Int> { fn fresh(self) {} }",
        expect!["(script) fresh / fresh"],
    );
}

#[test]
fn a_default_is_checked_apart_from_its_function_and_its_callers() {
    let text = "type Id = Int\nfn f(n: Id = 1) -> Int { n }\nfn g() -> Int { f() }\nfn h(_: Bool) -> () {}";
    let after = |old: &str, new: &str| {
        let mut workspace = Project::new(text).workspace();
        rechecked(&mut workspace);
        workspace.set(Path::new(MAIN), Some(Ok(text.replace(old, new).into())));
        rechecked(&mut workspace).join(" ")
    };
    assert_eq!(after("= 1", "= 2"), "f.n");
    assert_eq!(after("type Id", "type Other = Bool\ntype Id"), "");
    assert_eq!(after("= Int", "= Float"), "f f.n g");
}

#[test]
fn a_new_declaration_reaches_those_whose_names_it_captures() {
    check_added(
        "fn inferred(n: Int) -> Int { n }",
        expect!["(script) inferred spend / spend inferred"],
    );
}

#[test]
fn a_file_that_is_not_edited_sees_its_imports_change() {
    for import in ["use lib::max", "use lib::*"] {
        let mut workspace = Project::new("").workspace();
        for name in ["max", "least", "max"] {
            let project = Project::new(&format!(
                "{import}\nfn f() -> Int {{ max(1) }}\n# file: lib.eld\npub fn {name}(n) {{ n }}\n"
            ));
            for (path, text) in &project.0 {
                workspace.set(path, Some(Ok(text.as_str().into())));
            }
            let fresh = everything(&mut project.workspace());
            assert_eq!(everything(&mut workspace), fresh, "{import}, {name}");
        }
    }
}

/// Declarations that use, hide, repeat and contradict each other. Either file may hold any of them.
const DECLARATIONS: &str = r#"use lib::*
use lib::{a, P}
use lib::E::*
use lib
use main::*
use absent::*
use std::fs::{read as b}
infixr 3 a
pub struct P { x: Int }
pub struct P { y: Float, x: Q }
pub struct Q { f: fn() }
pub struct Q<T> { x: T }
pub enum E { A, B(P) }
pub enum E { B(Int), A, C { x: Q } }
pub trait T { fn m(self) -> Int }
pub trait T: U { fn m(self) -> Int { 0 } fn n(self, it: Self) {} }
pub trait U { fn m(self) -> Bool { true } }
impl T for P { fn m(self) -> Int { self.x } }
impl T for P { fn m(self) -> Int { 1 } fn m(self) -> Int { 2 } }
impl<X> U for X {}
impl<X: T> T for List<X> { fn m(self) -> Int { let it: X = self[0]; it.m() } }
impl<Y, X> T for (X, Y) { fn m(self) -> Int { let _it: X = self.0; 1 } }
impl P { fn m(self) -> String { "" } fn new() -> Self { Self { x: a(1, 2) } } }
impl P { fn n(self) -> Int { 1 } fn m(self) -> Int { self.n() } }
impl Display for Q { fn to_string(self) -> String { f"{self}" } }
impl Ord for P { fn cmp(self, other: P) -> Ordering { self.x.cmp(other.x) } }
pub fn a(x, y) { x + y }
pub fn a(x: Int, y: Int) -> Int { b(x) + y }
pub fn a(x: Float, _y: Int) -> Float { x }
pub fn b(x) { if x > 0 { c(x) } else { g } }
pub fn b(x: Int) -> Int { fn a() -> Int { 1 } a() + x }
pub fn c(x) { b(x - 1) }
pub fn c(p: P) -> Int { p.m() }
fn d(p: P, q: Q) -> Bool { p < p && q == q }
fn d(e: E) -> Int { match e { E::A => 0, E::B(p) => p.x } }
fn e<X: T>(x: X) -> Int { x.m() + [x].m() }
fn e(p: P) -> dyn T { p }
fn f() -> String { "{g}" }
fn f(x) { xs.push(x); h() }
fn h() { xs.push(P::new()) }
fn h() -> () { xs.push(1 a 2 a 3) }
fn i(e: E) -> Int { match e { A => lib::a(1, 2), _ => lib::g } }
fn j() -> Int { g += 1; let P { x, .. } = P { x: g }; x }
fn k() -> Range { 1.. }
fn k() -> Int
pub type P = Q<Int>
pub type R = P
pub type R = List<S>
pub type S = (R, E)
pub type S<X> = fn(X) -> P
fn l(r: R) -> S { (r, E::A) }
fn l() -> R { R { x: 1 } }
pub struct P { x: Int = g, y: Float = 2.0 }
pub struct Q<T> { x: List<T> = [], f: Int = a(1, y: 2) }
pub fn a(x: Int = g, y: Int = c(1)) -> Int { x + y }
pub fn a(y: Int, x: Int = 1) { yield x + y }
fn o() -> P { P { ..P {} } }
fn o() -> Int { a(x: 1, y: 2) + a() }
pub trait T<X> { fn m(self, by: List<X> = []) -> Int }
impl T<Int> for P { fn m(self, _by: List<Int>) -> Int { self.m(by: [1]) } }
impl Mul<Int> for P { fn mul(self, n: Int) -> Int { n } }
fn q(p: P) { 'a: loop { loop { print(p * 2); break 'a } } }
let fn g(n) { g(n) }
let xs = []
pub let mut g = 1
pub let g: Float = 2.0
let (g, xs) = (true, [a(1, 2)])
print(c(1))
f(true)
test "t" { assert(e(P::new()) == b(1)) }
test "t" { struct P {} ; print(P {}.m()) }"#;

/// Set `ELDIRO_SEED` to try other edits.
#[test]
fn after_any_change_of_declarations_the_answers_are_those_of_a_fresh_start() {
    let pool: Vec<_> = DECLARATIONS.lines().collect();
    let seed = std::env::var("ELDIRO_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut files = [Vec::<String>::new(), Vec::new()];
    let mut workspace = Project::new("").workspace();
    let mut old = String::new();
    for _ in 0..generator::sweep(40, 150) {
        let lines = &mut files[rng.usize(..3) / 2];
        let [at, other] = [(); 2].map(|()| rng.usize(..lines.len().max(1)));
        let line = pool[rng.usize(..pool.len())].to_owned();
        let names = ["a(", "b(", "c(", " g", " P", " Q", " T", " U", "m(", "n("];
        let name = rng.usize(..names.len());
        match rng.usize(..8) {
            _ if lines.len() < 12 => lines.insert(at, line),
            0 | 1 if lines.len() < 24 => lines.insert(at, line),
            0..=2 => _ = lines.remove(at),
            3 => lines.swap(at, other),
            4 => lines[at] = lines[at].replace(names[name], names[name ^ 1]),
            5 => lines[at] = line,
            6 => lines[at] = format!("{} # moved", lines[at]),
            _ if lines.iter().any(|it| it == "let = 1") => lines.retain(|it| it != "let = 1"),
            _ => lines.insert(at, "let = 1".to_owned()),
        }
        let [main, lib] = files.each_ref().map(|lines| lines.join("\n"));
        let text = format!("use lib as _lib\n{main}\n# file: lib.eld\n{lib}\n");
        let project = Project::new(&text);
        for (path, text) in &project.0 {
            workspace.set(path, Some(Ok(text.as_str().into())));
        }
        let fresh = everything(&mut project.workspace());
        assert_eq!(everything(&mut workspace), fresh, "from\n{old}\nto\n{text}");
        old = text;
    }
}

/// Set `ELDIRO_SEED` to try other edits.
#[test]
fn after_any_edits_the_answers_are_those_of_a_fresh_start() {
    let pieces: Vec<_> =
        "|ink|1|2.5|n|.|,|\n|\n\n|(|)|{|}|[|\"|\"\"\"|f\"{|#| plus |+|..|<|let ink = 'a'\n|\
        fn twice() {}\n|nonfix plus\n|use std::io\n|pub |else| and |é|\r\n"
            .split('|')
            .collect();
    let seed = std::env::var("ELDIRO_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut rng = fastrand::Rng::with_seed(seed);
    // A file with a named operator is always parsed whole.
    let starts = [
        SOUND,
        &SOUND
            .replace("infix 8 plus", "")
            .replace("1 plus 2", "plus(1, 2)"),
    ];
    let mut workspace = Project::new(SOUND).workspace();
    let mut text = SOUND.to_owned();
    for step in 0..generator::sweep(24, 100) {
        let old = text.clone();
        if rng.bool() {
            text = starts[usize::from(step > 15)].to_owned();
        }
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.floor_char_boundary(start + rng.usize(..3).pow(2));
        text.replace_range(start..end, pieces[rng.usize(..pieces.len())]);

        let mut fresh = Project::new("").workspace();
        let [edited, fresh] = [&mut workspace, &mut fresh].map(|workspace| {
            workspace.set(Path::new(MAIN), Some(Ok(text.as_str().into())));
            everything(workspace)
        });
        assert_eq!(edited, fresh, "from\n{old}\nto\n{text}");
    }
}

#[test]
fn an_error_that_hid_behind_its_twin_comes_out() {
    let rest = "\nfn b() {}\nfn c() {}\nfn d() { true and true }\n";
    let mut workspace = Project::new("").workspace();
    for first in ["fn a() { true and true }", "fn a() { true && true }"] {
        let mut fresh = Project::new(&[first, rest].concat()).workspace();
        workspace.set(Path::new(MAIN), Some(Ok([first, rest].concat().into())));
        assert_eq!(everything(&mut workspace), everything(&mut fresh));
    }
}

/// The function may be what decides the variable's type, so its signature is no firewall.
#[test]
fn a_variable_with_an_open_type_ties_its_users_to_the_script() {
    let text = "let xs = []\nfn add() -> () { xs.push(1) }\nfn other() -> Int { 7 }";
    let mut workspace = Project::new(text).workspace();
    rechecked(&mut workspace);
    workspace.set(Path::new(MAIN), Some(Ok(text.replace('1', "true").into())));
    assert_eq!(rechecked(&mut workspace), ["(script)", "add"]);
}
