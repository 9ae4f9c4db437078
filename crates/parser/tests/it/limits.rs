//! Tests run on threads of 2 MiB, which is the stack that the limit is meant for.

use diagnostics::{Code, FileId};
use rowan::WalkEvent;

/// What is repeated before a core, the core, and what is repeated after it.
const NESTINGS: &[(&str, &str, &str)] = &[
    ("(", "1", ")"),
    ("-", "1", ""),
    ("", "1", "+1"),
    ("", "a", ".b()"),
    ("a = ", "1", ""),
    ("|| ", "1", ""),
    ("{", "1", "}"),
    ("if a { } else ", "{ }", ""),
    ("[", "1", "]+1"),
    ("f(", "1", ")"),
    ("f\"{", "1", "}\""),
    ("fn f() {", "1", "}"),
    ("match a { _ => ", "1", "}"),
    ("yield ", "1", ""),
    ("'a: loop {", "1", "}"),
    ("if let A = ", "1", " { }"),
];

fn nest((before, core, after): (&str, &str, &str), times: usize) -> String {
    format!("{}{core}{}", before.repeat(times), after.repeat(times))
}

fn codes(text: &str) -> Vec<Code> {
    let parse = parser::parse(text);
    assert_eq!(parse.syntax().to_string(), text);
    let mut depth = 0;
    for event in parse.syntax().preorder() {
        depth += if matches!(event, WalkEvent::Enter(_)) {
            1
        } else {
            -1
        };
        assert!(depth <= 2_048);
    }
    parse
        .diagnostics(FileId(0))
        .iter()
        .map(|it| it.code)
        .collect()
}

#[test]
fn nesting_below_the_limit_is_fine() {
    for (index, &nesting) in NESTINGS.iter().enumerate() {
        // The later forms take two nodes for each level.
        let times = if index < 8 { 2_000 } else { 1_000 };
        assert_eq!(codes(&nest(nesting, times)), [], "{nesting:?}");
    }
}

#[test]
fn nesting_past_the_limit_is_one_error_and_parsing_goes_on() {
    let others = [
        format!("let a: {} = 1", nest(("List<", "A", ">"), 5_000)),
        format!("let a: {} = 1", nest(("fn() -> ", "A", ""), 5_000)),
        format!("let {} = 1", nest(("A(", "a", ")"), 5_000)),
        format!("use {}", nest(("a::{", "a", "}"), 5_000)),
    ];
    for text in NESTINGS.iter().map(|&it| nest(it, 5_000)).chain(others) {
        let expected = [Code::Error(111), Code::Error(101)];
        assert_eq!(
            codes(&format!("{text}\nlet b =")),
            expected,
            "{}",
            &text[..20]
        );
    }
}

#[test]
fn a_flood_of_one_token_is_one_error() {
    for token in ["(", ")", "{", "}", "-", "f\"{", "@", "&"] {
        assert!(
            matches!(codes(&token.repeat(50_000)).len(), 1 | 2),
            "{token}"
        );
    }
}

#[test]
fn length_is_not_depth() {
    assert_eq!(codes(&format!("[{}]", "1,".repeat(20_000))), []);
    assert_eq!(
        codes(&format!("match a {{ {}1 => a }}", "0|".repeat(20_000))),
        []
    );
    assert_eq!(
        codes(&format!("if {}a {{ }}", "let A = a && ".repeat(5_000))),
        []
    );
    assert_eq!(codes(&"let a = 1 ".repeat(5_000)), []);
}
