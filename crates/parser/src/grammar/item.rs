//! `let`, and the items: functions, types, impls, imports, fixities and tests.

use syntax::SyntaxKind::{self, *};

use super::control::block;
use super::expr::expr;
use super::{
    NAME_FIRST, PATH_FIRST, STMT_KEYWORDS, at_keyword_as_name, at_stmt_end, bump_name, field_name,
    habits, host, list, loose_list, name, path_until, pattern, ty,
};
use crate::error::Mistake;
use crate::parser::Parser;
use crate::token_set::TokenSet;

/// Parses a `let` or an item if one starts here, and returns its kind.
pub(super) fn opt_item(p: &mut Parser<'_>) -> Option<SyntaxKind> {
    if at_test(p) {
        return Some(p.node(TestDef, test_def).kind);
    }
    if !p.at_any(STMT_KEYWORDS) && !at_type_alias(p) && habits::foreign_keyword(p).is_none() {
        return None;
    }
    let m = p.start();
    let pub_range = p.nth(0).range;
    let is_pub = p.eat(PubKw);
    if at_type_alias(p) {
        type_alias(p);
        return Some(m.complete(p, TypeAlias).kind);
    }
    let keyword = habits::foreign_keyword(p).unwrap_or(p.current());
    let (kind, rest): (_, fn(&mut Parser<'_>)) = match keyword {
        LetKw => (VariableDef, variable_def),
        FnKw => (FnDef, fn_def),
        StructKw => (StructDef, struct_def),
        EnumKw => (EnumDef, enum_def),
        TraitKw => (TraitDef, trait_def),
        ImplKw => (ImplDef, impl_def),
        UseKw => (UseDecl, use_tree),
        InfixKw | InfixrKw | NonfixKw => (FixityDecl, fixity_decl),
        _ => {
            p.missing("`fn`, `struct`, `enum`, `trait`, `type` or `let`");
            return Some(m.complete(p, Error).kind);
        }
    };
    if is_pub && matches!(kind, ImplDef | UseDecl | FixityDecl) {
        p.report(Mistake::NeedlessPub { keyword }, pub_range);
    }
    habits::bump_keyword(p, keyword);
    rest(p);
    Some(m.complete(p, kind).kind)
}

/// `let mut name: Type = value` or `let pattern = value else { … }`, after the keyword.
fn variable_def(p: &mut Parser<'_>) {
    let has_mut = p.at(MutKw);
    let keyword = usize::from(has_mut);
    if p.nth(keyword).kind == FnKw
        && !p.nth(keyword).starts_line
        && NAME_FIRST.contains(p.nth(keyword + 1).kind)
    {
        return let_fn(p);
    }
    let starts_pattern = matches!(p.nth(1).kind, LParen | LBrace | ColonColon | Pipe);
    if has_mut || !starts_pattern && (p.at_any(NAME_FIRST) || at_keyword_as_name(p)) {
        p.eat(MutKw);
        if p.at(LParen) {
            p.report(Mistake::MutBeforePattern, p.previous().range);
            pattern::pattern(p);
        } else {
            name(p, "a name");
        }
    } else if p.at_any(pattern::PATTERN_FIRST) {
        pattern::pattern(p);
    } else {
        p.missing("a name");
    }
    ty::opt_annotation(p);
    value(p);
}

/// `= value` or `= value else { … }`, which ends a `let`.
pub(super) fn value(p: &mut Parser<'_>) {
    if p.expect(Equals, "`=` and a value") {
        expr(p);
    }
    if p.at(ElseKw) {
        p.node(LetElse, |p| {
            p.bump();
            block(p);
        });
    }
}

/// `let fn name(params) -> Type { … }`, after the `let`. All that follows the name is a closure.
fn let_fn(p: &mut Parser<'_>) {
    if p.at(MutKw) {
        p.report(Mistake::MutLetFn, p.nth(0).range);
        p.node(Error, Parser::bump);
    }
    p.bump();
    bump_name(p);
    let m = p.start();
    let is_generic = p.at(Less);
    if is_generic {
        p.report(Mistake::GenericLetFn, p.nth(0).range);
        opt_type_params(p);
    }
    let is_sound = signature(p, Owner::Closure) && !is_generic;
    block(p);
    // An `Error` has any type, so its calls raise no errors of their own.
    m.complete(p, if is_sound { ClosureExpr } else { Error });
}

/// `fn name<T>(params) -> Type { … }`, after the keyword. The body may be left out.
fn fn_def(p: &mut Parser<'_>) {
    name(p, "the function's name");
    opt_type_params(p);
    signature(p, Owner::Function);
    if !p.at(LBrace) && !at_stmt_end(p) {
        p.unexpected("`{`");
        p.skip_until(|p| p.at(LBrace) || at_stmt_end(p));
    }
    if p.at(LBrace) {
        block(p);
    }
}

/// What parameters belong to. Those of a closure have no defaults, and none is `self`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Function,
    Closure,
}

/// `(params) -> Type`. Returns whether the owner can have such parameters.
fn signature(p: &mut Parser<'_>, owner: Owner) -> bool {
    let mut is_sound = true;
    if p.at(LParen) {
        p.node(ParamList, |p| is_sound = params(p, owner));
    } else {
        p.missing("`(`");
    }
    ty::opt_return_type(p);
    is_sound
}

fn params(p: &mut Parser<'_>, owner: Owner) -> bool {
    let first = pattern::PATTERN_FIRST.with(&[SelfKw]);
    let (mut is_first, mut is_sound) = (true, true);
    list(p, first, "a parameter", |p| {
        habits::skip_borrow(p);
        if p.at(SelfKw) || p.at(MutKw) && p.nth(1).kind == SelfKw {
            if owner == Owner::Closure {
                p.report(Mistake::SelfInLetFn, p.nth(0).range);
                is_sound = false;
            } else if !is_first {
                p.report(Mistake::LateSelf, p.nth(0).range);
            }
            p.node(SelfParam, |p| {
                p.eat(MutKw);
                p.bump();
            });
        } else {
            is_sound &= param(p, owner);
        }
        is_first = false;
    });
    is_sound
}

/// `pattern: Type = default`. Returns whether the owner can have such a parameter.
pub(super) fn param(p: &mut Parser<'_>, owner: Owner) -> bool {
    let mut is_sound = true;
    p.node(Param, |p| {
        pattern::single_pattern(p);
        ty::opt_annotation(p);
        is_sound = owner == Owner::Function || !p.at(Equals);
        if is_sound {
            opt_default(p);
        } else {
            // The default is not parsed, since it would take the closing `|` for an operator.
            p.error(Mistake::ClosureDefault, p.nth(0).range);
            p.skip_until(|p| p.at(Pipe) || p.at(Comma) || at_stmt_end(p));
        }
    });
    is_sound
}

/// `= default`
fn opt_default(p: &mut Parser<'_>) {
    if p.eat(Equals) {
        expr(p);
    }
}

/// `<T: Bound + Bound, U>`
fn opt_type_params(p: &mut Parser<'_>) {
    let type_param = |p: &mut Parser<'_>| {
        p.node(TypeParam, |p| {
            bump_name(p);
            opt_bounds(p);
        });
        habits::skip_type_binding(p, 0);
    };
    if p.at(Less) {
        p.node(TypeParamList, |p| {
            loose_list(p, NAME_FIRST, Greater, type_param)
        });
    }
}

/// `: Bound + Bound`
fn opt_bounds(p: &mut Parser<'_>) {
    let mut separator = Colon;
    while p.eat(separator) {
        ty::trait_path(p);
        separator = Plus;
    }
}

/// `struct Name<T> { fields }`, after the keyword. The braces may be left out.
fn struct_def(p: &mut Parser<'_>) {
    name(p, "the struct's name");
    opt_type_params(p);
    if p.at(LBrace) {
        fields(p);
    } else if p.at_on_line(LParen) {
        p.error(Mistake::TupleStruct, p.nth(0).range);
        p.skip_until(|_| true);
    }
}

fn fields(p: &mut Parser<'_>) {
    let first = NAME_FIRST.with(&[PubKw]);
    list(p, first, "a field", |p| {
        p.node(FieldDef, |p| {
            p.eat(PubKw);
            field_name(p, "the field's name");
            if p.expect(Colon, "`:` and a type") || p.at_on_line(Ident) {
                ty::ty(p);
            }
            opt_default(p);
        });
    });
}

/// `enum Name<T> { variants }`, after the keyword.
fn enum_def(p: &mut Parser<'_>) {
    name(p, "the enum's name");
    opt_type_params(p);
    if p.at(LBrace) {
        list(p, NAME_FIRST, "a variant", variant);
    } else {
        p.missing("`{`");
    }
}

/// `Name`, `Name(types)` or `Name { fields }`.
fn variant(p: &mut Parser<'_>) {
    p.node(Variant, |p| {
        bump_name(p);
        if p.at_on_line(LParen) {
            ty::types_in_parens(p);
        } else if p.at(LBrace) {
            fields(p);
        }
    });
}

/// `trait Name<T>: Supertrait { methods }`, after the keyword.
fn trait_def(p: &mut Parser<'_>) {
    name(p, "the trait's name");
    opt_type_params(p);
    opt_bounds(p);
    members(p, |_| false);
}

/// `impl<T> Trait for Type { methods }` or `impl<T> Type { methods }`, after the keyword.
fn impl_def(p: &mut Parser<'_>) {
    opt_type_params(p);
    // Only the `for` tells `impl Trait for Type` from `impl Type`, so the parser looks ahead for
    // it.
    const IN_HEAD: TokenSet =
        ty::TYPE_FIRST.with(&[ColonColon, Less, Greater, GreaterGreater, Comma, Arrow]);
    let ahead = std::iter::successors(Some(0), |&n| Some(p.past(n)));
    let after_head = ahead
        .map(|n| p.nth(n).kind)
        .find(|&kind| !IN_HEAD.contains(kind));
    if after_head == Some(ForKw) {
        ty::trait_path(p);
        p.expect(ForKw, "`for`");
    }
    ty::ty(p);
    members(p, host::at_variable);
}

/// The braces of a trait or an `impl`. They hold methods, and a constant where `at_constant` says so.
fn members(p: &mut Parser<'_>, at_constant: fn(&Parser<'_>) -> bool) {
    if !p.at(LBrace) {
        return p.missing("`{`");
    }
    let at_fn = |p: &Parser<'_>| p.at(FnKw) || habits::foreign_keyword(p) == Some(FnKw);
    let at_method = |p: &Parser<'_>| at_fn(p) || p.at(PubKw) && p.nth(1).kind == FnKw;
    p.enclosed(|p| {
        while !p.at(Eof) {
            if at_method(p) {
                p.resume();
                opt_item(p);
            } else if at_constant(p) {
                p.resume();
                host::variable(p);
            } else if at_type_alias(p) {
                habits::associated_type(p, at_method);
            } else if !p.eat(Semicolon) {
                p.unexpected("`fn`");
                p.skip_until(at_method);
            }
        }
    });
}

/// Whether `type Name` starts here. Before anything else, the word is a field or a mistake.
pub(super) fn at_type_alias(p: &Parser<'_>) -> bool {
    p.at_reserved("type") && p.nth(1).kind == Ident && !p.nth(1).starts_line
}

/// `type Name<T> = Type`
fn type_alias(p: &mut Parser<'_>) {
    p.bump_as(TypeKw, 1);
    p.bump();
    opt_type_params(p);
    if p.expect(Equals, "`=` and a type") {
        ty::ty(p);
    }
}

/// `path`, `path as name`, `path::*` or `path::{trees}`.
fn use_tree(p: &mut Parser<'_>) {
    let first = PATH_FIRST.with(&[SelfKw]);
    if !p.at_any(first) {
        return p.missing("a path");
    }
    p.node(UseTree, |p| {
        path_until(p, &[Star, LBrace]);
        if p.eat(AsKw) {
            name(p, "a name");
        } else if p.at_on_line(ColonColon) {
            p.bump();
            if !p.eat(Star) {
                list(p, first, "a name", use_tree);
            }
        }
    });
}

/// `infix 8 name`, `infixr 8 name` or `nonfix name`, after the keyword.
fn fixity_decl(p: &mut Parser<'_>) {
    if p.previous().kind != NonfixKw {
        if p.at(Number) && !matches!(p.nth_text(0).as_bytes(), [b'1'..=b'9']) {
            p.report(Mistake::BadLevel, p.nth(0).range);
        }
        p.expect(Number, "a level from 1 to 9");
    }
    super::member_name(p, "the name of a function");
}

/// Whether `test "…"` starts here. `test` is a *contextual keyword*: anywhere else it is a name.
pub(super) fn at_test(p: &Parser<'_>) -> bool {
    p.at(Ident)
        && p.nth(1).kind == String
        && !p.nth(1).starts_line
        && p.is_top_level()
        && p.nth_text(0) == "test"
}

/// `test "name" { … }`
fn test_def(p: &mut Parser<'_>) {
    p.bump_as(TestKw, 1);
    p.node(Literal, Parser::bump);
    block(p);
}
