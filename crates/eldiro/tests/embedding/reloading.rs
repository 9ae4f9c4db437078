//! Reloads that keep the variables.

mod given;
mod limits;
mod opaque;
mod random;

use eldiro::{Engine, ErrorKind, Function, LossReason, Script};
use expect_test::{Expect, expect};

/// Both back ends, each also collecting at every allocation.
fn engines() -> impl Iterator<Item = Engine> {
    [false, true].into_iter().flat_map(|is_on| {
        crate::engines().map(|mut engine| {
            engine.set_collect_always(is_on);
            engine
        })
    })
}

fn show(script: &mut Script) -> String {
    let show = script.function::<fn() -> String>("show").unwrap();
    show.call(script).unwrap()
}

/// Gives the report, and then what the new script's `show` returns.
#[track_caller]
fn check(old: &str, new: &str, expect: Expect) {
    check_with(|_| {}, old, new, expect);
}

#[track_caller]
fn check_with(prepare: impl Fn(&mut Engine), old: &str, new: &str, expect: Expect) {
    let outcomes = engines().map(|mut engine| {
        prepare(&mut engine);
        let mut script = engine.load("a.eld", old).unwrap();
        let report = script.reload_with_state(new).unwrap();
        script.collect_garbage();
        format!("{report}\n{}", show(&mut script))
    });
    let outcomes = Vec::from_iter(outcomes);
    assert!(
        outcomes.iter().all(|it| *it == outcomes[0]),
        "{outcomes:#?}"
    );
    expect.assert_eq(&outcomes[0]);
}

/// Gives scripts a `next_id()` that never repeats itself.
fn count_ids(engine: &mut Engine) {
    let last = std::sync::atomic::AtomicI64::new(0);
    engine.register_fn("next_id", move || {
        last.fetch_add(1, std::sync::atomic::Ordering::Relaxed) + 1
    });
}

#[test]
fn the_report_names_what_was_kept_and_why_the_rest_was_not() {
    for engine in engines() {
        let old = "let mut score = 7\nlet mut name = 1\nlet gone = [1]\nlet log = [\"a\"]";
        let mut script = engine.load("a.eld", old).unwrap();
        script.set("score", 8).unwrap();
        let new =
            "let log: List<String> = []\nlet mut name = \"x\"\nlet mut score = 0\nlet added = 1";
        let report = script.reload_with_state(new).unwrap();
        assert_eq!(report.kept(), ["score", "log"]);
        let lost = [
            ("name".to_owned(), LossReason::TypeChanged),
            ("gone".to_owned(), LossReason::Removed),
        ];
        assert_eq!(report.lost(), lost);
        assert_eq!(script.get::<i64>("score").unwrap(), 8);
        assert_eq!(script.get::<Vec<String>>("log").unwrap(), ["a"]);
        assert_eq!(script.get::<String>("name").unwrap(), "x");

        script.reload(new).unwrap();
        assert_eq!(script.get::<i64>("score").unwrap(), 0);
    }
}

#[test]
fn a_type_is_compared_by_the_names_and_order_of_all_its_parts() {
    let lets = "let a = [A { x: 1 }]\nlet b = [B { x: 1, y: 2 }]\nlet mut c = C::One
        let d = [D { inner: None }]\nlet e = [E { x: 1 }]\n";
    check(
        &format!(
            "struct A {{ x: Int }}\nstruct B {{ x: Int, y: Int }}\nenum C {{ One }}
            struct D {{ inner: Option<Inner> }}\nstruct Inner {{ n: Int }}\nstruct E {{ x: Int }}
            struct F {{ x: Int }}\nlet f = F {{ x: 1 }}\n{lets}a[0].x = 5"
        ),
        &format!(
            "struct A {{ x: Int = 3 }}\nstruct B {{ y: Int, x: Int }}\nenum C {{ One, Two }}
            struct D {{ inner: Option<Inner> }}\nstruct Inner {{ m: Int }}
            struct E {{ x: Int, y: Int = 0 }}\nstruct G {{ x: Int }}\nlet f = G {{ x: 1 }}
            {lets}fn show() {{ f\"{{a}}\" }}"
        ),
        expect![[r#"
            kept 1 of 6 variables
            `f`: its type has changed
            `b`: its type has changed
            `c`: its type has changed
            `d`: its type has changed
            `e`: its type has changed
            [A { x: 5 }]"#]],
    );
}

#[test]
fn sharing_and_cycles_survive_between_variables() {
    let types = "struct Node { name: String, next: Option<Node> }\n";
    check(
        &format!(
            "{types}let a = Node {{ name: \"a\", next: None }}
            let all = [a, Node {{ name: \"b\", next: Some(a) }}]\na.next = Some(all[1])"
        ),
        &format!(
            "{types}let all: List<Node> = []\nlet a = Node {{ name: \"\", next: None }}
            fn show() {{
                a.name = \"changed\"
                f\"{{all[0].name}} {{all[1].next.unwrap().name}} {{same(a.next.unwrap(), all[1])}}\"
            }}"
        ),
        expect![[r#"
            kept 2 of 2 variables
            changed changed true"#]],
    );
}

#[test]
fn keys_of_every_kind_are_still_found() {
    let types = "struct P { x: Int }\nenum T { Leaf, Pair(T, T) }\n";
    check(
        &format!(
            "{types}let words = [\"a\": 1, \"gone\": 0, \"b\".repeat(5000): 2]\nwords.remove(\"gone\")
            let points = [P {{ x: 1 }}: 3]\nlet trees = [T::Pair(T::Leaf, T::Leaf): 4]
            let nested = [[\"k\": [1]]: 5]\nlet pairs = [(1, \"x\")].to_set()"
        ),
        &format!(
            "{types}let other = [(0.5, [true], 'c')]\nlet pairs: Set<(Int, String)> = Set::new()
            let nested: Map<Map<String, List<Int>>, Int> = [:]\nlet trees: Map<T, Int> = [:]
            let points: Map<P, Int> = [:]\nlet words: Map<String, Int> = [:]
            fn show() {{
                let found = [
                    words[\"a\"], words[\"b\".repeat(5000)], points[P {{ x: 1 }}],
                    trees[T::Pair(T::Leaf, T::Leaf)], nested[[\"k\": [1]]],
                ]
                f\"{{found}} {{words.len()}} {{pairs.contains((1, \"x\"))}}\"
            }}"
        ),
        expect![[r#"
            kept 5 of 5 variables
            [1, 2, 3, 4, 5] 2 true"#]],
    );
}

#[test]
fn the_library_s_types_are_kept() {
    let lets = "use std::collections::{Deque, Heap}\nuse std::random::Rng\nuse std::regex::Regex
        let queue: Deque<String> = Deque::new()\nlet heap: Heap<(Int, String)> = Heap::new()
        let rng = Rng::new(1)\nlet mut span = 0..0\nlet mut bytes = \"\".to_bytes()
        let mut word = Regex::new(\"a\").unwrap()\n";
    check(
        &format!(
            "{lets}queue.push_front(\"q\")\nheap.push((2, \"b\"))\nheap.push((1, \"a\"))
            rng.float()\nspan = 1..=3\nbytes = \"hi\".to_bytes()\nword = Regex::new(\"b+\").unwrap()"
        ),
        &format!(
            "{lets}fn show() {{
                let twin = Rng::new(1)
                twin.float()
                let goes_on = rng.float() == twin.float()
                f\"{{queue}} {{heap.pop()}} {{goes_on}} {{span}} {{bytes.len()}} {{word.is_match(\"bb\")}}\"
            }}"
        ),
        expect![[r#"
            kept 6 of 6 variables
            Deque["q"] Some((1, "a")) true 1..=3 2 true"#]],
    );
}

#[test]
fn a_value_that_leads_to_code_is_not_kept() {
    let text = |n: i64| {
        format!(
            "trait Named {{ fn name(self) -> String }}
            impl Named for Int {{ fn name(self) -> String {{ f\"{{self}}\" }} }}
            struct Unit {{ hp: Int, on_hit: Option<fn() -> Int> }}
            let plain = Unit {{ hp: {n}, on_hit: None }}
            let units = [plain, Unit {{ hp: {n}, on_hit: Some(|| {n}) }}]
            let again = [plain]\nlet f = || {n}\nlet rest = [{n}].iter()\nlet named = [{n} as dyn Named]
            fn show() {{
                f\"{{plain.hp}} {{same(again[0], plain)}} {{units[0].hp}} {{f()}} {{rest.next()}} {{named[0].name()}}\"
            }}"
        )
    };
    check(
        &text(1),
        &text(2),
        expect![[r#"
        kept 2 of 6 variables
        `units`: it holds a function, a `dyn` value or an iterator
        `f`: it holds a function, a `dyn` value or an iterator
        `rest`: it holds a function, a `dyn` value or an iterator
        `named`: it holds a function, a `dyn` value or an iterator
        1 true 2 2 Some(2) 2"#]],
    );
}

#[test]
fn an_edited_constant_takes_effect_with_all_that_is_derived_from_it() {
    let text = |speed: &str, factor: &str| {
        format!(
            "let SPEED = {speed}\nlet DOUBLE = SPEED * 2.0\nlet LABEL = f\"speed {{DOUBLE}}\"
            fn reach() {{ [{factor}].sum() }}\nlet REACH = reach()
            let id = next_id()\nlet tag = f\"#{{id}}\"\nlet mut position = SPEED
            fn show() {{ f\"{{SPEED}} {{DOUBLE}} {{LABEL}} {{REACH}} {{tag}} {{position}}\" }}"
        )
    };
    let old = text("4.0", "1");
    check_with(
        count_ids,
        &old,
        &text("5.0", "1"),
        expect![[r#"
        kept 4 of 7 variables
        `SPEED`: it is a constant whose definition has changed
        `DOUBLE`: it is a constant whose definition has changed
        `LABEL`: it is a constant whose definition has changed
        5.0 10.0 speed 10.0 1 #1 4.0"#]],
    );
    check_with(
        count_ids,
        &old,
        &text("4.0", "3"),
        expect![[r#"
        kept 6 of 7 variables
        `REACH`: it is a constant whose definition has changed
        4.0 8.0 speed 8.0 3 #1 4.0"#]],
    );
    check_with(
        count_ids,
        &old,
        &text("4.0 # slow", " 1 "),
        expect![[r#"
        kept 7 of 7 variables
        4.0 8.0 speed 8.0 1 #1 4.0"#]],
    );
}

#[test]
fn a_constant_follows_the_methods_and_defaults_that_it_uses() {
    let text = |n: i64| {
        format!(
            "struct A {{ n: Int = {n} }}\nstruct B {{ n: Int }}\nstruct C {{ n: Int }}
            impl Display for B {{ fn to_string(self) -> String {{ \"{n}\" }} }}
            impl C {{ fn edited(self) -> Int {{ {n} }}\n fn id(self) -> Int {{ next_id() }} }}
            let a = f\"{{A {{}}.n}}\"\nlet b = f\"{{B {{ n: 0 }}}}\"
            let c = f\"{{C {{ n: 0 }}.edited()}}\"\nlet id = C {{ n: 0 }}.id()
            fn show() {{ f\"{{a}} {{b}} {{c}} {{id}}\" }}"
        )
    };
    check_with(
        count_ids,
        &text(7),
        &text(8),
        expect![[r#"
        kept 1 of 4 variables
        `a`: it is a constant whose definition has changed
        `b`: it is a constant whose definition has changed
        `c`: it is a constant whose definition has changed
        8 8 8 1"#]],
    );
}

#[test]
fn a_constant_is_computed_again_if_a_variable_that_it_reads_is_lost() {
    let text = |items: &str| {
        format!(
            "let items = {items}\nlet summary = f\"{{items}}\"\nfn show() {{ f\"{{items}} {{summary}}\" }}"
        )
    };
    check(
        &text("[1]"),
        &text("[2]"),
        expect![[r#"
        kept 2 of 2 variables
        [1] [1]"#]],
    );
    check(
        &text("[1]"),
        &text("['c']"),
        expect![[r#"
        kept 0 of 2 variables
        `items`: its type has changed
        `summary`: it is a constant whose definition has changed
        ['c'] ['c']"#]],
    );
}

#[test]
fn a_value_that_the_new_code_was_compiled_for_is_never_replaced() {
    let text = |first: &str| {
        format!("let pair = ({first}, [0])\nfn show() {{ f\"{{pair.0}} {{pair.1}}\" }}\n")
    };
    let old = text("\"a\"") + "pair.1.push(1)";
    check(
        &old,
        &text("\"a\""),
        expect![[r#"
        kept 1 of 1 variable
        a [0, 1]"#]],
    );
    check(
        &old,
        &text("\"b\""),
        expect![[r#"
        kept 0 of 1 variable
        `pair`: it is a constant whose definition has changed
        b [0]"#]],
    );
}

#[test]
fn an_object_that_was_folded_into_one_variable_is_kept_in_the_next() {
    let text = "let level = (\"cave\", [0])\nlet mut names = [\"a\"]\nlet mut current = level.0
        fn show() { f\"{level} {names} {current}\" }";
    check(
        text,
        text,
        expect![[r#"
        kept 3 of 3 variables
        ("cave", [0]) ["a"] cave"#]],
    );
}

#[test]
fn variables_of_modules_and_hidden_ones_are_kept() {
    let modules = |engine: &mut Engine| {
        engine.set_module_loader(|_| Some("pub let seen: List<Int> = []".to_owned()));
    };
    check_with(
        modules,
        "use game::world\nworld::seen.push(1)\nlet seen = [2]\nlet seen = [\"three\"]",
        "use game::world\nlet seen = [0]\nlet seen = [\"\"]\nfn show() { f\"{world::seen} {seen}\" }",
        expect![[r#"
            kept 2 of 2 variables
            [1] ["three"]"#]],
    );
}

#[test]
fn many_scripts_move_to_one_program() {
    for engine in engines() {
        let text = |step: i64| format!("let mut n = 0\nfn tick() {{ n += {step}; n }}");
        let first = engine.compile("a.eld", &text(1)).unwrap();
        let second = engine.compile("a.eld", &text(10)).unwrap();
        for start in 0..3 {
            let mut script = first.instantiate().unwrap();
            let tick = script.function::<fn() -> i64>("tick").unwrap();
            script.set("n", start).unwrap();
            for (program, sum) in [(&second, 10), (&second, 20), (&first, 21)] {
                let report = script.reload_with_state_from(program).unwrap();
                assert_eq!(report.kept(), ["n"]);
                assert_eq!(tick.call(&mut script).unwrap(), start + sum);
            }
        }
    }
}

#[test]
fn a_failed_reload_leaves_the_script_as_it_was() {
    for engine in engines() {
        let show_xs = "fn show() { f\"{xs}\" }";
        let text = format!("let xs = [1]\nlet add = || xs.push(2)\n{show_xs}");
        let mut script = engine.load("a.eld", &text).unwrap();
        let _show = script.function::<fn() -> String>("show").unwrap();
        let add: Function<fn()> = script.get("add").unwrap();
        let failures = [
            ("let xs = [", ErrorKind::Compile),
            ("let xs = [5]", ErrorKind::Mismatch),
            (
                &format!("let xs = [5]\nxs[3]\n{show_xs}"),
                ErrorKind::Runtime,
            ),
        ];
        for (text, kind) in failures {
            assert_eq!(script.reload_with_state(text).unwrap_err().kind(), kind);
        }
        add.call(&mut script).unwrap();
        assert_eq!(show(&mut script), "[1, 2]");

        script.reload_with_state(&text).unwrap();
        assert_eq!(
            add.call(&mut script).unwrap_err().kind(),
            ErrorKind::Mismatch
        );
    }
}

#[test]
fn a_type_with_no_end_is_reported() {
    let text = "struct Nest<T> { deeper: List<Nest<List<T>>> }
        let nest: Nest<Int> = Nest { deeper: [] }";
    let program = Engine::new().compile("a.eld", text).unwrap();
    let report = program
        .instantiate()
        .unwrap()
        .reload_with_state_from(&program);
    expect![[r#"
        kept 0 of 1 variable
        `nest`: its type has too many parts"#]]
    .assert_eq(&report.unwrap().to_string());
}
