//! The REPL through a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use expect_test::{Expect, expect};

use crate::support::Folder;

/// With definitions echoed, but no trees.
fn check(inputs: &str, expect: Expect) {
    Folder::new().check(&[], &format!(":hide\n{inputs}"), expect);
}

#[test]
fn three_trees_then_the_value() {
    Folder::new().check(
        &[],
        "1 + 2\n",
        expect![[r#"
            CST ─────────────────────
            Root@0..5
              InfixExpr@0..5
                Literal@0..2
                  Number@0..1 "1"
                  Whitespace@1..2 " "
                Plus@2..3 "+"
                Whitespace@3..4 " "
                Literal@4..5
                  Number@4..5 "2"
            AST ────────────────
            Root
            └─ BinaryExpr
               ├─ lhs: Literal 1
               ├─ op:  +
               └─ rhs: Literal 2
            HIR ──────────────
            Module
            └─ #2 Binary +
               ├─ #0 Literal 1
               └─ #1 Literal 2
            3: Int
        "#]],
    );
}

#[test]
fn trees_sit_side_by_side_and_come_before_errors() {
    Folder::new().check(
        &["--width", "120"],
        "let a = let b = 1 let c =\n",
        expect![[r#"
            CST ───────────────────────  AST ──────────────────  HIR ─────────────────
            Root@0..25                   Root                    Module
              VariableDef@0..8           ├─ VariableDef          ├─ pat0 VariableDef a
                LetKw@0..3 "let"         │  ├─ name:  a          │  └─ #0 Missing
                Whitespace@3..4 " "      │  └─ value: None       ├─ pat1 VariableDef b
                Ident@4..5 "a"           ├─ VariableDef          │  └─ #1 Literal 1
                Whitespace@5..6 " "      │  ├─ name:  b          └─ pat2 VariableDef c
                Equals@6..7 "="          │  └─ value: Literal 1     └─ #2 Missing
                Whitespace@7..8 " "      └─ VariableDef
              VariableDef@8..18             ├─ name:  c
                LetKw@8..11 "let"           └─ value: None
                Whitespace@11..12 " "
                Ident@12..13 "b"
                Whitespace@13..14 " "
                Equals@14..15 "="
                Whitespace@15..16 " "
                Literal@16..18
                  Number@16..17 "1"
                  Whitespace@17..18 " "
              VariableDef@18..25
                LetKw@18..21 "let"
                Whitespace@21..22 " "
                Ident@22..23 "c"
                Whitespace@23..24 " "
                Equals@24..25 "="
            error[E0101]: expected an expression, found `let`
             --> <input 1>:1:9
              |
            1 | let a = let b = 1 let c =
              |         ^^^

            error[E0101]: expected an expression after `=`
             --> <input 1>:1:26
              |
            1 | let a = let b = 1 let c =
              |                          ^
            [exit 1]
        "#]],
    );
}

#[test]
fn at_80_columns_two_trees_stack_beside_the_third() {
    Folder::new().check(
        &["--width", "80"],
        "while false { print(1) }",
        expect![[r#"
            CST ───────────────────────────  AST ─────────────────────────────────
            Root@0..24                       Root
              WhileExpr@0..24                └─ WhileExpr
                WhileKw@0..5 "while"            ├─ condition: Literal false
                Whitespace@5..6 " "             └─ body:      Block
                Literal@6..12                      └─ CallExpr
                  FalseKw@6..11 "false"               ├─ callee: VariableRef print
                  Whitespace@11..12 " "               └─ arg:    Literal 1
                Block@12..24
                  LBrace@12..13 "{"          HIR ─────────────────────────────────────────
                  Whitespace@13..14 " "      Module
                  CallExpr@14..23            └─ #7 Loop (from while)
                    VariableRef@14..19          └─ #6 If
                      Ident@14..19 "print"         ├─ cond: #0 Literal false
                    ArgList@19..23                 ├─ then: #4 Block
                      LParen@19..20 "("            │  └─ tail: #3 Call
                      Literal@20..21               │     ├─ #1 VariableRef print (prelude)
                        Number@20..21 "1"          │     └─ #2 Literal 1
                      RParen@21..22 ")"            └─ else: #5 Break
                      Whitespace@22..23 " "
                  RBrace@23..24 "}"
        "#]],
    );
}

#[test]
fn definitions_are_echoed() {
    check(
        "let a = 10\nlet (b, c) = (\"x\", 'y')\nfn twice(f, x) { f(f(x)) }\nlet xs = []\n\
         struct P { x: Int }\nimpl P { fn get(self) -> Int { self.x } }\n()\n:env\n",
        expect![[r#"
            showing values only
            a: Int = 10
            b: String = "x"
            c: Char = 'y'
            twice: fn<A>(fn(A) -> A, A) -> A
            xs: List<_> = []
            struct P
            P::get: fn(P) -> Int
            a: Int = 10
            b: String = "x"
            c: Char = 'y'
            twice: fn<A>(fn(A) -> A, A) -> A
            xs: List<_> = []
            struct P
        "#]],
    );
}

#[test]
fn it_is_the_last_value_that_was_not_unit() {
    let outcome = Folder::new().pipe(&["-q"], "20\nprint(it)\n1 / 0\nit + 1\nit * 2\n");
    assert_eq!(outcome.stdout, "20: Int\n20\n21: Int\n42: Int\n");
}

#[test]
fn a_failed_input_keeps_its_effects_but_binds_nothing() {
    check(
        "let xs = [1]\nlet a = 5; xs.push(2); xs[9]\na\nxs\n",
        expect![[r#"
            showing values only
            xs: List<Int> = [1]
            error[E0605]: index 9 is out of range for a list of length 2
             --> <input 2>:1:24
              |
            1 | let a = 5; xs.push(2); xs[9]
              |                        ^^^^^
              |
              = help: `get` gives `None` for an index that is out of range
            error[E0201]: unknown name `a`
             --> <input 3>:1:1
              |
            1 | a
              | ^ not found in this scope
            [1, 2]: List<Int>
            [exit 1]
        "#]],
    );
}

#[test]
fn an_operator_takes_in_the_next_line_only_if_that_is_indented() {
    let outcome = Folder::new().pipe(&["-q"], "1 +\n  2 *\n\t3\n4 +\n5\nlet a =\n  6\na");
    assert_eq!(
        (outcome.stdout.as_str(), outcome.code),
        ("7: Int\n5: Int\n6: Int\n", 1)
    );
}

#[test]
fn a_long_input_goes_on_after_each_operator() {
    let lines = "  1 +\n".repeat(100);
    let outcome = Folder::new().pipe(&["-q"], &format!("0 +\n{lines}  2 *\n  3\n  4\n"));
    assert_eq!(outcome.stdout, "106: Int\n4: Int\n");
}

#[test]
fn each_input_is_answered_before_the_next_is_read() {
    let folder = Folder::new();
    let mut command = folder.command(&["-q"]);
    let mut child = command
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"let a = let b = 1 let c =\n").unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().starts_with("error["));
    drop(stdin);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_program_can_read_the_lines_between_inputs() {
    let outcome = Folder::new().pipe(&["-q"], "use std::io\nio::read_line()\nhello\n1\n");
    assert_eq!(outcome.stdout, "Some(\"hello\"): Option<String>\n1: Int\n");
}

#[test]
fn quit_and_exit_end_it() {
    let folder = Folder::new();
    assert_eq!(folder.pipe(&["-q"], "1\n:q\n2\n").stdout, "1: Int\n");
    assert_eq!(
        folder
            .pipe(&["-q"], "use std::process\nprocess::exit(7)\n2\n")
            .code,
        7
    );
}

#[test]
fn looking_at_code_does_not_run_or_define_it() {
    check(
        "let xs = []\n:type xs.push(1)\n:hir let gone = print(1)\n:t List::map\n:t (xs.len(), 'c')\n\
         xs.push(\"a\")\nxs\ngone\n",
        expect![[r#"
            showing values only
            xs: List<_> = []
            ()
            Module
            └─ pat0 VariableDef gone
               └─ #2 Call
                  ├─ #0 VariableRef print (prelude)
                  └─ #1 Literal 1
            fn<T, U>(List<T>, fn(T) -> U) -> List<U>
            (Int, Char)
            ["a"]: List<String>
            error[E0201]: unknown name `gone`
             --> <input 4>:1:1
              |
            1 | gone
              | ^^^^ not found in this scope
              |
              = help: did you mean `None`?
            [exit 1]
        "#]],
    );
}

#[test]
fn a_stage_takes_the_name_of_a_function() {
    check(
        "fn double(x) { x + x }\n:ast double\n:mir double\n:bytecode double\n:mir! double(4)\n:mir double(4)\n",
        expect![[r#"
            showing values only
            double: fn<A: Add>(A) -> A
            Root
            └─ FnDef
               ├─ name:  double
               ├─ param: Param
               │  └─ pattern: NamePattern x
               └─ body:  Block
                  └─ BinaryExpr
                     ├─ lhs: VariableRef x
                     ├─ op:  +
                     └─ rhs: VariableRef x
            fn double<Int>(x%0: Int) -> Int {
              # 1: fn double(x) { x + x }
              %1 = x%0 + x%0
              return %1
            }
            fn double<Int>(r0: x), 1 register
              # 1: fn double(x) { x + x }
               0  add             r0 = r0 + r0
               1  return          return r0
            fn script() {
              # 1: double(4)
              %0 = call double<Int>(4)
              global it = %0
              global it.is_set = 1
              return
            }

            fn double<Int>(x%0: Int) -> Int {
              # 1: fn double(x) { x + x }
              %1 = x%0 + x%0
              return %1
            }
            fn script() {
              # 1: double(4)
              global it = 8
              global it.is_set = 1
              return
            }

            fn double<Int>(x%0: Int) -> Int {
              # 1: fn double(x) { x + x }
              %1 = x%0 + x%0
              return %1
            }
        "#]],
    );
}

#[test]
fn show_and_hide() {
    check(
        ":show tokens, types\n1\n:hide types\n:show nope\n:hide all\n2\n",
        expect![[r#"
            showing values only
            showing tokens, types
            Tokens ────────
            Number 0..1 "1"
            Types ──────
            (value): Int
            1: Int
            showing tokens
            error: there is no stage `nope`; they are tokens, cst, ast, hir, arena, types, typed, mir, bytecode, cfg, clif, asm
            showing values only
            2: Int
            [exit 1]
        "#]],
    );
}

#[test]
fn wrong_commands_say_what_is_right() {
    check(
        ":laod x\n:frob\n:type\n:env all\n:cst\n:load nowhere.eld\n:doc nothing\n",
        expect![[r#"
            showing values only
            error: there is no command `:laod`; did you mean `:load`?
            error: there is no command `:frob`; `:help` lists them
            error: write it as `:type CODE`
            error: write it as `:env`
            error: there is no input yet; try `:cst 1 + 2`
            error: cannot read `nowhere.eld`: no such file or directory
            error: there is nothing named `nothing`
            [exit 1]
        "#]],
    );
}

#[test]
fn help_fits_80_columns() {
    let help = Folder::new().pipe(&[], ":help").stdout;
    assert!(help.contains(":trace CODE") && help.lines().all(|line| line.chars().count() < 80));
}

#[test]
fn doc_knows_the_library_and_the_users_comments() {
    check(
        "## Adds one.\nfn next(n: Int) { n + 1 }\n:doc next\n:doc List::pop\n:doc \"\".trim\n:doc std::fs::exists\n",
        expect![[r#"
            showing values only
            next: fn(Int) -> Int
            fn next(n: Int) -> Int
            Adds one.
            fn List::pop(self) -> Option<T>
            Removes and returns the last element.
            fn String::trim(self) -> String
            Without white space at either end.
            fn exists(path: String) -> Bool
            Whether there is a file or folder at the path.
        "#]],
    );
}

#[test]
fn time_runs_the_code() {
    let stdout = Folder::new().pipe(&["-q"], ":time let a = 6 * 7\na").stdout;
    assert!(
        stdout.starts_with("ran in ") && stdout.ends_with("\n42: Int\n"),
        "{stdout}"
    );
}

#[test]
fn reset_forgets_everything() {
    let outcome = Folder::new().pipe(&["-q"], "let a = 1\n:reset\na\n2");
    assert_eq!((outcome.stdout.as_str(), outcome.code), ("2: Int\n", 1));
}

#[test]
fn load_keeps_definitions_and_can_be_repeated() {
    let folder = Folder::new()
        .with(
            "my lib/a.eld",
            "use b\nfn f() { b::two }\nprint(\"loaded\")",
        )
        .with("my lib/b.eld", "pub let two = 2");
    let outcome = folder.pipe(&["-q"], ":load my lib/a.eld\n:load \"~/my lib/a.eld\"\nf()");
    assert_eq!(
        (outcome.stdout.as_str(), outcome.code),
        ("loaded\nloaded\n2: Int\n", 0)
    );
}

#[test]
fn a_saved_session_prints_the_same_as_a_script() {
    let folder = Folder::new();
    let inputs = "use std::io\nuse std::io\nfn rate() { 2 }\nfn cost(n) { n * rate() }\nfn rate() { \"high\" }\n\
                  oops\n1 / 0\ncost(21)\nprint(it)\nio::write(rate())\n:save s.eld\n";
    assert_eq!(folder.pipe(&["-q"], inputs).stdout, "42: Int\n42\nhigh");
    expect![[r#"
        use std::io
        fn rate1() { 2 }
        fn cost(n) { n * rate1() }
        fn rate() { "high" }
        let it = cost(21)
        print(it)
        io::write(rate())
    "#]]
    .assert_eq(&folder.read("s.eld"));
    let replay = folder.run(&["s.eld"]);
    assert_eq!(
        (replay.stdout.as_str(), replay.stderr.as_str()),
        ("42\nhigh", "")
    );
}

#[test]
fn a_saved_session_may_redefine_types_and_methods() {
    let folder = Folder::new();
    let inputs = "struct P { x: Int }\nimpl P { fn get(self) -> Int { self.x } }\nlet p = P { x: 1 }\nprint(p.get())\n\
                  impl P { fn get(self) -> Int { 2 } }\nstruct P { y: Int }\nprint((P { y: 3 }.y, p.get()))\n:save s.eld";
    assert_eq!(folder.pipe(&["-q"], inputs).stdout, "1\n(3, 2)\n");
    assert_eq!(folder.run(&["s.eld"]).stdout, "1\n(3, 2)\n");
}

#[test]
fn save_overwrites_only_when_asked() {
    let folder = Folder::with_script("precious");
    folder.check(
        &["-q"],
        "print(1)\n:save a.eld\n:save no/a.eld",
        expect![[r#"
        1
        error: `a.eld` exists; `:save! a.eld` replaces it
        error: cannot write `no/a.eld`: no such file or directory
        [exit 1]
    "#]],
    );
    assert_eq!(folder.read("a.eld"), "precious");
    folder.pipe(&["-q"], "print(1)\n:save! a.eld");
    assert_eq!(folder.read("a.eld"), "print(1)\n");
}

#[test]
fn large_values_wrap_and_huge_ones_are_shortened() {
    let folder = Folder::new();
    folder.check(
        &["-q", "--width", "40"],
        "(0..3).map(|n| (n, (0..n * 9).to_list()))",
        expect![[r#"
            [
              (0, []),
              (1, [0, 1, 2, 3, 4, 5, 6, 7, 8]),
              (
                2,
                [
                  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
                  11, 12, 13, 14, 15, 16, 17
                ]
              )
            ]: List<(Int, List<Int>)>
        "#]],
    );

    let outcome = folder.pipe(&["-q"], "(0..9000).to_list()\nprint(it)");
    let lines: Vec<_> = outcome.stdout.lines().collect();
    assert!(lines[0].ends_with('…') && lines[1].ends_with("`print(it)` shows all): List<Int>"));
    assert!(lines[2].ends_with("8999]"));
}

#[test]
fn a_huge_tree_is_shortened_until_it_is_asked_for() {
    let list = format!("{:?}\n", Vec::from_iter(0..300));
    let short = Folder::new().pipe(&["--show", "ast"], &list).stdout;
    assert!(short.contains("… `:ast` shows all") && !short.contains("Literal 299"));
    let all = Folder::new()
        .pipe(&["--show", "ast"], &format!("{list}:ast"))
        .stdout;
    assert!(all.contains("Literal 299"));
}

#[test]
fn trace_shows_each_instruction_beside_its_source() {
    check(
        "fn square(n: Int) { n * n }\nlet mut a = 3\n:trace for i in 0..2 { a = square(a) + i }\na\n",
        expect![[r#"
            showing values only
            square: fn(Int) -> Int
            a: Int = 3
            Source                  Instruction                         Effect
            i                     0 int          r0 = 0                 r0 (i) = 0
            for i in 0..2         1 move         r1 = r0                r1 = 0
                                  2 if_ge_imm    if r1 >= 2 goto 13
            a                     3 global       r2 = global a          r2 = 3
            square(a)             4 call1        r2 = square(r2)
            ── in square(n = 3), at depth 1
            n * n                 0 mul          r0 = r0 * r0           r0 = 9
                                  1 return       return r0              r2 = 9
            ── back in script, at depth 0
            i                     5 move         r3 = r0                r3 = 0
            square(a) + i         6 add          r2 = r2 + r3           r2 = 9
            a                     7 set_global   global a = r2          a = 9
            for i in 0..2         8 move         r2 = r0                r2 = 0
                                  9 add_imm      r2 = r2 + 1            r2 = 1
                                 10 move         r0 = r2                r0 (i) = 1
                                 11 move         r1 = r0                r1 = 1
                                 12 if_lt_imm    if r1 < 2 goto 3
            a                     3 global       r2 = global a          r2 = 9
            square(a)             4 call1        r2 = square(r2)
            ── in square(n = 9), at depth 1
            n * n                 0 mul          r0 = r0 * r0           r0 = 81
                                  1 return       return r0              r2 = 81
            ── back in script, at depth 0
            i                     5 move         r3 = r0                r3 = 1
            square(a) + i         6 add          r2 = r2 + r3           r2 = 82
            a                     7 set_global   global a = r2          a = 82
            for i in 0..2         8 move         r2 = r0                r2 = 1
                                  9 add_imm      r2 = r2 + 1            r2 = 2
                                 10 move         r0 = r2                r0 (i) = 2
                                 11 move         r1 = r0                r1 = 2
                                 12 if_lt_imm    if r1 < 2 goto 3
                                 13 int          r0 = 1
                                 14 set_global   global it.is_set = r0
                                 15 return_unit  return
            82: Int
        "#]],
    );
}

#[test]
fn a_long_trace_is_cut_short_but_the_code_runs_on() {
    let stdout = Folder::new()
        .pipe(&["-q"], ":trace (0..1000).fold(1, |a, n| a * n % 7 + 1)")
        .stdout;
    assert!(
        stdout.lines().count() < 300 && stdout.contains("`:trace!`") && stdout.ends_with(": Int\n")
    );
}
