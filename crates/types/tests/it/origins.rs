//! Where a type came from: in the labels of a mismatch, and in the answer to "why".

use expect_test::{Expect, expect};
use hir::NoModules;
use types::CheckedProgram;

use crate::{Fixture, source};

/// In `marked`, `«` and `»` surround each place that the one error gives as the origin of a type.
#[track_caller]
fn check_origins(marked: &str) {
    let mut text = marked.replace(['«', '»'], "");
    let (_, mut diagnostics) = Fixture::new(&text).check();
    diagnostics.retain(|it| it.is_error());
    assert_eq!(diagnostics.len(), 1, "{diagnostics:?}");
    let labels = diagnostics[0].secondary.iter();
    let origins = labels.filter(|it| it.message.ends_with("comes from here"));
    let mut ranges = Vec::from_iter(origins.map(|it| it.span.range));
    ranges.sort_by_key(|range| range.start());
    for range in ranges.into_iter().rev() {
        text.insert(range.end().into(), '»');
        text.insert(range.start().into(), '«');
    }
    assert_eq!(text, marked);
}

/// Explains the top-level variable or the function `x`.
fn check_why(text: &str, expect: Expect) {
    let mut program = CheckedProgram::new();
    program.keep_history();
    let addition = program.add_file(source("main.eld", text), &mut NoModules);
    assert!(!addition.has_errors(), "{:?}", addition.diagnostics);
    let def = program
        .hir()
        .find_value(addition.added.module, "x")
        .expect("the text defines `x`");
    let rows = program.db().why(def).into_iter();
    let lines = rows.map(|row| format!("{}{}\n", "  ".repeat(row.depth), row.text));
    expect.assert_eq(&String::from_iter(lines));
}

#[test]
fn a_mismatch_points_at_the_use_that_fixed_the_expected_type() {
    check_origins(r#"let ys = []; ys.push(«1»); ys.push("a")"#);
    check_origins(r#"fn f() { let ys = []; ys.push(«1»); ys.push(2); ys.push("a") }"#);
    check_origins(r#"let n = 1; let ys = []; let zs = ys; zs.push(«n»); ys.push("a")"#);
    check_origins(r#"let ys = [«1», 2]; ys[0] = "a""#);
    check_origins(r#"let mut best = None; best = Some(«1»); best = Some("a")"#);
    check_origins(r#"[«(1, "a")»].map(|(n, _)| n + "b")"#);
    check_origins(r#"let id = |x| x; id(«1»); id("a")"#);
    check_origins(r#"fn pick<T>(a: T, b: T) -> T { a }; pick(«1», "a")"#);
    check_origins(r#"fn f(x) { if «x» { print(1) }; x == "a" }"#);
    check_origins(r#"struct Box<T> { v: T }; let b = Box { v: «1» }; b.v = "a""#);
    check_origins(r#"let grid = [[]]; for row in grid { row.push(«1») }; grid[0].push("a")"#);
}

#[test]
fn the_part_that_clashes_is_followed_and_not_another_of_its_type() {
    check_origins(r#"let m = [:]; m[1] = «2»; m[3] = "a""#);
    check_origins(r#"let m = [:]; m[«1»] = 2; m["a"] = 3"#);
    check_origins(r#"let g = []; g.push(«[(1, 2)]»); g.push([(3, "a")])"#);
    check_origins(r#"let ps = []; ps.push(«(1, 2)»); ps.push((3, "a"))"#);
}

#[test]
fn the_origin_may_be_in_another_body() {
    check_origins(r#"let ys = []; ys.push(«1»); fn f() -> Int { ys.push("a"); 0 }"#);
    check_origins(r#"let ys = []; fn add() { ys.push(«1») }; add(); ys.push("a")"#);
    check_origins(r#"fn f(x) { [1].contains(«x») }; f("a")"#);
    check_origins("fn f() { yield «1» }; let cs: Iter<Char> = f()");
}

#[test]
fn with_no_unknown_on_the_way_it_points_at_the_variables_value_or_annotation() {
    check_origins(r#"let mut n = «0»; n = "a""#);
    check_origins(r#"let mut sum = «0»; let count = «2.0»; sum / count"#);
    check_origins(r#"fn f(ys: «List<Int>») { ys.push("a") }"#);
}

#[test]
fn the_found_type_has_an_origin_too() {
    check_origins(r#"let ys = []; ys.push(«1»); let s: String = ys[0]"#);
}

#[test]
fn a_plain_mismatch_gets_no_more_labels() {
    check_origins(r#"let n = 1; let s: String = n"#);
    check_origins(r#"let xs = [1, "a"]"#);
    check_origins(r#"fn f(n: Int) -> Int { n + "a" }"#);
    check_origins(r#"fn f(n: Int) {}; f("a")"#);
}

#[test]
fn why_follows_patterns_fields_and_results() {
    check_why(
        "struct P<T> { a: Float, b: T }\nfn name() -> String { \"\" }\n\
         let (_, P { b, .. }) = (0, P { a: 0.5, b: name() })\nlet x = (b, P { a: 0.5, b: 1 }.a)",
        expect![[r#"
            x: (String, Float)
              why (String, Float)
                `x` comes from `(b, P { a: 0.5, b: 1 }.a)` (4:9)
                `(b, P { a: 0.5, b: 1 }.a)` is a `(_, _)` (4:9)
              why String for `.0`
                `x` comes from `(b, P { a: 0.5, b: 1 }.a)` (4:9)
                `b` comes from `(0, P { a: 0.5, b: name() })` (3:24)
                `name()` must fit the field `b` of `P`, which decides it (3:43)
                `String` is written here (2:14)
              why Float for `.1`
                `x` comes from `(b, P { a: 0.5, b: 1 }.a)` (4:9)
                `Float` is written here (1:18)
        "#]],
    );
}

#[test]
fn why_follows_a_deferred_method_and_a_loop() {
    check_why(
        "let first = |s| s.chars()\nlet x = []\nfor c in first(\"a\") { x.push(c) }",
        expect![[r#"
            x: List<Char>
              why List<Char>
                `x` comes from `[]` (2:9)
                `[]` is a `List<_>` (2:9)
              why Char for the elements
                `x` comes from `[]` (2:9)
                `x` must fit the `Self` of `List::push` (3:23)
                `c` must fit the parameter `item` of `List::push`, which decides it (3:30)
                `c` comes from `first("a")` (3:10)
                `s.chars()` must fit the result (1:17)
                `s.chars()` must fit its uses so far, which decides it (1:17)
                the signature is `fn chars(self) -> List<Char>` (the library)
        "#]],
    );
}

#[test]
fn why_tells_of_generalisation_and_defaults() {
    check_why(
        "fn x(a, b) { b + 1.0; a }",
        expect![[r#"
        x: fn<A>(A, Float) -> A
          why A for the parameter `a`
            `a` must fit the result (1:23)
            nothing decides it, so `x` is generic in it (1:4)
          why Float for the parameter `b`
            `1.0` must fit the left operand `b`, which decides it (1:18)
            `1.0` is a `Float` (1:18)
          why A for the result
            nothing decides it, so `x` is generic in it (1:4)
    "#]],
    );
    check_why(
        "let x = (|n| n + n, [])",
        expect![[r#"
            x: (fn(Int) -> Int, List<()>)
              why (fn(Int) -> Int, List<()>)
                `x` comes from `(|n| n + n, [])` (1:9)
                `(|n| n + n, [])` is a `(_, _)` (1:9)
              why fn(Int) -> Int for `.0`
                `x` comes from `(|n| n + n, [])` (1:9)
                `|n| n + n` is a `fn(_) -> _` (1:10)
              why Int for parameter 1 of fn(Int) -> Int
                `x` comes from `(|n| n + n, [])` (1:9)
                nothing decides it, and `+` has a default (1:16)
              why Int for the result of fn(Int) -> Int
                `x` comes from `(|n| n + n, [])` (1:9)
                `n + n` must fit the result (1:14)
                nothing decides it, and `+` has a default (1:16)
              why List<()> for `.1`
                `x` comes from `(|n| n + n, [])` (1:9)
                `[]` is a `List<_>` (1:21)
              why () for the elements of List<()>
                `x` comes from `(|n| n + n, [])` (1:9)
                nothing decides it for `[]` (1:21)
        "#]],
    );
}

#[test]
fn a_chain_as_long_as_the_program_is_cut() {
    let aliases = (0..2_000).map(|n| format!("let a{} = a{n}\n", n + 1));
    let text = format!("let a0 = 1\n{}let x = a2000", String::from_iter(aliases));
    let mut program = CheckedProgram::new();
    program.keep_history();
    let module = program
        .add_file(source("main.eld", &text), &mut NoModules)
        .added
        .module;
    let rows = program
        .db()
        .why(program.hir().find_value(module, "x").unwrap());
    assert_eq!((rows.len(), rows.last().unwrap().kind), (503, "cut"));
}
