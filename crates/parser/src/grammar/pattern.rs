//! Patterns.

use syntax::SyntaxKind::*;

use super::atom::LITERALS;
use super::{NAME_FIRST, PATH_FIRST, bump_name, field_name, habits, list, name, path};
use crate::error::Mistake;
use crate::marker::CompletedMarker;
use crate::parser::Parser;
use crate::token_set::TokenSet;

const LITERAL_FIRST: TokenSet = LITERALS.with(&[Minus]);

pub(super) const PATTERN_FIRST: TokenSet = LITERAL_FIRST
    .union(PATH_FIRST)
    .with(&[Underscore, MutKw, LParen, LBracket, Amp]);

/// Parses `a` or `a | b`, or reports that a pattern is missing.
pub(super) fn pattern(p: &mut Parser<'_>) {
    let Some(first) = single_pattern(p) else {
        return;
    };
    if p.at(Pipe) {
        let m = first.precede(p);
        while p.eat(Pipe) {
            single_pattern(p);
        }
        m.complete(p, OrPattern);
    }
}

/// A pattern with no `|` outside brackets, as a closure's parameter must be.
pub(super) fn single_pattern(p: &mut Parser<'_>) -> Option<CompletedMarker> {
    habits::skip_borrow(p);
    let next = p.nth(1);
    let is_path =
        p.at(SelfTypeKw) || matches!(next.kind, ColonColon | LParen | LBrace) && !next.starts_line;
    Some(match p.current() {
        Underscore => p.node(WildcardPattern, Parser::bump),
        LParen => paren_or_tuple_pattern(p),
        LBracket => p.node(ListPattern, |p| _ = elements(p)),
        Ident | ReservedKw | SelfTypeKw if is_path => path_pattern(p),
        Ident | ReservedKw | MutKw => name_pattern(p),
        _ if p.at_any(LITERAL_FIRST) => literal_or_range_pattern(p),
        _ => {
            p.missing("a pattern");
            return None;
        }
    })
}

/// `x` or `mut x`.
fn name_pattern(p: &mut Parser<'_>) -> CompletedMarker {
    p.node(NamePattern, |p| {
        p.eat(MutKw);
        name(p, "a name");
    })
}

/// `1` or `1..=9`.
fn literal_or_range_pattern(p: &mut Parser<'_>) -> CompletedMarker {
    let start = literal_pattern(p);
    if !p.at(DotDotEquals) && !p.at(DotDot) {
        return start;
    }
    let m = start.precede(p);
    if p.at(DotDot) {
        p.error(Mistake::ExclusiveRangePattern, p.nth(0).range);
    }
    p.bump();
    if p.at_any(LITERAL_FIRST) {
        literal_pattern(p);
    } else {
        p.missing("a literal");
    }
    m.complete(p, RangePattern)
}

fn literal_pattern(p: &mut Parser<'_>) -> CompletedMarker {
    p.node(LiteralPattern, |p| {
        if p.eat(Minus) && !p.at(Number) && !p.at(Float) {
            p.missing("a number");
        } else {
            p.node(Literal, Parser::bump);
        }
    })
}

/// `(a)`, `()` or `(a, b)`.
fn paren_or_tuple_pattern(p: &mut Parser<'_>) -> CompletedMarker {
    let m = p.start();
    let starts_with_rest = p.nth(1).kind == DotDot;
    let is_paren = elements(p) && !starts_with_rest;
    m.complete(p, if is_paren { ParenPattern } else { TuplePattern })
}

/// Patterns in parentheses or square brackets, one of which may be `..`.
fn elements(p: &mut Parser<'_>) -> bool {
    let in_list = p.at(LBracket);
    let mut has_rest = false;
    let first = PATTERN_FIRST.with(&[DotDot]);
    list(p, first, "a pattern", |p| {
        if !p.at(DotDot) {
            return pattern(p);
        }
        let is_second = std::mem::replace(&mut has_rest, true);
        if is_second {
            p.report(Mistake::SecondRest, p.nth(0).range);
        }
        p.node(if is_second { Error } else { RestPattern }, |p| {
            p.bump();
            if in_list && p.at_any(NAME_FIRST) {
                bump_name(p);
            }
        });
    })
}

/// `Shape::Empty`, `Some(x)` or `Point { x, y: 0, .. }`.
fn path_pattern(p: &mut Parser<'_>) -> CompletedMarker {
    let m = p.start();
    path(p);
    let kind = if p.at_on_line(LParen) {
        elements(p);
        VariantPattern
    } else if p.at_on_line(LBrace) {
        let first = NAME_FIRST.with(&[MutKw, DotDot]);
        list(p, first, "a field", field_pattern);
        StructPattern
    } else {
        PathPattern
    };
    m.complete(p, kind)
}

/// `name: pattern`, `name`, `mut name` or `..`.
fn field_pattern(p: &mut Parser<'_>) {
    if p.eat(DotDot) {
        return;
    }
    p.node(FieldPattern, |p| {
        if p.at_any(NAME_FIRST) && p.nth(1).kind == Colon {
            field_name(p, "a field");
            p.bump();
            pattern(p);
        } else {
            name_pattern(p);
        }
    });
}
