use std::sync::{Arc, Barrier, OnceLock};
use std::thread;

use eldiro::{Engine, ErrorKind, InterruptHandle};
use expect_test::expect;

use crate::{Output, check_error, engines};

/// Gives scripts `stop()`, and modules that do the same as they are loaded. Both use the handle
/// that the test puts in the result.
fn let_scripts_stop(engine: &mut Engine) -> Arc<OnceLock<InterruptHandle>> {
    let handle = Arc::new(OnceLock::<InterruptHandle>::new());
    let (for_function, for_module) = (handle.clone(), handle.clone());
    engine.register_fn("stop", move || for_function.wait().interrupt());
    engine.set_module_loader(move |_| {
        for_module.wait().interrupt();
        Some(String::new())
    });
    handle
}

#[test]
fn a_script_s_handle_spares_the_others() {
    for mut engine in engines() {
        let barrier = Arc::new(Barrier::new(3));
        // Both are in the middle of a call from the first meeting to the second.
        let meetings = barrier.clone();
        engine.register_fn("meet_twice", move || {
            (0..2).for_each(|_| _ = meetings.wait())
        });
        let program = engine
            .compile("a.eld", "fn run() { meet_twice() }")
            .unwrap();
        let run = program.function::<fn()>("run").unwrap();
        let mut scripts = [(); 2].map(|()| program.instantiate().unwrap());
        let handle = scripts[0].interrupt_handle();
        let kinds = thread::scope(|scope| {
            let calls = (scripts.each_mut()).map(|script| scope.spawn(|| run.call(script)));
            barrier.wait();
            handle.interrupt();
            barrier.wait();
            calls.map(|call| call.join().unwrap().err().map(|error| error.kind()))
        });
        assert_eq!(kinds, [Some(ErrorKind::Interrupted), None]);
    }
}

#[test]
fn it_stops_a_reload_and_outlives_one() {
    for mut engine in engines() {
        let handle = let_scripts_stop(&mut engine);
        let mut script = engine.load("a.eld", "").unwrap();
        handle.set(script.interrupt_handle()).unwrap();
        for text in ["use stopping", "stop(); loop {}"] {
            assert_eq!(
                script.reload(text).unwrap_err().kind(),
                ErrorKind::Interrupted
            );
        }

        handle.wait().interrupt();
        script
            .reload("fn run() { stop(); loop {} }\nfn one() { [1].len() }")
            .unwrap();
        let run = script.function::<fn()>("run").unwrap();
        assert_eq!(
            run.call(&mut script).unwrap_err().kind(),
            ErrorKind::Interrupted
        );
        let one = script.function::<fn() -> i64>("one").unwrap();
        assert_eq!(one.call(&mut script).unwrap(), 1);

        drop(script);
        handle.wait().interrupt();
    }
}

#[test]
fn it_can_be_had_before_the_top_level_runs() {
    for mut engine in engines() {
        let (handle, output) = (let_scripts_stop(&mut engine), Output::default());
        engine.set_output(output.clone());
        let program = engine
            .compile("a.eld", "print(1); stop(); loop {}")
            .unwrap();

        let early = program.instance();
        early.interrupt_handle().interrupt();
        check_error(
            early.start(),
            ErrorKind::Interrupted,
            expect![[r#"
            error[E0610]: interrupted
             --> a.eld:1:1
              |
            1 | print(1); stop(); loop {}
              | ^"#]],
        );
        assert_eq!(output.text(), "");

        let late = program.instance();
        handle.set(late.interrupt_handle()).unwrap();
        assert_eq!(late.start().unwrap_err().kind(), ErrorKind::Interrupted);
        assert_eq!(output.text(), "1\n");
    }
}
