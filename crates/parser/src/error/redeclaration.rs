//! Whether a `var` means what a `let` does.
//!
//! In JavaScript a function has one variable for all its `var`s of a name, and each of them assigns
//! to it. A `let` makes a new variable, which ends with its block.

use syntax::SyntaxKind::*;
use syntax::SyntaxNode;

/// Whether other code may count on seeing the value that `def` gives to `name`.
pub(super) fn may_be_shared(def: &SyntaxNode, name: &str) -> bool {
    let is_function = |it: &SyntaxNode| matches!(it.kind(), FnDef | ClosureExpr | TestDef | Root);
    let (Some(block), Some(function)) = (def.parent(), def.ancestors().find(is_function)) else {
        return false;
    };
    let is_declared_before = |node: &SyntaxNode| {
        std::iter::successors(node.prev_sibling(), SyntaxNode::prev_sibling)
            .any(|it| declares(&it, name))
    };
    let mut around = def.ancestors().skip(1).take_while(|it| *it != function);
    let is_inner = (block.parent()).is_some_and(|it| it != function || it.kind() == Root);
    if around.any(|it| is_declared_before(&it)) || is_declared_before(def) {
        // Where both last to the end of the function, only what captured the first can tell.
        let mut nested = function.descendants().skip(1).filter(is_function);
        return is_inner || nested.any(|it| it.descendants().any(|it| has_name(&it, name)));
    }
    // After the block, the name would silently stand for a global.
    let is_later_use =
        |it: SyntaxNode| it.text_range().start() >= block.text_range().end() && has_name(&it, name);
    let root = function.ancestors().skip(1).last();
    is_inner
        && root.is_some_and(|root| root.children().any(|it| declares(&it, name)))
        && function.descendants().any(is_later_use)
}

/// Whether the node binds the name for the code that follows it.
fn declares(node: &SyntaxNode, name: &str) -> bool {
    match node.kind() {
        VariableDef | NamePattern | RestPattern if has_name(node, name) => true,
        Block | FnDef | ClosureExpr | IfExpr | WhileExpr | ForExpr | MatchArm => false,
        _ => node.children().any(|it| declares(&it, name)),
    }
}

fn has_name(node: &SyntaxNode, name: &str) -> bool {
    let mut tokens = node.children_with_tokens().filter_map(|it| it.into_token());
    tokens.any(|it| it.kind() == Ident && it.text() == name)
}
