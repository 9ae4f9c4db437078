//! Atoms: the expressions that operators join, such as literals, names, lists and closures.

use syntax::SyntaxKind::*;
use syntax::TextRange;

use super::control::{self, BLOCK_LIKE_FIRST};
use super::expr::{EXPR_FIRST, Place, expr, expr_in};
use super::item::Owner;
use super::pattern::PATTERN_FIRST;
use super::{
    NAME_FIRST, PATH_FIRST, STMT_KEYWORDS, bump_name, condition, field_name, habits, item, list,
    loose_list, path, ty,
};
use crate::error::Mistake;
use crate::marker::CompletedMarker;
use crate::parser::Parser;
use crate::parser::steps::Step;
use crate::token_set::TokenSet;

/// The last two are errors that have been reported, and count as literals with no value.
pub(super) const LITERALS: TokenSet = TokenSet::new(&[
    Number,
    Float,
    Char,
    String,
    TrueKw,
    FalseKw,
    UnclosedString,
    CurlyQuoted,
]);

pub(super) const ATOM_FIRST: TokenSet = LITERALS.union(PATH_FIRST).union(BLOCK_LIKE_FIRST).with(&[
    SelfKw,
    FStringStart,
    LParen,
    LBracket,
    Pipe,
    PipePipe,
    ReturnKw,
    BreakKw,
    ContinueKw,
]);

/// Parses an operand, or reports that one is missing.
pub(super) fn atom(p: &mut Parser<'_>, place: Place) -> Option<CompletedMarker> {
    if let Some(foreign) = habits::opt_foreign_expr(p) {
        return Some(foreign);
    }
    Some(match p.current() {
        ReservedKw if control::at_yield(p) => control::yield_expr(p, place),
        Ident | ReservedKw | SelfTypeKw => name_or_struct(p, place),
        SelfKw => p.node(VariableRef, Parser::bump),
        FStringStart => f_string(p),
        LParen => paren_or_tuple(p),
        LBracket => list_or_map(p),
        Pipe | PipePipe => closure(p, place),
        LBrace if !(place.is_before_block() && control::at_body(p)) => control::block(p)?,
        IfKw => control::if_expr(p),
        keyword @ (WhileKw | ForKw | LoopKw) => control::loop_expr(p, keyword),
        Label => control::labelled(p, place),
        MatchKw => control::match_expr(p),
        ReturnKw => control::jump(p, ReturnExpr, place),
        BreakKw => control::jump(p, BreakExpr, place),
        ContinueKw => control::jump(p, ContinueExpr, place),
        _ if p.at_any(LITERALS) => p.node(Literal, Parser::bump),
        _ => return condition::opt_misplaced_let(p, place).or_else(|| missing_operand(p)),
    })
}

/// Reports a missing operand. The token that stands there is skipped, unless an enclosing rule can
/// use it: in `let a = let b = 1`, the second `let` must be left for the next statement.
fn missing_operand(p: &mut Parser<'_>) -> Option<CompletedMarker> {
    const RECOVERY: TokenSet =
        STMT_KEYWORDS.with(&[Eof, Comma, Colon, Semicolon, FatArrow, ElseKw, LBrace]);
    p.missing("an expression");
    let belongs_to_caller = p.at_any(RECOVERY) || p.nth(0).starts_line;
    if belongs_to_caller {
        p.note(Step::Recover(
            "skips nothing, as an enclosing rule can use what comes next",
        ));
        return None;
    }
    Some(p.skip_until(|_| true))
}

/// `name`, `a::b` or `Point { x: 1, y, ..base }`.
fn name_or_struct(p: &mut Parser<'_>, place: Place) -> CompletedMarker {
    let start = p.nth(0).range.start();
    if !p.at(SelfTypeKw) && p.nth(1).kind != ColonColon && !opens_fields(p, 1, place) {
        return p.node(VariableRef, bump_name);
    }
    let path = path(p);
    if !opens_fields(p, 0, place) {
        return path;
    }
    let m = path.precede(p);
    struct_fields(p);
    if place.is_before_block() {
        p.report(Mistake::StructInHead, p.range_from(start));
    }
    m.complete(p, StructExpr)
}

/// Whether the token `n` ahead, which follows a path, is the brace of a struct literal.
fn opens_fields(p: &Parser<'_>, n: usize, place: Place) -> bool {
    if p.nth(n).kind != LBrace || p.nth(n).starts_line {
        return false;
    }
    // No block starts with `name:`, `name,` or `..`. So even before a block this is a struct literal,
    // whose missing parentheses can be reported as such.
    let has_fields = match p.nth(n + 1).kind {
        Ident => matches!(p.nth(n + 2).kind, Colon | Comma),
        ReservedKw => p.nth(n + 2).kind == Colon,
        first => first == DotDot && p.nth(n + 2).kind == Ident,
    };
    has_fields || !place.is_before_block()
}

/// `{ fields, ..base }`
fn struct_fields(p: &mut Parser<'_>) {
    let mut base = None;
    list(p, NAME_FIRST.with(&[DotDot]), "a field", |p| {
        if let Some(base) = base.take() {
            p.report(Mistake::BaseNotLast, base);
        }
        let start = p.nth(0).range.start();
        if p.at(DotDot) {
            struct_base(p);
            base = Some(p.range_from(start));
        } else {
            field_init(p);
        }
    });
}

/// `..base`
fn struct_base(p: &mut Parser<'_>) {
    // After `name: value`, the dots would have made a range. One rule holds for all fields.
    if !matches!(p.previous().kind, LBrace | Comma) {
        p.report(
            Mistake::MissingComma,
            TextRange::empty(p.previous().range.end()),
        );
    }
    p.node(StructBase, |p| {
        habits::bump_base_dots(p);
        match p.at(Eof) {
            true => p.report(Mistake::MissingBase, p.previous().range),
            false => _ = expr(p),
        }
    });
}

/// `name: value` or `name`.
fn field_init(p: &mut Parser<'_>) {
    p.node(FieldInit, |p| {
        if !matches!(p.nth(1).kind, Colon | Equals) {
            p.node(VariableRef, bump_name);
            return;
        }
        field_name(p, "a field");
        habits::bump_field_colon(p);
        expr(p);
    });
}

/// `(a)`, `()` or `(a, b)`.
fn paren_or_tuple(p: &mut Parser<'_>) -> CompletedMarker {
    let m = p.start();
    // Whether a `_` is part of an assignment's left side is for lowering to check.
    let is_paren = list(
        p,
        EXPR_FIRST.with(&[Underscore]),
        "an expression",
        |p| match p.current() {
            Underscore => _ = p.node(DiscardExpr, Parser::bump),
            _ => _ = expr(p),
        },
    );
    m.complete(p, if is_paren { ParenExpr } else { TupleExpr })
}

/// `[a, b]`, `[key: value]` or `[:]`. What follows the first element decides which it is.
fn list_or_map(p: &mut Parser<'_>) -> CompletedMarker {
    if p.nth(1).kind == Colon {
        return p.node(MapExpr, |p| p.enclosed(Parser::bump));
    }
    let m = p.start();
    let mut kind = None;
    list(p, EXPR_FIRST, "an expression", |p| {
        let element = expr(p);
        let by_first_element = match p.current() {
            Colon => MapExpr,
            Semicolon if kind.is_none() => habits::repeated_element(p),
            _ => ListExpr,
        };
        if let (MapExpr, Some(key)) = (*kind.get_or_insert(by_first_element), element) {
            let m = key.precede(p);
            if p.expect(Colon, "`:` and a value") {
                expr(p);
            }
            m.complete(p, MapEntry);
        }
    });
    m.complete(p, kind.unwrap_or(ListExpr))
}

/// `|params| body` or `|params| -> Type { … }`.
fn closure(p: &mut Parser<'_>, place: Place) -> CompletedMarker {
    let m = p.start();
    let mut is_sound = true;
    p.node(ParamList, |p| {
        if !p.eat(PipePipe) {
            loose_list(p, PATTERN_FIRST, Pipe, |p| {
                is_sound &= item::param(p, Owner::Closure)
            });
        }
    });
    if ty::opt_return_type(p) {
        control::block(p);
    } else {
        expr_in(p, place.unchained());
    }
    m.complete(p, if is_sound { ClosureExpr } else { Error })
}

/// `f"text {hole} text"`
fn f_string(p: &mut Parser<'_>) -> CompletedMarker {
    let parts = |p: &mut Parser<'_>| {
        while !p.at(Eof) {
            match p.current() {
                HoleStart => _ = p.node(Hole, |p| p.enclosed(hole)),
                FStringText => p.bump(),
                _ => _ = p.skip_until(|_| false),
            }
        }
    };
    p.node(FString, |p| p.enclosed(parts))
}

/// `expr` or `expr:spec`.
fn hole(p: &mut Parser<'_>) {
    if !habits::opt_foreign_hole(p) {
        expr(p);
    }
    if p.at(Colon) {
        p.node(FormatSpec, |p| {
            p.bump();
            while p.at(SpecText) || p.at(Ident) {
                if !p.eat(SpecText) {
                    p.node(VariableRef, Parser::bump);
                }
            }
        });
    }
}
