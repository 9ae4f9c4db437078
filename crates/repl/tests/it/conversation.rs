use expect_test::{Expect, expect};
use repl::{Config, highlight_input};
use views::Paint;

use crate::memory::Memory;

fn check(memory: Memory, inputs: &str, expect: Expect) {
    let mut repl = memory.repl(Config::default());
    expect.assert_eq(&memory.converse(&mut repl, inputs));
}

#[test]
fn answers_errors_and_printing_come_in_order() {
    let inputs = "let a = 20\na + 1\n:type it\nb\nprint(a); a / (a - a)\n:nope\n";
    check(
        Memory::default(),
        inputs,
        expect![[r#"
        a: Int = 20
        21: Int
        Int
        E0201: unknown name `b`
        20
        E0603: division by zero
        error: there is no command `:nope`; `:help` lists them
    "#]],
    );
}

#[test]
fn an_input_may_span_lines() {
    let inputs = "fn f() {\n1\n}\nf() +\n  2\n";
    check(
        Memory::default(),
        inputs,
        expect![[r#"
        f: fn() -> Int
        3: Int
    "#]],
    );
}

#[test]
fn printing_still_reaches_the_console_after_a_reset() {
    let inputs = "let a = 1\n:reset\na\nprint(2)\n";
    check(
        Memory::default(),
        inputs,
        expect![[r#"
        a: Int = 1
        everything is forgotten
        E0201: unknown name `a`
        2
    "#]],
    );
}

#[test]
fn stages_and_values_are_laid_out_for_the_width_of_the_console() {
    let mut memory = Memory::default();
    memory.width = Some(40);
    let inputs = ":show tokens ast\n1\n:hide\n(1000000..1000008).to_list()\n";
    check(
        memory,
        inputs,
        expect![[r#"
        showing tokens, ast
        Tokens ────────  AST ────────
        Number 0..1 "1"  Root
                         └─ Literal 1
        1: Int
        showing values only
        [
          1000000, 1000001, 1000002, 1000003,
          1000004, 1000005, 1000006, 1000007
        ]: List<Int>
    "#]],
    );
}

#[test]
fn loading_saving_and_importing_go_through_the_files_handed_in() {
    let files = [("a.eld", "let a = 2"), ("m.eld", "pub fn f() { 3 }")];
    let inputs = ":load a.eld\nuse m\nprint(a * m::f())\n:load b.eld\n\
        :save a.eld\n:save b.eld\n:reset\n:load b.eld\n";
    check(
        Memory::with_files(&files),
        inputs,
        expect![[r#"
        a: Int = 2
        6
        error: there is no `b.eld`
        error: `a.eld` exists; `:save! a.eld` replaces it
        saved 3 inputs to `b.eld`
        everything is forgotten
        6
        a: Int = 2
    "#]],
    );
}

#[test]
fn commands_names_modules_and_paths_are_completed() {
    let memory = Memory::with_files(&[("shapes.eld", "")]);
    let mut repl = memory.repl(Config::default());
    memory.converse(&mut repl, "let apple = 1");
    let texts = [":sa", ":show by", "1 + app", "use sha", ":load sh"];
    let found = texts.map(|text| format!("{:?}\n", repl.complete(text)));
    expect![[r#"
        (1, ["save "])
        (6, ["bytecode"])
        (4, ["apple"])
        (4, ["shapes"])
        (6, ["shapes.eld"])
    "#]]
    .assert_eq(&found.concat());
}

#[test]
fn the_brackets_at_the_cursor_are_marked() {
    let line = highlight_input(":type f([1])", Some(9));
    let marked = line.pieces().filter(|&(paint, _)| paint == Paint::Match);
    assert_eq!(Vec::from_iter(marked.map(|(_, text)| text)), ["[", "]"]);
}
