//! `Copy` types as values, and changes that go through a getter.

use std::sync::{Arc, Mutex};

use eldiro::{Caller, Engine, ErrorKind, Function, Serde, Suspend};
use expect_test::expect;

use crate::check_error;
use crate::members::{Entity, Tag, Vec2, add_game, add_vectors, check, check_with, vec2};

#[test]
fn a_change_to_one_variable_changes_no_other() {
    check(
        "let a = vec2(1.0, 2.0)
        let (mut b, mut c, mut d) = (a, a, a)
        b.x = 5.0
        print(c.scale(by: 3.0))
        d[1] += 1.0
        print([a, b, c, d])
        Vec2::scale(b, 2.0)
        print([a, b])",
        expect![[r#"
            3.0
            [<1, 2>, <5, 2>, <3, 6>, <1, 3>]
            [<1, 2>, <10, 4>]
        "#]],
    );
}

#[test]
fn fields_and_elements_have_their_own() {
    check(
        r#"struct Ship { pos: Vec2 }
        let a = Vec2::ZERO
        let ships = [Ship { pos: a }, Ship { pos: a }]
        let list = List::filled(2, a)
        let before = list.copy()
        let map = ["k": a]
        ships[0].pos.x = 1.0
        list[1].y = 2.0
        list[1].scale(2.0)
        map["k"][0] -= 3.0
        print((a, Vec2::ZERO, ships, before, list, map))"#,
        expect![[r#"
            (<0, 0>, <0, 0>, [Ship { pos: <1, 0> }, Ship { pos: <0, 0> }], [<0, 0>, <0, 0>], [<0, 0>, <0, 4>], ["k": <-3, 0>])
        "#]],
    );
}

#[test]
fn arguments_closures_and_generators_have_their_own() {
    check(
        "fn moved(mut v: Vec2) -> Vec2 { v.x += 1.0; v }
        fn walk(mut v: Vec2) { loop { yield v; v.x += 1.0 } }
        fn run() {
            let mut a = Vec2::ZERO
            let fixed = a
            let (read, step) = (|| fixed, || { a.y += 1.0 })
            step()
            print((moved(a), a, read(), walk(a).take(2).to_list()))
        }
        run()",
        expect![[r#"
            (<1, 1>, <0, 1>, <0, 0>, [<0, 1>, <1, 1>])
        "#]],
    );
}

#[test]
fn a_copy_is_read_after_the_right_side_has_run() {
    check(
        "let mut v = vec2(1.0, 2.0)
        (v.x, v.y) = (v.y, v.x)
        print(v)
        fn lift() { v.y = 9.0; 3.0 }
        v.x = lift()
        print(v)
        v.y = 0.0
        v.scale(lift())
        print(v)",
        expect![[r#"
            <2, 1>
            <3, 9>
            <9, 27>
        "#]],
    );
}

#[test]
fn a_change_through_a_getter_is_stored_back() {
    check(
        r#"let e = spawn()
        let before = e.pos
        e.pos.x = 5.0
        e.pos.scale(2.0)
        e.pos[1] += 1.0
        e.tag.text += "s"
        e.tag.shout()
        e.path.push(before)
        e.path[1].y = 7.0
        e[0].x = 3.0
        print((before, e.pos, e.tag, e.path))"#,
        expect![[r#"
            (<1, 2>, <10, 5>, #ORCS, [<3, 0>, <1, 7>])
        "#]],
    );
}

#[test]
fn a_struct_from_a_getter_is_stored_back() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Stats {
        rolls: Vec<i64>,
    }

    check_with(
        |it| {
            let stored = Arc::new(Mutex::new(vec![1, 2]));
            let read = stored.clone();
            add_game(it)
                .declare_types("struct Stats { rolls: List<Int> }")
                .register_getter("stats", move |_: &Entity| {
                    let rolls = read.lock().unwrap().clone();
                    Serde(Stats { rolls })
                })
                .register_setter("stats", move |_: &Entity, stats: Serde<Stats>| {
                    *stored.lock().unwrap() = stats.0.rolls;
                })
        },
        "let e = spawn()
        e.stats.rolls[0] += 5
        print(e.stats.rolls.pop())
        print(e.stats)",
        expect![[r#"
            Some(2)
            Stats { rolls: [6] }
        "#]],
    );
}

#[test]
fn the_library_s_other_changes_are_stored_back() {
    #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
    struct Orders {
        queue: Vec<i64>,
    }

    check_with(
        |it| {
            let stored = Arc::new(Mutex::new(Orders::default()));
            let read = stored.clone();
            add_game(it)
                .declare_types("struct Orders { queue: std::collections::Deque<Int> }")
                .register_getter("orders", move |_: &Entity| {
                    Serde(read.lock().unwrap().clone())
                })
                .register_setter("orders", move |_: &Entity, orders: Serde<Orders>| {
                    *stored.lock().unwrap() = orders.0;
                })
        },
        "use std::random::Rng
        let e = spawn()
        for i in 1..5 { e.path.push(vec2(i as Float, 0.0)); e.orders.queue.push_back(i) }
        let path = e.path
        Rng::new(1).shuffle(path)
        Rng::new(1).shuffle(items: e.path)
        e.orders.queue.push_front(e.orders.queue.pop_back().unwrap())
        print((path == e.path, e.path, e.orders.queue.pop_front(), e.orders))",
        expect![[r#"
            (true, [<0, 0>, <4, 0>, <2, 0>, <3, 0>, <1, 0>], Some(4), Orders { queue: Deque[1, 2, 3] })
        "#]],
    );
}

#[test]
fn a_script_s_indexer_stores_back_too() {
    check(
        "struct Grid { cells: List<Vec2> }
        impl Index<Int, Vec2> for Grid { fn index(self, key: Int) -> Vec2 { self.cells[key] } }
        impl SetIndex<Int, Vec2> for Grid { fn set_index(self, key: Int, value: Vec2) { self.cells[key] = value } }
        fn nudge<G: Index<Int, Vec2> + SetIndex<Int, Vec2>>(grid: G) { grid[0].y += 2.0 }
        let grid = Grid { cells: [Vec2::ZERO] }
        grid[0].x = 1.0
        nudge(grid)
        print(grid)",
        expect![[r#"
            Grid { cells: [<1, 2>] }
        "#]],
    );
}

#[test]
fn a_handle_needs_no_storing_back() {
    check(
        "let e = spawn()
        e.score.points += 2
        print(e.score.points)",
        expect![[r#"
            2
        "#]],
    );
}

#[test]
fn a_change_in_a_long_literal_reaches_its_variable() {
    let items = "v.scale(1.0), ".repeat(3000);
    check(
        &format!(
            "fn run() {{ let mut v = vec2(1.0, 1.0); let _ = [{items}v.scale(2.0)]; v }}\nprint(run())"
        ),
        expect![[r#"
            <2, 2>
        "#]],
    );
}

#[test]
fn a_value_changes_only_where_it_can_be_assigned() {
    check(
        r#"let (a, e) = (Vec2::ZERO, spawn())
        a.x = 1.0
        for v in [a] { v.scale(2.0) }
        Vec2::ZERO.x = 1.0
        (a, 1).0.x = 1.0
        (a + a).scale(2.0)
        e.home.x = 1.0
        e["pos"].x = 1.0
        e.kind.text = "elf"
        let _ = same(a, a)"#,
        expect![[r#"
            error[E0321]: cannot change `a`, which is not `mut`
             --> a.eld:2:1
              |
            1 | let (a, e) = (Vec2::ZERO, spawn())
              |      - bound here
            2 | a.x = 1.0
              | ^ a `Vec2` is a value, as a number is
              |
              = help: declare it as `mut a`; that changes only `a`, and not what it was copied from

            error[E0321]: cannot change `v`, which is not `mut`
             --> a.eld:3:16
              |
            3 | for v in [a] { v.scale(2.0) }
              |     -          ^ a `Vec2` is a value, as a number is
              |     |
              |     bound here
              |
              = help: declare it as `mut v`; that changes only `v`, and not what it was copied from

            error[E0321]: cannot change `ZERO`, which is not `mut`
             --> a.eld:4:1
              |
            4 | Vec2::ZERO.x = 1.0
              | ^^^^^^^^^^ a `Vec2` is a value, as a number is
              |
              = help: change a copy: `let mut copy = Vec2::ZERO`

            error[E0321]: a change to `(a, 1).0` would be lost
             --> a.eld:5:1
              |
            5 | (a, 1).0.x = 1.0
              | ^^^^^^^^ it is a part of a tuple, which never changes
              |
              = help: build a new tuple

            error[E0321]: a change to `a + a` would be lost
             --> a.eld:6:2
              |
            6 | (a + a).scale(2.0)
              |  ^^^^^ it is a copy that is stored nowhere
              |
              = help: put it in a `mut` variable, and change that

            error[E0321]: a change to `e.home` would be lost
             --> a.eld:7:1
              |
            7 | e.home.x = 1.0
              | ^^^^^^ the host gives a copy of it, and has no setter to take that back
              |
              = help: the host can add one with `register_setter`

            error[E0321]: a change to `e["pos"]` would be lost
             --> a.eld:8:1
              |
            8 | e["pos"].x = 1.0
              | ^^^^^^^^ indexing gives a copy, and there is no `SetIndex` to take that back
              |
              = help: write an `impl SetIndex`, or have the host call `register_operator("[]=", …)`

            error[E0321]: a change to `e.kind` would be lost
             --> a.eld:9:1
              |
            9 | e.kind.text = "elf"
              | ^^^^^^ the host gives a copy of it, and has no setter to take that back
              |
              = note: if a `Tag` is a handle to something shared, its methods and setters should take `&`, not `&mut`
              = help: the host can add one with `register_setter`

            error[E0323]: cannot use `same` on `Vec2`
              --> a.eld:10:9
               |
            10 | let _ = same(a, a)
               |         ^^^^ only structs and collections are objects
               |
               = help: to compare values, write `==`
        "#]],
    );
}

#[test]
fn a_change_to_a_copy_that_is_passed_on_is_reported() {
    let lost = [
        "{ e.tag }",
        "(if e.hp > 1 { own } else { e.tag })",
        "(match e.hp { 1 => own, _ => e.tag })",
        "(loop { for _ in 0..1 { break }; break e.tag })",
        "e.pet?",
        "e.pet.unwrap()",
        "none.unwrap_or(e.tag)",
        "e.friends.first().unwrap()",
    ];
    let seen = [
        "{ own }",
        "[1: own].get_or_insert(2, e.tag)",
        "{ e }.tag",
        "(loop { let _ = loop { break e.tag }; break own })",
    ];
    let mut engine = Engine::new();
    add_game(&mut engine)
        .register_getter("pet", |_: &Entity| None::<Tag>)
        .register_getter("friends", |_: &Entity| Vec::<Tag>::new());
    for object in lost.iter().chain(&seen) {
        let text = format!(
            "fn f(e: Entity, own: Tag, none: Option<Tag>) -> Option<Int> {{ {object}.text = \"a\"; None }}"
        );
        match engine.compile("a.eld", &text) {
            Ok(_) => assert!(seen.contains(object), "{object}"),
            Err(error) => assert!(
                lost.contains(object) && error.to_string().contains("would be lost"),
                "{error}"
            ),
        }
    }
    check(
        "let e = spawn()
        { e.tag }.text = \"a\"",
        expect![[r#"
            error[E0321]: a change to `{ e.tag }` would be lost
             --> a.eld:2:1
              |
            2 | { e.tag }.text = "a"
              | ^^^^^^^^^ this passes on a copy that the host has given, and cannot store it back
              |
              = note: if a `Tag` is a handle to something shared, its methods and setters should take `&`, not `&mut`
              = help: put the host's value in a `mut` variable, change that, and assign it back
        "#]],
    );
}

#[test]
fn any_other_lost_change_is_a_warning() {
    check(
        "let e = spawn()
        e.loot[0] = 2
        e.loot.push(2)
        e.kind.shout()
        print((e.loot.len(), e.kind))",
        expect![[r#"
            (1, #orc)
            a.eld:2:1: W0303: a change to `e.loot` would be lost
            a.eld:3:1: W0303: a change to `e.loot` would be lost
            a.eld:4:1: W0303: a change to `e.kind` would be lost
        "#]],
    );
}

#[test]
fn a_value_cannot_be_changed_by_code_that_does_not_know_it_is_one() {
    check(
        "fn clear<T: SetIndex<Int, Float>>(it: T) { it[0] = 0.0 }
        clear(Vec2::ZERO)",
        expect![[r#"
            error[E0321]: the change that `set_index` makes would be lost
             --> a.eld:1:44
              |
            1 | fn clear<T: SetIndex<Int, Float>>(it: T) { it[0] = 0.0 }
              |                                            ^^^^^ this runs it on a copy, as `Vec2` is a value
              |
              = help: use it directly on a `mut` variable or a field whose type is known to be `Vec2`
        "#]],
    );
    check(
        "let scale = Vec2::scale; scale(Vec2::ZERO, 2.0)",
        expect![[r#"
            error[E0321]: the change that `scale` makes would be lost
             --> a.eld:1:13
              |
            1 | let scale = Vec2::scale; scale(Vec2::ZERO, 2.0)
              |             ^^^^^^^^^^^ this runs it on a copy, as `Vec2` is a value
              |
              = help: use it directly on a `mut` variable or a field whose type is known to be `Vec2`
        "#]],
    );
}

#[test]
fn a_value_is_not_lent_to_be_changed() {
    let mut engine = Engine::new();
    let text = "fn lift(mut v: Vec2) { v.y += 1.0 }";
    let program = add_vectors(&mut engine).compile("a.eld", text).unwrap();
    let mut script = program.instantiate().unwrap();
    script.function::<fn(&Vec2)>("lift").unwrap();
    assert!(program.function::<fn(&mut Vec2)>("lift").is_err());
    let lift = script.function::<fn(&mut Vec2)>("lift");
    check_error(
        lift,
        ErrorKind::Mismatch,
        expect![
            "cannot lend a `&mut Vec2`, as a script changes only its own copy of a `Copy` type: pass a `Vec2`, and take the new value as the result"
        ],
    );
}

#[test]
fn no_function_value_is_lent_one_to_change() {
    type Visitor = Function<fn(&mut Vec2)>;

    let mut engine = Engine::new();
    let text = "let all = [|v: Vec2| {}]\nfn one() { all[0] }";
    let mut script = add_vectors(&mut engine).load("a.eld", text).unwrap();
    let declare = |register: fn(&mut Engine) -> &mut Engine| {
        register(&mut engine.clone()).declarations().unwrap_err()
    };
    let errors = [
        script.get::<Vec<Visitor>>("all").unwrap_err(),
        script.function::<fn() -> Visitor>("one").unwrap_err(),
        engine.eval::<Visitor>("|v: Vec2| {}").unwrap_err(),
        declare(|it| it.register_fn("visit", |_: Visitor| {})),
        declare(|it| it.declare_variable::<Option<Visitor>>("hook")),
    ];
    let heads = errors.map(|it| it.to_string().split(',').next().unwrap().to_owned());
    expect![[r#"
        cannot lend a `&mut Vec2`
        cannot lend a `&mut Vec2`
        cannot lend a `&mut Vec2`
        `visit` cannot lend a `&mut Vec2`
        `hook` cannot lend a `&mut Vec2`"#]]
    .assert_eq(&heads.join("\n"));
}

#[test]
fn a_reference_to_a_value_arrives_as_a_copy() {
    for mut engine in crate::collecting_engines() {
        add_vectors(&mut engine)
            .register_fn("wait", || Suspend::<()>::park(()))
            .register_fn("visit", |caller: &mut Caller, f: Function<fn(&Vec2)>| {
                f.call_back(caller, &vec2(1.0, 0.0))
            });
        let text = "let seen: List<Vec2> = []\nvisit(|v| seen.push(v))
            fn see(v: Vec2) { wait(); seen.push(v) }";
        let mut script = engine.load("a.eld", text).unwrap();
        let see = script.function::<fn(&Vec2)>("see").unwrap();
        let lent = vec2(2.0, 0.0);
        let mut run = see.start(&mut script, &lent).unwrap();
        run.resume(&mut script, ()).unwrap();
        let mut run = see.start(&mut script, &lent).unwrap();
        run.lend(&lent).resume(&mut script, ()).unwrap();
        let seen: Vec<Vec2> = script.get("seen").unwrap();
        assert_eq!(seen, [vec2(1.0, 0.0), lent, lent]);
    }
}
