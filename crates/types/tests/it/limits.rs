//! Big and deep programs, on the small stack of a test thread.

use expect_test::expect;
use hir::NoModules;
use types::CheckedProgram;

use crate::{Fixture, check_clean, check_errors, source};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn codes(text: &str) -> Vec<String> {
    let (_, diagnostics) = Fixture::new(text).check();
    diagnostics.iter().map(|it| it.code.to_string()).collect()
}

#[test]
fn a_type_that_doubles_is_one_error() {
    let doubling = lines(100, |i| format!("let a{} = (a{i}, a{i})", i + 1));
    assert_eq!(codes(&format!("let a0 = 1\n{doubling}")), ["E0306"]);
    assert_eq!(codes(&format!("fn f(a0) {{ {doubling} a100 }}")), ["E0306"]);
}

#[test]
fn a_type_that_doubles_behind_variables_is_one_error() {
    let names = lines(60, |i| format!("let mut a{i} = None"));
    let links = lines(59, |i| format!("a{i} = Some((a{0}, a{0}))", i + 1));
    assert_eq!(codes(&(names + &links)), ["E0306"]);
}

#[test]
fn deep_types_and_expressions_fit() {
    let nesting = lines(4_000, |i| format!("let a{} = [a{i}]", i + 1));
    check_clean(&format!("let a0 = 1\n{nesting}print(a4000 == a4000)"));
    check_clean(&format!("print(1{})", " + 1".repeat(1_900)));
    let (open, close) = ("Some(".repeat(300), ")".repeat(300));
    check_clean(&format!(
        "match {open}1{close} {{ {open}1{close} => (), _ => () }}"
    ));
}

#[test]
fn many_questions_can_wait_for_one_type() {
    let uses = lines(5_000, |i| format!("let a{} = a{i}.abs() + x", i + 1));
    check_clean(&format!("fn f(x) {{ let a0 = x\n{uses}x + 1 }}"));
}

#[test]
fn long_chains_of_inferred_functions_fit() {
    let chain = lines(3_000, |i| format!("fn f{i}(x) {{ f{}(x) }}", i + 1));
    check_clean(&format!(
        "let n = 1\nprint(f0(1))\n{chain}fn f3000(x) {{ x + n }}"
    ));
    check_clean(&format!("{chain}fn f3000(x) {{ f0(x) }}"));
}

#[test]
fn wide_matches_are_checked() {
    let variants = lines(1_000, |i| format!("V{i}"));
    let arms = lines(999, |i| format!("(E::V{i}, {i}) => 1, (E::V{i}, _) => 2"));
    let text =
        format!("enum E {{ {variants} }}\nfn f(e: E) -> Int {{ match (e, 1) {{ {arms} }} }}");
    assert_eq!(codes(&text), ["E0420"]);
}

#[test]
#[ignore = "slow"]
fn a_match_whose_check_explodes_is_an_error() {
    let codes_with = |part: &str, more_arms: &str| {
        let pattern = [part; 40].join(", ");
        codes(&format!(
            "fn f(x) {{ match x {{ ({pattern}) => (), {more_arms} }} }}"
        ))
    };
    assert_eq!(codes_with("None | Some(true | false)", ""), ["E0422"]);
    assert_eq!(codes_with("None | Some(true | false)", "_ => ()"), [""; 0]);
    assert_eq!(codes_with("None | Some(true)", ""), ["E0420"]);
    // These alternatives go on alike, so they share one branch.
    assert_eq!(codes_with("true | false", ""), [""; 0]);
}

#[test]
fn threads_do_not_change_the_result() {
    let text = lines(600, |i| {
        format!(
            "fn a{i}(x) {{ [x].len() + {i}.0 }}\nfn b{i}() -> Int {{ a{i}(1).pow(true) + \"\" }}"
        )
    });
    let [one, four] = [1, 4].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build().unwrap().install(|| {
            let fixture = Fixture::new(&text);
            let (types, diagnostics) = fixture.check();
            let outline = types.db(&fixture.hir).outline_types(fixture.added.module);
            (outline, diagnostics)
        })
    });
    assert!(one.1.len() >= 600);
    assert!(one == four);
}

#[test]
fn long_lines_of_types_and_traits_fit() {
    let structs = lines(5_000, |i| {
        format!("struct S{i} {{ x: Option<S{}> }}", i + 1)
    });
    let compare = "fn f(a: S0) -> Bool { a == a }";
    check_clean(&format!("{structs}struct S5000 {{}}\n{compare}"));
    let with_function = format!("{structs}struct S5000 {{ run: fn() }}\n{compare}");
    assert_eq!(codes(&with_function), ["E0401"]);

    let traits = lines(2_000, |i| {
        format!(
            "trait T{i}: T{0} {{}}\nimpl<X: T{0}> T{i} for X {{}}",
            i + 1
        )
    });
    let uses = "fn f<X: T0>(x: X) { x.last() }\nf(1)";
    let text = format!("{traits}trait T2000 {{ fn last(self) {{}} }}\n{uses}\n");
    check_clean(&format!("{text}impl T2000 for Int {{}}"));
    assert_eq!(codes(&text), ["E0401"]);
}

#[test]
#[ignore = "slow"]
fn a_type_with_too_many_instances_is_refused_whatever_was_asked_before() {
    let structs = lines(17, |i| {
        format!(
            "struct S{}<T> {{ a: S{i}<List<T>>, b: S{i}<Option<T>> }}",
            i + 1
        )
    });
    let compare = |name, ty| format!("fn {name}(a: {ty}) -> Bool {{ a == a }}\n");
    let halves = compare("f", "S16<List<Int>>") + &compare("g", "S16<Option<Int>>");
    let whole = compare("h", "S17<Int>");
    assert_eq!(
        codes(&format!("struct S0<T> {{}}\n{structs}{halves}{whole}")),
        ["E0402"]
    );
}

#[test]
fn the_methods_of_a_wide_trait_are_found() {
    let defaults = lines(100, |i| format!("fn f{i}(self) -> Int {{ {i} }}"));
    let items = format!("trait T {{ {defaults} }}\nimpl<X: Add> T for List<X> {{}}\n");
    check_clean(&format!("{items}print([1].f0() + [1.5].f99())"));
    assert_eq!(codes(&format!("{items}1.f0()")), ["E0311"]);
    assert_eq!(codes(&format!("{items}[true].f0()")), ["E0401"]);
    let rival = "trait U { fn f7(self) {} }\nimpl U for List<Int> {}";
    assert_eq!(codes(&format!("{items}{rival}\n[1].f7()")), ["E0314"]);
}

#[test]
fn a_wide_trait_is_forgotten_with_its_input() {
    let defaults = lines(100, |i| format!("fn f{i}(self) {{}}"));
    let mut program = CheckedProgram::new();
    let mut errors_of = |text: &str| {
        let before = program.checkpoint();
        let diagnostics = program
            .add_input(source("<1>", text), &mut NoModules)
            .diagnostics;
        program.rollback(before);
        Vec::from_iter(diagnostics.iter().map(|it| it.code.to_string()))
    };
    let input = |methods| format!("trait T {{ {methods} }}\nimpl T for Int {{}}\n1.f99()");
    assert!(errors_of(&input(defaults.as_str())).is_empty());
    assert_eq!(errors_of(&input("")), ["E0311"]);
}

#[test]
fn an_error_names_a_few_of_the_many_things_that_are_missing() {
    let variants = lines(200, |i| format!("V{i}"));
    let methods = lines(200, |i| format!("fn f{i}(self)"));
    let fields = lines(20, |i| format!("f{i}: Int"));
    let text = format!(
        "fn a(e: E) {{ match e {{ E::V1 => () }} }}
fn b(e: E) {{ match e {{}} }}
impl T for E {{ fn f1(self) {{}} }}
let _ = S {{ f1: 1 }}
enum E {{ {variants} }}\ntrait T {{ {methods} }}\nstruct S {{ {fields} }}"
    );
    check_errors(
        &text,
        expect![[r#"
        4: E0212 this `S` lacks the fields `f0`, `f2`, `f3`, `f4`, `f5`, `f6`, `f7`, `f8`, `f9`, `f10`, `f11`, `f12`, `f13`, `f14`, `f15`, `f16` and 3 more
        1: E0420 this `match` does not cover `E::V0`, `E::V2`, `E::V3` and many more
        2: E0420 this `match` does not cover `E::V0`, `E::V1`, `E::V2` and many more
        3: E0407 this `impl` of `T` lacks `f0`, `f2`, `f3` and 196 more
    "#]],
    );
}
