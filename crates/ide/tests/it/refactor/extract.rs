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
        expect![[r#"
            fn area(w: Int, h: Int) -> Int {
                # Half of the box.
                let value = w * h
                let half = value / 2   # rounded down
                half
            }
            print(area(3, 4))
        "#]],
    );
    check(
        r"
let a = 2
## The limit.
let b = ($0a + 1$0) * 3
print(b)
",
        expect![[r#"
            let a = 2
            let value = a + 1
            ## The limit.
            let b = value * 3
            print(b)
        "#]],
    );
    check(
        "fn f(a: Int) -> Int { 1 + $0 a * 2 $0}; print(f(2))",
        expect!["fn f(a: Int) -> Int { let value = a * 2; 1 +  value }; print(f(2))"],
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
        expect![[r#"
            let value = [
            	1, # one
            	2,
            ]
            print(
            	value,
            )
        "#]],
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
        expect![[r#"
            match Some(2) {
                Some(n) => {
                    let value = n * n
                    print(value)
                },
                None => {}
            }
        "#]],
    );
    check(
        "print([1, 2].map(|n| $0n * n$0 + 1))",
        expect!["print([1, 2].map(|n| { let value = n * n; value + 1 }))"],
    );
}

#[test]
fn the_name_is_telling_and_free() {
    check(
        "let xs = [1]; print($0xs.len()$0 + 1)",
        expect!["let xs = [1]; let len = xs.len(); print(len + 1)"],
    );
    check(
        "let value = 1; print($0value + 1$0)",
        expect!["let value = 1; let value2 = value + 1; print(value2)"],
    );
    check(
        "struct P { x: Int }; print(P { x: $01 + 2$0 })",
        expect!["struct P { x: Int }; let x = 1 + 2; print(P { x: x })"],
    );
    check(
        "struct P { x: Int }; let x = 1; print(P { $0x$0 })",
        expect!["not offered"],
    );
}

#[test]
fn from_heads_and_holes() {
    check(
        "let n = 2; for i in $00..n$0 { print(i) }",
        expect!["let n = 2; let value = 0..n; for i in value { print(i) }"],
    );
    check(
        "let n = 2; let mut i = 0; while i < $0n * 2$0 { i += 1 }; print(i)",
        expect![
            "let n = 2; let mut i = 0; let value = n * 2; while i < value { i += 1 }; print(i)"
        ],
    );
    check(
        r#"let n = 2; print(f"{$0n + 1$0:>4}")"#,
        expect![[r#"let n = 2; let value = n + 1; print(f"{value:>4}")"#]],
    );
    check(
        "print($0Int::MAX$0)",
        expect![[r#"
        let value = Int::MAX
        print(value)"#]],
    );
    check(
        "$0[1].len()$0; print(1)",
        expect!["let len = [1].len(); print(1)"],
    );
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
        expect![[r#"
            trait Shape {}
            impl Shape for Int {}
            impl Shape for Bool {}
            fn count(shapes: List<dyn Shape>) -> Int { shapes.len() }
            let value: List<dyn Shape> = [1, true]
            print(count(value))
        "#]],
    );
}

#[test]
fn effects_keep_their_order() {
    check(
        "let xs = [1, 2]; print((xs.pop(), $0xs.len()$0))",
        expect!["refused: `xs.len()` (main.eld:1) would run in another order, and that matters"],
    );
    check(
        r#"let xs = [1, 2]; print(f"{xs} {$0xs.pop()$0}")"#,
        expect!["refused: `xs.pop()` (main.eld:1) would run in another order, and that matters"],
    );
    check(
        "fn say(n: Int) -> Int { print(n); n }; print(say(1) + $0say(2)$0)",
        expect!["refused: `say(2)` (main.eld:1) would run in another order, and that matters"],
    );
    check(
        "fn say(n: Int) -> Int { print(n); n }; print($0say(1)$0 + say(2))",
        expect!["fn say(n: Int) -> Int { print(n); n }; let value = say(1); print(value + say(2))"],
    );
    check(
        "fn square(n: Int) -> Int { n * n }; print(square(1) + $0square(2)$0)",
        expect![
            "fn square(n: Int) -> Int { n * n }; let value = square(2); print(square(1) + value)"
        ],
    );
    check(
        "let mut n = 1; fn bump() -> Int { n += 1; n }; n += $0bump()$0; print(n)",
        expect!["refused: `bump()` (main.eld:1) would run in another order, and that matters"],
    );
    check(
        "let mut n = 1; fn bump() -> Int { n += 1; n }; n = $0bump()$0 * 2; print(n)",
        expect![
            "let mut n = 1; fn bump() -> Int { n += 1; n }; let value = bump(); n = value * 2; print(n)"
        ],
    );
}

#[test]
fn nothing_leaves_a_branch_or_a_loop_that_it_needs() {
    check(
        "let n = 0; print(n != 0 && $01 / n$0 > 0)",
        expect![
            "refused: `1 / n` (main.eld:1) does not always run, and the value may fail or have an effect"
        ],
    );
    check(
        "let xs = [1]; if true {} else if $0xs[5]$0 > 0 {}",
        expect![
            "refused: `xs[5]` (main.eld:1) does not always run, and the value may fail or have an effect"
        ],
    );
    check(
        "let xs = [1]; while $0xs.len()$0 > 0 { xs.clear() }",
        expect![
            "refused: `xs.len()` (main.eld:1) is in a loop, and the value may differ in each iteration"
        ],
    );
    check(
        "fn f(a: Option<Int>, n: Int) -> Option<Int> { Some(a? + $01 / n$0) }; print(f(None, 0))",
        expect![
            "refused: `1 / n` (main.eld:1) does not always run, and the value may fail or have an effect"
        ],
    );
    check(
        "match 1 { n if $0n > 0$0 => {}, _ => {} }",
        expect!["refused: it would cause an error: unknown name `n`"],
    );
}

#[test]
fn a_size_that_may_be_refused_stays_behind_its_guard() {
    check(
        r#"let w = -1; print(w >= 0 && $0f"{1:>w$}"$0 == "")"#,
        expect![[
            r#"refused: `f"{1:>w$}"` (main.eld:1) does not always run, and the value may fail or have an effect"#
        ]],
    );
    check(
        r#"let p = -1; print(p >= 0 && $0f"{1.5:.p$}"$0 == "")"#,
        expect![[
            r#"refused: `f"{1.5:.p$}"` (main.eld:1) does not always run, and the value may fail or have an effect"#
        ]],
    );
    check(
        r#"print(false && $0f"{1.5:>4.1}"$0 == "")"#,
        expect![[r#"
        let value = f"{1.5:>4.1}"
        print(false && value == "")"#]],
    );
    check(
        "let low = Int::MIN; print(low >= 0 && $0(low..9).len()$0 > 0)",
        expect![
            "refused: `(low..9).len()` (main.eld:1) does not always run, and the value may fail or have an effect"
        ],
    );
}

#[test]
fn a_recursion_stays_behind_its_base_case() {
    check(
        "fn ends(n: Int) -> Bool { n == 0 || $0ends(n / 2)$0 }; print(ends(5))",
        expect![
            "refused: `ends(n / 2)` (main.eld:1) does not always run, and the value may fail or have an effect"
        ],
    );
    check(
        "fn a(n: Int) -> Bool { n == 0 || $0b(n / 2)$0 }; fn b(n: Int) -> Bool { a(n) }; print(a(5))",
        expect![
            "refused: `b(n / 2)` (main.eld:1) does not always run, and the value may fail or have an effect"
        ],
    );
    check(
        r#"struct N { n: Int }
        impl Display for N {
            fn to_string(self) -> String { f"{self.n == 0 || $0f"{N { n: self.n / 2 }}" == ""$0}" }
        }
        print(N { n: 5 })"#,
        expect![[
            r#"refused: `f"{N { n: self.n / 2 }}" == ""` (main.eld:3) does not always run, and the value may fail or have an effect"#
        ]],
    );
}

#[test]
fn a_function_that_is_called_twice_is_no_recursion() {
    check(
        "fn half(n: Int) -> Int { n / 2 }; print(true && $0half(half(8)) < half(6)$0)",
        expect![
            "fn half(n: Int) -> Int { n / 2 }; let value = half(half(8)) < half(6); print(true && value)"
        ],
    );
}

#[test]
fn what_is_no_value() {
    check(
        "let xs = [1]; $0xs[0]$0 = 2",
        expect!["refused: this is assigned to, and a copy would not be"],
    );
    check("$0print(1)$0", expect!["not offered"]);
    check("print(1 +$0 2)", expect!["not offered"]);
    check("$0let a = 1$0", expect!["not offered"]);
    check("fn f() -> Int $0{ 1 }$0", expect!["not offered"]);
}

#[test]
fn a_value_does_not_pass_a_yield_that_could_change_it() {
    check(
        "fn f(xs: List<Int>) -> Iter<Int> { print(({ yield 1; 0 }, $0xs.len()$0)) }",
        expect!["refused: `xs.len()` (main.eld:1) would run in another order, and that matters"],
    );
    check(
        "fn f(n: Int) -> Iter<Int> { yield $0n * 2$0 }
print(f(1).to_list())",
        expect![[r#"
            fn f(n: Int) -> Iter<Int> { let value = n * 2; yield value }
            print(f(1).to_list())"#]],
    );
}

#[test]
fn a_jump_to_an_outer_loop_stays_behind_an_effect() {
    let fixture =
        "let mut n = 0\n'a: loop { print(({ n += 1 }, $0'b: loop { loop { JUMP } }$0)); break }";
    check(
        &fixture.replace("JUMP", "if true { break 'a }; break 'b 2"),
        expect![
            "refused: `'b: loop { loop { if true { br…` (main.eld:2) would run in another order, and that matters"
        ],
    );
    check(
        &fixture.replace("JUMP", "break 'b 2"),
        expect![[r#"
        let mut n = 0
        'a: loop { let value = 'b: loop { loop { break 'b 2 } }; print(({ n += 1 }, value)); break }"#]],
    );
}

#[test]
fn a_link_stays_behind_the_let_that_it_needs() {
    check(
        "if let Some(n) = Some(1) && $0n > 0$0 { print(n) }",
        expect!["refused: it would cause an error: unknown name `n`"],
    );
    check(
        "if let Some(n) = $0[1].first()$0 && n > 0 { print(n) }",
        expect![[r#"
            let first = [1].first()
            if let Some(n) = first && n > 0 { print(n) }"#]],
    );
}

#[test]
fn a_named_argument_gives_its_name() {
    check(
        "fn f(width: Int) {}
fn g() { f(width: $01 + 2$0) }",
        expect![[r#"
            fn f(width: Int) {}
            fn g() { let width = 1 + 2; f(width: width) }"#]],
    );
    check(
        "struct S { type: Int }
print($0S { type: 1 }.type$0)",
        expect![[r#"
            struct S { type: Int }
            let value = S { type: 1 }.type
            print(value)"#]],
    );
}

#[test]
fn places_defaults_and_a_let_fn_stay() {
    check(
        "let (mut a, xs) = (1, [2])
(a, $0xs[0]$0) = (3, 4)",
        expect!["refused: this is assigned to, and a copy would not be"],
    );
    check("fn f(n: Int = $01 + 2$0) {}", expect!["not offered"]);
    check("let fn go$0() { 1 }$0", expect!["not offered"]);
}
