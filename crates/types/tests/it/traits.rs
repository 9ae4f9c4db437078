use expect_test::expect;

use crate::{check_clean, check_errors, check_rendered};

#[test]
fn structural_traits_follow_the_parts() {
    check_errors(
        "
enum Tree<T> { Leaf, Node(Tree<T>, T, Tree<T>) }
struct Button { on_click: fn() }
let t = Tree::Node(Tree::Leaf, 1.5, Tree::Leaf)
print((t == t, t < t))
print([t: 1])
let b = [Button { on_click: || () }]
print(b == b)
print([[1].to_set()].sorted())
print(b)
",
        expect![[r#"
            5: E0401 `Tree<Float>` cannot be the key of a map
            7: E0401 cannot use `==` on `List<Button>`
            8: E0401 `Set<Int>` does not implement `Ord`
        "#]],
    );
}

#[test]
fn an_own_order_needs_no_structure() {
    check_clean(
        "
struct Task { rank: Int, run: fn() }
impl Ord for Task { fn cmp(self, other: Self) -> Ordering { self.rank.cmp(other.rank) } }
let tasks = [(Task { rank: 1, run: || () }, 2)]
tasks.sort()
",
    );
}

#[test]
fn a_type_parameter_has_its_bounds_only() {
    check_errors(
        "
trait Named { fn name(self) -> String }
trait Pet: Named + Ord {}
fn a<T: Pet>(x: T) -> Bool { x.name() == x.to_string() && x < x && x == x }
fn b<T>(x: T) -> String { x.name() }
fn c<T: Named>(x: T) -> Bool { a(x) }
fn d<T>(x: T) -> T { x + x }
fn e<T>(x: T) -> Int { x }
",
        expect![[r#"
            4: E0311 `T` has no method `name`
            5: E0401 `T` does not implement `Pet`
            6: E0401 cannot use `+` on `T`
            7: E0301 expected `Int`, found `T`
        "#]],
    );
}

#[test]
fn impls_may_have_bounds() {
    check_errors(
        r#"
trait Size { fn size(self) -> Int }
impl Size for Int { fn size(self) -> Int { 1 } }
impl<T: Size> Size for List<T> { fn size(self) -> Int { self.map(|it| it.size()).sum() } }
trait Big { fn is_big(self) -> Bool }
impl<T: Size> Big for T { fn is_big(self) -> Bool { self.size() > 9 } }
print([[1]].is_big())
print([["a"]].size())
print(["a"].sum())
"#,
        expect![[r#"
            7: E0401 `List<List<String>>` does not implement `Size`
            8: E0401 `String` is not a number
        "#]],
    );
}

#[test]
fn a_value_becomes_dyn_where_one_is_expected() {
    check_errors(
        r#"
trait Shape { fn area(self) -> Float }
impl Shape for Int { fn area(self) -> Float { 1.0 } }
impl Shape for Bool { fn area(self) -> Float { 0.0 } }
let a: List<dyn Shape> = [1, true] + [2] + [false]
let b: Option<(dyn Shape, Int)> = Some((if true { 1 } else { false }, 2))
let c: List<dyn Shape> = [1].map(|n| n)
fn d() -> dyn Shape { match 1 { 0 => 1, _ => return true } }
a.push(1)
a[0] = true
let e = [1 as dyn Shape, true]
let numbers = [1]
let f: List<dyn Shape> = numbers
let g: dyn Shape = "text"
print(a == a)
"#,
        expect![[r#"
            12: E0301 expected `List<dyn Shape>`, found `List<Int>`
            13: E0401 `String` does not implement `Shape`
            14: E0401 cannot use `==` on `List<dyn Shape>`
        "#]],
    );
}

#[test]
fn which_traits_can_be_dyn() {
    check_errors(
        "
trait A { fn make() -> Int }
trait B { fn pick<T>(self, it: T) }
trait C { fn copy(self) -> Self }
trait D: Ord {}
trait E: Hash {}
trait F: Display { fn name(self) -> String }
fn f(a: dyn A, b: dyn B, c: dyn C, d: dyn D, e: dyn E, f: dyn F) {}
let list: List<dyn C> = []
",
        expect![[r#"
            7: E0403 `A` cannot be used with `dyn`
            7: E0403 `B` cannot be used with `dyn`
            7: E0403 `C` cannot be used with `dyn`
            7: E0403 `D` cannot be used with `dyn`
            7: E0403 `E` cannot be used with `dyn`
            8: E0403 `C` cannot be used with `dyn`
        "#]],
    );
}

#[test]
fn impls_that_are_not_allowed() {
    check_errors(
        r#"
struct S { x: Int }
trait T {}
impl Eq for S {}
impl Display for Int { fn to_string(self) -> String { "" } }
impl<X> T for S {}
impl T for List<Int> {}
impl<X> T for List<X> {}
impl<X> Option<X> { fn mine(self) {} }
trait Hen: Egg {}
trait Egg: Hen {}
"#,
        expect![[r#"
            8: E0221 cannot add methods to `Option<X>` without a trait
            3: E0404 `Eq` cannot be implemented by hand
            4: E0404 cannot implement `Display` for `Int`
            5: E0404 the type parameter `X` does not appear in `S`
            7: E0405 `List<X>` would implement `T` twice
            9: E0410 `Hen` is its own supertrait
            10: E0410 `Egg` is its own supertrait
        "#]],
    );
}

#[test]
fn an_impl_must_match_its_trait() {
    check_errors(
        r#"
trait Base {}
trait Shape: Base {
    fn area(self) -> Float
    fn name(self) -> String { "shape" }
    fn pick<T>(self, it: T) -> T { it }
}
struct A {}
impl Shape for A {}
impl Base for Int {}
impl Shape for Int {
    fn area(self) -> Int { 1 }
    fn pick<T: Ord>(self, it: T) -> T { it }
    fn extra(self) {}
}
impl Base for Bool {}
impl Shape for Bool { fn aera(self) -> Float { 0.0 } }
"#,
        expect![[r#"
            8: E0401 `A` does not implement `Base`
            8: E0407 this `impl` of `Shape` lacks `area`
            11: E0409 this does not match the signature of `Shape::area`
            12: E0409 this does not match the signature of `Shape::pick`
            13: E0408 `extra` is not a method of `Shape`
            16: E0408 `aera` is not a method of `Shape`
        "#]],
    );
}

#[test]
fn a_method_has_one_definition() {
    check_errors(
        "
struct S {}
impl S { fn go(self) {} }
impl S { fn go(self) {} }
trait A { fn run(self) {} }
trait B { fn run(self) {} }
impl A for S {}
impl B for S {}
S {}.go()
S {}.run()
A::run(S {})
",
        expect![[r#"
            3: E0406 `S::go` is defined twice
            9: E0314 `run` could be more than one function
        "#]],
    );
}

#[test]
fn a_bound_that_int_lacks_needs_a_type() {
    check_errors(
        r#"
trait Make { fn make() -> Self }
impl Make for String { fn make() -> String { "" } }
print(Make::make())
"#,
        expect![[r#"
            3: E0304 cannot tell which type is meant here
        "#]],
    );
}

#[test]
fn a_type_that_keeps_growing_is_not_compared() {
    check_errors(
        "
enum Nest<T> { Flat(T), Deep(Nest<(T, T)>) }
print(Nest::Flat(1) == Nest::Flat(1))
",
        expect![[r#"
            2: E0402 `Nest<Int>` holds ever larger types
        "#]],
    );
}

#[test]
fn an_impl_does_not_prove_itself() {
    check_rendered(
        "
trait M: Add {}
impl<T: M> M for T {}
fn twice<T: M>(x: T) -> T { x + x }
print(twice(true))
",
        expect![[r#"
            error[E0401]: `Bool` does not implement `M`
             --> main.eld:4:7
              |
            2 | impl<T: M> M for T {}
              | ------------------ this gives `M` only to a type that has `M` already
            3 | fn twice<T: M>(x: T) -> T { x + x }
            4 | print(twice(true))
              |       ^^^^^ it is needed here
              |
              = help: an `impl` cannot prove its own bound: change the bound, or name the types
        "#]],
    );
}

#[test]
fn impls_do_not_prove_each_other() {
    check_errors(
        "
use hen::*
trait Farm { fn visit(self) {} }
impl<T: Hen> Farm for List<T> {}
1.cluck()
[true].visit()
let hen: dyn Hen = 'c'
fn any<T>(x: T) { x.cluck() }
fn inferred(x) { Hen::cluck(x) }
inferred(0.5)
# file: hen
use egg::*
pub trait Hen { fn cluck(self) {} }
impl<T: Egg> Hen for T {}
# file: egg
use hen::*
pub trait Egg {}
impl<T: Hen> Egg for T {}
",
        expect![[r#"
            4: E0401 `Int` does not implement `Hen`
            5: E0401 `Bool` does not implement `Hen`
            6: E0401 `Char` does not implement `Hen`
            7: E0401 `T` does not implement `Hen`
            9: E0401 `Float` does not implement `Hen`
        "#]],
    );
}

#[test]
fn a_bound_or_a_dyn_is_a_way_into_a_circle() {
    check_clean(
        "
trait Hen { fn cluck(self) {} }
trait Egg {}
impl<T: Egg> Hen for T {}
impl<T: Hen> Egg for T {}
fn a<T: Egg>(x: T) { x.cluck() }
fn b(x: dyn Egg) { x.cluck() }
",
    );
}

#[test]
fn a_supertrait_does_not_rest_on_its_subtrait() {
    check_errors(
        "
trait Sum: Add {}
trait Total: Sum {}
impl<T: Total> Sum for T {}
impl Total for Bool {}
impl Total for Int {}
impl<T> Total for Option<T> {}
",
        expect![[r#"
            4: E0401 `Bool` does not implement `Add`
            6: E0401 `Option<T>` does not implement `Add`
        "#]],
    );
}

#[test]
fn a_supertrait_is_not_excused_by_a_type_that_keeps_growing() {
    check_errors(
        "
enum Nest<T> { Flat(T), Deep(Nest<(T, T)>) }
trait Base {}
trait Top: Base {}
impl<A: Add, B: Eq, C: Add> Base for (A, B, C) {}
impl Top for (Int, Nest<Int>, Bool) {}
",
        expect![[r#"
            5: E0402 `(Int, Nest<Int>, Bool)` holds ever larger types
        "#]],
    );
}

#[test]
fn a_cycle_through_a_field_may_pass_through_impls() {
    check_clean(
        "
trait Ranked {}
impl<T: Ord> Ranked for T {}
struct Wrap<T> { it: T }
impl<T: Ranked> Ord for Wrap<T> { fn cmp(self, other: Self) -> Ordering { Equal } }
struct Ring { next: Option<Wrap<Ring>> }
fn f(a: Ring) -> Bool { a < a }
",
    );
}

#[test]
fn a_circle_is_found_though_a_field_leads_into_it_first() {
    check_errors(
        "
trait Hen { fn cluck(self) {} }
trait Egg {}
impl<T: Ord + Egg> Hen for T {}
impl<T: Hen> Egg for T {}
struct Wrap<T> { it: T }
impl<T: Egg> Ord for Wrap<T> { fn cmp(self, other: Self) -> Ordering { Equal } }
struct Ring { next: Option<Wrap<Ring>> }
fn f(a: Ring) { a.cluck() }
fn g(a: Ring) -> Bool { a < a }
",
        expect![[r#"
            8: E0401 `Ring` does not implement `Hen`
            9: E0401 `Ring` does not implement `Egg`
        "#]],
    );
}

#[test]
fn what_rested_on_a_failed_goal_is_not_remembered() {
    check_errors(
        "
struct Outer { inner: Option<Inner>, run: fn() }
struct Inner { outer: Outer }
fn a(it: Outer) -> Bool { it == it }
fn b(it: Inner) -> Bool { it == it }
",
        expect![[r#"
            3: E0401 cannot use `==` on `Outer`
            4: E0401 cannot use `==` on `Inner`
        "#]],
    );
}

#[test]
fn an_answer_is_remembered_with_its_bounds() {
    check_errors(
        "
struct Cell<T> { it: T }
fn a<T: Eq>(it: Cell<T>) -> Bool { it == it }
fn b<T>(it: Cell<T>) -> Bool { it == it }
fn c<T: Hash>(it: Cell<T>) -> Bool { it == it }
",
        expect![[r#"
            3: E0401 cannot use `==` on `Cell<T>`
        "#]],
    );
}

#[test]
fn impls_are_told_apart_at_any_depth() {
    check_errors(
        "
trait T { fn f(self) {} }
impl T for List<List<Int>> {}
impl<X> T for List<(X, Bool)> {}
impl<X> T for List<(Int, X)> {}
impl<X> T for (X, X) {}
impl T for (Int, Bool) {}
impl T for fn(Int) -> Bool {}
[[1]].f();
[('c', true)].f();
(0.5, 0.5).f();
(1, true).f();
(|n: Int| n > 0).f();
[[true]].f();
(true, 1).f()
",
        expect![[r#"
            4: E0405 `List<(Int, X)>` would implement `T` twice
            13: E0311 `List<List<Bool>>` has no method `f`
            14: E0311 `(Bool, Int)` has no method `f`
        "#]],
    );
}

#[test]
fn a_method_is_found_among_many_of_its_name() {
    check_errors(
        "
trait A { fn f(self) {} }
trait B { fn f(self) {} }
trait C { fn f(self) {} }
trait D: A {}
trait E: D + A + B {}
trait F: D + A {}
fn one<T: D>(x: T) { x.f() }
fn two<T: E>(x: T) { x.f() }
fn same<T: F + D>(x: T) { x.f() }
",
        expect![[r#"
            8: E0314 `f` could be more than one function
        "#]],
    );
}

#[test]
fn the_bound_of_an_impl_is_blamed_on_the_part_alone() {
    crate::check_rendered(
        "
trait Sized { fn size(self) -> Int }
trait Packed {}
impl<T: Sized> Packed for List<T> {}
fn pack<P: Packed>(_p: P) {}
pack([1])",
        expect![[r#"
            error[E0401]: `List<Int>` does not implement `Packed`
             --> main.eld:5:1
              |
            4 | fn pack<P: Packed>(_p: P) {}
              |    ---- this asks for `Packed`
            5 | pack([1])
              | ^^^^ `pack` requires that
              |
              = note: it holds an `Int`, which does not implement `Sized`
              = help: write `impl Sized for Int`
        "#]],
    );
}
