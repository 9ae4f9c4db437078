use expect_test::{Expect, expect};

use crate::{Builder, Entry};

/// Lists the functions whose names start with `prefix`, or gives the error.
fn check(text: &str, prefix: &str, expect: Expect) {
    let mut hir = hir::Program::new();
    let mut types = types::Types::new(&hir);
    let source = hir::Source {
        name: "main.eld".into(),
        text: text.into(),
    };
    let added = hir.add_file(source, &mut hir::NoModules);
    let type_errors = types.check(&hir, &added);
    let errors = added
        .diagnostics
        .iter()
        .chain(&type_errors)
        .filter(|it| it.is_error());
    assert_eq!(errors.map(|it| &it.message).collect::<Vec<_>>(), [""; 0]);

    let mut program = mir::Program::default();
    let entry = Entry::Script(&added);
    let mut builder = Builder::default();
    builder.keep_debug_info();
    let listing = match builder.build(types.db(&hir), &mut program, entry) {
        Ok(_) => (program.functions.iter())
            .filter(|function| function.name.starts_with(prefix))
            .map(|function| program.display(function).to_string())
            .collect(),
        Err(error) => {
            assert!(program.functions.is_empty());
            format!("{} at `{}`", error.message, &text[error.primary.span.range])
        }
    };
    expect.assert_eq(&listing);
}

#[test]
fn a_generic_function_has_a_copy_for_each_type() {
    check(
        "fn double(x) { x + x }\ndouble(1)\ndouble(0.5)\ndouble(2)",
        "double",
        expect![[r#"
            fn double<Int>(x%0: Int) -> Int {
                %1 = x%0 + x%0
                return %1
            }
            fn double<Float>(x%0: Float) -> Float {
                %1 = x%0 +. x%0
                return %1
            }
        "#]],
    );
}

#[test]
fn tuples_and_small_enums_are_words() {
    let text = r#"
        enum Shape { Dot, Circle(Float), Label(String, Float) }
        fn f(name: String) { (Shape::Circle(1.5), Some(name), Some(7)) }
        f("a")"#;
    check(
        text,
        "f",
        expect![[r#"
        fn f(name%0: Ref) -> (Int, Float, Ref, Ref, Int, Int) {
            return 1, 1.5, null, name%0, 1, 7
        }
    "#]],
    );
}

#[test]
fn a_recursive_enum_is_a_record() {
    let text = "enum Chain { End, Link(Int, Chain) }\nfn f() { Chain::Link(1, Chain::End) }\nf()";
    check(
        text,
        "f",
        expect![[r#"
            fn f() -> Ref {
                %0 = new Chain::Link(1, Chain::End)
                return %0
            }
        "#]],
    );
}

#[test]
fn a_match_tests_each_part_once() {
    let text = "
        fn f(a: Option<Int>, b: Int) -> Int {
            match (a, b) { (None, 0) => 1, (Some(x), 1 | 2) => x, _ => 3 }
        }
        f(None, 0)";
    check(
        text,
        "f",
        expect![[r#"
            fn f(a%0: Int, a%1: Int, b%2: Int) -> Int {
                block '0 {
                    block '1 {
                        if a%0 == 0 {  # Option::None
                            if b%2 == 0 {
                                %3 = 1
                                break '0
                            } else {
                                break '1
                            }
                        } else {
                            switch b%2 {
                                1, 2 => {
                                    %3 = a%1
                                    break '0
                                }
                                _ => {
                                    break '1
                                }
                            }
                        }
                    }
                    %3 = 3
                    break '0
                }
                return %3
            }
        "#]],
    );
}

#[test]
fn a_closure_shares_only_what_can_change() {
    let text = "fn f(step: Int) {\nlet mut n = 0\n|| { n += step }\n}\nf(1)";
    check(
        text,
        "f",
        expect![[r#"
        fn f(step%0: Int) -> (Int, Ref) {
            n%1 = new Record(0)
            %2 = new Record(n%1, step%0)
            return &f::closure, %2
        }
        fn f::closure(%0: Ref) {
            n%1 = %0.0
            step%2 = %0.1
            %3 = n%1.0
            %4 = %3 + step%2
            n%1.0 = %4
            return
        }
    "#]],
    );
}

#[test]
fn only_a_read_that_may_come_too_early_is_tested() {
    let text = "early()\nlet x = 1\nfn early() { x }\nfn e() { x }\ne()";
    check(
        text,
        "e",
        expect![[r#"
        fn early() -> Int {
            %0 = global x.is_set
            if %0 == 0 {
                fail "`x` is used before its `let` has run"
            }
            %1 = global x
            return %1
        }
        fn e() -> Int {
            %0 = global x
            return %0
        }
    "#]],
    );
}

#[test]
fn a_for_over_rev_builds_no_list() {
    check(
        "fn f(n: Int) { for _ in (0..n).rev() {} }\nf(1)",
        "f",
        expect![[r#"
            fn f(n%0: Int) {
                %1 = call Range::is_empty(0, n%0, 0)
                %2 = n%0 +% 0
                %3 = %2 -% 1
                %4 = %3
                if %1 == 0 {
                    loop '0 {
                        %5 = %4
                        if %4 == 0 {
                            break '0
                        }
                        %4 = %4 -% 1
                    }
                }
                return
            }
        "#]],
    );
}

#[test]
fn a_dyn_call_adds_to_the_first_method() {
    let text = "
        trait Pair { fn left(self) -> Int { 1 } fn right(self) -> Int { 2 } }
        impl Pair for Int {}
        fn f(n: Int) -> Int { (n as dyn Pair).right() }
        f(1)";
    check(
        text,
        "f",
        expect![[r#"
            fn f(n%0: Int) -> Int {
                %1 = new Record(n%0)
                %2 = &dyn Pair::left<Int> +% 1
                %3 = call *%2(%1)  # Pair::right
                return %3
            }
        "#]],
    );
}

#[test]
fn endless_instantiation_is_an_error() {
    check(
        "fn f<T>(x: T) -> Int { f([x]) + f(Some(x)) }\nf(1)",
        "f",
        expect!["`f` is needed for ever larger types at `f([x])`"],
    );
    check(
        "fn f<T>(x: T) -> Int { f((x, x)) }\nf(1)",
        "f",
        expect!["`f` is needed for ever larger types at `f((x, x))`"],
    );
    let nest = "enum Nest<T> { End(T), More(Nest<List<T>>) }\nprint(Nest::End(1))";
    check(
        nest,
        "f",
        expect!["`Nest` is needed for ever larger types at `print(Nest::End(1))`"],
    );
}

#[test]
fn a_long_run_of_constants_is_read_from_a_table() {
    let text = format!("let rows = [{}]", "Some(-1), Some(2), ".repeat(200));
    check(
        &text,
        "fill",
        expect![[r#"
        fn fill<List<Option<Int>>>(%0: Ref, %1: Ref) {
            %2 = call read<Int>(%0)
            %3 = %2
            loop '0 {
                if %3 == 0 {
                    break '0
                }
                %4, %5 = call read<Option<Int>>(%0)
                push %1, %4, %5
                %6 = %3 -% 1
                %3 = %6
            }
            return
        }
    "#]],
    );
}
