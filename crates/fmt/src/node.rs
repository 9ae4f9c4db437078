//! The layout of a node. Most are their children in a row, with or without spaces between.

use syntax::SyntaxKind::{self, *};
use syntax::{SyntaxElement, SyntaxNode};

use crate::list::Style;
use crate::piece::Piece;
use crate::tokens::Formatter;

/// The children that are not trivia.
pub(crate) fn parts(node: &SyntaxNode) -> Vec<SyntaxElement> {
    node.children_with_tokens()
        .filter(|part| !part.kind().is_trivia())
        .collect()
}

impl<'a> Formatter<'a> {
    pub(crate) fn part(&mut self, part: &SyntaxElement) -> Piece<'a> {
        match part {
            SyntaxElement::Node(node) => self.node(node),
            SyntaxElement::Token(token) => self.token(token),
        }
    }

    pub(crate) fn node(&mut self, node: &SyntaxNode) -> Piece<'a> {
        with_stack(|| match node.kind() {
            FString => self.f_string(node),
            InfixExpr => self.operators(node),
            OrPattern => self.alternatives(node),
            MethodCallExpr | FieldExpr | CallExpr | IndexExpr | TryExpr => self.postfix_chain(node),
            Block | IfExpr | WhileExpr | ForExpr | LoopExpr | FnDef | TestDef => {
                self.whole_row(node).group()
            }
            _ => self.whole_row(node),
        })
    }

    /// A hole is part of a line of text, so it stays as it was written.
    fn f_string(&mut self, node: &SyntaxNode) -> Piece<'a> {
        let end = parts(node).pop().and_then(SyntaxElement::into_token);
        self.verbatim(
            syntax::trimmed_range(node),
            &end.expect("a sound f-string ends in its quote"),
        )
    }

    fn whole_row(&mut self, node: &SyntaxNode) -> Piece<'a> {
        let parts = parts(node);
        // A `|` before the first pattern of an arm means nothing.
        if let (MatchArm, [SyntaxElement::Token(bar), rest @ ..]) = (node.kind(), &parts[..]) {
            self.skip(bar);
            return self.gap(self.nil) + self.row(MatchArm, rest);
        }
        self.row(node.kind(), &parts)
    }

    /// Some of the children of a node of kind `parent`.
    pub(crate) fn row(&mut self, parent: SyntaxKind, mut parts: &[SyntaxElement]) -> Piece<'a> {
        let mut row = self.nil;
        let mut previous = None;
        while let [part, rest @ ..] = parts {
            let is_trailing_comma = part.kind() == Comma && rest.len() == 1;
            if let Some(comma) = part.as_token().filter(|_| is_trailing_comma) {
                self.skip(comma);
                parts = rest;
                continue;
            }
            let before = previous.replace(part.kind());
            if before.is_some_and(|before| is_assigned(parent, before)) {
                row += self.right_side(part);
                parts = rest;
                continue;
            }
            if before.is_some_and(|before| has_space(parent, before, part.kind())) {
                row += self.space();
            }
            // In every node that has a list, the list comes last, save for a `fn` type's result.
            if let Some(style) = Style::of(parent, part.kind()) {
                let len = parts
                    .iter()
                    .rposition(|it| it.as_token().is_some())
                    .map_or(0, |it| it + 1);
                row += self.list(parent, style, &parts[..len]);
                (previous, parts) = (Some(RParen), &parts[len..]);
                continue;
            }
            row += self.child(parent, part, before == Some(ElseKw));
            parts = rest;
        }
        row
    }

    fn child(&mut self, parent: SyntaxKind, part: &SyntaxElement, follows_else: bool) -> Piece<'a> {
        let SyntaxElement::Node(node) = part else {
            return self.part(part);
        };
        match (parent, node.kind()) {
            // These join their parent's group: all the branches of an `if` break together, and a
            // body is not left on the last line of a broken head.
            (IfExpr | WhileExpr | ForExpr | LoopExpr | FnDef | TestDef, Block) => {
                self.whole_row(node)
            }
            (IfExpr, IfExpr) if follows_else => with_stack(|| self.whole_row(node)),
            // The extra step sets the rest of a long condition apart from the body.
            (IfExpr | WhileExpr, InfixExpr) => self.node(node).indented(),
            _ => self.node(node),
        }
    }

    /// What follows `=` or `=>`. It moves to the next line if that keeps it in one piece.
    fn right_side(&mut self, value: &SyntaxElement) -> Piece<'a> {
        if self.has_comments() {
            return (self.gap(self.nil) + self.part(value)).indented();
        }
        let piece = self.part(value);
        let beside = self.nil.text(" ") + piece;
        if crate::list::opens_and_closes(value) {
            return beside;
        }
        let below = (self.nil.hard_line() + piece).indented();
        let width = piece.width;
        below.choose(beside, move |at| {
            !at.fits(1 + width) && at.fits_below(width)
        })
    }
}

fn is_assigned(parent: SyntaxKind, before: SyntaxKind) -> bool {
    match parent {
        VariableDef | MatchArm => matches!(before, Equals | FatArrow),
        AssignExpr => before == Equals || syntax::BinaryOp::from_assignment(before).is_some(),
        _ => false,
    }
}

fn has_space(parent: SyntaxKind, before: SyntaxKind, after: SyntaxKind) -> bool {
    match (parent, before, after) {
        (PrefixExpr | RangeExpr | RangePattern | RestPattern | LiteralPattern, ..) => false,
        (TypeArgList | TypeParamList | ParamList, ..) => before == Comma,
        (_, LParen | LBracket | Dot | ColonColon, _) => false,
        (.., LParen | RParen | LBracket | RBracket | Dot | ColonColon | Colon | Question) => false,
        (.., ArgList | ParamList | TypeArgList | TypeParamList) => false,
        _ => true,
    }
}

fn with_stack<T>(recursive: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 * 1024, 2 * 1024 * 1024, recursive)
}
