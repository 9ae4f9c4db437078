use std::sync::Arc;

use eldiro::{Engine, Error, ErrorKind, Opaque};
use expect_test::{Expect, expect};

use crate::{check_error, engines};

/// The count of its `Arc` tells how many are alive.
#[derive(Clone, Debug)]
struct Account {
    owner: String,
    cents: i64,
    _alive: Arc<()>,
}

impl Opaque for Account {
    const NAME: &'static str = "Account";
}

fn add_accounts(engine: &mut Engine) -> Arc<()> {
    let alive = Arc::new(());
    let weak = Arc::downgrade(&alive);
    engine
        .register_fn("Account::new", move |owner: String| Account {
            owner,
            cents: 0,
            _alive: weak.upgrade().unwrap(),
        })
        .register_getter("owner", |it: &Account| it.owner.clone())
        .register_getter("cents", |it: &Account| it.cents)
        .register_method("deposit", |it: &mut Account, cents: i64| it.cents += cents)
        .register_method("take_all", |it: &mut Account, from: &mut Account| {
            it.cents += std::mem::take(&mut from.cents);
        });
    alive
}

fn check_refused(register: impl FnOnce(&mut Engine) -> &mut Engine, text: Expect) {
    check_error(
        register(&mut Engine::new()).eval::<()>("1"),
        ErrorKind::Mismatch,
        text,
    );
}

#[test]
fn functions_take_and_return_values() {
    for mut engine in engines() {
        engine
            .register_fn("answer", || 42)
            .register_fn("pad", |text: &str, width: usize| format!("{text:>width$}"))
            .register_fn("mean", |xs: Vec<f64>| {
                (!xs.is_empty()).then(|| xs.iter().sum::<f64>() / xs.len() as f64)
            });
        let code = r#"(answer(), pad("a", 3), [[1.0, 2.0], []].map(mean))"#;
        let value: (i64, String, Vec<Option<f64>>) = engine.eval(code).unwrap();
        assert_eq!(value, (42, "  a".to_owned(), vec![Some(1.5), None]));
    }
}

#[test]
fn arguments_can_be_named() {
    for mut engine in engines() {
        let _alive = add_accounts(&mut engine);
        engine
            .register_fn("minus", |a: i64, b: i64| a - b)
            .register_fn("pad(text, width)", |text: &str, width: usize| {
                format!("{text:>width$}")
            })
            .register_fn("Account::empty()", || 0)
            .register_method("fee(percent)", |_: &Account, percent: i64| percent * 2);
        let code = r#"fn fee(it: Account) { it.fee(percent: 1) }
            (minus(b: 1, a: 3), pad(width: 3, text: "a"), Account::empty())"#;
        assert_eq!(
            engine.eval::<(i64, String, i64)>(code).unwrap(),
            (2, "  a".to_owned(), 0)
        );
    }
}

#[test]
fn a_declared_field_can_have_a_default() {
    for mut engine in engines() {
        engine
            .declare_types("struct Page { size: Int = usual_size() * 2, tags: List<String> = [] }")
            .register_fn("usual_size", || 10);
        let page = engine.eval::<String>("Page {}.to_string()").unwrap();
        assert_eq!(page, "Page { size: 20, tags: [] }");
    }
}

#[test]
fn calls_are_checked_at_load() {
    let mut engine = Engine::new();
    engine.register_fn("double", |n: i64| n * 2);
    check_error(
        engine.load("a.eld", r#"fn rare() { double("2") }"#),
        ErrorKind::Compile,
        expect![[r#"
            error[E0301]: expected `Int`, found `String`
             --> a.eld:1:20
              |
            1 | fn rare() { double("2") }
              |                    ^^^ this is a `String`
              |
              = note: the signature is `fn double(a: Int) -> Int`
              = help: `parse_int` and `parse_float` read a number from a string"#]],
    );
}

#[test]
fn a_script_s_names_win_over_the_host_s_and_those_over_the_library_s() {
    for mut engine in engines() {
        engine
            .register_fn("min", |_: i64, _: i64| 7)
            .register_fn("f", || 1);
        assert_eq!(
            engine
                .eval::<(i64, i64)>("fn f() { 2 }; (f(), min(1, 2))")
                .unwrap(),
            (2, 7)
        );
    }
}

#[test]
fn a_call_with_an_unused_result_is_still_made() {
    for mut engine in engines() {
        let calls = Arc::new(std::sync::atomic::AtomicI64::new(0));
        engine.register_fn("tick", move || {
            calls.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
        });
        assert_eq!(
            engine
                .eval::<i64>("for _ in 0..3 { let _ = tick() }; tick()")
                .unwrap(),
            3
        );
    }
}

#[test]
fn an_error_is_a_value_or_stops_the_script() {
    for mut engine in engines() {
        engine
            .register_fn("parse", |text: &str| {
                text.parse::<i64>().map_err(|it| it.to_string())
            })
            .register_fn("demand", |text: &str| {
                text.parse::<i64>().map_err(Error::new)
            });
        assert_eq!(
            engine
                .eval::<i64>(r#"parse("x").unwrap_or(0) + demand("2")"#)
                .unwrap(),
            2
        );
        check_error(
            engine.eval::<i64>(r#"demand("x")"#),
            ErrorKind::Runtime,
            expect![[r#"
                error[E0601]: invalid digit found in string
                 --> <eval>:1:1
                  |
                1 | demand("x")
                  | ^^^^^^^^^^^"#]],
        );
    }
}

#[test]
fn a_panic_becomes_an_error() {
    for mut engine in engines() {
        engine.register_fn("even", |n: i64| assert!(n % 2 == 0, "{n} is odd"));
        let mut script = engine.load("a.eld", "fn f(n) { even(n) }").unwrap();
        let f = script.function::<fn(i64)>("f").unwrap();
        check_error(
            f.call(&mut script, 3),
            ErrorKind::Runtime,
            expect![[r#"
            error[E0613]: the host function `even` panicked: 3 is odd
             --> a.eld:1:11
              |
            1 | fn f(n) { even(n) }
              |           ^^^^^^^"#]],
        );
        f.call(&mut script, 4).unwrap();
    }
}

#[test]
fn a_host_function_may_run_another_script() {
    for mut engine in engines() {
        let inner = engine.clone();
        engine.register_fn("eval", move |code: &str| inner.eval::<i64>(code));
        assert_eq!(engine.eval::<i64>(r#"eval("1 + 2") * 2"#).unwrap(), 6);
    }
}

#[test]
fn a_host_function_has_room_on_the_stack_under_deep_recursion() {
    for mut engine in engines() {
        engine.register_fn("hungry", || std::hint::black_box([1_u8; 200_000])[199_999]);
        let code = "fn down(n: Int) -> Int { hungry() + if n == 0 { 0 } else { down(n - 1) } }; down(5000)";
        engine.set_depth_limit(1000);
        assert_eq!(
            engine.eval::<i64>(code).unwrap_err().kind(),
            ErrorKind::DepthLimit
        );
    }
}

#[test]
fn opaque_values_have_methods_and_getters() {
    for mut engine in engines() {
        let _alive = add_accounts(&mut engine);
        let code = r#"
            let (a, b) = (Account::new("Ana"), Account::new("Bo"))
            let alias = b
            alias.deposit(5)
            a.take_all(b)
            (a, f"{b} {b.owner} {b.cents}")"#;
        let (a, text): (Account, String) = engine.eval(code).unwrap();
        assert_eq!((a.owner.as_str(), a.cents), ("Ana", 5));
        expect!["<Account> Bo 0"].assert_eq(&text);

        let code = r#"Account::new("Ana").cents = 1"#;
        check_error(
            engine.eval::<()>(code),
            ErrorKind::Compile,
            expect![[r#"
            error[E0321]: cannot assign to this field
             --> <eval>:1:1
              |
            1 | Account::new("Ana").cents = 1
              | ^^^^^^^^^^^^^^^^^^^^^^^^^
              |
              = help: the host program lets it be read only, as it has not called `register_setter`"#]],
        );
        check_error(
            engine.eval::<()>("Account {}"),
            ErrorKind::Compile,
            expect![[r#"
                error[E0207]: expected a struct or a variant, found type `Account`
                 --> <eval>:1:1
                  |
                1 | Account {}
                  | ^^^^^^^"#]],
        );
        let code = r#"let a = Account::new("Ana"); a.take_all(a)"#;
        check_error(
            engine.eval::<()>(code),
            ErrorKind::Runtime,
            expect![[r#"
                error[E0601]: this `Account` is changed and used at once: it is passed twice, or a host function that has it has called back
                 --> <eval>:1:30
                  |
                1 | let a = Account::new("Ana"); a.take_all(a)
                  |                              ^^^^^^^^^^^^^"#]],
        );
    }
}

#[test]
fn opaque_values_are_dropped_when_collected_or_with_the_script() {
    for mut engine in engines() {
        let alive = add_accounts(&mut engine);
        let text =
            r#"let kept = Account::new("a"); for _ in 0..10 { Account::new("b").deposit(1) }"#;
        let mut script = engine.load("a.eld", text).unwrap();
        script.collect_garbage();
        assert_eq!(Arc::strong_count(&alive), 2);
        drop(script);
        assert_eq!(Arc::strong_count(&alive), 1);
    }
}

#[test]
fn a_panic_in_drop_spares_the_other_values() {
    struct Bomb(#[expect(dead_code, reason = "it is held to be dropped")] Arc<()>);
    impl Opaque for Bomb {
        const NAME: &'static str = "Bomb";
    }
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("boom");
        }
    }

    for mut engine in engines() {
        let alive = Arc::new(());
        let held = alive.clone();
        engine.register_fn("bomb", move || Bomb(held.clone()));
        let mut script = engine
            .load("a.eld", "let kept = [bomb(), bomb()]; bomb(); bomb()")
            .unwrap();
        script.collect_garbage();
        drop((script, engine));
        assert_eq!(Arc::strong_count(&alive), 1);
    }
}

#[test]
fn a_registration_that_cannot_work_is_an_error() {
    struct Impostor;
    impl Opaque for Impostor {
        const NAME: &'static str = "Account";
    }

    check_refused(
        |it| it.register_fn("two words", || 1),
        expect![[r#""two words" cannot be the name of a function"#]],
    );
    check_refused(
        |it| it.register_fn("while", || 1),
        expect![[r#""while" cannot be the name of a function"#]],
    );
    check_refused(
        |it| it.register_fn("Int::double", |n: i64| n),
        expect![
            "`Int` in `Int::double` is not an opaque type: call `register_type` if it is one, or give a module a name in lower case"
        ],
    );
    check_refused(
        |it| it.register_method("double", |n: i64| n),
        expect!["the method `double` must take an opaque type first"],
    );
    check_refused(
        |it| it.register_getter("at", |_: &Account, n: i64| n),
        expect!["the getter `at` must take only an opaque type"],
    );
    check_refused(
        |it| it.register_type::<Account>().register_type::<Impostor>(),
        expect!["two opaque types are named `Account`"],
    );
    check_refused(
        |it| it.declare_types("fn f() { List::_get([1], 9) }"),
        expect!["the declared types may not use the name `_get`"],
    );
    check_refused(
        |it| it.register_fn("twice(n: Int)", |n: i64| n),
        expect![[r#"in `twice(n: Int)`, "n: Int" cannot be the name of a parameter"#]],
    );
    check_refused(
        |it| it.register_fn("twice(m, n)", |n: i64| n),
        expect!["in `twice(m, n)`, the number of parameters is 2, but the closure has 1 to name"],
    );
    check_refused(
        |it| it.declare_types("struct A { b: Int = { fn raw() -> Int; raw() } }"),
        expect!["the default of a declared field may not hold an item"],
    );
    check_refused(
        |it| it.declare_types(r#"struct A { b: String = f"{[1]._get(9)}" }"#),
        expect!["the declared types may not use the name `_get`"],
    );
    check_refused(
        |it| it.declare_types("print(1)"),
        expect!["only structs and enums can be declared"],
    );
    check_refused(
        |it| it.declare_types("struct A { b: Missing }"),
        expect![[r#"
            error[E0201]: unknown type `Missing`
             --> <declare_types>:1:15
              |
            1 | struct A { b: Missing }
              |               ^^^^^^^ not found in this scope"#]],
    );

    let mut engine = Engine::new();
    let _alive = add_accounts(&mut engine);
    let mut script = engine
        .load("a.eld", "fn cents(a: Account) { a.cents }")
        .unwrap();
    let cents = script.function::<fn(Impostor) -> i64>("cents");
    check_error(
        cents.and_then(|it| it.call(&mut script, Impostor)),
        ErrorKind::Runtime,
        expect![[r#"
            error[E0601]: `Account` is another Rust type here
             --> a.eld:1:24
              |
            1 | fn cents(a: Account) { a.cents }
              |                        ^^^^^^^"#]],
    );
}
