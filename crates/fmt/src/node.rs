//! The layout of a node.
//!
//! Most nodes are a *row*: their children from left to right, with or without a space between each
//! two. A row is cut into *units*, each of which is one child, a bracketed list, or an operator
//! with its operand. So `fn f(a: Int) -> Int { a }` needs no rule of its own.

use cancellation::grow_stack;
use syntax::SyntaxKind::{self, *};
use syntax::{SyntaxElement, SyntaxNode};

use crate::doc::{Doc, Wrap};
use crate::list::Style;
use crate::tokens::Formatter;

/// The children that are not trivia.
pub(crate) fn parts(node: &SyntaxNode) -> Vec<SyntaxElement> {
    node.children_with_tokens()
        .filter(|part| !part.kind().is_trivia())
        .collect()
}

impl<'a> Formatter<'a> {
    pub(crate) fn part(&mut self, part: &SyntaxElement) -> Doc<'a> {
        match part {
            SyntaxElement::Node(node) => self.node(node),
            SyntaxElement::Token(token) => self.token(token),
        }
    }

    pub(crate) fn node(&mut self, node: &SyntaxNode) -> Doc<'a> {
        grow_stack(|| match node.kind() {
            FString => self.f_string(node),
            InfixExpr => self.operators(node),
            LetChain => self.let_chain(node),
            // What follows the name of a `let fn` looks like the rest of a function.
            ClosureExpr if is_let_fn_closure(node) => self.row(FnDef, &parts(node)).group(),
            OrPattern => self.alternatives(node),
            MethodCallExpr | FieldExpr | CallExpr | IndexExpr | TryExpr => self.postfix_chain(node),
            Block | IfExpr | WhileExpr | ForExpr | LoopExpr | FnDef | TestDef | StructDef
            | EnumDef | TraitDef | ImplDef | ModDef => self.whole_row(node).group(),
            _ => self.whole_row(node),
        })
    }

    /// A hole is part of a line of text, so it stays as it was written.
    fn f_string(&mut self, node: &SyntaxNode) -> Doc<'a> {
        let end = parts(node).pop().and_then(SyntaxElement::into_token);
        let end = end.expect("a valid f-string ends in its quote");
        self.verbatim(syntax::trimmed_range(node), &end)
    }

    fn whole_row(&mut self, node: &SyntaxNode) -> Doc<'a> {
        let parts = parts(node);
        // A `|` before the first pattern of an arm means nothing.
        if let (MatchArm, [SyntaxElement::Token(bar), rest @ ..]) = (node.kind(), &parts[..]) {
            self.skip(bar);
            return self.gap(self.nil) + self.row(MatchArm, rest);
        }
        self.row(node.kind(), &parts)
    }

    /// Some of the children of a node of kind `parent`.
    pub(crate) fn row(&mut self, parent: SyntaxKind, mut parts: &[SyntaxElement]) -> Doc<'a> {
        let mut row = self.nil;
        let mut previous = None;
        while let [part, ..] = parts {
            let (unit, rest) = parts.split_at(unit_len(parent, previous, parts));
            row += match previous {
                None => self.unit(parent, None, unit),
                Some(before) if is_assigned(parent, before) => self.right_side(part),
                Some(before) => self.next_unit(parent, before, unit),
            };
            (previous, parts) = (unit.last().map(SyntaxElement::kind), rest);
        }
        row
    }

    /// A unit together with the space or the line break before it.
    fn next_unit(
        &mut self,
        parent: SyntaxKind,
        before: SyntaxKind,
        unit: &[SyntaxElement],
    ) -> Doc<'a> {
        if self.has_comments() {
            return self.unit(parent, Some(before), unit);
        }
        let doc = self.unit(parent, Some(before), unit);
        let first = &unit[0];
        if first.kind() == LetElse {
            return self.gap_before_else() + doc;
        }
        let separator = if has_space(parent, before, first.kind()) {
            " "
        } else {
            ""
        };
        match wrap_before(parent, before, first) {
            Some(wrap) => doc.after(separator, wrap),
            None => self.nil.text(separator) + doc,
        }
    }

    fn unit(
        &mut self,
        parent: SyntaxKind,
        before: Option<SyntaxKind>,
        unit: &[SyntaxElement],
    ) -> Doc<'a> {
        match (unit, Style::of(parent, unit[0].kind())) {
            ([part], _) => self.child(parent, part, before),
            (_, Some(style)) => self.list(parent, style, unit),
            (_, None) => self.row(parent, unit),
        }
    }

    /// The `else` of a `let` moves to a new line if it alone does not fit, which leaves the rest
    /// whole.
    fn gap_before_else(&self) -> Doc<'a> {
        let (line, space) = (self.nil.hard_line(), self.nil.text(" "));
        line.choose(space, |at| at.fits(0) && !at.fits(" else {".len()))
    }

    fn child(
        &mut self,
        parent: SyntaxKind,
        part: &SyntaxElement,
        before: Option<SyntaxKind>,
    ) -> Doc<'a> {
        let SyntaxElement::Node(node) = part else {
            return self.part(part);
        };
        match (parent, node.kind()) {
            // These join their parent's group: all the branches of an `if` break together, and a
            // body is not left on the last line of a broken head.
            (IfExpr | WhileExpr | ForExpr | LoopExpr | FnDef | TestDef, Block) => {
                self.whole_row(node)
            }
            (IfExpr, IfExpr) if before == Some(ElseKw) => grow_stack(|| self.whole_row(node)),
            // The extra step sets the rest of a long condition apart from the body.
            (IfExpr | WhileExpr, InfixExpr | LetChain) => self.node(node).indented(),
            _ => self.node(node),
        }
    }

    /// What follows `=` or `=>`. It moves to the next line if that keeps it on one line.
    fn right_side(&mut self, value: &SyntaxElement) -> Doc<'a> {
        if self.has_comments() {
            return (self.gap(self.nil) + self.part(value)).indented();
        }
        let doc = self.part(value);
        let beside = doc.after(" ", Wrap::VALUE);
        if crate::list::opens_and_closes(value) {
            return beside;
        }
        let below = (self.nil.hard_line() + doc).indented();
        let width = doc.width;
        below.choose(beside, move |at| {
            !at.fits(1 + width) && at.fits_below(width)
        })
    }
}

/// How many of the parts are laid out as one: a list, an operator with its operand, a trait with
/// its arguments, or just one.
fn unit_len(parent: SyntaxKind, before: Option<SyntaxKind>, parts: &[SyntaxElement]) -> usize {
    let first = parts[0].kind();
    if Style::of(parent, first).is_some() {
        // In every node that has a list, the list comes last, save for a `fn` type's result.
        let closer = parts.iter().rposition(|it| it.as_token().is_some());
        closer.map_or(1, |closer| closer + 1)
    } else if before.is_some() {
        let len = 1 + usize::from(leads_its_operand(parent, first));
        let has_args = parts.get(len).is_some_and(|it| it.kind() == TypeArgList);
        parts.len().min(len + usize::from(has_args))
    } else {
        1
    }
}

fn is_let_fn_closure(node: &SyntaxNode) -> bool {
    ast::ClosureExpr::cast(node.clone()).is_some_and(|it| it.own_name().is_some())
}

/// Whether a break at this token goes before it, as it does at a binary operator.
fn leads_its_operand(parent: SyntaxKind, token: SyntaxKind) -> bool {
    matches!(
        (parent, token),
        (ImplDef, ForKw) | (TraitDef | TypeParam, Plus) | (RangeExpr, DotDot | DotDotEquals)
    )
}

/// The places in a row where the grammar allows a line break, which is taken as a last resort.
fn wrap_before(parent: SyntaxKind, before: SyntaxKind, part: &SyntaxElement) -> Option<Wrap> {
    // A label stays with its loop.
    if matches!(part.kind(), WhileKw | ForKw | LoopKw) && before == Colon {
        return None;
    }
    let may_break = leads_its_operand(parent, part.kind())
        || matches!(
            (parent, before, part.kind()),
            (_, Colon | Arrow | AsKw | InKw, _)
                | (ImplDef, TypeParamList, _)
                | (LetCondition, Equals, _)
                | (MatchArm, _, Guard)
        )
        || (parent, before) == (ClosureExpr, ParamList) && part.kind() != Block;
    let is_type = part.as_node().cloned().and_then(ast::Type::cast).is_some();
    may_break.then_some(Wrap {
        keeps_whole: !is_type,
        is_in_header: matches!(
            parent,
            ImplDef | TraitDef | ReturnType | ForExpr | LetCondition
        ),
    })
}

fn is_assigned(parent: SyntaxKind, before: SyntaxKind) -> bool {
    match parent {
        VariableDef | MatchArm | TypeAlias | Param | FieldDef => {
            matches!(before, Equals | FatArrow)
        }
        AssignExpr => before == Equals || syntax::BinaryOp::from_assignment(before).is_some(),
        _ => false,
    }
}

fn has_space(parent: SyntaxKind, before: SyntaxKind, after: SyntaxKind) -> bool {
    let is_tight = matches!(
        parent,
        PrefixExpr | StructBase | RangeExpr | RangePattern | RestPattern | LiteralPattern
    ) || matches!(before, Dot | ColonColon)
        || matches!(after, LParen | Dot | ColonColon | Colon | Question)
        || matches!(after, ArgList | ParamList | TypeArgList | TypeParamList)
        || (parent, before, after) == (VariableDef, Ident, ClosureExpr);
    !is_tight
}
