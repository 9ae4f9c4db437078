//! Input that is not UTF-8, has no end, or is more than the memory or the descriptors allow.

use std::fs::File;

use expect_test::{Expect, expect};

use super::headline;
use crate::support::Folder;

/// Compares what `fs::lines` and then `io::lines` make of some bytes.
fn check_lines(data: &[u8], arguments: &str, expect: Expect) {
    let folder = Folder::new().with("data", data);
    let outcomes = [
        format!("fs::lines(\"data\", {arguments})?"),
        format!("io::lines({arguments})"),
    ];
    let outcomes = outcomes.map(|lines| {
        let mut command = folder.command(&["eval", &format!("std::{lines}.to_list()")]);
        headline(command.stdin(File::open(folder.path("data")).unwrap()))
    });
    expect.assert_eq(&outcomes.join("\n"));
}

#[test]
fn a_bad_byte_is_an_error_with_its_line_unless_it_may_be_lost() {
    check_lines(
        b"a\nb\ncaf\xe9\n",
        "",
        expect![[r#"
        error[E0601]: cannot read `data`: it is not UTF-8 (byte 0xe9 at offset 3) on line 3; pass `lossy: true` to read it all the same
        error[E0601]: cannot read standard input: it is not UTF-8 (byte 0xe9 at offset 3) on line 3; pass `lossy: true` to read it all the same"#]],
    );
    check_lines(
        b"a\rb\rcaf\xe9\r",
        "",
        expect![[r#"
        error[E0601]: cannot read `data`: it is not UTF-8 (byte 0xe9 at offset 3) on line 3; pass `lossy: true` to read it all the same
        error[E0601]: cannot read standard input: it is not UTF-8 (byte 0xe9 at offset 3) on line 3; pass `lossy: true` to read it all the same"#]],
    );
    check_lines(
        b"\xff\xfe\ncaf\xe9",
        "lossy: true",
        expect![[r#"
        ["��", "caf�"]
        ["��", "caf�"]"#]],
    );
}

#[test]
fn utf_16_is_named_as_the_cause() {
    for text in ["\u{feff}id\r\n1\r\n", "id\n1\n"] {
        for encode in [u16::to_le_bytes, u16::to_be_bytes] {
            let data = Vec::from_iter(text.encode_utf16().flat_map(encode));
            check_lines(
                &data,
                "lossy: true",
                expect![[r#"
                error[E0601]: cannot read `data`: it is UTF-16, and must be saved as UTF-8
                error[E0601]: cannot read standard input: it is UTF-16, and must be saved as UTF-8"#]],
            );
        }
    }
}

#[test]
fn reading_a_whole_file_names_utf_16_too() {
    let folder = Folder::new().with("data", b"\xff\xfea\0");
    folder.check(&["eval", "std::fs::read(\"data\")"], "", expect![[r#"
        Err("cannot read `data`: it is not UTF-8 (byte 0xff at offset 0) on line 1; it is UTF-16, and must be saved as UTF-8")
    "#]]);
}

#[test]
fn input_with_lone_returns_leaves_the_rest_to_the_next_reader() {
    let code = "use std::io; (io::lines().take(30_001).last(), io::read_all())";
    let input = "ab\r".repeat(30_000) + "last\rthe\rrest";
    Folder::new().check(
        &["eval", code],
        &input,
        expect![[r#"
        (Some("last"), "the\rrest")
    "#]],
    );
}

#[test]
fn what_was_read_ahead_is_there_for_the_next_reader() {
    let numbers: String = (0..5000).map(|n| format!("{n}é\r\n")).collect();
    let code = "std::io::lines().take(5000).enumerate().all(|(n, it)| it == f\"{n}é\")";
    let inputs =
        format!("{code}\n{numbers}(std::io::lines().next(), std::io::read_line())\na\nb\n1\n");
    let printed = Folder::new().pipe(&["-q"], &inputs).stdout;
    let lines = "(Some(\"a\"), Some(\"b\")): (Option<String>, Option<String>)";
    assert_eq!(printed, format!("true: Bool\n{lines}\n1: Int\n"));
}

#[test]
fn input_with_no_end_meets_the_memory_limit() {
    for code in [
        "fs::read_bytes(\"/dev/zero\")",
        "fs::lines(\"/dev/zero\")?.next()",
        "fs::File::open(\"/dev/zero\")?.read_bytes(Int::MAX)",
        "io::lines().next()",
        "io::read_bytes()",
    ] {
        let (folder, code) = (Folder::new(), format!("std::{code}"));
        let mut command = folder.command(&["--max-memory", "2MiB", "eval", &code]);
        let error = headline(command.stdin(File::open("/dev/zero").unwrap()));
        assert!(error.starts_with("error[E0608]"), "{code}: {error}");
    }
}

#[test]
fn a_file_is_read_within_its_own_size_and_streamed_within_far_less() {
    let folder = Folder::new().with("data", ("x".repeat(999) + "\n").repeat(3000));
    for (limit, code) in [
        ("3200kB", "read(\"data\")?.len()"),
        ("3200kB", "read_bytes(\"data\")?.len()"),
        ("200kB", "lines(\"data\")?.map(|it| it.len() + 1).sum()"),
    ] {
        let code = format!("std::fs::{code}");
        let mut command = folder.command(&["--max-memory", limit, "eval", &code]);
        assert_eq!(headline(&mut command), "3000000", "{code}");
    }
}

#[test]
fn the_buffers_of_open_files_count_as_memory() {
    for open in ["open", "append"] {
        let code = format!("(0..100).map(|_| std::fs::File::{open}(\"/dev/null\")).len()");
        let folder = Folder::new();
        let error = headline(&mut folder.command(&["--max-memory", "1MiB", "eval", &code]));
        assert!(error.starts_with("error[E0608]"), "{open}: {error}");
    }
}

#[cfg(feature = "folders")]
#[test]
fn running_out_of_descriptors_collects_and_tries_again() {
    let script = r#"
use std::fs::{self, File}

# It takes every descriptor, and leaves them to the collector.
fn exhaust() -> String {
    let files = []
    loop {
        match File::append("log") {
            Ok(file) => { file.write("x").unwrap(); files.push(file) }
            Err(message) => return message
        }
    }
}

print(exhaust())
let paths = fs::walk("tree")?
let calls = [
    || fs::read("tree/a/b").is_ok(),
    || fs::read_bytes("tree/a/b").is_ok(),
    || fs::write("c", "").is_ok(),
    || fs::copy("c", "d").is_ok(),
    || fs::lines("c").is_ok(),
    || fs::list("tree").is_ok(),
    || fs::walk("tree").is_ok(),
    || paths.count() == 1,
    || std::process::run("true").is_ok(),
    || fs::remove_all("tree").is_ok(),
]
print(calls.map(|call| { exhaust(); call() }).count(|it| !it))
"#;
    for engine in crate::support::engines() {
        let folder = Folder::with_script(script).with("tree/a/b", "");
        let mut command = folder.command(&["--engine", engine, "run", "a.eld"]);
        let output = super::limited(&mut command, super::Resource::Nofile, 24)
            .output()
            .unwrap();
        expect![[r#"
            cannot write `log`: Too many open files (os error 24)
            0
        "#]]
        .assert_eq(&String::from_utf8([output.stdout, output.stderr].concat()).unwrap());
    }
}
