//! Modules, constants and variables, the text that declares them, and registrations that are refused.

use std::sync::Arc;

use eldiro::{Engine, ErrorKind, Serde};
use expect_test::{Expect, expect};

use crate::members::{Entity, Tag, Vec2, add_vectors, check_with, opaque, vec2};
use crate::{check_error, engines};

fn add_math(engine: &mut Engine) -> &mut Engine {
    engine
        .register_constant("MAX", 100)
        .doc("The most of anything.")
        .register_constant("NAMES", vec!["a".to_owned()])
        .register_constant("math::HALF", 0.5)
        .register_fn("math::lerp(from, to, t)", |a: f64, b: f64, t: f64| {
            a + (b - a) * t
        })
        .doc("Blends two numbers.\n\n    lerp(0.0, 2.0, 0.5)")
        .register_fn("math::noise::at", |x: i64| x * 7)
        .register_fn("at", |x: i64| x)
}

#[track_caller]
fn check_refused(register: impl FnOnce(&mut Engine) -> &mut Engine, text: Expect) {
    let mut engine = Engine::new();
    let error = register(&mut engine).eval::<()>("1").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Mismatch);
    assert_eq!(
        engine.declarations().unwrap_err().to_string(),
        error.to_string()
    );
    text.assert_eq(&error.to_string());
}

#[test]
fn modules_hold_functions_and_constants() {
    check_with(
        add_math,
        "use math::{lerp, noise}
        print((lerp(0.0, MAX as Float, t: math::HALF), math::noise::at(1), noise::at(2), at(3)))",
        expect![[r#"
            (50.0, 7, 14, 3)
        "#]],
    );
    check_with(
        add_math,
        "MAX = 1; math::lrep(1.0, 2.0, 3.0)",
        expect![[r#"
            error[E0209]: cannot assign to `MAX`, which only the host can set
             --> a.eld:1:1
              |
            1 | MAX = 1; math::lrep(1.0, 2.0, 3.0)
              | ^^^
              |
              = help: copy it to a variable of the script, with `let mut`

            error[E0202]: module `math` has no item `lrep`
             --> a.eld:1:16
              |
            1 | MAX = 1; math::lrep(1.0, 2.0, 3.0)
              |                ^^^^
              |
              = help: did you mean `lerp`?
        "#]],
    );
    check_with(
        add_vectors,
        "Vec2::ZER0",
        expect![[r#"
        error[E0312]: `Vec2` has no constant `ZER0`
         --> a.eld:1:7
          |
        1 | Vec2::ZER0
          |       ^^^^
          |
          = help: did you mean `ZERO`?
    "#]],
    );
}

#[test]
fn a_declared_type_has_constants_functions_and_operators() {
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    struct Size {
        width: i64,
    }
    let size = |width: i64| Serde(Size { width });

    check_with(
        |it| {
            it.declare_types("struct Size { width: Int }")
                .register_constant("Size::UNIT", size(1))
                .register_fn("Size::of", size)
                .register_operator("+", move |a: Serde<Size>, b: Serde<Size>| {
                    size(a.0.width + b.0.width)
                })
        },
        "print(Size::UNIT + Size::of(2))",
        expect![[r#"
            Size { width: 3 }
        "#]],
    );
}

#[test]
fn each_instance_has_its_own_constants() {
    for mut engine in engines() {
        let text = r#"NAMES.push("b"); fn late() { NAMES.len() + MAX }"#;
        let program = add_math(&mut engine).compile("a.eld", text).unwrap();
        for _ in 0..2 {
            let mut script = program.instantiate().unwrap();
            script.collect_garbage();
            let late = script.function::<fn() -> i64>("late").unwrap();
            assert_eq!(late.call(&mut script).unwrap(), 102);
        }
    }
}

#[test]
fn a_constant_is_made_only_for_a_program_that_mentions_it() {
    #[derive(Clone)]
    struct Big(#[expect(dead_code, reason = "it is held to be counted")] Arc<()>);
    opaque!(Big);

    for mut engine in engines() {
        let alive = Arc::new(());
        engine.register_constant("BIG", Big(alive.clone()));
        let _without = engine.load("a.eld", "let a = 1").unwrap();
        assert_eq!(Arc::strong_count(&alive), 2);
        let _with = engine.load("a.eld", "fn big() { BIG }").unwrap();
        assert_eq!(Arc::strong_count(&alive), 3);
    }
}

#[test]
fn a_constant_reaches_imports_and_defaults() {
    for mut engine in engines() {
        add_math(&mut engine)
            .declare_types("struct Page { size: Int = MAX }")
            .set_module_loader(|path| {
                (path == "other").then(|| "pub let half = math::HALF".to_owned())
            });
        let value = engine.eval::<(i64, f64)>("use other::half; (Page {}.size, half)");
        assert_eq!(value.unwrap(), (100, 0.5));
    }
}

#[test]
fn each_instance_is_given_its_variables() {
    for mut engine in engines() {
        add_vectors(&mut engine)
            .declare_variable::<String>("user")
            .declare_variable::<Vec2>("game::start")
            .declare_variable::<Vec<i64>>("unused");
        let text = r#"game::start.x += 1.0; user += "!"; let line = f"{user} {game::start}""#;
        let program = engine.compile("a.eld", text).unwrap();
        let start = |user| {
            let instance = program.instance().set("user", user);
            instance.set("game::start", vec2(1.0, 2.0))
        };
        let mut ada = start("Ada").start().unwrap();
        let mut bo = start("Bo").set("unused", vec![1]).start().unwrap();
        assert_eq!(ada.get::<String>("line").unwrap(), "Ada! <2, 2>");
        assert_eq!(bo.get::<String>("user").unwrap(), "Bo!");
        bo.set("user", "Cy").unwrap();
        assert_eq!(bo.get::<String>("user").unwrap(), "Cy");
        assert_eq!(bo.get::<Vec<i64>>("unused").unwrap(), [1]);
        check_error(
            ada.get::<Vec<i64>>("unused"),
            ErrorKind::Mismatch,
            expect![
                "`unused` has no value, as the script does not use it and has not been given it"
            ],
        );
        ada.set("unused", vec![2]).unwrap();
        assert_eq!(ada.get::<Vec<i64>>("unused").unwrap(), [2]);
    }
}

#[test]
fn a_variable_that_is_missing_or_wrong_is_an_error() {
    let mut engine = Engine::new();
    add_math(&mut engine).declare_variable::<String>("user");
    let text = "panic(\"it ran\")\nfn greet() { print(user) }";
    let program = engine.compile("a.eld", text).unwrap();
    let kind = ErrorKind::Mismatch;
    check_error(
        program.instantiate(),
        kind,
        expect![[
            r#"`user` is used at a.eld:2, but has not been given a value: start the script with `program.instance().set("user", …).start()`"#
        ]],
    );
    check_error(
        engine.eval::<String>("user"),
        kind,
        expect![[
            r#"`user` is used at <eval>:1, but has not been given a value: start the script with `program.instance().set("user", …).start()`"#
        ]],
    );
    check_error(
        program.instance().set("user", 1).start(),
        kind,
        expect!["`user` is `String`, but the host asks for `Int`"],
    );
    check_error(
        program.instance().set("usr", "a").start(),
        kind,
        expect![
            "cannot give a script `usr`, which the engine has not declared with `declare_variable`"
        ],
    );
    check_error(
        program.instance().set("MAX", 1).start(),
        kind,
        expect![
            "cannot give a script `MAX`, which the engine has not declared with `declare_variable`"
        ],
    );
}

#[test]
fn declarations_are_readable() {
    let mut engine = Engine::new();
    add_vectors(add_math(&mut engine))
        .doc("Sets a coordinate.")
        .register_type::<Vec2>()
        .doc("A point.")
        .register_hash::<Tag>()
        .register_ord::<Tag>()
        .declare_variable::<Option<Tag>>("selected")
        .declare_types("## A page.\nstruct Page { size: Int }")
        .register_fn(
            "draw_line(starting_point, finishing_point, colour_of_the_line, width_of_the_line)",
            |_: Vec2, _: Vec2, _: String, _: f64| true,
        );
    expect![[r#"
        ## A page.
        pub struct Page { size: Int }

        pub struct Tag

        impl Eq for Tag {}
        impl Hash for Tag {}

        impl Ord for Tag {
            fn cmp(self, other: Tag) -> Ordering
        }

        ## A point.
        pub struct Vec2

        impl Eq for Vec2 {}

        impl Vec2 {
            let ZERO: Vec2

            ## It is a value, as a number is: a change to one variable changes no other.
            fn _copy(self) -> Vec2

            fn _get_x(self) -> Float
            fn _get_y(self) -> Float
            fn _set_x(mut self, value: Float)
            fn _set_y(mut self, value: Float)
            fn scale(mut self, by: Float) -> Float
        }

        impl Display for Vec2 {
            fn to_string(self) -> String
        }

        impl Neg for Vec2 {
            fn neg(self) -> Vec2
        }

        impl Add for Vec2 {
            fn add(self, other: Vec2) -> Vec2
        }

        impl Sub for Vec2 {
            fn sub(self, other: Vec2) -> Vec2
        }

        impl Mul<Vec2> for Float {
            fn mul(self, other: Vec2) -> Vec2
        }

        impl Mul<Float> for Vec2 {
            fn mul(self, other: Float) -> Vec2
        }

        impl Mul for Vec2 {
            fn mul(self, other: Vec2) -> Vec2
        }

        impl Div<Float> for Vec2 {
            fn div(self, other: Float) -> Vec2
        }

        impl Rem<Int> for Vec2 {
            fn rem(self, other: Int) -> Int
        }

        impl Index<Int, Float> for Vec2 {
            fn index(self, key: Int) -> Float
        }

        impl SetIndex<Int, Float> for Vec2 {
            ## Sets a coordinate.
            fn set_index(mut self, key: Int, value: Float)
        }

        ## The most of anything.
        pub let MAX: Int

        pub let NAMES: List<String>
        pub let mut selected: Option<Tag>
        pub fn at(a: Int) -> Int
        pub fn draw_line(
            starting_point: Vec2,
            finishing_point: Vec2,
            colour_of_the_line: String,
            width_of_the_line: Float,
        ) -> Bool
        pub fn vec2(x: Float, y: Float) -> Vec2

        pub mod math {
            pub let HALF: Float

            ## Blends two numbers.
            ##
            ##     lerp(0.0, 2.0, 0.5)
            pub fn lerp(from: Float, to: Float, t: Float) -> Float

            pub mod noise {
                pub fn at(a: Int) -> Int
            }
        }
    "#]]
    .assert_eq(&engine.declarations().unwrap());
    assert_eq!(Engine::new().declarations().unwrap(), "");
    engine.declare_types("struct Book { first: Missing }");
    assert!(engine.declarations().is_err());
}

#[test]
#[cfg(feature = "cli")]
fn declarations_are_as_the_formatter_would_leave_them() {
    let mut engine = Engine::new();
    crate::members::add_game(add_math(&mut engine));
    for length in 60..100 {
        let name = "f".repeat(length);
        engine.register_fn(&format!("a::{name}(text)"), |_: &str| 1);
        engine.register_method(&name, |_: &mut Entity| 1);
    }
    let text = engine.declarations().unwrap();
    assert_eq!(
        fmt::format_as(parser::Dialect::Declarations, &text).unwrap(),
        text
    );
}

#[test]
fn a_doc_stays_a_comment() {
    let breaks = [
        "\n", "\r", "\r\n", "\0", "\u{b}", "\u{85}", "\u{2028}", "\u{feff}", "\"", "{\n",
    ];
    for line_break in breaks {
        let mut engine = Engine::new();
        engine.register_fn("one", || 1).doc(&format!(
            "a{line_break}pub fn two() -> Int {{ 2 }}{line_break}"
        ));
        assert_eq!(engine.eval::<i64>("one()").unwrap(), 1);
        let error = engine.eval::<i64>("two()").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Compile);
    }
}

#[test]
fn accessors_that_cannot_work_are_refused() {
    let set = |_: &mut Entity, _: i64| {};
    check_refused(
        |it| it.register_setter("hp", set),
        expect!["`Entity::hp` has a setter and no getter: call `register_getter` too"],
    );
    check_refused(
        |it| {
            it.register_setter("hp", set)
                .register_getter("hp", |_: &Entity| 1.0)
        },
        expect!["`Entity::hp` is read as `Float`, but is set as `Int`"],
    );
    check_refused(
        |it| it.register_setter("hp", |_: &mut Entity, n: i64| n),
        expect!["the setter `hp` must take an opaque type and a value, and return nothing"],
    );
    check_refused(
        |it| {
            it.register_operator("[]", |_: &Entity, _: i64| 1)
                .register_operator("[]=", |_: &mut Entity, _: i64, _: &str| {})
        },
        expect!["`Entity[Int]` is read as `Int`, but is set as `String`"],
    );
    check_refused(
        |it| add_vectors(it).register_fn("reset", |_: &mut Vec2| {}),
        expect![
            "`reset` takes a `&mut Vec2`, but `Vec2` is a `Copy` type, which only its own methods and setters can change: take a `Vec2`, and return the new value"
        ],
    );
    check_refused(
        |it| add_vectors(it).register_method("swap", |_: &mut Vec2, _: &mut Vec2| {}),
        expect![
            "`Vec2::swap` takes a `&mut Vec2`, but `Vec2` is a `Copy` type, which only its own methods and setters can change: take a `Vec2`, and return the new value"
        ],
    );
}

#[test]
fn operators_that_cannot_work_are_refused() {
    check_refused(
        |it| add_vectors(it).register_operator("*", |a: Vec2, _: f64| a),
        expect!["the operator in `Vec2 * Float` is registered twice"],
    );
    check_refused(
        |it| it.register_operator("*", |_: Vec2, _: Vec2| 1.0),
        expect![
            "`Vec2 * Vec2` must give a `Vec2` and not a `Float`, as an operator on one type keeps that type: register a method instead"
        ],
    );
    check_refused(
        |it| it.register_operator("+", |a: i64, _: &str| a),
        expect!["the operator in `Int + String` must work on a type of the host's"],
    );
    check_refused(
        |it| it.register_operator("+", |a: Vec2| a),
        expect!["the operator `+` has 2 operands, but the closure takes 1"],
    );
    check_refused(
        |it| it.register_operator("==", |_: Vec2, _: Vec2| true),
        expect![[r#""==" cannot be registered as an operator: call `register_eq`"#]],
    );
    check_refused(
        |it| it.register_operator("&", |a: Vec2, _: Vec2| a),
        expect![[
            r#""&" cannot be registered as an operator: those that can are `+`, `-`, `*`, `/`, `%`, `[]` and `[]=`"#
        ]],
    );
    check_refused(
        |it| it.register_operator("[]=", |_: &mut Tag, _: i64, n: i64| n),
        expect!["the operator in `Tag[Int] = …` must return nothing"],
    );
}

#[test]
fn names_that_cannot_work_are_refused() {
    struct Display;
    opaque!(Display);

    check_refused(
        |it| it.register_type::<Display>().register_display::<Tag>(),
        expect![
            "the type `Display` hides the trait `Display`, which `Tag` is given: name the type otherwise"
        ],
    );
    check_refused(
        |it| it.register_constant("Vec2::SIZE", 2),
        expect![
            "`Vec2` in `Vec2::SIZE` is not an opaque type: call `register_type` if it is one, or give a module a name in lower case"
        ],
    );
    check_refused(
        |it| it.register_constant("a b", 2),
        expect![[r#""a b" cannot be the name of a constant"#]],
    );
    check_refused(
        |it| it.register_fn("math::", || 2),
        expect![[r#""math::" cannot be the name of a function"#]],
    );
    check_refused(
        |it| it.register_fn("std::fs::wipe", || 2),
        expect!["`std::fs::wipe` cannot be in `std`, which is the library's module"],
    );
    check_refused(
        |it| add_vectors(it).register_fn("Vec2::ops::dot", || 2),
        expect!["`Vec2` is a type, so `Vec2::ops` cannot be a module"],
    );
    check_refused(
        |it| add_vectors(it).register_fn("math::Vec2::new", || 2),
        expect![
            "`Vec2` in `math::Vec2::new` is not an opaque type: a type is in no module, and a module has a name in lower case"
        ],
    );
    check_refused(
        |it| add_math(it).register_fn("math::HALF", || 2),
        expect!["`math::HALF` is both a function and a value"],
    );
    check_refused(
        |it| it.register_fn(&("a::".repeat(17) + "f"), || 2),
        expect!["`a::a::a::a::a::a::a::a::a::a::a::a::a::a::a::a::a::f` is in over 16 modules"],
    );
    check_refused(
        |it| it.doc("Nothing."),
        expect![
            "`doc` must follow the registration that it documents; in `declare_types`, write `##` comments"
        ],
    );
}
