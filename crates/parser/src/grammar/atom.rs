//! Atoms: the expressions that operators join, such as literals, names, lists and closures.

use syntax::SyntaxKind::*;

use super::control::{self, BLOCK_LIKE_FIRST};
use super::expr::{EXPR_FIRST, Place, expr, expr_in, expr_list};
use super::pattern::PATTERN_FIRST;
use super::{
    NAME_FIRST, PATH_FIRST, STMT_KEYWORDS, bump_name, habits, item, list, loose_list, path, ty,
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
        Ident | ReservedKw | SelfTypeKw => name_or_struct(p, place),
        SelfKw => p.node(VariableRef, Parser::bump),
        FStringStart => f_string(p),
        LParen => paren_or_tuple(p),
        LBracket => list_or_map(p),
        Pipe | PipePipe => closure(p, place),
        LBrace if !(place.is_before_block() && control::at_body(p)) => control::block(p)?,
        IfKw => control::if_expr(p),
        WhileKw => control::while_expr(p),
        ForKw => control::for_expr(p),
        LoopKw => control::loop_expr(p),
        MatchKw => control::match_expr(p),
        ReturnKw => control::jump(p, ReturnExpr, place),
        BreakKw => control::jump(p, BreakExpr, place),
        ContinueKw => p.node(ContinueExpr, Parser::bump),
        _ if p.at_any(LITERALS) => p.node(Literal, Parser::bump),
        _ => return missing_operand(p),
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

/// `name`, `a::b` or `Point { x: 1, y }`.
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
    list(p, NAME_FIRST, "a field", field_init);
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
    // No block starts with `name:` or `name,`. So even before a block this is a struct literal,
    // whose missing parentheses can be reported as such.
    let has_fields = p.nth(n + 1).kind == Ident && matches!(p.nth(n + 2).kind, Colon | Comma);
    has_fields || !place.is_before_block()
}

/// `name: value` or `name`.
fn field_init(p: &mut Parser<'_>) {
    p.node(FieldInit, |p| {
        if !matches!(p.nth(1).kind, Colon | Equals) {
            p.node(VariableRef, bump_name);
            return;
        }
        bump_name(p);
        habits::bump_field_colon(p);
        expr(p);
    });
}

/// `(a)`, `()` or `(a, b)`.
fn paren_or_tuple(p: &mut Parser<'_>) -> CompletedMarker {
    let m = p.start();
    let is_paren = expr_list(p);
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
    p.node(ClosureExpr, |p| {
        p.node(ParamList, |p| {
            if !p.eat(PipePipe) {
                loose_list(p, PATTERN_FIRST, Pipe, item::param);
            }
        });
        if ty::opt_return_type(p) {
            control::block(p);
        } else {
            expr_in(p, place);
        }
    })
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
