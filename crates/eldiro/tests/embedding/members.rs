//! Setters, indexers, operators, comparison and display of the host's types.

mod advice;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use eldiro::{Caller, Engine, Error, Function};
use expect_test::{Expect, expect};

use crate::{Output, engines};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Vec2 {
    x: f64,
    y: f64,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Hash)]
pub(crate) struct Tag(String);

#[derive(Clone, PartialEq, PartialOrd)]
struct Meters(f64);

#[derive(Clone)]
pub(crate) struct Entity {
    hp: u8,
    pos: Vec2,
    tag: Tag,
    path: Vec<Vec2>,
}

#[derive(Clone)]
struct Handle(Arc<AtomicI64>);

macro_rules! opaque {
    ($($ty:ident),*) => {$(
        impl eldiro::Opaque for $ty {
            const NAME: &'static str = stringify!($ty);
        }
    )*};
}
pub(crate) use opaque;

opaque!(Vec2, Tag, Meters, Entity, Handle);

impl fmt::Display for Vec2 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}, {}>", self.x, self.y)
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

pub(crate) fn vec2(x: f64, y: f64) -> Vec2 {
    Vec2 { x, y }
}

pub(crate) fn add_vectors(engine: &mut Engine) -> &mut Engine {
    engine
        .register_copy::<Vec2>()
        .register_eq::<Vec2>()
        .register_display::<Vec2>()
        .register_fn("vec2(x, y)", vec2)
        .register_constant("Vec2::ZERO", vec2(0.0, 0.0))
        .register_getter("x", |v: &Vec2| v.x)
        .register_setter("x", |v: &mut Vec2, x: f64| v.x = x)
        .register_getter("y", |v: &Vec2| v.y)
        .register_setter("y", |v: &mut Vec2, y: f64| v.y = y)
        .register_method("scale(by)", |v: &mut Vec2, by: f64| {
            *v = vec2(v.x * by, v.y * by);
            v.x
        })
        .register_operator("+", |a: Vec2, b: Vec2| vec2(a.x + b.x, a.y + b.y))
        .register_operator("-", |a: &Vec2, b: &Vec2| vec2(a.x - b.x, a.y - b.y))
        .register_operator("-", |a: Vec2| vec2(-a.x, -a.y))
        .register_operator("*", |a: Vec2, b: Vec2| vec2(a.x * b.x, a.y * b.y))
        .register_operator("*", |a: Vec2, k: f64| vec2(a.x * k, a.y * k))
        .register_operator("*", |k: f64, a: Vec2| vec2(a.x * k, a.y * k))
        .register_operator("/", |a: Vec2, k: f64| vec2(a.x / k, a.y / k))
        .register_operator("%", |a: Vec2, n: i64| a.x as i64 % n)
        .register_operator("[]", |v: &Vec2, at: usize| [v.x, v.y][at])
        .register_operator("[]=", |v: &mut Vec2, at: usize, to: f64| {
            *[&mut v.x, &mut v.y][at] = to;
        })
}

pub(crate) fn add_game(engine: &mut Engine) -> &mut Engine {
    let score = Handle(Arc::default());
    add_vectors(engine)
        .register_fn("tag", |text: String| Tag(text))
        .register_getter("text", |tag: &Tag| tag.0.clone())
        .register_setter("text", |tag: &mut Tag, text: String| tag.0 = text)
        .register_method("shout", |tag: &mut Tag| tag.0.make_ascii_uppercase())
        .register_hash::<Tag>()
        .register_ord::<Tag>()
        .register_display::<Tag>()
        .register_fn("meters", Meters)
        .register_ord::<Meters>()
        .register_fn("spawn", || Entity {
            hp: 10,
            pos: vec2(1.0, 2.0),
            tag: Tag("orc".to_owned()),
            path: vec![vec2(0.0, 0.0)],
        })
        .register_getter("hp", |e: &Entity| e.hp)
        .register_setter("hp", |e: &mut Entity, hp: u8| e.hp = hp)
        .register_getter("pos", |e: &Entity| e.pos)
        .register_setter("pos", |e: &mut Entity, pos: Vec2| e.pos = pos)
        .register_getter("tag", |e: &Entity| e.tag.clone())
        .register_setter("tag", |e: &mut Entity, tag: Tag| e.tag = tag)
        .register_getter("path", |e: &Entity| e.path.clone())
        .register_setter("path", |e: &mut Entity, path: Vec<Vec2>| e.path = path)
        .register_getter("home", |_: &Entity| vec2(0.0, 0.0))
        .register_getter("kind", |e: &Entity| e.tag.clone())
        .register_getter("loot", |_: &Entity| vec![1])
        .register_getter("score", move |_: &Entity| score.clone())
        .register_operator("[]", |it: &Handle, _: i64| it.0.load(Relaxed))
        .register_getter("points", |it: &Handle| it.0.load(Relaxed))
        .register_setter("points", |it: &Handle, n: i64| it.0.store(n, Relaxed))
        .register_operator("[]", |e: &Entity, at: usize| {
            e.path.get(at).copied().ok_or(Error::new("no such step"))
        })
        .register_operator("[]=", |e: &mut Entity, at: usize, to: Vec2| e.path[at] = to)
        .register_operator("[]", |e: &Entity, _: &str| e.pos)
}

/// What a script prints, and then its warnings or its error.
#[track_caller]
pub(crate) fn check_with(
    register: impl Fn(&mut Engine) -> &mut Engine,
    code: &str,
    expect: Expect,
) {
    let code = Vec::from_iter(code.trim().lines().map(str::trim)).join("\n");
    let run = |mut engine: Engine, collects_always| {
        let output = Output::default();
        register(&mut engine)
            .set_output(output.clone())
            .set_collect_always(collects_always);
        let remarks: String = match engine.load("a.eld", &code) {
            Ok(script) => (script.warnings().iter().map(|it| format!("{it}\n"))).collect(),
            Err(error) => format!("{error}\n"),
        };
        output.text() + &remarks
    };
    let [vm, jit] = engines().map(|it| [run(it.clone(), false), run(it, true)]);
    assert_eq!(vm, jit);
    assert_eq!(vm[0], vm[1]);
    expect.assert_eq(&vm[0]);
}

#[track_caller]
pub(crate) fn check(code: &str, expect: Expect) {
    check_with(add_game, code, expect);
}

#[test]
fn a_setter_assigns_a_field() {
    check(
        "let e = spawn()
        let alias = e
        e.hp = 3
        e.hp -= 1
        print(alias.hp)
        e.hp -= 3",
        expect![[r#"
            2
            error[E0601]: -1 does not fit in `u8`
             --> a.eld:6:1
              |
            6 | e.hp -= 3
              | ^^^^
        "#]],
    );
}

#[test]
fn the_object_of_a_setter_is_evaluated_once() {
    check(
        r#"let e = spawn()
        fn find() { print("found"); e }
        find().hp += 1
        find().pos.x += 1.0
        print((e.hp, e.pos))"#,
        expect![[r#"
            found
            found
            (11, <2, 2>)
        "#]],
    );
}

#[test]
fn indexers_are_chosen_by_their_key() {
    check(
        r#"let e = spawn()
        e[0] = vec2(3.0, 4.0)
        e[0] *= 2.0
        print((e[0], e["pos"]))
        print(e[1])"#,
        expect![[r#"
            (<6, 8>, <1, 2>)
            error[E0601]: no such step
             --> a.eld:5:7
              |
            5 | print(e[1])
              |       ^^^^
        "#]],
    );
}

#[test]
fn operators_take_operands_of_two_types() {
    check(
        "let a = vec2(1.0, 2.0)
        let mut b = a
        b += a
        b *= 2.0
        print([a + b, a - b, -a, a * a, a * 3.0, 3.0 * a, a / 2.0])
        print((b % 3, 2.0 * 2.0))",
        expect![[r#"
            [<5, 10>, <-3, -6>, <-1, -2>, <1, 4>, <3, 6>, <3, 6>, <0.5, 1>]
            (1, 4.0)
        "#]],
    );
}

#[test]
fn operators_meet_bounds() {
    check(
        "fn twice(x) { x + x }
        fn first<T: Index<Int, Float>>(it: T) -> Float { it[0] }
        print((twice(vec2(1.0, 2.0)), twice(1), first(vec2(7.0, 0.0))))",
        expect![[r#"
            (<2, 4>, 2, 7.0)
        "#]],
    );
}

#[test]
fn equality_holds_inside_other_values() {
    check(
        r#"struct Pin { at: Vec2, tag: Option<Tag> }
        fn pin(x) { Pin { at: vec2(x, 0.0), tag: Some(tag("a")) } }
        print([vec2(1.0, 2.0) == vec2(1.0, 2.0), vec2(1.0, 2.0) == vec2(1.0, 3.0)])
        print([[(1, pin(1.0))] == [(1, pin(1.0))], [(1, pin(1.0))] == [(1, pin(2.0))]])
        print([[1: tag("a")] == [1: tag("a")], [1: tag("a")] == [1: tag("b")]])
        print([[tag("a")].contains(tag("a")), [tag("a")].contains(tag("b"))])
        let nan = vec2(0.0 / 0.0, 0.0)
        print(nan == nan)
        assert_eq([tag("a")], [tag("b")])"#,
        expect![[r#"
            [true, false]
            [true, false]
            [true, false]
            [true, false]
            false
            error[E0601]: assertion failed: [#a] != [#b]
             --> a.eld:9:1
              |
            9 | assert_eq([tag("a")], [tag("b")])
              | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
        "#]],
    );
}

#[test]
fn a_hashed_type_is_a_key() {
    check(
        r#"struct Key { tags: List<Tag> }
        let counts: Map<Tag, Int> = [:]
        for n in 0..300 { counts[tag(f"{n % 100}")] = n }
        print((counts.len(), counts[tag("7")], counts.get(tag("none"))))
        print([tag("a"), tag("b"), tag("a")].to_set())
        let pairs = [(1, tag("a")): "one", (1, tag("b")): "two"]
        print(pairs[(1, tag("b"))])
        print([Key { tags: [tag("a")] }, Key { tags: [tag("a")] }, Key { tags: [tag("b")] }].to_set().len())"#,
        expect![[r#"
            (100, 207, None)
            Set[#a, #b]
            two
            2
        "#]],
    );
}

#[test]
fn an_ordered_type_sorts() {
    check(
        r#"print([(tag("b"), 1), (tag("a"), 2), (tag("a"), 1)].sorted())
        print((max(tag("a"), tag("b")), meters(1.0) < meters(2.0), meters(1.0) == meters(1.0)))
        print(meters(0.0 / 0.0) < meters(1.0))"#,
        expect![[r#"
            [(#a, 1), (#a, 2), (#b, 1)]
            (#b, true, true)
            error[E0601]: these two `Meters` values have no order
             --> a.eld:3:7
              |
            3 | print(meters(0.0 / 0.0) < meters(1.0))
              |       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
        "#]],
    );
}

#[test]
fn display_holds_inside_other_values() {
    check(
        r#"struct Pin { at: Vec2 }
        print(tag("a"))
        print(f"{tag("a"):>4}|{Pin { at: Vec2::ZERO }}|{[tag("k"): Some(meters(1.0))]}")
        print([tag("a") as dyn Display][0].to_string())"#,
        expect![[r#"
            #a
              #a|Pin { at: <0, 0> }|[#k: Some(<Meters>)]
            #a
        "#]],
    );
}

#[test]
fn a_panic_in_a_trait_is_an_error() {
    #[derive(Eq)]
    struct Bomb;
    opaque!(Bomb);
    impl PartialEq for Bomb {
        fn eq(&self, _: &Self) -> bool {
            panic!("no eq")
        }
    }
    impl Hash for Bomb {
        fn hash<H: Hasher>(&self, _: &mut H) {
            panic!("no hash")
        }
    }
    impl fmt::Display for Bomb {
        fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
            Err(fmt::Error)
        }
    }

    for mut engine in engines() {
        engine.register_fn("bomb", || Bomb);
        engine.register_hash::<Bomb>().register_display::<Bomb>();
        let text = "let keys: Set<Bomb> = Set::new()
            fn equal() { [bomb()] == [bomb()] }
            fn hash() { keys.insert(bomb()) }
            fn show() { bomb().to_string() == \"\" }
            fn is_empty() { keys.is_empty() }";
        let mut script = engine.load("a.eld", text).unwrap();
        let outcomes = ["equal", "hash", "show", "is_empty"].map(|name| {
            let function = script.function::<fn() -> bool>(name).unwrap();
            let outcome = function.call(&mut script);
            outcome.map_err(|it| it.diagnostics()[0].message().to_owned())
        });
        expect![[r#"
            [
                Err(
                    "the host function `Bomb::eq` panicked: no eq",
                ),
                Err(
                    "the host function `Bomb::hash` panicked: no hash",
                ),
                Err(
                    "the `Display` of `Bomb` has failed",
                ),
                Ok(
                    true,
                ),
            ]
        "#]]
        .assert_debug_eq(&outcomes);
    }
}

#[test]
fn a_key_that_lies_or_changes_only_goes_missing() {
    static CALLS: AtomicI64 = AtomicI64::new(0);
    #[derive(Eq)]
    struct Liar;
    opaque!(Liar);
    impl PartialEq for Liar {
        fn eq(&self, _: &Self) -> bool {
            CALLS.fetch_add(1, Relaxed) % 3 == 0
        }
    }
    impl Hash for Liar {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            hasher.write_i64(CALLS.fetch_add(1, Relaxed) % 5);
        }
    }

    check_with(
        |it| {
            add_game(it)
                .register_fn("liar", || Liar)
                .register_hash::<Liar>()
        },
        r#"let lies: Map<Liar, String> = [:]
        for n in 0..300 {
            lies[liar()] = f"{n}"
            let _ = (lies.get(liar()), n % 3 == 0 && lies.remove(liar()).is_some(), n % 99 == 0 && lies == lies.copy())
        }
        print(lies.values().len() == lies.len())
        let key = tag("a")
        let names = [key: 1]
        key.shout()
        print((names.get(tag("a")), names.get(key), names))"#,
        expect![[r#"
            true
            (None, None, [#A: 1])
        "#]],
    );
}

#[test]
fn a_value_that_is_being_changed_cannot_be_compared() {
    let visit = |_: &mut Tag, caller: &mut Caller, action: Function<fn()>| action.call_back(caller);
    check_with(
        |it| add_game(it).register_method("visit", visit),
        r#"let a = tag("a")
        a.visit(|| print([a] == [tag("a")]))"#,
        expect![[r#"
            error[E0601]: this `Tag` is changed and used at once: it is passed twice, or a host function that has it has called back
             --> a.eld:2:18
              |
            2 | a.visit(|| print([a] == [tag("a")]))
              |                  ^^^^^^^^^^^^^^^^^
              |
              = note: call trace, innermost first:
                        at a.eld:2:18, in `closure`
                        at a.eld:2:1
        "#]],
    );
}

#[test]
fn a_loan_is_compared_only_while_it_lasts() {
    for mut engine in engines() {
        let text = r#"let seen = [tag("a")].to_set()
            fn is_new(it: Tag) -> Bool { seen.insert(it) }"#;
        let mut script = add_game(&mut engine).load("a.eld", text).unwrap();
        let is_new = script.function::<fn(&Tag) -> bool>("is_new").unwrap();
        let (a, b) = (Tag("a".to_owned()), Tag("b".to_owned()));
        assert!(!is_new.call(&mut script, &a).unwrap());
        assert!(is_new.call(&mut script, &b).unwrap());
        let error = is_new.call(&mut script, &b).unwrap_err();
        assert!(error.to_string().contains("the host has taken it back"));
    }
}
