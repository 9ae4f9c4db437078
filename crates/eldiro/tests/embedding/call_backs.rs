use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use eldiro::{Caller, Engine, Error, ErrorKind, Function, Serde};
use expect_test::expect;

use crate::{check_error, collecting_engines, engines};

type Step = Function<fn(i64) -> i64>;

const NESTING: &str = "
fn nest(n: Int) -> Int {
    let mine = [n.to_string()]
    let below = if n == 0 { 0 } else { apply(nest, n - 1) }
    below + mine[0].len()
}";

fn with_apply(mut engine: Engine) -> Engine {
    engine
        .register_fn("apply", |caller: &mut Caller, f: Step, n: i64| {
            f.call_back(caller, n)
        })
        .register_fn("attempt", |f: Step, n: i64, caller: &mut Caller| {
            f.call_back(caller, n).ok()
        });
    engine
}

#[test]
fn a_closure_is_called_while_its_script_runs() {
    for mut engine in collecting_engines() {
        engine.register_fn(
            "each_word",
            |caller: &mut Caller, text: &str, f: Function<fn(&str) -> String>| {
                let words = text.split(' ').map(|word| f.call_back(caller, word));
                words.collect::<Result<Vec<_>, _>>()
            },
        );
        let code = r#"
            let mut seen = ""
            let all = each_word("ab cd " + "ef", |word| { seen += word; word.repeat(2) + seen })
            all.join(",")"#;
        assert_eq!(
            engine.eval::<String>(code).unwrap(),
            "ababab,cdcdabcd,efefabcdef"
        );
    }
}

#[test]
fn calls_back_nest_deeply() {
    for engine in collecting_engines().map(with_apply) {
        assert_eq!(
            engine.eval::<i64>(&format!("{NESTING}\nnest(30)")).unwrap(),
            52
        );
    }
    for engine in engines().map(with_apply) {
        assert_eq!(
            engine
                .eval::<i64>(&format!("{NESTING}\nnest(9999)"))
                .unwrap(),
            38_890
        );
    }
}

#[test]
fn endless_calls_back_meet_the_limits() {
    let limits: [fn(&mut Engine) -> &mut Engine; 3] = [
        |it| it,
        |it| it.set_depth_limit(20),
        |it| it.set_memory_limit(4 << 20),
    ];
    for limit in limits {
        for mut engine in engines().map(with_apply) {
            let mut script = limit(&mut engine).load("nest.eld", NESTING).unwrap();
            let nest = script.function::<fn(i64) -> i64>("nest").unwrap();
            assert_eq!(
                nest.call(&mut script, -1).unwrap_err().kind(),
                ErrorKind::DepthLimit
            );
            assert_eq!(nest.call(&mut script, 3).unwrap(), 4);
        }
    }
}

#[test]
fn a_failure_is_traced_through_the_host() {
    let code = "fn divide(n: Int) -> Int { 10 / n }\nfn outer() -> Int { apply(|n| divide(n), 0) }\nouter()";
    for engine in engines().map(with_apply) {
        check_error(
            engine.eval::<i64>(code),
            ErrorKind::Runtime,
            expect![[r#"
            error[E0603]: division by zero
             --> <eval>:1:28
              |
            1 | fn divide(n: Int) -> Int { 10 / n }
              |                            ^^^^^^
              |
              = note: call trace, innermost first:
                        at <eval>:1:28, in `divide`
                        at <eval>:2:31, in `outer::closure`
                        at <eval>:2:21, in `outer`
                        at <eval>:3:1"#]],
        );
    }
}

#[test]
fn a_host_may_handle_a_failure_but_not_a_limit() {
    for mut engine in engines().map(with_apply) {
        let code = "[attempt(|n| 10 / n, 0), attempt(|n| 10 / n, 5)]";
        assert_eq!(
            engine.eval::<Vec<Option<i64>>>(code).unwrap(),
            [None, Some(2)]
        );
        engine.set_time_limit(Duration::from_millis(30));
        let error = engine
            .eval::<()>("loop { attempt(|n| loop {}, 0) }")
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TimeLimit);
    }
}

#[test]
fn a_panic_after_a_call_back_stops_only_the_run() {
    for mut engine in collecting_engines().map(with_apply) {
        engine.register_fn("odd", |caller: &mut Caller, f: Step| {
            let n = f.call_back(caller, 1).unwrap();
            assert!(n % 2 == 1, "{n} is even");
        });
        let mut script = engine
            .load(
                "a.eld",
                "fn f(k: Int) { apply(|n| { odd(|m| m * k); n }, 4) }",
            )
            .unwrap();
        let f = script.function::<fn(i64) -> i64>("f").unwrap();
        assert!(
            f.call(&mut script, 2)
                .unwrap_err()
                .to_string()
                .contains("2 is even")
        );
        assert_eq!(f.call(&mut script, 3).unwrap(), 4);
    }
}

#[test]
fn a_hosts_own_error_comes_out_by_downcast() {
    #[derive(Debug, PartialEq)]
    struct Refused(i64);

    impl fmt::Display for Refused {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "refused with {}", self.0)
        }
    }

    impl std::error::Error for Refused {}

    for mut engine in engines().map(with_apply) {
        engine.register_fn("refuse", |code: i64| {
            Err::<i64, _>(Error::wrap(Refused(code)))
        });
        for code in ["refuse(7)", "apply(|n| apply(refuse, n), 7)"] {
            let error = engine.eval::<i64>(code).unwrap_err();
            assert_eq!(error.downcast_ref(), Some(&Refused(7)));
            assert_eq!(error.diagnostics()[0].message(), "refused with 7");
            assert!(error.downcast_ref::<fmt::Error>().is_none());
        }
    }
}

#[test]
fn a_function_is_handed_back() {
    let text = "
        let mut current = |n: Int| n
        fn adder(k: Int) -> fn(Int) -> Int { let held = [k]; |n| n + held[0] }
        fn double(n: Int) -> Int { 2 * n }
        fn run(f: fn(Int) -> Int) -> Int { current(either(false, current, f)(10)) }";
    for mut engine in collecting_engines() {
        engine.register_fn(
            "either",
            |is_first: bool, a: Step, b: Step| if is_first { a } else { b },
        );
        let program = engine.compile("a.eld", text).unwrap();
        let mut script = program.instantiate().unwrap();
        let run = script.function::<fn(Step) -> i64>("run").unwrap();
        let add_three = script
            .function::<fn(i64) -> Step>("adder")
            .unwrap()
            .call(&mut script, 3)
            .unwrap();
        assert_eq!(run.call(&mut script, add_three.clone()).unwrap(), 13);
        let double: Step = script.function("double").unwrap();
        script.set("current", double.clone()).unwrap();
        assert_eq!(
            run.call(&mut script, program.function("double").unwrap())
                .unwrap(),
            40
        );

        let mut other = program.instantiate().unwrap();
        check_error(
            other.set("current", add_three),
            ErrorKind::Mismatch,
            expect!["the closure is another script's, or from before a reload"],
        );
        check_error(
            other.set("current", double),
            ErrorKind::Mismatch,
            expect!["the function is another script's"],
        );
    }
}

#[test]
fn a_function_of_one_serde_type_is_not_taken_for_another() {
    type Reader = Function<fn(Serde<std::collections::BTreeMap<String, i64>>) -> i64>;
    let text = "
        struct A { x: Int }
        struct B { x: Int, y: Int = 2 }
        let of_a = |a: A| a.x
        let mut of_b = |b: B| b.y";
    let mut script = Engine::new().load("a.eld", text).unwrap();
    let of_a: Reader = script.get("of_a").unwrap();
    check_error(
        script.set("of_b", of_a),
        ErrorKind::Mismatch,
        expect!["the function is `fn(A) -> Int`, but the script wants `fn(B) -> Int`"],
    );
}

#[test]
fn a_named_function_is_called_back_only_once_the_top_level_has_run() {
    let text = "let first = hook(1)\nlet table = [10, 20]\nfn look(n: Int) -> Int { table[n] }\nfn later() { hook(1) }";
    for mut engine in engines() {
        let hook = Arc::new(Mutex::new(None::<Step>));
        let shared = hook.clone();
        engine.register_fn("hook", move |caller: &mut Caller, n: i64| {
            let function = shared.lock().unwrap().clone();
            function.map_or(Ok(0), |it| it.call_back(caller, n))
        });
        let program = engine.compile("a.eld", text).unwrap();
        let mut script = program.instantiate().unwrap();
        let later = script.function::<fn() -> i64>("later").unwrap();
        *hook.lock().unwrap() = Some(program.function("look").unwrap());
        assert_eq!(later.call(&mut script).unwrap(), 20);
        check_error(
            program.instantiate(),
            ErrorKind::Runtime,
            expect![[r#"
            error[E0601]: a function cannot be used by its name until the script's top level has run
             --> a.eld:1:13
              |
            1 | let first = hook(1)
              |             ^^^^^^^"#]],
        );
        *hook.lock().unwrap() = Some(script.function("look").unwrap());
        assert_eq!(later.call(&mut script).unwrap(), 20);
        assert_eq!(script.reload(text).unwrap_err().kind(), ErrorKind::Runtime);
    }
}

#[test]
fn each_level_of_a_large_program_takes_more_of_the_limit() {
    let levels = |functions: usize| {
        let mut engine = with_apply(Engine::new());
        engine
            .set_memory_limit(4 << 20)
            .set_backend(eldiro::Backend::Vm);
        let closures = "|| 0, ".repeat(functions);
        let text = format!(
            "let all = [{closures}]; let mut level = 0; fn down(n: Int) -> Int {{ level = n; apply(down, n + 1) }}"
        );
        let mut script = engine.load("down.eld", &text).unwrap();
        let down = script.function::<fn(i64) -> i64>("down").unwrap();
        assert_eq!(
            down.call(&mut script, 0).unwrap_err().kind(),
            ErrorKind::DepthLimit
        );
        script.get::<i64>("level").unwrap()
    };
    assert!(levels(1) > 240 && levels(1024) < 130);
}
