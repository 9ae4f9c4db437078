//! Scripts beside a `*.d.eld` file, and that file itself.

use std::path::Path;

use expect_test::{Expect, expect};
use ide::{Kind, Workspace};

use crate::fixture::{MAIN, Project, Selection, ask, lines};
use crate::navigation::{check_definition, check_references};
use crate::reading::{check_hover, check_signature};
use crate::soundness::{ask_everything, ask_everything_in, everything};

const HOST_PATH: &str = "/project/host.d.eld";

const HOST: &str = "## A place.
pub struct Vec2
impl Vec2 {
    ## The origin.
    pub let ZERO: Vec2
    fn new(x: Float, y: Float) -> Vec2
    ## How far to the right.
    fn _get_x(self) -> Float
    fn _set_x(mut self, value: Float)
    fn _get_length(self) -> Float
    fn _copy(self) -> Vec2
    fn dot(self, other: Vec2) -> Float
}
impl Mul<Float> for Vec2 {
    fn mul(self, other: Float) -> Vec2
}
pub let mut score: Int
pub fn roll() -> Int
## Arithmetic.
pub mod math {
    pub let PI: Float
    ## Blends two places.
    pub fn lerp(a: Vec2, b: Vec2, t: Float) -> Vec2
    pub mod noise {
        pub enum Kind { White, Pink }
        pub fn kind() -> Kind
    }
}
";

fn hosted(script: &str) -> String {
    format!("{script}\n# file: host.d.eld\n{HOST}")
}

fn at_cursor<T>(fixture: &str, query: impl FnOnce(&mut Workspace, Selection) -> T) -> T {
    let mut project = Project::new(fixture);
    let selection = project.take_selection();
    query(&mut project.workspace(), selection)
}

/// Lists the first eight completions that are no keywords.
#[track_caller]
fn check_completions(fixture: &str, expect: Expect) {
    let (_, all) = at_cursor(fixture, |it, at| it.completions(&at.path, at.range.start()));
    let all = all.iter().filter(|it| it.kind != Kind::Keyword).take(8);
    let line = |it: &ide::Completion| format!("{:?} {} | {}", it.kind, it.name, it.detail);
    expect.assert_eq(&lines(all.map(line)));
}

#[track_caller]
fn check_rename(fixture: &str, expect: Expect) {
    let edits = at_cursor(fixture, |it, at| {
        it.rename(&at.path, at.range.start(), "other")
    });
    expect.assert_eq(&edits.map_or_else(|it| it.to_string(), |it| format!("{} edits", it.len())));
}

#[track_caller]
fn check_refusal(title: &str, script: &str, expect: Expect) {
    let actions = at_cursor(&hosted(script), |it, at| it.actions(&at.path, at.range));
    let action = actions.into_iter().find(|it| it.title.starts_with(title));
    expect.assert_eq(&action.unwrap().edits.unwrap_err().to_string());
}

#[test]
fn a_hover_has_the_declaration_and_its_docs() {
    check_hover(
        &hosted("math::$0lerp"),
        expect![[r#"
        fn math::lerp(a: Vec2, b: Vec2, t: Float) -> Vec2
        Blends two places."#]],
    );
    check_hover(
        &hosted("$0math::lerp"),
        expect![[r#"
        mod math
        Arithmetic."#]],
    );
    check_hover(
        &hosted("Vec2::$0ZERO"),
        expect![[r#"
        let Vec2::ZERO: Vec2
        The origin."#]],
    );
    check_hover(&hosted("$0score += 1"), expect!["let mut score: Int"]);
    check_hover(
        &hosted("$0Vec2::ZERO"),
        expect![[r#"
        struct Vec2 {
            x: Float
            length: Float  # read-only
        }
        A place."#]],
    );
    check_hover(
        &hosted("Vec2::ZERO.$0x"),
        expect![[r#"
        x: Float
        How far to the right."#]],
    );
    check_hover(
        &hosted("let mut v = Vec2::ZERO\nv.$0x = 1.0"),
        expect![[r#"
            x: Float
            How far to the right."#]],
    );
    check_hover(
        &hosted("Vec2::ZERO.$0dot(Vec2::ZERO)"),
        expect!["fn Vec2::dot(self, other: Vec2) -> Float"],
    );
}

#[test]
fn signature_help_has_the_names_of_parameters() {
    check_signature(
        &hosted("math::lerp(Vec2::ZERO, $0)"),
        expect!["fn math::lerp(a: Vec2, «b: Vec2», t: Float) -> Vec2"],
    );
    check_signature(
        &hosted("Vec2::ZERO.dot($0)"),
        expect!["fn Vec2::dot(self, «other: Vec2») -> Float"],
    );
}

#[test]
fn completion_offers_fields_and_no_hidden_names() {
    check_completions(
        &hosted("Vec2::ZERO.$0"),
        expect![[r#"
            Field x | x: Float
            Field length | length: Float  # read-only
            Method dot | fn Vec2::dot(self, other: Vec2) -> Float
            Method mul | fn Mul::mul(self, other: R) -> Output
            Method to_string | fn Display::to_string(self) -> String
        "#]],
    );
    check_completions(
        &hosted("Vec2::$0"),
        expect![[r#"
            Constant ZERO | let Vec2::ZERO: Vec2
            Function new | fn Vec2::new(x: Float, y: Float) -> Vec2
            Method dot | fn Vec2::dot(self, other: Vec2) -> Float
            Method mul | fn Mul::mul(self, other: R) -> Output
            Method to_string | fn Display::to_string(self) -> String
        "#]],
    );
}

#[test]
fn completion_enters_modules() {
    check_completions(
        &hosted("math::$0"),
        expect![[r#"
        Constant PI | let math::PI: Float
        Function lerp | fn math::lerp(a: Vec2, b: Vec2, t: Float) -> Vec2
        Module noise | mod math::noise
    "#]],
    );
    check_completions(
        &hosted("use $0"),
        expect![[r#"
        Module math | mod math
        Module std | 
    "#]],
    );
    check_completions(
        &hosted("use math::noise::{$0}"),
        expect![[r#"
        Enum Kind | enum math::noise::Kind
        Function kind | fn math::noise::kind() -> Kind
    "#]],
    );
    check_completions(
        &hosted("match math::noise::kind() { $0 }"),
        expect![[r#"
        Module math | mod math
    "#]],
    );
    check_completions(
        &(hosted("") + "pub mod more { pub fn f(a: math::noise::$0) }"),
        expect![[r#"
            Enum Kind | enum math::noise::Kind
        "#]],
    );
}

#[test]
fn a_name_leads_into_the_declarations() {
    check_definition(
        &hosted("use math::$0noise"),
        expect!["/project/host.d.eld: pub mod «noise» {"],
    );
    check_definition(
        &hosted("math::$0PI"),
        expect!["/project/host.d.eld: pub let «PI»: Float"],
    );
    check_definition(
        &hosted("Vec2::ZERO.$0x"),
        expect!["/project/host.d.eld: fn «_get_x»(self) -> Float"],
    );
    check_definition(
        &hosted("Vec2::ZERO $0* 2.0"),
        expect!["/project/host.d.eld: fn «mul»(self, other: Float) -> Vec2"],
    );
}

#[test]
fn references_come_from_every_script_of_the_folder() {
    let others = "# file: other.eld\nmath::PI\n# file: far/away.eld\nmath::PI";
    check_references(
        &hosted(&format!("math::$0PI\n{others}")),
        expect![[r#"
        /project/host.d.eld: pub let «PI»: Float
        /project/main.eld: math::«PI»
        /project/other.eld: math::«PI»
    "#]],
    );
    let in_host = hosted(&format!("math::PI\n{others}")).replace("mod math", "mod $0math");
    check_references(
        &in_host,
        expect![[r#"
        /project/host.d.eld: pub mod «math» {
        /project/main.eld: «math»::PI
        /project/other.eld: «math»::PI
    "#]],
    );
}

#[test]
fn names_of_the_host_have_colours() {
    let script = "$0math::lerp; math::PI; score; Vec2::ZERO.x";
    let colours = ask(&hosted(script), |db, module, _| {
        let text = db.hir.file_text(module.file());
        let all = ide::highlights(db, module).into_iter();
        lines(all.map(|it| format!("{} {:?}", &text[it.range], it.style)))
    });
    expect![[r#"
        math Name(Module)
        lerp Name(Function)
        math Name(Module)
        PI Name(Constant)
        score Name(Variable)
        Vec2 Name(Struct)
        ZERO Name(Constant)
        x Name(Field)
    "#]]
    .assert_eq(&colours);
}

#[test]
fn what_the_host_declares_is_not_renamed() {
    check_rename(
        &hosted("$0roll()"),
        expect!["`roll` belongs to the host, which must rename it"],
    );
    check_rename(
        &hosted("$0math::PI"),
        expect!["`math` belongs to the host, which must rename it"],
    );
    check_rename(
        &hosted("Vec2::ZERO.$0x"),
        expect!["`x` belongs to the host, which must rename it"],
    );
    check_rename(
        &hosted("Vec2::new($0x: 1.0, y: 2.0)"),
        expect!["`x` belongs to the host, which must rename it"],
    );
    check_rename(
        &hosted("").replace("fn roll", "fn $0roll"),
        expect!["`roll` belongs to the host, which must rename it"],
    );
    check_rename(&hosted("use math::PI as P\nprint($0P)"), expect!["2 edits"]);
    check_rename(&hosted("let $0a = math::PI\nprint(a)"), expect!["2 edits"]);
}

#[test]
fn a_call_of_the_host_is_not_moved_past_another() {
    check_refusal(
        "Inline",
        "fn f() -> Int { let $0a = roll(); roll() - a }",
        expect!["`a` (main.eld:1) would run in another order, and that matters"],
    );
}

#[test]
fn a_change_of_a_value_of_the_host_is_an_assignment() {
    check_refusal(
        "Inline",
        "fn f(a: List<Vec2>) { let mut $0b = a[0]; b.x = 1.0 }",
        expect!["`b` (main.eld:1) is assigned to"],
    );
    check_refusal(
        "Inline",
        "fn f(mut a: Vec2) -> Vec2 { let $0b = a; a.x = 1.0; b }",
        expect!["`b` (main.eld:1) would run in another order, and that matters"],
    );
    check_refusal(
        "Extract",
        "fn f(a: List<Vec2>) { $0a[0]$0.x = 1.0 }",
        expect!["this is assigned to, and a copy would not be"],
    );
}

#[test]
fn items_inside_modules_are_found() {
    let found = ide::search(&Project::new(&hosted("")).workspace(), "pi");
    let line = |it: &ide::Found| format!("{} in {:?}", it.name, it.container);
    expect![[r#"
        PI in Some("math")
        Pink in Some("Kind")
    "#]]
    .assert_eq(&lines(found.iter().map(line)));
}

const SCRIPT: &str = "use math::*
use lib
fn far(v: Vec2) -> Bool { lerp(v, Vec2::ZERO * 2.0, PI).x > lib::limit() }
fn other() -> Int { score + roll() + extra() }
# file: lib.eld
pub fn limit() -> Float { math::PI }";

#[test]
fn an_edit_of_a_script_checks_nothing_of_the_host() {
    let project = Project::new(&(hosted(SCRIPT) + "pub fn extra() -> Int"));
    let mut workspace = project.workspace();
    assert_eq!(project.errors(), [""; 0]);
    workspace.analysis(Path::new(MAIN));
    let edited = project.0[0].1.replace("score +", "score -");
    workspace.set(Path::new(MAIN), Some(Ok(edited.into())));
    let (analysis, _) = workspace.analysis(Path::new(MAIN)).unwrap();
    assert_eq!(analysis.rechecked().len(), 1);
}

#[test]
fn no_change_of_the_declarations_leaves_a_stale_answer() {
    let texts = [
        None,
        Some(Err("permission denied".to_owned())),
        Some(Ok(HOST.to_owned())),
        Some(Ok(HOST.replace("PI: Float", "PI: Int"))),
        Some(Ok(HOST.replace("mod noise", "mod a {}\nmod noise"))),
        Some(Ok(HOST.replace("_get_x", "_get_y"))),
        Some(Ok("pub fn extra() -> Int".to_owned())),
        Some(Ok("pub mod math { pub fn extra() -> Int".to_owned())),
        Some(Ok("print(1)".to_owned())),
    ];
    let project = Project::new(SCRIPT);
    let (mut workspace, mut random) = (project.workspace(), fastrand::Rng::with_seed(1));
    let mut files = [(HOST_PATH, None), ("/project/a.d.eld", None)];
    for _ in 0..60 {
        let (path, text) = &mut files[random.usize(..2)];
        *text = (texts[random.usize(..texts.len())].clone()).map(|it| it.map(Into::into));
        workspace.set(Path::new(path), text.clone());
        let mut fresh = project.workspace();
        for (path, text) in &files {
            fresh.set(Path::new(path), text.clone());
        }
        assert_eq!(everything(&mut workspace), everything(&mut fresh));
    }
}

#[test]
fn declarations_as_they_are_typed() {
    let project = Project::new(SCRIPT);
    let (mut workspace, script) = (project.workspace(), &project.0[0].1);
    for (end, _) in HOST.match_indices([' ', ':', '{']).step_by(2) {
        let (path, text) = (Path::new(HOST_PATH), &HOST[..end]);
        workspace.set(path, Some(Ok(text.into())));
        ask_everything_in(&mut workspace, path, text, [end]);
        ask_everything(&mut workspace, script, [end % script.len()]);
    }
    workspace.set(Path::new(HOST_PATH), Some(Ok(HOST.into())));
    let cursors = (0..HOST.len()).step_by(3);
    ask_everything_in(&mut workspace, Path::new(HOST_PATH), HOST, cursors);
}
