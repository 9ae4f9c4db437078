//! A system that refuses: memory, or the right to execute it. And one with odd file names.

#[cfg(feature = "folders")]
mod folders;
mod processes;
mod reading;
mod writing;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Output};

use expect_test::expect;
use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process, setrlimit};

use crate::support::{Folder, engines};

fn limited(command: &mut Command, resource: Resource, limit: u64) -> &mut Command {
    let (current, maximum) = (Some(limit), Some(limit));
    // SAFETY: the closure makes one system call, and allocates nothing.
    unsafe { command.pre_exec(move || Ok(setrlimit(resource, Rlimit { current, maximum })?)) }
}

/// The first line of what a command reports, or else of what it prints.
fn headline(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    text.lines().next().unwrap_or_default().to_owned()
}

fn press_ctrl_c(child: &Child) {
    kill_process(Pid::from_child(child), Signal::INT).unwrap();
}

/// Pipes inputs to a REPL whose data may take only so much.
fn repl_within(mebibytes: u64, engine: &str, inputs: &str) -> Output {
    let folder = Folder::new().with("inputs", inputs);
    let mut command = folder.command(&["-q", "--engine", engine]);
    limited(&mut command, Resource::Data, mebibytes << 20);
    let inputs = std::fs::File::open(folder.path("inputs")).unwrap();
    command.stdin(inputs).output().unwrap()
}

#[test]
#[ignore = "slow"]
fn running_out_of_memory_is_an_error_that_the_repl_survives() {
    for code in [
        "let xs = []; loop { xs.push([1, 2, 3, 4, 5, 6, 7, 8]) }",
        "let m = [:]; loop { m[m.len()] = List::filled(100, 0) }",
        "let mut s = \"x\"; loop { s += s }",
        "enum L { Nil, Cons(List<Int>, L) } let mut l = L::Nil; loop { l = L::Cons([1, 2, 3, 4, 5, 6, 7, 8], l) }",
        "let digits = 60_000_000; f\"{1.5:.digits$e}\".len()",
        "let width = 60_000_000; f\"{1:0width$}\".len()",
        "std::regex::Regex::new(r\"\\w\".repeat(60_000)).is_ok()",
        "let rs = []; loop { rs.push(std::regex::Regex::new(f\"[a-z]{{9000}}{rs.len()}\").unwrap()) }",
        "std::fs::read(\"/dev/zero\").is_ok()",
    ] {
        for engine in engines() {
            let output = repl_within(
                150,
                engine,
                &format!("fn fill() {{ {code}; }} fill()\n[6 * 7]\n"),
            );
            let stderr = String::from_utf8(output.stderr).unwrap();
            assert!(stderr.contains("error[E0608]"), "{code}: {stderr}");
            assert_eq!(output.stdout, b"[42]: List<Int>\n", "{code}: {stderr}");
        }
    }
}

#[test]
fn a_repl_goes_on_while_its_variables_hold_all_the_memory() {
    let inputs = "
struct Node { next: Option<Node>, sizes: List<Int> }
let mut chain: Option<Node> = None
loop { chain = Some(Node { next: chain, sizes: List::filled(200, 0) }) }
loop { chain = Some(Node { next: chain, sizes: List::filled(200, 0) }) }
std::regex::Regex::new(r\"(\\w{100})(\\w{99})\").unwrap().is_match(\"\")
[6 * 7]
chain = None
(0..500_000).to_list().len()
";
    for engine in engines() {
        let args = ["-q", "--engine", engine, "--max-memory", "8MiB"];
        let under_the_flag = Folder::new().pipe(&args, inputs).stdout;
        let under_the_system = repl_within(150, engine, inputs).stdout;
        for printed in [under_the_flag.as_bytes(), &under_the_system] {
            assert!(printed.ends_with(b"[42]: List<Int>\n500000: Int\n"));
        }
    }
}

#[test]
fn the_stack_leaves_most_of_the_memory_to_the_heap() {
    for engine in engines() {
        let output = repl_within(300, engine, "List::filled(10_000_000, 0).len()\n");
        assert_eq!(output.stdout, b"10000000: Int\n");
    }
}

#[test]
fn the_default_engine_needs_no_executable_memory() {
    let forbid = || {
        let refuse = libc::c_ulong::from(libc::PR_MDWE_REFUSE_EXEC_GAIN);
        // SAFETY: this request takes no pointer. A kernel that does not know it refuses it, and
        // the test then shows only that the default engine works.
        unsafe { libc::prctl(libc::PR_SET_MDWE, refuse, 0_u64, 0_u64, 0_u64) };
        Ok(())
    };
    let folder = Folder::new();
    let mut command = folder.command(&["eval", "(1..=100).sum()"]);
    // SAFETY: the closure makes one system call, and allocates nothing.
    unsafe { command.pre_exec(forbid) };
    assert_eq!(command.output().unwrap().stdout, b"5050\n");
}

#[test]
fn an_empty_engine_variable_counts_as_unset() {
    let folder = Folder::new();
    let output = folder
        .command(&["eval", "1"])
        .env("ELDIRO_ENGINE", "")
        .output();
    assert_eq!(output.unwrap().stdout, b"1\n");
}

#[test]
fn the_machines_zone_counts_only_where_it_is_asked_for() {
    let code = r#"
        use std::time::DateTime
        let noon = "2024-03-01T12:00"
        (DateTime::parse(noon)?, DateTime::parse(noon, zone: "local")?, DateTime::now().offset())"#;
    let output = Folder::new()
        .command(&["eval", code])
        .env("TZ", "JST-9")
        .output();
    let expected = "(2024-03-01T12:00:00Z, 2024-03-01T12:00:00+09:00, 32400)\n";
    assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap(), expected);
}

#[test]
fn a_name_that_is_not_utf_8_hides_no_other() {
    let folder = Folder::new().with("b", "");
    std::fs::write(folder.path("").join(OsStr::from_bytes(b"caf\xe9")), "").unwrap();
    let code = "std::fs::list(\".\")?.filter(|name| !name.starts_with(\".\"))";
    folder.check(
        &["eval", code],
        "",
        expect![[r#"
        ["b", "caf�"]
    "#]],
    );
}
