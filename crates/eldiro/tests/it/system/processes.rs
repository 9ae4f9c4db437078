//! Children that do not end by themselves.
//!
//! No test here measures time. A child that was not ended would keep its test waiting.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use expect_test::expect;

use super::{headline, press_ctrl_c};
use crate::support::Folder;

fn running(code: &str) -> String {
    format!("std::process::run(\"sh\", [\"-c\", r\"{code}\"], input: \"x\".repeat(200_000))")
}

#[test]
fn a_timeout_leaves_no_child_and_no_zombie() {
    // The second child names all the children of the REPL, which should be itself alone.
    let alone = "std::process::read(\"sh\", [\"-c\", \"cat /proc/$PPID/task/*/children\"])?.split_whitespace().len()";
    for code in [
        "exec sleep 9999",
        "trap '' TERM INT; exec sleep 9999",
        "exec sleep 9999 <&- >&- 2>&-",
        "exec yes >/dev/null",
        "(while echo; do sleep 0.1; done) &",
    ] {
        let inputs = format!("{}\n{alone}\n", running(code));
        let outcome = Folder::new().pipe(&["-q", "--timeout", "1"], &inputs);
        assert!(outcome.stderr.starts_with("error[E0609]"), "{code}");
        assert_eq!(outcome.stdout, "1: Int\n", "{code}: {}", outcome.stderr);
    }
}

#[test]
fn ctrl_c_ends_the_child_and_what_it_has_started() {
    let code = "trap '' TERM; (echo ready; exec sleep 9999) >pipe & wait";
    let folder = Folder::with_script(format!("print({})", running(code)));
    let made = Command::new("mkfifo").arg(folder.path("pipe")).status();
    assert!(made.unwrap().success());
    let mut command = folder.command(&["a.eld"]);
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let mut pipe = BufReader::new(std::fs::File::open(folder.path("pipe")).unwrap());
    pipe.read_line(&mut String::new()).unwrap();
    press_ctrl_c(&child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    // The pipe ends when the grandchild does.
    assert_eq!(pipe.read(&mut [0]).unwrap(), 0);
}

#[test]
fn output_with_no_end_meets_the_memory_limit() {
    for code in ["exec yes", "exec yes >&2"] {
        let folder = Folder::new();
        let mut command = folder.command(&["--max-memory", "2MiB", "eval", &running(code)]);
        expect!["error[E0608]: out of memory: the limit of 2 MiB was reached"]
            .assert_eq(&headline(&mut command));
    }
}

#[test]
fn what_was_printed_comes_before_what_a_child_writes() {
    let child = running("echo 2 >/proc/$PPID/fd/1");
    let folder = Folder::with_script(format!("print(1)\n{child}?\nprint(3)"));
    assert_eq!(folder.run(&["a.eld"]).stdout, "1\n2\n3\n");
}

#[test]
fn a_child_takes_none_of_the_program_s_input() {
    let code = "(std::process::read(\"cat\")?, std::io::read_all())";
    Folder::new().check(
        &["eval", code],
        "mine",
        expect![[r#"
        ("", "mine")
    "#]],
    );
}
