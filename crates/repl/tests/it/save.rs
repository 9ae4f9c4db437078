use engine::{Options, Session};
use expect_test::{Expect, expect};
use repl::{Config, Console, Files};

use crate::memory::Memory;

const MODULES: &[(&str, &str)] = &[
    ("a.eld", "pub fn f() { 1 }"),
    ("b.eld", "pub fn f() { 2 }"),
    ("loud.eld", "print(\"loud\")"),
];

/// What the inputs print, and then what `:save` does.
fn save(memory: &Memory, inputs: &[&str]) -> (String, String) {
    let mut repl = memory.repl(Config {
        is_quiet: true,
        ..Config::default()
    });
    let printed = memory.converse(&mut repl, &inputs.join("\n"));
    (printed, memory.converse(&mut repl, ":save s.eld"))
}

/// What the script prints, or `None` if it does not run to its end.
fn replay(memory: &Memory) -> Option<String> {
    let mut session = Session::new(Options::default(), memory.host());
    let source = memory.read("s.eld").ok()?;
    let unit = session.add_file(source, &mut memory.clone()).ok()?;
    session.run(&unit).ok()?;
    Some(std::mem::take(&mut memory.state().screen))
}

#[track_caller]
fn check_script(inputs: &[&str], expect: Expect) {
    let memory = Memory::with_files(MODULES);
    let (printed, warnings) = save(&memory, inputs);
    let script = memory.state().files["s.eld"].clone();
    expect.assert_eq(&script);
    assert_eq!(warnings, "");
    assert_eq!(replay(&memory), Some(printed));
}

#[track_caller]
fn check_warnings(inputs: &[&str], expect: Expect) {
    expect.assert_eq(&save(&Memory::with_files(MODULES), inputs).1);
}

#[test]
fn a_function_does_not_capture_earlier_uses_of_the_library() {
    let inputs = [
        "print(max(1, 2))",
        "fn max(a, _b) { a }",
        "print(max(1, 2))",
    ];
    check_script(
        &inputs,
        expect![[r#"
        print(max(1, 2))
        fn max1(a, _b) { a }
        print(max1(1, 2))
    "#]],
    );
}

#[test]
fn a_trait_does_not_capture_earlier_method_calls() {
    let inputs = [
        "print([1].len())",
        "trait L { fn len(self) -> Int }",
        "impl<T> L for List<T> { fn len(self) -> Int { 9 } }",
        "print([1].len())",
    ];
    check_script(
        &inputs,
        expect![[r#"
        print([1].len())
        trait L { fn len1(self) -> Int }
        impl<T> L for List<T> { fn len1(self) -> Int { 9 } }
        print([1].len1())
    "#]],
    );
}

#[test]
fn a_method_that_captures_nothing_keeps_its_name() {
    let inputs = [
        "struct S { xs: List<Int> }",
        "impl S { fn len(self) -> Int { self.xs.len() } }",
        "print(S { xs: [1] }.len())",
    ];
    check_script(
        &inputs,
        expect![[r#"
        struct S { xs: List<Int> }
        impl S { fn len(self) -> Int { self.xs.len() } }
        print(S { xs: [1] }.len())
    "#]],
    );
}

#[test]
fn variants_of_an_enum_that_was_defined_again_get_their_paths() {
    let inputs = [
        "enum C { A, B }",
        "use C::*",
        "print(match A { A => B, B => C::A })",
        "enum C { A, B, D }",
        "use C::*",
        "print((A, D))",
    ];
    check_script(
        &inputs,
        expect![[r#"
        enum C1 { A, B }
        use C1::*
        print(match C1::A { C1::A => C1::B, C1::B => C1::A })
        enum C { A, B, D }
        use C::*
        print((C::A, D))
    "#]],
    );
}

#[test]
fn a_fixity_holds_for_every_function_of_its_name() {
    let inputs = [
        "fn g(a, b) { a - b }",
        "infix 5 g",
        "print(3 g 1)",
        "fn g(a, b) { a * b }",
        "print(3 g 2)",
    ];
    check_script(
        &inputs,
        expect![[r#"
            fn g1(a, b) { a - b }
            infix 5 g; infix 5 g1
            print(3 g1 1)
            fn g(a, b) { a * b }
            print(3 g 2)
        "#]],
    );
}

#[test]
fn a_function_may_hide_an_import() {
    let inputs = ["use a::f", "print(f())", "fn f() { 3 }", "print(f())"];
    check_script(
        &inputs,
        expect![[r#"
        use a::f
        print(f())
        fn f1() { 3 }
        print(f1())
    "#]],
    );
}

#[test]
fn a_new_name_is_one_that_no_input_uses() {
    let inputs = [
        "fn f() { 1 }",
        "fn g(f1) { f() + f1 }",
        "fn f() { 2 }",
        "print(g(f()))",
    ];
    check_script(
        &inputs,
        expect![[r#"
        fn f2() { 1 }
        fn g(f1) { f2() + f1 }
        fn f() { 2 }
        print(g(f()))
    "#]],
    );
}

#[test]
fn an_input_that_has_an_error_in_a_file_is_named() {
    check_warnings(
        &["use a::f", "print(f())", "use b::f"],
        expect![[r#"
        warning: `s.eld` may not do what <input 3> did: in a file it has an error, which `eldiro check s.eld` shows
    "#]],
    );
}

#[test]
fn an_input_that_prints_a_renamed_struct_is_named() {
    let inputs = [
        "struct P { x: Int }",
        "struct Q { p: P }",
        "let qs = [Q { p: P { x: 1 } }]",
        "print(qs.len())",
        "print(qs)",
        "struct P { y: Int }",
    ];
    check_warnings(
        &inputs,
        expect![[r#"
        warning: `s.eld` may not do what <input 5> did: in a file its `P` has another name or a later `impl`
    "#]],
    );
}

#[test]
fn an_input_that_prints_or_orders_a_type_before_its_impl_is_named() {
    let inputs = [
        "enum E { A, B }",
        "print(f\"{E::A}\")",
        "print([E::A].join(\"\"))",
        "print(E::A < E::B)",
        "impl Display for E { fn to_string(self) -> String { \"e\" } }",
        "print(E::A)",
    ];
    check_warnings(
        &inputs,
        expect![[r#"
        warning: `s.eld` may not do what <input 2> did: in a file its `E` has another name or a later `impl`
        warning: `s.eld` may not do what <input 3> did: in a file its `E` has another name or a later `impl`
        warning: `s.eld` may not do what <input 4> did: in a file its `E` has another name or a later `impl`
    "#]],
    );
}

#[test]
fn a_late_import_of_a_module_with_statements_is_named() {
    check_warnings(
        &["print(1)", "use a", "use loud"],
        expect![[r#"
        warning: `s.eld` may not do what <input 3> did: in a file the statements of `loud` run first
    "#]],
    );
    check_script(
        &["use loud", "print(1)"],
        expect![[r#"
        use loud
        print(1)
    "#]],
    );
}

#[test]
fn a_failed_input_is_named_if_it_may_have_had_effects() {
    let inputs = [
        "let mut n = 0",
        "1 / n",
        "oops()",
        "n += 1; 1 / (n - 1)",
        "print(n)",
    ];
    check_warnings(
        &inputs,
        expect![[r#"
        warning: `s.eld` lacks <input 4>, which may have had effects before it failed
    "#]],
    );
}

#[test]
fn a_script_without_a_warning_prints_what_its_inputs_did() {
    const INPUTS: &[&str] = &[
        "fn f() { 7 }",
        "let f = || 8",
        "use a::f",
        "use b::*",
        "print(f())",
        "fn max(a, b) { a - b }",
        "infix 5 max",
        "print(max(1, 2))",
        "print(3 max 4)",
        "enum C { A, None }",
        "use C::*",
        "print((A, C::None))",
        "struct P { f: Int }",
        "impl P { fn len(self) -> Int { 4 } }",
        "print(P { f: 1 })",
        "print((P { f: 1 }.len(), [1].len()))",
        "trait L { fn len(self) -> Int { 5 } }",
        "impl<T> L for List<T> {}",
        "impl L for P {}",
    ];
    let mut rng = fastrand::Rng::with_seed(0);
    let mut faithful = 0;
    for _ in 0..24 {
        let inputs = Vec::from_iter((0..16).filter_map(|_| rng.choice(INPUTS).copied()));
        let memory = Memory::with_files(MODULES);
        let (printed, warnings) = save(&memory, &inputs);
        if warnings.is_empty() {
            let lines = printed.split_inclusive('\n');
            let printed = lines.filter(|line| !line.starts_with(['E', 'W'])).collect();
            assert_eq!(replay(&memory), Some(printed), "{inputs:#?}");
            faithful += 1;
        }
    }
    assert!(faithful >= 10, "only {faithful} scripts had no warning");
}

#[test]
fn an_alias_and_a_default_keep_what_they_meant() {
    let inputs = [
        "type Id = Int",
        "fn first() -> Id { 1 }",
        "fn show(id: Id = first()) { print(id) }",
        "type Id = String",
        "fn first() -> Id { \"a\" }",
        "show(); show(id: 2); print(first())",
    ];
    check_script(
        &inputs,
        expect![[r#"
        type Id1 = Int
        fn first1() -> Id1 { 1 }
        fn show(id: Id1 = first1()) { print(id) }
        type Id = String
        fn first() -> Id { "a" }
        show(); show(id: 2); print(first())
    "#]],
    );
}
