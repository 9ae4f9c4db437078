//! Messages about the host's types name their cause, and advice that can be followed.

use eldiro::{Engine, ErrorKind};
use expect_test::expect;

use super::{Vec2, add_vectors, check, check_with};
use crate::check_error;

#[test]
fn advice_names_the_registration_that_is_missing() {
    check(
        r#"let e = spawn()
        let _ = [e] == [e]
        let _ = [Vec2::ZERO: 1]
        let _ = e < e
        let _ = e + e
        let _ = -e
        let _ = 2.0 / Vec2::ZERO
        let _ = tag("a")[0]
        e.score[0] = 1
        e.home = Vec2::ZERO
        impl Eq for Entity {}
        impl Display for Tag { fn to_string(self) -> String { "" } }"#,
        expect![[r#"
            error[E0401]: cannot use `==` on `List<Entity>`
             --> a.eld:2:13
              |
            2 | let _ = [e] == [e]
              |             ^^ `List<Entity>` does not implement `Eq`
              |
              = note: it holds an `Entity`, which does not implement `Eq`
              = help: only the host can give it `Eq`, with `register_eq::<Entity>()`

            error[E0401]: `Vec2` cannot be the key of a map
             --> a.eld:3:10
              |
            3 | let _ = [Vec2::ZERO: 1]
              |          ^^^^^^^^^^ `Vec2` does not implement `Hash`
              |
              = help: only the host can give it `Hash`, with `register_hash::<Vec2>()`

            error[E0401]: cannot use `<` on `Entity`
             --> a.eld:4:11
              |
            4 | let _ = e < e
              |           ^ `Entity` does not implement `Ord`
              |
              = help: write `impl Ord for Entity`, or have the host call `register_ord::<Entity>()`

            error[E0401]: cannot use `+` on `Entity`
             --> a.eld:5:11
              |
            5 | let _ = e + e
              |           ^ `Entity` does not implement `Add`
              |
              = help: write `impl Add for Entity`, or have the host call `register_operator("+", …)`

            error[E0401]: cannot use `-` on `Entity`
             --> a.eld:6:9
              |
            6 | let _ = -e
              |         ^ `Entity` does not implement `Neg`
              |
              = help: write `impl Neg for Entity`, or have the host call `register_operator("-", …)`

            error[E0301]: cannot divide `Float` by `Vec2`
             --> a.eld:7:15
              |
            7 | let _ = 2.0 / Vec2::ZERO
              |         ---   ^^^^^^^^^^ this is a `Vec2`
              |         |
              |         this is a `Float`
              |
              = help: write `impl Div<Vec2> for Float`, or have the host call `register_operator("/", …)`

            error[E0315]: cannot index a `Tag`
             --> a.eld:8:9
              |
            8 | let _ = tag("a")[0]
              |         ^^^^^^^^^^^
              |
              = help: write `impl Index<K, V> for Tag`, or have the host call `register_operator("[]", …)`

            error[E0321]: cannot assign to an index of a `Handle`
             --> a.eld:9:1
              |
            9 | e.score[0] = 1
              | ^^^^^^^^^^ `Handle` implements `Index`, but not `SetIndex`
              |
              = help: the host can allow it with `register_operator("[]=", …)`

            error[E0321]: cannot assign to this field
              --> a.eld:10:1
               |
            10 | e.home = Vec2::ZERO
               | ^^^^^^
               |
               = help: the host program lets it be read only, as it has not called `register_setter`

            error[E0404]: `Eq` cannot be implemented by hand
              --> a.eld:11:1
               |
            11 | impl Eq for Entity {}
               | ^^^^^^^^^^^^^^^^^^
               |
               = help: only the host can give it `Eq`, with `register_eq::<Entity>()`

            error[E0405]: `Tag` would implement `Display` twice
              --> a.eld:12:1
               |
            12 | impl Display for Tag { fn to_string(self) -> String { "" } }
               | ^^^^^^^^^^^^^^^^^^^^
               |
               = note: the host has `impl Display for Tag`
        "#]],
    );
}

#[test]
fn a_script_can_give_the_traits_that_have_methods() {
    check(
        r#"impl Ord for Entity { fn cmp(self, other: Entity) -> Ordering { self.hp.cmp(other.hp) } }
        impl Add<Int> for Entity { fn add(self, other: Int) -> Int { self.hp + other } }
        print((spawn() <= spawn(), spawn() + 1))"#,
        expect![[r#"
            (true, 11)
        "#]],
    );
}

#[test]
fn a_script_s_type_that_hides_the_host_s_is_named() {
    check(
        "struct Vec2 { x: Float }
        spawn().path = [Vec2 { x: 1.0 }]
        Vec2::ZERO
        Vec2 { x: 1.0 }.scale(2.0)",
        expect![[r#"
            error[E0301]: expected `Vec2@<host>`, found `Vec2@a.eld:1`
             --> a.eld:2:17
              |
            1 | struct Vec2 { x: Float }
              |        ---- this hides the host's `Vec2`
            2 | spawn().path = [Vec2 { x: 1.0 }]
              | ------------    ^^^^^^^^^^^^^^^ this is a `Vec2@a.eld:1`
              | |
              | expected because of this
              |
              = help: the host declares `Vec2` already: remove this one, or rename it

            error[E0312]: `Vec2` has no constant `ZERO`
             --> a.eld:3:7
              |
            1 | struct Vec2 { x: Float }
              |        ---- this hides the host's `Vec2`
            2 | spawn().path = [Vec2 { x: 1.0 }]
            3 | Vec2::ZERO
              |       ^^^^
              |
              = help: the host declares `Vec2` already: remove this one, or rename it

            error[E0311]: `Vec2` has no method `scale`
             --> a.eld:4:17
              |
            1 | struct Vec2 { x: Float }
              |        ---- this hides the host's `Vec2`
            ...
            4 | Vec2 { x: 1.0 }.scale(2.0)
              |                 ^^^^^
              |
              = help: the host declares `Vec2` already: remove this one, or rename it
        "#]],
    );
    let mut engine = Engine::new();
    let text = "struct Vec2 { x: Float }\nfn length(v: Vec2) { v.x }";
    let mut script = add_vectors(&mut engine).load("a.eld", text).unwrap();
    check_error(
        script.function::<fn(Vec2) -> f64>("length"),
        ErrorKind::Mismatch,
        expect![
            "`length` is `fn(Vec2) -> Float`, but the host asks for `fn(Vec2) -> Float`: the script's own `Vec2` hides the host's, so remove it or rename it"
        ],
    );
}

#[test]
fn a_forgotten_register_type_is_named() {
    let engine = Engine::new();
    let mut script = engine.load("a.eld", "fn keep(it) { it }").unwrap();
    check_error(
        script.function::<fn(Vec<Vec2>) -> Vec<Vec2>>("keep"),
        ErrorKind::Mismatch,
        expect![
            "`keep` is `fn<A>(A) -> A`, but the host asks for `fn(List<Vec2>) -> List<Vec2>`: the engine does not know `Vec2`, so call `register_type::<Vec2>()`"
        ],
    );
    check_with(
        |it| it,
        "fn update(_e: Entity) {}",
        expect![[r#"
            error[E0201]: unknown type `Entity`
             --> a.eld:1:15
              |
            1 | fn update(_e: Entity) {}
              |               ^^^^^^ not found in this scope
              |
              = help: if this is a type of the host's, the host must call `register_type::<Entity>()`
        "#]],
    );
}
