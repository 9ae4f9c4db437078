//! Operators, by *Pratt parsing* (Pratt, "Top Down Operator Precedence", 1973).
//!
//! Plain recursive descent needs a function for each level of precedence. Here one loop serves them
//! all. Each operator has a *binding power*. [`expr_above`] parses an operand, and then takes
//! operators for as long as their power is above its `floor`. It parses the right side of each by
//! calling itself, with that operator's power as the new floor:
//!
//! ```text
//! 1 - 2 * 3 - 4         `-` has power 8 and `*` has 9
//!
//! expr_above(0)         takes 1, then the first `-`
//!   expr_above(8)       takes 2, then `*`, because 9 is above 8
//!     expr_above(9)     takes 3, and stops at `-`
//!                       stops at `-` too, because 8 is not above 8; gives 2 * 3
//!                       has 1 - (2 * 3), and takes the second `-`
//!   expr_above(8)       takes 4
//!                       gives (1 - (2 * 3)) - 4
//! ```
//!
//! An operator of equal power is left to the caller, and that is what makes `-` left-associative.
//! Assignment parses its right side with no floor, so it is right-associative.

use std::fmt;

use syntax::BinaryOp;
use syntax::SyntaxKind::{self, *};

use super::atom::{ATOM_FIRST, atom};
use super::call::call;
use super::control::BLOCK_LIKE_FIRST;
use super::{at_stmt_end, habits, item, member_name, ty};
use crate::error::{Borrowed, Mistake};
use crate::marker::CompletedMarker;
use crate::parser::Parser;
use crate::parser::steps::Step;
use crate::token_set::TokenSet;

pub(super) const EXPR_FIRST: TokenSet = ATOM_FIRST.with(&[Minus, Bang, Amp, DotDot, DotDotEquals]);

/// Where an expression stands, as far as that changes its grammar. In `if done { … }`, for example,
/// `done { … }` must not be read as a struct literal.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Anywhere,
    /// Before the block of a `for`, `match` or `if let`: a `{` opens that block, not a struct.
    Head,
    /// The same, and the value must be a `Bool`.
    Condition,
    /// The same, as one link of a `let` chain, which ends at `&&`.
    Link,
    /// Directly in `xs[…]`, where a range may be open.
    Index,
}

impl Place {
    pub(super) fn is_before_block(self) -> bool {
        matches!(self, Self::Head | Self::Condition | Self::Link)
    }

    /// The place of a closure's body or a jump's value, which takes in any `&&` after it.
    pub(super) fn unchained(self) -> Self {
        match self {
            Self::Link => Self::Head,
            _ => self,
        }
    }

    /// Whether an operand that may be left out is there.
    pub(super) fn has_operand(self, p: &Parser<'_>) -> bool {
        p.at_any(EXPR_FIRST) && !(self.is_before_block() && p.at(LBrace))
    }
}

/// Binding powers, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Power {
    None,
    Assign,
    Range,
    /// An operator that the program declares, as in `a minus b`. Its precedence is not known here,
    /// so lowering regroups any chain that holds one.
    Named,
    /// A built-in operator, with its level from the operator table.
    Level(u8),
    Cast,
    Prefix,
}

/// A built-in operator shows its level, and the other powers are numbered around those.
impl fmt::Display for Power {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("0"),
            Self::Assign => f.write_str("0.1"),
            Self::Range => f.write_str("0.2"),
            Self::Named => f.write_str("0.3"),
            Self::Level(level) => level.fmt(f),
            Self::Cast => f.write_str("10"),
            Self::Prefix => f.write_str("11"),
        }
    }
}

/// Parses an expression, or reports that one is missing.
pub(super) fn expr(p: &mut Parser<'_>) -> Option<CompletedMarker> {
    expr_in(p, Place::Anywhere)
}

pub(super) fn expr_in(p: &mut Parser<'_>, place: Place) -> Option<CompletedMarker> {
    expr_above(p, Power::None, place)
}

/// An expression that starts a statement or the body of a match arm. Returns whether it is
/// block-like, and so has ended at its last brace.
pub(super) fn stmt_expr(p: &mut Parser<'_>) -> bool {
    if !p.at_any(BLOCK_LIKE_FIRST) {
        let start = p.nth(0).range;
        if let Some(name) = expr(p).filter(|it| it.kind == VariableRef)
            && !at_stmt_end(p)
            && p.at_any(EXPR_FIRST)
        {
            habits::words_side_by_side(p, name, start);
        }
        return false;
    }
    let Some(block_like) = atom(p, Place::Anywhere) else {
        return false;
    };
    if !p.at(Dot) && !p.at_on_line(Question) {
        return true;
    }
    let lhs = postfix(p, block_like);
    infix(p, lhs, Power::None, Place::Anywhere);
    false
}

/// Parses an expression whose operators all have a power above `floor`.
fn expr_above(p: &mut Parser<'_>, floor: Power, place: Place) -> Option<CompletedMarker> {
    p.recurse(|p| {
        let lhs = prefix(p, place)?;
        Some(infix(p, lhs, floor, place))
    })
}

/// An operand, with its prefix and postfix operators.
fn prefix(p: &mut Parser<'_>, place: Place) -> Option<CompletedMarker> {
    let operand = |p: &mut Parser<'_>| _ = expr_above(p, Power::Prefix, place);
    Some(match p.current() {
        Minus | Bang => p.node(PrefixExpr, |p| {
            p.bump();
            operand(p);
        }),
        Ident if habits::at_not(p) => p.node(PrefixExpr, |p| {
            let floor = Power::Level(BinaryOp::And.level());
            habits::not(p, |p| expr_above(p, floor, place));
        }),
        Amp => p.node(Error, |p| {
            habits::bump_borrow(p, Borrowed::Expression);
            operand(p);
        }),
        DotDot | DotDotEquals => p.node(RangeExpr, |p| range_rest(p, Start::Omitted, place)),
        _ => {
            let atom = atom(p, place)?;
            postfix(p, atom)
        }
    })
}

/// The Pratt loop: extends `lhs` with each operator whose power is above `floor`.
fn infix(
    p: &mut Parser<'_>,
    mut lhs: CompletedMarker,
    floor: Power,
    place: Place,
) -> CompletedMarker {
    let mut previous = Power::None;
    while let Some(power) = operator_above(p, floor, place) {
        let m = lhs.precede(p);
        // Comparisons and ranges are non-associative, so `a < b < c` is an error.
        let is_chained = power == previous
            && (power == Power::Range || power == Power::Level(BinaryOp::Eq.level()));
        if is_chained && !habits::call_with_type_arguments(p) {
            let is_range = power == Power::Range;
            p.error(Mistake::Chained { is_range }, p.nth(0).range);
        }
        let kind = operator_and_operand(p, power, place);
        lhs = m.complete(p, if is_chained { Error } else { kind });
        previous = power;
    }
    lhs
}

/// The power of the next operator, if that is above `floor`.
fn operator_above(p: &mut Parser<'_>, floor: Power, place: Place) -> Option<Power> {
    let power = operator_power(p, place);
    if power.is_some() || floor > Power::None {
        p.note(Step::Compare { power, floor });
    }
    power.filter(|&power| power > floor)
}

/// The power of the operator that continues the expression here, if one does.
fn operator_power(p: &Parser<'_>, place: Place) -> Option<Power> {
    match p.current() {
        _ if follows_bare_jump(p) => None,
        Ident => at_named_operator(p, place).then_some(Power::Named),
        AsKw => (!p.at_line_break()).then_some(Power::Cast),
        DotDot | DotDotEquals => Some(Power::Range),
        AmpAmp | PipePipe if place == Place::Link => None,
        // In `if a = b`, a comparison was meant. It is reported, and parsed as one.
        Equals if matches!(place, Place::Condition | Place::Link) => {
            Some(Power::Level(BinaryOp::Eq.level()))
        }
        Equals => Some(Power::Assign),
        // These can also start an expression, so on a new line they continue this one only if that
        // line is indented further.
        Minus | Pipe | PipePipe if !p.continues_stmt(0) => None,
        kind => match BinaryOp::from_token(kind) {
            Some(op) => Some(Power::Level(op.level())),
            None => BinaryOp::from_assignment(kind).map(|_| Power::Assign),
        },
    }
}

/// Whether this token follows a `return` or `break` that has no value. It then starts the next
/// statement, and the jump is not its left operand.
fn follows_bare_jump(p: &Parser<'_>) -> bool {
    matches!(p.previous().kind, ReturnKw | BreakKw | Label) && p.at_any(EXPR_FIRST)
}

/// A name after an operand is an operator if an operand follows it too. That leaves `print x` and
/// `f(a b)` to be reported as what they are.
fn at_named_operator(p: &Parser<'_>, place: Place) -> bool {
    if p.nth(0).starts_line || item::at_test(p) && p.nth(2).kind == LBrace {
        return false;
    }
    let next = p.nth(1).kind;
    let opens_body = next == LBrace && place.is_before_block();
    EXPR_FIRST.contains(next) && !opens_body && p.continues_stmt(1) || p.is_declared_operator(0)
}

/// Returns the kind of the node that the operator makes.
fn operator_and_operand(p: &mut Parser<'_>, power: Power, place: Place) -> SyntaxKind {
    match power {
        Power::Cast => {
            p.bump();
            ty::cast_type(p);
            CastExpr
        }
        Power::Range => {
            range_rest(p, Start::Written, place);
            RangeExpr
        }
        Power::Assign => {
            p.bump();
            expr_in(p, place);
            AssignExpr
        }
        _ if habits::opt_increment(p) => AssignExpr,
        _ => {
            let kind = habits::bump_binary_operator(p);
            expr_above(p, power, place);
            kind
        }
    }
}

/// Whether a range has a start, as `1..n` has and `..n` has not.
#[derive(PartialEq)]
enum Start {
    Written,
    Omitted,
}

/// The `..` or `..=` of a range, and its end.
fn range_rest(p: &mut Parser<'_>, start: Start, place: Place) {
    let op = *p.nth(0);
    p.bump();
    let has_end = place.has_operand(p) || op.kind == DotDotEquals;
    let is_open = start == Start::Omitted || !has_end;
    if is_open && place != Place::Index {
        p.error(Mistake::OpenRange, op.range);
    }
    if has_end {
        expr_above(p, Power::Range, place);
    }
}

/// Calls, fields, indexes and `?`.
fn postfix(p: &mut Parser<'_>, mut lhs: CompletedMarker) -> CompletedMarker {
    loop {
        let rule: fn(&mut Parser<'_>) -> SyntaxKind = match p.current() {
            // The digits before the point of `pair.1.` are an index.
            Dot if lhs.kind == Literal && habits::at_trailing_point(p) => habits::trailing_point,
            Dot => member,
            _ if p.at_line_break() || follows_bare_jump(p) => return lhs,
            LParen => call,
            LBracket => index,
            Question => question,
            _ => return lhs,
        };
        let m = lhs.precede(p);
        let kind = rule(p);
        lhs = m.complete(p, kind);
    }
}

/// `.name`, `.0` or `.name(args)`.
fn member(p: &mut Parser<'_>) -> SyntaxKind {
    p.bump();
    if p.at_on_line(Number) {
        if p.nth_text(0).parse::<u32>().is_err() {
            p.unexpected("a field or a method");
        }
        p.bump();
        return FieldExpr;
    }
    let is_call = p.nth(1).kind == LParen && !p.nth(1).starts_line;
    match p.at_on_line(ReservedKw) && !is_call {
        true => p.bump_as(Ident, 1),
        false => member_name(p, "a field or a method"),
    }
    if p.at(ColonColon) && p.nth(1).kind == Less {
        habits::turbofish(p);
    }
    if !p.at_on_line(LParen) {
        return FieldExpr;
    }
    call(p);
    MethodCallExpr
}

/// `[index]`
fn index(p: &mut Parser<'_>) -> SyntaxKind {
    p.enclosed(|p| {
        let start = p.nth(0).range.start();
        let Some(first) = expr_in(p, Place::Index).filter(|_| p.at(Comma)) else {
            return;
        };
        let m = first.precede(p);
        while p.eat(Comma) && p.at_any(EXPR_FIRST) {
            expr_in(p, Place::Index);
        }
        p.report(Mistake::SeveralIndexes, p.range_from(start));
        m.complete(p, Error);
    });
    IndexExpr
}

fn question(p: &mut Parser<'_>) -> SyntaxKind {
    p.bump();
    TryExpr
}
