mod needed;

use eldiro::{Engine, ErrorKind, Permission};
use expect_test::expect;
use tempfile::TempDir;

use crate::{check_error, engines};

#[test]
fn files_are_closed_until_allowed() {
    for mut engine in engines() {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("a.txt");
        let name = path.to_str().unwrap().to_owned();
        engine.register_fn("path", move || name.clone());
        let write = r#"use std::fs; fs::write(path(), "hi").unwrap(); fs::read(path()).unwrap()"#;
        check_error(
            engine.eval::<String>(write),
            ErrorKind::Runtime,
            expect![[r#"
            error[E0611]: the host does not allow this program to use files
             --> <eval>:1:14
              |
            1 | use std::fs; fs::write(path(), "hi").unwrap(); fs::read(path()).unwrap()
              |              ^^^^^^^^^^^^^^^^^^^^^^^"#]],
        );
        for call in [
            "read(path())",
            r#"append(path(), "")"#,
            "exists(path())",
            r#"list(".")"#,
        ] {
            engine
                .eval::<()>(&format!("use std::fs; let _ = fs::{call}"))
                .unwrap_err();
        }
        assert!(!path.exists());

        assert_eq!(
            engine
                .allow(Permission::Files)
                .eval::<String>(write)
                .unwrap(),
            "hi"
        );
    }
}

/// Whether the code is refused by an engine that has every permission but one.
fn is_denied_without(missing: Permission, code: &str) -> bool {
    use Permission::{Environment, Exit, Files, Processes, Stdin};
    let mut engine = Engine::new();
    for permission in [Environment, Exit, Files, Processes, Stdin] {
        if permission != missing {
            engine.allow(permission);
        }
    }
    let error = engine.eval::<()>(&format!("let _ = std::{code}")).err();
    error.is_some_and(|error| error.diagnostics()[0].code() == "E0611")
}

#[test]
fn each_way_out_needs_its_own_permission() {
    let of_files = [
        "fs::read_bytes(\"\")",
        "fs::write_bytes(\"\", Bytes::new())",
        "fs::lines(\"\")",
        "fs::copy(\"\", \"\")",
        "fs::rename(\"\", \"\")",
        "fs::remove(\"\")",
        "fs::create_dir(\"\")",
        "fs::is_file(\"\")",
        "fs::is_dir(\"\")",
        "fs::metadata(\"\")",
        "fs::File::open(\"\")",
        "fs::File::create(\"\")",
        "fs::File::append(\"\")",
        "csv::read(\"\").map(|_: Iter<Result<std::fs::Metadata, String>>| ())",
        "path::absolute(\"a\")",
        "process::run(\"\", dir: \"a\")",
        #[cfg(feature = "folders")]
        "fs::remove_all(\"\")",
        #[cfg(feature = "folders")]
        "fs::walk(\"\")",
        #[cfg(feature = "folders")]
        "fs::temp_dir()",
    ];
    let of_processes = ["process::run(\"\")", "process::read(\"\")"];
    let of_stdin = ["io::lines().next()", "io::read_bytes()"];
    for (permission, codes) in [
        (Permission::Files, &of_files[..]),
        (Permission::Processes, &of_processes),
        (Permission::Stdin, &of_stdin),
    ] {
        for code in codes {
            assert!(is_denied_without(permission, code), "{code}");
        }
    }
}

#[test]
fn some_of_std_needs_no_permission() {
    let code = r#"use std::{env, path}; (path::name(path::join("a", "b")), env::is_testing())"#;
    let result: (Option<String>, bool) = Engine::new().eval(code).unwrap();
    assert_eq!(result, (Some("b".to_owned()), false));
}

#[cfg(unix)]
#[test]
fn a_process_runs_once_it_is_allowed() {
    for mut engine in engines() {
        let code = r#"std::process::read("echo", ["hi"]).unwrap()"#;
        check_error(
            engine.eval::<String>(code),
            ErrorKind::Runtime,
            expect![[r#"
                error[E0611]: the host does not allow this program to run other programs
                 --> <eval>:1:1
                  |
                1 | std::process::read("echo", ["hi"]).unwrap()
                  | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^"#]],
        );
        let output = engine.allow(Permission::Processes).eval::<String>(code);
        assert_eq!(output.unwrap(), "hi\n");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn each_call_flushes_its_files_and_reports_their_failure() {
    let text = "use std::fs::File
let files: Map<String, File> = [:]
fn log(path: String) { files.get_or_insert(path, File::append(path).unwrap()).write(path).unwrap() }";
    for mut engine in engines() {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("log").display().to_string();
        let mut script = engine
            .allow(Permission::Files)
            .load("log.eld", text)
            .unwrap();
        let log = script.function::<fn(String) -> ()>("log").unwrap();
        let failed = log.call(&mut script, "/dev/full".to_owned()).unwrap_err();
        assert_eq!(failed.diagnostics()[0].code(), "E0612");
        log.call(&mut script, path.clone()).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), path);
    }
}

#[test]
fn the_environment_is_closed_until_allowed() {
    for mut engine in engines() {
        let code = r#"use std::env; env::var("CARGO_PKG_NAME")"#;
        check_error(
            engine.eval::<Option<String>>(code),
            ErrorKind::Runtime,
            expect![[r#"
                error[E0611]: the host does not allow this program to read the environment
                 --> <eval>:1:15
                  |
                1 | use std::env; env::var("CARGO_PKG_NAME")
                  |               ^^^^^^^^^^^^^^^^^^^^^^^^^^"#]],
        );
        let name: Option<String> = engine.allow(Permission::Environment).eval(code).unwrap();
        assert_eq!(name, std::env::var("CARGO_PKG_NAME").ok());
    }
}

#[test]
fn standard_input_is_closed() {
    for engine in engines() {
        check_error(
            engine.eval::<()>("use std::io; io::read_line()"),
            ErrorKind::Runtime,
            expect![[r#"
                error[E0611]: the host does not allow this program to read standard input
                 --> <eval>:1:14
                  |
                1 | use std::io; io::read_line()
                  |              ^^^^^^^^^^^^^^^"#]],
        );
        engine
            .eval::<()>("use std::io; io::read_all()")
            .unwrap_err();
    }
}

#[test]
fn exit_is_closed_until_allowed_and_then_spares_the_host() {
    for mut engine in engines() {
        let code = "use std::process; process::exit(3)";
        check_error(
            engine.eval::<()>(code),
            ErrorKind::Runtime,
            expect![[r#"
            error[E0611]: the host does not allow this program to exit the process
             --> <eval>:1:19
              |
            1 | use std::process; process::exit(3)
              |                   ^^^^^^^^^^^^^^^^"#]],
        );
        check_error(
            engine.allow(Permission::Exit).eval::<()>(code),
            ErrorKind::Exit(3),
            expect!["the script exited with code 3"],
        );
    }
}

#[test]
fn the_clock_sleep_and_entropy_are_open_until_denied() {
    let uses = [
        (Permission::Clock, "std::time::clock()"),
        (Permission::Sleep, "std::time::sleep(0.0)"),
        (Permission::Entropy, "std::random::Rng::from_entropy()"),
    ];
    for mut engine in engines() {
        let mut messages = Vec::new();
        for (permission, code) in uses {
            engine.eval::<()>(code).unwrap();
            let error = engine.deny(permission).eval::<()>(code).unwrap_err();
            messages.push(error.diagnostics()[0].to_string());
        }
        expect![[r#"
            <eval>:1:1: E0611: the host does not allow this program to read the clock
            <eval>:1:1: E0611: the host does not allow this program to sleep
            <eval>:1:1: E0611: the host does not allow this program to use entropy"#]]
        .assert_eq(&messages.join("\n"));
        engine
            .eval::<f64>("std::random::Rng::new(1).float()")
            .unwrap();
        engine
            .allow(Permission::Clock)
            .eval::<()>(uses[0].1)
            .unwrap();
    }
}

#[test]
fn modules_come_only_from_the_host() {
    let code = "use tax::rates; rates::vat";
    let mut engine = Engine::new();
    check_error(
        engine.eval::<i64>(code),
        ErrorKind::Compile,
        expect![[r#"
        error[E0205]: cannot load `tax/rates.eld`
         --> <eval>:1:5
          |
        1 | use tax::rates; rates::vat
          |     ^^^^^^^^^^ the host allows no modules"#]],
    );

    engine.set_module_loader(|path| (path == "tax::rates").then(|| "pub let vat = 20".to_owned()));
    assert_eq!(engine.eval::<i64>(code).unwrap(), 20);

    let folder = TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("tax")).unwrap();
    std::fs::write(folder.path().join("tax/rates.eld"), "pub let vat = 7").unwrap();
    assert_eq!(
        engine.set_module_folder(&folder).eval::<i64>(code).unwrap(),
        7
    );
}

#[test]
fn the_library_s_unchecked_calls_are_hidden() {
    let engine = Engine::new();
    for code in [
        "[1]._get(9)",
        "List::_get([1], 9)",
        "fn peek(n: Int) -> String\npeek(1)",
    ] {
        assert_eq!(
            engine.eval::<()>(code).unwrap_err().kind(),
            ErrorKind::Compile
        );
    }
}
