use std::panic::{AssertUnwindSafe, catch_unwind};

use eldiro::{Caller, Engine, ErrorKind, Function, Opaque, Script, Serde};
use expect_test::expect;

use crate::{check_error, collecting_engines};

#[derive(Debug, Default, Clone, PartialEq)]
pub(crate) struct World {
    pub(crate) log: Vec<String>,
}

impl Opaque for World {
    const NAME: &'static str = "World";
}

pub(crate) fn with_world(mut engine: Engine) -> Engine {
    engine
        .register_method("note", |world: &mut World, text: String| {
            world.log.push(text)
        })
        .register_getter("size", |world: &World| world.log.len())
        .register_method("absorb", |world: &mut World, other: &World| {
            world.log.extend_from_slice(&other.log);
        })
        .register_method(
            "visit",
            |world: &mut World, caller: &mut Caller, f: Function<fn(&mut World)>| {
                f.call_back(caller, world)
            },
        );
    engine
}

fn scripts(text: &str) -> [Script; 2] {
    collecting_engines().map(|engine| with_world(engine).load("world.eld", text).unwrap())
}

#[test]
fn a_script_changes_what_it_is_lent() {
    for mut script in
        scripts(r#"fn update(world: World, dt: Float) { world.note(f"{dt} {world.size}") }"#)
    {
        let update = script.function::<fn(&mut World, f64)>("update").unwrap();
        let mut world = World::default();
        for dt in [0.5, 1.5] {
            update.call(&mut script, &mut world, dt).unwrap();
        }
        assert_eq!(world.log, ["0.5 0", "1.5 1"]);
    }
}

#[test]
fn references_mix_with_values() {
    let text = r#"
        fn merge(n: Int, from: World, note: String, to: World, twice: Bool) -> Int {
            to.absorb(from); to.note(note)
            if twice { to.absorb(from) }
            n + to.size
        }
        fn copy(world: World) -> World { world }"#;
    for mut script in scripts(text) {
        let merge = script
            .function::<fn(i64, &World, &str, &mut World, bool) -> i64>("merge")
            .unwrap();
        let (from, mut to) = (
            World {
                log: vec!["a".to_owned()],
            },
            World::default(),
        );
        let note = String::from("b");
        assert_eq!(
            merge
                .call(&mut script, 10, &from, &note, &mut to, true)
                .unwrap(),
            13
        );
        assert_eq!(to.log, ["a", "b", "a"]);
        let copy = script.function::<fn(&World) -> World>("copy").unwrap();
        assert_eq!(copy.call(&mut script, &to).unwrap(), to);
    }
}

#[test]
fn a_reference_that_is_kept_fails_when_it_is_used() {
    let text = r#"
let kept: List<World> = []
fn keep(world: World, fail: Bool) { kept.push(world); assert(!fail) }
fn use_last(world: World) { kept[kept.len() - 1].note("late") }"#;
    for mut script in scripts(text) {
        let keep = script.function::<fn(&mut World, bool)>("keep").unwrap();
        let use_last = script.function::<fn(&mut World)>("use_last").unwrap();
        for fail in [false, true] {
            let mut world = Box::new(World::default());
            assert_eq!(keep.call(&mut script, &mut world, fail).is_err(), fail);
            check_error(
                use_last.call(&mut script, &mut world),
                ErrorKind::Runtime,
                expect![[r#"
                    error[E0601]: this `World` was lent for one call, and the host has taken it back (a run that has parked needs `Run::lend`)
                     --> world.eld:4:29
                      |
                    4 | fn use_last(world: World) { kept[kept.len() - 1].note("late") }
                      |                             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^"#]],
            );
            drop(world);
            check_error(
                script.get::<Vec<World>>("kept"),
                ErrorKind::Mismatch,
                expect![
                    "in `[0]`: this `World` was lent for one call, and the host has taken it back (a run that has parked needs `Run::lend`)"
                ],
            );
        }
    }
}

#[test]
fn a_loan_ends_when_a_panic_unwinds_through_the_call() {
    struct Explosive;

    impl<'de> serde::Deserialize<'de> for Explosive {
        fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            assert_ne!(i64::deserialize(from)?, 7);
            Ok(Self)
        }
    }

    let text = "let kept: List<World> = []\nfn keep(w: World) -> Int { kept.push(w); 7 }\nfn size() { kept[0].size }";
    for mut script in scripts(text) {
        let keep = script
            .function::<fn(&World) -> Serde<Explosive>>("keep")
            .unwrap();
        let call = || keep.call(&mut script, &World::default()).is_ok();
        assert!(catch_unwind(AssertUnwindSafe(call)).is_err());
        let size = script.function::<fn() -> i64>("size").unwrap();
        assert!(
            size.call(&mut script)
                .unwrap_err()
                .to_string()
                .contains("taken it back")
        );
    }
}

#[test]
fn a_shared_reference_cannot_be_changed() {
    for mut script in scripts(r#"fn f(world: World) { world.note("x") }"#) {
        let f = script.function::<fn(&World)>("f").unwrap();
        check_error(
            f.call(&mut script, &World::default()),
            ErrorKind::Runtime,
            expect![[r#"
                error[E0601]: this `World` is lent only to be read, so it cannot be changed
                 --> world.eld:1:22
                  |
                1 | fn f(world: World) { world.note("x") }
                  |                      ^^^^^^^^^^^^^^^"#]],
        );
    }
}

#[test]
fn a_host_function_lends_on_what_it_was_lent() {
    let text = r#"
fn good(world: World) { world.visit(|inner| inner.visit(|it| it.note("in"))); world.note("out") }
fn aliasing(world: World) { world.visit(|_inner| world.note("outer")) }"#;
    for mut script in scripts(text) {
        let mut world = World::default();
        let [good, aliasing] =
            ["good", "aliasing"].map(|it| script.function::<fn(&mut World)>(it).unwrap());
        check_error(
            aliasing.call(&mut script, &mut world),
            ErrorKind::Runtime,
            expect![[r#"
                error[E0601]: this `World` is changed and used at once: it is passed twice, or a host function that has it has called back
                 --> world.eld:3:50
                  |
                3 | fn aliasing(world: World) { world.visit(|_inner| world.note("outer")) }
                  |                                                  ^^^^^^^^^^^^^^^^^^^
                  |
                  = note: call trace, innermost first:
                            at world.eld:3:50, in `aliasing::closure`
                            at world.eld:3:29, in `aliasing`"#]],
        );
        good.call(&mut script, &mut world).unwrap();
        assert_eq!(world.log, ["in", "out"]);
    }
}

#[test]
#[allow(
    coherence_leak_check,
    reason = "two conversions of subtypes are the point"
)]
fn a_handle_that_is_coerced_to_another_conversion_is_refused() {
    struct Tagged<T>(std::marker::PhantomData<T>);
    type General = Tagged<for<'a> fn(&'a ())>;
    type Special = Tagged<fn(&'static ())>;

    impl eldiro::IntoScript for Special {
        type As = String;

        fn into_script(self) -> Result<String, eldiro::Error> {
            Ok("abc".to_owned())
        }
    }

    impl eldiro::IntoScript for General {
        type As = i64;

        fn into_script(self) -> Result<i64, eldiro::Error> {
            Ok(8)
        }
    }

    for mut script in scripts("fn f(text: String) -> Int { text.len() }") {
        let f = script.function::<fn(Special) -> i64>("f").unwrap();
        let special: Special = Tagged(std::marker::PhantomData);
        assert_eq!(f.call(&mut script, special).unwrap(), 3);
        let coerced: Function<fn(General) -> i64> = f;
        let general: General = Tagged(std::marker::PhantomData);
        let called = Function::<fn(General) -> i64>::call(&coerced, &mut script, general);
        check_error(
            called,
            ErrorKind::Mismatch,
            expect!["the function is `fn(String) -> Int`, but is called as `fn(Int) -> Int`"],
        );
    }
}
