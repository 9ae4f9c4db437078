//! Blocks, branches, loops and jumps.
//!
//! The *head* of an `if`, `while`, `for` or `match` is the expression between its keyword and its
//! `{`.

use syntax::BinaryOp;
use syntax::SyntaxKind::{self, *};

use super::expr::{Place, expr, expr_in, stmt_expr};
use super::pattern::{PATTERN_FIRST, pattern};
use super::{at_stmt_end, habits, list_of_arms, stmts};
use crate::marker::CompletedMarker;
use crate::parser::Parser;
use crate::token_set::TokenSet;

pub(super) const BLOCK_LIKE_FIRST: TokenSet =
    TokenSet::new(&[LBrace, IfKw, WhileKw, ForKw, LoopKw, MatchKw]);

/// Parses `{ stmts }`, or reports that it is missing.
pub(super) fn block(p: &mut Parser<'_>) -> Option<CompletedMarker> {
    if !p.at(LBrace) {
        p.missing("`{`");
        return None;
    }
    Some(p.node(Block, |p| p.enclosed(stmts)))
}

/// Whether the `{` where a head wants an operand is the body, as in `if { … }`, and not a block
/// that is part of the head, as in `if { … } { … }`.
pub(super) fn at_body(p: &Parser<'_>) -> bool {
    let next = p.nth(p.past(0)).kind;
    !matches!(
        next,
        LBrace | Dot | AsKw | DotDot | DotDotEquals | Question | LBracket | LParen
    ) && BinaryOp::from_token(next).is_none()
}

/// Leaves an empty node where a part is missing. The AST finds such parts by their position, so
/// without it the block of `while { … }` would be taken for the condition.
fn keep_place(p: &mut Parser<'_>, part: Option<CompletedMarker>) {
    if part.is_none() {
        p.node(Error, |_| {});
    }
}

/// The expression before a block, and whatever stands wrongly between the two.
fn head(p: &mut Parser<'_>, place: Place) -> Option<CompletedMarker> {
    let head = expr_in(p, place)?;
    if p.at(LBrace) || at_stmt_end(p) {
        return Some(head);
    }
    p.unexpected("`{`");
    let m = head.precede(p);
    p.bump_until(|p| p.at(LBrace) || at_stmt_end(p));
    Some(m.complete(p, Error))
}

/// `condition { … }` or `let pattern = value { … }`.
fn condition_and_block(p: &mut Parser<'_>) {
    if p.at(LetKw) {
        p.node(LetCondition, |p| {
            p.bump();
            pattern(p);
            p.expect(Equals, "`=`");
            head(p, Place::Head);
        });
    } else {
        let condition = head(p, Place::Condition);
        keep_place(p, condition);
    }
    let block = block(p);
    keep_place(p, block);
}

/// `if condition { … } else if condition { … } else { … }`
pub(super) fn if_expr(p: &mut Parser<'_>) -> CompletedMarker {
    p.node(IfExpr, |p| {
        habits::bump_keyword(p, IfKw);
        condition_and_block(p);
        let has_else = p.eat(ElseKw);
        if has_else && !p.at(IfKw) {
            block(p);
        } else if has_else || habits::at_elif(p) {
            p.recurse(if_expr);
        }
    })
}

/// `while condition { … }`
pub(super) fn while_expr(p: &mut Parser<'_>) -> CompletedMarker {
    p.node(WhileExpr, |p| {
        p.bump();
        condition_and_block(p);
    })
}

/// `for pattern in iterable { … }`
pub(super) fn for_expr(p: &mut Parser<'_>) -> CompletedMarker {
    p.node(ForExpr, |p| {
        p.bump();
        if !habits::opt_foreign_for_head(p) {
            pattern(p);
            p.expect(InKw, "`in`");
            let iterable = head(p, Place::Head);
            keep_place(p, iterable);
        }
        let block = block(p);
        keep_place(p, block);
    })
}

/// `loop { … }`
pub(super) fn loop_expr(p: &mut Parser<'_>) -> CompletedMarker {
    p.node(LoopExpr, |p| {
        p.bump();
        block(p);
    })
}

/// `match scrutinee { arms }`
pub(super) fn match_expr(p: &mut Parser<'_>) -> CompletedMarker {
    p.node(MatchExpr, |p| {
        p.bump();
        head(p, Place::Head);
        if p.at(LBrace) {
            let first = PATTERN_FIRST.with(&[Pipe]);
            list_of_arms(p, first, "a pattern", match_arm);
        } else {
            p.missing("`{`");
        }
    })
}

/// `pattern if guard => body`. Returns whether the body is block-like.
fn match_arm(p: &mut Parser<'_>) -> bool {
    if p.nth(0).starts_line {
        p.begin_stmt();
    }
    let m = p.start();
    p.eat(Pipe);
    pattern(p);
    if p.at(IfKw) {
        p.node(Guard, |p| {
            p.bump();
            expr(p);
        });
    }
    let mut is_block_like = false;
    if matches!(p.current(), FatArrow | Arrow | Colon) {
        habits::bump_expecting(p, FatArrow);
        is_block_like = stmt_expr(p) && p.previous().kind == RBrace;
    } else {
        p.missing("`=>`");
    }
    m.complete(p, MatchArm);
    is_block_like
}

/// `return` or `break`, with a value only from its own line.
pub(super) fn jump(p: &mut Parser<'_>, kind: SyntaxKind, place: Place) -> CompletedMarker {
    p.node(kind, |p| {
        p.bump();
        if !p.nth(0).starts_line && place.has_operand(p) {
            expr_in(p, place);
        }
    })
}
