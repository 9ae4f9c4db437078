//! Errors and warnings within one file.

use expect_test::expect;

use crate::{check, check_clean};

#[test]
fn similar_names() {
    check(
        "
fn f(total: Strng) { totl + Nane }
prnt(x)
let p = Pont { x: 1 }
struct Point { x: Int }",
        expect![[r#"
            E0201 «Strng» unknown type `Strng`
              fixed: fn f(total: String) { totl + Nane }
            E0201 «totl» unknown name `totl`
              fixed: fn f(total: Strng) { total + Nane }
            E0201 «Nane» unknown name `Nane`
              help: did you mean `None`?
            E0201 «prnt» unknown name `prnt`
              fixed: print(x)
            E0201 «x» unknown name `x`
            E0201 «Pont» unknown struct or variant `Pont`
              fixed: let p = Point { x: 1 }
        "#]],
    );
}

#[test]
fn habits_of_other_languages() {
    check(
        "
let a: Vec<i64> = HashMap::new()
println(True and null)
len(a + a)
fn f(x: Box<str>, y: T) {}
count = 0",
        expect![[r#"
            E0201 «Vec» unknown type `Vec`
              fixed: let a: List<i64> = HashMap::new()
            E0201 «i64» unknown type `i64`
              fixed: let a: Vec<Int> = HashMap::new()
            E0201 «HashMap» unknown module or type `HashMap`
              fixed: let a: Vec<i64> = Map::new()
            E0201 «println» unknown name `println`
              fixed: print(True and null)
            E0201 «True» unknown name `True`
              fixed: println(true and null)
            E0217 «and» `and` is not an operator
              fixed: println(True && null)
            E0201 «null» unknown name `null`
              fixed: println(True and None)
            E0201 «len» unknown name `len`
              fixed: (a + a).len()
            E0201 «Box» unknown type `Box`
              help: values are shared and collected, so they need no wrapper, even in a recursive type
            E0201 «str» unknown type `str`
              fixed: fn f(x: Box<String>, y: T) {}
            E0201 «T» unknown type `T`
              help: a type parameter is declared after the item's name, as in `fn first<T>(…)`
            E0201 «count» unknown name `count`
              fixed: let count = 0
        "#]],
    );
}

#[test]
fn names_that_need_a_path_or_an_import() {
    check(
        "## Docs.
enum Light { Red }
fs::read(Red)
Deque::new()
struct P { x: Int }
impl P { fn get(self) -> Int { x + get() } }",
        expect![[r#"
            E0201 «fs» unknown module or type `fs`
              fixed: use std::fs⏎## Docs.
            E0201 «Red» unknown name `Red`
              fixed: fs::read(Light::Red)
            E0201 «Deque» unknown module or type `Deque`
              fixed: use std::collections::Deque⏎## Docs.
            E0201 «x» unknown name `x`
              fixed: impl P { fn get(self) -> Int { self.x + get() } }
            E0201 «get» unknown name `get`
              fixed: impl P { fn get(self) -> Int { x + self.get() } }
        "#]],
    );
}

#[test]
fn names_of_the_wrong_kind() {
    check(
        "
trait T {}
struct S {}
enum E { A { x: Int } }
fn f<P: S>(a: T, b: f, c: P::X) { (S, E::A, E {}, P, S(1)) }",
        expect![[r#"
            E0207 «S» expected a trait, found struct `S`
            E0207 «T» expected a type, found trait `T`
              help: for any value that implements it, write `dyn T`, or add a type parameter `<T: T>`
            E0207 «f» expected a type, found function `f`
            E0202 «X» type parameter `P` has no variant `X`
              help: a pattern cannot name a constant or a function; compare in a guard: `x if x == …`
            E0207 «S» expected a value, found struct `S`
              help: make one with `S { … }`, in parentheses if a block follows, or name one of its functions with `S::…`
            E0213 «E::A» `A` has named fields
              help: write `A { x }`
            E0207 «E» expected a struct or a variant, found enum `E`
              help: name something in it with `E::…`
            E0201 «P» unknown name `P`
            E0207 «S» expected a value, found struct `S`
              help: make one with `S { … }`, in parentheses if a block follows, or name one of its functions with `S::…`
        "#]],
    );
}

#[test]
fn type_arguments() {
    check(
        "fn f(a: List, b: Int<Int>, c: Option<_>) {}",
        expect![[r#"
        E0208 «List» `List` takes 1 type argument: found no arguments
          help: write `List<…>`
        E0208 «Int<Int>» `Int` takes no type arguments: found 1 argument
        E0219 «_» `_` is not allowed in the types of an item
          help: write the type; a free function may also leave the whole annotation out
    "#]],
    );
}

#[test]
fn duplicates() {
    check(
        "
fn f<T, T>(a, a) {}
fn f() {}
struct S { x: Int, x: Int }
enum S { A, A }
trait T { fn m(self)
fn m(self) }",
        expect![[r#"
            E0204 «T» there is already a type parameter `T`
            E0204 «a» `a` is bound twice: bound again here
            E0204 «f» the name `f` is defined twice: defined again here
            E0204 «x» the field `x` is defined twice: defined again here
            E0204 «S» the name `S` is defined twice: defined again here
            E0204 «A» the variant `A` is defined twice: defined again here
            E0204 «m» the method `m` is defined twice: defined again here
        "#]],
    );
}

#[test]
fn assignment() {
    check(
        "
let a = (1, 2)
a = a
a.0 = 1
fn f(n: Int) { n += 1; n }
for i in 0..3 { i = 1; print(i) }
let [..rest] = [1]
rest = []
f = f
let Some(b) = None else { panic(1) }
b = 1",
        expect![[r#"
            E0209 «a» cannot assign to `a`, which is not `mut`
              fixed: let mut a = (1, 2)
            E0210 «a.0» cannot assign to a part of a tuple
              help: tuples never change; assign a whole new one, or use a struct
            E0209 «n» cannot assign to `n`, which is not `mut`
              fixed: fn f(mut n: Int) { n += 1; n }
            E0209 «i» cannot assign to `i`, which is not `mut`
              fixed: for mut i in 0..3 { i = 1; print(i) }
            E0209 «rest» cannot assign to `rest`, which is not `mut`
              help: make a variable that can change: `let mut rest = rest`
            E0210 «f» cannot assign to this: not a variable, a field or an index
            E0209 «b» cannot assign to `b`, which is not `mut`
              fixed: let Some(mut b) = None else { panic(1) }
        "#]],
    );
}

#[test]
fn jumps() {
    check(
        "
break
loop { || continue }
while true { break 1 }
loop { while { break } {} }
return
loop { fn f() { break } }",
        expect![[r#"
            E0211 «break» `break` outside a loop
            E0211 «continue» `continue` cannot leave a closure
              help: the loop is outside the closure; `return` ends the closure itself
            E0211 «break 1» `break` cannot give a `while` a value
              help: only `loop` has a value
            E0211 «break» `break` in the condition of a `while`
              help: move it into the body, or use `loop`
            E0211 «return» `return` outside a function
              help: to end the program, `use std::process` and call `process::exit(0)`
            E0211 «break» `break` outside a loop
        "#]],
    );
}

#[test]
fn fields() {
    check(
        "
struct P { left: Int, right: Int }
P { lft: 1, right: 2 }
P { left: 1, left: 2 }
P {}
let P { left } = 1",
        expect![[r#"
            E0212 «lft» `P` has no field `lft`
              fixed: P { left: 1, right: 2 }
            E0212 «left» the field `left` is written twice
            E0212 «P» this `P` lacks the fields `left` and `right`
            E0212 «P { left }» this `P` lacks the field `right`
              help: to ignore the other fields, end the pattern with `..`
        "#]],
    );
}

#[test]
fn patterns() {
    check(
        "
enum E { A(Int, Int), B }
let MAX = 1
match 1 {
E::A(x) => 1
E::B() => 1
E::C => 1
Some => 1
Non => 1
B => 1
MAX => 1
Ok(x) | Err(y) => 1
Ok(x) | Err(mut x) => 1
9..=1 => 1
1.0..=2.0 => 1
(x, ..) => 1
}
let (a, None) = 1",
        expect![[r#"
            E0213 «E::A(x)» `A` has 2 fields: this pattern has 1 field
            E0213 «E::B» `B` has no fields
              help: write `B`
            E0202 «C» enum `E` has no variant `C`
            E0213 «Some» `Some` has fields in parentheses
              help: write `Some(…)`
            E0215 «Non» unknown variant `Non`
              fixed: None => 1
            E0215 «B» unknown variant `B`
              fixed: E::B => 1
            E0207 «MAX» expected a variant, found variable `MAX`
              help: to compare with it, use a guard: `x if x == MAX`
            E0214 «Ok(x)» `y` is not bound in every alternative: this one does not bind `y`
            E0214 «x» `x` is `mut` in only some alternatives
            E0216 «9..=1» this range matches nothing: it starts after its end
            E0216 «1.0..=2.0» the ends of a range pattern are two `Int`s or two `Char`s
              help: for other types, use a guard: `x if a <= x && x <= b`
            E0213 «..» a tuple pattern cannot hold `..`
              help: write `_` for each part to ignore
            E0215 «None» `None` is a variant, so it cannot name a variable here
              help: to test for it, use `match`, `if let` or `let … else`
        "#]],
    );
}

#[test]
fn open_ranges() {
    check(
        "let xs = [1]
xs[..]
xs[1..]
let r = (1..)",
        expect![[r#"
            E0109 «..» this range needs both of its ends
              help: an end may be left out only in an index, as in `xs[1..]`
        "#]],
    );
}

#[test]
fn fixities() {
    check(
        "
1 max 2
infixr 8 max
1 max 2 + 3
1 < 2 max 3 < 4
{ infix 1 min }
1 min 2
nonfix max
1 max 2",
        expect![[r#"
            E0217 «max» `max` is not an operator
              help: call it as `max(a, b)`, or declare `infix 8 max` above
            E0218 «+» `max` and `+` group in opposite directions
              help: add parentheses
            E0218 «<» comparisons do not chain
              help: join them with `&&`, or add parentheses
            E0217 «min» `min` is not an operator
              help: call it as `min(a, b)`, or declare `infix 8 min` above
            E0217 «max» `max` is not an operator
              help: call it as `max(a, b)`, or declare `infix 8 max` above
        "#]],
    );
}

#[test]
fn forms_that_only_the_library_may_use() {
    check(
        "
fn native(x: Int)
struct Opaque
impl Int {}
impl<T> Option<T> {}
_less(1, 2)",
        expect![[r#"
            E0220 «native» function `native` has no body
              help: only a method of a trait may leave it out
            E0220 «Opaque» struct `Opaque` has no braces
              fixed: struct Opaque {}
            E0221 «Int» cannot add methods to `Int` without a trait: not a struct or an enum of this program
              help: declare a trait with the methods, and write `impl YourTrait for Int`
            E0221 «Option<T>» cannot add methods to `Option<T>` without a trait: not a struct or an enum of this program
              help: declare a trait with the methods, and write `impl YourTrait for Option<T>`
            E0201 «_less» unknown name `_less`
              fixed: Less(1, 2)
        "#]],
    );
}

#[test]
fn things_out_of_place() {
    check(
        "
fn f(self) { Self::new() }
self
struct S {}
impl S { fn m(self, x) { pub fn g() {} } }",
        expect![[r#"
            E0222 «self» `self` outside a method
              help: a function in an `impl` or a trait has `self` if that is its first parameter
            E0222 «Self» `Self` outside the methods of an `impl` or a trait
              help: write the type's name
            E0222 «self» `self` outside a method
              help: a function in an `impl` or a trait has `self` if that is its first parameter
            E0219 «x» the parameter `x` needs a type
              help: a method writes its signature in full; only a free function's is inferred
            E0222 «g» only the top level of a file can be `pub`
        "#]],
    );
}

#[test]
fn variables_out_of_reach() {
    check(
        "
fn above() { limit }
let limit = 1
let fact = |n| fact(n)
fn outer(x) { fn inner() { x } }",
        expect![[r#"
            E0223 «limit» `limit` is used before it is defined
              help: a top-level variable is visible only below its `let`, to functions too
            E0223 «fact» `fact` is used before it is defined
              help: a variable is not in scope in its own value; a closure that calls itself is written `let fn`
            E0223 «x» a nested function cannot use the variable `x`
              help: pass it as an argument, or make the function a closure by writing `let fn`
        "#]],
    );
}

#[test]
fn unused_variables() {
    check(
        "
struct P { x: Int }
let a = 1
pub let b = 2
let _c = 3
fn f(p, q) {
let P { x } = p
let mut n = 0
n = 1
for i in 0..3 {}
}",
        expect![[r#"
            W0201 «a» unused variable `a`
              fixed: let _a = 1
            W0201 «q» unused variable `q`
              fixed: fn f(p, _q) {
            W0201 «x» unused variable `x`
              fixed: let P { x: _ } = p
            W0201 «n» variable `n` is assigned but never read
            W0201 «i» unused variable `i`
              fixed: for _i in 0..3 {}
        "#]],
    );
}

#[test]
fn an_error_silences_warnings() {
    check(
        "let total = 1
print(totl)",
        expect![[r#"
            E0201 «totl» unknown name `totl`
              fixed: print(total)
        "#]],
    );
}

#[test]
fn a_forgotten_f() {
    check(
        r#"
let x = "{y}"
print("x is {x:>3}")
print(r"{x}")
print(x.contains("{x}"))"#,
        expect![[r#"
            W0203 «"x is {x:>3}"» this string does not interpolate `x`
              help: if the braces are meant as text, a raw string `r"…"` says so
              fixed: print(f"x is {x:>3}")
        "#]],
    );
}

#[test]
fn a_nested_item_is_seen_in_its_whole_block() {
    check_clean(
        "fn f(g) { print(g)
{ g()
fn g() { g() }
struct S {}
use Option::Some as Yes
Yes(S {}) } }",
    );
}

#[test]
fn a_program_may_shadow_the_prelude() {
    check_clean(
        "enum Option { Some }
struct List {}
let Less = 1
fn print(_x: List, _y: Option) { Less }",
    );
}

#[test]
fn a_variant_may_share_a_name_with_a_type() {
    check_clean(
        "enum J { Int(Int), List { n: Int } }
use J::*
match Int(1) { Int(..) => 1, List { n } => n }",
    );
}

#[test]
fn assignment_to_several_places() {
    check(
        "
let (mut a, b, xs) = (1, 2, [3])
(a, (xs[0], _), (a)) = (1, (2, 3), 4)
(a, b) = (b, a)
(a, _, a + 1) = (1, 2, 3)
(a, _) += (1, 2)
() = ()
print((a, _))",
        expect![[r#"
            E0209 «b» cannot assign to `b`, which is not `mut`
              fixed: let (mut a, mut b, xs) = (1, 2, [3])
            E0210 «a + 1» cannot assign to this: not a variable, a field or an index
            E0210 «+=» `+=` cannot assign to several places at once
              help: only `=` can; update each place on its own
            E0210 «()» cannot assign to this: not a variable, a field or an index
            E0210 «_» `_` is not a value
              help: it skips a part of a pattern, or of a tuple on the left of `=`
        "#]],
    );
}

#[test]
fn a_let_fn_is_fixed_and_seen_from_there_on() {
    check(
        "
fn f() {
    early()
    let fn early() { early = || {} }
    let walk = |n| walk(n)
}
let fn top() { top = top }
top = || {}",
        expect![[r#"
            E0201 «early» unknown name `early`
            E0209 «early» cannot assign to `early`, which is a `let fn`
              help: make a variable that can change: `let mut early = early`
            E0201 «walk» unknown name `walk`
              help: a closure that calls itself is written `let fn walk(…) { … }`
            E0209 «top» cannot assign to `top`, which is a `let fn`
              help: make a variable that can change: `let mut top = top`
            E0209 «top» cannot assign to `top`, which is a `let fn`
              help: make a variable that can change: `let mut top = top`
        "#]],
    );
}
