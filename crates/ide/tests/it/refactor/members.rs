use expect_test::{Expect, expect};

#[track_caller]
fn check_methods(fixture: &str, expect: Expect) {
    super::check_action("Add the missing methods", fixture, expect);
}

#[track_caller]
fn check_fields(fixture: &str, expect: Expect) {
    super::check_action("Add the missing fields", fixture, expect);
}

#[test]
fn a_method_takes_the_arguments_of_the_trait_and_no_defaults() {
    check_methods(
        "
trait Sink<T> {
    fn put(self, item: T, times: Int = 1)
    fn all<U: From<T>>(self) -> Iter<(T, U)>
    fn make() -> Self
    fn flush(self) {}
}
struct Bin<U> { items: List<U> }
$0impl<U> Sink<List<U>> for Bin<U> {}
",
        expect![[r#"
            trait Sink<T> {
                fn put(self, item: T, times: Int = 1)
                fn all<U: From<T>>(self) -> Iter<(T, U)>
                fn make() -> Self
                fn flush(self) {}
            }
            struct Bin<U> { items: List<U> }
            impl<U> Sink<List<U>> for Bin<U> {
                fn put(self, item: List<U>, times: Int) {
                    panic("not written yet")
                }

                fn all<U2: From<List<U>>>(self) -> Iter<(List<U>, U2)> {
                    panic("not written yet")
                }

                fn make() -> Self {
                    panic("not written yet")
                }
            }
        "#]],
    );
}

#[test]
fn methods_follow_those_that_are_there_and_import_their_types() {
    check_methods(
        "
use lib::Shape
struct Dot {}
impl $0Shape for Dot {
	fn name(self) -> String { \"dot\" } # short
}
# file: lib.eld
pub struct Size {}
pub trait Shape { fn name(self) -> String; fn size(self) -> Size }
",
        expect![[r#"
            use lib::Shape
            use lib::Size
            struct Dot {}
            impl Shape for Dot {
            	fn name(self) -> String { "dot" } # short

            	fn size(self) -> Size {
            		panic("not written yet")
            	}
            }
        "#]],
    );
}

#[test]
fn the_methods_of_operators() {
    check_methods(
        "struct V {}\n$0impl Add for V {}",
        expect![[r#"
        struct V {}
        impl Add for V {
            fn add(self, other: Self) -> Self {
                panic("not written yet")
            }
        }"#]],
    );
    check_methods(
        "struct V {}\n$0impl Mul<Float> for V {}",
        expect![[r#"
        struct V {}
        impl Mul<Float> for V {
            fn mul(self, other: Float) -> Self {
                panic("not written yet")
            }
        }"#]],
    );
    check_methods(
        "struct V {}\n$0impl SetIndex<(Int, Int), Char> for V {}",
        expect![[r#"
            struct V {}
            impl SetIndex<(Int, Int), Char> for V {
                fn set_index(self, key: (Int, Int), value: Char) {
                    panic("not written yet")
                }
            }"#]],
    );
}

#[test]
fn no_method_is_missing() {
    check_methods("struct V {}\n$0impl V {}", expect!["not offered"]);
    check_methods(
        "trait T { fn m(self) {} }\n$0impl T for Int {}",
        expect!["not offered"],
    );
    check_methods("$0impl Unknown for Int {}", expect!["not offered"]);
}

#[test]
fn a_field_with_a_default_is_not_missing() {
    let head = "struct P { x: Int, type: Int, z: Int = 0 }; type Q = P; ";
    let check = |code: &str, expect| check_fields(&format!("{head}{code}"), expect);
    check(
        "print($0P {})",
        expect![[
            r#"struct P { x: Int, type: Int, z: Int = 0 }; type Q = P; print(P { x: panic("not written yet"), type: panic("not written yet") })"#
        ]],
    );
    check(
        "print($0Q { x: 1 })",
        expect![[
            r#"struct P { x: Int, type: Int, z: Int = 0 }; type Q = P; print(Q { x: 1, type: panic("not written yet") })"#
        ]],
    );
    check(
        "print($0P {\n    x: 1, # one\n})",
        expect![[r#"
        struct P { x: Int, type: Int, z: Int = 0 }; type Q = P; print(P {
            x: 1, # one
            type: panic("not written yet"),
        })"#]],
    );
    check(
        "print($0P {\n    x: 1\n})",
        expect![[r#"
        struct P { x: Int, type: Int, z: Int = 0 }; type Q = P; print(P {
            x: 1
            type: panic("not written yet")
        })"#]],
    );
    check("print($0P { x: 1, type: 2 })", expect!["not offered"]);
    check("fn f(p: P) { $0P { x: 1, ..p } }", expect!["not offered"]);
    check("fn f(p: P) { $0P { x: 1 ..p } }", expect!["not offered"]);
}
