mod compiling;
mod fuel;
mod interrupts;

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use eldiro::{Engine, Error, ErrorKind};
use expect_test::expect;

use crate::{check_error, engines};

const MIB: usize = 1 << 20;

/// Runs code on the third line of a script, which must work afterwards.
#[track_caller]
fn run(engine: &Engine, code: &str) -> Result<(), Error> {
    let text = format!(
        "use std::{{json, regex::Regex, time}}\nfn run() {{\n{code};\n}}\nfn ok(n: Int) {{ \"ab\".repeat(n).len() }}"
    );
    let mut script = engine.load("a.eld", &text).unwrap();
    let result = script.function::<fn()>("run").unwrap().call(&mut script);
    if script.fuel().is_some() {
        script.set_fuel(10_000).unwrap();
    }
    let ok = script.function::<fn(i64) -> i64>("ok").unwrap();
    assert_eq!(ok.call(&mut script, 1000).unwrap(), 2000);
    result
}

#[track_caller]
fn check_stopped(engine: &Engine, kind: ErrorKind, code: &str) {
    let error = run(engine, code).expect_err(code);
    assert_eq!(error.kind(), kind, "{code}\n{error}");
    assert_eq!(
        error.diagnostics()[0].location().line(),
        3,
        "{code}\n{error}"
    );
}

#[test]
fn memory() {
    for mut engine in engines() {
        engine.set_memory_limit(MIB);
        check_error(
            run(&engine, r#""x".repeat(1 << 50)"#),
            ErrorKind::MemoryLimit,
            expect![[r#"
                error[E0608]: out of memory: the limit of 1 MiB was reached
                 --> a.eld:3:1
                  |
                3 | "x".repeat(1 << 50);
                  | ^^^^^^^^^^^^^^^^^^^"#]],
        );
        for code in [
            "let xs = []; loop { xs.push(1) }",
            "let xs = []; loop { xs.push([1]) }",
            "let m = [:]; loop { m[m.len()] = 1 }",
            r#"let mut s = "x"; loop { s += s }"#,
            "let mut f = || 0; loop { let g = f; f = || g() + 1 }",
            "print(List::filled(1 << 40, 0).len())",
            "print((0..1 << 40).to_list().len())",
            r#"let width = 1 << 40; print(f"{1:>width$}")"#,
            r#"let s = "x".repeat(100_000); s.replace("x", s)"#,
            r#"let s = "x".repeat(100_000); List::filled(10_000, s).join("")"#,
            r#"let s = "x".repeat(100_000); Regex::new("x").unwrap().replace_all(s, s)"#,
            r#"let _ = json::parse("[" + "[],".repeat(100_000) + "0]")"#,
        ] {
            check_stopped(&engine, ErrorKind::MemoryLimit, code);
        }
    }
}

#[test]
fn garbage_does_not_count() {
    for mut engine in engines() {
        engine
            .set_memory_limit(MIB)
            .register_fn("page", || "x".repeat(100_000));
        run(
            &engine,
            r#"for _ in 0..100 { assert(page() == "x".repeat(100_000)) }"#,
        )
        .unwrap();

        let mut script = engine
            .load("a.eld", "fn len(s: String) { s.len() }")
            .unwrap();
        let len = script.function::<fn(String) -> usize>("len").unwrap();
        for _ in 0..100 {
            assert_eq!(len.call(&mut script, "x".repeat(400_000)).unwrap(), 400_000);
        }
    }
}

#[test]
fn memory_covers_values_that_cross() {
    for mut engine in engines() {
        engine
            .set_memory_limit(MIB)
            .register_fn("huge", || "x".repeat(2 * MIB));
        check_stopped(&engine, ErrorKind::MemoryLimit, "huge()");

        let shared = r#"let s = "x".repeat(100_000); List::filled(10_000, s)"#;
        check_error(
            engine.eval::<Vec<String>>(shared),
            ErrorKind::MemoryLimit,
            expect!["out of memory: the limit of 1 MiB was reached"],
        );

        let mut script = engine.load("a.eld", r#"let mut name = "a""#).unwrap();
        assert_eq!(
            script.set("name", "x".repeat(2 * MIB)).unwrap_err().kind(),
            ErrorKind::MemoryLimit
        );
        assert_eq!(script.get::<String>("name").unwrap(), "a");
    }
}

#[test]
fn time() {
    for mut engine in engines() {
        // Long enough for the calls that must succeed, on a busy machine.
        engine.set_time_limit(Duration::from_millis(500));
        check_error(
            run(&engine, "loop {}"),
            ErrorKind::TimeLimit,
            expect![[r#"
            error[E0609]: timed out: the time limit of 500ms was reached
             --> a.eld:3:1
              |
            3 | loop {};
              | ^^^^^^^"#]],
        );
        for code in [
            "fn fib(n: Int) -> Int { if n < 2 { n } else { fib(n - 1) + fib(n - 2) } }; print(fib(90))",
            "time::sleep(3600.0)",
            r#"let s = "x".repeat(1 << 22); loop { assert(!s.contains("y")) }"#,
        ] {
            check_stopped(&engine, ErrorKind::TimeLimit, code);
        }
    }
}

#[test]
fn depth() {
    let down = "fn down(n: Int) -> Int { if n == 0 { 0 } else { down(n - 1) ^ n } }";
    for mut engine in engines() {
        run(&engine, &format!("{down}; down(100_000)")).unwrap();
        engine.set_depth_limit(100);
        run(&engine, &format!("{down}; assert_eq(down(90), 91)")).unwrap();
        check_stopped(
            &engine,
            ErrorKind::DepthLimit,
            &format!("{down}; print(down(10_000))"),
        );
    }
}

#[test]
fn another_thread_interrupts() {
    for mut engine in engines() {
        let (started, is_started) = mpsc::channel();
        engine.register_fn("started", move || started.send(()).unwrap());
        let handle = engine.interrupt_handle();
        handle.interrupt();
        let stopper =
            thread::spawn(move || is_started.iter().take(2).for_each(|()| handle.interrupt()));
        check_stopped(&engine, ErrorKind::Interrupted, "started(); loop {}");
        check_stopped(
            &engine,
            ErrorKind::Interrupted,
            "started(); time::sleep(3600.0)",
        );
        stopper.join().unwrap();
    }
}

#[test]
fn an_interrupt_stops_compiling() {
    for mut engine in engines() {
        // The loader is asked in the middle of compiling.
        let handle = engine.interrupt_handle();
        engine.set_module_loader(move |_| {
            handle.interrupt();
            Some("pub fn f() -> Int { 1 }".to_owned())
        });
        check_error(
            engine.load("a.eld", "use m\nprint(m::f())"),
            ErrorKind::Interrupted,
            expect![[r#"
                error[E0610]: interrupted
                 --> a.eld:1:1
                  |
                1 | use m
                  | ^
                  |
                  = note: this happened while the code was being compiled, so none of it has run"#]],
        );
        assert_eq!(engine.eval::<i64>("6 * 7").unwrap(), 42);
    }
}

#[test]
fn an_interrupt_between_calls_stops_none() {
    for engine in engines() {
        let mut script = engine
            .load("a.eld", "fn len(s: String) { s.trim().len() }")
            .unwrap();
        let len = script.function::<fn(String) -> usize>("len").unwrap();
        engine.interrupt_handle().interrupt();
        assert_eq!(len.call(&mut script, "x".repeat(MIB)).unwrap(), MIB);
    }
}

#[test]
fn a_writer_that_asks_to_be_tried_again_can_be_stopped() {
    struct Blocked(eldiro::InterruptHandle);

    impl std::io::Write for Blocked {
        fn write(&mut self, _: &[u8]) -> std::io::Result<usize> {
            self.0.interrupt();
            Err(std::io::ErrorKind::Interrupted.into())
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }

    for mut engine in engines() {
        engine.set_output(Blocked(engine.interrupt_handle()));
        check_stopped(&engine, ErrorKind::Interrupted, "print(1)");
    }
}

#[test]
fn a_host_function_has_the_stack_of_its_thread() {
    fn recurse(levels: usize) -> usize {
        let frame = std::hint::black_box([1_u8; 64 << 10]);
        match levels {
            0 => 0,
            _ => recurse(levels - 1) + usize::from(std::hint::black_box(&frame)[0]),
        }
    }

    let run = || {
        for mut engine in engines() {
            // The limit also makes the JIT's own stack small.
            engine.set_memory_limit(MIB).register_fn("recurse", recurse);
            assert_eq!(engine.eval::<usize>("recurse(100)").unwrap(), 100);
        }
    };
    let thread = thread::Builder::new().stack_size(64 * MIB).spawn(run);
    thread.unwrap().join().unwrap();
}
