//! What formatting must preserve. The fuzzer checks the same.

use syntax::{SyntaxElement, SyntaxKind, SyntaxNode, SyntaxToken};

/// Formats `text`, and checks that the result is the same program and is formatted.
pub(crate) fn format_soundly(text: &str) -> String {
    let formatted = fmt::format(text).unwrap();
    let holds =
        |is_true: bool, what: &str| assert!(is_true, "{what}:\n{text}\n--- became\n{formatted}");
    let again = fmt::format(&formatted);
    holds(again.is_ok(), "it no longer parses");
    let again = again.unwrap();
    holds(
        again == formatted,
        &format!("it changes again, to\n{again}\n--- from"),
    );

    let [before, after] = [text, &formatted].map(|text| parser::parse(text).syntax());
    holds(shape(&before) == shape(&after), "the tree changed");
    holds(
        comments(&before) == comments(&after),
        "the comments changed",
    );
    formatted
}

/// The tree without the tokens that the formatter may add or remove.
fn shape(root: &SyntaxNode) -> Vec<String> {
    let describe = |element: SyntaxElement| match element {
        SyntaxElement::Node(node) => {
            let tail = ast::Block::cast(node.clone()).and_then(|block| block.tail());
            let tail = tail.or_else(|| ast::Root::cast(node.clone())?.tail());
            Some(format!(
                "{:?} {} {}",
                node.kind(),
                node.children().count(),
                tail.is_some()
            ))
        }
        SyntaxElement::Token(token) => {
            use SyntaxKind::{Comma, Pipe, PipePipe, Semicolon};
            let is_optional = matches!(token.kind(), Comma | Semicolon)
                || matches!(token.kind(), Pipe | PipePipe)
                    && token.parent()?.kind() != SyntaxKind::InfixExpr;
            (!is_optional && !token.kind().is_trivia()).then(|| token.text().to_owned())
        }
    };
    root.descendants_with_tokens()
        .filter_map(describe)
        .collect()
}

pub(crate) fn tokens(root: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> {
    root.descendants_with_tokens()
        .filter_map(SyntaxElement::into_token)
}

fn comments(root: &SyntaxNode) -> Vec<String> {
    let comments = tokens(root).filter(|token| token.kind() == SyntaxKind::Comment);
    comments
        .map(|token| token.text().trim_end().to_owned())
        .collect()
}
