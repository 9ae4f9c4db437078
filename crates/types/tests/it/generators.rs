//! `yield`, and `?` beside it.

use expect_test::expect;

use crate::{check_errors, check_rendered, check_types};

#[test]
fn the_items_are_inferred() {
    check_types(
        "
fn twice(x) { yield x; yield x }
fn walk(n) { if n == 0 { return }; for it in walk(n - 1) { yield it }; yield n as Float; [n].pop() }
fn checked(r: Result<Int, Char>) { let n = r?; yield Ok(n > 0) }
trait Shape {}
impl Shape for Int {}
fn shapes() -> Iter<dyn Shape> { yield 1 }
let make = || { yield () }
let nested = [1].iter().flat_map(|n| { yield [n] })
",
        expect![[r#"
            twice: fn<A>(A) -> Iter<A>
            walk: fn(Int) -> Iter<Float>
            checked: fn(Result<Int, Char>) -> Iter<Result<Bool, Char>>
            shapes: fn() -> Iter<dyn Shape>
            make: fn() -> Iter<()>
            nested: Iter<List<Int>>
        "#]],
    );
}

#[test]
fn a_mistake_is_one_error() {
    check_errors(
        "
fn a() { yield 1; yield 'c' }
fn b() -> Iter<Int> { yield 'c' }
fn c(r: Result<Int, Char>) { yield r? }
fn d(o: Option<Int>) -> Iter<Result<Int, Char>> { yield Ok(o?) }
fn e(r: Result<Int, Char>, x) { r?; yield x }
fn f() -> Iter<Int> { yield 1; return 2 }
fn g(it: Iter<Int>) -> Bool { it == it }
fn h(it: Iter<Int>) { it.map(print); }
",
        expect![[r#"
            6: E0227 a generator cannot return a value
            1: E0301 expected `Int`, found `Char`
            2: E0301 expected `Int`, found `Char`
            3: E0318 `?` needs a generator of `Result`s
            4: E0318 `?` cannot yield `None` where an item is `Result<Int, Char>`
            5: E0318 `?` needs a generator of `Result`s
            7: E0401 cannot use `==` on `Iter<Int>`
            8: W0303 this iterator is never walked
        "#]],
    );
}

#[test]
fn a_result_that_is_no_iterator() {
    check_rendered(
        "
fn listed() -> List<Int> { yield 1 }
struct S {}
impl S { fn items(self) -> () { yield 1 } }
fn outer() -> Iter<Int> { [1].retain(|x| { yield x }); yield 0 }
",
        expect![[r#"
            error[E0326]: a generator gives an `Iter`, not a `List<Int>`
             --> main.eld:1:16
              |
            1 | fn listed() -> List<Int> { yield 1 }
              |                ^^^^^^^^^   ------- this makes it a generator
              |
              = help: write `Iter<Int>`

            error[E0326]: a generator gives an `Iter`, not `()`
             --> main.eld:3:28
              |
            3 | impl S { fn items(self) -> () { yield 1 } }
              |                            ^^   ------- this makes it a generator
              |
              = help: leave the result out, or write an `Iter`

            error[E0326]: a generator gives an `Iter`, not a `Bool`
             --> main.eld:4:42
              |
            4 | fn outer() -> Iter<Int> { [1].retain(|x| { yield x }); yield 0 }
              |                                          ^^-------^^
              |                                            |
              |                                            this makes it a generator
              |
              = help: to yield from the function around it, write a `for` loop in place of the closure
        "#]],
    );
}

#[test]
fn only_a_method_of_no_trait_may_leave_out_its_result() {
    check_rendered(
        "
struct Pair {}
trait Walk { fn walk(self) -> Iter<Int> }
impl Walk for Pair { fn walk(self) { yield 1 } }
impl Pair { fn iter(self) { yield 1 } }
fn f(pair: Pair) { for _ in pair {} }
",
        expect![[r#"
            error[E0219]: a generator of a trait must write its result
             --> main.eld:3:25
              |
            3 | impl Walk for Pair { fn walk(self) { yield 1 } }
              |                         ^^^^
              |
              = help: write `-> Iter<T>`, with the type of the items for `T`

            error[E0316]: `for` cannot iterate over a `Pair`
             --> main.eld:5:29
              |
            5 | fn f(pair: Pair) { for _ in pair {} }
              |                             ^^^^
              |
              = help: iterate over its `iter()`
        "#]],
    );
}
