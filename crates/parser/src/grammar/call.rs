//! The arguments of a call.

use syntax::SyntaxKind::{self, *};

use super::expr::{EXPR_FIRST, expr};
use super::{bump_name, list};
use crate::error::Mistake;
use crate::parser::Parser;

/// `(value, name: value)`. Returns the kind of the call's node.
pub(super) fn call(p: &mut Parser<'_>) -> SyntaxKind {
    let mut has_named = false;
    let mut has_late = false;
    let mut arg = |p: &mut Parser<'_>| {
        let start = p.nth(0).range.start();
        if matches!(p.current(), Ident | ReservedKw | SelfKw) && p.nth(1).kind == Colon {
            has_named = true;
            named_arg(p);
        } else if expr(p).is_some() && has_named && !std::mem::replace(&mut has_late, true) {
            p.report(Mistake::PositionalAfterNamed, p.range_from(start));
        }
    };
    p.node(ArgList, |p| {
        _ = list(p, EXPR_FIRST, "an expression", &mut arg)
    });
    CallExpr
}

/// `name: value`
fn named_arg(p: &mut Parser<'_>) {
    p.node(NamedArg, |p| {
        if p.at(SelfKw) {
            p.report(Mistake::NamedSelf, p.nth(0).range);
            p.bump();
        } else {
            bump_name(p);
        }
        p.bump();
        expr(p);
    });
}
