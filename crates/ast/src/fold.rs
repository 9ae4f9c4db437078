//! A walk over the expressions of a tree, in which each yields a value.

use rowan::WalkEvent;
use syntax::SyntaxNode;

use crate::Expr;

/// Computes a value for each expression in `node`, from the inside out, and returns the values of
/// the outermost ones. If `node` is itself an expression, that is one value.
///
/// `visit` gets an expression and the values of the nearest expressions inside it, in the order of
/// the text. For `f(1 + 2)` it is called with `f`, `1`, `2`, then with `1 + 2` and the values of `1`
/// and `2`, and last with the call. A part that broken text lacks has no value. The walk does not
/// recurse, so no tree is too deep for it.
pub fn fold<T>(node: &SyntaxNode, mut visit: impl FnMut(Expr, Vec<T>) -> T) -> Vec<T> {
    let mut values = Vec::new();
    // For each expression that has been entered and not left, where its children's values start.
    let mut starts = Vec::new();
    for event in node.preorder() {
        match event.map(as_expr) {
            WalkEvent::Enter(Some(_)) => starts.push(values.len()),
            WalkEvent::Leave(Some(expr)) => {
                let start = starts.pop().expect("it was entered");
                let children = values.split_off(start);
                values.push(visit(expr, children));
            }
            WalkEvent::Enter(None) | WalkEvent::Leave(None) => {}
        }
    }
    values
}

/// The node as an expression, if it stands as one. Patterns, types and items hold paths and literals
/// too, and the parser leaves an empty node in the place of a missing part.
fn as_expr(node: SyntaxNode) -> Option<Expr> {
    use syntax::SyntaxKind::*;
    let is_expr = match (node.kind(), node.parent().map(|parent| parent.kind())) {
        (Literal, Some(LiteralPattern | TestDef)) => false,
        (Path, Some(PathPattern | VariantPattern | StructPattern | StructExpr)) => false,
        (Path, Some(PathType | DynType | TypeParam | ImplDef | TraitDef | UseTree)) => false,
        _ => !node.text_range().is_empty(),
    };
    Expr::cast(node).filter(|_| is_expr)
}
