//! Rust values, which move to the new script.

use std::sync::{Arc, Mutex};

use eldiro::{Engine, ErrorKind, Function, Opaque, Permission, Tracer};
use expect_test::expect;
use tempfile::TempDir;

use super::{check_with, engines, show};

type Log = Arc<Mutex<Vec<i64>>>;

/// It logs its number when it is dropped.
pub(super) struct Token {
    number: i64,
    handler: Option<Function<fn() -> i64>>,
    dropped: Log,
}

impl Opaque for Token {
    const NAME: &'static str = "Token";

    fn trace_functions(&self, tracer: &mut Tracer<'_>) {
        self.handler.iter().for_each(|it| tracer.show(it));
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        self.dropped.lock().unwrap().push(self.number);
    }
}

impl Token {
    pub(super) fn new(number: i64, dropped: &Log) -> Self {
        Self {
            number,
            handler: None,
            dropped: dropped.clone(),
        }
    }
}

pub(super) fn register_tokens(engine: &mut Engine) -> Log {
    let log = Log::default();
    let dropped = log.clone();
    engine
        .register_fn("Token::new", move |number: i64| {
            Token::new(number, &dropped)
        })
        .register_getter("number", |token: &Token| token.number)
        .register_method("on", |token: &mut Token, it: Function<fn() -> i64>| {
            token.handler = Some(it);
        });
    log
}

#[test]
fn a_kept_value_moves_and_is_dropped_once() {
    for mut engine in engines() {
        let dropped = register_tokens(&mut engine);
        let old = "let a = Token::new(1)\nlet both = [a, a]\nlet gone = Token::new(2)";
        let mut script = engine.load("a.eld", old).unwrap();
        let new = "let a = Token::new(3)\nlet both: List<Token> = []
            fn show() { f\"{a.number} {both[1].number} {same(a, both[0])}\" }";
        script.reload_with_state(new).unwrap();
        script.collect_garbage();
        assert_eq!(show(&mut script), "1 1 true");
        dropped.lock().unwrap().sort();
        assert_eq!(*dropped.lock().unwrap(), [2, 3]);
        drop(script);
        assert_eq!(*dropped.lock().unwrap(), [2, 3, 1]);
    }
}

#[test]
fn a_reload_that_fails_at_the_end_moves_nothing() {
    for mut engine in engines() {
        let dropped = register_tokens(engine.set_memory_limit(1 << 20));
        let old = "let a = Token::new(1)\nlet big = List::filled(80_000, 0)
            fn show() { f\"{a.number}\" }";
        let mut script = engine.load("a.eld", old).unwrap();
        let new = "let a = Token::new(2)\nlet big = [0]\nlet other = List::filled(80_000, 0)";
        let error = script.reload_with_state(new).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::MemoryLimit);
        assert_eq!(show(&mut script), "1");
        assert_eq!(*dropped.lock().unwrap(), [2]);
    }
}

#[test]
fn a_value_that_shows_a_closure_is_not_kept() {
    let text = |n: i64| {
        format!(
            "let idle = Token::new({n})\nlet busy = Token::new({n})\nbusy.on(|| 0)
            fn show() {{ f\"{{idle.number}} {{busy.number}}\" }}"
        )
    };
    let prepare = |engine: &mut Engine| drop(register_tokens(engine));
    check_with(
        prepare,
        &text(1),
        &text(2),
        expect![[r#"
        kept 1 of 2 variables
        `busy`: it holds a function, a `dyn` value or an iterator
        1 2"#]],
    );
}

#[test]
fn the_host_s_type_is_not_the_library_s_of_that_name() {
    struct Regex;

    impl Opaque for Regex {
        const NAME: &'static str = "Regex";
    }

    check_with(
        |engine| _ = engine.register_fn("fake", || Regex),
        "let mut word = fake()",
        "use std::regex\nlet mut word = regex::Regex::new(\"a\").unwrap()
        fn show() { f\"{word.is_match(\"a\")}\" }",
        expect![[r#"
            kept 0 of 1 variable
            `word`: its type has changed
            true"#]],
    );
}

#[test]
fn an_open_file_is_read_and_written_on() {
    for mut engine in engines() {
        let folder = TempDir::new().unwrap();
        let (from, to) = (folder.path().join("from"), folder.path().join("to"));
        // The second line is long enough to make the reader's buffer grow.
        std::fs::write(&from, format!("one\n{}\n", "two".repeat(100_000))).unwrap();
        let text = format!(
            "use std::fs::File
            let from = File::open({from:?}).unwrap()\nlet to = File::append({to:?}).unwrap()
            fn show() {{
                let line = from.read_line().unwrap().unwrap()
                to.write(line[0..3]).unwrap()
                f\"{{line.len()}}\"
            }}"
        );
        engine.allow(Permission::Files).set_memory_limit(4 << 20);
        let mut script = engine.load("a.eld", &text).unwrap();
        assert_eq!(show(&mut script), "3");
        script.reload_with_state(&text).unwrap();
        assert_eq!(show(&mut script), "300000");
        script.reload_with_state(&text).unwrap();
        assert_eq!(std::fs::read_to_string(&to).unwrap(), "onetwo");
    }
}
