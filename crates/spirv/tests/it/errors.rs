//! What a shader cannot do.

use engine::Precision;
use expect_test::{Expect, expect};

use crate::compile;

fn check(text: &str, expect: Expect) {
    expect.assert_eq(&compile(text, "k", Precision::Double).unwrap_err());
}

/// The headline and the place of the error in each body of `fn k(n: Int) -> Int`.
fn check_bodies(items: &str, bodies: &[&str], expect: Expect) {
    let summary = |body: &&str| {
        let text = format!("{items}\nfn k(n: Int) -> Int {{\n{body}\n}}");
        let error = compile(&text, "k", Precision::Double).expect_err(body);
        let lines = Vec::from_iter(error.lines().take(2).map(str::trim));
        format!("{body}\n    {}\n", lines.join(" "))
    };
    expect.assert_eq(&String::from_iter(bodies.iter().map(summary)));
}

#[test]
fn signatures() {
    check(
        "fn k(pair: (Int, Int)) -> Int { pair.0 }",
        expect![[r#"
        error[E0701]: `k` cannot be a kernel
         --> a.eld:1:4
          |
        1 | fn k(pair: (Int, Int)) -> Int { pair.0 }
          |    ^ this takes `(Int, Int)`
          |
          = help: a kernel takes `Int`s, `Float`s and `Bool`s, and returns one of them"#]],
    );
    check(
        "fn k(n: Int) {}",
        expect![[r#"
        error[E0701]: `k` cannot be a kernel
         --> a.eld:1:4
          |
        1 | fn k(n: Int) {}
          |    ^ this returns `()`
          |
          = help: a kernel takes `Int`s, `Float`s and `Bool`s, and returns one of them"#]],
    );
    check(
        "fn k(x) { x * x }",
        expect![[r#"
        error[E0701]: `k` cannot be a kernel
         --> a.eld:1:4
          |
        1 | fn k(x) { x * x }
          |    ^ this is generic
          |
          = help: write the types of its parameters, or call it from a function that has them"#]],
    );
}

#[test]
fn the_path_leads_from_the_kernel() {
    check(
        "fn log(n: Int) { print(n) }\nfn step(n: Int) -> Int {\n    log(n)\n    n + 1\n}\nfn k(n: Int) -> Int { step(n) }",
        expect![[r#"
            error[E0702]: a shader cannot call `print`
             --> a.eld:1:18
              |
            1 | fn log(n: Int) { print(n) }
              |                  ^^^^^^^^
            2 | fn step(n: Int) -> Int {
            3 |     log(n)
              |     ------ `step` calls `log`
            ...
            6 | fn k(n: Int) -> Int { step(n) }
              |                       ------- `k` calls `step`
              |
              = note: call path: `k` → `step` → `log`
              = help: it can compute with numbers, tuples, enums and structs"#]],
    );
}

#[test]
fn a_long_path_shows_its_ends() {
    let calls = (0..12).map(|at| format!("fn f{at}() -> Int {{ f{}() }}\n", at + 1));
    let text = String::from_iter(calls) + "fn f12() -> Int { [1][0] }\nfn k() -> Int { f0() }";
    let error = compile(&text, "k", Precision::Double).unwrap_err();
    expect![
        "   = note: call path: `k` → `f0` → `f1` → `f2` → `f3` → … → `f9` → `f10` → `f11` → `f12`"
    ]
    .assert_eq(error.lines().find(|it| it.contains("call path")).unwrap());
}

#[test]
fn recursion() {
    check(
        "fn even(n: Int) -> Bool { n == 0 || odd(n - 1) }\nfn odd(n: Int) -> Bool { n != 0 && even(n - 1) }\nfn k(n: Int) -> Bool { even(n) }",
        expect![[r#"
            error[E0703]: a shader cannot use recursion
             --> a.eld:2:36
              |
            1 | fn even(n: Int) -> Bool { n == 0 || odd(n - 1) }
              |                                     ---------- `even` calls `odd`
            2 | fn odd(n: Int) -> Bool { n != 0 && even(n - 1) }
              |                                    ^^^^^^^^^^^ `even` is called while it is still running
            3 | fn k(n: Int) -> Bool { even(n) }
              |                        ------- `k` calls `even`
              |
              = note: call path: `k` → `even` → `odd`
              = help: write it as a loop"#]],
    );
}

#[test]
fn what_needs_a_heap_or_a_host() {
    check_bodies(
        "use std::time; trait T { fn f(self) -> Int }; impl T for Int { fn f(self) -> Int { 1 } }",
        &[
            "let xs = [n]; xs[0]",
            "let s = \"a\"; s.len()",
            "let _unused = \"a\"; n",
            "f\"{n}\".len()",
            "let m = [n: n]; m[n]",
            "let f = |x: Int| x + n; f(1)",
            "(0..n).fold(0, |a, b| a + b)",
            "(n as dyn T).f()",
            "if false { print(\"a\") }; n",
            "time::now() as Int",
            "if n < 0 { panic(\"negative\") }; n",
            "assert(n > 0); n",
            "n.checked_add(1).unwrap()",
            "(n as Float).sin() as Int",
        ],
        expect![[r#"
            let xs = [n]; xs[0]
                error[E0702]: a shader cannot use lists --> a.eld:3:10
            let s = "a"; s.len()
                error[E0702]: a shader cannot use strings --> a.eld:3:5
            let _unused = "a"; n
                error[E0702]: a shader cannot use strings --> a.eld:3:5
            f"{n}".len()
                error[E0702]: a shader cannot use strings --> a.eld:3:4
            let m = [n: n]; m[n]
                error[E0702]: a shader cannot use maps or sets --> a.eld:3:9
            let f = |x: Int| x + n; f(1)
                error[E0702]: a shader cannot use closures, function values or `dyn` --> a.eld:3:5
            (0..n).fold(0, |a, b| a + b)
                error[E0702]: a shader cannot call `Range::fold` --> a.eld:3:1
            (n as dyn T).f()
                error[E0702]: a shader cannot use closures, function values or `dyn` --> a.eld:3:1
            if false { print("a") }; n
                error[E0702]: a shader cannot call `print` --> a.eld:3:12
            time::now() as Int
                error[E0702]: a shader cannot call `time::now` --> a.eld:3:1
            if n < 0 { panic("negative") }; n
                error[E0702]: a shader cannot panic --> a.eld:3:12
            assert(n > 0); n
                error[E0702]: a shader cannot call `assert` --> a.eld:3:1
            n.checked_add(1).unwrap()
                error[E0702]: a shader cannot call `Option::unwrap` --> a.eld:3:1
            (n as Float).sin() as Int
                error[E0706]: Vulkan has no `sin` for 64-bit floats --> a.eld:3:1
        "#]],
    );
}

#[test]
fn shared_and_recursive_values() {
    check_bodies(
        "struct P { x: Int }; enum L { End, Link(Int, L) }",
        &[
            "let a = P { x: 1 }; let b = if n > 0 { a } else { P { x: 2 } }; b.x = n; a.x",
            "let mut l = L::End; for i in 0..n { l = L::Link(i, l) }; (l == L::End) as Int",
        ],
        expect![[r#"
            let a = P { x: 1 }; let b = if n > 0 { a } else { P { x: 2 } }; b.x = n; a.x
                error[E0704]: a shader has no heap for this value to live on --> a.eld:3:9
            let mut l = L::End; for i in 0..n { l = L::Link(i, l) }; (l == L::End) as Int
                error[E0704]: a shader has no heap for this value to live on --> a.eld:3:59
        "#]],
    );
}

#[test]
fn iterators_that_are_not_plain_loops() {
    check_bodies(
        "fn down(n: Int) -> Iter<Int> { yield n; for m in down(n - 1) { yield m } }",
        &[
            "let mut it = (0..n).iter(); for _ in 0..n { it = it.skip(1) }; it.sum()",
            "(if n > 0 { (0..n).iter() } else { (n..0).iter().skip(1) }).sum()",
            "down(n).take(3).sum()",
            "(0..n).iter().chunks(2).count()",
            "(0..n).iter().map(|i| { print(i); i }).sum()",
            "let f = |i: Int| i + n; (0..n).iter().map(f).sum()",
            "let fn f(i: Int) -> Int { i + n }; f(1)",
            "Bytes::filled(n, 0).len()",
        ],
        expect![[r#"
            let mut it = (0..n).iter(); for _ in 0..n { it = it.skip(1) }; it.sum()
                error[E0704]: a shader has no heap for this iterator to live on --> a.eld:3:14
            (if n > 0 { (0..n).iter() } else { (n..0).iter().skip(1) }).sum()
                error[E0704]: a shader has no heap for this iterator to live on --> a.eld:3:13
            down(n).take(3).sum()
                error[E0703]: a shader cannot use recursion --> a.eld:1:50
            (0..n).iter().chunks(2).count()
                error[E0702]: a shader cannot call `Iter::chunks` --> a.eld:3:1
            (0..n).iter().map(|i| { print(i); i }).sum()
                error[E0702]: a shader cannot call `print` --> a.eld:3:25
            let f = |i: Int| i + n; (0..n).iter().map(f).sum()
                error[E0702]: a shader cannot use closures, function values or `dyn` --> a.eld:3:5
            let fn f(i: Int) -> Int { i + n }; f(1)
                error[E0702]: a shader cannot use closures, function values or `dyn` --> a.eld:3:8
            Bytes::filled(n, 0).len()
                error[E0702]: a shader cannot call `Bytes::filled` --> a.eld:3:1
        "#]],
    );
}

#[test]
fn variables_that_are_not_constants() {
    check_bodies(
        "use std::env; struct P { x: Int }; let mut m = 1; let a = env::args().len(); let p = P { x: 1 }; p.x = 2",
        &["m", "m = n; n", "a", "p.x"],
        expect![[r#"
            m
                error[E0705]: a shader cannot use `m`, which is not a constant --> a.eld:3:1
            m = n; n
                error[E0705]: a shader cannot use `m`, which is not a constant --> a.eld:3:1
            a
                error[E0705]: a shader cannot use `a`, which is not a constant --> a.eld:3:1
            p.x
                error[E0705]: a shader cannot use `p`, which is not a constant --> a.eld:3:1
        "#]],
    );
}
