//! The condition of an `if` or a `while`: a `Bool`, a `let`, or a *chain* of both joined by `&&`.
//!
//! In a chain, the value of a `let` ends at the next `&&`. But a lone `let` that may be matching a
//! `Bool` takes the `&&` into its value, and so does one whose value has a looser operator:
//!
//! ```text
//! if let Some(n) = o && n > 0          (let Some(n) = o) && (n > 0)
//! if let false = a && b                let false = (a && b)
//! if let Some(n) = a && b then 5       let Some(n) = ((a && b) then 5)
//! ```
//!
//! The difference shows only after the `&&`, so [`survey`] looks through the whole head before the
//! value is parsed. Tokens do not tell whether a lower-case name is a variant, nor how tightly a
//! named operator binds. In those cases a lone `let` keeps all of its value, and lowering decides.

use syntax::SyntaxKind::*;

use super::control::head;
use super::expr::{EXPR_FIRST, Place, expr_in};
use super::pattern::pattern;
use super::{OPERAND_LAST, STMT_KEYWORDS};
use crate::error::Mistake;
use crate::marker::CompletedMarker;
use crate::parser::Parser;
use crate::token_set::TokenSet;

/// Parses a condition, or reports that one is missing.
pub(super) fn condition(p: &mut Parser<'_>) -> Option<CompletedMarker> {
    let survey = survey(p);
    let is_chain = survey.has_later_let
        || p.at(LetKw) && survey.is_joined && !survey.has_named_operator && !may_match_bool(p);
    match is_chain {
        true => chain(p),
        false if p.at(LetKw) => Some(let_condition(p, |p| _ = head(p, Place::Head))),
        false => head(p, Place::Condition),
    }
}

/// `link && link && link`
fn chain(p: &mut Parser<'_>) -> Option<CompletedMarker> {
    let first = link(p)?;
    if !p.at(AmpAmp) && !p.at(PipePipe) {
        return Some(first);
    }
    let m = first.precede(p);
    let mut has_or = false;
    while p.at(AmpAmp) || p.at(PipePipe) {
        // With `||` taken for `&&`, the block still sees the names that the chain binds.
        if p.at(PipePipe) && !std::mem::replace(&mut has_or, true) {
            p.report(Mistake::OrInChain, p.nth(0).range);
        }
        p.bump_as(AmpAmp, 1);
        link(p);
    }
    Some(m.complete(p, LetChain))
}

/// One condition of a chain.
fn link(p: &mut Parser<'_>) -> Option<CompletedMarker> {
    let operand = |p: &mut Parser<'_>| {
        let start = p.nth(0).range.start();
        let operand = expr_in(p, Place::Link)?;
        if matches!(operand.kind, RangeExpr | AssignExpr) {
            p.report(Mistake::LooseInChain, p.range_from(start));
        }
        Some(operand)
    };
    match p.current() {
        LetKw => Some(let_condition(p, |p| _ = operand(p))),
        LParen if p.nth(1).kind == LetKw => {
            p.report(Mistake::LetInParens, p.nth(0).range);
            p.enclosed(chain)
        }
        _ => operand(p),
    }
}

/// `let pattern = value`
fn let_condition(p: &mut Parser<'_>, value: impl FnOnce(&mut Parser<'_>)) -> CompletedMarker {
    p.node(LetCondition, |p| {
        p.bump();
        pattern(p);
        p.expect(Equals, "`=`");
        value(p);
    })
}

/// A `let` that stands as the operand of `&&`, `||` or `!` where no chain can be, or as a guard.
pub(super) fn opt_misplaced_let(p: &mut Parser<'_>, place: Place) -> Option<CompletedMarker> {
    let is_operand = p.at(LetKw) && matches!(p.previous().kind, AmpAmp | PipePipe | Bang | IfKw);
    (is_operand && !p.at_line_break()).then(|| {
        p.error(Mistake::MisplacedLet, p.nth(0).range);
        p.node(Error, |p| _ = let_condition(p, |p| _ = expr_in(p, place)))
    })
}

/// Whether the pattern of the `let` here is made of `true`, `false`, `_` and names for variables.
fn may_match_bool(p: &Parser<'_>) -> bool {
    let mut pattern = (1..).take_while(|&n| p.nth(n).kind != Equals);
    pattern.all(|n| match p.nth(n).kind {
        Ident if p.nth(n - 1).kind == MutKw => true,
        Ident => !p.nth_text(n).starts_with(char::is_uppercase) && p.nth(n + 1).kind != LParen,
        kind => matches!(
            kind,
            TrueKw | FalseKw | Underscore | MutKw | Pipe | LParen | RParen
        ),
    })
}

/// What a head holds outside its brackets.
#[derive(Default)]
struct Survey {
    /// Whether there is an `&&`, or a `||` that is to be reported.
    is_joined: bool,
    /// Whether there is a `let` that is not the head's first token.
    has_later_let: bool,
    has_named_operator: bool,
}

/// A head may hold another, as in `if match x { … } { … }`, and each is surveyed. The look ahead
/// goes through no more than this many, which keeps the parser's time linear.
const MAX_INNER_HEADS: u32 = 16;

/// Looks through the head that starts here, up to its block.
fn survey(p: &Parser<'_>) -> Survey {
    const ENDS_HEAD: TokenSet = TokenSet::new(&[
        Eof, Semicolon, RParen, RBracket, RBrace, HoleEnd, FStringEnd,
    ]);
    let mut survey = Survey::default();
    // The blocks still to come that belong to expressions inside this head.
    let mut inner_blocks = 0;
    let (mut n, mut previous, mut in_pattern) = (0, IfKw, false);
    while !ENDS_HEAD.contains(p.nth(n).kind) && inner_blocks <= MAX_INNER_HEADS {
        let kind = p.nth(n).kind;
        let after_operand = OPERAND_LAST.with(&[ReservedKw]).contains(previous);
        let is_outermost = inner_blocks == 0;
        match kind {
            LetKw if !in_pattern && !after_operand => {
                survey.has_later_let |= is_outermost && matches!(previous, AmpAmp | PipePipe);
                in_pattern = true;
            }
            _ if STMT_KEYWORDS.contains(kind) && kind != FnKw => break,
            Equals | InKw if in_pattern => in_pattern = false,
            IfKw | WhileKw | ForKw if in_pattern => break,
            _ if in_pattern => {}
            LBrace if is_outermost && after_operand => break,
            LBrace if after_operand || matches!(previous, LoopKw | ElseKw) => inner_blocks -= 1,
            // The `if` of an `else if` has been counted with the `else`.
            IfKw if previous == ElseKw => {}
            IfKw | WhileKw | ForKw | LoopKw | MatchKw if after_operand && p.nth(n).starts_line => {
                break;
            }
            IfKw | WhileKw | ForKw | LoopKw | MatchKw | ElseKw => {
                inner_blocks += 1;
                in_pattern = kind == ForKw;
            }
            AmpAmp | PipePipe if after_operand => survey.is_joined |= is_outermost,
            LParen if p.nth(n + 1).kind == LetKw => survey.has_later_let |= is_outermost,
            Ident if after_operand && EXPR_FIRST.contains(p.nth(n + 1).kind) => {
                survey.has_named_operator |= is_outermost;
                (n, previous) = (n + 1, Plus);
                continue;
            }
            _ => {}
        }
        n = p.past(n);
        previous = p.nth(n - 1).kind;
    }
    survey
}
