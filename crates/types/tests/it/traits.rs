use expect_test::expect;

use crate::{check_clean, check_errors};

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
