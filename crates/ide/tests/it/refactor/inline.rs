use expect_test::{Expect, expect};

#[track_caller]
fn check(fixture: &str, expect: Expect) {
    super::check_action("Inline", fixture, expect);
}

#[test]
fn at_every_use() {
    check(
        r#"
fn f(a: Int) -> Int {
    let sum$0 = a + 1
    print(f"{sum}")
    sum * 2 + sum
}
print(f(1))
"#,
        expect![[r#"
            fn f(a: Int) -> Int {
                print(f"{a + 1}")
                (a + 1) * 2 + (a + 1)
            }
            print(f(1))
        "#]],
    );
    check(
        "let limit = 10; fn f() -> Int { limit$0 }; print(f())",
        expect!["fn f() -> Int { 10 }; print(f())"],
    );
    check(
        "struct P { x: Int }; let x$0 = 1 + 2; print(P { x })",
        expect!["struct P { x: Int }; print(P { x: 1 + 2 })"],
    );
    check(
        "for i in 0..2 { let next$0 = i + 1; print(next) }",
        expect!["for i in 0..2 { print(i + 1) }"],
    );
    check(
        "let r$0 = 0..2; for i in r { print(i) }",
        expect!["for i in 0..2 { print(i) }"],
    );
}

#[test]
fn parentheses_only_where_needed() {
    check(
        "let d$0 = 3 - 1; print((d - 1, 1 - d, -d, d.abs(), d as Float, [d], d < 3))",
        expect![
            "print((3 - 1 - 1, 1 - (3 - 1), -(3 - 1), (3 - 1).abs(), (3 - 1) as Float, [3 - 1], 3 - 1 < 3))"
        ],
    );
    check(
        "let f$0 = |n: Int| n + 1; print(f(1))",
        expect!["print((|n: Int| n + 1)(1))"],
    );
    check(
        "struct S { f: fn() -> Int }; let s = S { f: || 1 }; let g$0 = s.f; print(g())",
        expect!["struct S { f: fn() -> Int }; let s = S { f: || 1 }; print((s.f)())"],
    );
    check(
        "struct P { x: Int }; let p$0 = P { x: 1 }; if p.x == 1 { print(1) }",
        expect!["struct P { x: Int }; if (P { x: 1 }).x == 1 { print(1) }"],
    );
    check(
        "let c$0 = if true { 1 } else { 2 }; print(c + 1)",
        expect!["print((if true { 1 } else { 2 }) + 1)"],
    );
    check(
        "infix 9 minus; fn minus(a, b) { a - b }; let p$0 = 2 * 3; print(10 minus p * 2)",
        expect!["infix 9 minus; fn minus(a, b) { a - b }; print(10 minus (2 * 3) * 2)"],
    );
}

#[test]
fn comments_stay() {
    check(
        r"
## The answer.
let a$0 = # computed
    42 # at length
fn f() {}
print(a)
",
        expect![[r#"
            # The answer.
            # computed
            # at length
            fn f() {}
            print(42)
        "#]],
    );
    check(
        r"
let xs$0 = [
    1, # one
]
if true {
    print(xs)
}
",
        expect![[r#"
            if true {
                print([
                    1, # one
                ])
            }
        "#]],
    );
    check(
        "print(0) let a$0 = 1; print(a)",
        expect!["print(0) ; print(1)"],
    );
}

#[test]
fn a_value_does_not_pass_a_change_to_it() {
    check(
        "let mut a = 1; let b$0 = a; a = 2; print(b)",
        expect!["refused: `b` (main.eld:1) would run in another order, and that matters"],
    );
    check(
        "let mut a = 1; let b$0 = a; print(b); a = 2",
        expect!["let mut a = 1; print(a); a = 2"],
    );
    check(
        "let xs = [1]; let n$0 = xs.len(); xs.push(2); print(n)",
        expect!["refused: `n` (main.eld:1) would run in another order, and that matters"],
    );
    check(
        "let xs = [1]; let n$0 = xs.len(); print(xs); print(n)",
        expect!["let xs = [1]; print(xs); print(xs.len())"],
    );
    check(
        "let mut a = 1; fn bump() { a += 1 }; let b$0 = a; bump(); print(b)",
        expect!["refused: `b` (main.eld:1) would run in another order, and that matters"],
    );
    check(
        "let mut a = 1; let b$0 = a; let f = || b; a = 2; print(f())",
        expect!["refused: `b` (main.eld:1) runs when it is called, and the value may differ then"],
    );
    check(
        "let mut a = 1; let b$0 = a; for _ in 0..2 { print(b); a += 1 }",
        expect![
            "refused: `b` (main.eld:1) is in a loop, and the value may differ in each iteration"
        ],
    );
    check(
        "struct P { x: Int }; let p = P { x: 1 }; let q = p; let x$0 = p.x; q.x = 2; print(x)",
        expect!["refused: `x` (main.eld:1) would run in another order, and that matters"],
    );
    check(
        r#"
struct P {}
let mut shown = 0
impl Display for P { fn to_string(self) -> String { shown += 1; "p" } }
let before$0 = shown
print(P {})
print(before)
"#,
        expect!["refused: `before` (main.eld:6) would run in another order, and that matters"],
    );
}

#[test]
fn an_effect_happens_once_and_in_its_turn() {
    check(
        "let xs = [1, 2]; let last$0 = xs.pop(); print(last)",
        expect!["let xs = [1, 2]; print(xs.pop())"],
    );
    check(
        "let xs = [1, 2]; let last$0 = xs.pop(); print((last, last))",
        expect!["refused: `xs.pop()` (main.eld:1) has an effect or makes a new value each time"],
    );
    check(
        "let xs = [1, 2]; let last$0 = xs.pop(); print((xs.len(), last))",
        expect!["refused: `last` (main.eld:1) would run in another order, and that matters"],
    );
    check(
        "let xs = [1, 2]; let last$0 = xs.pop(); if false { print(last) }",
        expect![
            "refused: `last` (main.eld:1) does not always run, and the value may fail or have an effect"
        ],
    );
    check(
        "let xs = [1]; let x$0 = xs[3]; print(0); print(x)",
        expect!["refused: `x` (main.eld:1) would run in another order, and that matters"],
    );
    check(
        "fn f(a: Option<Int>) -> Option<Int> { let n$0 = a?; print(0); Some(n) }",
        expect!["refused: `n` (main.eld:1) would run in another order, and that matters"],
    );
}

#[test]
fn a_new_object_stays_one_object() {
    check(
        "let xs$0 = [1]; xs.push(2); print(xs)",
        expect!["refused: `[1]` (main.eld:1) has an effect or makes a new value each time"],
    );
    check(
        "let xs$0 = [1]; for _ in 0..2 { print(xs.pop()) }",
        expect![
            "refused: `xs` (main.eld:1) is in a loop, and the value may differ in each iteration"
        ],
    );
    check(
        "let xs = [[1]]; let row$0 = xs[0]; print((row, row))",
        expect!["let xs = [[1]]; print((xs[0], xs[0]))"],
    );
}

#[test]
fn names_and_types_stay() {
    check(
        "let a = 1; let b$0 = a; let a = 2; print(a + b)",
        expect!["refused: `a` (main.eld:1) would mean something else"],
    );
    check(
        "let zero$0: Float = [].sum(); print(zero)",
        expect!["refused: `[]` (main.eld:1) would have another type"],
    );
    check(
        "trait T {}; impl T for Int {}; let t$0: dyn T = 1; let _ = t",
        expect!["refused: the type of `t` turns its value into a `dyn`"],
    );
    check(
        r#"let w$0 = 1 + 1; print(f"{1:w$}")"#,
        expect!["refused: it would cause an error: `:1 + 1$` is not a format spec"],
    );
}

#[test]
fn what_cannot_be_inlined() {
    check(
        "let mut a$0 = 1; a += 1",
        expect!["refused: `a` (main.eld:1) is assigned to"],
    );
    check(
        "pub let a$0 = 1; print(a)",
        expect!["refused: `a` is `pub`, so other files may use it"],
    );
    check("let a$0 = 1", expect!["refused: `a` is never used"]);
    check(
        "let (a$0, b) = (1, 2); print(a + b)",
        expect!["not offered"],
    );
    check("fn f(a: Int) -> Int { a$0 }", expect!["not offered"]);
}

#[test]
fn a_default_that_runs_is_an_effect() {
    check(
        "let mut count = 0
fn tick() -> Int { count += 1; count }
fn f(n: Int = tick()) -> Int { n }
let $0a = count
print((f(), a))",
        expect!["refused: `a` (main.eld:5) would run in another order, and that matters"],
    );
    check(
        "let mut count = 0
fn tick() -> Int { count += 1; count }
fn f(n: Int = tick()) -> Int { n }
let $0a = count
print((f(n: 5), a))",
        expect![[r#"
            let mut count = 0
            fn tick() -> Int { count += 1; count }
            fn f(n: Int = tick()) -> Int { n }
            print((f(n: 5), count))"#]],
    );
    check(
        "let mut count = 0
fn tick() -> Int { count += 1; count }
struct S { n: Int = tick() }
let $0a = count
print((S {}, a))",
        expect!["refused: `a` (main.eld:5) would run in another order, and that matters"],
    );
    check(
        "let mut count = 0
fn tick() -> Int { count += 1; count }
fn f(_: Int, n: Int = tick()) -> Int { n }
let $0a = count
print(([1].map(f), a))",
        expect!["refused: `a` (main.eld:5) would run in another order, and that matters"],
    );
}

#[test]
fn a_generator_acts_when_it_is_resumed() {
    check(
        "let mut count = 0
fn tick() -> Int { count += 1; count }
fn ticks() { yield tick() }
let $0a = count
let it = ticks()
print(a)",
        expect![[r#"
            let mut count = 0
            fn tick() -> Int { count += 1; count }
            fn ticks() { yield tick() }
            let it = ticks()
            print(count)"#]],
    );
    check(
        "let mut count = 0
fn tick() -> Int { count += 1; count }
fn ticks() { yield tick() }
let it = ticks()
let $0a = count
print((it.next(), a))",
        expect!["refused: `a` (main.eld:6) would run in another order, and that matters"],
    );
    check(
        "let mut count = 0
fn tick() -> Int { count += 1; count }
fn ticks() { yield tick() }
let it = ticks()
let $0a = count
for _ in it {}
print(a)",
        expect!["refused: `a` (main.eld:7) would run in another order, and that matters"],
    );
    check(
        "fn one() { yield 1 }
let $0it = one()
print((it.next(), it.next()))",
        expect!["refused: `one()` (main.eld:2) has an effect or makes a new value each time"],
    );
    check(
        "let mut count = 0
fn tick() -> Int { count += 1; count }
fn f() { let $0a = count; yield 1; yield a }",
        expect!["refused: `a` (main.eld:3) would run in another order, and that matters"],
    );
}

#[test]
fn an_impl_that_runs_unnamed_is_an_effect() {
    check(
        "let mut count = 0
fn tick() -> Int { count += 1; count }
struct V {}
impl Mul<V> for Float { fn mul(self, _: V) -> Int { tick() } }
let $0a = count
print((2.0 * V {}, a))",
        expect!["refused: `a` (main.eld:6) would run in another order, and that matters"],
    );
    check(
        "let mut count = 0
fn tick() -> Int { count += 1; count }
struct V {}
impl Index<V, Int> for Int { fn index(self, _: V) -> Int { tick() } }
let $0a = count
print((1[V {}], a))",
        expect!["refused: `a` (main.eld:6) would run in another order, and that matters"],
    );
    check(
        "let mut count = 0
fn tick() -> Int { count += 1; count }
struct E {}
impl From<Int> for E { fn from(_: Int) -> E { tick(); E {} } }
let $0a = count
print((E::from(1), a))",
        expect!["refused: `a` (main.eld:6) would run in another order, and that matters"],
    );
    check(
        "struct G {}
impl Index<Int, List<Int>> for G { fn index(self, n: Int) -> List<Int> { [n] } }
let g = G {}
let $0row = g[1]
print(same(row, row))",
        expect!["refused: `g[1]` (main.eld:4) has an effect or makes a new value each time"],
    );
}

#[test]
fn several_places_are_all_assigned() {
    check(
        "let (mut a, mut b) = (1, 2)
let $0old = b
(a, b) = (b, a)
print(old)",
        expect!["refused: `old` (main.eld:4) would run in another order, and that matters"],
    );
    check(
        "let mut $0a = 1
(a, _) = (2, 3)",
        expect!["refused: `a` (main.eld:2) is assigned to"],
    );
}

#[test]
fn a_link_of_a_chain_gets_parentheses() {
    check(
        "let $0ok = false || true
if let Some(n) = Some(1) && ok { print(n) }",
        expect!["if let Some(n) = Some(1) && (false || true) { print(n) }"],
    );
    check(
        "let fn $0go() { 1 }
print(go())",
        expect!["not offered"],
    );
}
