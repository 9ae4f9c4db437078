//! What a host's author gets wrong at first, and is told.

use std::sync::{Arc, Mutex};

use eldiro::{Engine, ErrorKind, Function, LossReason, Opaque, Serde, Tracer};
use expect_test::expect;
use serde::{Deserialize, Serialize};

use crate::check_error;
use crate::lending::{World, with_world};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Decision {
    deny: bool,
}

#[test]
fn no_other_type_is_taken_for_a_struct_of_defaults() {
    let text = r#"
        struct Other { status: Int }
        fn failed() -> Result<Other, String> { Err("no") }
        fn other() -> Other { Other { status: 1 } }"#;
    let mut engine = Engine::new();
    let mut script = engine.load("a.eld", text).unwrap();
    let failed = script.function::<fn() -> Serde<Decision>>("failed");
    check_error(
        failed,
        ErrorKind::Mismatch,
        expect![
            "`failed` does not fit Rust's `Decision`: the script has `Result<Other, String>` where Rust has a struct"
        ],
    );
    let failed = engine.eval::<Vec<Serde<Decision>>>(&format!("{text}\n[failed()]"));
    check_error(
        failed,
        ErrorKind::Mismatch,
        expect!["in `[0]`: the script has `Result<Other, String>` where Rust has a struct"],
    );

    let mut script = engine
        .register_serde::<Decision>()
        .load("a.eld", text)
        .unwrap();
    let other = script.function::<fn() -> Serde<Decision>>("other");
    check_error(
        other,
        ErrorKind::Mismatch,
        expect![
            "`other` does not fit Rust's `Decision`: Rust has no field `status`, nor any other of `Other`"
        ],
    );
}

#[test]
fn a_skipped_field_needs_a_default() {
    #[derive(Serialize, Deserialize)]
    struct Post {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tags: Vec<String>,
    }

    let mut engine = Engine::new();
    engine
        .register_serde::<Post>()
        .register_fn("post", || Serde(Post { tags: vec![] }));
    check_error(
        engine.eval::<()>("post()"),
        ErrorKind::Runtime,
        expect![[r#"
            error[E0601]: Rust gives no field `tags` for `Post`; if `skip_serializing_if` leaves it out, declare it with a default
             --> <eval>:1:1
              |
            1 | post()
              | ^^^^^^"#]],
    );
    engine.declare_types("struct Post { tags: List<String> = [] }");
    assert_eq!(engine.eval::<i64>("post().tags.len()").unwrap(), 0);
}

#[test]
fn a_wrong_signature_does_not_blame_the_opaque_type_in_it() {
    let mut script = with_world(Engine::new())
        .load("a.eld", "fn f(_w: World, _n: Int) {}")
        .unwrap();
    check_error(
        script.function::<fn(&mut World, f64)>("f"),
        ErrorKind::Mismatch,
        expect!["`f` is `fn(World, Int)`, but the host asks for `fn(World, Float) -> ()`"],
    );
}

#[test]
fn habits_of_rust_and_lua_are_answered() {
    let mut engine = Engine::new();
    engine.register_fn("math::half", |n: i64| n / 2);
    check_error(
        engine.eval::<()>("math.half(4)"),
        ErrorKind::Compile,
        expect![[r#"
            error[E0207]: expected a value, found module `math`
             --> <eval>:1:1
              |
            1 | math.half(4)
              | ^^^^
              |
              = help: name something in it with `math::…`"#]],
    );
    check_error(
        engine.eval::<()>("math::half(4).await"),
        ErrorKind::Compile,
        expect![[r#"
            error[E0310]: `Int` has no field `await`
             --> <eval>:1:15
              |
            1 | math::half(4).await
              |               ^^^^^
              |
              = help: a call waits by itself if it has to, so leave out `.await`"#]],
    );
}

#[test]
fn a_reload_says_that_a_handle_needs_its_function() {
    let mut script = Engine::new().load("a.eld", "fn on_start() {}").unwrap();
    let _held = script.function::<fn()>("on_start").unwrap();
    check_error(
        script.reload(""),
        ErrorKind::Mismatch,
        expect![
            "the script has no function `on_start` (the host holds a handle to it, so a reload must keep it)"
        ],
    );
}

#[test]
fn a_reload_keeps_no_shared_object_that_holds_old_closures() {
    type Handler = Function<fn()>;

    #[derive(Default)]
    struct Tower(Mutex<Vec<Handler>>);

    impl Opaque for Tower {
        const NAME: &'static str = "Tower";

        fn trace_functions(&self, tracer: &mut Tracer<'_>) {
            self.0.lock().unwrap().iter().for_each(|it| tracer.show(it));
        }
    }

    let (tower, mut engine) = (Arc::new(Tower::default()), Engine::new());
    let shared = tower.clone();
    engine
        .register_fn("tower", move || shared.clone())
        .register_method("on_hit", |tower: &Tower, f: Function<fn()>| {
            tower.0.lock().unwrap().push(f)
        });
    let text = "let t = tower(); t.on_hit(|| {})";
    let mut script = engine.load("a.eld", text).unwrap();
    let report = script.reload_with_state(text).unwrap();
    assert_eq!(report.lost(), [("t".to_owned(), LossReason::HoldsFunction)]);
    let handlers = tower.0.lock().unwrap();
    assert_eq!(
        Vec::from_iter(handlers.iter().map(|it| it.belongs_to(&script))),
        [false, true]
    );
}
