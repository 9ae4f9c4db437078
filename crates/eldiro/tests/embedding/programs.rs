use std::sync::Barrier;
use std::thread;

use eldiro::{Error, ErrorKind, Function, Program, Run, Script, ScriptBuilder};
use expect_test::expect;

use crate::{Output, check_error, engines};

const COUNTER: &str = r#"
print("started")
let mut total = 0
let names: List<String> = []
fn add(n: Int) -> Int { total += n; names.push(f"{n}"); total }
fn pair(x) { (x, [x]) }
"#;

#[test]
fn what_may_move_between_threads_does() {
    fn shared<T: Send + Sync>() {}
    fn sent<T: Send>() {}
    fn unwind_safe<T: std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    shared::<(Program, Function<fn(i64) -> i64>, Error)>();
    sent::<(Script, ScriptBuilder, Run<i64>)>();
    unwind_safe::<(Function<fn()>, Error)>();
}

#[test]
fn compiling_runs_nothing_and_each_script_has_its_own_state() {
    for mut engine in engines() {
        let output = Output::default();
        engine.set_output(output.clone());
        let program = engine.compile("counter.eld", COUNTER).unwrap();
        assert_eq!(output.text(), "");
        let add = program.function::<fn(i64) -> i64>("add").unwrap();
        let mut scripts = [(); 2].map(|()| program.instantiate().unwrap());
        assert_eq!(output.text(), "started\nstarted\n");
        drop((program, engine));
        assert_eq!(add.call(&mut scripts[0], 2).unwrap(), 2);
        assert_eq!(add.call(&mut scripts[1], 5).unwrap(), 5);
        assert_eq!(add.call(&mut scripts[0], 1).unwrap(), 3);
        assert_eq!(scripts[1].get::<Vec<String>>("names").unwrap(), ["5"]);
    }
}

#[test]
fn a_program_grows_while_its_scripts_run_on_other_threads() {
    macro_rules! try_pairs {
        ($program:ident, $script:ident: $($ty:ty = $value:expr),*) => {$(
            let pair = $program.function::<fn($ty) -> ($ty, Vec<$ty>)>("pair").unwrap();
            assert_eq!(pair.call(&mut $script, $value).unwrap(), ($value, vec![$value]));
        )*};
    }
    for mut engine in engines() {
        engine
            .set_output(Output::default())
            .set_collect_always(true);
        let (program, barrier) = (
            engine.compile("counter.eld", COUNTER).unwrap(),
            Barrier::new(4),
        );
        thread::scope(|scope| {
            for step in 1..=4 {
                let (program, barrier) = (&program, &barrier);
                scope.spawn(move || {
                    let mut script = program.instantiate().unwrap();
                    let add = script.function::<fn(i64) -> i64>("add").unwrap();
                    barrier.wait();
                    for round in 0..4 {
                        match (round + step) % 4 {
                            0 => {
                                try_pairs!(program, script: i64 = 1, f64 = 0.5);
                            }
                            1 => {
                                try_pairs!(program, script: String = "a".to_owned());
                            }
                            2 => {
                                try_pairs!(program, script: (bool, char) = (true, 'x'));
                            }
                            _ => {
                                try_pairs!(program, script: Option<Vec<i64>> = Some(vec![3]));
                            }
                        }
                        assert_eq!(add.call(&mut script, step).unwrap(), step * (round + 1));
                    }
                });
            }
        });
    }
}

#[test]
fn a_function_of_a_program_fits_only_its_scripts() {
    for engine in engines() {
        let text = "fn one() -> Int { 1 }";
        let program = engine.compile("a.eld", text).unwrap();
        let one = program.function::<fn() -> i64>("one").unwrap();
        let mut reloaded = program.instantiate().unwrap();
        reloaded.reload(text).unwrap();
        for mut script in [engine.load("b.eld", text).unwrap(), reloaded] {
            check_error(
                one.call(&mut script),
                ErrorKind::Mismatch,
                expect!["the function is another program's, or the script has been reloaded"],
            );
        }
    }
}

#[test]
fn a_failing_top_level_gives_no_script() {
    for engine in engines() {
        let program = engine
            .compile("a.eld", "let xs = [1]\nlet x = xs[2]")
            .unwrap();
        check_error(
            program.instantiate(),
            ErrorKind::Runtime,
            expect![[r#"
            error[E0605]: index 2 is out of range for a list of length 1
             --> a.eld:2:9
              |
            2 | let x = xs[2]
              |         ^^^^^
              |
              = help: `get` gives `None` for an index that is out of range"#]],
        );
    }
}

#[test]
fn a_missing_name_is_told_from_a_mistyped_one() {
    let mut script = eldiro::Engine::new()
        .load("a.eld", "let x = 1; fn f() {}")
        .unwrap();
    let errors = [
        script.function::<fn()>("g").unwrap_err(),
        script.get::<i64>("y").unwrap_err(),
        script.function::<fn(i64)>("f").unwrap_err(),
        script.function::<fn()>("x").unwrap_err(),
        script.get::<bool>("x").unwrap_err(),
    ];
    assert!(errors.iter().all(|it| it.kind() == ErrorKind::Mismatch));
    assert_eq!(
        errors.map(|it| it.is_missing()),
        [true, true, false, false, false]
    );
}

#[test]
fn only_a_function_that_is_still_held_must_survive_a_reload() {
    for engine in engines() {
        let mut script = engine.load("a.eld", "fn f() { 1 }; fn g() { 2 }").unwrap();
        let f = script.function::<fn() -> i64>("f").unwrap();
        let (g, clone) = (script.function::<fn() -> i64>("g").unwrap(), f.clone());
        drop(f);
        assert!(script.reload("fn g() { 3 }").unwrap_err().is_missing());
        drop(clone);
        script.reload("fn g() { 3 }; fn h() { 4 }").unwrap();
        let h = script.function::<fn() -> i64>("h").unwrap();
        assert_eq!([g, h].map(|it| it.call(&mut script).unwrap()), [3, 4]);
    }
}
