use expect_test::{Expect, expect};

#[track_caller]
fn check(fixture: &str, expect: Expect) {
    super::check_action("Add the missing arms", fixture, expect);
}

#[test]
fn laid_out_like_the_others() {
    check(
        r"
enum Shape { Dot, Circle(Float), Rect { w: Int, h: Int } }
fn f(shape: Shape) -> Int {
	$0match shape {
		Shape::Dot => 0, # nothing
		# more to come
	}
}
",
        expect![[r#"
            enum Shape { Dot, Circle(Float), Rect { w: Int, h: Int } }
            fn f(shape: Shape) -> Int {
            	match shape {
            		Shape::Dot => 0, # nothing
            		# more to come
            		Shape::Circle(_) => panic("not written yet"),
            		Shape::Rect { .. } => panic("not written yet"),
            	}
            }
        "#]],
    );
    check(
        r"
match Some(true) {
  Some(true) => print($01)
}
",
        expect![[r#"
            match Some(true) {
              Some(true) => print(1)
              None => panic("not written yet")
              Some(false) => panic("not written yet")
            }
        "#]],
    );
    check(
        "$0match true { true => print(1) }",
        expect![[r#"match true { true => print(1), false => panic("not written yet") }"#]],
    );
    check(
        r"
fn f(r: Result<Int, String>) -> Int {
    $0match r {}
}
",
        expect![[r#"
            fn f(r: Result<Int, String>) -> Int {
                match r {
                    Ok(_) => panic("not written yet")
                    Err(_) => panic("not written yet")
                }
            }
        "#]],
    );
}

#[test]
fn named_as_this_file_names_them() {
    check(
        "enum E { A, B }; use E::*; $0match A { A => {} }",
        expect![[
            r#"enum E { A, B }; use E::*; match A { A => {}, B => panic("not written yet") }"#
        ]],
    );
    check(
        "enum E { A, B }; impl E { fn f(self) { $0match self { Self::A => {} } } }",
        expect![[
            r#"enum E { A, B }; impl E { fn f(self) { match self { Self::A => {}, Self::B => panic("not written yet") } } }"#
        ]],
    );
    check(
        r"
use lights
$0match Some(lights::now()) { None => {}, Some(lights::Light::Red) => {} }
# file: lights.eld
pub enum Light { Red, Green }
pub fn now() -> Light { Light::Red }
",
        expect![[r#"
            use lights
            match Some(lights::now()) { None => {}, Some(lights::Light::Red) => {}, Some(lights::Light::Green) => panic("not written yet") }
        "#]],
    );
    check(
        r"
use lights::now # the clock
$0match now() {}
# file: lights.eld
pub enum Light { Red, Green }
pub fn now() -> Light { Light::Red }
",
        expect![[r#"
            use lights::now # the clock
            use lights::Light
            match now() {
                Light::Red => panic("not written yet")
                Light::Green => panic("not written yet")
            }
        "#]],
    );
    check(
        r"
use lights::now
$0match now() {}
# file: lights.eld
enum Light { Red, Green }
pub fn now() -> Light { Light::Red }
",
        expect!["refused: `Light` cannot be named here"],
    );
}

#[test]
fn a_hidden_name_is_reached_by_a_longer_path() {
    check(
        "enum Align { None, Left }; use Align::*; $0match Some(1) { Some(_) => {} }",
        expect![[
            r#"enum Align { None, Left }; use Align::*; match Some(1) { Some(_) => {}, Option::None => panic("not written yet") }"#
        ]],
    );
    check(
        "struct Some { n: Int }; $0match [1].pop() { None => {} }",
        expect![[
            r#"struct Some { n: Int }; match [1].pop() { None => {}, Option::Some(_) => panic("not written yet") }"#
        ]],
    );
    check(
        "fn Err() {}; fn f(r: Result<Option<Int>, Int>) { $0match r { Ok(None) => {} } }",
        expect![[
            r#"fn Err() {}; fn f(r: Result<Option<Int>, Int>) { match r { Ok(None) => {}, Ok(Some(_)) => panic("not written yet"), Result::Err(_) => panic("not written yet") } }"#
        ]],
    );
    check(
        "use std::json::parse; struct Json {}; $0match parse(\"1\") { Err(_) => {}, Ok(std::json::Json::Null) => {} }",
        expect![[
            r#"use std::json::parse; struct Json {}; match parse("1") { Err(_) => {}, Ok(std::json::Json::Null) => {}, Ok(std::json::Json::Bool(_)) => panic("not written yet"), Ok(std::json::Json::Int(_)) => panic("not written yet"), Ok(std::json::Json::Float(_)) => panic("not written yet"), Ok(std::json::Json::String(_)) => panic("not written yet"), Ok(std::json::Json::List(_)) => panic("not written yet"), Ok(std::json::Json::Object(_)) => panic("not written yet") }"#
        ]],
    );
    check(
        r"
use lights::now
enum Light { Red, Blue }
$0match (Light::Red, now()) { (Light::Blue, _) => {}, (Light::Red, Green) => {} }
use lights::Light::Green
# file: lights.eld
pub enum Light { Red, Green }
pub fn now() -> Light { Light::Red }
",
        expect![[r#"
            use lights::now
            enum Light { Red, Blue }
            match (Light::Red, now()) { (Light::Blue, _) => {}, (Light::Red, Green) => {}, (Light::Red, lights::Light::Red) => panic("not written yet") }
            use lights::Light::Green
            use lights
        "#]],
    );
}

#[test]
fn beyond_enums() {
    check(
        "$0match (0, true) { (0, true) => {} }",
        expect![[r#"match (0, true) { (0, true) => {}, (_, _) => panic("not written yet") }"#]],
    );
    check(
        "$0match [1] { [_] => {} }",
        expect![[
            r#"match [1] { [_] => {}, [] => panic("not written yet"), [_, _, ..] => panic("not written yet") }"#
        ]],
    );
    check(
        "$0match Some(1) { Some(n) if n > 0 => {}, None => {} }",
        expect![[
            r#"match Some(1) { Some(n) if n > 0 => {}, None => {}, Some(_) => panic("not written yet") }"#
        ]],
    );
    check(
        "struct P { on: Bool, n: Int }; $0match (P { on: true, n: 1 }) { P { on: true, .. } => {} }",
        expect![[
            r#"struct P { on: Bool, n: Int }; match (P { on: true, n: 1 }) { P { on: true, .. } => {}, P { on: false, .. } => panic("not written yet") }"#
        ]],
    );
}

#[test]
fn a_complete_match_needs_none() {
    check(
        "$0match true { true => {}, false => {} }",
        expect!["not offered"],
    );
}
