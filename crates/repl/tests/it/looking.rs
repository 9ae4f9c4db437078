//! The commands that look at code: what they take, and that they leave no trace.

use expect_test::{Expect, expect};
use repl::Config;

use crate::memory::Memory;

fn converse(inputs: &str) -> String {
    let memory = Memory::default();
    let config = Config {
        is_quiet: true,
        ..Config::default()
    };
    memory.converse(&mut memory.repl(config), inputs)
}

fn check(inputs: &str, expect: Expect) {
    expect.assert_eq(&converse(inputs));
}

const POINT: &str = "struct P { x: Int }\n\
    impl P { fn get(self) -> Int { self.x }; fn twice(self) -> Int { self.get() * 2 } }\n";

#[test]
fn every_command_takes_a_method() {
    let stages = [
        "tokens",
        "cst",
        "ast",
        "hir",
        "arena",
        "typed",
        "mir",
        "steps parse",
    ];
    for command in stages.into_iter().chain(["steps resolve", "steps infer"]) {
        let output = converse(&format!("{POINT}:{command} P::get\n"));
        assert!(
            output.contains("self") && !output.contains("error"),
            "{output}"
        );
        // A listing quotes the whole line.
        let mut lines = output.lines().filter(|line| !line.contains("# 1: "));
        assert!(!lines.any(|line| line.contains("twice")), "{output}");
    }
    check(
        &format!("{POINT}:steps infer P::twice\nP {{ x: 2 }}.twice()\n"),
        expect![[r#"
            body         the method `twice`
            bind           `self`: P
            signature      `P::get`: fn(P) -> Int
            unify          `self`: P = P, to fit the `Self` of `P::get`
            unify          `2`: Int = Int, to fit the left operand `self.get()`
            require        `*` needs Int: Mul, which holds
            unify          `self.get() * 2`: Int = Int, to fit the declared result
            4: Int
        "#]],
    );
}

#[test]
fn flags_stand_before_or_after_the_code() {
    let same = [
        "--depth 1 (1)",
        "(1) --depth 1",
        "--depth=1 --no-trivia (1)",
        "(1) --no-trivia --depth=1",
    ];
    for argument in same {
        assert_eq!(
            converse(&format!(":ast {argument}\n")),
            "Root\n└─ ParenExpr …\n"
        );
    }
    check(
        ":ast --depth 1 --x\n:ast \"a --depth 1\"\n",
        expect![[r#"
        Root
        └─ UnaryExpr …
        Root
        └─ Literal "a --depth 1"
    "#]],
    );
}

#[test]
fn a_wrong_flag_says_how_to_write_it() {
    let inputs = ":cst 1 --depth\n:cst --lines 3-1 1\n:cst --format xml 1\n:mir --skip-pass nope 1\n\
                  :arena --format dot 1\n:steps\n:steps lex 1\n:steps infer\n:why 1 + 2\n:steps infer print\n";
    check(
        inputs,
        expect![[r#"
            error: `--depth`: write it as `--depth 2`
            error: `--lines`: write a line as `7`, or lines as `3-9` or `3-`
            error: `--format`: the formats are text, dot and json
            error: `--skip-pass`: there is no pass `nope`; the passes are merge-steps, propagate, evaluate, dead-code, tidy, compact, fuse, records, thread, inline, inline-resume, fast-forward, inline-recursion, devirtualize, inline-lists, deforest, slices, lookups, unroll, peel, checks, divisibility, three-way, hoist, sink, append, coalesce, in-place, vectorize, version, strip-mine, barriers, value-structs
            error: this cannot be drawn; `cst`, `ast`, `hir` and `typed` are trees, and `cfg` and `heap` graphs
            error: write it as `:steps STAGE [CODE]`
            error: there are no steps of `lex`; write one of parse, resolve, infer, match, optimize first
            error: there is no input yet; try `:steps infer 1 + 2`
            error: no variable or function is called `1 + 2`; `:why` takes a name
            script       the statements of <code>
            fresh          ?0 for the value of the input
            instantiate    `print` with fresh ?1: fn(?1)
            unify          `print`: fn(?1) = ?0, to fit the result
            solve            ?0 := fn(?1)
            default        ?1 := (), as nothing has decided it for `print`
        "#]],
    );
}

#[test]
fn with_no_code_a_function_is_found_in_the_latest_input_or_by_its_name() {
    let inputs =
        "fn f() { 1 }; fn g() { 2 }\n:types --function g\n3\n:types --function f\n:types\n";
    check(
        inputs,
        expect![[r#"
        g: fn() -> Int
        3: Int
        f: fn() -> Int
        (value): Int
    "#]],
    );
}

#[test]
fn the_steps_of_an_input_include_the_definitions_that_wait_for_it() {
    check(
        "let xs = []\n:steps infer xs.push(1)\n:type xs\n:why xs\n",
        expect![[r#"
            script       the statements of <input 1>
            fresh          ?0 for the value of the input
            fresh          ?1 for the elements of `[]`
            bind           `xs`: List<?1>
            unify          the input: () = ?0, to fit the result
            solve            ?0 := ()
            script       the statements of <code>
            fresh          ?2 for the value of the input
            instantiate    `List::push` with fresh ?3: fn(List<?3>, ?3)
            unify          `xs`: List<?1> = List<?3>, to fit the `Self` of `List::push`
            solve            ?1 := ?3
            unify          `1`: Int = ?3, to fit the parameter `item` of `List::push`
            solve            ?3 := Int
            unify          `xs.push(1)`: () = ?2, to fit the result
            solve            ?2 := ()
            List<_>
            xs: List<_>
              why List<_>
                `xs` comes from `[]` (<input 1>:1:10)
                `[]` is a `List<_>` (<input 1>:1:10)
              why _ for the elements
                `xs` comes from `[]` (<input 1>:1:10)
                nothing decides it for `[]` (<input 1>:1:10)
        "#]],
    );
}

#[test]
fn why_finds_a_local_variable() {
    let inputs = "fn f(n) { n + 1 }\nfn g(n) { !n && true }\n:why n --depth 0\n:why n --function f --depth 0\n";
    check(
        inputs,
        expect![[r#"
        n: Bool
        n: Int
    "#]],
    );
}

#[test]
fn a_long_trace_is_cut_unless_all_of_it_is_asked_for() {
    let code = "1; ".repeat(200);
    let cut = converse(&format!(":steps parse {code}\n"));
    assert_eq!(cut.lines().count(), 401);
    expect!["… cut after 400 lines; `:steps!` shows all, and `--lines` or `--depth` a part"]
        .assert_eq(cut.lines().last().unwrap());
    assert_eq!(
        converse(&format!(":steps! parse {code}\n")).lines().count(),
        800
    );
}

#[test]
fn a_tall_tree_is_shown_in_outline_to_its_last_line() {
    let body = String::from_iter((0..29).map(|n| format!("    print(a * {n} + 1)\n")));
    let mut memory = Memory::default();
    memory.width = Some(100);
    let inputs = format!(":show cst\nfn f(a) {{\n{body}    a\n}}\n");
    let output = memory.converse(&mut memory.repl(Config::default()), &inputs);
    assert_eq!(output.matches("CallExpr").count(), 29, "{output}");
    assert!(
        output.contains("RBrace") && output.contains("`:cst` shows all"),
        "{output}"
    );
}

#[test]
fn the_method_of_a_trait_is_found_in_its_impl() {
    let setup = "struct P { x: Int }\ntrait S { fn a(self) -> Int; fn b(self) -> Int { self.a() + 7 } }\n\
                 impl S for P { fn a(self) -> Int { self.x * 5 } }\n\
                 impl Neg for P { fn neg(self) -> P { P { x: 9 } } }\n";
    for (name, literal) in [
        ("P::a", "5"),
        ("P::neg", "9"),
        ("--function neg", "9"),
        ("S::b", "7"),
    ] {
        for command in ["hir", "steps parse", "steps infer"] {
            let output = converse(&format!("{setup}:{command} {name}\n"));
            let has = |form: String| output.contains(&form);
            assert!(
                has(format!("Literal {literal}")) || has(format!("`{literal}`")),
                "{name}: {output}"
            );
        }
    }
    check(
        &format!("{setup}:mir --function a\n:cst --function z\n:mir S::b\n"),
        expect![[r#"
            fn S::a<P>(%0: Ref) -> Int {
              # 1, inlined from P::a: impl S for P { fn a(self) -> Int { self.x * 5 } }
              %1 = %0.x
              %2 = %1 * 5
              return %2
            }

            fn P::a(self%0: Ref) -> Int {
              # 1: impl S for P { fn a(self) -> Int { self.x * 5 } }
              %1 = self%0.x
              %2 = %1 * 5
              return %2
            }
            error: there is no function `z`
            # no code comes from there; it may be optimised away, or generic and never called
        "#]],
    );
}

#[test]
fn an_earlier_input_is_shown_as_it_was_checked_then() {
    check(
        "let n = 1\nlet n = [n]; n\n:types\n:steps resolve\n",
        expect![[r#"
            [1]: List<Int>
            n: List<Int>
            (value): List<Int>
            script   the statements of <input 2>
            lookup     `n` among values
            miss         not in the local variables, as there are none
            miss         not in this input
            found        in the earlier inputs: `let n = 1`
            declare    the top-level variable `n`
            lookup     `n` among values
            miss         not in the local variables, as there are none
            found        in this input: `let n = [n]`
        "#]],
    );
    check(
        "let ys = []\nys.push(1)\n:steps infer --depth 1\n",
        expect![[r#"
            script       the statements of <input 1>
            fresh          ?0 for the value of the input
            fresh          ?1 for the elements of `[]`
            bind           `ys`: List<?1>
            unify          the input: () = ?0, to fit the result
            script       the statements of <input 2>
            fresh          ?2 for the value of the input
            instantiate    `List::push` with fresh ?3: fn(List<?3>, ?3)
            unify          `ys`: List<?1> = List<?3>, to fit the `Self` of `List::push`
            unify          `1`: Int = ?3, to fit the parameter `item` of `List::push`
            unify          `ys.push(1)`: () = ?2, to fit the result
        "#]],
    );
    check(
        "enum E { A }\nlet n = 1\nfn f(e) { match e { E::A => n } }\nenum E { B }\nlet n = 0.5\n\
         :steps match f\n:steps infer f --depth 1\n",
        expect![[r#"
            match        `e`
            test           the variant of e
            case             E::A
            arm                arm 1, `E::A`
            body         the function `f`
            fresh          ?0 for the parameter `e`
            fresh          ?1 for the result of `f`
            assume         `f`: fn(?0) -> ?1
            bind           `e`: ?0
            unify          `E::A`: E = ?0, to fit the matched value `e`
            unify          `n`: Int = ?1, to fit the result
            generalize     `f`: fn(E) -> Int has no unknown to generalise
        "#]],
    );
}

#[test]
fn a_name_from_the_library_is_only_a_word_unless_a_function_is_asked_for() {
    check(
        ":tokens min\n:types --function min --depth 0\n:ast 1 # --all\n",
        expect![[r#"
            Ident 0..3 "min"
            min: fn<T: Ord>(T, T) -> T
            Root
            └─ Literal 1
        "#]],
    );
}
