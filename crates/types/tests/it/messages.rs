use expect_test::expect;

use crate::check_rendered;

#[test]
fn numbers_do_not_mix() {
    check_rendered(
        "
let x = 1 + 2.5
let n = 3
let y = 0.5 * n
",
        expect![[r#"
            error[E0301]: cannot add `Int` and `Float`
             --> main.eld:1:9
              |
            1 | let x = 1 + 2.5
              |         ^   --- this is a `Float`
              |         |
              |         this is an `Int`
              |
              = help: write `1.0`

            error[E0301]: cannot multiply `Float` by `Int`
             --> main.eld:3:15
              |
            2 | let n = 3
              |         - the `Int` comes from here
            3 | let y = 0.5 * n
              |         ---   ^ this is an `Int`
              |         |
              |         this is a `Float`
              |
              = help: write `n as Float`
        "#]],
    );
}

#[test]
fn both_ends_of_a_mismatch_are_labelled() {
    check_rendered(
        r#"
struct Point { x: Float }
fn area(side: Float) -> Int { side }
let a = area("2")
let b = Point { x: 1 }
let c = if a > 1 { "big" } else { 'c' }
let d = [1, None]
let e: Option<Int> = 1
let mut f = 0
f = [1].first()
"a,b".split(',')
"#,
        expect![[r#"
            error[E0301]: expected `Int`, found `Float`
             --> main.eld:2:31
              |
            2 | fn area(side: Float) -> Int { side }
              |                         ---   ^^^^ this is a `Float`
              |                         |
              |                         the result is declared here
              |
              = help: convert it with `as Int`

            error[E0301]: expected `Float`, found `String`
             --> main.eld:3:14
              |
            2 | fn area(side: Float) -> Int { side }
              |               ----- the parameter is declared here
            3 | let a = area("2")
              |              ^^^ this is a `String`
              |
              = help: `parse_int` and `parse_float` read a number from a string

            error[E0301]: expected `Float`, found `Int`
             --> main.eld:4:20
              |
            1 | struct Point { x: Float }
              |                   ----- the field is declared here
            ...
            4 | let b = Point { x: 1 }
              |                    ^ this is an `Int`
              |
              = help: write `1.0`

            error[E0301]: expected `String`, found `Char`
             --> main.eld:5:35
              |
            5 | let c = if a > 1 { "big" } else { 'c' }
              |                    -----          ^^^ this is a `Char`
              |                    |
              |                    this branch gives a `String`
              |
              = help: write `"c"`

            error[E0301]: expected `Int`, found `Option<_>`
             --> main.eld:6:13
              |
            6 | let d = [1, None]
              |          -  ^^^^ this is an `Option<_>`
              |          |
              |          this one is an `Int`

            error[E0301]: expected `Option<Int>`, found `Int`
             --> main.eld:7:22
              |
            7 | let e: Option<Int> = 1
              |        -----------   ^ this is an `Int`
              |        |
              |        expected because of this
              |
              = help: write `Some(1)`

            error[E0301]: expected `Int`, found `Option<Int>`
             --> main.eld:9:5
              |
            8 | let mut f = 0
              |             - the `Int` comes from here
            9 | f = [1].first()
              | -   ^^^^^^^^^^^ this is an `Option<Int>`
              | |
              | this holds an `Int`
              |
              = help: take the value out first, with `?`, `match` or `unwrap()`

            error[E0301]: expected `String`, found `Char`
              --> main.eld:10:13
               |
            10 | "a,b".split(',')
               |             ^^^ this is a `Char`
               |
               = note: the signature is `fn split(self, separator: String) -> List<String>`
               = help: write `","`
        "#]],
    );
}

#[test]
fn missing_values_are_explained() {
    check_rendered(
        r#"
fn a(n: Int) -> Int { n + 1; }
fn b(n: Int) -> Int { if n > 0 { n } }
struct S { n: Int }
impl S { fn get(self) { self.n } }
fn c(n) { if n > 0 { return "yes" }; 0 }
"#,
        expect![[r#"
            error[E0301]: expected `Int`, found `()`
             --> main.eld:1:21
              |
            1 | fn a(n: Int) -> Int { n + 1; }
              |                 --- ^^^^^^^^^^ this block ends without a value
              |                 |
              |                 the result is declared here
              |
              = help: remove the last `;`, which drops the value

            error[E0301]: expected `Int`, found `()`
             --> main.eld:2:23
              |
            2 | fn b(n: Int) -> Int { if n > 0 { n } }
              |                 ---   ^^^^^^^^ an `if` without `else` gives `()`
              |                 |
              |                 the result is declared here
              |
              = help: add an `else` with a value of the same type

            error[E0301]: expected `()`, found `Int`
             --> main.eld:4:25
              |
            4 | impl S { fn get(self) { self.n } }
              |                         ^^^^^^ this is an `Int`
              |
              = help: a method that returns a value must say so with `->`

            error[E0301]: expected `String`, found `Int`
             --> main.eld:5:38
              |
            5 | fn c(n) { if n > 0 { return "yes" }; 0 }
              |                             -----    ^ this is an `Int`
              |                             |
              |                             here the result is a `String`
              |
              = help: write `0.to_string()`
        "#]],
    );
}

#[test]
fn did_you_mean() {
    check_rendered(
        r#"
struct Point { weight: Int }
enum Light { Red, Green }
print(Point { weight: 1 }.wieght)
print("a".startswith("a"))
print(Light::Gren)
print(["a"].first().len())
"#,
        expect![[r#"
            error[E0310]: `Point` has no field `wieght`
             --> main.eld:3:27
              |
            3 | print(Point { weight: 1 }.wieght)
              |                           ^^^^^^
              |
              = help: did you mean `weight`?

            error[E0311]: `String` has no method `startswith`
             --> main.eld:4:11
              |
            4 | print("a".startswith("a"))
              |           ^^^^^^^^^^
              |
              = help: did you mean `starts_with`?

            error[E0312]: `Light` has no variant `Gren`
             --> main.eld:5:14
              |
            5 | print(Light::Gren)
              |              ^^^^
              |
              = help: did you mean `Green`?

            error[E0311]: `Option<String>` has no method `len`
             --> main.eld:6:21
              |
            6 | print(["a"].first().len())
              |                     ^^^
              |
              = help: take the value out first, with `?`, `match` or `unwrap()`
        "#]],
    );
}

#[test]
fn habits_from_elsewhere() {
    check_rendered(
        r#"
let xs = [1]
print(xs.length)
print(xs.iter().collect())
xs.append(2)
print(xs.clone())
print((0..3).enumerate())
print("total", 3)
print(xs.enumerate().map(|i, x| i))
"#,
        expect![[r#"
            error[E0310]: `List<Int>` has no field `length`
             --> main.eld:2:10
              |
            2 | print(xs.length)
              |          ^^^^^^
              |
              = help: call the method: `len()`

            error[E0311]: `Iter<Int>` has no method `collect`
             --> main.eld:3:17
              |
            3 | print(xs.iter().collect())
              |                 ^^^^^^^
              |
              = help: did you mean `to_list`?

            error[E0311]: `List<Int>` has no method `append`
             --> main.eld:4:4
              |
            4 | xs.append(2)
              |    ^^^^^^
              |
              = help: did you mean `push`?

            error[E0311]: `List<Int>` has no method `clone`
             --> main.eld:5:10
              |
            5 | print(xs.clone())
              |          ^^^^^
              |
              = help: did you mean `copy`?

            error[E0311]: `Range` has no method `enumerate`
             --> main.eld:6:14
              |
            6 | print((0..3).enumerate())
              |              ^^^^^^^^^
              |
              = help: a list has it: write `to_list().enumerate`

            error[E0307]: `print` takes 1 argument, not 2
             --> main.eld:7:1
              |
            7 | print("total", 3)
              | ^^^^^^^^^^^^^^^^^
              |
              = help: to print several values, write `print(f"{a} {b}")`

            error[E0309]: expected a closure with 1 parameter, found one with 2
             --> main.eld:8:26
              |
            8 | print(xs.enumerate().map(|i, x| i))
              |                          ^^^^^^^^ this should be a `fn((Int, Int)) -> _`
              |
              = help: to take a tuple apart, write `|(a, b)|`
        "#]],
    );
}

#[test]
fn an_unknown_type_points_at_its_variable() {
    check_rendered(
        "
fn shout(text) { text.to_upper() }
",
        expect![[r#"
            error[E0304]: cannot tell the type of `text`
             --> main.eld:1:18
              |
            1 | fn shout(text) { text.to_upper() }
              |          ----    ^^^^ it must be known to call `to_upper`
              |          |
              |          annotate it, as in `text: Type`
        "#]],
    );
}

#[test]
fn a_missing_trait_names_the_part_to_blame() {
    check_rendered(
        "
struct Point { x: Float }
let seen = [Point { x: 1.0 }: true]
fn larger<T>(a: T, b: T) -> T { max(a, b) }
print(Point { x: 1.0 } + Point { x: 2.0 })
",
        expect![[r#"
            error[E0401]: `Point` cannot be the key of a map
             --> main.eld:2:13
              |
            1 | struct Point { x: Float }
              |                   ----- it holds a `Float`, which does not implement `Hash`
            2 | let seen = [Point { x: 1.0 }: true]
              |             ^^^^^^^^^^^^^^^^ `Point` does not implement `Hash`
              |
              = help: floats that look equal often are not: round to an `Int` first

            error[E0401]: `T` does not implement `Ord`
             --> main.eld:3:33
              |
            3 | fn larger<T>(a: T, b: T) -> T { max(a, b) }
              |                                 ^^^ `max` requires that
              |
              = help: give `T` the bound `Ord`

            error[E0401]: cannot use `+` on `Point`
             --> main.eld:4:24
              |
            4 | print(Point { x: 1.0 } + Point { x: 2.0 })
              |                        ^ `Point` does not implement `Add`
              |
              = help: write `impl Add for Point`
        "#]],
    );
}

#[test]
fn question_mark_suggests_a_conversion() {
    check_rendered(
        "
fn read(text: String) -> Result<Int, String> { Ok(text.parse_int()?) }
",
        expect![[r#"
            error[E0318]: `?` cannot return `None` where the result is `Result<Int, String>`
             --> main.eld:1:67
              |
            1 | fn read(text: String) -> Result<Int, String> { Ok(text.parse_int()?) }
              |                          -------------------                      ^
              |                          |
              |                          the result is declared here
              |
              = help: say what the error is, with `.ok_or(error)?`
        "#]],
    );
}

#[test]
fn matches() {
    check_rendered(
        r#"
let limit = 3
match Some(1) {
    Some(n) if n > 0 => print(n)
    None => print("none")
}
match 5 {
    limit => print(limit)
    _ => print("other")
}
"#,
        expect![[r#"
            error[E0420]: this `match` does not cover `Some(_)`
             --> main.eld:2:1
              |
            2 | match Some(1) {
              | ^^^^^^^^^^^^^ this matches an `Option<Int>`
              |
              = help: an arm with an `if` does not count, as it may fail
              = help: add an arm for it

            warning[W0401]: this arm can never match
             --> main.eld:8:5
              |
            7 |     limit => print(limit)
              |     ----- this name matches any value, and compares with nothing
            8 |     _ => print("other")
              |     ^
        "#]],
    );
}

#[test]
fn impls() {
    check_rendered(
        "
trait Shape { fn area(self) -> Float
    fn name(self) -> String }
impl Shape for Int { fn area(self) -> Int { 1 } }
",
        expect![[r#"
            error[E0407]: this `impl` of `Shape` lacks `name`
             --> main.eld:3:1
              |
            3 | impl Shape for Int { fn area(self) -> Int { 1 } }
              | ^^^^^^^^^^^^^^^^^^
              |
              = help: add `fn name(self) -> String { … }`

            error[E0409]: this does not match the signature of `Shape::area`
             --> main.eld:3:25
              |
            1 | trait Shape { fn area(self) -> Float
              |                  ---- declared here
            2 |     fn name(self) -> String }
            3 | impl Shape for Int { fn area(self) -> Int { 1 } }
              |                         ^^^^ this is `fn area(self) -> Int`
              |
              = help: write `fn area(self) -> Float`
        "#]],
    );
}

#[test]
fn warnings() {
    check_rendered(
        r#"
fn save() -> Result<(), String> { Ok(()) }
let mut grid = List::filled(2, [0])
grid == []
save()
panic("stop")
print(grid)
"#,
        expect![[r#"
            warning[W0304]: every element will be the same `List<Int>`
             --> main.eld:2:32
              |
            2 | let mut grid = List::filled(2, [0])
              |                                ^^^ this is made once, so changing one element changes all
              |
              = help: to make each afresh, write `List::generate(n, |_| …)`

            warning[W0303]: this value is computed and dropped
             --> main.eld:3:1
              |
            3 | grid == []
              | ^^^^^^^^^^
              |
              = help: to assign, write `=`

            warning[W0302]: this `Result` is dropped
             --> main.eld:4:1
              |
            4 | save()
              | ^^^^^^ if it is an `Err`, nobody will know
              |
              = help: pass the error on with `?`, or handle it with `match`
              = help: to ignore it, write `let _ =`

            warning[W0301]: this code can never run
             --> main.eld:6:1
              |
            5 | panic("stop")
              | ------------- nothing runs after this
            6 | print(grid)
              | ^^^^^^^^^^^
        "#]],
    );
}
