//! The parts of the library that need files, arguments or limits. The rest is in `programs/library`.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Stdio;

use expect_test::expect;

use crate::support::Folder;

/// Runs a script in a folder whose file `data`, which is also its input, holds the bytes.
fn run(flags: &[&str], script: &str, data: &[u8]) -> String {
    let folder = Folder::with_script(script).with("data", data);
    let mut command = folder.command(&[&["run"], flags, &["a.eld", "--flag", "é"]].concat());
    let output = command
        .stdin(File::open(folder.path("data")).unwrap())
        .output()
        .unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn files_are_written_read_and_listed() {
    let script = r#"
        use std::{env, fs}
        print(env::args())
        print(fs::read("data")?.lines())
        fs::append("é.txt", "a long first text")?
        fs::write("é.txt", "one")?
        fs::append("é.txt", " two")?
        print(fs::read("é.txt"))
        print((fs::exists("é.txt"), fs::exists("."), fs::exists("none"), fs::exists("\0")))
        print(fs::list("."))
        for error in [fs::read(".").unwrap_err(), fs::write("a/b", "").unwrap_err(), fs::list("data").unwrap_err()] {
            print(error.split(":")[0])
        }
    "#;
    expect![[r#"
        ["--flag", "é"]
        ["né", "e"]
        Ok("one two")
        (true, true, false, false)
        Ok(["a.eld", "data", "é.txt"])
        cannot read `.`
        cannot write `a/b`
        cannot list `data`
    "#]]
    .assert_eq(&run(&[], script, "\u{feff}né\r\ne".as_bytes()));
}

#[test]
fn text_that_is_not_utf_8_is_refused() {
    let script = "use std::{fs, io}\nprint(fs::read(\"data\"))\nio::read_line()";
    expect![[r#"
        Err("cannot read `data`: it is not UTF-8 (byte 0xe9 at offset 3) on line 1")
        error[E0601]: cannot read standard input: it is not UTF-8 (byte 0xe9 at offset 3) on line 1
         --> a.eld:3:1
          |
        3 | io::read_line()
          | ^^^^^^^^^^^^^^^
    "#]]
    .assert_eq(&run(&[], script, b"caf\xe9\n"));
}

#[test]
fn natives_keep_to_the_memory_limit() {
    let data = vec![b'1'; 5 << 20];
    for code in [
        r#""x".repeat(1 << 30)"#,
        r#"{ let width = 1 << 30; f"{1:width$}" }"#,
        "List::filled(1 << 30, 0)",
        "Bytes::filled(1 << 30, 0)",
        "Bytes::filled(3 << 20, 0).to_hex()",
        "Bytes::filled(2 << 20, 255).to_text_lossy()",
        "text.replace(\"x\", text)",
        "List::filled(10_000, text).join(\"\")",
        "regex::Regex::new(\".+\")?.replace_all(text, \"$0\".repeat(10_000))",
        "json::parse(\"[\" + \"1,\".repeat(500_000) + \"1]\")",
        "json::encode(List::filled(10_000, text))",
        "json::decode(\"[\" + \"[],\".repeat(100_000) + \"[]]\").map(|it: List<List<Int>>| it)",
        "csv::encode(List::filled(10_000, Row { text }))",
        "csv::decode(\"text\\n\" + \"a\\n\".repeat(500_000)).map(|rows: List<Row>| rows)",
        "csv::read(\"data\").map(|rows: Iter<Result<Row, String>>| rows)",
        "csv::parse(\",\".repeat(1_000_000))",
        "regex::Regex::new(r\"\\w\".repeat(5000))?",
        "regex::Regex::new(\"(a?)\".repeat(1000))?.captures(\"aaa\")",
        "(0..5000).map(|n| regex::Regex::new(f\"a{n}+\").unwrap())",
        "fs::read(\"data\")",
        "io::read_all()",
    ] {
        let script = format!(
            "use std::{{csv, fs, io, json, regex}}; struct Row {{ text: String }}\nlet text = \"x\".repeat(100_000)\nlet big = {code}\nprint(big)"
        );
        let output = run(&["--max-memory", "4MiB"], &script, &data);
        let is_refused = output.contains("limit of 4 MiB") && output.contains("a.eld:3:");
        assert!(is_refused, "{code}: {output:.500}");
    }
}

#[test]
fn a_byte_takes_one_byte() {
    let script = "print(Bytes::filled(3 << 20, 7).len())";
    assert_eq!(run(&["--max-memory", "4MiB"], script, b""), "3145728\n");
}

#[test]
fn a_sleep_keeps_to_the_time_limit() {
    let script = "use std::time\ntime::sleep(Float::INFINITY)";
    let output = run(&["--timeout", "0.05"], script, b"");
    assert!(output.contains("timed out") && output.contains("a.eld:2:"));
}

#[test]
fn output_is_flushed_before_the_program_waits_for_input() {
    let script = "use std::io\nwhile let Some(line) = io::read_line() { print(line.len()) }";
    let folder = Folder::with_script(script);
    let mut command = folder.command(&["run", "a.eld"]);
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"a\nbb\nunfinished").unwrap();

    let mut answers = [0; 4];
    child
        .stdout
        .as_mut()
        .unwrap()
        .read_exact(&mut answers)
        .unwrap();
    assert_eq!(&answers, b"1\n2\n");
    drop(stdin);
    assert_eq!(child.wait_with_output().unwrap().stdout, b"10\n");
}
