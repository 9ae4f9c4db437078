//! Whether the value of an expression is used, as far as the tree shows.

use crate::SyntaxKind::*;
use crate::SyntaxNode;

/// Whether nothing uses the value of an expression.
///
/// The walk goes up through each node that passes the value on, such as the block that it ends. If
/// it reaches a function or a closure that has no `->`, the tree cannot tell, and `drops_result`
/// decides.
pub fn is_dropped(mut node: SyntaxNode, drops_result: impl Fn(&SyntaxNode) -> bool) -> bool {
    while let Some(parent) = node.parent() {
        let has = |kind| parent.children_with_tokens().any(|it| it.kind() == kind);
        let is_branch = matches!(node.kind(), Block | IfExpr);
        let is_last = || {
            let mut rest = node.siblings_with_tokens(rowan::Direction::Next).skip(1);
            !rest.any(|it| it.kind() == Semicolon || it.as_node().is_some())
        };
        match parent.kind() {
            Root | TestDef | LetElse => return true,
            Block if !is_last() => return true,
            IfExpr if is_branch && !has(ElseKw) => return true,
            WhileExpr | ForExpr | LoopExpr => return is_branch,
            FnDef | ClosureExpr => return is_branch && !has(ReturnType) && drops_result(&parent),
            Block | MatchArm => {}
            IfExpr if is_branch => {}
            MatchExpr if node.kind() == MatchArm => {}
            _ => return false,
        }
        node = parent;
    }
    false
}
