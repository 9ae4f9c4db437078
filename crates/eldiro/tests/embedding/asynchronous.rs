use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};
use std::thread;
use std::time::Duration;

use eldiro::{Engine, Error, ErrorKind, Script, Suspend};
use expect_test::expect;

use crate::lending::{World, with_world};
use crate::{check_error, collecting_engines, engines};

/// Is pending once.
async fn pause() {
    let mut is_ready = false;
    let poll = |_: &mut Context<'_>| match std::mem::replace(&mut is_ready, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    };
    std::future::poll_fn(poll).await;
}

fn poll<F: Future>(future: Pin<&mut F>) -> Poll<F::Output> {
    future.poll(&mut Context::from_waker(Waker::noop()))
}

/// Each poll is on a new thread.
fn block_on<F: Future<Output: Send> + Send>(future: F) -> F::Output {
    let mut future = pin!(future);
    loop {
        let future = future.as_mut();
        if let Poll::Ready(output) = thread::scope(|it| it.spawn(|| poll(future)).join().unwrap()) {
            return output;
        }
    }
}

async fn fetch(key: String) -> Result<Vec<String>, Error> {
    pause().await;
    assert!(key != "bomb", "it went off");
    let count = key.parse::<usize>().map_err(Error::wrap)?;
    Ok(vec![key; count])
}

fn with_futures(engine: Engine) -> Engine {
    let mut engine = with_world(engine);
    engine
        .register_async_fn("fetch(key)", fetch)
        .register_async_fn("ready", || async { 1 })
        .register_async_method("count", |world: &World| {
            let count = world.log.len();
            async move {
                pause().await;
                count
            }
        })
        .register_fn("wait", || Suspend::<()>::park(()));
    engine
}

fn scripts(text: &str) -> [Script; 2] {
    collecting_engines().map(|engine| with_futures(engine).load("async.eld", text).unwrap())
}

#[test]
fn a_script_awaits_with_what_it_was_lent() {
    let text = r#"
        fn gather(world: World, keys: List<String>) -> Int {
            for key in keys { world.note(fetch(key).join("+")) }
            world.count() + ready()
        }"#;
    for mut script in scripts(text) {
        let gather = script
            .function::<fn(&mut World, Vec<&'static str>) -> i64>("gather")
            .unwrap();
        let mut world = World::default();
        let future = gather.call_async(&mut script, &mut world, vec!["1", "3"]);
        assert_eq!(block_on(future).unwrap(), 3);
        assert_eq!(world.log, ["1", "3+3+3"]);
    }
}

#[test]
fn an_error_or_a_panic_of_a_future_stops_the_script_at_its_line() {
    for mut script in scripts("fn f(key: String) -> Int { fetch(key).len() }\nfn g() { wait() }") {
        let f = script.function::<fn(&str) -> i64>("f").unwrap();
        let error = block_on(f.call_async(&mut script, "x")).unwrap_err();
        assert!(error.downcast_ref::<std::num::ParseIntError>().is_some());
        check_error(
            Err::<(), _>(error),
            ErrorKind::Runtime,
            expect![[r#"
            error[E0601]: invalid digit found in string
             --> async.eld:1:28
              |
            1 | fn f(key: String) -> Int { fetch(key).len() }
              |                            ^^^^^^^^^^"#]],
        );
        check_error(
            block_on(f.call_async(&mut script, "bomb")),
            ErrorKind::Runtime,
            expect![[r#"
                error[E0613]: the host function `fetch` panicked: it went off
                 --> async.eld:1:28
                  |
                1 | fn f(key: String) -> Int { fetch(key).len() }
                  |                            ^^^^^^^^^^"#]],
        );
        check_error(
            f.call(&mut script, "1"),
            ErrorKind::Runtime,
            expect![[r#"
                error[E0601]: `fetch` has to wait, but this call cannot: that takes `Function::start`, `call_async` or, for the top level, `start_async`
                 --> async.eld:1:28
                  |
                1 | fn f(key: String) -> Int { fetch(key).len() }
                  |                            ^^^^^^^^^^"#]],
        );
        let g = script.function::<fn()>("g").unwrap();
        check_error(
            block_on(g.call_async(&mut script)),
            ErrorKind::Runtime,
            expect![[r#"
                error[E0601]: `wait` parks the run for the host to resume, which needs `start` and not `call_async`
                 --> async.eld:2:10
                  |
                2 | fn g() { wait() }
                  |          ^^^^^^"#]],
        );
        assert_eq!(block_on(f.call_async(&mut script, "2")).unwrap(), 2);
    }
}

#[test]
fn a_future_that_is_dropped_or_forgotten_lends_nothing() {
    let text = "let kept: List<World> = []\nfn f(w: World) { kept.push(w); w.count() }\nfn size(at: Int) { kept[at].size }";
    for mut script in scripts(text) {
        let f = script.function::<fn(&mut World) -> i64>("f").unwrap();
        let size = script.function::<fn(i64) -> i64>("size").unwrap();
        for at in 0..2 {
            let mut world = World::default();
            let mut future = Box::pin(f.call_async(&mut script, &mut world));
            assert!(poll(future.as_mut()).is_pending());
            match at {
                0 => drop(future),
                _ => std::mem::forget(future),
            }
            assert!(
                size.call(&mut script, at)
                    .unwrap_err()
                    .to_string()
                    .contains("taken it back")
            );
        }
    }
}

#[test]
fn the_top_level_awaits() {
    for engine in collecting_engines().map(with_futures) {
        let program = engine
            .compile(
                "async.eld",
                r#"let rows = fetch("2"); fn count() { rows.len() }"#,
            )
            .unwrap();
        assert!(program.instantiate().is_err());
        let mut script = block_on(program.instance().start_async()).unwrap();
        let count = program.function::<fn() -> i64>("count").unwrap();
        assert_eq!(count.call(&mut script).unwrap(), 2);
    }
}

#[test]
fn waiting_escapes_neither_the_time_limit_nor_an_interrupt() {
    let text = "fn spin() { loop { ready() } }\nfn slow() { fetch(\"1\").len() }";
    for mut engine in engines().map(with_futures) {
        engine.set_time_limit(Duration::from_millis(300));
        let mut script = engine.load("async.eld", text).unwrap();
        let spin = script.function::<fn()>("spin").unwrap();
        assert_eq!(
            block_on(spin.call_async(&mut script)).unwrap_err().kind(),
            ErrorKind::TimeLimit
        );

        let slow = script.function::<fn() -> i64>("slow").unwrap();
        let mut future = Box::pin(slow.call_async(&mut script));
        assert!(poll(future.as_mut()).is_pending());
        engine.interrupt_handle().interrupt();
        assert_eq!(block_on(future).unwrap_err().kind(), ErrorKind::Interrupted);
        assert_eq!(block_on(slow.call_async(&mut script)).unwrap(), 1);
    }
}

#[test]
fn no_interrupt_is_lost_between_two_waits() {
    for mut engine in engines() {
        let (sender, calls) = std::sync::mpsc::channel();
        engine.register_async_fn("next", move || std::future::ready(_ = sender.send(())));
        let mut script = engine
            .load("spin.eld", "fn spin() { loop { next() } }")
            .unwrap();
        let (spin, handle) = (
            script.function::<fn()>("spin").unwrap(),
            script.interrupt_handle(),
        );
        for _ in 0..50 {
            calls.try_iter().for_each(drop);
            thread::scope(|scope| {
                let run = scope.spawn(|| block_on(spin.call_async(&mut script)));
                calls.recv().unwrap();
                handle.interrupt();
                assert_eq!(
                    run.join().unwrap().unwrap_err().kind(),
                    ErrorKind::Interrupted
                );
            });
        }
    }
}

#[test]
fn a_panic_in_the_conversion_of_an_output_is_an_error() {
    struct Odd(i64);

    impl eldiro::IntoScript for Odd {
        type As = i64;

        fn into_script(self) -> Result<i64, Error> {
            assert!(self.0 % 2 == 1, "it is even");
            Ok(self.0)
        }
    }

    for mut engine in engines() {
        engine.register_async_fn("odd", |n: i64| async move { Odd(n) });
        let mut script = engine.load("odd.eld", "fn f(n: Int) { odd(n) }").unwrap();
        let f = script.function::<fn(i64) -> i64>("f").unwrap();
        assert!(
            block_on(f.call_async(&mut script, 2))
                .unwrap_err()
                .to_string()
                .contains("it is even")
        );
        assert_eq!(block_on(f.call_async(&mut script, 3)).unwrap(), 3);
    }
}
