use hir::BodyId;
use types::{Cache, Types};

use crate::{Fixture, brief};

/// The bodies that are checked again when `old` is replaced by `new` in `text`.
fn rechecked(text: &str, old: &str, new: &str) -> Vec<String> {
    let mut cache = Cache::default();
    let mut names = Vec::new();
    for text in [text, &text.replace(old, new)] {
        let fixture = Fixture::new(text);
        let hir = &fixture.hir;
        let mut types = Types::new(hir);
        let checked = types.check_reusing(hir, &fixture.added, &mut cache);

        let (cold, diagnostics) = fixture.check();
        assert_eq!(
            checked.diagnostics,
            diagnostics,
            "{}",
            brief(hir, &diagnostics)
        );
        let outline = |types: &Types| types.db(hir).outline_types(fixture.added.module);
        assert_eq!(outline(&types), outline(&cold));

        let name = |body: &BodyId| match *body {
            BodyId::Function(function) => hir[function].name.to_string(),
            BodyId::Script(_) | BodyId::Test(_) => "script".to_owned(),
        };
        names = cache.checked().iter().map(name).collect();
    }
    names
}

const PROGRAM: &str = "
let scale = 2
let log = []
fn signed(n: Int) -> Int { n * scale }
fn inferred(n: Int) { n + 1 }
fn caller() -> String { inferred(signed(1)).to_string() }
fn broken() -> Int { true }
print(caller())
";

#[test]
fn a_signature_is_a_firewall() {
    assert_eq!(
        rechecked(PROGRAM, "n * scale", "\n\nn * scale + 1.5"),
        ["signed"]
    );
}

#[test]
fn callers_are_checked_only_if_an_inferred_type_changes() {
    assert_eq!(rechecked(PROGRAM, "n + 1", "n + 2"), ["inferred"]);
    assert_eq!(rechecked(PROGRAM, "n + 1", "[n]"), ["inferred", "caller"]);
}

#[test]
fn readers_are_checked_if_a_variable_changes_its_type() {
    assert_eq!(rechecked(PROGRAM, "= 2", "= 3"), ["script"]);
    assert_eq!(rechecked(PROGRAM, "= 2", "= 2.0"), ["script", "signed"]);
}

#[test]
fn a_function_can_join_the_script() {
    assert_eq!(
        rechecked(PROGRAM, "true", "log.push(1); 1"),
        ["script", "broken"]
    );
}

#[test]
fn a_changed_declaration_checks_everything() {
    assert_eq!(
        rechecked(PROGRAM, "broken() -> Int", "broken() -> Bool").len(),
        5
    );
}
