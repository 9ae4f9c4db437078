//! The two forms that only a host's declarations have: a module, and a variable with no value.
//!
//! Functions with no body and structs with no braces are part of every text's grammar, and lowering
//! says where they are allowed.

use syntax::SyntaxKind::*;

use super::{name, next_stmt, stmt, ty};
use crate::Dialect;
use crate::parser::Parser;

/// Like [`stmt`], at the top level or in a `mod`.
pub(super) fn declaration(p: &mut Parser<'_>) -> bool {
    if at_variable(p) {
        variable(p);
        return false;
    }
    let keyword = usize::from(p.at(PubKw));
    if p.nth(keyword).kind == ReservedKw && p.nth_text(keyword) == "mod" {
        p.node(ModDef, mod_def);
        return true;
    }
    stmt(p)
}

/// `pub mod name { declarations }`
fn mod_def(p: &mut Parser<'_>) {
    p.eat(PubKw);
    p.bump();
    name(p, "the module's name");
    if p.at(LBrace) {
        p.enclosed(|p| while next_stmt(p, declaration) {});
    } else {
        p.missing("`{`");
    }
}

/// Whether `let name:` starts here in a host's declarations, with or without `pub` and `mut`.
pub(super) fn at_variable(p: &Parser<'_>) -> bool {
    let keyword = usize::from(p.at(PubKw));
    let name = keyword + 1 + usize::from(p.nth(keyword + 1).kind == MutKw);
    p.dialect == Dialect::Declarations
        && [keyword, name, name + 1].map(|n| p.nth(n).kind) == [LetKw, Ident, Colon]
}

/// `pub let mut name: Type`. A value may follow, so that this grammar accepts every script.
pub(super) fn variable(p: &mut Parser<'_>) {
    p.node(VariableDef, |p| {
        p.eat(PubKw);
        p.bump();
        p.eat(MutKw);
        p.bump();
        ty::opt_annotation(p);
        if p.at(Equals) {
            super::item::value(p);
        }
    });
}
