use expect_test::{Expect, expect};

use crate::support::{Folder, engines};

fn check(script: &str, expect: Expect) {
    let folder = Folder::with_script(script);
    let run = |engine| folder.run(&["run", "--engine", engine, "a.eld"]).stderr;
    assert!(engines().into_iter().all(|engine| run(engine) == run("vm")));
    folder.check(&["run", "a.eld"], "", expect);
}

#[test]
fn all_that_follows_the_file_goes_to_the_script() {
    let folder = Folder::with_script("use std::env\nprint(env::args())");
    let args = ["a.eld", "--help", "--engine", "x y", "-q", "--", "é"];
    for start in [
        &["run"][..],
        &[],
        &["--engine", "vm"],
        &["run", "--engine", "vm"],
        &["--engine", "vm", "run"],
    ] {
        let outcome = folder.run(&[start, &args].concat());
        assert_eq!(outcome.stdout, format!("{:?}\n", &args[1..]), "{start:?}");
    }
}

#[test]
fn a_dash_is_standard_input() {
    let folder = Folder::new().with("m.eld", "pub let one = 1");
    folder.check(
        &["run", "-"],
        "use m\nprint(m::one)\npanic(\"no\")",
        expect![[r#"
            1
            error[E0601]: no
             --> <stdin>:3:1
              |
            3 | panic("no")
              | ^^^^^^^^^^^
            [exit 1]
        "#]],
    );
    assert_eq!(folder.pipe(&["-"], "print(2)").stdout, "2\n");
}

#[test]
fn modules_are_found_beside_the_entry_file() {
    let folder = Folder::new()
        .with("app/main.eld", "use geometry::shapes\nprint(shapes::SIDES)")
        .with("app/geometry/shapes.eld", "pub let SIDES = 4");
    assert_eq!(folder.run(&["./app/main.eld"]).stdout, "4\n");
}

#[test]
fn exit_sets_the_code_and_keeps_the_output() {
    check(
        "use std::process\nprint(1)\nprocess::exit(3)",
        expect![[r#"
        1
        [exit 3]
    "#]],
    );
}

#[test]
fn an_error_in_the_library_blames_the_caller() {
    check(
        "fn first(xs: List<Int>) -> Int { xs.first().unwrap() }\n\
         print([[1]].map(first))\n\
         print([[]].map(|xs| first(xs)))",
        expect![[r#"
            [1]
            error[E0601]: called `unwrap` on `None`
             --> a.eld:1:34
              |
            1 | fn first(xs: List<Int>) -> Int { xs.first().unwrap() }
              |                                  ^^^^^^^^^^^^^^^^^^^
              |
              = note: call trace, innermost first:
                        at a.eld:1:34, in `first`
                        at a.eld:3:21, in `closure`
                        at a.eld:3:7
            [exit 1]
        "#]],
    );
}

#[test]
fn a_long_trace_is_shortened() {
    check(
        "fn even(n: Int) -> Int { if n == 0 { dive(30) } else { 1 + odd(n - 1) } }\n\
         fn odd(n: Int) -> Int { 1 + even(n - 1) }\n\
         fn dive(n: Int) -> Int { 1 / n + dive(n - 1) }\n\
         print(even(1000))",
        expect![[r#"
            error[E0603]: division by zero
             --> a.eld:3:26
              |
            3 | fn dive(n: Int) -> Int { 1 / n + dive(n - 1) }
              |                          ^^^^^
              |
              = note: call trace, innermost first:
                        at a.eld:3:26, in `dive`
                        at a.eld:3:34, in `dive` (30 times)
                        at a.eld:1:38, in `even`
                        at a.eld:2:29, in `odd`
                        at a.eld:1:60, in `even`
                        at a.eld:2:29, in `odd`
                        at a.eld:1:60, in `even`
                        at a.eld:2:29, in `odd`
                        … 992 more calls …
                        at a.eld:1:60, in `even`
                        at a.eld:2:29, in `odd`
                        at a.eld:1:60, in `even`
                        at a.eld:4:7
            [exit 1]
        "#]],
    );
}

#[test]
fn limits_stop_a_script_at_its_line() {
    for engine in engines() {
        for (flag, value, script, code) in [
            ("--timeout", "0.05", "print(1)\nloop {}", "E0609"),
            (
                "--max-memory",
                "4MiB",
                "let xs = [1]\nloop { xs.push(1) }",
                "E0608",
            ),
        ] {
            let outcome =
                Folder::with_script(script).run(&["run", "--engine", engine, flag, value, "a.eld"]);
            assert_eq!(outcome.code, 1);
            assert!(
                outcome.stderr.contains(code) && outcome.stderr.contains("a.eld:2:"),
                "{}",
                outcome.stderr
            );
        }
    }
}

#[test]
fn the_environment_can_turn_the_optimiser_off() {
    let folder = Folder::with_script("print(6 * 7)");
    let mir = |value| {
        let mut command = folder.command(&["show", "mir", "a.eld"]);
        String::from_utf8(
            command
                .env("ELDIRO_NO_OPTIMIZE", value)
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    };
    assert!(mir("0").contains("42"));
    assert!(mir("1").contains("6 * 7"));
}
