//! Mismatches that arise when `?` or `return` in a closure is meant to leave the function around
//! it.
//!
//! In `xs.map(|x| x.parse_int()? + 1)`, the `?` makes the closure return an `Option`, so the `Int`
//! at its end is a mismatch. The cause is far from obvious, and the message says it.

use diagnostics::{Diagnostic, Span};
use rowan::WalkEvent;
use syntax::SyntaxKind::{self, *};
use syntax::SyntaxNode;

use super::wording::Writer;

impl Writer<'_> {
    /// Adds that the `?` being blamed is in a closure, if it is.
    pub(super) fn explain_try_in_closure(&self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        let closure = closure_around(self.syntax(self.expr()?)?.syntax())?;
        let params = syntax::trimmed_range(&closure.first_child()?);
        let span = Span::new(diagnostic.primary.span.file, params);
        let diagnostic = diagnostic.with_secondary(span, "that is the result of this closure");
        Some(explain(diagnostic, TryExpr))
    }

    /// If the value being blamed is the result of a closure that has a `?` or a `return`, that jump.
    pub(super) fn jump_from_closure(&self) -> Option<SyntaxNode> {
        let value = self.syntax(self.expr()?)?;
        let closure = closure_around(value.syntax()).filter(|_| is_result(value.syntax()))?;
        if closure.children().any(|it| it.kind() == ReturnType) {
            return None;
        }
        let mut walk = closure.last_child()?.preorder();
        while let Some(event) = walk.next() {
            match event {
                WalkEvent::Enter(node) if matches!(node.kind(), TryExpr | ReturnExpr) => {
                    return Some(node);
                }
                WalkEvent::Enter(node) if matches!(node.kind(), ClosureExpr | FnDef) => {
                    walk.skip_subtree()
                }
                _ => {}
            }
        }
        None
    }

    pub(super) fn explain_jump(&self, diagnostic: Diagnostic, jump: &SyntaxNode) -> Diagnostic {
        let span = Span::new(diagnostic.primary.span.file, syntax::trimmed_range(jump));
        let diagnostic = self.also(
            diagnostic,
            span,
            "this gives the closure's result".to_owned(),
        );
        explain(diagnostic, jump.kind())
    }
}

fn explain(diagnostic: Diagnostic, jump: SyntaxKind) -> Diagnostic {
    let word = if jump == TryExpr { "?" } else { "return" };
    diagnostic
        .with_note(format!(
            "`{word}` leaves the closure, not the code around it"
        ))
        .with_help("to leave that, write a `for` loop in place of the closure")
}

fn closure_around(node: &SyntaxNode) -> Option<SyntaxNode> {
    let mut around = node.ancestors().skip(1);
    let body = around.find(|it| matches!(it.kind(), ClosureExpr | FnDef))?;
    (body.kind() == ClosureExpr).then_some(body)
}

/// Whether a value is returned, or ends a closure.
fn is_result(value: &SyntaxNode) -> bool {
    for node in value.ancestors() {
        let is_last = node.next_sibling().is_none();
        match node.parent().map(|it| it.kind()) {
            Some(ClosureExpr | ReturnExpr) => return true,
            Some(Block | MatchArm | ParenExpr) if is_last => {}
            Some(IfExpr) if matches!(node.kind(), Block | IfExpr) => {}
            Some(MatchExpr) if node.kind() == MatchArm => {}
            _ => return false,
        }
    }
    false
}
