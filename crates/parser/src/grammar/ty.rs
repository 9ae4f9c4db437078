//! Types.

use syntax::SyntaxKind::*;

use super::{PATH_FIRST, habits, list, loose_list, path};
use crate::parser::Parser;
use crate::token_set::TokenSet;

pub(super) const TYPE_FIRST: TokenSet =
    PATH_FIRST.with(&[LParen, FnKw, DynKw, Underscore, Amp, LBracket]);

/// Parses a type, or reports that one is missing.
pub(super) fn ty(p: &mut Parser<'_>) {
    habits::skip_borrow(p);
    p.recurse(|p| match p.current() {
        LParen => paren_or_tuple_type(p),
        // A `fn` with a name is the next item.
        FnKw if p.nth(1).kind == LParen => fn_type(p),
        DynKw => dyn_type(p),
        Underscore => _ = p.node(InferType, Parser::bump),
        LBracket => habits::slice_type(p),
        _ if p.at_any(PATH_FIRST) => path_type(p),
        _ => p.missing("a type"),
    });
}

/// The type after `as`. In `x as Int < y` the `<` is a comparison.
pub(super) fn cast_type(p: &mut Parser<'_>) {
    if p.at(Ident) && p.nth(1).kind == Less && matches!(p.nth_text(0), "Int" | "Float") {
        p.node(PathType, |p| _ = path(p));
    } else {
        ty(p);
    }
}

/// `: Type`
pub(super) fn opt_annotation(p: &mut Parser<'_>) {
    if p.eat(Colon) {
        ty(p);
    }
}

/// `-> Type`. Returns whether it was there.
pub(super) fn opt_return_type(p: &mut Parser<'_>) -> bool {
    let is_there = p.at(Arrow);
    if is_there {
        p.node(ReturnType, |p| {
            p.bump();
            ty(p);
        });
    }
    is_there
}

/// `Name` or `Name<A, B>`.
fn path_type(p: &mut Parser<'_>) {
    p.node(PathType, |p| {
        if !habits::opt_associated_type_use(p) {
            path(p);
        }
        opt_type_args(p);
    });
}

/// `<A, B>`
fn opt_type_args(p: &mut Parser<'_>) {
    if p.at_on_line(Less) {
        p.node(TypeArgList, type_args);
    }
}

pub(super) fn type_args(p: &mut Parser<'_>) {
    loose_list(p, TYPE_FIRST, Greater, |p| {
        habits::skip_type_binding(p, 1);
        ty(p);
    });
}

/// `(A)`, `()` or `(A, B)`.
fn paren_or_tuple_type(p: &mut Parser<'_>) {
    let m = p.start();
    let is_paren = types_in_parens(p);
    m.complete(p, if is_paren { ParenType } else { TupleType });
}

pub(super) fn types_in_parens(p: &mut Parser<'_>) -> bool {
    list(p, TYPE_FIRST, "a type", ty)
}

/// `fn(A, B) -> C`
fn fn_type(p: &mut Parser<'_>) {
    p.node(FnType, |p| {
        p.bump();
        types_in_parens(p);
        opt_return_type(p);
    });
}

/// `dyn Trait`
fn dyn_type(p: &mut Parser<'_>) {
    p.node(DynType, |p| {
        p.bump();
        trait_path(p);
    });
}

/// Parses `Trait` or `Trait<A, B>`, or reports that it is missing.
pub(super) fn trait_path(p: &mut Parser<'_>) {
    if p.at_any(PATH_FIRST) {
        if habits::opt_fn_trait(p) {
            return;
        }
        path(p);
        opt_type_args(p);
    } else {
        p.missing("a trait");
    }
}
