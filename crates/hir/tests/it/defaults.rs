//! Defaults of parameters and fields, named arguments, and `..base`.

use expect_test::expect;

use crate::{check, check_clean, check_tree};

#[test]
fn a_default_stands_with_its_parameter_or_field() {
    check_tree(
        "fn pad<T>(_: T, _rest: List<T> = List::new()) {}
struct S { top: Int = 10 }
pad(1, _rest: [S {}, S { ..S { top: 1 } }])",
        expect![[r#"
            Module
            ├─ Function pad
            │  ├─ TypeParam T
            │  ├─ param: pat0 Wildcard
            │  │  └─ Type T (1:8)
            │  ├─ param: pat1 Bind _rest local0
            │  │  ├─ Type List
            │  │  │  └─ Type T (1:8)
            │  │  └─ default: #1 Call
            │  │     └─ #0 Associated new
            │  │        └─ type0 Type List
            │  └─ body:  #0 Block
            ├─ Struct S
            │  └─ Field top
            │     ├─ Type Int
            │     └─ default: #0 Literal 10
            └─ #8 Call
               ├─ #0 VariableRef pad (1:4)
               ├─ #1 Literal 1
               └─ #7 Named _rest
                  └─ #6 List
                     ├─ #2 Struct S (2:8)
                     └─ #5 Struct S (2:8)
                        └─ ..: #4 Struct S (2:8)
                           └─ top: #3 Literal 1
        "#]],
    );
}

#[test]
fn a_default_sees_what_the_body_sees() {
    check_clean("
let base = 1
struct S<T> { base: Int = base, items: List<T> = { let all: List<T> = []; all } }
enum E { V { n: Int = base } }
trait Fill<T> { fn fill<U>(self, with: fn(T, U) -> Self = |_: T, _: U| -> Self { loop {} }) }
fn f(n: Int, _m: Int = { let n = 2; n }, _g: fn() -> Option<Int> = || { return Some(None?) }) { print(n) }
print((S {}, E::V {}))");
    check(
        "fn early(_n: Int = late) {}
let late = 1",
        expect![[r#"
            E0223 «late» `late` is used before it is defined
              help: a top-level variable is visible only below its `let`, to functions too
        "#]],
    );
}

#[test]
fn a_default_names_no_parameter_and_has_no_exit() {
    check("
let width = 3
fn f(width: Int, (a, [..b]): (Int, List<Int>), c: Int = width, d: Int = a + b.len(), e: fn() -> Int = || e()) {}
struct S { x: Int, y: Int = x }
impl S { fn m(self, n: Int = self.x) {} }
fn g(a: Int = return 1, b: Int = None?, c: () = yield 1) {}", expect![[r#"
    E0225 «width» a default cannot use the parameter `width`
      help: make it an `Option` that is `None` by default, and choose where it is used
    E0225 «a» a default cannot use the parameter `a`
      help: make it an `Option` that is `None` by default, and choose where it is used
    E0225 «b» a default cannot use the parameter `b`
      help: make it an `Option` that is `None` by default, and choose where it is used
    E0225 «e» a default cannot use the parameter `e`
      help: make it an `Option` that is `None` by default, and choose where it is used
    E0225 «x» a default cannot use the field `x`
      help: make it an `Option` that is `None` by default, and choose where it is used
    E0225 «self» a default cannot use the parameter `self`
      help: make it an `Option` that is `None` by default, and choose where it is used
    E0225 «return 1» a default cannot use `return`
      help: it must give a value; call a function that does the rest
    E0225 «None?» a default cannot use `?`
      help: it must give a value; call a function that does the rest
    E0225 «yield 1» a default cannot use `yield`
      help: it must give a value; call a function that does the rest
"#]]);
}

#[test]
fn defaults_come_last_and_have_types() {
    check(
        "
fn f(a = 1) {}
fn g(a: Int = 1, b: Int, c: Int) {}
trait T { fn m(self, a: Int, b: Int) }
impl T for Int { fn m(self, a: Int = 1, b: Int = 2) {} }",
        expect![[r#"
            E0219 «a = 1» the parameter `a` has a default, so it needs a type
              help: write `a: Type = …`
            E0225 «b: Int» `b` has no default, but follows a parameter with one
              help: put the parameters with defaults last
            E0225 «1» the `impl` of a trait cannot give a default
              help: a trait's method has the defaults of its declaration in the trait
        "#]],
    );
}

#[test]
fn a_literal_leaves_out_only_what_has_a_source() {
    check(
        "
struct S { a: Int, b: Int = 1 }
enum E { V { a: Int, b: Int } }
let s = S {}
let S { a } = S { b: 2, ..s }
S { c: 1, ..s }
E::V { a: 1, ..s }",
        expect![[r#"
            E0212 «S» this `S` lacks the field `a`
            E0212 «S { a }» this `S` lacks the field `b`
              help: to ignore the other fields, end the pattern with `..`
            E0212 «c» `S` has no field `c`
            E0212 «..s» the variant `V` cannot take its fields from another value: that value may be another variant
              help: take it apart with a pattern, and write each field
        "#]],
    );
}

#[test]
fn mistakes_in_named_arguments() {
    check(
        r#"
let (fixed, mut count) = (1, 0)
print(a: 1, a: 2)
print("a", width = 3, fixed=4)
print(count = 1)"#,
        expect![[r#"
            E0204 «a» the argument `a` is given twice
            E0224 «width =» a named argument takes a colon, not `=`: this would assign to a variable `width`
              fixed: print("a", width: 3, fixed=4)
            E0224 «fixed=» a named argument takes a colon, not `=`: this would assign to a variable `fixed`
              fixed: print("a", width = 3, fixed: 4)
        "#]],
    );
}

#[test]
fn an_unused_parameter_that_a_call_names_is_not_renamed() {
    check(
        "fn f(a: Int, b: Int) {}
f(1, b: 2)",
        expect![[r#"
            W0201 «a» unused variable `a`
              fixed: fn f(_a: Int, b: Int) {}
            W0201 «b» unused variable `b`
              help: if that is intended, start its name with `_`
        "#]],
    );
}

#[test]
fn a_base_needs_its_comma() {
    check(
        "
struct P { x: Int, y: Int, span: Range = 0..1 }
let p = P { x: 1, y: 2, span: 3 ..4 }
print(P { x: 1
    ..p })",
        expect![[r#"
            E0212 «..p» a comma must come before the `..` that gives the other fields: without one, this makes a range of the field before it
              fixed: print(P { x: 1,
        "#]],
    );
}
