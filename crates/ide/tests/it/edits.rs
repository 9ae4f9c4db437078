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
    let name = |body: &BodyId| match *body {
        BodyId::Function(id) => analysis.db().hir[id].name.to_string(),
        _ => "(script)".to_owned(),
    };
    analysis.rechecked().iter().map(name).collect()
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
fn a_changed_declaration_checks_the_whole_program() {
    check(
        "below() -> Bool",
        "below() -> Int",
        expect!["inferred guess (script) (script) signed below caller other"],
    );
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
    for step in 0..100 {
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
