use std::thread;

use eldiro::{Engine, Error, ErrorKind, Function, InterruptHandle, Script};
use expect_test::expect;

use crate::{Output, check_error, engines};

#[test]
fn variables_are_read_and_set() {
    for engine in engines() {
        let text =
            "let mut rate = 2\nlet mut tags = [\"a\"]\nlet limit = 9\nfn scale(n) { n * rate }";
        let mut script = engine.load("a.eld", text).unwrap();
        let scale = script.function::<fn(i64) -> i64>("scale").unwrap();
        assert_eq!(scale.call(&mut script, 5).unwrap(), 10);

        script.set("rate", 3).unwrap();
        script.set("tags", vec!["b", "c"]).unwrap();
        script.collect_garbage();
        assert_eq!(scale.call(&mut script, 5).unwrap(), 15);
        assert_eq!(script.get::<Vec<String>>("tags").unwrap(), ["b", "c"]);
        assert_eq!(script.get::<i64>("limit").unwrap(), 9);

        check_error(
            script.set("limit", 1),
            ErrorKind::Mismatch,
            expect!["cannot set `limit`, which is not `mut`"],
        );
        check_error(
            script.set("rate", "x"),
            ErrorKind::Mismatch,
            expect!["`rate` is `Int`, but the host asks for `String`"],
        );
        check_error(
            script.get::<i64>("scale"),
            ErrorKind::Mismatch,
            expect!["the script has no top-level variable `scale`"],
        );
    }
}

#[test]
fn a_variable_that_the_script_never_changes_is_no_constant() {
    for engine in engines() {
        let text =
            "let mut on = false\nlet mut xs = [1, 2, 3]\nfn f() { if on { xs[2] } else { 0 } }";
        let mut script = engine.load("a.eld", text).unwrap();
        let f = script.function::<fn() -> i64>("f").unwrap();
        assert_eq!(f.call(&mut script).unwrap(), 0);
        script.set("on", true).unwrap();
        assert_eq!(f.call(&mut script).unwrap(), 3);
        script.set("xs", vec![1]).unwrap();
        assert_eq!(f.call(&mut script).unwrap_err().kind(), ErrorKind::Runtime);
    }
}

#[test]
fn a_function_follows_a_reload() {
    for engine in engines() {
        let mut script = engine.load("a.eld", "fn f() { 1 }").unwrap();
        let f = script.function::<fn() -> i64>("f").unwrap();
        script.reload("let two = 2\nfn f() { two }").unwrap();
        assert_eq!(f.call(&mut script).unwrap(), 2);
    }
}

#[test]
fn a_failed_reload_leaves_the_old_script() {
    for engine in engines() {
        let mut script = engine
            .load("a.eld", "let mut n = 0\nfn next() { n += 1; n }")
            .unwrap();
        let next = script.function::<fn() -> i64>("next").unwrap();
        let attempts = [
            ("fn next() { 1 + }", ErrorKind::Compile),
            ("fn other() { 1 }", ErrorKind::Mismatch),
            ("fn next() { 1.0 }", ErrorKind::Mismatch),
            ("fn next() { 1 }\nassert(false)", ErrorKind::Runtime),
        ];
        for ((text, kind), count) in attempts.into_iter().zip(1..) {
            assert_eq!(script.reload(text).unwrap_err().kind(), kind);
            assert_eq!(next.call(&mut script).unwrap(), count);
        }
    }
}

#[test]
fn a_compile_error_has_codes_and_ranges() {
    let text = "let é = 1\nprint(é + 2.5)";
    let error = Engine::new().load("sum.eld", text).unwrap_err();
    let [diagnostic] = error.diagnostics() else {
        panic!("{error}")
    };
    expect!["sum.eld:2:7: E0301: cannot add `Int` and `Float`"].assert_eq(&diagnostic.to_string());
    assert_eq!(&text[diagnostic.location().range()], "é");
    check_error(
        Err::<(), _>(error),
        ErrorKind::Compile,
        expect![[r#"
            error[E0301]: cannot add `Int` and `Float`
             --> sum.eld:2:7
              |
            1 | let é = 1
              |         - the `Int` comes from here
            2 | print(é + 2.5)
              |       ^   --- this is a `Float`
              |       |
              |       this is an `Int`
              |
              = help: write `é as Float`"#]],
    );
}

#[test]
fn a_run_time_error_has_a_trace() {
    for engine in engines() {
        let text = "fn share(n, by) { n / by }\nfn down(n) { if n == 0 { share(1, n) } else { 1 + down(n - 1) } }\ndown(3)";
        let error = engine.load("a.eld", text).unwrap_err();
        let frames = error.trace().iter();
        let frames =
            frames.map(|it| format!("{:?} {} ×{}\n", it.function(), it.location(), it.repeats()));
        expect![[r#"
            Some("share") a.eld:1:19 ×1
            Some("down") a.eld:2:26 ×1
            Some("down") a.eld:2:51 ×3
            None a.eld:3:1 ×1
        "#]]
        .assert_eq(&frames.collect::<String>());
        check_error(
            Err::<(), _>(error),
            ErrorKind::Runtime,
            expect![[r#"
            error[E0603]: division by zero
             --> a.eld:1:19
              |
            1 | fn share(n, by) { n / by }
              |                   ^^^^^^
              |
              = note: call trace, innermost first:
                        at a.eld:1:19, in `share`
                        at a.eld:2:26, in `down`
                        at a.eld:2:51, in `down` (3 times)
                        at a.eld:3:1"#]],
        );
    }
}

#[test]
fn warnings_are_kept() {
    let script = Engine::new()
        .load("a.eld", "fn f() { let unused = 1 }")
        .unwrap();
    let [warning] = script.warnings() else {
        panic!()
    };
    assert!(!warning.is_error());
    expect!["a.eld:1:14: W0201: unused variable `unused`"].assert_eq(&warning.to_string());
}

#[test]
fn a_top_level_variable_may_be_there_for_the_host_alone() {
    let script = Engine::new().load("a.eld", "let port = 80").unwrap();
    assert_eq!(script.warnings(), []);
}

#[test]
fn a_saved_file_works_as_it_is() {
    let text = "\u{feff}fn f() {\r\n\t\"\"\"\r\n\té\r\n\tb\r\n\t\"\"\"\r\n}";
    let mut script = Engine::new().load("a.eld", text).unwrap();
    let f = script.function::<fn() -> String>("f").unwrap();
    assert_eq!(f.call(&mut script).unwrap(), "é\nb");
}

#[test]
fn output_goes_to_the_writers() {
    for mut engine in engines() {
        let (out, err) = (Output::default(), Output::default());
        engine.set_output(out.clone()).set_error_output(err.clone());
        engine
            .eval::<()>("print(1); eprint(2); print([3]); assert(false)")
            .unwrap_err();
        assert_eq!(
            (out.text().as_str(), err.text().as_str()),
            ("1\n[3]\n", "2\n")
        );
    }
}

#[test]
fn a_writer_that_fails_stops_the_script() {
    for mut engine in engines() {
        engine.set_output(std::io::Cursor::new([0; 4]));
        check_error(
            engine.eval::<()>("loop { print(1) }"),
            ErrorKind::Runtime,
            expect!["cannot write the script's output: failed to write whole buffer"],
        );
    }
}

#[test]
fn scripts_are_independent_and_move_between_threads() {
    fn is_send<T: Send + 'static>() {}
    fn is_shared<T: Send + Sync + 'static>() {}
    is_send::<Script>();
    is_shared::<(Engine, Error, InterruptHandle, Function<fn()>)>();

    for engine in engines() {
        let threads = [1, 2].map(|step| {
            let text = "let mut n = 0\nfn add(step) { n += step; n }";
            let mut script = engine.load("a.eld", text).unwrap();
            let add = script.function::<fn(i64) -> i64>("add").unwrap();
            add.call(&mut script, step).unwrap();
            thread::spawn(move || add.call(&mut script, step).unwrap())
        });
        assert_eq!(threads.map(|it| it.join().unwrap()), [2, 4]);
    }
}
