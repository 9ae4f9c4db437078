//! Validation: finds the literals that have no value, such as `0xZZ` or `"\q"`.
//!
//! The lexer accepts these, so that one bad literal is one token and does not disturb the parser.
//! This separate pass decodes each literal and keeps only the errors.

use diagnostics::{Diagnostic, FileId, Span};
use rowan::{GreenNodeData, Language, NodeOrToken};
use syntax::{Eldiro, SyntaxKind, SyntaxNode, TextSize};

use crate::error::{Errors, LiteralError};
use crate::literal::Sign;
use crate::{FString, FormatSpec, Root, intent, literal};

/// Reports every bad number, character, escape and format spec, in source order.
pub fn validate(root: &Root, file: FileId) -> Vec<Diagnostic> {
    let mut errors = Errors::new();
    // The walk is over the green tree, where a step allocates nothing.
    let green = root.syntax().green();
    let mut stack = vec![(SyntaxKind::Root, green.children())];
    let mut offset = root.syntax().text_range().start();
    let (mut previous, mut node_count) = (SyntaxKind::Eof, 0);
    while let Some((_, children)) = stack.last_mut() {
        match children.next() {
            None => drop(stack.pop()),
            Some(NodeOrToken::Node(node)) => {
                cancellation::check_at_intervals(node_count);
                node_count += 1;
                check_node(node, offset, &mut errors);
                stack.push((Eldiro::kind_from_raw(node.kind()), node.children()));
            }
            Some(NodeOrToken::Token(token)) => {
                let kind = Eldiro::kind_from_raw(token.kind());
                if let [.., (owner, _), (SyntaxKind::Literal, _)] = stack[..] {
                    let sign = match (previous, owner) {
                        (
                            SyntaxKind::Minus,
                            SyntaxKind::PrefixExpr | SyntaxKind::LiteralPattern,
                        ) => Sign::Negative,
                        _ => Sign::Positive,
                    };
                    let first = errors.len();
                    literal::value(kind, token.text(), offset, sign, &mut errors);
                    intent::guess(token.text(), offset, &mut errors[first..]);
                }
                if !kind.is_trivia() {
                    previous = kind;
                }
                offset += token.text_len();
            }
        }
    }
    intent::doubt_cut_quotes(root.syntax(), &mut errors);
    errors.sort_by_key(|(range, _)| range.start());
    let diagnostic =
        |(range, error): (_, LiteralError)| error.into_diagnostic(Span::new(file, range));
    errors.into_iter().map(diagnostic).collect()
}

fn check_node(green: &GreenNodeData, offset: TextSize, errors: &mut Errors) {
    let kind = Eldiro::kind_from_raw(green.kind());
    if !matches!(kind, SyntaxKind::FString | SyntaxKind::FormatSpec) {
        return;
    }
    let node = SyntaxNode::new_root(green.to_owned());
    let mut found = Errors::new();
    if let Some(f_string) = FString::cast(node.clone()) {
        f_string.decode(&mut found);
        if !found.is_empty() {
            intent::guess(&node.to_string(), TextSize::new(0), &mut found);
        }
    } else if FormatSpec::cast(node.clone()).is_some_and(|spec| spec.parse().is_none()) {
        let text = node.to_string();
        found.push((node.text_range(), LiteralError::BadSpec { text }));
    }
    // The node was made a root of its own, so its ranges start at zero.
    for (range, error) in found {
        errors.push((range + offset, error));
    }
}
