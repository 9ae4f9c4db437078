//! The grammar, by *recursive descent*: one function for each rule.
//!
//! The comment on a function shows the syntax that it parses, and its body follows that from left
//! to right:
//!
//! ```text
//! /// `loop { … }`
//! fn loop_expr(p) { p.node(LoopExpr, |p| { p.bump(); block(p); }) }
//! ```
//!
//! The parser never backtracks. It chooses a rule by looking ahead, mostly by one token. A constant
//! such as `EXPR_FIRST` is a rule's *FIRST set*: the tokens that it can start with.
//!
//! A rule is called at its first token, unless it says otherwise, and takes at least that token, so
//! the parser always makes progress. It reports what is missing after that, but leaves any skipping
//! to its caller. A rule whose name starts with `opt_` may take nothing.
//!
//! This file has statements, and the parts that all rules share.

mod atom;
mod call;
mod condition;
mod control;
mod expr;
mod habits;
mod host;
mod item;
mod pattern;
mod ty;

use syntax::SyntaxKind::{self, *};
use syntax::TextRange;

pub(crate) use self::expr::Power;
use crate::Dialect;
use crate::error::Mistake;
use crate::marker::CompletedMarker;
use crate::parser::Parser;
use crate::parser::steps::Step;
use crate::token_set::TokenSet;

/// The keywords that start a statement wherever they stand.
const STMT_KEYWORDS: TokenSet = TokenSet::new(&[
    LetKw, FnKw, StructKw, EnumKw, ImplKw, TraitKw, UseKw, PubKw, InfixKw, InfixrKw, NonfixKw,
]);

const NAME_FIRST: TokenSet = TokenSet::new(&[Ident, ReservedKw]);

/// The tokens that an operand can end with.
const OPERAND_LAST: TokenSet = atom::LITERALS.with(&[
    Ident, SelfKw, RParen, RBracket, RBrace, FStringEnd, Question,
]);

/// Parses the next statement of the file. Returns whether there was one.
pub(crate) fn top_level_stmt(p: &mut Parser<'_>) -> bool {
    p.end_giving_up();
    match p.dialect {
        Dialect::Script => next_stmt(p, stmt),
        Dialect::Declarations => next_stmt(p, host::declaration),
    }
}

fn stmts(p: &mut Parser<'_>) {
    while next_stmt(p, stmt) {}
}

/// A `;`, or a statement and whatever wrongly follows it. Returns `false` at the end of the scope.
fn next_stmt(p: &mut Parser<'_>, stmt: fn(&mut Parser<'_>) -> bool) -> bool {
    if p.at(Eof) {
        return false;
    }
    if !p.eat(Semicolon) {
        p.begin_stmt();
        let ends_at_brace = stmt(p) && p.previous().kind == RBrace;
        if !ends_at_brace && !at_stmt_end(p) {
            p.unexpected("the end of the statement");
            p.skip_until(at_stmt_end);
        }
    }
    true
}

/// Parses a statement. Returns whether it is of a kind that ends at its last brace, as a `fn` or an
/// `if` does, so that another may follow on the same line.
fn stmt(p: &mut Parser<'_>) -> bool {
    let is_let_fn = p.nth(if p.at(PubKw) { 2 } else { 1 }).kind == FnKw;
    if let Some(kind) = item::opt_item(p) {
        return kind != VariableDef || is_let_fn;
    }
    if habits::opt_foreign_stmt(p) {
        return false;
    }
    if !p.at_any(expr::EXPR_FIRST) {
        p.unexpected("a statement");
        p.skip_until(at_stmt_end);
        return false;
    }
    expr::stmt_expr(p)
}

/// Whether a statement may end here. These are also the places at which recovery stops.
fn at_stmt_end(p: &Parser<'_>) -> bool {
    let in_condition = p.at(LetKw) && matches!(p.previous().kind, IfKw | WhileKw | AmpAmp);
    p.at_any(STMT_KEYWORDS.with(&[Eof, Semicolon])) && !in_condition
        || p.nth(0).starts_line
        || item::at_type_alias(p)
        || item::at_test(p) && p.nth(2).kind == LBrace
}

/// Whether a statement begins here whatever came before, judging by two tokens alone.
pub(crate) fn surely_starts_stmt(p: &Parser<'_>) -> bool {
    const ENDS: TokenSet = OPERAND_LAST.with(&[Greater, Semicolon]);
    const STARTS: TokenSet = STMT_KEYWORDS
        .union(control::BLOCK_LIKE_FIRST)
        .with(&[Ident]);
    p.nth(0).starts_line && STARTS.contains(p.nth(0).kind) && ENDS.contains(p.previous().kind)
}

/// Takes a name that is being defined or a member's name, or reports that `what` is missing.
fn name(p: &mut Parser<'_>, what: &'static str) {
    if p.at_any(NAME_FIRST) || at_keyword_as_name(p) {
        bump_name(p);
    } else {
        p.missing(what);
        p.note(Step::Recover("skips nothing, and goes on without the name"));
    }
}

fn at_keyword_as_name(p: &Parser<'_>) -> bool {
    p.current().is_keyword()
        && !p.nth(0).starts_line
        && matches!(p.nth(1).kind, Equals | Colon | LParen)
}

/// Takes a word as a name. A keyword is an error, but treating it as the name that was meant avoids
/// further errors.
fn bump_name(p: &mut Parser<'_>) {
    if !p.at(Ident) {
        p.report_word_once(Mistake::KeywordAsName {
            word: p.nth_text(0).into(),
            is_reserved: !syntax::KEYWORDS.contains(&p.nth_text(0)),
        });
        p.note(Step::Recover("takes the keyword for a name"));
    }
    p.bump_as(Ident, 1);
}

/// Takes the name of a field, which may be a reserved word too, or reports that `what` is missing.
fn field_name(p: &mut Parser<'_>, what: &'static str) {
    match p.current() {
        ReservedKw => p.bump_as(Ident, 1),
        _ => name(p, what),
    }
}

const PATH_FIRST: TokenSet = NAME_FIRST.with(&[SelfTypeKw]);

/// `a::b::c`
fn path(p: &mut Parser<'_>) -> CompletedMarker {
    path_until(p, &[])
}

/// A path that ends before any `::` that is followed by one of `stops`.
fn path_until(p: &mut Parser<'_>, stops: &[SyntaxKind]) -> CompletedMarker {
    p.node(Path, |p| {
        match p.current() {
            SelfTypeKw | SelfKw => p.bump(),
            _ => bump_name(p),
        }
        while p.at_on_line(ColonColon) {
            match p.nth(1).kind {
                next if stops.contains(&next) => break,
                Less => habits::turbofish(p),
                _ => {
                    p.bump();
                    member_name(p, "a name");
                }
            }
        }
    })
}

/// The name after a `.` or a `::`, which must be on the same line.
fn member_name(p: &mut Parser<'_>, what: &'static str) {
    if p.at_line_break() {
        p.missing(what);
    } else {
        name(p, what);
    }
}

/// A list in the brackets at the current token. Its elements are separated by commas or, in braces,
/// by line breaks. `first` is the FIRST set of an element, and `what` is its name in an error.
///
/// Returns whether there was exactly one element and no comma, as in `(a)`.
fn list(
    p: &mut Parser<'_>,
    first: TokenSet,
    what: &'static str,
    mut element: impl FnMut(&mut Parser<'_>),
) -> bool {
    list_of_arms(p, first, what, |p| {
        element(p);
        false
    })
}

/// Like [`list`], but `element` may return `true` to say that it needs no comma after it.
fn list_of_arms(
    p: &mut Parser<'_>,
    first: TokenSet,
    what: &'static str,
    mut element: impl FnMut(&mut Parser<'_>) -> bool,
) -> bool {
    let is_closed = p.nth(0).closer().is_some();
    let at_separator = |p: &Parser<'_>| p.at(Comma) || p.at_line_break();
    p.enclosed(|p| {
        let (mut count, mut has_comma) = (0, false);
        while !p.at(Eof) {
            let (start, mut needs_comma) = (p.nth(0).range, true);
            if p.at_any(first) {
                needs_comma = !element(p);
                count += 1;
                // If the element took no token, one must be skipped, or this loop would never end.
                if p.nth(0).range == start && !p.at(Eof) {
                    p.skip_until(at_separator);
                }
            } else if !is_closed && p.at_any(STMT_KEYWORDS) {
                break;
            } else {
                p.unexpected(what);
                if p.at(Comma) {
                    p.note(Step::Recover(
                        "skips nothing, and goes on without the element",
                    ));
                } else {
                    p.skip_until(at_separator);
                }
            }

            // A separator is missing. If another element follows, the parser goes on as if the
            // comma were there; otherwise it skips to the next one.
            if needs_comma && !p.at(Eof) && !at_separator(p) {
                if p.at(Semicolon) {
                    p.error(Mistake::SemicolonForComma, p.nth(0).range);
                    p.note(Step::Recover("takes the `;` for a comma"));
                    p.bump_as(Comma, 1);
                    continue;
                }
                if !is_closed {
                    break;
                }
                // `c ? a : b`, `a if c else b` and `x for x in xs` are each meant as one element.
                let goes_on = !p.nth(0).starts_line
                    && (p.at(IfKw) || p.at(ForKw) || p.previous().kind == Question);
                if p.at_any(first) && !p.nth(0).is_broken && !goes_on {
                    let gap = TextRange::empty(p.previous().range.end());
                    p.error(Mistake::MissingComma, gap);
                    p.note(Step::Recover(
                        "assumes the comma, as an element starts here",
                    ));
                    if p.nth(0).starts_line {
                        p.resume();
                    }
                    continue;
                }
                p.unexpected("`,`");
                p.skip_until(at_separator);
            }
            has_comma |= p.eat(Comma);
            if !p.at(Eof) {
                p.resume();
            }
        }
        count == 1 && !has_comma
    })
}

/// Elements between `<` and `>` or two `|`, which are not paired beforehand as brackets are.
fn loose_list(
    p: &mut Parser<'_>,
    first: TokenSet,
    closer: SyntaxKind,
    mut element: impl FnMut(&mut Parser<'_>),
) {
    p.bump();
    while p.at_any(first) {
        element(p);
        if !p.eat(Comma) {
            break;
        }
    }
    if !p.eat_split(closer) {
        p.missing(if closer == Pipe { "`|`" } else { "`>`" });
    }
}
