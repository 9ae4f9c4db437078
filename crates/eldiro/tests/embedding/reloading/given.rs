//! What the host gave a script, which carries over in both kinds of reload.

use eldiro::{Engine, Error, ErrorKind, Function, Opaque, Script};
use expect_test::expect;

use super::opaque::{Token, register_tokens};
use super::{check_with, engines, show};
use crate::check_error;

type Reload = fn(&mut Script, &str) -> Result<(), Error>;

const RELOADS: [Reload; 2] = [Script::reload, |script, text| {
    script.reload_with_state(text).map(drop)
}];

#[test]
fn the_new_top_level_sees_the_host_s_variables() {
    for (mut engine, reload) in engines().flat_map(|it| RELOADS.map(|reload| (it.clone(), reload)))
    {
        let dropped = register_tokens(&mut engine);
        engine.declare_variable::<Token>("owner");
        engine.declare_variable::<Vec<String>>("names");
        let program = engine.compile("a.eld", "names.push(\"b\")\nowner.on(|| 0)");
        let builder = program.unwrap().instance().set("names", vec!["a"]);
        let mut script = builder
            .set("owner", Token::new(7, &dropped))
            .start()
            .unwrap();

        // A script that does not mention them still passes them on.
        reload(&mut script, "").unwrap();
        let text = "let seen = f\"{owner.number} {names}\"\nfn show() { seen }";
        reload(&mut script, text).unwrap();
        assert_eq!(show(&mut script), "7 [\"a\", \"b\"]");
        assert!(dropped.lock().unwrap().is_empty());
    }
}

#[test]
fn a_top_level_that_fails_gives_the_host_s_values_back() {
    for (mut engine, reload) in engines().flat_map(|it| RELOADS.map(|reload| (it.clone(), reload)))
    {
        let dropped = register_tokens(&mut engine);
        engine.declare_variable::<Vec<Token>>("tokens");
        let program = engine.compile("a.eld", "fn show() { f\"{tokens[0].number}\" }");
        let tokens = vec![Token::new(7, &dropped)];
        let mut script = program
            .unwrap()
            .instance()
            .set("tokens", tokens)
            .start()
            .unwrap();

        let error = reload(
            &mut script,
            "tokens.clear()\nprint([[1], [2]].flatten()[9])",
        );
        assert_eq!(error.unwrap_err().kind(), ErrorKind::Runtime);
        assert_eq!(show(&mut script), "7");
        drop(script);
        assert_eq!(*dropped.lock().unwrap(), [7]);
    }
}

#[test]
fn a_kept_variable_still_shares_what_the_host_gave() {
    for mut engine in engines() {
        let dropped = register_tokens(&mut engine);
        engine.declare_variable::<Token>("owner");
        let text = "let team = [owner]\nfn show() { f\"{team[0].number} {same(team[0], owner)}\" }";
        let builder = engine.compile("a.eld", text).unwrap().instance();
        let mut script = builder
            .set("owner", Token::new(7, &dropped))
            .start()
            .unwrap();
        assert_eq!(script.reload_with_state(text).unwrap().kept(), ["team"]);
        assert_eq!(show(&mut script), "7 true");
    }
}

#[test]
fn a_closure_in_the_host_s_variable_stops_the_reload() {
    let mut engine = Engine::new();
    engine.declare_variable::<Option<Function<fn()>>>("hook");
    let builder = engine
        .compile("a.eld", "hook = Some(|| {})")
        .unwrap()
        .instance();
    let mut script = builder.set("hook", None::<Function<fn()>>).start().unwrap();
    check_error(
        script.reload(""),
        ErrorKind::Mismatch,
        expect![
            "cannot carry the host's variable `hook` through a reload: it holds a function, a `dyn` value or an iterator"
        ],
    );
}

#[test]
fn what_a_failed_top_level_did_to_the_host_s_value_stays_done() {
    #[derive(Clone)]
    struct Bus(Vec<Function<fn() -> i64>>);

    impl Opaque for Bus {
        const NAME: &'static str = "Bus";
    }

    for (mut engine, reload) in engines().zip(RELOADS.repeat(2)) {
        engine
            .declare_variable::<Bus>("bus")
            .register_method("on", |bus: &mut Bus, it: Function<fn() -> i64>| {
                bus.0.push(it)
            });
        let text = |n: i64| format!("bus.on(|| {n})\n");
        let builder = engine.compile("a.eld", &text(1)).unwrap().instance();
        let mut script = builder.set("bus", Bus(Vec::new())).start().unwrap();
        let fire = |script: &mut Script| {
            let bus: Bus = script.get("bus").unwrap();
            let results = bus
                .0
                .iter()
                .map(|it| it.belongs_to(script).then(|| it.call(script).unwrap()));
            Vec::from_iter(results)
        };
        reload(&mut script, &(text(2) + "assert(false)")).unwrap_err();
        assert_eq!(fire(&mut script), [Some(1), None]);
        reload(&mut script, &text(3)).unwrap();
        assert_eq!(fire(&mut script), [None, None, Some(3)]);
    }
}

#[test]
fn a_constant_follows_those_of_another_engine() {
    let text = "let LIMIT = MAX * 2\nlet TURN = math::TAU\nlet FIRST = SIZES[0]\nlet NAME = GAME
        let HP = Unit {}.hp\nlet mut left = MAX\nlet ID = math::id()
        fn show() { f\"{LIMIT} {TURN} {FIRST} {NAME} {HP} {left} {ID}\" }";
    let engine = |n: i64| {
        let mut engine = Engine::new();
        engine
            .register_constant("MAX", n)
            .register_constant("math::TAU", n as f64)
            .register_constant("SIZES", vec![n])
            .register_constant("GAME", "chess")
            .register_fn("math::id", move || n)
            .register_fn(&format!("math::f{n}"), || {})
            .declare_types(&format!("struct Unit {{ hp: Int = {n} }}"));
        engine
    };
    let mut script = engine(1).load("a.eld", text).unwrap();
    assert_eq!(script.reload_with_state(text).unwrap().lost(), []);
    let program = engine(5).compile("a.eld", text).unwrap();
    let report = script.reload_with_state_from(&program).unwrap();
    expect![[r#"
        kept 3 of 7 variables
        `LIMIT`: it is a constant whose definition has changed
        `TURN`: it is a constant whose definition has changed
        `FIRST`: it is a constant whose definition has changed
        `HP`: it is a constant whose definition has changed
        10 5.0 5 chess 5 1 1"#]]
    .assert_eq(&format!("{report}\n{}", show(&mut script)));
}

#[test]
fn the_fuel_that_is_left_carries_over() {
    for (mut engine, reload) in crate::engines().into_iter().zip(RELOADS) {
        let text = "let mut sum = 0\nfor n in 0..100 { sum += n }";
        let mut script = engine.set_fuel_limit(100_000).load("a.eld", text).unwrap();
        script.set_fuel(5).unwrap();
        reload(&mut script, text).unwrap();
        assert_eq!(script.fuel(), Some(5));
    }
}

#[test]
fn the_host_s_copy_types_make_constants_and_keys() {
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    struct Cell(i64);

    impl Opaque for Cell {
        const NAME: &'static str = "Cell";
    }

    let prepare = |engine: &mut Engine| {
        engine
            .register_fn("cell", Cell)
            .register_getter("n", |it: &Cell| it.0);
        engine
            .register_copy::<Cell>()
            .register_eq::<Cell>()
            .register_hash::<Cell>();
    };
    let text = |n: i64| {
        format!(
            "let HOME = cell({n})\nlet mut here = cell({n})\nlet seen = [cell({n}): {n}]
            fn show() {{ f\"{{HOME.n}} {{here.n}} {{seen.get(cell(1))}}\" }}"
        )
    };
    let outcome = expect![[r#"
        kept 2 of 3 variables
        `HOME`: it is a constant whose definition has changed
        2 1 Some(1)"#]];
    check_with(prepare, &text(1), &text(2), outcome);
}
