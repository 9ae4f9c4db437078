use eldiro::{Backend, Caller, Engine, ErrorKind, Function, Script, Suspend};
use expect_test::expect;

use super::check_stopped;
use crate::{Output, check_error, engines};

const AMPLE: u64 = 1 << 40;

fn metered_engines(fuel: u64) -> [Engine; 2] {
    engines().map(|mut engine| {
        engine.set_fuel_limit(fuel);
        engine
    })
}

/// What a call of a function with this argument uses.
fn used(script: &mut Script, name: &str, n: i64) -> u64 {
    let function = script.function::<fn(i64)>(name).unwrap();
    script.set_fuel(AMPLE).unwrap();
    function.call(script, n).unwrap();
    AMPLE - script.fuel().unwrap()
}

#[test]
fn it_runs_out_at_the_same_place_on_both_engines() {
    for mut engine in metered_engines(200) {
        let output = Output::default();
        engine.set_output(output.clone());
        check_error(
            engine.load(
                "a.eld",
                "fn count() {\n    for n in 0..100 { print(n) }\n}\ncount()",
            ),
            ErrorKind::FuelLimit,
            expect![[r#"
                error[E0615]: out of fuel: the host allows no more steps
                 --> a.eld:2:23
                  |
                2 |     for n in 0..100 { print(n) }
                  |                       ^^^^^^^^
                  |
                  = note: call trace, innermost first:
                            at a.eld:2:23, in `count`
                            at a.eld:4:1"#]],
        );
        expect![[r#"
            0
            1
            2
            3
            4
            5
        "#]]
        .assert_eq(&output.text());
    }
}

#[test]
fn the_tank_lasts_across_calls_until_it_is_filled() {
    for engine in metered_engines(1000) {
        let text = "let mut calls = 0\nfn tick() { calls += 1 }";
        let mut script = engine.load("a.eld", text).unwrap();
        let tick = script.function::<fn()>("tick").unwrap();
        assert!(script.fuel().unwrap() < 1000);
        let error = std::iter::repeat_with(|| tick.call(&mut script)).find_map(Result::err);
        assert_eq!(error.unwrap().kind(), ErrorKind::FuelLimit);
        assert_eq!(script.fuel(), Some(0));
        expect!["249"].assert_eq(&script.get::<i64>("calls").unwrap().to_string());

        tick.call(&mut script).unwrap_err();
        script.set_fuel(u64::MAX).unwrap();
        assert_eq!(script.fuel(), Some(u64::MAX));
        tick.call(&mut script).unwrap();
        expect!["4"].assert_eq(&(u64::MAX - script.fuel().unwrap()).to_string());
    }
}

#[test]
fn each_instance_has_its_own_tank() {
    for engine in metered_engines(10_000) {
        let program = engine.compile("a.eld", "fn spin() { loop {} }").unwrap();
        let [mut first, second] = [(); 2].map(|()| program.instantiate().unwrap());
        let full = second.fuel();
        let spin = first.function::<fn()>("spin").unwrap();
        spin.call(&mut first).unwrap_err();
        assert_eq!((first.fuel(), second.fuel()), (Some(0), full));
        assert_eq!(program.instantiate().unwrap().fuel(), full);
        let poor = program.instance().set_fuel(0).start();
        assert_eq!(poor.unwrap_err().kind(), ErrorKind::FuelLimit);
    }
}

#[test]
fn parking_and_calling_back_give_no_fuel() {
    for mut engine in metered_engines(10_000) {
        engine.register_fn("wait", || Suspend::<()>::park(()));
        engine.register_fn("attempt", |caller: &mut Caller, f: Function<fn()>| {
            f.call_back(caller).is_ok()
        });
        let text =
            "fn idle() { loop { wait() } }\nfn retry() { while !attempt(|| { loop {} }) {} }";
        let mut script = engine.load("a.eld", text).unwrap();
        let idle = script.function::<fn()>("idle").unwrap();
        let mut run = idle.start(&mut script).unwrap();
        let error = (0..10_000).find_map(|_| run.resume(&mut script, ()).err());
        assert_eq!(error.unwrap().kind(), ErrorKind::FuelLimit);

        script.set_fuel(10_000).unwrap();
        let retry = script.function::<fn()>("retry").unwrap();
        assert_eq!(
            retry.call(&mut script).unwrap_err().kind(),
            ErrorKind::FuelLimit
        );
    }
}

#[test]
fn a_script_with_no_limit_has_no_tank() {
    let mut script = Engine::new().load("a.eld", "").unwrap();
    assert_eq!(script.fuel(), None);
    check_error(
        script.set_fuel(1),
        ErrorKind::Mismatch,
        expect![
            "the script counts no fuel: call `set_fuel_limit` on the engine before it is compiled"
        ],
    );
}

#[test]
fn the_order_in_which_functions_are_taken_does_not_matter() {
    // The optimiser inlines one of a recursive pair into the other, by which it meets first.
    let text = "fn even(n: Int) { if n > 0 { odd(n - 1) } }
                fn odd(n: Int) { if n > 0 { even(n - 1) } }
                fn three(n: Int) { assert(triangle(3) == 6) }
                fn sum(n: Int) { triangle(n); }
                fn triangle(n: Int) -> Int { if n == 0 { 0 } else { n + triangle(n - 1) } }";
    let mut seen = Vec::new();
    for engine in metered_engines(AMPLE) {
        for mut names in [
            ["even", "odd", "sum", "three"],
            ["three", "sum", "odd", "even"],
        ] {
            let mut script = engine.load("a.eld", text).unwrap();
            for name in names {
                script.function::<fn(i64)>(name).unwrap();
            }
            names.sort_unstable();
            seen.push(names.map(|name| used(&mut script, name, 9)));
        }
    }
    seen.dedup();
    assert_eq!(seen.len(), 1, "{seen:?}");
}

#[test]
fn neither_collections_nor_hash_seeds_change_the_amount() {
    let text = r#"use std::regex::Regex
        fn work(n: Int) {
            let seen = [:]
            for i in 0..n {
                let words = "ab cd ".repeat(2000).split(" ")
                seen[[f"{i}", words[i]]] = Regex::new("[a-c]+").unwrap().is_match(words[i])
            }
            assert(seen == seen.copy())
        }"#;
    let mut seen = Vec::new();
    for mut engine in metered_engines(AMPLE) {
        for memory in [usize::MAX, 400_000] {
            let script = engine.set_memory_limit(memory).load("a.eld", text);
            seen.push(used(&mut script.unwrap(), "work", 20));
        }
    }
    seen.dedup();
    assert_eq!(seen.len(), 1, "{seen:?}");
}

#[test]
fn nothing_runs_for_long_on_little_fuel() {
    // This doubles in size with each line, and takes no more memory.
    let tree = "enum T { Leaf, Pair(T, T) }; \
        let tree = || (0..60).to_list().fold(T::Leaf, |t, _| T::Pair(t, t))";
    for engine in metered_engines(1_000_000) {
        for code in [
            "loop {}",
            "while true { continue }",
            "fn f(n: Int) -> Int { if n < 2 { n } else { f(n - 1) + f(n - 2) } }; print(f(90))",
            "fn ones() -> Iter<Int> { loop { yield 1 } }; print(ones().filter(|n| n > 1).next())",
            "print((0..1 << 60).iter().skip(1 << 59).next())",
            r#"print("x".repeat(1 << 40).len())"#,
            "print(List::filled(1 << 40, 0).len())",
            r#"let width = 1 << 40; print(f"{1:>width$}")"#,
            r#"let s = "x".repeat(100_000); s.replace("x", s)"#,
            r#"let s = "x".repeat(1_000_000); List::filled(100_000, s).join("")"#,
            r#"let _ = Regex::new("(a{100}){100}b").unwrap().is_match("a".repeat(1_000_000))"#,
            &format!("{tree}; print(tree() == tree())"),
            &format!("{tree}; print([tree()].to_set().len())"),
            &format!("{tree}; print(json::encode(tree()))"),
            &format!("{tree}; print(tree())"),
        ] {
            check_stopped(&engine, ErrorKind::FuelLimit, code);
        }
    }
}

/// How many times as much the code uses when `text`, `numbers` and `table` are a hundred times as long.
fn growth(code: &str) -> u64 {
    let text = format!(
        r#"use std::{{json, regex::Regex}}
        struct Key {{ n: Int }}
        let mut text = ""; let mut numbers = [0]; let mut table = [0: 0]
        fn grow(n: Int) {{
            text = "1".repeat(n); numbers = (0..n).to_list(); table = numbers.enumerate().to_map()
        }}
        fn work(n: Int) {{ let _ = {code} }}"#
    );
    let mut engine = Engine::new();
    engine.set_backend(Backend::Vm).set_fuel_limit(AMPLE);
    engine.register_fn("send", |_: String| ());
    let mut script = engine.load("a.eld", &text).unwrap();
    let [small, large] = [200, 20_000].map(|n| {
        used(&mut script, "grow", n);
        used(&mut script, "work", n)
    });
    large / small
}

#[test]
fn the_library_pays_for_the_length_of_what_it_works_on() {
    for code in [
        r#"text.contains("2")"#,
        r#"text.find("2")"#,
        r#"text.rfind("2")"#,
        r#"text.split("1")"#,
        "text.to_upper()",
        r#""2" + text"#,
        "text[1..]",
        "[text: 1]",
        "json::parse(text)",
        "json::encode(numbers)",
        r#"Regex::new("2").unwrap().is_match(text)"#,
        "numbers.sort()",
        "numbers.reverse()",
        "numbers.insert(0, 1)",
        "numbers.remove(0)",
        "numbers == numbers",
        "table.copy()",
        "table == table",
        "send(text)",
    ] {
        assert!(growth(code) >= 10, "{code}");
    }
}

#[test]
fn it_does_not_pay_for_what_it_leaves_alone() {
    for code in [
        r#"text.find("1")"#,
        r#"text.rfind("1")"#,
        r#"text.starts_with("1")"#,
        "text[1..3]",
        "numbers[1..3]",
        "numbers.extend([1])",
        "numbers.insert(n, 1)",
        "numbers.remove(n - 1)",
        "numbers == [1]",
        "table.get(1)",
    ] {
        assert!(growth(code) <= 1, "{code}");
    }
    // Appending stays linear.
    assert!(growth(r#"{ let mut s = ""; for _ in 0..n { s += "x" } }"#) <= 110);
}

#[test]
fn keys_that_are_changed_to_collide_are_paid_for() {
    for (new, change) in [("[0]", "key[0] = 1"), ("Key { n: 0 }", "key.n = 1")] {
        let code = format!(
            "{{ let all = Set::new(); for _ in 0..n / 40 {{ let key = {new}; all.insert(key); {change} }} }}"
        );
        assert!(growth(&code) > 1000, "{code}");
    }
}

#[test]
fn values_are_whole_wherever_it_runs_out() {
    let text = r#"let xs = [1, 2, 3]; let m = ["a": "b"]
        fn change() { xs.insert(0, 0); m["c"] = "d"; xs.sort_by(|a, b| b.cmp(a)); m.remove("a"); }
        fn show() -> String { f"{xs} {m}" }"#;
    for engine in metered_engines(AMPLE) {
        let program = engine.compile("a.eld", text).unwrap();
        let mut states = Vec::new();
        for fuel in 0.. {
            let mut script = program.instantiate().unwrap();
            let change = script.function::<fn()>("change").unwrap();
            let show = script.function::<fn() -> String>("show").unwrap();
            script.set_fuel(fuel).unwrap();
            let is_done = change.call(&mut script).is_ok();
            script.set_fuel(AMPLE).unwrap();
            states.push(show.call(&mut script).unwrap());
            if is_done {
                break;
            }
        }
        states.dedup();
        expect![[r#"
            [1, 2, 3] ["a": "b"]
            [0, 1, 2, 3] ["a": "b"]
            [0, 1, 2, 3] ["a": "b", "c": "d"]
            [3, 2, 1, 0] ["a": "b", "c": "d"]
            [3, 2, 1, 0] ["c": "d"]"#]]
        .assert_eq(&states.join("\n"));
    }
}
