use std::sync::{Arc, Mutex};

use eldiro::{ErrorKind, Function};
use expect_test::expect;

use crate::{check_error, engines};

#[test]
fn a_generic_function_is_compiled_for_each_signature() {
    for engine in engines() {
        let mut script = engine.load("a.eld", "fn add(a, b) { a + b }").unwrap();
        let ints = script.function::<fn(i64, i64) -> i64>("add").unwrap();
        let texts = script
            .function::<fn(String, String) -> String>("add")
            .unwrap();
        assert_eq!(ints.call(&mut script, 1, 2).unwrap(), 3);
        assert_eq!(
            texts.call(&mut script, "a".into(), "b".into()).unwrap(),
            "ab"
        );

        check_error(
            script.function::<fn(bool, bool) -> bool>("add"),
            ErrorKind::Mismatch,
            expect![
                "`add` is `fn<A: Add>(A, A) -> A`, but the host asks for `fn(Bool, Bool) -> Bool`"
            ],
        );
        check_error(
            script.function::<fn(i64, f64) -> i64>("add"),
            ErrorKind::Mismatch,
            expect![
                "`add` is `fn<A: Add>(A, A) -> A`, but the host asks for `fn(Int, Float) -> Int`"
            ],
        );
        check_error(
            script.function::<fn(i64) -> i64>("add"),
            ErrorKind::Mismatch,
            expect!["`add` is `fn<A: Add>(A, A) -> A`, but the host asks for `fn(Int) -> Int`"],
        );
        check_error(
            script.function::<fn()>("sub"),
            ErrorKind::Mismatch,
            expect!["the script has no function `sub`"],
        );
    }
}

#[test]
fn a_script_is_usable_after_a_failed_call() {
    for engine in engines() {
        let mut script = engine
            .load("a.eld", "fn at(i: Int) -> Int { [1, 2][i] }")
            .unwrap();
        let at = script.function::<fn(i64) -> i64>("at").unwrap();
        check_error(
            at.call(&mut script, 2),
            ErrorKind::Runtime,
            expect![[r#"
            error[E0605]: index 2 is out of range for a list of length 2
             --> a.eld:1:24
              |
            1 | fn at(i: Int) -> Int { [1, 2][i] }
              |                        ^^^^^^^^^
              |
              = help: `get` gives `None` for an index that is out of range"#]],
        );
        assert_eq!(at.call(&mut script, 1).unwrap(), 2);
    }
}

#[test]
fn a_closure_is_kept_and_called_later() {
    for engine in engines() {
        let text =
            r#"fn log(prefix: String) { let mut text = prefix; |s: String| { text += s; text } }"#;
        let mut script = engine.load("a.eld", text).unwrap();
        let log = script
            .function::<fn(String) -> Function<fn(String) -> String>>("log")
            .unwrap();
        let [a, b] = ["a", "b"].map(|it| log.call(&mut script, it.into()).unwrap());
        a.call(&mut script, "1".into()).unwrap();
        script.collect_garbage();
        assert_eq!(b.call(&mut script, "2".into()).unwrap(), "b2");
        assert_eq!(a.call(&mut script, "3".into()).unwrap(), "a13");
    }
}

#[test]
fn a_host_function_keeps_a_callback() {
    for mut engine in engines() {
        let handlers = Arc::new(Mutex::new(Vec::new()));
        let kept = handlers.clone();
        engine.register_fn("on_tick", move |it: Function<fn(i64) -> i64>| {
            kept.lock().unwrap().push(it)
        });
        let text = "fn negate(n: Int) { -n }\non_tick(negate)\nfor k in 1..3 { let xs = [k]; on_tick(|n| n * xs[0]) }";
        let mut script = engine.load("a.eld", text).unwrap();
        script.collect_garbage();
        let handlers = handlers.lock().unwrap();
        let answers = handlers.iter().map(|it| it.call(&mut script, 7).unwrap());
        assert_eq!(answers.collect::<Vec<_>>(), [-7, 7, 14]);
    }
}

#[test]
fn a_handle_works_only_on_its_own_script() {
    for engine in engines() {
        let text = "let xs = [1]\nfn f() { xs[0] }\nlet g = || xs[0]";
        let [mut own, mut other] = [0, 1].map(|_| engine.load("a.eld", text).unwrap());
        let named = own.function::<fn() -> i64>("f").unwrap();
        let closure = own.get::<Function<fn() -> i64>>("g").unwrap();
        other.function::<fn() -> i64>("f").unwrap();
        check_error(
            named.call(&mut other),
            ErrorKind::Mismatch,
            expect!["the function is another script's"],
        );
        check_error(
            closure.call(&mut other),
            ErrorKind::Mismatch,
            expect!["the closure is another script's, or from before a reload"],
        );

        assert_eq!(closure.call(&mut own).unwrap(), 1);
        own.reload(text).unwrap();
        assert_eq!(
            closure.call(&mut own).unwrap_err().kind(),
            ErrorKind::Mismatch
        );
    }
}

#[test]
fn handles_outlive_their_script_and_engine() {
    for engine in engines() {
        let mut script = engine.load("a.eld", "fn f() { 1 }").unwrap();
        let named = script.function::<fn() -> i64>("f").unwrap();
        let closure = engine
            .eval::<Function<fn() -> i64>>("let xs = [1]; || xs[0]")
            .unwrap();
        let interrupt = engine.interrupt_handle();
        drop(engine);
        assert_eq!(named.call(&mut script).unwrap(), 1);
        drop(script);

        interrupt.interrupt();
        let mut later = eldiro::Engine::new().load("a.eld", "fn f() { 2 }").unwrap();
        for handle in [named, closure] {
            assert_eq!(
                handle.call(&mut later).unwrap_err().kind(),
                ErrorKind::Mismatch
            );
        }
    }
}
