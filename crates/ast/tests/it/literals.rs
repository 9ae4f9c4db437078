use std::fmt::Write;

use ast::{Count, Expr, FStringPart};
use diagnostics::FileId;
use expect_test::{Expect, expect};

use crate::{expr, root};

/// Shows the value of each literal, or its errors.
fn check(literals: &[&str], expect: Expect) {
    let mut actual = String::new();
    for text in literals {
        let errors = ast::validate(&root(text), FileId(0));
        for error in &errors {
            let blamed = &text[error.primary.span.range];
            write!(actual, "{} {blamed}: {}", error.code, error.message).unwrap();
            error
                .fix
                .iter()
                .for_each(|fix| write!(actual, " → {}", fix.edits[0].text).unwrap());
            actual.push('\n');
        }
        match expr(text) {
            Expr::Literal(literal) => match literal.value() {
                Some(value) => writeln!(actual, "{value:?}").unwrap(),
                None => assert!(!errors.is_empty(), "{text}"),
            },
            Expr::FString(f_string) if errors.is_empty() => {
                let parts: Vec<_> = f_string.parts().map(part).collect();
                writeln!(actual, "{}", parts.join(" ")).unwrap();
            }
            _ => {}
        }
    }
    expect.assert_eq(&actual);
}

fn part(part: FStringPart) -> String {
    let hole = match part {
        FStringPart::Text(text) => return format!("{text:?}"),
        FStringPart::Hole(hole) => hole,
    };
    let Some(spec) = hole.spec().and_then(|spec| spec.parse()) else {
        return "hole".into();
    };
    let count = |count| match count {
        Some(Count::Fixed(count)) => count.to_string(),
        Some(Count::Variable(name)) => name.syntax().to_string(),
        None => "-".into(),
    };
    let flags = [(spec.plus, '+'), (spec.alternate, '#'), (spec.zero, '0')];
    let flags: String = flags.iter().filter(|it| it.0).map(|it| it.1).collect();
    let (width, precision) = (count(spec.width), count(spec.precision));
    format!(
        "{:?} {:?} [{flags}] {width} {precision} {:?}",
        spec.fill, spec.align, spec.notation
    )
}

#[test]
fn numbers() {
    check(
        &[
            "1_000",
            "0xfF",
            "0o17",
            "0b1_01",
            "9223372036854775807",
            "1_0.5",
            "1e9",
            "2.5e-3",
            "true",
        ],
        expect![[r#"
            Int(1000)
            Int(255)
            Int(15)
            Int(5)
            Int(9223372036854775807)
            Float(10.5)
            Float(1000000000.0)
            Float(0.0025)
            Bool(true)
        "#]],
    );
}

#[test]
fn bad_numbers() {
    check(
        &[
            "9223372036854775808",
            "99999999999999999999",
            "1e999",
            "0x",
            "0b12",
            "12ab",
            "1_i64",
            "1f32",
            "1.5x",
        ],
        expect![[r#"
            E0120 9223372036854775808: this number does not fit in an `Int`
            E0120 99999999999999999999: this number does not fit in an `Int`
            E0120 1e999: this number does not fit in a `Float`
            E0121 0x: this number has no digits
            E0121 0b12: `2` is not a digit in base 2
            E0121 12ab: `a` is not a digit in base 10
            E0121 1_i64: a number takes no suffix → 1
            E0121 1f32: a number takes no suffix → 1.0
            E0121 1.5x: `x` is not a digit in base 10
        "#]],
    );
}

#[test]
fn the_least_int_needs_its_minus_directly_before_it() {
    let errors = |text: &str| {
        ast::validate(&root(&text.replace('N', "9223372036854775808")), FileId(0)).len()
    };
    assert_eq!(["-N", "- N", "match a { -N => 1 }"].map(errors), [0; 3]);
    assert_eq!(["-(N)", "1 - N", "-N.abs()", "!N"].map(errors), [1; 4]);
    assert!(matches!(expr("-9223372036854775808"), Expr::UnaryExpr(it) if it.is_min_int()));
    assert!(matches!(expr("-1"), Expr::UnaryExpr(it) if !it.is_min_int()));
}

#[test]
fn escapes() {
    check(
        &[
            r#""\n\r\t\0\\\"\'\u{1F600}""#,
            r#"r"\d\""#,
            r"'\''",
            "'é'",
            r#""{a}""#,
        ],
        expect![[r#"
            String("\n\r\t\0\\\"'😀")
            String("\\d\\")
            Char('\'')
            Char('é')
            String("{a}")
        "#]],
    );
}

#[test]
fn bad_escapes_and_characters() {
    check(
        &[
            r#""\d and \é""#,
            r#""\u{D800} \u41 \u{}""#,
            "''",
            r#"'a "b"'"#,
            r"'\q'",
        ],
        expect![[r#"
            E0122 \d: unknown escape `\d` → \\d
            E0122 \é: unknown escape `\é` → \\é
            E0122 \u{D800}: this escape names no character
            E0122 \u: this escape names no character
            E0122 \u{}: this escape names no character
            E0123 '': single quotes hold exactly one character → ""
            E0123 'a "b"': single quotes hold exactly one character → "a \"b\""
            E0122 \q: unknown escape `\q` → \\q
        "#]],
    );
}

#[test]
fn triple_quotes_drop_the_outer_line_breaks_and_the_indentation() {
    check(
        &[
            "\"\"\"\n    a\n\n      b\\n\n    \"\"\"",
            "\"\"\"\r\n\ta\r\n\r\n\tb\r\n\t\"\"\"",
            "\"\"\"a \"b\"\"\"\"",
            "\"\"\"a\n  b\"\"\"",
            "\"\"\"\n\n  a\n\n  \"\"\"",
            "\"\"\"\n\"\"\"",
            "r\"\"\"\n  \\n\n  \"\"\"",
            "f\"\"\"\n  {a} b\n    {c}\n  \"\"\"",
            "\"\"\"\n  a\n b\n  \"\"\"",
        ],
        expect![[r#"
            String("a\n\n  b\n")
            String("a\n\nb")
            String("a \"b\"")
            String("a\n  b")
            String("\na\n")
            String("")
            String("\\n")
            hole " b\n  " hole
            E0124  b: this line is indented less than the closing quotes
        "#]],
    );
}

#[test]
fn f_string_text() {
    check(
        &[r#"f"{{{a}}}\u{41}""#, r#"rf"\{a}""#, r#"f"a } b""#],
        expect![[r#"
            "{" hole "}A"
            "\\" hole
            E0125 }: this `}` closes no hole → }}
        "#]],
    );
}

#[test]
fn format_specs() {
    let specs = [
        ">8",
        "*^9",
        "08.3",
        ">width$.p$",
        ".p$",
        "+#010x",
        "b",
        "?",
        ":<3",
        "0>2",
        "e",
        "",
        ".2f",
        "8.",
        "99999",
        "1$",
    ];
    let literals = specs.map(|spec| format!("f\"{{x:{spec}}}\""));
    check(
        &literals.each_ref().map(String::as_str),
        expect![[r#"
        ' ' Some(Right) [] 8 - Display
        '*' Some(Center) [] 9 - Display
        ' ' None [0] 8 3 Display
        ' ' Some(Right) [] width p Display
        ' ' None [] - p Display
        ' ' None [+#0] 10 - LowerHex
        ' ' None [] - - Binary
        ' ' None [] - - Debug
        ':' Some(Left) [] 3 - Display
        '0' Some(Right) [] 2 - Display
        ' ' None [] - - LowerExp
        ' ' None [] - - Display
        E0126 :.2f: `:.2f` is not a format spec → :.2
        E0126 :8.: `:8.` is not a format spec
        E0126 :99999: `:99999` is not a format spec
        E0126 :1$: `:1$` is not a format spec
    "#]],
    );
}
