//! Where an expression stands, as far as that decides how other code is written in its place.
//!
//! To make `x` a `Float`, it is not enough to write `x as Float` over it: in `P { x }` that is
//! `P { x: x as Float }`, in `x.abs()` it is `(x as Float).abs()`, and in `{y:x$}` it cannot be done.

use syntax::{SyntaxKind, SyntaxNode, TextRange};

use crate::Expr;

/// What is directly around an expression.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Position {
    /// A statement, or the last expression of a block.
    Statement,
    /// The `x` of `P { x }`, which names the field too.
    ShorthandField,
    /// The `width` of `{x:width$}`, where only a name can stand.
    FormatCount,
    /// The left side of an assignment.
    Assigned,
    Callee,
    /// Before `.`, `[` or `?`, or after `-` or `!`.
    TightOperand,
    Other,
}

impl Expr {
    /// The expression that has exactly this range.
    #[doc(hidden)]
    pub fn at(root: &SyntaxNode, range: TextRange) -> Option<Self> {
        if range.is_empty() {
            return None;
        }
        let innermost = root
            .covering_element(range)
            .ancestors()
            .find_map(Self::cast);
        innermost.filter(|expr| expr.range() == range)
    }

    #[doc(hidden)]
    pub fn position(&self) -> Position {
        use SyntaxKind::*;
        let Some(parent) = self.syntax().parent() else {
            return Position::Other;
        };
        let is_first = parent.text_range().start() == self.syntax().text_range().start();
        match parent.kind() {
            Root | Block => Position::Statement,
            FormatSpec => Position::FormatCount,
            AssignExpr if is_first => Position::Assigned,
            CallExpr => Position::Callee,
            MethodCallExpr | FieldExpr | IndexExpr | TryExpr if is_first => Position::TightOperand,
            PrefixExpr => Position::TightOperand,
            _ if crate::FieldInit::cast(parent).is_some_and(|it| it.is_shorthand()) => {
                Position::ShorthandField
            }
            _ => Position::Other,
        }
    }

    /// The text, without trailing whitespace and comments.
    #[doc(hidden)]
    pub fn text(&self) -> String {
        let mut text = self.syntax().to_string();
        text.truncate(self.range().len().into());
        text
    }

    /// The text, in parentheses unless a `.` or an `as` after it would apply to all of it anywhere.
    #[doc(hidden)]
    pub fn operand_text(&self) -> String {
        use SyntaxKind::*;
        match self.syntax().kind() {
            VariableRef | Path | Literal | FString | ParenExpr | TupleExpr | ListExpr | MapExpr
            | CallExpr | MethodCallExpr | FieldExpr | IndexExpr | TryExpr => self.text(),
            _ => format!("({})", self.text()),
        }
    }

    /// What to write over this expression so that `code` stands in its place, if anything can.
    /// `code` must bind as tightly as a call.
    #[doc(hidden)]
    pub fn replacement(&self, code: &str) -> Option<String> {
        match self.position() {
            Position::ShorthandField => Some(format!("{}: {code}", self.text())),
            Position::FormatCount => {
                let is_name = code.chars().all(|c| c.is_alphanumeric() || c == '_');
                is_name.then(|| code.to_owned())
            }
            _ => Some(code.to_owned()),
        }
    }
}
