use expect_test::{Expect, expect};

#[track_caller]
fn check(fixture: &str, expect: Expect) {
    super::check_action("", fixture, expect);
}

#[test]
fn from_each_stage() {
    check("let a = 1 $0// the first", expect!["let a = 1 # the first"]);
    check(
        "let a = 1; $0a = 2; print(a)",
        expect!["let mut a = 1; a = 2; print(a)"],
    );
    check(
        "let total = 1; print($0totl)",
        expect!["let total = 1; print(total)"],
    );
    check("print(1.5 + $01)", expect!["print(1.5 + 1.0)"]);
    check(
        "let _ = List::filled(2, $0[0])",
        expect!["let _ = List::generate(2, |_| [0])"],
    );
    check(
        r"
use std::$0io
print(1)
",
        expect![[r#"

            print(1)
        "#]],
    );
    check(
        r"
$0io::write(1)
print(1)
",
        expect![[r#"
            use std::io
            io::write(1)
            print(1)
        "#]],
    );
}

#[test]
fn of_several_edits() {
    check(
        "match Ok(1) { Ok($0n) | Err(n) => {} }",
        expect!["match Ok(1) { Ok(_n) | Err(_n) => {} }"],
    );
}

#[test]
fn not_where_the_meaning_is_in_doubt() {
    check(
        "let n = 7; print(n); let a = n $0// 2",
        expect!["not offered"],
    );
}

#[test]
fn only_at_the_diagnostic() {
    check(
        "$0let total = 1; print(totl + total)",
        expect!["not offered"],
    );
}

#[test]
fn not_where_the_types_speak_against_it() {
    check("let n = 0; print($0not n)", expect!["not offered"]);
    check(
        "let on = true; print($0not on)",
        expect!["let on = true; print(!on)"],
    );
}

#[test]
fn not_for_a_warning_that_is_the_symptom_of_an_error() {
    let check = |main: &str, expect| {
        let fixture = format!("{main}\n# file: shapes.eld\nlet $0unit = 1");
        super::check_action("If that is intended", &fixture, expect);
    };
    check("use shapes; print(shapes::unit)", expect!["not offered"]);
    check(
        "use shapes",
        expect![[r#"
        # file: shapes.eld
        let _unit = 1"#]],
    );
}
