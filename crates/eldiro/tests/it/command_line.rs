use expect_test::expect;

use crate::support::Folder;

#[test]
fn version_and_help() {
    let folder = Folder::new();
    let version = format!("eldiro {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(folder.run(&["--version"]).stdout, version);
    let help = folder.run(&["--help"]);
    assert!(help.code == 0 && help.stdout.contains("Examples:"));
}

#[test]
fn a_wrong_call_exits_with_2_and_names_the_fault() {
    let folder = Folder::with_script("");
    for (args, part) in [
        (&["chekc", "a.eld"][..], "'check'"),
        (&["run"], "<FILE>"),
        (&["run", "--engine", "fast", "a.eld"], "`vm` and `jit`"),
        (&["run", "--timeout=-1", "a.eld"], "seconds above zero"),
        (&["run", "--timeout", "inf", "a.eld"], "seconds above zero"),
        (&["run", "--max-memory", "lots", "a.eld"], "64MiB"),
        (&["check", "--jobs", "0", "a.eld"], "--jobs"),
        (&["show", "mir", "a.eld", "--format", "dot"], "are trees"),
        (&["--show", "cst,nope"], "nope"),
        (&["explain", "E9999"], "no code `E9999`"),
    ] {
        let outcome = folder.run(args);
        assert_eq!((outcome.code, outcome.stdout.as_str()), (2, ""), "{args:?}");
        assert!(
            outcome.stderr.contains(part),
            "{args:?}: {}",
            outcome.stderr
        );
    }
}

#[test]
fn eval_prints_the_last_value_as_print_would() {
    let folder = Folder::new();
    for (code, stdout) in [
        ("1 + 2", "3\n"),
        ("-1", "-1\n"),
        ("let a = \"hi\"; a", "hi\n"),
        ("[\"hi\"]", "[\"hi\"]\n"),
        ("print(1)", "1\n"),
        ("1;", ""),
        ("[]", "[]\n"),
        ("", ""),
    ] {
        let outcome = folder.run(&["eval", code]);
        assert_eq!(
            (outcome.stdout.as_str(), outcome.code),
            (stdout, 0),
            "{code}"
        );
    }
    folder.check(
        &["eval", "1 / 0"],
        "",
        expect![[r#"
        error[E0603]: division by zero
         --> <eval>:1:1
          |
        1 | 1 / 0
          | ^^^^^
        [exit 1]
    "#]],
    );
}

#[test]
fn explain_shows_a_wrong_and_a_right_example() {
    let folder = Folder::new();
    let text = folder.run(&["explain", "e0501"]).stdout;
    assert!(text.starts_with("E0501: ") && text.contains("\nWrong:\n    fn"));
    assert!(text.contains("\nRight:\n    fn"));
    assert!(folder.run(&["explain"]).stdout.contains("\nE0501  "));
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::new().run(&["completions", shell]).stdout;
        assert!(
            script.contains("explain") && script.contains("max-memory"),
            "{shell}"
        );
    }
}

#[test]
fn a_pipe_gets_colour_only_on_request() {
    let folder = Folder::new();
    let plain = folder.pipe(&[], "1 + a");
    assert!(!(plain.stdout + &plain.stderr).contains('\x1b'));
    let colored = folder.pipe(&["--color", "always"], "1 + a");
    assert!(colored.stdout.contains('\x1b') && colored.stderr.contains('\x1b'));
}
