//! Programs past each limit of `docs/limits.md`, and large ones below them.

use expect_test::{Expect, expect};

use crate::support::{Folder, engines};

const DEEP: usize = 200_000;

/// Compares the headline of each error. However large the program, its report must be short.
fn check_refused(programs: &[String], expect: Expect) {
    for program in programs {
        let outcome = Folder::with_script(program).run(&["run", "a.eld"]);
        assert_eq!(outcome.code, 1, "{}", outcome.stderr);
        assert!(outcome.stderr.len() < 2_000, "{}", outcome.stderr);
        let errors = outcome.stderr.lines().filter(|it| it.starts_with("error"));
        expect.assert_eq(&Vec::from_iter(errors).join("\n"));
    }
}

fn check_runs(folder: Folder, output: usize) {
    for engine in engines() {
        let outcome = folder.run(&["run", "--engine", engine, "a.eld"]);
        assert_eq!(outcome.stderr, "");
        assert_eq!(outcome.stdout, format!("{output}\n"));
    }
}

fn nested(depth: usize, open: &str, core: &str, close: &str) -> String {
    [&open.repeat(depth), core, &close.repeat(depth)].concat()
}

fn numbered(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

#[test]
#[ignore = "slow"]
fn deep_nesting_is_refused() {
    check_refused(
        &[
            nested(DEEP, "(", "1", ")"),
            nested(DEEP, "-", "1", ""),
            nested(DEEP, "", "1", "+1"),
            nested(5_000, "|_| ", "1", ""),
            nested(5_000, "f\"{", "1", "}\""),
            nested(5_000, "if 1 == 0 { 1 } else ", "{ 2 }", ""),
            format!("let _: {} = []", nested(5_000, "List<", "Int", ">")),
            format!("let {} = 1", nested(5_000, "(", "_", ",)")),
        ],
        expect!["error[E0111]: this code is nested too deeply"],
    );
}

#[test]
fn nesting_below_the_limit_fits_a_small_thread() {
    let programs = [
        nested(1_900, "(", "7", ")"),
        nested(1_900, "-", "7", ""),
        nested(1_900, "", "7", "+0"),
        nested(1_900, "{", "7", "}"),
        nested(1_900, "if 1 == 0 { 1 } else ", "{ 7 }", ""),
        nested(400, "(|| ", "7", ")()"),
        nested(600, "f\"{", "1234567", "}\"") + ".len()",
    ];
    let run = move || {
        for program in programs {
            assert_eq!(eldiro::Engine::new().eval::<i64>(&program).unwrap(), 7);
        }
    };
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    thread.spawn(run).unwrap().join().unwrap();
}

#[test]
fn deep_json_is_refused() {
    let code = format!("std::json::parse(\"[\".repeat({DEEP}))");
    Folder::new().check(
        &["eval", &code],
        "",
        expect![[r#"
        Err("invalid JSON: nested more than 1000 deep at line 1 column 1001")
    "#]],
    );
}

#[test]
fn a_type_that_doubles_is_refused() {
    let lets = numbered(100, |i| format!("let a{} = (a{i}, a{i})\n", i + 1));
    let functions = numbered(30, |i| format!("fn f{}(x) {{ f{i}(f{i}(x)) }}\n", i + 1));
    check_refused(
        &[
            format!("let a0 = 1\n{lets}print(a100)"),
            format!("fn f0(x) {{ (x, x) }}\n{functions}print(f30(1))"),
        ],
        expect!["error[E0306]: this type is too large"],
    );
}

#[test]
fn endless_instantiation_is_refused() {
    check_refused(
        &[
            "fn f<T>(x: T) -> Int { f([x]) }; f(1)".into(),
            "fn f<T>(x: T) -> Int { f([x]) + f(Some(x)) + f((x, 1)) }; f(1)".into(),
        ],
        expect!["error[E0501]: `f` is needed for ever larger types"],
    );
}

/// Whether such arms cover every value is the satisfiability problem.
#[test]
#[ignore = "slow"]
fn a_match_whose_check_explodes_is_refused() {
    let arm = |arm: usize| {
        let mut parts = ["_"; 60];
        for (bit, step) in [7, 11, 13].into_iter().enumerate() {
            parts[(arm * step + arm / 60 * bit) % 60] = ["true", "false"][(arm / 3) >> bit & 1];
        }
        format!("({}) => ()\n", parts.join(", "))
    };
    check_refused(
        &[format!(
            "match ({}) {{\n{}}}",
            "true, ".repeat(60),
            numbered(260, arm)
        )],
        expect!["error[E0422]: these patterns are too complex to check"],
    );
}

#[test]
fn a_huge_line_is_trimmed() {
    check_refused(
        &[format!("print(\"{}\" + 1)", "é".repeat(1_000_000))],
        expect!["error[E0301]: cannot add `String` and `Int`"],
    );
}

#[test]
fn a_flood_of_errors_is_counted() {
    let outcome = Folder::with_script("let = 1\n".repeat(100_000)).run(&["a.eld"]);
    assert_eq!(outcome.stderr.matches("error[").count(), 50);
    expect!["99950 more errors are not shown"].assert_eq(outcome.stderr.lines().last().unwrap());
}

#[test]
#[ignore = "slow"]
fn a_function_has_any_number_of_locals_and_constants() {
    // More than fit in 16 bits, and all alive at once.
    let count = 70_000;
    let lets = numbered(count, |i| format!("let a{i} = n ^ {}\n", (1 << 40) + i));
    let names = numbered(count, |i| format!("a{i}, "));
    let script = format!(
        "fn f(n: Int) -> List<Int> {{\n{lets}[{names}] }}\nprint(f(std::env::args().len()).sum())"
    );
    check_runs(Folder::with_script(script), ((1 << 40)..).take(count).sum());
}

#[test]
#[ignore = "slow"]
fn a_list_literal_has_any_length() {
    let script = format!("print([{}].sum())", numbered(100_000, |i| format!("{i}, ")));
    check_runs(Folder::with_script(script), (0..100_000).sum());
}

#[test]
fn a_match_has_any_number_of_arms() {
    let arms = numbered(1_000, |i| format!("{} => {i}\n", i * 7));
    let script = format!("print((0..7_000).map(|n| match n {{\n{arms}_ => 0 }}).sum())");
    check_runs(Folder::with_script(script), (0..1_000).sum());
}

#[test]
fn a_program_has_any_number_of_modules() {
    let module = |i: usize| format!("use m{}::f as g\npub fn f() -> Int {{ g() + 1 }}", i + 1);
    let folder = Folder::with_script("use m0::f\nprint(f())");
    let folder = (0..1_000).fold(folder, |it, i| it.with(&format!("m{i}.eld"), module(i)));
    check_runs(folder.with("m1000.eld", "pub fn f() -> Int { 0 }"), 1_000);
}

/// Its 65,000 copies of one function would take minutes to compile in a debug build.
fn costly_to_compile() -> String {
    let pushes = "l.push(l[0]); ".repeat(40);
    let levels = numbered(15, |i| {
        format!(
            "fn f{}<T>(x: T) -> Int {{ f{i}([x]) + f{i}(Some([x])) }} ",
            i + 1
        )
    });
    format!("fn f0<T>(x: T) -> Int {{ let l = [x]; {pushes}l.len() }} {levels}print(f15(1))\n")
}

#[test]
fn the_time_limit_stops_compiling() {
    let folder = Folder::with_script(costly_to_compile() + "test \"a\" {}");
    for command in [&["run"][..], &["check"], &["test"], &["show", "mir"]] {
        let outcome = folder.run(&[&["--timeout", "0.2"], command, &["a.eld"]].concat());
        assert_eq!(outcome.code, 1);
        assert!(
            outcome.stderr.starts_with("error[E0609]"),
            "{}",
            outcome.stderr
        );
        assert!(
            outcome.stderr.contains("was being compiled"),
            "{}",
            outcome.stderr
        );
    }
    let inputs = format!("let a = [6]\n{}a[0] * 7\n", costly_to_compile());
    assert_eq!(
        folder.pipe(&["-q", "--timeout", "2"], &inputs).stdout,
        "42: Int\n"
    );
}

#[test]
fn the_trace_of_a_stack_overflow_agrees_with_the_limit() {
    let folder = Folder::with_script("fn f(n: Int) -> Int { f(n + 1) ^ n }\nf(0)");
    for engine in engines() {
        let stderr = folder.run(&["--engine", engine, "run", "a.eld"]).stderr;
        assert!(stderr.contains("in `f` (999999 times)"), "{stderr}");
    }
}
