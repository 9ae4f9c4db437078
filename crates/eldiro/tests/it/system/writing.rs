//! Writes that a `File` holds back, through each way in which a program can end.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use expect_test::{Expect, expect};
use rustix::process::Resource;

use super::{headline, limited, press_ctrl_c};
use crate::support::Folder;

const START: &str = "use std::fs::File\n";

/// The code follows a write that will fail, to a `file`.
fn check_full(code: &str, expect: Expect) {
    let script =
        format!("{START}let file = File::create(\"/dev/full\")?\nfile.write(\"a\")?\n{code}");
    Folder::with_script(script).check(&["a.eld"], "", expect);
}

#[test]
fn a_file_is_flushed_however_the_program_ends() {
    for ending in ["", "std::process::exit(3)", "panic(\"\")", "loop {}"] {
        let script = format!("{START}File::create(\"out\")?.write(\"kept\")?\n{ending}");
        let folder = Folder::with_script(script);
        let timeout = if ending == "loop {}" { "1" } else { "1000" };
        folder.run(&["--timeout", timeout, "run", "a.eld"]);
        assert_eq!(folder.read("out"), "kept", "{ending}");
    }
}

#[test]
fn a_file_is_flushed_on_ctrl_c() {
    let code = "File::create(\"out\")?.write(\"kept\")?\neprint(\"ready\")\nloop {}";
    let folder = Folder::with_script(format!("{START}{code}"));
    let mut command = folder.command(&["a.eld"]);
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut stderr = BufReader::new(child.stderr.take().unwrap());
    stderr.read_line(&mut String::new()).unwrap();
    press_ctrl_c(&child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(folder.read("out"), "kept");
}

#[test]
fn a_failure_is_given_by_every_later_call_and_then_ends_nothing() {
    check_full(
        "print(file.close())",
        expect![[r#"
        Err("cannot write `/dev/full`: No space left on device (os error 28)")
    "#]],
    );
    check_full(
        "std::fs::exists(\"a\")\nprint([file.write(\"b\"), file.flush(), file.seek(0)].all(Result::is_err))",
        expect![[r#"
            true
        "#]],
    );
    check_full(
        "print(file.write(\"b\".repeat(100_000)))",
        expect![[r#"
        Err("cannot write `/dev/full`: No space left on device (os error 28)")
    "#]],
    );
}

#[test]
fn a_failure_that_the_program_was_not_given_ends_it() {
    check_full(
        "print(\"done\")",
        expect![[r#"
        done
        error[E0612]: cannot write `/dev/full`: No space left on device (os error 28)
         --> a.eld:1:1
          |
        1 | use std::fs::File
          | ^
          |
          = help: a `File` held this write back; call its `close` to get such an error as an `Err`
        [exit 1]
    "#]],
    );
    check_full(
        "std::process::exit(0)",
        expect![[r#"
        error[E0612]: cannot write `/dev/full`: No space left on device (os error 28)
         --> a.eld:4:1
          |
        4 | std::process::exit(0)
          | ^^^^^^^^^^^^^^^^^^^^^
          |
          = help: a `File` held this write back; call its `close` to get such an error as an `Err`
        [exit 1]
    "#]],
    );
    check_full(
        "print(1 / \"\".len())",
        expect![[r#"
        error[E0603]: division by zero
         --> a.eld:4:7
          |
        4 | print(1 / "".len())
          |       ^^^^^^^^^^^^
          |
          = note: a write has failed as well: cannot write `/dev/full`: No space left on device (os error 28)
        [exit 1]
    "#]],
    );
}

#[test]
fn the_failures_of_collected_files_are_counted() {
    let code = "for _ in 0..200 { File::create(\"/dev/full\")?.write(\"a\")? }";
    let folder = Folder::with_script(format!("{START}{code}"));
    let mut command = folder.command(&["a.eld"]);
    expect!["error[E0612]: cannot write `/dev/full`: No space left on device (os error 28), which is the first of 200 files that failed"].assert_eq(&headline(limited(&mut command, Resource::Nofile, 24)));
}

#[test]
fn a_repl_reports_a_failure_once_and_goes_on() {
    let inputs =
        format!("{START}let file = File::create(\"/dev/full\")?\nfile.write(\"a\")\n1 + 1\n");
    Folder::new().check(
        &["-q"],
        &inputs,
        expect![[r#"
        error[E0612]: cannot write `/dev/full`: No space left on device (os error 28)
         --> <input 3>:1:1
          |
        1 | file.write("a")
          | ^
          |
          = help: a `File` held this write back; call its `close` to get such an error as an `Err`
        2: Int
        [exit 1]
    "#]],
    );
}

#[test]
fn a_failure_fails_its_test_alone() {
    let tests = "test \"full\" { File::create(\"/dev/full\")?.write(\"a\")? }\ntest \"next\" {}";
    let outcome = Folder::with_script(format!("{START}{tests}")).run(&["test"]);
    expect![[r#"
        FAILED a.eld: full
        ok     a.eld: next
        1 passed, 1 failed
    "#]]
    .assert_eq(&outcome.stdout);
    assert!(outcome.stderr.contains("cannot write `/dev/full`"));
}

#[test]
fn whole_files_fail_at_once() {
    let code = "use std::fs\nprint(fs::write_bytes(\"/dev/full\", Bytes::filled(1, 0)))\nprint(fs::copy(\"a.eld\", \"/dev/full\"))";
    Folder::with_script(code).check(
        &["a.eld"],
        "",
        expect![[r#"
            Err("cannot write `/dev/full`: No space left on device (os error 28)")
            Err("cannot copy `a.eld` to `/dev/full`: cannot write the copy: No space left on device (os error 28)")
        "#]],
    );
}

#[test]
fn a_pipe_gets_each_write_in_order_with_what_is_printed() {
    let code = "let out = File::append(\"/dev/stdout\")?\nprint(1)\nout.write(\"2\\n\")?\nprint(3)";
    let folder = Folder::with_script(format!("{START}{code}"));
    assert_eq!(folder.run(&["a.eld"]).stdout, "1\n2\n3\n");
}
