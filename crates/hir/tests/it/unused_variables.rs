//! The lint in `examples`, run on files.

#[path = "../../examples/unused_variables.rs"]
#[expect(dead_code, reason = "its `main` only prints what `lint` returns")]
mod example;

use std::fs;

use diagnostics::{Code, SourceFile};
use expect_test::{Expect, expect};

/// What the lint prints for the first file of a fixture, without the name of that file.
fn lint(fixture: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    for source in crate::Files::new(fixture).0 {
        let path = folder.path().join(source.name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, &*source.text).unwrap();
    }
    let main = folder.path().join("main.eld");
    let prefix = format!("{}:", main.display());
    let lines = example::lint(&main).into_iter();
    lines.map(|line| line.replace(&prefix, "")).collect()
}

#[track_caller]
fn check(fixture: &str, expect: Expect) {
    expect.assert_eq(&lint(fixture).join("\n"));
}

#[test]
fn it_is_under_sixty_lines() {
    assert!(
        include_str!("../../examples/unused_variables.rs")
            .lines()
            .count()
            < 60
    );
}

#[test]
fn shadowing() {
    check(
        "let a = 1
let a = 2
let b = a
let b = b + 1
fn f(c) { let c = 1; { let c = c }; fn d() {} d() }",
        expect![[r#"
            1:5: unused variable `a`
            4:5: unused variable `b`
            5:6: unused variable `c`
            5:28: unused variable `c`"#]],
    );
}

#[test]
fn closures_and_f_strings() {
    check(
        r#"fn f(a, b, width, text) { |c, d| || f"{a + c:width$} {{b}} text" }"#,
        expect![[r#"
            1:9: unused variable `b`
            1:19: unused variable `text`
            1:31: unused variable `d`"#]],
    );
}

#[test]
fn patterns() {
    check(
        "struct P { x: Int, y: Int }
fn f(r, P { x, y }) {
    match r { Ok(a) | Err(a) => 1 }
    if let [b, ..rest] = r { b }
    let Some((c, d)) = r else { return }
    for i in 0..c { continue }
    while let None = r { P { x, y: 1 } }
}",
        expect![[r#"
            2:16: unused variable `y`
            3:18: unused variable `a`
            4:18: unused variable `rest`
            5:18: unused variable `d`
            6:9: unused variable `i`"#]],
    );
}

#[test]
fn methods_and_tests() {
    check(
        "trait T { fn required(self, a: Int)\nfn given(self, b: Int) {} }
impl T for Int { fn required(self, c: Int) { self.c() } }
test \"t\" { let d = 1 }",
        expect![[r#"
            2:16: unused variable `b`
            3:36: unused variable `c`
            4:16: unused variable `d`"#]],
    );
}

#[test]
fn assigning_is_not_reading() {
    check(
        "let mut a = 1; a = 2\nfn f(mut b, mut c, d) { b = 1; c += 1; d[0] = 1 }",
        expect![[r#"
            1:9: unused variable `a`
            2:10: unused variable `b`"#]],
    );
}

#[test]
fn some_names_are_exempt() {
    check(
        "pub let a = 1\nlet _b = 2\nlet c = 3\nfn f(_, _d) { c }",
        expect![""],
    );
}

#[test]
fn columns_count_characters() {
    check(
        "\u{feff}let é = 1; let ü = 2\r\n\tlet a = é",
        expect![[r#"
        1:16: unused variable `ü`
        2:6: unused variable `a`"#]],
    );
}

#[test]
fn imports_are_read_and_errors_come_instead() {
    check(
        "use lib::m::f\nlet a = f()\n# file: lib/m.eld\npub fn f(b) {}",
        expect!["2:5: unused variable `a`"],
    );
    check(
        "let a = 1\nlet b = (c +",
        expect![[r#"
        2:9: error: this `(` is never closed
        2:10: error: unknown name `c`"#]],
    );
    let absent = example::lint("no such file.eld".as_ref());
    assert!(absent[0].starts_with("no such file.eld: "));
}

/// The compiler has a warning of its own, which it works out in another way.
#[test]
fn it_agrees_with_the_compiler() {
    let mut count = 0;
    for seed in 0..generator::sweep(10, 200) {
        let fixture = generator::program(seed);
        let (program, added) = crate::load(&fixture);
        let file = SourceFile::new("", program.file_text(added.module.file()));
        let spans = added
            .diagnostics
            .iter()
            .filter(|it| it.code == Code::Warning(201));
        let spans = spans
            .map(|it| it.primary.span)
            .filter(|it| it.file == added.module.file());
        let expected: Vec<_> = spans
            .map(|span| {
                let at = file.position(span.range.start());
                let name = &program.file_text(span.file)[span.range];
                format!("{}:{}: unused variable `{name}`", at.line, at.column)
            })
            .collect();
        assert_eq!(lint(&fixture), expected, "seed {seed}");
        count += expected.len();
    }
    assert!(count > 0);
}
