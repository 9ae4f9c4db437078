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
        expect![],
    );
    check(
        r"
match Some(true) {
  Some(true) => print($01)
}
",
        expect![],
    );
    check("$0match true { true => print(1) }", expect![]);
    check(
        r"
fn f(r: Result<Int, String>) -> Int {
    $0match r {}
}
",
        expect![],
    );
}

#[test]
fn named_as_this_file_names_them() {
    check(
        "enum E { A, B }; use E::*; $0match A { A => {} }",
        expect![],
    );
    check(
        "enum E { A, B }; impl E { fn f(self) { $0match self { Self::A => {} } } }",
        expect![],
    );
    check(
        r"
use lights
$0match Some(lights::now()) { None => {}, Some(lights::Light::Red) => {} }
# file: lights.eld
pub enum Light { Red, Green }
pub fn now() -> Light { Light::Red }
",
        expect![],
    );
    check(
        r"
use lights::now # the clock
$0match now() {}
# file: lights.eld
pub enum Light { Red, Green }
pub fn now() -> Light { Light::Red }
",
        expect![],
    );
    check(
        r"
use lights::now
$0match now() {}
# file: lights.eld
enum Light { Red, Green }
pub fn now() -> Light { Light::Red }
",
        expect![],
    );
}

#[test]
fn beyond_enums() {
    check("$0match (0, true) { (0, true) => {} }", expect![]);
    check("$0match [1] { [_] => {} }", expect![]);
    check(
        "$0match Some(1) { Some(n) if n > 0 => {}, None => {} }",
        expect![],
    );
    check(
        "struct P { on: Bool, n: Int }; $0match (P { on: true, n: 1 }) { P { on: true, .. } => {} }",
        expect![],
    );
}

#[test]
fn a_complete_match_needs_none() {
    check("$0match true { true => {}, false => {} }", expect![]);
}
