//! Standard streams and named pipes that are full, empty or non-blocking.
//!
//! No test here measures time. Each keeps the other end of a pipe open and idle, so a program that
//! was not stopped would never end.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::process::{Command, Stdio};

use expect_test::expect;
use rustix::fs::{OFlags, fcntl_setfl};

use crate::support::{Folder, engines};

const FLOOD: &str = "loop { print(\"x\".repeat(1000)) }";

fn timed(folder: &Folder, engine: &str, args: &[&str]) -> Command {
    let mut command = folder.command(&[&["--engine", engine, "--timeout", "0.2"], args].concat());
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    command
}

#[track_caller]
fn check_times_out(mut command: Command) {
    let output = command.spawn().unwrap().wait_with_output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(stderr.starts_with("error[E0609]"), "{stderr}");
    assert_eq!(output.status.code(), Some(1));
}

fn make_non_blocking(stream: &impl AsFd) {
    fcntl_setfl(stream, OFlags::NONBLOCK).unwrap();
}

#[test]
fn a_read_of_standard_input_is_stopped() {
    for code in [
        "io::read_line()",
        "io::read_all()",
        "io::read_bytes()",
        "io::lines().next()",
        "fs::read(\"/dev/stdin\")",
        "fs::lines(\"/dev/stdin\")?.next()",
    ] {
        let folder = Folder::with_script(format!("print(std::{code})"));
        for engine in engines() {
            let (reader, mut writer) = io::pipe().unwrap();
            writer.write_all(b"half a line").unwrap();
            let mut command = timed(&folder, engine, &["run", "a.eld"]);
            command.stdin(reader);
            check_times_out(command);
        }
    }
}

#[test]
fn a_named_pipe_with_no_other_end_is_given_up() {
    for code in [
        "read(\"pipe\")",
        "write(\"pipe\", \"a\")",
        "append(\"pipe\", \"a\")",
        "File::open(\"pipe\")?.read_bytes(1)",
        "File::create(\"pipe\")",
        "copy(\"pipe\", \"copy\")",
        "copy(\"a.eld\", \"pipe\")",
    ] {
        let folder = Folder::with_script(format!("print(std::fs::{code})"));
        let made = Command::new("mkfifo").arg(folder.path("pipe")).status();
        assert!(made.unwrap().success());
        check_times_out(timed(&folder, "vm", &["run", "a.eld"]));
    }
}

#[test]
fn a_named_pipe_is_read_and_written_whole() {
    let script = "use std::fs\nlet text = fs::read(\"pipe\")?\nfs::write(\"pipe\", text + text)?";
    let folder = Folder::with_script(script);
    let pipe = folder.path("pipe");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let mut child = folder.command(&["run", "a.eld"]).spawn().unwrap();
    std::fs::write(&pipe, "é".repeat(100_000)).unwrap();
    assert!(std::fs::read_to_string(&pipe).unwrap() == "é".repeat(200_000));
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_write_to_a_full_pipe_is_stopped() {
    let folder = Folder::with_script(FLOOD);
    let long = "\"x\".repeat(10_000_000)";
    let to_device = format!("std::fs::write(\"/dev/stdout\", {long})");
    let to_file = format!("std::fs::File::create(\"/dev/stdout\")?.write({long})");
    let bytes = "std::io::write_bytes(Bytes::filled(10_000_000, 0))";
    let codes = [long, &to_device, &to_file, bytes].map(|code| ["eval", code]);
    for engine in engines() {
        for args in codes.into_iter().chain([["run", "a.eld"]]) {
            let (_reader, writer) = io::pipe().unwrap();
            let mut command = timed(&folder, engine, &args);
            command.stdout(writer);
            check_times_out(command);
        }
    }
}

#[test]
fn the_error_does_not_wait_for_the_same_full_pipe() {
    for script in [FLOOD, "panic(\"x\".repeat(500_000))"] {
        let (_reader, writer) = io::pipe().unwrap();
        let folder = Folder::with_script(script);
        let mut command = timed(&folder, "vm", &["run", "a.eld"]);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(1));
    }
}

#[test]
fn the_repl_gets_what_a_stopped_read_had_taken() {
    let folder = Folder::new();
    let mut command = timed(&folder, "vm", &["-q"]);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"std::io::read_line()\n40 +").unwrap();
    // The error shows that the read has been stopped.
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    stdin.write_all(b" 2\n").unwrap();
    drop(stdin);
    assert_eq!(child.wait_with_output().unwrap().stdout, b"42: Int\n");
}

#[test]
#[ignore = "slow"]
fn all_is_written_to_a_non_blocking_pipe() {
    let script = "print(1)\n".repeat(5000) + "for n in 0..50_000 { print(n); eprint(n) }\n";
    let folder = Folder::with_script(script).with("b.eld", "a\n".repeat(2000));
    for args in [
        &["run", "a.eld"][..],
        &["show", "cst", "a.eld"],
        &["show", "cst", "a.eld", "--format", "json"],
        &["check", "b.eld", "--format", "json"],
    ] {
        let blocking = folder.run(args);
        let (mut reader, writer) = io::pipe().unwrap();
        make_non_blocking(&writer);
        let mut command = folder.command(args);
        let child = command
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn();
        drop(command);
        // Small reads let the pipe fill up.
        let (mut len, mut piece) = (0, [0; 16]);
        while let count @ 1.. = reader.read(&mut piece).unwrap() {
            len += count;
        }
        assert_eq!(child.unwrap().wait().unwrap().code(), Some(blocking.code));
        assert_eq!(
            len,
            blocking.stdout.len() + blocking.stderr.len(),
            "{args:?}"
        );
    }
}

#[test]
fn a_non_blocking_input_is_waited_for() {
    let folder = Folder::with_script("print(\"ready\"); print(std::io::read_all())");
    let (reader, mut writer) = io::pipe().unwrap();
    make_non_blocking(&reader);
    let mut command = folder.command(&["run", "a.eld"]);
    let mut child = command
        .stdin(reader)
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .as_mut()
        .unwrap()
        .read_exact(&mut [0; 6])
        .unwrap();
    writer.write_all(b"late").unwrap();
    drop(writer);
    assert_eq!(child.wait_with_output().unwrap().stdout, b"late\n");
}

#[test]
fn only_the_start_of_the_input_has_a_byte_order_mark() {
    let script = "while let Some(line) = std::io::read_line() { print(line.chars()) }";
    let data = b"\xef\xbb\xbfa\r\n\xef\xbb\xbfb\n\nc\xe9\n";
    let folder = Folder::with_script(script).with("data", data);
    let mut command = folder.command(&["run", "a.eld"]);
    let output = command
        .stdin(File::open(folder.path("data")).unwrap())
        .output()
        .unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    expect![[r#"
        ['a']
        ['\u{feff}', 'b']
        []
        error[E0601]: cannot read standard input: it is not UTF-8 (byte 0xe9 at offset 1) on line 4"#]]
    .assert_eq(&Vec::from_iter(text.lines().take(4)).join("\n"));
}
