use expect_test::{Expect, expect};

#[track_caller]
fn check(fixture: &str, expect: Expect) {
    super::check_action("Extract", fixture, expect);
}

#[test]
fn before_its_statement() {
    check(
        r"
fn area(w: Int, h: Int) -> Int {
    # Half of the box.
    let half = $0w * h$0 / 2   # rounded down
    half
}
print(area(3, 4))
",
        expect![],
    );
    check(
        r"
let a = 2
## The limit.
let b = ($0a + 1$0) * 3
print(b)
",
        expect![],
    );
    check(
        "fn f(a: Int) -> Int { 1 + $0 a * 2 $0}; print(f(2))",
        expect![],
    );
}

#[test]
fn a_value_of_several_lines_moves_left() {
    check(
        r"
print(
	$0[
		1, # one
		2,
	]$0,
)
",
        expect![],
    );
}

#[test]
fn arms_and_closures_get_a_block() {
    check(
        r"
match Some(2) {
    Some(n) => print($0n * n$0),
    None => {}
}
",
        expect![],
    );
    check("print([1, 2].map(|n| $0n * n$0 + 1))", expect![]);
}

#[test]
fn the_name_is_telling_and_free() {
    check("let xs = [1]; print($0xs.len()$0 + 1)", expect![]);
    check("let value = 1; print($0value + 1$0)", expect![]);
    check("struct P { x: Int }; print(P { x: $01 + 2$0 })", expect![]);
    check(
        "struct P { x: Int }; let x = 1; print(P { $0x$0 })",
        expect![],
    );
}

#[test]
fn from_heads_and_holes() {
    check("let n = 2; for i in $00..n$0 { print(i) }", expect![]);
    check(
        "let n = 2; let mut i = 0; while i < $0n * 2$0 { i += 1 }; print(i)",
        expect![],
    );
    check(r#"let n = 2; print(f"{$0n + 1$0:>4}")"#, expect![]);
    check("print($0Int::MAX$0)", expect![]);
    check("$0[1].len()$0; print(1)", expect![]);
}

#[test]
fn a_type_that_came_from_the_place_is_written() {
    check(
        r"
trait Shape {}
impl Shape for Int {}
impl Shape for Bool {}
fn count(shapes: List<dyn Shape>) -> Int { shapes.len() }
print(count($0[1, true]$0))
",
        expect![],
    );
}

#[test]
fn effects_keep_their_order() {
    check(
        "let xs = [1, 2]; print((xs.pop(), $0xs.len()$0))",
        expect![],
    );
    check(
        r#"let xs = [1, 2]; print(f"{xs} {$0xs.pop()$0}")"#,
        expect![],
    );
    check(
        "fn say(n: Int) -> Int { print(n); n }; print(say(1) + $0say(2)$0)",
        expect![],
    );
    check(
        "fn say(n: Int) -> Int { print(n); n }; print($0say(1)$0 + say(2))",
        expect![],
    );
    check(
        "fn square(n: Int) -> Int { n * n }; print(square(1) + $0square(2)$0)",
        expect![],
    );
    check(
        "let mut n = 1; fn bump() -> Int { n += 1; n }; n += $0bump()$0; print(n)",
        expect![],
    );
    check(
        "let mut n = 1; fn bump() -> Int { n += 1; n }; n = $0bump()$0 * 2; print(n)",
        expect![],
    );
}

#[test]
fn nothing_leaves_a_branch_or_a_loop_that_it_needs() {
    check("let n = 0; print(n != 0 && $01 / n$0 > 0)", expect![]);
    check(
        "let xs = [1]; if true {} else if $0xs[5]$0 > 0 {}",
        expect![],
    );
    check(
        "let xs = [1]; while $0xs.len()$0 > 0 { xs.clear() }",
        expect![],
    );
    check(
        "fn f(a: Option<Int>, n: Int) -> Option<Int> { Some(a? + $01 / n$0) }; print(f(None, 0))",
        expect![],
    );
    check("match 1 { n if $0n > 0$0 => {}, _ => {} }", expect![]);
}

#[test]
fn what_is_no_value() {
    check("let xs = [1]; $0xs[0]$0 = 2", expect![]);
    check("$0print(1)$0", expect![]);
    check("print(1 +$0 2)", expect![]);
    check("$0let a = 1$0", expect![]);
    check("fn f() -> Int $0{ 1 }$0", expect![]);
}
