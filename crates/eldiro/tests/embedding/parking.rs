use std::sync::Arc;
use std::thread;
use std::time::Duration;

use eldiro::{Caller, Engine, Error, ErrorKind, Function, Opaque, Run, Script, Suspend};
use expect_test::expect;

use crate::lending::{World, with_world};
use crate::{Output, check_error, collecting_engines, engines};

struct Token(#[allow(dead_code, reason = "only its count is read")] Arc<()>);

impl Opaque for Token {
    const NAME: &'static str = "Token";
}

fn with_waits(mut engine: Engine) -> Engine {
    engine
        .register_fn("wait", |seconds: f64| Suspend::<()>::park(seconds))
        .register_fn("ask", |n: i64| match n {
            0 => Ok(Suspend::ready("zero".to_owned())),
            1.. => Ok(Suspend::park(n)),
            _ => Err(Error::new("negative")),
        })
        .register_fn("several", || {
            Suspend::<(f64, Option<Vec<String>>, i64)>::park(())
        })
        .register_fn("apply", |caller: &mut Caller, f: Function<fn()>| {
            f.call_back(caller)
        })
        .register_type::<Token>();
    with_world(engine)
}

fn scripts(text: &str) -> [Script; 2] {
    collecting_engines().map(|engine| with_waits(engine).load("run.eld", text).unwrap())
}

/// Answers each `ask` with its number between brackets.
fn answer(run: &mut Run<String>, script: &mut Script) {
    let n: i64 = *run.request().unwrap();
    run.resume(script, format!("<{n}>")).unwrap();
}

fn finish(mut run: Run<String>, script: &mut Script) -> String {
    while run.is_parked() {
        answer(&mut run, script);
    }
    run.into_result().unwrap()
}

const TALK: &str = r#"
fn deep(n: Int) -> String {
    let mine = [f"{n}"]
    if n == 0 { ask(0) + ask(9) } else { deep(n - 1) + mine[0] }
}
fn answers(n: Int) -> Iter<String> { for i in 1..=n { yield ask(i) } }
fn talk(n: Int) -> String {
    let half = (n as Float) / 2.0
    let sorted = [2, 1]
    sorted.sort_by(|a, b| ask(a).cmp(f"<{b}>"))
    f"{deep(n)} {[5, 6].map(|i| ask(i + n))} {answers(2).to_list()} {sorted} {half}"
}"#;

fn talked(n: i64) -> String {
    let (digits, half) = (
        (1..=n).map(|it| it.to_string()).collect::<String>(),
        n as f64 / 2.0,
    );
    format!(
        r#"zero<9>{digits} ["<{}>", "<{}>"] ["<1>", "<2>"] [1, 2] {half:?}"#,
        n + 5,
        n + 6
    )
}

#[test]
fn a_run_parks_inside_recursion_closures_and_generators() {
    for mut script in scripts(TALK) {
        let talk = script.function::<fn(i64) -> String>("talk").unwrap();
        let run = talk.start(&mut script, 3).unwrap();
        assert_eq!(finish(run, &mut script), talked(3));
    }
    for engine in engines() {
        let mut script = with_waits(engine).load("run.eld", TALK).unwrap();
        let talk = script.function::<fn(i64) -> String>("talk").unwrap();
        let run = talk.start(&mut script, 100_000).unwrap();
        assert_eq!(finish(run, &mut script), talked(100_000));
    }
}

#[test]
fn runs_go_on_in_any_order_and_on_any_thread() {
    for mut script in scripts(TALK) {
        let talk = script.function::<fn(i64) -> String>("talk").unwrap();
        let (mut random, mut runs, mut ended) = (fastrand::Rng::with_seed(1), Vec::new(), 0);
        for _ in 0..600 {
            if runs.is_empty() || random.usize(..6) == 0 {
                let n = random.i64(0..20);
                runs.push((n, talk.start(&mut script, n).unwrap()));
            }
            let (n, mut run) = runs.swap_remove(random.usize(..runs.len()));
            match random.usize(..30) {
                0 => continue,
                1..5 => thread::scope(|it| drop(it.spawn(|| answer(&mut run, &mut script)))),
                5 => script = *Box::new(script),
                _ => answer(&mut run, &mut script),
            }
            if run.is_parked() {
                runs.push((n, run));
            } else {
                assert_eq!(run.into_result().unwrap(), talked(n));
                ended += 1;
            }
        }
        assert!(ended > 30);
    }
}

#[test]
fn a_value_of_several_words_is_given_and_returned() {
    for mut script in
        scripts("fn f(k: Float) { let (x, names, n) = several(); (n + 1, names, x * k) }")
    {
        let f = script
            .function::<fn(f64) -> (i64, Option<Vec<String>>, f64)>("f")
            .unwrap();
        let mut run = f.start(&mut script, 3.0).unwrap();
        run.resume(&mut script, (0.5, Some(vec!["a"]), 6)).unwrap();
        assert_eq!(
            run.into_result(),
            Some((7, Some(vec!["a".to_owned()]), 1.5))
        );
    }
}

#[test]
fn a_program_grows_while_a_run_is_parked() {
    let text = "
        let mut last = |n: Int| n
        fn f() -> Int { wait(1.0); last(2) }
        fn big(n) { [\"a new constant\"].iter().map(|it| it.len() * n).sum() }";
    for mut script in scripts(text) {
        let mut run = script
            .function::<fn() -> i64>("f")
            .unwrap()
            .start(&mut script)
            .unwrap();
        let big = script.function::<fn(i64) -> i64>("big").unwrap();
        script.set("last", big).unwrap();
        run.resume(&mut script, ()).unwrap();
        assert_eq!(run.into_result(), Some(28));
    }
}

#[test]
fn dropping_a_run_frees_what_it_holds() {
    for mut script in
        scripts("let kept = []\nfn take(token: Token) { wait(1.0); kept.push(token) }")
    {
        let (token, take) = (Arc::new(()), script.function::<fn(Token)>("take").unwrap());
        let mut runs =
            [(); 2].map(|()| Some(take.start(&mut script, Token(token.clone())).unwrap()));
        script.collect_garbage();
        assert_eq!(Arc::strong_count(&token), 3);
        runs[0] = None;
        script.collect_garbage();
        assert_eq!(Arc::strong_count(&token), 2);
        drop(script);
        assert_eq!(Arc::strong_count(&token), 1);
    }
}

#[test]
fn a_mistaken_resume_leaves_the_run_parked() {
    let text = "fn f() -> String { ask(1) }";
    for engine in engines().map(with_waits) {
        let [mut script, mut other] = [(); 2].map(|()| engine.load("run.eld", text).unwrap());
        let f = script.function::<fn() -> String>("f").unwrap();
        let mut run = f.start(&mut script).unwrap();
        assert!(run.request::<f64>().is_none());
        check_error(
            run.resume(&mut script, 1),
            ErrorKind::Mismatch,
            expect!["`ask` returns `String`, but the run is resumed with `Int`"],
        );
        check_error(
            run.resume(&mut other, "a"),
            ErrorKind::Mismatch,
            expect!["the run is another script's, or from before a reload"],
        );
        check_error(
            run.lend(&World::default()).resume(&mut script, "a"),
            ErrorKind::Mismatch,
            expect!["the run was started with no reference that this `&World` can replace"],
        );
        run.resume(&mut script, "a").unwrap();
        check_error(
            run.resume(&mut script, "a"),
            ErrorKind::Mismatch,
            expect!["the run has ended, so it cannot be resumed"],
        );

        let mut run = f.start(&mut script).unwrap();
        script.reload(text).unwrap();
        assert_eq!(
            run.resume(&mut script, "a").unwrap_err().kind(),
            ErrorKind::Mismatch
        );
    }
}

#[test]
fn a_run_that_cannot_park_says_why() {
    for mut script in scripts("fn plain() { wait(1.0) }\nfn nested() { apply(plain) }") {
        let [plain, nested] = ["plain", "nested"].map(|it| script.function::<fn()>(it).unwrap());
        check_error(
            plain.call(&mut script),
            ErrorKind::Runtime,
            expect![[r#"
                error[E0601]: `wait` has to wait, but this call cannot: that takes `Function::start`, `call_async` or, for the top level, `start_async`
                 --> run.eld:1:14
                  |
                1 | fn plain() { wait(1.0) }
                  |              ^^^^^^^^^"#]],
        );
        check_error(
            nested.start(&mut script),
            ErrorKind::Runtime,
            expect![[r#"
            error[E0601]: `wait` has to wait, but a host function that has called the script back cannot wait with it
             --> run.eld:1:14
              |
            1 | fn plain() { wait(1.0) }
              |              ^^^^^^^^^
              |
              = note: call trace, innermost first:
                        at run.eld:1:14, in `plain`
                        at run.eld:2:15, in `nested`"#]],
        );
    }
}

#[test]
fn a_resumed_run_may_call_back_and_fail() {
    let text = "fn inner() { wait(1.0); apply(|| print(1)); wait(1.0); ask(-1) }\nfn outer() { inner(); print(2) }";
    for mut engine in collecting_engines().map(with_waits) {
        let output = Output::default();
        let mut script = engine
            .set_output(output.clone())
            .load("run.eld", text)
            .unwrap();
        let mut run = script
            .function::<fn()>("outer")
            .unwrap()
            .start(&mut script)
            .unwrap();
        run.resume(&mut script, ()).unwrap();
        assert_eq!(output.text(), "1\n");
        check_error(
            run.resume(&mut script, ()),
            ErrorKind::Runtime,
            expect![[r#"
                error[E0601]: negative
                 --> run.eld:1:56
                  |
                1 | fn inner() { wait(1.0); apply(|| print(1)); wait(1.0); ask(-1) }
                  |                                                        ^^^^^^^
                  |
                  = note: call trace, innermost first:
                            at run.eld:1:56, in `inner`
                            at run.eld:2:14, in `outer`"#]],
        );
        assert!(!run.is_parked() && run.into_result().is_none());
    }
}

#[test]
fn the_limits_hold_after_a_resume_and_spare_the_other_runs() {
    let text = r#"
        fn down(n: Int) -> Int { down(n + 1) + 1 }
        fn f(how: Int) -> String {
            let mine = [ask(1)]
            match how { 1 => loop {}, 2 => { down(0); }, 3 => loop { mine.push("x".repeat(1000)) }, _ => {} }
            mine[0] + ask(2)
        }"#;
    for mut engine in engines().map(with_waits) {
        engine
            .set_memory_limit(1 << 20)
            .set_time_limit(Duration::from_millis(500));
        let mut script = engine.load("run.eld", text).unwrap();
        let f = script.function::<fn(i64) -> String>("f").unwrap();
        let [mut spared, rest @ ..] = [0, 1, 2, 3].map(|how| f.start(&mut script, how).unwrap());
        answer(&mut spared, &mut script);
        let kinds = rest.map(|mut run| run.resume(&mut script, "").unwrap_err().kind());
        assert_eq!(
            kinds,
            [
                ErrorKind::TimeLimit,
                ErrorKind::DepthLimit,
                ErrorKind::MemoryLimit
            ]
        );
        assert_eq!(finish(spared, &mut script), "<1><2>");
    }
}

#[test]
fn a_generator_that_a_parked_run_is_inside_is_not_finished_by_another() {
    let text = r#"
fn answers(prefix: List<String>) -> Iter<String> { loop { yield prefix[0] + ask(1) } }
let shared = answers([f"{1 + 1}"])
fn next() -> String { shared.next().unwrap_or("none") }"#;
    for mut script in scripts(text) {
        let next = script.function::<fn() -> String>("next").unwrap();
        let first = next.start(&mut script).unwrap();
        check_error(
            next.start(&mut script),
            ErrorKind::Runtime,
            expect![[r#"
            error[E0601]: this generator is already running, so it cannot be resumed
             --> run.eld:4:23
              |
            4 | fn next() -> String { shared.next().unwrap_or("none") }
              |                       ^^^^^^^^^^^^^"#]],
        );
        assert_eq!(finish(first, &mut script), "2<1>");
        assert_eq!(
            finish(next.start(&mut script).unwrap(), &mut script),
            "2<1>"
        );
        drop(next.start(&mut script).unwrap());
        assert_eq!(next.call(&mut script).unwrap(), "none");
    }
}

#[test]
fn a_parked_run_has_its_references_only_while_they_are_lent_again() {
    let text = r#"
let kept: List<World> = []
fn patrol(from: World, to: World) { kept.push(to); loop { to.note(f"{from.size}"); wait(1.0) } }
fn peek() -> Int { kept[0].size }"#;
    for mut script in scripts(text) {
        let patrol = script.function::<fn(&World, &mut World)>("patrol").unwrap();
        let peek = script.function::<fn() -> i64>("peek").unwrap();
        let [mut first, mut second] = [World::default(), World::default()];
        let mut run = patrol.start(&mut script, &first, &mut second).unwrap();
        assert!(peek.call(&mut script).is_err());
        run.lend(&second)
            .lend(&mut first)
            .resume(&mut script, ())
            .unwrap();
        assert_eq!([&first.log, &second.log], [&["1"], &["0"]]);
        assert!(
            run.lend(&first)
                .lend(&second)
                .resume(&mut script, ())
                .is_err()
        );
        assert!(peek.call(&mut script).is_err());
        check_error(
            run.resume(&mut script, ()),
            ErrorKind::Runtime,
            expect![[r#"
                error[E0601]: this `World` was lent for one call, and the host has taken it back (a run that has parked needs `Run::lend`)
                 --> run.eld:3:70
                  |
                3 | fn patrol(from: World, to: World) { kept.push(to); loop { to.note(f"{from.size}"); wait(1.0) } }
                  |                                                                      ^^^^^^^^^"#]],
        );
    }
}
