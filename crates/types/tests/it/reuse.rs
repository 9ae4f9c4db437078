use hir::{BodyId, NoModules};
use types::CheckedProgram;

use crate::source;

/// The bodies that are checked again when `old` is replaced by `new` in `text`.
fn rechecked(text: &str, old: &str, new: &str) -> Vec<String> {
    let mut program = CheckedProgram::new();
    for text in [text, &text.replace(old, new)] {
        let (next, revised) = program.revise(source("main.eld", text), &mut NoModules);
        program = next;

        let mut cold = CheckedProgram::new();
        let added = cold.add_file(source("main.eld", text), &mut NoModules);
        assert_eq!(revised.diagnostics, added.diagnostics);
        let outline = |program: &CheckedProgram| program.db().outline_types(added.added.module);
        assert_eq!(outline(&program), outline(&cold));
    }
    let name = |body: &BodyId| match *body {
        BodyId::Function(function) => program.hir()[function].name.to_string(),
        BodyId::Script(_) | BodyId::Test(_) => "script".to_owned(),
    };
    program.rechecked().iter().map(name).collect()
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
fn a_changed_signature_checks_the_function_and_its_callers() {
    assert_eq!(
        rechecked(PROGRAM, "broken() -> Int", "broken() -> Bool"),
        ["broken"]
    );
    assert_eq!(
        rechecked(PROGRAM, "signed(n: Int)", "signed(n: Float)"),
        ["signed", "caller"]
    );
}

#[test]
fn a_new_impl_checks_those_that_asked_for_it() {
    let text = "
struct A { x: Int }
struct B { a: A }
fn direct(a: A) -> Bool { a < a }
fn through_a_field(b: B) -> Bool { b < b }
fn unrelated(n: Int) -> Bool { n < n }
";
    let with_impl = "impl Add for A { fn add(self, other: A) -> A { other } }\nstruct B";
    assert_eq!(rechecked(text, "struct B", with_impl), ["add"]);
    let text = text.replace("x: Int", "x: fn()");
    let with_impl = "impl Ord for A { fn cmp(self, _b: A) -> Ordering { 1.cmp(1) } }\nstruct B";
    let expected = ["cmp", "direct", "through_a_field"];
    assert_eq!(rechecked(&text, "struct B", with_impl), expected);
}

#[test]
fn the_arguments_of_impls_and_the_names_of_parameters_are_read() {
    let text = "
struct V {}
trait Sub<T>: From<T> {}
impl Mul<Float> for V { fn mul(self, _: Float) -> V { self } }
fn product(v: V) -> V { v * 2.0 }
fn made<T: Sub<Int>>() -> T { T::from(1) }
fn pad(width: Int = 8) -> Int { width }
fn padded() -> Int { pad(width: 1) }
";
    let result = rechecked(text, "Float) -> V { self }", "Float) -> Int { 1 }");
    assert_eq!(result, ["mul", "product"]);
    assert_eq!(rechecked(text, "From<T>", "From<(T, T)>"), ["made"]);
    assert_eq!(rechecked(text, "= 8", "= 9"), ["pad.width"]);
    assert!(rechecked(text, "pad(width: Int", "pad(size: Int").contains(&"padded".to_owned()));
}
