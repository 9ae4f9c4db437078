use eldiro::{Engine, ErrorKind, Permission};
use expect_test::{Expect, expect};

const ALL: [Permission; 8] = [
    Permission::Files,
    Permission::Environment,
    Permission::Stdin,
    Permission::Exit,
    Permission::Processes,
    Permission::Clock,
    Permission::Sleep,
    Permission::Entropy,
];

const LOG: &str = r#"use std::{fs, time}
pub fn info(text: String) { print(f"{time::now()} {text}") }
pub fn save(path: String) { let _ = fs::write(path, "") }"#;

fn needed(text: &str) -> Vec<Permission> {
    let mut engine = Engine::new();
    engine.register_fn("game::now", || 0.0);
    engine.set_module_loader(|path| match path {
        "log" => Some(LOG.to_owned()),
        "config" => Some(r#"pub let home = std::env::var("HOME")"#.to_owned()),
        _ => None,
    });
    engine.compile("a.eld", text).unwrap().permissions()
}

#[track_caller]
fn check(text: &str, expected: Expect) {
    expected.assert_eq(&format!("{:?}", needed(text)));
}

#[test]
fn an_import_alone_needs_nothing() {
    check(
        "use std::{fs, random::Rng, time}\nprint(Rng::new(1).float())",
        expect!["[]"],
    );
    check("use log", expect!["[]"]);
    check("print(game::now())", expect!["[]"]);
    check(r#"test "clock" { print(std::time::now()) }"#, expect!["[]"]);
}

#[test]
fn every_function_that_the_host_could_take_counts() {
    check("fn nap() { std::time::sleep(1.0) }", expect!["[Sleep]"]);
    check(
        r#"fn stamp(x) { f"{x} {std::time::clock()}" }"#,
        expect!["[Clock]"],
    );
    check("fn reader() { std::io::read_line }", expect!["[Stdin]"]);
    check(
        "let quit = || { fn inner() { std::process::exit(1) }; inner() }",
        expect!["[Exit]"],
    );
    check("fn f(at: Float = std::time::now()) {}", expect!["[Clock]"]);
}

#[test]
fn a_module_counts_as_far_as_it_is_used() {
    check(
        r#"use log; fn f<T>(x: T) { log::info(f"{x}") }"#,
        expect!["[Clock]"],
    );
    check("use config", expect!["[Environment]"]);
}

#[test]
fn the_host_cannot_take_what_does_not_count() {
    let mut engine = Engine::new();
    engine.set_module_loader(|path| (path == "log").then(|| LOG.to_owned()));
    for text in ["use log::save", "use log::*", "use log"] {
        let mut script = engine.load("a.eld", text).unwrap();
        for name in ["save", "log::save"] {
            script.function::<fn(String)>(name).unwrap_err();
        }
    }
}

#[test]
fn code_that_is_called_without_its_name_counts() {
    let display = r#"struct S {}
        impl Display for S { fn to_string(self) -> String { f"{std::time::now()}" } }"#;
    check(display, expect!["[Clock]"]);
    check(
        "struct S { at: Float = std::time::now() }",
        expect!["[Clock]"],
    );
    let ticks = "struct S {}; impl S { fn next(self) -> Option<Float> { Some(std::time::now()) } }";
    check(ticks, expect!["[]"]);
    check(
        &format!("{ticks}; fn f(s: S) {{ for _ in s {{}} }}"),
        expect!["[Clock]"],
    );

    let task = "trait Task { fn run(self); fn rest(self) { std::time::sleep(1.0) } }
        impl Task for Int { fn run(self) { std::process::exit(self) } }";
    check(task, expect!["[]"]);
    check(
        &format!("{task}; fn f<T: Task>(t: T) {{ t.run() }}"),
        expect!["[Exit]"],
    );
    check(
        &format!("{task}; fn f(t: dyn Task) {{ t.rest() }}"),
        expect!["[Sleep]"],
    );
}

#[test]
fn a_process_needs_files_only_if_it_may_be_given_a_folder() {
    check(
        r#"fn f() { std::process::read("a", ["b"]) }"#,
        expect!["[Processes]"],
    );
    check(
        r#"fn f() { std::process::run("a", dir: "b") }"#,
        expect!["[Files, Processes]"],
    );
    check(
        "fn f() { std::process::run }",
        expect!["[Files, Processes]"],
    );
}

/// Each is tried with one of its permissions missing, and so never gets to do anything.
#[test]
fn what_is_reported_is_what_is_refused() {
    let calls = [
        "time::now()",
        "time::clock()",
        "time::sleep(0.0)",
        "random::Rng::from_entropy()",
        r#"fs::lines("")"#,
        r#"path::absolute("")"#,
        r#"env::var("A")"#,
        "io::lines().next()",
        r#"process::run("", dir: "a")"#,
        #[cfg(feature = "dates")]
        "time::Date::today()",
        #[cfg(feature = "folders")]
        "fs::temp_dir()",
    ];
    for call in calls {
        let text = format!("let _ = std::{call}");
        let needed = needed(&text);
        assert_ne!(needed, [], "{call}");
        for missing in needed {
            let mut engine = Engine::new();
            ALL.into_iter()
                .fold(&mut engine, Engine::allow)
                .deny(missing);
            let error = engine.eval::<()>(&text).expect_err(call);
            assert_eq!(error.kind(), ErrorKind::Runtime);
            assert_eq!(error.diagnostics()[0].code(), "E0611", "{call}");
        }
    }
}
