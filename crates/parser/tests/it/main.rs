#![cfg(test)]

mod conditions;
mod expressions;
mod habits;
mod items;
mod jumps;
mod limits;
mod line_breaks;
mod properties;
mod recovery;

use std::fmt::Write;

use diagnostics::{Diagnostic, FileId};
use expect_test::{Expect, expect};
use syntax::{SyntaxElement, SyntaxKind};

/// Shows the tree of each sound program on one line.
fn check(programs: &[&str], expect: Expect) {
    let mut actual = String::new();
    for program in programs {
        let parse = parser::parse(program);
        assert_eq!(parse.diagnostics(FileId(0)), [], "{program}");
        writeln!(actual, "{}", shape(&parse)).unwrap();
    }
    expect.assert_eq(&actual);
}

/// Shows each broken program with its errors and, if they all have fixes, the mended program.
fn check_errors(programs: &[&str], expect: Expect) {
    let mut actual = String::new();
    for program in programs {
        writeln!(actual, "{}", program.replace('\n', "⏎")).unwrap();
        let errors = parser::parse(program).diagnostics(FileId(0));
        assert!(!errors.is_empty(), "{program}");
        for error in &errors {
            let before = &program[..error.primary.span.range.start().into()];
            let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
            let line = before.matches('\n').count() + 1;
            write!(actual, "  {line}:{column} {} {}", error.code, error.message).unwrap();
            error
                .help
                .iter()
                .for_each(|help| write!(actual, " [{help}]").unwrap());
            actual.push('\n');
        }
        if let Some(fixed) = apply_fixes(program, &errors) {
            assert!(!parser::parse(&fixed).has_errors(), "{fixed}");
            writeln!(actual, "  fixed: {}", fixed.replace('\n', "⏎")).unwrap();
        }
    }
    expect.assert_eq(&actual);
}

fn apply_fixes(program: &str, errors: &[Diagnostic]) -> Option<String> {
    let mut fixed = program.to_owned();
    for error in errors.iter().rev() {
        for edit in error.fix.as_ref()?.edits.iter().rev() {
            fixed.replace_range(std::ops::Range::<usize>::from(edit.span.range), &edit.text);
        }
    }
    Some(fixed)
}

/// The statements as `Kind[children]`, with names and literals as their bare text.
fn shape(parse: &parser::Parse) -> String {
    fn children(node: &syntax::SyntaxNode) -> String {
        let elements = node
            .children_with_tokens()
            .filter(|it| !it.kind().is_trivia());
        let child = |child| match child {
            SyntaxElement::Token(token) => token.text().to_owned(),
            SyntaxElement::Node(node) => match node.kind() {
                SyntaxKind::Literal | SyntaxKind::VariableRef | SyntaxKind::NamePattern => {
                    children(&node)
                }
                SyntaxKind::Path => children(&node).replace(' ', ""),
                kind => format!("{kind:?}[{}]", children(&node)),
            },
        };
        elements.map(child).collect::<Vec<_>>().join(" ")
    }
    children(&parse.syntax())
}

#[test]
fn trivia_belongs_to_the_node_of_the_token_before_it() {
    expect![[r##"
        Root@0..36
          Comment@0..7 "# total"
          Whitespace@7..8 "\n"
          VariableDef@8..36
            LetKw@8..11 "let"
            Whitespace@11..12 " "
            Ident@12..13 "a"
            Whitespace@13..14 " "
            Equals@14..15 "="
            Whitespace@15..16 " "
            PrefixExpr@16..36
              Minus@16..17 "-"
              ParenExpr@17..36
                LParen@17..18 "("
                InfixExpr@18..33
                  Literal@18..30
                    Number@18..20 "40"
                    Whitespace@20..21 " "
                    Comment@21..27 "# base"
                    Whitespace@27..30 "\n  "
                  Plus@30..31 "+"
                  Whitespace@31..32 " "
                  VariableRef@32..33
                    Ident@32..33 "b"
                RParen@33..34 ")"
                Whitespace@34..36 " \n""##]]
    .assert_eq(&parser::parse("# total\nlet a = -(40 # base\n  + b) \n").debug_tree());
}

#[test]
fn a_missing_part_leaves_no_node() {
    expect![[r#"
        Root@0..20
          VariableDef@0..8
            LetKw@0..3 "let"
            Whitespace@3..4 " "
            Ident@4..5 "a"
            Whitespace@5..6 " "
            Equals@6..7 "="
            Whitespace@7..8 " "
          VariableDef@8..20
            LetKw@8..11 "let"
            Whitespace@11..12 " "
            Ident@12..13 "b"
            Whitespace@13..14 " "
            Equals@14..15 "="
            Whitespace@15..16 " "
            ParenExpr@16..20
              LParen@16..17 "("
              InfixExpr@17..20
                Literal@17..19
                  Number@17..18 "4"
                  Whitespace@18..19 " "
                Star@19..20 "*""#]]
    .assert_eq(&parser::parse("let a = let b = (4 *").debug_tree());
}

#[test]
fn empty_text_is_an_empty_root() {
    assert_eq!(parser::parse("").debug_tree(), "Root@0..0");
}

#[test]
fn a_parse_can_be_sent_to_another_thread() {
    let parse = parser::parse("1 + 1");
    let text = std::thread::spawn(move || parse.syntax().to_string());
    assert_eq!(text.join().unwrap(), "1 + 1");
}
