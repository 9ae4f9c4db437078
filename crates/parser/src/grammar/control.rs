//! Blocks, branches, loops and jumps.
//!
//! The *head* of an `if`, `while`, `for` or `match` is the expression between its keyword and its
//! `{`.

use syntax::BinaryOp;
use syntax::SyntaxKind::{self, *};

use super::atom::atom;
use super::condition::condition;
use super::expr::{EXPR_FIRST, Place, expr, expr_in, stmt_expr};
use super::pattern::{PATTERN_FIRST, pattern};
use super::{at_stmt_end, habits, list_of_arms, stmts};
use crate::error::Mistake;
use crate::marker::CompletedMarker;
use crate::parser::Parser;
use crate::token_set::TokenSet;

pub(super) const LOOP_FIRST: TokenSet = TokenSet::new(&[WhileKw, ForKw, LoopKw]);

pub(super) const BLOCK_LIKE_FIRST: TokenSet = LOOP_FIRST.with(&[LBrace, IfKw, MatchKw, Label]);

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
pub(super) fn head(p: &mut Parser<'_>, place: Place) -> Option<CompletedMarker> {
    let head = expr_in(p, place)?;
    if p.at(LBrace) || at_stmt_end(p) {
        return Some(head);
    }
    p.unexpected("`{`");
    let m = head.precede(p);
    p.bump_until(|p| p.at(LBrace) || at_stmt_end(p));
    Some(m.complete(p, Error))
}

/// `condition { … }`
fn condition_and_block(p: &mut Parser<'_>) {
    let condition = condition(p);
    keep_place(p, condition);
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

/// `loop { … }`, `while condition { … }` or `for pattern in iterable { … }`, with any label before
/// it. `keyword` tells which.
pub(super) fn loop_expr(p: &mut Parser<'_>, keyword: SyntaxKind) -> CompletedMarker {
    let (kind, rest): (_, fn(&mut Parser<'_>)) = match keyword {
        WhileKw => (WhileExpr, condition_and_block),
        ForKw => (ForExpr, for_head_and_block),
        _ => (LoopExpr, |p| _ = block(p)),
    };
    p.node(kind, |p| {
        if p.eat(Label) && !p.eat(Colon) {
            p.report(Mistake::LabelWithoutColon, p.previous().range);
        }
        p.bump();
        rest(p);
    })
}

/// `'label:` and the loop that it names.
pub(super) fn labelled(p: &mut Parser<'_>, place: Place) -> CompletedMarker {
    let keyword = p.nth(if p.nth(1).kind == Colon { 2 } else { 1 }).kind;
    if LOOP_FIRST.contains(keyword) {
        return loop_expr(p, keyword);
    }
    p.error(Mistake::LabelWithoutLoop, p.nth(0).range);
    p.node(Error, |p| {
        p.bump();
        if p.eat(Colon) && p.at_any(BLOCK_LIKE_FIRST) {
            p.recurse(|p| atom(p, place));
        }
    })
}

/// `pattern in iterable { … }`
fn for_head_and_block(p: &mut Parser<'_>) {
    if !habits::opt_foreign_for_head(p) {
        pattern(p);
        p.expect(InKw, "`in`");
        let iterable = head(p, Place::Head);
        keep_place(p, iterable);
    }
    let block = block(p);
    keep_place(p, block);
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
    // A `let` there is reported, and the body may use the names that it would bind.
    let binds_in_guard = p.at(IfKw) && p.nth(1).kind == LetKw;
    if p.at(IfKw) {
        p.node(Guard, |p| {
            p.bump();
            expr(p);
        });
    }
    let mut is_block_like = false;
    if matches!(p.current(), FatArrow | Arrow | Colon) {
        habits::bump_expecting(p, FatArrow);
        let mut body =
            |p: &mut Parser<'_>| is_block_like = stmt_expr(p) && p.previous().kind == RBrace;
        match binds_in_guard {
            true => _ = p.node(Error, body),
            false => body(p),
        }
    } else {
        p.missing("`=>`");
    }
    m.complete(p, MatchArm);
    is_block_like
}

/// `return value`, `break 'label value` or `continue 'label`. Each part may be left out.
pub(super) fn jump(p: &mut Parser<'_>, kind: SyntaxKind, place: Place) -> CompletedMarker {
    p.node(kind, |p| {
        p.bump();
        // In `break 'a: loop { … }` the label starts the value.
        let starts_loop = p.nth(1).kind == Colon && LOOP_FIRST.contains(p.nth(2).kind);
        if kind != ReturnExpr && !p.nth(0).starts_line && !starts_loop {
            p.eat(Label);
        }
        if kind != ContinueExpr {
            opt_value(p, place);
        }
    })
}

/// Whether `yield` is next, and is not a use of a variable that was wrongly given that name.
pub(super) fn at_yield(p: &Parser<'_>) -> bool {
    let next = p.nth(1);
    let has_value = EXPR_FIRST.contains(next.kind) && !next.starts_line;
    p.at_reserved("yield") && (has_value || !p.has_reported_word() && next.kind != Equals)
}

/// `yield value`
pub(super) fn yield_expr(p: &mut Parser<'_>, place: Place) -> CompletedMarker {
    p.node(YieldExpr, |p| {
        p.bump_as(YieldKw, 1);
        if !habits::opt_delegation(p, |p| _ = opt_value(p, place)) && !opt_value(p, place) {
            p.error(Mistake::BareYield, p.previous().range);
        }
    })
}

/// The value of a jump or a `yield`, which starts on the same line. Returns whether it was there.
fn opt_value(p: &mut Parser<'_>, place: Place) -> bool {
    let is_there = !p.nth(0).starts_line && place.has_operand(p);
    if is_there {
        expr_in(p, place.unchained());
    }
    is_there
}
