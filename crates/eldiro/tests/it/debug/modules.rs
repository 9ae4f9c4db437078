use expect_test::expect;

use super::{check, transcript};
use crate::support::Folder;

/// The discount should start at ten items, and not after them.
fn shop() -> Folder {
    let main = r#"use shop::cart::{Item, total}

let items = [
    Item { name: "pen", price: 200, count: 3 },
    Item { name: "clip", price: 10, count: 10 },
    Item { name: "pad", price: 100, count: 20 },
]
print(total(items))
"#;
    let cart = r#"use shop::prices

pub struct Item { name: String, price: Int, count: Int }

pub fn total(items: List<Item>) -> Int {
    let mut sum = 0
    for item in items {
        sum += prices::cost(item.price, item.count)
    }
    sum
}

test "empty" { assert_eq(total([]), 0) }
"#;
    let prices = r"let bulk = 10

pub fn cost(price: Int, count: Int) -> Int {
    let percent = if count > bulk { 90 } else { 100 }
    price * count * percent / 100
}
";
    Folder::new()
        .with("main.eld", main)
        .with("shop/cart.eld", cart)
        .with("shop/prices.eld", prices)
}

#[test]
fn a_conditional_breakpoint_finds_a_bug_in_three_modules() {
    let commands = &[
        r#"break cart.eld:8 if item.name == "clip""#,
        "continue",
        "locals",
        "step",
        "next",
        "locals",
        "print count > bulk",
        "globals",
        "backtrace",
        "finish",
        "continue",
    ];
    expect![[r#"
        stopped at shop/prices.eld:1 (start)
        1 | let bulk = 10
        (debug) break cart.eld:8 if item.name == "clip"
        breakpoint 1 is at shop/cart.eld:8, if item.name == "clip"
        (debug) continue
        stopped at shop/cart.eld:8, in `total` (breakpoint 1)
        8 |         sum += prices::cost(item.price, item.count)
        (debug) locals
        items = [Item { name: "pen", price: 200, count: 3 }, Item { name: "clip", price: 10, count: 10 }, Item { name: "pad", price: 100, count: 20 }]: List<Item>
        sum = 600: Int
        item = Item { name: "clip", price: 10, count: 10 }: Item
        (debug) step
        stopped at shop/prices.eld:4, in `cost` (step)
        4 |     let percent = if count > bulk { 90 } else { 100 }
        (debug) next
        stopped at shop/prices.eld:5, in `cost` (step)
        5 |     price * count * percent / 100
        (debug) locals
        price = 10: Int
        count = 10: Int
        percent = 100: Int
        (debug) print count > bulk
        false: Bool
        (debug) globals
        bulk = 10: Int
        (debug) backtrace
        > #0 at shop/prices.eld:5, in `cost`
          #1 at shop/cart.eld:8, in `total`
          #2 at main.eld:8
        (debug) finish
        returned 100: Int
        stopped at shop/cart.eld:8, in `total` (finish)
        8 |         sum += prices::cost(item.price, item.count)
        (debug) continue
        2500
        the program has finished
    "#]].assert_eq(&transcript(&shop(), &["main.eld"], commands));
}

#[test]
fn a_file_is_named_by_its_path_its_name_or_its_module() {
    let commands = &[
        "break 8",
        "break shop/prices.eld:4",
        "break ./shop/prices.eld:4",
        "break /home/shop/prices.eld:4",
        "break prices:4",
        "break shop::prices:4",
        "break prices.eld:cost",
        "break prices::cost",
        "break rices.eld:4",
        "list cart:1",
        "break 6",
    ];
    expect![[r#"
        stopped at shop/prices.eld:1 (start)
        1 | let bulk = 10
        (debug) break 8
        breakpoint 1 is at main.eld:8
        (debug) break shop/prices.eld:4
        breakpoint 2 is at shop/prices.eld:4
        (debug) break ./shop/prices.eld:4
        breakpoint 3 is at shop/prices.eld:4
        (debug) break /home/shop/prices.eld:4
        breakpoint 4 is at shop/prices.eld:4
        (debug) break prices:4
        breakpoint 5 is at shop/prices.eld:4
        (debug) break shop::prices:4
        breakpoint 6 is at shop/prices.eld:4
        (debug) break prices.eld:cost
        breakpoint 7 is at shop/prices.eld:4
        (debug) break prices::cost
        breakpoint 8 is at shop/prices.eld:4
        (debug) break rices.eld:4
        error: the program has no file `rices.eld`; it has `main.eld`, `shop/cart.eld`, `shop/prices.eld`
        (debug) list cart:1
           1 | use shop::prices
           2 |
           3 | pub struct Item { name: String, price: Int, count: Int }
           4 |
           5 | pub fn total(items: List<Item>) -> Int {
           6 |     let mut sum = 0
           7 |     for item in items {
           8 |         sum += prices::cost(item.price, item.count)
           9 |     }
          10 |     sum
        (debug) break 6
        breakpoint 9 is at shop/cart.eld:6
    "#]].assert_eq(&transcript(&shop(), &["main.eld"], commands));
}

#[test]
fn a_name_that_fits_two_files_is_refused() {
    let folder = Folder::with_script("use x::util\nuse y::util as other\nutil::f() + other::f()")
        .with("x/util.eld", "pub fn f() -> Int { 1 }")
        .with("y/util.eld", "pub fn f() -> Int { 2 }");
    let commands = ["break util:1", "break y/util:1", "continue"];
    expect![[r#"
        stopped at a.eld:3 (start)
        3 | util::f() + other::f()
        (debug) break util:1
        error: `util` could be any of `x/util.eld`, `y/util.eld`
        (debug) break y/util:1
        breakpoint 1 is at y/util.eld:1
        (debug) continue
        stopped at y/util.eld:1, in `f` (breakpoint 1)
        1 | pub fn f() -> Int { 2 }
    "#]]
    .assert_eq(&transcript(&folder, &["a.eld"], &commands));
}

const TESTS: &str = r#"let base = 1
test "adds" {
    let sum = base + 1
    assert_eq(sum, 2)
}
test "adds if asked" {
    let sum = base + 2
    assert_eq(sum, 4)
}
print(std::env::is_testing())
"#;

#[test]
fn a_test_is_debugged_after_the_script() {
    let folder = Folder::with_script(TESTS);
    let debug = |name, commands| transcript(&folder, &["--test", name, "a.eld"], commands);
    expect![[r#"
        stopped at a.eld:1 (start)
        1 | let base = 1
        (debug) next 2
        true
        stopped at a.eld:3, in `test "adds"` (step)
        3 |     let sum = base + 1
        (debug) backtrace
        > #0 at a.eld:3, in `test "adds"`
        (debug) continue
        the program has finished
    "#]]
    .assert_eq(&debug("adds", &["next 2", "backtrace", "continue"]));
    expect![[r#"
        stopped at a.eld:1 (start)
        1 | let base = 1
        (debug) continue
        true
        error[E0601]: assertion failed: 3 != 4
         --> a.eld:8:5
          |
        8 |     assert_eq(sum, 4)
          |     ^^^^^^^^^^^^^^^^^
        stopped at a.eld:8, in `test "adds if asked"` (error)
        8 |     assert_eq(sum, 4)
        (debug) locals
        sum = 3: Int
        [exit 1]
    "#]]
    .assert_eq(&debug("asked", &["continue", "locals"]));
    expect![[r#"
        error: no test of `a.eld` has `subtracts` in its name
        [exit 2]
    "#]]
    .assert_eq(&debug("subtracts", &[]));
}

#[test]
fn a_test_with_a_breakpoint_runs_unasked() {
    check(
        TESTS,
        &["break 4", "continue", "locals", "continue"],
        expect![[r#"
            stopped at a.eld:1 (start)
            1 | let base = 1
            (debug) break 4
            breakpoint 1 is at a.eld:4
            (debug) continue
            false
            stopped at a.eld:4, in `test "adds"` (breakpoint 1)
            4 |     assert_eq(sum, 2)
            (debug) locals
            sum = 2: Int
            (debug) continue
            the program has finished
        "#]],
    );
    check(
        TESTS,
        &[r#"break test "adds if asked" if base > 0"#, "continue"],
        expect![[r#"
            stopped at a.eld:1 (start)
            1 | let base = 1
            (debug) break test "adds if asked" if base > 0
            breakpoint 1 is at a.eld:7, if base > 0
            (debug) continue
            false
            stopped at a.eld:7, in `test "adds if asked"` (breakpoint 1)
            7 |     let sum = base + 2
        "#]],
    );
}

#[test]
fn a_file_with_only_tests_runs_them() {
    check(
        "test \"one\" {\n    assert(true)\n}",
        &["continue"],
        expect![[r#"
            stopped at a.eld:2, in `test "one"` (start)
            2 |     assert(true)
            (debug) continue
            the program has finished
        "#]],
    );
}

#[test]
fn a_test_in_a_module_finds_its_imports() {
    let args = ["--test", "empty", "shop/cart.eld"];
    expect![[r#"
        stopped at shop/prices.eld:1 (start)
        1 | let bulk = 10
        (debug) break total
        breakpoint 1 is at shop/cart.eld:6
        (debug) continue
        stopped at shop/cart.eld:6, in `total` (breakpoint 1)
        6 |     let mut sum = 0
        (debug) backtrace
        > #0 at shop/cart.eld:6, in `total`
          #1 at shop/cart.eld:13, in `test "empty"`
    "#]]
    .assert_eq(&transcript(
        &shop(),
        &args,
        &["break total", "continue", "backtrace"],
    ));
}
