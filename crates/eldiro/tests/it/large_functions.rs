//! Code that is compiled in another way because of its size means the same as if it were small.

use expect_test::expect;

use crate::support::{Folder, engines};

fn numbered(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

#[track_caller]
fn check_prints(program: &str, output: &str) {
    let folder = Folder::with_script(program);
    for engine in engines() {
        let outcome = folder.run(&["run", "--engine", engine, "--collect-always", "a.eld"]);
        assert_eq!(outcome.stderr, "");
        assert_eq!(outcome.stdout.trim_end(), output);
    }
}

#[test]
fn a_table_holds_every_kind_of_constant() {
    let items = r#"
        struct Point { x: Float, y: Float }
        enum Tree { Leaf, Node(Tree, Int), Named { name: String, on: Bool }, Hook(fn()) }
        enum Nest<T> { Flat(T), Deep(Nest<(T, T)>) }
        struct Empty {}
    "#;
    let row = r#"(
        [0, -1, 9223372036854775807, -9223372036854775808], [-0.0, 0.1, 1e308, 5e-324],
        ["", "1 2", "né\n😀\0"], ['a', '😀'], [true, false], [(), ()], [[], [[]]], Empty {},
        Point { y: 1.5, x: -2.0 }, [Tree::Node(Tree::Leaf, 3), Tree::Named { on: true, name: "n" }],
        ["a": Some(1), "b": None, "a": Some(2)], [Ok(1), Err("no")], Nest::Deep(Nest::Flat((1, 2))),
    )"#;
    let rows = numbered(40, |_| format!("{row},\n"));
    let parts =
        "(row.0, row.1, row.2, row.3, row.4, row.5, row.6, row.7, row.8, row.9, row.10, row.11)";
    let program = format!(
        "{items}
        let expected = {{ let row = {row}; {parts}.to_string() }}
        let rows = [{rows}]
        for row in rows {{
            assert_eq({parts}.to_string(), expected)
            let Nest::Deep(Nest::Flat((1, 2))) = row.12 else {{ panic(\"another nest\") }}
        }}
        print((rows.len(), same(rows[0].0, rows[1].0), same(rows[0].7, rows[1].7)))"
    );
    check_prints(&program, "(40, false, false)");
}

#[test]
fn rows_keep_their_order_around_a_table() {
    let entries = |from: usize| numbered(300, |i| format!("{}: [{i}],", from + i));
    let program = format!(
        "fn seen(n: Int) -> Int {{ print(n); n }}
        fn table() -> Map<Int, List<Int>> {{ [seen(0): [], {} seen(301): [], {} 1: [seen(7)]] }}
        let first = table()
        first[2].push(9)
        let second = table()
        print((second.keys() == (0..602).to_list(), second[1], second[2], second[601]))",
        entries(1),
        entries(302),
    );
    check_prints(&program, "0\n301\n7\n0\n301\n7\n(true, [7], [1], [299])");
}

#[test]
fn the_rows_of_a_long_literal_share_the_variables_around_it() {
    let rows = |row: &str| numbered(1_100, |_| format!("{row},"));
    let program = format!(
        "fn sums(fixed: (Int, Float), stop: Option<Int>) -> Option<List<Int>> {{
            let mut changed = fixed.0
            let mut shared = 0
            let next = || {{ shared += 1; shared }}
            changed += 1
            let first = [{}].sum()
            let second = [{} {{ changed += 1; 0 }}, changed, stop?].sum()
            Some([first, second, changed, shared])
        }}
        print((sums((1, 0.5), Some(5)), sums((1, 0.5), None)))",
        rows("next() - shared + fixed.0 + changed"),
        rows("changed"),
    );
    check_prints(&program, "(Some([3300, 2208, 3, 1100]), None)");
}

#[test]
fn a_row_of_a_long_literal_fails_on_its_own_line() {
    let rows = numbered(1_500, |i| format!("share({}),\n", 1_200 - i as i64));
    let share = "fn share(n: Int) -> Int { 60 / n }";
    let folder = Folder::with_script(format!("{share}\nfn all() {{ print([\n{rows}]) }}\nall()"));
    for engine in engines() {
        let outcome = folder.run(&["run", "--engine", engine, "a.eld"]);
        expect![[r#"
            error[E0603]: division by zero
             --> a.eld:1:27
              |
            1 | fn share(n: Int) -> Int { 60 / n }
              |                           ^^^^^^
              |
              = note: call trace, innermost first:
                        at a.eld:1:27, in `share`
                        at a.eld:1203:1, in `all`
                        at a.eld:1504:1
        "#]]
        .assert_eq(&outcome.stderr);
    }
}

#[test]
fn deeply_nested_loops_keep_their_variables() {
    let open = numbered(40, |i| format!("for word{i} in [f\"{{n}}\"] {{\n"));
    let close = numbered(40, |i| {
        format!("total += word{}.len() + [n].len() }}\n", 39 - i)
    });
    let program = format!("let mut total = 0\nfor n in 9..11 {{\n{open}{close}}}\nprint(total)");
    check_prints(&program, "200");
}

#[test]
fn hundreds_of_variables_stay_alive_across_a_loop() {
    let lets = numbered(300, |i| format!("let mut v{i} = [n + {i}]\n"));
    let steps = numbered(300, |i| {
        format!("if turn == {} {{ v{i} = [v{i}[0] * 2] }}\n", i % 3)
    });
    let sum = numbered(300, |i| format!("total += v{i}[0]\n"));
    let program = format!(
        "let n = std::env::args().len()\nlet mut total = 0
        {lets}for turn in 0..n + 3 {{\n{steps}}}\n{sum}print(total)"
    );
    check_prints(&program, "89700");
}

#[test]
fn a_function_takes_more_than_64_kibibytes_of_arguments() {
    let ty = "(Int, Float, String, Int, Int, Int, Int, Int)";
    let params = numbered(1050, |i| format!("_p{i}: {ty},"));
    let args = numbered(1050, |_| "row,".to_owned());
    let program = format!(
        "fn ends({params}) -> {ty} {{ (_p0.0, _p1.1, _p0.2 + _p1049.2, 0, 0, 0, 0, _p1049.7) }}
        let row = (1, 0.5, [1].to_string(), 4, 5, 6, 7, 8)
        print([ends][0]({args}))"
    );
    check_prints(&program, r#"(1, 0.5, "[1][1]", 0, 0, 0, 0, 8)"#);
}
